"""BurrTools' text for a shape."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Cell
from polycube.geometry.limits import MAX_CELLS

MAX_COLOUR = 63
MAX_GRID = 4_000_000  # cells in a shape's grid, empty ones included


class Voxels(NamedTuple):
    """A shape in its own grid. Variable cells are among the `cells`, which map to their colours."""

    cells: Mapping[Cell, int]
    variable: frozenset[Cell] = frozenset()
    hotspot: Cell = (0, 0, 0)


def number(element: Element, attribute: str, owner: str, default: int | None = None, *, signed: bool = False) -> int:
    """An attribute that holds a whole number. `owner` names the element in a message."""
    text = element.get(attribute)
    if text is None and default is not None:
        return default
    if text is None or not re.fullmatch(r"\s*-?[0-9]{1,18}\s*", text) or (int(text) < 0 and not signed):
        found = f"no {attribute}" if text is None else f'{attribute}="{text[:30]}"'
        wanted = "a whole number" if signed else "a whole number, 0 or more"
        raise PuzzleError(f"{owner} has {found} in <{element.tag}>. Make it {wanted}.")
    return int(text)


def read_voxels(element: Element, owner: str) -> Voxels:
    width, depth, height = (number(element, side, owner) for side in "xyz")
    grid = f"{width}x{depth}x{height}"
    if width * depth * height > MAX_GRID:
        raise PuzzleError(f"{owner} has a grid of {grid}, and the limit is {MAX_GRID:,} cells. Minimise the shape.")
    if number(element, "type", owner, 0) != 0:
        raise PuzzleError(f'{owner} is stored in an unknown way, type="{element.get("type")}". Only type 0 is read.')
    text = "".join((element.text or "").split())
    if stray := re.search(r"[^_#+0-9]|^[0-9]|[0-9]{3}", text):
        raise PuzzleError(f"{owner} has {stray[0]!r} among its cells. A cell is _, # or +, with an optional colour.")
    filled = text.count("#") + text.count("+")
    if (size := filled + text.count("_")) != width * depth * height:
        raise PuzzleError(f"{owner} lists {size:,} cells for a grid of {grid}. Save the file again from BurrTools.")
    if not filled:
        raise PuzzleError(f"{owner} is an empty shape. Draw it in BurrTools, or take it out of the problem.")
    if filled > MAX_CELLS:
        raise PuzzleError(f"{owner} has {filled:,} cells, and the limit is {MAX_CELLS:,}. Use a smaller shape.")
    cells, variable = {}, set()
    for index, token in enumerate(re.finditer(r"([_#+])([0-9]*)", text)):
        if token[1] != "_":
            cell = (index % width, index // width % depth, index // (width * depth))
            cells[cell] = int(token[2] or 0)
            if token[1] == "+":
                variable.add(cell)
    if (colour := max(cells.values())) > MAX_COLOUR:
        raise PuzzleError(f"{owner} uses colour {colour}. Use colours from 0 to {MAX_COLOUR}.")
    x, y, z = (number(element, f"h{axis}", owner, 0, signed=True) for axis in "xyz")
    return Voxels(cells, frozenset(variable), (x, y, z))


def voxel_element(voxels: Voxels, name: str) -> Element:
    """The shape, whose coordinates must not be negative, in the least grid that holds it and the origin."""
    width, depth, height = (max(values) + 1 for values in zip(*voxels.cells, strict=True))
    if width * depth * height > MAX_GRID:
        raise PuzzleError(
            f"{name} needs a grid of {width}x{depth}x{height}, and an .xmpuzzle may have {MAX_GRID:,} cells in one. "
            "Bring its parts closer together."
        )
    tokens = ["_"] * (width * depth * height)
    for (x, y, z), colour in voxels.cells.items():
        tokens[x + width * (y + depth * z)] = ("+" if (x, y, z) in voxels.variable else "#") + str(colour or "")
    element = Element("voxel", x=str(width), y=str(depth), z=str(height), name=name, type="0")
    element.attrib |= {f"h{axis}": str(value) for axis, value in zip("xyz", voxels.hotspot, strict=True) if value}
    element.text = "".join(tokens)
    return element
