import pytest

from polycube.formats.puzzle.reader import read_puzzle
from polycube.library import catalogue
from polycube.library.loading import load_puzzle
from polycube.solving.solve import solve


def test_every_puzzle_loads_by_its_name_and_credits_its_count():
    entries = catalogue.entries()
    assert len(entries) >= 60
    for entry in entries:
        assert load_puzzle(entry.name) == read_puzzle(entry.path)
        assert entry.about and entry.source and entry.basis in ("published", "computed"), entry.name
        assert {"distinct", entry.cited} <= set(entry.counts), entry.name


@pytest.mark.slow
@pytest.mark.parametrize("entry", [e for e in catalogue.entries() if e.effort == "slow"], ids=lambda entry: entry.name)
def test_slow_counts(entry):
    result = solve(read_puzzle(entry.path), show=0)
    assert (result.distinct, result.total) == (entry.distinct, entry.total)
