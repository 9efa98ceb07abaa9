"""Where the playing of an assembly has got to."""

import math
from dataclasses import dataclass, replace

_STEP_SECONDS = 0.7


@dataclass(frozen=True)
class Playback:
    """`time` counts steps, and moves towards `goal`. Each method is told how many `steps` there are in all."""

    time: float = 0.0
    goal: float = math.inf

    @property
    def playing(self) -> bool:
        return self.goal == math.inf

    def paused_or_resumed(self, steps: int) -> "Playback":
        if self.playing:
            return replace(self, goal=self.time)
        return Playback(self.time if self.time < steps else 0.0)

    def stepped(self, by: int, steps: int) -> "Playback":
        start = self.time if self.playing else self.goal
        goal = math.floor(start) + by if by > 0 else math.ceil(start) + by
        return replace(self, goal=min(max(goal, 0), steps))

    def after(self, seconds: float, steps: int) -> "Playback":
        goal = min(self.goal, steps)
        reach = min(seconds / _STEP_SECONDS, 0.5) * (1 if self.playing else max(abs(goal - self.time), 1))
        time = min(max(goal, self.time - reach), self.time + reach)
        return Playback(time, goal if time == goal else self.goal)
