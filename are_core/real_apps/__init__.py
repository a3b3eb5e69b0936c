"""Apps that are real software: MCP servers and a browser. Only `Mounts` ever starts or reaches one."""
