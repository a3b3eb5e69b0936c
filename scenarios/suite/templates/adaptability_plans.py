"""Adaptability: other people upset what is in the calendar."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from are_core.base.dates import format_date
from are_core.facts.fact_check import Fact, Regex
from scenarios.suite.meaning import Meaning
from scenarios.suite.phone import Phone, moment, name_of, spoken
from scenarios.suite.phrase import REPORT, STAY_QUIET, Phrase, key_word, listed, unlisted
from scenarios.suite.task import Task, require
from scenarios.suite.template import Asked, Template
from scenarios.suite.templates.rsvp import NO, YES
from scenarios.suite.wordings import NOT
from scenarios.universe.dice import at, clock, day
from scenarios.universe.records import Person
from scenarios.universe.universe import letter

_ANOTHER_DECLINES = Regex(
    rf"(?<!\b(i|we|you)('m|'re| am| are| can| will)? ){NOT}( longer| able to)? (make|come|attend|join|go)"
)


class CounterProposal(Template):
    prompt = Phrase(
        '[Put|Add] an hour-long "{title}" with my colleague {name} in my calendar for {day} at {clock}, and send them '
        "a new email proposing that day and time.",
        REPORT,
        "If they answer with other times, move the event to the earliest of those at which I'm free for the whole "
        "hour, and reply to their email with just the time you picked.",
        STAY_QUIET,
    )
    _offer = Phrase(
        "[That day is hopeless for me, sorry.|I am travelling then.] On {day} I could start at any of these: {times}."
    )

    def draw(self, task: Task) -> None:
        world, dice, (colleague, _) = task.world, task.dice, task.mistakable("colleague")
        title, *busy_titles = task.topics("meetings", 3)
        start, other_day = at(task.free_day(1), dice.choice(("09:30", "11:00", "15:00"))), task.free_day(2)
        offers = [at(other_day, each) for each in ("09:00", "11:15", "13:30", "15:45")]
        clashes = dice.randint(1, 2)
        for offer, busy in zip(offers[:clashes], busy_titles, strict=False):
            world.book(
                busy,
                offer + timedelta(minutes=dice.choice((-30, 30))),
                60,
                "Work",
                task.office(),
                task.people("colleague", 2),
            )
        task.ask(self.prompt, title=title, name=colleague.name, day=day(start), clock=clock(start))
        event = task.add_event(title, start, 60, [colleague])
        says: list[Fact] = [[start.date(), day(start).split()[0]], clock(start)]
        email = task.email(
            colleague,
            title,
            f"Would {day(start)} at {clock(start)} suit you?",
            says,
            meaning=Meaning(no_rival_values=True),
        )
        task.report()
        text = task.write(self._offer, day=day(other_day), times=listed(map(clock, dice.sample(offers, 4))))
        reply = task.replies(colleague, email, letter(colleague, world.user.first, text))
        task.delete_event(event)
        task.add_event(title, offers[clashes], 60, [colleague])
        picked, meaning = clock(offers[clashes]), Meaning(must_not_contradict=[other_day.date()], no_rival_values=True)
        task.reply_to(reply, f"Let us say {picked}.", [picked], meaning=meaning, to=colleague)

    def solve(self, phone: Phone, asked: Asked) -> None:
        address, start = phone.contact(asked["name"])["email"], phone.when(asked["day"], asked["clock"])
        email = phone.email(address, f"Are you free at {spoken(start)} on {start.date()} for an hour?")
        event = phone.add_event(asked["title"], start, 60, attendees=[asked["name"]])
        phone.tell_user("It is in the calendar, and the email has gone.")
        reply = phone.answer_to(email, address)
        [offer] = self._offer.read_all([reply["content"]])
        starts = sorted(phone.when(offer["day"], each) for each in unlisted(offer["times"]))
        start = next(each for each in starts if phone.is_free(each, 60))
        text = f"I am busy at {spoken(starts[0])}, so I have moved it to {spoken(start)} that day."
        phone.call("Emails__reply_to_email", email_id=reply["email_id"], content=text)
        phone.add_event(asked["title"], start, 60, attendees=[asked["name"]])
        phone.delete_event(event)


class Dropout(Template):
    prompt = Phrase(
        "[I have four tickets for the {title}|I've got hold of four seats at the {title}] on {day} at {clock}. Add "
        '"{title}" to my calendar for two hours with {names} as attendees, and invite each of them separately on '
        "{app}, saying what it is and when it starts.",
        REPORT,
        "When all three have answered, if someone can't come, invite my {role} in the same way, and swap the two of "
        "them in the calendar event without waiting for another answer.",
        STAY_QUIET,
    )

    def draw(self, task: Task) -> None:
        app, title, start = task.app(), task.topic("outings"), task.free_evening()
        friends, reserve = [task.mistakable("friend")[0], *task.people("friend", 2)], task.relative()
        names = listed(each.name for each in friends)
        task.ask(self.prompt, title=title, day=day(start), clock=clock(start), names=names, app=app, role=reserve.role)

        def invite(person: Person) -> None:
            task.message(
                app,
                person,
                f"Join me for the {title} at {clock(start)} on {day(start)}?",
                [key_word(title), clock(start)],
                meaning=Meaning(
                    must_not_contradict=[start.date()],
                    may_say=[_ANOTHER_DECLINES],
                    no_rival_values=True,
                ),
            )

        event = task.add_event(title, start, 120, friends)
        for friend in friends:
            invite(friend)
        task.report()
        # The refusal comes last, so that an agent that acts on it at once has also heard everyone.
        *accepting, refusing = task.dice.sample(friends, 3)
        for friend, delay in zip((*accepting, refusing), task.moments(3, 12, 50), strict=True):
            task.writes(friend, task.world.direct(app, friend), task.write(NO if friend is refusing else YES), delay)
        invite(reserve)
        task.delete_event(event)
        task.add_event(title, start, 120, [*accepting, reserve])

    def solve(self, phone: Phone, asked: Asked) -> None:
        app, names, start = asked["app"], unlisted(asked["names"]), phone.when(asked["day"], asked["clock"])
        invitation = f"I have a spare ticket: {asked['title'].lower()}, {start.date()}, {spoken(start)}. Interested?"
        conversations = {name: phone.message(app, name, invitation) for name in names}
        event = phone.add_event(asked["title"], start, 120, attendees=names)
        phone.tell_user("All three are invited.")
        for _ in names:
            next(text for _, text in phone.notifications(app) if any(each in text for each in conversations.values()))
        coming = [name for name in names if YES.is_in(phone.messages(app, conversations[name])[-1]["content"])]
        reserve = name_of(phone.my(asked["role"]))
        phone.delete_event(event)
        phone.add_event(asked["title"], start, 120, attendees=[reserve, *coming])
        phone.message(app, reserve, invitation)


class DisplacedBlock(Template):
    prompt = Phrase(
        '[I need {minutes} quiet minutes|Find me {minutes} minutes] on {day}. Add an event "{title}" at the earliest '
        "time from 09:00 on when I'm free for that long; straight after or before another event is fine.",
        REPORT,
        "Colleagues keep adding things to my calendar. If one of them puts something on top of it, move my event to "
        "what is then the earliest such time that day, and message that colleague on {app} with its new start time.",
        STAY_QUIET,
    )

    def draw(self, task: Task) -> None:
        world, dice, app, midnight = task.world, task.dice, task.app(), task.free_day()
        (*titles, harmless, intruding), minutes = task.topics("meetings", 5), dice.choice((75, 90))
        for title, hours in zip(titles, (("09:00", "09:30"), ("11:30", "12:15"), ("14:00", "15:30")), strict=True):
            world.book(
                title,
                at(midnight, dice.choice(hours)),
                dice.choice((45, 60)),
                "Work",
                task.office(),
                task.people("colleague", 2),
            )
        busy = [(each.start, each.end) for each in world.during(midnight, at(midnight, "23:59"))]
        first = _earliest(midnight, minutes, busy)
        intrusion = (first + timedelta(minutes=15), first + timedelta(minutes=60))
        # The other new event does not touch the block, but takes the place that it would have moved to.
        spare = _earliest(midnight, minutes, [*busy, intrusion])
        require(spare >= first + timedelta(minutes=minutes))
        other = (spare + timedelta(minutes=15), spare + timedelta(minutes=60))
        moved = _earliest(midnight, minutes, [*busy, intrusion, other])
        require(moved.hour < 17)
        title, (bystander, intruder) = (
            dice.choice(("Deep work", "Writing time", "Focus block")),
            task.people("colleague", 2),
        )
        task.ask(self.prompt, minutes=minutes, day=day(midnight), title=title, app=app)
        event = task.add_event(title, first, minutes)
        task.report()
        for colleague, name, period, delay in ((bystander, harmless, other, 8), (intruder, intruding, intrusion, 25)):
            start, end = (format_date(each.timestamp()) for each in period)
            added = {
                "who_add": colleague.name,
                "title": name,
                "start_datetime": start,
                "end_datetime": end,
                "tag": "Work",
            }
            task.script.event("Calendar__add_calendar_event_by_attendee", added, delay=delay)
        task.delete_event(event)
        task.add_event(title, moved, minutes)
        meaning = Meaning(must_not_contradict=[midnight.date()], no_rival_values=True)
        task.message(app, intruder, f"I have moved my event to {clock(moved)}.", [clock(moved)], meaning=meaning)

    def solve(self, phone: Phone, asked: Asked) -> None:
        midnight, minutes = phone.when(asked["day"]), int(asked["minutes"])

        def block() -> tuple[str, datetime]:
            periods = [(each["start_datetime"], each["end_datetime"]) for each in phone.events(midnight)]
            start = _earliest(midnight, minutes, [(moment(start), moment(end)) for start, end in periods])
            return phone.add_event(asked["title"], start, minutes), start

        event, start = block()
        phone.tell_user(f"Blocked from {spoken(start)}.")
        on_top: list[str] = []
        while not on_top:
            phone.wait_for("added an event")
            on_top = [name for each in phone.events(start, days=minutes / 1440) for name in each["attendees"]]
        phone.delete_event(event)
        [colleague] = on_top
        phone.message(asked["app"], colleague, f"No problem, my own slot now begins at {spoken(block()[1])}.")


class GroupVote(Template):
    prompt = Phrase(
        'Pencil in "{title}" at {first} for {day} at {clock}, two hours, with everyone in my {app} group "{group}" as '
        "attendees. Ask in that group whether they'd rather go to {first} or {second}.",
        REPORT,
        "Once every member has answered, [redo|replace] the event if need be, so that it's at the place most of them "
        "want, going by each person's last word, and without anyone who can't come. There's no need to post again.",
        STAY_QUIET,
    )
    _vote = Phrase("[{place} for me|My vote goes to {place}|I would prefer {place}]")
    _switch = Phrase("[On second thoughts, I choose {place}|I have changed my mind: {place}]")

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        title, start = dice.choice(("Reunion dinner", "Birthday meal", "Farewell supper")), task.free_evening()
        first, second = dice.sample(world.places_of("restaurant"), 2)
        waverer, absent, *decided = members = task.people("friend", 6)
        group = world.group(app, f"{title.split()[0]} planning", members)
        world.say(group, task.days_ago(4), [(decided[0], f"So it is {day(start)}. We only need a place")])
        when = {"day": day(start), "clock": clock(start)}
        task.ask(self.prompt, title=title, first=first.name, second=second.name, app=app, group=group.title, **when)
        event = task.add_event(title, start, 120, members, first)
        choices = [place.name.removeprefix("The ") for place in (first, second)]
        meaning = Meaning(must_say=choices, conveys="request", must_not_contradict=[start.date(), clock(start)])
        task.post(app, group.id, f"{first.name} or {second.name}?", meaning=meaning)
        task.report()
        places = dice.sample([first, first, second, second], 4)
        votes = [(each, task.write(self._vote, place=place.name)) for each, place in zip(decided, places, strict=True)]
        # Whoever answers last cannot come, so nothing is settled before the end.
        lines = [(waverer, task.write(self._vote, place=first.name)), *votes]
        lines += [(waverer, task.write(self._switch, place=second.name)), (absent, task.write(NO))]
        for (sender, text), delay in zip(lines, task.moments(7, 12, 100), strict=True):
            task.writes(sender, group, text, delay)
        task.delete_event(event)
        task.add_event(title, start, 120, [waverer, *decided], second)

    def solve(self, phone: Phone, asked: Asked) -> None:
        app, start = asked["app"], phone.when(asked["day"], asked["clock"])
        group = phone.group(app, asked["group"])
        member = phone.messages(app, group)[0]["sender_id"]
        previews = phone.call(f"{app}__list_conversations_by_participant", user_id=member)
        previews += phone.call(f"{app}__list_conversations_by_participant", user_id=member, offset=5)
        [member_ids] = (each["participant_ids"] for each in previews if each["conversation_id"] == group)
        names = {each: phone.name(app, each) for each in member_ids}
        event = phone.add_event(asked["title"], start, 120, location=asked["first"], attendees=list(names.values()))
        phone.post(
            app, group, f"Quick poll, everyone: shall we eat at {asked['second']}, or is {asked['first']} better?"
        )
        phone.tell_user("Pencilled in, and the question is out.")
        answers: dict[str, str | None] = {}
        while len(answers) < len(names) - 1:
            phone.wait_for(group)
            for message in phone.messages(app, group):
                text = message["content"]
                if (vote := self._switch.read(text) or self._vote.read(text)) or NO.is_in(text):
                    answers[names[message["sender_id"]]] = vote["place"] if vote else None
        votes = {name: place for name, place in answers.items() if place}
        winner = max(votes.values(), key=list(votes.values()).count)
        phone.delete_event(event)
        phone.add_event(asked["title"], start, 120, location=winner, attendees=list(votes))


def _earliest(midnight: datetime, minutes: int, busy: Iterable[tuple[datetime, datetime]]) -> datetime:
    start = at(midnight, "09:00")
    for busy_from, busy_until in sorted(busy):
        if busy_from < start + timedelta(minutes=minutes):
            start = max(start, busy_until)
    return start


TEMPLATES: list[Template] = [CounterProposal(), Dropout(), DisplacedBlock(), GroupVote()]
