import random
from itertools import combinations, product

import numpy as np
import pytest
import trimesh
from solids import cells_inside, gap, is_sound

from polycube.geometry.lattices.base import TRANSFORMS, Lattice, box_cells, components, shift, transform
from polycube.viewer.model.parts import ShownPiece, parts_of

SCREW = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)]


def surface(part, finish=(0.02, 0.05), size=1):
    mesh = part.mesh(finish).scaled(size)
    return trimesh.Trimesh(mesh.points, mesh.triangles)


@pytest.mark.parametrize("seed", range(25))
def test_any_heap_of_cubes_is_a_sound_solid_on_its_own_cells(seed):
    room = list(product(range(3), repeat=3))
    cells = random.Random(seed).sample(room, 2 + seed)
    mesh = surface(ShownPiece("A", tuple(cells), "#000000"))
    assert is_sound(mesh)
    assert cells_inside(mesh, room, 1) == set(cells)


@pytest.mark.parametrize("seed", range(25))
def test_any_set_of_sticks_is_a_sound_solid_in_its_place(seed):
    sticks = random.Random(seed).sample(box_cells((3, 3), Lattice.STICKS), 1 + seed % 20)
    part = ShownPiece("A", tuple(sticks), "#000000", Lattice.STICKS)
    mesh = surface(part, (0.01, 0.07))
    assert is_sound(mesh) and mesh.volume > 0
    assert mesh.body_count == len(components(sticks, Lattice.STICKS))
    assert mesh.contains(part.centres).all()


def test_a_chiral_piece_shares_a_mesh_with_its_turns_and_not_with_its_mirror_image():
    shapes = set()
    for matrix in TRANSFORMS:
        cells = shift(transform(SCREW, matrix), (500, -7, 3))
        part = ShownPiece("A", tuple(cells), "#000000")
        shapes.add(part.pose()[0])
        assert surface(part).contains(np.add(cells, 0.5)).all()
    assert len(shapes) == 2


def test_sticks_keep_their_distance_where_they_meet_and_where_one_crosses_a_gap(digits_solution):
    parts = parts_of(digits_solution)
    meshes = [surface(part, (0.01, 0.03), size=20) for part in parts]
    assert [part.name for part in parts if part.gaps] == ["0"]
    assert all(mesh.body_count == 1 for mesh in meshes)
    assert min(gap(*pair) for pair in combinations(meshes, 2)) == pytest.approx(0.4, abs=1e-3)
