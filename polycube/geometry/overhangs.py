"""Which pieces print without support: those that can stand so that every cell rests on the bed or on another."""

from collections.abc import Iterable

from polycube.geometry.lattices.base import Cell

# The six ways that can be up, as (axis, sign). The turn about the upright makes no difference.
WAYS_UP = ((2, 1), (2, -1), (1, 1), (1, -1), (0, 1), (0, -1))


def overhanging(cells: Iterable[Cell], axis: int = 2, sign: int = 1) -> list[Cell]:
    """The cells with nothing beneath them, but for the lowest layer, when `sign` along `axis` is up."""
    present = set(cells)
    bed = min(cell[axis] * sign for cell in present)
    dx, dy, dz = (sign * (axis == along) for along in range(3))
    return sorted(
        (x, y, z) for x, y, z in present if (x, y, z)[axis] * sign > bed and (x - dx, y - dy, z - dz) not in present
    )


def prints_without_support(cubes: Iterable[Cell]) -> bool:
    """Is there a side on which this polycube stands with no cube overhanging? A bridge counts as an overhang."""
    present = set(cubes)
    return any(not overhanging(present, axis, sign) for axis, sign in WAYS_UP)
