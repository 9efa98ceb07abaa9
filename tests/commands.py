"""Runs `cube` within the test's own process, which saves starting Python and loading the kernels each time."""

import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess

from polycube.cli import app


def run(*arguments, cwd="."):
    words, stdout, stderr = [*map(str, arguments)], io.StringIO(), io.StringIO()
    with chdir(cwd), redirect_stdout(stdout), redirect_stderr(stderr):
        status = app.run(words)
    return CompletedProcess(words, status, stdout.getvalue(), stderr.getvalue())


def answer(*arguments, cwd="."):
    """What the command prints with --json."""
    done = run(*arguments, "--json", cwd=cwd)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)
