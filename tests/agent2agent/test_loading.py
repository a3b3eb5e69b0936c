import json
import re

import networkx as nx
import pytest
import yaml

from adapters.registry import adapter_names
from agent2agent.loading import load_topology
from are_arena import InputError, teams

TEAM = """\
entry: planner
agents:
  planner: {framework: langgraph, model: openai/small, parameters: {input_cost_per_token: 1e-7}}
  mail:
    framework: autogen
    apps: [Emails, Contacts]
    memory: kept
edges:
  - {from: planner, to: mail, mode: async}
"""


def load(tmp_path, text, name="team.yaml", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    loaded = load_topology(tmp_path / name)
    loaded.check_names(adapter_names(), {})
    return loaded.topology


def test_yaml_json_graphml_and_a_graph_are_the_same_team(tmp_path):
    expected = load(tmp_path, TEAM)
    graph = teams.load_topology(tmp_path / "team.yaml")
    flat = graph.copy()
    flat.nodes["mail"]["apps"] = "Emails, Contacts"
    flat.nodes["planner"]["parameters"] = '{"input_cost_per_token": 1e-7}'
    nx.write_graphml(flat, tmp_path / "team.graphml")

    assert expected.agents["planner"].parameters == {"input_cost_per_token": 1e-7}
    for other in (
        load(tmp_path, json.dumps(expected.to_settings(), indent="\t"), "team.json"),
        load_topology(graph).topology,
        load_topology(tmp_path / "team.graphml").topology,
    ):
        assert other.to_settings() == expected.to_settings()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, encoding):
    messy = TEAM.replace("\n", "\r\n\r\n").replace("autogen", "AutoGen").replace("memory: kept", "Memory: Kept")

    assert load(tmp_path, messy, "TEAM.YML", encoding).to_settings() == load(tmp_path, TEAM).to_settings()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("apps:", "app:", "line 6: agents.mail.app: unknown key 'app'. Did you mean 'apps'?"),
        ("Emails,", "Email,", "line 6: agents.mail.apps[0]: unknown app 'Email'. Did you mean 'Emails'?"),
        ("apps: [Emails,", "tools: [Emails__send,", "unknown tool 'Emails__send'. Did you mean 'Emails__send_email'?"),
        ("Contacts", "AgentUserInterface", "only the entry, 'planner', speaks to the user"),
        ("autogen", "autogn", "line 5: agents.mail.framework: unknown framework 'autogn'. Did you mean 'autogen'?"),
        ("    framework: autogen\n", "", "line 4: agents.mail.framework: is required"),
        ("kept", "forever", "line 7: agents.mail.memory: should be 'fresh' or 'kept'"),
        ("memory: kept", "api_base: nowhere", "agents.mail.api_base: should be a URL"),
        ("memory: kept", "api_key_env: sk-abc", "should be the name of an environment variable"),
        ("entry: planner\n", "", "team.yaml: entry: is required"),
        ("entry: planner", "entry: planer", "line 1: entry: unknown node 'planer'. Did you mean 'planner'?"),
        ("entry: planner", "entry: planner\nversion: 2", "line 2: version: should be 1"),
        ("entry: planner", "entry: mail", "line 3: agents.planner: no edges lead here"),
        ("to: mail", "to: male", "line 9: edges[0].to: unknown node 'male'"),
        (
            "edges:",
            "edges:\n  - {from: planner, to: mail}",
            "line 10: edges[1]: the edge from planner to mail is given twice",
        ),
        ("edges:", "  mail: {framework: react}\nedges:", "line 8: agents.mail: is given twice, first on line 4"),
        ("edges:", "  Mail: {framework: react}\nedges:", "differs only in letter case from 'mail'"),
        ("mail", "my-mail", "line 4: agents.my-mail: a node's name becomes part of a tool's name"),
        ("    memory", "\tmemory", "line 7: invalid YAML"),
        (TEAM, "", "team.yaml: is empty"),
        (TEAM, "- a", "should be an object"),
        (TEAM, "a: &a [*a]", "nested more than 32 levels"),
        (TEAM, "[" * 5000, "nested more than 32 levels"),
        (TEAM, "a: !!python/object/apply:os.getcwd []", "invalid YAML"),
        (
            TEAM,
            "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(12)),
            "more than 100,000 values",
        ),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_topology_names_the_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(tmp_path, TEAM.replace(old, new))


def test_duplicates_are_found_in_json_and_graphml(tmp_path):
    with pytest.raises(InputError, match=r"agents\.a: is given twice"):
        load(tmp_path, '{"entry": "a", "agents": {"a": {}, "a": {"framework": "react"}}}', "team.json")
    graphml = "\n".join(nx.generate_graphml(nx.DiGraph([("a", "b")]))).replace('<node id="b"', '<node id="a"')
    with pytest.raises(InputError, match=r"agents\.a: is given twice"):
        load(tmp_path, graphml, "team.graphml")


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.Graph(entry="a"), "must be directed"),
        (nx.DiGraph([("a", "b")], name="mine"), "the graph 'mine': entry: is required"),
    ],
)
def test_a_bad_graph(graph, message):
    with pytest.raises(InputError, match=message):
        load_topology(graph)


def test_only_cycles_are_bounded_by_default():
    chain = nx.path_graph([f"n{number}" for number in range(9)], nx.DiGraph)
    nx.set_node_attributes(chain, "react", "framework")
    chain.graph["entry"] = "n0"
    assert load_topology(chain).topology.depth_limit >= 8

    chain.graph["max_depth"] = 3
    with pytest.raises(InputError, match=r"agents\.n4: is 4 edges from the entry"):
        load_topology(chain)


def test_presets_from_a_file_and_from_python_agree(tmp_path):
    settings = {
        "planner": {"framework": "react"},
        "executor": {"framework": "autogen"},
        "groups": {"post": ["Emails", "Chats"]},
    }

    from_file = load(tmp_path, yaml.safe_dump(settings | {"preset": "hierarchy"})).to_graph()

    assert dict(from_file.nodes(data=True)) == dict(teams.hierarchy(**settings).nodes(data=True))
    assert list(from_file.edges) == [("planner", "post"), ("post", "Emails"), ("post", "Chats")]
    assert teams.planner_over_executors(**settings).nodes["post"] == {
        "framework": "autogen",
        "apps": ["Emails", "Chats"],
    }


def test_mermaid_shows_nodes_and_edges_and_keeps_text_as_text(tmp_path):
    graph = load(tmp_path, TEAM).to_graph()
    graph.nodes["mail"]["model"] = 'x"] --> evil["<script>'

    chart = teams.to_mermaid(graph).splitlines()

    assert (chart[0], chart[-1].strip()) == ("flowchart TD", "n0 -. async .-> n1")
    assert "Emails, Contacts" in chart[3]
    assert (chart[3].count('"'), "<script>" in chart[3]) == (2, False)
