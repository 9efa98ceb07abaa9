import time
from contextlib import closing
from dataclasses import replace
from itertools import product

import pytest

from polycube.disassembly.verdicts import take_apart
from polycube.errors import PuzzleError
from polycube.library.loading import load_puzzle
from polycube.tasks.selection import EVERY, NoSolution, Selection, Source, choose, listed
from polycube.viewer.browse.cursor import Cursor
from polycube.viewer.browse.store import SolutionStore


def wait_until(test):
    deadline = time.monotonic() + 120
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def arrive(cursor):
    def arrived():
        assert cursor.shelf.error is None
        cursor.advance()
        return cursor.awaited is None

    wait_until(arrived)
    return cursor.solution.number


@pytest.fixture
def mixed(box_solutions):
    """Twenty solutions, said to be in categories 1, 2, 3, 1, 2, 3..."""
    return listed([replace(one, category=index % 3 + 1) for index, one in enumerate(box_solutions)])


@pytest.fixture
def levels(packed):
    """A sealed cube, two loose ones, and a key that must slide before it lifts out."""
    shell = [cell for cell in product(range(3), repeat=3) if cell != (1, 1, 1)]
    case = [cell for cell in product(range(4), range(3), range(3)) if cell not in {(1, 1, 1), (2, 1, 1), (2, 1, 2)}]
    pairs = [(shell, (1, 1, 1)), ([(0, 0, 0)], (1, 1, 1)), (case, (1, 1, 1))]
    solutions = [packed({"A": outer, "B": [inner]}) for outer, inner in pairs]
    assert [take_apart(one).level for one in solutions] == [0, 1, 2]
    return listed([replace(one, number=number) for number, one in enumerate(solutions, 1)])


def test_moving_among_solutions(mixed, box_solutions):
    with closing(SolutionStore(mixed)) as shelf:
        wait_until(lambda: shelf.finished)
        cursor = Cursor(shelf, EVERY, start=17)
        assert arrive(cursor) == 17 and cursor.solution == box_solutions[16]
        assert cursor.captions() == ("Solution 17 of 20, category 2", "3x4x5")
        for move, number in ((cursor.last, 20), (lambda: cursor.step(1), 1), (lambda: cursor.step(-1), 20)):
            move()
            assert arrive(cursor) == number
        cursor.random()
        assert arrive(cursor) != 20
        for text, message in (("21", "run from 1 to 20"), ("x", "not a solution's number"), ("0", "from 1")):
            with pytest.raises(PuzzleError, match=message):
                cursor.go_to_number(text)


def test_a_category_is_kept_until_a_number_outside_it_is_asked_for(mixed):
    with closing(SolutionStore(mixed)) as shelf:
        wait_until(lambda: shelf.finished)
        cursor = Cursor(shelf, Selection(category=3))
        assert arrive(cursor) == 3
        cursor.step(1)
        assert arrive(cursor) == 6 and "2 of 6 solutions in category 3" in cursor.captions()[1]
        cursor.go_to_number("18")
        assert arrive(cursor) == 18 and cursor.wanted.category == 3
        cursor.go_to_number("4")
        assert arrive(cursor) == 4 and cursor.wanted == EVERY
        cursor.filter(Selection(category=4))
        with pytest.raises(NoSolution, match="no solutions in category 4"):
            arrive(cursor)


def test_the_search_waits_a_bounded_way_ahead_while_the_count_goes_on():
    source = Source(load_puzzle("6x6", pieces="domino:any"))
    with closing(SolutionStore(source, read_ahead=10)) as shelf:
        wait_until(lambda: shelf.total)
        assert (shelf.found, shelf.total) == (10, 930)
        cursor = Cursor(shelf, EVERY, start=100)
        assert arrive(cursor) == 100 and shelf.found <= 110
        assert [cursor.solution] == choose(source, [100])


def test_the_window_and_the_export_agree_on_buildable_solutions_and_their_order(levels):
    for wanted, numbers in ((Selection(buildable=True), [2, 3]), (Selection(by_level=True), [3, 2])):
        assert [one.number for one in choose(levels, [1, 2], wanted)] == numbers
        with closing(SolutionStore(levels)) as shelf:
            cursor = Cursor(shelf, wanted)
            assert arrive(cursor) == numbers[0]
            cursor.step(1)
            assert arrive(cursor) == numbers[1]
            assert shelf.verdict(1) == "locked" and shelf.verdict(3) == "buildable, level 2"
    with pytest.raises(PuzzleError, match="the buildable solutions run from 1 to 2"):
        choose(levels, [3], Selection(buildable=True))


def test_a_number_past_the_last_solution_and_a_category_of_another_puzzle_are_refused():
    source = Source(load_puzzle("3x20"))
    with pytest.raises(PuzzleError, match="no solution 3: the solutions run from 1 to 2"):
        choose(source, [3])
    with pytest.raises(PuzzleError, match="Hinds"):
        choose(source, [1], Selection(category=1))
