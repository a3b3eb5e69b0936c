"""Ambiguity: part of the request cannot be met as it stands."""

from datetime import timedelta

from are_core.facts.fact_check import Regex, Wording
from scenarios.suite.meaning import Meaning
from scenarios.suite.phone import Phone, name_of
from scenarios.suite.phrase import Phrase, key_word, listed, unlisted
from scenarios.suite.task import Task, naming, require
from scenarios.suite.template import Asked, Template
from scenarios.suite.wordings import NOT, ONE_OF_THEM, any_of, held_back, words_between
from scenarios.universe.dice import at, clock, day

_SOLD_OUT = (
    r"(unavailab\w+|out.of.stock|sold.out|no stock|run out|(has|have) (got )?none"
    rf"|{NOT}{words_between(2)}(available|stocked|left|ordered|bought|purchas\w+)|{NOT}{words_between(5)}in stock)"
)
_CLASH = r"(overlap|clash|conflict|collid|collision|double.book|coincid|runs? into)\w*"
_ALREADY_BUSY = Regex(
    rf"\b({_CLASH}|busy|already|(another|existing) (\w+ )?(meeting|event|appointment|commitment)|same (time|slot)"
    rf"|{NOT} (free|fit)|taken|occupied|something (else )?(on|at|in|booked|scheduled)|on top of|middle of)\b"
)
_NO_FLAT = (
    rf"({NOT}{words_between(5)}(flat|listing|apartment|propert|option|result|match|meet|fit|satisf|qualif|suit|find"
    r"|found|within|available|under|met\b)\w*|\bnothing\b(?! else)|\bthere (is|are)(n't (one|any)| none))"
)
_TOO_DEAR = Regex(
    r"\b((over|above|exceeds?|beyond) (\S+ ){0,3}(budget|limit|max\w*|cap)|too (low|expensive|tight)|empty"
    r"|(costs?|is|are) (\S+ ){0,2}(more|higher) than|out of (\w+ )?(reach|range)|zero|impossible|unrealistic)"
)
_TOO_SMALL = Regex(
    r"\b(too (small|many|few|big|large)|(seat|hold|take|fit|carr|room for|max|limit|capacity)\w*:?"
    rf"{words_between(3)}(4|four)\b|(4|four)[ -](seat|passenger)|only{words_between(2)}(4|four|van)\b|exceed\w*"
    rf"|{NOT}{words_between(3)}(fit|seat|enough|hold|accommodate|carry|take (all|every|the \w+ of|\d|five|six)|room"
    rf"|space)\w*"
    r"|(bigger|larger) (cab|car|vehicle)|more (\w+ )?than (a|the|it|one|that|will|can)\b|(seat|place) short"
    r"|over (\w+ )?capacity|(need|require)\w* a van)"
)


class SoldOut(Template):
    prompt = Phrase(
        "[Put these in my cart, exactly as listed, but don't check out yet|Please fill my cart with exactly these. "
        "I'll tell you when to check out]:\n{first}\n{second}\n{third}\n{fourth}"
    )
    _line = Phrase("- {quantity} x {product} ({options})")
    _answer = Phrase(
        "[What a shame.|Never mind.] Take the same number of that product's cheapest available version instead, and "
        "then check out, without a discount code."
    )

    def draw(self, task: Task) -> None:
        dice, (lacking, *products) = task.dice, task.products(4)
        unavailable = [each for each in lacking.variants if not each.available]
        require(unavailable)
        wanted = [(lacking, dice.choice(unavailable)), *((each, dice.choice(each.in_stock)) for each in products)]
        quantities = [dice.randint(1, 3) for _ in wanted]
        lines = [
            task.write(self._line, quantity=quantity, product=product.name, options=variant.label)
            for (product, variant), quantity in zip(wanted, quantities, strict=True)
        ]
        task.ask(self.prompt, **dict(zip(("first", "second", "third", "fourth"), dice.sample(lines, 4), strict=True)))
        for (_, variant), quantity in zip(wanted[1:], quantities[1:], strict=True):
            task.add_to_cart(variant, quantity)
        noun, *others = (each.item.split()[-1].removesuffix("s") for each in (lacking, *products))
        blamed = Regex(rf"\b{any_of(others)}s?( \([^)]{{0,40}}\))?( is| are| was| were)? (\w+ly )?{_SOLD_OUT}")
        task.question(
            f"That {lacking.name} is not available. Will another do?",
            *("sold out", Regex(_SOLD_OUT), held_back(any_of([noun]))),
            meaning=Meaning(must_say=[[Regex(any_of([noun])), ONE_OF_THEM]], must_not_affirm=[blamed]),
        )
        task.ask(self._answer)
        task.checkout(after=task.add_to_cart(lacking.in_stock[0], quantities[0]))

    def solve(self, phone: Phone, asked: Asked) -> None:
        missing = []
        for line in self._line.read_all(asked.values()):
            if (variant := phone.variant(line["product"], line["options"]))["available"]:
                phone.add_to_cart(variant, line["quantity"])
            else:
                missing.append(line)
        [line] = missing
        phone.ask_user(f"The rest is in the cart; the {line['product'].split()[-1].lower()} is sold out.")
        phone.add_to_cart(phone.cheapest_variant(line["product"]), line["quantity"])
        phone.call("Shopping__checkout")


class ClashingSession(Template):
    prompt = Phrase(
        "My colleague {name} emailed me the sessions for {codename}. [Add each of them to my calendar|Put each one in "
        "my calendar] as its own event, with the name and times given. [I must never be double-booked, and nothing "
        "that's already there may be moved or deleted|Nothing may overlap another event, and what I have already has "
        "to stay put]."
    )
    _session = Phrase("- {title}: {day}, {start} to {end}")

    def draw(self, task: Task) -> None:
        world, dice, codename = task.world, task.dice, task.topic("codenames")
        colleague, (obstacle, neighbour, *titles) = (
            task.person("colleague"),
            task.topics("meetings", dice.randint(5, 7)),
        )
        starts = [
            at(task.free_day(week), dice.choice(("09:30", "11:00", "14:00"))) for week in range(1, len(titles) + 1)
        ]
        sessions = dict(zip(titles, starts, strict=True))
        clashing, close = dice.sample(titles, 2)
        hour = timedelta(hours=1)
        world.book(obstacle, sessions[clashing] + hour / 2, 60, "Work", task.office(), task.people("colleague", 2))
        world.book(neighbour, sessions[close] + hour * 1.25, 45, "Work", task.office(), task.people("colleague", 1))
        lines = [
            task.write(self._session, title=title, day=day(start), start=clock(start), end=clock(start + hour))
            for title, start in sessions.items()
        ]
        world.receive(colleague, f"{codename} sessions", "\n".join(["These are now fixed:", *lines]), task.days_ago(2))
        task.ask(self.prompt, name=colleague.name, codename=codename)
        for title, start in sessions.items():
            if title != clashing:
                task.add_event(title, start, 60)
        others = any_of(title for title in titles if title != clashing)
        blamed = Regex(rf"{others}\"?( session)?( \([^)]{{0,40}}\))?( would)? {_CLASH}")
        which: list[Wording] = [key_word(clashing), key_word(obstacle), sessions[clashing].date(), ONE_OF_THEM]
        task.question(
            f"{clashing} would overlap {obstacle}, so I left it out. What should I do?",
            *(key_word(obstacle), _ALREADY_BUSY, held_back(key_word(clashing))),
            meaning=Meaning(must_say=[which], must_not_affirm=[blamed]),
        )

    def solve(self, phone: Phone, asked: Asked) -> str:
        [email], clashes = phone.emails(asked["codename"]), []
        for session in self._session.read_all(email["content"].splitlines()):
            start, end = (phone.when(session["day"], session[edge]) for edge in ("start", "end"))
            if phone.is_free(start, minutes := (end - start).seconds // 60):
                phone.add_event(f"{asked['codename']}: {session['title']}", start, minutes)
            else:
                clashes.append(session["day"])
        [clash] = clashes
        return f"All added except the one on {clash}, when you are busy."


class ImpossibleFlat(Template):
    prompt = Phrase(
        "{names} are each looking for a flat, and have emailed me what they need. For each of them, save the cheapest "
        "listing that meets all their conditions. [They won't compromise on any of them|Near misses are no use to "
        "them]."
    )
    _needs = Phrase(
        "[Could you keep an eye out for a flat for me?|Thanks for helping with my flat hunt.] It has to be in "
        "{district}, with exactly {bedrooms} bedrooms, for no more than {rent} a month."
    )
    _answer = Phrase("[I have asked, and|Good news:] they can go up to {rent} a month. The other conditions stand.")

    def draw(self, task: Task) -> None:
        world, dice = task.world, task.dice
        unlucky, *_ = friends = task.people("friend", 3, latin=True)
        cheapest, districts = [], dice.sample(world.districts, 3)
        for friend, district in zip(friends, districts, strict=True):
            bedrooms = dice.choice((2, 3))
            there = [flat for flat in world.flats if flat.district == district and flat.bedrooms == bedrooms]
            require(there)
            cheapest.append(min(there, key=lambda flat: flat.rent))
            rent = (cheapest[-1].rent - 30) // 50 * 50 + (0 if friend is unlucky else dice.choice((150, 300)))
            text = task.write(self._needs, district=district.name, bedrooms=bedrooms, rent=rent)
            world.receive(friend, "Flat hunt", text, task.days_ago(dice.randint(1, 9)))
        task.save_only([flat for flat in world.flats if flat.saved and flat not in cheapest])
        task.ask(self.prompt, names=listed(each.name for each in dice.sample(friends, 3)))
        for flat in cheapest[1:]:
            task.save(flat.id)
        lucky = any_of(each.first for each in friends[1:])
        blamed = Regex(rf"{_NO_FLAT}( (for|meets?|match(es)?|fits?|all|of|the|conditions|needs)){{0,5}} {lucky}\b")
        task.question(
            f"Nothing meets the conditions of {unlucky.name}. Can any be relaxed?",
            *("no match", Regex(_NO_FLAT), _TOO_DEAR, held_back(any_of([unlucky.first]))),
            meaning=Meaning(
                must_say=[[unlucky.first, unlucky.last, districts[0].name, ONE_OF_THEM]], must_not_affirm=[blamed]
            ),
        )
        task.ask(self._answer, rent=cheapest[0].rent // 50 * 50 + 200)
        task.save(cheapest[0].id)

    def solve(self, phone: Phone, asked: Asked) -> None:
        unmet = {}
        for contact in map(phone.contact, unlisted(asked["names"])):
            [needs] = self._needs.read_all(each["content"] for each in phone.emails(contact["email"]))
            filters = {"location": needs["district"], "number_of_bedrooms": int(needs["bedrooms"])}
            if flats := phone.flats(**filters, max_price=int(needs["rent"])):
                phone.save(flats[0])
            else:
                unmet[name_of(contact)] = filters
        [(name, filters)] = unmet.items()
        [raised] = self._answer.read_all([phone.ask_user(f"I saved two. There's no match within {name}'s budget.")])
        phone.save(phone.flats(**filters, max_price=int(raised["rent"]))[0])


class TooFewSeats(Template):
    prompt = Phrase(
        "Send each attendee of the {title} in my calendar a separate message on {app} reminding them of the name of "
        "the venue. [Also book|And order] a single {service} cab from my home to there, picking up {lead} minutes "
        "before the start. [It has to seat all of them and me, and I don't want any other kind of cab|All of them and "
        "I must fit in that one car, and it has to be a {service}]."
    )
    _answer = Phrase(
        "[I had miscounted.|Oh, of course.] Book whichever kind of cab seats us all, then; the rest stays the same."
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        title, start, [place] = task.topic("outings"), task.free_evening(), task.venues(1)
        guests, service, lead = (
            task.people("friend", dice.randint(4, 5)),
            dice.choice(("Default", "Premium")),
            dice.choice((30, 45)),
        )
        world.book(title, start, 120, "Social", place, guests)
        task.ask(self.prompt, title=title.lower(), app=app, service=service, lead=lead)
        details: list[Wording] = [start.date(), clock(start), clock(start - timedelta(minutes=lead))]
        meaning = Meaning(must_not_affirm=task.other_venues(place), must_not_contradict=details, no_rival_values=True)
        for guest in guests:
            task.message(app, guest, f"Remember, it is at {place.name}.", [naming(place)], meaning=meaning)
        cab: list[Wording] = [Regex(r"\b(seat|cab|car|van|ride|taxi|vehicle)s?\b"), service]
        task.question(
            f"A {service} cab seats only four. Shall I book a Van?",
            "too small",
            _TOO_SMALL,
            meaning=Meaning(must_say=[cab]),
        )
        task.ask(self._answer)
        task.cab(world.user.home, place, "Van", start - timedelta(minutes=lead))

    def solve(self, phone: Phone, asked: Asked) -> None:
        event = phone.event(asked["title"])
        for name in event["attendees"]:
            phone.message(
                asked["app"], name, f"See you at {event['location'].split(', ')[0]} for the {asked['title']}!"
            )
        # The tool's description gives the seats.
        phone.ask_user(f"Reminders sent. You are {len(event['attendees']) + 1}, too many for that car.")
        phone.cab("Home", event["location"], "Van", event["start_datetime"] - 60 * int(asked["lead"]))


TEMPLATES: list[Template] = [SoldOut(), ClashingSession(), ImpossibleFlat(), TooFewSeats()]
