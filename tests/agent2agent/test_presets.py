"""The presets, and topology files with handoffs, reviews, context, a board or a panel."""

import re

import networkx as nx
import pytest

from agent2agent.loading import load_topology
from are_arena import InputError, teams
from are_arena.arms import check_orchestrator
from tests.agent2agent.test_loading import load
from tests.support.scenarios import expect, expect_save, scenario
from tests.support.teams import run_team

REACT = {"framework": "react"}
OVER_GROUPS = {"planner": REACT, "executor": REACT}
GROUPS = {"groups": {"a": ["Emails"], "b": ["Calendar"], "c": ["RentAFlat"]}}
THREE_APPS = scenario(
    expect_save("save", "loft"),
    expect("add", "Calendar__add_calendar_event", "save", title="Tea"),
    expect("mail", "Emails__send_email", "add", recipients=["tom@example.com"]),
)
TEAM = """\
entry: desk
board: [desk, shop]
agents:
  desk: {framework: react}
  shop: {framework: react, apps: [Shopping]}
  critic: {framework: react}
  jury: {framework: react, apps: [City], panel: {copies: 5, rounds: 1}}
edges:
  - {from: desk, to: shop, mode: handoff}
  - {from: shop, to: desk, mode: handoff, context: request}
  - {from: shop, to: critic, mode: review}
  - {from: desk, to: jury, mode: async}
"""


@pytest.mark.parametrize(
    ("shape", "settings", "edges"),
    [
        ("star", OVER_GROUPS | GROUPS, "pa pb pc"),
        ("chain", OVER_GROUPS | GROUPS, "pa ab bc"),
        ("chain", OVER_GROUPS | GROUPS | {"mode": "handoff"}, "pa ap ab ba bc cb"),
        ("tree", OVER_GROUPS | GROUPS | {"reviewer": REACT}, "pa pb ac pr ar br cr"),
        ("complete", OVER_GROUPS | GROUPS | {"board": True, "context": "history"}, "pa pb pc ab ac ba bc ca cb"),
        (nx.cycle_graph(4), OVER_GROUPS | GROUPS, "pa pc ab cb"),
        (nx.cycle_graph(4, nx.DiGraph), OVER_GROUPS | GROUPS, "pa ab bc cp"),
        ("peers", {"agent": REACT} | GROUPS, "ab ac ba bc ca cb"),
        ("reviewed", {"agent": REACT}, "ar"),
        ("vote", {"agent": REACT}, "ap"),
        ("debate", {"agent": REACT, "reviewer": REACT, "mode": "async"}, "ap ar"),
    ],
)
def test_the_oracle_passes_through_every_node_of_a_preset(shape, settings, edges):
    graph = teams.preset(shape, **settings)

    trace = run_team(THREE_APPS, load_topology(graph).topology, "oracle")

    assert {caller[0] + callee[0] for caller, callee in graph.edges} == set(edges.split())
    assert trace.status == "passed"
    assert {each.node for each in trace.model_calls} == set(graph)


