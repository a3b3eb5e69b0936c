"""The manual's examples run, and its links lead somewhere."""

import os
import re
import runpy
import shlex
import sys
import textwrap
from pathlib import Path

import pytest

from are_arena import Row, evaluate
from tests.support.model_server import in_dialect
from tests.support.shared import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


def blocks(text, language=r"\w+"):
    return [textwrap.dedent(block) for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def file_name(block):
    named = re.match(r"(?:#|//) (\S*\.\w+)\n", block)
    return named[1] if named else None


def commands(text):
    lines = [line for block in blocks(text, "sh") for line in block.replace("\\\n", " ").splitlines()]
    return [shlex.split(line, comments=True) for line in lines if line.startswith("are ")]


def shortened(command):
    """A run's report and the bulk of a suite take most of the time, and have tests of their own."""
    if command[1] != "run":
        return command
    plays_a_whole_suite = "--limit" not in command and not command[2].startswith("examples/")
    return [*command, "--no-report", *(["--limit", "1"] if plays_a_whole_suite else [])]


def anchors(text):
    headings = re.findall(r"^#+ (.+)", re.sub(r"```.*?```", "", text, flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(
    "page",
    [path for path, text in PAGES.items() if commands(text) or blocks(text, "python")],
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_a_page_can_be_followed_from_top_to_bottom(page, tmp_path, monkeypatch, capsys, server, are):
    """A block whose first line is `# NAME.ext` is a file to save. Other Python blocks, and `are` commands, are run."""
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    server.answer = lambda body: in_dialect({"text": "Done. [[Failure]]"}, body, 1)
    for block in filter(file_name, blocks(PAGES[page])):
        (tmp_path / file_name(block)).write_text(block, encoding="utf-8")

    for command in commands(PAGES[page]):
        status, output = are(*shortened(command)[1:])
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

    run = evaluate("examples/scenarios", agent="team.yaml", model="oracle", report=False)

    assert {row.status for row in run.rows} == {"passed"}


def test_the_script_example_passes(tmp_path):
    (tmp_path / "script.jsonl").write_text(
        blocks(PAGES[ROOT / "docs/reference/models.md"], "json")[0], encoding="utf-8"
    )

    run = evaluate("examples/scenarios", model="script:script.jsonl", report=False)

    assert [row.status for row in run.rows] == ["passed"]


def test_links_lead_to_files_and_headings():
    links = [
        (page, (page.parent / path).resolve() if path else page, anchor)
        for page, text in PAGES.items()
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text)
    ]
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target.read_text(encoding="utf-8")))
    ]

    assert broken == []
    assert set(PAGES) - {target for _page, target, _anchor in links} <= {ROOT / "README.md"}


def test_pages_that_the_code_names_exist():
    folders = ("are_arena", "adapters", "agent2agent", "scenarios", "are_core", "examples", "benchmarks")
    named = {
        page
        for folder in folders
        for path in (ROOT / folder).rglob("*.py")
        for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(encoding="utf-8"))
    }

    assert named
    assert [page for page in named if ROOT / page not in PAGES] == []


def test_what_is_derived_from_the_code_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]()

    assert generated
    for path, text in generated.items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale. Run `make docs`."


def test_every_row_field_is_documented():
    page = PAGES[ROOT / "docs/reference/results.md"]

    assert [name for name in Row.model_fields if f"| `{name}` |" not in page] == [], "Describe these in rows.py."
