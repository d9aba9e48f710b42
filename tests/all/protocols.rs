//! Each kind fits only the rows of its own test, and says which those were.

use crate::support::*;
use serde_json::json;

const PUNCH: &str = "--probe flat --radius 1.5mm";

#[test]
fn a_sweep_is_known_by_its_rate_whatever_the_stress_does() {
    let lab = Lab::new();
    all_near(
        &lab.step("flow-curve $CASES/granular-gels.csv --model power-law"),
        "consistency",
        &[623.6, 779.5, 1146.0, 1421.0],
        0.04,
    );
    let broken = lab.step("flow-curve $CASES/injectable-gel.csv --model power-law --artefacts keep");
    all_near(&broken, "consistency", &[306.6], 0.05);
    assert!(warns(&broken, "poor-fit"));
    let ramp = lab.step("flow-curve $CASES/long-ramp.txt --model herschel-bulkley");
    has(&ramp, &[("yield_stress", 18.0), ("power_law_index", 0.7)], 0.02);
    assert!(ramp["records"][0]["used"]["rows"] == 600 && !warns(&ramp, "rows-dropped"));
}

#[test]
fn inspect_lists_the_phases() {
    let made = [("time-sweep", 20), ("frequency-sweep", 16), ("amplitude-sweep", 19), ("flow-sweep", 28)];
    assert_eq!(phases("$CASES/injectable-gel.csv"), made.map(|(name, rows)| (name.to_string(), rows)));
    let text = Lab::new().run("inspect $CASES/clay-1.csv").out;
    assert!(text.contains("steady-shear") && text.contains("the shear rate is swept"), "{text}");
}

#[test]
fn another_test_is_refused_with_what_the_file_holds() {
    let lab = Lab::new();
    lab.fails("creep $CASES/haake-gel.csv", &["amplitude-sweep"]);
    lab.fails("creep $CASES/step-strain.csv", &["hold", "relaxation"]);
    lab.fails("creep $CASES/kinexus-gel.csv", &["steady-shear", "flow-curve"]);
    lab.fails("flow-curve $CASES/trios-adhesive.txt", &["1 creep", "`creep`", "`phase`"]);
    lab.fails("pull-off $CASES/approach-only.csv", &["1 load", "`indentation`"]);
    lab.fails("flow-curve $CASES/clay-1.csv --phase 9", &["picks nothing", "3 flow-sweep"]);
    lab.fails("flow-curve $CASES/clay-1.csv --phase flow-swep", &["flow-sweep"]);
}

#[test]
fn holds_and_calibrations_beside_a_sweep_are_no_records() {
    let lab = Lab::new();
    all_near(&lab.step("flow-curve $CASES/trios-microgel.txt --model herschel-bulkley"), "yield_stress", &[9.0], 0.02);
    all_near(&lab.step("flow-curve $CASES/oil-and-air.csv --model newtonian"), "viscosity", &[0.085], 0.01);
}

#[test]
fn table_and_phase_overrule_the_protocol_with_a_warning() {
    let lab = Lab::new();
    for choice in ["oil-and-air.csv --table 1", "clay-1.csv --phase steady-shear"] {
        assert!(really_warns(&lab.step(&format!("flow-curve $CASES/{choice} --model newtonian")), "conflict"));
    }
    let down = lab.step("flow-curve $CASES/clay-1.csv --model herschel-bulkley --phase 3 --out out");
    all_near(&down, "yield_stress", &[30.0], 0.02);
    assert!(down["records"][0]["used"]["phases"] == json!([3]) && !warns(&down, "conflict"));
    assert!(lab.read("out/figures/flow-curve.used.svg").contains("steady-shear"));
    let after = lab.step("flow-curve $CASES/syrup.txt --model newtonian --table after");
    all_near(&after, "viscosity", &[1.5], 0.01);
    lab.fails("flow-curve $CASES/syrup.txt --table heat", &["part of several names"]);
    assert_eq!(lab.step("series $CASES/clay-1.csv --phase 1")["records"][0]["used"]["rows"], 12);
}

#[test]
fn a_title_yields_to_the_channels_with_a_warning() {
    let lab = Lab::new();
    lab.table("typed.csv", &format!("Stress relaxation\n{FLOW}"), saliva(0.01, 1));
    assert!(really_warns(&lab.step("flow-curve typed.csv"), "conflict"));
}

