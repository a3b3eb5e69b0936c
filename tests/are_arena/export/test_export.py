import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from are_arena import InputError, evaluate, open_run
from are_arena.export import submission
from are_arena.export.chat import export_chat
from are_arena.export.leaderboard import export_leaderboard
from are_arena.export.leaderboard_statistics import Group, statistics_of
from are_arena.export.selection import selected
from are_arena.store.record import SourceRecord
from are_arena.text import write_csv
from are_core.models.provider import ModelSpec
from are_core.scenario.scenario import CAPABILITIES
from tests.support.shared import ROOT
from tests.support.synthetic_runs import arm, save, synthetic_run

TEAM = str(ROOT / "examples/teams/mixed_frameworks.yaml")
GAIA2 = [SourceRecord(name="gaia2:full", kind="gaia2", version="abc")]
PROTOCOL = {"tasks": 1120, "repeats": 3, "capabilities": [*CAPABILITIES, "agent2agent", "noise"], "sources": GAIA2}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    agents = ["react", "autogen", "smolagents", TEAM]
    folder = tmp_path_factory.mktemp("export") / "run"
    return evaluate(ROOT / "examples/scenarios", agent=agents, model="oracle", out=folder, progress=False, report=False)


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def with_outcomes(run, *outcomes):
    changed = [
        row.model_copy(update={"status": status, "passed": passed})
        for row, (status, passed) in zip(run.rows, outcomes, strict=False)
    ]
    return replace(run, rows=changed + run.rows[len(changed) :])


def test_a_scripted_run_gets_the_layout_with_a_label_and_nothing_to_upload(are, played, tmp_path):
    assert "Choose with --arm" in are("export", played.folder, "--format", "leaderboard", "--out", "out")[1]

    status, output = are("export", played.folder, "--format", "leaderboard", "--arm", "react", "--out", "out")

    out = tmp_path / "out"
    assert status == 0
    assert sorted(path.name for path in out.iterdir()) == ["benchmark_stats.json", "standard", "submission_summary.md"]
    [line] = read_lines(out / "standard/time/output.jsonl")
    assert (line["score"], line["metadata"]["status"], line["metadata"]["rationale"]) == (1.0, "success", "None")
    full = json.loads((out / line["trace_id"]).read_bytes())
    assert (full["version"], bool(full["apps"]), bool(full["completed_events"])) == ("are_simulation_v1", True, True)
    assert (out / line["trace_id"].replace("/hf/", "/lite/")).is_file()
    metadata = json.loads((out / "benchmark_stats.json").read_bytes())["metadata"]
    assert metadata["model"] == "oracle (scripted)"
    for text in (output, json.dumps(metadata), (out / "submission_summary.md").read_text(encoding="utf-8")):
        assert "not identical to published" in text
        assert "was scripted" in text


def test_only_the_agents_faults_score_zero(played, tmp_path):
    run = with_outcomes(selected(played, ["react"]), ("infra_error", None), ("agent_error", False), ("budget", False))

    export_leaderboard(run, tmp_path)

    lines = [read_lines(tmp_path / "standard" / row.capability / "output.jsonl")[0] for row in run.rows[:3]]
    assert [(line["score"], line["metadata"]["status"], line["metadata"]["has_exception"]) for line in lines] == [
        (None, "exception", True),
        (0, "failed", True),
        (0, "failed", False),
    ]
    assert (
        json.loads((tmp_path / "benchmark_stats.json").read_bytes())["statistics"]["global"]["macro_success_rate"] == 50
    )


@pytest.mark.parametrize(
    ("changes", "settings", "outcome", "reason"),
    [
        ({}, {}, False, None),
        ({"sources": [SourceRecord(name="builtin:full", kind="builtin")]}, {}, True, "built-in suite"),
        ({"repeats": 1}, {}, True, "full protocol"),
        ({"tasks": 1119}, {}, True, "full protocol"),
        ({}, {"judge": None}, True, "exact judge"),
        ({}, {"rules": "strict"}, True, "in rules"),
        ({}, {}, None, "no score"),
        ({}, {}, {"status": True, "scoring": "rubric"}, "rubric"),
    ],
)
def test_only_the_full_protocol_is_a_gaia2_result(changes, settings, outcome, reason):
    arms = [arm("a", time="measured", **settings)]
    run = synthetic_run(arms, lambda _, task, repeat: task > 0 or outcome, **PROTOCOL | changes)

    assert [reason in each for each in submission.shortfalls(run)] == ([True] if reason else [])


