import sys
from contextlib import ExitStack
from itertools import product

import pytest
from virtual_screen import Screen
from window_drivers import ActivityDriver, WindowDriver

from polycube.geometry.board import Board
from polycube.geometry.lattices import CUBES
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.library.loading import load_puzzle
from polycube.tasks.selection import Source, choose
from polycube.viewer.render.stage import Stage
from polycube.viewer.ui.window import Window


@pytest.fixture
def screen():
    with Screen() as virtual:
        yield virtual


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Saves land in the current folder, or failing that at home."""
    (tmp_path / "home").mkdir()
    (tmp_path / "here").mkdir()
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path / "home")
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


@pytest.fixture
def drive(folder):
    """Drive an activity without a window."""
    with ExitStack() as drivers:

        def start(activity):
            driver = ActivityDriver(activity)
            drivers.callback(driver.activities.close)
            return driver

        yield start


@pytest.fixture
def unseen_window(monkeypatch):
    """Make windows that never draw, and so need neither a display nor OpenGL."""

    class UnseenStage(Stage):
        def __init__(self, size, on_screen, scale):
            super().__init__(size, scale=scale)

        def render(self):
            self.camera.apply()

    monkeypatch.setattr("polycube.viewer.ui.window.require_window", lambda: None)
    monkeypatch.setattr("polycube.viewer.ui.window.Stage", UnseenStage)
    return lambda: Window("test")


@pytest.fixture
def drive_window(folder, unseen_window):
    """Drive an activity through its window, by pixels."""
    with ExitStack() as drivers:

        def start(activity):
            driver = WindowDriver(activity, unseen_window())
            drivers.callback(driver.window.stage.close)
            drivers.callback(driver.activities.close)
            return driver

        yield start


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

    def pack(pieces, lattice=CUBES, name="packed"):
        board = Board([cell for cells in pieces.values() for cell in cells], lattice=lattice)
        puzzle = Puzzle(board, [Piece(key, cells, lattice=lattice) for key, cells in pieces.items()], name=name)
        return Solution(puzzle, [Placement.of(key, cells) for key, cells in pieces.items()], number=1)

    return pack


@pytest.fixture(scope="session")
def sealed(packed):
    """A cube shut in a shell, so that it fits but could never be put there."""
    return packed({"A": [cell for cell in product(range(3), repeat=3) if cell != (1, 1, 1)], "B": [(1, 1, 1)]})
