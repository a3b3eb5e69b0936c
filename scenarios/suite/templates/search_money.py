"""Search: sums and comparisons over rides, orders, files and flats."""

import csv
from datetime import timedelta

from scenarios.suite.phone import Phone
from scenarios.suite.phrase import Phrase
from scenarios.suite.task import Task, require, rivals_of
from scenarios.suite.template import Asked, Template
from scenarios.universe.dice import money
from scenarios.universe.goods import add_order
from scenarios.universe.market import OrderLine
from scenarios.universe.plans import add_ride
from scenarios.universe.records import File


class CabSpend(Template):
    prompt = Phrase(
        "[I have the {title} coming up, and I suspect that I go to that place too often by cab|The {title} in my "
        "calendar is at a place I keep taking cabs to]. How much have I paid in all for rides that took me there? "
        "[Rides back don't count, and cancelled ones cost nothing|Leave out the trips home and anything cancelled]. "
        "[Reply with just the amount, to two decimals|Only the exact total, please, with no other figures]."
    )

    def draw(self, task: Task) -> None:
        world, title, [place] = task.world, task.topic("outings"), task.venues(1)
        world.book(title, task.free_evening(), 120, "Social", place, task.people("friend", 2))
        for status in ("CANCELLED", "COMPLETED", "COMPLETED", "COMPLETED"):
            pickup = task.dice.before(world.now, 2, 110)
            add_ride(world, task.dice.choice((world.user.home, task.office())), place, pickup, status)
        add_ride(world, place, world.user.home, pickup + timedelta(hours=3))
        task.ask(self.prompt, title=title.lower())
        paid = [each.cents for each in world.rides if each.destination == place and each.status == "COMPLETED"]
        task.answer(money(sum(paid)))

    def solve(self, phone: Phone, asked: Asked) -> str:
        _name, address = phone.event(asked["title"])["location"].split(", ", 1)
        rides = phone.call("Cabs__get_ride_history", limit=phone.call("Cabs__get_ride_history_length"))["rides"]
        paid = [r["price"] for r in rides.values() if r["end_location"] == address and r["status"] != "CANCELLED"]
        return f"That comes to {sum(paid):,.2f}."


class SafestFlat(Template):
    prompt = Phrase(
        "[Help me narrow down my saved flats|I need to pick one of my saved flats to view]. Of those with at least "
        "{bedrooms} bedrooms, [keep|take] the ones in whichever of their zip codes has the lowest {crime} crime rate. "
        "Which of these has the lowest rent per square foot? [Tell me its name and no other flat's|Just its name, "
        "please]."
    )

    def draw(self, task: Task) -> None:
        saved = task.dice.sample(task.world.flats, 18)
        task.save_only(saved)
        bedrooms, crime = task.dice.choice((2, 3)), task.dice.choice(("violent", "property"))
        large = [flat for flat in saved if flat.bedrooms >= bedrooms]
        districts = list(dict.fromkeys(flat.district for flat in large))
        require(len(districts) >= 3)
        safest = min(districts, key=lambda each: each.violent_crime if crime == "violent" else each.property_crime)
        rates = {flat: flat.rent / flat.square_feet for flat in large if flat.district == safest}
        best, *others = sorted(rates, key=rates.__getitem__)
        require(others and rates[others[0]] - rates[best] > 0.02)
        task.ask(self.prompt, bedrooms=bedrooms, crime=crime)
        task.answer(best.name, rivals_of(best, saved))

    def solve(self, phone: Phone, asked: Asked) -> str:
        large = [flat for flat in phone.flats(saved_only=True) if flat["bedrooms"] >= int(asked["bedrooms"])]
        rates = {
            zip_code: phone.call("City__get_crime_rate", zip_code=zip_code)[f"{asked['crime']}_crime"]
            for zip_code in dict.fromkeys(flat["zip_code"] for flat in large)
        }
        [safest] = (zip_code for zip_code, rate in rates.items() if rate == min(rates.values()))
        there = [flat for flat in large if flat["zip_code"] == safest]
        return f"Go and see {min(there, key=lambda flat: flat['price'] / flat['square_footage'])['name'].upper()}."


