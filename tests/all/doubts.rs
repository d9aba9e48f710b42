//! Files that would give a plausible wrong number: each is read rightly, or gets a warning. Its clean twin gets none.

use crate::support::*;
use serde_json::Value;

fn codes(holder: &Value) -> Vec<&str> {
    let warnings = holder["warnings"].as_array().unwrap().iter().filter(|warning| warning["level"] == "warning");
    warnings.map(|warning| warning["code"].as_str().unwrap()).collect()
}

/// A Kelvin–Voigt solid of 100 Pa under 10 Pa, with its strain in percent.
fn creep_in_percent() -> impl Iterator<Item = [f64; 3]> {
    (1..=40).map(f64::from).map(|time| [time, 10.0, 10.0 * (1.0 - (-time / 10.0).exp())])
}

#[test]
fn a_percentage_is_read_however_its_heading_spells_it() {
    let lab = Lab::new();
    for strain in ["Strain %", "strain%", "% Strain", "Percent strain", "Strain (%)", "strain_pct"] {
        lab.table("creep.csv", &format!("Time (s),Stress (Pa),{strain}"), creep_in_percent());
        has(&lab.step("creep creep.csv"), &[("shear_modulus", 100.0)], 1e-6);
    }
    lab.table("creep.csv", "Time (s),Stress (Pa),Strain", creep_in_percent());
    lab.fails("creep creep.csv", &["9.82 %", "982 %"]);
    assert!(codes(&lab.step("creep creep.csv --columns \"strain=Strain [1]\"")).is_empty());
}

#[test]
fn a_name_and_a_row_of_units_must_agree() {
    let lab = Lab::new();
    let track = || (0..9).map(f64::from).map(|time| [time, 2.0 * time]);
    lab.table("track.csv", "time (s),x (mm)\ns,cm", track()).fails("track track.csv", &["`mm`", "`cm`", "column 2"]);
    has(&lab.step("track track.csv --columns \"x=x [mm]\""), &[("mean_speed", 2e-3)], 1e-9);
    has(
        &lab.table("track.csv", "time (s),x (mm)\nsec,mm", track()).step("track track.csv"),
        &[("mean_speed", 2e-3)],
        1e-9,
    );
}

#[test]
fn a_point_that_may_set_off_thousands_is_not_read_in_silence() {
    let lab = Lab::new();
    lab.write("sizes.csv", "Length (mm);Mass (g)\n100;1.000\n200;8.000\n300;27.000\n");
    lab.fails("power-law sizes.csv", &["could be 1 or 1000"]);
    let step = lab.step("power-law sizes.csv --decimal ,");
    has(&step, &[("coefficient", 1000.0)], 1e-6);
    assert!(codes(&step).is_empty());
}

#[test]
fn trials_that_held_are_censored_however_the_table_says_so() {
    let lab = Lab::new();
    let table = |header: &str, times: [&str; 5], [slipped, held]: [&str; 2]| {
        let rows =
            times.iter().enumerate().map(|(row, time)| format!("{time},{}\n", if row < 2 { slipped } else { held }));
        lab.write("slips.csv", format!("{header}\n{}", rows.collect::<String>()))
    };
    let (seconds, clocked) = (["30", "90", "300", "300", "300"], ["0:30", "1:30", "5:00", "5:00", "5:00"]);
    for (header, times, flags) in [
        ("time (s),slipped", seconds, ["1", "0"]),
        ("time (s),censored", seconds, ["0", "1"]),
        ("time (s),Held?", seconds, ["no", "yes"]),
        ("time (s),Fell", seconds, ["Y", "N"]),
        ("time (s),outcome", seconds, ["slipped", "did not slip"]),
        ("Time (mm:ss),slipped", clocked, ["yes", "no"]),
        ("Time (min),slipped", clocked, ["yes", "no"]),
        ("time [min:s],trial", ["0:30", "1:30", ">5:00", ">5:00", ">5:00"], ["a", "b"]),
    ] {
        let step = table(header, times, flags).step("slip-times slips.csv");
        // Survival is 1 to 30 s, 0.8 to 90 s, and 0.6 to the end.
        has(&step, &[("mean_time", 30.0 + 0.8 * 60.0 + 0.6 * 210.0)], 1e-12);
        assert!(step["values"]["slip_time"]["value"].is_null(), "{header}");
    }
    table("time (s),censored", seconds, ["0", "1"])
        .fails("slip-times slips.csv --columns slipped=censored", &["opposite"]);
    table("time,slipped", clocked, ["1", "0"])
        .fails("slip-times slips.csv --columns \"time=time [s]\"", &["min:s or h:min"]);
    let unclear = table("time (s),done", ["30", "90", "200", "250", "300"], ["1", "0"]);
    unclear.fails("slip-times slips.csv", &["`done`", "`duration`"]);
    has(&unclear.step("slip-times slips.csv --duration 10min"), &[("slip_time", 200.0)], 1e-12);
    for (header, times, flags, is_doubted) in [
        ("time (s),notes", seconds, ["", ""], true),
        ("time (s),notes", ["30", "90", "200", "250", "300"], ["", "wet"], false),
    ] {
        assert_eq!(
            warns(&table(header, times, flags).step("slip-times slips.csv"), "censoring"),
            is_doubted,
            "{header}"
        );
    }
}

