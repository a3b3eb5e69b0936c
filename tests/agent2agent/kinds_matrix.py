"""Each kind of collaboration on the contract's scenarios, for each pair of frameworks.

The tests play a sample. `python -m tests.agent2agent.kinds_matrix` plays all and prints a digest of each trace, so
that the outputs of two processes can be compared.
"""

import itertools

from adapters.frameworks import BUILT_IN_AGENTS
from are_arena.contract import phone
from are_core.base.seeds import digest
from tests.support.episodes import ADAPTERS, run, writes
from tests.support.scenarios import call, save, say, wait
from tests.support.teams import refused, run_team, team

FLATS = {"apps": ["RentAFlat"]}
LOOK = call("RentAFlat__list_all_apartments")
SCENARIOS = {
    "one-save": (phone.one_save, [LOOK, [save("castle"), save("loft")], {"text": "Saved."}]),
    "two-turns": (phone.two_turns, [save("loft"), say("Saved."), LOOK, save("barn"), {"text": "Both saved."}]),
    "timed": (lambda: phone.after_a_chat(100, save_after=60), [wait(500), LOOK, wait(52), save("attic"), say("Done.")]),
}
# The edges, the second node's settings, and steps that come before the scenario's.
KINDS = {
    "handoff": (["a => b", "b => a"], FLATS, [LOOK, call("Contacts__get_contacts")]),
    "review": (["a ? b"], {}, [refused(save("barn"))]),
    "request": (["a ~ b request"], FLATS, []),
    "history": (["a > b history"], FLATS | {"memory": "kept"}, []),
    "board": (["a > b"], FLATS, [call("team_board__write", text="Try the loft."), call("team_board__read")]),
    "vote": (["a > b"], FLATS | {"panel": 3}, []),
    "debate": (["a ~ b"], FLATS | {"panel": {"copies": 2, "rounds": 1, "combine": "caller"}}, []),
}


def node(framework):
    """LangGraph as its tutorial has it crashes on any tool error, unless it is told not to."""
    return {"framework": framework, "options": {"handle_tool_errors": True} if framework == "langgraph-native" else {}}


def play(kind, scenario, first, second):
    """Check one episode against a single agent's, and return a digest of its trace."""
    (edges, settings, opening), (build, steps) = KINDS[kind], SCENARIOS[scenario]
    nodes = {"a": node(first), "b": node(second) | settings}
    topology = team(*edges, board="ab" * (kind == "board"), **nodes)

    trace = run_team(build(), topology, [*opening, *steps])

    assert (trace.status, trace.stop_reason) == ("passed", "last_turn_closed"), (trace.stop_detail, trace.verdict)
    assert [write[1:] for write in writes(trace)] == [write[1:] for write in writes(run(build(), steps))]
    assert {each.node for each in trace.model_calls} == {"a", "b"}
    assert all(each.outcome == "answered" for each in trace.delegations)
    # The name of the model is the path of a temporary script.
    return digest(trace.model_dump(exclude={"wall_seconds": True, "team": True, "model_calls": {"__all__": {"model"}}}))


if __name__ == "__main__":
    native = [(name, name) for name in BUILT_IN_AGENTS if name not in ADAPTERS]
    for kind, name, pair in itertools.product(KINDS, SCENARIOS, [*itertools.product(ADAPTERS, repeat=2), *native]):
        case = (kind, name, *pair)
        print(*case, play(*case), flush=True)
