import json

import pytest
from stored import SAMPLES

from polycube.errors import PuzzleError
from polycube.formats.saves.position import read_position, write_position
from polycube.games.play.hand import fits_at
from polycube.games.play.position import Move, Position, freeform
from polycube.library.loading import load_puzzle

SAMPLE = SAMPLES / "position-1.json"


def test_the_first_format_still_opens():
    position = read_position(SAMPLE)
    assert [placement.cells for placement in position.played] == [((0, 0, 0), (1, 0, 0))]
    assert position.redo().solved
    assert position.undo().played[0].cells == ((0, 0, 0), (0, 1, 0))


@pytest.mark.parametrize("name", ["6x10", "soma", "digigrams"])
@pytest.mark.parametrize("start", [Position, freeform])
def test_a_position_comes_back_with_its_history(name, start, tmp_path):
    position = start(load_puzzle(name))
    for cell in [(0, 0, 0), (2, 2, 0)]:
        position = position.apply(Move(put=(fits_at(position, cell, position.spare)[0],)))
    write_position(tmp_path / "é 1.json", position.undo())
    assert read_position(tmp_path / "é 1.json") == position.undo()


def test_a_file_from_a_windows_editor_is_the_same(tmp_path):
    (tmp_path / "a.json").write_text(SAMPLE.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_position(tmp_path / "a.json") == read_position(SAMPLE)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Upgrade polycube"),
        ({"kind": "game"}, "Open it with `cube game`"),
        ({"kind": None}, "not a saved position"),
        ({"moves": 3}, 'list of "moves"'),
        ({"undone": 9}, "there are 3 moves"),
        ({"moves": [{"drop": []}]}, "move 1: A move has"),
        ({"moves": [{"put": [{"name": "D"}]}]}, "move 1: A piece needs"),
        ({"moves": [{}, {"put": [{"name": "D", "cells": [[5, 5], [6, 5]]}]}]}, "move 2: .* sticks out"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(change, message, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    with pytest.raises(PuzzleError, match=f"bad.json.*{message}"):
        read_position(tmp_path / "bad.json")


def test_a_file_cut_short_is_refused(tmp_path):
    (tmp_path / "cut.json").write_text(SAMPLE.read_text()[:-20])
    with pytest.raises(PuzzleError, match="not JSON"):
        read_position(tmp_path / "cut.json")
