"""Reading a scenario from YAML. Each key is an argument of the builder."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from are_core.apps import APP_CLASSES
from are_core.apps.app import App
from are_core.base.config_files import Misplaced, Origin, Place
from are_core.errors import InputError, unknown
from are_core.facts.fact_check import FactCheck, SpeechAct
from are_core.real_apps.declarations import AskedBrowser, McpServer
from are_core.scenario.arguments import placeholder_in
from are_core.scenario.file_format import MAX_DURATION_SECONDS, MAX_EVENTS, MAX_SERVERS
from are_core.scenario.loading import OWN_APP_ADVICE, Document, load_scenario
from are_core.scenario.rubric import Rubric
from are_core.verifier.scenario_check import check_scenario
from scenarios.authoring.builder import BaseWorld, ScenarioBuilder, Step, Timing
from scenarios.authoring.records import Name, OneOrMore, Records, Time, Written

_FACT_KEYS = tuple(key for key in FactCheck.model_fields if key != "argument")
_EXPECTATION_KEYS = ("timing", "checks", "any_text", *_FACT_KEYS)
_KEYS_BY_KIND = {
    "user": ("attachments",),
    "event": ("args",),
    "expect": ("args", *_EXPECTATION_KEYS),
    "reply": _EXPECTATION_KEYS,
}


class _Step(Written):
    user: str | None = None
    event: str | None = None
    expect: str | None = None
    reply: str | None = None
    id: Name | None = None
    after: OneOrMore[str] | None = None
    delay: float | None = Field(default=None, ge=0)
    args: dict[str, JsonValue] | None = None
    attachments: OneOrMore[str] = Field(default_factory=list)
    timing: Annotated[
        Timing | None, BeforeValidator(lambda given: given and re.sub("[ -]", "_", str(given).lower()))
    ] = None
    must_say: Any = None
    must_not_say: Any = None
    no_other_values: bool = False
    must_affirm: Any = None
    must_not_affirm: Any = None
    must_not_contradict: Any = None
    may_say: Any = None
    no_rival_values: bool = False
    conveys: Annotated[SpeechAct | None, BeforeValidator(lambda given: given and str(given).lower())] = None
    addressed_to: str | None = None
    judge_meaning: bool = False
    any_text: bool = False
    checks: OneOrMore[FactCheck] = Field(default_factory=list)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "_Step":
        kinds = [kind for kind in _KEYS_BY_KIND if getattr(self, kind) is not None]
        if len(kinds) != 1:
            raise ValueError(f"a step needs exactly one of {', '.join(_KEYS_BY_KIND)}, with a value")
        accepted = [kinds[0], "id", "after", "delay", *_KEYS_BY_KIND[kinds[0]]]
        for key in sorted(self.model_fields_set):
            if key not in accepted:
                raise Misplaced([key], f"is not for a step of this kind. Accepted: {', '.join(accepted)}")
            if key in _FACT_KEYS and getattr(self, key) is None:
                raise Misplaced([key], "is empty. List the facts, or write `any_text: true`")
        return self


class _App(Written):
    class_name: str | None = Field(default=None, alias="class")
    state: dict[str, JsonValue] | None = None


class _Scenario(Written):
    version: Annotated[Literal[1], BeforeValidator(lambda given: 1 if given == "1" else given)]
    id: Name | None = None
    tags: OneOrMore[str] = Field(default_factory=list)
    start_time: Time | None = None
    duration: float | None = Field(default=None, gt=0, le=MAX_DURATION_SECONDS)
    cluster: str | None = None
    base: Name | None = None
    world: Records | None = None
    apps: dict[str, _App] = Field(default_factory=dict)
    augmentation: dict[str, JsonValue] | None = None
    mcp: dict[str, McpServer] = Field(default_factory=dict, max_length=MAX_SERVERS)
    browser: AskedBrowser = None
    rubric: Rubric | None = None
    steps: list[_Step] = Field(min_length=1, max_length=MAX_EVENTS)


def yaml_document(
    content: object, origin: Origin, own_apps: Sequence[type[App[Any]]], open_base: Callable[[str], BaseWorld]
) -> Document:
    """Build a parsed YAML file. Its oracle is played here, where an error can still be given its line."""
    written = origin.validate(_Scenario, content)
    with _at(origin, ["base"]):
        base = open_base(written.base) if written.base else None
    settings = written.model_dump(include={"tags", "start_time", "duration", "cluster", "augmentation"})
    builder = ScenarioBuilder(written.id or Path(origin.name).stem, base=base, **settings)
    _install(builder, written.apps, origin, own_apps)
    for name, server in written.mcp.items():
        with _at(origin, ["mcp", name]):
            builder.mcp(name, **server.model_dump())
    if written.browser:
        builder.browser(**written.browser.model_dump())
    if written.rubric:
        builder.rubric(**written.rubric.model_dump())
    builder.furnish(written.world or Records(), origin, ["world"])
    positions: dict[str, int] = {}
    for position, step in enumerate(written.steps):
        given = step.model_dump(include=step.model_fields_set.intersection(_FACT_KEYS))
        checks = [origin.validate(FactCheck, given, ["steps", position])] if given or step.any_text else []
        with _at(origin, ["steps", position]):
            positions[_add(builder, step, [*checks, *step.checks], positions).id] = position
    document = builder.to_document(origin.name)
    try:
        check_scenario(load_scenario(document), run_seed=0)
    except InputError as error:
        problem = str(error).removeprefix(f"{origin.name}: ")
        culprit = [position for step, position in positions.items() if problem.startswith(f"event {step!r}")]
        raise origin.error(["steps", *culprit], problem) from None
    return document


def _install(
    builder: ScenarioBuilder, apps: Mapping[str, _App], origin: Origin, own_apps: Sequence[type[App[Any]]]
) -> None:
    classes = APP_CLASSES | {kind.__name__: kind for kind in own_apps}
    for name, app in apps.items():
        class_name = app.class_name or name
        kind = classes.get(class_name) or (None if app.class_name else builder.kinds.get(name))
        if kind is None:
            raise origin.error(["apps", name], f"{unknown('app class', class_name, classes)} {OWN_APP_ADVICE}")
        origin.validate(kind.State, app.state or kind.blank, ["apps", name, "state"])
        with _at(origin, ["apps", name]):
            builder.app(name, app.state, kind=kind)


def _add(builder: ScenarioBuilder, step: _Step, checks: list[FactCheck], earlier: Mapping[str, int]) -> Step:
    for target in filter(None, map(placeholder_in, (step.args or {}).values())):
        if target not in earlier and target.split(".")[0] not in earlier:
            raise InputError(f"placeholder: {unknown('earlier step', target, earlier)}")
    shared: dict[str, Any] = step.model_dump(include={"id", "after", "delay"}, exclude_none=True)
    if step.user is not None:
        return builder.user(step.user, attachments=step.attachments, **shared)
    if step.event is not None:
        return builder.event(step.event, step.args, **shared)
    if step.expect is not None:
        return builder.expect(step.expect, step.args, timing=step.timing, checks=checks, **shared)
    return builder.reply(step.reply or "", timing=step.timing, checks=checks, **shared)


@contextmanager
def _at(origin: Origin, place: Place) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise origin.error(place, str(error)) from None
