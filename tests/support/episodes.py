"""Playing single episodes without a run folder."""

import tempfile
from pathlib import Path

from adapters.registry import load_adapter
from are_arena.providers import open_provider
from are_core.episode.episode import Episode
from are_core.episode.play import play_alone
from are_core.episode.providers import open_judge
from are_core.episode.settings import EpisodeSettings
from are_core.models.provider import ModelSpec
from tests.support.scenarios import write_json

ADAPTERS = ["react", "react-text", "langgraph", "autogen", "smolagents", "smolagents-code"]


def run(scenario, model, agent="react", repeat=1, **settings):
    """Play `model`: a script's steps, a name or a `ModelSpec`. `agent` is a name or an adapter."""
    with tempfile.TemporaryDirectory() as folder:
        spec = model_spec(model, scenario, Path(folder))
        episode_settings = EpisodeSettings(**{"time": "fixed"} | settings)
        judge = open_judge(episode_settings, Path(folder, "judge.sqlite"))
        episode = Episode(scenario, episode_settings, arm="arm", repeat=repeat, judge=judge)
        return play_alone(
            episode, load_adapter(agent) if isinstance(agent, str) else agent, open_provider(spec, episode)
        )


def model_spec(model, scenario, folder):
    if isinstance(model, list):
        script = write_json(folder / "script.jsonl", {"scenario_id": scenario.id, "calls": model})
        return ModelSpec(name=f"script:{script}")
    return ModelSpec(name=model) if isinstance(model, str) else model


def served(server, name="local-model", **parameters):
    return ModelSpec(name=name, api_base=server.url, parameters=parameters)


def writes(trace):
    """The successful writes as (seconds from the start, function, first argument)."""
    return [
        (call.time - trace.start_time, call.tool.split("__")[1], next(iter(call.arguments.values()), None))
        for call in trace.tool_calls
        if call.write and call.error is None
    ]


def text_of(messages):
    return "\n".join(str(message.get("content")) for message in messages)
