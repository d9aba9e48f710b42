"""Times anura and its peers as whole processes on the same simulated files, and checks that they agree.

`compare.py [WORD]...` runs only the races that have one of these words in their names.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import simulated
from simulated import saved
from timing import REPEATS, ROOT, Timing, anura, fastest, once

PEEL = """--fluid zero_shear_viscosity=70Pa.s --fluid infinite_shear_viscosity=1Pa.s --fluid critical_shear_rate=2/s
    --fluid transition_width=2 --fluid power_law_index=0.2 --youngs-modulus 1500+-150Pa --thickness 3.5mm
    --radius 5.5mm --film 0.5mm --speed 2mm/s"""
PAD = """--mass 2g --toes 18 --radius 1.3mm --relaxed-height 10um --roughness 1um --viscosity 1cP --modulus 500kPa
    --permeability 2.5e-15m2 --initial-fraction 0.85 --relaxed-fraction 0.7 --friction 1"""
TRACK_CELLS = "%.3f,%.6f,%.6f"
FULL_MODEL = "speed~length*group+condition+(1|animal)+(1|day)"


def mixed(rows: int, animals: int, formula: str) -> str:
    return f"mixed-model {simulated.crossed(rows, animals, 20)} --formula {formula}"


def peer(arguments: str, repeats: int = REPEATS) -> Timing:
    command = [sys.executable, str(ROOT / "benches/peers.py"), *arguments.split()]
    return fastest(once(command) for _ in range(repeats))


def race(ours: str, theirs: str, rounds: int = REPEATS, before: Callable[[], None] = os.sync) -> tuple[Timing, Timing]:
    """By turns, since a shared machine's speed drifts."""

    def timed(side: Callable[[str, int], Timing], arguments: str) -> Timing:
        before()
        return side(arguments, 1)

    turns = [(timed(anura, ours), timed(peer, theirs)) for _ in range(rounds)]
    return fastest(turn for turn, _ in turns), fastest(turn for _, turn in turns)


def row(job: str, ours: Timing, theirs: Timing, our_values: list[float], their_values: Any) -> None:
    apart = max(abs(a / b - 1) for a, b in zip(our_values, their_values, strict=False))
    print(f"| {job} | {ours} | {theirs} | {theirs.seconds / ours.seconds:,.1f} | {apart:.0e} |", flush=True)


def force_map() -> None:
    file = saved(simulated.indentation, 2000, 400, cells="%.5f")
    ours, theirs = race(f"indentation {file} --split-by id --probe sphere --radius 5um", f"force_map {file}")
    row("a force map, 400 × 2,000 rows; nanite", ours, theirs, ours.values("youngs_modulus"), json.loads(theirs.output))


def long_track() -> None:
    def cleared() -> None:
        shutil.rmtree("out", ignore_errors=True)
        Path("peer.csv").unlink(missing_ok=True)
        os.sync()

    file = saved(simulated.track, 2_000_000, cells=TRACK_CELLS)
    # The peer's peak is the parabola's, which here is mostly noise and so is not the default's.
    parabolas = anura(f"track {file} --smoother quadratic", 1).values("peak_speed")
    for job, before in [("a track of 2,000,000 rows; polars", cleared), ("the same, over earlier output", os.sync)]:
        ours, theirs = race(f"track {file} --out out", f"track {file} peer.csv", 2 * REPEATS, before)
        row(job, ours, theirs, parabolas, [json.loads(theirs.output)])
    cleared()


def flow_curves() -> None:
    file, sampled = saved(simulated.flow, 41, 1000, cells="%.5g"), 10
    ours, scipy = race(f"flow-curve {file} --split-by id", f"flow_scipy {file}")
    plateaus = [fit[0] for fit in json.loads(scipy.output)]
    row("1,000 flow curves; SciPy", ours, scipy, ours.values("zero_shear_viscosity"), plateaus)
    sample, imports = peer(f"flow_lmfit {file} {sampled}"), peer(f"flow_lmfit {file} 0")
    sample.seconds = imports.seconds + (sample.seconds - imports.seconds) * 1000 / sampled
    limits = [fit[2] for fit in json.loads(sample.output)]
    row(f"the same; lmfit, from {sampled} curves", ours, sample, ours.values("zero_shear_viscosity", "high"), limits)


def frequency_sweeps() -> None:
    file = saved(simulated.moduli, 30, 100, cells="%.5g")
    ours, theirs = race(f"frequency-sweep {file} --split-by id --model best", f"moduli_scipy {file}", 1)
    misfits = anura(f"frequency-sweep {file} --split-by id --model power-law", 1).values("rms_residual")
    row("100 frequency sweeps, every law; SciPy", ours, theirs, misfits, [fit[0] for fit in json.loads(theirs.output)])


def adaptive_tracks() -> None:
    file = saved(simulated.darts, 500, 50, cells="%.3f,%.7f,%.7f")
    ours, theirs = race(f"track {file} --split-by id --smoother adaptive", f"splines {file}", 1)
    row("50 adaptive tracks; SciPy", ours, theirs, ours.values("peak_speed"), json.loads(theirs.output))


def forward_models() -> None:
    sweep = 'slope={from="50deg",to="180deg",count=91}'
    for job, (ours, theirs), value in [
        ("`peel`, 1,000 draws", race(f"peel {PEEL}", "peel"), "work_of_adhesion"),
        ("the full pad at 91 slopes", race(f"pad-slip {PAD} --sweep {sweep}", "pad"), "slip_time"),
    ]:
        row(f"{job}; `solve_ivp`", ours, theirs, ours.values(value), json.loads(theirs.output))


def alone() -> None:
    print("\n| job | anura |\n|---|---|")
    for job, arguments in [
        ("one flow curve, with its report", f"flow-curve {saved(simulated.flow, 41)} --out small"),
        ("one full pad", "pad --epsilon 0.1 --initial-fraction 0.6 --relaxed-fraction 0.4 --speed 1 --duration 1"),
        ("an adaptive track of 1,000,000 rows", f"track {saved(simulated.darts, 1_000_000)} --smoother adaptive"),
        (
            "a fractional relaxation of 100,000 rows",
            f"relaxation {saved(simulated.relaxation, 100_000)} --model fractional-kelvin-voigt",
        ),
        ("20,000 rows of 200 animals and 20 days, by group", mixed(20_000, 200, "speed~group+(1|animal)+(1|day)")),
        ("the same, with length, its interaction and a condition", mixed(20_000, 200, FULL_MODEL)),
        *((f"the study `{path.stem}`", f"run {path}") for path in sorted(ROOT.glob("pipelines/*.toml"))),
    ]:
        print(f"| {job} | {anura(arguments)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print("| job | anura | peer | times faster | answers differ by |\n|---|---|---|---|---|")
        for job in [force_map, long_track, flow_curves, frequency_sweeps, adaptive_tracks, forward_models, alone]:
            if any(word in job.__name__ for word in sys.argv[1:] or [""]):
                job()
