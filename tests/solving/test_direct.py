import random
from itertools import combinations

import pytest
from random_puzzles import solved_puzzle

import polycube
from polycube.geometry.symmetry import Sameness
from polycube.solving import direct
from polycube.solving.prepared import Prepared
from polycube.solving.solve import solve


def test_every_choice_of_five_pentominoes():
    choices = combinations(polycube.piece_set("pentominoes"), 5)
    assert sum(polycube.count(polycube.make_puzzle("5x5", five)) for five in choices) == 107


@pytest.mark.parametrize("plain_nodes", [1, direct._PLAIN_NODES])
def test_it_agrees_with_a_planned_search(monkeypatch, plain_nodes):
    monkeypatch.setattr(direct, "_PLAIN_NODES", plain_nodes)
    chance, solved = random.Random(plain_nodes), 0
    for seed in range(80):
        puzzle, sameness = solved_puzzle(seed)[0], chance.choice(list(Sameness))
        if (tally := direct.count_directly(Prepared(puzzle, sameness))) is not None:
            planned, quick = (solve(puzzle, symmetry=sameness, show=0, engine=engine) for engine in ("dlx", "auto"))
            assert (tally.total, tally.distinct) == (planned.total, planned.distinct)
            assert (quick.total, quick.symmetries, quick.complete) == (planned.total, planned.symmetries, True)
            solved += tally.total > 0
    assert solved > 30


def test_a_larger_puzzle_is_left_to_the_planner():
    assert direct.count_directly(Prepared(polycube.load("6x10"), Sameness.ALL)) is None
