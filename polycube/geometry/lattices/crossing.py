"""TRANSITION: moved to polycube.geometry.crossing."""

from polycube.geometry.crossing import gap_points

__all__ = ["gap_points"]
