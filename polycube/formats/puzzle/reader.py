"""Puzzle files, in TOML, and the same content as plain data."""

import re
import tomllib
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path
from typing import Any

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.puzzle.boxes import box_name, looks_like_box, parse_box
from polycube.formats.puzzle.piece_sets import DEFAULT_PIECES, is_one_sided, leave_out, parse_pieces
from polycube.formats.puzzle.tables import (
    COLOURS,
    NAME,
    PIECE_KEYS,
    SHAPE,
    Keys,
    Table,
    check_keys,
    number_rows,
    read_colours,
    read_piece,
    read_shape,
)
from polycube.formats.puzzle.writer import FORMAT, to_data, to_toml
from polycube.formats.reading import at, check_format, read_text
from polycube.formats.text.lettering import read_placements
from polycube.formats.text.picture import OPTIONAL, Picture, draws_sticks
from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Lattice, as_cell, as_shape
from polycube.geometry.limits import MAX_CELLS, MAX_PIECES
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle

__all__ = ["Changes", "build_puzzle", "from_data", "read_data", "read_puzzle", "to_data", "to_toml"]

_KEYS: Keys = {
    "format": (int, "1"),
    "name": NAME,
    "about": (str, "a line of text"),
    "lattice": (str, '"cubes" or "sticks"'),
    "flip": (bool, "true or false, without quotes"),
    "pieces": ((str, list), 'sets or pieces in quotes, such as "pentominoes,square"'),
    "without": ((str, list), 'a list of names, such as ["I"]'),
    "board": SHAPE,
    "optional": (list, "a list of [x, y, z] cells"),
    "max_holes": (int, "a number, such as 4"),
    "colours": COLOURS,
    "colour_pairs": (list, "a list of [piece colour, board colour]"),
    "palette": (list, 'a list of colours, such as ["#ff0000"]'),
    "piece": ((list, dict), "tables headed [[piece]]"),
    "placed": ((list, dict), "tables headed [[placed]]"),
    "known": (dict, "a table headed [known]"),
}
_PLACED_KEYS: Keys = {"name": NAME, "cells": (list, "a list of [x, y, z] cells"), "colours": COLOURS}
KNOWN_KEYS: Keys = {
    "distinct": (int, "a number"),
    "rotations": (int, "a number"),
    "total": (int, "a number"),
    "categories": (list, "a list of numbers"),
    "basis": (str, '"published" or "computed"'),
    "cited": (str, '"distinct", "rotations" or "total"'),
    "source": (str, "a line of text"),
    "effort": (str, '"quick", "slow" or "huge"'),
}
_TABLE_KEYS = {"piece": PIECE_KEYS, "placed": _PLACED_KEYS, "known": KNOWN_KEYS}


@dataclass(frozen=True)
class Changes:
    """What the command line alters in a puzzle."""

    pieces: str | None = None
    without: str | None = None
    no_flip: bool = False
    allow_holes: bool = False


UNCHANGED = Changes()


def read_puzzle(path: str | Path, changes: Changes = UNCHANGED) -> Puzzle:
    path = Path(path)
    return from_data({"name": path.stem, **read_data(path)}, str(path), changes)


def from_data(data: object, origin: str, changes: Changes = UNCHANGED) -> Puzzle:
    """The puzzle that `to_data` or a file describes. `origin` names the source in messages."""
    with at(origin):
        return build_puzzle(data, changes)


def read_data(path: Path) -> dict[str, Any]:
    """The content of a file, with its format and its keys checked."""
    text = read_text(path)
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PuzzleError(
            f'{path}: {error}. This is not TOML: text needs quotes, and a picture """ around it.'
        ) from None
    with at(_line_of("format", text, path) if "format" in data else path):
        check_format(data.get("format", FORMAT), FORMAT)
    for key, value in data.items():
        if key not in _KEYS:
            with at(_line_of(key, text, path)):
                check_keys({key: value}, _KEYS)
    for kind, keys in _TABLE_KEYS.items():
        for table in _tables(data, kind):
            for key in [key for key in table if key not in keys] if isinstance(table, dict) else ():
                with at(_line_of(key, text, path, after=kind)):
                    if key in _KEYS:
                        raise PuzzleError(f"{key} is inside a {kind} table. Move it above the first line in brackets.")
                    check_keys({key: table[key]}, keys)
    return data


def _line_of(key: str, text: str, path: Path, after: str | None = None) -> str:
    """Where a key is first set. The TOML reader keeps no positions."""
    heading = re.search(rf"\[\s*{after}\s*\]", text) if after else None
    pattern = re.compile(rf"^[ \t\[\"']*{re.escape(key)}[ \t\"']*[=\].]", re.MULTILINE)
    found = pattern.search(text, heading.end() if heading else 0)
    return f"{path}, line {text[: found.start()].count(chr(10)) + 1}" if found else str(path)


def _tables(data: Table, key: str) -> list[Any]:
    value = data.get(key, [])
    return value if isinstance(value, list) else [value]


