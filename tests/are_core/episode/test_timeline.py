from hypothesis import given, settings
from hypothesis import strategies as st

from are_core.episode.timeline import Timeline

SYSTEM = {"role": "system", "content": "Be good."}
STEPS = st.lists(st.tuples(st.sampled_from(["text", "calls"]), st.booleans(), st.integers(0, 6)), max_size=12)
QUICK = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def step_messages(kind, number):
    if kind == "text":
        return [{"role": "assistant", "content": "Again."}, {"role": "user", "content": "Observation: null"}]
    ids = [f"{number}a", f"{number}b"]
    results = [{"role": "tool", "tool_call_id": each, "content": "null"} for each in ids]
    return [{"role": "assistant", "content": None, "tool_calls": [{"id": each} for each in ids]}, *results]


def news(number):
    return {"role": "user", "content": f"News {number}."}


@QUICK
@given(STEPS)
def test_in_a_growing_history_news_stays_where_it_was_first_shown(steps):
    timeline, history, expected = Timeline(), [SYSTEM], [SYSTEM]
    for number, (kind, has_any, _) in enumerate(steps):
        history += step_messages(kind, number)
        expected += step_messages(kind, number) + [news(number)] * has_any

        assert timeline.with_notifications(history, news(number)["content"] * has_any) == expected


@QUICK
@given(STEPS)
def test_a_trimmed_history_shows_all_news_once_in_order_and_the_latest_last(steps):
    timeline, taken, told = Timeline(), [], []
    for number, (kind, has_any, kept) in enumerate(steps):
        taken.append(step_messages(kind, number))
        told += [news(number)] * has_any
        history = [SYSTEM, *(message for step in taken[-1 - kept :] for message in step)]

        shown = timeline.with_notifications(history, news(number)["content"] * has_any)

        assert [each for each in shown if each in told] == told
        assert [each for each in shown if each not in told] == history
        assert shown[0] == SYSTEM
        assert not has_any or shown[-1] == news(number)
        assert all(shown[at - 1] not in told for at, each in enumerate(shown) if each["role"] == "tool")


def test_news_stays_after_a_message_that_has_grown():
    timeline = Timeline()
    timeline.with_notifications([SYSTEM, {"role": "user", "content": "Result."}], "News 1.")
    grown = [SYSTEM, {"role": "user", "content": "Result. Error."}]

    assert timeline.with_notifications(grown, "") == timeline.with_notifications(grown, "") == [*grown, news(1)]
