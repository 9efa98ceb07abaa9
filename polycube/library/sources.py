"""What kind of thing a user has named: a box, a puzzle of the catalogue, or a file in one of the formats."""

import os
import re
from enum import Enum, auto
from pathlib import Path

from polycube.errors import PuzzleError
from polycube.formats.models.cells import is_model
from polycube.formats.puzzle.boxes import looks_like_box
from polycube.formats.reading import suggestion
from polycube.library import catalogue


class SourceKind(Enum):
    SHAPE = auto()  # a box, or a board by its name
    PUZZLE_FILE = auto()
    PICTURE = auto()
    BURRTOOLS = auto()
    SOLUTIONS = auto()
    POSITION = auto()
    MODEL = auto()


SUFFIXES = {
    ".toml": SourceKind.PUZZLE_FILE,
    ".txt": SourceKind.PICTURE,
    ".csv": SourceKind.PICTURE,
    ".tsv": SourceKind.PICTURE,
    ".xmpuzzle": SourceKind.BURRTOOLS,
    ".xml": SourceKind.BURRTOOLS,
    ".jsonl": SourceKind.SOLUTIONS,
    ".json": SourceKind.POSITION,
    ".stl": SourceKind.MODEL,
    ".vox": SourceKind.MODEL,
}
_KINDS = "a box such as 3x4x5, a name from `cube list`, or a .toml, .txt, .xmpuzzle, .stl or .vox file"


def find_source(source: str | Path) -> tuple[SourceKind, str]:
    """The kind, and the source again: for a puzzle of the catalogue, as its file."""
    text = str(source)
    suffix = Path(text).suffix.lower()
    if looks_like_box(text):
        return SourceKind.SHAPE, text
    if is_model(text):
        return SourceKind.MODEL, text
    if suffix not in SUFFIXES and (stored := catalogue.find(text)):
        return SourceKind.PUZZLE_FILE, str(stored)
    if is_burrtools(text):
        return SourceKind.BURRTOOLS, text
    if suffix in SUFFIXES and SUFFIXES[suffix] is not SourceKind.MODEL:
        return SUFFIXES[suffix], text
    raise _unknown(text, suffix)


def is_burrtools(source: str | Path) -> bool:
    """By the file's first bytes as well as its suffix, since people unzip and rename them."""
    if SUFFIXES.get(Path(source).suffix.lower()) is SourceKind.BURRTOOLS:
        return True
    if not os.path.isfile(source):
        return False
    try:
        with open(source, "rb") as file:
            return bool(re.match(rb"\x1f\x8b|(\xef\xbb\xbf)?\s*<(\?xml|puzzle)", file.read(100)))
    except OSError:
        return False


def _unknown(text: str, suffix: str) -> PuzzleError:
    if suffix == ".dlx":
        return PuzzleError(f"{text} is an exact cover problem, not a puzzle. Solve it with `cube cover`.")
    if os.path.exists(text):
        return PuzzleError(f"{text} is not a kind of file that holds a puzzle. Give {_KINDS}.")
    files = [text + ending for ending in SUFFIXES if os.path.exists(text + ending)]
    names = files[:1] or [entry.name for entry in catalogue.search(text) if len(text) > 2][:4]
    hint = f" Did you mean {' or '.join(names)}?" if names else suggestion(text, catalogue.paths())
    return PuzzleError(f"There is no puzzle named {text!r}.{hint} Give {_KINDS}.")
