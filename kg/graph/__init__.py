"""The Neo4j store: driver, node classes, queries and migrations."""
