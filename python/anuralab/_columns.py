"""Columns on their way to and from the native module: numbers as bytes, and anything else as texts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

Columns = list[tuple[str, bytes | list[str]]]


def to_array(cells: bytearray | list[str]) -> NDArray[Any]:
    return np.frombuffer(cells, dtype=np.float64) if isinstance(cells, bytearray) else np.array(cells, dtype=object)


def is_table(source: object) -> bool:
    """Whether it is one table, and not a path or several tables."""
    if isinstance(source, Mapping):
        return not any(isinstance(column, Mapping) or hasattr(column, "columns") for column in source.values())
    return hasattr(source, "columns")


def _heading(key: object) -> str:
    # DeepLabCut's frames have a level each for the scorer, perhaps the animal, the part and the coordinate.
    if isinstance(key, tuple) and len(key) > 2:
        return f"{'/'.join(map(str, key[1:-1]))}: {key[-1]}"
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _text(cell: object) -> str:
    text = str(cell)
    return "" if cell is None or text in ("nan", "<NA>", "NaT") else text


def _column(heading: str, sequence: Any) -> tuple[str, bytes | list[str]]:
    array = np.asarray(sequence)
    if array.ndim != 1:
        raise Error(f"the column `{heading}` is not a sequence with one cell for each row")
    if np.ma.is_masked(sequence):
        array = np.where(sequence.mask, np.nan, array)
    if array.dtype.kind in "mM":
        elapsed = array - array[~np.isnat(array)][:1] if array.dtype.kind == "M" else array
        return f"{heading.split('[')[0].strip()} [s]", (elapsed / np.timedelta64(1, "s")).tobytes()
    if array.dtype.kind in "biuf":
        return heading, array.astype(np.float64).tobytes()
    texts = [_text(cell) for cell in array]
    # Numbers among missing values stay numbers, so that no decimal mark has to be guessed.
    if all(isinstance(cell, int | float | np.number) or not text for cell, text in zip(array, texts, strict=True)):
        return heading, np.array(
            [cell if text else np.nan for cell, text in zip(array, texts, strict=True)], float
        ).tobytes()
    return heading, texts


def from_table(table: Any) -> Columns:
    """From a dict of sequences, a pandas or polars DataFrame, or a table that `read` gave."""
    if hasattr(table, "reset_index") and any(name is not None for name in table.index.names):
        table = table.reset_index(drop=all(name in table.columns for name in table.index.names))
    pairs = table.items() if hasattr(table, "items") else ((name, table[name]) for name in table.columns)
    return [_column(_heading(key), sequence) for key, sequence in pairs]
