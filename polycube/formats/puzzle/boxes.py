"""Boxes written as their sides, such as 3x4x5."""

import re

from polycube.errors import PuzzleError

_TIMES = r"\s*[xX×*]\s*"


def looks_like_box(text: str) -> bool:
    """Is it a box, or an attempt at one?"""
    return bool(re.fullmatch(r"[-\d.,xX×* \t]+", text.strip()) and re.match(r"\s*[-xX×]?\d", text))


def parse_box(text: str) -> tuple[int, ...]:
    """The sides, in the order given."""
    sides = re.split(_TIMES, text.strip())
    if len(sides) not in (2, 3) or not all(re.fullmatch(r"\d{1,30}", side) and int(side) for side in sides):
        raise PuzzleError(
            f"{text.strip()} is not a box: give two or three whole sides, each at least 1, such as 6x10 or 3x4x5."
        )
    return tuple(map(int, sides))


def box_name(sides: tuple[int, ...]) -> str:
    return "x".join(map(str, sides))
