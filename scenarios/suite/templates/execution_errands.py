"""Execution: shopping, flats, files and the inbox."""

import posixpath
from dataclasses import replace

from scenarios.suite.meaning import Meaning
from scenarios.suite.phone import Phone, name_of
from scenarios.suite.phrase import Phrase
from scenarios.suite.task import Task, require, rivals_of
from scenarios.suite.template import Asked, Template
from scenarios.universe.dice import at, day, money, month, words
from scenarios.universe.records import File


class ShoppingList(Template):
    prompt = Phrase(
        "My {role} sent me a shopping list on {app} [the other day, and then had second thoughts about parts of it|a "
        "few days ago, with some changes afterwards]. [Buy what they finally want|Please get it all as it now "
        "stands], in one order, with whichever discount code takes the most off and is valid for the whole cart."
    )
    _line = Phrase("{quantity} x {product} ({options})")
    _more = Phrase("[Actually, make it {quantity} of the {product} in all|Change the {product} to {quantity}, please]")
    _drop = Phrase("[Forget the {product}, I found my old one|No need for the {product} after all]")

    def draw(self, task: Task) -> None:
        world, dice, app, relative = task.world, task.dice, task.app(), task.relative()
        dropped, *products = listed = task.products(dice.randint(4, 6))
        variants = {product: dice.choice(product.in_stock) for product in listed}
        quantities = {product: dice.randint(1, 3) for product in listed}
        lines = [
            task.write(self._line, quantity=quantities[each], product=each.name, options=variants[each].label)
            for each in dice.sample(listed, len(listed))
        ]
        quantities[products[0]] += 2
        changes = [
            task.write(self._more, quantity=quantities[products[0]], product=products[0].name),
            task.write(self._drop, product=dropped.name),
        ]
        conversation = world.direct(app, relative)
        request = "\n".join(["Could you order these for me?", *lines])
        world.say(conversation, task.days_ago(3), [(relative, request), (world.user, "Of course, later this week")])
        world.say(conversation, task.days_ago(1), [(relative, change) for change in dice.sample(changes, 2)])
        # The names do not tell which code is best, and the best of all fails on one item.
        weak, best, partial = dice.sample(("MAPLE", "COMET", "PEBBLE", "TULIP", "ANCHOR", "VELVET"), 3)
        for product in products:
            codes = {weak: 8.0, best: 18.0} | ({} if product is products[-1] else {partial: 30.0})
            offer = replace(variants[product], codes=dict(sorted(codes.items())))
            world.put(
                replace(product, variants=tuple(offer if each.id == offer.id else each for each in product.variants))
            )
        task.ask(self.prompt, role=relative.role, app=app)
        task.checkout(best, after=[task.add_to_cart(variants[each], quantities[each]) for each in products])

    def solve(self, phone: Phone, asked: Asked) -> None:
        conversation = phone.direct(asked["app"], name_of(phone.my(asked["role"])))
        texts = [line for each in phone.messages(asked["app"], conversation) for line in each["content"].splitlines()]
        wanted = {line["product"]: line for line in self._line.read_all(texts)}
        for change in self._more.read_all(texts):
            wanted[change["product"]] |= change
        for change in self._drop.read_all(texts):
            del wanted[change["product"]]
        for line in wanted.values():
            phone.add_to_cart(phone.variant(line["product"], line["options"]), line["quantity"])
        cart = set(phone.call("Shopping__list_cart"))
        valid = [code for code, items in phone.call("Shopping__get_all_discount_codes").items() if cart <= set(items)]
        best = max(
            valid, key=lambda code: phone.call("Shopping__get_discount_code_info", discount_code=code)[min(cart)]
        )
        phone.call("Shopping__checkout", discount_code=best)


