"""Measuring exported models and pictures with libraries that share no code with the product."""

import manifold3d
import numpy as np
import trimesh

from polycube.formats.text.palette import rgb


def shells(path):
    """The closed surfaces of a reloaded file. That of a void has a negative volume."""
    return list(trimesh.load_mesh(path).split(only_watertight=False, repair=False))


def manifold(mesh):
    solid = manifold3d.Manifold(manifold3d.Mesh(np.float32(mesh.vertices), np.uint32(mesh.faces)))
    assert solid.status() == manifold3d.Error.NoError
    return solid


def is_sound(mesh):
    return mesh.is_watertight and mesh.is_winding_consistent and mesh.area_faces.min() > 0


def gap(one, other, most=2.0):
    """The least distance between two meshes, up to `most`, and 0 if they overlap."""
    return manifold(one).min_gap(manifold(other), most)


def cells_inside(mesh, cells, size):
    """Those of the cells whose middle is in the mesh."""
    solid = manifold(mesh)
    probe = manifold3d.Manifold.cube((0.1, 0.1, 0.1))
    return {cell for cell in cells if not (solid ^ probe.translate(np.add(cell, 0.5) * size)).is_empty()}


def painted(picture, colour):
    """Which pixels show this colour, however it is lit."""
    pixels, wanted = np.asarray(picture.convert("RGB"), float), np.array(rgb(colour), float)
    lifted = wanted * 0.95 + 13
    light = pixels @ lifted / (lifted @ lifted)
    return (np.linalg.norm(pixels - light[..., None] * lifted, axis=-1) < 9) & (light > 0.62) & (light < 1.15)
