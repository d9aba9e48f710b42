"""Tables in memory, going in and coming out."""

import io
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest

import anuralab

RATES = np.geomspace(0.1, 100, 13)


def fluid(consistency=2.0):
    return {"shear rate [1/s]": RATES, "viscosity [mPa s]": 1e3 * consistency * RATES**-0.4}


@pytest.mark.parametrize(
    "make",
    [dict, pd.DataFrame, pl.DataFrame, lambda table: pd.DataFrame(table).set_index("shear rate [1/s]")],
)
def test_any_table_gives_its_law_and_writes_nothing(make, folder):
    fit = anuralab.flow_curve(make(fluid()), model="power-law")
    assert fit["consistency"].value == pytest.approx(2.0) and fit["power_law_index"].value == pytest.approx(0.6)
    assert list(folder.iterdir()) == []


def test_a_table_gives_the_numbers_of_its_file(steps):
    frame = pd.DataFrame(fluid()) * np.random.default_rng(1).lognormal(0, 0.03, (13, 2))
    frame.iloc[4, 1] = np.nan
    frame.to_csv("fluid.csv", index=False)
    expected = steps("flow-curve", "fluid.csv", "--model", "power-law")["flow-curve"]["values"]["consistency"]
    with_none = {name: [None if np.isnan(cell) else cell for cell in frame[name]] for name in frame}
    for table in (frame, frame.convert_dtypes(), with_none):
        with pytest.warns(anuralab.Caution, match="1 row"):
            found = anuralab.flow_curve(table, model="power-law")["consistency"]
        assert [found.value, found.low, found.high] == pytest.approx(
            [expected[key] for key in ("value", "low", "high")]
        )


def test_units_may_come_from_columns():
    table = dict(zip("ab", fluid().values(), strict=True))
    fit = anuralab.flow_curve(table, model="power-law", columns={"shear_rate": "a [1/s]", "viscosity": "b [mPa s]"})
    assert fit["consistency"].value == pytest.approx(2.0)


@pytest.mark.filterwarnings("ignore:.*flattens")
def test_durations_are_seconds_and_tracker_frames_keep_their_points():
    time = np.arange(40) / 100
    timed = pd.DataFrame({"time": pd.to_timedelta(time, "s"), "x [mm]": 30 * time})
    assert anuralab.track(timed)["mean_speed"].value == pytest.approx(0.03)
    points = {("net", part, axis): speed * time for part, speed in [("nose", 30), ("tail", 3)] for axis in "xy"}
    found = anuralab.track(pd.DataFrame(points), point="nose", frame_rate="100 Hz", scale="1 px/mm")
    assert found["mean_speed"].value == pytest.approx(0.03 * 2**0.5)


def test_named_tables_make_groups_and_labels_stay_text():
    tables = {
        f"{group}{number}": fluid(size + number / 10) for group, size in [("a", 1), ("b", 3)] for number in (1, 2, 3)
    }
    specimens = {"file": ["a*", "b*"], "oil": ["=thin", "thick"]}
    fit = anuralab.flow_curve(tables, model="power-law", specimens=specimens, group_by="oil", control="=thin")
    difference = fit["thick vs =thin"]["consistency_difference"]
    assert difference.value == pytest.approx(2.0) and difference.p < 1e-4
    assert list(fit.table("groups")["record"]) == ["=thin", "thick"]
    with pytest.raises(anuralab.Error, match="Pick one"):
        fit["consistency"]


