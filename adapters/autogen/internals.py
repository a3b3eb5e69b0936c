"""Everything that relies on AutoGen's private or undocumented parts. No other module may.

tests/adapters/test_internals.py fails, naming the part, when a new release of the framework moves one.
"""

import asyncio
from typing import Any


async def recover(team: Any) -> None:
    """Ready a team that a limit has cut short for another task. It would hang, even after `reset`."""
    if (runtime := getattr(team, "_runtime", None)) is None:
        return
    await asyncio.gather(*runtime._background_tasks, return_exceptions=True)
    runtime._background_exception = None
    while not team._output_message_queue.empty():
        team._output_message_queue.get_nowait()
    for part in runtime._instantiated_agents.values():
        getattr(part, "_active_speakers", []).clear()
        await recover(getattr(part, "_agent", None))
