"""`cube game`: Golomb's two-player game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polycube.cli.console import Status, say
from polycube.cli.options import AllowHoles, Json, NoFlip, Pieces, Problem, SymmetryOption, Without
from polycube.errors import PuzzleError
from polycube.games.golomb.rules import Game, Player
from polycube.geometry.symmetry import Sameness

if TYPE_CHECKING:
    from polycube.games.golomb.search import Choice

_THINKING_SECONDS = 5.0
_ANALYSIS_SECONDS = 60.0


def command(
    source: Annotated[
        str,
        typer.Argument(metavar="BOARD|SAVE", help="A name from --boards, a box such as 7x9, any puzzle, or a save."),
    ] = "classic",
    first: Annotated[
        Player | None, typer.Option(case_sensitive=False, help="Who moves first; by default, a human.")
    ] = None,
    second: Annotated[
        Player | None, typer.Option(case_sensitive=False, help="By default, medium, or a human against a computer.")
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option("--time-limit", min=0, metavar="SECONDS", help="Thinking time: 5 a move, or 60 for --analyse."),
    ] = None,
    nodes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Think for N positions instead, which is repeatable.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Fix the computer's random choices.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to save after every move.")] = None,
    after: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Take a saved game as it was after N moves.")
    ] = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here even if there is a display.")] = False,
    analyse: Annotated[bool, typer.Option("--analyse", "--analyze", help="Say who wins, and how.")] = False,
    openings: Annotated[bool, typer.Option("--openings", help="Count the first moves.")] = False,
    boards: Annotated[bool, typer.Option("--boards", help="Draw the named boards.")] = False,
    pieces: Pieces = None,
    without: Without = None,
    no_flip: NoFlip = False,
    allow_holes: AllowHoles = False,
    problem: Problem = None,
    symmetry: SymmetryOption = Sameness.ALL,
    as_json: Json = False,
) -> None:
    """Play Golomb's game: take turns to place a piece, and the last to place one wins."""
    from polycube.cli import game_reports
    from polycube.formats.saves.game import read_game

    if analyse + openings + boards > 1:
        raise PuzzleError("Give only one of --analyse, --openings and --boards.")
    if as_json and not (analyse or openings):
        raise PuzzleError("--json goes with --analyse or --openings. Add one of them.")
    if boards:
        return game_reports.print_boards()
    resumed = Path(source) if source.lower().endswith(".json") else None
    if resumed and (pieces or without or no_flip or allow_holes or problem):
        raise PuzzleError(f"{source} is a saved game, whose pieces cannot change. Leave out the options about them.")
    game = read_game(resumed) if resumed else _new_game(source, pieces, without, no_flip, allow_holes, problem)
    if after is not None and after > len(game.moves):
        raise PuzzleError(f"{source} has {len(game.moves)} moves. Give --after a number up to that.")
    if after is not None:
        game, resumed = replace(game, moves=game.moves[:after]), None  # the later moves stay in their file
    if time_limit is None and nodes is None:
        time_limit = _ANALYSIS_SECONDS if analyse else _THINKING_SECONDS
    if openings:
        return game_reports.print_openings(game, symmetry, as_json)
    if analyse:
        decided = game_reports.print_analysis(game, time_limit, nodes, as_json)
        raise typer.Exit(Status.DONE if decided else Status.TIME_LIMIT)
    if game.over and not game.moves:
        raise PuzzleError(f"No piece fits on {game.puzzle.name}. Choose a larger board, or other --pieces.")
    is_new = not source.lower().endswith(".json")
    usual = (Player.HUMAN, Player.MEDIUM if first in (None, Player.HUMAN) else Player.HUMAN) if is_new else game.players
    game = replace(game, players=(first or usual[0], second or usual[1]))
    saver = _saver(game, save, resumed)

    from polycube.games.golomb.players import choose_move

    _play(game, partial(choose_move, seconds=time_limit, nodes=nodes, seed=seed), saver, terminal)


def _new_game(
    source: str, pieces: str | None, without: str | None, no_flip: bool, allow_holes: bool, problem: int | None
) -> Game:
    from polycube.formats.puzzle.boxes import looks_like_box
    from polycube.formats.reading import suggestion
    from polycube.games.golomb.boards import BOARDS
    from polycube.library import catalogue
    from polycube.library.loading import load_puzzle

    load = partial(
        load_puzzle, pieces=pieces, without=without, no_flip=no_flip, allow_holes=allow_holes, problem=problem
    )
    if (name := source.lower()) in BOARDS:
        return Game(replace(load("8x8"), board=BOARDS[name], name="8x8" if name == "classic" else name))
    if not (Path(source).suffix or looks_like_box(source) or catalogue.find(source)):
        raise PuzzleError(
            f"There is no board named {source!r}.{suggestion(source, [*BOARDS, *catalogue.paths()])} "
            "Give a name from `cube game --boards` or `cube list`, a box such as 7x9, a puzzle file or a .json save."
        )
    return Game(load(source))


def _saver(game: Game, wanted: Path | None, resumed: Path | None) -> Callable[[Game], Path | None]:
    """A resumed game is saved where it was, a new one in a new file, and one between computers only on request."""
    from polycube.files import check_writable
    from polycube.formats.saves.envelope import unused_path
    from polycube.formats.saves.game import write_game

    if wanted:
        if wanted.suffix.lower() != ".json":
            raise PuzzleError(f"A saved game's name ends in .json. Try --save {wanted}.json")
        check_writable(wanted)
        if wanted.exists() and not (resumed and wanted.samefile(resumed)):
            raise PuzzleError(f"{wanted} already exists. Go on with it by `cube game {wanted}`, or save elsewhere.")
    path = wanted or (resumed if Player.HUMAN in game.players else None)

    def save(now: Game) -> Path | None:
        nonlocal path
        if path is None and Player.HUMAN in now.players:
            path = unused_path(now.puzzle.name, ".game.json")
        if path:
            write_game(path, now)
        return path

    return save


def _play(game: Game, choose: "Callable[..., Choice]", save: Callable[[Game], Path | None], terminal: bool) -> None:
    from polycube.cli.game_terminal import TerminalGame
    from polycube.viewer.render.opengl_probe import has_display

    if terminal or not has_display():
        if not terminal:
            say("There is no display for a window, so the game is played here.")
        return TerminalGame(game, choose, save).run()

    from polycube.viewer.play.activities.match import play_in_window

    seats = [seat for seat, player in enumerate(game.players) if player is not Player.HUMAN]
    last = play_in_window(game, dict.fromkeys(seats, lambda now, stop: choose(now, now.player, stop=stop).move), save)
    if last != game and (path := save(last)):
        say(f"Saved as {path}.")
