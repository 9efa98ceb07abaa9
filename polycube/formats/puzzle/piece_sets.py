"""Pieces by name: `pentominoes,square`, `Y:25`, `one-sided-welded-tetrasticks`, `polycubes-6:0-1`."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from polycube import puzzles
from polycube.errors import PuzzleError
from polycube.formats.puzzle.boxes import box_name, looks_like_box, parse_box
from polycube.formats.puzzle.tables import parse_count, read_piece
from polycube.formats.reading import find_name, some, suggestion
from polycube.geometry.families import Family, is_chiral, mirror_image, welds
from polycube.geometry.lattices.base import Lattice, box_cells, extent
from polycube.geometry.limits import MAX_PIECES
from polycube.geometry.piece import Piece

DEFAULT_PIECES = "pentominoes"
STORED_SETS = ("soma", "bedlam", "tetris", "diabolical", "digits", "one-sided-digits")

_FOLDER = Path(puzzles.__file__).with_name("sets")
_GREEK = ("mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa", "nona", "deca")
_OMINOES = ("mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct", "non", "dec")
ORDER_SETS = {
    **{f"{prefix}ominoes": (Family.POLYOMINOES, order) for order, prefix in enumerate(_OMINOES, 1)},
    **{f"{prefix}cubes": (Family.POLYCUBES, order) for order, prefix in enumerate(_GREEK[:8], 1)},
    **{f"{prefix}sticks": (Family.POLYSTICKS, order) for order, prefix in enumerate(_GREEK[:8], 1)},
}
_INITIALS = {Family.POLYOMINOES: "P", Family.POLYCUBES: "C", Family.POLYSTICKS: "S"}
_BLOCKS = {"monomino": (1, 1), "cube": (1, 1), "domino": (1, 2), "square": (2, 2)}
# Where a bare name such as Y or T4 is looked for, in order.
_LETTERED = {
    Lattice.CUBES: ("pentominoes", "polycubes-1-4", "pentacubes", "hexominoes"),
    Lattice.STICKS: ("tetrasticks", "polysticks-1-3", "digits"),
}
_QUALIFIERS = re.compile(r"((?:one-sided-|welded-|unwelded-)*)(.*)", re.DOTALL)


def parse_pieces(
    spec: str, lattice: Lattice = Lattice.CUBES, *, own: Sequence[Piece] = (), flip: bool = True
) -> tuple[Piece, ...]:
    """The pieces of a list with commas. A piece's name is looked for in `own`, then among those of `lattice`."""
    pieces: dict[str, Piece] = {}
    for entry in filter(None, map(str.strip, spec.split(","))):
        word, colon, count = (part.strip() for part in entry.partition(":"))
        if not flip and _tidy(word) == "digits":  # the 5 can no longer be a second 2
            word = "one-sided-digits"
        for piece in _lookup(word, lattice, own):
            if colon:
                least, most = parse_count(count)
                copies = piece.most if piece not in own and piece.most else 1
                piece = replace(piece, least=least * copies, most=most and most * copies)
            _add(pieces, piece, word)
            lattice = piece.lattice
    if not pieces:
        raise PuzzleError("No pieces are named. Give sets or pieces with commas between, such as pentominoes,square.")
    return tuple(pieces.values())


def is_one_sided(spec: str) -> bool:
    """Does the list name a set whose pieces are not meant to be turned over?"""
    return "one-sided-" in _tidy(spec)


def leave_out(pieces: Sequence[Piece], names: Iterable[str]) -> tuple[Piece, ...]:
    known = [piece.name for piece in pieces]
    gone = set()
    for word in names:
        if (name := find_name(word, known)) is None:
            raise PuzzleError(f"Cannot leave out {word!r}: it names no one piece. The pieces are {some(known)}.")
        gone.add(name)
    return tuple(piece for piece in pieces if piece.name not in gone)


def family_orders(word: str) -> tuple[Family, range] | None:
    """The family and orders that a name such as `hexominoes` or `polysticks-1-3` stands for."""
    word = _tidy(word)
    if word in ORDER_SETS:
        family, order = ORDER_SETS[word]
        return family, range(order, order + 1)
    if found := re.fullmatch(rf"({'|'.join(Family)})-?(\d{{1,6}})(?:-(\d{{1,6}}))?", word):
        low, high = sorted((int(found[2]), int(found[3] or found[2])))
        return Family(found[1]), range(low, high + 1)
    return None


def _tidy(word: str) -> str:
    return re.sub(r"[\s_]+", "-", word.strip().lower()).replace("ominos", "ominoes")


