"""The ways in which people and other programs lay out a picture, each turned into the plain layout."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.text.marks import NOTHING, REQUIRED, Ink, Mark, runs

_Row = dict[int, Mark]  # by column
_Layer = list[_Row]

_QUOTED = re.compile(r"\"([^\"]*)\"|'([^']*)'")
_FIELD_WORDS = {"": NOTHING, "true": "1", "false": "0"}


def plain_ink(rows: dict[int, str]) -> Ink:
    """The characters where they are seen, less the indent that all rows share."""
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


def any_ink(rows: dict[int, str], top_first: bool = False) -> Ink:
    """The ink of a picture in whichever notation it is in."""
    text = "\n".join(rows.values())
    if "|" in text and (len(rows) == 1 or _QUOTED.search(text)) and set(text) - set("| \t"):
        layers = _puzzlecad(rows)
    elif all("/" in row.strip("/ \t") or re.match(r"\s*/[^/]", row) for row in rows.values()):
        layers = _side_by_side(rows)
    elif delimiter := _delimiter(rows.values()):
        layers = _fields(rows, delimiter)
    else:
        ink = _by_width(plain_ink({number: re.sub(r"[][]", " ", row) for number, row in rows.items()}))
        lines: dict[int, _Row] = {}
        for (line, column), mark in ink.items():
            lines.setdefault(line, {})[column] = mark
        layers = [[lines[line] for line in run] for run in runs(lines)]
    spaced = (row for layer in (layers[::-1] if top_first else layers) for row in (*layer, {}))
    return {(line, column): mark for line, row in enumerate(spaced) for column, mark in row.items()}


def _row(text: str, line: int, start: int) -> _Row:
    """The marks of a part of a line. A row with none keeps its place in the layer."""
    marks = {at: Mark(symbol, line, start + at + 1) for at, symbol in enumerate(text) if not symbol.isspace()}
    return marks or {0: Mark(NOTHING, line, start + 1)}


def _puzzlecad(rows: dict[int, str]) -> list[_Layer]:
    """A string for each layer, with bars between its rows. The front row comes first, and x is a cell."""
    layers = []
    for number, line in rows.items():
        line = re.sub(r"\{[^{}]*\}", "", line)  # joints and labels
        for text in [double or single for double, single in _QUOTED.findall(line)] or [line.strip(" \t[](),;")]:
            layer, start = [], line.find(text)
            for part in text.strip("|").split("|") if text else ():
                layer.append(_row(part, number, start))
                start += len(part) + 1
            layers += [layer[::-1]] if layer else []
    for row in (row for layer in layers for row in layer):
        row |= {at: mark._replace(symbol=REQUIRED) for at, mark in row.items() if mark.symbol in "xX"}
    return layers


def _side_by_side(rows: dict[int, str]) -> list[_Layer]:
    """Layers with slashes between. The Soma notation has the top one first, and `cube pieces` the bottom one."""
    if len(runs(rows)) > 1:
        raise PuzzleError(f"line {runs(rows)[1][0]}: A second figure starts here. Keep one figure to a picture.")
    printed = all(" / " in row and not row.lstrip().startswith("/") for row in rows.values())
    split = {number: _between_slashes(row, number) for number, row in rows.items()}
    count = len(next(iter(split.values())))
    if odd := next((number for number, parts in split.items() if len(parts) != count), None):
        raise PuzzleError(f"line {odd}: This row does not have {count} layers, as the first has. Count its slashes.")
    layers = [_from_left(layer) for layer in zip(*split.values(), strict=True)]
    if count > 1:
        notices.tell(f"Reading the slashes as between layers, with the {'bottom' if printed else 'top'} one first.")
    return layers if printed else layers[::-1]


def _between_slashes(row: str, number: int) -> list[_Row]:
    return [_row(part[0], number, part.start()) for part in re.finditer(r"[^/]+", re.sub(r"^\s+/", "/", row))]


def _from_left(layer: Sequence[_Row]) -> _Layer:
    left = min(min(row) for row in layer)
    return [{column - left: mark for column, mark in row.items()} for row in layer]


def _delimiter(rows: Iterable[str]) -> str | None:
    text = "\n".join(row.strip() for row in rows)
    if found := next((delimiter for delimiter in ";\t," if delimiter in text), None):
        return found
    # Numbers with spaces between are fields too if they have points, or quotes, or one digit in some places only.
    words = text.split()
    numbers = all(re.fullmatch(r"\d\d?|\.", word) for word in words) and all(" " in row for row in text.split("\n"))
    if re.search(r"\"|\d\.0+(?:e\+00)?(?:\s|$)(?!.)|\d\.0+(?:e\+00)? \d\.0|true|false", text, re.I):
        return " "
    return " " if numbers and {1, 2} == set(map(len, words)) else None


def _fields(rows: dict[int, str], delimiter: str) -> list[_Layer]:
    """A spreadsheet, or nested lists. An empty row starts the next layer."""
    grid: dict[int, _Row] = {}
    for number, line in rows.items():
        line = re.sub(r"[][{}()]", "", line)
        try:
            [fields] = csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True)
        except csv.Error:
            raise PuzzleError(f"line {number}: This is too long for a row of a picture. Shorten it.") from None
        if any(field.strip() for field in fields):
            grid[number] = {at: _field(field, number, at + 1) for at, field in enumerate(fields)}
    grid = _without_numbering(grid)
    if (count := len(runs(grid))) > 1:
        notices.tell(f"Reading the table as {count} layers, from the bottom up: an empty row starts the next.")
    return [[grid[number] for number in run] for run in runs(grid)]


def _without_numbering(grid: dict[int, _Row]) -> dict[int, _Row]:
    """A table of 0 and 1 may have its columns numbered in its first row, and its rows in its first column."""

    def counts(marks: Iterable[Mark]) -> bool:
        symbols = [mark.symbol for mark in marks if mark.symbol != NOTHING]
        return len(symbols) > 2 and any(symbols == [str(n + first) for n in range(len(symbols))] for first in (0, 1))

    rest = dict(list(grid.items())[1:]) if grid and counts(next(iter(grid.values())).values()) else grid
    if counts(row[0] for row in rest.values()):
        rest = {number: {at: mark for at, mark in row.items() if at} for number, row in rest.items()}
    symbols = {mark.symbol for row in rest.values() for mark in row.values()} - {NOTHING, "0"}
    if rest is grid or len(symbols) != 1:
        return grid
    notices.tell("Skipping the numbers of the table's rows or columns.")
    return rest


def _field(text: str, line: int, column: int) -> Mark:
    text = re.sub(r"(?<=\d)(?:[.,]0*)?(?:[eE]\+00)?$", "", text.strip().strip("'"))
    mark = Mark(_FIELD_WORDS.get(text.lower(), text), line, column)
    if len(mark.symbol) > 1 and not re.fullmatch(r"[1-9]\d{1,2}|[A-Za-z]\d{1,2}", mark.symbol):
        raise PuzzleError(f"{mark.place}: {text!r:.40} is not one cell. Put one mark in each field, such as 1 or 0.")
    return mark


def _by_width(ink: Ink) -> Ink:
    """Emoji are two columns wide, so two spaces or dots among them are the gap of one cell."""
    symbols = {mark.symbol for mark in ink.values()} - {NOTHING}
    if not symbols or not all(unicodedata.east_asian_width(s) == "W" and not s.isalnum() for s in symbols):
        return ink
    seen: Ink = {}
    wide: dict[int, int] = {}
    for (line, column), mark in sorted(ink.items()):
        if mark.symbol != NOTHING:
            seen[line, column + wide.get(line, 0)] = mark
            wide[line] = wide.get(line, 0) + 1
    ends = {max(column for _, column in row) for _, row in groupby(sorted(ink), lambda spot: spot[0])}
    gapless = all(column < 2 * wide[line] for line, column in seen)
    if gapless or len(ends) == 1 < len(wide) or any(column % 2 for _, column in seen):
        return ink
    notices.tell("Reading two blanks between the picture's wide marks as the gap of one cell.")
    return {(line, column // 2): mark for (line, column), mark in seen.items()}
