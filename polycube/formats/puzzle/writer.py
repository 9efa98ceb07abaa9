"""Writes puzzles as plain data and as TOML, losing nothing."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from polycube.formats.text.layers import is_compact, layers
from polycube.formats.text.picture import OPTIONAL, REQUIRED
from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Cell, Lattice, corner
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle

FORMAT = 1


def to_data(puzzle: Puzzle) -> dict[str, Any]:
    """The puzzle under the keys of a puzzle file, with every shape as a list of cells."""
    data = {"format": FORMAT, "name": puzzle.name, "flip": puzzle.flip, **board_data(puzzle.board)}
    if puzzle.max_holes is not None:
        data["max_holes"] = puzzle.max_holes
    if puzzle.board.colours or puzzle.colour_pairs:
        data["colour_pairs"] = _listed(sorted(puzzle.colour_pairs))
    return data | _given(
        palette=["#" + bytes(colour).hex() for colour in puzzle.palette],
        piece=[piece_data(piece) for piece in puzzle.pieces],
        placed=[placement_data(placement) for placement in puzzle.placed],
    )


def board_data(board: Board) -> dict[str, Any]:
    extras = _given(optional=_listed(sorted(board.optional)), colours=_coloured(sorted(board.colours.items())))
    return {"lattice": str(board.lattice), "board": _listed(board.cells), **extras}


def placement_data(placement: Placement) -> dict[str, Any]:
    name, cells, colours = placement
    return {"name": name, "cells": _listed(cells)} | _given(colours=_coloured(zip(cells, colours, strict=False)))


def to_toml(puzzle: Puzzle) -> str:
    """A puzzle file, with pictures wherever they say the same as lists."""
    data = to_data(puzzle)
    pieces, placed = data.pop("piece"), data.pop("placed", [])
    if puzzle.lattice is Lattice.CUBES:
        board = puzzle.board
        _draw(data, "board", {cell: OPTIONAL if cell in board.optional else REQUIRED for cell in board.cells})
        for table, piece in zip(pieces, puzzle.pieces, strict=True):
            _draw(table, "shape", dict.fromkeys(piece.cells, REQUIRED))
    sections = [_lines(data)]
    sections += [f"[[piece]]\n{_lines(table)}" for table in pieces]
    sections += [f"[[placed]]\n{_lines(table)}" for table in placed]
    return "\n".join(sections)


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _listed(rows: Iterable[Iterable[int]]) -> list[list[int]]:
    return [list(row) for row in rows]


def _coloured(cells: Iterable[tuple[Cell, int]]) -> list[list[int]]:
    return [[*cell, colour] for cell, colour in cells if colour]


def piece_data(piece: Piece) -> dict[str, Any]:
    table: dict[str, Any] = {"name": piece.name, "shape": _listed(piece.cells)}
    if piece.least != piece.most:
        table["count"] = [piece.least, "any" if piece.most is None else piece.most]
    elif piece.least != 1:
        table["count"] = piece.least
    colours = _coloured(zip(piece.cells, piece.colours, strict=False))
    return table | _given(gaps=piece.gaps, colours=colours, groups=_listed(piece.groups))


class _Drawing(str):
    """Text to be written between triple quotes."""


def _draw(table: dict[str, Any], key: str, marks: Mapping[Cell, str]) -> None:
    if corner(marks) != (0, 0, 0) or not is_compact(marks):
        return
    table[key] = _picture(marks)
    table.pop("optional", None)
    colours = {(x, y, z): str(colour) for x, y, z, colour in table.get("colours", [])}
    if colours and all(len(digit) == 1 for digit in colours.values()):
        table["colours"] = _picture({**marks, **colours})


def _picture(marks: Mapping[Cell, str]) -> _Drawing:
    return _Drawing("\n".join("".join(marks.get(cell, ".") for cell in row) for row in layers(marks)))


def _lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in table.items())


def _value(value: Any) -> str:
    if isinstance(value, _Drawing):
        return f'"""\n{value}\n"""'
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # JSON's values are TOML's, but for DEL
