"""Prints the type stubs of the kinds: `python -m anuralab._stubs > python/anuralab/kinds.pyi`."""

import sys

from ._functions import KINDS, python_name, signature

HEAD = """# Made by `python -m anuralab._stubs`.
# fmt: off
# ruff: noqa: E501

from collections.abc import Sequence
from typing import Literal

from ._results import Result
from ._types import Entries, Law, Names, Quantities, Quantity, Source, Sources
"""


def stubs() -> str:
    lines = [HEAD]
    for kind in KINDS:
        parameters = [f"{name}: {own.annotation} = None" for name, own in signature(kind).parameters.items()]
        parameters.insert(int(parameters[0].startswith("files:")), "*")
        lines += [f"def {python_name(kind['name'])}(", *(f"    {parameter}," for parameter in parameters)]
        lines += [") -> Result:", f'    """{kind["about"]}."""', ""]
    return "\n".join(lines)


if __name__ == "__main__":
    sys.stdout.buffer.write(stubs().encode())
