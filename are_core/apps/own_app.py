"""What a user's app class must have."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, PydanticUserError

from are_core.apps import APP_CLASSES
from are_core.apps.app import App
from are_core.apps.tool import ToolSpec
from are_core.errors import InputError, unknown


def check_own_app(kind: type[App[Any]]) -> None:
    """Raise an `InputError` for a class that could not be played or scored.

    This also resolves its annotations, which a copy in another process could no longer do.
    """
    if not (isinstance(kind, type) and issubclass(kind, App)):
        raise InputError(f"{kind!r} is not a subclass of App.")
    name = kind.__name__
    if name in APP_CLASSES:
        raise InputError(f"{name} is the name of a standard app's class. Give yours another.")
    state = getattr(kind, "State", None)
    if not (isinstance(state, type) and issubclass(state, BaseModel)):
        raise InputError(f"{name} has no state. Write `class {name}(App[State])`, where State is a Record.")
    if not kind.tools:
        raise InputError(f"{name} has no tools. Mark its methods with @read(), @write(...) or @environment().")
    try:
        state.model_rebuild()
        for function, spec in kind.tools.items():
            if problem := _problem(spec):
                raise InputError(f"{name}.{function}: {problem}")
    except (NameError, TypeError, ValueError, PydanticUserError) as error:
        raise InputError(f"{name}: its annotations cannot be used: {str(error).splitlines()[0]}") from None


def _problem(spec: ToolSpec) -> str | None:
    signature = spec.signature
    for name, parameter in signature.parameters.items():
        if parameter.annotation is parameter.empty:
            return f"the parameter {name!r} needs a type annotation."
    if spec.for_agent and not (signature.description and signature.schema):
        return "it needs a docstring, which is what the agent reads."
    if not isinstance(spec.checks or {}, Mapping) or not all(map(callable, (spec.checks or {}).values())):
        return 'its checks should be given by parameter, as in {"name": equal}.'
    for name in (*(spec.checks or ()), *(spec.free_text.arguments if spec.free_text else ())):
        if name not in signature.parameters:
            return f"its checks name an {unknown('parameter', name, signature.parameters)}"
    try:
        if spec.notice:
            spec.notice.text.format_map(dict.fromkeys(signature.parameters, ""))
    except KeyError as error:
        return f"its notice names an {unknown('parameter', error.args[0], signature.parameters)}"
    return None
