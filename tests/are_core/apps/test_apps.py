"""What recorded results cannot show: environment tools, and the defects of Meta ARE that are mended here."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_core.base.seeds import Seed, digest
from are_core.episode.app_tools import app_tools
from are_core.episode.briefing import PROMPT_VERSION, write_briefing
from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.errors import ToolError
from are_core.trace.trace import Action
from are_core.world.world import World
from tests.support.scenarios import SAY, START, expect, scenario

SCENARIO = scenario(expect("answer", SAY, content="Done."))


class Phone:
    def __init__(self):
        self.world = World(SCENARIO, Seed(0, "", 1))

    def __call__(self, tool, /, **arguments):
        action = Action(sequence=0, time=0, tool=tool, arguments=arguments)
        self.world.perform(SCENARIO.tools[tool], action, strict=False)
        if action.error:
            raise ToolError(action.error)
        return action.result


@pytest.fixture
def phone():
    return Phone()


def test_what_models_are_told_has_not_changed():
    """These texts move scores. Change one on purpose, and raise the prompt version if it has been released."""
    tools = [bound.tool for bound in app_tools(Episode(SCENARIO, EpisodeSettings(), arm="any", repeat=1)).values()]

    assert len(tools) == 101
    assert all(tool.description for tool in tools)
    assert all(
        each["description"] and each["type"] for tool in tools for each in tool.parameters["properties"].values()
    )
    assert (PROMPT_VERSION, digest([tool.schema for tool in tools], write_briefing(SCENARIO, "high"))[:12]) == (
        2,
        "fe606c0f4f1c",
    )


def test_a_tool_that_returns_nothing_says_so():
    specs = [tool.spec for tool in SCENARIO.tools.values() if tool.spec.for_agent]
    silent = [spec for spec in specs if spec.method.__annotations__["return"] is None]

    assert {"rm", "mv"} < {spec.method.__name__ for spec in silent}
    assert all("Returns null" in spec.signature.description for spec in silent)


@given(st.data())
def test_no_arguments_crash_a_tool(data):
    phone = Phone()
    values = st.sampled_from(
        [
            None,
            "",
            "/",
            "..",
            "with-tom",
            "Documents",
            "0001-01-01 00:00:00",
            "\0",
            -1,
            2**63,
            1e308,
            [],
            ["tom", "ada"],
            {"age": []},
        ]
    )
    for tool in data.draw(st.lists(st.sampled_from(list(SCENARIO.tools.values())), min_size=20, max_size=20)):
        parameters = tool.spec.signature.parameters
        given_names = [
            name for name, each in parameters.items() if each.default is each.empty or data.draw(st.booleans())
        ]
        action = Action(sequence=0, time=0, tool=tool.name, arguments={name: data.draw(values) for name in given_names})

        phone.world.perform(tool, action, strict=False)

        assert action.error is None or action.result is None


def test_an_attendee_adds_and_deletes_events(phone):
    event_id = phone("Calendar__add_calendar_event_by_attendee", who_add="Tom Reed", title="Tea")

    event = phone("Calendar__get_calendar_event", event_id=event_id)
    assert (event["title"], event["description"]) == ("Event created by Tom Reed: Tea", "Event created by Tom Reed")
    assert (event["attendees"], event["end_datetime"]) == (["Tom Reed"], START + 3600)
    with pytest.raises(ToolError, match="not an attendee"):
        phone("Calendar__delete_calendar_event_by_attendee", event_id=event_id, who_delete="tom reed")
    phone("Calendar__delete_calendar_event_by_attendee", event_id=event_id, who_delete="Tom Reed")
    assert phone("Calendar__read_today_calendar_events")["total"] == 0


def test_incoming_email(phone):
    sent = phone("Emails__send_email", recipients=["tom@example.com"], subject="Tea")
    with pytest.raises(ToolError, match="not a recipient"):
        phone("Emails__reply_to_email_from_user", sender="ada@example.com", email_id=sent)
    phone("Emails__create_and_add_email_with_time", sender="old@example.com", email_time="2020-01-01 00:00:00")
    phone("Emails__reply_to_email_from_user", sender="tom@example.com", email_id=sent)

    inbox = phone("Emails__list_emails")

    assert [(each["subject"], each["is_read"]) for each in inbox["emails"]] == [("Re: Tea", False), ("", True)]
    assert inbox["total_returned_emails"] == 2


def test_a_new_conversation_is_dated_by_simulated_time(phone):
    group = phone("Chats__create_group_conversation", user_ids=["tom", "ada"])
    phone.world.advance_to(START + 5.5)
    phone("Chats__create_and_add_message", conversation_id="with-tom", sender_id="tom", content="Hi")

    recent = phone("Chats__list_recent_conversations")

    assert [(each["conversation_id"], each["last_updated"]) for each in recent] == [
        ("with-tom", START + 5),
        (group, START),
    ]
    with pytest.raises(ToolError, match="not in conversation"):
        phone("Chats__create_and_add_message", conversation_id="with-tom", sender_id="ada", content="Hi")


@pytest.mark.parametrize(("pattern", "error"), [("(a|aa)+(a|aa)+$", "too long"), ("((a{999}){999}){999}", "too large")])
def test_a_regular_expression_cannot_stall_the_run(phone, monkeypatch, pattern, error):
    monkeypatch.setattr("are_core.apps.messaging.MATCH_REAL_SECONDS", 0.05)

    with pytest.raises(ToolError, match=error):
        phone("Chats__regex_search", query=pattern)


def test_a_ride_from_quote_to_end(phone):
    route = {"start_location": "a", "end_location": "b", "service_type": "Van"}
    first = phone("Cabs__get_quotation", **route)
    later = [phone("Cabs__get_quotation", **route, ride_time="2031-01-01 00:00:00")["price"] for _ in range(30)]
    assert all(0.85 <= price / first["price"] <= 1.15 for price in later)

    booked = phone("Cabs__order_ride", **route)
    phone.world.advance_to(START + 120)
    phone("Cabs__update_ride_status", status="DELAYED")
    status = phone("Cabs__get_current_ride_status")
    phone("Cabs__end_ride")

    assert (status["status"], status["delay"]) == ("DELAYED", booked["delay"] - 2)
    assert phone("Cabs__get_ride", idx=0)["status"] == "COMPLETED"


def test_the_crime_lookup_lockout_ends(phone):
    phone("City__update_crime_rate", zip_code="100", new_violent_crime_rate=9)
    phone("City__get_crime_rate", zip_code="100")
    phone("City__get_crime_rate", zip_code="100")
    with pytest.raises(ToolError, match="blocked for another 1800 seconds"):
        phone("City__get_crime_rate", zip_code="100")

    phone.world.advance_to(START + 1800)

    assert phone("City__get_crime_rate", zip_code="100") == {"violent_crime": 9, "property_crime": 2}


def test_deleting_a_saved_apartment_leaves_the_saved_list_usable(phone):
    for flat in ("loft", "barn"):
        phone("RentAFlat__save_apartment", apartment_id=flat)
    phone("RentAFlat__delete_apartment", apartment_id="loft")

    assert list(phone("RentAFlat__list_saved_apartments")) == ["barn"]


def test_the_shop_changes_around_the_cart(phone):
    item = phone("Shopping__add_item_to_product", product_id=phone("Shopping__add_product", name="Cup"), price=10)
    phone("Shopping__add_discount_code", item_id=item, discount_code={"HALF": 50})
    phone("Shopping__add_to_cart", item_id=item, quantity=3)
    phone("Shopping__update_item", item_id=item, new_price=99, new_availability=False)
    order = phone("Shopping__checkout", discount_code="HALF")
    phone("Shopping__update_order_status", order_id=order, status="delivered")
    phone(
        "Shopping__add_order",
        order_id="old",
        order_status="shipped",
        order_date=0,
        order_total=20,
        item_id="blue",
        quantity=1,
    )

    orders = phone("Shopping__list_orders").values()

    assert [(each["order_status"], each["order_total"]) for each in orders] == [("delivered", 15), ("shipped", 20)]


def test_a_failed_edit_changes_nothing(phone):
    with pytest.raises(ToolError, match="unknown contact field 'nickname'"):
        phone("Contacts__edit_contact", contact_id="tom", updates={"job": "Cook", "nickname": "T"})

    assert phone("Contacts__get_contact", contact_id="tom")["job"] == ""


def test_files_never_touch_the_host(phone, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("host", encoding="utf-8")

    with pytest.raises(ToolError, match="no file"):
        phone("Emails__send_email", attachment_paths=[str(secret)])
    with pytest.raises(ToolError, match="outside the phone's files"):
        phone("Files__cat", path=f"../..{secret}")
    phone("Files__mkdir", path=str(tmp_path / "made"))
    phone("Files__open", path=str(secret), mode="w")

    assert ([each.name for each in tmp_path.iterdir()], secret.read_text(encoding="utf-8")) == (["secret.txt"], "host")


@pytest.mark.parametrize(("source", "target"), [("Documents", "Documents/inside"), ("/", "Documents")])
def test_a_directory_cannot_move_into_itself(phone, source, target):
    with pytest.raises(ToolError):
        phone("Files__mv", path1=source, path2=target)

    assert phone("Files__ls", path="Documents") == ["/Documents/plan.txt"]


def test_products_of_a_repeated_name_are_dropped_before_paging(phone):
    ids = [phone("Shopping__add_product", name=name) for name in ("Bowl", "Apron", "Bowl", "Apron", "Cup")]

    pages = [phone("Shopping__list_all_products", offset=offset, limit=2) for offset in (0, 2, 4)]

    assert [each["products"] for each in pages] == [
        {"Apron": ids[3], "Bowl": ids[2]},
        {"Cup": ids[4], "Teapot": "teapot"},
        {},
    ]
    assert pages[2]["metadata"] == {"range": [4, 6], "total": 6}
