"""A solution being put together: where each piece is at any moment. Needs no OpenGL.

The steps are the moves that take it apart, backwards. A part that comes away is slid far enough that all of its own
moves, and those of its parts, stay clear of what it left, so no piece ever passes through another.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Event
from typing import NamedTuple

import numpy as np

from polycube.disassembly.moves import DEFAULT_POSITIONS, NO_TURNS, Outcome, Separation, Slide
from polycube.errors import PuzzleError
from polycube.geometry.solution import Solution
from polycube.viewer.model.fonts import shortened
from polycube.viewer.model.parts import ShownPiece, parts_of
from polycube.viewer.model.view_state import adding_order

_CLEARANCE = 1  # cells between a part and the rest before it slides in
_FADE = 0.25  # the share of a step in which new pieces appear
_WAYS = (("left", "right"), ("forward", "back"), ("down", "up"))  # seen from the front, where y is least


class Step(NamedTuple):
    """The `moving` pieces slide by `travel`. With none, the step only sets down the `new` ones."""

    new: tuple[int, ...]  # those that appear as it begins
    moving: tuple[int, ...]
    travel: np.ndarray
    shown: tuple[int, ...]
    offsets: np.ndarray  # of each piece from its place in the solution, when the step is done
    text: str


@dataclass(frozen=True)
class Animation:
    """Time runs from 0, with nothing built, to `steps`. Step k takes from k - 1 to k."""

    pieces: Sequence[ShownPiece]
    script: Sequence[Step]

    @property
    def steps(self) -> int:
        return len(self.script)

    def parts(self, time: float) -> list[ShownPiece]:
        """The pieces that are in view."""
        if time <= 0 or not self.script:
            return []
        number = min(math.ceil(time), self.steps)
        step, share = self.script[number - 1], min(time - number + 1, 1.0)
        fade = 0.0 if not step.new else _FADE if step.moving else 0.6
        slid = max(share - fade, 0.0) / (1 - fade)
        return list(self.posed(step, slid * slid * (3 - 2 * slid), min(share / fade, 1.0) if fade else 1.0).values())

    def posed(self, step: Step, slid: float, opacity: float = 1.0) -> dict[int, ShownPiece]:
        """The pieces in view, by index, with that share of the step's slide done and the new ones that opaque."""
        return {
            index: replace(
                self.pieces[index],
                offset=tuple((step.offsets[index] - step.travel * (1 - slid) * (index in step.moving)).tolist()),
                opacity=opacity if index in step.new else 1.0,
            )
            for index in step.shown
        }

    def caption(self, time: float) -> str:
        if time <= 0 or not self.script:
            return f"{self.steps} step{'s' * (self.steps != 1)}"
        number = min(math.ceil(time), self.steps)
        return f"Step {number} of {self.steps}: {self.script[number - 1].text}"

    def bounds(self) -> np.ndarray:
        """The least and the greatest corner of all the space that is used."""
        boxes = np.array([piece.bounds for piece in self.pieces])
        corners = [
            boxes[list(which)] + (step.offsets[list(which)] - back)[:, None]
            for step in self.script
            for which, back in ((step.shown, 0), (step.moving, step.travel))
        ]
        return _box(np.concatenate(corners))


def plan(solution: Solution, stop: Event | None = None, *, positions: int = DEFAULT_POSITIONS) -> Animation:
    """The steps that build a solution, or an error that says why there are none."""
    from polycube.disassembly.verdicts import take_apart

    verdict = take_apart(solution, stop, positions=positions)
    which = "This solution" if solution.number is None else f"Solution {solution.number}"
    if verdict.outcome is Outcome.LOCKED:
        raise PuzzleError(f"{which} is locked, so it cannot be built. {NO_TURNS} --buildable picks those that can.")
    if verdict.outcome is Outcome.GAVE_UP:
        raise PuzzleError(
            f"{which} is undecided: the search gave up at {positions:,} positions. Raise --position-limit."
        )
    if not solution.placements:
        raise PuzzleError(f"{which} uses no piece, so there is nothing to put together. Try another solution.")
    pieces = parts_of(solution)
    return Animation(pieces, _script(pieces, verdict.stages))


