"""What the letters in a picture of the board mean: pieces placed there, mere cells, or pieces that they define."""

from contextlib import suppress
from dataclasses import replace

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.puzzle.dissection import could_be_dissection, drawn_pieces
from polycube.formats.puzzle.named_sets import STORED_SETS
from polycube.formats.puzzle.piece_sets import parse_pieces
from polycube.formats.reading import find_name
from polycube.formats.text.lettering import read_placements
from polycube.formats.text.marks import REQUIRED
from polycube.formats.text.picture import Picture
from polycube.geometry.puzzle import Puzzle


def apply_letters(picture: Picture, puzzle: Puzzle, pieces_given: bool) -> Puzzle:
    """The puzzle as its picture's letters leave it. They are placed pieces whenever they can be."""
    letters = picture.lettered
    finished = all(mark.symbol != REQUIRED for mark in picture.marks.values())
    one_mark = finished and len({letter.casefold() for letter in letters}) == 1
    try:
        placed = _placing(picture, puzzle)
    except PuzzleError:
        if one_mark:
            letter = next(iter(letters))
            notices.tell(f"The cells marked {letter} are not placed pieces, so they are taken as the board.")
            return puzzle
        if finished and (other := _other_reading(picture, puzzle, pieces_given)):
            return other
        raise
    if one_mark:
        notices.tell(
            f"The letters place piece {placed.placed[0].name} on every cell, so nothing is left to fill. "
            "To draw cells that are to be filled, use #."
        )
    return placed


def _placing(picture: Picture, puzzle: Puzzle) -> Puzzle:
    return replace(puzzle, placed=(*puzzle.placed, *read_placements(picture, puzzle)))


def _other_reading(picture: Picture, puzzle: Puzzle, pieces_given: bool) -> Puzzle | None:
    if mirrored := _top_layer_first(picture, puzzle):
        return mirrored
    if set(picture.lettered) == {"0", "1"}:
        notices.tell("The 0s and 1s are not placed pieces, so the 1s are taken as the board.")
        return replace(puzzle, board=puzzle.board.without(picture.lettered["0"]))
    for name in () if pieces_given or not puzzle.lattice.cubic else STORED_SETS:
        pieces = parse_pieces(name, puzzle.lattice)
        if len(pieces) == len(picture.lettered) and pieces[0].lattice is puzzle.lattice:
            named = replace(puzzle, pieces=pieces)
            if found := _if_placed(picture, named) or _top_layer_first(picture, named):
                notices.tell(f"The letters are those of the {name} pieces.")
                return found
    if not could_be_dissection(picture) or _has_a_slip(picture, puzzle):
        return None
    if not pieces_given:
        return replace(puzzle, pieces=drawn_pieces(picture, puzzle.lattice))
    notices.warn("The picture's letters are not these pieces, so it gives only the board.")
    return puzzle


def _if_placed(picture: Picture, puzzle: Puzzle) -> Puzzle | None:
    with suppress(PuzzleError):
        return _placing(picture, puzzle)
    return None


def _top_layer_first(picture: Picture, puzzle: Puzzle) -> Puzzle | None:
    """Layers typed from the top down give a mirror image, in which chiral pieces have the wrong letters."""
    board = puzzle.board
    if board.size[2] == 1 or board.colours or board.labels or puzzle.placed or board.optional != picture.optional:
        return None
    top = board.size[2] // 2 * 2 if board.lattice.cell_fault((0, 0, 1)) else board.size[2] - 1
    turned = replace(picture, marks={(x, y, top - z): mark for (x, y, z), mark in picture.marks.items()})
    found = _if_placed(
        turned, replace(puzzle, board=replace(board, cells=tuple(turned.marks), optional=turned.optional))
    )
    if found:
        notices.tell("The letters make their pieces only with the top layer first, so the picture is read that way.")
    return found


def _has_a_slip(picture: Picture, puzzle: Puzzle) -> bool:
    """Do so many letters make their pieces that the others are more likely mistakes?"""
    letters = picture.lettered
    named = [letter for letter in letters if find_name(picture.legend.get(letter, letter), puzzle.by_name)]
    right = [letter for letter in named if _if_placed(replace(picture, marks=letters[letter]), puzzle)]
    return 2 * len(right) >= len(letters) and len(right) > 1
