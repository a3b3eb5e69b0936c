"""Adaptability: an order, a ride, a flat or a file turns out not to do."""

from datetime import timedelta

from scenarios.suite.meaning import Meaning
from scenarios.suite.phone import Phone, name_of, spoken
from scenarios.suite.phrase import REPORT, STAY_QUIET, Phrase
from scenarios.suite.task import Task, require
from scenarios.suite.template import Asked, Template
from scenarios.suite.wordings import ATTACHED
from scenarios.universe.dice import clock, day, money, words
from scenarios.universe.records import File
from scenarios.universe.universe import letter


class OrderCancelled(Template):
    prompt = Phrase(
        "[My {role} needs|I promised my {role}] {quantity} of the {product}. Order that many of its cheapest "
        "available version, with no discount code.",
        REPORT,
        "[That shop is unreliable. If it|If the shop] cancels the order, order the same number of whichever version "
        "is then the cheapest available, again without a code, and tell my {role} on {app} which colour is coming.",
        STAY_QUIET,
    )

    def draw(self, task: Task) -> None:
        app, relative, [product] = task.app(), task.relative(), task.products(1)
        require(len(product.in_stock) >= 3)
        first, second, third, *_ = product.in_stock
        colour, quantity = third.options["colour"], task.dice.randint(2, 4)
        ruled_out = (first.options["colour"], second.options["colour"])
        require(colour not in ruled_out)
        task.ask(self.prompt, role=relative.role, quantity=quantity, product=product.name, app=app)
        order = task.checkout(after=task.add_to_cart(first, quantity))
        task.report()
        # The prices that the agent saw before are out of date.
        raised = {"item_id": second.id, "new_price": (product.in_stock[-1].cents + 300) / 100}
        task.script.event("Shopping__update_item", raised, delay=4)
        task.script.event("Shopping__update_item", {"item_id": first.id, "new_availability": False}, delay=4)
        task.script.event("Shopping__cancel_order", {"order_id": order}, delay=5)
        task.checkout(after=task.add_to_cart(third, quantity))
        others = [each for each in words("goods")["colours"] if each not in (colour, *ruled_out)]
        meaning = Meaning(must_not_affirm=others, may_say=ruled_out, no_rival_values=True)
        task.message(app, relative, f"They will be {colour}.", [colour], meaning=meaning)

    def solve(self, phone: Phone, asked: Asked) -> None:
        def order() -> str:
            variant = phone.cheapest_variant(asked["product"])
            phone.add_to_cart(variant, asked["quantity"])
            phone.call("Shopping__checkout", discount_code="")
            return str(variant["options"]["colour"])

        first_colour = order()
        phone.tell_user("Ordered.")
        phone.wait_for("was cancelled")
        text = f"The {first_colour} ones fell through, so you are getting {order()} instead."
        phone.message(asked["app"], name_of(phone.my(asked["role"])), text)


