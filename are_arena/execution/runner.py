"""Playing a plan's episodes into a folder, and stopping cleanly whatever the cause."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import product

from rich.console import Console

from are_arena.execution.executor import Attempt, Executor, choose_concurrency, open_executor
from are_arena.execution.job import Job
from are_arena.execution.live_models import LiveModels
from are_arena.execution.progress import Progress
from are_arena.execution.report_refresh import ReportRefresher
from are_arena.execution.setup_watch import SetupWatch
from are_arena.planning.plan import Plan
from are_arena.planning.refused_rows import unplayed
from are_arena.report.writing import write_report
from are_arena.store.resuming import default_folder
from are_arena.store.rows import Row
from are_arena.store.run import Run, open_run
from are_arena.store.run_folder import RECORD_FILE, read_record
from are_arena.store.run_writer import RunWriter
from are_arena.text import plain
from are_core.apps.stored_state import forget_shared_states
from are_core.base.agent_names import is_command
from are_core.errors import InputError, shorten
from are_core.verifier.reference import known_oracle_runs

_UNSEEN_EDITS = (
    "Edits to an agent's data files or installed packages, or to code that it finds at run time, are not seen."
)
_WARNINGS_SHOWN = 10
_SATURATED_CPU_SHARE = 0.7


def run_plan(
    plan: Plan,
    *,
    shows_progress: bool = True,
    command: str | None = None,
    on_row: Callable[[Row], object] | None = None,
) -> Run:
    """Play the episodes that the run's folder does not hold a score for, and return all its results."""
    if plan.refusals:
        # All of them, since one flag allows every command.
        raise InputError("\n".join(dict.fromkeys(plan.refusals)))
    settings = plan.experiment.settings
    record = plan.record(choose_concurrency(plan.experiment, plan.episode_count), command)
    console = Console(stderr=True, soft_wrap=True)
    writer = RunWriter(settings.out or default_folder(record), record, shares=settings.share, reuse=settings.reuse)
    with plan.variables.applied(), writer:
        show_warnings(console, record.warnings, f"All {len(record.warnings)} warnings are in {RECORD_FILE}.")
        # Less than the plan has, if the run has already stopped early.
        episode_count = read_record(writer.folder).episode_count
        if writer.scored:
            done = f"{len(writer.scored):,} of {episode_count:,} episodes"
            console.print(plain(f"Resuming {writer.folder}, which has {done} scored."))
            if any(arm.runs_foreign_code or any(map(is_command, arm.frameworks)) for arm in record.arms):
                console.print(_UNSEEN_EDITS)
        show_warnings(console, writer.resume_warnings, "")
        if len(writer.scored) < episode_count:
            _Runner(plan, writer, console, on_row).play(record.concurrency, shows_progress=shows_progress)
        show_warnings(console, writer.journal_warnings, "")
        forget_shared_states()
        run = open_run(writer.folder)
        if settings.report:
            write_report([run])
    return run


def show_warnings(console: Console, warnings: list[str], if_more: str) -> None:
    for warning in warnings[:_WARNINGS_SHOWN]:
        console.print(plain(f"Warning: {warning}", "yellow"))
    if len(warnings) > _WARNINGS_SHOWN:
        console.print(if_more)


