"""Boards for Golomb's game, by name."""

import tomllib
from pathlib import Path

from polycube import puzzles
from polycube.geometry.board import Board

_PICTURES = tomllib.loads((Path(puzzles.__file__).with_name("games") / "golomb.toml").read_text(encoding="utf-8"))


def _board(picture: str) -> Board:
    rows = reversed(picture.split())
    return Board(tuple((x, y, 0) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"))


BOARDS = {name: _board(picture) for name, picture in _PICTURES.items()}
