"""Letters on a board: giving one to each placement, and reading placements back from them."""

import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from polycube.errors import PuzzleError
from polycube.formats.reading import find_name, names_meant, some
from polycube.formats.text.marks import Mark
from polycube.formats.text.picture import Picture
from polycube.geometry.lattices.base import Cell, shift
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle

_PLAIN = string.ascii_uppercase + string.ascii_lowercase + string.digits
_MOST_TRIES = 2_000


def letters_for(puzzle: Puzzle, placements: Sequence[Placement]) -> list[str]:
    """A letter for each placement. No two pieces share one, and copies do only if they are many and do not touch."""
    used = {placement.name for placement in placements}
    taken = {name for name in puzzle.by_name if len(name) == 1 and _is_letter(name)}
    letters = {name: [name] for name in taken}
    spare = (letter for letter in _alphabet() if letter not in taken)
    for name in puzzle.by_name:
        if name not in letters and (name in used or len(puzzle.pieces) <= len(_PLAIN)):
            hinted = set(string.ascii_letters) if name[0].isdigit() else set(_PLAIN)
            hints = (hint for hint in (name[0].upper(), name[0], name[-1]) if hint in hinted and hint not in taken)
            letters[name] = [next(hints, None) or next(spare)]
            taken.update(letters[name])
    plenty = len(placements) - len(used) + len(taken) <= len(_PLAIN)
    drawn: dict[Cell, str] = {}
    chosen: list[str] = []
    for name, cells, _ in placements:
        if plenty or len(puzzle.lattice.components(cells)) > 1:
            barred = set(chosen)
        else:
            barred = {drawn.get(near, "") for cell in cells for near in puzzle.lattice.neighbours(cell)}
        own = letters.setdefault(name, [])
        if barred.issuperset(own):
            own.append(next(spare))
        chosen.append(next(letter for letter in own if letter not in barred))
        drawn |= dict.fromkeys(cells, chosen[-1])
    return chosen


def _is_letter(character: str) -> bool:
    narrow = unicodedata.east_asian_width(character) not in "WF" and unicodedata.bidirectional(character) in ("L", "EN")
    return character.isalnum() and narrow and unicodedata.is_normalized("NFC", character)


def _alphabet() -> Iterator[str]:
    narrow = filter(_is_letter, map(chr, range(0xC0, 0x530)))
    return chain(_PLAIN, narrow, map(chr, chain(range(0x4E00, 0x9FA0), range(0x20000, 0x2A6D0))))


def read_placements(picture: Picture, puzzle: Puzzle) -> list[Placement]:
    """The pieces that the picture's letters place on the board."""
    by_piece: dict[str, list[dict[Cell, Mark]]] = defaultdict(list)
    for marks in picture.lettered.values():
        by_piece[_piece_named(next(iter(marks.values())), picture, puzzle)].append(marks)
    placed = []
    for name, groups in by_piece.items():
        piece = puzzle.by_name[name]
        if any(len(marks) % len(piece.cells) for marks in groups):  # one copy, typed in both letter cases
            groups = [{cell: mark for marks in groups for cell, mark in marks.items()}]
        placed += [placement for marks in groups for placement in _copies(marks, piece, puzzle)]
    return placed


def _piece_named(mark: Mark, picture: Picture, puzzle: Puzzle) -> str:
    word = picture.legend.get(mark.symbol, mark.symbol)
    if name := find_name(word, puzzle.by_name):
        return name
    if len(names := names_meant(word, puzzle.by_name)) > 1:
        raise PuzzleError(
            f"{mark.place}: {word!r} could be {' or '.join(names[:5])}. Add a line like '{mark.symbol} = {names[0]}'."
        )
    marks = "# for a cell, + for an optional one, . for none" if puzzle.lattice.layered else "- or | for a stick"
    raise PuzzleError(
        f"{mark.place}: {word!r} is neither a cell nor a piece. Use {marks}, or a piece: {some(puzzle.by_name)}."
    )


def _copies(marks: dict[Cell, Mark], piece: Piece, puzzle: Puzzle) -> Iterator[Placement]:
    poses = puzzle.orientations(piece)
    whole = len(puzzle.lattice.components(piece.cells)) == 1
    for part in puzzle.lattice.components(marks) if whole else [sorted(marks)]:
        first = min((marks[cell] for cell in part), key=lambda mark: mark[1:])
        ways = [] if len(part) % len(piece.cells) else list(islice(_cuttings(part, poses, puzzle), 2))
        if not ways:
            raise PuzzleError(
                f"{first.place}: The {len(part)} cells marked {first.symbol} here do not make piece {piece.name}, "
                f"which has {len(piece.cells)}, in any position it may take. Mend them, or use # for cells to fill."
            )
        if len(ways) > 1:
            raise PuzzleError(
                f"{first.place}: Piece {piece.name} can lie on the cells marked {first.symbol} in more than one way. "
                f"Give each copy a letter, with a line such as 'a b = {piece.name}', or list them under [[placed]]."
            )
        yield from ways[0]


def _cuttings(cells: list[Cell], poses: list[Placement], puzzle: Puzzle) -> Iterator[tuple[Placement, ...]]:
    """The ways to cut the cells into the poses, as far as a short search finds them."""
    stack: list[tuple[frozenset[Cell], tuple[Placement, ...]]] = [(frozenset(cells), ())]
    for _ in range(_MOST_TRIES):
        if not stack:
            return
        left, chosen = stack.pop()
        if not left:
            yield chosen
            continue
        x, y, z = first = min(left)
        for name, shape, colours in poses:
            if puzzle.lattice.kind(shape[0]) == puzzle.lattice.kind(first):
                i, j, k = shape[0]
                moved = Placement(name, tuple(shift(shape, (x - i, y - j, z - k))), colours)
                if left.issuperset(moved.cells) and not (colours and puzzle.placement_fault(moved, ())):
                    stack.append((left.difference(moved.cells), (*chosen, moved)))
    raise PuzzleError(f"Too many copies of piece {poses[0].name} touch to tell them apart. List them under [[placed]].")
