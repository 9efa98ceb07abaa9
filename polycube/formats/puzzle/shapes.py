"""A shape as a puzzle file gives it: a box, a picture, a list of cells, rows of 0 and 1, or a list of strings."""

import json
import re
from collections.abc import Collection
from typing import Any, TypeGuard

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.puzzle.boxes import cells_of_box, looks_like_box
from polycube.formats.text.picture import Picture, read_picture
from polycube.geometry.lattices.base import Cell, Lattice


def is_box(value: object) -> bool:
    """A row of ones is a picture, though it looks like a box with its x missing."""
    return isinstance(value, str) and looks_like_box(value) and not re.fullmatch(r"1([ ,]*1)*", value.strip())


def picture_text(value: object) -> str | None:
    """The value as one picture, if it is one."""
    if isinstance(value, str):
        return None if is_box(value) else value
    if not isinstance(value, list) or not value:
        return None
    if all(isinstance(row, str) for row in value):
        barred = any("|" in row for row in value) and not any("+-" in row for row in value)
        return json.dumps(value, ensure_ascii=False) if barred else "\n".join(value)
    if all(isinstance(layer, list) and layer and all(isinstance(row, str) for row in layer) for layer in value):
        return "\n\n".join(map("\n".join, value))
    if all(map(_are_bits, value)):
        return "\n\n".join(map(_drawn, value))
    return None


def read_shape(
    value: str | list[Any],
    lattice: Lattice,
    owner: str,
    names: Collection[str] = (),
    *,
    as_given: bool = False,
) -> tuple[list[Cell], Picture]:
    """The cells, and the picture, which is blank if there is none. Its letters may stand for `names`.

    A box lies with its longest side along x, unless it is to stay `as_given`.
    """
    text = picture_text(value)
    if text is None and lattice.cubic and _are_bits(value) and _read_as_rows(value, lattice, owner):
        text = _drawn(value)
    if text is not None:
        picture = read_picture(text, lattice, names)
        return lattice.as_shape(picture.marks, owner), picture
    if isinstance(value, str):
        return cells_of_box(value, lattice, as_given=as_given), Picture()
    if not lattice.layered and (short := next((row for row in value if isinstance(row, list) and len(row) == 2), None)):
        raise PuzzleError(
            f"{short!r} should be 3 whole numbers: [x, y, 0] for a stick to the right, [x, y, 1] for one upwards."
        )
    return lattice.as_shape(value, owner), Picture()


def _are_bits(rows: object) -> TypeGuard[list[list[int]]]:
    return (
        isinstance(rows, list)
        and all(
            isinstance(row, list) and row and all(type(v) in (int, bool) and v in (0, 1) for v in row) for row in rows
        )
        and bool(rows)
    )


def _drawn(rows: list[list[int]]) -> str:
    return "\n".join("".join("#" if value else "." for value in row) for row in rows)


def _read_as_rows(rows: list[list[int]], lattice: Lattice, owner: str) -> bool:
    """Lists of 0 and 1 are rows only if they cannot be cells. Where they could be either, say so."""
    if any(len(row) not in (2, 3) for row in rows):
        return True
    drawn = [(x, y, 0) for y, row in enumerate(rows) for x, value in enumerate(row) if value]
    if len(lattice.components(drawn)) != 1:
        return False
    cells = [(row[0], row[1], sum(row[2:])) for row in rows]
    padded = not all(map(any, rows)) or not all(map(any, zip(*rows, strict=False)))
    if len(set(cells)) < len(cells):
        if not padded:
            notices.tell(f"{owner} is read as rows of 0 and 1, since it would list a cell twice.")
        return not padded
    joined = len(lattice.components(cells)) == 1
    as_saved = cells == sorted(cells) and lattice.corner(cells) == (0, 0, 0)
    if not (joined and padded) and not as_saved and len(cells) > 1:
        picture = json.dumps(_drawn(rows).split("\n"))
        notices.tell(
            f"{owner} is read as a list of {len(cells)} cells, given by their coordinates. "
            f"If {json.dumps(rows)} means rows of 0 and 1, write {picture}."
        )
    return False
