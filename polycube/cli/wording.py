"""Numbers and times as people read them."""

import re

from polycube.errors import PuzzleError

_UNITS = (("years", 365.25 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60))
_SMALLEST_MEMORY = 1_000_000


def count(number: int, noun: str = "") -> str:
    """Four digits stand alone, as in 3940; longer numbers are grouped."""
    digits = f"{number:,}" if number > 9999 else str(number)
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{digits} {noun}{ending}" if noun else digits


def roughly(number: float) -> str:
    return (
        count(round(float(f"{number:.2g}"))) if number < 1e9 else f"{number:.1e}".replace("e+0", "e").replace("e+", "e")
    )


def duration(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return f"{roughly(seconds / length)} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{max(seconds, 0.001):.2g} s"


def parse_memory(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([KMGT])(I?)B?)", text.strip().upper())
    if not match:
        raise PuzzleError(f"--memory {text} is not a size. Give a number with a unit, such as 500MB or 8GB.")
    size = int(float(match[1]) * (1024 if match[3] else 1000) ** (1 + "KMGT".index(match[2])))
    if size < _SMALLEST_MEMORY:
        raise PuzzleError(f"--memory {text} is too little. Give at least 1MB.")
    return size
