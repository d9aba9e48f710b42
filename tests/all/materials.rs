//! Any law in any test, and one test predicted from another.

use crate::support::*;
use std::f64::consts::FRAC_PI_2;

const PUNCH: &str = "--probe flat --radius 2mm";
const GUM: &str = r#"[steps.sweep]; kind = "frequency-sweep"; files = "$CASES/gum-frequency.csv"; model = "power-law""#;

fn is_null(holder: &serde_json::Value, name: &str) -> bool {
    holder["values"][name]["value"].is_null() && holder["values"][name]["note"].is_string()
}

#[test]
fn sweeps_give_their_fractional_laws_and_their_own_values() {
    let lab = Lab::new();
    let gum = lab.step("frequency-sweep $CASES/gum-frequency.csv --model power-law --at 1Hz");
    has(&gum, &[("firmness", 45.0), ("exponent", 0.22)], 0.02);
    has(&gum, &[("storage_modulus", 63.44), ("loss_modulus", 22.84), ("loss_tangent", 0.36)], 0.04);
    assert!(is_null(&gum, "crossover_frequency") && is_null(&gum, "longest_relaxation_time"));
    assert!(is_null(&lab.step("frequency-sweep $CASES/gum-frequency.csv --at 1MHz"), "storage_modulus"));
    let network = lab.step("frequency-sweep $CASES/network-frequency.csv --model fractional-maxwell");
    has(&network, &[("firmness", 5000.0), ("second_firmness", 900.0), ("crossover_frequency", 1.226)], 0.04);
    near(value(&network, "exponent"), 0.08, 0.12);
    near(value(&network, "second_exponent"), 0.92, 0.01);
}

#[test]
fn best_takes_the_law_that_made_the_data() {
    let lab = Lab::new();
    for (file, law) in [("gum-frequency", "power-law"), ("network-frequency", "fractional-maxwell")] {
        assert_eq!(lab.step(&format!("frequency-sweep $CASES/{file}.csv --model best"))["records"][0]["model"], law);
    }
    let creep = lab.step("creep $CASES/weak-gel-creep.csv --model best");
    assert!(value(&creep, "rms_residual") < 0.0040, "Burgers leaves 0.0039, and the standard solid 0.0093");
}

#[test]
fn a_poor_fit_names_the_law_that_does_better() {
    let run = Lab::new().run("frequency-sweep $CASES/gum-frequency.csv --model kelvin-voigt");
    assert!(run.err.contains("power-law"), "{}", run.err);
}

#[test]
fn a_rheometers_relaxation_gives_its_modes() {
    let lab = Lab::new();
    let series = lab.step("relaxation $CASES/three-modes.csv --model prony");
    assert_eq!(value(&series, "modes"), 3.0);
    has(&series, &[("time_1", 0.08), ("longest_relaxation_time", 120.0)], 0.06);
    has(&series, &[("modulus_2", 800.0), ("equilibrium_modulus", 300.0), ("instantaneous_modulus", 3050.0)], 0.03);
    assert_eq!(value(&lab.step("relaxation $CASES/three-modes.csv --model prony --modes 2"), "modes"), 2.0);
    let step = lab.step("relaxation $CASES/step-strain.csv --at 20s");
    let at = 1800.0 + 700.0 / std::f64::consts::E;
    has(&step, &[("equilibrium_modulus", 1800.0), ("instantaneous_modulus", 2500.0), ("relaxation_modulus", at)], 0.02);
    has(&step, &[("longest_relaxation_time", 20.0), ("relaxed_share", 0.28)], 0.08);
}

#[test]
fn a_probes_relaxation_counts_its_ramps() {
    let lab = Lab::new();
    let slow = lab.step(&format!("relaxation $CASES/ramp-and-hold.CSV {PUNCH}"));
    has(&slow, &[("youngs_modulus", 3000.0), ("equilibrium_modulus", 1000.0), ("relaxed_share", 0.5088)], 0.03);
    has(&slow, &[("instantaneous_youngs_modulus", 9000.0), ("longest_relaxation_time", 2.0)], 0.05);
    assert!(!warns(&slow, "poor-fit"));
    let sphere = lab.step("relaxation $CASES/sphere-hold.csv --probe sphere --radius 25um --model power-law");
    has(&sphere, &[("firmness", 1500.0), ("exponent", 0.18)], 0.04);
    let stairs = lab.step("relaxation $CASES/staircase.txt --probe plate --radius 3mm --thickness 2mm --model prony");
    all_near(&stairs, "youngs_modulus", &[3e5], 0.03);
    has(&stairs, &[("modes", 2.0), ("instantaneous_youngs_modulus", 1.2e6), ("time_1", 2.5), ("time_2", 22.0)], 0.06);
}

