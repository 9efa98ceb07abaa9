"""Reads sticks that are drawn as lines."""

import re
from collections.abc import Iterator

from polycube.errors import PuzzleError
from polycube.formats.text.marks import NOTHING, OPTIONAL, REQUIRED, Ink, Mark, pitch
from polycube.geometry.lattices.base import Cell

# Printed stick solutions are in heavy lines, with this many columns and lines to a square.
HEAVY_LINES = "━┃┏┓┗┛┣┫┳┻╋╸╹╺╻"
HEAVY_PITCH = (8, 4)

_ACROSS, _UP, _POINTS, _OPTIONAL_STICK = "-─┄", "|│┆", "+┌┐└┘├┤┬┴┼·", "?┄┆"


def has_stick_lines(drawing: str) -> bool:
    return bool(re.search(f"[{HEAVY_LINES}─│]|[+]-+[+]", drawing)) or set(drawing) - set(" \t") == {"+", "|"}


def read_sticks(ink: Ink) -> Iterator[tuple[Cell, Mark]]:
    ink = {spot: mark for spot, mark in ink.items() if mark.symbol != NOTHING}
    if any(mark.symbol in HEAVY_LINES for mark in ink.values()):
        yield from _printed_sticks(ink)
        return
    points = [spot for spot, mark in ink.items() if mark.symbol in _POINTS]
    if not points:
        raise PuzzleError("A picture of sticks needs a + at each end of each stick, as in +--+--+.")
    left, width = pitch([column for (_, column), mark in ink.items() if mark.symbol in _POINTS + _UP])
    top, height = pitch([line for (line, _), mark in ink.items() if mark.symbol in _POINTS + _ACROSS])
    bottom, right = max(line for line, _ in points), max(column for _, column in points)
    strokes: dict[Cell, Mark] = {}
    for (line, column), mark in ink.items():
        x, across = divmod(column - left, width or 1)
        y, up = divmod(bottom - line, height or 1)
        on_point = not across and not up
        if (across and up) or not (top <= line <= bottom and left <= column <= right) or 1 in (width, height):
            raise PuzzleError(f"{mark.place}: This is off the grid. Space the + signs evenly, with - and | between.")
        if on_point and mark.symbol not in _POINTS + _ACROSS + _UP:
            raise PuzzleError(f"{mark.place}: {mark.symbol!r} is on a grid point. Put it between two + signs.")
        stick, mark = (x, y, int(bool(up))), _stroke(mark)
        if not on_point and (stick not in strokes or mark.symbol != REQUIRED):
            strokes[stick] = mark
    yield from strokes.items()


def _printed_sticks(ink: Ink) -> Iterator[tuple[Cell, Mark]]:
    width, height = HEAVY_PITCH
    left, bottom = min(column for _, column in ink), max(line for line, _ in ink)
    for (line, column), mark in ink.items():
        (x, across), (y, up) = divmod(column - left, width), divmod(bottom - line, height)
        if (across, up) in ((width // 2, 0), (0, height // 2)):
            yield (x, y, int(bool(up))), _stroke(mark)
        elif (across and up) or mark.symbol.isalnum():
            raise PuzzleError(f"{mark.place}: This is off the grid. Change letters without moving the lines.")


def _stroke(mark: Mark) -> Mark:
    """The mark as it would be in a picture of cubes."""
    if mark.symbol in _OPTIONAL_STICK:
        return mark._replace(symbol=OPTIONAL)
    return mark._replace(symbol=REQUIRED) if mark.symbol in _ACROSS + _UP + HEAVY_LINES else mark
