import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command():
    def run(*arguments):
        program = Path(sysconfig.get_path("scripts")) / "anura"
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)

    return run


@pytest.fixture
def steps(command):
    return lambda *arguments: json.loads(command(*arguments, "--json").stdout)["steps"]
