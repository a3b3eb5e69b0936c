"""How counts and money are written."""

UNKNOWN = "-"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def money(usd: float | None, *, is_complete: bool = True) -> str:
    if usd is None:
        return UNKNOWN
    return ("" if is_complete else ">") + (f"${usd:,.2f}" if usd >= 1 or usd == 0 else f"${usd:.4f}")
