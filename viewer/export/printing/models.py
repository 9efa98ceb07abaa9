"""STL, 3MF and GLB files. None needs OpenGL."""

import errno
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from polycube.errors import PuzzleError
from polycube.formats.text.palette import rgb
from polycube.viewer.export.printing.layouts import Body
from polycube.viewer.export.printing.naming import distinct
from polycube.viewer.model.face_labels import printed, stamps
from polycube.viewer.model.mesh import Mesh, joined
from polycube.viewer.model.parts import ShownPiece, bounds_of

LIBRARIES = {".3mf": "lib3mf", ".glb": "trimesh"}
_STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_Y_UP = ((1, 0, 0), (0, 0, 1), (0, -1, 0))


def library_for(suffix: str) -> Any:
    try:
        return import_module(LIBRARIES[suffix])
    except ImportError as error:
        name = LIBRARIES[suffix]
        raise PuzzleError(f"Writing {suffix} files needs {name}. Install it with: pip install {name}") from error


def write_stl(bodies: Sequence[Body], path: Path) -> None:
    # Written here because VTK's writer reports a full disk only in its log.
    mesh = joined(body.mesh for body in bodies)
    corners, _, normals = Mesh(mesh.points, mesh.triangles).shaded()
    triangles = np.zeros(len(mesh.triangles), _STL_TRIANGLE)
    triangles["normal"], triangles["corners"] = normals[::3], corners.reshape(-1, 3, 3)
    header = b"polycube, in millimetres".ljust(80) + len(triangles).to_bytes(4, "little")
    path.write_bytes(header + triangles.tobytes())


def write_3mf(bodies: Sequence[Body], path: Path) -> None:
    lib3mf = library_for(".3mf")
    wrapper = lib3mf.get_wrapper()
    model = wrapper.CreateModel()
    model.SetUnit(lib3mf.ModelUnit.MilliMeter)
    materials = model.AddBaseMaterialGroup()
    for name, colour, mesh in bodies:
        solid = model.AddMeshObject()
        solid.SetName(name)
        solid.SetGeometry(
            (lib3mf.Position * len(mesh.points)).from_buffer_copy(mesh.points.astype(np.float32).tobytes()),
            (lib3mf.Triangle * len(mesh.triangles)).from_buffer_copy(mesh.triangles.astype(np.uint32).tobytes()),
        )
        material = materials.AddMaterial(name, wrapper.RGBAToColor(*rgb(colour), 255))
        solid.SetObjectLevelProperty(materials.GetResourceID(), material)
        model.AddBuildItem(solid, wrapper.GetIdentityTransform())
    try:
        model.QueryWriter("3mf").WriteToFile(str(path))
    except lib3mf.ELib3MFException as error:
        raise OSError(errno.EIO, str(error)) from error


def write_glb(parts: Sequence[ShownPiece], cube_size: float, path: Path) -> None:
    """A named node for each piece, with its letters inside it. glTF counts in metres and has y upwards."""
    trimesh = library_for(".glb")
    low, high = bounds_of(parts)
    origin = np.array([*((low + high) / 2)[:2], low[2]])
    scene = trimesh.Scene(base_frame=" ")  # which no piece can be named

    def add(name: str, mesh: Mesh, colour: str, parent: str | None = None) -> None:
        points, triangles, normals = mesh.moved(-origin).turned(_Y_UP).scaled(cube_size / 1000).shaded()
        shown = np.divide(rgb(colour), 255)
        linear = np.where(shown < 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
        finish = trimesh.visual.material.PBRMaterial(
            name=colour, baseColorFactor=[*linear, 1.0], metallicFactor=0.0, roughnessFactor=0.45
        )
        visual = trimesh.visual.TextureVisuals(material=finish)
        surface = trimesh.Trimesh(points, triangles, vertex_normals=normals, visual=visual, process=False)
        scene.add_geometry(surface, node_name=name, geom_name=name, parent_node_name=parent)

    printing: dict[tuple[int, str], list[Mesh]] = defaultdict(list)
    for stamp in stamps(parts):
        printing[stamp.part, stamp.colour] += printed(stamp)
    names = distinct([*(part.name for part in parts), *(f"{parts[index].name} letters" for index, _ in printing)])
    for name, part in zip(names, parts, strict=False):
        add(name, part.mesh(), part.colour)
    for name, ((index, colour), meshes) in zip(names[len(parts) :], printing.items(), strict=True):
        add(name, joined(meshes).moved(parts[index].offset), colour, parent=names[index])
    path.write_bytes(scene.export(file_type="glb", include_normals=True))
