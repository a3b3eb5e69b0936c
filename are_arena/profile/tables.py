"""A profile as tables and sentences, for the terminal and for Markdown."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType

from are_arena.comparison.formats import markdown_table, markdown_text, terminal_table
from are_arena.comparison.tables import TextTable
from are_arena.comparison.wording import listed
from are_arena.profile.result import ArmProfile, Fault, Outcome, Profile, Schemas
from are_arena.text import plain

_FAULTS: dict[Fault, tuple[str, str]] = {
    "unknown_tool": ("unknown tool", "an unknown tool"),
    "broken_json": ("broken JSON", "broken JSON"),
    "wrong_type": ("wrong type", "a wrong type"),
    "tool_error": ("tool's error", "a tool's error"),
    "huge_result": ("huge result", "a huge result"),
    "empty_reply": ("empty reply", "an empty reply"),
    "plain_text": ("plain text", "a plain-text answer"),
}
_OUTCOMES: dict[Outcome, str] = {
    "told": "the model gets feedback and tries again",
    "runs": "the tool runs all the same",
    "whole": "the model reads all of it",
    "cut": "the model reads a part",
    "answer": "it goes to the user as the answer",
    "untold": "the model is asked again and told nothing",
    "handed_on": "another member goes on",
    "stall": "the turn ends and nothing is sent",
    "crash": "the agent raises, which fails the episode",
    "not_reached": "the script did not get there",
}
_KEYWORDS = {"default": "defaults", "description": "descriptions", "enum": "enums", "items": "item types"}
_HARMS: dict[Outcome, str] = {"crash": "crashes on", "stall": "stalls on", "cut": "cuts"}


def for_terminal(profile: Profile, *, brief: bool = False) -> Group:
    """The findings come last, where they are still on the screen."""
    parts: list[RenderableType] = []
    for table, key in _tables(profile, brief):
        parts += [plain(table.title, "italic"), terminal_table(table), plain(key, "dim"), ""]
    return Group(*parts, *(plain(f"- {each}") for each in findings(profile)), plain(profile.caveat, "bold"))


def as_markdown(profile: Profile, *, brief: bool = False) -> str:
    blocks = [
        f"**{profile.caveat}**",
        "\n".join(f"- {markdown_text(each)}" for each in findings(profile)),
        *(f"{markdown_table(table)}\n\n{markdown_text(key)}" for table, key in _tables(profile, brief)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def findings(profile: Profile) -> Iterator[str]:
    """Yield what could decide a comparison before any model has had its say."""
    for arm in profile.arms:
        if copies := [each.name for each in profile.arms if each.same_as == arm.name]:
            yield f"{listed([arm.name, *copies])} sent identical requests, so a run would compare copies of one agent."
    for arm in profile.arms[1:]:
        if troubles := list(_troubles(arm, profile.arms[0])):
            yield f"{arm.name} {'; '.join(troubles)}."
    yield from (f"{name} could not be measured. {reason}" for name, reason in profile.unmeasured.items())


def summary(arms: Sequence[ArmProfile]) -> tuple[TextTable, str]:
    """Return the one table that tells arms apart best, and its key."""
    shown: list[Fault] = ["broken_json", "tool_error", "plain_text"]
    rows = [
        [
            arm.name,
            _times(arm, arms[0]),
            str(arm.solution.model_calls),
            f"{arm.long_episode.steps}",
            _lost(arm.schemas),
            *(_word(arm.faults[fault].outcome) for fault in shown),
        ]
        for arm in arms
    ]
    steps = f"steps of {arms[0].long_episode.planned_steps}"
    columns = ["arm", "input tokens", "model calls", steps, "schemas lose", *(_FAULTS[fault][0] for fault in shown)]
    key = f"Tokens, as a multiple of react's, and calls are for the same six steps. {_key(arms, shown)}"
    return TextTable("What each arm does to the same script", columns, rows, prose=(0, 4)), key


def _tables(profile: Profile, brief: bool) -> list[tuple[TextTable, str]]:
    return [build(profile.arms) for build in ([summary] if brief else [_solution, _long, _schemas, _faults])]


def _solution(arms: Sequence[ArmProfile]) -> tuple[TextTable, str]:
    def row(arm: ArmProfile) -> list[str]:
        each, is_reference = arm.solution, arm is arms[0]
        tokens = each.tokens if is_reference else each.added_tokens
        time = (
            (each.model_calls, each.sim_seconds) if is_reference else (each.added_model_calls, each.added_sim_seconds)
        )
        figures = (tokens.system_prompt, tokens.schemas, tokens.history, *time)
        cells = [format(figure, ",.0f" if is_reference or not figure else "+,.0f") for figure in figures]
        return [arm.name, f"{each.tokens.total:,}", _times(arm, arms[0]), *cells]

    columns = ["arm", "input tokens", "times react", "system prompt", "schemas", "history", "model calls", "sim. sec."]
    key = "Signed figures are what an arm adds to react's. A token is 4 bytes, and a model call takes 1 s."
    return TextTable("The same solution of six steps", columns, list(map(row, arms))), key


def _long(arms: Sequence[ArmProfile]) -> tuple[TextTable, str]:
    rows = [
        [
            arm.name,
            str(each.steps),
            *(f"{count:,}" for count in (each.tokens, each.largest_request, each.growth_per_step)),
            f"{each.cacheable_share:.1%}",
        ]
        for arm in arms
        for each in [arm.long_episode]
    ]
    columns = ["arm", "steps made", "input tokens", "largest request", "growth a step", "cache can reuse"]
    key = "A prompt cache can reuse the start that a request shares with an earlier one."
    return TextTable(f"A long episode of {arms[0].long_episode.planned_steps} steps", columns, rows), key


def _schemas(arms: Sequence[ArmProfile]) -> tuple[TextTable, str]:
    rows = [
        [arm.name, str(each.tools), str(each.moved_descriptions), str(each.made_nullable), _lost(each)]
        for arm in arms
        for each in [arm.schemas]
    ]
    columns = ["arm", "tools seen", "descriptions moved", "made nullable", "lost"]
    key = "Counts are of arguments. A moved description stands in the tool's description, not the argument's."
    return TextTable("What becomes of the schemas", columns, rows, prose=(0, 4)), key


def _faults(arms: Sequence[ArmProfile]) -> tuple[TextTable, str]:
    rows = [[arm.name, *(_word(arm.faults[fault].outcome) for fault in _FAULTS)] for arm in arms]
    columns = ["arm", *(heading for heading, _ in _FAULTS.values())]
    return TextTable("When something goes wrong", columns, rows), _key(arms, list(_FAULTS))


def _troubles(arm: ArmProfile, reference: ArmProfile) -> Iterator[str]:
    """Yield what an arm does worse than the plain loop."""
    if not arm.solution.completed:
        yield "did not complete the solution, so its figures are for a part"
    if arm.long_episode.steps < arm.long_episode.planned_steps:
        yield f"stops after {arm.long_episode.steps} steps"
    own = {fault: each.outcome for fault, each in arm.faults.items() if each.outcome != reference.faults[fault].outcome}
    for outcome, verb in _HARMS.items():
        if faults := [_FAULTS[fault][1] for fault in own if own[fault] == outcome]:
            yield f"{verb} {listed(faults)}"
    if own.get("broken_json") == "runs":
        yield "runs a tool on broken JSON"
    if arm.solution.added_model_calls > 0:
        yield f"takes {arm.solution.model_calls} model calls for react's {reference.solution.model_calls}"
    if arm.solution.added_tokens.total > reference.solution.tokens.total / 4:
        yield f"sends {_times(arm, reference)} react's tokens"


def _times(arm: ArmProfile, reference: ArmProfile) -> str:
    return f"{arm.solution.tokens.total / reference.solution.tokens.total:.2f}x"


def _lost(schemas: Schemas) -> str:
    lost = ", ".join(f"{count} {_KEYWORDS.get(keyword, keyword)}" for keyword, count in schemas.lost.items())
    return (lost or "nothing") if schemas.tools else "sends none"


def _word(outcome: Outcome) -> str:
    return outcome.replace("_", " ")


def _key(arms: Sequence[ArmProfile], faults: Sequence[Fault]) -> str:
    used = {arm.faults[fault].outcome for arm in arms for fault in faults}
    return " ".join(f"{_word(each).capitalize()}: {meaning}." for each, meaning in _OUTCOMES.items() if each in used)
