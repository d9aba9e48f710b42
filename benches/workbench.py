"""The time from a gesture in the workbench to the new figure, in Chromium. It needs `npm ci` in tests/workbench."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from subprocess import check_output

import simulated
from timing import ANURA, ROOT

SPHERE = 'kind = "indentation"\nprobe = "sphere"\nradius = "5 um"'


def files(experiment: simulated.Experiment, rows: int, count: int) -> Callable[[], object]:
    return lambda: [Path(simulated.saved(experiment, rows)).rename(f"{number}.csv") for number in range(count)]


JOBS: dict[str, tuple[Callable[[], object], str]] = {
    "a flow curve of 50 rows": (files(simulated.saliva, 50, 1), 'kind = "flow-curve"'),
    "one of 1,000 such files": (files(simulated.saliva, 50, 1000), 'kind = "flow-curve"'),
    "one of 1,000 in one file": (
        lambda: simulated.saved(simulated.saliva, 50, 1000),
        'kind = "flow-curve"\nsplit_by = "id"',
    ),
    "a force curve of 2,000 rows": (files(simulated.indentation, 2000, 1), SPHERE),
    "one of 1,000 such force curves": (files(simulated.indentation, 2000, 1000), SPHERE),
    "a pixel of a map of 1,000": (lambda: simulated.force_map(1000, 2000), SPHERE),
    "a track of 1,000 frames": (files(simulated.track, 1000, 1), 'kind = "track"'),
    "one of 1,000 such tracks": (files(simulated.track, 1000, 1000), 'kind = "track"'),
}


def measure(make: Callable[[], object], step: str) -> dict[str, list[float]]:
    # The script removes the folder.
    os.chdir(folder := tempfile.mkdtemp())
    make()
    ending = next(Path().iterdir()).suffix
    Path("study.toml").write_text(f'format = 1\n[steps.job]\nfiles = "*{ending}"\norigin = "simulated"\n{step}\n')
    os.chdir(ROOT)
    times: dict[str, list[float]] = json.loads(
        check_output(["node", "benches/gestures.js", folder], env=os.environ | {"ANURA": ANURA}, timeout=300)
    )
    return times


if __name__ == "__main__":
    print("| record | strike out | drag the range | next record |\n|---|---|---|---|")
    for name, (make, step) in JOBS.items():
        if all(word in name for word in sys.argv[1:]):
            cells = [f"{median(own):.0f} ({max(own):.0f})" for own in measure(make, step).values()]
            print(f"| {name} | {' | '.join([*cells, ''][:3])} |", flush=True)
