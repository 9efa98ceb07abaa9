"""The solutions found so far, filled by other threads and kept in a temporary file, so that memory stays bounded."""

import random
import sqlite3
from array import array
from collections.abc import Callable, Iterator
from contextlib import closing
from threading import Event, Lock, Thread
from typing import Any

from polycube.geometry.piece import Placement
from polycube.geometry.solution import Solution
from polycube.tasks.selection import Selection, Source

READ_AHEAD = 100_000  # the search waits when it is this far past every solution that was asked for
_NAP = 0.05
_LOCKED, _GAVE_UP = -1, -2


class SolutionStore:
    """A solution's place is its position in the source, from 1."""

    def __init__(self, source: Source, read_ahead: int = READ_AHEAD) -> None:
        self.source = source
        self.found = 0
        self.total = None if source.stored is None else len(source.stored)
        self.judged = 0  # how many have been tried for buildability
        self.gave_up = 0
        self.error: Exception | None = None
        self.resting = False  # set it to keep the search from competing for the interpreter
        self._read_ahead = self._horizon = read_ahead
        self._placements: list[Placement] = []
        self._codes: dict[Placement, int] = {}
        self._stop, self._lock = Event(), Lock()
        self._store = sqlite3.connect("", check_same_thread=False)  # with no name, a file that deletes itself
        self._ask("CREATE TABLE shelf (place INTEGER PRIMARY KEY, number, category, level, codes)")
        self._threads: dict[str, Thread] = {}
        self._start("search", self._fill)

    @property
    def finished(self) -> bool:
        return self.found == self.total

    def close(self) -> None:
        self._stop.set()
        for thread in list(self._threads.values()):
            thread.join(2)  # one that is compiling cannot be stopped, and is left behind

    def want(self, place: int) -> None:
        self._horizon = max(self._horizon, place + self._read_ahead)

    def judge(self, positions: int) -> None:
        """Start finding out which solutions can be built."""
        self._start("judge", lambda: self._judge(positions))

    def settled(self, wanted: Selection) -> bool:
        """Is all that the filter will ever keep known?"""
        return self.finished and (not wanted.needs_levels or self.judged == self.found)

    def solution(self, place: int) -> Solution:
        number, category, codes = self._ask("SELECT number, category, codes FROM shelf WHERE place = ?", place)
        placements = tuple(self._placements[code] for code in array("I", codes))
        return self.source.checked(Solution(self.source.puzzle, placements, number=number, category=category))

    def verdict(self, place: int) -> str:
        (level,) = self._ask("SELECT level FROM shelf WHERE place = ?", place)
        return {None: "", _LOCKED: "locked", _GAVE_UP: "undecided"}.get(level, f"buildable, level {level}")

    def count(self, wanted: Selection) -> int:
        return self._ask(f"SELECT count(*) FROM shelf WHERE {_keeps(wanted)}")[0] if wanted.narrows else self.found

    def rank(self, wanted: Selection, place: int) -> int | None:
        """Where a solution comes among those kept, from 1, or None if it is not kept."""
        if not wanted.narrows:
            return place
        key = _order(wanted)
        if not self._ask(f"SELECT 1 FROM shelf WHERE place = ? AND {_keeps(wanted)}", place):
            return None
        before = f"({key}) <= (SELECT {key} FROM shelf WHERE place = ?)"
        return self._ask(f"SELECT count(*) FROM shelf WHERE {_keeps(wanted)} AND {before}", place)[0]

    def ranked(self, wanted: Selection, rank: int) -> int | None:
        """The place of the solution that comes there among those kept, if it has been found."""
        if not wanted.narrows or rank > self.found:
            return rank if rank <= self.found else None
        query = f"SELECT place FROM shelf WHERE {_keeps(wanted)} ORDER BY {_order(wanted)} LIMIT 1 OFFSET ?"
        return next(iter(self._ask(query, rank - 1)), None)

    def random_rank(self, wanted: Selection, other_than: int | None) -> int:
        count = self.count(wanted)
        return (random.randrange(max(count - 1, 1)) + (other_than or 0)) % max(count, 1) + 1

    def _ask(self, query: str, *values: object) -> tuple[Any, ...]:
        with self._lock:
            return self._store.execute(query, values).fetchone() or ()

    def _start(self, name: str, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self.error = error

        if name not in self._threads:
            thread = Thread(target=guarded, daemon=True)
            thread.start()
            self._threads[name] = thread

    def _fill(self) -> None:
        with closing(self.source.stream(self._stop)) as solutions:
            for solution in solutions:
                codes = array("I", map(self._code, solution.placements)).tobytes()
                row = (self.found + 1, solution.number, solution.category, codes)
                self._ask("INSERT INTO shelf VALUES (?, ?, ?, NULL, ?)", *row)
                self.found += 1
                while (self.resting or self.found >= self._horizon) and not self._stop.is_set():
                    if not self.resting:
                        self._start("count", self._count)
                    self._stop.wait(_NAP)
                if self._stop.is_set():
                    break
        if not self._stop.is_set():
            self.total = self.found

    def _code(self, placement: Placement) -> int:
        code = self._codes.setdefault(placement, len(self._placements))
        if code == len(self._placements):
            self._placements.append(placement)
        return code

    def _count(self) -> None:
        self.total = self.source.count(self._stop) or self.total

    def _judge(self, positions: int) -> None:
        from polycube.disassembly.verdicts import verdicts

        # A batch at a time, because `verdicts` reads ahead and would wait for a search that is itself waiting.
        while not self._stop.is_set() and not (self.finished and self.judged == self.found):
            batch: Iterator[Solution] = map(self.solution, range(self.judged + 1, self.found + 1))
            for _, verdict in verdicts(batch, self.source.threads, self._stop, positions=positions):
                level = verdict.level if verdict.buildable else _LOCKED if verdict.outcome == "locked" else _GAVE_UP
                self._ask("UPDATE shelf SET level = ? WHERE place = ?", level, self.judged + 1)
                self.gave_up += level == _GAVE_UP
                self.judged += 1
            self._stop.wait(_NAP)


def _keeps(wanted: Selection) -> str:
    tests = [f"category = {wanted.category:d}"] if wanted.category else []
    return " AND ".join([*tests, "level >= 0" if wanted.needs_levels else "1"])


def _order(wanted: Selection) -> str:
    return "-level, place" if wanted.by_level else "place"
