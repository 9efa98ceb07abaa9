"""Writing a file in the format that its suffix names. A failure leaves every existing file as it was."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from polycube import notices
from polycube.errors import PuzzleError
from polycube.files import check_writable, replacing, write_text
from polycube.formats.reading import suggestion
from polycube.geometry.piece import Placement
from polycube.geometry.solution import Solution
from polycube.solving.impossibility.proofs import why_impossible
from polycube.tasks.selection import EVERY, NoSolution, Selection, Source, choose
from polycube.viewer.export.settings import ExportSettings, Layout
from polycube.viewer.model.captions import title_of
from polycube.viewer.render.opengl_probe import require_opengl

_PRINTED = (Layout.ASSEMBLED, Layout.EXPLODED, Layout.PLATE, Layout.PIECES)
_SEEN = (Layout.ASSEMBLED, Layout.EXPLODED, Layout.BOTH)
_PRINTING = ("cube_size", "clearance", "bevel", "bed", "tray")
_FLAGS = {name: "--" + name.replace("_", "-") for name in _PRINTING} | {"pixels": "--size"}
_MOST_SHEET_PIXELS = 100_000_000
_MOST_FRAME_PIXELS = 2_100_000
DEFAULTS = ExportSettings()


class _Format(NamedTuple):
    layouts: tuple[Layout, ...] = (Layout.ASSEMBLED,)
    settings: tuple[str, ...] = ()
    many: bool = False  # can it hold several solutions?


_FORMATS = {
    ".stl": _Format(_PRINTED, _PRINTING),
    ".3mf": _Format(_PRINTED, _PRINTING),
    ".glb": _Format(_SEEN, ("cube_size",)),
    ".png": _Format(_SEEN, ("pixels",), many=True),
    ".gif": _Format(_SEEN, ("pixels",)),
    ".svg": _Format(many=True),
    ".html": _Format(_SEEN[:2], many=True),
    ".toml": _Format(),
    ".dlx": _Format(),
    ".xmpuzzle": _Format(many=True),
}


def check_export(path: Path, settings: ExportSettings = DEFAULTS, solutions: int = 1) -> None:
    """Refuse what cannot be written, before any search."""
    suffix = path.suffix.lower()
    if suffix not in _FORMATS:
        hint = suggestion(suffix, _FORMATS)
        raise PuzzleError(f"The suffix of {path} names no format.{hint} Use one of: {' '.join(_FORMATS)}")
    kind = _FORMATS[suffix]
    if settings.layout not in kind.layouts:
        others = " ".join(name for name, other in _FORMATS.items() if settings.layout in other.layouts)
        raise PuzzleError(f"{suffix} files have no layout {settings.layout}. Leave it out, or write one of: {others}")
    if settings.assembly and (suffix not in (".gif", ".png") or settings.layout is not Layout.ASSEMBLED):
        raise PuzzleError("--assembly makes an animation (.gif) or a step sheet (.png), and takes no --layout.")
    if solutions > 1 and (settings.assembly or not kind.many):
        others = " ".join(name for name, other in _FORMATS.items() if other.many)
        raise PuzzleError(f"{path} can show only one solution. Choose one, or for several write one of: {others}")
    if settings.pixels:
        width, height = settings.pixels
        if width * height > (most := _MOST_FRAME_PIXELS if suffix == ".gif" else _MOST_SHEET_PIXELS // solutions):
            raise PuzzleError(f"Each picture in {path} can have {most:,} pixels. Lower --size {width}x{height}.")
    check_writable(path)
    if suffix in (".png", ".gif"):
        require_opengl()
    elif suffix in (".3mf", ".glb"):
        from polycube.viewer.export.printing.models import library_for

        library_for(suffix)


def export(
    source: Source,
    path: Path,
    settings: ExportSettings = DEFAULTS,
    numbers: Sequence[int] | None = None,
    wanted: Selection = EVERY,
) -> list[Path]:
    """Write the solutions with these `numbers` among those `wanted`, by default the first. Returns the files."""
    check_export(path, settings, len(numbers or [1]))
    puzzle, suffix = source.puzzle, path.suffix.lower()
    settings.sizes(puzzle.lattice)
    _warn_of_unused(settings, suffix)
    particular = numbers is not None or wanted.narrows

    def chosen() -> list[Solution]:
        solutions = choose(source, numbers or [1], wanted)
        if wanted.narrows and len(solutions) == 1:
            notices.tell(f"Chose {title_of(solutions[0]).lower()}.")
        return solutions

    if suffix in (".toml", ".dlx"):
        from polycube.formats.knuth import reader as knuth
        from polycube.formats.puzzle import reader as puzzle_file

        if particular:
            notices.warn(f"{suffix} files hold the puzzle alone, so no solution is written.")
        write_text(path, puzzle_file.to_toml(puzzle) if suffix == ".toml" else knuth.to_dlx(puzzle))
    elif suffix == ".xmpuzzle":
        from polycube.formats.burrtools.writer import to_xmpuzzle

        data = to_xmpuzzle(puzzle)  # refuses what it cannot express, before the search
        try:
            data = to_xmpuzzle(puzzle, chosen())
        except NoSolution as error:
            if particular:
                raise
            notices.warn(str(error))
        with replacing(path) as draft:
            draft.write_bytes(data)
    elif suffix in (".stl", ".3mf"):
        loose = settings.layout in (Layout.PLATE, Layout.PIECES) and not particular
        return _write_models((loose and _loose_pieces(source)) or chosen()[0], settings, path)
    else:
        if settings.assembly:
            Selection(buildable=True).check(puzzle)
        solutions = chosen()
        with replacing(path) as draft:
            _write_picture(solutions, settings, draft)
    return [path]


def _warn_of_unused(settings: ExportSettings, suffix: str) -> None:
    for name, flag in _FLAGS.items():
        if getattr(settings, name) != getattr(DEFAULTS, name) and name not in _FORMATS[suffix].settings:
            notices.warn(f"{flag} changes nothing in {suffix} files.")
    if settings.assembly and not settings.lettered:
        notices.warn("--no-letters changes nothing in an assembly, whose steps name the pieces.")
    if settings.bed and suffix in (".stl", ".3mf") and settings.layout in _SEEN:
        notices.warn("--bed changes nothing in this layout. Add --layout plate to print.")


def _loose_pieces(source: Source) -> Solution | None:
    """The pieces to print, if they are the same in every solution, so that no search is needed."""
    puzzle = source.puzzle
    if source.stored is not None or any(piece.least != piece.most or piece.gaps for piece in puzzle.pieces):
        return None
    if why_impossible(puzzle):
        raise source.no_solution()
    pieces = (piece for piece in puzzle.pieces for _ in range(piece.least))
    return Solution(puzzle, tuple(Placement(piece.name, piece.cells, piece.colours) for piece in pieces))


def _write_models(solution: Solution, settings: ExportSettings, path: Path) -> list[Path]:
    from polycube.viewer.export.printing import layouts, models
    from polycube.viewer.model.parts import parts_of

    _require_pieces([solution])
    write = models.write_stl if path.suffix.lower() == ".stl" else models.write_3mf
    laid = layouts.lay_out(parts_of(solution), solution.puzzle.board, settings)
    files = {path.with_stem(path.stem + ending): bodies for ending, bodies in laid.items()}
    with ExitStack() as drafts:
        for file, bodies in files.items():
            write(bodies, drafts.enter_context(replacing(file)))
    if settings.layout is Layout.PLATE:
        beyond = (path.with_stem(f"{path.stem}-{number}") for number in count(len(files) + (len(files) > 1)))
        if stale := [file.name for file in takewhile(Path.exists, beyond)]:
            notices.warn(f"These are from an earlier export, so do not print them with this one: {', '.join(stale)}.")
    return list(files)


def _write_picture(solutions: Sequence[Solution], settings: ExportSettings, draft: Path) -> None:
    suffix, first = draft.suffix.lower(), solutions[0]
    if suffix == ".svg":
        from polycube.viewer.diagrams.diagrams import solutions_svg

        draft.write_text(solutions_svg(solutions, settings.lettered), encoding="utf-8")
        return
    from polycube.viewer.export.pictures import scenes
    from polycube.viewer.export.printing import models
    from polycube.viewer.export.web import page

    if suffix == ".html":
        draft.write_text(page.to_html(solutions, settings), encoding="utf-8")
    elif suffix == ".glb":
        _require_pieces(solutions)
        models.write_glb(scenes.arranged(first, settings), settings.sizes(first.puzzle.lattice).cube, draft)
    elif settings.assembly:
        from polycube.viewer.export.pictures import assembly as assembly_pictures

        write = assembly_pictures.write_gif if suffix == ".gif" else assembly_pictures.write_steps
        write(first, draft, positions=settings.positions, **({"size": settings.pixels} if settings.pixels else {}))
    elif suffix == ".gif":
        scenes.write_turntable(first, settings, draft)
    else:
        scenes.write_png(solutions, settings, draft)


def _require_pieces(solutions: Sequence[Solution]) -> None:
    if not solutions[0].placements:
        raise PuzzleError("That solution uses no piece, so there is no model to write. Choose another with --solution.")
