"""Looking on while the solver works from a position: at each way to finish, or at each step of the search."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from threading import Event

from polycube.games.play import hints as play_help
from polycube.games.play.position import Position
from polycube.geometry.lattices.base import Cell
from polycube.geometry.piece import Placement
from polycube.geometry.solution import Solution
from polycube.viewer.ui.scene import BAD, GOOD, Activity, Ground, Key, Scene, Tray, counted, parts_in_order

SPEEDS = (1, 2, 5, 10, 20, 50, 200, 1_000, 10_000, 100_000)  # steps a second
_FRAME_SECONDS = 0.1  # the longest that a fast search runs between two pictures


class Tour(Activity):
    """Nothing changes in the `parent` unless the player keeps what is `shown`."""

    def __init__(self, parent: Activity, start: Position, keep: Callable[[Sequence[Placement]], object]) -> None:
        super().__init__()
        self.parent, self.start, self._keep = parent, start, keep
        self.shown = start
        self.ended = False
        self.layer: int | None = None
        self._heights = sorted({z for _, _, z in start.puzzle.board.cells})

    def leave(self) -> None:
        self.errands.cancel()
        self.successor = self.parent

    def keep(self) -> None:
        self._keep(self.shown.placements)
        self.leave()

    def pick(self, name: str) -> None:
        self.tell("Press Enter to play on from here, or Esc to go back to your own position.")

    def click(self, cell: Cell | None) -> None:
        self.pick("")

    def show_layer(self, layer: int) -> None:
        self.layer = max(layer, self._heights[0]) if layer < self._heights[-1] else None

    def _peel(self, step: int) -> None:
        self.show_layer((self._heights[-1] if self.layer is None else self.layer) + step)

    def tour_scene(self, heading: str, status: str, tip: str, keys: list[Key], mood: str | None) -> Scene:
        puzzle = self.start.puzzle
        if puzzle.board.normal is None:
            keys += [
                Key("Next bracketleft", "Peel a layer", partial(self._peel, -1)),
                Key("Prior bracketright", "Restore a layer", partial(self._peel, 1)),
            ]
        leaving = [Key("Return", "Keep this position", self.keep), Key("Escape", "Back to mine", self.leave)]
        return Scene(
            f"{puzzle.name}: {heading.lower()}",
            status,
            tip,
            Ground.of(puzzle),
            parts_in_order(puzzle, self.shown.placements),
            {heading: keys, "Position": leaving},
            Tray(puzzle, self.shown.spare),
            layer=self.layer,
            mood=mood,
        )


class Browsing(Tour):
    """Completions are found only as they are asked for."""

    def __init__(self, parent: Activity, start: Position, keep: Callable[[Sequence[Placement]], object]) -> None:
        super().__init__(parent, start, keep)
        self.found: list[Solution] = []
        self.index = self._wanted = 0
        self.total: int | None = None
        self._stop = Event()
        self._completions = play_help.completions(start, self._stop)
        self.move(0)
        self.errands.start("count", partial(play_help.count_completions, start), self._counted)

    def move(self, step: int) -> None:
        self._wanted = max(self._wanted + step, 0)
        if self.ended:
            self._wanted = self._wanted % max(len(self.found), 1)
        if self._wanted < len(self.found):
            self.index = self._wanted
            self.shown = self.start.with_only(
                self.start.played + self.start.move_to(self.found[self.index].placements).put
            )
        elif not self.ended and not self.errands.busy("next"):
            self.errands.start("next", lambda _: next(self._completions, None), self._arrived)

    def spin(self, steps: int) -> bool:
        self.move(steps)
        return True

    def close(self) -> None:
        self._stop.set()
        super().close()

    def leave(self) -> None:
        self._stop.set()
        super().leave()

    def scene(self) -> Scene:
        keys = [
            Key("n space Right", "Next", partial(self.move, 1)),
            Key("p Left", "Previous", partial(self.move, -1), self.index > 0),
        ]
        tip = "N shows the next, and P the one before. Enter keeps this one."
        if self.found:
            status = f"{'Way' if self.start.played else 'Solution'} {self.index + 1:,}" + (
                f" of {self.total:,}" if self.total else ""
            )
            status += ", looking for the next…" * self.errands.busy("next")
        elif self.ended:
            status, tip = "No way to finish from here", "Press Esc to go back."
        else:
            status, tip = "Looking for a way to finish…", "Press Esc to stop."
        return self.tour_scene("Ways to finish", status, tip, keys, BAD if self.ended and not self.found else None)

    def _arrived(self, solution: Solution | None) -> None:
        if solution is None:
            self.ended = True
        else:
            self.found.append(solution)
        self.move(0)

    def _counted(self, tally: play_help.Result) -> None:
        if tally.complete:
            self.total = tally.total if self.start.played else tally.distinct


class Watching(Tour):
    """The real search, slowed down. It pauses at each solution."""

    def __init__(self, parent: Activity, start: Position, keep: Callable[[Sequence[Placement]], object]) -> None:
        super().__init__(parent, start, keep)
        self.speed = 5
        self.paused = False
        self.steps = self.solutions = 0
        self._due = 1.0
        self._search = play_help.search_steps(start)

    def tick(self, seconds: float) -> bool:
        changed = super().tick(seconds)
        if not self.paused:
            self._due = min(self._due + seconds * self.speed, 1 + self.speed * _FRAME_SECONDS)
            if self._due >= 1:
                self.advance(int(self._due))
        return changed

    def advance(self, steps: int) -> None:
        if not self.ended and not self.errands.busy("search"):
            self._due %= 1
            self.errands.start("search", partial(self._run, steps), self._arrived)

    def change_speed(self, step: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + step, 0), len(SPEEDS) - 1)]

    def scene(self) -> Scene:
        going = not self.ended
        keys = [
            Key("space", "Go on" if self.paused else "Pause", self._switch, going),
            Key("n", "One step", self._single_step, going),
            Key("plus equal Up", "Faster", partial(self.change_speed, 1), self.speed < SPEEDS[-1]),
            Key("minus Down", "Slower", partial(self.change_speed, -1), self.speed > SPEEDS[0]),
        ]
        found = counted(self.solutions, "solution")
        pace = "paused" if self.paused else f"at up to {self.speed:,} a second"
        status, tip = (
            f"Step {self.steps:,}, {pace}; {found} so far",
            "The solver tries a piece, and takes it back at a dead end. + and − set the speed.",
        )
        if self.ended:
            status, tip = f"The search is over: {found} in {counted(self.steps, 'step')}", "Press Esc to go back."
        elif self.shown.solved:
            status, tip = f"Solved at step {self.steps:,}", "Enter keeps this solution. Space searches on."
        return self.tour_scene("Watching the search", status, tip, keys, GOOD if self.shown.solved else None)

    def _switch(self) -> None:
        self.paused = not self.paused

    def _single_step(self) -> None:
        self.paused = True
        self.advance(1)

    def _run(self, steps: int, stop: Event) -> tuple[Position, int, bool]:
        """Where the search gets to, in how many steps, and whether it has ended."""
        position, deadline = self.shown, time.monotonic() + _FRAME_SECONDS
        for done in range(1, steps + 1):
            added = next(self._search, None)
            if added is None:
                return self.start, done - 1, True
            position = self.start.with_only(self.start.played + added)
            if position.solved or stop.is_set() or time.monotonic() > deadline:
                break
        return position, done, False

    def _arrived(self, progress: tuple[Position, int, bool]) -> None:
        self.shown, steps, self.ended = progress
        self.steps += steps
        if self.shown.solved:
            self.solutions += 1
            self.paused = True
