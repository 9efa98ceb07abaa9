import json

import pytest
from commands import run


@pytest.mark.slow
def test_3x4x5_by_both_routes():
    done = run("verify", "--json")
    report = json.loads(done.stdout)
    expected = {"distinct": 3940, "categories": {"1": 2715, "2": 358, "3": 337, "4": 530}}
    assert (done.returncode, report["by_rules"], report["by_symmetry"]) == (0, expected, expected)
    assert (report["pinned"], report["total"]) == (9614, 31520)


def test_a_wrong_known_count_fails(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('board = "2x3"\npieces = "domino:3"\n[known]\ndistinct = 2\ntotal = 4')
    done = run("verify", path)
    assert done.returncode == 1
    assert "total is 3, not 4." in done.stdout and "distinct is" not in done.stdout


def test_a_solutions_file_whole_and_damaged(tmp_path):
    path = tmp_path / "y.jsonl"
    run("solve", "y-5x10", "-o", path)
    assert run("verify", path).returncode == 0
    header, first, _, *rest = path.read_text().splitlines(keepends=True)
    path.write_text("".join([header, first, first, *rest]))
    done = run("verify", path)
    assert done.returncode == 1
    assert "1 repeated, 1 missing" in done.stdout


@pytest.mark.parametrize(("source", "message"), [("7x9", "No count is known"), ("bedlum", "Did you mean bedlam?")])
def test_nothing_to_compare_with(source, message):
    done = run("verify", source)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.slow
def test_the_quick_catalogue():
    report = json.loads(run("verify", "--all", "--json").stdout)
    assert report["problems"] == []
    assert len(report["puzzles"]) >= 60


def test_a_puzzle_given_by_options_is_matched_to_the_catalogue():
    done = run("verify", "10x5", "--pieces", "Y:10")
    assert done.returncode == 0 and "y-5x10" in done.stdout
    assert run("verify", "10x5", "--pieces", "L:10").returncode == 2
