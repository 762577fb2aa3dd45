"""The seven reads that the API and the MCP server both serve. None of them changes anything."""
