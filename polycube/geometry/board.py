"""The space to fill."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

from polycube.errors import PuzzleError
from polycube.geometry.drawable import Drawable
from polycube.geometry.lattices.base import Cell, Lattice, as_cell, as_shape, box_cells, extent


@dataclass(frozen=True)
class Board(Drawable):
    """All of the `cells`, in sorted order. Those that are also in `optional` may stay empty."""

    cells: tuple[Cell, ...]
    _: KW_ONLY
    optional: frozenset[Cell] = frozenset()
    lattice: Lattice = Lattice.CUBES
    colours: Mapping[Cell, int] = field(default_factory=dict, hash=False)  # neutral cells are left out

    def __post_init__(self) -> None:
        lattice = Lattice(self.lattice)
        cells = tuple(sorted(as_shape(self.cells, lattice, "The board")))
        optional = frozenset(as_cell(cell, "The board") for cell in self.optional)
        colours = {as_cell(cell, "The board"): colour for cell, colour in self.colours.items() if colour}
        for name, value in {"lattice": lattice, "cells": cells, "optional": optional, "colours": colours}.items():
            object.__setattr__(self, name, value)
        self._require(optional.union(colours))

    @classmethod
    def box(cls, *sides: int, lattice: Lattice = Lattice.CUBES) -> "Board":
        """A box with its longest side along x and its shortest along z."""
        return cls(tuple(box_cells(sides, Lattice(lattice))), lattice=lattice)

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
        return extent(self.cells, self.lattice)

    @cached_property
    def normal(self) -> int | None:
        """The axis along which the board is one layer thick, z for choice, or None for a solid board."""
        return next((axis for axis in (2, 1, 0) if self.size[axis] == 1), None)

    def _require(self, cells: Iterable[Cell]) -> None:
        if strays := set(cells).difference(self.cells):
            raise PuzzleError(f"Cell {list(min(strays))} is not on the board. Name only cells that it has.")