def build_puzzle(data: object, changes: Changes = UNCHANGED, board_place: str | None = "board") -> Puzzle:
    """As `from_data`, with no origin in its messages. `board_place` introduces those about the board."""
    if isinstance(data, dict):
        check_format(data.get("format", FORMAT), FORMAT)
    data = check_keys(data, _KEYS, needed=("board",))
    spec = _spec(data) if changes.pieces is None else changes.pieces
    flip = data.get("flip", not is_one_sided(spec or "")) and not changes.no_flip
    pieces = _pieces(data, spec, changes, flip)
    with at(board_place):
        board, picture = _board(data, pieces, changes)
    if changes.no_flip and board.normal is None:
        notices.warn("--no-flip changes nothing here: it applies to boards of one layer.")
    matching = [[colour, colour] for colour in sorted(set(board.colours.values()))]
    pairs = number_rows(data.get("colour_pairs", matching), 2, "[piece colour, board colour]")
    puzzle = Puzzle(
        board,
        pieces,
        name=str(data.get("name", "puzzle")),
        flip=flip,
        max_holes=None if changes.allow_holes else data.get("max_holes"),
        colour_pairs=frozenset((piece, beneath) for piece, beneath in pairs),
        palette=tuple(map(_rgb, data.get("palette", []))),
    )
    with at(board_place):
        placed = read_placements(picture, puzzle)
    placed += [_placed(table, puzzle, number) for number, table in enumerate(_tables(data, "placed"), 1)]
    return replace(puzzle, placed=tuple(placed)) if placed else puzzle


def _spec(data: Table) -> str | None:
    value = data.get("pieces")
    if isinstance(value, list) and not all(isinstance(entry, str) for entry in value):
        raise PuzzleError('pieces takes names in quotes, such as "pentominoes". Head a piece of your own [[piece]].')
    return ",".join(value) if isinstance(value, list) else value


def _lattice(data: Table) -> Lattice:
    drawn = isinstance(data["board"], str) and draws_sticks(data["board"])
    word = data.get("lattice", Lattice.STICKS if drawn else Lattice.CUBES).strip().lower()
    if word not in list(Lattice):
        raise PuzzleError(f'lattice cannot be {word!r}. Give "cubes", which serves for squares too, or "sticks".')
    return Lattice(word)


def _pieces(data: Table, spec: str | None, changes: Changes, flip: bool) -> tuple[Piece, ...]:
    lattice, tables = _lattice(data), _tables(data, "piece")
    if len(tables) > MAX_PIECES:
        raise PuzzleError(f"There are {len(tables):,} pieces, and the limit is {MAX_PIECES:,}. Give copies a count.")
    pieces = tuple(read_piece(table, lattice, number) for number, table in enumerate(tables, 1))
    if changes.pieces is not None:
        pieces = parse_pieces(changes.pieces, lattice, own=pieces, flip=flip)
    else:
        if spec is None and not pieces and lattice is Lattice.STICKS:
            raise PuzzleError("A board of sticks needs pieces. Name some, such as tetrasticks.")
        named = (
            () if pieces and not spec else parse_pieces(DEFAULT_PIECES if spec is None else spec, lattice, flip=flip)
        )
        without = data.get("without", [])
        without = _names(without) if isinstance(without, str) else list(map(str, without))
        # Leaving out a set's piece makes room for one's own of that name.
        replaced = {piece.name for piece in named} & {piece.name for piece in pieces} & set(without)
        pieces = leave_out(leave_out(named, replaced) + pieces, [name for name in without if name not in replaced])
    return leave_out(pieces, _names(changes.without or ""))


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _board(data: Table, pieces: tuple[Piece, ...], changes: Changes) -> tuple[Board, Picture]:
    lattice, value = _lattice(data), data["board"]
    if isinstance(value, str) and looks_like_box(value) and pieces:
        lattice = lattice if "lattice" in data else pieces[0].lattice
        _refuse_huge_box(parse_box(value), pieces)
    cells, picture = read_shape(value, lattice, "The board")
    optional = {cell for cell, mark in picture.marks.items() if mark.symbol == OPTIONAL}
    optional.update(as_cell(cell, "optional") for cell in data.get("optional", []))
    optional.update(cells if changes.allow_holes else ())
    colours = read_colours(data, cells, lattice)
    return Board(tuple(cells), optional=frozenset(optional), lattice=lattice, colours=colours), picture


def _refuse_huge_box(sides: tuple[int, ...], pieces: tuple[Piece, ...]) -> None:
    if prod(sides) > MAX_CELLS and all(piece.most is not None and piece.lattice is Lattice.CUBES for piece in pieces):
        volume = sum(len(piece.cells) * (piece.most or 0) for piece in pieces)
        raise PuzzleError(
            f"The box {box_name(sides)} has {prod(sides):,} cells, past the limit of {MAX_CELLS:,}, "
            f"and the pieces have {volume:,}. Use a smaller box."
        )


def _rgb(value: object) -> tuple[int, int, int]:
    if not isinstance(value, str) or not re.fullmatch(r"#[0-9a-fA-F]{6}", value):
        raise PuzzleError(
            f'palette: {value!r:.60} is not a colour. Give red, green and blue in hex, such as "#ff8000".'
        )
    red, green, blue = bytes.fromhex(value[1:])
    return red, green, blue


def _placed(table: object, puzzle: Puzzle, number: int) -> Placement:
    with at(f"placed piece {number}"):
        table = check_keys(table, _PLACED_KEYS, needed=("name", "cells"))
        cells = as_shape(table["cells"], puzzle.lattice, "It")
        colours = read_colours(table, cells, puzzle.lattice)
    return Placement.of(str(table["name"]), cells, [colours.get(cell, 0) for cell in cells])
