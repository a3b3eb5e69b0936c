"""Saying yes or no to an invitation, which several templates share."""

from scenarios.suite.phone import Phone
from scenarios.suite.phrase import Phrase

YES = Phrase("[Count me in|I can come, looking forward to it|Yes, I will be there|Put me down, I am coming]")
NO = Phrase("[I cannot make it, sorry|Count me out, I am afraid|Sadly I will not be there|I have to miss it, sorry]")


def coming(phone: Phone, app: str, group: str) -> list[str]:
    """Return the names of those whose last answer in a group is yes."""
    answers = {
        each["sender_id"]: YES.is_in(each["content"])
        for each in phone.messages(app, phone.group(app, group))
        if YES.is_in(each["content"]) or NO.is_in(each["content"])
    }
    return [phone.name(app, user_id) for user_id, is_coming in answers.items() if is_coming]
