"""How a setting is offered to users. A `Flag` stands in the annotation of the field that holds the setting."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from pydantic.fields import FieldInfo

# In the order of `are run --help` and of the manual.
Group = Literal[
    "Scenarios", "Arms", "Agent2Agent", "Sampling", "Scoring", "World", "Real apps", "Limits for each episode", "Run"
]
Interface = Literal["serve", "gym"]


@dataclass(frozen=True)
class Flag:
    """What a field's name, type and default leave unsaid. Run `make docs` after adding or changing one.

    Attributes:
        help: One sentence without its full stop, in Markdown whose links start from `docs/`.
        spelling: Such as `--fast/--slow`, if it is not the field's name with dashes.
        default: The default in words, where the field's own would say too little.
        details: Further sentences, for the manual alone.
        also: What takes it besides `are run`, `evaluate` and experiment files.
        type: What the command line reads, if not the field's type. A list is repeated, and a dict is `NAME=VALUE`.
        python_type: The source text of what `evaluate` takes, if that is more than the command line reads.
        key: For a field's second flag, the key under which its value is passed on.
        example: For a dict, an assignment to show when one is malformed.
        is_path: Whether an experiment file's value starts from that file's folder.
    """

    group: Group
    help: str
    metavar: str | None = None
    _: KW_ONLY
    spelling: str = ""
    default: str = ""
    details: str = ""
    also: tuple[Interface, ...] = ()
    type: Any = None
    python_type: str = ""
    key: str = ""
    example: str = ""
    is_path: bool = False


def flags_of(field: FieldInfo) -> list[Flag]:
    return [each for each in field.metadata if isinstance(each, Flag)]
