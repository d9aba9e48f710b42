//! What real instruments do to a protocol does not change which rows are fitted.

use crate::support::*;

#[test]
fn a_hold_starts_where_its_ramp_ends_though_the_crosshead_settles() {
    let hold = Lab::new()
        .step("relaxation $CASES/hold-settles.csv --probe plate --area 1mm^2 --thickness 12mm --model standard-solid");
    has(&hold, &[("relaxed_share", 0.49), ("youngs_modulus", 21.6e6)], 0.02);
}

#[test]
fn a_light_first_step_is_in_contact() {
    let steps = Lab::new().step("relaxation $CASES/stiffening-steps.csv --probe sphere --radius 2.5mm");
    assert!(value(&records(&steps)[0], "contact_point") > -4e-4);
}

#[test]
fn steps_are_found_under_a_count_that_flickers() {
    let plate = "--probe plate --radius 0.5mm --thickness 80um";
    let steps = Lab::new().step(&format!("relaxation $CASES/flickering-steps.csv {plate} --model standard-solid"));
    has(&steps, &[("youngs_modulus", 12e3)], 0.15);
}

#[test]
fn a_stretch_to_a_break_and_two_bites_are_loads() {
    let lab = Lab::new();
    let fibre = lab.step("indentation $CASES/break-below-tare.csv --probe plate --area 2mm^2 --thickness 20mm");
    has(&fibre, &[("youngs_modulus", 30e6)], 0.02);
    assert_eq!(phases("$CASES/break-below-tare.csv").last().unwrap().0, "load");
    let bitten = lab.step("indentation $CASES/two-bites.txt --probe plate --radius 5mm --thickness 10mm");
    has(&bitten, &[("youngs_modulus", 50e3)], 0.05);
    assert_eq!(phases("$CASES/two-bites.txt").iter().filter(|(name, _)| name == "load").count(), 2);
}

#[test]
fn a_held_force_is_creep_with_its_recovery() {
    let lab = Lab::new();
    let clamp = lab.step("creep $CASES/force-clamp.jpk-force --probe sphere --radius 10um --model power-law");
    has(&clamp, &[("firmness", 400.0), ("exponent", 0.2)], 0.05);
    let punch = lab.step("creep $CASES/recovery-under-a-probe.csv --probe flat --radius 1mm --model standard-solid");
    all_near(&punch, "shear_modulus", &[1000.0], 0.02);
}

#[test]
fn creep_starts_with_its_load() {
    let lab = Lab::new();
    let late = lab.step("creep $CASES/creep-late-clock.csv --model kelvin-voigt");
    has(&late, &[("retardation_time", 120.0)], 0.02);
    assert!(!warns(&late, "poor-fit"));
    let typed = lab.step("creep $CASES/creep-two-zeros.csv --model standard-solid");
    has(&typed, &[("instantaneous_modulus", 400.0), ("retardation_time", 0.8)], 0.03);
    has(&lab.step("creep $CASES/compliance-and-recovery.csv --model maxwell"), &[("series_viscosity", 1.8)], 0.03);
}

#[test]
fn intervals_of_creep_are_joined_by_the_columns_that_were_named() {
    let (lab, crept) = (Lab::new(), |time: f64| 0.1 * (1.0 - (-time.max(0.0) / 4.0).exp()));
    let interval = |first: u32, stress: f64| {
        let row = |time: f64| format!("{time},{stress},{}\n", crept(time) - crept(time - 10.0));
        let rows: String = (first + 1..=first + 50).map(|row| 0.2 * f64::from(row)).map(row).collect();
        format!("A,B,C\n{rows}\n")
    };
    lab.write("gum.csv", format!("Name:,gum\nInterval:,1\n{}Interval:,2\n{}", interval(0, 10.0), interval(50, 0.0)));
    let named = r#"--columns "time=A [s]" --columns "stress=B [Pa]" --columns "strain=C [1]""#;
    let gum = lab.step(&format!("creep gum.csv {named} --model kelvin-voigt"));
    all_near(&gum, "retardation_time", &[4.0], 0.01);
    assert_eq!(gum["records"][0]["used"]["rows"], 100);
}

