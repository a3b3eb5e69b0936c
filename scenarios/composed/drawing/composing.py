"""Drawing a whole program for each capability."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from scenarios.composed.drawing.draft import Draft, retry
from scenarios.composed.drawing.timetable import alarm, minutes_for, timetable, watch
from scenarios.composed.drawing.twists import Twins, Twist, doubts, needs_revising, revisable_job, upsets
from scenarios.composed.language.choices import Budget, Choice, Cover
from scenarios.composed.levels import Pool
from scenarios.composed.program.stages import Corrected, Job, Reconsidered, Selection, sentence
from scenarios.suite.task import require

CORRECTION_MINUTES = 2
_MOST_SELECTIONS = 8
_Pools = dict[type[Choice], Pool]


def compose(capability: str, number: int, draft: Draft) -> tuple[list[Twist], list[Twist]]:
    """Return the stages of a task in which all goes well, and of its twin. They are the same if it has none.

    Args:
        number: The task's place among those of its capability.
    """
    is_corrected = draft.dice.chance(draft.level.corrected)
    offered: dict[type[Choice], tuple[Pool, ...]] = {Budget: draft.level.budgets, Cover: draft.level.covers}
    pools = {choice: each[number % len(each)] for choice, each in offered.items() if each}
    if capability == "time":
        return (twists := _timed(draft, pools, is_corrected)), twists
    is_search = capability == "search"
    count = draft.level.questions if is_search else draft.level.jobs

    def draw() -> Selection:
        return draft.question() if is_search else draft.job(draft.actions())

    chosen = _choices(draft, pools, draft.choosing_question if is_search else draft.choosing_job)
    last: Twins | tuple[()] = ()
    if capability in _TWISTS:
        last = retry(lambda: _TWISTS[capability](draft))
    elif capability == "execution" and draft.dice.chance(draft.level.corrected):
        last = (retry(lambda: _reconsidered(draft)),) * 2
    held = [retry(lambda: _corrected(draft, draw()))] if is_corrected else []
    plain = [*chosen, *_enough(draft, draw, count)]
    twists = [*draft.dice.sample(plain, len(plain)), *held]
    return [*twists, *last[:1]], [*twists, *last[1:]]


_TWISTS: dict[str, Callable[[Draft], Twins]] = {"adaptability": upsets, "ambiguity": doubts}


def _choices(draft: Draft, pools: _Pools, draw: Callable[[type[Choice], Pool], Selection]) -> list[Twist]:
    """These cost the most to draw, so they come while the request has room for any of them."""
    return [Twist(draft.accepted(partial(draw, choice, pool))) for choice, pool in pools.items()]


def _enough(draft: Draft, draw: Callable[[], Selection], count: int) -> list[Twist]:
    """Add selections until the request has `count`, and as much to read as its level asks."""
    twists = []
    while len(draft.shares) < count or draft.reading.tokens < draft.level.reading:
        require(len(draft.shares) < _MOST_SELECTIONS)
        twists.append(Twist(draft.accepted(draw)))
    return twists


def _corrected(draft: Draft, selection: Selection) -> Twist:
    amendment = draft.amendment(selection)
    draft.accept(selection.on(amendment.of(selection.chain)))
    return Twist(
        Corrected(selection, amendment),
        (f"[I've checked the part that I put on hold|About the part I was unsure of]: {amendment.say()}.",),
    )


def _reconsidered(draft: Draft) -> Twist:
    job = revisable_job(draft)
    amendment = draft.amendment(job)
    amended = job.on(amendment.of(job.chain))
    require(needs_revising(job, job.chain.select(draft.tables), amended.chain.select(draft.tables)))
    draft.accept(job, amended)
    opening = "[Thanks. I've just noticed a slip in the last job|Sorry, I got the last of those jobs wrong]"
    return Twist(Reconsidered(job, amendment), (f"{opening}: {amendment.say()}. {sentence(job.say_how_to_revise())}",))


def _timed(draft: Draft, pools: _Pools, is_corrected: bool) -> list[Twist]:
    """A lone job is a watch or an alarm. Further ones are alarms, and one that is urgent."""
    dice, level = draft.dice, draft.level

    def job() -> Job:
        return draft.job(draft.actions())

    twists = []
    if level.jobs > 2 and dice.chance(0.6):
        urgent = draft.accepted(lambda: draft.job(draft.actions(), is_plain=True))
        twists.append(Twist(replace(urgent, seconds=60 * minutes_for(draft.calls))))
    twists += _choices(draft, pools, partial(draft.choosing_job, is_figure=True))
    watches = [
        draft.accepted(lambda: watch(draft)) for _ in range(level.watches * (level.jobs > 1 or dice.chance(0.6)))
    ]
    alarms = [draft.accepted(lambda: alarm(draft)) for _ in range(max(level.jobs - len(draft.shares), level.jobs > 1))]
    held = [retry(lambda: _corrected(draft, job()))] if is_corrected else []
    twists += [*_enough(draft, job, level.jobs), *held]
    return [*twists, timetable(draft, watches, alarms, CORRECTION_MINUTES * is_corrected)]
