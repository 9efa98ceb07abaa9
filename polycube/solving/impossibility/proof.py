"""Why a puzzle has no solution."""

from collections.abc import Mapping
from typing import NamedTuple

from polycube.geometry.lattices.base import Cell


class Proof(NamedTuple):
    """A few sentences and, for a colouring argument, the whole-number weight that they give each open cell."""

    reason: str
    weights: Mapping[Cell, int] | None = None
