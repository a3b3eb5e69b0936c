from are_core.episode.offer import apps_warnings
from tests.support.episodes import run, text_of
from tests.support.scenarios import call, expect_save, happen, save, scenario, tom_writes, wait
from tests.support.teams import requests_of, run_team, team, tools_of

ESSENTIAL = {"AgentUserInterface", "SystemApp"}
MAIL = happen("mail", "Emails__send_email_to_user_only", sender="tom@example.com")


def apps_of(tool_names):
    return {name.split("__")[0] for name in tool_names}


def test_only_the_named_apps_are_offered_briefed_and_heard_from():
    task = scenario(MAIL, tom_writes(), expect_save("save", "loft", "tom"))

    trace = run(task, [call("Emails__list_emails"), wait(60), save("loft")], apps=["rentaflat", "CHATS"])

    briefing = text_of(trace.request(trace.model_calls[0])[:1])
    assert trace.status == "passed"
    assert apps_of(tool["function"]["name"] for tool in trace.toolsets[0]) == {"RentAFlat", "Chats", *ESSENTIAL}
    assert "no tool named" in trace.tool_calls[0].error
    assert "- Chats:" in briefing and "- Emails:" not in briefing
    assert [each.text.split(":")[0] for each in trace.notifications if each.kind == "app"] == ["Chats"]


def test_a_team_has_only_the_named_apps():
    topology = team("main > homes", homes={"apps": ["RentAFlat", "Emails"], "notifications": ["Emails"]})

    trace = run_team(scenario(expect_save("save", "loft")), topology, "oracle", apps=["RentAFlat", "City"])

    assert trace.status == "passed"
    assert apps_of(tools_of(trace, "main")) == {"City", "homes", *ESSENTIAL}
    assert apps_of(tools_of(trace, "homes")) == {"RentAFlat"}
    assert "Emails" not in str([tools_of(trace, "main"), requests_of(trace, "main"), requests_of(trace, "homes")])


def test_leaving_out_an_app_that_the_solution_needs_is_reported():
    task = scenario(expect_save("save", "loft"))

    trace = run_team(task, team("main > homes", homes={"apps": ["RentAFlat"]}), "oracle", apps=["City"])

    assert trace.status == "failed" and "left out of the run" in trace.blame.message
    assert "needs RentAFlat" in apps_warnings(task, ["City"])[0]
    assert apps_warnings(task, ["rentaflat"]) == apps_warnings(task, None) == []
