"""Matplotlib figures as files for a paper. The SVG also takes on the page's theme when it is inline."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, MUTED, FAINT, RULE, PAPER = "#1f2429", "#5c6570", "#b4bac1", "#e1e3e5", "#ffffff"
ACCENT = "#0072b2"
SERIES = (ACCENT, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", INK, "#999933")
"""Okabe and Ito's colours, with olive for their yellow."""

FONT_POINTS = 9.5
CHARACTER_INCHES = 0.068
LINE_INCHES = 0.17

# overview.css gives each of these classes its colour in each theme.
_THEMED = {INK: "ink", MUTED: "muted", FAINT: "faint", RULE: "rule", PAPER: "paper", ACCENT: "accent"}
_STYLE = {
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "text.parse_math": False,
    "font.size": FONT_POINTS,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": FAINT,
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 5,
    "ytick.major.pad": 6,
    "legend.frameon": False,
}
_DOTS_AN_INCH = 200
_FONTS = "Helvetica, Arial, sans-serif"
_FOLDERS = re.compile(r"[^\s=@:,(]*/(?=\w)")
_FONT_SHORTHAND = re.compile(r"font: (?:(\d{3}) )?([\d.]+px)[^;]*")


@contextmanager
def plot_style() -> Iterator[None]:
    """Draw in the report's style, whatever the caller's own settings are, and leave those as they were."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        # The browser draws the text, so a glyph that matplotlib lacks does no harm.
        warnings.filterwarnings("ignore", message="Glyph .* missing|Matplotlib currently does not support")
        yield


def new_axes(width: float, height: float, *, left: float, bottom: float, top: float = 0.1, right: float = 0.2) -> Axes:
    """Return axes of this height in a figure of this width, all in inches. Automatic layout would draw it twice."""
    total = height + bottom + top
    figure = Figure(figsize=(width, total), facecolor=PAPER)
    return figure.add_axes((left / width, bottom / total, 1 - (left + right) / width, height / total))


def without_folders(names: Sequence[str]) -> list[str]:
    """Leave out the folders of files and the providers of models, if that keeps the names apart."""
    short = [_FOLDERS.sub("", name) for name in names]
    return short if len(set(short)) == len(set(names)) else list(names)


def label(name: str, width: int = 36) -> str:
    """Break a name into at most three lines. A long one loses its middle, since names tend to differ at the end."""
    name, longest = "".join(char if char.isprintable() else " " for char in name), 3 * width
    name = name if len(name) <= longest else f"{name[: width - 1]}…{name[-2 * width :]}"
    words = re.sub(r"([/@,])", "\\1\0", name).replace(" ", " \0").split("\0")
    lines = [""]
    for word in (piece for each in words for piece in textwrap.wrap(each, width, drop_whitespace=False)):
        if len(lines[-1]) + len(word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return "\n".join(line.strip() for line in (lines if len(lines) <= 3 else textwrap.wrap(name, width)))


def label_inches(labels: list[str]) -> tuple[float, float]:
    """Return the room that the widest and the tallest of some labels take."""
    lines = [each.split("\n") for each in labels]
    widest = max(sum(2 if ord(char) > 0x2E7F else 1 for char in line) for each in lines for line in each)
    return widest * CHARACTER_INCHES + 0.3, max(map(len, lines)) * LINE_INCHES


def write(axes: Axes, text: str, xy: tuple[float, float], *, shift: tuple[float, float] = (0, 0), **style: Any) -> None:
    """Write lines centred on a height, then shifted by some points.

    Each line is a text of its own. Matplotlib would align them by its own font's widths, which are not the browser's.
    """
    lines = text.split("\n")
    for number, line in enumerate(lines):
        rise = ((len(lines) - 1) / 2 - number) * 1.25 * style.get("fontsize", FONT_POINTS)
        place: dict[str, Any] = {"xytext": (shift[0], shift[1] + rise), "textcoords": "offset points"}
        axes.annotate(line, xy, va="center_baseline", annotation_clip=False, **place, **style)


def with_footnote(axes: Axes, footnote: str) -> Figure:
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.text(0.01, 0.05 / figure.get_figheight(), footnote, color=MUTED, fontsize=8, va="bottom")
    return figure


def to_file(figure: Figure, suffix: str) -> bytes:
    """Render as `pdf` or `png`. Matplotlib's font is wider than the browser's, so the margins are fitted to it."""
    drawn = io.BytesIO()
    undated = {"CreationDate": None} if suffix == "pdf" else {}
    figure.savefig(drawn, format=suffix, dpi=_DOTS_AN_INCH, bbox_inches="tight", metadata=undated)
    return drawn.getvalue()


def to_svg(figure: Figure, name: str) -> str:
    """Render without style sheets or style attributes, which the page's content security policy forbids."""
    drawn = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": name}):
        figure.savefig(drawn, format="svg")
    root = ElementTree.fromstring(drawn.getvalue())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith(("}style", "}metadata"))]
        _restyle(element)
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "font-family": _FONTS, "stroke-linejoin": "round"}
    root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
    return ElementTree.tostring(root, encoding="unicode")


def _restyle(element: ElementTree.Element) -> None:
    style = _FONT_SHORTHAND.sub(
        lambda font: f"font-weight: {font[1] or 400}; font-size: {font[2]}", element.attrib.pop("style", "")
    )
    for name, value in re.findall(r"([\w-]+): ([^;]+)", style):
        if name != "font-family":
            element.set(name, value)
    if target := element.attrib.pop("{http://www.w3.org/1999/xlink}href", None):
        element.set("xlink:href", target)
    if element.tag == "g":
        element.attrib.pop("id", None)
    themed = [f"{part}-{_THEMED[colour]}" for part in ("fill", "stroke") if (colour := element.get(part)) in _THEMED]
    if themed:
        element.set("class", " ".join(themed))
