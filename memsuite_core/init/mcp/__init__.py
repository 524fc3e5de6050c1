"""Works out the target file of an MCP server: what to install, and which tools to call."""
