import os

import pytest

from are_arena import InputError, evaluate
from are_arena.evaluation import plan_run
from tests.support.model_server import in_dialect
from tests.support.scenarios import SAY, ask, document, expect, say, write_json
from tests.support.shared import ROOT

TEAM = """
entry: boss
agents: {boss: {framework: react}, mail: {framework: react, apps: Emails}, shop: {framework: react, apps: Shopping}}
edges: [{from: boss, to: mail}, {from: boss, to: shop}]
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Writes an experiment file into a folder that has a scenario and a team, and is not the working folder."""
    folder = tmp_path / "study"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    write_json(folder / "one.json", document(ask(), expect("answer", SAY, content="Done.")))
    (folder / "team.yaml").write_text(TEAM, encoding="utf-8")

    def write(text):
        (folder / "experiment.yaml").write_text(text, encoding="utf-8")
        return folder / "experiment.yaml"

    return write


def arms(path, **flags):
    return {arm.name: arm for arm in plan_run(path, flags).experiment.arms}


def test_every_axis_is_crossed_and_named(study):
    path = study(
        "sources: one.json\nagents: [react, autogen]\nmodels: [oracle, idle]\nnoise: [off, on]\ntime: [fixed, 50]"
    )

    grid = arms(path)

    assert len(grid) == 16
    arm = grid["autogen@idle,noise=medium,time=50tps"]
    assert (arm.agent, arm.model.name, arm.settings.noise, arm.settings.time) == ("autogen", "idle", "medium", "50tps")
    assert arm.factors == {"agent": "autogen", "model": "idle", "noise": "medium", "time": "50tps"}


def test_each_arm_reaches_the_server_with_its_own_model_sampling_and_instructions(study, server):
    server.answer = lambda body: in_dialect({"text": "Done."}, body, 1)
    path = study(f"""
        sources: one.json
        judge: exact
        api_base: {server.url}
        temperature: 0.5
        models: [{{name: cold, model: m, temperature: 0}}, n]
        agents:
          - react
          - {{name: brief, agent: react, instructions: Be brief., model: o, top_p: 0.9}}
    """)

    run = evaluate(path, concurrency=1, report=False)

    assert [(row.arm, row.passed) for row in run.rows] == [("react@cold", True), ("react@n", True), ("brief", True)]
    sent = [(body["model"], body["temperature"], body.get("top_p")) for body in server.requests]
    assert sent == [("m", 0, None), ("n", 0.5, None), ("o", 0.5, 0.9)]
    assert ["Be brief." in body["messages"][0]["content"] for body in server.requests] == [False, False, True]


def test_node_models_make_a_planner_by_executor_grid(study):
    path = study("""
        sources: one.json
        judge: exact
        agents:
          - agent: team.yaml
            node_models:
              planner: [openai/a, openai/b]
              executors: [openai/a, {name: keen, model: openai/b, reasoning_effort: high}]
    """)

    grid = arms(path)

    assert len(grid) == 4
    arm = grid["team.yaml@planner=openai/a,executors=keen"]
    keen = ("openai/b", {"reasoning_effort": "high"})
    assert [(model.name, model.parameters) for model in arm.models] == [("openai/a", {}), keen, keen]
    assert arm.factors == {"agent": "team.yaml", "planner.model": "openai/a", "executor.model": "keen"}


def test_flags_override_the_file_and_leave_the_rest(study, are):
    path = study("""
        Sources: one.json
        Agents: [{agent: react, model: openai/a}]
        repeats: 5
        noise: high
        limits: {tokens: 90000, model_calls: 9}
    """)

    arm = arms(path, model="oracle", noise=False, limits={"model_calls": 3})["react"]
    status, output = are("run", path, "--model", "oracle", "--repeats", 2, "--no-noise", "--no-report")

    assert (arm.model.name, arm.settings.noise) == ("oracle", None)
    assert (arm.settings.limits.tokens, arm.settings.limits.model_calls) == (90000, 3)
    assert (status, "2/2" in output) == (0, True)


def test_paths_are_taken_from_the_files_folder(study, tmp_path):
    write_json(tmp_path / "study/calls.jsonl", {"scenario_id": "sample", "calls": [say("Done.")]})

    run = evaluate(study("sources: [one.json]\nagent: team.yaml\nmodel: script:calls.jsonl\nout: here"), report=False)

    assert (run.folder, [(row.arm, row.passed) for row in run.rows]) == (tmp_path / "study/here", [("team.yaml", True)])


def test_a_dry_run_prints_the_plan_and_writes_nothing(study, are, tmp_path):
    status, output = are("run", study("sources: one.json\nagents: [react, autogen]\nrepeats: 3"), "--dry-run")

    assert (status, "Episodes: 6." in output, "scripted" in output) == (0, True, True)
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sources: one.json\nrepeets: 2", r"experiment.yaml, line 2: repeets: unknown key.*Did you mean 'repeats'"),
        ("sources: one.json\nagents:\n  - react\n  - {agent: react, modle: x}", r"line 4: .*Did you mean 'model'"),
        ("sources: one.json\nnoise: loud", r"line 2: noise.*'off', 'low', 'medium' or 'high'"),
        ("sources: one.json\nmodels: [oracle]\nmodel: idle", "line 2: models: is given twice"),
        ("models: [oracle]", "sources: is required"),
        ("sources: one.json\nversion: 2", "line 2: version: should be 1"),
        ("sources: absent.json", r"experiment.yaml: .*absent.json: no such file"),
        ("sources: one.json\nagents: [{agent: team.yaml, node_models: {male: idle}}]", "Did you mean 'mail'"),
        ("sources: one.json\nagents: [{agent: react, node_models: {mail: idle}}]", "node_models is for teams"),
        ("sources: one.json\nparameters: {api_key: abc}", "Put keys in the environment"),
        ("sources: one.json\napps: [Emials]", "Did you mean 'Emails'"),
        (f"sources: one.json\ntime: {list(range(1, 1100))}", "the limit is 1,000"),
        ("sources: one.json\n\tagents: react", r"experiment.yaml, line 2: invalid YAML"),
    ],
)
def test_mistakes_are_named(study, text, message):
    with pytest.raises(InputError, match=message):
        plan_run(study(text), {})


def test_a_key_comes_from_the_env_file_and_is_stored_nowhere(study, server, tmp_path):
    key = "local-secret-0123456789"
    (tmp_path / "study/.env").write_bytes(f'\ufeff# keys\r\n\r\nexport LAB_KEY="{key}"\r\n'.encode())
    path = study(f"sources: one.json\njudge: exact\nmodel: m\napi_base: {server.url}\napi_key_env: LAB_KEY")

    run = evaluate(path, report=False)

    assert server.headers[0]["authorization"] == f"Bearer {key}"
    assert not any(key.encode() in file.read_bytes() for file in run.folder.rglob("*") if file.is_file())


def test_a_broken_env_file_is_named_without_being_quoted(study, tmp_path):
    (tmp_path / ".env").write_text("A_KEY=1\n\nB_KEY secret-value\n", encoding="utf-8")

    with pytest.raises(InputError, match=r"\.env, line 3: expected NAME=value") as raised:
        plan_run(study("sources: one.json"), {})
    assert "secret-value" not in str(raised.value)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/experiments/*.yaml")), ids=lambda path: path.name)
def test_the_examples_plan_with_their_models_and_pass_under_the_oracle(path, tmp_path):
    assert len(plan_run(path, {"limit": 1}).experiment.arms) >= 4

    run = evaluate(path, model="oracle", limit=1, repeats=1, out=tmp_path, report=False)

    assert {row.status for row in run.rows} == {"passed"}