#[test]
fn a_sweep_is_cut_by_its_samples_and_not_by_close_rates() {
    let lab = Lab::new();
    let close = lab.step("flow-curve $CASES/close-rates.csv --model power-law");
    all_near(&close, "power_law_index", &[0.4], 0.04);
    assert_eq!(close["records"][0]["used"]["rows"], 38);
    let two = lab.step("flow-curve $CASES/samples-in-a-column.csv --model power-law");
    all_near(&two, "power_law_index", &[0.25; 2], 0.04);
    assert_eq!(Vec::from_iter(records(&two).iter().map(|record| &record["used"]["rows"])), [16, 15]);
}

#[test]
fn a_sheet_named_in_air_counts_if_it_feels_a_sample() {
    let pads = Lab::new().step("indentation $CASES/sheet-named-in-air.xlsx --probe flat --radius 1mm");
    all_near(&pads, "youngs_modulus", &[750.0, 3000.0], 0.02);
}

#[test]
fn cycle_picks_a_hold_in_shear() {
    let second = Lab::new().step("relaxation $CASES/cycle-in-shear.csv --cycle 2 --model standard-solid");
    all_near(&second, "equilibrium_modulus", &[700.0], 0.03);
}

#[test]
fn a_trajectory_is_not_fitted_across_a_leap_of_the_tracker() {
    let lab = Lab::new();
    lab.study(
        "[steps.coast]; kind = 'track'; files = '$CASES/trajectory-across-a-leap.csv'; [steps.model]; kind = 'trajectory'; \
         measured = 'coast'; mass = '6 g'; area = '5 cm2'; drag_coefficient = 0.3; calibrate = ['drag_coefficient']",
    );
    has(&lab.steps()["model"], &[("drag_coefficient", 0.2)], 0.05);
}

#[test]
fn creep_under_a_probe_takes_its_zero_from_the_rest_and_not_from_the_first_reading() {
    let clamp = Lab::new().step("creep $CASES/force-clamp.jpk-force --probe sphere --radius 10um --model power-law");
    for (name, truth) in [("firmness", 400.0), ("exponent", 0.2)] {
        assert!((part(&clamp, name, "low")..part(&clamp, name, "high")).contains(&truth), "{name}");
    }
}

#[test]
fn creep_under_a_probe_keeps_its_instant_response_when_the_ramp_is_not_fitted() {
    let (lab, mut noise) = (Lab::new(), noise(2));
    // Springs of 80 N/m, one of them with a dashpot, under 40 mN that comes on from 2 s to 2.1 s.
    let ramp = |time: f64| time.max(0.0) / 40.0 - 3.0 / 80.0 * -(-time.max(0.0) / 3.0).exp_m1();
    let rows = (0..1000).map(|row| 0.02 * f64::from(row)).map(|time| {
        let depth = 400.0 * (ramp(time - 2.0) - ramp(time - 2.1));
        [time, depth + 1e-5 * noise(), 400.0 * (time - 2.0).clamp(0.0, 0.1) + 0.01 * noise()]
    });
    lab.table("weight.csv", "Time (s),Displacement (mm),Force (mN)", rows);
    let creep = "creep weight.csv --probe flat --radius 1mm --model standard-solid";
    for rows in ["", "--range time=2.2s.."] {
        has(
            &lab.step(&format!("{creep} {rows}")),
            &[("equilibrium_modulus", 5e3), ("instantaneous_modulus", 1e4)],
            0.01,
        );
    }
    assert!(warns(&lab.step(&format!("{creep} --mark 103..150=skip")), "assumption"));
}

#[test]
fn a_sphere_s_contact_point_that_runs_away_is_asked_for() {
    let (lab, mut noise) = (Lab::new(), noise(4));
    let rows = (0..600).map(|row| 0.1 * f64::from(row)).map(|time| {
        let (travel, left) = ((time - 2.0).clamp(0.0, 3.0) / 15.0, 0.5 + 0.5 * (-(time - 5.0).max(0.0) / 8.0).exp());
        [time, travel, 12.0 * travel.powf(0.9) * left + 0.01 * noise()]
    });
    lab.table("cartilage.csv", "Time (s),Displacement (mm),Force (mN)", rows);
    lab.fails(
        "relaxation cartilage.csv --probe sphere --radius 0.5mm --model standard-solid",
        &["--fix contact_point="],
    );
}
