"""The checks behind `cube verify`. Each prints what it found, and returns the same with "ok" for --json."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from polycube.cli.console import out
from polycube.errors import PuzzleError
from polycube.formats.burrtools.reader import saved_assemblies
from polycube.formats.puzzle.boxes import box_name, looks_like_box, parse_box
from polycube.formats.puzzle.reader import UNCHANGED, Changes
from polycube.formats.solutions.reader import read_solutions
from polycube.geometry.board import Board
from polycube.geometry.checker import faults
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.symmetry import Sameness
from polycube.library import catalogue
from polycube.library.catalogue import Entry
from polycube.library.loading import load_puzzle
from polycube.solving.hinds import crosscheck
from polycube.solving.hinds import rules as hinds
from polycube.solving.solve import solutions, solve
from polycube.tasks.audit import audit

Report = dict[str, Any]

_CHECKED_ALONE, _CHECKED_IN_ALL = 20_000, 100  # solutions of each puzzle that go through the checker


@dataclass(frozen=True)
class Verifier:
    engine: str
    threads: int | None
    quiet: bool

    def known_count(self, source: str, changes: Changes = UNCHANGED, symmetry: Sameness = Sameness.ALL) -> Report:
        """Every known count is compared, and the one for `symmetry` must be among them."""
        entry = _entry(source) if changes == UNCHANGED else _matching_entry(source, changes)
        if symmetry is not Sameness.ALL and ("total" if symmetry is Sameness.NONE else "rotations") not in entry.counts:
            raise PuzzleError(f"No count is known for {source} with --symmetry {symmetry}. `cube solve` counts it.")
        puzzle = load_puzzle(entry.path)
        if (
            len(entry.categories) == len(hinds.I_PLACES)
            and hinds.applies(puzzle)
            and puzzle.board == Board.box(3, 4, 5)
        ):
            return self._categories(entry, puzzle)
        report = self._recount(entry, puzzle, _CHECKED_ALONE)
        self._show(f"{entry.name}: {entry.about}".removesuffix(": ") + "\n")
        rows = [
            (f"{key} ({entry.basis_of(key)})", report["found"][key], known) for key, known in report["known"].items()
        ]
        self._table(("", "found", "known"), rows)
        self._show(f"\nSource: {entry.source}." if entry.source else "")
        self._show(f"Solutions put through the checker: {report['checked']:,}.")
        return self._conclude(report, report["problems"], "The counts agree.")

    def catalogue(self) -> Report:
        entries = catalogue.entries()
        quick = [entry for entry in entries if entry.effort == "quick"]
        width = max(len(entry.name) for entry in quick)
        self._show(f"{'name':{width}}  {'found':>11}  {'known':>11}  count      basis", "bold")
        reports = []
        for entry in quick:
            reports.append(report := self._recount(entry, load_puzzle(entry.path), _CHECKED_IN_ALL))
            key, known = entry.cited, entry.counts[entry.cited]
            verdict = "ok" if report["ok"] else "WRONG"
            self._show(
                f"{entry.name:{width}}  {report['found'][key]:11,}  {known:11,}  {key:9}  {entry.basis:9}  {verdict}"
            )
        left = [entry.name for entry in entries if entry not in quick]
        self._show(f"\nLeft out as slow; verify them by name: {', '.join(left)}.")
        problems = [f"{report['puzzle']}: {problem}" for report in reports for problem in report["problems"]]
        return self._conclude({"puzzles": reports, "left_out": left}, problems, f"All {len(quick)} agree.")

    def solutions_file(self, path: Path) -> Report:
        file = read_solutions(path)
        found = audit(file, self.engine, self.threads)
        self._show(
            f"{path}: {len(file):,} lines of solutions of {file.puzzle.name}, {found.classes:,} valid and different."
        )
        if found.counts:
            self._show("Found: " + ", ".join(f"{number:,} {kind}" for kind, number in found.counts.items()) + ".")
        report = {"puzzle": file.puzzle.name, "lines": len(file), "distinct": found.classes}
        report |= {"complete": found.expected == found.classes}
        report |= {kind: found.counts[kind] for kind in ("invalid", "repeated", "missing")}
        if found.expected is None:
            return self._conclude(report, found.problems, "The file is sound. It was not meant to hold every solution.")
        return self._conclude(report, found.problems, "The file is whole: a fresh search finds as many.")

    def assemblies(self, path: Path, problem: int | None) -> Report:
        saved = saved_assemblies(path, problem, check=False)
        problems = [f"Assembly {one.number} is invalid. {wrong[0]}" for one in saved if (wrong := faults(one))]
        self._show(f"Assemblies saved in {path}: {len(saved):,}.")
        return self._conclude({"assemblies": len(saved)}, problems, "None is invalid. `cube solve` counts them afresh.")

    def _recount(self, entry: Entry, puzzle: Puzzle, checked: int) -> Report:
        known = entry.counts
        result = solve(puzzle, engine=self.engine, threads=self.threads, show=0)
        found = {"distinct": result.distinct, "total": result.total}
        if "rotations" in known:
            found["rotations"] = solve(
                puzzle, symmetry="rotations", engine=self.engine, threads=self.threads, show=0
            ).distinct
        problems = [f"{key} is {found[key]:,}, not {value:,}." for key, value in known.items() if found[key] != value]
        checked = min(checked, result.distinct)
        listed = 0
        for solution in islice(solutions(puzzle, engine=self.engine, threads=self.threads), checked):
            listed += 1
            problems += [f"Solution {solution.number} is invalid. {fault}" for fault in faults(solution)[:1]]
        if listed < checked:
            problems.append(f"The search counts {result.distinct:,} solutions, but lists only {listed:,}.")
        report = {"puzzle": entry.name, "found": found, "known": known, "basis": entry.basis, "checked": listed}
        return report | {"problems": problems, "ok": not problems}

    def _categories(self, entry: Entry, puzzle: Puzzle) -> Report:
        rules = crosscheck.by_rules(puzzle, self.engine, self.threads)
        general = crosscheck.by_symmetry(puzzle, self.engine, self.threads)
        total = solve(puzzle, engine=self.engine, threads=self.threads, show=0).total
        rows: list[tuple[Any, ...]] = [
            (f"category {number}", rules.categories[number], general.categories[number], known)
            for number, known in enumerate(entry.categories, 1)
        ]
        rows += [("distinct", len(rules.kept), len(general.kept), entry.distinct), ("total", None, total, entry.total)]
        self._show(f"{entry.name}: {entry.about}\n")
        self._table(("", "by the rules", "by symmetry", entry.basis), rows)
        self._show(
            f"\nBy the rules: Hinds's rules, applied to the {rules.examined:,} solutions with the I in its four places."
        )
        self._show("By symmetry: one solution of each class, found as for any other puzzle.")
        self._show(f"Solutions put through the checker: {rules.examined + general.examined:,}.")
        problems = [f"The counts for {name} differ." for name, *counts in rows if len(set(counts) - {None}) > 1]
        problems += rules.faults + general.faults
        if rules.kept != general.kept:
            problems.append("The two routes do not arrive at the same solutions.")
        report: Report = {"puzzle": entry.name, "pinned": rules.examined, "total": total}
        for name, route in (("by_rules", rules), ("by_symmetry", general)):
            report[name] = {"distinct": len(route.kept), "categories": dict(sorted(route.categories.items()))}
        report["known"] = {"distinct": entry.distinct, "categories": dict(enumerate(entry.categories, 1))}
        return self._conclude(report, problems, "Both routes give the same solutions, and the counts agree.")

    def _table(self, headings: tuple[str, ...], rows: list[tuple[Any, ...]]) -> None:
        cells = [headings, *((name, *("" if n is None else f"{n:,}" for n in counts)) for name, *counts in rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            line = row[0].ljust(widths[0]) + "".join(
                text.rjust(width + 3) for text, width in zip(row[1:], widths[1:], strict=True)
            )
            self._show(line, "bold" if row is headings else None)

    def _conclude(self, report: Report, problems: list[str], success: str) -> Report:
        for problem in problems[:60]:
            self._show(problem)
        self._show(*(("The check failed.", "bold red") if problems else (success, "bold green")))
        return report | {"problems": problems, "ok": not problems}

    def _show(self, line: str, style: str | None = None) -> None:
        if not self.quiet:
            out.print(line, style=style)


def _matching_entry(source: str, changes: Changes) -> Entry:
    """The catalogue's puzzle with the same board and pieces, whatever they are named."""

    def essence(puzzle: Puzzle) -> object:
        pieces = Counter((puzzle.orientations(one)[0][1:], one.least, one.most, one.gaps) for one in puzzle.pieces)
        return puzzle.board, pieces, puzzle.flip, puzzle.placed, puzzle.max_holes, puzzle.colour_pairs

    pieces, without, no_flip, allow_holes = changes.pieces, changes.without, changes.no_flip, changes.allow_holes
    wanted = load_puzzle(source, pieces=pieces, without=without, no_flip=no_flip, allow_holes=allow_holes)
    for entry in catalogue.entries():
        if (known := load_puzzle(entry.path)).board == wanted.board and essence(known) == essence(wanted):
            return entry
    raise PuzzleError(f"No count is known for {source} with those options. `cube solve` counts it.")


def _entry(source: str) -> Entry:
    """What is known of the puzzle. A box goes by its sides in any order."""
    name = box_name(tuple(sorted(side for side in parse_box(source) if side > 1))) if looks_like_box(source) else source
    path = Path(source) if Path(source).suffix.lower() == ".toml" else catalogue.find(name)
    entry = catalogue.read_entry(path) if path else None
    if entry is None or not entry.counts:
        load_puzzle(source)  # a mistyped name has a better message there
        raise PuzzleError(
            f"No count is known for {source}. `cube solve` counts it, `cube list` shows the known ones, "
            "and a puzzle file can record its own under [known]."
        )
    return entry
