"""Times a command as a whole process.

Run as a script, this is the small process that starts the command. A child's peak memory is never less than its
parent's, and the benchmarks' own grows with the files that they make.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from subprocess import check_output

ROOT = Path(__file__).resolve().parent.parent
ANURA = os.environ.get("ANURA", str(ROOT / "target/release/anura"))
REPEATS = int(os.environ.get("REPEATS", "3"))
OUTPUT = "output.json"


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"

    def values(self, name: str, part: str = "value", of: str = "records") -> list[float]:
        (step,) = json.loads(self.output)["steps"].values()
        return [record["values"][name][part] for record in step[of]]


def once(command: list[str]) -> Timing:
    seconds, megabytes = json.loads(check_output([sys.executable, "-S", __file__, *command]))
    return Timing(seconds, megabytes, Path(OUTPUT).read_text())


def fastest(timings: Iterable[Timing]) -> Timing:
    return min(timings, key=lambda timing: timing.seconds)


def anura(arguments: str, repeats: int = REPEATS, program: str = ANURA) -> Timing:
    return fastest(once([program, *arguments.split(), "--json", "--quiet"]) for _ in range(repeats))


def launch(command: list[str]) -> None:
    to_file = (os.POSIX_SPAWN_DUP2, os.open(OUTPUT, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644), 1)
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ, file_actions=[to_file]), 0)
    print(json.dumps([time.perf_counter() - began, usage.ru_maxrss / 1024]))
    sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    launch(sys.argv[1:])
