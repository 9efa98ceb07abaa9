"""What the disassembler finds: moves, a verdict on one solution, and a census of many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

DEFAULT_POSITIONS = 2_000_000
MOST_POSITIONS = 1_000_000_000
MOST_PIECES = 1000
NO_TURNS = "Only slides along the axes are tried, not turning moves."


class Outcome(StrEnum):
    BUILDABLE = "buildable"
    LOCKED = "locked"  # proved: every position that slides can reach was seen
    GAVE_UP = "gave-up"


class Slide(NamedTuple):
    """The `moving` pieces slide past the `still` ones. Both are indices into the solution's placements.

    A move that `parts` them goes on for ever, and only the sign of its distance counts.
    """

    axis: int
    distance: int
    parts: bool
    moving: tuple[int, ...]
    still: tuple[int, ...]


Separation = tuple[Slide, ...]  # the moves that split one set of pieces in two; the last `parts` them


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    level: int = 0  # the fewest moves until it first comes apart, that last move included
    # Most verdicts are only counted, so the search's record is turned into moves on demand.
    record: Sequence[int] = field(default=(), repr=False, compare=False)
    volumes: Sequence[int] = field(default=(), repr=False, compare=False)

    @property
    def buildable(self) -> bool:
        return self.outcome is Outcome.BUILDABLE

    @cached_property
    def stages(self) -> tuple[Separation, ...]:
        """Each split, followed by all those of the part that left, and then those of the part that stayed."""
        by_pieces: dict[frozenset[int], list[Slide]] = {}
        for move in read_record(self.record):
            if move.moving:
                by_pieces.setdefault(frozenset(move.moving + move.still), []).append(self._as_held(move))
        stages, waiting = [], [frozenset(range(len(self.volumes)))]
        while waiting:
            if stage := by_pieces.get(waiting.pop()):
                stages.append(tuple(stage))
                waiting += [frozenset(stage[-1].still), frozenset(stage[-1].moving)]
        return tuple(stages)

    @property
    def moves(self) -> tuple[Slide, ...]:
        """The moves that take the solution apart, in order."""
        return tuple(move for stage in self.stages for move in stage)

    @property
    def level_text(self) -> str:
        """The moves of each stage, such as 98.2.4.2, less the parts that fall apart a move at a time."""
        pieces = [frozenset(stage[-1].moving + stage[-1].still) for stage in self.stages]
        hard = [these for these, stage in zip(pieces, self.stages, strict=True) if len(stage) > 1]
        shown = (
            str(len(stage))
            for index, (these, stage) in enumerate(zip(pieces, self.stages, strict=True))
            if index == 0 or any(part <= these for part in hard)
        )
        return ".".join(shown) or "0"

    def fields(self) -> dict[str, object]:
        """What a solutions file says of it."""
        if not self.buildable:
            return {"buildable": False if self.outcome is Outcome.LOCKED else None}
        return {"buildable": True, "level": self.level, "levels": self.level_text, "moves": len(self.moves)}

    def __str__(self) -> str:
        if self.buildable:
            return f"buildable, level {self.level_text}, {len(self.moves)} move{'s' * (len(self.moves) != 1)}"
        return "locked" if self.outcome is Outcome.LOCKED else "undecided: the search gave up at its limit"

    def _as_held(self, move: Slide) -> Slide:
        """The same relative motion, with a frame, or else a clearly larger part, standing still."""
        moving, still = ([self.volumes[piece] for piece in side] for side in (move.moving, move.still))
        weigh = max if max(moving) > 2 * max(still) or max(still) > 2 * max(moving) else sum
        if 2 * weigh(moving) > 3 * weigh(still):
            return move._replace(distance=-move.distance, moving=move.still, still=move.moving)
        return move


def read_record(record: Sequence[int]) -> Iterator[Slide]:
    """Entries are axis, distance, parts, a count, and that many pieces, each negated with ~ if it moves.

    An entry in which nothing moves lists grouped pieces that would not come apart.
    """
    at = 0
    while at < len(record):
        axis, distance, parts, count = record[at : at + 4]
        pieces = record[at + 4 : at + 4 + count]
        at += 4 + count
        moving, still = [~piece for piece in pieces if piece < 0], [piece for piece in pieces if piece >= 0]
        yield Slide(axis, distance, bool(parts), tuple(moving), tuple(still))


@dataclass
class VerdictCounts:
    buildable: int = 0
    locked: int = 0
    gave_up: int = 0
    top_level: int = 0

    def add(self, verdict: Verdict) -> None:
        self.buildable += verdict.buildable
        self.locked += verdict.outcome is Outcome.LOCKED
        self.gave_up += verdict.outcome is Outcome.GAVE_UP
        self.top_level = max(self.top_level, verdict.level)

    def fields(self) -> dict[str, int]:
        return dict(vars(self))

    def lines(self) -> list[str]:
        found = f"{'At least ' * bool(self.gave_up)}{self.buildable:,} can be built"
        if self.top_level:
            found += f", at {'levels up to' if min(self.top_level, self.buildable) > 1 else 'level'} {self.top_level}"
        locked = {0: "none is", 1: "1 is"}.get(self.locked, f"{self.locked:,} are")
        lines = [f"{found}; {locked} locked."]
        if self.gave_up:
            lines.append(f"The search gave up on {self.gave_up:,}. Raise --position-limit to decide them.")
        return [*lines, NO_TURNS]
