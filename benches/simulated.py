"""Simulated experiments of any size. Each gives its header and one record's columns, for so many rows."""

import math
import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = tuple[str, Sequence[Array]]
Experiment = Callable[[int], Record]
random = np.random.default_rng(1)


def noisy(values: Array, size: float) -> Array:
    return values + random.normal(0, size, len(values))


def scattered(values: Array, share: float) -> Array:
    return values * random.lognormal(0, share, len(values))


def flow(rows: int) -> Record:
    zero, bend, index = 10 ** random.uniform(0, 2), 10 ** random.uniform(-0.5, 0.5), random.uniform(0.1, 0.4)
    return carreau(rows, zero, bend, index)


def saliva(rows: int) -> Record:
    """Repeats of one fluid, a few percent apart."""
    return carreau(rows, 70 * random.lognormal(0, 0.05), 2, 0.2)


def carreau(rows: int, zero: float, bend: float, index: float) -> Record:
    rates = np.logspace(-2.5, 40 / 7 - 2.5, rows)
    viscosities = zero * (0.015 + 0.985 * (1 + (rates / bend) ** 2) ** ((index - 1) / 2))
    return "rate (1/s),viscosity (Pa s)", [rates, scattered(viscosities, 0.02)]


def moduli(rows: int) -> Record:
    """A power law, and in half of the sweeps a second one beside it."""
    return power_laws(rows, 10 ** random.uniform(1, 3), random.uniform(0.1, 0.4), 0.05 * float(random.integers(2)))


def gel(rows: int) -> Record:
    """Repeats of one gel, a few percent apart."""
    return power_laws(rows, 100 * random.lognormal(0, 0.05), 0.2, 0.05)


def power_laws(rows: int, firmness: float, exponent: float, share: float) -> Record:
    omega = np.logspace(-1, 29 / 9 - 1, rows)
    modulus = firmness * ((1j * omega) ** exponent + share * (1j * omega) ** 0.9)
    return "omega (rad/s),G' (Pa),G'' (Pa)", [omega, scattered(modulus.real, 0.02), scattered(modulus.imag, 0.02)]


def amplitudes(rows: int) -> Record:
    strains = np.logspace(-4, 0.5, rows)
    both = [2400 / (1 + (strains / 0.2) ** 2), np.full(rows, 240.0)]
    return "strain [1],G' (Pa),G'' (Pa)", [strains, *(scattered(modulus, 0.005) for modulus in both)]


def creep(rows: int) -> Record:
    times = np.linspace(0, 300, rows + 1)[1:]
    strains = noisy(0.07 - 0.05 * np.exp(-times / 50), 5e-4)
    return "time (s),stress (Pa),strain [1]", [times, np.full(rows, 10.0), strains]


def relaxation(rows: int) -> Record:
    """A ramp of 2 s and its hold, on a fractional Kelvin-Voigt solid."""

    def ramp(times: Array) -> Any:
        return sum(c * np.maximum(times, 0) ** (1 - a) / math.gamma(2 - a) for c, a in [(900, 0.1), (300, 0.6)])

    times = np.arange(rows) * 100 / rows
    strains, stresses = noisy(0.025 * np.minimum(times, 2), 2e-6), noisy(0.025 * (ramp(times) - ramp(times - 2)), 0.1)
    return "time (s),strain [1],stress (Pa)", [times, strains, stresses]


def indentation(rows: int) -> Record:
    """A sphere of 5 um pressed into a gel of 2 to 8 kPa, after an approach of about 2 um."""
    travel, contact = np.linspace(0, 3, rows), random.uniform(1.8, 2.2)
    force = 16 / 9 * random.uniform(2, 8) * math.sqrt(5) * np.maximum(travel - contact, 0) ** 1.5
    return "displacement (um),force (nN)", [travel, noisy(force + random.normal(0, 0.2), 0.05)]


