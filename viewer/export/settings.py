"""What the user can choose about an export. Light enough for `cube --help`."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from polycube.disassembly.moves import DEFAULT_POSITIONS
from polycube.errors import PuzzleError
from polycube.geometry.lattices.base import Lattice

CUBE_SIZES = {Lattice.CUBES: 12.0, Lattice.STICKS: 20.0}
CLEARANCE = 0.3
BED = (220.0, 220.0)
MOST_SOLUTIONS = 1000
MOST_PIXELS = 4096
_BEVELS = {Lattice.CUBES: 0.05, Lattice.STICKS: 0.025}  # of the cube size
_MOST_DEPTHS = {Lattice.CUBES: 0.45, Lattice.STICKS: 0.08}  # of inset plus bevel; more turns a solid inside out
_HAIR = 1e-4  # of the cube size: stands for zero, at which faces would touch and the mesh not be watertight


class Layout(StrEnum):
    ASSEMBLED = "assembled"
    EXPLODED = "exploded"
    BOTH = "both"
    PLATE = "plate"
    PIECES = "pieces"


class Sizes(NamedTuple):
    """The cube's side in millimetres, and the inset and bevel in cubes."""

    cube: float
    finish: tuple[float, float]


@dataclass(frozen=True)
class ExportSettings:
    """Lengths are in millimetres. None stands for the default."""

    layout: Layout = Layout.ASSEMBLED
    cube_size: float | None = None
    clearance: float | None = None
    bevel: float | None = None
    bed: tuple[float, ...] | None = None
    tray: bool = False
    pixels: tuple[int, int] | None = None
    lettered: bool = True
    assembly: bool = False
    positions: int = DEFAULT_POSITIONS

    def sizes(self, lattice: Lattice) -> Sizes:
        cube = CUBE_SIZES[lattice] if self.cube_size is None else self.cube_size
        if not 0.1 <= cube <= 1000:
            raise PuzzleError(f"--cube-size {cube:g} is not a size that prints. Give from 0.1 to 1000 mm, such as 12.")
        clearance = min(CLEARANCE, cube / 10) if self.clearance is None else self.clearance
        bevel = cube * _BEVELS[lattice] if self.bevel is None else self.bevel
        for flag, value in (("--clearance", clearance), ("--bevel", bevel)):
            if not 0 <= value < math.inf:
                raise PuzzleError(f"{flag} cannot be {value:g}. Give a length in millimetres, 0 or more.")
        if clearance / 2 + bevel > (most := cube * _MOST_DEPTHS[lattice]):
            raise PuzzleError(
                f"A clearance of {clearance:g} mm and a bevel of {bevel:g} mm leave too little of {cube:g} mm "
                f"{lattice}: half the clearance plus the bevel can be at most {most:g} mm. "
                "Lower --clearance or --bevel, or raise --cube-size."
            )
        return Sizes(cube, (max(clearance / 2 / cube, _HAIR), max(bevel / cube, _HAIR)))


def parse_bed(text: str) -> tuple[float, ...]:
    sides = _sides(text, r"\d{1,5}(\.\d+)?")
    if len(sides) not in (2, 3) or not all(sides):
        raise PuzzleError(
            f"--bed {text} is not a bed. Give millimetres, such as 220x220, or with a height 220x220x250."
        )
    return tuple(sides)


def parse_pixels(text: str) -> tuple[int, int]:
    sides = _sides(text, r"\d{1,5}")
    if len(sides) != 2 or not all(64 <= side <= MOST_PIXELS for side in sides):
        raise PuzzleError(f"--size {text} is not a size. Give pixels from 64 to {MOST_PIXELS}, such as 1200x800.")
    return int(sides[0]), int(sides[1])


def parse_numbers(text: str) -> list[int]:
    """Solution numbers such as "17", "1-12" or "1,5,9-12"."""
    numbers: list[int] = []
    for item in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,18})\s*(?:-\s*(\d{1,18})\s*)?", item)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last:
            raise PuzzleError(f"--solution {text} names no solution. They count from 1: give 17, 1-12 or 1,5,9.")
        if len(numbers) + last - first >= MOST_SOLUTIONS:
            raise PuzzleError(f"--solution {text} is too many for one file. Choose at most {MOST_SOLUTIONS}.")
        numbers += range(first, last + 1)
    return numbers


def _sides(text: str, number: str) -> list[float]:
    sides = [side.strip() for side in re.split("[xX×]", text)]
    return [float(side) for side in sides] if all(re.fullmatch(number, side) for side in sides) else []
