"""What a competent researcher would write instead of anura: `peers.py JOB [ARGUMENT]...`.

Each job imports only what it needs, since its imports count in its time.
"""

import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def curves(path: str) -> Iterator[tuple[Array, Array]]:
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    for curve in np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1):
        yield np.log(curve[:, 1]), np.log(curve[:, 2])


def log_viscosity(values: Array, log_rates: Array) -> tuple[Array, Array]:
    """Carreau-Yasuda and its Jacobian, by ln mu0, mu_inf, ln rate_c, a and n."""
    zero, infinite, width, index = np.exp(values[0]), values[1], values[3], values[4]
    reduced = log_rates - values[2]
    softened = np.logaddexp(0, width * reduced)
    share = np.exp(width * reduced - softened)
    thinning = np.exp((index - 1) / width * softened)
    excess = (zero - infinite) * thinning
    by_width = excess * (index - 1) / width * (share * reduced - softened / width)
    slopes = [zero * thinning, 1 - thinning, excess * (1 - index) * share, by_width, excess * softened / width]
    return np.log(infinite + excess), np.array(slopes).T / (infinite + excess)[:, None]


def start(log_rates: Array, logs: Array) -> list[float]:
    return [logs[0], 0.5 * np.exp(logs.min()), log_rates[np.argmax(logs < logs[0] - 0.5)], 2.0, 0.4]


LOWER, UPPER = [-np.inf, 0, -np.inf, 0.1, 0], [np.inf, np.inf, np.inf, 10, 1]


def flow_scipy(path: str) -> object:
    from scipy.optimize import least_squares

    def fit(log_rates: Array, logs: Array) -> list[float]:
        best = least_squares(
            lambda values: log_viscosity(values, log_rates)[0] - logs,
            start(log_rates, logs),
            lambda values: log_viscosity(values, log_rates)[1],
            bounds=(LOWER, UPPER),
        )
        errors = np.sqrt(np.diag(np.linalg.pinv(best.jac.T @ best.jac)) * 2 * best.cost / (len(logs) - 5))
        return [float(np.exp(best.x[0])), *best.x[1:], *errors]

    return [fit(*curve) for curve in curves(path)]


def flow_lmfit(path: str, count: str) -> object:
    import lmfit

    def fit(log_rates: Array, logs: Array) -> list[float]:
        parameters = lmfit.Parameters()
        for name, value, low, high in zip("zican", start(log_rates, logs), LOWER, UPPER, strict=True):
            parameters.add(name, value, min=low, max=high)
        fitter = lmfit.Minimizer(
            lambda now: log_viscosity(np.array([*now.valuesdict().values()]), log_rates)[0] - logs, parameters
        )
        best = fitter.minimize()
        limits = lmfit.conf_interval(fitter, best, sigmas=[0.95])["z"]
        return [float(np.exp(limits[side][1])) for side in (1, 0, 2)]

    return [fit(*curve) for curve in list(curves(path))[: int(count)]]


