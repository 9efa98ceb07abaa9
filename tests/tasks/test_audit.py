import json
from dataclasses import replace

import pytest

from polycube.formats.solutions.reader import header_line, read_solutions, solution_line, summary_line
from polycube.geometry.symmetry import symmetries
from polycube.library.loading import load_puzzle
from polycube.solving.solve import solve
from polycube.tasks.audit import audit


def lines_of(result, symmetry="all"):
    return [header_line(result.puzzle, symmetry), *map(solution_line, result.solutions), summary_line(result.summary())]


@pytest.fixture(scope="module")
def result():
    return solve(load_puzzle("welded-tetrasticks"), show=9)


@pytest.fixture
def check(tmp_path):
    def check(lines):
        (tmp_path / "s.jsonl").write_text("".join(lines))
        return audit(read_solutions(tmp_path / "s.jsonl"))

    return check


def test_a_whole_file_passes_in_any_order(check, result):
    header, *found, summary = lines_of(result)
    report = check([header, *reversed(found), summary])
    assert (report.problems, report.classes, report.expected) == ([], 3, 3)


def test_every_image_is_a_repeat(check, result):
    *start, summary = lines_of(result)
    for symmetry in symmetries(result.puzzle):
        image = replace(result.solutions[1], placements=symmetry.image(result.solutions[1].placements))
        report = check([*start, solution_line(image), summary])
        assert report.counts == {"repeated": 1}
        assert "Line 5 repeats line 3" in report.problems[0]


def test_images_are_not_repeats_without_symmetry(check, result):
    report = check(lines_of(solve(result.puzzle, symmetry="none", show=99), "none"))
    assert (report.problems, report.classes) == ([], 16)


def test_a_missing_line_is_found_even_if_the_summary_is_altered_to_match(check, result):
    header, first, _, third, _ = lines_of(result)
    report = check([header, first, third, summary_line(result.summary() | {"distinct": 2})])
    assert report.counts == {"missing": 1, "wrong": 1}
    assert "Number 2" in report.problems[0]


def test_invalid_and_unreadable_lines(check, result):
    header, first, second, third, summary = lines_of(result)
    record = json.loads(first)
    record["pieces"][0]["cells"][0][0] += 1
    assert check([header, json.dumps(record) + "\n", second[9:], third, summary]).counts == {"invalid": 2, "missing": 2}


def test_a_repeated_or_impossible_number(check, result):
    header, first, second, _, summary = lines_of(result)
    for number, words in ((2, "repeats the number 2 of line 3"), (4, "which no solution has")):
        report = check([header, first, second, solution_line(replace(result.solutions[2], number=number)), summary])
        assert report.counts == {"misnumbered": 1} and words in report.problems[0]


def test_a_file_is_held_to_its_rules(check, result):
    header, *found, _ = lines_of(result)
    summary = result.summary() | {"matching": 3}
    assert check([header, *found, summary_line(summary | {"where": ["any touches any"]})]).counts == {}
    assert check([header, *found[1:], summary_line(summary | {"where": ["any touches any"]})]).counts == {"missing": 1}
    assert check([header, *found, summary_line(summary | {"where": ["not any touches any"]})]).counts["invalid"] == 3


def test_progress_is_reported(result, tmp_path, monkeypatch):
    monkeypatch.setattr("polycube.tasks.audit._REPORT_SECONDS", 0)
    (tmp_path / "s.jsonl").write_text("".join(lines_of(result)))
    reports = []
    audit(read_solutions(tmp_path / "s.jsonl"), on_progress=lambda *report: reports.append(report))
    assert reports == [(0, 0), (1 / 3, 1), (2 / 3, 2)]


def test_cut_off_and_stopped_files_differ(check, result):
    assert check(lines_of(result)[:-1]).counts == {"cut off": 1}
    header, first, second, summary = lines_of(solve(result.puzzle, limit=2, show=2))
    assert check([header, first, second, summary]).counts == {}
    assert check([header, first, summary]).counts == {"missing": 1}


def test_a_filtered_file_is_held_to_its_own_count(check, result):
    header, first, *_ = lines_of(result)
    summary = summary_line(result.summary() | {"buildable": 2, "locked": 1, "only": "locked"})
    assert check([header, first, summary]).counts == {}
    assert check([header, summary]).counts == {"missing": 1}
