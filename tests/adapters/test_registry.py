import sys

import pytest

from adapters.registry import _load_named, load_adapter
from are_arena import InputError, evaluate
from tests.support.shared import ROOT


def test_a_misspelled_agent_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'langgraph'"):
        load_adapter("LangGraf")


def test_a_missing_framework_gives_the_command_that_installs_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "adapters.autogen.levelled", raising=False)
    monkeypatch.setitem(sys.modules, "autogen_agentchat.agents", None)
    _load_named.cache_clear()

    with pytest.raises(InputError, match=r"Run: pip install .*\[autogen\]"):
        load_adapter("autogen")


def test_another_package_adds_an_adapter_by_entry_point(tmp_path, monkeypatch, install_adapters):
    monkeypatch.syspath_prepend(ROOT / "examples")
    install_adapters({"plan-first": "own_adapter:PlanFirstAgent"})

    rows = evaluate(ROOT / "examples/scenarios", agent="plan-first", out=tmp_path / "run", progress=False).rows

    assert [(row.arm, row.status) for row in rows] == [("plan-first", "passed")] * 5