def building_order(solution: Solution, stop: Event | None = None, *, positions: int = DEFAULT_POSITIONS) -> list[int]:
    """The placements' indices in the order in which real pieces go in, or from the bottom up if there is none."""
    try:
        return [index for step in plan(solution, stop, positions=positions).script for index in step.new]
    except PuzzleError:
        return adding_order(parts_of(solution))


def _script(pieces: Sequence[ShownPiece], stages: Sequence[Separation]) -> list[Step]:
    """Take the solution apart, noting each position, and read the notes backwards."""
    distances = _parting_distances(pieces, stages)
    offsets, shown = np.zeros((len(pieces), 3)), tuple(range(len(pieces)))
    steps = []
    for stage in stages:
        for move in stage:
            distance = distances[_all(move)] if move.parts else move.distance
            # A part that is split no further is out of sight until this step.
            new = move.moving if move.parts and frozenset(move.moving) not in distances else ()
            text = _instruction(pieces, move, bool(new))
            steps.append(Step(new, move.moving, _along(move.axis, -distance), shown, offsets.copy(), text))
            offsets[list(move.moving)] += _along(move.axis, distance)
            shown = tuple(index for index in shown if index not in new)
        if frozenset(base := stage[-1].still) not in distances:
            text = (
                f"{'start with' if len(base) == len(shown) else 'separately, start a part with'} {_names(pieces, base)}"
            )
            steps.append(Step(base, (), np.zeros(3), shown, offsets.copy(), text))
            shown = tuple(index for index in shown if index not in base)
    return steps[::-1] or [Step(shown, (), np.zeros(3), shown, offsets, f"start with {_names(pieces, shown)}")]


def _parting_distances(pieces: Sequence[ShownPiece], stages: Sequence[Separation]) -> dict[frozenset[int], float]:
    """For each set that is split, how far the part that leaves must go, with the sign of its direction."""
    boxes = np.array([piece.bounds for piece in pieces])
    starts, swept = [], []
    for stage in stages:  # no stage moves pieces of a set between that set's parting and its own stage
        members = list(_all(stage[-1]))
        passed = [_box(boxes[members])]
        for move in stage[:-1]:
            boxes[list(move.moving)] += _along(move.axis, move.distance)
            passed.append(_box(boxes[members]))
        starts.append((_box(boxes[list(stage[-1].moving)]), _box(boxes[list(stage[-1].still)])))
        swept.append(passed)
    distances: dict[frozenset[int], float] = {}
    rooms: dict[frozenset[int], np.ndarray] = {}  # the box in which a set comes wholly apart
    for stage, (leaving, staying), passed in reversed(list(zip(stages, starts, swept, strict=True))):
        move = stage[-1]
        room = rooms.get(frozenset(move.moving), leaving)
        near, far = (0, 1) if move.distance > 0 else (1, 0)
        gap = move.distance * (room[near, move.axis] - staying[far, move.axis])
        distance = distances[_all(move)] = move.distance * max(_CLEARANCE - gap, 1)
        away = room + _along(move.axis, distance)
        rooms[_all(move)] = _box(np.array([*passed, away, rooms.get(frozenset(move.still), staying)]))
    return distances


def _instruction(pieces: Sequence[ShownPiece], move: Slide, new: bool) -> str:
    names, way = _names(pieces, move.moving), _WAYS[move.axis][move.distance < 0]
    if not move.parts:
        if len(move.moving) > max(3, len(move.still)):
            names = f"all but {_names(pieces, move.still)}"
        return f"slide {names} {way} by {abs(move.distance)}"
    side = ("the left", "the right", "the front", "behind", "below", "above")[2 * move.axis + (move.distance > 0)]
    return f"add {names if new else 'that part'} from {side}"


def _names(pieces: Sequence[ShownPiece], indices: Sequence[int]) -> str:
    copies = Counter(shortened(pieces[index].name, 24) for index in indices)
    *others, last = names = [name if count == 1 else f"{name} (×{count})" for name, count in sorted(copies.items())]
    if len(names) > 6:
        return f"{', '.join(names[:5])} and {len(names) - 5} more"
    return f"{', '.join(others)} and {last}" if others else last


def _all(move: Slide) -> frozenset[int]:
    return frozenset(move.moving + move.still)


def _along(axis: int, distance: float) -> np.ndarray:
    return np.eye(3)[axis] * distance


def _box(boxes: np.ndarray) -> np.ndarray:
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
