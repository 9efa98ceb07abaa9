"""Solves small puzzles by brute force, knowing only where the cells' centres are and what a rigid motion is.

It has no list of turns. A motion is found by sending three centres to three others at the same distances.
A placement is (name, set of cells), and a solution is a set of them.
"""

from collections import Counter
from itertools import combinations, islice, product
from math import sqrt

import numpy as np

# Layers of prisms are so far apart that no distance within one matches a distance between two.
_STOREY = 7.31
CENTRES = {
    "cubes": lambda x, y, z: (x, y, z),
    "triangles": lambda x, y, z: (x / 2, (y + (2 if (x + y) % 2 else 1) / 3) * sqrt(3) / 2, _STOREY * z),
    "hexagons": lambda x, y, z: (x + y / 2, y * sqrt(3) / 2, _STOREY * z),
    "spheres": lambda x, y, z: (x, y, z),
}


def _frame(points):
    """Three axes at right angles, along the first two points and towards the third. Any will do where they run out."""
    axes = []
    for vector in [*(points[1:] - points[0]), *np.eye(3)]:
        rest = vector - sum((vector @ axis * axis for axis in axes), np.zeros(3))
        if len(axes) < 2 and np.linalg.norm(rest) > 1e-6:
            axes.append(rest / np.linalg.norm(rest))
    return np.array([*axes, np.cross(*axes)])


def _anchors(points):
    """Up to three of the points that fix them all."""
    triples = (trio for trio in combinations(range(len(points)), 3) if _rank(points[list(trio)]) == 2)
    return list(next(triples, range(min(len(points), 2))))


def _rank(points):
    return np.linalg.matrix_rank(points - points[0], 1e-6)


def _key(point):
    return tuple(round(value * 1000 + 0.137) for value in point)


def motions(points, targets, hands):
    """Each way to land the points on targets: their indices there, and the matrix. A hand of -1 is a reflection."""
    index_of = {_key(point): index for index, point in enumerate(targets.tolist())}
    anchors = _anchors(points)
    gaps = np.linalg.norm(targets[:, None] - targets, axis=2)
    choices = [()]
    for count, anchor in enumerate(anchors):
        wanted = np.linalg.norm(points[anchors[:count]] - points[anchor], axis=1)
        choices = [
            (*chosen, index)
            for chosen in choices
            for index in np.flatnonzero((abs(gaps[:, list(chosen)] - wanted) < 1e-6).all(axis=1))
        ]
    frame = _frame(points[anchors])
    for chosen, hand in product(choices, hands):
        matrix = (_frame(targets[list(chosen)]).T * (1, 1, hand)) @ frame
        moved = (points - points[anchors[0]]) @ matrix.T + targets[chosen[0]]
        indices = [index_of.get(_key(point)) for point in moved.tolist()]
        if None not in indices:
            yield indices, matrix


class RigidBruteForce:
    """For boards of three or more cells that are not in a line."""

    def __init__(self, puzzle, limit=None):
        self.puzzle, self.cells = puzzle, puzzle.board.cells
        self.points = self._centres(self.cells)
        self.up = _frame(self.points[_anchors(self.points)])[2] if _rank(self.points) == 2 else None
        self.places = {piece.name: self._places(piece) for piece in puzzle.pieces}
        self.solutions = set(islice(self._search(frozenset(self.cells), frozenset()), limit))

    def _centres(self, cells):
        return np.array([CENTRES[self.puzzle.lattice](*cell) for cell in cells], float)

    def _places(self, piece):
        points, places = self._centres(piece.cells), set()
        for indices, matrix in motions(points, self.points, [1]):
            if not (self.puzzle.turn and piece.turn):
                offset = np.subtract(self.cells[indices[0]], piece.cells[0])
                others = [*piece.cells, (0, 0, 0), (1, 0, 0)]  # a slide must move the rest of the grid alike
                allowed = np.ptp(self._centres(others + offset) - self._centres(others), axis=0).max() < 1e-6
                allowed &= np.ptp(self.points[indices] - points, axis=0).max() < 1e-6
            else:
                may_flip = self.puzzle.flip or self.up is None or _rank(points) < 2
                allowed = may_flip or self.up @ matrix @ self.up > 0
            if allowed:
                places.add(frozenset(self.cells[index] for index in indices))
        return places

    def _search(self, free, chosen):
        uses = Counter(name for name, _ in chosen)
        if sum(max(piece.least - uses[piece.name], 0) * len(piece.cells) for piece in self.puzzle.pieces) > len(free):
            return
        if not free:
            yield chosen
            return
        first = min(free)
        if first in self.puzzle.board.optional:
            yield from self._search(free - {first}, chosen)
        for piece in self.puzzle.pieces:
            for body in self.places[piece.name] if uses[piece.name] != piece.most else ():
                if first in body and body <= free:
                    yield from self._search(free - body, chosen | {(piece.name, body)})

    def classes(self, symmetry):
        """Each solution's class, as the set of its members."""
        group, found = list(self._group(symmetry)), {}
        for solution in self.solutions:
            if solution not in found:
                members = frozenset(self._image(solution, *move) for move in group) & self.solutions
                found |= dict.fromkeys(members, members)
        return found

    def _group(self, symmetry):
        """A piece stays itself if its places do, and otherwise becomes the piece whose places they turn into."""
        optional = self.puzzle.board.optional
        for indices, matrix in motions(self.points, self.points, [1, -1] if symmetry == "all" else [1]):
            mapping = dict(zip(self.cells, [self.cells[index] for index in indices], strict=True))
            if symmetry == "none" and indices != sorted(indices):
                continue
            if {mapping[cell] for cell in optional} == optional and (self.up is None or self.up @ matrix @ self.up > 0):
                names = {}
                for name, bodies in self.places.items():
                    moved = {frozenset(map(mapping.get, body)) for body in bodies}
                    names[name] = next((other for other in (name, *self.places) if self.places[other] == moved), None)
                yield mapping, names

    def _image(self, solution, mapping, names):
        return frozenset((names[name], frozenset(map(mapping.get, body))) for name, body in solution)
