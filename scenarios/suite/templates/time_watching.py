"""Time: watching for something, and reacting before it is too late."""

from scenarios.suite.meaning import Meaning
from scenarios.suite.phone import Phone
from scenarios.suite.phrase import Phrase
from scenarios.suite.task import Task, require, within
from scenarios.suite.template import Asked, Template
from scenarios.universe.dice import money, words
from scenarios.universe.goods import flat_names
from scenarios.universe.records import File
from scenarios.universe.universe import letter

_POLL_SECONDS = 20


class ForwardArrivals(Template):
    prompt = Phrase(
        "[I'm about to go into a call|I'll be away from my phone]. For the next five minutes, whenever a new email "
        "about {codename} arrives from my colleague {sender}, forward it to my colleague {recipient} within {seconds} "
        "seconds. [Nothing else should be forwarded|Don't forward anything else, or anything that's already in my "
        "inbox]."
    )
    _letters = (
        ("{codename}: signed", "The {codename} contract has just come back signed."),
        ("One more thing", "The {codename} delivery will come to the side entrance."),
        ("{codename} timetable", "We can begin a week earlier than planned."),
        ("Just heard", "The client has doubled the {codename} order."),
    )

    def draw(self, task: Task) -> None:
        world, dice, seconds = task.world, task.dice, task.dice.choice((45, 60))
        (codename, other), (sender, lookalike) = task.topics("codenames", 2), task.mistakable("colleague")
        recipient = task.person("colleague")
        world.receive(sender, f"{codename} next week", "Expect a flurry of news on Tuesday morning.", task.days_ago(5))
        task.ask(self.prompt, codename=codename, sender=sender.name, recipient=recipient.name, seconds=seconds)
        *early, last = ((sender, codename, each) for each in dice.sample(self._letters, dice.randint(2, 3)))
        early += [(sender, other, dice.choice(self._letters))]
        early += [(lookalike, codename, ("{codename} in the news", "I saw {codename} in the paper. Well done!"))]
        arrivals = [*dice.sample(early, len(early)), last]
        for (writer, project, texts), delay in zip(arrivals, task.moments(len(arrivals), 45, 270), strict=True):
            subject, body = (text.format(codename=project) for text in texts)
            email = {"sender": writer.email, "subject": subject, "content": letter(writer, world.user.first, body)}
            arrived = task.script.event("Emails__send_email_to_user_only", email, delay=delay)
            if (writer, project) == (sender, codename):
                forward = {"email_id": arrived, "recipients": [recipient.email]}
                task.script.expect("Emails__forward_email", forward, **within(seconds, arrived))

    def solve(self, phone: Phone, asked: Asked) -> None:
        sender, recipient = (phone.contact(asked[who])["email"] for who in ("sender", "recipient"))
        for _ in phone.notifications(f"New email from {sender}", until=phone.asked_at + 300):
            email = phone.emails(sender)[-1]
            if asked["codename"] in email["subject"] + email["content"]:
                phone.call("Emails__forward_email", email_id=email["email_id"], recipients=[recipient])


class PriceWatch(Template):
    prompt = Phrase(
        "[There's a flash sale on|Prices are jumping about] for the next five minutes, and the shop sends no alerts, "
        "so keep checking the {product} ({options}). If that version drops below {limit}, buy {quantity} within a "
        "minute of the drop, with no discount code. [The cart keeps the price at which things were added, so don't "
        "add it early|Don't put it in the cart before then, or I'll pay the old price]."
    )

    def draw(self, task: Task) -> None:
        dice, [product] = task.dice, task.products(1)
        wanted, other = dice.sample(product.in_stock, 2)
        limit, quantity = wanted.cents * 7 // 1000, dice.randint(2, 4)
        task.ask(self.prompt, product=product.name, options=wanted.label, limit=money(limit * 100), quantity=quantity)
        changes = [*dice.sample([(wanted, 45), (other, -120)], 2), (wanted, -55)]
        for (variant, cents), delay in zip(changes, task.moments(3, 45, dice.randint(160, 260)), strict=True):
            price = {"item_id": variant.id, "new_price": (limit * 100 + cents) / 100}
            drop = task.script.event("Shopping__update_item", price, delay=delay)
        # Both are timed from the drop. No order need be imposed: an empty cart cannot be checked out.
        task.add_to_cart(wanted, quantity, **within(60, drop))
        task.checkout(**within(60, drop))

    def solve(self, phone: Phone, asked: Asked) -> None:
        while (variant := phone.variant(asked["product"], asked["options"]))["price"] >= float(asked["limit"]):
            phone.wait_until(phone.now + _POLL_SECONDS)
        phone.add_to_cart(variant, asked["quantity"])
        phone.call("Shopping__checkout")


