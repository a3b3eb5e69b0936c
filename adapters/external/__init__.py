"""Agents in other processes, served over MCP and an OpenAI-style endpoint."""
