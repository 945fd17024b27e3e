"""The local Neo4j server, downloads, and the folders that they live in."""
