"""A run folder's journal of replies, and what its rows take from it."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from are_arena.store.rows import Row
from are_arena.store.run_folder import JOURNAL_FILE, read_record
from are_core.journal.database import Database, EpisodeKey, Payment
from are_core.journal.journal import Account, Journal, unsettled_accounts
from are_core.servers.faults import DENIED, QUOTA_SPENT, setup_fault_in


def open_journal(folder: Path, rows: Sequence[Row], *, shares: bool, reuse: Path | None) -> Journal:
    """Open the journal of a run that has these rows and attempts so far."""
    own = Database(folder / JOURNAL_FILE)
    is_other = reuse is not None and reuse.resolve() != folder.resolve()
    earlier = Database(reuse / JOURNAL_FILE, read_only=True) if reuse and is_other else None
    return Journal(own, earlier, shares=shares, accounts=unsettled_accounts(own, _payments(rows)))


def reuse_warnings(folder: Path) -> list[str]:
    """Check a folder that a run is to draw on. Raises `InputError` if it is no run's."""
    read_record(folder)
    if (folder / JOURNAL_FILE).is_file():
        return []
    return [f"{folder} has no {JOURNAL_FILE}, so nothing can be reused. Only a real model's replies are kept in one."]


def unfinished_accounts(folder: Path, rows: Sequence[Row]) -> dict[EpisodeKey, Account]:
    """Read what episodes have paid that were killed, or are still in flight."""
    with closing(Database(folder / JOURNAL_FILE, read_only=True)) as database:
        return unsettled_accounts(database, _payments(rows))


def settled(journal: Journal, row: Row, unjudged: Row | None) -> Row:
    """Put into an attempt's row what it really paid, together with the killed attempts before it.

    Args:
        unjudged: The same attempt's earlier row, if only the judge was asked this time.
    """
    if (account := journal.settle(row.episode)) is None:
        return row
    journal.withdraw(_spoilt(account, row))
    judge_usd = account.judge_usd + ((unjudged and unjudged.judge_cost_usd) or 0.0)
    update: dict[str, object] = {"judge_cost_usd": round(judge_usd, 10)} if judge_usd else {}
    if unjudged is None and (account.replies or account.agents_usd):
        origins = Counter(account.replies.values())
        update |= {
            "spent_usd": round(account.agents_usd, 10),
            "resumed_replies": origins["resumed"],
            "shared_replies": origins["shared"],
            "reused_replies": origins["reused"],
            "reused_age_seconds": account.reused_since and max(round(time.time() - account.reused_since), 0),
        }
    return row.model_copy(update=update)


def _spoilt(account: Account, row: Row) -> set[str]:
    """Return the replies that would only lead the next attempt into the same fault, or carry it into a score."""
    if row.status == "judge_error":
        return account.judge_replies
    fault = setup_fault_in(row.failure.message) if row.status == "infra_error" and row.failure else None
    # A key or a quota that runs out says nothing against the replies before that.
    return set(account.replies) if fault and fault not in (DENIED, QUOTA_SPENT) else set()


def _payments(rows: Sequence[Row]) -> Iterator[Payment]:
    # An attempt that was judged on resuming has a second row, which includes the first.
    for row in {(row.episode, row.attempt): row for row in rows}.values():
        yield Payment.model_construct(episode=row.episode, is_judge=False, usd=row.paid_usd)
        yield Payment.model_construct(episode=row.episode, is_judge=True, usd=row.judge_cost_usd or 0.0)