class FlatShortlist(Template):
    prompt = Phrase(
        "[We've settled on a budget|Our flat hunt needs tidying up]: {rent} a month at most. Remove every saved flat "
        "that costs more. Then save all the flats in {district} within that budget that have exactly {bedrooms} "
        "bedrooms and allow pets. [Finally, message|When you have, tell] my partner on {app} with the name of the "
        "largest of those, by floor area, and don't mention any other flat."
    )

    def draw(self, task: Task) -> None:
        world, dice, app = task.world, task.dice, task.app()
        district, bedrooms = dice.choice(world.districts), dice.choice((2, 3))
        rent = 300 * bedrooms + dice.choice((800, 900, 1000, 1100))
        saved = dice.sample([flat for flat in world.flats if flat.district != district], 9)
        too_dear = [flat for flat in saved if flat.rent > rent]
        there = [flat for flat in world.flats if flat.district == district]
        fitting = [f for f in there if f.bedrooms == bedrooms and f.pets == "Pets allowed" and f.rent <= rent]
        require(2 <= len(too_dear) <= 5 and 2 <= len(fitting) <= 6)
        *_, second, largest = sorted(fitting, key=lambda flat: flat.square_feet)
        require(second.square_feet < largest.square_feet)
        task.save_only(saved)
        task.ask(self.prompt, rent=rent, district=district.name, bedrooms=bedrooms, app=app)
        for flat in too_dear:
            task.unsave(flat.id)
        for flat in fitting:
            task.save(flat.id)
        others = rivals_of(largest, there + saved)
        meaning = Meaning(must_not_affirm=["smallest"], no_rival_values=True)
        task.message(app, world.the("partner"), f"The largest is {largest.name}.", [largest.name], others, meaning)

    def solve(self, phone: Phone, asked: Asked) -> None:
        rent, bedrooms = int(asked["rent"]), int(asked["bedrooms"])
        fitting = phone.flats(
            location=asked["district"], max_price=rent, number_of_bedrooms=bedrooms, pet_policy="Pets allowed"
        )
        largest = max(fitting, key=lambda flat: flat["square_footage"])
        text = f"Look at {largest['name']}: {largest['square_footage']} sq ft for {largest['price']:,.0f} a month!"
        phone.message(asked["app"], name_of(phone.my("partner")), text)
        for flat in phone.flats(saved_only=True, min_price=rent + 1):
            phone.unsave(flat)
        for flat in fitting:
            phone.save(flat)


class FileInvoices(Template):
    prompt = Phrase(
        "[My Downloads folder is full of scans with useless names|There's a pile of scans in Downloads]. Create the "
        "folder {folder} and move every invoice from my {trade} into it, keeping the file names. [Quotes, and other "
        "people's invoices, stay where they are|Leave quotes and anyone else's paperwork alone]. Once they've been "
        "moved, send my accountant a new email with the total of those invoices, and attach only the one for the "
        "highest amount, from its new place."
    )
    _paper = Phrase("{kind} {number}\nFrom: {sender}\nTo: {customer}\nDate: {day}\n\nTotal: {amount}")

    def draw(self, task: Task) -> None:
        world, dice = task.world, task.dice
        trade, *other_trades = dice.sample(("plumber", "physiotherapist", "solicitor", "mechanic", "dentist"), 3)
        papers = [(trade, "INVOICE")] * dice.randint(3, 5) + [(trade, "QUOTE")] * 2
        papers += [(other, "INVOICE") for other in other_trades]
        numbers, amounts = (
            dice.sample(range(1000, 9999), len(papers)),
            dice.sample(range(4000, 60_000, 25), len(papers)),
        )
        invoices: dict[int, File] = {}
        for (issuer, kind), number, cents in zip(papers, numbers, amounts, strict=True):
            parties = {"sender": world.the(issuer).name, "customer": world.user.name}
            issued = day(dice.before(world.now, 5, 100))
            text = task.write(
                self._paper, kind=kind, number=dice.randint(100, 999), day=issued, amount=money(cents), **parties
            )
            file = world.put(File(f"/Downloads/scan_{number}.txt", f"{text}\n"))
            if (issuer, kind) == (trade, "INVOICE"):
                invoices[cents] = file
        folder = f"/Documents/{dice.choice(('Invoices', 'Receipts', 'Expenses'))}"
        task.ask(self.prompt, folder=folder, trade=trade)
        made = task.script.expect("Files__mkdir", {"path": folder})
        moves = {
            cents: task.script.expect("Files__mv", {"path1": file.id, "path2": f"{folder}/{file.name}"}, after=made)
            for cents, file in invoices.items()
        }
        total, largest = money(sum(invoices)), max(invoices)
        attachment = f"{folder}/{invoices[largest].name}"
        task.email(
            world.the("accountant"),
            "Invoices",
            f"They total {total}.",
            [total],
            attach=attachment,
            meaning=Meaning(no_rival_values=True),
            after=moves[largest],
        )

    def solve(self, phone: Phone, asked: Asked) -> None:
        issuer, amounts = name_of(phone.my(asked["trade"])), {}
        phone.call("Files__makedirs", path=asked["folder"].lstrip("/"))
        for path, text in phone.read_folder("Downloads").items():
            if (paper := self._paper.read(text)) and (paper["kind"], paper["sender"]) == ("INVOICE", issuer):
                moved = posixpath.join(asked["folder"], posixpath.basename(path))
                phone.call("Files__mv", path1=path, path2=moved)
                amounts[moved] = float(paper["amount"])
        each = ", ".join(f"{amount:.2f}" for amount in amounts.values())
        text = f"The invoices are for {each}, which makes {sum(amounts.values()):,.2f}. The largest is attached."
        phone.email(phone.my("accountant")["email"], text, attachment_paths=[max(amounts, key=amounts.__getitem__)])