def held(rows: int) -> Record:
    """A sphere of 25 um that approaches, presses 4 um in 1 s and is held for 28 s, on a power-law gel."""
    step, firmness, exponent = 30 / rows, 1000 * random.lognormal(0, 0.2), random.uniform(0.1, 0.2)
    times = np.arange(rows) * step
    travel = 4 * np.minimum(times, 2)
    after_ramp = firmness * np.diff((step * np.arange(rows + 1)) ** (1 - exponent)) / (step * math.gamma(2 - exponent))
    pressed = 16 / 3 * math.sqrt(25) * np.maximum(travel - 4, 0) ** 1.5
    force = 1e-3 * np.convolve(np.diff(pressed, prepend=0), after_ramp)[:rows]
    return "time (s),displacement (um),force (nN)", [times, noisy(travel, 1e-3), noisy(force, 0.5)]


def oscillation(rows: int) -> Record:
    times = np.arange(rows) / 160
    sine, cosine = np.sin(4 * np.pi * times), np.cos(4 * np.pi * times)
    return "time (s),displacement (mm),force (mN)", [times, noisy(sine, 2e-3), noisy(4 * sine + 2.9 * cosine, 0.1)]


def pull(rows: int) -> Record:
    stretch = np.linspace(0, 4, rows)
    force = noisy(100 * stretch * np.exp(-((stretch / 1.2) ** 2)), 0.2)
    return "time (s),displacement (mm),force (mN)", [10 * stretch, stretch, force]


def squeezed(rows: int) -> Record:
    """A neo-Hookean disc after an idle approach, which breaks at half its height. Repeats are a few percent apart."""
    gap = np.linspace(2.4, 0.9, rows)
    stretch = np.minimum(gap / 2, 1)
    force = 100 * random.lognormal(0, 0.03) * (stretch**-2 - stretch) * np.where(stretch < 0.5, 0.3, 1)
    return "gap (mm),normal force (mN)", [gap, noisy(20 + force, 0.2)]


def track(rows: int) -> Record:
    times = np.arange(rows) / 1000
    return "time (s),x (m),y (m)", [times, noisy(0.1 * times, 1e-5), noisy(0.05 * np.sin(times), 1e-5)]


