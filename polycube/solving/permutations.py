"""A puzzle's symmetries as permutations of its exact cover problem."""

from dataclasses import replace
from itertools import count

import numpy as np

from polycube.cover.symmetry.least_image import Mirror
from polycube.cover.symmetry.split import Group
from polycube.geometry.symmetry import Sameness, Symmetry, symmetries
from polycube.solving.translate import Translation


def group_of(translation: Translation, sameness: Sameness) -> tuple[Group, Mirror | None]:
    """The symmetries that turn every solution into a solution, and any reflections that do so for only some."""
    problem, found = translation.problem, symmetries(translation.puzzle, sameness)
    items = np.array([_item_images(translation, symmetry) for symmetry in found], np.int32)
    rotations = sum(not symmetry.reflects for symmetry in found)

    # A solution has a mirror image if it uses each piece no less and no more often than its twin may be used.
    twins = items[-1]
    least = np.maximum(problem.least, np.where(twins < 0, 0, problem.least[twins]))
    most = np.minimum(problem.most, np.where(twins < 0, 0, problem.most[twins]))
    items = np.where(items < 0, items[0], items)
    if (least > most).any():
        return Group(_option_images(translation, items[:rotations]), items[:rotations]), None
    imageless = problem.covering(most == 0)
    group = Group(_option_images(translation, items, imageless, rotations), items)
    if (least == problem.least).all() and (most == problem.most)[problem.lengths > 0].all():
        return group, None
    return group[:rotations], Mirror(replace(problem, least=least, most=most), group)


def _item_images(translation: Translation, symmetry: Symmetry) -> list[int]:
    """With -1 for a piece that has no mirror twin."""
    puzzle, lattice = translation.puzzle, translation.puzzle.lattice
    if lattice.can_cross:  # some sites are no cells, so move them all by the matrix
        matrix, cell = np.array(symmetry.matrix), puzzle.board.cells[0]
        shift = lattice.midpoint(symmetry.cells[cell]) - matrix @ lattice.midpoint(cell)
        moved = np.array(translation.sites, np.int64).reshape(-1, 3) @ matrix.T + shift
    else:
        moved = np.array([lattice.midpoint(symmetry.cells[cell]) for cell in translation.cells if cell]).reshape(-1, 3)
    site_images = np.argsort(np.lexsort(moved.T[::-1]))  # the sites are sorted, and move onto themselves
    piece_items = {name: len(moved) + index for index, name in enumerate(puzzle.by_name)}
    return site_images.tolist() + [piece_items.get(symmetry.names.get(name, ""), -1) for name in piece_items]


def _option_images(
    translation: Translation, items: np.ndarray, imageless: np.ndarray | None = None, rotations: int = 0
) -> np.ndarray:
    """Each option is known by a random sum over its items and their colours, checked to be unique."""
    problem = translation.problem
    colours = np.zeros(len(problem.entries), np.uint64)
    for fits, first in zip(translation.fits, translation.first_options.tolist(), strict=False):
        if fits.pose.colours:
            starts = problem.starts[first : first + len(fits.rows), None]
            colours[starts + np.arange(len(fits.pose.colours))] = fits.pose.colours
    factors = 2 * colours + 1
    for seed in count():
        codes = np.random.default_rng(seed).integers(0, 1 << 64, problem.items, np.uint64)
        keys = problem.per_option(np.add, codes[problem.entries] * factors)
        order = np.argsort(keys)
        if np.diff(keys[order]).all():
            break
    images = np.full((len(items), problem.options), -1, np.int32)
    for index, moved in enumerate(items):
        known = slice(None) if imageless is None or index < rotations else ~imageless
        wanted = problem.per_option(np.add, codes[moved][problem.entries] * factors)[known]
        images[index, known] = order[np.searchsorted(keys[order], wanted) % max(len(keys), 1)]
        if (keys[images[index, known]] != wanted).any():
            raise AssertionError("a symmetry took a placement to one that does not exist")
    return images
