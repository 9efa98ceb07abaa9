"""What the hunt is given, and what it hands back."""

from typing import NamedTuple

from polycube.cover.planning.plan import Formulation, Plan
from polycube.geometry.piece import Placement
from polycube.solving.impossibility.proof import Proof
from polycube.solving.translate import Translation


class Planned(NamedTuple):
    """The ordered search, ready to run."""

    translation: Translation
    formulation: Formulation
    plan: Plan
    nodes: float  # the estimated size of its tree; infinite if that is too deep to measure


class HuntStep(NamedTuple):
    """A short stretch of work, and whatever came of it."""

    nodes: int = 0
    placements: tuple[Placement, ...] | None = None  # a solution, with the pieces that were placed beforehand
    proof: Proof | None = None  # there is no solution
    exhausted: bool = False  # a trial of the ordered search reached its end, and met no solution
