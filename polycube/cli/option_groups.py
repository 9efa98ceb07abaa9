"""Lets a command take a whole group of options as one parameter, so that a new option is added in one place."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


class OptionGroup:
    """Subclass it as a dataclass whose fields are Typer options, and annotate a command's parameter with that."""


def spread_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it, with each group replaced by its fields."""
    parameters: list[inspect.Parameter] = []
    groups: dict[str, tuple[type, list[str]]] = {}
    for name, parameter in inspect.signature(command, eval_str=True).parameters.items():
        kind = parameter.annotation
        if inspect.isclass(kind) and issubclass(kind, OptionGroup):
            fields = inspect.signature(kind).parameters
            groups[name] = kind, list(fields)
            parameters += fields.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def spread(**values: Any) -> None:
        gathered = {name: kind(*(values.pop(field) for field in fields)) for name, (kind, fields) in groups.items()}
        command(**values, **gathered)

    parameters = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread
