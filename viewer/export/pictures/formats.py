"""The rows that pictures add to the table of formats."""

from pathlib import Path

from polycube.errors import PuzzleError
from polycube.files import replacing, write_text
from polycube.tasks.selection import Selection
from polycube.viewer.export.file_format import SEEN_LAYOUTS, ExportRequest, FileFormat
from polycube.viewer.export.settings import MOST_SOLUTIONS, ExportSettings, named
from polycube.viewer.render.opengl_probe import require_opengl

_MOST_SHEET_PIXELS = 100_000_000
_MOST_FRAME_PIXELS = 2_100_000


def _check_rendered(path: Path, settings: ExportSettings, solutions: int) -> None:
    if settings.pixels:
        width, height = settings.pixels
        most = _MOST_FRAME_PIXELS if path.suffix.lower() == ".gif" else _MOST_SHEET_PIXELS // solutions
        if width * height > most:
            raise PuzzleError(
                f"Each picture in {path} can have {most:,} pixels. Lower {named('pixels')} from {width}x{height}."
            )
    require_opengl()


def _write_png(request: ExportRequest) -> list[Path]:
    from polycube.viewer.export.pictures import scenes

    solutions = request.solutions()
    with replacing(request.path) as draft:
        scenes.write_png(solutions, request.settings, draft)
    return [request.path]


def _write_turntable(request: ExportRequest) -> list[Path]:
    from polycube.viewer.export.pictures import scenes

    (solution,) = request.solutions()
    with replacing(request.path) as draft:
        scenes.write_turntable(solution, request.settings, draft)
    return [request.path]


def _write_assembly(request: ExportRequest) -> list[Path]:
    from polycube.viewer.export.pictures import assembly

    Selection(buildable=True).check(request.puzzle)
    (solution,), settings = request.solutions(), request.settings
    write = assembly.write_gif if request.path.suffix.lower() == ".gif" else assembly.write_steps
    with replacing(request.path) as draft:
        write(solution, draft, positions=settings.positions, **({"size": settings.pixels} if settings.pixels else {}))
    return [request.path]


def _write_svg(request: ExportRequest) -> list[Path]:
    from polycube.viewer.diagrams.diagrams import solutions_svg

    write_text(request.path, solutions_svg(request.solutions(), request.settings.lettered))
    return [request.path]


_LOOKS = ("pixels", "lettered")
FORMATS = (
    FileFormat(
        ".png", _write_png, layouts=SEEN_LAYOUTS, settings=_LOOKS, most_solutions=MOST_SOLUTIONS, check=_check_rendered
    ),
    FileFormat(".gif", _write_turntable, layouts=SEEN_LAYOUTS, settings=_LOOKS, check=_check_rendered),
    FileFormat(".png", _write_assembly, switch="assembly", settings=("pixels",), check=_check_rendered),
    FileFormat(".gif", _write_assembly, switch="assembly", settings=("pixels",), check=_check_rendered),
    FileFormat(".svg", _write_svg, settings=("lettered",), most_solutions=MOST_SOLUTIONS),
)
