"""Reads pictures: what is drawn at each cell, with the legend and the labels that stand beside it."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.reading import names_meant
from polycube.formats.text.captions import without_captions
from polycube.formats.text.grids import DOWNWARD, UPWARD, Grid, read_grid
from polycube.formats.text.marks import NOTHING, OPTIONAL, REQUIRED, Ink, Mark
from polycube.formats.text.notations import any_ink, plain_ink
from polycube.formats.text.stick_reading import has_stick_lines, read_sticks
from polycube.geometry.lattices import STICKS, TRIANGLES, Lattice
from polycube.geometry.lattices.base import Cell
from polycube.geometry.limits import MAX_CELLS

_LEGEND = re.compile(r"\s*((?:\w\s+)*\w)\s*=\s*(\S.*)")
_LATTICE = re.compile(r"\s*lattice\s*=\s*[\"']?(\w+)[\"']?\s*", re.IGNORECASE)
_LABELS = re.compile(r"  \(([^()]*)\)$")
_INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b\ufeff\x1a]")
_BLANKS = "0-_·∙□◻▫○◯░⬜⚪"  # each means no cell, if the picture has another mark for those that are there
_DARK_BLANKS = "⬛⚫"  # the same, among coloured squares


@dataclass(frozen=True)
class Picture:
    marks: dict[Cell, Mark] = field(default_factory=dict)
    legend: dict[str, str] = field(default_factory=dict)  # the piece that each letter stands for
    labels: dict[Cell, str] = field(default_factory=dict)
    first_kind: int = 0  # see `Grid`

    @property
    def optional(self) -> frozenset[Cell]:
        return frozenset(cell for cell, mark in self.marks.items() if mark.symbol == OPTIONAL)

    @property
    def lettered(self) -> dict[str, dict[Cell, Mark]]:
        """The marks other than # and +, by their symbols."""
        found: dict[str, dict[Cell, Mark]] = {}
        for cell, mark in self.marks.items():
            if mark.symbol not in (REQUIRED, OPTIONAL):
                found.setdefault(mark.symbol, {})[cell] = mark
        return found


def drawn_lattice(text: str) -> Lattice | None:
    """The lattice that a picture names or shows, if it does."""
    _check_size(text)
    lines = [_LABELS.sub("", line) for line in text.splitlines() if not _LEGEND.fullmatch(line)]
    if named := next(filter(None, map(_LATTICE.fullmatch, lines)), None):
        return Lattice(named[1].lower())
    if has_stick_lines("".join(lines)):
        return STICKS
    return TRIANGLES if any(re.search(r"/[^\s/]\\|\\[^\s\\]/|\^ ?v|v ?\^|[△▲] ?[▽▼]", line) for line in lines) else None


def read_picture(text: str, lattice: Lattice, names: Collection[str] = (), over: Picture | None = None) -> Picture:
    """`names` are those that its letters may stand for, and `over` is a picture that this one is laid out like.

    A picture of nothing but #, +, dots and such letters is read just as it stands. In any other, the notation is
    worked out: captions, separators, and the marks that stand for a cell and for none.
    """
    _check_size(text)
    rows, legend, notes = _split(text)
    symbols = set("".join(rows.values())) - set(f" \t{REQUIRED}{OPTIONAL}{NOTHING}")
    pointed = lattice.layered and len(lattice.kinds) > 1
    symbols -= set("/\\" + UPWARD + DOWNWARD) if pointed else set()
    strange = {symbol for symbol in symbols if not names_meant(legend.get(symbol, symbol), names)}
    if sum(row.count(REQUIRED) for row in rows.values()) > MAX_CELLS:  # refused before the slow part
        raise _too_many_cells()
    top_first = False
    if strange:
        rows, top_first = without_captions(rows, strange, spaced_letters=not lattice.layered)
    plain = not strange or not lattice.layered or (pointed and "\\" in text)
    ink = plain_ink(rows) if plain else _plain_marks(any_ink(rows, top_first), names, legend, pointed)
    if not ink:
        return Picture({}, legend)
    if lattice.layered:
        grid = read_grid(ink, lattice, over.first_kind if over else None)
    else:
        grid = Grid(dict(read_sticks(ink)))
    if len(grid.marks) > MAX_CELLS:
        raise _too_many_cells()
    return Picture(grid.marks, legend, _labels(grid.marks, notes), grid.first_kind)


def _too_many_cells() -> PuzzleError:
    return PuzzleError(f"The picture has more than {MAX_CELLS:,} cells, the limit. Make it smaller.")


def _check_size(text: str) -> None:
    if len(text) > 40 * MAX_CELLS:
        raise PuzzleError(f"The picture is too large: the limit is {MAX_CELLS:,} cells. Make it smaller.")


def _split(text: str) -> tuple[dict[int, str], dict[str, str], dict[int, list[str]]]:
    """The rows by their line numbers, the legend, and the labels in brackets at the end of each row."""
    rows, notes = {}, {}
    legend: dict[str, str] = {}
    for number, line in enumerate(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).splitlines(), 1):
        line = re.sub(r"[^\S\t]", " ", line.rstrip())
        if entry := _LEGEND.fullmatch(line):
            legend |= dict.fromkeys(entry[1].split(), entry[2].strip())
        elif line and not _LATTICE.fullmatch(line) and not line.startswith("```"):
            if (note := _LABELS.search(line)) and line[: note.start()].strip():
                line, notes[number] = line[: note.start()].rstrip(), note[1].split()
            rows[number] = line
    return rows, legend, notes


def _labels(marks: dict[Cell, Mark], notes: dict[int, list[str]]) -> dict[Cell, str]:
    """A row's labels belong to its open cells, if there is one for each."""
    rows: dict[int, list[Cell]] = {}
    for cell, mark in marks.items():
        if mark.line in notes and mark.symbol in (REQUIRED, OPTIONAL):
            rows.setdefault(mark.line, []).append(cell)
    whole = (zip(cells, notes[line], strict=True) for line, cells in rows.items() if len(cells) == len(notes[line]))
    return {cell: label for pairs in whole for cell, label in pairs if label != REQUIRED}


def _plain_marks(ink: Ink, names: Collection[str], legend: dict[str, str], pointed: bool) -> Ink:
    """With a dot for each mark that means no cell, and with # if just one mark is left and it names nothing."""
    symbols = {mark.symbol for mark in ink.values()} - {NOTHING, OPTIONAL}
    named = {symbol for symbol in symbols if symbol in legend or names_meant(symbol, names)}
    blanks = (symbols - named) & set(_BLANKS)
    if not blanks and REQUIRED not in symbols:
        blanks = (symbols - named) & set(_DARK_BLANKS)
    if blanks == symbols:
        blanks = set()
    cells = symbols - blanks
    if blanks and (len(cells) > 1 or not all(symbol.isascii() for symbol in symbols)):
        notices.tell(f"Reading {' and '.join(sorted(blanks))} in the picture as no cell.")
    meanings = dict.fromkeys(blanks, NOTHING)
    alike = len({symbol.casefold() for symbol in cells}) == 1
    if alike and not named and not (pointed and cells <= set(UPWARD + DOWNWARD)):
        meanings |= dict.fromkeys(cells, REQUIRED)
    return {spot: mark._replace(symbol=meanings.get(mark.symbol, mark.symbol)) for spot, mark in ink.items()}