def _add(pieces: dict[str, Piece], piece: Piece, word: str) -> None:
    """The same piece again is more copies of it; another shape of the same name takes its set's name too."""
    earlier = pieces.get(piece.name)
    if earlier and earlier.cells != piece.cells:
        _add(pieces, replace(piece, name=f"{word.partition('.')[0]}.{piece.name}"), word)
    elif earlier:
        most = None if earlier.most is None or piece.most is None else earlier.most + piece.most
        pieces[piece.name] = replace(earlier, least=earlier.least + piece.least, most=most)
    else:
        pieces[piece.name] = piece


def _lookup(word: str, lattice: Lattice, own: Sequence[Piece]) -> Sequence[Piece]:
    if found := _member(word, own) or _named_set(word):
        return found
    if word.lower() in _BLOCKS:
        return [Piece(word.lower(), tuple(box_cells(_BLOCKS[word.lower()])))]
    if looks_like_box(word) and not word.isdigit():
        sides = parse_box(word)
        return [Piece(box_name(sides), tuple(box_cells(sides, lattice)), lattice=lattice)]
    group, _, name = word.partition(".")
    if members := _named_set(group):
        if found := _member(name, members):
            return found
        raise PuzzleError(f"{group} has no piece {name!r}. Its pieces are {some(piece.name for piece in members)}.")
    groups = list(_LETTERED[lattice])
    if numbered := re.fullmatch(r"([A-Z])(\d+)-\d+", word.upper()):
        groups = [f"{family}-{numbered[2]}" for family in Family if _INITIALS[family] == numbered[1]]
    for group in groups:
        members = [piece for piece in _named_set(group) or () if piece.name.upper() == word.upper()]
        if found := _member(word, members):
            return found
    hint = suggestion(word, [*ORDER_SETS, *STORED_SETS, *_BLOCKS, *(f"one-sided-{name}" for name in ORDER_SETS)])
    raise PuzzleError(f"There is no piece or set named {word!r}.{hint} `cube pieces` lists them.")


def _member(word: str, pieces: Sequence[Piece]) -> list[Piece]:
    name = find_name(word, (piece.name for piece in pieces))
    return [piece for piece in pieces if piece.name == name]


def _named_set(word: str) -> Sequence[Piece] | None:
    qualifiers, name = _QUALIFIERS.findall(_tidy(word))[0]
    if qualifiers + name in STORED_SETS:
        return _stored(qualifiers + name)
    if name in STORED_SETS:
        pieces = list(_stored(name))
    elif found := family_orders(name):
        pieces = [piece for order in reversed(found[1]) for piece in _of_order(found[0], order)[::-1]][::-1]
    else:
        return None
    if "welded" in qualifiers:
        if pieces[0].lattice is not Lattice.STICKS:
            raise PuzzleError(f"Only sticks have welds, so there are no {word}. Try welded-tetrasticks.")
        pieces = [piece for piece in pieces if bool(welds(piece)) != ("unwelded" in qualifiers)]
        if not pieces:
            raise PuzzleError(f"There are no {word}: a weld needs three sticks. Choose a higher order.")
    if "one-sided" in qualifiers:
        if any(extent(piece.cells, piece.lattice)[2] > 1 for piece in pieces):
            raise PuzzleError(f"Only flat pieces can be one-sided. Use {name}, where mirror images already differ.")
        pieces += _twins(pieces, Family.POLYOMINOES)
    return pieces


def _twins(pieces: Iterable[Piece], family: Family) -> list[Piece]:
    """The mirror images of the chiral pieces, named in the other letter case."""
    chiral = (piece for piece in pieces if is_chiral(piece, family.turns))
    return [replace(mirror_image(piece), name=piece.name.swapcase() + "'" * piece.name.isdigit()) for piece in chiral]


@cache
def _stored(name: str) -> tuple[Piece, ...]:
    data = tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    lattice = Lattice(data.get("lattice", Lattice.CUBES))
    return tuple(read_piece(table, lattice, number) for number, table in enumerate(data["piece"], 1))


@cache
def _of_order(family: Family, order: int) -> tuple[Piece, ...]:
    """The shapes under their customary names where those are stored, and otherwise generated and numbered."""
    if family is Family.POLYCUBES and order <= 5:
        return _of_order(Family.POLYOMINOES, order) + (_stored(f"{family}-{order}") if order > 3 else ())
    if (_FOLDER / f"{family}-{order}.toml").exists():
        return _stored(f"{family}-{order}")
    from polycube.geometry.polyforms import free_shapes

    shapes = free_shapes(family, order)
    if len(shapes) > MAX_PIECES:
        raise PuzzleError(
            f"The {family} of order {order} are more than the limit of {MAX_PIECES:,}. Use a lower order."
        )
    pieces = [
        Piece(f"{_INITIALS[family]}{order}-{number}", shape, lattice=family.lattice)
        for number, shape in enumerate(shapes, 1)
    ]
    return (*pieces, *(_twins(pieces, family) if family is Family.POLYCUBES else ()))
