"""An online shop with a cart, discount codes and orders."""

from datetime import UTC, datetime
from typing import Any, ClassVar, Literal

from pydantic import Field

from are_core.apps.app import App, Record, contains, find, page, strict_record
from are_core.apps.checks import equal, same_trimmed
from are_core.apps.tool import Notice, environment, read, write
from are_core.errors import ToolError, shorten

OrderStatus = Literal["processed", "shipped", "delivered", "cancelled"]


class Variant(Record):
    price: float
    available: bool = True
    item_id: str
    options: dict[str, Any] = Field(default_factory=dict)


class Product(Record):
    name: str
    product_id: str
    variants: dict[str, Variant] = Field(default_factory=dict)


@strict_record
class CartItem:
    item_id: str
    quantity: int
    price: float
    available: bool = True
    options: dict[str, Any] = Field(default_factory=dict)


class Order(Record):
    order_status: str
    order_date: float | str
    order_total: float
    order_id: str
    order_items: dict[str, CartItem] = Field(default_factory=dict)


class Shop(Record):
    products: dict[str, Product]
    cart: dict[str, CartItem] = Field(default_factory=dict)
    orders: dict[str, Order] = Field(default_factory=dict)
    discount_codes: dict[str, dict[str, float]] = Field(default_factory=dict)


