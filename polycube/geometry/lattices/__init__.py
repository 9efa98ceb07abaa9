"""The grids that cells lie on. `Lattice(name)` finds any that is imported here."""

from polycube.geometry.lattices.base import Lattice
from polycube.geometry.lattices.cubes import CUBES
from polycube.geometry.lattices.hexagons import HEXAGONS
from polycube.geometry.lattices.spheres import SPHERES
from polycube.geometry.lattices.sticks import STICKS
from polycube.geometry.lattices.triangles import TRIANGLES

LATTICES = (CUBES, STICKS, TRIANGLES, HEXAGONS, SPHERES)

__all__ = ["CUBES", "HEXAGONS", "LATTICES", "SPHERES", "STICKS", "TRIANGLES", "Lattice"]
