"""What an agent is shown of an attachment. Gaia2's average about a million characters, more than most contexts hold."""

MAX_SHOWN_BYTES = 2048


def shown_attachment(encoded: str) -> str:
    """Return the base64 of a small attachment, and the size of a larger one."""
    size = (len(encoded) - encoded[-2:].count("=")) * 3 // 4
    return encoded if size <= MAX_SHOWN_BYTES else f"[{size:,} bytes, too large to show]"