def darts(rows: int) -> Record:
    """One dart in every 500 frames."""
    frames = np.arange(rows)
    way = 0.005 * (frames // 500 * 2 + np.tanh((frames % 500 - 250) / 20))
    return "time (s),x (m),y (m)", [frames / 500, noisy(0.8 * way, 1e-5), noisy(0.6 * way, 1e-5)]


def hops(rows: int) -> Record:
    """One hop in every 500 frames, with a push of 50 ms."""
    frames = np.arange(rows)
    pushed, flown = np.clip(frames % 500 / 500 - 0.2, 0, 0.05), np.clip(frames % 500 / 500 - 0.25, 0, 0.4315)
    way = 10 * pushed**2 + flown
    across, up = way + 0.4565 * (frames // 500), 2 * way - 4.903 * flown**2
    return "time (s),x (m),y (m)", [frames / 500, noisy(across, 1e-4), noisy(up, 1e-4)]


def swing(rows: int) -> Record:
    times = np.arange(rows) / 1000
    return "time (s),x (m)", [times, noisy(0.02 * np.sin(75 * times), 1e-4)]


def coast(rows: int) -> Record:
    """For 0.4 s, at C_D = 0.2."""
    times, rate = np.arange(rows) * 0.4 / rows, 0.5 * 998.2 * 5e-4 / 6e-4 * 0.2
    return "time (s),x (m)", [times, noisy(np.log1p(rate * 0.2 * times) / rate, 5e-5)]


def knee(rows: int) -> Record:
    times, still = np.arange(rows) / 500, np.zeros(rows)
    bend = 1.2 + 0.8 * np.sin(10 * np.pi * times)
    points = [still - 10, still, still, still, 10 * np.cos(bend), 10 * np.sin(bend)]
    names = [f"{point}_{axis} (mm)" for point in ("hip", "knee", "ankle") for axis in "xy"]
    return ",".join(["time (s)", *names]), [times, *(noisy(coordinate, 0.02) for coordinate in points)]


def bodies(rows: int) -> Record:
    lengths = random.uniform(10, 60, rows)
    return "x (mm),y (g)", [lengths, scattered(7.5e-5 * lengths**3, 0.07)]


def slips(rows: int) -> Record:
    times = random.exponential(100, rows)
    return "time (s),slipped", [np.minimum(times, 300), (times < 300).astype(int)]


def strikes(rows: int) -> Record:
    return "force (mN)", [scattered(np.full(rows, 100 * random.lognormal(0, 0.2)), 0.1)]


def crossed(rows: int, animals: int, days: int) -> str:
    """Writes a table of trials of animals in two groups, three conditions and shared days, and gives its name."""
    animal, day, condition = (random.integers(count, size=rows) for count in (animals, days, 3))
    length = random.uniform(30, 60, animals)[animal] + random.normal(0, 1, rows)
    effects = random.normal(0, 0.2, animals)[animal] + random.normal(0, 0.1, days)[day]
    speed = 1 + 0.02 * length + 0.1 * (animal % 2) + 0.05 * condition + effects + random.normal(0, 0.2, rows)
    name, header = f"crossed-{rows}-{animals}.csv", "animal,day,group,condition,length (mm),speed (m/s)"
    cells = np.column_stack([animal, day, animal % 2, condition, length, speed])
    np.savetxt(name, cells, "A%d,D%d,G%d,C%d,%.2f,%.4f", header=header, comments="")
    return name


def saved(experiment: Experiment, rows: int, records: int = 1, *, groups: int = 0, cells: str = "%.8g") -> str:
    """Writes a CSV file and gives its name. Several records get a column `id`, and `groups` a column `group`."""
    with open(f"{experiment.__name__}-{rows}-{records}-{groups}.csv", "w") as file:
        for record in range(records):
            header, columns = experiment(rows)
            labels = {"id": record} if records > 1 else {}
            labels |= {"group": record % groups} if groups else {}
            file.write("" if record else ",".join([*labels, header]) + "\n")
            formats = cells if "," in cells else ",".join([cells] * len(columns))
            np.savetxt(file, np.column_stack(columns), "".join(f"{label}," for label in labels.values()) + formats)
        return file.name


def in_files(experiment: Experiment, rows: int, names: Sequence[str]) -> str:
    """Writes a record under each name, and gives their glob."""
    os.mkdir(folder := f"{experiment.__name__}-{len(names)}")
    for name in names:
        os.rename(saved(experiment, rows), f"{folder}/{name}.csv")
    return f"{folder}/*.csv"


def properties(prefix: str, values: Mapping[str, object]) -> str:
    return "".join(f"{prefix}.{key}={value}\n" for key, value in values.items())


# By JPK channel, the volts of a count, and then each calibration's name, factor and unit.
CHANNELS = {
    "vDeflection": (1e-4, [("distance", 5e-8, "m"), ("force", 0.1, "N")]),
    "measuredHeight": (1e-5, [("nominal", 1e-6, "m")]),
    "height": (1e-5, [("nominal", 1e-6, "m"), ("calibrated", 1, "m")]),
}


def calibrations() -> str:
    text = ""
    for number, (step, chain) in enumerate(CHANNELS.values()):
        encoder = {"type": "signedinteger", "scaling.multiplier": step, "scaling.offset": 0}
        text += properties(f"lcd-info.{number}.encoder", encoder)
        key, base = f"lcd-info.{number}.conversion-set", "volts"
        text += properties(key, {"conversions.base": base})
        for slot, factor, unit in chain:
            text += properties(f"{key}.conversion.{slot}", {"name": slot, "base-calibration-slot": base})
            text += properties(f"{key}.conversion.{slot}.scaling", {"multiplier": factor, "offset": 0, "unit": unit})
            base = slot
    return text


def write_pixel(file: zipfile.ZipFile, pixel: int, place: tuple[float, float], travel: Array, force: Array) -> None:
    """An approach and its retraction, from um and nN."""
    file.writestr(f"index/{pixel}/", "")
    header = {"position.x": place[0], "position.y": place[1], "position-index": pixel}
    file.writestr(
        f"index/{pixel}/header.properties", "type=force-scan-series\n" + properties("force-scan-series.header", header)
    )
    for number, (style, way) in enumerate([("extend", 1), ("retract", -1)]):
        folder, key, height = f"index/{pixel}/segments/{number}/", "force-segment-header", -travel - force / 100
        text = properties(key, {"duration": 1, "num-points": len(travel), "approach-id": "simulated"})
        text += properties(key, {"settings.style": style, "time-stamp": "2020-01-01 12:00:00 +0000"})
        text += properties(f"{key}.settings.segment-settings", {"duration": 1, "z-start": 0, "z-end": way * 3e-6})
        text += properties("channel", {f"{name}.lcd-info.*": link for link, name in enumerate(CHANNELS)})
        file.writestr(folder, "")
        file.writestr(f"{folder}segment-header.properties", text)
        volts = [noisy(force, 0.02) / 5, noisy(height, 2e-4), height]
        for (name, (step, _)), own in zip(CHANNELS.items(), volts, strict=True):
            file.writestr(f"{folder}channels/{name}.dat", np.round(own / step)[::way].astype(">i4").tobytes())


def force_map(pixels: int, rows: int) -> str:
    """Writes a JPK map of a gel with a stiff spot and a soft stripe, under a sphere of 5 um, and gives its name."""
    side, name, travel = math.ceil(math.sqrt(pixels)), f"simulated-{pixels}.jpk-force-map", np.linspace(-2, 1, rows)
    grid = {"xcenter": 5e-5, "ycenter": 5e-5, "ulength": 1e-4, "vlength": 1e-4, "ilength": side, "jlength": side}
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        header = "type=force-scan-map\n" + properties("force-scan-map.position-pattern.grid", grid)
        for path, text in [("header.properties", header), ("shared-data/header.properties", calibrations())]:
            file.writestr(path, text)
        file.writestr("index/", "")
        for pixel in range(pixels):
            y, x = ((own + 0.5) / side for own in divmod(pixel, side))
            modulus = (1 if x > 0.8 else 3) + 12 * math.exp(-40 * ((x - 0.3) ** 2 + (y - 0.7) ** 2))
            force = 16 / 9 * modulus * random.lognormal(0, 0.1) * math.sqrt(5) * np.maximum(travel, 0) ** 1.5
            write_pixel(file, pixel, (1e-4 * x, 1e-4 * y), travel, force)
    return name


def temperatures(rows: int, curves: int = 6) -> Record:
    """Sweeps of one polymer from 20 to 120 °C, one after another, over twelve decades in all."""
    celsius, omega = np.repeat(np.linspace(20, 120, curves), rows), np.tile(np.logspace(-1, 2, rows), curves)
    reduced = 1j * omega * 10 ** (-17 * (celsius - 20) / (90 + celsius - 20))
    modulus = 1e4 * reduced**0.1 + 1e6 * reduced**0.5 / (1 + reduced**0.4)
    columns = [celsius, omega, scattered(modulus.real, 0.01), scattered(modulus.imag, 0.01)]
    return "T (°C),omega (rad/s),G' (Pa),G'' (Pa)", columns


def analysed(rows: int, curves: int) -> str:
    """Writes such sweeps as E' and E'' with their units in a second row, as pyvisco reads them, and gives the name."""
    _, (celsius, omega, storage, loss) = temperatures(rows, curves)
    cells = np.column_stack([omega / (2 * np.pi), 3 * storage, 3 * loss, celsius, np.arange(rows * curves) // rows])
    np.savetxt(name := "sweeps.csv", cells, "%.6g", ",", header="f,E_stor,E_loss,T,Set\nHz,Pa,Pa,C,-", comments="")
    return name


def cure(rows: int) -> Record:
    times = np.linspace(5, 1000, rows)
    storage = 2000 / (1 + np.exp((400 - times) / 40))
    moduli = [scattered(storage, 0.01), scattered(2 + 0.05 * storage, 0.01)]
    return "time (s),strain [1],G' (Pa),G'' (Pa)", [times, np.full(rows, 0.01), *moduli]


def healing(rows: int) -> Record:
    """A gel that is broken down in every 20 of 120 rows."""
    since = np.arange(rows) % 120 + 1.0
    storage = np.where(since > 100, 10, 1000 * (1 - np.exp(-since / 10)))
    moduli = [scattered(storage, 0.01), scattered(40 + 0.05 * storage, 0.01)]
    return "time (s),strain [1],G' (Pa),G'' (Pa)", [np.arange(rows) + 1.0, np.where(since > 100, 3, 0.01), *moduli]