def test_every_table_equals_its_file(root):
    results = anuralab.run(root / "pipelines/gels.toml")
    assert results.save("out").is_file() and len(results.tables) > 8
    for name in results.tables:
        in_memory = pd.read_csv(io.StringIO(pd.DataFrame(results.table(name)).to_csv(index=False)))
        pd.testing.assert_frame_equal(in_memory, pd.read_csv(f"out/tables/{name}.csv"), check_dtype=False)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"shear rate [1/s]": [1, 2, 3], "viscosity [Pa s]": [1, 2]}, "has 2 rows, but the first has 3"),
        ({"shear rate [1/s]": [], "viscosity [Pa s]": []}, "no row"),
        ({}, "no row"),
        ({"shear rate [1/s]": 1}, "not a sequence"),
        (np.ones((3, 2)), "found ndarray"),
        ({"shear rate [1/s]": RATES, "viscosity": RATES}, "no unit"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(anuralab.Error, match=message):
        anuralab.flow_curve(table)


def test_read_takes_the_options_of_a_step(root):
    path = root / "tests/cases/volts.csv"
    volts = np.loadtxt(path, delimiter=",", skiprows=1, usecols=2)
    (table,) = anuralab.read(path, columns={"force": "Bridge"}, gains={"force": "2 N/V"}, mark={"102..": "other"})
    assert table.units["Bridge"] == "N" and table.columns["Bridge"] == pytest.approx(2 * volts)
    assert [(phase["phase"], phase["first_line"]) for phase in table.phases] == [("load", 2), ("other", 102)]
    assert "tension" in [guess["option"] for guess in table.guesses]
    with pytest.raises(anuralab.Error, match="decimal"):
        anuralab.read(path, decimel=",")


def test_read_gives_a_table_for_each_pixel_and_names_those_that_are_damaged(folder, root):
    with zipfile.ZipFile(root / "tests/cases/reading/piezo-only.jpk-force") as curve:
        parts = {name: curve.read(name) for name in curve.namelist()}
    with zipfile.ZipFile("a.jpk-force-map", "w") as grid:
        grid.writestr("header.properties", "type=force-scan-map")
        for name, content in parts.items():
            if name.startswith("shared-data"):
                grid.writestr(name, content)
                continue
            for pixel in (0, 1, 7):
                grid.writestr(f"index/{pixel}/{name}", b"" if pixel == 1 and name.endswith(".dat") else content)
    with pytest.warns(anuralab.Caution, match="cannot be read: 1.*pixel 1"):
        tables = anuralab.read("a.jpk-force-map")
    (alone,) = anuralab.read(root / "tests/cases/reading/piezo-only.jpk-force")
    assert [table.name for table in tables] == ["pixel 0", "pixel 7"]
    assert np.array_equal(tables[1].columns["Force"], alone.columns["Force"])


def test_read_gives_si_columns_and_phases(folder, root):
    (folder / "pull.csv").write_text("Title\nTime (min);Load (g);Kind\n0;1,5;a\n1;2,5;a\n2;3,5;b\n")
    (table,) = anuralab.read("pull.csv")
    assert table.units == {"Time": "s", "Load": "N", "Kind": ""} and list(table.columns["Kind"]) == ["a", "a", "b"]
    assert table.columns["Time"][1] == 60 and table.columns["Load"][0] == pytest.approx(1.5e-3 * 9.80665)
    path = root / "data/gels/control_gel1_repeat1.txt"
    sweep = anuralab.read(path)[1]
    assert [(phase["phase"], phase["slice"]) for phase in sweep.phases] == [("frequency-sweep", slice(0, 19))]
    again, direct = (anuralab.frequency_sweep(source, model="power-law")["firmness"].value for source in (sweep, path))
    assert again == pytest.approx(direct)


def test_a_model_of_a_table_has_its_terms_by_name():
    # Two groups of two, with means 4 apart and a variance of 2, have F = 8.
    table = pd.DataFrame({"diet": list("aabb"), "force [N]": [1.0, 3.0, 5.0, 7.0]})
    model = anuralab.mixed_model(table, formula="force ~ diet")
    assert model["diet"].keys() == ["f", "df", "denominator_df", "p"]
    assert model["diet"]["f"].value == pytest.approx(8) and model["b vs a"]["mean_difference"].value == pytest.approx(4)
    assert list(model.table("terms")["df"]) == [1]
