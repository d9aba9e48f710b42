"""Times anura and its peers as whole processes on the same simulated files, and checks that they agree."""

import json
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REPEATS = int(os.environ.get("REPEATS", "3"))
FRACTIONAL = "fractional-kelvin-voigt"
PEEL = """--fluid zero_shear_viscosity=70Pa.s --fluid infinite_shear_viscosity=1Pa.s --fluid critical_shear_rate=2/s
    --fluid transition_width=2 --fluid power_law_index=0.2 --youngs-modulus 1500+-150Pa --thickness 3.5mm
    --radius 5.5mm --film 0.5mm --speed 2mm/s"""
PAD = """--mass 2g --toes 18 --radius 1.3mm --relaxed-height 10um --roughness 1um --viscosity 1cP --modulus 500kPa
    --permeability 2.5e-15m2 --initial-fraction 0.85 --relaxed-fraction 0.7 --friction 1"""


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"

    def values(self, name: str, part: str = "value") -> list[float]:
        (step,) = json.loads(self.output)["steps"].values()
        return [record["values"][name][part] for record in step["records"]]


def once(command: list[str]) -> Timing:
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        seconds = time.perf_counter() - began
        assert status == 0, command
        output.seek(0)
        return Timing(seconds, usage.ru_maxrss / 1024, output.read())


def fastest(timings: Iterable[Timing]) -> Timing:
    return min(timings, key=lambda timing: timing.seconds)


def anura(arguments: str, repeats: int = REPEATS) -> Timing:
    command = [str(ROOT / "target/release/anura"), *arguments.split(), "--json", "--quiet"]
    return fastest(once(command) for _ in range(repeats))


def peer(arguments: str, repeats: int = REPEATS) -> Timing:
    command = [sys.executable, str(ROOT / "benches/peers.py"), *arguments.split()]
    return fastest(once(command) for _ in range(repeats))


def race_track(track: str, fresh: bool) -> tuple[Timing, Timing]:
    """By turns, since the machine's speed drifts. Unless `fresh`, each run replaces half a gigabyte of output."""

    def cleared() -> None:
        if fresh:
            shutil.rmtree("out", ignore_errors=True)
            Path("peer.csv").unlink(missing_ok=True)
        os.sync()

    ours, theirs = [], []
    for _ in range(2 * REPEATS):
        cleared()
        ours.append(anura(f"track {track} --out out", 1))
        cleared()
        theirs.append(peer(f"track {track} peer.csv", 1))
    return fastest(ours), fastest(theirs)


def row(job: str, ours: Timing, theirs: Timing, our_values: list[float], their_values: Any) -> None:
    apart = max(abs(a / b - 1) for a, b in zip(our_values, their_values, strict=False))
    print(f"| {job} | {ours} | {theirs} | {theirs.seconds / ours.seconds:.3g} | {apart:.0e} |", flush=True)


def write_curves(count: int) -> str:
    with open(f"curves-{count}.csv", "w") as file:
        file.write("id,rate (1/s),viscosity (Pa s)\n")
        for curve in range(count):
            zero, bend, index = 10 ** random.uniform(0, 2), 10 ** random.uniform(-0.5, 0.5), random.uniform(0.1, 0.4)
            for rate in (10 ** (point / 7 - 2.5) for point in range(41)):
                viscosity = zero * (0.015 + 0.985 * (1 + (rate / bend) ** 2) ** ((index - 1) / 2))
                file.write(f"{curve},{rate:.5g},{viscosity * random.lognormvariate(0, 0.02):.5g}\n")
        return file.name


def write_sweeps(count: int) -> str:
    with open(f"sweeps-{count}.csv", "w") as file:
        file.write("id,omega (rad/s),G' (Pa),G'' (Pa)\n")
        for sweep in range(count):
            firmness, exponent = 10 ** random.uniform(1, 3), random.uniform(0.1, 0.4)
            for omega in (10 ** (point / 9 - 1) for point in range(30)):
                modulus = firmness * ((1j * omega) ** exponent + sweep % 2 * 0.05 * (1j * omega) ** 0.9)
                storage, loss = (part * random.lognormvariate(0, 0.02) for part in (modulus.real, modulus.imag))
                file.write(f"{sweep},{omega:.5g},{storage:.5g},{loss:.5g}\n")
        return file.name


def write_relaxation(rows: int) -> str:
    """A ramp of 2 s and its hold, on a fractional Kelvin-Voigt solid."""

    def ramp(now: float) -> float:
        return float(sum(c * max(now, 0) ** (1 - a) / math.gamma(2 - a) for c, a in [(900, 0.1), (300, 0.6)]))

    with open(f"relaxation-{rows}.csv", "w") as file:
        file.write("time (s),strain [1],stress (Pa)\n")
        for now in (100 * row / rows for row in range(rows)):
            stress = 0.025 * (ramp(now) - ramp(now - 2)) + random.gauss(0, 0.1)
            file.write(f"{now:.5f},{0.025 * min(now, 2) + random.gauss(0, 2e-6):.7f},{stress:.4f}\n")
        return file.name