#[test]
fn sweeps_at_other_temperatures_or_the_other_way_are_no_replicates() {
    let (lab, baths) = (Lab::new(), "frequency-sweep $CASES/micelles-four-baths.csv --model maxwell");
    let step = lab.step(baths);
    all_near(&step, "series_viscosity", &[50.0, 58.0, 72.0, 96.0], 0.03);
    assert!(warns(&step, "records-differ") && step["values"]["series_viscosity"].is_null());
    assert_eq!(step["groups"].as_array().unwrap().len(), 4);
    assert_eq!(record(&step, "25 °C")["labels"]["temperature"], "25 °C");
    for spelling in ["temperature", "Temperature"] {
        let grouped = lab.step(&format!("{baths} --group-by {spelling}"));
        assert!(grouped["groups"].as_array().unwrap().len() == 4 && !warns(&grouped, "records-differ"));
    }
    let clay = "flow-curve $CASES/clay-1.csv --model herschel-bulkley";
    assert!(lab.run(clay).err.contains("differ in direction"));
    let grouped = lab.step(&format!("{clay} --group-by direction"));
    has(record(&grouped, "up"), &[("yield_stress", 38.4)], 0.02);
    assert_eq!(grouped["groups"][1]["name"], "down");
}

#[test]
fn a_ladder_of_holds_gives_its_settled_points() {
    let step = Lab::new().step("flow-curve $CASES/cement-ladder.csv --model herschel-bulkley");
    has(&step, &[("yield_stress", 12.0), ("consistency", 2.1), ("power_law_index", 0.6)], 0.025);
}

#[test]
fn creep_counts_time_and_strain_from_its_own_start() {
    let lab = Lab::new();
    has(&lab.step("creep $CASES/trios-two-clocks.txt"), &[("retardation_time", 4.0), ("shear_modulus", 250.0)], 0.01);
    let rest = (1..=30).map(|row| [100.0 + f64::from(row), 0.0, 3.0]);
    let creep = (1..=40).map(f64::from).map(|time| [130.0 + time, 5.0, 3.0 + 0.02 * (1.0 - (-time / 8.0).exp())]);
    lab.table("late.csv", "Time (s),Stress (Pa),Strain (1)", rest.chain(creep));
    has(&lab.step("creep late.csv"), &[("retardation_time", 8.0), ("shear_modulus", 250.0)], 1e-4);
}

#[test]
fn a_preload_is_never_the_adhesion() {
    let lab = Lab::new();
    for choice in ["", "--table 3"] {
        let step = lab.step(&format!("pull-off $CASES/tack-preload.csv {choice}"));
        all_near(&step, "peak_force", &[0.12], 0.05);
        has(&step, &[("work", 1.292e-4)], 0.05);
    }
    assert!(value(&lab.step("pull-off $CASES/tack-dry.csv"), "peak_force").abs() < 0.01);
    has(&lab.step("pull-off $CASES/ringing-start.csv"), &[("work", 1.255e-3)], 0.02);
}

#[test]
fn the_sign_of_tension_is_found_or_asked_for() {
    let lab = Lab::new();
    for choice in ["", "--tension positive"] {
        has(
            &lab.step(&format!("pull-off $CASES/peel-first.csv {choice}")),
            &[("peak_force", 0.31), ("work", 3.177e-4)],
            0.05,
        );
    }
    let decay = (0..200).map(f64::from).map(|step| [0.01 * step, 2.0 * (-step / 15.0).exp()]);
    lab.table("decay.csv", "Disp (mm),Load (N)", decay).fails("pull-off decay.csv", &["`tension`"]);
    has(&lab.step("pull-off decay.csv --tension positive"), &[("peak_force", 2.0), ("work", 3e-4)], 0.01);
    assert_eq!(value(&lab.step("pull-off decay.csv --tension negative"), "peak_force"), 0.0);
}

#[test]
fn a_ramp_is_not_spliced_and_a_contact_search_is_no_specimen() {
    let lab = Lab::new();
    all_near(
        &lab.step(&format!("indentation $CASES/preload-and-steps.csv {PUNCH}")),
        "youngs_modulus",
        &[11_770.0],
        0.04,
    );
    let step = lab.step("indentation $CASES/find-contact.txt --probe sphere --radius 1mm");
    all_near(&step, "youngs_modulus", &[29_700.0], 0.05);
    assert_eq!(step["records"][0]["used"]["tables"], json!(["Stress Relaxation"]));
    let zeroed = lab.step("indentation $CASES/zeroed-curve.csv --probe sphere --radius 5um --fix contact_point=0");
    has(&zeroed, &[("youngs_modulus", 2500.0)], 0.02);
    assert!(!warns(&zeroed, "undetermined"));
}

/// Presses to each depth in millimetres and back, against each stiffness in N/m.
fn presses(lab: &Lab, cycles: &[(f64, f64)]) {
    let mut noise = noise(3);
    let rows = cycles.iter().flat_map(|&(depth, stiffness)| {
        (1..=200)
            .map(move |step| -0.2 + (depth + 0.2) * f64::from(step.min(200 - step)) / 100.0)
            .map(move |travel| (travel, stiffness))
    });
    let rows = rows
        .zip(0..)
        .map(|((travel, stiffness), row)| [f64::from(row), travel, stiffness * travel.max(0.0) + 0.02 * noise()]);
    lab.table("presses.csv", "Time (s),Disp (mm),Load (mN)", rows);
}

