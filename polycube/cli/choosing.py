"""What `cube view` and `cube export` share: where solutions come from, and which are wanted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from polycube.cli.console import Status, say
from polycube.cli.option_groups import OptionGroup
from polycube.cli.options import Order, PuzzleOptions
from polycube.disassembly.moves import DEFAULT_POSITIONS
from polycube.errors import PuzzleError
from polycube.geometry.symmetry import Sameness

if TYPE_CHECKING:
    from polycube.tasks.selection import SolutionChoice, Source


PANEL = "Which solutions"
SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="PUZZLE|SOLUTIONS",
        help="A box such as 3x4x5, a name from `cube list`, a puzzle file, or a .jsonl file of solutions.",
    ),
]
Category = Annotated[
    int | None,
    typer.Option(min=1, max=4, metavar="N", help="Only Hinds's category N, for 3x4x5.", rich_help_panel=PANEL),
]
Buildable = Annotated[
    bool, typer.Option("--buildable", help="Only those that go together by sliding.", rich_help_panel=PANEL)
]
Sort = Annotated[Order, typer.Option(help="`level` keeps the buildable ones, highest first.", rich_help_panel=PANEL)]
Saved = Annotated[
    bool, typer.Option("--saved", help="Those saved in an .xmpuzzle, with no search.", rich_help_panel=PANEL)
]
PositionLimit = Annotated[
    int,
    typer.Option(min=1, metavar="N", help="Give up taking one apart after N positions.", rich_help_panel=PANEL),
]


SolutionNumbers = Annotated[
    str | None,
    typer.Option(
        "--solution",
        metavar="N|random",
        help="By the puzzle's numbers. Several are written 1-12 or 1,5,9.",
        rich_help_panel=PANEL,
    ),
]


@dataclass(frozen=True)
class SolutionOptions(OptionGroup):
    """The options that say which solutions are wanted."""

    solution: SolutionNumbers = None
    category: Category = None
    buildable: Buildable = False
    sort: Sort = Order.NUMBER
    saved: Saved = False
    position_limit: PositionLimit = DEFAULT_POSITIONS

    def open(self, name: str, changes: PuzzleOptions, symmetry: Sameness, threads: int | None) -> "SolutionChoice":
        from polycube.tasks.selection import Selection, SolutionChoice
        from polycube.viewer.export.settings import parse_numbers

        given = changes.given
        source = open_source(name, self.saved, given.pop("problem", None), symmetry, threads, **given)
        wanted = Selection(self.category, self.buildable, self.sort is Order.LEVEL, self.position_limit)
        return SolutionChoice(source, wanted, None if self.solution is None else parse_numbers(self.solution))


def open_source(
    name: str, saved: bool, problem: int | None, symmetry: Sameness, threads: int | None, **changes: Any
) -> "Source":
    """`changes` are those that `load_puzzle` takes."""
    from dataclasses import replace

    from polycube.library.loading import load_puzzle
    from polycube.tasks.selection import Source, from_file, listed

    suffix = Path(name).suffix.lower()
    if saved and suffix != ".xmpuzzle":
        raise PuzzleError(
            f"--saved reads the solutions kept in an .xmpuzzle file, and {name} is not one. Leave it out."
        )
    if not saved and suffix != ".jsonl":
        return Source(load_puzzle(name, problem=problem, **changes), symmetry=symmetry, threads=threads)
    if any(changes.values()) or symmetry is not Sameness.ALL or (problem and not saved):
        raise PuzzleError(f"The solutions in {name} are already found. Leave out the options that change the puzzle.")
    if saved:
        from polycube.formats.burrtools.reader import saved_assemblies

        return replace(listed(saved_assemblies(Path(name), problem)), threads=threads, whole=False)
    return replace(from_file(Path(name)), threads=threads)


@contextmanager
def failing_without_solution() -> Iterator[None]:
    from polycube.tasks.selection import NoSolution

    try:
        yield
    except NoSolution as error:
        say(str(error))
        raise typer.Exit(Status.FAILED) from None
