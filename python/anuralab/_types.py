"""What the options take."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from ._results import Result, Value


class Frame(Protocol):
    """A pandas or polars DataFrame, or a table that `read` gave."""

    @property
    def columns(self) -> Any: ...


Source: TypeAlias = str | os.PathLike[str] | Frame | Mapping[str, Any]
Sources: TypeAlias = Source | Iterable[Source]
Quantity: TypeAlias = str | float | Value | Result
Quantities: TypeAlias = str | float | Sequence[str | float]
Names: TypeAlias = str | int | Sequence[str | int]
Entries: TypeAlias = Mapping[str, Any]
Law: TypeAlias = Quantity | Entries
