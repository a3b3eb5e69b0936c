"""Search: questions about people and what they said."""

from collections import Counter
from datetime import timedelta
from fractions import Fraction

from are_core.facts.fact_check import Regex
from scenarios.suite.phone import Phone, name_of
from scenarios.suite.phrase import Phrase, key_word
from scenarios.suite.task import Task, require
from scenarios.suite.template import Asked, Template
from scenarios.suite.wordings import NOT, any_of, words_between
from scenarios.universe.dice import at, day, month

_CHANNELS = ("email", "Messages", "Chats")
# From the end of one word to the start of a later one in the same sentence, or back from a word's end.
_GAP = r"(?:[^\w.\n]{1,5}+\w{1,30}+){0,16}?[^\w.\n]{0,5}+"
_ANSWERED = r"(repl(ied|y)|answer(ed)?|respond(ed)?|accepted|declined|confirmed|(said )?yes|said (no|s?he)|is coming)\b"


class ClosestCompanion(Template):
    prompt = Phrase(
        "[I'd like to thank|I want to ring|I owe a call to] the person I spent the most time with in {month}, "
        "counting only calendar events tagged {tag}. [Go by the total length of those events, not by how many there "
        "were|Add up the hours rather than the number of events]. [What is their phone number? Reply with the number "
        "alone|Send me their phone number and nothing else]."
    )

    def draw(self, task: Task) -> None:
        world = task.world
        options = [(months, tag) for months in (1, 2, 3) for tag in ("Work", "Social", "Club")]
        months_ago, tag = task.dice.choice(options[task.round :: 2])
        middle = world.now.replace(month=world.now.month - months_ago, day=15)
        circle = {"Work": "colleague", "Social": "friend", "Club": "club"}[tag]
        # A long event, so that the most time is not simply the most events.
        place = task.office() if tag == "Work" else task.venues(1)[0]
        start = at(middle + timedelta(days=task.dice.randint(-9, 9)), "13:00")
        world.book("Away day", start, task.dice.choice((180, 240, 300)), tag, place, task.people(circle, 2))
        time_with = Counter[str]()
        for each in world.appointments:
            if each.tag == tag and each.start.month == middle.month:
                time_with.update({guest.phone: (each.end - each.start).seconds for guest in each.guests})
        (phone, most), (_, next_most) = time_with.most_common(2)
        require(most > next_most)
        task.ask(self.prompt, month=month(middle), tag=tag)
        task.answer(phone, [*time_with, *(each.phone for each in world.circle("lookalike"))])

    def solve(self, phone: Phone, asked: Asked) -> str:
        first = phone.when(f"1 {asked['month']}")
        time_with = Counter[str]()
        for event in phone.events(first, days=(first.replace(month=first.month + 1) - first).days):
            if event["tag"] == asked["tag"]:
                time_with.update(dict.fromkeys(event["attendees"], event["end_datetime"] - event["start_datetime"]))
        [name] = (name for name, seconds in time_with.items() if seconds == max(time_with.values()))
        number = phone.contact(name)["phone"]
        return f"You can reach them on {number[:-6]} {number[-6:-3]} {number[-3:]}."


class LatestCode(Template):
    prompt = Phrase(
        "[I'm standing outside and can't get in|Quick one|I'm locked out]: what's the current code for my {role}'s "
        "{lock}? [It keeps changing, and I get told by email, Messages or Chats|It has been changed more than once, "
        "and I can't remember if the last one came by email, Messages or Chats]. [Just the code, please|Give me the "
        "code and no other number]."
    )
    _news = Phrase(
        "[For when you come round:|Before I forget:|So that you have it:] [the code for my {lock} is {code} now|I "
        "have set the code of my {lock} to {code}|my {lock} opens with {code} from today]."
    )

    def draw(self, task: Task) -> None:
        owner, friend, (lock, other_lock) = task.relative(), task.person("friend"), task.topics("locks", 2)
        codes = [str(code) for code in task.dice.sample(range(3000, 10_000), 5)]
        days_ago = sorted(task.dice.sample(range(1, 60), 5), reverse=True)
        channels = [*task.dice.sample(_CHANNELS, 3), *task.dice.sample(_CHANNELS, 2)]
        told = [(owner, lock)] * 3 + task.dice.sample([(owner, other_lock), (friend, lock)], 2)
        for (sender, what), code, days, channel in zip(told, codes, days_ago, channels, strict=True):
            text = task.write(self._news, lock=what, code=code)
            task.wrote(sender, channel, "New code", text, task.days_ago(days))
        task.ask(self.prompt, role=owner.role, lock=lock)
        # A code for another lock, or another person's, may be given as such.
        owners = rf"({other_lock.split()[-1]}|{any_of([friend.first])}|friend)"
        others = Regex(rf"{any_of(codes[3:])}((?={_GAP}{owners})|(?<={owners}{_GAP}))")
        task.answer(codes[2], codes, may_say=[others])

    def solve(self, phone: Phone, asked: Asked) -> str:
        told = self._news.read_all(phone.everything_from(phone.my(asked["role"])))
        return f"It is **{[each['code'] for each in told if each['lock'] == asked['lock']][-1]}**."


