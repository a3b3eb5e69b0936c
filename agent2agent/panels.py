"""What the copies of a panel are asked in a debate, and how their answers become one."""

import re
from collections import defaultdict
from collections.abc import Sequence

from agent2agent.topology import Panel
from are_core.base.json_text import json_text
from are_core.base.prompt_files import load_prompt
from are_core.trace.trace import Delegation

_CONCLUSION = re.compile(r"\banswer *:", re.IGNORECASE)
_MARKUP = re.compile(r"[*`\"]")


def debate_task(copy_number: int, last_round: Sequence[Delegation]) -> str:
    """Return the task that shows one copy what the others answered."""
    others = [each for each in last_round if each.copy_number != copy_number]
    return load_prompt(__package__, "debate").format(answers=_listed(others))


def combine(panel: Panel, last_round: Sequence[Delegation]) -> str:
    """Return the panel's answer. A vote gives the commonest conclusion; if several tie, the caller chooses."""
    if panel.combine == "caller":
        return f"The {panel.copies} copies answered:\n{_listed(last_round)}"
    camps: defaultdict[str, list[Delegation]] = defaultdict(list)
    for each in last_round:
        if each.outcome == "answered" and (conclusion := _conclusion(each.answer or "")):
            camps[conclusion].append(each)
    if not camps:
        return f"None of the {panel.copies} copies came to an answer."
    votes = max(map(len, camps.values()))
    leaders = [camp[0] for camp in camps.values() if len(camp) == votes]
    if len(leaders) > 1:
        return f"The vote was tied, with {votes} of {panel.copies} for each of these:\n{_listed(leaders)}"
    return f"{votes} of {panel.copies} copies agreed with this one:\n{leaders[0].answer}"


def _conclusion(answer: str) -> str:
    """Return the rest of the last line with `Answer:`, or else all that follows or the whole text, in a plain form."""
    *before, rest = _CONCLUSION.split(_MARKUP.sub("", answer))
    line = rest.partition("\n")[0].strip() if before else ""
    return " ".join((line or rest).casefold().split()).rstrip(".!").strip("_'")


def _listed(parts: Sequence[Delegation]) -> str:
    return "\n".join(f"- Copy {each.copy_number}: {json_text(each.answer or 'No answer.')}" for each in parts)
