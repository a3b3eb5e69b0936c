"""A small shop on loopback, for the Browser app. Usage: python examples/shop/serve_shop.py [PORT]

It remembers nothing, so that episodes cannot disturb each other.
"""

import sys
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

SHELVES = {
    "kitchen": {"Enamel mug": 9.50, "Bread knife": 24.00, "Linen tea towel": 7.25},
    "garden": {"Watering can": 18.00, "Ball of twine": 3.40, "Hand trowel": 11.75},
}
PRICES = {item: price for shelf in SHELVES.values() for item, price in shelf.items()}
DELIVERY = {"Express": 6.00, "Standard": 2.00}

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<style>
body {{ font: 20px/1.5 sans-serif; margin: 2em auto; max-width: 32em }}
nav a, td {{ padding-right: 2em }} label {{ display: block; margin: 1em 0 }} input, select, button {{ font: inherit }}
</style>
<nav><a href="/kitchen">Kitchen</a><a href="/garden">Garden</a><a href="/order">Order</a></nav>
<h1>{title}</h1>{body}"""


def choice(name: str, options: dict[str, float]) -> str:
    return f'<label>{name.title()} <select name="{name}">{"".join(map("<option>{}".format, options))}</select></label>'


class Shop(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        place = self.path.strip("/")
        if place in SHELVES:
            rows = "".join(f"<tr><td>{item}<td>${price:.2f}" for item, price in SHELVES[place].items())
            self.show(place.title(), f"<table>{rows}</table>")
        elif place == "order":
            name = '<label>Your name <input name="name" required></label>'
            fields = choice("item", PRICES) + name + choice("delivery", DELIVERY)
            self.show("Order", f'<form method="post">{fields}<button>Place order</button></form>')
        elif not place:
            self.show("The Corner Shop", "<p>Things for the kitchen and the garden.")
        else:
            self.show("No such page", "", 404)

    def do_POST(self) -> None:
        form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")))
        item, name, delivery = (form.get(field, "") for field in ("item", "name", "delivery"))
        if item in PRICES and name and delivery in DELIVERY:
            total = PRICES[item] + DELIVERY[delivery]
            self.show("Order placed", f"<p>{item} for {escape(name)}, {delivery} delivery. Total: ${total:.2f}.")
        else:
            self.show("The order is incomplete", "", 400)

    def show(self, title: str, body: str, status: int = 200) -> None:
        content = PAGE.format(title=title, body=body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8765), Shop)
    print(f"The shop is open at http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
