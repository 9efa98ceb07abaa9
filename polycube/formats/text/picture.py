"""Reads pictures: layers of cubes, or sticks drawn as lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from math import gcd
from typing import NamedTuple

from polycube import notices
from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Cell, Lattice
from polycube.geometry.limits import MAX_CELLS

REQUIRED, OPTIONAL, NOTHING = "#", "+", "."

# Printed stick solutions are in heavy lines, with this many columns and lines to a square.
HEAVY_LINES = "━┃┏┓┗┛┣┫┳┻╋╸╹╺╻"
HEAVY_PITCH = (8, 4)

_ACROSS, _UP, _POINTS, _OPTIONAL_STICK = "-─┄", "|│┆", "+┌┐└┘├┤┬┴┼·", "?┄┆"
_LEGEND = re.compile(r"\s*((?:\w\s+)*\w)\s*=\s*(\S.*)")


class Mark(NamedTuple):
    """A character of a picture. Lines and columns count from 1."""

    symbol: str
    line: int
    column: int

    @property
    def place(self) -> str:
        return f"line {self.line}, column {self.column}"


@dataclass(frozen=True)
class Picture:
    """What is drawn at each cell, and the piece that each letter of the legend stands for."""

    marks: dict[Cell, Mark]
    legend: dict[str, str]


def draws_sticks(text: str) -> bool:
    lines = (line for line in text.splitlines() if not _LEGEND.fullmatch(line))
    drawing = "".join(lines)
    return bool(re.search(f"[{HEAVY_LINES}─│]|[+]-+[+]", drawing)) or set(drawing) - set(" \t") == {"+", "|"}


def read_picture(text: str, lattice: Lattice = Lattice.CUBES) -> Picture:
    legend: dict[str, str] = {}
    rows: dict[int, str] = {}
    for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1):
        if entry := _LEGEND.fullmatch(line):
            legend |= dict.fromkeys(entry[1].split(), entry[2].strip())
        elif line.strip():
            rows[number] = re.sub(r"[^\S\t]", " ", line.rstrip())
    marks: dict[Cell, Mark] = {}
    if rows:
        for cell, mark in (_sticks if lattice is Lattice.STICKS else _cubes)(_ink(rows)):
            marks[cell] = mark
            if len(marks) > MAX_CELLS:
                raise PuzzleError(f"The picture has more than {MAX_CELLS:,} cells, the limit. Make it smaller.")
    return Picture(marks, legend)


_Ink = dict[tuple[int, int], Mark]  # by line, and by column as it is seen, less the indent


def _ink(rows: dict[int, str]) -> _Ink:
    if sum(map(len, rows.values())) > 40 * MAX_CELLS:
        raise PuzzleError(f"The picture is too large: the limit is {MAX_CELLS:,} cells. Make it smaller.")
    shared = takewhile(lambda column: set(column) in ({" "}, {"\t"}), zip(*rows.values(), strict=False))
    indent = len(list(shared))
    ink = {}
    for number, row in rows.items():
        seen = re.finditer(r"\S", row[indent:].expandtabs())
        for typed, shown in zip(re.finditer(r"\S", row), seen, strict=True):
            ink[number, shown.start()] = Mark(typed[0], number, typed.start() + 1)
    tabbed = [number for number, row in rows.items() if "\t" in row[indent:]]
    if tabbed and any(column % 8 for _, column in ink):
        raise PuzzleError(f"line {tabbed[0]}: A tab leaves it unclear how the rows line up. Use spaces or dots.")
    return ink


def _pitch(positions: Iterable[int]) -> tuple[int, int]:
    """The first position, and the step that all of them keep to: 0 if there is only one."""
    values = set(positions)
    first = min(values)
    return first, gcd(*(value - first for value in values))


def _cubes(ink: _Ink) -> Iterator[tuple[Cell, Mark]]:
    left, step = _pitch(column for _, column in ink)
    if step > 1 and {mark.symbol for mark in ink.values()} <= {REQUIRED, OPTIONAL}:
        notices.tell("Reading the picture as spaced out. If its blank columns are gaps, draw them with dots.")
    lines = sorted({line for line, _ in ink})
    layers = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    if uneven := next((layer for layer in layers if len(layer) != len(layers[0])), None):
        notices.warn(
            f"The layer at line {uneven[0]} of a picture is not as many rows deep as the first, so their last rows "
            "are lined up. Add rows of dots to place it otherwise."
        )
    heights = {line: (layer[-1] - line, z) for z, layer in enumerate(layers) for line in layer}
    for (line, column), mark in ink.items():
        if mark.symbol != NOTHING:
            yield ((column - left) // (step or 1), *heights[line]), mark


def _sticks(ink: _Ink) -> Iterator[tuple[Cell, Mark]]:
    ink = {spot: mark for spot, mark in ink.items() if mark.symbol != NOTHING}
    if any(mark.symbol in HEAVY_LINES for mark in ink.values()):
        yield from _printed_sticks(ink)
        return
    points = [spot for spot, mark in ink.items() if mark.symbol in _POINTS]
    if not points:
        raise PuzzleError("A picture of sticks needs a + at each end of each stick, as in +--+--+.")
    left, width = _pitch([column for (_, column), mark in ink.items() if mark.symbol in _POINTS + _UP])
    top, height = _pitch([line for (line, _), mark in ink.items() if mark.symbol in _POINTS + _ACROSS])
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


def _printed_sticks(ink: _Ink) -> Iterator[tuple[Cell, Mark]]:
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
