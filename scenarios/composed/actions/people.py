"""What can be done with people."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

from scenarios.authoring.builder import facts
from scenarios.composed.actions.action import Action, Props
from scenarios.composed.language.attributes import Number
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.selectors import Them
from scenarios.composed.language.writes import EMAIL, FIRST_RESULT, Text, Write, send, sending
from scenarios.composed.world.enrichment import LEDGERS
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables
from scenarios.suite.phrase import key_word


@dataclass(frozen=True)
class Notify(Action):
    """Write to each person: their own `tally` if there is one, or else `text`."""

    kinds = ("person",)
    is_revisable = True
    is_favour = True
    channel: str
    purpose: str
    text: Text
    tally: Number | None = None

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls.inviting(props, chain.tally)

    @classmethod
    def inviting(cls, props: Props, tally: Number | None = None) -> Self:
        topic, channel = props.topic(), props.dice.choice((EMAIL, props.app()))
        checks = {"must_affirm": [key_word(topic)], "conveys": "request"}
        return cls(channel, f"inviting them to the {topic}", Text(f"Will you come to the {topic}?", checks), tally)

    def say(self, them: Them) -> str:
        figure = "count" if self.tally and "count" in self.tally.bound else "total"
        purpose = (
            f"[telling them|letting them know] the {figure} you've just worked out for them"
            if self.tally
            else self.purpose
        )
        return f"{sending(self.channel, them.each)}{'' if them.is_single else ', one at a time'}, {purpose}"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        for row in rows:
            text = Text.giving(self.tally.show(row["tally"])) if self.tally else self.text
            yield send(self.channel, row["id"], text, tables)

    def outcome(self, rows: list[Row], tables: Tables) -> Hashable:
        return frozenset((row["id"], self.tally and row["tally"]) for row in rows)

    @property
    def shape(self) -> str:
        return "email" if self.channel == EMAIL else "message"


@dataclass(frozen=True)
class _Membership(Action):
    kinds = ("person",)
    groups: ClassVar[str]
    app: str
    title: str

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(app := props.app(), props.dice.choice(LEDGERS[cls.groups][app]))

    def _change(self, function: str, rows: list[Row], tables: Tables) -> Iterator[Write]:
        group = tables.group(self.app, self.title)
        for row in rows:
            yield Write(
                f"{self.app}__{function}", {"conversation_id": group, "user_id": tables.user_id(self.app, row["id"])}
            )


class Admit(_Membership):
    groups = "small_groups"
    is_revisable = True
    is_favour = True

    def say(self, them: Them) -> str:
        return f'add {them} to the {self.app} group "{self.title}"'

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return self._change("add_participant_to_conversation", rows, tables)

    def undoing(self, them: str) -> str:
        return f"remove from that group {them}"

    def undo(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return self._change("remove_participant_from_conversation", rows, tables)


class Expel(_Membership):
    groups = "large_groups"

    def say(self, them: Them) -> str:
        return f'[remove {them} from|take {them} out of] the {self.app} group "{self.title}"'

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return self._change("remove_participant_from_conversation", rows, tables)


@dataclass(frozen=True)
class NewJob(Action):
    kinds = ("person",)
    job: str

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.dice.choice(LEDGERS["new_jobs"]))

    def say(self, them: Them) -> str:
        return f'[change|update] the job of {them.each} in Contacts to "{self.job}"'

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        checks = [facts("updates.job", must_affirm=self.job)]
        for row in rows:
            arguments = {"contact_id": tables.contact(row["id"])["contact_id"], "updates": {"job": self.job}}
            yield Write("Contacts__edit_contact", arguments, checks, [row["id"]])


@dataclass(frozen=True)
class StartGroup(Action):
    kinds = ("person",)
    fewest = 2
    is_favour = True
    app: str
    title: str
    topic: str

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(props.app(), props.dice.choice(LEDGERS["group_titles"]), props.topic())

    def say(self, them: Them) -> str:
        return (
            f'[start|set up] a {self.app} group called "{self.title}" with {them}, '
            f"and post one message in it [suggesting|proposing] that we all go to the {self.topic}"
        )

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        group = {"user_ids": [tables.user_id(self.app, row["id"]) for row in rows], "title": self.title}
        yield Write(f"{self.app}__create_group_conversation", group, [facts(must_say=self.title)])
        post = {"conversation_id": FIRST_RESULT, "content": f"How about the {self.topic}?"}
        checks = [facts(must_affirm=key_word(self.topic))]
        yield Write(f"{self.app}__send_message_to_group_conversation", post, checks, follows=True)
