import sys

import pytest
from virtual_screen import Screen

from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Lattice
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.library.loading import load_puzzle
from polycube.tasks.selection import Source, choose


@pytest.fixture
def screen():
    with Screen() as virtual:
        yield virtual


@pytest.fixture(scope="session")
def no_opengl(tmp_path_factory):
    """An environment in which the OpenGL libraries fail to load, because empty files are found first."""
    if sys.platform != "linux":
        pytest.skip("only Linux lets the libraries be hidden")
    folder = tmp_path_factory.mktemp("libraries")
    for name in ("GL", "GLX", "OpenGL", "EGL", "OSMesa"):
        for version in ("", ".0", ".1", ".6", ".8"):
            (folder / f"lib{name}.so{version}").touch()
    return {"LD_LIBRARY_PATH": str(folder)}


@pytest.fixture(scope="session")
def box_solutions():
    """The first 20 of 3x4x5."""
    return choose(Source(load_puzzle("3x4x5")), range(1, 21))


@pytest.fixture(scope="session")
def digits_solution():
    return choose(Source(load_puzzle("digigrams")), [1])[0]


@pytest.fixture(scope="session")
def packed():
    """Make a solution from {name: cells}, on the board that they fill."""

    def pack(pieces, lattice=Lattice.CUBES, name="packed"):
        board = Board([cell for cells in pieces.values() for cell in cells], lattice=lattice)
        puzzle = Puzzle(board, [Piece(key, cells, lattice=lattice) for key, cells in pieces.items()], name=name)
        return Solution(puzzle, [Placement.of(key, cells) for key, cells in pieces.items()], number=1)

    return pack
