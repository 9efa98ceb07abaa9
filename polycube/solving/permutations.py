"""A puzzle's symmetries as permutations of its exact cover problem."""

from dataclasses import replace
from functools import lru_cache
from itertools import count

import numpy as np

from polycube.clock import check_in
from polycube.cover.symmetry.least_image import Mirror
from polycube.cover.symmetry.split import Group
from polycube.geometry.symmetry import Sameness, Symmetry, symmetries
from polycube.solving.translate import Translation

_BATCH_ENTRIES = 100_000  # small problems take all their symmetries in one pass, and large ones one at a time


def group_of(translation: Translation, sameness: Sameness) -> tuple[Group, Mirror | None]:
    """The symmetries that turn every solution into a solution, and any that do so for only some."""
    problem, found = translation.problem, symmetries(translation.puzzle, sameness)
    items = np.array([_item_images(translation, symmetry) for symmetry in found], np.int32)
    if (items[:, problem.line :] == items[0, problem.line :]).all():  # every piece stays itself
        return Group(_option_images(translation, items, np.zeros(items.shape, bool)), items), None

    # A solution has an image if it uses each piece no less and no more often than that piece's image may be used.
    least = np.maximum(problem.least, np.where(items < 0, 0, problem.least[items]))
    most = np.minimum(problem.most, np.where(items < 0, 0, problem.most[items]))
    reached = np.zeros((len(items), problem.items + 1), bool)  # and a piece that must be used must be an image
    reached[np.arange(len(items))[:, None], items] = True
    some = ((least <= most) & (reached[:, :-1] | (problem.least == 0))).all(axis=1)
    every = some & ((least == problem.least) & ((most == problem.most) | (problem.lengths == 0))).all(axis=1)
    members, whole = np.concatenate([np.flatnonzero(every), np.flatnonzero(some & ~every)]), int(every.sum())
    items, least, most = np.where(items < 0, items[0], items)[members], least[members], most[members]
    group = Group(_option_images(translation, items, most == 0), items)
    if whole == len(group):
        return group, None
    if 2 * whole == len(group):
        return group[:whole], Mirror(replace(problem, least=least[-1], most=most[-1]), group)
    return group[:whole], None


def _item_images(translation: Translation, symmetry: Symmetry) -> list[int]:
    """With -1 for a piece whose image the puzzle lacks."""
    check_in()
    puzzle, lattice = translation.puzzle, translation.puzzle.lattice
    if lattice.can_cross:  # some sites are no cells, so move them all by the matrix
        matrix, cell = np.array(symmetry.matrix), puzzle.board.cells[0]
        shift = lattice.midpoint(symmetry.cells[cell]) - matrix @ lattice.midpoint(cell)
        moved = np.array(translation.sites, np.int64).reshape(-1, 3) @ matrix.T + shift
    else:
        moved = np.array([lattice.midpoint(symmetry.cells[cell]) for cell in translation.cells if cell]).reshape(-1, 3)
    site_images = np.argsort(np.lexsort(moved.T[::-1]))  # the sites are sorted, and move onto themselves
    piece_items = {name: len(moved) + index for index, name in enumerate(puzzle.by_name)}
    names = dict(symmetry.names)
    for item, piece in enumerate(puzzle.pieces, len(moved)):
        if not puzzle.may_turn(piece) and not translation.problem.lengths[item]:
            names[piece.name] = piece.name  # it fits nowhere, so it must not stand in a symmetry's way
    return site_images.tolist() + [piece_items.get(names.get(name, ""), -1) for name in piece_items]


def _option_images(translation: Translation, items: np.ndarray, imageless: np.ndarray) -> np.ndarray:
    """A row for each symmetry, with -1 for the options of the pieces that are `imageless` under it.

    Each option is known by a random sum over its items and their colours, checked to be unique.
    """
    problem, factors = translation.problem, _colour_factors(translation)
    for seed in count():
        codes = _codes(seed, problem.items)
        keys = problem.per_option(np.add, codes.take(problem.entries) * factors)
        order = np.argsort(keys)
        if np.diff(ordered := keys[order]).all():
            break
    pieces = problem.entries[problem.starts[1:] - 1]  # an option lists its piece last
    images = np.empty((len(items), problem.options), np.int32)
    batch = max(_BATCH_ENTRIES // max(len(problem.entries), 1), 1)
    for first in range(0, len(items) if problem.options else 0, batch):
        check_in()
        rows = slice(first, first + batch)
        moved = codes[items[rows]].take(problem.entries, axis=1) * factors
        wanted, lacking = np.add.reduceat(moved, problem.starts[:-1], axis=1), imageless[rows].take(pieces, axis=1)
        images[rows] = order.take(np.searchsorted(ordered, wanted), mode="wrap")
        if ((keys.take(images[rows]) != wanted) & ~lacking).any():
            raise AssertionError("a symmetry took a placement to one that does not exist")
        images[rows][lacking] = -1
    return images


def _colour_factors(translation: Translation) -> np.ndarray:
    """An odd number for each entry, which tells its colour."""
    problem = translation.problem
    factors = np.ones(len(problem.entries), np.uint64)
    for fits, first in zip(translation.fits, translation.first_options.tolist(), strict=False):
        if fits.pose.colours:
            starts = problem.starts[first : first + len(fits.rows), None]
            factors[starts + np.arange(len(fits.pose.colours))] = [2 * colour + 1 for colour in fits.pose.colours]
    return factors


@lru_cache(maxsize=16)
def _codes(seed: int, items: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, 1 << 64, items, np.uint64)
