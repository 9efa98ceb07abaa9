"""STL and 3MF files. Neither needs OpenGL."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polycube.formats.text.palette import rgb
from polycube.viewer.export.file_format import library
from polycube.viewer.export.printing.layouts import Body
from polycube.viewer.model.mesh import Mesh, joined

_STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def write_stl(bodies: Sequence[Body], path: Path) -> None:
    # Written here because VTK's writer reports a full disk only in its log.
    mesh = joined(body.mesh for body in bodies)
    corners, _, normals = Mesh(mesh.points, mesh.triangles).shaded()
    triangles = np.zeros(len(mesh.triangles), _STL_TRIANGLE)
    triangles["normal"], triangles["corners"] = normals[::3], corners.reshape(-1, 3, 3)
    header = b"polycube, in millimetres".ljust(80) + len(triangles).to_bytes(4, "little")
    path.write_bytes(header + triangles.tobytes())


def write_3mf(bodies: Sequence[Body], path: Path) -> None:
    lib3mf = library("lib3mf", ".3mf")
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
    # Python writes the bytes, because lib3mf aborts the process when a write of its own fails.
    path.write_bytes(bytes(model.QueryWriter("3mf").WriteToBuffer()))
