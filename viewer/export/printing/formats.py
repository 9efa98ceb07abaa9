"""The rows that printing and cutting add to the table of formats."""

from pathlib import Path

from polycube.viewer.export.file_format import ExportRequest, FileFormat, library
from polycube.viewer.export.settings import ExportSettings, Layout


def _write_models(request: ExportRequest) -> list[Path]:
    from polycube.viewer.export.printing.job import write_models

    return write_models(request)


def _check_3mf(path: Path, settings: ExportSettings, solutions: int) -> None:
    library("lib3mf", ".3mf")


_LAYOUTS = (Layout.ASSEMBLED, Layout.EXPLODED, Layout.PLATE, Layout.PIECES)
_PRINTED = ("cube_size", "clearance", "bevel", "bed", "tray")
FORMATS = (
    FileFormat(".stl", _write_models, layouts=_LAYOUTS, settings=_PRINTED),
    FileFormat(".3mf", _write_models, layouts=_LAYOUTS, settings=_PRINTED, check=_check_3mf),
)