def write_track(rows: int) -> str:
    with open(f"track-{rows}.csv", "w") as file:
        file.write("time (s),x (m),y (m)\n")
        for now in (frame / 1000 for frame in range(rows)):
            x, y = 0.1 * now + random.gauss(0, 1e-5), 0.05 * math.sin(now) + random.gauss(0, 1e-5)
            file.write(f"{now:.3f},{x:.6f},{y:.6f}\n")
        return file.name


def write_darts(count: int, frames: int) -> str:
    with open(f"darts-{count}-{frames}.csv", "w") as file:
        file.write("id,time (s),x (m),y (m)\n")
        for dart in range(count):
            for frame in range(frames):
                way = 0.005 * (frame // 500 * 2 + math.tanh((frame % 500 - 250) / 20))
                x, y = (share * way + random.gauss(0, 1e-5) for share in (0.8, 0.6))
                file.write(f"{dart},{frame / 500:.3f},{x:.7f},{y:.7f}\n")
        return file.name


def main() -> None:
    random.seed(1)
    print("| job | anura | peer | times faster | answers differ by |\n|---|---|---|---|---|")
    curves, track = write_curves(1000), write_track(2_000_000)
    flow, scipy, lmfit = anura(f"flow-curve {curves} --split-by id"), peer(f"flow_scipy {curves}"), 10
    plateaus = [fit[0] for fit in json.loads(scipy.output)]
    row("1,000 flow curves; SciPy", flow, scipy, flow.values("zero_shear_viscosity"), plateaus)
    sample, imports = peer(f"flow_lmfit {curves} {lmfit}"), peer(f"flow_lmfit {curves} 0")
    sample.seconds = imports.seconds + (sample.seconds - imports.seconds) * 1000 / lmfit
    limits = [fit[2] for fit in json.loads(sample.output)]
    row(f"the same; lmfit, from {lmfit} curves", flow, sample, flow.values("zero_shear_viscosity", "high"), limits)
    sweeps = f"{write_sweeps(100)} --split-by id"
    best, laws = anura(f"frequency-sweep {sweeps} --model best"), peer(f"moduli_scipy {sweeps.split()[0]}")
    misfits = anura(f"frequency-sweep {sweeps} --model power-law", 1).values("rms_residual")
    row("100 frequency sweeps, every law; SciPy", best, laws, misfits, [fit[0] for fit in json.loads(laws.output)])
    for job, fresh in [("a track of 2,000,000 rows; polars", True), ("the same, over earlier output", False)]:
        long, polars = race_track(track, fresh)
        row(job, long, polars, long.values("peak_speed"), [json.loads(polars.output)])
    darts = write_darts(50, 500)
    adaptive, splines = anura(f"track {darts} --split-by id --smoother adaptive"), peer(f"splines {darts}")
    row("50 adaptive tracks; SciPy", adaptive, splines, adaptive.values("peak_speed"), json.loads(splines.output))
    sweep = 'slope={from="50deg",to="180deg",count=91}'
    for job, ours, theirs, value in [
        ("`peel`, 1,000 draws", anura(f"peel {PEEL}"), peer("peel"), "work_of_adhesion"),
        ("the full pad at 91 slopes", anura(f"pad-slip {PAD} --sweep {sweep}"), peer("pad"), "slip_time"),
    ]:
        row(f"{job}; `solve_ivp`", ours, theirs, ours.values(value), json.loads(theirs.output))

    print("\n| job | anura |\n|---|---|")
    for job, arguments in [
        ("one flow curve, with its report", f"flow-curve {write_curves(1)} --out small"),
        ("one full pad", "pad --epsilon 0.1 --initial-fraction 0.6 --relaxed-fraction 0.4 --speed 1 --duration 1"),
        ("a track of 200,000 rows", f"track {write_track(200_000)} --out short"),
        *(
            (f"an adaptive track of {rows:,} rows", f"track {write_darts(1, rows)} --smoother adaptive")
            for rows in (100_000, 1_000_000)
        ),
        *(
            (f"a fractional relaxation of {rows:,} rows", f"relaxation {write_relaxation(rows)} --model {FRACTIONAL}")
            for rows in (100_000, 1_000_000)
        ),
        *((f"the study `{path.stem}`", f"run {path}") for path in sorted(ROOT.glob("pipelines/*.toml"))),
        # Last, since this script's memory, which its output swells, counts into later commands'.
        ("10,000 flow curves", f"flow-curve {write_curves(10_000)} --split-by id"),
    ]:
        print(f"| {job} | {anura(arguments)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
