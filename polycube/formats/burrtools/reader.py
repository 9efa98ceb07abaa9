"""Reading BurrTools' .xmpuzzle files, on the cubic grid. The counts cached in a file are never read."""

import gzip
import io
import re
import zlib
from collections import Counter
from itertools import product
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from polycube import notices
from polycube.errors import PuzzleError
from polycube.formats.burrtools.voxels import TURNS, Voxels, number, read_voxels
from polycube.formats.reading import at, some
from polycube.geometry.board import Board
from polycube.geometry.checker import faults
from polycube.geometry.lattices.base import shift, transform
from polycube.geometry.limits import MAX_CELLS, MAX_PIECES
from polycube.geometry.piece import Piece, Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution

VERSION = 2
MAX_BYTES = 64 * 2**20  # of XML, after gzip
MAX_TAGS = 4_000_000
_KNOWN_IN_PROBLEM = {"name", "state", "assemblies", "solutions", "time", "maxHoles"}
_KNOWN_IN_PROBLEM |= {"<shapes>", "<result>", "<bitmap>", "<assembler>", "<solutions>"}
_OTHER_GRIDS = {1: "triangular prisms", 2: "spheres", 3: "rhombic tetrahedra", 4: "tetrahedra and octahedra"}


class _Problem(NamedTuple):
    puzzle: Puzzle
    drawings: list[Voxels]  # of the pieces, in their order, each in the grid that saved assemblies refer to
    saved: list[str]


def read_xmpuzzle(path: str | Path, problem: int | None = None) -> Puzzle:
    """One problem of the file, counted from 1; by default the first."""
    with at(path):
        return _read_problem(Path(path), problem).puzzle


def saved_assemblies(path: str | Path, problem: int | None = None, *, check: bool = True) -> list[Solution]:
    """The assemblies saved with a problem, numbered from 1 in the file's order. There is at least one.

    With `check`, one that does not solve the problem is an error.
    """
    with at(path):
        found = _read_problem(Path(path), problem)
        if not found.saved:
            raise PuzzleError("No assemblies are saved with this problem. `cube solve` searches for them.")
        solutions = [_read_assembly(text, found, index) for index, text in enumerate(found.saved, 1)]
        for solution in solutions if check else ():
            if wrong := faults(solution):
                raise PuzzleError(
                    f"Saved assembly {solution.number} does not solve the problem: {wrong[0].rstrip('.')}. "
                    "Leave out --saved to search afresh."
                )
        return solutions


def _read_xml(path: Path) -> Element:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if data.startswith(b"\x1f\x8b") and len(data) <= MAX_BYTES:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PuzzleError(f"Its gzip compression is broken ({error}). Copy or save the file again.") from error
    except OSError as error:
        raise PuzzleError(f"{error.strerror}. Check the path.") from error
    if len(data) > MAX_BYTES or data.count(b"<") > MAX_TAGS:
        raise PuzzleError(
            f"It expands past the limit of {MAX_BYTES >> 20} MB or {MAX_TAGS:,} tags. Save it with fewer solutions."
        )
    # BurrTools declares no encoding, and only names and comments can be other than ASCII.
    text = data.decode("utf-8-sig", errors="replace").lstrip()
    if "<!ENTITY" in text:
        raise PuzzleError("It defines XML entities, which can expand without limit. Save it again from BurrTools.")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise PuzzleError(f"Its XML is broken ({error}). Save it again from BurrTools, or as UTF-8.") from error
    if root.tag != "puzzle":
        raise PuzzleError(f"It starts with <{root.tag}>, not <puzzle>. Give a file that BurrTools saved.")
    if (version := number(root, "version", "The file")) > VERSION:
        raise PuzzleError(
            f"It is in version {version} of the format, and the newest read is {VERSION}. Upgrade polycube."
        )
    if (grid := root.find("gridType")) is not None and (kind := number(grid, "type", "The file")) != 0:
        raise PuzzleError(
            f"Its grid is of {_OTHER_GRIDS.get(kind, 'an unknown kind')} (type {kind}), and only cubes are read. "
            "Solve it in BurrTools."
        )
    return root


