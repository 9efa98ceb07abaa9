"""A game of Golomb's as a JSON file: the puzzle, who plays, and the moves."""

from pathlib import Path

from polycube.errors import PuzzleError
from polycube.formats.puzzle.reader import from_data
from polycube.formats.puzzle.writer import to_data
from polycube.formats.reading import at
from polycube.formats.saves.envelope import placement_data, read_placement, read_save, write_save
from polycube.games.golomb.rules import Game, Player

FORMAT = 1


def write_game(path: Path, game: Game) -> None:
    head = {"format": FORMAT, "kind": "game", "players": game.players, "puzzle": to_data(game.puzzle)}
    write_save(path, head, [placement_data(move) for move in game.moves])


def read_game(path: Path) -> Game:
    """The saved game, with every move checked against the rules."""
    data = read_save(path, "game", FORMAT)
    players, moves = data.get("players"), data.get("moves")
    if not isinstance(players, list) or len(players) != 2 or any(player not in list(Player) for player in players):
        raise PuzzleError(f'{path}: "players" is {players!r}. Give a list of two of {", ".join(Player)}.')
    if not isinstance(moves, list) or "puzzle" not in data:
        raise PuzzleError(f'{path} needs a "puzzle" and a list of "moves". Give a file that `cube game` saved.')
    puzzle = from_data(data["puzzle"], str(path))
    with at(path):
        game = Game(puzzle, (Player(players[0]), Player(players[1])))
    for number, entry in enumerate(moves, 1):
        try:
            game = game.play(read_placement(entry, puzzle.lattice))
        except PuzzleError as error:
            raise PuzzleError(f"{path}, move {number}: {error} Mend or remove that move.") from error
    return game