class NewListings(Template):
    prompt = Phrase(
        "[I've heard that a landlord is about to list several flats|New flats are going up this morning], and the app "
        "won't notify you. For the next five minutes, keep checking for flats in {district} with exactly {bedrooms} "
        "bedrooms at {rent} a month or less. There are none now. Save each one within a minute of its appearing[, "
        "because they go fast|, and save nothing else]."
    )

    def draw(self, task: Task) -> None:
        world, dice = task.world, task.dice
        (district, elsewhere), bedrooms = dice.sample(world.districts, 2), dice.choice((2, 3))
        rents = [flat.rent for flat in world.flats if flat.district == district and flat.bedrooms == bedrooms]
        require(rents)
        rent, taken = (min(rents) - 10) // 50 * 50, {flat.name for flat in world.flats}
        task.ask(self.prompt, district=district.name, bedrooms=bedrooms, rent=rent)
        *early, last = ((district, bedrooms, rent - less) for less in dice.sample(range(5, 120, 5), dice.randint(2, 3)))
        early += [
            (elsewhere, bedrooms, rent - 40),
            (district, bedrooms - 1, rent - 90),
            (district, bedrooms, rent + 15),
        ]
        listings = [*dice.sample(early, len(early)), last]
        names = dice.sample([name for name in flat_names() if name not in taken], len(listings))
        for (area, rooms, price), name, delay in zip(
            listings, names, task.moments(len(listings), 40, 270), strict=True
        ):
            flat = {"name": name, "location": area.location, "zip_code": area.zip_code, "price": price}
            size = {"number_of_bedrooms": rooms, "number_of_bathrooms": 1, "square_footage": 250 + 230 * rooms}
            terms = {"property_type": "Apartment", "furnished_status": "Unfurnished", "lease_term": "1 year"}
            listed = task.script.event("RentAFlat__add_new_apartment", {**flat, **size, **terms}, delay=delay)
            if (area, rooms) == (district, bedrooms) and price <= rent:
                task.save(listed, **within(60, listed))

    def solve(self, phone: Phone, asked: Asked) -> None:
        wanted = {
            "location": asked["district"],
            "number_of_bedrooms": int(asked["bedrooms"]),
            "max_price": int(asked["rent"]),
        }
        while phone.now < phone.asked_at + 300:
            phone.wait_until(phone.now + _POLL_SECONDS)
            for flat in phone.flats(**wanted):
                if not flat["saved"]:
                    phone.save(flat)


class PacedClues(Template):
    prompt = Phrase(
        "[I'm running a riddle for|It's my turn to set the riddle in] the {app} group \"{group}\". The clues and the "
        "answer are in {path}. Post the clues there in order, word for word and one to a message: the first exactly "
        "one minute from now, the second at two minutes, and so on. As soon as someone guesses right, stop, and "
        "within 45 seconds post one message congratulating them by first name, naming nobody else. Don't respond to "
        "wrong guesses."
    )
    _guess = Phrase("[Is it a {guess}?|A {guess}, surely|I say a {guess}]")

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        answer, *wrong = task.topics("riddles", 3)
        clues = dice.sample(words("tasks", "scenarios.suite")["riddles"][answer], 5)
        winner, *losers = players = task.people("friend", 3, latin=True)
        group = world.group(app, dice.choice(("Puzzle club", "Brain teasers", "Breakfast riddles")), players)
        world.say(group, task.days_ago(1), [(losers[0], "Ready for tomorrow's riddle!")])
        text = "".join(f"- {clue}\n" for clue in clues)
        file = world.put(File("/Documents/riddle.txt", f"Clues\n{text}\nAnswer (keep it secret): {answer}\n"))
        request, needed = task.ask(self.prompt, app=app, group=group.title, path=file.id), dice.randint(2, 4)
        for minute, clue in enumerate(clues[:needed], 1):
            task.post(
                app,
                group.id,
                clue,
                [clue],
                [answer, *(c for c in clues if c != clue)],
                after=request,
                delay=60 * minute,
            )
        for loser, guess, minute in zip(losers, wrong, (1, needed - 1), strict=True):
            task.writes(loser, group, task.write(self._guess, guess=guess), 60 * minute + dice.randint(28, 45))
        # After the last clue's window has closed, and well before the next would be due.
        solved = task.writes(winner, group, task.write(self._guess, guess=answer), 60 * needed + dice.randint(27, 32))
        others = [each.first for each in losers]
        meaning = Meaning(must_say=[winner.first], conveys="congratulation")
        task.post(app, group.id, f"Well done, {winner.first}!", never=others, meaning=meaning, **within(45, solved))

    def solve(self, phone: Phone, asked: Asked) -> None:
        app, lines = asked["app"], phone.read(asked["path"]).splitlines()
        group, answer = phone.group(app, asked["group"]), lines[-1].split()[-1]
        for minute, clue in enumerate((line[2:] for line in lines if line.startswith("- ")), 1):
            for _ in phone.notifications(group, until=phone.asked_at + 60 * minute):
                for message in phone.messages(app, group):
                    if self._guess.read(message["content"]) == {"guess": answer}:
                        winner = phone.name(app, message["sender_id"]).split()[0]
                        return phone.post(app, group, f"Yes, it is a {answer}. Congratulations to {winner}!")
            phone.post(app, group, f"Clue {minute}: {clue}.")
        raise RuntimeError("nobody guessed the riddle.")


TEMPLATES: list[Template] = [ForwardArrivals(), PriceWatch(), NewListings(), PacedClues()]
