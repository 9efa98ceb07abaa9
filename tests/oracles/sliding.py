"""Sliding, a cell at a time on plain sets. It shares no code with the disassembler, and so can judge it."""

import random
from itertools import combinations, product

from polycube.geometry.board import Board
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution


def assembly(*shapes, groups=None):
    """A solution with a piece for each set of cells, named A, B, ... in that order."""
    names = [chr(ord("A") + index) if len(shapes) <= 26 else f"{index:04}" for index in range(len(shapes))]
    pieces = [
        Piece(name, tuple(shape), groups=(groups or {}).get(name, ()))
        for name, shape in zip(names, shapes, strict=True)
    ]
    puzzle = Puzzle(Board(tuple(cell for shape in shapes for cell in shape)), tuple(pieces))
    return Solution(puzzle, tuple(map(Placement.of, names, shapes)))


def block(*sides, at=(0, 0, 0)):
    return set(product(*(range(start, start + side) for start, side in zip(at, sides, strict=True))))


def shell(x, y, z, at=(0, 0, 0)):
    return block(x, y, z, at=at) - block(x - 2, y - 2, z - 2, at=[start + 1 for start in at])


def linked_rings(at=(0, 0, 0)):
    flat = block(3, 3, 1, at=(0, 0, 1)) - {(1, 1, 1)}
    upright = block(3, 1, 3, at=(1, 1, 0)) - {(2, 1, 1)}
    return [{(x + at[0], y + at[1], z + at[2]) for x, y, z in ring} for ring in (flat, upright)]


def tangle(seed):
    """Three or four pieces of scattered cells, which often interlock."""
    rng = random.Random(seed)
    cells = rng.sample(sorted(block(3, 3, 3)), rng.randint(20, 26))
    count = rng.choice((3, 3, 4))
    return assembly(*(cells[start::count] for start in range(count)))


def shifted(cells, axis, distance):
    return frozenset((*cell[:axis], cell[axis] + distance, *cell[axis + 1 :]) for cell in cells)


def free_run(moving, still, axis, sign):
    """How many cells it can slide, or None if it never meets the others."""
    values = [cell[axis] for cell in moving | still]
    steps = range(1, max(values) - min(values) + 1)
    return next((step - 1 for step in steps if shifted(moving, axis, sign * step) & still), None)


def replay(solution, moves):
    """Check that the moves are possible, and return the sets of pieces that they leave together."""
    cells = [frozenset(placement.cells) for placement in solution.placements]
    together = {frozenset(range(len(cells)))}
    for direction, distance, parts, moving, still in moves:
        axis = direction.index(1)
        assert moving and still and distance
        assert not set(moving) & set(still)
        assert frozenset(moving + still) in together
        sides = [frozenset().union(*(cells[piece] for piece in side)) for side in (moving, still)]
        room = free_run(*sides, axis, 1 if distance > 0 else -1)
        if parts:
            assert room is None
            together ^= {frozenset(moving + still), frozenset(moving), frozenset(still)}
        else:
            assert room is None or room >= abs(distance)
            for piece in moving:
                cells[piece] = shifted(cells[piece], axis, distance)
    return together


def first_split(shapes):
    """The fewest moves until some pieces come away, and the two sets; or None."""
    frontier, level = [tuple(map(frozenset, shapes))], 1
    seen = set(frontier)
    others = range(1, len(shapes))  # the first piece stands still
    while frontier:
        following = []
        for position in frontier:
            for chosen in (chosen for size in others for chosen in combinations(others, size)):
                moving = [position[piece] for piece in chosen]
                still = [shape for piece, shape in enumerate(position) if piece not in chosen]
                for axis, sign in product(range(3), (1, -1)):
                    room = free_run(frozenset().union(*moving), frozenset().union(*still), axis, sign)
                    if room is None:
                        return level, moving, still
                    for step in range(1, room + 1):
                        after = tuple(
                            shifted(shape, axis, sign * step * (piece in chosen))
                            for piece, shape in enumerate(position)
                        )
                        if after not in seen:
                            seen.add(after)
                            following.append(after)
        frontier, level = following, level + 1
    return None


def key_piece(shapes):
    """The one piece that can move against the rest, if no other set can."""
    everything, movable = frozenset().union(*shapes), set()
    for chosen in (chosen for size in range(1, len(shapes)) for chosen in combinations(range(len(shapes)), size)):
        moving = frozenset().union(*(shapes[piece] for piece in chosen))
        if any(not shifted(moving, axis, 1) & (everything - moving) for axis in range(3)):
            movable.add(min(chosen, tuple(piece for piece in range(len(shapes)) if piece not in chosen), key=len))
    return next(iter(movable))[0] if len(shapes) > 2 and [len(chosen) for chosen in movable] == [1] else None


def comes_apart(shapes):
    if len(shapes) == 1:
        return True
    split = first_split(shapes)
    return split is not None and comes_apart(split[1]) and comes_apart(split[2])


def maze(turns):
    """A block with a staircase tunnel, and a cube at its closed end: one move for each straight."""
    tunnel = {(1 + (step + 1) // 2, 1 + step // 2, 1) for step in range(turns + 1)}
    x, y, _ = max(tunnel)
    walls = block(x + 1 + (turns % 2 == 0), y + 1 + turns % 2, 3) - tunnel
    return walls, {(1, 1, 1)}
