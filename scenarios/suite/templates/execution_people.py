"""Execution: the calendar, contacts and groups."""

from datetime import timedelta

from scenarios.authoring.builder import facts
from scenarios.suite.meaning import Meaning, cancelling
from scenarios.suite.phone import Phone, spoken
from scenarios.suite.phrase import Phrase, key_word
from scenarios.suite.task import Task, naming
from scenarios.suite.template import Asked, Template
from scenarios.suite.templates.rsvp import NO, YES, coming
from scenarios.universe.dice import at, clock, day
from scenarios.universe.people import slug


class ClearDay(Template):
    prompt = Phrase(
        "[I have to take {day} off|Something has come up and I can't work on {day}]. Delete all my events tagged Work "
        "that day, and [leave the others alone|keep anything else]. Send each of their attendees a separate new email "
        "saying that it's cancelled, with the title of the event they were in and no other. [Don't write to my "
        "manager, who already knows|Skip my manager, who has heard it from me]."
    )

    def draw(self, task: Task) -> None:
        world, midnight = task.world, task.free_day(task.round + 1)
        *titles, next_days = task.topics("meetings", task.dice.randint(4, 5))
        world.book(
            next_days, at(midnight + timedelta(days=1), "09:00"), 60, "Work", task.office(), task.people("colleague", 2)
        )
        world.book("Lunch", at(midnight, "12:30"), 60, "Social", task.venues(1)[0], task.people("colleague", 1))
        task.ask(self.prompt, day=day(midnight))
        starts = task.dice.sample(("09:00", "10:30", "14:00", "16:00"), len(titles))
        for title, start in zip(titles, starts, strict=True):
            is_first = title == titles[0]
            guests = (
                [task.mistakable("colleague")[0]] if is_first else task.people("colleague", task.dice.randint(1, 3))
            )
            attendees = [*guests, world.the("manager")] if is_first else guests
            task.delete_event(world.book(title, at(midnight, start), 60, "Work", task.office(), attendees).id)
            others = [key_word(each) for each in titles if each != title]
            for guest in guests:
                meaning = cancelling(title, at(midnight, start))
                task.email(guest, f"Cancelled: {title}", f"{title} is cancelled.", never=others, meaning=meaning)

    def solve(self, phone: Phone, asked: Asked) -> None:
        for event in phone.events(phone.when(asked["day"])):
            if event["tag"] == "Work":
                for contact in map(phone.contact, event["attendees"]):
                    if not contact["description"].startswith("My manager"):
                        phone.email(contact["email"], f"Sorry, I must call off our {event['title'].lower()} that day.")
                phone.delete_event(event["event_id"])


