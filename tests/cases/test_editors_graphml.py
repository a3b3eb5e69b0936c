"""GraphML as graph editors save it."""

from pathlib import Path

import networkx as nx
import pytest

from agent2agent.loading import load_topology

GEPHI = Path(__file__).parent / "team_gephi.graphml"


def edited(folder, node=(), edge=(), graph=()):
    team = nx.read_graphml(GEPHI)
    team.nodes["mail"].update(node)
    team.edges["planner", "mail"].update(edge)
    team.graph.update(graph)
    nx.write_graphml(team, folder / "team.graphml")
    return folder / "team.graphml"


def test_a_team_from_gephi_loads(are):
    status, printed = are("check", GEPHI)

    assert (status, printed) == (0, f"OK: {GEPHI}: 2 agents and 1 edge, entered at planner.\n")
    assert load_topology(GEPHI).topology.agents["mail"].apps == ["Emails"]


def test_other_editors_attributes_and_empty_cells_change_nothing(tmp_path):
    node = {"SUID": 7, "shared name": "mail", "url": "", "model": "", "Modularity Class": 1, "position": "1,2"}
    edge = {"interaction": "calls", "description": "An edge", "Edge Label": "asks", "mode": ""}

    loaded = load_topology(edited(tmp_path, node, edge, {"Description": "A team"}))

    assert loaded.topology.to_settings() == load_topology(GEPHI).topology.to_settings()
    assert loaded.warnings[0].endswith("are ignored: Modularity Class, position.")
    assert load_topology(edited(tmp_path, {"description": "Mail"})).topology.agents["mail"].description == "Mail"


@pytest.mark.parametrize(
    ("where", "name"),
    [
        ("node", "modle"),
        ("node", "App"),
        ("node", "params"),
        ("node", "Max Calls"),
        ("edge", "mod"),
        ("edge", "apps"),
        ("graph", "maxdepth"),
    ],
)
def test_a_misspelt_or_misplaced_setting_is_named(are, tmp_path, where, name):
    status, printed = are("check", edited(tmp_path, **{where: {name: "1"}}))

    assert status == 2 and f"unknown key {name!r}" in printed
