"""One function for each kind of picture that can be exported. Each imports what it needs only when called."""

from collections.abc import Sequence
from pathlib import Path

from polycube.geometry.solution import Solution
from polycube.viewer.export.settings import ExportSettings


def write_svg(solutions: Sequence[Solution], settings: ExportSettings, draft: Path) -> None:
    from polycube.viewer.diagrams.diagrams import solutions_svg

    draft.write_text(solutions_svg(solutions, settings.lettered), encoding="utf-8")


def write_png(solutions: Sequence[Solution], settings: ExportSettings, draft: Path) -> None:
    from polycube.viewer.export.pictures import assembly, scenes

    if settings.assembly:
        assembly.write_steps(solutions[0], draft, settings.pixels, positions=settings.positions)
    else:
        scenes.write_png(solutions, settings, draft)


def write_gif(solutions: Sequence[Solution], settings: ExportSettings, draft: Path) -> None:
    from polycube.viewer.export.pictures import assembly, scenes

    if settings.assembly:
        assembly.write_gif(solutions[0], draft, settings.pixels, positions=settings.positions)
    else:
        scenes.write_turntable(solutions[0], settings, draft)


def write_html(solutions: Sequence[Solution], settings: ExportSettings, draft: Path) -> None:
    from polycube.viewer.export.web.page import to_html

    draft.write_text(to_html(solutions, settings), encoding="utf-8")