#[test]
fn a_column_of_specimens_that_sets_nothing_is_reported() {
    let lab = Lab::new();
    let line = "indentation $ROOT/data/tongue/indent-a1.csv $ROOT/data/tongue/indent-a2.csv --probe flat --radius 1mm \
                --specimens s.csv";
    for (table, is_doubted) in [
        ("File name,Probe radius (mm)\nindent-a1,1\nindent-a2,2\n", true),
        ("file,radius (mm)\nindent-a1,1\nindent-a2,\n", true),
        ("file,radius (mm),age (days)\nindent-a1,1,30\nindent-a2,1,40\n", false),
    ] {
        assert_eq!(warns(&lab.write("s.csv", table).step(line), "specimens"), is_doubted, "{table}");
    }
}

#[test]
fn a_lost_point_and_an_unused_frame_rate_are_reported() {
    let (lab, mut noise) = (Lab::new(), noise(1));
    let mut rows: Vec<[f64; 3]> =
        (0..60).map(f64::from).map(|frame| [frame / 30.0, 0.1 + 2e-3 * frame + 1e-5 * noise(), 0.05]).collect();
    lab.table("track.csv", "time (s),x (m),y (m)", rows.iter().copied());
    assert!(!warns(&lab.step("track track.csv --frame-rate 30Hz"), "conflict"));
    assert!(warns(&lab.step("track track.csv --frame-rate 240Hz"), "conflict"));
    assert!(!warns(&lab.step("track track.csv"), "outliers"));
    rows[30][1..].fill(0.0);
    assert!(warns(
        &lab.table("track.csv", "time (s),x (m),y (m)", rows.into_iter()).step("track track.csv"),
        "outliers"
    ));
}

#[test]
fn a_sensor_fault_in_a_pull_is_reported() {
    type Fault = fn(f64, f64) -> f64;
    let cases: [(Fault, &[&str]); 4] = [
        (|_, force| force, &[]),
        (|row, force| if row == 30.0 { 9.0 } else { force }, &["outliers"]),
        (|_, force| force.min(3.5), &["clipped"]),
        (|row, force| force + 0.002 * row, &["drift"]),
    ];
    for (fault, expected) in cases {
        let (lab, mut noise) = (Lab::new(), noise(2));
        let arch = |row: f64| if row < 100.0 { 5.0 * (std::f64::consts::PI * row / 100.0).sin() } else { 0.0 };
        let rows = (0..200).map(f64::from).map(|row| [row / 100.0, fault(row, arch(row) + 0.02 * noise())]);
        assert_eq!(
            codes(
                &lab.table("pull.csv", "displacement (mm),force (mN)", rows).step("pull-off pull.csv --artefacts keep")
            ),
            expected
        );
    }
}

#[test]
fn a_viscosity_that_its_stress_contradicts_is_refused_until_one_is_named() {
    let lab = Lab::new();
    for (unit, is_doubted) in [("Pa", false), ("mPa", true)] {
        let rows = saliva(0.01, 1).map(|[rate, viscosity]| [rate, viscosity, rate * viscosity]);
        lab.table("flow.csv", &format!("{FLOW},stress ({unit})"), rows);
        assert_eq!(lab.run("flow-curve flow.csv").err.contains("error: "), is_doubted);
        let step = lab.step("flow-curve flow.csv --columns viscosity=2");
        assert_eq!(warns(&step, "conflict"), is_doubted);
    }
}

