import shutil
from pathlib import Path

import pytest

from are_arena.authoring import ScenarioBuilder, load_world
from are_arena.checks.rehearsal import rehearse
from are_core.errors import InputError
from are_core.scenario.loading import load_scenario
from scenarios.authoring.sources import scenario_documents

EXAMPLES = Path(__file__).parents[3] / "examples"
STEPS = "steps:\n  - user: How many?\n  - reply: Three.\n    must_say: 3\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="task.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        (document,) = scenario_documents(tmp_path / name)
        return load_scenario(document)

    return read


def test_a_few_lines_make_a_scenario_with_all_the_standard_apps(read):
    scenario = read(f"version: 1\n{STEPS}")
    assert (scenario.id, len(scenario.apps), scenario.user.name, rehearse(scenario)) == ("task", 13, "Phone Owner", [])


def test_yaml_and_python_give_the_same_document(read):
    builder = ScenarioBuilder("task", tags=["Time"])
    builder.add(user="Ada Obi", apartments=[{"name": "Loft", "price": 900}])
    builder.user("Save it in a minute.")
    builder.expect("RentAFlat__save_apartment", {"apartment_id": "loft"}, delay=60, timing="not_before")
    written = """
        Version: 1
        tags: Time
        world: {user: Ada Obi, apartments: [{name: Loft, price: 900}]}
        steps:
          - user: Save it in a minute.
          - {expect: RentAFlat.save_apartment, args: {apartment_id: loft}, delay: 60, timing: not before}
    """
    assert read(written).digest == builder.to_document().digest


def test_text_is_never_reinterpreted(read):
    scenario = read(
        "version: 1\nworld:\n  contacts: [{name: Ola Berg, country: NO, phone: +4712345678, address: 0150}]\n"
        "steps:\n  - user: 12:30\n  - expect: Messages__send_message\n    args: {user_id: +4712345678, content: 1.50}\n"
        "  - expect: Chats__send_message\n    args: {user_id: ola-berg, content: 42}\n  - reply: no\n"
    )
    ola = scenario.apps["Contacts"].stored_state["contacts"]["ola-berg"]
    assert (ola["country"], ola["phone"], ola["address"]) == ("NO", "+4712345678", "0150")
    assert [event.arguments["content"] for event in scenario.events.values()] == ["12:30", "1.50", "42", "no"]


def test_people_agree_across_the_apps(read):
    scenario = read(
        "version: 1\nworld:\n  user: Ada Obi\n  contacts: [Zoë Reed, Zoë Reed]\n"
        "  emails: [{from: zoe-reed-2, subject: Hi}, {to: zoe-reed, subject: Hi}]\n"
        f"  messages: {{with: zoe-reed, messages: [{{content: a}}, {{from: zoe-reed, content: b}}]}}\n{STEPS}"
    )
    contacts, emails, messages = (scenario.apps[name].stored_state for name in ("Contacts", "Emails", "Messages"))
    ada, zoe, other_zoe = contacts["contacts"].values()
    (received,), (sent,) = (emails["folders"][name]["emails"] for name in ("INBOX", "SENT"))
    assert (received["sender"], sent["sender"], sent["email_id"]) == (other_zoe["email"], ada["email"], "hi-2")
    senders = [message["sender_id"] for message in messages["conversations"]["zoe-reed"]["messages"]]
    assert senders == [ada["phone"], zoe["phone"]]


def test_a_base_is_added_to_and_left_unchanged(read, tmp_path):
    shutil.copy(EXAMPLES / "scenarios/search_print_run.json", tmp_path / "world.json")
    scenario = read(f"version: 1\nbase: world.json\nworld: {{emails: [{{from: Leo Marchetti, id: new}}]}}\n{STEPS}")
    assert (scenario.user.name, scenario.cluster) == ("Noor Haddad", "search_print_run")
    assert "new" in [email["email_id"] for email in scenario.apps["Emails"].stored_state["folders"]["INBOX"]["emails"]]

    base = load_world(tmp_path / "world.json")
    ScenarioBuilder("changed", base=base).add(contacts=["Ola Berg"])
    assert b"Ola" not in ScenarioBuilder("other", base=base).to_document().content