@pytest.mark.parametrize(
    ("shape", "settings", "message"),
    [
        ("debat", {}, "unknown preset 'debat'. Did you mean 'debate'?"),
        ("vote", {}, "agent: is required"),
        ("vote", OVER_GROUPS, "planner: the preset vote has no planner. It takes agent, panelist"),
        ("vote", {"agent": REACT, "copies": 1}, "copies: should be greater than or equal to 2"),
        ("vote", {"agent": REACT, "mode": "handoff"}, "mode: a panel only answers tasks"),
        ("chain", OVER_GROUPS | {"mode": "review"}, "add a reviewer"),
        (nx.path_graph(3), OVER_GROUPS, "the graph has 3 nodes, and needs 4: planner, communication"),
        (nx.empty_graph(4), OVER_GROUPS, "no edges lead here"),
    ],
)
def test_a_bad_preset(shape, settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        teams.preset(shape, **settings)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[desk, shop]", "[desk, shp]", "line 2: board[1]: unknown node 'shp'. Did you mean 'shop'?"),
        ("[desk, shop]", "[desk, desk]", "line 2: board[1]: desk is given twice"),
        ("context: request", "context: all", "line 10: edges[1].context: should be 'task', 'request' or 'history'"),
        ("copies: 5", "copies: 500", "line 7: agents.jury.panel.copies: should be less than or equal to 25"),
        ("rounds", "round", "agents.jury.panel.round: unknown key 'round'. Did you mean 'rounds'?"),
        ("{copies: 5, rounds: 1}", "yes", "agents.jury.panel: should be a number of copies"),
        ("apps: [City]", "memory: kept", "agents.jury.memory: a panel's copies start each task anew"),
        ("apps: [City]", "tools: [Emails__send_email]", "tools[0]: Emails__send_email writes, and jury can only read"),
        ("apps: [City]", "notifications: [Chats]", "agents.jury.notifications: panels and reviewers get none"),
        ("apps: [Shopping]", "memory: fresh", "agents.shop.memory: a node remembers what was handed to it"),
        ("desk: {", "desk: {panel: 3, ", "desk is a panel, which only answers tasks"),
        ("jury, mode: async", "jury, mode: review", "line 12: edges[3]: jury is a panel, which only answers tasks"),
        ("from: shop, to: critic", "from: jury, to: critic", "edges[2]: jury is a panel, whose copies can only read"),
        ("from: desk, to: jury", "from: critic, to: jury", "edges[3]: critic only reviews"),
        ("shop, mode: handoff", "shop", "edges[1]: shop cannot hand off, since no handoffs lead there"),
        ("from: shop, to: desk", "from: shop, to: shop", "edges[1]: an agent cannot hand off to itself"),
    ],
)
def test_a_bad_topology_names_the_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(tmp_path, TEAM.replace(old, new))


def test_graphml_holds_the_same_team_and_a_one_way_handoff_gets_a_warning(tmp_path):
    expected = load(tmp_path, TEAM)
    graph = expected.to_graph()
    graph.graph["board"] = "desk, shop"
    graph.nodes["shop"]["apps"] = "Shopping"
    graph.nodes["jury"].update(apps="City", panel='{"copies": 5, "rounds": 1}')
    nx.write_graphml(graph, tmp_path / "team.graphml")

    loaded = load_topology(tmp_path / "team.graphml")

    assert (loaded.topology.agents, loaded.topology.board, loaded.warnings) == (expected.agents, expected.board, ())
    assert set(loaded.topology.edges) == set(expected.edges)
    graph = expected.to_graph()
    graph.remove_edge("shop", "desk")
    assert "no handoffs lead from shop back to desk" in load_topology(graph).warnings[0]


def test_the_drawing(tmp_path):
    lines = teams.to_mermaid(load(tmp_path, TEAM).to_graph()).splitlines()

    assert {line.strip() for line in lines} >= {
        'n3[["<b>jury</b><br>react<br>5 copies, 1-round debate, vote<br>reads City"]]',
        "n0 == handoff ==> n1",
        "n1 == handoff, sees the request ==> n0",
        "n1 -- review --o n2",
        "n0 -. async .-> n3",
        "n1 -.- board",
    }


@pytest.mark.parametrize("orchestrator", ["langgraph-swarm", "smolagents-managed"])
@pytest.mark.parametrize(
    ("shape", "settings", "place"),
    [
        ("peers", {}, "edges[0].mode"),
        ("reviewed", {}, "edges[0].mode"),
        ("vote", {}, "agents.panel.panel"),
        ("star", {"board": True}, "board"),
        ("star", {"context": "request"}, "edges[0].context"),
    ],
)
def test_an_orchestrator_refuses_what_it_cannot_enforce(orchestrator, shape, settings, place):
    loaded = load_topology(teams.preset(shape, orchestrator=orchestrator, **settings))

    with pytest.raises(InputError, match=re.escape(f"{place}: {orchestrator} cannot express this")):
        check_orchestrator(loaded)