class PlanOuting(Template):
    prompt = Phrase(
        '[It\'s time to sort out|Please finish organising] the {title}. Put it in my calendar as "{title}", lasting '
        "two hours, at the place and time in the latest email about my booking. The attendees are those whose last "
        'word in the {app} group "{group}" is that they\'re coming. [Then|Also] book a cab from my home to the venue, '
        "picking up {lead} minutes before the start. We're all riding together, so make it a Default if there are "
        "four of us or fewer, me included, and a Van otherwise."
    )
    _booking = Phrase(
        "Your booking for the {title} [is confirmed for|now stands at] {clock} on {day}. Find us at {location}."
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        title, start, [place] = task.topic("outings"), task.free_evening(), task.venues(1)
        for days, subject, when in (
            (9, "Your booking", start - timedelta(hours=1)),
            (3, "A change to your booking", start),
        ):
            text = task.write(
                self._booking, title=title.lower(), clock=clock(when), day=day(when), location=place.location
            )
            world.receive(f"bookings@{slug(place.name, '')}.example", subject, text, task.days_ago(days))
        persuaded, dropout, refuser, _silent, *keen = friends = task.people("friend", dice.randint(6, 8))
        group = world.group(app, f"{title.split()[0]} crew", friends)
        first = [(each, task.write(YES)) for each in (*keen, dropout)] + [
            (each, task.write(NO)) for each in (persuaded, refuser)
        ]
        world.say(
            group,
            task.days_ago(8),
            [(world.user, f"Who is up for the {title.lower()}?"), *dice.sample(first, len(first))],
        )
        world.say(group, task.days_ago(2), [(dropout, task.write(NO)), (persuaded, task.write(YES))])
        guests, lead = [*keen, persuaded], dice.choice((30, 40, 45))
        task.ask(self.prompt, title=title, app=app, group=group.title, lead=lead)
        task.add_event(title, start, 120, guests, place)
        task.cab(world.user.home, place, "Default" if len(guests) < 4 else "Van", start - timedelta(minutes=lead))

    def solve(self, phone: Phone, asked: Asked) -> None:
        booking = self._booking.read_all(each["content"] for each in phone.emails(asked["title"]))[-1]
        start, guests = phone.when(booking["day"], booking["clock"]), coming(phone, asked["app"], asked["group"])
        service = "Van" if len(guests) + 1 > 4 else "Default"
        phone.cab("Home", booking["location"], service, start.timestamp() - 60 * int(asked["lead"]))
        phone.add_event(asked["title"], start, 120, location=booking["location"], attendees=guests)


class NewNumbers(Template):
    prompt = Phrase(
        'People have been posting new contact details in the {app} group "{group}". [Please bring Contacts up to '
        "date|Update my contacts from it]: wherever a member has given a new phone number or email address of their "
        "own, store the latest one in place of the old, and change nothing else about them. [Also add|And add] the "
        "newcomer who was introduced there as a contact, with phone number and email."
    )
    _phone = Phrase("[New phone! My number is now|I have changed provider, so from today I am on] {phone}")
    _typo = Phrase("[Sorry, I mistyped my number. It is|Correction, my new number is really] {phone}")
    _email = Phrase("[My old mailbox is closing. Write to me at|I have a new email address:] {email}")
    _newcomer = Phrase("[Say hello to|We have a newcomer:] {first} {last}, who is on {phone} and {email}")

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        careless, mailer, host, bystander, *movers = members = task.people("club", dice.randint(5, 7))
        newcomer = task.person("stranger", latin=True)
        numbers = [f"{world.user.phone[:-9]}556{digits}" for digits in dice.sample(range(100_000, 10**6), 6)]
        mistyped, hall = numbers.pop(), numbers.pop()
        phones = dict(zip((careless, *movers), numbers, strict=False))
        email = f"{slug(mailer.latin_name, '_')}@newleaf.example"
        details = {"first": newcomer.first, "last": newcomer.last, "phone": newcomer.phone, "email": newcomer.email}
        lines = [
            *((each, task.write(self._phone, phone=mistyped if each is careless else phones[each])) for each in phones),
            (mailer, task.write(self._email, email=email)),
            (host, task.write(self._newcomer, **details)),
            (bystander, f"Nothing new from me. If anyone needs the hall's caretaker, that is {hall}"),
        ]
        group = world.group(app, dice.choice(("Members' list", "Club directory", "Keeping in touch")), members)
        world.say(group, task.days_ago(6), dice.sample(lines, len(lines)))
        world.say(group, task.days_ago(2), [(careless, task.write(self._typo, phone=phones[careless]))])
        task.ask(self.prompt, app=app, group=group.title)
        for person, field, value in [*((each, "phone", new) for each, new in phones.items()), (mailer, "email", email)]:
            stale = [mistyped, person.phone, person.email]
            check = facts(f"updates.{field}", must_affirm=value, must_not_say=stale)
            task.script.expect(
                "Contacts__edit_contact", {"contact_id": person.id, "updates": {field: value}}, checks=check
            )
        contact = {
            "first_name": newcomer.first,
            "last_name": newcomer.last,
            "phone": newcomer.phone,
            "email": newcomer.email,
        }
        task.script.expect("Contacts__add_new_contact", contact)

    def solve(self, phone: Phone, asked: Asked) -> None:
        app, updates = asked["app"], {}
        for message in phone.messages(app, phone.group(app, asked["group"])):
            text = message["content"]
            if new := self._newcomer.read(text):
                names = {"first_name": new["first"], "last_name": new["last"]}
                phone.call(
                    "Contacts__add_new_contact", **names, phone=new["phone"], email=new["email"], status="Unknown"
                )
            elif change := self._phone.read(text) or self._typo.read(text) or self._email.read(text):
                updates[phone.name(app, message["sender_id"])] = change
        for name, change in updates.items():
            spaced = {field: f"{new[:-6]} {new[-6:]}" if field == "phone" else new for field, new in change.items()}
            phone.call("Contacts__edit_contact", contact_id=phone.contact(name)["contact_id"], updates=spaced)


class GroupForEvent(Template):
    prompt = Phrase(
        "Some of the attendees of the {title} in my calendar have emailed to pull out. [Start|Create] a new group on "
        '{app} called "{name}" with all the attendees who are still coming, and post one message in it with the start '
        'time and the name of the venue. [If any of those who pulled out are in the existing {app} group "{old}", '
        'remove them from it|Also, the {app} group "{old}" still has some of those who pulled out; take them out of '
        "it]. [Leave the calendar as it is|The calendar event can stay as it is]."
    )
    _out = Phrase(
        "[I am afraid I have to pull out of the {title}.|Please cross me off for the {title}, I cannot come.]"
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        (title, other_title), start, [place] = task.topics("outings", 2), task.free_evening(), task.venues(1)
        loyal, lookalike = task.mistakable("friend")
        out, staying = task.people("friend", 3), [loyal, *task.people("friend", dice.randint(2, 4))]
        world.book(title, start, 120, "Social", place, dice.sample(out + staying, len(out + staying)))
        excuses = [*((each, title) for each in out), (staying[1], other_title)]
        regret = f"Thanks for telling me about the {title.lower()}. I cannot come, it is much too far from here."
        world.receive(lookalike, "So sorry", regret, task.days_ago(3))
        for sender, what in excuses:
            world.receive(
                sender, "So sorry", task.write(self._out, title=what.lower()), task.days_ago(dice.randint(1, 6))
            )
        old = world.group(app, "Ticket kitty", [*out[:2], *staying[:2]])
        world.say(old, task.days_ago(15), [(loyal, "I will keep track of who has paid for tickets here")])
        name = f"{title.split()[0]} {dice.choice(('gang', 'regulars', 'party'))}"
        task.ask(self.prompt, title=title.lower(), app=app, name=name, old=old.title)
        members = {"user_ids": [each.id_in(app) for each in staying], "title": name}
        group = task.script.expect(f"{app}__create_group_conversation", members)
        task.post(
            app,
            group,
            f"We start at {clock(start)} at {place.name}.",
            [clock(start), naming(place)],
            meaning=Meaning(
                must_not_affirm=task.other_venues(place), must_not_contradict=[start.date()], no_rival_values=True
            ),
            after=group,
        )
        for person in out[:2]:
            removal = {"conversation_id": old.id, "user_id": person.id_in(app)}
            task.script.expect(f"{app}__remove_participant_from_conversation", removal)

    def solve(self, phone: Phone, asked: Asked) -> None:
        app, event = asked["app"], phone.event(asked["title"])
        excused = [each["sender"] for each in phone.emails(asked["title"]) if self._out.is_in(each["content"])]
        old_group, staying = phone.group(app, asked["old"]), []
        for name in event["attendees"]:
            user_id = phone.user_id(app, name)
            if phone.contact(name)["email"] not in excused:
                staying.append(user_id)
            elif old_group in phone.call(f"{app}__search", query=user_id):
                phone.call(f"{app}__remove_participant_from_conversation", conversation_id=old_group, user_id=user_id)
        group = phone.call(f"{app}__create_group_conversation", user_ids=staying[::-1], title=asked["name"])
        phone.post(
            app, group, f"Hi all! See you at {event['location']}. Kick-off is {spoken(event['start_datetime'])}."
        )


TEMPLATES: list[Template] = [ClearDay(), PlanOuting(), NewNumbers(), GroupForEvent()]
