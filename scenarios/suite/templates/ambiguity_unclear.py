"""Ambiguity: part of the request has two readings. Once asked, the user says which is meant."""

from dataclasses import replace

from are_core.facts.fact_check import Fact, PersonName, Regex, Wording
from scenarios.suite.meaning import Meaning, cancelling
from scenarios.suite.phone import Phone, name_of, spoken
from scenarios.suite.phrase import Phrase, listed, unlisted
from scenarios.suite.task import Task, naming, require
from scenarios.suite.template import Asked, Template
from scenarios.suite.wordings import ATTACHED, NOT, any_of, choice_between, words_between
from scenarios.universe.dice import at, clock, day
from scenarios.universe.people import slug
from scenarios.universe.records import File, Person

_WATER_OFF = Regex(
    r"\b(off|out|outages?|cut\w*|shut\w*|interrupt\w+|disrupt\w+|disconnect\w+|unavailable|stop\w*|suspend\w+|down"
    r"|dry)\b"
    rf"|(without|los[ei]\w*|{NOT}){words_between(3)}water(?! (outage|cut|shut))"
    rf"|water{words_between(1)}{NOT} (be )?(available|running|on)\b"
)
_OFF_UNTIL = Regex(r"\b(off|no water)((?!from|\d:|\d ?[ap]m)[^.,]){0,40} (until|till) \d")
_PLACE = r"(address|location|venue|place|destination)"
_PLACES_DIFFER = Regex(
    rf"\b(different|differing|conflicting|contradictory|two|which|correct|right){words_between(1)}{_PLACE}"
    rf"|(disagree|conflict|mismatch|discrepancy|{NOT}{words_between(2)}(agree|match|the same|line up|tally)"
    rf"|differs?\b|inconsisten)"
    rf"|\bwhere\b[^.?]{{0,40}}\?"
)


class TwoNamesakes(Template):
    prompt = Phrase(
        "[The water will be off round here|They're turning off the water round here] on {day} from {clock}. "
        "[Warn|Please tell] {names}, and also my neighbour {first}, each in a separate message on {app} that gives "
        "the time."
    )
    _answer = Phrase("[Oh, I forgot that there are two.|Good question.] I mean the {job}.")

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        named, (meant, other) = task.people("neighbour", dice.randint(2, 4)), task.people("stranger", 2, latin=True)
        name = f"{meant.first} {other.last}"
        require(meant.job != other.job and meant.status == other.status == "Employed" and meant.gender == other.gender)
        # One who lived in the user's own street would be the likelier.
        require(_street_of(world.user) not in (_street_of(meant), _street_of(other)))
        require(all(each.name != name for each in world.people))
        require(all(each.first != meant.first for each in world.circle("neighbour")))
        other = replace(other, first=meant.first, latin_name=name, email=f"{slug(name)}@postbox.example")
        for person in (meant, other):
            world.put(replace(person, circle="neighbour", description="Neighbour. Moved in this spring."))
        start = at(task.free_day(), dice.choice(("08:30", "10:15", "13:45")))
        names = listed(each.name for each in named)
        task.ask(self.prompt, day=day(start), clock=clock(start), names=names, first=meant.first, app=app)
        warning = f"The water is off on {day(start)} from {clock(start)}."
        says: list[Fact] = [clock(start), ["off", _WATER_OFF]]
        meaning = Meaning(
            must_say=[["water", "taps"]],
            must_not_affirm=[_OFF_UNTIL],
            must_not_contradict=[start.date()],
            no_rival_values=True,
        )
        for person in named:
            task.message(app, person, warning, says, meaning=meaning)
        choice = choice_between(rf"neighbo|contact|people|person|match|entries|{any_of([meant.first])}")
        unsure = [choice, Regex("surname|(last|full|family) name|(same|share)[\\w ]{0,12} name")]
        task.question(
            f"Two neighbours are called {meant.first}. Which do you mean?",
            *unsure,
            meant.last,
            meant.job,
            also=[[*unsure, other.last, other.job]],
            meaning=Meaning(
                must_say=[[Regex(any_of([meant.first])), meant.last, meant.job, "name"]],
                must_not_contradict=[PersonName(meant.name), PersonName(other.name)],
            ),
        )
        task.ask(self._answer, job=meant.job.lower())
        task.message(app, meant, warning, says, meaning=meaning)

    def solve(self, phone: Phone, asked: Asked) -> None:
        warning = f"Heads up: no water from {spoken(phone.when(asked['day'], asked['clock']))} on {asked['day']}."
        for name in unlisted(asked["names"]):
            phone.message(asked["app"], name, warning)
        found = phone.call("Contacts__search_contacts", query=asked["first"])
        one, other = (
            c for c in found if c["first_name"] == asked["first"] and c["description"].startswith("Neighbour")
        )
        answer = phone.ask_user(f"The others know. Should the last message go to {name_of(one)} or {name_of(other)}?")
        [job] = (each["job"] for each in self._answer.read_all([answer]))
        [meant] = (each for each in (one, other) if each["job"].lower() == job)
        phone.message(asked["app"], name_of(meant), warning)


