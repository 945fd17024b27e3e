"""The MCP server, through which an assistant uses and improves the bible."""