def _read_problem(path: Path, wanted: int | None) -> _Problem:
    root = _read_xml(path)
    problems, shapes = root.findall("problems/problem"), root.findall("shapes/voxel")
    element = _choose(problems, wanted)
    owner = f"Problem {wanted or 1}"
    if unknown := sorted({*element.attrib, *(f"<{child.tag}>" for child in element)} - _KNOWN_IN_PROBLEM):
        notices.warn(f"{owner} has {some(unknown)}, which polycube does not know. BurrTools may count differently.")
    result = element.find("result")
    if result is None or not 0 <= (target := number(result, "id", owner, signed=True)) < len(shapes):
        raise PuzzleError(f"{owner} is unfinished: it has no result shape. Set one in BurrTools' Puzzle tab.")
    space = read_voxels(shapes[target], f"The result, {_describe(shapes, target)},")
    board = Board(tuple(space.cells), optional=space.variable, colours=space.cells)
    pieces, drawings = _read_pieces(element, shapes, owner)
    palette = tuple(_read_colour(colour) for colour in root.findall("colors/color"))
    if palette:
        pairs = {
            (number(pair, "piece", owner) + 1, number(pair, "result", owner) + 1)
            for pair in element.findall("bitmap/pair")
        }
    else:  # colours then bar nothing, though they still break symmetry
        pairs = set(product({colour for piece in pieces for colour in piece.colours if colour}, board.colours.values()))
    capped = "maxHoles" in element.attrib and any(piece.least != piece.most for piece in pieces)
    puzzle = Puzzle(
        board,
        tuple(pieces),
        name=_plain(path.stem) + (f", problem {wanted or 1}" if len(problems) > 1 else ""),
        max_holes=number(element, "maxHoles", owner) if capped else None,
        colour_pairs=frozenset(pairs),
        palette=palette,
    )
    return _Problem(puzzle, drawings, [saved.text or "" for saved in element.findall("solutions/solution/assembly")])


def _choose(problems: list[Element], wanted: int | None) -> Element:
    if not problems:
        raise PuzzleError("It holds no problem. Add one in BurrTools' Puzzle tab.")
    choices = ", ".join(
        f"{index} ({name})" if (name := _plain(problem.get("name", ""))) else str(index)
        for index, problem in enumerate(problems[:20], 1)
    ) + (f" ... {len(problems)}" if len(problems) > 20 else "")
    if wanted is None and len(problems) > 1:
        notices.tell(f"This is the first of {len(problems)} problems in the file. Choose with --problem: {choices}.")
    if wanted is not None and not 1 <= wanted <= len(problems):
        raise PuzzleError(f"It has no problem {wanted}. Choose with --problem: {choices}.")
    return problems[(wanted or 1) - 1]


def _read_pieces(problem: Element, shapes: list[Element], owner: str) -> tuple[list[Piece], list[Voxels]]:
    uses = [use for use in problem.findall("shapes/shape") if _read_count(use, owner)[1]]
    if not uses:
        raise PuzzleError(f"{owner} is unfinished: it has no pieces. Add them in BurrTools' Puzzle tab.")
    if len(uses) > MAX_PIECES:
        raise PuzzleError(f"{owner} has {len(uses):,} pieces, and the limit is {MAX_PIECES:,}. Use fewer.")
    ids = [number(use, "id", owner) for use in uses]
    if max(ids) >= len(shapes):
        raise PuzzleError(f"{owner} uses shape S{max(ids) + 1}, and the file has {len(shapes)}. Take it out.")
    read = {index: read_voxels(shapes[index], f"Piece {_describe(shapes, index)}") for index in dict.fromkeys(ids)}
    if (volume := sum(len(read[index].cells) for index in ids)) > 10 * MAX_CELLS:
        raise PuzzleError(f"{owner} has pieces of {volume:,} cells, and the limit is {10 * MAX_CELLS:,}. Use fewer.")
    pieces = []
    for use, index, name in zip(uses, ids, _distinct_names(shapes, ids), strict=True):
        cells = read[index].cells
        if read[index].variable:
            raise PuzzleError(
                f"Piece {_describe(shapes, index)} has variable cells, which only a result may have here. "
                "Make them fixed or empty."
            )
        least, most = _read_count(use, owner)
        groups = _read_groups(use, most, owner)
        pieces.append(Piece(name, tuple(cells), least, most, colours=tuple(cells.values()), groups=groups))
    return pieces, [read[index] for index in ids]


