"""Scenarios with an `augmentation` block."""

from tests.support.scenarios import START, ask, document, load

NEW_NAMES = {
    "RentAFlat__save_apartment": "RentAFlat__shortlist",
    "RentAFlat__list_saved_apartments": "RentAFlat__show_shortlist",
    "Emails__delete_email": "Emails__bin_mail",
    "Emails__send_email": "Emails__post_mail",
}


def _chatter(sender):
    messages = [
        {"sender_id": sender, "message_id": f"n{n}", "timestamp": START, "content": f"Hi {n}"} for n in range(6)
    ]
    return {"conversations": {"with-tom": {"participant_ids": [sender], "messages": messages}}}


def pools():
    email = {"sender": "news@example.com", "subject": "Offers", "content": "Much to see.", "timestamp": START}
    variants = {name: {"price": 5, "item_id": name} for name in ("small", "large", "huge")}
    flat = {"name": "Mill", "location": "Weir", "zip_code": "7", "price": 700, "bedrooms": 2, "bathrooms": 1.5}
    states = {
        "Messages": _chatter("+101"),
        "Chats": _chatter("tom"),
        "Emails": {"folders": {"INBOX": {"emails": [email]}}},
        "RentAFlat": {
            "apartments": {"mill": flat | {"property_type": "House", "square_footage": 9, "pet_policy": None}}
        },
        "Shopping": {
            "products": {"mug": {"name": "Mug", "product_id": "mug", "variants": variants}},
            "discount_codes": {"large": {"MUGS": 10}},
        },
    }
    return [{"name": name, "app_state": state} for name, state in states.items()]


def noisy_document(*events, block=None, **definition):
    whole = {
        "tool_names_mapping": NEW_NAMES,
        "tool_descriptions_mapping": {"RentAFlat__save_apartment": "Shortlists a home."},
        "apps": pools(),
    }
    return document(*events, **definition) | {"augmentation": whole | (block or {})}


def noisy(*events, block=None, **definition):
    """A scenario that opens with the user's message `ask`. `block` replaces keys of its augmentation."""
    return load(noisy_document(ask(), *events, block=block, **definition))


def background(trace):
    return [event for event in trace.events if event.kind == "noise"]