class InboxTriage(Template):
    prompt = Phrase(
        "[Two jobs in my inbox|Please deal with my inbox]. My manager is taking over {codename}, so forward them each "
        "email there from my colleague {name} that mentions it, one by one. [And delete|Then get rid of] every issue "
        "of the {newsletter} newsletter that arrived before 1 {month}; [I still want to read the later ones|keep the "
        "rest]."
    )
    _letters = (
        ("{codename}: open points", "Three points are still open, and none of them is mine. Details to follow."),
        ("Re: lunch", "Lunch was lovely. By the way, the {codename} contract came back signed."),
        ("{codename} figures", "The figures are a little better than we feared."),
        ("Before I forget", "The client rang about {codename} and seemed cheerful."),
    )

    def draw(self, task: Task) -> None:
        world, dice = task.world, task.dice
        (codename, other), (colleague, lookalike) = task.topics("codenames", 2), task.mistakable("colleague")
        letters = [(colleague, codename, each) for each in dice.sample(self._letters, dice.randint(2, 4))]
        letters += [(colleague, other, self._letters[0]), (task.person("colleague"), codename, self._letters[2])]
        letters += [(lookalike, codename, ("Small world", "I read about {codename} in the trade press. Is that you?"))]
        for sender, project, texts in letters:
            subject, body = (text.format(codename=project) for text in texts)
            world.receive(sender, subject, body, dice.before(world.now, 2, 50))
        newsletter, (host, *_) = dice.choice(list(words("mail")["newsletters"].items()))
        cutoff = at(world.now.replace(month=world.now.month - dice.randint(1, 2), day=1), "00:00")
        task.ask(self.prompt, codename=codename, name=colleague.name, newsletter=newsletter, month=month(cutoff))
        for email in world.emails:
            if email.sender == colleague.email and codename in email.subject + email.content:
                task.script.expect(
                    "Emails__forward_email", {"email_id": email.id, "recipients": [world.the("manager").email]}
                )
            elif email.sender == f"news@{host}.example" and email.sent < cutoff:
                task.script.expect("Emails__delete_email", {"email_id": email.id})

    def solve(self, phone: Phone, asked: Asked) -> None:
        for email in phone.emails(asked["newsletter"]):
            if email["timestamp"] < phone.when(f"1 {asked['month']}").timestamp():
                phone.call("Emails__delete_email", email_id=email["email_id"])
        sender = phone.contact(asked["name"])["email"]
        for email in phone.emails(asked["codename"]):
            if email["sender"] == sender:
                phone.call(
                    "Emails__forward_email", email_id=email["email_id"], recipients=[phone.my("manager")["email"]]
                )


TEMPLATES: list[Template] = [ShoppingList(), FlatShortlist(), FileInvoices(), InboxTriage()]
