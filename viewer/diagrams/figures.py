"""Cells drawn in SVG: one layer of cubes, a sketch of a solid, or sticks."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from types import MappingProxyType
from typing import NamedTuple

from polycube.formats.text.palette import ink, tint
from polycube.geometry.lattices.base import Cell, Point, components, ends
from polycube.viewer.diagrams.svg import Figure, short, text

_PLANES = {0: (1, 2), 1: (0, 2), 2: (0, 1)}  # the axes that run right and up, looking along each axis
_RIGHT, _DOWN = (0.85, 0.53, 0.0), (0.26, -0.41, -0.87)  # how far a step along each axis goes, in a sketch
_FACES = ((2, 1, 0.12), (1, -1, -0.1), (0, 1, -0.26))  # axis, direction and tint of those that a sketch shows


class Patch(NamedTuple):
    """Cells of one colour. A `loose` patch is board rather than piece, and is drawn cell by cell."""

    cells: Collection[Cell]
    colour: str
    label: str = ""
    loose: bool = False
    dashed: bool = False
    gaps: Collection[Point] = ()
    marks: Mapping[Cell, str] = MappingProxyType({})


def layer(patches: Sequence[Patch], axis: int, level: int, unit: float) -> Figure:
    """A cut across `axis`. An arrow marks each cube whose piece goes on into the next layer, or the one before."""
    across, up = _PLANES[axis]
    everything = [cell for patch in patches for cell in patch.cells]
    left, right = min(cell[across] for cell in everything), max(cell[across] for cell in everything)
    bottom, top = min(cell[up] for cell in everything), max(cell[up] for cell in everything)
    body = []
    for patch in patches:
        spots = {(cell[across] - left, top - cell[up]): cell for cell in patch.cells if cell[axis] == level}
        if not spots:
            continue
        body.append(_tiles(patch, spots, unit))
        own = set(patch.cells)
        for (x, y), cell in spots.items():
            if cell in patch.marks:
                body.append(_ring((x + 0.5) * unit, (y + 0.5) * unit, unit * 0.34, patch.marks[cell]))
            for way in (1, -1):
                if not patch.loose and _step(cell, axis, way) in own:
                    tip = f"M{short((x + 0.79) * unit)} {short((y + 0.5 - 0.37 * way) * unit)}"
                    sides = f"l{short(unit * 0.09)} {short(unit * 0.14 * way)}h{short(-unit * 0.18)}z"
                    body.append(f'<path d="{tip}{sides}" fill="{ink(patch.colour)}"/>')
        for group in components((x, y, 0) for x, y in spots) if patch.label else ():
            x, y, _ = _middle(group)
            body.append(_label((x + 0.5) * unit, (y + 0.5) * unit, patch, unit * 0.45))
    return Figure((right - left + 1) * unit, (top - bottom + 1) * unit, "".join(body))


def sketch(patches: Sequence[Patch], unit: float) -> Figure:
    """Seen from above the front right corner, painted from the back."""
    owners = {cell: index for index, patch in enumerate(patches) for cell in patch.cells}
    strokes: list[tuple[list[Cell], str, list[bool]]] = []
    for cell in sorted(owners, key=lambda cell: (cell[2], -cell[1], cell[0])):
        patch = patches[owners[cell]]
        for axis, way, shade in _FACES:
            if _step(cell, axis, way) in owners:
                continue
            first, second = _PLANES[axis]
            start = _step(cell, axis, max(way, 0))
            corners = [start, _step(start, first, 1), _step(_step(start, first, 1), second, 1), _step(start, second, 1)]
            beside = [_step(cell, *side) for side in ((second, -1), (first, 1), (second, 1), (first, -1))]
            edges = [
                patch.loose or owners.get(near) != owners[cell] or _step(near, axis, way) in owners for near in beside
            ]
            strokes.append((corners, tint(patch.marks.get(cell, patch.colour), shade), edges))
    flat = {point: _project(point, unit) for corners, _, _ in strokes for point in corners}
    (left, right), (top, bottom) = ((min(values), max(values)) for values in zip(*flat.values(), strict=True))
    body = []
    for corners, colour, edges in strokes:
        points = [f"{short(flat[point][0] - left)} {short(flat[point][1] - top)}" for point in corners]
        lines = "".join(f"M{points[at]}L{points[(at + 1) % 4]}" for at in range(4) if edges[at])
        body.append(f'<path d="M{"L".join(points)}z" fill="{colour}" stroke="{colour}" stroke-width="0.6"/>')
        body.append(f'<path d="{lines}" stroke="{tint(colour, -0.5)}" stroke-width="1.2"/>' * bool(lines))
    return Figure(right - left, bottom - top, "".join(body))


def stick_figure(patches: Sequence[Patch], unit: float) -> Figure:
    """Ends stop short of a grid point and bends curve past it, so that it is plain which sticks are joined."""
    xs, ys = zip(*(point for patch in patches for stick in patch.cells for point in ends(stick)), strict=True)
    pad = unit * 0.2

    def at(point: Point, towards: Point) -> tuple[float, float]:
        x, y = (start + (end - start) * 0.27 for start, end in zip(point, towards, strict=True))
        return (x - min(xs)) * unit + pad, (max(ys) - y) * unit + pad

    def spot(point: Point, towards: Point) -> str:
        return " ".join(map(short, at(point, towards)))

    def centre(stick: Cell) -> tuple[float, float]:
        (x, y), (other_x, other_y) = at(*ends(stick)), at(*ends(stick)[::-1])
        return (x + other_x) / 2, (y + other_y) / 2

    body = []
    for patch in patches:
        arms, path = defaultdict(list), []
        for first, second in map(ends, patch.cells):
            arms[first].append(second)
            arms[second].append(first)
            path.append(f"M{spot(first, second)}L{spot(second, first)}")
        for point, reached in arms.items():
            for one, other in () if patch.loose or point in patch.gaps else combinations(reached, 2):
                join = "Q{} {}" if len(reached) == 2 else "L{}L{}"
                path.append(f"M{spot(point, one)}" + join.format(spot(point, point), spot(point, other)))
        widths = (0.1, 0.07) if patch.dashed else (0.21, 0.165)
        for colour, width in zip((tint(patch.colour, -0.35), patch.colour), widths, strict=True):
            body.append(
                f'<path d="{"".join(path)}" fill="none" stroke="{colour}" stroke-width="{short(unit * width)}"/>'
            )
        body += [_ring(*centre(stick), unit * 0.1, colour) for stick, colour in patch.marks.items()]
        if patch.label:
            x, y = centre(_middle(list(patch.cells)))
            paint = f'fill="{patch.colour}" stroke="{tint(patch.colour, -0.35)}"'
            body.append(f'<circle cx="{short(x)}" cy="{short(y)}" r="{short(unit * 0.19)}" {paint}/>')
            body.append(_label(x, y, patch, unit * 0.24))
    return Figure((max(xs) - min(xs)) * unit + 2 * pad, (max(ys) - min(ys)) * unit + 2 * pad, "".join(body))


def _tiles(patch: Patch, spots: Collection[Point], unit: float) -> str:
    """Overlapping rectangles, stroked wide and then less wide, which leaves one rounded outline."""
    inset, path = 0.14, []
    for x, y in spots:
        right, down = (not patch.loose and near in spots for near in ((x + 1, y), (x, y + 1)))
        spans = {(2, 2)} if right and down and (x + 1, y + 1) in spots else {(1 + right, 1), (1, 1 + down)}
        for span in sorted(spans):
            width, height = (short((side - 2 * inset) * unit) for side in span)
            path.append(f"M{short((x + inset) * unit)} {short((y + inset) * unit)}h{width}v{height}h-{width}z")
    outline = f'<path d="{"".join(path)}" fill="{patch.colour}"'
    if patch.dashed:
        return f'{outline} stroke="#9aa5b8" stroke-dasharray="2 3"/>'
    edge = f'{outline} stroke="{tint(patch.colour, -0.35)}" stroke-width="{short(unit * 0.23)}"/>'
    return f'{edge}{outline} stroke="{patch.colour}" stroke-width="{short(unit * 0.17)}"/>'


def _ring(x: float, y: float, radius: float, colour: str) -> str:
    paint = f'fill="none" stroke="{colour}" stroke-width="{short(radius / 3.5)}"'
    return f'<circle cx="{short(x)}" cy="{short(y)}" r="{short(radius)}" {paint}/>'


def _label(x: float, y: float, patch: Patch, size: float) -> str:
    return text(x, y, patch.label, size * min(1, 2.2 / len(patch.label)), ink(patch.colour))


def _middle(cells: Sequence[Cell]) -> Cell:
    mean_x, mean_y, _ = (sum(values) / len(cells) for values in zip(*cells, strict=True))
    return min(cells, key=lambda cell: (cell[0] - mean_x) ** 2 + (cell[1] - mean_y) ** 2)


def _step(cell: Cell, axis: int, by: int) -> Cell:
    x, y, z = cell
    return x + by * (axis == 0), y + by * (axis == 1), z + by * (axis == 2)


def _project(point: Cell, unit: float) -> tuple[float, float]:
    right, down = (sum(value * step for value, step in zip(point, way, strict=True)) for way in (_RIGHT, _DOWN))
    return right * unit, down * unit
