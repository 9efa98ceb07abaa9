"""Looking at one solution in a window: exploding, peeling, picking, assembling and saving it."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from polycube import notices
from polycube.errors import PuzzleError
from polycube.files import replacing
from polycube.geometry.lattices.base import Lattice
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.viewer.browse.playback import Playback
from polycube.viewer.export.printing.layouts import bodies_in_place
from polycube.viewer.export.printing.models import write_stl
from polycube.viewer.export.printing.naming import file_safe
from polycube.viewer.export.settings import ExportSettings
from polycube.viewer.model.parts import ShownPiece, bounds_of, exploded, parts_of, with_letters
from polycube.viewer.model.view_state import MOST_EXPLOSION, ViewState, describe, empty_cells, layers, visible
from polycube.viewer.ui.events import Event
from polycube.viewer.ui.window import Window

_TURNTABLE_DEGREES = 24  # a second
_GLIDE = 1.5  # of the explode slider's length, a second
_FILL = 0.8


class Inspector:
    def __init__(self, window: Window, puzzle: Puzzle, positions: int) -> None:
        self._window, self._stage, self._puzzle, self._positions = window, window.stage, puzzle, positions
        self._solution = Solution(puzzle, puzzle.placed)
        self._parts = parts_of(self._solution)
        self._sight = ViewState()
        self._indices: list[int] = []  # of the solution's pieces, for each part on the stage
        self._turning = False
        self._glide_to: float | None = None
        self._playback: Playback | None = None
        self._framed_assembly = False
        self._slider = window.slider("Explode", self._slide)
        window.on_click, window.on_resize = self._click, self._frame
        self._draw()
        self._reset_camera()

    def bind_keys(self) -> None:
        window, layer = self._window, "row" if self._puzzle.board.normal == 2 else "layer"
        window.heading("Look inside")
        window.bind("e", "Explode", self.glide, lambda: self._sight.explosion)
        window.bind("Down", f"Peel a {layer}", lambda: self._peel(1), lambda: self._sight.peeled)
        window.bind("Up", f"Put a {layer} back", lambda: self._peel(-1))
        window.bind("plus", "Add pieces one by one", lambda: self._add(1), lambda: self._sight.added is not None)
        window.bind("equal", None, lambda: self._add(1))
        window.bind("minus", "Take a piece away", lambda: self._add(-1))
        window.hint("Click", "Name a piece")
        window.bind("i", "Isolate it", self._isolate, lambda: self._sight.isolated)
        window.bind("h", "Hide it", self._hide, lambda: self._sight.hidden)
        window.bind("Escape", "Show everything", self._restore)
        if self._puzzle.lattice is Lattice.CUBES:
            window.bind("a", "Play the assembly", self.play, lambda: self._playback)
            window.bind("space", None, self.play)
            window.bind("period", "A step forward", lambda: self._assembly().step(1))
            window.bind("comma", "A step back", lambda: self._assembly().step(-1))
        window.heading("View")
        window.hint("Drag", "Turn; with Shift, pan")
        window.hint("Wheel", "Zoom")
        window.bind("t", "Turntable", self._turn, lambda: self._turning)
        window.bind("v", "Reset the view", self._reset_camera)
        window.bind("k", "Letters on or off", lambda: self._look(lettered=not self._sight.lettered))
        window.bind("s", "Save a picture", lambda: self._save(".png"))
        window.bind("m", "Save an STL model", lambda: self._save(".stl"))

    def show(self, solution: Solution) -> None:
        self.stop_playing()
        self._solution, self._parts, self._sight = solution, parts_of(solution), self._sight.for_another_solution()
        self._window.say("")
        self._draw()

    def tick(self, seconds: float) -> None:
        if self._turning:
            self._stage.camera.orbit(-_TURNTABLE_DEGREES * min(seconds, 0.5))
        if self._glide_to is not None:
            now, goal = self._sight.explosion, self._glide_to
            self._explode(min(max(goal, now - seconds * _GLIDE), now + seconds * _GLIDE))
            self._glide_to = None if self._sight.explosion == goal else goal
        if self._playback:
            self._animate(self._playback, seconds)

    def play(self) -> None:
        if self._playback:
            self._playback.play_or_pause()
        else:
            self._assembly()

    def stop_playing(self) -> None:
        playback, self._playback = self._playback, None
        if playback:
            playback.close()
            self._window.say("")
        if self._framed_assembly:
            self._framed_assembly, self._stage.shadows = False, True
            self._frame()

    def _assembly(self) -> Playback:
        if not self._parts:
            raise PuzzleError("There is no solution to assemble yet.")
        if self._playback is None:
            self._playback = Playback(self._solution, self._positions)
            self._window.say("Working out how it goes together...", seconds=3600)
        return self._playback

    def _animate(self, playback: Playback, seconds: float) -> None:
        if playback.error:
            self.stop_playing()
            raise playback.error
        animation = playback.animation
        if animation and (playback.advance(seconds) or not self._framed_assembly):
            if not self._framed_assembly:
                self._sight, self._slider.value, self._glide_to = ViewState(lettered=self._sight.lettered), 0.0, None
                self._framed_assembly = True
                self._stage.shadows = False  # pieces come from below too
                if np.abs(self._stage.camera.axes[2]).max() > 0.99:
                    self._stage.face(None)  # or they would come straight at the eye
                self._frame()
            self._indices = []
            self._stage.show(with_letters(animation.parts(playback.time), self._sight.lettered))
            self._window.say(animation.caption(playback.time), seconds=3600)

    def _look(self, **changes: Any) -> None:
        self.stop_playing()
        self._sight = replace(self._sight, **changes)
        self._draw()

    def _draw(self) -> None:
        board, sight = self._puzzle.board, self._sight
        shown = visible(self._parts, board, sight)
        self._indices = list(shown)
        ghosts = [] if sight.explosion or sight.peeled or sight.isolated else empty_cells(board, self._parts)
        self._stage.show([*shown.values(), *ghosts])

    def _subject(self, explosion: float) -> list[ShownPiece]:
        """All that the camera should have room for."""
        if self._framed_assembly and self._playback and (animation := self._playback.animation):
            times = np.linspace(0, animation.steps, min(2 * animation.steps, 200) + 1)
            return [part for time in times for part in animation.parts(float(time))]
        board = self._puzzle.board
        return [ShownPiece("", board.cells, "", board.lattice), *exploded(self._parts, explosion * MOST_EXPLOSION)]

    def _frame(self) -> None:
        self._stage.frame(self._subject(self._sight.explosion), _FILL)

    def _reset_camera(self) -> None:
        self._turning = False
        self._stage.face(self._puzzle.board)
        self._frame()

    def _turn(self) -> None:
        self._turning = not self._turning

    def _slide(self, value: float) -> None:
        self._glide_to = None
        self._explode(value)

    def glide(self) -> None:
        self._glide_to = 0.0 if self._sight.explosion else 0.6

    def _explode(self, value: float) -> None:
        """The camera backs away as the pieces spread."""
        self.stop_playing()
        before, after = (np.ptp(bounds_of(self._subject(at)), axis=0) for at in (self._sight.explosion, value))
        self._stage.camera.zoom(float(np.linalg.norm(before) / np.linalg.norm(after)) ** 0.85)
        self._slider.value = value
        self._look(explosion=value)

    def _peel(self, by: int) -> None:
        total = len(layers(self._puzzle.board))
        self._look(peeled=min(max(self._sight.peeled + by, 0), total - 1), selected=None, isolated=False)
        unit = "Rows" if self._puzzle.board.normal == 2 else "Layers"
        self._window.say(f"{unit} shown: {total - self._sight.peeled} of {total}")

    def _add(self, by: int) -> None:
        total, added = len(self._parts), self._sight.added
        added = (0 if by > 0 else total) if added is None else added
        added = min(max(added + by, 0), total)
        self._look(added=None if added == total else added, selected=None, isolated=False)
        self._window.say(f"Pieces shown: {added} of {total}")

    def _click(self, event: Event) -> None:
        hit = self._stage.pick(event.x, event.y)
        if hit and not self._indices:  # during the assembly
            self._window.say(f"Piece {self._stage.parts[hit.part].name}")
        elif hit:
            self._look(selected=self._indices[hit.part])
            self._window.say(f"{describe(self._solution, self._indices[hit.part])}. I isolates it, H hides it.", 30)
        elif self._sight.selected is not None:
            self._look(selected=None, isolated=False)
            self._window.say("")

    def _selected(self) -> int:
        if self._sight.selected is None:
            raise PuzzleError("Click a piece first.")
        return self._sight.selected

    def _isolate(self) -> None:
        name = self._parts[self._selected()].name
        self._look(isolated=not self._sight.isolated)
        self._window.say(f"Piece {name} alone. Esc shows everything." if self._sight.isolated else "")

    def _hide(self) -> None:
        index = self._selected()
        self._look(hidden=self._sight.hidden | {index}, selected=None, isolated=False)
        self._window.say(f"Piece {self._parts[index].name} is hidden. Esc shows everything.")

    def _restore(self) -> None:
        self._explode(0.0)
        self._glide_to, self._sight = None, ViewState(lettered=self._sight.lettered)
        self._draw()
        self._window.say("")

    def _save(self, suffix: str) -> None:
        """Into the working folder, under a name that no file has."""
        parts = [part for part in self._stage.parts if part.opacity == 1]
        if not parts:
            raise PuzzleError("No piece is shown, so there is nothing to save.")
        stem = file_safe(self._puzzle.name) + (f"-solution-{self._solution.number}" if self._solution.number else "")
        names = (Path(stem + (f"-{copy}" if copy > 1 else "") + suffix) for copy in count(1))
        path = next(name for name in names if not name.exists())
        with replacing(path) as draft:
            if suffix == ".png":
                self._window.picture().save(draft)
            else:
                write_stl(bodies_in_place(parts, ExportSettings().sizes(self._puzzle.lattice)), draft)
        notices.tell(f"Saved {path}")
        self._window.say(f"Saved {path.resolve()}")
