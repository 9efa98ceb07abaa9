import pytest

from polycube.errors import PuzzleError
from polycube.geometry.families import Family
from polycube.geometry.polyforms import census, free_shapes

# From the OEIS.
COUNTS = [
    (Family.POLYOMINOES, "free", [1, 1, 2, 5, 12, 35, 108, 369]),
    (Family.POLYOMINOES, "one_sided", [1, 1, 2, 7, 18, 60, 196, 704]),
    (Family.POLYOMINOES, "fixed", [1, 2, 6, 19, 63, 216, 760, 2725]),
    (Family.POLYCUBES, "one_sided", [1, 1, 2, 8, 29, 166, 1023, 6922]),
    (Family.POLYCUBES, "free", [1, 1, 2, 7, 23, 112, 607, 3811]),
    (Family.POLYSTICKS, "free", [1, 2, 5, 16, 55, 222, 950, 4265]),
    (Family.POLYSTICKS, "one_sided", [1, 2, 7, 25, 99, 416, 1854, 8411]),
    (Family.POLYIAMONDS, "free", [1, 1, 1, 3, 4, 12, 24, 66, 160]),
    (Family.POLYIAMONDS, "one_sided", [1, 1, 1, 4, 6, 19, 43, 120, 307]),
    (Family.POLYHEXES, "free", [1, 1, 3, 7, 22, 82, 333]),
    (Family.POLYHEXES, "fixed", [1, 3, 11, 44, 186, 814, 3652]),
    (Family.POLYSPHERES, "one_sided", [1, 1, 4, 25, 210]),
    (Family.POLYSPHERES, "free", [1, 1, 4, 20, 131]),
]


@pytest.mark.parametrize(("family", "kind", "counts"), COUNTS)
def test_shape_counts(family, kind, counts):
    assert [getattr(census(family, order), kind) for order in range(1, len(counts) + 1)] == counts


@pytest.mark.parametrize("family", Family)
def test_shapes_are_connected_and_of_their_order(family):
    order = min(6, family.max_order - 1)
    shapes = free_shapes(family, order)
    assert len(set(shapes)) == census(family, order).free
    assert all(len(set(shape)) == order and len(family.lattice.components(shape)) == 1 for shape in shapes)


@pytest.mark.parametrize("order", [0, 13, 10**6])
def test_orders_out_of_range_are_refused(order):
    with pytest.raises(PuzzleError, match="orders 1 to 12"):
        census(Family.POLYOMINOES, order)
