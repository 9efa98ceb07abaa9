import signal

import numpy as np
import pytest
from PIL import Image
from solids import painted, shells

from polycube.formats.text.palette import PALETTE

pytestmark = pytest.mark.slow

SCENE = (0, 80, 1000, 680)  # clear of the caption, the key list and the messages
SLIDER = (122, 760), (300, 760)
NEXT_ROW = (1110, 62)


def scene(picture):
    return np.asarray(picture.crop(SCENE).reduce(4), int)


def changed(before):
    return lambda picture: (np.abs(scene(picture) - before).max(axis=2) > 30).mean() > 0.03


def solid_spot(picture, name):
    """A pixel well inside the piece."""
    blocks = painted(picture.crop(SCENE), PALETTE[name]).reshape(30, 20, 50, 20).all(axis=(1, 3))
    row, column = np.argwhere(blocks)[0]
    return column * 20 + 10, row * 20 + 10 + SCENE[1]


def test_browsing_in_the_real_window(screen, tmp_path, box_solutions):
    app = screen.open("view", "3x4x5", "--solution", 2, cwd=tmp_path)
    app.wait_for("Solution 2 of 3940, category")
    first = scene(app.screenshot())

    app.key("g", "1", "6", "Return")
    app.wait_for("Solution 16 of 3940")
    app.key("Right")
    app.wait_for("Solution 17 of 3940")
    picture = app.wait_for_picture(changed(first))

    on_top = [name for name, cells, _ in box_solutions[16].placements if sum(z == 2 for _, _, z in cells) > 2]
    for name in on_top[:3]:
        app.click(*solid_spot(picture, name))
        app.wait_for(f"Piece {name}: 5 cubes")
    app.key("i", "m")
    app.wait_for("solution-17.stl")
    assert len(shells(tmp_path / "3x4x5-solution-17.stl")) == 1
    app.key("Escape")
    app.wait_for_picture(lambda now: not changed(scene(picture))(now))

    app.drag((60, 300), (260, 340))
    turned = app.wait_for_picture(changed(scene(picture)))
    app.drag(*SLIDER)
    app.wait_for_picture(changed(scene(turned)))
    app.key("m")
    app.wait_for("solution-17-2.stl")
    corners = np.concatenate([body.bounds for body in shells(tmp_path / "3x4x5-solution-17-2.stl")])
    assert np.ptp(corners[:, 0]) > 90, "assembled, it is 60 mm long"

    app.click(*NEXT_ROW)
    app.wait_for("Solution 18 of 3940")
    app.key("Escape", "v")
    for keys, shown in (
        (["c", "c"], "of 358 solutions in category 2"),
        (["Down"], "Layers shown: 2 of 3"),
        (["Escape", "plus", "plus"], "Pieces shown: 2 of 12"),
        (["h"], "Click a piece first"),
        (["4", "0", "0", "0", "Return"], "run from 1 to 3940"),
        (["b"], "buildable, level"),
        (["a"], "Step 2 of"),
        (["Escape", "s"], ".png"),
    ):
        app.key(*keys)
        app.wait_for(shown)
    (path,) = tmp_path.glob("*.png")
    assert painted(Image.open(path), PALETTE["I"]).sum() > 1000
    for move in (
        lambda: app.click(300, 300, button=4),
        lambda: app.drag((60, 300), (200, 300), 3),
        lambda: app.key("t"),
    ):
        before = scene(app.screenshot())
        move()
        app.wait_for_picture(changed(before))
    assert app.quit() == 0


def test_the_window_answers_during_an_endless_search_and_ends_on_ctrl_c(screen):
    app = screen.open("view", "14x14", "--pieces", "domino:any")
    app.wait_for("Solution 1 of")
    app.key("n")
    app.wait_for("Solution 2 of")
    app.process.send_signal(signal.SIGINT)
    assert app.process.wait(60) == 130 and "Traceback" not in app.output()


def test_with_no_opengl_it_says_what_to_install(cube, screen, no_opengl):
    for broken in (no_opengl, {"VTK_DEFAULT_OPENGL_WINDOW": "vtkOSOpenGLRenderWindow"}):
        unseen = cube("view", "3x20", env={**screen.env, **broken})
        assert unseen.returncode == 2 and "apt install libgl1" in unseen.stderr
