"""The row that the web page adds to the table of formats."""

from pathlib import Path

from polycube.files import write_text
from polycube.viewer.export.file_format import ExportRequest, FileFormat
from polycube.viewer.export.settings import MOST_SOLUTIONS, Layout


def _write_page(request: ExportRequest) -> list[Path]:
    from polycube.viewer.export.web.page import to_html

    write_text(request.path, to_html(request.solutions(), request.settings))
    return [request.path]


FORMATS = (
    FileFormat(
        ".html",
        _write_page,
        layouts=(Layout.ASSEMBLED, Layout.EXPLODED),
        settings=("lettered",),
        most_solutions=MOST_SOLUTIONS,
    ),
)
