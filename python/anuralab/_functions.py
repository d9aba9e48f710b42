"""Makes a function from each kind's declaration."""

import inspect
import json
import keyword
from collections.abc import Callable
from typing import Any

from . import _native
from ._results import Result, of_step
from ._study import PATH_OPTIONS, Step, are_rows, frozen, inputs

Declaration = dict[str, Any]

KINDS: list[Declaration] = json.loads(_native.declarations())
TYPES = {
    "quantity": "Quantity",
    "quantities": "Quantities",
    "integer": "int",
    "ordinal": "int | str",
    "flag": "bool",
    "text": "str",
    "names": "Names",
    "table": "Entries",
    "step": "Result",
    "law": "Law",
}
RUNNING = {
    "name": ("str", "The step's name in the report, which also seeds its draws; by default the kind's"),
    "seed": ("int", "The seed of the random draws; by default 1, or that of a result among the options"),
    "draws": ("int", "Draws for propagation; by default 1000, or those of a result among the options"),
}


def python_name(name: str) -> str:
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


def _type(option: Declaration) -> str:
    if option["name"] in PATH_OPTIONS:
        return "Sources" if option["name"] == "files" else "Source | Sequence[Entries]"
    own = f"Literal{json.dumps(option['choices'])}" if option["choices"] else TYPES[option["form"]]
    return f"{own} | Result" if option["or_step"] and own != "Quantity" else own


def signature(kind: Declaration) -> inspect.Signature:
    """None is required here, since a file or another step may give it."""
    types = {python_name(option["name"]): _type(option) for option in kind["options"]}
    types |= {name: own for name, (own, _) in RUNNING.items()}
    parameter = inspect.Parameter
    parameters = [
        parameter(
            name,
            parameter.POSITIONAL_OR_KEYWORD if name == "files" else parameter.KEYWORD_ONLY,
            default=None,
            annotation=f"{own} | None",
        )
        for name, own in sorted(types.items(), key=lambda entry: entry[0] != "files")
    ]
    return inspect.Signature(parameters, return_annotation="Result")


def _docstring(kind: Declaration) -> str:
    lines = [f"{kind['about']}.", "", "Parameters", "----------"]
    for option in kind["options"]:
        need = f", default {option['default']}" if option["default"] else ", needed" * option["required"]
        lines += [f"{python_name(option['name'])} : {option['takes']}{need}", f"    {option['help']}."]
    for name, (own, about) in RUNNING.items():
        lines += [f"{name} : {own}", f"    {about}."]
    lines += ["", "Returns", "-------"]
    for value in kind["values"]:
        lines += [f"{value['name']} : {value['unit'] or 'number'}", f"    {value['help']}."]
    return "\n".join(lines)


def function(kind: Declaration) -> Callable[..., Result]:
    own_signature = signature(kind)

    def call(*files: Any, **options: Any) -> Result:
        # An unknown keyword goes on to the study's own check, which suggests the nearest option.
        given = {**own_signature.bind(*files).arguments, **options}
        if files and "files" in options:
            raise TypeError("`files` is given twice")
        given = {key: value for key, value in given.items() if value is not None}
        step = Step(given.pop("name", kind["name"]), {"kind": kind["name"]})
        step.settings = {key: int(given.pop(key)) for key in ("seed", "draws") if key in given}
        for key, value in given.items():
            if key in PATH_OPTIONS and not (key == "specimens" and are_rows(value)):
                found = inputs(value, "table" if key == "files" else key)
                step.options[key] = found[0] if len(found) == 1 else found
            else:
                step.options[key.removesuffix("_")] = frozen(value, step.needs)
        return of_step(step)

    call.__name__ = call.__qualname__ = python_name(kind["name"])
    call.__module__, call.__doc__, call.__annotations__ = "anuralab.kinds", _docstring(kind), {}
    call.__dict__["__signature__"] = own_signature
    return call
