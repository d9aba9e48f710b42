//! With no `model`, a step takes a law that suits its records, or gives only what was measured.

use crate::support::*;

#[test]
fn the_default_law_gives_way_to_one_that_suits_or_is_simpler() {
    let lab = Lab::new();
    for (line, law, expected, within) in [
        ("frequency-sweep $DEFAULTS/liquid-under-default-law.csv", "maxwell", &[("series_viscosity", 25.0)][..], 0.06),
        (
            "flow-curve $DEFAULTS/paste-under-default-law.csv",
            "herschel-bulkley",
            &[("yield_stress", 30.0), ("power_law_index", 0.45)],
            0.05,
        ),
        ("flow-curve $DEFAULTS/oil-under-default-law.csv", "newtonian", &[("viscosity", 0.35)], 0.02),
    ] {
        let step = lab.step(line);
        has(&step, expected, within);
        assert!(step["model"] == law && only_notes(&step, "method"), "{line}: {}", step["warnings"]);
        assert_eq!(step["values"], lab.step(&format!("{line} --model {law}"))["values"], "{line}");
    }
    assert_eq!(lab.table("saliva.csv", FLOW, saliva(0.01, 1)).step("flow-curve saliva.csv")["model"], "carreau-yasuda");
}

#[test]
fn a_solid_of_two_times_takes_a_series_and_one_of_one_time_does_not() {
    let (lab, mut noise) = (Lab::new(), noise(2));
    for (slow, law) in [(300.0, "prony"), (0.0, "standard-solid")] {
        let rows = (0..80).map(|row| 10f64.powf(f64::from(row) / 20.0 - 2.0)).map(|time| {
            [time, (400.0 + 300.0 * (-time / 0.3).exp() + slow * (-time / 8.0).exp()) * (0.005 * noise()).exp()]
        });
        let step = lab.table("gel.csv", "time (s),relaxation modulus (Pa)", rows).step("relaxation gel.csv");
        assert_eq!(step["model"], law);
        has(&step, &[("equilibrium_modulus", 400.0)], 0.01);
    }
}

#[test]
fn a_gel_that_relaxes_for_ever_is_given_no_modulus_at_rest() {
    let (lab, mut noise) = (Lab::new(), noise(5));
    // The standard solid comes within a few percent of it, but it relaxes only by half.
    let rows = (1..=400).map(|row| 0.25 * f64::from(row)).map(|time| [time, 900.0 * time.powf(-0.12) + noise()]);
    let step = lab.table("gel.csv", "time (s),relaxation modulus (Pa)", rows).step("relaxation gel.csv");
    assert_eq!(step["model"], "power-law");
    has(&step, &[("exponent", 0.12)], 0.01);
}

#[test]
fn a_sample_that_does_not_relax_keeps_its_modulus() {
    let is_noted = |seed: &u64| {
        let (lab, mut noise) = (Lab::new(), noise(*seed));
        let rows = (0..100).map(|row| f64::from(row) / 10.0);
        let rows = rows.map(|time| [time, time.min(2.0), 2.0 + 4.0 * (time - 1.0).clamp(0.0, 1.0) + 0.01 * noise()]);
        let step = lab.table("gel.csv", "Time (s),Disp (mm),Load (mN)", rows);
        let step = step.step("relaxation gel.csv --probe flat --radius 1mm");
        let [low, high] = ["low", "high"].map(|end| step["values"]["youngs_modulus"][end].as_f64());
        assert!(!is_withheld(&step, "youngs_modulus") && low < Some(1515.0) && high.is_none_or(|high| high > 1485.0));
        assert_eq!(step["model"], "standard-solid");
        step.to_string().contains("nearly elastic")
    };
    // Noise can pass for a mode that is too fast to be seen.
    assert!((0..6).filter(is_noted).count() >= 4);
}

#[test]
fn a_liquid_that_creeps_has_no_modulus_at_rest() {
    let (lab, mut noise) = (Lab::new(), noise(3));
    let rows = (1..=60).map(f64::from).map(|time| [time, time / 50.0 * (0.005 * noise()).exp()]);
    let lab = lab.table("oil.csv", "time (s),compliance (1/Pa)", rows);
    let step = lab.step("creep oil.csv --model kelvin-voigt");
    has(&step, &[("viscosity", 50.0)], 0.01);
    assert!(part(&step, "equilibrium_modulus", "high") < 0.05, "{}", step["values"]);
}

#[test]
fn a_paste_whose_stress_is_level_at_first_is_one_sweep() {
    let (lab, mut noise) = (Lab::new(), noise(4));
    let rates = (0..41).map(|point| 10f64.powf(f64::from(point) / 7.0 - 4.0));
    let rows = rates.map(|rate| [rate, (30.0 + 0.5 * rate.powf(0.8)) * (0.002 * noise()).exp()]);
    let step = lab.table("paste.csv", "shear rate (1/s),stress (Pa)", rows).step("flow-curve paste.csv");
    has(&step, &[("yield_stress", 30.0), ("power_law_index", 0.8)], 0.01);
    assert_eq!(records(&step)[0]["used"]["rows"], 41);
}

#[test]
fn a_plateau_that_was_not_reached_is_not_supplied_by_another_law() {
    let lab = Lab::new();
    let step = lab.table("saliva.csv", FLOW, saliva(3.0, 1)).step("flow-curve saliva.csv");
    assert!(step["values"]["zero_shear_viscosity"]["high"].is_null(), "{}", step["values"]);
}

