"""The tables of any file that anura reads."""

import json
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import to_array
from ._errors import Caution
from ._study import frozen


@dataclass(frozen=True, eq=False)
class Table:
    """One table of a file, in SI."""

    name: str
    columns: dict[str, NDArray[Any]] = field(repr=False)
    units: dict[str, str]
    phases: list[dict[str, Any]] = field(repr=False)
    """As `anura inspect --json` gives them, each also with the `slice` of its rows."""
    kinds: list[str]
    """The kinds of analysis that suit it."""
    options: dict[str, str]
    """What the file's header gives, such as a probe's radius."""
    guesses: list[dict[str, str]] = field(repr=False)
    """Each has what was `decided`, the `evidence`, and the `option` that overrules it."""

    def items(self) -> Iterator[tuple[str, NDArray[Any]]]:
        """Its columns, under headings with their units."""
        for name, cells in self.columns.items():
            yield (f"{name} [{self.units[name]}]" if self.units[name] else name), cells


def _table(survey: dict[str, Any], cells: list[bytearray | list[str]]) -> Table:
    columns: dict[str, NDArray[Any]] = {}
    units = {}
    for number, (column, own) in enumerate(zip(survey["columns"], cells, strict=True), start=1):
        name = f"{column['owner']}: {column['name']}" if column["owner"] else column["name"]
        name = f"{name} ({number})" if name in columns else name
        columns[name], units[name] = to_array(own), column["unit"] or ""
    for phase in survey["phases"]:
        first = int(np.argmax(np.equal(survey["lines"], phase["first_line"])))
        phase["slice"] = slice(first, first + phase["rows"])
    return Table(survey["name"], columns, units, *(survey[key] for key in ("phases", "kinds", "options", "guesses")))


def read(path: str | os.PathLike[str], **options: Any) -> list[Table]:
    """Give a file's tables. The options are those of `anura inspect`, such as `decimal`, `columns` and `split_by`."""
    given = {name: frozen(value, []) for name, value in options.items() if value is not None}
    found = _native.read(os.fspath(path), json.dumps(given, default=str))
    surveys = [(json.loads(survey), cells) for survey, cells in found]
    faults = [column["fault"] for survey, _ in surveys for column in survey["columns"] if column["fault"]]
    if faults:
        warnings.warn(
            Caution(f"columns left as written, not in SI: {len(faults)}. The first: {faults[0]}"), stacklevel=2
        )
    if surveys and (unread := surveys[0][0]["unread"]):
        warnings.warn(Caution(f"pixels that cannot be read: {unread[0]}. The first is {unread[1]}"), stacklevel=2)
    for survey, _ in surveys:
        if lines := survey["dropped_lines"]:
            finding = f"{survey['name']}: damaged or hidden rows left out: {len(lines)}, the first on line {min(lines)}"
            warnings.warn(Caution(finding, "rows-dropped"), stacklevel=2)
    return [_table(survey, cells) for survey, cells in surveys]
