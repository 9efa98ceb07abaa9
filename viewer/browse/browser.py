"""The viewer: a window that leafs through solutions while they are still being found."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Lattice
from polycube.solving.hinds import rules as hinds
from polycube.tasks.selection import EVERY, Selection, Source
from polycube.viewer.browse.cursor import Cursor
from polycube.viewer.browse.inspector import Inspector
from polycube.viewer.browse.store import SolutionStore
from polycube.viewer.render.opengl_probe import require_window
from polycube.viewer.ui.window import Window

_PATIENCE = 2.0  # seconds to wait for a first solution before opening on an empty board
_POLL = 0.25


def browse(
    source: Source,
    *,
    start: int = 1,
    wanted: Selection = EVERY,
    assemble: bool = False,
    explode: bool = False,
    title: str | None = None,
) -> bool:
    """Until the window is closed. Returns whether a solution was shown; raises if the one asked for does not exist."""
    wanted.check(source.puzzle)
    with closing(SolutionStore(source)) as shelf:
        require_window()
        cursor = Cursor(shelf, wanted, start)
        deadline = time.monotonic() + _PATIENCE
        while not cursor.advance() and time.monotonic() < deadline:
            if shelf.error:
                raise shelf.error
            time.sleep(0.02)
        shelf.resting = cursor.solution is not None  # until the first frame is drawn
        browser = Browser(cursor, assemble, title)
        if explode:
            browser.inspector.glide()
        browser.window.run()
        if cursor.solution is None and browser.failure:
            raise browser.failure
        return cursor.solution is not None


class Browser:
    def __init__(self, cursor: Cursor, assemble: bool = False, title: str | None = None) -> None:
        self.window = Window("cube view")
        self.failure: PuzzleError | None = None
        self._cursor, self._assemble, self._title = cursor, assemble, title
        self.inspector = Inspector(self.window, cursor.shelf.source.puzzle, cursor.wanted.positions)
        self._since_poll = _POLL
        if cursor.shelf.total != 1:
            self._bind_keys()
        self.inspector.bind_keys()
        self.window.on_tick, self.window.on_close = self._tick, self.inspector.stop_playing
        self._show()

    def _bind_keys(self) -> None:
        window, cursor, puzzle = self.window, self._cursor, self._cursor.shelf.source.puzzle

        def bind(keys: str | tuple[str, ...], label: str | None, move: Callable[[], None], lit: str = "") -> None:
            window.bind(keys, label, partial(self._move, move), lambda: lit and getattr(cursor.wanted, lit))

        def go_to(text: str) -> None:
            self._move(partial(cursor.go_to_number, text))

        window.heading("Solutions")
        bind(("Right", "n"), "Next", partial(cursor.step, 1))
        bind(("Left", "p"), "Previous", partial(cursor.step, -1))
        bind("r", "Random", cursor.random)
        bind("Home", None, partial(cursor.go, 1))
        bind("End", None, cursor.last)
        window.bind("g", "Go to a number", partial(window.ask, "Go to solution:", go_to))
        for digit in "123456789":
            window.bind(digit, None, partial(window.ask, "Go to solution:", go_to, digit))
        if hinds.applies(puzzle):
            bind("c", "Hinds's category", self._next_category, "category")
        if puzzle.lattice is Lattice.CUBES:
            bind("b", "Only the buildable", self._toggle_buildable, "needs_levels")
            bind("l", "Highest level first", self._toggle_order, "by_level")

    def _next_category(self) -> None:
        wanted = self._cursor.wanted
        self._cursor.filter(replace(wanted, category=((wanted.category or 0) + 1) % (len(hinds.I_PLACES) + 1) or None))

    def _toggle_buildable(self) -> None:
        wanted = self._cursor.wanted
        self._cursor.filter(replace(wanted, buildable=not wanted.needs_levels, by_level=False))

    def _toggle_order(self) -> None:
        self._cursor.filter(replace(self._cursor.wanted, by_level=not self._cursor.wanted.by_level))

    def _move(self, move: Callable[[], None]) -> None:
        move()
        self._poll()

    def _tick(self, seconds: float) -> None:
        self._cursor.shelf.resting &= not self.window.drawn
        self._since_poll += seconds
        if self._since_poll >= _POLL:
            self._poll()
        self.inspector.tick(seconds)

    def _poll(self) -> None:
        self._since_poll = 0.0
        cursor = self._cursor
        try:
            if cursor.advance():
                self._show()
            if error := cursor.shelf.error:
                cursor.shelf.error = cursor.awaited = None
                raise error
        except PuzzleError as error:
            self.failure = error
            self.window.say(str(error), seconds=12 if cursor.solution else 3600)
        title, notes = cursor.captions()
        self.window.caption(self._title or title, "" if notes == title else notes)

    def _show(self) -> None:
        if self._cursor.solution:
            self.inspector.show(self._cursor.solution)
            if self._assemble:
                self._assemble = False
                self.inspector.play()
