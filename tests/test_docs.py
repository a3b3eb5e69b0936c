"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import textwrap

import pytest
import typer

from are_arena import Row, evaluate
from are_arena.cli import app
from tests.support.model_server import in_dialect
from tests.support.shared import ROOT

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(language):
    return [
        textwrap.dedent(block)
        for text in PAGES.values()
        for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    ]


def commands():
    lines = [line for block in blocks("sh") for line in block.replace("\\\n", " ").splitlines()]
    return [shlex.split(line, comments=True) for line in lines if line.startswith("are ")]


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.splitlines()[-1][:30])
def test_python_examples_print_something(code, capsys):
    exec(code, {})

    assert capsys.readouterr().out


@pytest.mark.parametrize("command", commands(), ids=" ".join)
def test_commands_succeed(command, monkeypatch, server, are):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    server.answer = lambda body: in_dialect({"text": "Done. [[Failure]]"}, body, 1)

    status, output = are(*command[1:])

    assert status == 0, output


@pytest.mark.parametrize("topology", blocks("yaml"), ids=lambda text: text.splitlines()[0])
def test_topologies_pass_under_the_oracle(topology, tmp_path):
    (tmp_path / "team.yaml").write_text(topology, encoding="utf-8")

    assert {row.status for row in evaluate("examples/scenarios", agent="team.yaml", model="oracle").rows} == {"passed"}


def test_the_script_example_passes(tmp_path):
    (tmp_path / "script.jsonl").write_text(blocks("json")[0], encoding="utf-8")

    assert [row.status for row in evaluate("examples/scenarios", model="script:script.jsonl").rows] == ["passed"]


def test_links_lead_to_files():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\((?!http|#)([^)#]+)", text)]

    assert links
    assert [link for path, link in links if not (path.parent / link).exists()] == []


def test_every_flag_and_row_field_is_documented():
    manual = "".join(PAGES.values())
    flags = [
        name for each in typer.main.get_command(app).commands["run"].params for name in each.opts if name[0] == "-"
    ]

    assert [name for name in (*flags, *Row.model_fields) if f"`{name}" not in manual] == []
