"""The space to fill."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

from polycube.errors import PuzzleError
from polycube.geometry.drawable import Drawable
from polycube.geometry.lattices import CUBES
from polycube.geometry.lattices.base import Cell, Lattice, as_cell


@dataclass(frozen=True)
class Board(Drawable):
    """All of the `cells`, in sorted order. Those that are also in `optional` may stay empty."""

    cells: tuple[Cell, ...]
    _: KW_ONLY
    optional: frozenset[Cell] = frozenset()
    lattice: Lattice = CUBES
    colours: Mapping[Cell, int] = field(default_factory=dict, hash=False)  # neutral cells are left out
    # What is written on cells. A label stays when its cell is taken away, as the date shows through a calendar's gaps.
    labels: Mapping[Cell, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        lattice = Lattice(self.lattice)
        cells = tuple(sorted(lattice.as_shape(self.cells, "The board")))
        optional = frozenset(as_cell(cell, "The board") for cell in self.optional)
        colours = {as_cell(cell, "The board"): colour for cell, colour in self.colours.items() if colour}
        labels = {as_cell(cell, "A label"): label for cell, label in self.labels.items()}
        for cell, label in labels.items():
            if not isinstance(label, str) or not label.strip() or not label.isprintable():
                raise PuzzleError(f"{label!r} cannot label cell {list(cell)}. Use printable text, such as 'May'.")
            if fault := lattice.cell_fault(cell):
                raise PuzzleError(f"Label {label}: {fault}")
        tidied = {"lattice": lattice, "cells": cells, "optional": optional, "colours": colours, "labels": labels}
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        self._require(optional.union(colours))

    @classmethod
    def box(cls, *sides: int, lattice: Lattice = CUBES) -> "Board":
        """A box with its longest side along x and its shortest along z."""
        return cls(tuple(Lattice(lattice).box(sides)), lattice=lattice)

    def without(self, cells: Iterable[Iterable[int]]) -> "Board":
        """The board less some of its cells."""
        gone = {as_cell(cell, "The board") for cell in cells}
        self._require(gone)
        return replace(
            self,
            cells=tuple(cell for cell in self.cells if cell not in gone),
            optional=self.optional - gone,
            colours={cell: colour for cell, colour in self.colours.items() if cell not in gone},
        )

    @cached_property
    def required(self) -> frozenset[Cell]:
        return frozenset(self.cells) - self.optional

    @cached_property
    def size(self) -> Cell:
        """The sides of the bounding box."""
        return self.lattice.extent(self.cells)

    @cached_property
    def normal(self) -> int | None:
        """The axis along which the board is one layer thick, z for choice, or None for a solid board."""
        return self.lattice.normal(self.cells)

    @cached_property
    def plane(self) -> Cell | None:
        """A vector at right angles to a one-layer board. Unlike `normal`, it covers the slanting layers of spheres."""
        return self.lattice.plane(self.cells)

    def has_cell(self, cell: Cell) -> bool:
        return cell in self.required or cell in self.optional

    def _require(self, cells: Iterable[Cell]) -> None:
        if strays := set(cells).difference(self.cells):
            raise PuzzleError(f"Cell {list(min(strays))} is not on the board. Name only cells that it has.")