def moduli_scipy(path: str) -> object:
    """Every law on every sweep, from one start each and with no intervals: the rms of the power law, and the least."""
    from scipy.optimize import least_squares

    def fit(omega: Array, logs: Array) -> list[float]:
        s, level, middle = 1j * omega, logs[: len(omega)].mean(), -np.log(omega).mean()

        def misfit(law: Callable[[Any], Any], start: list[float], exponents: int = 0) -> float:
            def residuals(values: Array) -> Any:
                count = len(values) - exponents
                modulus = law([*np.exp(values[:count]), *values[count:]])
                return np.log(np.concatenate([modulus.real, modulus.imag]) + 1e-300) - logs

            free = len(start) - exponents
            bounds = ([-50] * free + [0] * exponents, [50] * free + [1] * exponents)
            return float(np.sqrt(2 * least_squares(residuals, start, bounds=bounds).cost / len(logs)))

        def prony(values: Any) -> Any:
            return values[0] + sum(g * s * t / (1 + s * t) for g, t in zip(values[1::2], values[2::2], strict=True))

        pair = [level, level + middle]
        found = [
            misfit(lambda v: v[0] * s ** v[1], [level, 0.3], 1),
            misfit(lambda v: v[0] + v[1] * s, pair),
            misfit(lambda v: 1 / (1 / v[0] + 1 / (v[1] * s)), pair),
            misfit(lambda v: 1 / (1 / (v[0] + v[1] * s) + 1 / v[2]), [*pair, level]),
            misfit(lambda v: 1 / (1 / (v[0] + v[1] * s) + 1 / v[2] + 1 / (v[3] * s)), [*pair, *pair]),
            misfit(lambda v: v[0] * s ** v[2] + v[1] * s ** v[3], [level, level - 2, 0.1, 0.8], 2),
            misfit(lambda v: 1 / (1 / (v[0] * s ** v[2]) + 1 / (v[1] * s ** v[3])), [level, level + 2, 0.1, 0.8], 2),
        ]
        scores: list[float] = []
        while len(scores) < 2 or (scores[-1] < scores[-2] and len(scores) < 12):
            times = np.linspace(-np.log(omega.max()), -np.log(omega.min()), len(scores) + 3)[1:-1]
            found.append(misfit(prony, [level - 1, *(value for time in times for value in (level - 1, time))]))
            scores.append(2 * len(logs) * np.log(found[-1]) + (1 + 2 * len(times)) * np.log(len(logs)))
        return [found[0], min(found)]

    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    sweeps = np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1)
    return [fit(sweep[:, 1], np.log(np.concatenate([sweep[:, 2], sweep[:, 3]]))) for sweep in sweeps]


def force_map(path: str) -> object:
    """Each curve's modulus, with its contact point and baseline but no intervals. The tip falls, as nanite expects."""
    import nanite

    def fit(index: int, own: Array) -> float:
        data = {"tip position": -1e-6 * own[:, 1], "force": 1e-9 * own[:, 2], "segment": np.zeros(len(own), np.uint8)}
        metadata = {"path": path, "enum": index, "point count": len(own), "imaging mode": "force-distance"}
        curve = nanite.Indentation(data, metadata)
        start = curve.get_initial_fit_parameters(model_key="hertz_para")
        start["R"].value = 5e-6
        curve.fit_model(model_key="hertz_para", params_initial=start, weight_cp=0)
        return float(curve.fit_properties["params_fitted"]["E"].value)

    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    return [fit(*own) for own in enumerate(np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1))]


def jpk_map(path: str) -> object:
    """The same from the instrument's own file, with the steps of preparation that nanite's manual gives."""
    import nanite

    def fit(curve: Any) -> float:
        curve.apply_preprocessing(["compute_tip_position", "correct_force_offset", "correct_tip_offset"])
        start = curve.get_initial_fit_parameters(model_key="hertz_para")
        start["R"].value = 5e-6
        curve.fit_model(model_key="hertz_para", params_initial=start, weight_cp=0)
        return float(curve.fit_properties["params_fitted"]["E"].value)

    return [fit(curve) for curve in nanite.load_group(path)]


def master_curve(path: str, reference: str, out: str) -> object:
    """The shifts, the master curve as a table, and the constants of WLF."""
    import pyvisco

    sweeps, _, _ = pyvisco.load.user_raw(pyvisco.load.file(path), "freq", "E")
    shifts, _ = pyvisco.master.get_aT(sweeps, float(reference))
    pyvisco.master.get_curve(sweeps, shifts, float(reference)).to_csv(out)
    pyvisco.shift.fit_WLF(float(reference), shifts)
    return list(shifts["log_aT"])


