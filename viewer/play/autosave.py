"""Saving after every change, so that neither closing the window nor a crash loses work."""

import shlex
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from polycube.errors import PuzzleError
from polycube.formats.saves.envelope import unused_path
from polycube.formats.saves.position import write_design, write_position
from polycube.games.play.position import Position
from polycube.geometry.puzzle import Puzzle
from polycube.notices import tell, warn

Work = TypeVar("Work")


@dataclass
class Autosave(Generic[Work]):
    """With no `path`, a new file is named at the first change, so that merely looking leaves none behind."""

    write: Callable[[Path, Work], object]
    command: str  # that opens the file again
    name: str
    suffix: str
    path: Path | None = None
    _announced: Path | None = None

    def keep(self, work: Work) -> str:
        """Save, elsewhere if the file cannot be written, and return anything that the user should know."""
        failure = None
        for folder in (None, Path.home(), Path(tempfile.gettempdir())):
            path = self.path if self.path and not folder else unused_path(self.name, self.suffix, folder or Path())
            try:
                self.write(path, work)
            except PuzzleError as error:
                failure = failure or error
                continue
            if path != self._announced:
                tell(f"Saving to {path}. Open it again with: {self.command} {shlex.quote(str(path))}")
            self.path = self._announced = path
            return f"That folder cannot be written to, so your work is now saved as {path}." if failure else ""
        warn(f"Not saved. {failure}")
        return f"Not saved. {failure}"


def position_keeper(name: str, path: Path | None = None) -> Autosave[Position]:
    return Autosave(write_position, "cube play", name, ".play.json", path)


def design_keeper(name: str, path: Path | None = None) -> Autosave[Puzzle]:
    return Autosave(write_design, "cube play --design", name, ".toml", path)
