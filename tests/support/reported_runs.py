"""A small run in which each kind of failure occurs, and in which all text from the scenario and the model is markup."""

from are_arena import evaluate
from are_arena.report.writing import write_report
from tests.support.noisy import noisy_document
from tests.support.scenarios import SAY, ask, call, document, expect, expect_save, happen, save, say, wait, write_json
from tests.support.teams import delegate, hand_off, refused, team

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
    "too_soon": [save("loft"), say("Saved.")],
    "over_budget": [_INBOX] * 20,
}


def flat_scenario(scenario_id):
    """An email comes after a minute, and the loft must be saved 5 s later."""
    email = {"sender": "tom@example.com", "subject": MARKUP, "content": MARKUP}
    return noisy_document(
        ask(content=f"Save the flat that Tom names. {MARKUP}"),
        happen("email", "Emails__create_and_add_email", "ask", 60, **email),
        expect_save("save", "loft", "email", 5),
        expect("done", SAY, "save", content="Saved."),
        scenario_id=scenario_id,
    )


def reported(sources, out, **settings):
    """Play a run, and write its report from the folder alone."""
    run = evaluate(sources, out=out, progress=False, report=False, **settings)
    write_report([run])
    return run


def reported_run(folder):
    """Play `CALLS` with a script, beside the oracle. The script's arm has markup and mathtext in its name."""
    scenarios = folder / "scenarios"
    scenarios.mkdir(parents=True)
    for name in CALLS:
        write_json(scenarios / f"{name}.json", flat_scenario(name))
    rows = ({"scenario_id": name, "calls": calls} for name, calls in CALLS.items())
    script = write_json(folder / "$a_$<i>.jsonl", *rows)
    return reported(scenarios, folder / "run", model=["oracle", f"script:{script}"], limits={"model_calls": 12})


def all_kinds_run(folder):
    """A team asks a panel, writes on its board and hands off, and then its reviewer refuses the right write."""
    flats = {"apps": ["RentAFlat"]}
    nodes = {"hand": flats, "panel": flats | {"panel": {"copies": 2, "rounds": 1}}}
    topology = team(
        "boss > panel request", "boss => hand", "hand => boss", "hand ? critic", board=["boss", "hand"], **nodes
    )
    calls = [
        delegate("panel", call("RentAFlat__list_all_apartments"), {"text": "Answer: loft"}, task="Which flat?"),
        call("team_board__write", text=f"The loft. {MARKUP}"),
        hand_off("hand", "Save what the board says."),
        call("team_board__read"),
        refused(save("loft")),
        say("I may not."),
    ]
    scenario = document(ask(), expect_save("save", "loft"), scenario_id="kinds")
    script = write_json(folder / "script.jsonl", {"scenario_id": "kinds", "calls": calls})
    agent = write_json(folder / "team.yaml", topology.model_dump(mode="json", by_alias=True, exclude_defaults=True))
    return reported(write_json(folder / "kinds.json", scenario), folder / "run", agent=agent, model=f"script:{script}")


def scripted_row(run, scenario_id):
    return next(row for row in run.rows if row.scenario_id == scenario_id and "script:" in row.arm)
