"""A lettered picture that defines its own pieces."""

from collections import defaultdict

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.reading import some
from polycube.formats.text.marks import REQUIRED
from polycube.formats.text.picture import Picture, drawn_lattice, read_picture
from polycube.geometry.lattices import CUBES
from polycube.geometry.lattices.base import Cell, Lattice
from polycube.geometry.limits import MAX_PIECES
from polycube.geometry.piece import Piece


def could_be_dissection(picture: Picture) -> bool:
    """Is every cell to fill lettered, with marks that can be names?"""
    letters = picture.lettered
    crosses_and_noughts = {letter.casefold() for letter in letters} == {"x", "o"}  # one of them surely means no cell
    names = all(letter.isalnum() or not letter.isascii() for letter in letters)
    return names and not crosses_and_noughts and all(mark.symbol != REQUIRED for mark in picture.marks.values())


def drawn_pieces(picture: Picture, lattice: Lattice) -> tuple[Piece, ...]:
    """A piece for each letter. Its separate parts are copies, and so are letters that the legend gives one name."""
    parts: dict[str, list[list[Cell]]] = defaultdict(list)
    for letter, marks in sorted(picture.lettered.items(), key=lambda entry: (len(entry[0]), entry[0])):
        parts[picture.legend.get(letter, letter)] += lattice.components(marks)
    if len(parts) > MAX_PIECES:
        raise PuzzleError(f"The picture has {len(parts):,} letters, and the limit is {MAX_PIECES:,} pieces. Use fewer.")
    pieces, alike = [], defaultdict(list)
    for name, copies in parts.items():
        shapes = [_shape(cells, lattice) for cells in copies]
        if odd := next((cells for cells, shape in zip(copies, shapes, strict=True) if shape != shapes[0]), None):
            mark = min((picture.marks[cell] for cell in min(odd, copies[0], key=len)), key=lambda mark: mark[1:])
            raise PuzzleError(
                f"{mark.place}: The cells marked {mark.symbol} here are not joined to the others, nor a copy of them. "
                "Give each piece a letter of its own."
            )
        pieces.append(Piece(name, tuple(copies[0]), len(copies), len(copies), lattice=lattice))
        alike[shapes[0]].append(name)
    count = sum(piece.least for piece in pieces)
    notices.tell(f"The letters are not known pieces, so the picture defines {count} of its own: {some(parts)}.")
    if small := next((name for name in parts if name != name.upper() and name.upper() in parts), None):
        notices.tell(f"Letter case counts here: {small.upper()} and {small} are two pieces.")
    if names := next((names for names in alike.values() if len(names) > 1), None):
        notices.tell(
            f"Pieces {some(names)} have one shape, and swapping them counts as another solution. "
            f"To make them copies, add the line '{' '.join(names[:30])} = {names[0]}'."
        )
    return tuple(pieces)


def loose_pieces(text: str) -> tuple[Piece, ...]:
    """The separate parts of a picture in one mark, numbered as they are read. Nothing if it has letters."""
    lattice = drawn_lattice(text) or CUBES
    if (picture := read_picture(text, lattice)).lettered:
        return ()
    marks = picture.marks
    parts = sorted(lattice.components(marks), key=lambda cells: min(marks[cell][1:] for cell in cells))
    if not 0 < len(parts) <= MAX_PIECES:
        raise PuzzleError(f"The picture has {len(parts):,} pieces. Draw from 1 to {MAX_PIECES:,}.")
    return tuple(Piece(str(number), tuple(cells), lattice=lattice) for number, cells in enumerate(parts, 1))


def _shape(cells: list[Cell], lattice: Lattice) -> tuple[Cell, ...]:
    """The same for all ways of holding it."""
    return Piece("part", tuple(cells), lattice=lattice).orientations(lattice.motions)[0].cells
