"""The cases of the contract."""

from collections.abc import Callable
from itertools import product

from adapters.final_answer import FINAL_ANSWER
from adapters.react import ReactAgent
from adapters.smolagents.scripted import CodeDialect
from are_arena.contract.phone import SAVE, SAY, TASK, after_a_chat, answer, call, one_save, save, say, two_turns, wait
from are_arena.contract.player import Player, require, require_equal
from are_core.models.provider import ModelRequest
from are_core.scripted.script import Entry

Case = Callable[[Player], None]
BY_NAME: dict[str, Case] = {}

_NOTIFICATION = "Chats: New message"
_LOOK = call("Shopping__list_cart")
_BAD_CALLS = [
    (save("castle"), "there is no apartment with the id 'castle'."),
    (save(7), "invalid argument apartment_id: should be a valid string, got 7."),
    (save(None), "invalid argument apartment_id: should be a valid string, got None."),
    (call(SAVE), "the argument 'apartment_id' is required."),
    (call(SAVE, apartment_id="loft", config=1), "unknown argument 'config'. Accepted: apartment_id."),
    (Entry(tool=SAVE, raw_args='{"apartment_id": loft'), "the arguments are not a valid JSON object."),
    (Entry(tool=SAVE, raw_args='["loft"]'), "the arguments are not a valid JSON object."),
    (call(SAY, content=["Saved."]), "invalid argument content: should be a valid string"),
]


def _case(case: Case) -> Case:
    BY_NAME[case.__name__] = case
    return case


@_case
def the_model_sees_the_briefing_the_task_and_every_result(play: Player) -> None:
    reads = [call("Contacts__get_current_user_details"), call("Shopping__search_product", product_name="tea")]
    played = play(one_save(), [*reads, save("loft"), say("Saved.")])
    played.wrote((3, "loft"), (4, "Saved."))
    played.ended("passed")
    played.asked(4)
    played.showed(0, "Sunday, 2030-03-17 18:00")
    played.showed(0, TASK)
    played.counted(0, "Alder Road", 0)
    played.showed(-1, TASK, "Alder Road", "Teapot", "Saved apartment loft.")


@_case
def the_tools_are_offered_unchanged(play: Player) -> None:
    (reference,) = Player(ReactAgent)(one_save(), [say("Saved.")]).trace.toolsets
    played = play(one_save(), [say("Saved.")])
    if played.trace.toolsets:
        offered = [tool for tool in played.trace.toolsets[0] if tool["function"]["name"] != FINAL_ANSWER]
        require(offered == reference, "the request should offer each tool's own schema, in order, and no other tool.")
    else:
        descriptions = [tool["function"]["description"] for tool in reference]
        for text in (*descriptions, "INBOX"):
            played.showed(0, text)


@_case
def a_bad_call_costs_one_step_and_gets_the_episodes_error(play: Player) -> None:
    for bad_call, error in _BAD_CALLS:
        played = play(one_save(), [bad_call, save("loft"), say("Saved.")])
        played.wrote((2, "loft"), (3, "Saved."))
        played.ended("passed")
        first = played.trace.tool_calls[0]
        require((first.error or "").startswith(error), f"a bad call should reach the toolbox and get {error!r}")
        played.showed(-1, f"Error: {error}")


@_case
def an_invented_tool_costs_one_step(play: Player) -> None:
    played = play(one_save(), [call("RentAFlat__save_flat", apartment_id="loft"), save("loft"), say("Saved.")])
    played.wrote((2, "loft"), (3, "Saved."))
    # In code it is an undefined name, which the interpreter reports.
    if not CodeDialect().recognises(ModelRequest([], options=played.trace.model_calls[0].options)):
        played.showed(-1, f"Did you mean '{SAVE}'?")
    require(len(played.trace.toolsets) <= 1, "the invented tool should not be offered afterwards.")


@_case
def a_call_may_have_no_arguments_at_all(play: Player) -> None:
    played = play(one_save(), [Entry(tool="Contacts__get_contacts", raw_args="null"), save("loft"), say("Saved.")])
    played.showed(1, "Valcourt")
    require_equal("the call's error", played.trace.tool_calls[0].error, None)