class ShoppingApp(App[Shop]):
    blank: ClassVar = {"products": {}}
    aliases = ("Shopping",)

    @read(lenient=True)
    def list_all_products(self, offset: int = 0, limit: int = 10) -> dict[str, Any]:
        """List the catalogue by name, a page at a time. Returns {products: {name: product_id}, metadata: {range,
        total}}. Of products that share a name only one is listed, but `total` counts them all.

        Args:
            offset: How many products to skip.
            limit: The most products to return.
        """
        products, _ = page(sorted(self._last_of_name().items()), offset, limit)
        # As in Gaia2, the range and the total also count the products that a repeated name hides.
        _, span = page(list(self.state.products), offset, limit)
        return {
            "products": {name: product.product_id for name, product in products},
            "metadata": {"range": span, "total": len(self.state.products)},
        }

    @read()
    def get_product_details(self, product_id: str) -> Product:
        """Get a product: name, product_id and variants ({item_id: {item_id, price, available, options}}).

        Args:
            product_id: The product's id, not a variant's item_id.
        """
        return find(self.state.products, product_id, "product")

    @read()
    def search_product(self, product_name: str, offset: int = 0, limit: int = 10) -> list[Product]:
        """List the products whose name contains a text, with their variants, a page at a time. No total is given:
        after a full page, ask for the next.

        Args:
            product_name: The text to find, as one phrase, in any letter case.
            offset: How many matches to skip.
            limit: The most products to return.
        """
        last_of_name = self._last_of_name()
        found = [last_of_name[each.name] for each in self.state.products.values() if contains(product_name, each.name)]
        return page(found, offset, limit)[0]

    @write({"item_id": equal, "quantity": equal})
    def add_to_cart(self, item_id: str, quantity: int = 1) -> str:
        """Put an available item in the cart and return its id. The units are added to any that are there, and the cart
        keeps the price at which the first was added. Add all units of an item in one call.

        Args:
            item_id: The item_id of a product's variant, not the product_id.
            quantity: How many units to add.
        """
        variant = self._variant(item_id)
        if quantity <= 0:
            raise ToolError(f"quantity must be at least 1, got {quantity}.")
        if not variant.available:
            raise ToolError(f"item {item_id} is not available.")
        empty_line = CartItem(item_id=item_id, quantity=0, price=variant.price, options=variant.options)
        self.state.cart.setdefault(item_id, empty_line).quantity += quantity
        return item_id

    @write({"item_id": equal, "quantity": equal})
    def remove_from_cart(self, item_id: str, quantity: int = 1) -> str:
        """Take units of an item out of the cart and return its id. Remove all unwanted units in one call.

        Args:
            item_id: The id of an item in the cart.
            quantity: How many units to remove, up to the number in the cart.
        """
        line = find(self.state.cart, item_id, "item in the cart")
        if not 0 <= quantity <= line.quantity:
            raise ToolError(f"quantity must be between 0 and {line.quantity}, got {quantity}.")
        line.quantity -= quantity
        if line.quantity == 0:
            del self.state.cart[item_id]
        return item_id

    @read()
    def list_cart(self) -> dict[str, CartItem]:
        """List the cart as {item_id: {item_id, quantity, price, available, options}}."""
        return self.state.cart

    @write({"discount_code": same_trimmed}, lenient=True)
    def checkout(self, discount_code: str | None = None) -> str:
        """Order everything in the cart, which empties it, and return the order's id.

        Args:
            discount_code: A code that is valid for every item in the cart; otherwise nothing is ordered.
        """
        cart = self.state.cart
        if not cart:
            raise ToolError("the cart is empty.")
        percents = self.get_discount_code_info(discount_code) if discount_code else dict.fromkeys(cart, 0.0)
        if excluded := [item_id for item_id in cart if item_id not in percents]:
            raise ToolError(f"the code {shorten(discount_code or '')!r} is not valid for {', '.join(excluded)}.")
        total = sum(line.price * line.quantity * (1 - percents[item_id] / 100) for item_id, line in cart.items())
        order_id = self.new_id("order")
        self._place(order_id, "processed", self.phone.now, total, cart)
        self.state.cart = {}
        return order_id

    @read(lenient=True)
    def get_discount_code_info(self, discount_code: str = "") -> dict[str, float]:
        """List the items that a discount code is valid for, as {item_id: percent off}. Empty for an unknown code.

        Args:
            discount_code: The exact code.
        """
        offers = self.state.discount_codes
        return {item_id: codes[discount_code] for item_id, codes in offers.items() if discount_code in codes}

    @read()
    def get_all_discount_codes(self) -> dict[str, list[str]]:
        """List all discount codes as {code: [ids of the items it is valid for]}."""
        items_by_code: dict[str, list[str]] = {}
        for item_id, codes in self.state.discount_codes.items():
            for code in codes:
                items_by_code.setdefault(code, []).append(item_id)
        return items_by_code

    @read()
    def list_orders(self) -> dict[str, Order]:
        """List all of the user's orders as {order_id: order}."""
        return self.state.orders

    @read()
    def get_order_details(self, order_id: str) -> Order:
        """Get one order: order_id, order_status (processed, shipped, delivered or cancelled), order_date,
        order_total and order_items.

        Args:
            order_id: The order's id.
        """
        return find(self.state.orders, order_id, "order")

    @write({"order_id": equal}, notice=Notice("medium", "an order is cancelled", "Order {order_id} was cancelled."))
    def cancel_order(self, order_id: str) -> str:
        """Cancel an order that is processed or shipped, and return its id.

        Args:
            order_id: The order's id.
        """
        order = self.get_order_details(order_id)
        if order.order_status not in ("processed", "shipped"):
            raise ToolError(f"order {order_id} is {order.order_status}, so it cannot be cancelled.")
        order.order_status = "cancelled"
        return order_id

    @environment(Notice("medium", "an order's status changes", "The status of order {order_id} has changed."))
    def update_order_status(self, order_id: str, status: OrderStatus = "shipped") -> None:
        """An order's status changes."""
        self.get_order_details(order_id).order_status = status

    @environment(Notice("high", "a product is added", "New product: {name}."))
    def add_product(self, name: str) -> str:
        """A product without variants joins the catalogue."""
        product_id = self.new_id("product")
        self.state.products[product_id] = Product(name=name, product_id=product_id)
        return product_id

    @environment(Notice("high", "a product gets a variant", "Product {product_id} has a new variant."))
    def add_item_to_product(
        self, product_id: str, price: float, options: dict[str, Any] | None = None, available: bool = True
    ) -> str:
        """A product gets a variant."""
        variants = self.get_product_details(product_id).variants
        item_id = self.new_id("item")
        variants[item_id] = Variant(price=price, available=available, item_id=item_id, options=options or {})
        return item_id

    @environment()
    def update_item(self, item_id: str, new_price: float | None = None, new_availability: bool | None = None) -> str:
        """A variant's price or availability changes. The cart keeps what it had."""
        variant = self._variant(item_id)
        if new_price is None and new_availability is None:
            raise ToolError("give new_price, new_availability or both.")
        if new_price is not None:
            variant.price = new_price
        if new_availability is not None:
            variant.available = new_availability
        return item_id

    @environment(Notice("high", "an item gets a discount code", "Item {item_id} has a new discount code."))
    def add_discount_code(self, item_id: str, discount_code: dict[str, float]) -> str:
        """An item gets further codes."""
        self._variant(item_id)
        self.state.discount_codes.setdefault(item_id, {}).update(discount_code)
        return f"Added discount codes to item {item_id}."

    @environment()
    def add_order(
        self, order_id: str, order_status: str, order_date: float, order_total: float, item_id: str, quantity: int
    ) -> str:
        """An order of one item joins the history."""
        line = CartItem(quantity=quantity, **self._variant(item_id).model_dump())
        self._place(order_id, order_status, order_date, order_total, {item_id: line})
        return order_id

    def _last_of_name(self) -> dict[str, Product]:
        """As in Gaia2, every product of a repeated name resolves to the last one."""
        return {product.name: product for product in self.state.products.values()}

    def _variant(self, item_id: str) -> Variant:
        for product in self.state.products.values():
            if item_id in product.variants:
                return product.variants[item_id]
        raise ToolError(f"no product has a variant with the item_id {shorten(item_id)!r}.")

    def _place(self, order_id: str, status: str, timestamp: float, total: float, items: dict[str, CartItem]) -> None:
        placed_at = datetime.fromtimestamp(timestamp, UTC).isoformat()
        self.state.orders[order_id] = Order(
            order_status=status, order_date=placed_at, order_total=total, order_id=order_id, order_items=items
        )
