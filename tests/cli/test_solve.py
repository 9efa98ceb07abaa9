import json
import signal
import subprocess
import sys

import pytest

from polycube.formats.solutions.reader import read_solutions


def test_the_main_job(cube):
    done = cube("solve", "3x4x5")
    assert done.returncode == 0
    assert "3940 distinct solutions, 31,520 in all" in done.stdout
    assert [line.split()[-1] for line in done.stdout.splitlines() if "(1," in line] == ["2715", "358", "337", "530"]
    assert "Solution 1, category" in done.stdout and "I I I I I" in done.stdout
    assert "\x1b" not in done.stdout


def test_json_and_output(cube, tmp_path):
    done = cube("solve", "3×4×5", "--json", "-o", tmp_path / "all.jsonl")
    answer = json.loads(done.stdout)
    assert answer.pop("nodes") > 0 and answer.pop("seconds") > 0
    assert answer == {
        "puzzle": "3x4x5",
        "distinct": 3940,
        "total": 31520,
        "symmetries": 8,
        "complete": True,
        "categories": {"1": 2715, "2": 358, "3": 337, "4": 530},
        "items": 72,
        "options": 2440,
        "engine": "filter",
    }
    saved = read_solutions(tmp_path / "all.jsonl")
    assert (len(saved), saved.summary, saved[16].number) == (3940, json.loads(done.stdout), 17)
    assert [path.name for path in tmp_path.iterdir()] == ["all.jsonl"]


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["3x4"], ["12 cells", "60"]),
        (["0x5x12"], ["at least 1"]),
        (["3x4x"], ["3x4x5"]),
        (["banana"], ["cube list"]),
        (["999x999x999"], ["997,002,999", "60"]),
        (["3x4x5", "-o", "missing/out.jsonl"], ["Cannot write", "missing"]),
        (["3x4x5", "-o", "model.stl"], ["cube export"]),
        (["3x4x5", "--checkpoint", "missing/c"], ["Cannot write"]),
        (["3x4x5", "--memory", "lots"], ["500MB"]),
    ],
)
def test_bad_input_gets_one_message(cube, tmp_path, arguments, words):
    done = cube("solve", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert all(word in done.stderr for word in words)
    assert not list(tmp_path.iterdir())


def test_exit_statuses(cube):
    proved = cube("solve", "4x5", "--pieces", "tetrominoes", "--json")
    assert proved.returncode == 1 and "checkerboard" in json.loads(proved.stdout)["reason"]
    searched = cube("solve", "model-x")
    assert searched.returncode == 1 and "exhaustive" in searched.stdout
    limited = cube("solve", "6x10", "--limit", "3", "--show", "5")
    assert limited.returncode == 0 and "not complete" in limited.stdout and limited.stdout.count("Solution ") == 3
    timed_out = cube("solve", "bedlam", "--time-limit", "0", "--json")
    assert timed_out.returncode == 3 and json.loads(timed_out.stdout)["complete"] is False


def test_ctrl_c_keeps_an_existing_file(tmp_path):
    (output := tmp_path / "out.jsonl").write_text("precious")
    command = [sys.executable, "-u", "-m", "polycube", "solve", "one-sided-9x10", "-o", output]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "Solution 1\n"
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in errors
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_closed_pipe_does_not_cost_the_output_file(tmp_path):
    for output, status in ((["-o", tmp_path / "all.jsonl"], 0), ([], 141)):
        command = [sys.executable, "-m", "polycube", "solve", "6x10", *output]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.close()
        assert process.returncode == status
    assert len(read_solutions(tmp_path / "all.jsonl")) == 2339


def test_the_file_being_read_is_never_written_over(cube, tmp_path):
    (puzzle := tmp_path / "mine.toml").write_text('board = "3x20"  # mine')
    done = cube("export", puzzle, "-o", puzzle)
    assert done.returncode == 2 and "being read" in done.stderr and puzzle.read_text().endswith("# mine")


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "polycube", "--help"], capture_output=True, text=True
    )
    modules = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "solve" in done.stdout and "typer" in modules
    assert not modules & {"numba", "pyvista", "vtkmodules", "distributed"}


def test_the_first_run_says_that_it_compiles_and_compiles_little(cube, tmp_path):
    first, second = (cube("solve", "6x10", "--json", env={"NUMBA_CACHE_DIR": str(tmp_path)}) for _ in range(2))
    assert "Compiling" in first.stderr and second.stderr == ""
    assert [path.name.partition(".")[0] for path in tmp_path.rglob("*.nbi")] == ["sweep"]


def test_buildable_filters_and_sorts(cube, tmp_path):
    (puzzle := tmp_path / "shell.toml").write_text(
        'board = "3x3x3"\npieces = "monomino"\n[[piece]]\nname = "shell"\n'
        'shape = """\n###\n###\n###\n\n###\n#.#\n###\n\n###\n###\n###\n"""'
    )
    answer = json.loads(cube("solve", puzzle, "--only", "buildable", "--json", "-o", tmp_path / "none.jsonl").stdout)
    assert (answer["distinct"], answer["buildable"], len(read_solutions(tmp_path / "none.jsonl"))) == (1, 0, 0)

    done = cube("solve", "2x5x6", "--sort", "level", "-o", tmp_path / "sorted.jsonl")
    saved = read_solutions(tmp_path / "sorted.jsonl")
    levels = [saved.record(index).get("level", 0) for index in range(len(saved))]
    assert len(levels) == 264 and levels == sorted(levels, reverse=True)
    assert f"Solution {saved[0].number}, buildable" in done.stdout and "turning" in done.stdout


def test_cover(cube, tmp_path):
    (file := tmp_path / "toy.dlx").write_text("a 2|b | x\na b x:r\nb x:r\nb x:g\na\n")
    answer = json.loads(cube("cover", file, "--json").stdout)
    assert (answer["total"], answer["complete"]) == (1, True)
    assert "Solution 1\na b x:r\nb x:r\n" in cube("cover", file).stdout


def test_estimate(cube):
    answer = json.loads(cube("estimate", "3x20", "--json").stdout)
    assert answer["solutions"] == {"low": 2, "likely": 2, "high": 2}