class MoneyOwed(Template):
    prompt = Phrase(
        "I paid for the whole {trip} trip, and [everyone's share is in a spreadsheet somewhere in my files|there's a "
        "file on my phone with what each person owes me for it]. People say in the trip's group on {app} when they "
        "pay me back, and [I trust what they say there|that's the only record]. How much am I still owed for that "
        "trip altogether? [Just the total, to two decimals|Give me the exact amount and no other figures]."
    )
    _paid = Phrase("[Sent you my whole share|Paid in full, thanks for organising|My share is with you now, all of it]")
    _part = Phrase("[I have sent {amount} towards my share|Just paid you {amount}, the rest will follow]")
    _later = Phrase("[I will pay at the end of the month, promise|Not forgotten! Waiting for my salary]")
    _bounced = Phrase(
        "[My bank sent that payment back, so you have had nothing from me|Sorry, my transfer failed. I still owe all "
        "of it]"
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        trip, other_trip = task.topics("trips", 2)
        friends = task.people("friend", 6)
        for name in (other_trip, trip):
            shares = {friend: dice.randrange(9000, 30_000, 5) for friend in dice.sample(friends, 6)}
            rows = "".join(f"{friend.name},{money(cents)}\n" for friend, cents in shares.items())
            world.put(File(f"/Documents/Trips/{name.lower()}-shares.csv", f"name,owes me\n{rows}"))
        settled, unlucky, twice, once, promising, _silent = friends
        parts = [(friend, dice.randrange(1500, 4000, 500)) for friend in (twice, once, twice)]
        lines = [(friend, task.write(self._paid)) for friend in (settled, unlucky)]
        lines += [(friend, task.write(self._part, amount=money(cents))) for friend, cents in parts[:2]]
        lines = dice.sample([*lines, (promising, task.write(self._later))], 5)
        lines += [(twice, f"And here is a further {money(parts[2][1])} from me"), (unlucky, task.write(self._bounced))]
        group = world.group(app, f"{trip} trip", friends)
        for days, line in zip(
            range(9, 0, -1), [(world.user, "What a weekend! Pay me back when you can"), *lines], strict=False
        ):
            world.say(group, task.days_ago(days), [line])
        task.ask(self.prompt, trip=trip, app=app)
        task.answer(money(sum(shares.values()) - shares[settled] - sum(cents for _, cents in parts)))

    def solve(self, phone: Phone, asked: Asked) -> str:
        app, sheets = asked["app"], phone.read_folder("/Documents/Trips")
        [sheet] = (text for path, text in sheets.items() if asked["trip"].lower() in path)
        shares = {phone.user_id(app, name): float(share) for name, share in list(csv.reader(sheet.splitlines()))[1:]}
        owed = dict(shares)
        for message in phone.messages(app, phone.group(app, f"{asked['trip']} trip")):
            sender, text = message["sender_id"], message["content"]
            if self._paid.is_in(text):
                owed[sender] = 0
            elif self._bounced.is_in(text):
                owed[sender] = shares[sender]
            elif part := self._part.read(text) or Phrase("And here is a further {amount} from me").read(text):
                owed[sender] -= float(part["amount"])
        return f"You are owed {sum(owed.values()):,.2f} in total."


class SpentOnItem(Template):
    prompt = Phrase(
        "[My partner says I have a problem|I'm going through my spending]. Over my whole order history, how much have "
        'I spent on products with "{item}" in the name, whatever the brand? Count only orders that have been '
        "delivered, and only those products, not [whatever else was in the same order|the rest of each order]. [Reply "
        "with the exact amount alone|Just the total, to two decimals, and no other figures]."
    )

    def draw(self, task: Task) -> None:
        world, dice = task.world, task.dice
        item = dice.choice(world.products).item
        models = [each for each in world.products if each.item == item]
        others = [each for each in world.products if each.item != item]
        for status in ("delivered", "delivered", "delivered", "cancelled", "shipped"):
            products = [*dice.sample(models, dice.randint(1, 2)), *dice.sample(others, dice.randint(0, 2))]
            lines = [OrderLine(each, dice.choice(each.variants), dice.randint(1, 3)) for each in products]
            placed = task.days_ago(2 if status == "shipped" else dice.randint(8, 110))
            add_order(world, status, placed, dice.sample(lines, len(lines)))
        delivered = [line for order in world.orders if order.status == "delivered" for line in order.lines]
        task.ask(self.prompt, item=item)
        task.answer(money(sum(line.variant.cents * line.quantity for line in delivered if line.product.item == item)))

    def solve(self, phone: Phone, asked: Asked) -> str:
        products = phone.call("Shopping__search_product", product_name=asked["item"], limit=100)
        wanted = {item_id for product in products for item_id in product["variants"]}
        delivered = [
            each for each in phone.call("Shopping__list_orders").values() if each["order_status"] == "delivered"
        ]
        lines = [line for order in delivered for line in order["order_items"].values() if line["item_id"] in wanted]
        return f"Total: {sum(line['price'] * line['quantity'] for line in lines):,.2f}"


TEMPLATES: list[Template] = [SafestFlat(), CabSpend(), MoneyOwed(), SpentOnItem()]
