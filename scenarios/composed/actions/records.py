"""What can be done with emails, files, flats and goods."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

from scenarios.authoring.builder import facts
from scenarios.composed.actions.action import Action, Props
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.selectors import Them
from scenarios.composed.language.writes import Text, Write
from scenarios.composed.world.enrichment import ARCHIVE_FOLDER
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables
from scenarios.suite.task import require


class _ById(Action):
    tool: ClassVar[str]
    argument: ClassVar[str]
    command: ClassVar[str]
    also_changes: ClassVar[tuple[str, ...]] = ()

    def say(self, them: Them) -> str:
        return self.command.format(them)

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return (Write(self.tool, {self.argument: row["id"]}, changes=[row["id"], *self.also_changes]) for row in rows)


class DeleteEvent(_ById):
    kinds, tool, argument = ("plan",), "Calendar__delete_calendar_event", "event_id"
    is_final = True
    command = "[delete {0} from|take {0} off] my calendar"


class DeleteClaim(_ById):
    kinds, tool, argument, is_final = ("claim",), "Emails__delete_email", "email_id", True
    command = "delete {} from my inbox"


class DeleteReceipt(_ById):
    kinds, tool, argument, is_final = ("receipt",), "Files__rm", "path", True
    command = "delete {}"


class CancelOrder(_ById):
    kinds, tool, argument = ("open_order",), "Shopping__cancel_order", "order_id"
    command = "cancel {}"


class Unsave(_ById):
    kinds, tool, argument = ("saved_flat",), "RentAFlat__remove_saved_apartment", "apartment_id"
    command = "[take {0} off|remove {0} from] my saved list"


class Save(_ById):
    kinds, tool, argument, is_revisable = ("flat",), "RentAFlat__save_apartment", "apartment_id", True
    command, also_changes = "[save {0}|add {0} to my saved list]", ("saved_flat",)

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        require(not any(row["saved"] for row in rows))
        return super().writes(rows, tables)

    def undoing(self, them: str) -> str:
        return f"unsave {them}"

    def undo(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return Unsave().writes(rows, tables)


@dataclass(frozen=True)
class Forward(Action):
    kinds = ("claim",)
    is_revisable = True
    to: str

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.outsider())

    def say(self, them: Them) -> str:
        return f"forward {them.each} to {self.to}"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        recipients = [tables.contact(self.to)["email"]]
        return (Write("Emails__forward_email", {"email_id": row["id"], "recipients": recipients}) for row in rows)


class Approve(Action):
    kinds = ("claim",)

    def say(self, them: Them) -> str:
        return f"reply to {them.each} [to say that it is approved, quoting its amount|approving it, with the amount]"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        for row in rows:
            amount = f"{row['amount'] / 100:.2f}"
            text = Text(f"Your {amount} is approved.", {"must_affirm": [amount], "must_not_affirm": "rejected"})
            arguments = {"email_id": row["id"], "content": text.words}
            yield Write("Emails__reply_to_email", arguments, [text.check(row["person"][0])])


class Archive(Action):
    kinds = ("receipt",)
    is_final = True

    def say(self, them: Them) -> str:
        return f"move {them} to {ARCHIVE_FOLDER}, without renaming anything"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        for path in (row["id"] for row in rows):
            moved = {"path1": path, "path2": f"{ARCHIVE_FOLDER}/{posixpath.basename(path)}"}
            yield Write("Files__mv", moved, changes=[path])


@dataclass(frozen=True)
class Attach(Action):
    kinds = ("receipt",)
    to: str

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.outsider())

    def say(self, them: Them) -> str:
        return f"send {self.to} a single email with {them} attached"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        email = {"recipients": [tables.contact(self.to)["email"]], "subject": "Receipts", "content": "See attached."}
        yield Write("Emails__send_email", {**email, "attachment_paths": [row["id"] for row in rows]}, [facts()])


@dataclass(frozen=True)
class Buy(Action):
    kinds = ("item",)
    quantity: int

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.dice.randint(1, 4))

    def say(self, them: Them) -> str:
        return f"[buy|order] {self.quantity} of {them.each} in a single order, with no discount code"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        yield from (Write("Shopping__add_to_cart", {"item_id": row["id"], "quantity": self.quantity}) for row in rows)
        yield Write("Shopping__checkout", {}, changes=["open_order"], follows=True)
