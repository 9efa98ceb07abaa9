"""What must hold of every lattice, so that a new one is tested by being listed."""

import copy
import json
import pickle
from itertools import product

import numpy as np
import pytest

from polycube import Board, PuzzleError
from polycube.geometry.lattices import LATTICES, SPHERES, STICKS, Lattice
from polycube.geometry.lattices.base import IDENTITY

every_lattice = pytest.mark.parametrize("lattice", LATTICES)
every_prism = pytest.mark.parametrize("lattice", [one for one in LATTICES if one.cell_shape == "prism"])


def sample(lattice):
    return [cell for cell in product(range(-2, 2), repeat=3) if not lattice.cell_fault(cell)]


def centres(lattice, cells):
    return np.array([lattice.centre(cell) for cell in cells])


@every_lattice
def test_a_lattice_is_its_name(lattice):
    name = f"{lattice}"
    assert type(str(lattice)) is str
    assert {name: 1}[lattice] == 1
    assert json.dumps(lattice) == f'"{name}"'
    assert Lattice(name) is pickle.loads(pickle.dumps(lattice)) is copy.deepcopy(lattice) is lattice
    assert Board([(0, 0, 0)], lattice=name).lattice is lattice


def test_an_unknown_lattice_is_refused_with_the_choices():
    with pytest.raises(PuzzleError, match='"hexagons"'):
        Lattice("hexes")


@every_lattice
def test_transforms_are_rigid_and_keep_neighbours(lattice):
    assert lattice.transforms[0] == IDENTITY
    assert {lattice.spin, lattice.mirror} <= set(lattice.transforms)
    assert np.allclose(lattice.real_matrix(lattice.mirror), np.diag([-1, 1, 1]))
    cells = [(1, 0, 1), *lattice.neighbours((1, 0, 1))]
    for matrix in lattice.transforms:
        real = np.array(lattice.real_matrix(matrix))
        assert np.allclose(real @ real.T, np.eye(3))
        if lattice.lands(cells, matrix):
            middle, *around = moved = lattice.transform(cells, matrix)
            assert set(around) == set(lattice.neighbours(middle))
            assert np.allclose(centres(lattice, moved), centres(lattice, cells) @ real.T)


def test_the_numbers_of_motions():
    assert [len(lattice.motions) for lattice in LATTICES] == [24, 8, 12, 12, 120]


@every_lattice
def test_coordinates_convert_both_ways(lattice):
    for cell in sample(lattice):
        assert lattice.cell_of(lattice.midpoint(cell)) == cell
        assert lattice.from_picture(*lattice.to_picture(cell)) == cell
        (home,) = lattice.to_origin([cell])
        assert not lattice.cell_fault(home)
        assert lattice.kind(home) == lattice.kind(cell)


@every_lattice
def test_a_box_is_as_large_as_foretold_and_in_one_piece(lattice):
    for sides in [(3, 4), (3, 2, 3 if lattice.layered else 1)]:
        cells = lattice.as_shape(lattice.box(sides), "The box")
        assert len(cells) == lattice.box_size(sides)
        assert lattice.components(cells) == [cells]


@every_prism
def test_neighbours_share_a_face_exactly(lattice):
    for cell in sample(lattice):
        faces = lattice.faces(cell)
        assert sorted(face.neighbour for face in faces) == sorted(lattice.neighbours(cell))
        assert np.allclose(np.mean(lattice.outline(cell), axis=0), lattice.centre(cell)[:2])
        for other, corners in faces:
            assert set(corners) == set(dict(lattice.faces(other))[cell])
            a, b, c = np.array(corners[:3])
            assert np.cross(b - a, c - b) @ (a - lattice.centre(cell)) > 0


@pytest.mark.parametrize("lattice", [STICKS, SPHERES])
def test_what_a_lattice_cannot_do_is_refused_by_name(lattice):
    with pytest.raises(PuzzleError, match=lattice):
        lattice.faces((0, 0, 0))
    with pytest.raises(PuzzleError, match=lattice):
        lattice.outline((0, 0, 0))
