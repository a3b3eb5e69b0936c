"""Gating a build on a pass rate, or on an arm's earlier self. Neither passes for want of scores."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from are_arena.amounts import counted
from are_arena.comparison import wording
from are_arena.comparison.differences import Differences, is_named_by
from are_arena.comparison.entries import Entry, Scores, TaskKey, entries_of, task_key
from are_arena.comparison.gate import Check, Flip, Gate, Outcome
from are_arena.comparison.measures import known
from are_arena.comparison.notes import notes_on_choice
from are_arena.comparison.wording import listed, percent
from are_arena.statistics.intervals import ALPHA
from are_arena.statistics.regression import Counts, drop_p_value, is_significant, smallest_visible_loss
from are_arena.store.rows import Row
from are_arena.store.run import Run
from are_core.errors import InputError

# What a change to the agent changes. Tasks are checked apart, since adding some hides nothing.
_MEANT_TO_DIFFER = ("code_digest", "code_files", "team", "options", "instructions", "tasks")


def gate(
    runs: Sequence[Run], *, fail_under: float | None, on_regression: bool = False, vary: Sequence[str] = ()
) -> Gate:
    """Check the runs' arms. With `on_regression` they are BASE and NEW, and the rate is NEW's. Raises `InputError`."""
    if on_regression and len(runs) != 2:
        raise InputError("--fail-on-regression takes two folders: the earlier run, then the new one.")
    entries = entries_of(runs)
    gated = entries_of(runs[-1:]) if on_regression else entries
    checks = [] if fail_under is None else [_rate_check(entry, fail_under) for entry in gated]
    flips, notes = [], list(notes_on_choice(entries))
    if on_regression:
        earlier = entries_of(runs[:1])
        pairs = _paired(earlier, gated)
        checks += [pair.check(ALPHA / len(pairs), vary) for pair in pairs]
        flips = sorted((flip for pair in pairs for flip in pair.flips()), key=lambda flip: not flip.is_worse)
        for entry in earlier:
            if all(entry is not pair.before for pair in pairs):
                message = f"{entry.name} is not in {runs[1].folder}."
                checks.append(Check(kind="regression", arm=entry.name, outcome="undecided", message=message))
        if added := [entry.name for entry in gated if all(entry is not pair.now for pair in pairs)]:
            notes.append(f"Not in {runs[0].folder}, and so not checked for a regression: {listed(added)}.")
    if scripted := list(dict.fromkeys(entry.arm.name for entry in entries if entry.is_scripted)):
        notes.append(f"{listed(scripted)}: a scripted model tests the wiring, and not how well the agent does.")
    return Gate(checks=checks, flips=flips, notes=notes)


def _rate_check(entry: Entry, least_rate: float) -> Check:
    scores = Scores.of([entry])
    least, most = (known(scores.layout.mean(each)[0]) or 0.0 for each in scores.extremes)
    gaps = list(_gaps(entry))
    is_under = most < least_rate
    rate = percent(least) if least == most else f"between {percent(least)} and {percent(most)}"
    standing = "under" if is_under else "against" if gaps else "which meets"
    sentences = [
        f"{entry.name} has a pass@1 of {rate} on {counted(len(entry.tasks), 'task')}, "
        f"{standing} the required {100 * least_rate:g}%.",
        *([f"It crashed in {counted(crashes, 'episode')}."] if (crashes := _crashes(entry.rows)) else []),
        *gaps,
    ]
    return Check(kind="fail_under", arm=entry.name, outcome=_outcome(is_under, gaps), message=" ".join(sentences))


def _paired(earlier: Sequence[Entry], later: Sequence[Entry]) -> list["_Versions"]:
    """Pair arms by name. Two runs of one arm each are paired whatever it is called."""
    is_single = len(earlier[0].run.record.arms) == len(later[0].run.record.arms) == 1
    pairs = [
        _Versions(before, now)
        for before in earlier
        for now in later
        if before.scoring == now.scoring and (is_single or before.name == now.name)
    ]
    if not pairs:
        names = [f"{each[0].run.folder} has {listed([entry.name for entry in each])}" for each in (earlier, later)]
        raise InputError(f"--fail-on-regression pairs arms by name, but {names[0]}, and {names[1]}.")
    return pairs


@dataclass(frozen=True)
class _Versions:
    """An arm, before and after a change."""

    before: Entry
    now: Entry

    def check(self, level: float, vary: Sequence[str]) -> Check:
        passes = self._counts(lambda row: bool(row.passed))
        survivals = self._counts(lambda row: row.status != "agent_error")
        p_passes, p_crashes = drop_p_value(passes), drop_p_value(survivals)
        has_dropped, crashes_more = is_significant(p_passes, level), is_significant(p_crashes, level)
        total, uncrashed = _total(passes), _total(survivals)
        sentences = [
            f"{self.now.name} passes {total.good_now:,} of {counted(total.now, 'episode')}, and passed "
            f"{total.good_before:,} of {total.before:,} before: "
            f"{'a regression' if has_dropped else 'no regression is shown'} ({_p(p_passes)})."
        ]
        if crashes := uncrashed.now - uncrashed.good_now:
            more = f": a regression ({_p(p_crashes)})" if crashes_more else ""
            sentences.append(f"It crashed in {crashes:,}, against {uncrashed.before - uncrashed.good_before:,}{more}.")
        # A regression is no measure of the noise.
        visible = smallest_visible_loss(passes, level, with_noise=not has_dropped)
        sentences.append(_sensitivity(visible, len(passes), with_noise=not has_dropped))
        unfair, gaps = list(self._unfairness(vary)), [*_gaps(self.before), *_gaps(self.now)]
        has_failed = (has_dropped or crashes_more) and not unfair
        is_lower = total.good_now * total.before < total.good_before * total.now
        doubts = [*unfair, *gaps, *(["So it cannot tell whether this drop is real."] * (visible is None and is_lower))]
        return Check(
            kind="regression",
            arm=self.now.name,
            outcome=_outcome(has_failed, doubts),
            message=" ".join([*sentences, *doubts]),
        )

    def flips(self) -> Iterator[Flip]:
        for (key, (_, now)), counts in zip(self._rows.items(), self._counts(lambda row: bool(row.passed)), strict=True):
            if change := counts.good_now * counts.before - counts.good_before * counts.now:
                reasons = (row.failure.message for row in now if row.failure and change < 0)
                yield Flip(
                    arm=self.now.name,
                    scenario_id=key[0],
                    capability=key[1],
                    before=(counts.good_before, counts.before),
                    now=(counts.good_now, counts.now),
                    is_worse=change < 0,
                    reason=next(reasons, ""),
                )

    @cached_property
    def _rows(self) -> dict[TaskKey, tuple[list[Row], list[Row]]]:
        """The scored rows of each task that has some in both runs."""
        rows: defaultdict[TaskKey, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, entry in enumerate((self.before, self.now)):
            for row in entry.rows:
                if row.passed is not None:
                    rows[task_key(row)][side].append(row)
        return {key: rows[key] for key in sorted(rows) if all(rows[key])}

    def _counts(self, is_good: Callable[[Row], bool]) -> list[Counts]:
        return [
            Counts(sum(map(is_good, before)), len(before), sum(map(is_good, now)), len(now))
            for before, now in self._rows.values()
        ]

    def _unfairness(self, vary: Sequence[str]) -> Iterator[str]:
        def is_declared(name: str, words: Sequence[str]) -> bool:
            return any(is_named_by(name, word) for word in words)

        differing = Differences([self.before, self.now], ()).undeclared([0, 1])
        if names := [name for name in differing if not is_declared(name, [*_MEANT_TO_DIFFER, *vary])]:
            flags = " ".join(f"--vary {name}" for name in names)
            yield f"The runs differ in {listed(names)}. If that is the change to check, pass {flags}."
        dropped = set(map(task_key, self.before.tasks)) - set(map(task_key, self.now.tasks))
        if dropped and not is_declared("tasks", vary):
            yield f"The new run lacks {counted(len(dropped), 'task')}. To check only the rest, pass --vary tasks."
        if self.before.run.record.failed_in != self.now.run.record.failed_in:
            yield "Tasks that were chosen for having failed cannot show a regression."
        if self.before.is_scripted != self.now.is_scripted:
            yield "Only one of the runs has a scripted model. Give both the same kind of --model."
        if not self._rows:
            yield "No task has a score in both runs."


def _outcome(has_failed: bool, doubts: Sequence[str]) -> Outcome:
    return "failed" if has_failed else "undecided" if doubts else "passed"


def _gaps(entry: Entry) -> Iterator[str]:
    planned = sum(task.repeats[entry.arm.name] for task in entry.tasks)
    if unscored := planned - sum(row.passed is not None for row in entry.rows):
        yield f"{entry.run.folder} has no score for {unscored:,} of its {counted(planned, 'episode')}. Resume it."
    if (rule := entry.run.record.stopping) and rule.ending:
        yield f"{entry.run.folder} stopped early, and a gate needs all the tasks."


def _crashes(rows: Sequence[Row]) -> int:
    return sum(row.status == "agent_error" for row in rows)


def _total(tasks: Sequence[Counts]) -> Counts:
    return Counts(*np.array(tasks, dtype=int).reshape(-1, len(Counts._fields)).sum(axis=0).tolist())


def _p(value: float) -> str:
    written = wording.p_value(value)
    return f"p {written.replace('<', '< ')}" if written.startswith("<") else f"p = {written}"


def _sensitivity(visible: int | None, tasks: int, *, with_noise: bool) -> str:
    if visible is None:
        return "The earlier run has too few passes for even the loss of all to show: add tasks or --repeats."
    loss = f"{visible:,} of the {counted(tasks, 'task')} ({100 * visible / tasks:.1f} points)"
    if with_noise:
        return f"The smallest regression that this gate can see, four times in five, is the loss of {loss}."
    return f"The smallest regression that this gate can see, at best, is the loss of {loss}."