#[test]
fn a_mean_of_unlike_records_and_a_missed_prediction_are_reported() {
    let lab = Lab::new();
    for (factor, is_doubted) in [(1.2, false), (5.0, true)] {
        lab.table("a.csv", FLOW, saliva(0.01, 1)).table(
            "b.csv",
            FLOW,
            saliva(0.01, 2).map(|[rate, viscosity]| [rate, factor * viscosity]),
        );
        assert_eq!(warns(&lab.step("flow-curve a.csv b.csv"), "records-differ"), is_doubted);
    }
    for (viscosity, is_doubted) in [(70, false), (700, true)] {
        lab.study(&format!(
            "[steps.pull]; kind = 'pull-off'; files = '$ROOT/data/tongue/plates-1.txt'; radius = '5.5 mm'; \
             force_offset = '0.02 N'
            [steps.theory]; kind = 'stefan'; fluid = '{viscosity} Pa s'; gap = '0.5 mm'; measured = 'pull'"
        ));
        assert_eq!(warns(&lab.steps()["theory"], "poor-prediction"), is_doubted);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_that_conflict_or_misfit_are_reported() {
    let lab = Lab::new();
    let sphere = "indentation $CORPUS/force/optics11-sphere.txt --radius";
    assert!(
        warns(&lab.step(&format!("{sphere} 44um")), "conflict")
            && !warns(&lab.step(&format!("{sphere} 22um")), "conflict")
    );
    let creep = "creep $CORPUS/rheometer/rheoplus-creep.csv --model";
    assert!(
        warns(&lab.step(&format!("{creep} maxwell")), "poor-fit")
            && warns(&lab.step(&format!("{creep} burgers")), "pattern")
    );
    assert!(!warns(&lab.step("oscillation $CORPUS/force/mach1-sinusoids.txt"), "clipped"));
    lab.fails("flow-curve $CORPUS/rheometer/polymer-frequency.csv", &["`frequency-sweep`"]);
}

const FROG: &str = "--mass 1g --area 1cm2 --drag-coefficient 0";

/// At 500 frames/s: rest, then a half sine of acceleration from 0.1 s to 0.16 s, on a path that bends by `turn` per metre.
fn kick(turn: f64, noise_size: f64) -> impl Iterator<Item = [f64; 3]> {
    let mut noise = noise(3);
    (0..120).map(|frame| f64::from(frame) / 500.0).map(move |time| {
        let (within, rate) = ((time - 0.1).clamp(0.0, 0.06), std::f64::consts::PI / 0.06);
        let way = 0.1 * (within - (rate * within).sin() / rate) + 0.2 * (time - 0.16).max(0.0)
            - (time - 0.16).max(0.0).powi(2);
        [
            time,
            (turn * way).sin() / turn + noise_size * noise(),
            (1.0 - (turn * way).cos()) / turn + noise_size * noise(),
        ]
    })
}

#[test]
fn a_stroke_after_a_rest_starts_with_the_kick_and_its_doubts_are_reported() {
    let lab = Lab::new();
    let thrust = |turn: f64, noise: f64, options: &str| {
        lab.table("kick.csv", "time (s),x (m),y (m)", kick(turn, noise))
            .step(&format!("thrust kick.csv {FROG} {options}"))
    };
    let straight = thrust(1e-3, 2e-6, "");
    assert!((value(&straight, "stroke_start") - 0.1).abs() < 0.005 && codes(&straight).is_empty(), "{straight}");
    let turning = thrust(120.0, 2e-6, "");
    assert!(codes(&turning).is_empty());
    near(value(&turning, "impulse"), value(&straight, "impulse"), 0.03);
    assert_eq!(codes(&thrust(1e-3, 2e-6, "--window 31 --stroke 0.1s..0.16s")), ["smoothing-bias"]);
    assert_eq!(codes(&thrust(1e-3, 3e-5, "--smoother quadratic --stroke 0.1s..0.16s")), ["noisy-peak"]);
}

#[test]
fn a_thrusts_band_is_as_wide_as_the_noise_makes_it_within_the_stroke_and_beside_it() {
    const NOISE: f64 = 2e-6;
    let lab = Lab::new();
    let rows = Vec::from_iter(kick(1e-3, NOISE));
    lab.table("kick.csv", "time (s),x (m),y (m)", rows.iter().copied());
    let options = "--mass 1g --area 1cm2 --drag-coefficient 0 --smoother quadratic --stroke 0.1s..0.16s";
    lab.step(&format!("thrust kick.csv {options} --draws 4000 --out out"));
    let [low, high] = ["low", "high"].map(|side| lab.column("out/tables/thrust.csv", &format!("thrust_{side} [N]")));
    // The seven-point quadratic's second derivative weighs the positions by (5, 0, −3, −4, −3, 0, 5)/42.
    let expected = 2.0 * 1.96 * 1e-3 * NOISE * 84f64.sqrt() / 42.0 / (rows[1][0] - rows[0][0]).powi(2);
    // The noise is estimated from the track itself.
    low.iter().zip(&high).for_each(|(low, high)| near(high - low, expected, 0.25));
    assert_eq!(low.len(), rows.len());
}

/// How many of a step's records hold the truth in their interval.
fn covering(step: &Value, name: &str, truth: f64) -> usize {
    records(step)
        .iter()
        .filter(|record| (part(record, name, "low")..=part(record, name, "high")).contains(&truth))
        .count()
}

#[test]
fn intervals_allow_for_a_peak_among_equals_and_for_a_coarse_sensor() {
    let (lab, mut noise) = (Lab::new(), noise(4));
    let falls: Vec<_> = (0..40 * 60)
        .map(|row| (f64::from(row / 60), f64::from(row % 60) / 30.0))
        .map(|(id, time)| [id, time, 4.9 * time * time + 5e-3 * noise()])
        .collect();
    let step = lab.table("falls.csv", "id,time (s),x (m)", falls.into_iter()).step("track falls.csv --split-by id");
    assert!(covering(&step, "peak_acceleration", 9.8) >= 35);

    let arch = |row: f64| if row < 100.0 { 100.0 * (std::f64::consts::PI * row / 100.0).sin() } else { 0.0 };
    let rows = (0..40 * 200).map(|row| (f64::from(row / 200), f64::from(row % 200)));
    let pulls = rows.map(|(id, row)| [id, row / 100.0, 2.0 * ((arch(row) + 0.6 + 0.2 * noise()) / 2.0).round()]);
    let step =
        lab.table("pulls.csv", "id,displacement (mm),force (mN)", pulls).step("pull-off pulls.csv --split-by id");
    assert!(covering(&step, "work", 0.2e-3 / std::f64::consts::PI) >= 35);
}

#[test]
fn what_a_model_cannot_honour_or_settle_is_said() {
    let lab = Lab::new();
    let plate = "spring-plate --viscosity 60Pas --volume 5mL --stiffness 45N/mm --relaxed-gap 1.3mm --gap 0.8mm \
                 --friction 0.5 --load 0.3N --normal-force";
    assert!(warns(&lab.step(&format!("{plate} -0.61+-0.1N")), "undetermined"));
    assert!(!warns(&lab.step(&format!("{plate} -2+-0.1N")), "undetermined"));

    lab.table("flow.csv", FLOW, saliva(0.01, 1));
    assert!(warns(&lab.step("flow-curve flow.csv --bounds zero_shear_viscosity=1Pas..60Pas"), "at-bound"));
    assert!(!warns(&lab.step("flow-curve flow.csv --bounds zero_shear_viscosity=1Pas..90Pas"), "at-bound"));

    let pad = lab.step("pad --epsilon 0.1 --initial-fraction 0.6 --relaxed-fraction 0.4 --force 0 --duration 100");
    assert!(pad["values"]["stress_zero_time"]["value"].is_null());
    lab.fails(&format!("trajectory {FROG} --thrust 2mN --duration 1s --thrust-delay 0.5s"), &["thrust_delay"]);
    lab.fails("curve flow.csv --formula a*exp(-b*t)", &["uses no column"]);
    lab.fails("curve flow.csv --formula a*e^(-b*x)", &["exp("]);
}

#[test]
fn set_outranks_a_sweep_and_groups_keep_their_predictions_apart() {
    let lab = Lab::new();
    let plate = "kind = 'spring-plate'; viscosity = '60 Pa s'; volume = '5 mL'; stiffness = '45 N/mm'; relaxed_gap = \
                 '1.3 mm'
        gap = '0.8 mm'; friction = 0.5";
    lab.study(&format!(
        "[steps.slips]; kind = 'slip-times'; files = '$LAYOUTS/slip-times.csv'
        [steps.swept]; {plate}; sweep = {{ load = ['1 N', '2 N'] }}
        [steps.held]; {plate}; load = '0.3 N'; measured = 'slips'"
    ));
    let steps = lab.json("run study.toml --set swept.load=0.3N")["steps"].take();
    has(&steps["swept"], &[("slip_time", 34.692)], 1e-4);
    assert!(steps["held"]["values"]["slip_time_ratio"].is_null() && records(&steps["held"]).len() > 1);
}

#[test]
fn units_in_cells_and_a_damaged_first_row_do_not_cost_the_header() {
    let lab = Lab::new();
    for table in [
        "Length (mm),Mass (g)\n10 mm,1\n2 cm,8\n30mm,27 g\n40,64\n",
        "Length,Mass\n10 mm,1 g\n20 mm,8 g\n30 mm,0.027 kg\n",
        "Length;Mass\n1,0 cm;1 g\n2,0 cm;8 g\n3,0 cm;27 g\n",
        "Length (mm),Mass (g)\nmm,-\n10,1\n20,8\n30,27\n",
        "Length (mm),Mass (g)\nabout 5,0.1\n10,1\n20,8\n30,27\n",
    ] {
        let step = lab.write("sizes.csv", table).step("power-law sizes.csv");
        has(&step, &[("coefficient", 1000.0), ("exponent", 3.0)], 1e-6);
        assert_eq!(warns(&step, "rows-dropped"), table.contains("about"), "{table}");
    }
    let step = lab.write("slips.csv", "dose,time\n5 %,30 s\n5 %,1.5 min\n5 %,>300 s\n").step("slip-times slips.csv");
    has(&step, &[("slip_time", 90.0)], 1e-12);
}

#[test]
fn numbers_within_labels_do_not_decide_the_separator_of_specimens() {
    let lab = Lab::new();
    lab.table("a.csv", FLOW, saliva(0.01, 1)).table("b.csv", FLOW, saliva(0.01, 2));
    let step = lab
        .write("s.csv", "file,age\na,day 100\nb,day 200\n")
        .step("flow-curve a.csv b.csv --specimens s.csv --group-by age");
    assert_eq!(step["groups"][1]["name"], "day 200");
}

#[test]
fn too_few_slip_times_for_95_percent_say_so() {
    let lab = Lab::new();
    let warnings = |count: u32| {
        lab.table("slips.csv", "time (s),slipped", (1..=count).map(|trial| [f64::from(10 * trial), 1.0]));
        records(&lab.step("slip-times slips.csv"))[0]["warnings"].to_string()
    };
    assert!(warnings(3).contains("at most 75 %") && !warnings(8).contains("at most"));
}

#[test]
fn a_large_strain_without_a_unit_is_doubted_in_every_test() {
    let lab = Lab::new();
    let hold = (1..60).map(f64::from).map(|time| [time, 50.0 + 50.0 * (-time / 9.0).exp(), 5.0]);
    let sweep = (0..20)
        .map(|row| 0.01 * 1.6f64.powi(row))
        .map(|strain| [strain, 900.0 / (1.0 + (strain / 20.0).powi(2)), 90.0]);
    for (unit, is_doubted) in [("", true), (" (%)", false)] {
        lab.table("hold.csv", &format!("time (s),stress (Pa),strain{unit}"), hold.clone());
        lab.table("sweep.csv", &format!("strain{unit},G' (Pa),G'' (Pa)"), sweep.clone());
        for line in ["relaxation hold.csv", "amplitude-sweep sweep.csv"] {
            assert_eq!(lab.run(line).err.contains("has no unit"), is_doubted, "{line}");
            assert_eq!(lab.run(line).status, i32::from(is_doubted), "{line}");
        }
    }
}