class _Runner:
    def __init__(self, plan: Plan, writer: RunWriter, console: Console, on_row: Callable[[Row], object] | None) -> None:
        self._plan = plan
        self._settings = plan.experiment.settings
        self._writer = writer
        self._console = console
        self._setup = SetupWatch([arm.name for arm in plan.experiment.arms], (key[2] for key in writer.scored))
        self._on_row = on_row
        self._is_in_callback = False
        so_far = open_run(writer.folder)
        self._record = so_far.record
        self._is_cut_short = False
        self._progress = Progress(so_far.record, so_far.rows, so_far.attempts)
        self._report = ReportRefresher(writer.folder)
        self._crashed_arms: set[str] = set()

    def play(self, concurrency: int, *, shows_progress: bool) -> None:
        writer = self._writer
        pending = self._record.episode_count - len(writer.scored)
        resume = f"The finished episodes are in {writer.folder}, and the same command resumes the run."
        started, cpu_before = time.monotonic(), time.process_time()
        shown = self._progress.shown(self._console) if shows_progress else nullcontext()
        with open_executor(self._plan.experiment, concurrency, pending) as executor, self._report, shown:
            try:
                self._play_looks(executor)
            except BaseException as error:
                if isinstance(error, KeyboardInterrupt) or self._is_in_callback:
                    executor.interrupt(self._store)
                    self._console.print(plain(f"Interrupted. {resume}"))
                raise
        if writer.disk_is_full:
            raise OSError(f"The disk is full. {resume}")
        if broken := self._setup.final_stop_reason:
            raise InputError(f"{broken} The run has stopped. {resume}")
        if self._is_out_of_money() and len(writer.scored) < self._record.episode_count:
            spent = f"${writer.spent_usd:,.4f} is spent, which reaches the limit of ${self._settings.max_cost:g}"
            self._console.print(plain(f"Stopped: {spent}. Raise --max-cost to resume.", "yellow"))
        # Episodes share an interpreter, so when it is busy, replies wait to be read and seem slower than they were.
        is_measured = self._plan.experiment.waits_for_models and "measured" in self._settings.time and concurrency > 1
        if is_measured and time.process_time() - cpu_before > max(
            _SATURATED_CPU_SHARE * (time.monotonic() - started), 5
        ):
            advice = "Warning: this host was saturated, which inflates measured latency. Lower --concurrency."
            self._console.print(plain(advice, "yellow"))

    def _play_looks(self, executor: Executor) -> None:
        """Play up to each look in turn. It waits for every episode, since the quick ones are no fair sample."""
        rule = self._record.stopping
        clusters = rule.clusters_so_far if rule else {task.cluster for task in self._record.tasks}
        while True:
            self._store_unplayable(clusters)
            executor.play(self._jobs(clusters), self._finish)
            if rule is None or rule.ending or rule.current == len(rule.looks) - 1 or self._is_cut_short:
                return
            from are_arena.comparison.looks import ending_at  # It imports scipy, which is slow.

            if ending := ending_at(open_run(self._writer.folder), rule):
                self._record = self._record.stopped(ending)
                self._writer.keep_record(self._record)
                self._progress.expect(self._record)
                return
            rule = rule.model_copy(update={"current": rule.current + 1})
            self._record = self._record.model_copy(update={"stopping": rule})
            self._writer.keep_record(self._record)
            clusters = set(rule.looks[rule.current].clusters)

    def _jobs(self, clusters: set[str]) -> Iterator[Job]:
        """Interleave the arms, each going first in turn, so that a slow hour or a warm prompt cache favours none."""
        arms, writer = list(self._plan.experiment.arms), self._writer
        documents = ((task, document) for task, document in self._plan.documents() if task.cluster in clusters)
        for number, (task, document) in enumerate(documents):
            first = number % len(arms)
            for repeat in range(1, max(task.repeats.values()) + 1):
                for arm in arms[first:] + arms[:first]:
                    episode = (task.scenario_id, task.capability, arm.name, repeat)
                    if repeat > task.repeats[arm.name] or episode in writer.scored:
                        continue
                    writer.keep_scenario(document)
                    if self._setup.stop_reason or writer.disk_is_full or self._is_out_of_money():
                        self._is_cut_short = True
                        return
                    attempt, played = writer.next_attempt(episode), arm.under(task.capability)
                    models = LiveModels(writer.folder.absolute(), writer.link, episode)
                    job = Job(document, task.capability, played, repeat, attempt, models, self._settings.report)
                    if cause := self._setup.blocked.get(arm.name):
                        self._finish(Attempt(job.give_up("infra_error", f"Not played, because {cause}")))
                    else:
                        yield replace(
                            job, unjudged=writer.unjudged(episode), oracle_runs=known_oracle_runs(task.digest)
                        )

    def _store_unplayable(self, clusters: set[str]) -> None:
        for (task, reason), arm in product(self._plan.unplayable, self._plan.experiment.arms):
            for repeat in range(1, task.repeats[arm.name] + 1):
                episode = (task.scenario_id, task.capability, arm.name, repeat)
                if task.cluster in clusters and episode not in self._writer.scored:
                    self._finish(Attempt(unplayed(task, arm, repeat, self._writer.next_attempt(episode), reason)))

    def _finish(self, attempt: Attempt) -> None:
        row = self._store(attempt)
        if row.status == "agent_error" and row.arm not in self._crashed_arms:
            self._crashed_arms.add(row.arm)
            cause = shorten(row.failure.message, 300) if row.failure else ""
            self._console.print(plain(f"{row.arm} crashed on {row.scenario_id}: {cause}", "red"))
        if self._settings.report:
            self._report.refresh_if_due()
        if self._on_row and attempt.is_final:
            self._is_in_callback = True
            self._on_row(row)
            self._is_in_callback = False

    def _store(self, attempt: Attempt) -> Row:
        settled_before = self._writer.settled_usd
        with _interrupts_held_back():
            row = self._writer.add(attempt.result, is_final=attempt.is_final)
        self._setup.add(row)
        self._progress.add(row, self._writer.settled_usd - settled_before, is_final=attempt.is_final)
        return row

    def _is_out_of_money(self) -> bool:
        return self._settings.max_cost is not None and self._writer.spent_usd >= self._settings.max_cost


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """Let Ctrl-C wait until a finished episode has been stored."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    received: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if received:
        handler(signal.SIGINT, None)
