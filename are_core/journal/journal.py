"""A run's journal, in the process that has the run's folder: which episode gets which reply, and what each has paid."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from are_core.journal.database import Database, Entry, EpisodeKey, Payment

Origin = Literal["paid", "resumed", "shared", "reused"]

# After this a waiting episode asks again, unless it has ended meanwhile.
_WAIT_SECONDS = 0.5


@dataclass
class Account:
    """What an episode has had from the journal and paid, that no row of the results holds yet.

    Attributes:
        replies: Where each of its agents' replies came from, by key.
        reused_since: When the oldest reply that it took from an earlier run was made.
    """

    agents_usd: float = 0.0
    judge_usd: float = 0.0
    replies: dict[str, Origin] = field(default_factory=dict)
    judge_replies: set[str] = field(default_factory=set)
    reused_since: float | None = None

    def charge(self, usd: float, *, is_judge: bool) -> None:
        self.agents_usd += 0.0 if is_judge else usd
        self.judge_usd += usd if is_judge else 0.0


class Journal:
    """Serves all episodes of a run, from any number of threads.

    Args:
        earlier: The journal of a run to draw on.
        shares: Whether an arm may have a reply that another arm asked for.
        accounts: What killed episodes had paid.
    """

    def __init__(
        self,
        own: Database,
        earlier: Database | None = None,
        *,
        shares: bool = True,
        accounts: dict[EpisodeKey, Account] | None = None,
    ) -> None:
        self._own = own
        self._earlier = earlier
        self._shares = shares
        self._accounts = accounts or {}
        # A call in flight waits only for its server, so no two episodes can wait for each other.
        self._in_flight: dict[EpisodeKey, set[str]] = {}
        self._changed = threading.Condition()

    @property
    def unsettled_usd(self) -> float:
        """What the episodes that have no row yet have paid."""
        with self._changed:
            return sum(account.agents_usd + account.judge_usd for account in self._accounts.values())

    @property
    def problems(self) -> list[str]:
        return [f"{each.path}: {each.problem}" for each in (self._own, self._earlier) if each and each.problem]

    def handle(self, message: dict[str, Any]) -> dict[str, Any]:
        """Answer an episode's message, which is JSON so that it can come from another process.

        A message with `usd` reports a call that has ended, with its `completion` if there is one to keep. Any other
        asks for a key, and is answered with the `completion`, with `wait`, or with nothing if the episode is to
        call the model itself.
        """
        episode, key, is_judge = tuple(message["episode"]), message["key"], message["is_judge"]
        with self._changed:
            if key in self._in_flight.get(episode, ()):
                self._in_flight[episode].remove(key)
                self._changed.notify_all()
            if "usd" not in message:
                return self._claim(episode, key, is_judge)
            self._keep(key, Payment(episode=episode, is_judge=is_judge, usd=message["usd"]), message["completion"])
            return {}

    def settle(self, episode: EpisodeKey) -> Account | None:
        """Hand over the account of an attempt that has ended. None if it had no dealings with the journal."""
        with self._changed:
            self._in_flight.pop(episode, None)
            self._changed.notify_all()
            return self._accounts.pop(episode, None)

    def withdraw(self, keys: Iterable[str]) -> None:
        """Never serve these replies again."""
        with self._changed:
            self._own.withdraw(keys)

    def close(self) -> None:
        with self._changed:
            self._own.close()
            if self._earlier:
                self._earlier.close()

    def _claim(self, episode: EpisodeKey, key: str, is_judge: bool) -> dict[str, Any]:
        account, arm = self._accounts.setdefault(episode, Account()), _asker(episode, is_judge)
        # All arms meet the same judge, whether or not they share their own replies.
        shares = self._shares or is_judge
        if shares and not self._changed.wait_for(lambda: not self._is_in_flight(key), _WAIT_SECONDS):
            return {"wait": True}
        if (entry := self._find(key, arm, shares)) is None:
            self._in_flight.setdefault(episode, set()).add(key)
            return {}
        if is_judge:
            account.judge_replies.add(key)
        elif entry.is_reused:
            account.replies[key] = "reused"
            account.reused_since = min(entry.made_at, account.reused_since or entry.made_at)
        else:
            account.replies[key] = "resumed" if entry.arm == arm else "shared"
        return {"completion": entry.completion}

    def _is_in_flight(self, key: str) -> bool:
        return any(key in keys for keys in self._in_flight.values())

    def _find(self, key: str, arm: str, shares: bool) -> Entry | None:
        """Prefer the arm's own reply, so that it goes the way that it went before."""
        here = self._own.replies(key)
        # A reply that was withdrawn here must not come back from the earlier run.
        there = self._earlier.replies(key) if self._earlier and None not in here else []
        usable = [entry for entry in (*here, *there) if entry and (shares or entry.arm == arm)]
        entry = min(usable, key=lambda each: each.arm != arm, default=None)
        if entry and entry not in here:
            # Copied, so that this run can be resumed and reused without the earlier one.
            entry = entry.model_copy(update={"arm": arm, "is_reused": True})
            self._own.add(key, None, entry)
        return entry

    def _keep(self, key: str, payment: Payment, completion: str | None) -> None:
        if completion is None and not payment.usd:
            return
        arm = _asker(payment.episode, payment.is_judge)
        self._own.add(key, payment, Entry(completion=completion, arm=arm, made_at=time.time()) if completion else None)
        account = self._accounts.setdefault(payment.episode, Account())
        account.charge(payment.usd, is_judge=payment.is_judge)
        if payment.is_judge:
            account.judge_replies.add(key)
        else:
            account.replies[key] = "paid"


def unsettled_accounts(database: Database, settled: Iterable[Payment]) -> dict[EpisodeKey, Account]:
    """Return what each episode has paid beyond what the results hold, which is what a kill leaves behind."""
    accounts: dict[EpisodeKey, Account] = {}
    for sign, payments in ((1, database.payments()), (-1, settled)):
        for each in payments:
            accounts.setdefault(each.episode, Account()).charge(sign * each.usd, is_judge=each.is_judge)
    owed = {
        episode: Account(max(round(account.agents_usd, 9), 0.0), max(round(account.judge_usd, 9), 0.0))
        for episode, account in accounts.items()
    }
    return {episode: account for episode, account in owed.items() if account.agents_usd or account.judge_usd}


def _asker(episode: EpisodeKey, is_judge: bool) -> str:
    return "" if is_judge else episode[2]
