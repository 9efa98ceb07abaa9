import shutil
from pathlib import Path

import pytest
from stored import SAMPLES
from typer.testing import CliRunner

from polycube.cli.app import build_app
from polycube.errors import PuzzleError
from polycube.formats.saves.position import write_design
from polycube.library.loading import load_puzzle

SAMPLE = SAMPLES / "position-1.json"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Runs the command as far as its window, and gives the activity that it would show."""
    activities = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("polycube.viewer.render.opengl_probe.require_window", lambda: None)
    monkeypatch.setattr("polycube.viewer.ui.controller.run", lambda activity, _: activities.append(activity))
    shutil.copy(SAMPLE, "old.json")
    Path("mine.toml").write_text('# Keep this remark.\nboard = "2x2"\npieces = "domino:2"\n')
    write_design(Path("drawn.toml"), load_puzzle("mine.toml"))

    def run(line):
        CliRunner().invoke(build_app("play"), ["play", *line.split()], catch_exceptions=False)
        activities[-1].close()
        return activities[-1]

    return run


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("mine.toml", None),
        ("old.json", "old.json"),
        ("old.json --save new.json", "new.json"),
        ("--design", None),
        ("--design new.toml", "new.toml"),
        ("--design drawn.toml", "drawn.toml"),
        ("--design drawn.toml --pieces square", None),
        ("--design mine.toml", None),
        ("--design mine.toml --save mine.toml", "mine.toml"),
    ],
)
def test_only_a_file_of_our_own_is_written_over_unasked(opened, line, path):
    assert opened(line).keeper.path == (path and Path(path))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--design --freeform", "Use one of"),
        ("old.json --pieces soma", "has its own pieces"),
        ("--design 2x300", "limit is 200"),
        ("missing.json", "Cannot read"),
        ("6x10 --save old.json", "already exists"),
        ("6x10 --save notes.txt", "End its name with .json"),
        ("6x10 --save no/folder.json", "Cannot write"),
        ("--design no/folder.toml", "Cannot write"),
    ],
)
def test_bad_input_is_refused_before_a_window_opens(opened, line, message):
    with pytest.raises(PuzzleError, match=message):
        opened(line)


def test_with_no_display_it_says_so(cube):
    result = cube("play", env={"DISPLAY": ""})
    assert (result.returncode, "no display" in result.stderr) == (2, True)
