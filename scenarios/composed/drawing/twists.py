"""Drawing what unsettles a job: news that upsets it, or a record that is not the only one. Each comes as twins."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice

from scenarios.composed.actions.people import Notify
from scenarios.composed.drawing.draft import Draft
from scenarios.composed.drawing.soundness import is_clear, shortcuts, tightened
from scenarios.composed.language.attributes import Category
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.conditions import Among, TheOne
from scenarios.composed.language.selectors import Follow, Group, Start, Top
from scenarios.composed.language.writes import EMAIL, is_latin
from scenarios.composed.program.player import Arrival
from scenarios.composed.program.stages import Amendment, Job, Single, Stage, distinctive_names
from scenarios.composed.program.upsets import NEWS, WATCH_SECONDS, Contingent
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Patch
from scenarios.suite.task import Redraw, require

_PATCHES_TRIED = 16
_MOST_CANDIDATES = 3


@dataclass(frozen=True)
class Twist:
    """A stage, and what the user and others will write while it runs."""

    stage: Stage
    replies: tuple[str, ...] = ()
    arrivals: tuple[Arrival, ...] = ()


Twins = tuple[Twist, Twist]
"""The one in which all goes well, and the one in which it does not."""


def revisable_job(draft: Draft) -> Job:
    """Draw a job whose writes for a row stay right whatever happens to the other rows."""
    job = draft.job(draft.actions(lambda kind: kind.is_revisable), is_plain=True)
    if isinstance(action := job.actions[0], Notify) and action.tally:
        return tightened(replace(job, actions=(replace(action, tally=None),)), draft.tables)
    return job


def needs_revising(job: Job, before: list[Row], after: list[Row]) -> bool:
    old, new = ({row["id"] for row in rows} for rows in (before, after))
    return bool(new - old or (old - new and job.actions[0].undoing("")))


def upsets(draft: Draft) -> Twins:
    """Both twins get the same kind of news, but only in one does it change the outcome."""
    dice, job = draft.dice, revisable_job(draft)
    kinds, trail = [them.kind.name for them in job.chain.in_hand], job.chain.trail(draft.tables)
    tables = [name for name in NEWS if name in kinds and _has_one_reading(job.chain, name)]
    require(tables)
    table, channel = dice.choice(tables), dice.choice((EMAIL, draft.props.app()))
    rows = [row for name, rows in zip(kinds, trail, strict=True) if name == table for row in rows]

    def changes_it(patches: list[Patch]) -> bool | None:
        patched = job.chain.trail(draft.tables.patched(patches))
        if not is_clear(job.chain, patched) or len(patched[-1]) > len(trail[-1]) + 2:
            return None
        list(job.writes(patched[-1], draft.tables))
        is_same = job.outcome(patched[-1], draft.tables) == job.outcome(trail[-1], draft.tables)
        return False if is_same else needs_revising(job, trail[-1], patched[-1]) or None

    found: dict[bool | None, list[Patch]] = {True: [], False: [], None: []}
    count = draft.level.news
    for row in {row["id"]: row for row in dice.sample(rows, min(len(rows), _PATCHES_TRIED))}.values():
        if len(found[False]) < count or not found[True]:
            patch = _patch(draft, table, row, rows)
            found[changes_it([patch])].append(patch)
    calm, decisive = found[False][:count], found[True][:2]
    require(decisive and len(calm) >= max(count - 2, 2))
    troubled = decisive + calm[len(decisive) :]
    require(changes_it(calm) is False and changes_it(troubled))
    draft.accept(job)
    stage = Contingent(job, table, channel)
    return Twist(stage, arrivals=_announce(draft, stage, calm)), Twist(
        stage, arrivals=_announce(draft, stage, troubled)
    )


def _has_one_reading(chain: Chain, table: str) -> bool:
    """Tell whether it is plain at which step of a chain news about this table counts."""
    if table == "person":
        return bool(chain.tally) and sum(isinstance(each, Group) and each.key == table for each in chain.operators) == 1
    # A claim that is withdrawn has still arrived on its day.
    return not any(isinstance(each, Among) and each.other.table == table for each in chain.operators)


def _patch(draft: Draft, table: str, row: Row, others: list[Row]) -> Patch:
    dice, news = draft.dice, NEWS[table]
    sender = row["person"][0] if "person" in row else draft.props.world.the("letting agent").name
    if not news.changed or dice.chance(0.35):
        return Patch(table, row["label"], sender, None)
    value = dice.choice(others)[news.field] * (1 if table == "flat" else dice.choice((1, 1, 2, 3)))
    return Patch(table, row["label"], sender, {news.field: value} if value != row[news.field] else None)


def _announce(draft: Draft, stage: Contingent, patches: list[Patch]) -> tuple[Arrival, ...]:
    dice, news, arrivals = draft.dice, NEWS[stage.table], []
    times = sorted(dice.sample(range(10, WATCH_SECONDS - 40, 5), len(patches)))
    for patch, seconds in zip(dice.sample(patches, len(patches)), times, strict=True):
        phrase = news.changed if patch.values and news.changed else news.gone
        value = (patch.values or {}).get(news.field, 0)
        text = phrase.write(dice, label=patch.label, value=f"{value / 100:.2f}" if news.scale > 1 else value)
        arrivals.append(Arrival(stage.channel, patch.person, text, seconds))
    return tuple(arrivals)


def doubts(draft: Draft) -> Twins:
    """The twins differ in one value, with which one record fits, or else several or none."""
    dice, tables = draft.dice, draft.tables
    kind = dice.choice(draft.actions(lambda kind: kind.fewest == 1 and not kind.is_figure))
    is_ranked, goal = dice.chance(0.4), dice.choice(kind.kinds)
    hops = (max(draft.level.hops[0] - 1, 0), draft.level.hops[1])
    chain = draft.chain(goal, hops, (1, 1) if is_ranked else (3, 3 + draft.level.picks[1]))
    chains = [chain]
    if not is_ranked:
        categories = [each for each in chain.them.kind.attributes if isinstance(each, Category)]
        chains = [Chain((*chain.operators, TheOne(True, each, None))) for each in categories]
    usable = [each for each in (_by_count(draft, chain) for chain in chains) if each[1] and (each[0] or each[2])]
    require(usable)
    fitting = dice.choice([each for each in usable if each[2]] or usable)
    calm = dice.choice(fitting[1])
    job = tightened(Job(calm, (kind.draw(draft.props, calm, calm.select(tables)),)), tables)
    if job.chain != calm:
        fitting = _by_count(draft, job.chain)
    if fitting[0] and dice.chance(0.1 if fitting[2] else 0.3):
        empty = job.on(dice.choice(fitting[0]))
        old, new = empty.chain.operators[-1], job.chain.operators[-1]
        assert isinstance(old, TheOne) and isinstance(new, TheOne)
        require(empty.say().count(old.phrase) == 1)
        amendment = Amendment(len(job.chain.operators) - 1, old, new)
        draft.accept(job)
        return Twist(Single(job)), Twist(Single(empty, amendment), (f"[Sorry|My mistake]: {amendment.say()}.",))
    for several in islice(map(job.on, fitting[2]), 3):
        trail = several.chain.trail(tables)
        if is_clear(several.chain, trail[:-1]) and _can_be_named(trail[-1]) and not any(shortcuts(several, tables)):
            draft.accept(job, several)
            answer = f"[I mean|Go with|Let's say] {dice.choice(trail[-1])['label']}."
            return Twist(Single(job)), Twist(Single(several), (answer,))
    raise Redraw


def _by_count(draft: Draft, chain: Chain) -> dict[int, list[Chain]]:
    """Sort chains of the same shape by whether they select no row, one, or a few."""
    fitting: dict[int, list[Chain]] = {0: [], 1: [], 2: []}
    for variant in _variants(draft, chain):
        count = len(variant.select(draft.tables))
        if count <= _MOST_CANDIDATES and (count or isinstance(chain.operators[-1], TheOne)):
            fitting[min(count, 2)].append(variant)
    return fitting


def _variants(draft: Draft, chain: Chain) -> Iterator[Chain]:
    *earlier, last = chain.operators
    if isinstance(last, TheOne):
        trail = chain.trail(draft.tables)
        widest = next(rows for them, rows in zip(chain.in_hand, trail, strict=True) if them.kind is chain.them.kind)
        for value in filter(None, dict.fromkeys(last.attribute.of(widest, draft.tables))):
            yield chain.replacing(len(earlier), replace(last, value=value))
        return
    assert isinstance(last, Top)
    chain = chain.replacing(len(earlier), replace(last, tie_break=None))
    position, source = [each for each in enumerate(earlier) if isinstance(each[1], Start | Follow)][-1]
    assert isinstance(source, Start | Follow)
    if (period := source.query.period) and not (isinstance(source, Follow) and source.key == "day"):
        for days in range(min((period.last - period.first).days // 2, 8)):
            shorter = replace(period, first=period.first + timedelta(days=days))
            yield chain.replacing(position, replace(source, query=source.query._replace(period=shorter)))


def _can_be_named(rows: list[Row]) -> bool:
    """Tell whether the plain way to name each row has a word that tells it from the others."""
    named = zip((row["label"] for row in rows), distinctive_names(rows), strict=True)
    is_told_apart = all(is_latin(label) and any(name in label for name in names) for label, names in named)
    return is_told_apart and len({row["label"] for row in rows}) == len(rows)
