import subprocess
import sys

import pytest
from commands import run

from polycube.cli.options import PuzzleOptions
from polycube.cli.progress_bar import ProgressBar


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "polycube", "--help"], capture_output=True, text=True
    )
    modules = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "solve" in done.stdout and "typer" in modules
    assert not modules & {"numba", "pyvista", "vtkmodules", "distributed"}


@pytest.mark.parametrize("command", [[], ["solve"], ["verify"]])
def test_help_gives_switches_no_type(command):
    shown = run(*command, "--help").stdout
    assert "--help" in shown and "bool" not in shown


@pytest.mark.parametrize(("error", "status"), [(KeyError("x"), 70), (EOFError(), 70), (MemoryError(), 2)])
def test_no_crash_exits_as_if_there_were_no_solution(error, status, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.delenv("POLYCUBE_TRACEBACK", raising=False)
    monkeypatch.setattr(PuzzleOptions, "load", fail)
    done = run("solve", "soma")
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)


def test_the_traceback_can_be_asked_for(monkeypatch):
    monkeypatch.setenv("POLYCUBE_TRACEBACK", "1")
    monkeypatch.setattr(PuzzleOptions, "load", lambda *_: 1 / 0)
    done = run("solve", "soma")
    assert done.returncode == 70 and "Traceback" in done.stderr


def test_progress_never_claims_to_be_over(capsys):
    ProgressBar(line_seconds=0).update(1.0, 5)
    assert capsys.readouterr().err == "99% searched, 5 solutions so far\n"
