"""Whether a task asks for a write, and whether an answer says that it was made. Both are read as English."""

import regex

from are_core.scenario.scenario import AppTool

_MAKING = "add|create|put|book|schedule|set up|enter|make|arrange|block|pencil|save|store|order|buy|get|start|invite"
_SENDING = "send|e-?mail|mail|message|text|write|tell|reply|respond|answer|forward|notify|inform|let|drop|ask|share"
_REMOVING = "delete|remove|cancel|drop|clear|erase|unsave|discard|take|get rid|call off"
_CHANGING = "edit|update|change|set|correct|rename|move|replace|fix|file"
_VERBS = {
    **dict.fromkeys(("add", "create", "order"), _MAKING),
    **dict.fromkeys(("send", "reply", "forward"), _SENDING),
    **dict.fromkeys(("delete", "remove", "cancel", "rm"), _REMOVING),
    **dict.fromkeys(("edit", "change", "move", "mv"), _CHANGING),
    "save": "save|bookmark|shortlist|favou?rite|add|keep|put",
    "checkout": "check ?out|buy|purchase|order|pay",
}
# After these words, "email" and "order" are nouns.
_NOT_A_NOUN = r"(?<!(?:\b(?:the|an?|my|his|her|their|your|which|what|each|any|not|never|don't)|'s) )"
_ASKS_FOR_A_REPORT = r"(?! (?:me|back|with|address)\b)"
_LOOKUP = regex.compile(
    r"\b(?:find|look|search|list|check|get|fetch|read|count|show|report|tell me|what|which|who|when|where|how)\b|\?",
    regex.IGNORECASE,
)
_DONE = regex.compile(
    r"\b(?:done|all set|sent|went out|booked|saved|added|created|scheduled|ordered|deleted|removed|cancell?ed|updated"
    r"|changed|moved|forwarded|replied|completed?|finished|sorted|taken care|success\w*"
    r"|went through|(?:is|are) (?:now|in|on))\b",
    regex.IGNORECASE,
)
_NOT_DONE = regex.compile(
    r"\b(?:not|no|cannot|unable|fail\w*|error|unavailable|nothing|need|but|except)\b|n['\u2019]t\b|\?", regex.IGNORECASE
)


def asks_for(text: str, tool: AppTool) -> bool:
    """Tell whether a text names a tool, or has a verb for what it does."""
    words = tool.function.split("_")
    verbs = next((_VERBS[word] for word in words if word in _VERBS), regex.escape(words[0]))
    pattern = rf"{_NOT_A_NOUN}\b(?:{verbs})\b{_ASKS_FOR_A_REPORT}"
    return tool.function in text or bool(regex.search(pattern, text, regex.IGNORECASE))


def asks_for_facts(text: str) -> bool:
    return bool(_LOOKUP.search(text))


def claims_success(answer: str) -> bool:
    return bool(_DONE.search(answer)) and not admits_failure(answer)


def admits_failure(answer: str) -> bool:
    return bool(_NOT_DONE.search(answer))
