"""The types that an adapter for another framework is written against."""

from are_core.episode.agent import Adapter, Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox, ToolResult
from are_core.models.reply import Reply

__all__ = ["Adapter", "Agent", "Gateway", "Reply", "Tool", "ToolResult", "Toolbox"]
