import doctest
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import polycube
from polycube import api
from polycube.cover.solve import count_covers
from polycube.formats.knuth.reader import read_dlx
from polycube.library.loading import load_puzzle

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["python.md", "exact-cover.md"])
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest("\n".join(examples(page, "pycon")), {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert result.attempted > 5 and not result.failed


@pytest.mark.parametrize("text", examples("puzzle-files.md", "toml"), ids=lambda text: text.splitlines()[0])
def test_puzzle_file_examples(text, tmp_path):
    (tmp_path / "example.toml").write_text(text, encoding="utf-8")
    assert polycube.count(load_puzzle(tmp_path / "example.toml")) == int(re.match(r"# (\d+) distinct", text)[1])


def test_knuth_example(tmp_path):
    [text] = examples("exact-cover.md", "text")
    (tmp_path / "example.dlx").write_text(text)
    assert count_covers(read_dlx(tmp_path / "example.dlx").problem).total == 1


def test_importing_is_light():
    code = "import sys, polycube; print([name for name in ('numpy', 'numba') if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_every_public_name_is_there_and_documented():
    assert sorted(polycube.__all__) == sorted(api.__all__)
    pages = (DOCS / "python.md").read_text(encoding="utf-8")
    assert [name for name in polycube.__all__ if f"`{name}" not in pages or not getattr(polycube, name)] == []


def test_every_way_to_give_a_shape_agrees():
    mask = np.array([[1, 1], [1, 0], [1, 0]])
    shapes = [
        "#..\n###",
        mask,
        mask.astype(bool)[:, :, None],
        [(0, 0), (0, 1), (1, 0), (2, 0)],
        iter(np.argwhere(mask)),
    ]
    assert len({polycube.make_board(shape) for shape in shapes}) == 1


def test_a_solutions_array_makes_its_board():
    solution = next(polycube.solutions("soma-sofa"))
    assert polycube.make_board(solution.to_array() >= 0) == solution.puzzle.board


def test_sticks():
    pieces = [polycube.make_piece("V", "+-+\n|\n+", (0, None))]
    assert polycube.count(polycube.make_puzzle("1x1", pieces), symmetry="none") == 2
    assert polycube.count(polycube.make_puzzle(polycube.make_board("1x1", lattice="sticks"), "O")) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: polycube.make_board(np.array([[0, 2]])), "tolist"),
        (lambda: polycube.make_board(np.zeros((2, 2))), "is empty"),
        (lambda: polycube.make_board("II"), "make_puzzle"),
        (lambda: polycube.make_board("3x3", lattice="hex"), "lattice"),
        (lambda: polycube.make_piece("A", "##", -1), "not a count"),
        (lambda: polycube.make_puzzle("3x3", []), "Give the pieces"),
        (lambda: polycube.make_puzzle(polycube.make_board("3x3"), "tetrasticks"), "one lattice"),
        (lambda: polycube.count("soma", symmetry="some"), "no symmetry"),
        (lambda: polycube.save(polycube.load("soma"), "soma.doc"), ".toml or .dlx"),
        (lambda: polycube.count_exact_covers({"a": [1, 1]}), "Option 'a'"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(polycube.PuzzleError, match=message):
        call()
