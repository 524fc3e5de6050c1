"""Calls to an MCP server: the client, and the mapping from operations to its tools."""
