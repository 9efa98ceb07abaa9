"""Finds the words that people put around a picture: titles, comments and the names of layers."""

import re
from collections import Counter

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.reading import some
from polycube.formats.text.marks import runs

_LAYER_NAME = re.compile(r"\W*(?:(?:\w+ )?(?:layer|level|slice|floor)s?(?![a-z])|(?:top|middle|bottom)\W*$)", re.I)
_DATA = re.compile(r"(?:[\W_]|true|false|e\+00|\b[a-z](?=\d)|\d)*+", re.I)
_COMMENT = re.compile(r"\s*(?://|[#;%]|--)\s*[^\W\d_]{2,}\s+\w|.*[^\W\d_]{3}.*:\s*$")


def without_captions(
    rows: dict[int, str], strange: set[str], *, spaced_letters: bool = False
) -> tuple[dict[int, str], bool]:
    """The rows of the picture itself, and whether the captions say that the top layer comes first.

    A row with none of the `strange` symbols, which name no known piece, is never a caption.
    With `spaced_letters`, the picture's own letters stand alone, so only a line with a whole word is a caption.
    """
    layer_names = [number for number, row in rows.items() if _LAYER_NAME.match(row)]
    top_first = len(layer_names) > 1 and _is_above(rows[layer_names[0]], rows[layer_names[-1]])
    rows = {number: row for number, row in rows.items() if number not in layer_names}
    seen = Counter(spot for row in rows.values() for spot in enumerate(row))
    # Letters that each stand alone are cells, unless they head the columns of a table of numbers.
    first, *others = rows or [0]
    heading = first if all(re.fullmatch(r'[\d,;\s"]+', rows[number]) for number in others) else None
    captions = {
        number
        for number, row in rows.items()
        if (re.search(r"\w\w", row) or number == heading)
        and (spaced_letters or (_is_prose(row, seen) and not _lines_up(number, rows)) or _is_comment(row))
    }
    captions |= set() if spaced_letters else _lettered_among_signs(rows)
    captions = {number for number in captions if not strange.isdisjoint(rows[number])}
    if len(titles := [number for number, row in rows.items() if re.match(r"\s*Solution \d", row)]) > 1:
        raise PuzzleError(f"line {titles[1]}: A second solution starts here. Keep one to a picture.")
    if len(captions) == len(rows):
        return rows, False
    for block in runs(rows):
        drawn = [number for number in block if number not in captions]
        if inside := [number for number in block if number in captions and drawn and drawn[0] < number < drawn[-1]]:
            raise PuzzleError(
                f"line {inside[0]}: {rows[inside[0]].strip()!r:.40} stands between rows of the picture. "
                "Remove it, or put a blank line there to start a layer."
            )
    if skipped := sorted([*captions, *layer_names]):
        lines = f"line{'s' * (len(skipped) > 1)} {some(map(str, skipped), 8)}"
        notices.tell(f"Skipping the text on {lines} of the picture." + " Its top layer comes first." * top_first)
    return {number: row for number, row in rows.items() if number not in captions}, top_first


def _is_prose(row: str, seen: Counter[tuple[int, str]]) -> bool:
    """A cell of a piece has its letter again beside it, or in its column. Most letters of a sentence have neither."""
    if _DATA.fullmatch(row) or re.search(r"[\"'][\w.{}=,+-]*\|", row):  # fields, or Puzzlecad's strings
        return False
    sizes = [len(field.strip(' "')) for field in re.split("[,;\t]", row) if field.strip(' "')]
    if max(sizes, default=0) > 1 and sizes.count(1) >= max(2, len(sizes) / 2):  # a row with one bad field
        return False
    letters = [spot for spot in enumerate(row) if spot[1].isalnum()]
    padded = [None, *(letter for _, letter in letters), None]
    alone = {spot for at, spot in enumerate(letters) if seen[spot] == 1 and spot[1] not in (padded[at], padded[at + 2])}
    varied = len({letter for _, letter in alone}) >= 3 or bool(re.search(r"\dx\d", row))
    capitalised = len(alone) >= 2 and bool(re.fullmatch(r"\W*[A-Z][a-z]{2,}\W*", row))
    return capitalised or (varied and 2 * len(alone) > len(letters))


def _lines_up(number: int, rows: dict[int, str]) -> bool:
    """Is it a run of letters in one case, just as wide as a row that it touches?"""
    row, beside = rows[number].strip(), (rows.get(other, "").strip() for other in (number - 1, number + 1))
    return row.isalpha() and (row.islower() or row.isupper()) and any(len(other) == len(row) for other in beside)


def _lettered_among_signs(rows: dict[int, str]) -> set[int]:
    """Where the other rows are all in one sign such as * or 1, no row with letters belongs to the picture."""
    lettered = {number for number, row in rows.items() if re.fullmatch(r"[^,;\t]*[^\W\d_][^,;\t]*[,;\t]*", row)}
    signs = {sign for number, row in rows.items() if number not in lettered for sign in row} - set(' \t.,;/0-_"')
    return lettered if len(signs) == 1 and not signs & set("#+") and 2 * len(lettered) < len(rows) else set()


def _is_comment(row: str) -> bool:
    return bool(_COMMENT.match(row[:200])) and len(set(filter(str.isalpha, row))) > 3


def _is_above(first: str, last: str) -> bool:
    if re.search("top|bottom", first + last, re.I):
        return "top" in first.lower() or "bottom" in last.lower()
    numbers = [int(found[0]) for name in (first, last) if (found := re.search(r"\d{1,6}", name))]
    return len(numbers) == 2 and numbers[0] > numbers[1]