def track(path: str, out: str) -> object:
    """The same table without its standard errors, and no report."""
    import polars as pl
    from scipy.signal import savgol_filter

    rows = pl.read_csv(path)
    columns = {"time": rows[:, 0].to_numpy()}
    step = columns["time"][1] - columns["time"][0]
    for index, name in enumerate("xy", 1):
        for order, prefix in enumerate(["", "v", "a"]):
            columns[prefix + name] = savgol_filter(rows[:, index].to_numpy(), 7, 2, deriv=order, delta=step)
    columns["speed"] = np.hypot(columns["vx"], columns["vy"])
    axis = np.linalg.eigh(np.cov(columns["x"], columns["y"]))[1][:, -1]
    for prefix, name in [("", "displacement"), ("v", "velocity"), ("a", "acceleration")]:
        columns[name] = axis[0] * columns[prefix + "x"] + axis[1] * columns[prefix + "y"]
    pl.DataFrame(columns).write_csv(out)
    return float(columns["speed"].max())


def ends(event: Callable[[float, Array], float]) -> Any:
    setattr(event, "terminal", True)  # noqa: B010
    return event


def peel() -> object:
    """The work of adhesion for 1,000 draws of the modulus, to 1e-6."""
    from scipy.integrate import solve_ivp
    from scipy.optimize import brentq

    thickness, radius, film, cap = 3.5e-3, 5.5e-3, 5e-4, 4.0

    def stress(rate: float) -> float:
        return float(rate * (1 + 69 * (1 + rate * rate / 4) ** -0.4))

    def work(modulus: float) -> float:
        def slope(stretch: float, state: Array) -> list[float]:
            load = modulus * film * stretch / (3 * thickness * max(state[0], 1e-12))
            rate = cap if load >= stress(cap) else brentq(lambda rate: stress(rate) - load, 0, cap)
            return [-0.5 * rate / cap, state[0] ** 2 * stretch]

        path = solve_ivp(slope, (0, 20), [1, 0], events=ends(lambda _, state: state[0]), rtol=1e-7, atol=1e-9)
        return float(modulus * radius**2 / thickness * path.y[1, -1])

    return [work(modulus) for modulus in [1500, *np.random.default_rng(1).normal(1500, 150, 1000)]]


def pad() -> object:
    """The frog's slip time at 91 slopes, by conservative finite volumes, to 1e-5."""
    from scipy.integrate import solve_ivp

    cells, height = 12, 1e-5 * 0.7 / 0.85
    epsilon, scale = height * 1e-18 / (12 * 2.5e-15 * 1.3e-3**2), 12e-3 * 1.3e-3**2 * height / (5e5 * 1e-18)
    load, above = 2e-3 / 18 * 9.80665 / (5e5 * 1.3e-3**2), 1 - np.arange(1, cells) / cells

    def base(state: Array) -> float:
        return float((11 * state[1] - 7 * state[2] + 2 * state[3]) / 6 / state[0])

    def slip(angle: float) -> float:
        def slope(_: float, state: Array) -> Array:
            speed, solid = 8 * (base(state) - 0.7 - load * np.cos(angle) / np.pi), state[1:]
            carried = above * speed / state[0] * (solid[1:] + solid[:-1]) / 2
            flux = np.diff(solid) * cells / (epsilon * state[0] ** 2) - carried
            return np.concatenate([[speed], np.diff(flux, prepend=0, append=0) * cells])

        event = ends(lambda _, state: base(state) - 0.7 - load * np.sin(angle) / np.pi)
        path = solve_ivp(slope, (0, 100), [1] + [0.85] * cells, "BDF", events=event, rtol=1e-10, atol=1e-12)
        return float(scale * path.t[-1])

    return [slip(angle) for angle in np.radians(np.linspace(50, 180, 91))]


def splines(path: str) -> object:
    """Each track's peak speed, by a spline per coordinate that picks its strength by cross-validation."""
    from scipy.interpolate import make_smoothing_spline

    rows, peaks = np.loadtxt(path, delimiter=",", skiprows=1), []
    for own in np.split(rows, np.flatnonzero(np.diff(rows[:, 0])) + 1):
        # In frames, since its search for the strength fails on a fine scale of time.
        frames = np.arange(len(own), dtype=float)
        speeds = [make_smoothing_spline(frames, own[:, column]).derivative()(frames) for column in (2, 3)]
        peaks.append(float(np.hypot(*speeds).max() / (own[1, 1] - own[0, 1])))
    return peaks


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
