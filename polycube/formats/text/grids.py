"""From where a mark stands in a picture to its cell, for the lattices that are drawn in rows and layers."""

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.text.marks import NOTHING, OPTIONAL, REQUIRED, Ink, Mark, pitch, runs
from polycube.geometry.lattices.base import Cell, Lattice

UPWARD, DOWNWARD = "^△▲∆Δ", "v▽▼∇"

_Spots = dict[Cell, Mark]  # by column, row counted upwards, and layer


class Grid(NamedTuple):
    marks: dict[Cell, Mark]
    first_kind: int = 0  # of the cell in the picture's bottom left corner, for a second picture that is laid over it


def read_grid(ink: Ink, lattice: Lattice, first_kind: int | None = None) -> Grid:
    if lattice.staggered:
        return Grid(_staggered(_spots(ink, lattice), lattice))
    if len(lattice.kinds) > 1:
        return _pointed(ink, lattice, first_kind)
    spots = _spots(ink, lattice)
    _remark_on_islands(spots)
    return Grid(_drawn(spots))


def _spots(ink: Ink, lattice: Lattice, widest_step: int = 0) -> _Spots:
    left, step = pitch(column for _, column in ink)
    step = gcd(step, widest_step)
    plain = {mark.symbol for mark in ink.values()} <= {REQUIRED, OPTIONAL}
    if step > 1 and plain and lattice.cubic:
        notices.tell("Reading the picture as spaced out. If its blank columns are gaps, draw them with dots.")
    layers = runs(line for line, _ in ink)
    uneven = next((layer for layer in layers if len(layer) != len(layers[0])), None)
    if uneven and lattice.cell_shape != "ball":  # a pyramid's layers do differ
        typed = next(mark.line for (line, _), mark in ink.items() if line == uneven[0])
        notices.warn(
            f"The layer at line {typed} of a picture is not as many rows deep as the first, so their last rows "
            "are lined up. Add rows of dots to place it otherwise."
        )
    heights = {line: (layer[-1] - line, z) for z, layer in enumerate(layers) for line in layer}
    return {((column - left) // (step or 1), *heights[line]): mark for (line, column), mark in ink.items()}


def _drawn(spots: _Spots) -> _Spots:
    return {spot: mark for spot, mark in spots.items() if mark.symbol != NOTHING}


def _remark_on_islands(spots: _Spots) -> None:
    if not any(layer for _, _, layer in spots) and (islands := len(runs(x for x, _, _ in spots))) > 1:
        notices.tell(
            f"The picture is {islands} flat islands, side by side. "
            "If they are layers, write them one below another, with a blank line between."
        )


def _staggered(spots: _Spots, lattice: Lattice) -> _Spots:
    """Cells of a row are two columns apart. What lies between them is the next row's, or the next layer's."""
    doubled = {(2 * column, row, layer): mark for (column, row, layer), mark in spots.items()}
    layouts = [spots, doubled, _drawn(spots)]  # the last has dots between the cells too
    if lattice.cell_shape == "ball":
        lefts = {layer: column for column, _, layer in sorted(spots, reverse=True)}
        if len(lefts) > 1 and not any(lefts.values()):  # not indented: each layer lies in the first hollows of the last
            layouts += [{(x + z, y, z): mark for (x, y, z), mark in layout.items()} for layout in (spots, doubled)]
    for layout in layouts:
        for place in (lattice.from_picture, *[_honeycomb] * (lattice.cell_shape == "ball")):
            for nudge in (0, 1):
                cells = [place(column + nudge, row, layer) for column, row, layer in layout]
                if None not in cells:
                    return _drawn(dict(zip(filter(None, cells), layout.values(), strict=True)))
    raise PuzzleError(f"{_first_stray(spots, lattice).place}: This is off the grid. {_layout_advice(lattice)}")


def _honeycomb(column: int, row: int, layer: int) -> Cell | None:
    """Balls whose rows are staggered, as in a triangular pyramid. Each layer lies a third of a row further back."""
    along, between = divmod(column - row - layer, 2)
    return None if between else (along + layer, along + row, row + layer)


def _first_stray(spots: _Spots, lattice: Lattice) -> Mark:
    ordered = sorted(spots, key=lambda spot: spots[spot][1:])
    first = lattice.from_picture(*ordered[0]) is None
    return spots[next((spot for spot in ordered if (lattice.from_picture(*spot) is None) != first), ordered[0])]


def _layout_advice(lattice: Lattice) -> str:
    shifted = "layer" if lattice.cell_shape == "ball" else "row"
    return f"Put a space between the {lattice.unit}s of a row, and shift each {shifted} by one column against the last."


def _pointed(ink: Ink, lattice: Lattice, first_kind: int | None) -> Grid:
    """Triangles. Which of them point up is told by their marks, or by sides drawn beside them, as in /#\\."""
    sides = {spot: mark.symbol for spot, mark in ink.items() if mark.symbol in "/\\"}
    ink = {spot: mark for spot, mark in ink.items() if spot not in sides}
    arrows = {mark.symbol for mark in ink.values()} - {NOTHING, REQUIRED, OPTIONAL} <= set(UPWARD + DOWNWARD)
    points_down = {}
    for (line, column), mark in ink.items():
        before, after = sides.get((line, column - 1)), sides.get((line, column + 1))
        if (before or after) and mark.symbol != NOTHING:
            points_down[mark] = before == "\\" or after == "/"
        elif arrows and mark.symbol in UPWARD + DOWNWARD:
            points_down[mark] = mark.symbol in DOWNWARD
    spots = _drawn(_spots(ink, lattice, 2 if sides else 0)) if ink else {}
    told = {mark: (lattice.kind(spot) + points_down[mark]) % 2 for spot, mark in spots.items() if mark in points_down}
    if told:
        first_kind = next(iter(told.values()))
        if wrong := next((mark for mark, kind in told.items() if kind != first_kind), None):
            raise PuzzleError(
                f"{wrong.place}: This triangle points the wrong way. Up and down take turns along every row "
                "and every column, so line the rows up with dots."
            )
    elif first_kind is None:
        first_kind = min((0, 1), key=lambda kind: len(lattice.components(_moved(spots, kind))))
        if len(spots) > 2:
            notices.tell(
                f"Reading the picture's bottom left place as a triangle that points {('up', 'down')[first_kind]}. "
                "Draw cells as ^ and v to leave no doubt."
            )
    marks = (
        mark._replace(symbol=REQUIRED) if arrows and not sides and mark in points_down else mark
        for mark in spots.values()
    )
    return Grid(dict(zip(_moved(spots, first_kind), marks, strict=True)), first_kind)


def _moved(spots: Iterable[Cell], columns: int) -> list[Cell]:
    return [(x + columns, y, z) for x, y, z in spots]
