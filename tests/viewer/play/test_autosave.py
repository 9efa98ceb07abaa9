from contextlib import closing

import pytest

from polycube.errors import PuzzleError
from polycube.formats.saves.position import read_position
from polycube.games.play.position import Position
from polycube.library.loading import load_puzzle
from polycube.viewer.play.autosave import position_autosave

POSITION = Position(load_puzzle("6x10"))


def test_two_windows_on_one_puzzle_keep_two_files_whatever_its_name(folder):
    with closing(position_autosave("../a/b")) as one, closing(position_autosave("../a/b")) as other:
        assert [autosave.save(POSITION) for autosave in (one, other) * 2] == [""] * 4
    assert sorted(path.name for path in folder.iterdir()) == ["a-b-2.play.json", "a-b.play.json"]


def test_work_goes_home_when_its_folder_is_gone(folder):
    with closing(position_autosave("6x10")) as autosave:
        autosave.claim(folder / "gone" / "mine.json")
        notice = autosave.save(POSITION)
    rescued = folder.parent / "home" / "6x10.play.json"
    assert str(rescued) in notice
    assert read_position(rescued) == POSITION


def test_a_file_that_it_has_named_is_locked_until_it_closes(folder):
    with closing(position_autosave("6x10")) as second:
        with closing(position_autosave("6x10")) as first:
            first.save(POSITION)
            with pytest.raises(PuzzleError, match="being written by another command"):
                second.claim(folder / "6x10.play.json")
        second.claim(folder / "6x10.play.json")
    assert [path.name for path in folder.iterdir()] == ["6x10.play.json"]
