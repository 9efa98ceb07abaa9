"""The ways in which a value can show itself. `polycube/__init__.py` fills the table, so no lower layer imports up."""

from pkgutil import resolve_name
from typing import Any

WAYS: dict[str, str] = {}  # each is a function, as "module:name", and is imported when first used


def show(way: str, value: object, **options: Any) -> Any:
    return resolve_name(WAYS[way])(value, **options)
