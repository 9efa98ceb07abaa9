"""Boards written in a word: a box as its sides, such as 3x4x5, or a shape by its name, such as pyramid-5."""

import re

from polycube.errors import PuzzleError
from polycube.geometry.boards import BOARD_NAMES, lattices_for, named_cells
from polycube.geometry.lattices.base import Cell, Lattice

_TIMES = r"\s*[xX×*]\s*"
_OTHER_NAMES = {"parallelogram": "rhombus", "square-pyramid": "pyramid", "triangular-pyramid": "tetrahedron"}
_NAMED = re.compile(rf"({'|'.join([*BOARD_NAMES, *_OTHER_NAMES])})-?(\d{{1,30}}(?:x\d{{1,30}})*)")


def looks_like_box(text: str) -> bool:
    """Is it a box or a named board, or an attempt at a box?"""
    return bool(re.fullmatch(r"[-\d.,xX×* \t]+", text.strip()) and re.match(r"\s*[-xX×]?\d", text)) or is_named(text)


def is_named(text: str) -> bool:
    return _named(text) is not None


def possible_lattices(text: str) -> tuple[Lattice, ...]:
    """Those on which a named board exists, the usual one first. Empty for a plain box."""
    named = _named(text)
    return lattices_for(named[0]) if named else ()


def cells_of_box(text: str, lattice: Lattice, *, as_given: bool = False) -> list[Cell]:
    """The cells of anything that `looks_like_box`. Where pieces may not turn, a box's sides must stay `as_given`."""
    named = _named(text)
    return named_cells(*named, lattice) if named else lattice.box(parse_box(text), as_given=as_given)


def tidy_box_name(text: str) -> str:
    """The usual spelling of anything that `looks_like_box`."""
    named = _named(text)
    return f"{named[0]}-{box_name(named[1])}" if named else box_name(parse_box(text))


def parse_box(text: str) -> tuple[int, ...]:
    """The sides, in the order given."""
    sides = re.split(_TIMES, text.strip())
    if len(sides) not in (2, 3) or not all(re.fullmatch(r"\d{1,30}", side) and int(side) for side in sides):
        raise PuzzleError(
            f"{text.strip()} is not a box: give two or three whole sides, each at least 1, such as 6x10 or 3x4x5."
        )
    return tuple(map(int, sides))


def box_name(sides: tuple[int, ...]) -> str:
    return "x".join(map(str, sides))


def _named(text: str) -> tuple[str, tuple[int, ...]] | None:
    if len(text) > 100 or not text.strip()[:1].isalpha():
        return None
    found = _NAMED.fullmatch(re.sub(r"[ \t_]+", "-", re.sub(rf"(?<=\d){_TIMES}", "x", text.strip().lower())))
    return found and (_OTHER_NAMES.get(found[1], found[1]), tuple(map(int, found[2].split("x"))))
