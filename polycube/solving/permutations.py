"""A puzzle's symmetries as permutations of its exact cover problem."""

from dataclasses import replace
from functools import lru_cache
from itertools import count

import numpy as np

from polycube.clock import check_in
from polycube.cover.symmetry.least_image import Mirror
from polycube.cover.symmetry.partial import PartialSymmetries
from polycube.cover.symmetry.split import Group
from polycube.geometry.symmetry import Sameness, Symmetry, symmetries
from polycube.solving.translate import Translation

_BATCH_ENTRIES = 100_000  # small problems take all their symmetries in one pass, and large ones one at a time
_PACKING = np.array([1 << 42, 1 << 21, 1])  # makes one integer that sorts as a point does


def group_of(translation: Translation, sameness: Sameness) -> tuple[Group, Mirror | None]:
    """The symmetries that turn every solution into a solution, and any that do so for only some."""
    problem, found = translation.problem, symmetries(translation.puzzle, sameness)
    items = _item_images(translation, found)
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
    pieces = slice(problem.line, None)
    return group[:whole], PartialSymmetries(problem, group, whole, least[:, pieces], most[:, pieces])


def _item_images(translation: Translation, found: list[Symmetry]) -> np.ndarray:
    """A row for each symmetry, with -1 for a piece whose image the puzzle lacks."""
    puzzle, line = translation.puzzle, translation.problem.line
    numbers = {name: line + index for index, name in enumerate(puzzle.by_name)}
    # A piece that may not turn and fits nowhere must not stand in a symmetry's way, so it stays itself.
    idle = {
        piece.name: piece.name
        for piece in puzzle.pieces
        if not puzzle.may_turn(piece) and not translation.problem.lengths[numbers[piece.name]]
    }
    items = np.empty((len(found), line + len(numbers)), np.int32)
    items[:, :line] = _site_images(translation, found)
    items[:, line:] = [
        [numbers.get(idle.get(name) or symmetry.names.get(name, ""), -1) for name in numbers] for symmetry in found
    ]
    return items


def _site_images(translation: Translation, found: list[Symmetry]) -> np.ndarray:
    board, lattice = translation.puzzle.board, translation.puzzle.lattice
    if not lattice.can_cross:
        at_site, site_of = translation.in_board, np.zeros(len(board.cells), np.int32)
        site_of[at_site] = np.arange(len(at_site))
        return site_of.take(np.array([symmetry.indices for symmetry in found]).take(at_site, axis=1))
    # Some sites are no cells, but all are sorted and move onto themselves, so an image's rank is its item.
    matrices = np.array([symmetry.matrix for symmetry in found], np.int64)
    keys = _PACKING @ matrices @ np.array(translation.sites, np.int64).reshape(-1, 3).T
    return np.asarray(keys.argsort(axis=1).argsort(axis=1))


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
