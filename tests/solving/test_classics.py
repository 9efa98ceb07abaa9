"""The published facts of the pentominoes."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from cover_problems import search

from polycube.cover.engines.dlx import DancingLinks
from polycube.geometry.placements import placements
from polycube.library.loading import load_puzzle
from polycube.solving.solve import solve
from polycube.solving.translate import translate

BOXES = {"3x4x5": 3940, "2x5x6": 264, "2x3x10": 12, "6x10": 2339, "5x12": 1010, "4x15": 368, "3x20": 2}


def runs():
    for (box, distinct), engine, threads in product(BOXES.items(), ("auto", "filter", "dlx"), (1, 2)):
        quick = distinct < 100 or (engine, threads) == ("auto", 2)
        yield pytest.param(box, engine, threads, marks=[] if quick else [pytest.mark.slow])


@pytest.mark.parametrize("box, engine, threads", list(runs()))
def test_boxes(box, engine, threads):
    result = solve(load_puzzle(box), engine=engine, threads=threads)
    symmetries = 8 if box.count("x") == 2 else 4
    assert (result.distinct, result.total, result.complete) == (BOXES[box], BOXES[box] * symmetries, True)
    assert result.categories == ({1: 2715, 2: 358, 3: 337, 4: 530} if box == "3x4x5" else None)


@pytest.mark.slow
def test_the_sides_may_come_in_any_order():
    first, second = solve(load_puzzle("3x4x5")), solve(load_puzzle("5x4x3"))
    assert (first.engine, first.items, first.options) == ("filter", 72, 2440)
    assert (first.nodes, first.solutions[0].placements) == (second.nodes, second.solutions[0].placements)


@pytest.mark.parametrize(
    "box, expected",
    [("6x10", {"FLNPY": 8, "TUVWZ": 4, "I": 2, "X": 1}), ("3x4x5", {"FP": 24, "LNY": 16, "TUVWZ": 12, "X": 3, "I": 1})],
)
def test_orientations_that_fit(box, expected):
    puzzle = load_puzzle(box)
    found = {
        piece.name: len({tuple(piece.lattice.to_origin(one.cells)) for one in placements(puzzle, piece)})
        for piece in puzzle.pieces
    }
    assert found == {name: count for names, count in expected.items() for name in names}


def test_options():
    wide, narrow = translate(load_puzzle("6x10")), translate(load_puzzle("3x20"))
    assert (wide.problem.items, wide.problem.options, narrow.problem.options) == (72, 2056, 1236)
    lengths = Counter(dict(zip([*narrow.cells, *narrow.puzzle.by_name], narrow.problem.lengths.tolist(), strict=True)))
    assert lengths.most_common()[-1] == ("X", 18)
    assert narrow.problem.options - lengths["F"] + lengths["F"] // 4 == 1128


@pytest.mark.slow
def test_dancing_links_visits_about_as_many_nodes_as_knuths():
    translation = translate(load_puzzle("6x10"))

    def allowed(placement):
        x, y, _ = placement.cells[2]  # the middle of an X
        return placement.name != "X" or (x < 5 and y < 3)

    options = [option for option in range(2056) if allowed(translation.placement(option))]
    rows, nodes = search(DancingLinks(translation.problem.select(np.array(options))), 10**9)
    assert len(rows) == 2339
    assert nodes == pytest.approx(902_631, rel=0.05)
