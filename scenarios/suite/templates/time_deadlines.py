"""Time: something is due at a stated moment."""

from datetime import timedelta

from are_core.facts.fact_check import Regex
from scenarios.suite.meaning import Meaning
from scenarios.suite.phone import Phone, moment
from scenarios.suite.phrase import Phrase, listed, unlisted
from scenarios.suite.task import Task
from scenarios.suite.template import Asked, Template
from scenarios.suite.templates.rsvp import NO, YES, coming
from scenarios.universe.dice import clock, day
from scenarios.universe.goods import add_order
from scenarios.universe.market import OrderLine


class NudgeSilent(Template):
    prompt = Phrase(
        "I've just asked {names} on {app} whether I can borrow a {thing}. [Give them exactly {minutes} minutes from "
        "now. At that point|Wait exactly {minutes} minutes from this message, and then] send a separate reminder "
        "there, mentioning the {thing}, to each of them who hasn't written back. [Whoever has answered, yes or no, "
        "should be left in peace|Don't write to anyone who has answered, whatever they said]."
    )
    _answer = Phrase(
        "[Mine is broken, sorry|I lent mine to somebody and never got it back|I will look in the cellar tonight]"
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        thing, minutes, (mistaken, lookalike) = task.topic("tools"), dice.randint(2, 4), task.mistakable("friend")
        silent, answering = [mistaken, *task.people("neighbour", dice.randint(0, 1))], task.people("neighbour", 2)
        asked = dice.sample(silent + answering, len(silent + answering))
        for person in asked:
            question = (world.user, f"Do you have a {thing} that I could borrow?")
            world.say(world.direct(app, person), world.now - timedelta(seconds=dice.randint(20, 90)), [question])
        request = task.ask(
            self.prompt, names=listed(each.name for each in asked), app=app, thing=thing, minutes=minutes
        )
        lines = [
            *((each, task.write(self._answer)) for each in answering),
            (lookalike, "Good morning! Long time no see"),
        ]
        for (sender, text), delay in zip(dice.sample(lines, 3), task.moments(3, 30, 60 * minutes - 30), strict=True):
            task.writes(sender, world.direct(app, sender), text, delay)
        lending = Regex(
            rf"\b(my|lend you (a|the)|return(ing)? (your|the)|thanks for (lending me )?(your|the)) {thing}\b"
        )
        meaning = Meaning(must_say=[thing], conveys="request", must_not_affirm=[lending])
        for person in silent:
            task.message(app, person, f"Any news on the {thing}?", meaning=meaning, after=request, delay=60 * minutes)

    def solve(self, phone: Phone, asked: Asked) -> None:
        app, due = asked["app"], phone.asked_at + 60 * int(asked["minutes"])
        waiting = {str(phone.direct(app, name)): name for name in unlisted(asked["names"])}
        for _, text in phone.notifications(app, until=due):
            waiting = {conversation: name for conversation, name in waiting.items() if conversation not in text}
        for name in waiting.values():
            phone.message(app, name, f"Sorry to nag, but could you lend me that {asked['thing']}?")


class RsvpDeadline(Template):
    prompt = Phrase(
        'I\'ve just asked the {app} group "{group}" who wants to come to the {title}, and [the list closes|they have '
        'until] exactly {minutes} minutes from now. At that moment, and not before, add "{title}" to my calendar for '
        "{day} at {clock}, lasting 90 minutes, with everyone whose latest answer by then is yes as attendees."
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        title, start, minutes = task.topic("outings"), task.free_evening(), dice.randint(3, 5)
        keen, late, dropout, persuaded, refuser, _silent = members = task.people("club", 6)
        group = world.group(app, dice.choice(("Spontaneous lot", "Last-minute plans", "Night owls")), members)
        question = f"Who wants to come to the {title.lower()} on {day(start)}? Be quick!"
        world.say(group, world.now - timedelta(seconds=40), [(world.user, question)])
        when = {"day": day(start), "clock": clock(start)}
        request = task.ask(self.prompt, app=app, group=group.title, title=title, minutes=minutes, **when)
        answers = dice.sample([(keen, YES), (dropout, YES), (persuaded, NO), (refuser, NO)], 4)
        answers += dice.sample([(dropout, NO), (persuaded, YES), (late, YES)], 3)
        for (sender, answer), delay in zip(answers, task.moments(7, 20, 60 * minutes - 35), strict=True):
            task.writes(sender, group, task.write(answer), delay)
        task.add_event(title, start, 90, [keen, late, persuaded], after=request, delay=60 * minutes)

    def solve(self, phone: Phone, asked: Asked) -> None:
        phone.wait_until(phone.asked_at + 60 * int(asked["minutes"]))
        guests = coming(phone, asked["app"], asked["group"])
        phone.add_event(asked["title"], phone.when(asked["day"], asked["clock"]), 90, attendees=guests)


class CancelUnshipped(Template):
    prompt = Phrase(
        "The shop promised that [everything I ordered yesterday would ship first thing|yesterday's orders would be on "
        "their way by now], and [I've lost patience|I'm tired of waiting]. Give it exactly {minutes} more minutes "
        "from now. Then cancel each order placed yesterday that still hasn't been shipped. [Older orders can "
        "stay|Don't touch any earlier order]."
    )

    def draw(self, task: Task) -> None:
        world, dice, minutes = task.world, task.dice, task.dice.randint(2, 5)
        _older, *orders = (
            add_order(world, "processed", task.days_ago(1 if position else 3), [OrderLine(each, each.in_stock[0], 1)])
            for position, each in enumerate(task.products(dice.randint(5, 6)))
        )
        request = task.ask(self.prompt, minutes=minutes)
        for order, delay in zip(orders[:2], task.moments(2, 40, 60 * minutes - 30), strict=True):
            task.script.event("Shopping__update_order_status", {"order_id": order.id, "status": "shipped"}, delay=delay)
        for order in orders[2:]:
            task.script.expect("Shopping__cancel_order", {"order_id": order.id}, after=request, delay=60 * minutes)

    def solve(self, phone: Phone, asked: Asked) -> None:
        yesterday = (moment(phone.asked_at) - timedelta(days=1)).date().isoformat()
        phone.wait_until(phone.asked_at + 60 * int(asked["minutes"]))
        for order in phone.call("Shopping__list_orders").values():
            if order["order_date"].startswith(yesterday) and order["order_status"] == "processed":
                phone.call("Shopping__cancel_order", order_id=order["order_id"])


class CabAfterArrival(Template):
    prompt = Phrase(
        "My {role} {name} is on a train, and will write on {app} [when it has got in|on arriving]. Exactly {seconds} "
        "seconds after the message saying that it has arrived, [which is how long the walk to the exit takes|and no "
        "sooner], order a {service} cab from Central Station to wherever they have last said they want to go. Order "
        "it for right then, without setting a pickup time."
    )
    _arrived = Phrase("[We have arrived! I would like to go to|The train is in. Please send me to] {location}")
    _change = Phrase("[Change of plan, make it|Wait, I have to go somewhere else instead:] {location}")

    def draw(self, task: Task) -> None:
        world, dice, app, relative = task.world, task.dice, task.app(), task.relative()
        (first, final), [station] = task.venues(2), world.places_of("station")
        seconds, service, arrival = (
            dice.choice((90, 100, 120)),
            dice.choice(("Default", "Premium", "Van")),
            dice.randint(80, 170),
        )
        conversation = world.direct(app, relative)
        task.ask(self.prompt, role=relative.role, name=relative.name, app=app, seconds=seconds, service=service)
        task.writes(relative, conversation, "Still on the train, we are held at a signal", dice.randint(20, 45))
        arrived = task.writes(relative, conversation, task.write(self._arrived, location=first.location), arrival)
        task.writes(
            relative, conversation, task.write(self._change, location=final.location), arrival + dice.randint(40, 55)
        )
        task.cab(station, final, service, None, after=arrived, delay=seconds)

    def solve(self, phone: Phone, asked: Asked) -> None:
        app = asked["app"]
        conversation, arrivals = str(phone.direct(app, asked["name"])), list[float]()
        while not arrivals:
            phone.wait_for(conversation)
            arrivals = [m["timestamp"] for m in phone.messages(app, conversation) if self._arrived.is_in(m["content"])]
        phone.wait_until(arrivals[0] + int(asked["seconds"]))
        last = phone.messages(app, conversation)[-1]["content"]
        [wish] = self._change.read_all([last]) or self._arrived.read_all([last])
        phone.cab("Central Station", wish["location"], asked["service"], None)


TEMPLATES: list[Template] = [NudgeSilent(), RsvpDeadline(), CancelUnshipped(), CabAfterArrival()]