def test_a_gaia2_result_gets_the_dataset_to_upload(played, tmp_path, monkeypatch):
    monkeypatch.setattr(submission, "_PROTOCOL_TASKS", 1)
    monkeypatch.setattr(submission, "_PROTOCOL_REPEATS", 1)
    run = selected(played, ["react"])
    [own], conditions = run.record.arms, [{"capability": name} for name in ("agent2agent", "noise")]
    record = {
        "sources": GAIA2,
        "arms": [own.model_copy(update={"settings": own.settings.model_copy(update={"judge": ModelSpec(name="a/b")})})],
        "tasks": [*run.record.tasks, *(run.record.tasks[0].model_copy(update=each) for each in conditions)],
    }
    rows = [*run.rows, *(run.rows[0].model_copy(update=each) for each in conditions)]
    rows = [row.model_copy(update={"scripted": False}) for row in rows]

    export_leaderboard(replace(run, rows=rows, record=run.record.model_copy(update=record)), tmp_path)

    upload = tmp_path / "upload"
    assert {path.name for path in upload.iterdir()} == {
        *CAPABILITIES,
        "mini_a2a",
        "mini_noise",
        "README.md",
        "computed_stats.json",
    }
    [line] = parquet.read_table(upload / "mini_a2a").to_pylist()
    assert (line["config"], line["phase_name"], line["a2a_app_prop"], line["has_env_noise"]) == (
        "mini",
        "agent2agent",
        1,
        False,
    )
    trace = json.loads(line["data"])
    assert (trace["apps"], trace["metadata"]["definition"]["hf_metadata"]["revision"]) == ([], "abc")
    assert (tmp_path / "noise/mini/output.jsonl").is_file()
    assert "not identical to published" in (upload / "README.md").read_text(encoding="utf-8")


def test_the_leaderboards_statistics_follow_its_definitions():
    run = synthetic_run(
        ["a"],
        lambda _, task, repeat: repeat <= [2, 1, 0][task],
        tasks=3,
        repeats=2,
        capabilities=["noise", "time", "time"],
    )

    statistics = statistics_of(
        {Group(name): [row for row in run.rows if row.capability == name] for name in ("noise", "time")}
    )

    time, overall = statistics["per_capability"]["time"], statistics["global"]
    assert list(statistics["per_capability"]) == ["mini_noise", "time"]
    assert (time["success_rate"], time["success_rate_sem"]) == pytest.approx((25, 25))
    assert (overall["macro_success_rate"], overall["macro_success_rate_sem"]) == pytest.approx((62.5, 12.5))
    assert (overall["micro_success_rate"], overall["pass_at_k"], overall["pass_k"], overall["total_scenarios"]) == (
        50,
        2,
        1,
        3,
    )


def test_flat_files_have_a_line_for_each_planned_episode(are, tmp_path):
    outcomes = [True, {"status": False, "failure": {"kind": "counts", "message": '=HYPERLINK("x")\nné'}}, None]
    run = synthetic_run([arm("a", "oracle")], lambda _, task, repeat: outcomes[task], tasks=3, folder=tmp_path / "run")
    save(replace(run, attempts=[run.rows[0].model_copy(update={"attempt": 0, "cost_usd": 0.5})]))

    for name in ("csv", "parquet"):
        assert "not failures" in are("export", "run", "--format", name, "--out", f"new/flat.{name}")[1]

    table = parquet.read_table(tmp_path / "new/flat.parquet")
    lines = list(csv.DictReader(io.StringIO((tmp_path / "new/flat.csv").read_text(encoding="utf-8"))))
    assert table["status"].to_pylist() == [line["status"] for line in lines] == ["passed", "failed", "missing"]
    assert (table["passed"].to_pylist(), table["earlier_cost_usd"].to_pylist()) == ([True, False, None], [0.5, 0, 0])
    assert (str(table["cost_usd"].type), table["cost_usd"].null_count) == ("double", 3)
    assert lines[1]["failure_message"] == "'" + table["failure_message"][1].as_py()