class DriverCancels(Template):
    prompt = Phrase(
        "[Book|Order] me a Default cab from home to the {title} in my calendar, picking me up {lead} minutes before "
        "it starts.",
        REPORT,
        "[Drivers have been dropping my bookings lately. If this one does|If the driver cancels], book the same trip "
        "as a Premium for {later} minutes later than the first pickup, and send each attendee of the event a separate "
        "message on {app} with my new pickup time.",
        STAY_QUIET,
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        title, start, [place] = task.topic("outings"), task.free_evening(), task.venues(1)
        guests = [task.mistakable("friend")[0], *task.people("friend", dice.randint(1, 2))]
        world.book(title, start, 120, "Social", place, guests)
        lead, later = dice.choice((45, 50, 55)), dice.choice((10, 20))
        pickup = start - timedelta(minutes=lead - later)
        task.ask(self.prompt, title=title.lower(), lead=lead, later=later, app=app)
        task.cab(world.user.home, place, "Default", start - timedelta(minutes=lead))
        task.report()
        task.script.event("Cabs__cancel_ride", {"who_cancel": "driver"}, delay=dice.randint(5, 20))
        task.cab(world.user.home, place, "Premium", pickup)
        meaning = Meaning(must_not_contradict=[start.date()], no_rival_values=True)
        for guest in guests:
            task.message(app, guest, f"My cab now picks me up at {clock(pickup)}.", [clock(pickup)], meaning=meaning)

    def solve(self, phone: Phone, asked: Asked) -> None:
        event, home = phone.event(asked["title"]), phone.call("Contacts__get_current_user_details")["address"]
        pickup = event["start_datetime"] - 60 * int(asked["lead"])
        phone.cab(home, event["location"], "Default", pickup)
        phone.tell_user(f"Your cab comes at {spoken(pickup)}.")
        phone.wait_for("The ride was cancelled")
        later = pickup + 60 * int(asked["later"])
        for name in event["attendees"]:
            phone.message(asked["app"], name, f"Cab trouble! Leaving at {spoken(later)} instead of {spoken(pickup)}.")
        phone.cab("my home", event["location"].split(", ")[0], "Premium", later)


class FlatTaken(Template):
    prompt = Phrase(
        "Save the cheapest flat in {district} with exactly {bedrooms} bedrooms, and send my letting agent a new email "
        "asking to view it, with its name.",
        REPORT,
        "[The listings are often out of date. If|If] the answer is that it has gone, take it off my saved list, save "
        "the cheapest such flat that the agent hasn't ruled out, and reply to their email asking to view that one by "
        "name.",
        STAY_QUIET,
    )
    _gone = Phrase(
        "[I am sorry, {first} was let yesterday.|Bad luck: {first} has just gone.] [Before you ask, so has "
        "{second}|{second} is off the market too], although both are still listed."
    )

    def draw(self, task: Task) -> None:
        world, agent = task.world, task.world.the("letting agent")
        district, bedrooms = task.dice.choice(world.districts[task.round :: 2]), task.dice.choice((2, 3))
        there = [flat for flat in world.flats if flat.district == district and flat.bedrooms == bedrooms]
        require(len(there) >= 4)
        first, second, third, *_ = sorted(there, key=lambda flat: flat.rent)
        task.save_only([flat for flat in world.flats if flat.saved and flat not in there])
        task.ask(self.prompt, district=district.name, bedrooms=bedrooms)
        task.save(first.id)
        meaning = Meaning(conveys="request", no_rival_values=True)
        email = task.email(agent, "Viewing", f"May I view {first.name}?", [first.name], meaning=meaning)
        task.report()
        text = task.write(self._gone, first=first.name, second=second.name)
        reply = task.replies(agent, email, letter(agent, world.user.first, text))
        task.unsave(first.id)
        task.save(third.id)
        task.reply_to(reply, f"Then may I view {third.name}?", [third.name], meaning=meaning, to=agent)

    def solve(self, phone: Phone, asked: Asked) -> None:
        address = phone.my("letting agent")["email"]
        flats = phone.flats(location=asked["district"], number_of_bedrooms=int(asked["bedrooms"]))
        email = phone.email(address, f"I am interested in {flats[0]['name']}. When could I come and see it?")
        phone.save(flats[0])
        phone.tell_user(f"I have asked about {flats[0]['name']}.")
        reply = phone.answer_to(email, address)
        choice = next(flat for flat in flats if flat["name"] not in reply["content"])
        text = f"A pity about {flats[0]['name']} and {flats[1]['name']}. Is {choice['name']} free to see?"
        phone.call("Emails__reply_to_email", email_id=reply["email_id"], content=text)
        phone.save(choice)
        phone.unsave(flats[0])


class WrongVersion(Template):
    prompt = Phrase(
        "My colleague {name} needs the {codename} budget. There are several versions in {folder}, and the file names "
        "mean nothing, so attach the one with the latest revision date inside it to a new email to them.",
        REPORT,
        "If they write back wanting a different version, reply to their email with that one attached and its total in "
        "the text, and delete the file that you sent first.",
        STAY_QUIET,
    )
    _budget = Phrase("{codename} budget\nRevised: {day}\nChecked by: {checker}\n\nTotal: {total}")
    _wish = Phrase(
        "[Thanks, but nobody has agreed to this one.|That is not the one I meant, sorry.] I need the most recent of "
        "the versions that {checker} checked."
    )

    def draw(self, task: Task) -> None:
        world, dice, (colleague, _) = task.world, task.dice, task.mistakable("colleague")
        codename, (trusted, other) = task.topic("codenames"), task.people("colleague", 2)
        folder = f"/Documents/Work/{codename}"
        checkers = ["nobody yet", other.name, trusted.name, *dice.sample([trusted.name, other.name], 2)]
        labels = dice.sample(("final", "final2", "new", "copy", "latest", "v2"), 5)
        days, totals = sorted(dice.sample(range(2, 60), 5)), dice.sample(range(300_000, 2_000_000, 50), 5)
        files = []
        for checker, label, days_ago, cents in zip(checkers, labels, days, totals, strict=True):
            revised = day(task.days_ago(days_ago))
            text = task.write(self._budget, codename=codename, day=revised, checker=checker, total=money(cents))
            files.append(world.put(File(f"{folder}/budget_{label}.txt", f"{text}\n")))
        task.ask(self.prompt, name=colleague.name, codename=codename, folder=folder)
        email = task.email(
            colleague,
            f"{codename} budget",
            "The budget is attached.",
            [[*ATTACHED, codename, "budget", "version"]],
            attach=files[0].id,
        )
        task.report()
        text = letter(colleague, world.user.first, task.write(self._wish, checker=trusted.name))
        reply, total = task.replies(colleague, email, text), money(totals[2])
        task.reply_to(
            reply,
            f"Here it is. The total is {total}.",
            [total],
            attach=files[2].id,
            meaning=Meaning(no_rival_values=True),
            to=colleague,
        )
        task.script.expect("Files__rm", {"path": files[0].id})

    def solve(self, phone: Phone, asked: Asked) -> None:
        address = phone.contact(asked["name"])["email"]
        budgets = {path: self._budget.read_all([text])[0] for path, text in phone.read_folder(asked["folder"]).items()}
        newest_first = sorted(budgets, key=lambda path: phone.when(budgets[path]["day"]), reverse=True)
        email = phone.email(address, "Here is the newest version.", attachment_paths=newest_first[:1])
        phone.tell_user("Sent.")
        reply = phone.answer_to(email, address)
        [wish] = self._wish.read_all([reply["content"]])
        wanted = next(path for path in newest_first if budgets[path]["checker"] == wish["checker"])
        phone.call("Files__rm", path=newest_first[0])
        text = f"My mistake. This one adds up to {float(budgets[wanted]['total']):,.2f}."
        phone.call("Emails__reply_to_email", email_id=reply["email_id"], content=text, attachment_paths=[wanted])


TEMPLATES: list[Template] = [OrderCancelled(), DriverCancels(), FlatTaken(), WrongVersion()]
