"""Files that `cube solve` writes: none is lost, shared or left half made."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands import answer, run
from listings import listing
from stored import SAMPLES

from polycube.files import locked
from polycube.formats.solutions.reader import read_solutions
from polycube.formats.solutions.writer import SolutionsWriter

FILES = ("-o", "w.jsonl", "--checkpoint", "w.json")
ENDLESS = [sys.executable, "-u", "-m", "polycube", "solve", "one-sided-9x10"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "change",
    [
        ["--without", "V"],
        ["--symmetry", "none"],
        ["--buildable"],
        ["--where", "V corner"],
        ["--where", "V hidden"],
        ["--category", "1"],
        ["--memory", "lots"],
        ["--solution", "3"],
    ],
)
def test_a_refused_run_touches_no_file(change, tmp_path):
    assert run("solve", "soma", "--limit", 50, *FILES, cwd=tmp_path).returncode == 0
    before = contents(tmp_path)
    assert run("solve", "soma", *change, *FILES, cwd=tmp_path).returncode == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize("options", [FILES, FILES[:2], (*FILES[:2], "--solution", "1")])
def test_a_second_writer_is_refused(options, tmp_path):
    (tmp_path / "w.jsonl").write_text("the first one's")
    with locked(tmp_path / "w.jsonl"):
        done = run("solve", "soma", *options, cwd=tmp_path)
    assert done.returncode == 2 and "another command" in done.stderr
    assert contents(tmp_path) == {"w.jsonl": b"the first one's"}


@pytest.mark.slow
def test_a_killed_writer_leaves_no_lock_and_loses_nothing(tmp_path):
    with subprocess.Popen([*ENDLESS, *FILES], stdout=subprocess.PIPE, cwd=tmp_path) as first:
        first.stdout.readline()
        second = run("solve", "one-sided-9x10", *FILES, "--limit", 1, cwd=tmp_path)
        first.kill()
    assert second.returncode == 2 and "another command" in second.stderr
    assert run("solve", "one-sided-9x10", *FILES, "--limit", 300, cwd=tmp_path).returncode == 0
    assert run("verify", tmp_path / "w.jsonl").returncode == 0
    assert sorted(contents(tmp_path)) == ["w.json", "w.jsonl"]


@pytest.mark.slow
def test_ctrl_c_keeps_an_existing_file(tmp_path):
    (output := tmp_path / "out.jsonl").write_text("precious")
    with subprocess.Popen(
        [*ENDLESS, "-o", output], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline() == "Solution 1\n"
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in errors
    assert contents(tmp_path) == {"out.jsonl": b"precious"}


@pytest.mark.parametrize("ending", ["abandon", "finish", "sort"])
def test_no_open_file_is_deleted_or_replaced_as_windows_forbids(ending, tmp_path, monkeypatch):
    handles, real_open = [], Path.open

    def noting_open(path, *arguments, **options):
        handles.append((path, handle := real_open(path, *arguments, **options)))
        return handle

    def forbidding(action):
        def act(*paths, **options):
            if any(path in paths and not handle.closed for path, handle in handles):
                raise AssertionError(f"{action.__name__} of an open file")
            return action(*paths, **options)

        return act

    monkeypatch.setattr(Path, "open", noting_open)
    for name in ("unlink", "replace"):
        monkeypatch.setattr(Path, name, forbidding(getattr(Path, name)))
    writer = SolutionsWriter(tmp_path / "w.jsonl", "{}\n", resumable=False)
    if ending != "abandon":
        writer.finish({"complete": True}, by_level=ending == "sort")
    writer.abandon()
    assert handles and list(contents(tmp_path)) == ([] if ending == "abandon" else ["w.jsonl"])


@pytest.mark.slow
def test_a_closed_pipe_does_not_cost_the_output_file(tmp_path):
    for options, status in ((["-o", tmp_path / "all.jsonl"], 0), ([], 141), (["--json"], 141)):
        command = [sys.executable, "-u", "-m", "polycube", "solve", "6x10", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.close()
        assert process.returncode == status
    assert len(read_solutions(tmp_path / "all.jsonl")) == 2339


def test_the_file_being_read_is_never_written_over(tmp_path):
    (puzzle := tmp_path / "mine.toml").write_text('board = "3x20"  # mine')
    for arguments in (("export", puzzle, "-o", puzzle), ("solve", puzzle, "--checkpoint", puzzle)):
        done = run(*arguments)
        assert done.returncode == 2 and "being read" in done.stderr and puzzle.read_text().endswith("# mine")


@pytest.mark.parametrize(
    ("name", "options"),
    [("output", ["-o"]), ("buildable", ["--only", "buildable", "-o"]), ("level", ["--sort", "level"])],
)
def test_checkpoints_of_the_first_release_resume(name, options, tmp_path):
    stem = f"checkpoint-1-soma-{name}"
    for sample in SAMPLES.glob(f"{stem}.*"):
        shutil.copy(sample, tmp_path)
    output = [f"{stem}.jsonl"] * ("-o" in options)
    done = run("solve", "soma", "--checkpoint", f"{stem}.json", *options, *output, cwd=tmp_path)
    assert done.returncode == 0 and "Resuming" in done.stderr and "240 distinct" in done.stdout
    assert ("240 can be built" in done.stdout) == (name != "output")
    for path in output:
        assert tuple(read_solutions(tmp_path / path)) == listing("soma")


def test_a_filtered_search_resumes_and_its_limit_counts_matches(tmp_path):
    rule = ("solve", "soma", "--where", "not V corner")
    assert answer(*rule, "--limit", 3, *FILES, cwd=tmp_path)["matching"] == 3
    resumed, whole = answer(*rule, *FILES, cwd=tmp_path), answer(*rule, "-o", "whole.jsonl", cwd=tmp_path)
    assert resumed["matching"] == whole["matching"] > 3 and resumed["distinct"] == 240
    written = read_solutions(tmp_path / "w.jsonl")
    assert [one.number for one in written] == [one.number for one in read_solutions(tmp_path / "whole.jsonl")]
    assert all(one == listing("soma")[one.number - 1] for one in written)
    assert answer("verify", tmp_path / "w.jsonl")["complete"]
