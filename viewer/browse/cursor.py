"""Moving among the solutions on a shelf, even to those that are still to be found."""

from dataclasses import replace

from polycube.errors import PuzzleError
from polycube.geometry.solution import Solution
from polycube.tasks.selection import Selection, out_of_range
from polycube.viewer.browse.store import SolutionStore
from polycube.viewer.model.captions import title_of


class Cursor:
    """`awaited` is a rank, among the solutions that the filter keeps, to move to as soon as it is found."""

    def __init__(self, shelf: SolutionStore, wanted: Selection, start: int = 1) -> None:
        self.shelf = shelf
        self.place: int | None = None
        self.solution: Solution | None = None
        self.awaited: int | None = None
        self.wanted = wanted
        self._wraps = False
        self._follows_top = False  # the first by level changes as more are judged
        self.filter(wanted)
        self.go(start)

    @property
    def rank(self) -> int | None:
        return self.shelf.rank(self.wanted, self.place) if self.place else None

    def go(self, rank: int, wraps: bool = False) -> None:
        self.awaited, self._wraps, self._follows_top = rank, wraps, self.wanted.by_level and rank == 1

    def step(self, by: int) -> None:
        """Past either end, go round to the other."""
        rank = (self.rank or 0) + by
        self.go(rank if rank >= 1 else max(self.shelf.count(self.wanted), 1), wraps=True)

    def last(self) -> None:
        self.go(max(self.shelf.count(self.wanted), 1))

    def random(self) -> None:
        self.go(self.shelf.random_rank(self.wanted, self.rank))

    def go_to_number(self, text: str) -> None:
        if not text.isdecimal() or int(text) < 1:
            raise PuzzleError(f"{text} is not a solution's number. Type a whole number, from 1.")
        number = int(text)
        if self.shelf.total is not None and number > self.shelf.total:
            raise out_of_range(number, self.shelf.total)
        rank = self.shelf.rank(self.wanted, number) if number <= self.shelf.found else None
        if rank is None:
            self.wanted = replace(self.wanted, category=None, buildable=False, by_level=False)
        self.go(rank or number)

    def filter(self, wanted: Selection) -> None:
        """Stay on this solution if it is kept, unless the order changes."""
        wanted.check(self.shelf.source.puzzle)
        sorting, self.wanted = wanted.by_level and not self.wanted.by_level, wanted
        if wanted.needs_levels:
            self.shelf.judge(wanted.positions)
        self.go(1 if sorting else self.rank or 1)

    def advance(self) -> bool:
        """Move to the awaited solution if it has been found, and say whether that is another one."""
        if self.awaited is None:
            return False
        shelf, rank = self.shelf, self.awaited
        settled = shelf.settled(self.wanted)  # asked first, as the shelf fills meanwhile
        place = shelf.ranked(self.wanted, rank)
        if place is None and settled and self._wraps:
            place = shelf.ranked(self.wanted, 1)
        if place is None:
            if settled or (shelf.total is not None and rank > shelf.total and shelf.found and not self._wraps):
                self.awaited = None
                raise self._missing(rank)
            shelf.want((shelf.judged if self.wanted.needs_levels else shelf.found) if self.wanted.narrows else rank)
            return False
        shelf.want(place)
        if settled or not self._follows_top:
            self.awaited = None
        moved, self.place = place != self.place, place  # first, so that an invalid solution can be stepped over
        self.solution = shelf.solution(place)
        return moved

    def captions(self) -> tuple[str, str]:
        """What is shown, and beneath it the puzzle and the state of the filter and the search."""
        shelf, wanted = self.shelf, self.wanted
        notes = [shelf.source.puzzle.name]
        if self.solution is None or self.place is None:
            title = "Searching..." if self.awaited else "No solution"
        else:
            count = f"of {shelf.found} so far" if shelf.total is None else f"of {shelf.total}"
            title = title_of(self.solution, count + " in the file" * (not shelf.source.whole))
            notes.append(shelf.verdict(self.place))
        if wanted.narrows:
            kept = f"{shelf.count(wanted)} {wanted.description}" + " so far" * (not shelf.settled(wanted))
            notes.append((f"{rank} of " if (rank := self.rank) else "") + kept + ", by level" * wanted.by_level)
        if wanted.needs_levels and shelf.gave_up:
            notes.append(f"{shelf.gave_up} undecided")
        if self.awaited and not wanted.narrows and self.awaited > shelf.found:
            notes.append(f"looking for solution {self.awaited}, {shelf.found} found")
        return title, "  |  ".join(filter(None, notes))

    def _missing(self, rank: int) -> PuzzleError:
        if not self.shelf.found:
            return self.shelf.source.no_solution()
        count = self.shelf.count(self.wanted) if self.wanted.narrows else self.shelf.total
        return out_of_range(rank, count, self.wanted) if count else self.wanted.nothing_kept()
