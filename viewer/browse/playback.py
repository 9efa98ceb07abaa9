"""Playing a solution's assembly, once another thread has worked it out."""

import math
from threading import Event, Thread
from typing import TYPE_CHECKING

from polycube.geometry.solution import Solution

if TYPE_CHECKING:
    from polycube.viewer.model.animation import Animation

_STEP_SECONDS = 0.7


class Playback:
    """`time` counts steps, and moves towards `goal`."""

    def __init__(self, solution: Solution, positions: int) -> None:
        self.animation: Animation | None = None
        self.error: Exception | None = None
        self.time = 0.0
        self.goal = math.inf
        self._stop = Event()
        self._planner = Thread(target=self._plan, args=(solution, positions), daemon=True)
        self._planner.start()

    @property
    def playing(self) -> bool:
        return self.goal == math.inf

    def close(self) -> None:
        self._stop.set()
        self._planner.join(0.5)

    def play_or_pause(self) -> None:
        if self.playing:
            self.goal = self.time
        else:
            self.goal = math.inf
            if self.animation and self.time >= self.animation.steps:
                self.time = 0.0

    def step(self, by: int) -> None:
        start = self.time if self.playing else self.goal
        goal = math.floor(start) + by if by > 0 else math.ceil(start) + by
        self.goal = min(max(goal, 0), self.animation.steps if self.animation else 1)

    def advance(self, seconds: float) -> bool:
        """Let time pass, and say whether anything moved."""
        if self.animation is None:
            return False
        before, goal = self.time, min(self.goal, self.animation.steps)
        reach = min(seconds / _STEP_SECONDS, 0.5) * (1 if self.playing else max(abs(goal - before), 1))
        self.time = min(max(goal, before - reach), before + reach)
        if self.time == goal:
            self.goal = goal
        return self.time != before

    def _plan(self, solution: Solution, positions: int) -> None:
        try:
            from polycube.viewer.model.animation import plan

            self.animation = plan(solution, self._stop, positions=positions)
        except Exception as error:
            self.error = error
