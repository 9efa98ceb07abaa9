"""The options that alter a puzzle as it is loaded."""

from dataclasses import dataclass

from polycube.geometry.piece import Piece


@dataclass(frozen=True)
class Changes:
    """What a caller alters in a puzzle. `pieces` and `other_pieces` together take the place of its own."""

    pieces: str | None = None
    without: str | None = None
    no_flip: bool = False
    allow_holes: bool = False
    leave: str | None = None
    no_turn: bool = False
    other_pieces: tuple[Piece, ...] = ()

    @property
    def replace_pieces(self) -> bool:
        return self.pieces is not None or bool(self.other_pieces)


UNCHANGED = Changes()
