"""Drawing a board, with its number of solutions kept up to date."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial

from polycube.formats.text.palette import mark_colour
from polycube.games.play import hints as play_help
from polycube.games.play.position import Position
from polycube.geometry.lattices.base import Cell, Lattice, corner, extent, shift
from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.symmetry import Sameness
from polycube.inventing.editor import Design, Edit, Kind, between
from polycube.solving.solve import Result
from polycube.viewer.play.activities.playing import Playing
from polycube.viewer.play.activities.touring import Browsing
from polycube.viewer.play.autosave import Autosave, position_keeper
from polycube.viewer.ui.scene import (
    ARROWS,
    BAD,
    CHOSEN,
    GOOD,
    Activity,
    Ground,
    Highlight,
    Key,
    Scene,
    Tray,
    counted,
    parts_in_order,
)

_REQUIRED, _OPTIONAL, _SELECTED, _BELOW = "#d9a45b", "#f3e3c3", "#7fb0f5", "#b5a48c"


class Tool(StrEnum):
    DRAW = "draw"
    OPTIONAL = "optional"
    SELECT = "select"


_TIPS = {
    Tool.DRAW: "Click or drag on the grid to add cells. Start on a cell to rub out instead.",
    Tool.OPTIONAL: "Click or drag to mark cells that may stay empty. Start on a marked cell to unmark.",
    Tool.SELECT: "Drag a rectangle to select cells.",
}


class Designing(Activity):
    """A drag builds up the `stroke`, which becomes one edit when the button is released."""

    def __init__(self, design: Design, keeper: Autosave[Puzzle], symmetry: Sameness = Sameness.ALL) -> None:
        super().__init__()
        self.design, self.keeper, self.symmetry = design, keeper, symmetry
        self.lattice = design.source.lattice
        self._noun = "stick" if self.lattice is Lattice.STICKS else "cell"
        self.tool = Tool.DRAW
        self.layer = max((z for _, _, z in design.cells if self.lattice is Lattice.CUBES), default=0)
        self.selection: set[Cell] = set()
        self.stroke: Edit = {}
        self._start: Cell | None = None  # of the drag
        self._brush: Kind | None = None
        self._carried: set[Cell] = set()
        x, y, _ = (0, 0, 0) if design.blank else corner(design.cells, self.lattice)
        width, depth, _ = (0, 0, 0) if design.blank else extent(design.cells, self.lattice)
        self._middle = (x + width // 2, y + depth // 2, 0)
        self._count()

    def go(self, design: Design) -> None:
        if design != self.design:
            self.design = design
            if design.puzzle:
                self.tell(self.keeper.keep(design.puzzle))
            self._count()

    def grab(self, cell: Cell) -> bool:
        self._start, self.cursor = cell, None
        kind = self.design.cells.get(cell)
        if self.tool is Tool.SELECT:
            self._carried = self.selection if cell in self.selection else set()
        elif self.tool is Tool.DRAW:
            self._brush = None if kind else Kind()
        else:
            self._brush = Kind(optional=not (kind and kind.optional))
        self.point(cell)
        return True

    def point(self, cell: Cell | None) -> None:
        self.cursor, start = cell, self._start
        if cell is None or start is None:
            return
        if self.tool is not Tool.SELECT:
            kind, brush = self.design.cells.get(cell), self._brush
            if kind and brush:  # drawing over a cell leaves it as it is, and marking keeps its colour
                brush = kind if self.tool is Tool.DRAW else kind._replace(optional=brush.optional)
            self.stroke = {**self.stroke, cell: brush}
        elif self._carried:
            offset = (cell[0] - start[0], cell[1] - start[1], 0)
            self.stroke = self.design.moving(self._carried, offset)
            self.selection = set(shift(self._carried, offset))
        else:
            self.selection = between(start, cell, self.lattice)

    def release(self, cell: Cell | None) -> None:
        self.point(cell)
        stroke, self.stroke, self._start = self.stroke, {}, None
        self.go(self.design.apply(stroke))

    def click(self, cell: Cell | None) -> None:
        self.selection = set()
        if cell:
            self.grab(cell)
            self.release(cell)

    def step(self, offset: Cell) -> None:
        if self.selection:
            self.go(self.design.apply(self.design.moving(self.selection, offset)))
            self.selection = set(shift(self.selection, offset))
        else:
            cell = shift([self.cursor], offset)[0] if self.cursor else (*self._middle[:2], self.layer)
            self.cursor = cell if cell in self._ground().cells else self.cursor

    def use(self, tool: Tool) -> None:
        self.tool, self.selection = tool, set()

    def select_all(self) -> None:
        self.tool, self.selection = Tool.SELECT, set(self.design.cells)

    def fill(self, kind: Kind | None) -> None:
        cells = self.design.cells
        self.go(self.design.apply({cell: kind and cells.get(cell, kind) for cell in self.selection}))

    def show_layer(self, layer: int) -> None:
        self.layer, self.cursor = layer, None

    def change_layer(self, step: int) -> None:
        if self.selection:
            self.step((0, 0, step))
        self.show_layer(self.layer + step)

    def copy_up(self) -> None:
        above = {(x, y, z + 1): kind for (x, y, z), kind in self.design.cells.items() if z == self.layer}
        self.go(self.design.apply(above))
        self.selection = set()
        self.show_layer(self.layer + 1)

    def play(self, placements: Sequence[Placement] = ()) -> None:
        if position := self._position():
            playing = self.successor = Playing(position, position_keeper(position.puzzle.name), self)
            playing.arrange(placements)

    def browse(self) -> None:
        if position := self._position():
            self.successor = Browsing(self, position, self.play)

    def save(self) -> None:
        if puzzle := self.design.puzzle:
            self.tell(self.keeper.keep(puzzle) or f"Saved as {self.keeper.path}. Every change is saved there too.")

    def scene(self) -> Scene:
        design = self.design.apply(self.stroke)
        outlines = [Highlight(tuple(sorted(self.selection)), CHOSEN)] if self.selection else []
        if self.cursor and self._start is None:
            outlines.append(Highlight((self.cursor,), CHOSEN))
        placed = parts_in_order(design.source, design.placed)
        covered = {cell for part in placed for cell in part.cells}
        tiles = [self._tile(cell, kind) for cell, kind in design.cells.items() if cell not in covered]
        tip = _TIPS[self.tool]
        if self.selection:
            tip = "Drag the selection or use the arrow keys to move it. F fills it, and Delete rubs it out."
        status, mood = self._status()
        if mood == BAD and self.tally and self.tally.reason:
            tip = f"{self.tally.reason}\n{tip}"
        return Scene(
            f"Design: {counted(len(design.cells), self._noun)}. {self._wanted()}{self._which_layer()}",
            status,
            tip,
            self._ground(),
            placed,
            self._keys(),
            Tray(design.source, {piece.name: piece.most for piece in design.source.pieces}),
            outlines=outlines,
            layer=None if self.lattice is Lattice.STICKS else self.layer,
            mood=mood,
            tiles=dict(tiles),
        )

    def _position(self) -> Position | None:
        name = self.keeper.path.stem if self.keeper.path else self.keeper.name
        puzzle = self.design.puzzle
        return Position(replace(puzzle, name=name), symmetry=self.symmetry) if puzzle else None

    def _tile(self, cell: Cell, kind: Kind) -> tuple[Cell, str]:
        if cell in self.selection:
            return cell, _SELECTED
        if self.lattice is Lattice.CUBES and cell[2] < self.layer:
            return cell, _BELOW
        if kind.colour:
            return cell, mark_colour(self.design.source, kind.colour)
        return cell, _OPTIONAL if kind.optional else _REQUIRED

    def _ground(self) -> Ground:
        x, y, _ = self._middle
        cells = shift(self.design.cells, (-x, -y, 0))
        flat = self.lattice is Lattice.STICKS or all(z == self.layer for _, _, z in cells)
        ground = Ground.around(cells, self.lattice, 2 if flat else None, self.layer)
        return replace(ground, cells=frozenset(shift(ground.cells, self._middle)), sunk=True)

    def _count(self) -> None:
        self.tally: Result | None = None
        self.errands.cancel()
        if puzzle := self.design.puzzle:
            self.errands.start(
                "count", partial(play_help.count, puzzle, self.symmetry), partial(setattr, self, "tally")
            )

    def _which_layer(self) -> str:
        heights = {self.layer, *(z for _, _, z in self.design.cells if self.lattice is Lattice.CUBES)}
        low, high = min(heights), max(heights)
        return f" Drawing in layer {self.layer - low + 1} of {high - low + 1}." if low < high else ""

    def _wanted(self) -> str:
        least, most = self.design.piece_volume
        if most is None:
            return f"The pieces cover {least:,} or more." if least else ""
        return f"The pieces cover {least:,}." if least == most else f"The pieces cover {least:,} to {most:,}."

    def _status(self) -> tuple[str, str | None]:
        design, tally = self.design, self.tally
        least, most = design.piece_volume
        required = sum(not kind.optional for kind in design.cells.values())
        if len(design.cells) < least:
            return f"No solutions yet: add {counted(least - len(design.cells), self._noun)}", None
        if most is not None and required > most:
            return f"No solutions yet: remove {counted(required - most, self._noun)}", None
        if tally is None:
            return "Counting the solutions…" * self.errands.busy("count"), None
        if not tally.complete:
            return (
                (f"At least {counted(tally.distinct, 'solution')}", GOOD) if tally.total else ("Too big to count", None)
            )
        if not tally.total:
            return "No solutions", BAD
        images = f" ({tally.total:,} with their turns and mirror images)" if tally.total != tally.distinct else ""
        return counted(tally.distinct, "solution") + images, GOOD

    def _keys(self) -> dict[str, list[Key]]:
        design, chosen = self.design, bool(self.selection)
        tools = [
            ("d", "Draw cells", Tool.DRAW),
            ("o", "Optional cells", Tool.OPTIONAL),
            ("m", "Select and move", Tool.SELECT),
        ]
        layers = [
            Key("Prior bracketright", "Layer above", partial(self.change_layer, 1)),
            Key("Next bracketleft", "Layer below", partial(self.change_layer, -1)),
            Key("l", "Copy layer upwards", self.copy_up, bool(design.cells)),
        ]
        turn = Key("r", "", lambda: self.point(self.cursor and (*self.cursor[:2], 1 - self.cursor[2])))
        return {
            "Tools": [
                *(Key(key, label, partial(self.use, tool), lit=tool is self.tool) for key, label, tool in tools),
                Key("space", "", lambda: self.click(self.cursor)),
                *(layers if self.lattice is Lattice.CUBES else [turn]),
            ],
            "Selection": [
                Key("a ctrl+a", "Select all", self.select_all, bool(design.cells)),
                ARROWS._replace(enabled=chosen),
                Key("f", "Fill", partial(self.fill, Kind()), chosen),
                Key("Delete BackSpace", "Rub out", partial(self.fill, None), chosen),
                Key("Escape", "", partial(self.use, self.tool)),
            ],
            "Board": [
                Key("g", "Show its solutions", self.browse, bool(design.cells)),
                Key("p", "Play it", self.play, bool(design.cells)),
                Key("u ctrl+z", "Undo", lambda: self.go(design.undo()), bool(design.edits)),
                Key("y ctrl+y ctrl+shift+z", "Redo", lambda: self.go(design.redo()), bool(design.undone)),
                Key("s ctrl+s", "Save", self.save, bool(design.cells)),
            ],
        }
