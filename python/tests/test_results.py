"""Results against the command's, and how faults and interruptions arrive."""

import os
import shutil
import subprocess
import sys

import pytest

import anuralab

PLATES = {"radius": "5 mm", "gap": "0.4 ± 0.01 mm", "speed": "1 mm/s", "travel": "1 mm"}
STUDY = """format = 1
[steps.flow-curve]
kind = "flow-curve"
files = "saliva-*.txt"
joint = true
[steps.stefan]
kind = "stefan"
fluid = "flow-curve"
""" + "".join(f'{key} = "{value}"\n' for key, value in PLATES.items())


@pytest.fixture
def saliva(root, folder):
    for number in (1, 2):
        shutil.copy(root / f"data/tongue/saliva-{number}.txt", folder)
    (folder / "study.toml").write_text(STUDY, encoding="utf-8")
    return anuralab.flow_curve("saliva-*.txt", joint=True)


def test_a_result_as_an_option_gives_the_numbers_of_a_study(saliva, steps):
    expected = steps("run", "study.toml")["stefan"]["values"]["peak_force"]
    study = anuralab.run("study.toml")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    chained = [anuralab.stefan(fluid=fluid, **PLATES)["peak_force"] for fluid in (saliva, study["flow-curve"])]
    for found in (chained[0], study["stefan.peak_force"]):
        assert [found.value, found.low, found.high, found.unit] == [
            expected[key] for key in ("value", "low", "high", "unit")
        ]
    assert chained[1].value == expected["value"] and chained[1].low == pytest.approx(expected["low"], rel=0.05)


def test_earlier_steps_are_not_worked_out_again(saliva):
    files, fits, predictions = anuralab._native.work_done()
    anuralab.stefan(fluid=saliva, **{**PLATES, "speed": "3 mm/s"})
    assert anuralab._native.work_done() == [files, fits, predictions + 1]


def test_specimens_may_be_rows_with_options_of_their_own(root):
    rows = [
        {"file": "two-layers.csv", "mark": {"102..202": "skip"}},
        {"file": "volts.csv", "columns": {"force": "Bridge"}, "gains": {"force": "12.5 mN/V"}},
    ]
    files = [root / "tests/cases" / row["file"] for row in rows]
    ramps = anuralab.indentation(files, specimens=rows, probe="flat", radius="1 mm")
    assert list(ramps.table("values")["youngs_modulus [Pa]"]) == pytest.approx([3000, 3000], rel=0.02)


def test_a_value_as_an_option_carries_its_interval(saliva):
    viscosity = saliva["zero_shear_viscosity"]
    force = anuralab.stefan(fluid=viscosity, **{**PLATES, "gap": "0.4 mm"})["peak_force"]
    assert force.high / force.low == pytest.approx(viscosity.high / viscosity.low, rel=2e-3)


def test_two_results_of_one_kind_stay_apart(saliva):
    fluids = [anuralab.flow_curve(f"saliva-{number}.txt") for number in (1, 2)]
    swept = anuralab.stefan(sweep={"fluid": fluids}, **PLATES, draws=0).table("values")["peak_force [N]"]
    assert list(swept) == [anuralab.stefan(fluid=fluid, **PLATES, draws=0)["peak_force"].value for fluid in fluids]
    assert swept[0] != swept[1]


def test_a_file_that_has_changed_is_not_used_silently(saliva):
    shutil.copy("saliva-1.txt", "saliva-2.txt")
    with pytest.raises(anuralab.Error, match="have changed"):
        anuralab.stefan(fluid=saliva, **PLATES)


def test_errors_have_the_commands_message(command, folder):
    (folder / "bad.csv").write_text("a,b\n1,2\n3,4\n")
    with pytest.raises(anuralab.Error) as raised:
        anuralab.flow_curve("bad.csv")
    # The remedy is in a study's words here, and in flags there.
    lines, printed = str(raised.value).splitlines(), command("flow-curve", "bad.csv").stderr
    assert [line for line in lines if line not in printed] == [
        f'  Set columns = {{ {role} = "NAME [UNIT]" }}' for role in ("shear_rate", "viscosity")
    ]
    with pytest.raises(anuralab.Error, match="Did you mean `model`"):
        anuralab.flow_curve("bad.csv", modle="carreau")


def test_a_failed_record_is_a_warning_at_the_callers_line(saliva, folder):
    (folder / "saliva-3.txt").write_text("nothing")
    with pytest.warns(anuralab.Caution, match="saliva-3") as caught:
        fit = anuralab.flow_curve("saliva-*.txt", model="best")
    assert caught[0].filename == __file__ and fit.warnings[0].code == "failed"
    assert fit["saliva-1"]["zero_shear_viscosity"].value == pytest.approx(70, rel=0.05)
    assert "saliva-1" in fit and "saliva-9" not in fit


def test_overrides_reach_a_study(saliva):
    slow, fast = (
        anuralab.run("study.toml", {"stefan.fluid": "1 Pa s", "stefan.speed": f"{speed} mm/s"}) for speed in (1, 2)
    )
    assert fast["stefan.peak_force"].value == pytest.approx(2 * slow["stefan.peak_force"].value)


def test_a_notebook_gets_figures_and_escaped_text():
    table = {"shear rate [1/s]": [1, 10, 100], "viscosity [Pa s]": [2, 2.01, 1.99]}
    other = {**table, "viscosity [Pa s]": [2.1, 2.11, 2.09]}
    html = anuralab.flow_curve({"<script>": table, "b": other}, model="newtonian")._repr_html_()
    assert "<svg" in html and "viscosity" in html and "&lt;script&gt;" in html and "<script" not in html


def test_ctrl_c_stops_long_work_that_does_not_hold_the_interpreter():
    # Only a thread that runs meanwhile can send the signal. The work would take far longer than the timeout.
    script = """
import signal, threading, time, anuralab
threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
try:
    anuralab.stefan(fluid="1 ± 0.1 Pa s", radius="5 mm", gap="0.4 mm", travel="1 mm", draws=100_000,
                    sweep={"speed": {"from": "1 mm/s", "to": "9 mm/s", "count": 199}})
except KeyboardInterrupt:
    while True:
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.01:
            break
    print("stopped")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("stopped\n", "")