#[test]
fn creep_under_a_punch_gives_the_shear_moduli() {
    let step = Lab::new().step("creep $CASES/held-force.csv --probe flat --radius 2.5mm --model standard-solid");
    has(&step, &[("equilibrium_modulus", 2000.0), ("instantaneous_modulus", 6000.0)], 0.03);
    let first = Vec::from_iter(step["values"].as_object().unwrap().keys().take(3));
    assert_eq!(first, ["equilibrium_modulus", "instantaneous_modulus", "longest_relaxation_time"]);
}

#[test]
fn oscillations_give_moduli_and_a_law() {
    let lab = Lab::new();
    let distorted = lab.step("oscillation $CASES/harmonics.csv");
    has(&distorted, &[("stiffness", 400.0), ("damping", 5.0)], 0.01);
    assert!(part(&distorted, "stiffness", "high") - part(&distorted, "stiffness", "low") < 8.0);
    let sphere = lab.step("oscillation $CASES/sphere-sine.csv --probe sphere --radius 3mm");
    has(&sphere, &[("youngs_modulus", 2e4), ("loss_youngs_modulus", 3000.0), ("loss_tangent", 0.15)], 0.04);
    let law = lab.step(&format!("oscillation $CASES/four-sines.txt {PUNCH} --model standard-solid"));
    has(&law, &[("equilibrium_modulus", 1e3), ("instantaneous_modulus", 3e3), ("longest_relaxation_time", 2.0)], 0.04);
}

#[test]
fn every_probe_gives_youngs_modulus() {
    let lab = Lab::new();
    let flat =
        lab.step("indentation $CASES/thin-flat.csv --probe flat --radius 1mm --thickness 2mm --poisson-ratio 0.45");
    has(&flat, &[("youngs_modulus", 1e4), ("thickness_factor", 1.806)], 0.015);
    let sphere = lab.step("indentation $CASES/thin-sphere.csv --probe sphere --radius 2.5mm --thickness 1mm");
    has(&sphere, &[("youngs_modulus", 1e4), ("thickness_factor", 2.156)], 0.02);
    let disc = lab.step("indentation $CASES/disc-crushed.csv --probe plate --radius 4mm --thickness 2mm");
    has(&disc, &[("youngs_modulus", 2.5e4)], 0.03);
    has(&disc, &[("contact_point", 2e-3)], 0.005);
    has(&lab.step("indentation $CASES/cone.csv --probe cone --half-angle 20deg"), &[("youngs_modulus", 8000.0)], 0.04);
    lab.fails("indentation $CASES/cone.csv --probe cone", &["half"]);
}

#[test]
fn an_amplitude_sweep_gives_its_limits() {
    let step = Lab::new().step("amplitude-sweep $CASES/haake-gel.csv");
    has(&step, &[("plateau_modulus", 2400.0)], 0.025);
    has(&step, &[("limit_strain", 0.03175), ("limit_stress", 73.07), ("flow_strain", 0.5434)], 0.2);
    has(&step, &[("flow_stress", 310.0)], 0.1);
}

#[test]
fn chocolate_follows_casson() {
    let step = Lab::new().step("flow-curve $CASES/chocolate.csv --model casson --at 40/s");
    has(&step, &[("yield_stress", 8.0), ("plastic_viscosity", 1.6), ("viscosity_at", 2.931)], 0.02);
}

#[test]
fn one_test_predicts_another_with_an_interval() {
    let steps = Lab::new()
        .study(&format!(
            r#"{GUM}
            [steps.held]; kind = "creep"; files = "$CASES/gum-creep.csv"; model = "power-law"
            [steps.creep]; kind = "response"; material = "sweep"; measured = "held"
            [steps.hold]; kind = "relaxation"; files = "$CASES/ramp-and-hold.CSV"; probe = "flat"; radius = "2 mm"
            [steps.sines]; kind = "oscillation"; files = "$CASES/four-sines.txt"; probe = "flat"; radius = "2 mm"
            [steps.transfer]; kind = "response"; material = "hold"; measured = "sines""#
        ))
        .steps();
    has(&steps["held"], &[("firmness", 45.0)], 0.02);
    has(&steps["creep"], &[("median_ratio", 1.0)], 0.03);
    assert!(part(&steps["creep"], "median_ratio", "low") < value(&steps["creep"], "median_ratio"));
    has(&steps["transfer"], &[("median_ratio", 1.0)], 0.05);
}

