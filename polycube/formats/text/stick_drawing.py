"""Sticks as line drawings."""

from collections import defaultdict
from collections.abc import Mapping

from polycube.formats.text.marks import OPTIONAL, REQUIRED
from polycube.formats.text.stick_reading import HEAVY_PITCH
from polycube.geometry.lattices import STICKS
from polycube.geometry.lattices.base import Cell, Point

Glyph = tuple[str, int | None]  # a character, and the placement that it belongs to

_JOINTS = {"EW": "━", "NS": "┃", "ES": "┏", "SW": "┓", "EN": "┗", "NW": "┛"}
_JOINTS |= {"ENS": "┣", "NSW": "┫", "ESW": "┳", "ENW": "┻", "ENSW": "╋"}
_TWO_JOINTS = {"EW": "╋", "NS": "╋", "ES": "╱", "NW": "╱", "EN": "╲", "SW": "╲"}


def draw_sticks(marks: Mapping[Cell, Glyph]) -> list[list[Glyph]]:
    """Rows of glyphs: in `+`, `-` and `|` for a bare shape, and in lettered heavy lines once pieces are on it."""
    bare = all(owner is None for _, owner in marks.values())
    width, height = (4, 2) if bare else HEAVY_PITCH
    (left, bottom, _), (columns, rows, _) = STICKS.corner(marks), STICKS.extent(marks)
    canvas: list[list[Glyph]] = [[(" ", None)] * (columns * width + 1) for _ in range(rows * height + 1)]

    def put(point: Point, glyph: Glyph, direction: int = 0, step: int = 0) -> None:
        row, column = (bottom + rows - point[1]) * height, (point[0] - left) * width
        canvas[row - step * direction][column + step * (1 - direction)] = glyph

    arms: dict[Point, dict[int | None, str]] = defaultdict(lambda: defaultdict(str))
    for stick, (_, owner) in marks.items():
        for point, arm in zip(STICKS.ends(stick), ("EW", "NS")[stick[2]], strict=True):
            arms[point][owner] += arm
    for point, meeting in arms.items():
        put(point, ("+", None) if bare else _joint(meeting))
    for stick, (symbol, owner) in marks.items():
        joined = [len(arms[point][owner]) > 1 for point in STICKS.ends(stick)]
        stroke = _bare_stroke(symbol, stick[2]) if bare else _stroke(symbol, stick[2], *joined)
        for step, character in enumerate(stroke, 1):
            put(stick[:2], (character, owner), stick[2], step)
    return canvas


def _joint(meeting: Mapping[int | None, str]) -> Glyph:
    joints = [("".join(sorted(arms)), owner) for owner, arms in meeting.items() if owner is not None and len(arms) > 1]
    if len(joints) == 1:
        return _JOINTS[joints[0][0]], joints[0][1]
    return (_TWO_JOINTS[joints[0][0]] if joints else "·"), None


def _bare_stroke(symbol: str, direction: int) -> str:
    return (("-?-", "?") if symbol == OPTIONAL else ("---", "|"))[direction]


def _stroke(symbol: str, direction: int, start_joined: bool, end_joined: bool) -> str:
    """The characters from a stick's first end to its second. A piece's free end stops short of the point."""
    if symbol in (REQUIRED, OPTIONAL):
        across, up = "─│" if symbol == REQUIRED else "┄┆"
        return f" {up} " if direction else f"  {across * 3}  "
    if direction:
        return ("┃" if start_joined else "╹") + symbol + ("┃" if end_joined else "╻")
    return ("━" if start_joined else " ") + f"━━{symbol}━━" + ("━" if end_joined else " ")
