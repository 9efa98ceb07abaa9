"""cube pieces"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from polycube.cli.console import out
from polycube.cli.options import Json

if TYPE_CHECKING:
    from polycube.geometry.piece import Piece

_NEXT_LAYER = "  /  "
_OVERVIEW = """\
Sets, for `cube pieces SET` and --pieces:
  monominoes, dominoes, trominoes, tetrominoes, pentominoes, hexominoes ... decominoes
  monocubes, dicubes, tricubes, tetracubes, pentacubes, hexacubes, heptacubes, octacubes
  monosticks, disticks, tristicks, tetrasticks, pentasticks ... octasticks
  polyominoes-7, polycubes-1-4, polysticks-2-3    by order, or a range of orders
  soma, bedlam, tetris, diabolical, digits        the pieces of those puzzles
  one-sided-SET, welded-SET, unwelded-SET         as in one-sided-welded-tetrasticks
Single pieces:
  Y, T4, soma.L, monomino, domino, square, 1x2x4
Each may take a count: Y:25, domino:any, pentominoes:0-1.
"""


def command(
    spec: Annotated[str | None, typer.Argument(metavar="[SET]", help="A set or pieces, as for --pieces.")] = None,
    count: Annotated[bool, typer.Option("--count", help="Only count the shapes of each order; draw none.")] = False,
    as_json: Json = False,
) -> None:
    """Draw a set of pieces with their orientations, and count the shapes of an order."""
    import json

    from polycube.errors import PuzzleError
    from polycube.formats.puzzle.piece_sets import DEFAULT_PIECES, family_orders, parse_pieces
    from polycube.geometry.polyforms import census

    if spec is None and not as_json:
        out.print(_OVERVIEW)
    spec = DEFAULT_PIECES if spec is None else spec
    named = family_orders(spec)
    if count and not named:
        raise PuzzleError(f"--count needs a family and its orders, such as hexominoes or polycubes-1-8, not {spec}.")
    pieces = () if count else parse_pieces(spec)
    counts = {order: census(named[0], order) for order in reversed(named[1])} if named else {}
    if as_json:
        orders = [{"order": order, **counts[order]._asdict()} for order in sorted(counts)]
        print(json.dumps({"pieces": [_facts(piece) for piece in pieces], "orders": orders}))
        return
    if pieces:
        out.print(f"{spec}: {_summary(pieces)}\n", style="bold")
        _print_side_by_side([_card(piece) for piece in pieces])
    for order, (free, one_sided, fixed) in sorted(counts.items()):
        out.print(f"Order {order}: {free:,} free, {one_sided:,} one-sided (mirror images apart), {fixed:,} fixed")


def _facts(piece: "Piece") -> dict[str, Any]:
    """A flat piece has orientations in its plane, where it may be turned over, as well as in space."""
    from polycube.geometry.families import Family, is_chiral, welds
    from polycube.geometry.lattices.base import ROTATIONS, TRANSFORMS, Lattice, extent, in_plane

    facts: dict[str, Any] = {"name": piece.name, "cells": piece.cells, "least": piece.least, "most": piece.most}
    flat = extent(piece.cells, piece.lattice)[2] == 1
    facts["chiral"] = is_chiral(piece, (Family.POLYOMINOES if flat else Family.POLYCUBES).turns)
    if flat:
        facts["orientations_in_plane"] = len(piece.orientations(in_plane(TRANSFORMS)))
    if piece.lattice is Lattice.STICKS:
        return facts | {"welds": welds(piece), "gaps": piece.gaps}
    return facts | {"orientations_in_space": len(piece.orientations(ROTATIONS))}


def _summary(pieces: "tuple[Piece, ...]") -> str:
    shapes = f"{len(pieces):,} shape{'s' * (len(pieces) != 1)}"
    if any(piece.least != piece.most for piece in pieces):
        return shapes
    unit = "sticks" if pieces[0].lattice == "sticks" else "cells"
    return f"{shapes}, {sum(len(piece.cells) * piece.least for piece in pieces):,} {unit} in all"


def _card(piece: "Piece") -> tuple[list[str], list[str], list[str]]:
    """The lines of a piece's heading, picture and notes."""
    facts = _facts(piece)
    most = "any" if piece.most is None else piece.most
    copies = f"{piece.least}-{most}" if piece.least != most else most
    notes = [f"{facts[key]} in {where}" for where in ("plane", "space") if (key := f"orientations_in_{where}") in facts]
    marks = {"chiral in plane" if "orientations_in_plane" in facts else "chiral": facts["chiral"]}
    marks |= {"welded": facts.get("welds"), "has a gap": facts.get("gaps")}
    notes += [mark for mark, applies in marks.items() if applies]
    layers = [str(piece)] if piece.lattice == "sticks" else str(piece).split("\n\n")
    picture = [_NEXT_LAYER.join(row) for row in zip(*map(str.splitlines, layers), strict=True)]
    return [piece.name + ("" if copies == 1 else f":{copies}")], picture, notes


def _print_side_by_side(cards: list[tuple[list[str], list[str], list[str]]]) -> None:
    from itertools import zip_longest

    width = max(len(line) for card in cards for part in card for line in part) + 3
    across = max(1, out.width // width)
    for start in range(0, len(cards), across):
        for parts, style in zip(zip(*cards[start : start + across], strict=True), ("bold", "", "dim"), strict=True):
            rows = ("".join(line.ljust(width) for line in row).rstrip() for row in zip_longest(*parts, fillvalue=""))
            out.print("\n".join(rows), style=style)
        out.print()
    layered = any(_NEXT_LAYER in picture[0] for _, picture, _ in cards)
    out.print("The numbers count orientations." + " A / leads to the next layer up." * layered)