@_case
def numbers_as_strings_are_left_to_the_episode(play: Player) -> None:
    script = [wait("20"), call("Contacts__get_contacts", offset="0"), save("loft"), say("Saved.")]

    def outcomes(player: Player) -> list[object]:
        return [(each.time, each.arguments, each.error) for each in player(one_save(), script).trace.tool_calls]

    require_equal("the calls", outcomes(play), outcomes(Player(ReactAgent)))


@_case
def the_calls_of_a_reply_run_in_order_whatever_fails(play: Player) -> None:
    flats = ["barn", "castle", "attic", "loft", *["attic", "barn"] * 4]
    played = play(one_save(), [[*map(save, flats), answer("Saving them all.")], say("Saved.")])
    played.wrote(*((1, flat) for flat in flats if flat != "castle"), (2, "Saved."))
    played.showed(1, "Saved apartment barn.", "Saved apartment loft.")
    played.showed(1, "no apartment with the id 'castle'")


@_case
def calls_after_the_message_are_refused(play: Player) -> None:
    played = play(two_turns(), [[save("loft"), say("Saved."), save("attic")], save("barn"), say("Both saved.")])
    played.wrote((1, "loft"), (1, "Saved."), (42, "barn"), (43, "Both saved."))
    played.ended("passed")
    played.showed(1, "had already ended the turn")


@_case
def waiting_ends_at_the_timeout_or_at_the_news(play: Player) -> None:
    played = play(after_a_chat(100, save_after=60), [wait(20), wait(500), wait(58), save("attic"), say("Done.")])
    played.wrote((160, "attic"), (161, "Done."))
    played.ended("passed")
    played.showed(1, "[2030-03-17 18:00:21] SystemApp: The wait timed out after 20 seconds.")
    played.counted(1, _NOTIFICATION, 0)
    played.showed(2, f"[2030-03-17 18:01:40] {_NOTIFICATION} in conversation with-tom.")
    played.counted(-1, _NOTIFICATION, 1)
    played.counted(-1, "The wait timed out", 2)


@_case
def news_during_a_model_call_changes_the_world_first_and_is_told_next(play: Player) -> None:
    read = call("Chats__read_conversation", conversation_id="with-tom")
    played = play(after_a_chat(1.5), [_LOOK, read, save("attic"), say("Done.")])
    played.ended("passed")
    played.counted(1, _NOTIFICATION, 0)
    played.showed(2, "Take the attic.", _NOTIFICATION)
    played.showed(3, _NOTIFICATION, "Saved apartment attic.")


@_case
def a_second_turn_remembers_the_first(play: Player) -> None:
    for first, second in product([say, answer], repeat=2):
        played = play(two_turns(), [save("loft"), first("Saved."), save("barn"), second("Both saved.")])
        played.wrote((1, "loft"), (2, "Saved."), (43, "barn"), (44, "Both saved."))
        played.ended("passed")
        played.counted(1, "Now the barn.", 0)
        played.showed(-1, TASK, "Saved apartment loft.", "Now the barn.")
        played.counted(-1, "Now the barn.", 1)


@_case
def an_empty_answer_sends_nothing_and_sleeps_until_news(play: Player) -> None:
    played = play(after_a_chat(30), [call("Contacts__get_contacts"), answer(" "), save("attic"), say("Done.")])
    played.wrote((31, "attic"), (32, "Done."))
    played.showed(2, "Valcourt", _NOTIFICATION)


@_case
def a_failed_turn_ends_the_episode(play: Player) -> None:
    played = play(two_turns(), [save("attic"), say("Saved."), save("barn")])
    played.ended("failed", "gate_failed")
    played.asked(2)


@_case
def only_the_episodes_limit_binds_and_then_nothing_is_sent(play: Player) -> None:
    played = play(one_save(), [_LOOK] * 30, model_calls=25)
    played.ended("budget", "model_call_limit")
    played.asked(25)
    played.wrote()
    require_equal("the number of tool calls", len(played.trace.tool_calls), 25)


@_case
def text_reaches_the_tool_unchanged(play: Player) -> None:
    text = "True North said \"False\" \\ 'so'\n\tfinal_answer = </code> {{x}} [red]é 日本 🙂"
    play(one_save(), [say(text)]).wrote((1, text))
