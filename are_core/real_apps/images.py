"""Keeping the images that real apps return, at a size that a trace can hold and a judge will take."""

import base64
import hashlib
import io
from collections.abc import Iterable
from typing import Literal

from are_core.trace.trace import Image, ToolCall, Trace

MAX_EPISODE_BYTES = 48 * 2**20

_LONGEST_SIDE = 1568
_MOST_BYTES_AS_IT_IS = 400_000
_MOST_PIXELS = 50_000_000


def keep_pictures(pictures: Iterable[bytes], call: ToolCall, trace: Trace) -> None:
    """Add images to a call. Each is stored once, and past the episode's limit only its id is."""
    for image in filter(None, map(_prepared, pictures)):
        key = hashlib.sha256(image.data.encode()).hexdigest()[:16]
        call.images.append(key)
        if sum(len(each.data) for each in (*trace.images.values(), image)) <= MAX_EPISODE_BYTES:
            trace.images[key] = image


def _prepared(content: bytes) -> Image | None:
    """Return a picture as PNG or JPEG, made smaller if it is large. None if it is no picture that can be read."""
    import PIL.Image

    try:
        with PIL.Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP")) as picture:
            if picture.width * picture.height > _MOST_PIXELS:
                return None
            picture.load()
            is_small = len(content) <= _MOST_BYTES_AS_IT_IS and max(picture.size) <= _LONGEST_SIDE
            if is_small and picture.format in ("PNG", "JPEG"):
                return _stored("image/png" if picture.format == "PNG" else "image/jpeg", content)
            smaller = picture.convert("RGBA")
    except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError):
        return None
    smaller.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    on_white, encoded = PIL.Image.new("RGB", smaller.size, "white"), io.BytesIO()
    on_white.paste(smaller, mask=smaller)
    on_white.save(encoded, "JPEG", quality=75)
    return _stored("image/jpeg", encoded.getvalue())


def _stored(media_type: Literal["image/png", "image/jpeg"], content: bytes) -> Image:
    return Image(media_type=media_type, data=base64.b64encode(content).decode())
