"""One export of models, from the request to the files."""

from contextlib import ExitStack
from itertools import count, takewhile
from pathlib import Path

from polycube import notices
from polycube.errors import option
from polycube.files import replacing
from polycube.geometry.piece import Placement
from polycube.geometry.solution import Solution
from polycube.solving.impossibility.proofs import why_impossible
from polycube.tasks.selection import Source
from polycube.viewer.export.file_format import SEEN_LAYOUTS, ExportRequest
from polycube.viewer.export.printing import layouts, models
from polycube.viewer.export.settings import Layout
from polycube.viewer.model.parts import parts_of


def _loose_pieces(source: Source) -> Solution | None:
    """The pieces to print, if they are the same in every solution, so that no search is needed."""
    puzzle = source.puzzle
    if source.stored is not None or any(piece.least != piece.most or piece.gaps for piece in puzzle.pieces):
        return None
    if why_impossible(puzzle):
        raise source.no_solution()
    pieces = (piece for piece in puzzle.pieces for _ in range(piece.least))
    return Solution(puzzle, tuple(Placement(piece.name, piece.cells, piece.colours) for piece in pieces))


def write_models(request: ExportRequest) -> list[Path]:
    settings, path = request.settings, request.path
    settings.sizes(request.puzzle.lattice)
    if settings.bed and settings.layout in SEEN_LAYOUTS:
        notices.warn(f"{option('bed')} changes nothing in this layout. Add {option('layout', 'plate')} to print.")
    loose = settings.layout in (Layout.PLATE, Layout.PIECES) and not request.names_solutions
    solution = (loose and _loose_pieces(request.source)) or request.solution_with_pieces()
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
