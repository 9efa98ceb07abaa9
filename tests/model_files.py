"""Reading exported 3MF files with no help from the library that wrote them, and measuring their solids."""

import xml.etree.ElementTree as ElementTree
import zipfile

import manifold3d
import trimesh


def model_in(path):
    with zipfile.ZipFile(path) as archive:
        return ElementTree.fromstring(archive.read("3D/3dmodel.model"))


def objects_in(path):
    """Each mesh under its name. Unlike an STL file, this keeps apart solids that touch."""
    return {
        one.get("name"): trimesh.Trimesh(
            [[float(vertex.get(axis)) for axis in "xyz"] for vertex in one.iterfind(".//{*}vertex")],
            [[int(face.get(f"v{at}")) for at in "123"] for face in one.iterfind(".//{*}triangle")],
        )
        for one in model_in(path).iterfind(".//{*}object[{*}mesh]")
    }


def united(solids):
    return manifold3d.Manifold.batch_boolean(list(solids), manifold3d.OpType.Add)


def hanging_area(body):
    """Of the faces that are off the bed and within 44 degrees of level, looking down."""
    return body.area_faces[(body.face_normals[:, 2] < -0.72) & (body.triangles[..., 2].max(axis=1) > 0.01)].sum()