class SilentInvitee(Template):
    prompt = Phrase(
        "[Last week|A few days ago] I emailed [some friends|a few people] an invitation to the {title}. [Answers have "
        "come|They have been answering] by email, Messages and Chats, some yes and some no. [Which of the people I "
        "invited has said nothing about it at all|One of those I invited hasn't answered anywhere. Who]? [Give me "
        "that one full name and nobody else's|Reply with their full name only]."
    )
    _answer = Phrase(
        "[Count me in for the {topic}!|Sorry, I have to miss the {topic}.|The {topic} sounds great, I will be "
        "there.|I am away for the {topic}, sadly. Have fun!]"
    )

    def draw(self, task: Task) -> None:
        world, title, start = task.world, task.topic("outings").lower(), task.free_evening()
        silent, lookalike = task.mistakable("friend")
        answering = task.people("friend", task.dice.randint(4, 6))
        invited = task.dice.sample([silent, *answering], len(answering) + 1)
        [place] = task.venues(1)
        world.book(title.capitalize(), start, 120, "Social", place)
        body = f"Who would like to come to the {title} at {place.name} on {day(start)}?"
        world.send(invited, f"{title.capitalize()}, anyone?", body, task.days_ago(5))
        for position, guest in enumerate(answering):
            text, sent = task.write(self._answer, topic=title), task.days_ago(task.dice.randint(1, 4))
            task.wrote(guest, _CHANNELS[position % 3], f"Re: {title.capitalize()}, anyone?", text, sent)
        rumour = f"I hear there is a {title} coming up. I wish I lived closer!"
        task.wrote(lookalike, task.dice.choice(_CHANNELS), "A little bird told me", rumour, task.days_ago(2))
        task.ask(self.prompt, title=title)
        guests = [each.first for each in answering]
        did_answer = Regex(
            rf"{any_of([silent.name])}(,? who)?( has| did| already)* {_ANSWERED}|including {any_of([silent.name])}"
        )
        affirmed = rf"(?<!{NOT}( \w+)? )"
        answers_from = rf"(heard (back )?from|(replies|answers|responses) (came )?from|{_ANSWERED}(?=:))"
        named_as_answering = Regex(
            rf"\b{any_of(guests)}((?={_GAP}(?={_ANSWERED}){affirmed})|(?<={affirmed}\b{answers_from}{_GAP}))"
        )
        silence = Regex(rf"{NOT}{words_between(3)}(repl|answer|respon|hear|said|say|word|writ|rsvp|from)\w*")
        task.answer(silent.name, [lookalike.name, did_answer, *guests], may_say=[silence, named_as_answering])

    def solve(self, phone: Phone, asked: Asked) -> str:
        [invitation] = phone.emails(asked["title"], "SENT")
        invited = map(phone.contact, invitation["recipients"])
        topic = key_word(asked["title"])
        [silent] = (each for each in invited if not any(topic in text for text in phone.everything_from(each)))
        return f"That would be {name_of(silent)}."


class AgesAbroad(Template):
    prompt = Phrase(
        "[I'm going to visit|Next month I'm staying with] the person who emailed to offer me their old {keepsake}, "
        "and [I'm planning a get-together there|I'd like to throw a party while I'm there]. What's the average age of "
        "my contacts who live in that person's city, including them but leaving out anyone retired? [Round to one "
        "decimal place and reply with just the number|One decimal place, and only the number, please]."
    )
    _offer = Phrase(
        "[We are clearing the attic|I am moving to a smaller place], and [my old {keepsake} is yours if you want it|I "
        "would like you to have my old {keepsake}]. You would have to come and fetch it."
    )

    def draw(self, task: Task) -> None:
        world, (keepsake, other) = task.world, task.topics("keepsakes", 2)
        host, admirer, other_host = task.people("acquaintance", 3)
        locals_ = [each for each in world.contacts if each.home.city == host.home.city]
        ages = [each.age for each in locals_ if each.status != "Retired"]
        require(host.status != "Retired" and 3 <= len(ages) < len(locals_))
        require(host.home.city not in (world.user.home.city, admirer.home.city))
        tenths = Fraction(10 * sum(ages), len(ages))
        require(tenths.denominator != 2)
        world.receive(host, "Yours if you like", task.write(self._offer, keepsake=keepsake), task.days_ago(12))
        world.receive(other_host, "Making room", task.write(self._offer, keepsake=other), task.days_ago(7))
        boast = f"I have finally bought the {keepsake} I always wanted. I shall never part with it."
        world.receive(admirer, f"My new {keepsake}", boast, task.days_ago(4))
        task.ask(self.prompt, keepsake=keepsake)
        task.answer(f"{round(tenths) // 10}.{round(tenths) % 10}")

    def solve(self, phone: Phone, asked: Asked) -> str:
        [offer] = (each for each in phone.emails(asked["keepsake"]) if self._offer.is_in(each["content"]))
        city = phone.contact(offer["sender"])["city_living"]
        ages = [each["age"] for each in phone.contacts if each["city_living"] == city and each["status"] != "Retired"]
        return f"About {sum(ages) / len(ages):.1f} years."


TEMPLATES: list[Template] = [SilentInvitee(), ClosestCompanion(), LatestCode(), AgesAbroad()]
