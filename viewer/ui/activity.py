"""The state behind a window. An activity takes input and describes a `Scene`; it never touches the window itself."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Cell
from polycube.viewer.ui.background import Background
from polycube.viewer.ui.scene import Scene


class Question(NamedTuple):
    """Something to type. `answer` gets the text at Enter, or `usual` if none was typed."""

    prompt: str
    answer: Callable[[str], object]
    typed: str = ""
    usual: str = ""


class Snapshot(NamedTuple):
    """Asks the window for a picture of the scene."""

    take: Callable[[Image.Image], object]


class Activity:
    """Input arrives as cells, so an activity can be driven without a window."""

    follows_pointer = True  # is it told of the cell under the pointer at every move?
    draws_strokes = False  # does a drag visit every cell on its way?

    def __init__(self) -> None:
        self.cursor: Cell | None = None
        self.notice = ""  # takes the place of the tip until the next command
        self.request: Question | Snapshot | None = None
        self.successor: Activity = self  # the activity that the window should go on with
        self.background = Background(self.fail)

    def tell(self, notice: str) -> None:
        self.notice = notice

    def fail(self, error: PuzzleError) -> None:
        """A job in the background was refused."""
        self.tell(str(error))

    def perform(self, action: Callable[..., object], *arguments: object) -> object:
        """Carry out a command, in place of the last notice."""
        self.notice = ""
        try:
            return action(*arguments)
        except PuzzleError as error:
            self.tell(str(error))
            return None

    def scene(self) -> Scene:
        raise NotImplementedError

    def tick(self, seconds: float) -> bool:
        """Let time pass, and say whether the scene has changed."""
        return self.background.deliver()

    @property
    def carrying(self) -> bool:
        """Is the pointer looking for an empty cell, rather than for a piece?"""
        return False

    def point(self, cell: Cell | None) -> None:
        """The pointer has come over a cell, or left the board."""
        self.cursor = cell

    def click(self, cell: Cell | None) -> None:
        """The left button, pressed and released in one place."""

    def right_click(self, cell: Cell | None) -> None:
        """The right button. The cell is that of the piece under the pointer, even when `carrying`."""

    def grab(self, cell: Cell) -> bool:
        """A drag starts here. Say whether it is wanted."""
        return False

    def release(self, cell: Cell | None) -> None:
        """The end of a drag that was wanted."""

    def pick(self, name: str) -> None:
        """A slot in the tray has been pressed."""

    def spin(self, steps: int) -> bool:
        """The wheel. Say whether it is wanted; if not, it zooms."""
        return False

    def step(self, direction: tuple[float, float, float]) -> None:
        """An arrow key, as a direction along one axis of space."""

    def show_layer(self, layer: int) -> None:
        """A layer's name has been clicked."""

    def close(self) -> None:
        self.background.close()


class Activities:
    """The activity that a window shows, and those that it has passed through."""

    def __init__(self, first: Activity) -> None:
        self._current = first
        self._visited = {first}

    @property
    def current(self) -> Activity:
        while (successor := self._current.successor) is not self._current:
            self._current.successor, self._current = self._current, successor
            self._visited.add(successor)
        return self._current

    def close(self) -> None:
        while self._visited:
            self._visited.pop().close()
