"""The assemblies that are saved with a problem."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import overload

from polycube.errors import PuzzleError, option
from polycube.formats.burrtools.grids import turned, turns
from polycube.formats.burrtools.voxels import Voxels
from polycube.formats.reading import at
from polycube.geometry.lattices.base import shift
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution

_ENTRY = re.compile(r"x|(-?[0-9]{1,9}) (-?[0-9]{1,9}) (-?[0-9]{1,9}) ([0-9]{1,9})")


def search_instead() -> str:
    return f"Leave out {option('saved')} to search afresh."


@dataclass(frozen=True)
class SavedAssemblies(Sequence[Solution]):
    """Numbered from 1 in the file's order. Each is decoded when it is asked for, and is not checked."""

    path: Path
    puzzle: Puzzle
    drawings: list[Voxels]  # of the pieces, in their order, each in the grid that the texts refer to
    texts: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    @overload
    def __getitem__(self, index: int) -> Solution: ...
    @overload
    def __getitem__(self, index: slice) -> list[Solution]: ...
    def __getitem__(self, index: int | slice) -> Solution | list[Solution]:
        numbers = range(1, len(self) + 1)
        with at(self.path):
            return list(map(self._decode, numbers[index])) if isinstance(index, slice) else self._decode(numbers[index])

    def _decode(self, number: int) -> Solution:
        """Each piece has a slot for every copy that it may have: `X Y Z turn`, or `x` when unused."""
        text, lattice = " ".join(self.texts[number - 1].split()), self.puzzle.lattice
        entries = _ENTRY.findall(text)
        slots = sum(piece.most or 0 for piece in self.puzzle.pieces)
        if _ENTRY.sub("", text).strip() or len(entries) != slots:
            raise PuzzleError(
                f"Saved assembly {number} does not give a place for each of {slots} pieces. {search_instead()}"
            )
        owners = (
            pair for pair in zip(self.puzzle.pieces, self.drawings, strict=True) for _ in range(pair[0].most or 0)
        )
        placements = []
        for (piece, drawing), entry in zip(owners, entries, strict=True):
            if entry[0]:
                x, y, z, turn = map(int, entry)
                rotation = turn < len(turns(lattice))
                cells = rotation and turned(list(drawing.cells), drawing.hotspot, turns(lattice)[turn], lattice)
                if not cells:
                    fault = f"turns piece {piece.name} off the grid" if rotation else f"mirrors piece {piece.name}"
                    raise PuzzleError(f"Saved assembly {number} {fault} (turn {turn}). {search_instead()}")
                placements.append(Placement.of(piece.name, shift(cells, (x, y, z)), tuple(drawing.cells.values())))
        return Solution(self.puzzle, tuple(placements), number=number)
