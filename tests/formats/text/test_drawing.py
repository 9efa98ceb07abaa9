import io
import random
import tomllib
from dataclasses import replace
from itertools import product

import pytest
from random_puzzles import as_solution, solved_puzzle
from rich.console import Console

from polycube.formats.puzzle.reader import from_data
from polycube.formats.puzzle.writer import to_data, to_toml
from polycube.formats.text.drawing import draw, solutions_text, styled
from polycube.geometry.board import Board
from polycube.geometry.lattices import HEXAGONS, SPHERES, TRIANGLES
from polycube.geometry.lattices.base import shift
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.library.loading import load_puzzle


def read_back(picture, puzzle):
    data = to_data(replace(puzzle, placed=()))
    data.pop("optional", None)
    return from_data({**data, "board": picture}, "test")


def position(board, pieces, **keys):
    puzzle = from_data({"board": board, "pieces": pieces, **keys}, "test")
    return Solution(puzzle, puzzle.placed)


def test_layers_go_up_and_keep_handedness():
    assert draw(Piece("A", ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1)))) == "# .\n# #\n\n# .\n. ."


def test_long_names_and_copies_get_a_legend():
    assert draw(position("aab+\nccb#\n\na b c = domino", "domino:4")) == "A A B +\nD D B #\n\nD A B = domino"


def test_sticks_show_what_joins_and_what_only_ends():
    assert draw(position("+V+-+\nV T\n+T+T+", "V2,T3", lattice="sticks")) == (
        "┏━━━V━━ ·  ───  ·\n┃       ╻\nV       T\n╹       ┃\n· ━━T━━━┻━━━T━━ ·\n\nT = T3\nV = V2"
    )


def test_printed_positions_read_back():
    tried = 0
    for seed in range(60):
        puzzle, brute = solved_puzzle(seed)
        if puzzle.lattice.corner(puzzle.board.cells) != (0, 0, 0) or any(piece.colours for piece in puzzle.pieces):
            continue
        for found in sorted(brute.solutions, key=lambda found: sorted(map(repr, found)))[:3]:
            whole = as_solution(puzzle, found).placements
            for kept in (whole, tuple(sorted(random.Random(seed).sample(whole, len(whole) // 2)))):
                again = read_back(draw(Solution(puzzle, kept)), puzzle)
                assert (again.board.cells, again.placed) == (puzzle.board.cells, kept), seed
                tried += 1
    assert tried > 100


@pytest.mark.parametrize(
    "solution",
    [
        position("IIIII\nLLLLP\nL..PP\n...PP", "I,L,P"),
        position("+a+a+\nb\n+\na = I2\nb = I1", "I2,I1", lattice="sticks"),
    ],
)
def test_rubbing_out_a_piece_frees_its_cells(solution):
    picture = draw(solution).partition("\n\n")
    again = read_back(picture[0].replace("I", "#") + "".join(picture[1:]), solution.puzzle)
    assert again.board.cells == solution.puzzle.board.cells
    assert len(again.placed) == len(solution.placements) - 1


def test_more_copies_or_names_than_letters_are_still_told_apart():
    board = Board.box(20, 10)
    spots = [shift([(0, 0, 0), (1, 0, 0)], (x, y, 0)) for x in range(0, 20, 2) for y in range(10)]
    for names in (["D"] * 100, [f"no. {number}" for number in range(100)]):
        puzzle = Puzzle(board, tuple(Piece(name, tuple(spots[0]), 0, None) for name in dict.fromkeys(names)))
        solution = Solution(puzzle, tuple(map(Placement.of, names, spots)))
        assert read_back(draw(solution), puzzle).placed == solution.placements


@pytest.mark.parametrize("name", ["#", "+", ".", "4>", "d2/d5", "[red]", "é", "龍", "a = b"])
def test_any_name_stays_text(name):
    puzzle = Puzzle(Board.box(1, 2), (Piece(name, ((0, 0, 0), (1, 0, 0))),))
    solution = Solution(puzzle, (Placement(name, puzzle.board.cells),))
    assert name in styled(solution).plain
    assert read_back(draw(solution), puzzle).placed == solution.placements


def test_colour_only_on_a_terminal():
    solution = position("IIIII\n#####", "pentominoes")
    for terminal in (False, True):
        console = Console(file=io.StringIO(), force_terminal=terminal, color_system="truecolor" if terminal else None)
        console.print(styled(solution, terminal))
        assert ("\x1b[" in console.file.getvalue()) == terminal
    assert styled(solution, False).plain == draw(solution)


def test_cells_far_apart_are_listed():
    assert draw(Board(((0, 0, 0), (9000, 9000, 9000)))) == "# [0, 0, 0]\n# [9000, 9000, 9000]"


def test_a_bare_stick_board_reads_back():
    puzzle = load_puzzle("2x3", pieces="tetrasticks", allow_holes=True)
    assert read_back(draw(puzzle), puzzle).board == puzzle.board


@pytest.mark.parametrize("seeds", [range(40, 52), pytest.param(range(40), marks=pytest.mark.slow)])
@pytest.mark.parametrize("lattice", [TRIANGLES, HEXAGONS, SPHERES])
def test_any_shape_on_the_other_lattices_is_printed_and_written_to_read_back(lattice, seeds):
    for seed in seeds:
        rng = random.Random(seed)
        room = [cell for cell in product(range(5), range(4), range(seed % 3 + 1)) if not lattice.cell_fault(cell)]
        cells = rng.sample(room, rng.randint(1, 9))
        piece = Piece("A", tuple(cells), lattice=lattice)
        puzzle = Puzzle(Board(tuple(cells), lattice=lattice), (piece,))
        assert from_data(tomllib.loads(to_toml(puzzle)), "test") == puzzle, seed
        for picture in (draw(puzzle), draw(Solution(puzzle, (Placement.of("A", cells),)))):
            again = from_data({"board": picture, "piece": [piece]}, "test")
            assert (again.lattice, tuple(lattice.to_origin(again.board.cells))) == (lattice, piece.cells), seed
        assert len(again.placed) == 1


def test_solutions_as_text_have_titles_and_each_reads_back():
    solution = replace(position("aab\nccb\n\na b c = domino", "domino:3"), number=7)
    text = solutions_text([solution])
    assert text.startswith("Solution 7 of puzzle:\n\nA A B\n")
    assert read_back(text, solution.puzzle).placed == solution.placements
