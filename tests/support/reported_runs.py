"""A small run in which each kind of failure occurs, and in which all text from the scenario and the model is markup."""

from are_arena import evaluate
from are_arena.report.writing import write_report
from tests.support.scenarios import SAY, ask, call, document, expect, expect_save, happen, save, say, wait, write_json

MARKUP = (
    '</script><img src="absent.png" onerror="window.ran = true"><script>window.ran = true</script>'
    "<b>[red]bold[/red]</b> $x^$ \x1b[2J\u2028 &amp;"
)
TEAM = """
entry: planner
agents:
  planner: {framework: react}
  constructor: {framework: react, apps: [RentAFlat]}
  shopper: {framework: react, apps: [Shopping]}
edges: [{from: planner, to: constructor}, {from: planner, to: shopper}]
"""

_INBOX = call("Emails__list_emails")
_SOUND = [_INBOX, wait(600), _INBOX, save("loft"), say("Saved.")]
CALLS = {
    "sound": _SOUND,
    "wrong_argument": [_INBOX, wait(600), [{"text": MARKUP}, _INBOX], save("attic"), say(MARKUP)],
    "wrong_text": [*_SOUND[:-1], say(MARKUP)],
    "late": [_INBOX, wait(600), wait(100), save("loft"), say("Saved.")],
    "surplus": [*_SOUND[:-1], save("barn"), say("Saved.")],
    "missing": [_INBOX, wait(600), call(MARKUP, __proto__=MARKUP), say("Saved.")],
    "over_budget": [_INBOX] * 20,
}


def flat_scenario(scenario_id):
    """An email comes after a minute, and the loft must be saved 5 s later."""
    email = {"sender": "tom@example.com", "subject": MARKUP, "content": MARKUP}
    return document(
        ask(content=f"Save the flat that Tom names. {MARKUP}"),
        happen("email", "Emails__create_and_add_email", "ask", 60, **email),
        expect_save("save", "loft", "email", 5),
        expect("done", SAY, "save", content="Saved."),
        scenario_id=scenario_id,
    )


def reported_run(folder):
    """Play `CALLS` with a script, beside the oracle, and write the report. Returns the run and the script's arm."""
    scenarios = folder / "scenarios"
    scenarios.mkdir(parents=True)
    for name in CALLS:
        write_json(scenarios / f"{name}.json", flat_scenario(name))
    rows = ({"scenario_id": name, "calls": calls} for name, calls in CALLS.items())
    script = write_json(folder / "$a_$<i>.jsonl", *rows)
    models = ["oracle", f"script:{script}"]
    run = evaluate(
        scenarios, model=models, limits={"model_calls": 12}, out=folder / "run", progress=False, report=False
    )
    write_report([run])
    return run, next(arm.name for arm in run.record.arms if "script:" in arm.name)


def reported_team_run(folder):
    (folder / "team.yaml").write_text(TEAM, encoding="utf-8")
    scenario = write_json(folder / "flat.json", flat_scenario("flat"))
    run = evaluate(
        scenario,
        agent=[folder / "team.yaml", "react"],
        model="oracle",
        out=folder / "run",
        progress=False,
        report=False,
    )
    write_report([run])
    return run