@given(st.text('=+-@;,"\t\r\n a\uff1d\x00', max_size=8), st.sampled_from(",;"))
def test_no_cell_becomes_a_formula_with_either_separator(text, separator):
    file = io.StringIO()
    write_csv(file, ["first", text], [{"first": "a", text: text}])

    cells = [cell for line in csv.reader(io.StringIO(file.getvalue()), delimiter=separator) for cell in line]
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@", "\uff1d")) for cell in cells)


def test_each_reply_is_trained_on_once_after_what_the_model_saw(played, tmp_path):
    export_chat(played, tmp_path / "chat.jsonl")

    lines = read_lines(tmp_path / "chat.jsonl")
    for row in played.rows:
        own, trace = (
            [line for line in lines if (line["arm"], line["scenario_id"]) == (row.arm, row.scenario_id)],
            played.trace(row),
        )
        trained = [
            (
                line["node"],
                [message["role"] for message in line["messages"][:position]],
                str(line["tools"]),
                str(reply.get("tool_calls")),
            )
            for line in own
            for position, reply in enumerate(line["messages"])
            if reply.get("weight")
        ]
        seen = [
            (
                call.node,
                [message["role"] for message in trace.request(call)],
                str(trace.toolsets[call.toolset]),
                str(trace.messages[call.reply].get("tool_calls")),
            )
            for call in trace.model_calls
        ]
        assert sorted(trained) == sorted(seen)
        assert {(line["reward"], line["scripted"], line["parts"]) for line in own} == {(1, True, len(own))}
        if row.arm != TEAM:
            assert len(own) == (row.model_calls if row.arm == "smolagents" else 1)
    assert len({line["node"] for line in lines if line["arm"] == TEAM}) == 3


def test_failed_episodes_are_added_on_request_and_unscored_ones_never(played, tmp_path):
    run = with_outcomes(selected(played, ["react"]), ("failed", False), ("judge_error", None))

    export_chat(run, tmp_path / "passed")
    export_chat(run, tmp_path / "scored", include_failed=True)

    assert [line["reward"] for line in read_lines(tmp_path / "passed")] == [1, 1, 1]
    assert [line["reward"] for line in read_lines(tmp_path / "scored")] == [0, 1, 1, 1]
    with pytest.raises(InputError, match="no episode was passed"):
        export_chat(replace(run, rows=run.rows[:2]), tmp_path / "none")
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("name", ["leaderboard", "csv", "parquet", "chat"])
@pytest.mark.parametrize("out", ["taken", "taken/notes.txt", "taken/notes.txt/below"])
def test_nothing_is_overwritten(are, played, tmp_path, name, out):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/notes.txt").write_text("mine", encoding="utf-8")

    status, output = are("export", played.folder, "--format", name, "--arm", "react", "--out", out)

    assert (status, "Give --out" in output) == (2, True)
    assert [path.read_text(encoding="utf-8") for path in (tmp_path / "taken").iterdir()] == ["mine"]


def test_an_export_that_fails_leaves_nothing(are, tmp_path):
    save(synthetic_run(["a"], lambda *_: True, folder=tmp_path / "run"))

    for name in ("leaderboard", "chat"):
        status, output = are("export", "run", "--format", name, "--out", "out")
        assert (status, "absent.json" in output, (tmp_path / "out").exists()) == (2, True, False)


def test_a_scenarios_id_cannot_lead_out_of_the_folder(are, tmp_path):
    scenario = json.loads((ROOT / "examples/scenarios/search_print_run.json").read_bytes())
    scenario["metadata"]["definition"]["scenario_id"] = "../../../../escaped"
    (tmp_path / "odd.json").write_text(json.dumps(scenario), encoding="utf-8")
    evaluate("odd.json", out="run", progress=False, report=False)

    export_leaderboard(open_run("run"), tmp_path / "out")

    assert sorted(path.name for path in tmp_path.iterdir()) == ["odd.json", "out", "run"]
    assert len(list((tmp_path / "out/standard/search/hf").iterdir())) == 1


def test_scenarios_are_exported_from_a_source_and_take_their_own_flags(are, tmp_path):
    arguments = ("export", ROOT / "examples/scenarios", "--format", "scenarios", "--out", "out")

    assert are(*arguments, "--arm", "react") == (
        2,
        "Error: --arm has no effect with --format scenarios. Leave it out.\n",
    )
    assert are(*arguments, "--limit", 2)[0] == 0
    assert len(list((tmp_path / "out").iterdir())) == 2
