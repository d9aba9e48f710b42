"""Times anura and its peers as whole processes on the same simulated files, and checks that they agree.

`compare.py [WORD]...` runs only the races that have one of these words in their names.
With `EARLIER` set to an earlier release's program, it races that too.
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
from timing import ANURA, REPEATS, ROOT, Timing, anura, fastest, once

PEEL = """--fluid zero_shear_viscosity=70Pa.s --fluid infinite_shear_viscosity=1Pa.s --fluid critical_shear_rate=2/s
    --fluid transition_width=2 --fluid power_law_index=0.2 --youngs-modulus 1500+-150Pa --thickness 3.5mm
    --radius 5.5mm --film 0.5mm --speed 2mm/s"""
PAD = """--mass 2g --toes 18 --radius 1.3mm --relaxed-height 10um --roughness 1um --viscosity 1cP --modulus 500kPa
    --permeability 2.5e-15m2 --initial-fraction 0.85 --relaxed-fraction 0.7 --friction 1"""
PEERS = str(ROOT / "benches/peers.py")
SPHERE = "--probe sphere --radius 5um"
BODY = "--mass 0.6g --area 5cm2"
TRACK_CELLS = "%.3f,%.6f,%.6f"
BY_GROUP = "speed~group+(1|animal)+(1|day)"
FULL_MODEL = "speed~length*group+condition+(1|animal)+(1|day)"


def mixed(rows: int, animals: int, formula: str) -> str:
    return f"mixed-model {simulated.crossed(rows, animals, 20)} --formula {formula}"


def peer(arguments: str, repeats: int = REPEATS) -> Timing:
    """A job of `peers.py`, or a script in R."""
    job, *rest = arguments.split()
    script = ROOT / "benches" / job
    start = [shutil.which("Rscript") or "Rscript", str(script)] if job.endswith(".R") else [sys.executable, PEERS, job]
    command = [*start, *rest]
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
    ours, theirs = race(f"indentation {file} --split-by id {SPHERE}", f"force_map {file}")
    row("a force map, 400 × 2,000 rows; nanite", ours, theirs, ours.values("youngs_modulus"), json.loads(theirs.output))


def jpk_map() -> None:
    file = simulated.force_map(600, 2000)
    ours, theirs = race(f"indentation {file} {SPHERE}", f"jpk_map {file}")
    row("a JPK map of 600 pixels; nanite", ours, theirs, ours.values("youngs_modulus"), json.loads(theirs.output))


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
    for job, law in [("1,000 flow curves, the law named", "--model carreau-yasuda"), ("the same, by default", "")]:
        ours, scipy = race(f"flow-curve {file} --split-by id {law}", f"flow_scipy {file}", 2 * REPEATS)
        plateaus = [fit[0] for fit in json.loads(scipy.output)]
        row(f"{job}; SciPy", ours, scipy, ours.values("zero_shear_viscosity"), plateaus)
    sample, imports = peer(f"flow_lmfit {file} {sampled}"), peer(f"flow_lmfit {file} 0")
    sample.seconds = imports.seconds + (sample.seconds - imports.seconds) * 1000 / sampled
    limits = [fit[2] for fit in json.loads(sample.output)]
    row(f"the same; lmfit, from {sampled} curves", ours, sample, ours.values("zero_shear_viscosity", "high"), limits)


def frequency_sweeps() -> None:
    file = saved(simulated.moduli, 30, 100, cells="%.5g")
    ours, theirs = race(f"frequency-sweep {file} --split-by id --model best", f"moduli_scipy {file}", 1)
    misfits = anura(f"frequency-sweep {file} --split-by id --model power-law", 1).values("rms_residual")
    row("100 frequency sweeps, every law; SciPy", ours, theirs, misfits, [fit[0] for fit in json.loads(theirs.output)])


def master_curve() -> None:
    file = simulated.analysed(30, 21)
    ours, theirs = race(f"master-curve {file} --reference 70C --out master", f"master_curve {file} 70 master.csv")
    # The whole span of the shifts, since those near the reference are near zero.
    (first, *_, last), (coldest, *_, hottest) = ours.values("log_shift"), json.loads(theirs.output)
    row("a master curve of 21 sweeps; pyvisco", ours, theirs, [first - last], [coldest - hottest])


def mixed_model() -> None:
    file = simulated.crossed(20_000, 200, 20)
    for job, formula in [("a mixed model of 20,000 rows", BY_GROUP), ("the same, with more terms", FULL_MODEL)]:
        ours, theirs = race(f"mixed-model {file} --formula {formula}", f"mixed.R {file} {formula}")
        row(f"{job}; lmerTest", ours, theirs, ours.values("f", of="terms")[-1:], json.loads(theirs.output)[-1:])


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
        *((f"the study `{path.stem}`", f"run {path}") for path in sorted(ROOT.glob("pipelines/*.toml"))),
    ]:
        print(f"| {job} | {anura(arguments)} |", flush=True)


def earlier_release() -> None:
    if not (earlier := os.environ.get("EARLIER")):
        return
    print("\n| job | anura | the earlier release | times faster | answers differ by |\n|---|---|---|---|---|")
    darts, coasts = saved(simulated.darts, 500, 200), saved(simulated.coast, 200, 200)
    holds = simulated.in_files(simulated.held, 3000, [str(record) for record in range(100)])
    for job, arguments, value in [
        ("`thrust`, 200 records", f"thrust {darts} --split-by id {BODY} --drag-coefficient 0.2", "mean_thrust"),
        ("a joint `drag`, 200 records", f"drag {coasts} --split-by id --joint {BODY}", "drag_coefficient"),
        (
            "a probed `relaxation --model best`, 100 files",
            f"relaxation {holds} --probe sphere --radius 25um --model best",
            "contact_point",
        ),
    ]:
        turns = [
            [anura(f"{arguments} --out {value}-{side}", 1, program) for side, program in enumerate([ANURA, earlier])]
            for _ in range(REPEATS)
        ]
        ours, theirs = (fastest(side) for side in zip(*turns, strict=True))
        row(job, ours, theirs, ours.values(value), theirs.values(value))


RACES = [force_map, jpk_map, long_track, flow_curves, frequency_sweeps, master_curve, mixed_model, adaptive_tracks]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print("| job | anura | peer | times faster | answers differ by |\n|---|---|---|---|---|")
        for job in [*RACES, forward_models, earlier_release, alone]:
            if any(word in job.__name__ for word in sys.argv[1:] or [""]):
                job()
