"""What was released keeps working: samples/interface-1.json lists the commands, flags and signatures."""

import enum
import inspect
import json
import typing

import pytest
import typer.main
from commands import answer
from stored import SAMPLES

import polycube
from polycube.cli.app import build_app


def plain(value):
    value = value.value if isinstance(value, enum.Enum) else value
    return value if isinstance(value, int | float | str | None) else None


def choices(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, enum.Enum):
        return [member.value for member in annotation]
    return [choice for inner in typing.get_args(annotation) for choice in choices(inner)]


def describe_command(name):
    app = build_app(name)
    signature = inspect.signature(app.registered_commands[0].callback).parameters
    return [
        {
            "flags": [flag for flag in parameter.opts + parameter.secondary_opts if flag.startswith("-")],
            "switch": isinstance(signature[parameter.name].default, bool),
            "required": signature[parameter.name].default is inspect.Parameter.empty,
            "default": plain(signature[parameter.name].default),
            "choices": choices(signature[parameter.name].annotation),
        }
        for parameter in typer.main.get_command(app).commands[name].params
    ]


def describe_name(name):
    thing = getattr(polycube, name)
    if thing is polycube.PuzzleError:
        return {"parameters": {}, "members": []}
    parameters = {
        one.name: {"kind": one.kind.name, "required": one.default is one.empty, "default": plain(one.default)}
        for one in inspect.signature(thing).parameters.values()
    }
    members = {*dir(thing), *getattr(thing, "__dataclass_fields__", ())} if inspect.isclass(thing) else set()
    return {"parameters": parameters, "members": sorted(member for member in members if member[0] != "_")}


RELEASED = json.loads((SAMPLES / "interface-1.json").read_text())


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_commands_keep_their_arguments_and_flags(name):
    now, released = describe_command(name), RELEASED["commands"][name]
    by_flag = {flag: parameter for parameter in now for flag in parameter["flags"]}
    arguments = iter(parameter for parameter in now if not parameter["flags"])
    for old in released:
        new = by_flag[old["flags"][0]] if old["flags"] else next(arguments)
        assert set(old["flags"]) <= set(new["flags"])
        assert new["switch"] == old["switch"]
        assert old["required"] or not new["required"]
        assert new["default"] is None or str(new["default"]) == str(old["default"])  # None leaves it to the task
        assert not new["choices"] or set(old["choices"]) <= set(new["choices"])
    assert sum(one["required"] for one in now) <= sum(one["required"] for one in released)


@pytest.mark.parametrize("name", RELEASED["names"])
def test_public_names_keep_their_signatures(name):
    now, released = describe_name(name), RELEASED["names"][name]
    assert name in polycube.__all__
    assert set(released["members"]) <= set(now["members"])
    assert released["parameters"].items() <= now["parameters"].items()
    positional = [key for key, one in released["parameters"].items() if one["kind"] != "KEYWORD_ONLY"]
    assert list(now["parameters"])[: len(positional)] == positional
    assert not any(one["required"] for key, one in now["parameters"].items() if key not in released["parameters"])


def test_a_released_error_is_a_value_error():
    assert issubclass(polycube.PuzzleError, ValueError)


@pytest.mark.parametrize("arguments", RELEASED["json"])
def test_json_keeps_its_keys(arguments):
    assert set(RELEASED["json"][arguments]) <= set(answer(*arguments.split()))