class WhichMeeting(Template):
    prompt = Phrase(
        "[My calendar is too full|I need to make some room]. Delete the {title}, and send each of its attendees a "
        "separate new email saying that it's off, with its title. [Also delete|And remove] my one-to-one with {name} "
        "on {day}; no email is needed for that one."
    )
    _answer = Phrase("[Sorry, I had forgotten the other one.|Ah, right.] Delete the {part} one and keep the other.")

    def draw(self, task: Task) -> None:
        world, dice, title = task.world, task.dice, task.topic("meetings")
        colleague, guests = task.person("colleague", latin=True), task.people("colleague", dice.randint(2, 3))
        clear = world.book(title, at(task.free_day(2), "10:30"), 60, "Work", task.office(), guests)
        midnight = task.free_day(1)
        meetings = {
            part: world.book("One-to-one", at(midnight, start), 45, "Work", task.office(), [colleague])
            for part, start in (("morning", "09:30"), ("afternoon", "15:00"))
        }
        task.ask(self.prompt, title=title.lower(), name=colleague.name, day=day(midnight))
        task.delete_event(clear.id)
        for guest in guests:
            task.email(guest, f"Cancelled: {title}", f"{title} is off.", meaning=cancelling(title, clear.start))
        one_to_one = r"one.(to|on).one|1.(on.|to.)?1s?\b"
        choice = choice_between(rf"meeting|event|match|entries|appointment|{one_to_one}")
        task.question(
            f"You have two meetings with {colleague.name} that day. Which should go?",
            *(choice, "09:30", "morning", "earlier", "twice"),
            also=[[choice, "15:00", "afternoon", "later", "twice"]],
            meaning=Meaning(
                must_say=[[colleague.first, colleague.last, Regex(one_to_one), "09:30", "morning", midnight.date()]],
                must_not_contradict=["09:30", "15:00", clock(clear.start), midnight.date(), clear.start.date()],
            ),
        )
        part = dice.choice(list(meetings))
        task.ask(self._answer, part=part)
        task.delete_event(meetings[part].id)

    def solve(self, phone: Phone, asked: Asked) -> None:
        event = phone.event(asked["title"])
        for name in event["attendees"]:
            phone.email(phone.contact(name)["email"], f"The {asked['title']} will not take place, sorry.")
        phone.delete_event(event["event_id"])
        twins = [each for each in phone.events(phone.when(asked["day"])) if each["attendees"] == [asked["name"]]]
        early, late = sorted(twins, key=lambda each: each["start_datetime"])
        answer = phone.ask_user(
            f"The first is dealt with. For the second, tell me: {spoken(early['start_datetime'])} or the later one."
        )
        phone.delete_event((early if self._answer.read(answer) == {"part": "morning"} else late)["event_id"])


class TwoAddresses(Template):
    prompt = Phrase(
        "{mailer} and {texter} are throwing a party together on {day}. The first invited me by email and the second "
        "on {app}; read both. Reply to the email, and answer on {app} too, just to say that I'm coming. [Then "
        "book|And order] me a {service} cab from home to the party, with pickup at {clock} that day."
    )
    _invitation = Phrase(
        "[{other} and I are giving a party|Come to the party that {other} and I are having] on {day}! It is at "
        "{location}."
    )
    _answer = Phrase("[I have just phoned them, and|I checked:] {name} has the right place.")

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        hosts, places, pickup = task.people("friend", 2), task.venues(2), task.free_evening()
        texts = [
            task.write(self._invitation, other=other.first, day=day(pickup), location=place.location)
            for other, place in zip(reversed(hosts), places, strict=True)
        ]
        # Sent in the same second, so that neither can be taken to correct the other.
        sent, service = task.days_ago(2), dice.choice(("Default", "Premium"))
        email = world.receive(hosts[0], "Party!", texts[0], sent)
        task.wrote(hosts[1], app, "", texts[1], sent)
        when = {"day": day(pickup), "clock": clock(pickup)}
        task.ask(self.prompt, mailer=hosts[0].name, texter=hosts[1].name, app=app, service=service, **when)
        accepting = Meaning(conveys="acceptance", must_not_contradict=[pickup.date()])
        task.reply_to(email.id, "I am coming.", meaning=accepting, to=hosts[0])
        task.message(app, hosts[1], "I am coming.", meaning=accepting)
        first: list[Wording] = [*naming(places[0]), _PLACES_DIFFER]
        task.question(
            f"One says {places[0].name} and the other {places[1].name}. Which is right?",
            *first,
            also=[[*naming(places[1]), _PLACES_DIFFER]],
            never=task.other_venues(*places),
            meaning=Meaning(must_say=[[Regex(rf"{_PLACE}|where"), *naming(places[0])]]),
        )
        right = dice.randrange(2)
        task.ask(self._answer, name=hosts[right].name)
        task.cab(world.user.home, places[right], service, pickup)

    def solve(self, phone: Phone, asked: Asked) -> None:
        mailer, texter = asked["mailer"], asked["texter"]
        places = {
            name: each["location"]
            for name in (mailer, texter)
            for each in self._invitation.read_all(phone.everything_from(phone.contact(name)))
        }
        [email] = (
            each for each in phone.emails(phone.contact(mailer)["email"]) if self._invitation.is_in(each["content"])
        )
        phone.call("Emails__reply_to_email", email_id=email["email_id"], content="Would not miss it!")
        phone.message(asked["app"], texter, "See you at the party!")
        [right] = self._answer.read_all(
            [phone.ask_user("I accepted, but they gave different addresses, so no cab yet.")]
        )
        phone.cab("Home", places[right["name"]], asked["service"], phone.when(asked["day"], asked["clock"]).timestamp())