def _read_count(use: Element, owner: str) -> tuple[int, int]:
    if "count" in use.attrib or not {"min", "max"} & set(use.attrib):
        count = number(use, "count", owner, 1)
        return count, count
    least, most = number(use, "min", owner), number(use, "max", owner)
    if least > most:
        raise PuzzleError(f"{owner} asks for {least} to {most} copies of a piece. Make min no more than max.")
    return least, most


def _read_groups(use: Element, most: int, owner: str) -> tuple[tuple[int, int], ...]:
    copies = {number(use, "group", owner, 0): most}
    copies |= {number(child, "group", owner): number(child, "count", owner) for child in use.findall("group")}
    return tuple((group, count) for group, count in copies.items() if group and count)


def _read_colour(colour: Element) -> tuple[int, int, int]:
    red, green, blue = (min(255, number(colour, part, "A colour")) for part in ("red", "green", "blue"))
    return red, green, blue


def _distinct_names(shapes: list[Element], ids: list[int]) -> list[str]:
    """Each piece's own name if no other has it, and otherwise with BurrTools' label, such as S3."""
    given = [_plain(shapes[index].get("name", "")) for index in ids]
    uses = Counter(given)
    repeats: Counter[str] = Counter()
    names = []
    taken = {name for name in given if uses[name] == 1}
    for name, index in zip(given, ids, strict=True):
        if not name or uses[name] > 1:
            name = stem = f"{name} S{index + 1}".strip()
            while name in taken:
                repeats[stem] += 1
                name = f"{stem}.{repeats[stem] + 1}"
            taken.add(name)
        names.append(name)
    return names


def _plain(name: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())


def _describe(shapes: list[Element], index: int) -> str:
    name = _plain(shapes[index].get("name", ""))
    return f"S{index + 1} ({name})" if name else f"S{index + 1}"


def _read_assembly(text: str, problem: _Problem, index: int) -> Solution:
    """Each piece has a slot for every copy that it may have: `X Y Z turn`, or `x` when unused."""
    entry = re.compile(r"x|(-?[0-9]{1,9}) (-?[0-9]{1,9}) (-?[0-9]{1,9}) ([0-9]{1,9})")
    text = " ".join(text.split())
    entries = entry.findall(text)
    slots = [piece.most or 0 for piece in problem.puzzle.pieces]
    remedy = "Leave out --saved to search afresh."
    if entry.sub("", text).strip() or len(entries) != sum(slots):
        raise PuzzleError(f"Saved assembly {index} does not give a place for each of {sum(slots)} pieces. {remedy}")
    owners = (
        pair for pair in zip(problem.puzzle.pieces, problem.drawings, strict=True) for _ in range(pair[0].most or 0)
    )
    placements = []
    for (piece, drawing), numbers in zip(owners, entries, strict=True):
        if numbers[0]:
            x, y, z, turn = map(int, numbers)
            if turn >= len(TURNS):
                raise PuzzleError(f"Saved assembly {index} mirrors piece {piece.name} (turn {turn}). {remedy}")
            hx, hy, hz = drawing.hotspot
            cells = shift(transform(shift(drawing.cells, (-hx, -hy, -hz)), TURNS[turn]), (x, y, z))
            placements.append(Placement.of(piece.name, cells, tuple(drawing.cells.values())))
    return Solution(problem.puzzle, tuple(placements), number=index)