#[test]
fn a_typed_law_gives_its_closed_forms() {
    let lab = Lab::new();
    let law = r#"response --material model=power-law --material "firmness=45 Pa s^α" --material exponent=0.5"#;
    let gamma_of_half = std::f64::consts::PI.sqrt();
    for (test, last) in [
        ("creep --from 1s --to 100s", 10.0 / (45.0 * 0.5 * gamma_of_half)),
        ("relaxation --from 1s --to 100s", 4.5 / gamma_of_half),
        ("frequency-sweep --from 1rad/s --to 100rad/s", 450.0 * (0.5 * FRAC_PI_2).cos()),
    ] {
        has(&lab.step(&format!("{law} --test {test}")), &[("last_value", last)], 1e-5);
    }
}

#[test]
fn a_law_used_beyond_its_data_says_so() {
    let asked = |to: &str| {
        let step =
            format!(r#"[steps.a]; kind = "response"; material = "sweep"; test = "creep"; from = "0.1 s"; to = "{to}""#);
        really_warns(&Lab::new().study(&format!("{GUM}\n{step}")).steps()["a"], "extrapolation")
    };
    assert!(asked("1 h") && !asked("1 s"));
}

#[test]
fn a_strike_on_a_material_is_that_on_its_spring_and_dashpot() {
    let (lab, strike) = (Lab::new(), "strike --prey-mass 1g --amplitude 1cm --angular-frequency 75rad/s");
    // A punch of 2 mm on tissue gives k = 8 r G.
    let plain = lab.step(&format!("{strike} --stiffness 16N/m --damping 0.08N.s/m"));
    let law = "--material model=kelvin-voigt --material shear_modulus=1kPa --material viscosity=5Pa.s";
    has(&lab.step(&format!("{strike} {law} --radius 2mm")), &[("peak_force", value(&plain, "peak_force"))], 1e-3);
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_sweep_gives_the_references_and_disagrees_with_its_creep() {
    let (lab, sweep) = (Lab::new(), "$CORPUS/rheometer/rheoplus-frequency.csv");
    let fitted = |law: &str| lab.step(&format!("frequency-sweep {sweep} --model {law}"));
    has(&fitted("kelvin-voigt"), &[("rms_residual", 1.0641)], 1e-3);
    has(&fitted("burgers"), &[("rms_residual", 0.29052)], 1e-3);
    has(&fitted("power-law"), &[("rms_residual", 0.07119), ("firmness", 18.0554), ("exponent", 0.20385)], 1e-3);
    let fractional = fitted("fractional-kelvin-voigt");
    has(&fractional, &[("rms_residual", 0.0524), ("firmness", 18.4359), ("exponent", 0.18949)], 2e-3);
    has(&fractional, &[("second_firmness", 0.04217), ("second_exponent", 1.0)], 2e-3);
    let study = format!(
        r#"[steps.sweep]; kind = "frequency-sweep"; files = "{sweep}"; model = "power-law"
        [steps.held]; kind = "creep"; files = "$CORPUS/rheometer/rheoplus-creep.csv"
        [steps.predicted]; kind = "response"; material = "sweep"; measured = "held""#
    );
    let steps = lab.study(&study).steps();
    assert!(really_warns(&steps["predicted"], "poor-prediction"));
    let column = |step: &str, name: &str| lab.column(&format!("out/tables/{step}.csv"), name);
    let at = |step: &str, time: f64| {
        column(step, "strain")[column(step, "time [s]").iter().position(|found| *found > 0.995 * time).unwrap()]
    };
    near(at("predicted", 1.0) / at("held", 1.0), 0.61, 0.02);
    near(at("predicted", 161.0) / at("held", 161.0), 0.328, 0.02);
}

#[test]
#[ignore = "needs the corpus"]
fn real_records_give_their_model_free_values() {
    let (lab, sphere) = (Lab::new(), "$CORPUS/force/optics11-sphere.txt");
    let columns = r#"--columns "time=1 [s]" --columns "stress=2 [Pa]" --columns strain=3"#;
    all_near(
        &lab.step(&format!("relaxation $CORPUS/force/ramp-hold-release.csv {columns}")),
        "relaxed_share",
        &[0.7956],
        0.03,
    );
    for (law, energy) in [("jkr", 3.866e-4), ("dmt", 2.899e-4)] {
        has(
            &lab.step(&format!("pull-off {sphere} --adhesion {law} --probe-radius 22um")),
            &[("adhesion_energy", energy)],
            0.05,
        );
    }
    has(&lab.step(&format!("indentation {sphere}")), &[("instrument_modulus", 10362.4)], 1e-6);
    let xanthan = lab.step("amplitude-sweep $CORPUS/rheometer/rheoplus-xanthan-amplitude.csv");
    has(&xanthan, &[("plateau_modulus", 29.85)], 0.02);
    has(&xanthan, &[("limit_strain", 0.19)], 0.2);
    assert!(is_null(&xanthan, "flow_strain"));
}

#[test]
fn a_measured_ramp_counts_however_densely_it_is_sampled() {
    // Γ(2 − α) for α = 0.1 and 0.6.
    let terms = [(900.0, 0.1, 0.961_765_8), (300.0, 0.6, 0.887_263_8)];
    let ramp = |time: f64| {
        terms.map(|(size, power, gamma)| size * time.max(0.0).powf(1.0 - power) / gamma).iter().sum::<f64>()
    };
    for count in [3000, 10_000, 200_000] {
        let (lab, mut noise) = (Lab::new(), noise(1));
        let rows = (0..count).map(|row| 100.0 * f64::from(row) / f64::from(count)).map(|time| {
            [time, 0.025 * time.min(2.0) + 2e-6 * noise(), 0.025 * (ramp(time) - ramp(time - 2.0)) + 0.03 * noise()]
        });
        let step = lab
            .table("a.csv", "time (s),strain [1],stress (Pa)", rows)
            .step("relaxation a.csv --model fractional-kelvin-voigt");
        has(
            &step,
            &[("firmness", 900.0), ("exponent", 0.1), ("second_firmness", 300.0), ("second_exponent", 0.6)],
            0.03,
        );
    }
}

#[test]
fn a_load_that_rises_in_a_hold_is_warned_of_and_a_doubled_column_keeps_the_samples_name() {
    let sample = |name: &str, exponent: f64| {
        let row = |point: i32| {
            let time = 1.2f64.powi(point);
            format!("{time}\t1\t{0}\t{0}\n", 30.0 * time.powf(exponent))
        };
        format!(
            "Name:\t{name}\nMeasuring Profile:\n  Strain\t\tgamma = 1 %\n\nTime\tStrain\tShear Stress\tShear Stress\n[s]\t[%]\t[Pa]\t[Pa]\n{}\n",
            (0..40).map(row).collect::<String>()
        )
    };
    let lab = Lab::new();
    let step = lab
        .write("gels.txt", sample("sound", -0.05) + &sample("drying", 0.03))
        .step("relaxation gels.txt --model power-law");
    assert!(!warns(record(&step, "sound"), "drift") && really_warns(record(&step, "drying"), "drift"));
}

#[test]
fn a_range_that_ends_before_a_drift_ends_the_hold_there() {
    let lab = Lab::new();
    let stress = |time: f64| 50.0 + 50.0 * (-time / 9.0).exp() + (time - 100.0).max(0.0);
    lab.table(
        "hold.csv",
        "time (s),stress (Pa),strain (%)",
        (1..200).map(f64::from).map(|time| [time, stress(time), 5.0]),
    );
    let step = lab.step("relaxation hold.csv --range time=['1s','100s']");
    has(&step, &[("relaxed_share", 1.0 - 50.0 / stress(1.0))], 1e-3);
}

#[test]
#[ignore = "needs the corpus"]
fn real_gels_that_never_settle_get_the_power_law() {
    let step = Lab::new().step("relaxation $CORPUS/rheometer/rheoplus-relaxation.txt");
    assert!(records(&step).iter().all(|own| own["model"] == "power-law"));
    has(&records(&step)[0], &[("firmness", 4559.0)], 0.03);
    has(&records(&step)[5], &[("firmness", 4925.0)], 0.03);
}

#[test]
fn a_gel_that_still_relaxes_gets_no_equilibrium_and_one_that_has_settled_does() {
    let (lab, mut noise) = (Lab::new(), noise(3));
    let mut hold = |name: &str, stress: fn(f64) -> f64| {
        let times = (0..60).map(|point| 4.0 * 1.1f64.powi(point));
        let rows = times.map(|time| [time, stress(time) * (1.0 + 0.003 * noise()), 1.0]);
        lab.table(name, "time (s),stress (Pa),strain (%)", rows);
    };
    hold("gel.csv", |time| 48.0 * time.powf(-0.02));
    hold("solid.csv", |time| 42.0 + 5.0 * (-time / 90.0).exp());
    let gel = lab.step("relaxation gel.csv");
    has(&gel, &[("exponent", 0.02), ("firmness", 4800.0)], 0.04);
    assert!(really_warns(&lab.step("relaxation gel.csv --model standard-solid"), "poor-fit"));
    let solid = lab.step("relaxation solid.csv");
    has(&solid, &[("equilibrium_modulus", 4200.0)], 0.005);
    assert!(!warns(&solid, "poor-fit"));
}
