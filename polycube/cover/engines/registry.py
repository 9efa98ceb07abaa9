"""The engines by name. Users type these names and checkpoints store them. An engine is imported when first used."""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from polycube.clock import starting_up
from polycube.errors import PuzzleError

if TYPE_CHECKING:
    from polycube.cover.engines.base import Engine

AUTO, FILTER, SWEEP, MEMO, DLX = "auto", "filter", "sweep", "memo", "dlx"
ENGINES = {
    FILTER: "filter.engine:FilterEngine",
    SWEEP: "sweep.engine:Sweep",
    MEMO: "sweep.memo:Memo",
    DLX: "dlx:DancingLinks",
}


@cache
def engine_class(name: str) -> type["Engine"]:
    with starting_up():
        return resolve_name(f"{__package__}.{ENGINES[name]}")


def check_engine(name: str) -> None:
    if name != AUTO and name not in ENGINES:
        raise PuzzleError(f"There is no engine {name!r}. Choose {AUTO}, {', '.join(ENGINES)}.")
