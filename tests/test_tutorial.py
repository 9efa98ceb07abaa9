import re
import shlex
from pathlib import Path

import pytest
import trimesh
from commands import run

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.slow
def test_every_command_prints_what_the_page_says(tmp_path):
    (tmp_path / "mine.txt").write_text(blocks("text")[0])
    for example in "".join(blocks("console")).split("$ cube ")[1:]:
        command, *lines = example.splitlines()
        done = run(*shlex.split(command), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert set(lines) <= set(done.stdout.splitlines()), done.stdout
    bodies = trimesh.load(tmp_path / "plate.stl").split()
    assert len(bodies) == 5 + 2 and all(body.is_watertight for body in bodies)
