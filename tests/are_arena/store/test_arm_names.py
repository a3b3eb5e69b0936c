import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from are_arena.report.choosing import choose_episodes
from are_arena.store.arm_names import short_names
from are_arena.store.summary import summarise
from tests.support.synthetic_runs import synthetic_run

FLAGS = "--retries 3 --temperature 0.2 --verbose --log-level debug"
PIECES = ["a", "b", "/", "\\", "@", ",", "=", ":", " ", ".py", ".yaml", "://", "…", "(", "x" * 30]


@pytest.mark.parametrize(
    "expected",
    [
        {"/home/me/teams/a.yaml@openai/gpt-5.4": "a@gpt-5.4", "react@script:/x/y.jsonl": "react@script:y"},
        {"team@planner=openai/big,noise=low": "team@planner=big,noise=low", "old:t/a.yml (rubric)": "old:a (rubric)"},
        {"a@openai/mini": "a@openai/mini", "a@azure/mini": "a@azure/mini", "a@openai/big": "a@big"},
        {"/me/v1/agent.py:build": "v1/agent.py:build", "/me/v2/agent.py:build": "v2/agent.py:build"},
        {"cmd:python agents/mine.py --fast": "cmd:python mine.py --fast", "teams\\b.yaml": "b"},
        {"teams/react.yaml@a": "react.yaml@a", "react@b": "react@b"},
        {name: name for name in ("light/strong", "strong/light", "a2a:http://127.0.0.1:8000/agent.json")},
        {
            f"cmd:python mine.py --plan {plan} {FLAGS}": f"cmd:python mine.py -…-plan {plan} --retries 3 --tempe…"
            for plan in ("first", "never")
        },
    ],
)
def test_a_name_loses_what_does_not_tell_it_apart(expected):
    short = short_names(list(expected))
    assert {name: short(name) for name in expected} == expected


def test_names_are_shortened_inside_a_sentence_and_nothing_else_is():
    short = short_names(["t/a.yaml@openai/mini", "t/a.yaml@openai/mini-2"])
    assert short("t/a.yaml@openai/mini-2 beats t/a.yaml@openai/mini.") == "a@mini-2 beats a@mini."
    assert short("model (openai/mini - openai/mini-2)") == "model (mini - mini-2)"
    assert short("old/t/a.yaml and openai/mini.5") == "old/t/a.yaml and openai/mini.5"


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), min_size=1, unique=True))
def test_short_names_are_always_distinct(names):
    short = list(map(short_names(names), names))
    assert all(short)
    assert len(set(short)) == len(names)


def test_are_show_takes_the_name_that_the_report_shows():
    run = synthetic_run(["t/a.yaml@openai/big", "t/a.yaml@openai/mini"], lambda *_: True, tasks=1)
    [row] = choose_episodes(run, None, arm="a@mini", capability=None, repeat=None)
    assert row.arm == "t/a.yaml@openai/mini"


def test_the_tables_at_the_end_of_a_run_use_the_same_names():
    arms = ["new/a.yaml@openai/big", "old/a.yaml@openai/big", "teams/b.yaml@openai/big"]
    run, console = synthetic_run(arms, lambda *_: True, tasks=1), Console(record=True, width=200)
    console.print(summarise(run.rows, run.record, run.folder, 0))
    assert re.findall(r"\S+@\S+", console.export_text()) == ["new/a.yaml@big", "old/a.yaml@big", "b@big"] * 2
