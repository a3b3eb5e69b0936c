"""Drawing a selector that ends in a given kind of record."""

from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

from scenarios.composed.actions.action import Props
from scenarios.composed.language.attributes import Attribute, Number
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.conditions import Among, Condition, Where
from scenarios.composed.language.kinds import GROUPS, KINDS, Kind
from scenarios.composed.language.selectors import Follow, Group, Operator, Start, Top
from scenarios.composed.levels import Level, Range
from scenarios.composed.world.readers import Period, Row
from scenarios.composed.world.tables import Query, Reading, Tables
from scenarios.suite.task import Redraw, require
from scenarios.universe.plans import DAYS_AHEAD, DAYS_BACK

_TRIES = 5
_MOST_LOOKUPS = 24
_MOST_READS = 60
_MOST_RECEIPT_DAYS = 40
_LONG_LIST = 40
_MOST_RANKED = 8
_LARGE_TABLES = ("event", "claim", "payment", "shift", "ride")
_Item = TypeVar("_Item")


class ChainDraft:
    """One chain while it is drawn. Each operator is tried on the rows at once. The methods raise `Redraw`."""

    def __init__(self, props: Props, tables: Tables, level: Level, read: Reading) -> None:
        self._dice, self._world = props.dice, props.world
        self._tables = tables
        self._level = level
        self._read = read
        self._operators: list[Operator] = []
        self._rows: list[Row] = []
        self._spare_hops = 0

    def draw(self, goal: str, hops: int, sizes: Range, *, may_rank: bool = True) -> Chain:
        """Return a chain that selects a number of rows within `sizes`, in about that many hops."""
        require(sizes[0] <= _MOST_RANKED or self._is_large_enough(KINDS[goal]))
        route = self._route(goal, hops)
        self._spare_hops = hops - len(route) + 1
        self._start(KINDS[route[0]])
        for previous, name in zip([None, *route], route, strict=False):
            if previous and name in GROUPS:
                self._group(KINDS[previous], name, sizes if name == goal else self._carried(name))
                continue
            if previous:
                self._narrow(self._carried(previous))
                self._add(Follow(previous, self._query(KINDS[name], previous)))
            self._add_conditions(KINDS[name], self._dice.randint(*self._level.conditions), sizes[0])
        if may_rank:
            self._narrow(sizes)
        elif len(self._rows) > sizes[1]:
            self._add_conditions(KINDS[goal], 1, sizes[0])
        require(sizes[0] <= len(self._rows) <= sizes[1])
        return Chain(tuple(self._operators))

    def where(self, attribute: Attribute, rows: list[Row]) -> Where:
        """Draw a condition from the values that the rows have."""
        dice = self._dice
        value = self._one_of(list(filter(None, attribute.of(dice.choices(rows, k=4), self._tables))))
        if isinstance(attribute, Number):
            bound = value // attribute.step * attribute.step
            return Where(dice.chance(0.6), attribute, bound, dice.chance(0.5))
        # One search would find the rows that have a value, so long lists are narrowed by leaving one out.
        return Where(len(rows) < _LONG_LIST and dice.chance(0.6), attribute, value)

    def _one_of(self, items: list[_Item]) -> _Item:
        require(items)
        return self._dice.choice(items)

    def _left_by(self, operator: Operator) -> list[Row]:
        return Chain((*self._operators, operator)).select(self._tables)

    def _add(self, operator: Operator) -> None:
        self._rows = self._left_by(operator)
        self._operators.append(operator)
        require(self._rows)

    def _route(self, goal: str, hops: int) -> list[str]:
        """Return the kinds to pass through, in which tables and what joins them take turns."""
        route, detours = [goal], self._dice.randint(0, hops // 2)
        while True:
            head = KINDS[route[0]]
            if head.name in GROUPS:
                route.insert(0, self._table_with(head.name, route[1:2]))
            elif head.links and (len(route) + 1 <= hops - detours or not self._is_large_enough(head)):
                route.insert(0, self._dice.choice([key for key in head.links for _ in range(1 + (key == "person"))]))
            else:
                return route

    def _is_large_enough(self, kind: Kind) -> bool:
        return kind.name in _LARGE_TABLES or self._level.rows[0] <= _LONG_LIST

    def _table_with(self, key: str, others: list[str]) -> str:
        """Where there has to be much to read, tables that have not been read come first."""
        kinds = [each for each in KINDS.values() if key in each.links and each.tense == "past"]
        names = [each.name for each in kinds if each.name not in others and self._is_large_enough(each)]
        weights = [self._unread(KINDS[name]) if self._level.reading else 1 for name in names]
        return self._dice.choices(names, weights)[0]

    def _unread(self, kind: Kind) -> int:
        rows = self._tables.rows(Query(kind.name, self._dice.choice(kind.scopes) if kind.name == "payment" else ""))
        return 1 + len(rows) * sum(row["size"] for row in rows[:: len(rows) // 8] if row["id"] not in self._read.sizes)

    def _query(self, kind: Kind, key: str = "") -> Query:
        """Days need no period. Where there has to be much to read, most ledgers are taken whole."""
        scope = self._dice.choice(kind.scopes or [each.name for each in self._world.districts])
        if self._level.reading and "" in kind.scopes:
            scope = ""
        may_be_whole = self._level.reading and kind.name not in ("event", "plan", "receipt")
        is_whole = key == "day" or (may_be_whole and self._dice.chance(self._level.days[0] / DAYS_BACK))
        return Query(kind.name, scope, None if is_whole else self._draw_period(kind))

    def _draw_period(self, kind: Kind) -> Period | None:
        """Periods leave out today, so that neither noise nor the agent's own writes fall in one."""
        if kind.tense is None:
            return None
        room = DAYS_BACK if kind.tense == "past" else DAYS_AHEAD
        days = min(self._dice.randint(*self._level.days), _MOST_RECEIPT_DAYS if kind.name == "receipt" else room - 5)
        start = self._dice.randint(1, room - days + 1) - (DAYS_BACK + 1 if kind.tense == "past" else 0)
        first = self._world.now.date() + timedelta(days=start)
        return Period(first, first + timedelta(days=days - 1))

    def _start(self, kind: Kind) -> None:
        fewest, most = self._level.rows
        require(self._is_large_enough(kind))
        for _ in range(_TRIES):
            if fewest <= len(self._tables.rows(query := self._query(kind))) <= most:
                return self._add(Start(query))
        raise Redraw

    def _add_conditions(self, kind: Kind, count: int, fewest: int) -> None:
        """Each leaves out something, but not so much that the rest is easy."""
        used: set[str] = set()
        for _ in range(count * _TRIES):
            if len(used) == count:
                return
            try:
                condition = self._condition(kind)
            except Redraw:
                continue
            if (name := condition.shape.partition(",")[0]) in used:
                continue
            kept, before = self._left_by(condition), len(self._rows)
            floor = max(2, fewest, before * 3 // 5 if before > _LONG_LIST else before // 5)
            if floor <= len(kept) < before:
                used.add(name)
                self._spare_hops -= condition.hops
                self._operators.append(condition)
                self._rows = kept

    def _condition(self, kind: Kind) -> Condition:
        is_join = self._spare_hops > 0 and self._dice.chance(0.7)
        key = "person" if kind.name == "person" else "day"
        if is_join and (kind.name == key or kind.tense == "past") and self._dice.chance(0.6):
            return self._among(kind, key)
        usable = [each for each in kind.attributes if not isinstance(each, Number) or each.bound]
        joins = [each for each in usable if each.lookup]
        attribute = self._one_of(joins if is_join and joins else [each for each in usable if not each.lookup])
        if attribute.lookup:
            self._require_few_people()
        return self.where(attribute, self._rows)

    def _require_few_people(self) -> None:
        people = {row["person"][0] for row in self._rows if "person" in row}
        require(len(people) <= min(_MOST_LOOKUPS, self._level.rows[1] // 4))
        require(len(people - self._read.calls) + len(self._read.calls) <= _MOST_READS)

    def _among(self, kind: Kind, key: str) -> Among:
        others = [each for each in KINDS.values() if key in each.links and each.links[key].clause and each is not kind]
        # Nearly every day has some record in the larger tables, which would tell no rows apart.
        other = self._dice.choice([each for each in others if key != "day" or each.name in ("event", "claim", "order")])
        query = Query(
            other.name,
            self._dice.choice(list(filter(None, other.scopes)) or [""]),
            None if key == "day" else self._draw_period(other),
        )
        if not self._level.reading:
            linked = self._tables.linked(query, key, {row[key][0] for row in self._rows})
            require(len(linked if key == "day" else self._tables.rows(query)) <= self._level.rows[1])
        return Among(self._dice.chance(0.5), key, query)

    def _group(self, kind: Kind, key: str, sizes: Range) -> None:
        if key == "person" and not self._level.reading and self._dice.chance(0.25):
            self._narrow((max(2, sizes[0]), max(2, sizes[1])))
            self._add(Group(key, is_tallied=False))
        else:
            summable = [each for each in kind.numbers if each.total]
            self._add(Group(key, summed=self._dice.choice(summable) if self._dice.chance(0.65) else None))
            require(len(self._rows) > sizes[0])
        if key == "person" and self._spare_hops > 0:
            self._add_conditions(KINDS[key], 1, sizes[0])

    def _carried(self, key: str) -> Range:
        """A day has far fewer records than a person or a place."""
        fewest, most = self._level.carried
        return (3 * fewest, 4 * most) if key == "day" and self._level.reading else (fewest, most)

    def _narrow(self, sizes: Range) -> None:
        """Rank the rows and take a few, or set a bound on their tally, unless they are few already."""
        chain, dice, count = Chain(tuple(self._operators)), self._dice, len(self._rows)
        tally = chain.tally
        if max(2, sizes[0]) <= count <= sizes[1] and not tally:
            return
        require(count > sizes[0])
        wanted = dice.randint(sizes[0], min(sizes[1], count - 1))
        rankable = [each for each in chain.them.kind.numbers if each.extremes]
        number = tally or self._one_of(rankable)
        if number.lookup:
            self._require_few_people()
        top = Top(number, wanted, len(number.extremes) == 1 or dice.chance(0.6))
        has_tie = len(self._left_by(top)) > wanted
        if tally and wanted > 1 and (wanted > _MOST_RANKED or dice.chance(0.5) or (has_tie and not rankable)):
            last = sorted(number.of(self._rows, self._tables))[-wanted]
            bounds = [Where(True, number, last // number.step * number.step + more) for more in (0, number.step)]
            kept = {len(self._left_by(each)): each for each in reversed(bounds)}
            self._add(self._one_of([each for n, each in kept.items() if max(2, sizes[0]) <= n <= sizes[1]]))
        elif has_tie:
            self._add(replace(top, tie_break=self._one_of([each for each in rankable if each is not number])))
        else:
            self._add(top)
