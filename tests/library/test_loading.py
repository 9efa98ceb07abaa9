import pytest

from polycube.errors import PuzzleError
from polycube.library.loading import load_puzzle


@pytest.mark.parametrize("text", ["3x4x5", "5x4x3", "4X3X5", "3×4×5", " 3 x 4 x 5 ", "3*4*5"])
def test_a_box_lies_longest_side_first(text):
    puzzle = load_puzzle(text)
    assert puzzle.board.size == (5, 4, 3)
    assert "".join(puzzle.by_name) == "FILNPTUVWXYZ"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0x5x12", "each at least 1"),
        ("3x4x", "3x4x is not a box"),
        ("-3x4x5", "is not a box"),
        ("3.5x4", "is not a box"),
        ("2x3x4x5", "two or three"),
        ("9" * 5000 + "x2", "is not a box"),
        ("999x999x999", "997,002,999 cells, past the limit of 100,000, and the pieces have 60"),
        ("banana", "no puzzle named 'banana'"),
        ("somma", "Did you mean soma?"),
        ("", "no puzzle named"),
        ("absent.toml", "Cannot read absent.toml"),
        ("queens.dlx", "cube cover"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_names(text, message):
    with pytest.raises(PuzzleError) as caught:
        load_puzzle(text)
    assert message in str(caught.value)


def test_options():
    puzzle = load_puzzle("8x8", pieces="pentominoes,square", without="i, X", no_flip=True, allow_holes=True)
    assert (len(puzzle.pieces), puzzle.flip, len(puzzle.board.optional)) == (11, False, 64)
    assert len(load_puzzle("Soma Sofa", pieces="diabolical").pieces) == 6
    assert len(load_puzzle("5x5", pieces="tetrasticks").board.cells) == 60
    with pytest.raises(PuzzleError, match="only one problem"):
        load_puzzle("soma", problem=2)


def test_pieces_may_name_a_files_own(tmp_path):
    path = tmp_path / "own.TOML"
    path.write_text('board = "2x2"\n[[piece]]\nname = "Y"\nshape = "##"')
    [piece] = load_puzzle(path, pieces="Y:2").pieces
    assert (len(piece.cells), piece.least) == (2, 2)


def test_a_bare_picture(tmp_path):
    path = tmp_path / "plätzchen.txt"
    path.write_bytes("\ufeff\r\n  v v v # \r\n  v # # #\r\n  v #\r\n\r\n".encode())
    puzzle = load_puzzle(path)
    assert (puzzle.name, len(puzzle.board.cells), puzzle.placed[0].name) == ("plätzchen", 10, "V")
    path.write_text("##\n#!")
    with pytest.raises(PuzzleError, match=r"plätzchen\.txt: line 2, column 2"):
        load_puzzle(path)
    with pytest.raises(PuzzleError, match=r"Did you mean .*plätzchen\.txt"):
        load_puzzle(path.with_suffix(""))
