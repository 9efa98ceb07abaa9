import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image
from solids import painted
from virtual_screen import need

from polycube.formats.text.palette import PALETTE
from polycube.tasks.selection import listed
from polycube.viewer.export.writing import export

FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
FLAGS += " --disable-component-update --disable-sync --window-size=800,600"
# The page again, after a half turn by dragging.
DRAG = """<script>
for (const [type, clientX] of [["pointerdown", 100], ["pointermove", 614], ["pointerup", 614]])
  canvas.dispatchEvent(new PointerEvent(type, {clientX, clientY: 200, buttons: 1}));
draw();
</script>"""


def screenshot(page):
    need("chromium")
    root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    picture, profile = page.with_suffix(".png"), page.with_suffix(".profile")
    command = ["chromium", *FLAGS.split(), *root, f"--user-data-dir={profile}", f"--screenshot={picture}"]
    subprocess.run([*command, page.as_uri()], check=True, capture_output=True, timeout=120)
    return Image.open(picture).crop((0, 70, 800, 400))  # between the caption and the legend


def test_chromium_shows_the_pieces(tmp_path, box_solutions):
    export(listed(box_solutions), tmp_path / "s.html", numbers=[17, 18])
    picture = screenshot(tmp_path / "s.html")
    on_top = {name for name, cells, _ in box_solutions[16].placements if any(z == 2 for _, _, z in cells)}
    assert all(painted(picture, PALETTE[name]).sum() > 400 for name in on_top)
    assert np.ptp(picture.convert("RGB").getpixel((400, 160))) > 40, "the diagram is shown instead of the solid"


@pytest.mark.slow
def test_a_drag_turns_the_page(packed, tmp_path):
    page = tmp_path / "s.html"
    export(listed([packed({"F": [(0, 0, 0)], "U": [(1, 0, 0)]})]), page)
    turned = tmp_path / "turned.html"
    turned.write_text(page.read_text(encoding="utf-8") + DRAG, encoding="utf-8")
    before, after = (np.argwhere(painted(screenshot(one), PALETTE["F"]))[:, 1].mean() for one in (page, turned))
    assert before < 350 and after > 450


def test_the_page_fetches_nothing_and_names_stay_text(packed, tmp_path):
    name = "</script><b>$data"
    export(listed([packed({name: [(0, 0, 0)]}, name=name)]), tmp_path / "s.html")
    page = (tmp_path / "s.html").read_text(encoding="utf-8")
    assert "<b>" not in page and page.count("</script>") == 2
    assert re.findall(r"\w+://[^\"]*|\bsrc=", page) == ["http://www.w3.org/2000/svg"]
