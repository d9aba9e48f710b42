"""Calls as the steps of a study. A result given as an option brings its own steps into that study."""

import glob
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _native
from ._columns import Columns, from_table, is_table
from ._errors import Error

PATH_OPTIONS = ("files", "specimens")


@dataclass(eq=False)
class StudyFile:
    path: str
    assignments: list[str]
    folder: str = field(default_factory=os.getcwd)
    step_names: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Step:
    """A call, or with `study` a step of a study file."""

    name: str
    options: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, int] = field(default_factory=dict)
    """The study's `seed` and `draws`."""
    needs: list["Step"] = field(default_factory=list)
    study: StudyFile | None = None
    folder: str = field(default_factory=os.getcwd)
    hashes: list[str] | None = None
    """Of its inputs, when it first ran."""


@dataclass(frozen=True)
class Reference:
    step: Step
    suffix: str
    """What follows the step's name, as in `[wet].viscosity`."""


@dataclass(frozen=True)
class InMemory:
    name: str
    columns: Columns


def inputs(source: Any, name: str = "table") -> list[str | InMemory]:
    """Paths and globs as they are, and copies of tables."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    if is_table(source):
        # What follows a dot would be taken for a file's ending.
        return [InMemory(f"{name}.table" if "." in name else name, from_table(source))]
    if isinstance(source, Mapping):
        return [found for key, table in source.items() for found in inputs(table, str(key))]
    if isinstance(source, Iterable) and not isinstance(source, bytes | np.ndarray):
        return [found for number, item in enumerate(source, start=1) for found in inputs(item, f"{name}-{number}")]
    raise Error(f"expected a path, a DataFrame or a dict of named columns, but found {type(source).__name__}")


def are_rows(value: Any) -> bool:
    """Whether it is a list of dicts, as a study file has `specimens`."""
    return isinstance(value, list | tuple) and all(isinstance(row, Mapping) for row in value)


def frozen(value: Any, needs: list[Step]) -> Any:
    """A copy of an option in plain texts, lists and dicts. The steps that it refers to are added to `needs`."""
    if isinstance(reference := getattr(value, "_reference", None), Reference):
        needs.append(reference.step)
        return reference
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Mapping):
        return {str(key): frozen(item, needs) for key, item in value.items()}
    if isinstance(value, list | tuple | range) or np.ndim(value) > 0:
        return [frozen(item, needs) for item in value]
    return str(value)


def _chain(step: Step, found: dict[Step, None]) -> dict[Step, None]:
    for need in step.needs:
        if need not in found:
            _chain(need, found)
    found[step] = None
    return found


def _moved(path: str, folder: str) -> str:
    whole = os.path.join(folder, path)
    return whole if os.path.exists(whole) else os.path.join(glob.escape(folder), path)


def _names(steps: list[Step], study: StudyFile | None) -> dict[Step, str]:
    names, taken = {}, set(study.step_names if study else [])
    for step in steps:
        name, count = step.name, 1
        while step.study is None and name in taken:
            count += 1
            name = f"{step.name}-{count}"
        names[step] = name
        taken.add(name)
    return names


def run_file(study: StudyFile, entries: str = "[]", tables: Iterable[tuple[str, Columns]] = ()) -> _native.Results:
    path = study.path if study.folder == os.getcwd() else os.path.join(study.folder, study.path)
    return _native.run(path, study.assignments, entries, list(tables))


def run_step(last: Step) -> tuple[_native.Results, dict[Step, str]]:
    """Run a step with all that it needs, and say what each is called in the results."""
    steps = list(_chain(last, {}))
    studies = {step.study for step in steps if step.study}
    if len(studies) > 1:
        raise Error("the options come from several runs of `anuralab.run`\n  Put their steps in one study file.")
    study = next(iter(studies), None)
    names, tables = _names(steps, study), {}

    def written(value: Any, step: Step, key: str) -> Any:
        if isinstance(value, Reference):
            return names[value.step] + value.suffix
        if isinstance(value, InMemory):
            name = f"{names[step]}/{value.name}"
            tables[name] = value.columns
            return name
        if isinstance(value, dict):
            return {name: written(item, step, "") for name, item in value.items()}
        if isinstance(value, list):
            return [written(item, step, key) for item in value]
        return _moved(value, step.folder) if key in PATH_OPTIONS and (study or step.folder != os.getcwd()) else value

    entries: list[tuple[list[str], Any]] = [([key], value) for step in steps for key, value in step.settings.items()]
    for step in steps:
        if step.study is None:
            options = {key: written(value, step, key) for key, value in step.options.items()}
            entries.append((["steps", names[step]], options))
    if study:
        return run_file(study, json.dumps(entries), tables.items()), names
    return _native.run(None, [], json.dumps([(["title"], last.name), *entries]), list(tables.items())), names
