"""The manual's examples run, and its links lead somewhere."""

import os
import re
import runpy
import shlex
import sys
import textwrap
from pathlib import Path

import pytest
import typer

from are_arena import Row, evaluate
from are_arena.cli import build_app
from tests.support.model_server import in_dialect
from tests.support.shared import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(text, language=r"\w+"):
    return [textwrap.dedent(block) for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def file_name(block):
    named = re.match(r"(?:#|//) (\S*\.\w+)\n", block)
    return named[1] if named else None


def commands(text):
    lines = [line for block in blocks(text, "sh") for line in block.replace("\\\n", " ").splitlines()]
    return [shlex.split(line, comments=True) for line in lines if line.startswith("are ")]


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_a_page_can_be_followed_from_top_to_bottom(page, tmp_path, monkeypatch, capsys, server, are):
    """A block whose first line is `# NAME.ext` is a file to save. Other Python blocks, and `are` commands, are run."""
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    server.answer = lambda body: in_dialect({"text": "Done. [[Failure]]"}, body, 1)
    for block in filter(file_name, blocks(PAGES[page])):
        (tmp_path / file_name(block)).write_text(block, encoding="utf-8")

    for command in commands(PAGES[page]):
        status, output = are(*command[1:])
        assert status == 0, (command, output)
    for code in blocks(PAGES[page], "python"):
        if not file_name(code):
            exec(code, {"__name__": "__main__"})
            assert capsys.readouterr().out, code


@pytest.mark.parametrize(
    "topology", blocks(PAGES[ROOT / "docs/teams.md"], "yaml"), ids=lambda text: text.split("\n")[0]
)
def test_topologies_pass_under_the_oracle(topology, tmp_path):
    (tmp_path / "team.yaml").write_text(topology, encoding="utf-8")

    assert {row.status for row in evaluate("examples/scenarios", agent="team.yaml", model="oracle").rows} == {"passed"}


def test_the_script_example_passes(tmp_path):
    (tmp_path / "script.jsonl").write_text(blocks(PAGES[ROOT / "docs/running.md"], "json")[0], encoding="utf-8")

    assert [row.status for row in evaluate("examples/scenarios", model="script:script.jsonl").rows] == ["passed"]


def test_links_lead_to_files():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\((?!http|#)([^)#]+)", text)]

    assert links
    assert [link for path, link in links if not (path.parent / link).exists()] == []


def test_what_is_derived_from_the_settings_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]()

    assert len(generated) == 3
    for path, text in generated.items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale. Run `make docs`."


def test_every_flag_and_row_field_is_documented():
    manual = "".join(PAGES.values())
    flags = [
        name
        for each in typer.main.get_command(build_app()).commands["run"].params
        for name in each.opts
        if name[0] == "-"
    ]

    assert [name for name in (*flags, *Row.model_fields) if f"`{name}" not in manual] == []
