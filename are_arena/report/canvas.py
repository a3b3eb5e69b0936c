"""Matplotlib figures as files for a paper. The SVG also takes on the page's theme when it is inline."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

INK, MUTED, FAINT, RULE, PAPER = "#1f2429", "#5c6570", "#b4bac1", "#e1e3e5", "#ffffff"
ACCENT = "#0072b2"
SERIES = (ACCENT, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", INK, "#999933")
"""Okabe and Ito's colours, with olive for their yellow."""

FONT_POINTS = 9
LINE_INCHES = 0.17
WIDE_INCHES, HALF_INCHES = 11.4, 5.5

# overview.css gives each of these classes its colour in each theme.
_THEMED = {INK: "ink", MUTED: "muted", FAINT: "faint", RULE: "rule", PAPER: "paper", ACCENT: "accent"}
_STYLE = {
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Text is then as wide in a PNG as it was measured.
    "font.size": FONT_POINTS,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.labelpad": 7,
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
_NOTE_POINTS = 8
_MARGIN_POINTS = 4
# Matplotlib lays text out in DejaVu Sans, and Verdana has nearly its widths.
_FONTS = "DejaVu Sans, Verdana, sans-serif"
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
    widest = max(_text_points(line, FONT_POINTS) for each in lines for line in each)
    return widest / 72 + 0.2, max(map(len, lines)) * LINE_INCHES


@lru_cache(maxsize=4096)
def _text_points(text: str, size: float, weight: int = 400) -> float:
    font = FontProperties(size=size, weight=weight)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def write(axes: Axes, text: str, xy: tuple[float, float], *, shift: tuple[float, float] = (0, 0), **style: Any) -> None:
    """Write lines centred on a height, then shifted by some points.

    Each line is a text of its own. An SVG keeps the alignment of a single line only.
    """
    lines = text.split("\n")
    for number, line in enumerate(lines):
        rise = ((len(lines) - 1) / 2 - number) * 1.25 * style.get("fontsize", FONT_POINTS)
        place: dict[str, Any] = {"xytext": (shift[0], shift[1] + rise), "textcoords": "offset points"}
        axes.annotate(line, xy, va="center_baseline", annotation_clip=False, **place, **style)


def add_note(axes: Axes, note: str) -> None:
    """Write a note under the figure and under its earlier notes, unless it is there already."""
    figure = _figure_of(axes)
    characters = int(len(note) * 68 * figure.get_figwidth() / _text_points(note, _NOTE_POINTS))
    lines = textwrap.wrap(note, characters)
    if not set(lines) <= {each.get_text() for each in figure.texts}:
        for line in lines:
            height = -0.15 * (len(figure.texts) + 0.6) / figure.get_figheight()
            figure.text(0.01, height, line, color=MUTED, fontsize=_NOTE_POINTS)


def render(axes: Axes, name: str, further_formats: Sequence[str]) -> dict[str, bytes]:
    """Return a figure's files by suffix: `svg`, and `pdf` or `png` if asked. The canvas grows to hold all its text."""
    figure = _figure_of(axes)
    files = {"svg": _to_svg(figure, name).encode()}
    for suffix in further_formats:
        drawn = io.BytesIO()
        undated = {"CreationDate": None} if suffix == "pdf" else {}
        figure.savefig(drawn, format=suffix, dpi=_DOTS_AN_INCH, bbox_inches="tight", metadata=undated)
        files[suffix] = drawn.getvalue()
    return files


def _figure_of(axes: Axes) -> Figure:
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure


def _to_svg(figure: Figure, name: str) -> str:
    """Render without style sheets or style attributes, which the page's content security policy forbids."""
    drawn = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": name}):
        figure.savefig(drawn, format="svg", facecolor="none")
    root = ElementTree.fromstring(drawn.getvalue())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith(("}style", "}metadata"))]
        _restyle(element)
    _fit_to_text(root)
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "font-family": _FONTS, "stroke-linejoin": "round"}
    root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
    return ElementTree.tostring(root, encoding="unicode")


def _fit_to_text(root: ElementTree.Element) -> None:
    """Fix each text's width, so that it takes the same room in any font, and grow the canvas around it.

    Matplotlib's `bbox_inches="tight"` would lay everything out twice, at the end of every run.
    """
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    xs, ys = [0, width], [0, height]
    for text in root.iter("text"):
        size, transform = float(text.attrib["font-size"].removesuffix("px")), text.attrib["transform"]
        length = _text_points(text.text or "", size, int(text.get("font-weight", 400)))
        text.attrib |= {"textLength": f"{length:.2f}", "lengthAdjust": "spacingAndGlyphs"}
        [(x, y)] = re.findall(r"translate\((\S+) (\S+)\)", transform) or [(text.attrib["x"], text.attrib["y"])]
        start = -length * {"middle": 0.5, "end": 1}.get(text.get("text-anchor", ""), 0)
        along, across = (start - _MARGIN_POINTS, start + length + _MARGIN_POINTS), (-1.3 * size, 0.7 * size)
        is_upright = "rotate(-90" not in transform
        xs += [float(x) + each for each in (along if is_upright else across)]
        ys += [float(y) + each for each in (across if is_upright else (-along[0], -along[1]))]
    edges = {"x": min(xs), "y": min(ys), "width": max(xs) - min(xs), "height": max(ys) - min(ys)}
    box = {name: f"{value:.1f}" for name, value in edges.items()}
    root.attrib |= {"viewBox": " ".join(box.values()), "width": f"{box['width']}pt", "height": f"{box['height']}pt"}
    root.insert(0, ElementTree.Element("rect", box | {"fill": PAPER, "class": "fill-paper"}))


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
