"""A solver for 3D packing puzzles. The names in `__all__` are the whole public API."""

from typing import TYPE_CHECKING, Any

from polycube import showing

if TYPE_CHECKING:
    from polycube.api import (
        Board,
        Piece,
        Placement,
        Puzzle,
        PuzzleError,
        Result,
        Solution,
        count,
        count_exact_covers,
        exact_covers,
        faults,
        load,
        make_board,
        make_piece,
        make_puzzle,
        piece_set,
        save,
        solutions,
        solve,
    )

__all__ = [
    "Board",
    "Piece",
    "Placement",
    "Puzzle",
    "PuzzleError",
    "Result",
    "Solution",
    "count",
    "count_exact_covers",
    "exact_covers",
    "faults",
    "load",
    "make_board",
    "make_piece",
    "make_puzzle",
    "piece_set",
    "save",
    "solutions",
    "solve",
]

showing.WAYS |= {
    "text": "polycube.formats.text.drawing:draw",
    "svg": "polycube.viewer.notebook:to_svg",
    "window": "polycube.viewer.notebook:plot",
    "meshes": "polycube.viewer.notebook:to_pyvista",
}


def __getattr__(name: str) -> Any:
    """Import the API when it is first used, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module 'polycube' has no attribute {name!r}")
    from polycube import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