/// Weak gels of one firmness, give or take a tenth, whose exponents differ by group.
fn gels(lab: &Lab) -> &Lab {
    let mut noise = noise(1);
    for (group, exponent) in [("a", 0.05), ("b", 0.2)] {
        for (gel, firmness) in [90.0, 100.0, 110.0].into_iter().enumerate() {
            let (sine, cosine) = f64::sin_cos(0.5 * std::f64::consts::PI * exponent);
            let rows = (0..21).map(|point| 10f64.powf(f64::from(point) / 5.0 - 2.0)).map(|omega| {
                let [storage, loss] =
                    [cosine, sine].map(|part| firmness * omega.powf(exponent) * part * (0.01 * noise()).exp());
                [omega, storage, loss]
            });
            lab.table(&format!("{group}_{gel}.csv"), "angular frequency (rad/s),G' (Pa),G'' (Pa)", rows);
        }
    }
    lab
}

#[test]
fn all_records_take_one_law_and_the_methods_say_why() {
    let lab = Lab::new();
    let step = gels(&lab).step("frequency-sweep *.csv --labels {group}_* --group-by group --out out");
    assert!(records(&step).iter().all(|record| record["model"] == "power-law"));
    assert!(part(&step["contrasts"][0], "firmness_ratio", "p") > 0.9);
    assert!(
        lab.read("out/report.html").contains("chosen by AICc, since the Kelvin–Voigt model does not suit the data")
    );
}

#[test]
fn a_study_that_names_a_value_of_the_default_law_keeps_that_law() {
    let lab = Lab::new();
    let sweep = "[steps.gel]; kind = 'frequency-sweep'; files = 'a_0.csv'";
    for naming in [
        "fix = { viscosity = '1 Pa s' }",
        "[[checks]]; value = 'gel.shear_modulus'; at_least = '1 Pa'; basis = 'generator'",
        "[steps.own]; kind = 'frequency-sweep'; files = 'b_0.csv'; fix = { viscosity = 'gel.viscosity' }",
    ] {
        let step = gels(&lab).study(&format!("{sweep}; {naming}")).steps()["gel"].take();
        assert!(
            step["model"] == "kelvin-voigt" && value(&step, "shear_modulus") > 0.0 && really_warns(&step, "poor-fit"),
            "{naming}"
        );
    }
    assert_eq!(lab.study(sweep).steps()["gel"]["model"], "power-law");
}

#[test]
fn where_no_law_suits_the_measured_values_lead() {
    let lab = Lab::new();
    let humped = |rate: f64| 2.0 + 6.0 * (-(rate / 10.0).ln().powi(2)).exp() + 1.0 / rate.sqrt();
    let rows = (0..31).map(|point| 10f64.powf(f64::from(point) / 10.0 - 1.5)).map(|rate| [rate, humped(rate).min(8.0)]);
    let step = lab.table("starch.csv", FLOW, rows).step("flow-curve starch.csv");
    has(&step, &[("viscosity_at", humped(1.0))], 1e-6);
    assert!(is_withheld(&step, "zero_shear_viscosity") && really_warns(&step, "poor-fit"));
    assert!(value(&lab.step("flow-curve starch.csv --model carreau-yasuda"), "zero_shear_viscosity") > 0.0);
    assert!(is_withheld(&lab.step("flow-curve $DEFAULTS/best-of-one.csv --model best"), "viscosity"));
    let downstream = "[steps.f]; kind = 'flow-curve'; files = 'starch.csv'; \
                      [steps.slide]; kind = 'impact'; fluid = 'f'; film = '0.5 mm'; slide_speed = '1 mm/s'";
    lab.study(downstream).fails("run study.toml --out out", &["the law does not suit the data"]);
}

#[test]
fn best_says_which_laws_it_could_not_fit() {
    let lab = Lab::new();
    let run = lab.table(
        "oil.csv",
        FLOW,
        [1.0, 3.0, 10.0, 30.0, 100.0].into_iter().map(|rate| [rate, 0.35 + 1e-4 * f64::sin(rate)]),
    );
    let run = run.run("flow-curve oil.csv --model best");
    assert!(run.status == 0 && run.err.contains("could not be fitted: `carreau-yasuda`"), "{}", run.err);
    has(&lab.step("flow-curve oil.csv"), &[("viscosity", 0.35)], 1e-3);
}

#[test]
fn a_prony_mode_stays_within_reach_of_the_measured_times() {
    let step = Lab::new().step("frequency-sweep $DEFAULTS/glassy-solid.csv --model prony --at 1Hz");
    has(&step, &[("storage_modulus", 7.13e8)], 0.01);
    assert!(value(&step, "modulus_1") < 7.5e8 && value(&step, "time_1") > 0.2 / (std::f64::consts::TAU * 100.0));
}

#[test]
fn each_record_is_predicted_from_its_own_material_and_within_from_and_to() {
    let lab = Lab::new();
    let study = "[steps.gel]; kind = 'frequency-sweep'; files = 'a_*.csv'; model = 'power-law'; \
                 [steps.again]; kind = 'response'; material = 'gel'; measured = 'gel'";
    all_near(&gels(&lab).study(study).steps()["again"], "median_ratio", &[1.0; 3], 0.005);
    let held = "[steps.gel]; kind = 'frequency-sweep'; files = 'a_1.csv'; model = 'power-law'; \
                [steps.other]; kind = 'frequency-sweep'; files = 'b_1.csv'; model = 'power-law'; \
                [steps.again]; kind = 'response'; material = 'gel'; measured = 'other'";
    let whole = lab.study(held).steps()["again"].take();
    let fast = lab.study(&format!("{held}; from = '10 rad/s'; to = '100 rad/s'")).steps()["again"].take();
    assert!(
        value(&fast, "median_ratio") < 0.75 * value(&whole, "median_ratio") && !really_warns(&fast, "rows-dropped")
    );
    assert_eq!(
        lab.column("out/tables/again.comparison.csv", "predicted [Pa]").iter().filter(|own| own.is_finite()).count(),
        6
    );
}
