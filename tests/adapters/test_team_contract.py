"""The contract's cases for the frameworks' own teams, scripted and over HTTP, with each departure pinned."""

from dataclasses import replace
from functools import partial

import pytest

from adapters.frameworks import BUILT_IN_TEAMS
from are_arena.contract.cases import BY_NAME
from are_arena.contract.phone import after_a_chat, answer, one_save, save, say, two_turns, wait
from are_arena.contract.player import Outcome, require, require_equal
from are_arena.providers import open_provider
from tests.support.episodes import served, text_of
from tests.support.teams import by_name, run_team

# A team's requests go to several members, and it takes more of them, so these keep their meaning but not their counts.
KEPT = [
    "the_model_sees_the_briefing_the_task_and_every_result",
    "a_call_may_have_no_arguments_at_all",
    "waiting_ends_at_the_timeout_or_at_the_news",
    "news_during_a_model_call_changes_the_world_first_and_is_told_next",
    "a_second_turn_remembers_the_first",
    "an_empty_answer_sends_nothing_and_sleeps_until_news",
    "a_failed_turn_ends_the_episode",
    "text_reaches_the_tool_unchanged",
]


class TeamOutcome(Outcome):
    def wrote(self, *writes):
        require_equal("the writes", [text for _, text in self.writes], [text for _, text in writes])

    def showed(self, _request, *texts):
        seen = "\n".join(map(text_of, self.requests))
        for text in texts:
            require(text.rpartition("] ")[2] in seen, f"some member should see {text!r}.")

    def asked(self, times):
        require(len(self.requests) >= times, "a team needs at least a single agent's calls.")

    def counted(self, _request, text, times):
        if times:
            self.showed(-1, text)


class OverHttp:
    """Has the server give the scripted model's reply, and asks for it through litellm."""

    def __init__(self, scripted, episode, server):
        self.spec, self._scripted, self._server = served(server), scripted, server
        self._client = open_provider(self.spec, episode)

    def complete(self, request):
        message = self._scripted.complete(request).message
        self._server.answer = lambda _body: message
        return replace(self._client.complete(request), latency_seconds=1)


def player(team, server=None, **preset):
    def play(scenario, script):
        steps = [[entry.model_dump() for entry in (step if isinstance(step, list) else [step])] for step in script]
        earlier = len(server.requests) if server else 0
        through = {"through": partial(OverHttp, server=server)} if server else {}
        trace = run_team(scenario, by_name(team, **preset), steps, limits={"wall_seconds": 60}, **through)
        sent = [trace.request(each) for each in trace.model_calls]
        return TeamOutcome(trace, [body["messages"] for body in server.requests[earlier:]] if server else sent)

    return play


@pytest.mark.parametrize("case", KEPT)
@pytest.mark.parametrize("team", BUILT_IN_TEAMS)
def test_scripted(team, case, capfd, caplog):
    BY_NAME[case](player(team))

    assert (capfd.readouterr(), caplog.records) == (("", ""), [])


@pytest.mark.parametrize("team", BUILT_IN_TEAMS)
def test_over_http_with_a_timed_action_and_two_turns(team, server):
    play = player(team, server)

    timed = play(after_a_chat(100, save_after=60), [wait(500), wait(58), save("attic"), say("Done.")])
    twice = play(two_turns(), [save("loft"), say("Saved."), save("barn"), answer("Both saved.")])

    timed.ended("passed")
    timed.showed(-1, "Chats: New message")
    twice.ended("passed")
    twice.wrote((0, "loft"), (0, "Saved."), (0, "barn"), (0, "Both saved."))
    assert all(text in twice.text(-1) for text in ("Please see to it.", "Now the barn."))


@pytest.mark.parametrize(
    ("team", "seconds"),
    [(team, {"autogen-selector": (2, 5), "autogen-magentic": (4, 7)}.get(team, (2, 4))) for team in BUILT_IN_TEAMS],
)
def test_the_orchestrators_calls_make_writes_later_than_a_single_agents_1_and_2_seconds(team, seconds):
    assert tuple(time for time, _ in player(team)(one_save(), [save("loft"), say("Saved.")]).writes) == seconds


@pytest.mark.parametrize("team", BUILT_IN_TEAMS)
def test_a_tools_error_crashes_a_langgraph_team_unless_it_is_told_to_handle_it(team):
    script = [save("castle"), save("loft"), say("Saved.")]
    options = {}
    if team.startswith("langgraph"):
        player(team)(one_save(), script).ended("agent_error", "agent_error")
        options = {"orchestrator_options": {"handle_tool_errors": True}}

    played = player(team, **options)(one_save(), script)

    played.ended("passed")
    played.showed(-1, "no apartment with the id 'castle'")


@pytest.mark.parametrize("team", BUILT_IN_TEAMS)
def test_the_framework_answers_a_wrong_type_and_an_invented_tool_before_the_episode_sees_them(team):
    invented = save("loft").model_copy(update={"tool": "RentAFlat__save_flat"})

    played = player(team)(one_save(), [save(7), invented, save("loft"), say("Saved.")])

    played.ended("passed")
    assert [each.error for each in played.trace.tool_calls] == [None, None]
