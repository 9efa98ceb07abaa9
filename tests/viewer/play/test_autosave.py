from polycube.formats.saves.position import read_position
from polycube.games.play.position import Position
from polycube.library.loading import load_puzzle
from polycube.viewer.play.autosave import position_keeper

POSITION = Position(load_puzzle("6x10"))


def test_two_windows_on_one_puzzle_keep_two_files_whatever_its_name(folder):
    keepers = [position_keeper("../a/b"), position_keeper("../a/b")]
    assert [keeper.keep(POSITION) for keeper in keepers * 2] == [""] * 4
    assert sorted(path.name for path in folder.iterdir()) == ["a-b-2.play.json", "a-b.play.json"]


def test_work_goes_home_when_its_folder_is_gone(folder):
    notice = position_keeper("6x10", folder / "gone" / "mine.json").keep(POSITION)
    rescued = folder.parent / "home" / "6x10.play.json"
    assert str(rescued) in notice
    assert read_position(rescued) == POSITION
