"""Prisms sliding in real space. It knows only the cells' outlines, and nothing of lanes or grains."""

from itertools import combinations, product

import numpy as np


class Prisms:
    """Each cell is its extent across its sides and upwards. Two convex cells overlap just when all of those do."""

    def __init__(self, solution):
        lattice = solution.puzzle.lattice
        corners = np.array(lattice.outline((0, 0, 0)))
        sides = [np.append(side, 0) for side in np.diff(corners, axis=0, append=corners[:1])[:3]]
        self.steps = np.array([*sides, (0, 0, 1)])
        self.normals = np.array([*((-y, x, 0) for x, y, _ in sides), (0, 0, 1)])
        self.pieces = []
        for placement in solution.placements:
            solids = [
                [(x, y, cell[2] + up) for x, y in lattice.outline(cell) for up in (0, 1)] for cell in placement.cells
            ]
            across = np.array(solids) @ self.normals.T
            self.pieces.append((across.min(axis=1), across.max(axis=1)))
        self._known = {}

    def room(self, offsets, moving, still, step):
        """The whole steps that the moving pieces can go, or None if they never meet the others."""
        rooms = [self._room(a, b, offsets[a] - offsets[b], step) for a, b in product(moving, still)]
        return min((room for room in rooms if room is not None), default=None)

    def _room(self, piece, other, offset, step):
        key = (piece, other, *offset.round(3), *step.round(3))
        if key not in self._known:
            (low, high), (other_low, other_high) = self.pieces[piece], self.pieces[other]
            shifts = ((offset + np.arange(1, 60)[:, None] / 2 * step) @ self.normals.T)[:, None, None]
            hits = (low[:, None] + shifts < other_high - 1e-6) & (high[:, None] + shifts > other_low + 1e-6)
            halves = np.flatnonzero(hits.all(axis=3).any(axis=(1, 2)))
            self._known[key] = halves[0] // 2 if len(halves) else None
        return self._known[key]

    def replay(self, moves):
        offsets = np.zeros((len(self.pieces), 3))
        for direction, distance, parts, moving, still in moves:
            room = self.room(offsets, moving, still, np.sign(distance) * np.array(direction))
            assert room is None or (not parts and room >= abs(distance))
            offsets[list(moving)] += distance * np.array(direction) * (not parts)
        assert sum(move.parts for move in moves) == len(self.pieces) - 1

    def level(self, members):
        """The fewest moves until they part, or None if they never do."""
        frontier, seen, level = [np.zeros((len(self.pieces), 3))], set(), 1
        subsets = [chosen for size in range(1, len(members)) for chosen in combinations(members[1:], size)]
        while frontier:
            following = []
            for offsets, moving, step in product(frontier, subsets, (*self.steps, *-self.steps)):
                room = self.room(offsets, moving, set(members) - set(moving), step)
                if room is None:
                    return level
                for distance in range(1, room + 1):
                    after = offsets.copy()
                    after[list(moving)] += distance * step
                    if (key := tuple(after.round(3).flat)) not in seen:
                        seen.add(key)
                        following.append(after)
            frontier, level = following, level + 1
        return None
