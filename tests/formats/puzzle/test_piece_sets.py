import pytest

from polycube.errors import PuzzleError
from polycube.formats.puzzle.piece_sets import leave_out, parse_pieces
from polycube.geometry.families import Family, is_chiral, welds
from polycube.geometry.lattices import CUBES, SPHERES, STICKS
from polycube.geometry.lattices.base import in_plane
from polycube.geometry.piece import Piece
from polycube.geometry.polyforms import free_shapes


def counts(spec, **options):
    return {piece.name: (piece.least, piece.most) for piece in parse_pieces(spec, **options)}


def form(piece, matrices):
    return piece.orientations(matrices)[0].cells


@pytest.mark.parametrize(
    ("family", "order"), [(family, order) for family in Family for order in range(1, min(7, family.max_order - 1))]
)
def test_each_set_holds_every_shape_once(family, order):
    motions = in_plane(family.lattice.transforms) if family.flat else family.lattice.transforms
    pieces = parse_pieces(f"{family}-{order}")
    generated = {form(Piece("x", shape, lattice=family.lattice), motions) for shape in free_shapes(family, order)}
    assert {form(piece, motions) for piece in pieces} == generated
    assert len({form(piece, motions if family.flat else family.turns) for piece in pieces}) == len(pieces)


@pytest.mark.parametrize(
    ("spec", "pieces", "volume"),
    [
        ("Pentominoes", 12, 60),
        ("one sided pentominos", 18, 90),
        ("pentacubes", 29, 145),
        ("hexacubes", 166, 996),
        ("one-sided-heptominoes", 196, 1372),
        ("polyominoes-1-6", 56, 299),
        ("polycubes-1-5", 41, 186),
        ("soma", 7, 27),
        ("diabolical", 6, 27),
        ("bedlam", 13, 64),
        ("tetris", 12, 64),
        ("digits", 8, 49),
        ("one-sided-tetrasticks", 25, 100),
        ("one-sided-welded-tetrasticks", 10, 40),
        ("pentominoes, square,", 13, 64),
        ("soma,pentominoes", 19, 87),
    ],
)
def test_sizes(spec, pieces, volume):
    found = parse_pieces(spec)
    assert (len(found), sum(piece.least * len(piece.cells) for piece in found)) == (pieces, volume)


def test_letters_go_with_their_shapes():
    def orientations(spec):
        return "".join(
            f"{piece.name}{len(piece.orientations(in_plane(CUBES.transforms)))}" for piece in parse_pieces(spec)
        )

    assert orientations("pentominoes") == "F8I2L8N8P8T4U4V4W4X1Y8Z4"
    assert orientations("tetrasticks") == "F8H8I2J8L8N8O1P8R8T4U4V4W4X1Y8Z4"
    assert "".join(piece.name for piece in parse_pieces("tetrasticks") if welds(piece)) == "FHRTXY"
    assert "".join(piece.name for piece in parse_pieces("soma") if is_chiral(piece, CUBES.rotations)) == "AB"


def test_counts():
    assert counts("y:25, domino : ANY, X:0-1, I:2-any") == {
        "Y": (25, 25),
        "domino": (0, None),
        "X": (0, 1),
        "I": (2, None),
    }
    assert counts("L,L,L") == {"L": (3, 3)}
    assert counts("digits:0-1")["6"] == (0, 2)
    assert counts("1x2x4:13,soma.L,P7-3") == {"1x2x4": (13, 13), "L": (1, 1), "P7-3": (1, 1)}


def test_a_letter_is_a_stick_on_a_board_of_sticks():
    assert parse_pieces("Y", STICKS)[0].lattice is STICKS
    assert {piece.lattice for piece in parse_pieces("tristicks,Y")} == {STICKS}


def test_unflipped_digits_have_a_five():
    assert counts("digits", flip=False)["5"] == counts("digits", flip=False)["2"] == (1, 1)


def test_leaving_out_forgives_only_what_is_clear():
    assert [piece.name for piece in leave_out(parse_pieces("tetrominoes"), ["t", "I4", "o4"])] == ["L4", "S4"]
    assert "F" in [piece.name for piece in leave_out(parse_pieces("one-sided-pentominoes"), ["f"])]
    with pytest.raises(PuzzleError, match="names no one piece"):
        leave_out(parse_pieces("polyominoes-2-4"), ["I"])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("pentominose", "Did you mean pentominoes"),
        ("", "No pieces"),
        ("Y:", "not a count"),
        ("Y:3-1", "not a count"),
        ("Y:-1", "not a count"),
        ("soma.Q", "Its pieces are V, L"),
        ("polyominoes-99", "orders 1 to 12"),
        pytest.param("polyominoes-11", "limit of 10,000", marks=pytest.mark.slow),
        ("welded-pentominoes", "Only sticks"),
        ("one-sided-soma", "Only flat"),
    ],
)
def test_messages(spec, message):
    with pytest.raises(PuzzleError, match=message):
        parse_pieces(spec)


def test_the_sets_of_the_other_lattices():
    assert "".join(counts("hexiamonds")) == "CEFGHIJOPSVX"
    assert "".join(counts("one-sided-tetrahexes")) == "IJOPSUYjps"
    assert [len(parse_pieces(spec)) for spec in ("polyiamonds-1-5", "polyhexes-3-4", "tetraspheres")] == [10, 10, 25]
    assert [piece.lattice for piece in parse_pieces("trihexes,O,H5-3")] == ["hexagons"] * 5


def test_flat_pieces_of_squares_serve_as_balls():
    squares, balls = parse_pieces("kanoodle,domino"), parse_pieces("kanoodle,domino", SPHERES)
    assert [(piece.name, len(piece.cells)) for piece in balls] == [(piece.name, len(piece.cells)) for piece in squares]
    assert all(piece.lattice is SPHERES and len(SPHERES.components(piece.cells)) == 1 for piece in balls)
    with pytest.raises(PuzzleError, match="not possible with spheres"):
        parse_pieces("soma", SPHERES)


def test_tetris_names_and_mirror_images_by_letter_case():
    tetris = parse_pieces("I,O,T,S,Z,J,L", flip=False)
    turns = in_plane(CUBES.rotations)
    assert {form(piece, turns) for piece in tetris} == {form(p, turns) for p in parse_pieces("one-sided-tetrominoes")}
    assert [len(piece.cells) for piece in parse_pieces("I,L,O")] == [5, 5, 4]
    assert counts("L4,l4", flip=False) == {"L4": (1, 1), "l4": (1, 1)}
    assert counts("L4,l4") == {"L4": (2, 2)}


def test_boxes_that_may_not_turn_lie_as_they_are_written():
    assert [CUBES.extent(piece.cells) for piece in parse_pieces("1x2,2x1x3", turn=False)] == [(1, 2, 1), (2, 1, 3)]