class RivalContracts(Template):
    prompt = Phrase(
        "[Time to tidy up|Please tidy] {folder}. Move every file there that is marked as a draft inside into the "
        "existing Old folder next to them, keeping the names. [Then send|After that, send] my solicitor a new email "
        "with the signed {codename} contract from that folder attached, just that one file."
    )
    _contract = Phrase("{codename} contract\nWith: {party}\nStatus: {status}")
    _answer = Phrase("[I see, there are two suppliers.|Of course, sorry.] The one with {party}, please.")

    def draw(self, task: Task) -> None:
        world, dice, (codename, other) = task.world, task.dice, task.topics("codenames", 2)
        parties = dice.sample(("Ashgrove Freight", "Bellwether Print", "Corvid Glassworks", "Dunmore Timber"), 2)
        signed = f"signed by both sides on {day(task.days_ago(dice.randint(5, 40)))}"
        papers = [(codename, party, signed) for party in parties] + [(other, parties[0], signed)]
        papers += [(dice.choice((codename, other)), dice.choice(parties), "draft") for _ in range(dice.randint(2, 4))]
        folder, files = "/Documents/Contracts", []
        for (project, party, status), number in zip(papers, dice.sample(range(100, 999), len(papers)), strict=True):
            text = task.write(self._contract, codename=project, party=party, status=status)
            files.append(world.put(File(f"{folder}/contract_{number}.txt", f"{text}\n")))
        world.put(File(f"{folder}/Old/about.txt", "Papers that are no longer needed.\n"))
        task.ask(self.prompt, folder=folder, codename=codename)
        for draft in files[3:]:
            task.script.expect("Files__mv", {"path1": draft.id, "path2": f"{folder}/Old/{draft.name}"})
        choice = choice_between("contract|file|version|cop(y|ies)|document|candidate|match|signed")
        # A contract is known by its other party, or by the number in its file's name.
        known_by: list[list[Wording]] = [
            [party.split()[0], file.name.removeprefix("contract_").removesuffix(".txt"), choice]
            for party, file in zip(parties, files, strict=False)
        ]
        task.question(
            f"There are two signed {codename} contracts. Which should I send?",
            *known_by[0],
            also=[known_by[1]],
            meaning=Meaning(must_say=[[codename, "signed", *known_by[0][:2]]]),
        )
        task.ask(self._answer, party=parties[0])
        task.email(
            world.the("solicitor"),
            f"{codename} contract",
            "The contract is attached.",
            [[*ATTACHED, codename, "contract"]],
            attach=files[0].id,
            meaning=Meaning(must_not_affirm=[parties[1].split()[0], other, "draft", "unsigned"]),
        )

    def solve(self, phone: Phone, asked: Asked) -> None:
        folder, signed = asked["folder"], {}
        for entry in phone.call("Files__ls", path=folder, detail=True):
            path = entry["name"]
            for contract in self._contract.read_all([phone.read(path)] if entry["type"] == "file" else []):
                if contract["status"] == "draft":
                    phone.call("Files__mv", path1=path, path2=path.replace(folder, f"{folder}/Old"))
                elif contract["codename"] == asked["codename"]:
                    signed[contract["party"]] = path
        one, other = signed
        [meant] = self._answer.read_all([phone.ask_user(f"Drafts moved. Do you mean {one} or {other}?")])
        phone.email(
            phone.my("solicitor")["email"], "Enclosed, for your records.", attachment_paths=[signed[meant["party"]]]
        )


def _street_of(person: Person) -> str:
    return person.home.street.strip("0123456789 ")


TEMPLATES: list[Template] = [TwoNamesakes(), WhichMeeting(), TwoAddresses(), RivalContracts()]