#[test]
fn cycles_are_counted_at_each_site_and_within_the_range() {
    let (lab, command) = (Lab::new(), format!("indentation presses.csv {PUNCH}"));
    presses(&lab, &[(0.1, 50.0), (1.0, 50.0), (1.0, 60.0), (0.1, 80.0), (1.0, 80.0), (1.0, 90.0)]);
    all_near(&lab.step(&command), "stiffness", &[50.0, 80.0], 0.01);
    assert!(lab.run(&command).err.contains("cycle 1 of 2 is used"));
    all_near(&lab.step(&format!("{command} --cycle 2")), "stiffness", &[60.0, 90.0], 0.01);
    let all = lab.step(&format!("{command} --cycle all"));
    has(record(&all, "site 2 cycle 1"), &[("stiffness", 80.0)], 0.01);
    assert!(records(&all).len() == 4 && really_warns(&all, "records-differ"));
    lab.fails(&format!("{command} --cycle 3"), &["only 2 cycles"]);
    presses(&lab, &[(1.0, 50.0), (1.0, 60.0), (1.0, 75.0)]);
    all_near(&lab.step(&format!("{command} --range \"time=200 s..600 s\"")), "stiffness", &[60.0], 0.01);
}

#[test]
fn a_transient_is_no_frequency() {
    let step = Lab::new().step("oscillation $CASES/approach-then-sines.csv");
    all_near(&step, "frequency", &[0.5, 1.0], 0.02);
    has(&step, &[("stiffness", 160.0)], 0.02);
}

#[test]
fn columns_of_specimens_named_as_the_new_options_stay_labels() {
    let lab = Lab::new();
    lab.write("specimens.csv", "file,cycle,phase,tension\ntack-preload.csv,7,larva,high\n");
    let step = lab.step("pull-off $CASES/tack-preload.csv --specimens specimens.csv");
    assert_eq!(step["records"][0]["labels"], json!({ "cycle": "7", "phase": "larva", "tension": "high" }));
}

#[test]
fn init_drafts_a_step_for_each_test() {
    let kinds = |file: &str| -> Vec<String> {
        let study = Lab::new().run(&format!("init $CASES/{file}")).out;
        study.lines().filter_map(|line| Some(line.strip_prefix("kind = ")?.trim_matches('"').into())).collect()
    };
    assert_eq!(kinds("injectable-gel.csv"), ["frequency-sweep", "amplitude-sweep", "flow-curve"]);
    assert_eq!(kinds("tack-preload.csv"), ["pull-off"]);
    assert_eq!(kinds("approach-then-sines.csv"), ["oscillation"]);
}

#[test]
fn a_ladder_stays_whole_while_its_bath_wobbles() {
    let lab = Lab::new();
    let row = |row: u32| {
        let rate = 2f64.powi(row as i32 / 20);
        [f64::from(row), rate, 3.0 * rate, 25.24 + 0.02 * f64::from(row / 20 % 2)]
    };
    lab.table("ladder.csv", "Time (s),Shear rate (1/s),Stress (Pa),Temperature (°C)", (0..120).map(row));
    has(&lab.step("flow-curve ladder.csv --model newtonian"), &[("viscosity", 3.0)], 1e-9);
}

#[test]
fn a_pause_does_not_slow_a_retraction() {
    let lab = Lab::new();
    let row = |row: u32| {
        let travel = 0.01 * f64::from(row.min(80) + row.saturating_sub(200));
        [0.1 * f64::from(row), travel, 100.0 * travel * (-(travel / 0.8).powi(2)).exp()]
    };
    lab.table("pull.csv", "time (s),displacement (mm),force (mN)", (0..520).map(row));
    has(&lab.step("pull-off pull.csv --tension positive"), &[("speed", 1e-4)], 0.01);
    let halved = (0..520)
        .map(|index| (row(index), index % 2 == 0))
        .map(|([time, travel, force], is_logged)| [time, travel, if is_logged { force } else { f64::NAN }]);
    lab.table("pull.csv", "time (s),displacement (mm),force (mN)", halved);
    has(&lab.step("pull-off pull.csv --tension positive"), &[("speed", 1e-4)], 0.01);
}

#[test]
fn a_densely_logged_ramp_is_one_sweep() {
    let lab = Lab::new();
    let row = |row: f64| [row, 0.01 * (row / 500.0).exp(), 3.0 * (row / 1000.0).exp()];
    lab.table("ramp.csv", "Time (s),Shear rate (1/s),Stress (Pa)", (0..5000).map(f64::from).map(row));
    has(&lab.step("flow-curve ramp.csv --model power-law"), &[("power_law_index", 0.5)], 1e-9);
}