def test_a_built_in_universe_can_be_the_base(read):
    scenario = read(f"version: 1\nbase: builtin:2\nworld: {{contacts: Ola Berg, chats: {{with: Ola Berg}}}}\n{STEPS}")
    assert len(scenario.apps["Contacts"].stored_state["contacts"]) > 100


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (STEPS, "version: is required"),
        (f"version: 2\n{STEPS}", "line 1: version: should be 1"),
        (f"version: 1\n{STEPS}    must_sya: 4\n", "line 6.*Did you mean 'must_say'"),
        (f"version: 1\n{STEPS}    args: {{a: b}}\n", "line 6.*not for a step of this kind"),
        (f"version: 1\n{STEPS}    must_not_say: ['!']\n", "line 6.*no letter or digit"),
        (f"version: 1\n{STEPS}    must_not_say:\n", "line 6.*is empty"),
        (f"version: 1\n{STEPS.replace('3', '4')}", "line 4.*does not say '4'"),
        (f"version: 1\n{STEPS}  - expect: Shopping__checkout\n", "line 6.*only ENV events"),
        (f"version: 1\n{STEPS}  - user: More.\n  - expect: Shopping__checkout\n", "line 7.*fails when the oracle"),
        (f"version: 1\n{STEPS}  - event: Cabs__end_ride\n    args: {{a: '{{{{b}}}}'}}\n", "line 6.*earlier step 'b'"),
        (f"version: 1\n{STEPS}  - event: Cabs__end_ride\n    args:\n      a: {{{{b}}}}\n", "line 8.*in quotes"),
        (f"version: 1\nworld:\n  emails:\n    - from: Phone Ower\n{STEPS}", "line 4.*Did you mean 'Phone Owner'"),
        (f"version: 1\nworld:\n  files: {{a: b, a/c: d}}\n{STEPS}", "line 3.*'a' is a file"),
        (f"version: 1\nstart_time: 20260310\n{STEPS}", "line 2.*YYYY-MM-DD"),
        (f"version: 1\napps:\n  Notes: {{}}\n{STEPS}", "line 3.*--own-app"),
        (f"version: 1\napps:\n  City:\n    state: {{crime_data: 3}}\n{STEPS}", "line 4.*crime_data"),
        (f"version: 1\nbase: task.yaml\n{STEPS}", "line 2.*cycle"),
        (f"version: 1\nbase: builtin:11\n{STEPS}", "line 2.*builtin:1 to builtin:10"),
        ("steps: " + "[" * 100_000, "nest"),
        ("steps: " + "[" * 40 + "]" * 40, "nested more than 32"),
        (f"a: &a {'x' * 2**20}\nsteps: [{'*a, ' * 40}]", "larger than 32 MB once its aliases"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_error_names_the_file_and_line(read, text, problem):
    with pytest.raises(InputError, match=rf"task\.yaml.*{problem}"):
        read(text)


def test_a_folder_may_also_hold_topologies_and_experiments(tmp_path):
    shutil.copytree(EXAMPLES / "teams", tmp_path, dirs_exist_ok=True)
    (tmp_path / "experiment.yaml").write_text("sources: [.]\nlimits:\n  steps: 3\n", encoding="utf-8")
    (tmp_path / "task.YML").write_text(f"version: 1\n{STEPS}", encoding="utf-8-sig", newline="\r\n")
    assert [load_scenario(each).id for each in scenario_documents(tmp_path)] == ["task"]
    (tmp_path / "broken.yaml").write_text("steps: [\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"broken\.yaml"):
        list(scenario_documents(tmp_path))
