//! What instruments add to white noise, and what is said of it. The coverage example counts how often intervals hold.

use crate::support::*;
use serde_json::Value;

fn width(step: &Value, name: &str) -> f64 {
    part(step, name, "high") - part(step, name, "low")
}

/// 600 rows of a standard solid, with a `quick` mode that the law lacks.
fn creep(quick: f64, mut noise: impl FnMut() -> f64) -> impl Iterator<Item = [f64; 3]> {
    (1..=600).map(|row| 0.5 * f64::from(row)).map(move |time| {
        [time, 10.0, 0.02 - 0.05 * (-time / 50.0).exp_m1() - quick * (-time / 5.0).exp_m1() + 3e-4 * noise()]
    })
}

const CREEP: &str = "time (s),stress (Pa),strain [1]";

#[test]
fn a_drift_widens_a_fit_and_what_is_predicted_from_it_alike() {
    let (lab, mut random, mut level) = (Lab::new(), noise(1), 0.0);
    lab.study(
        "[steps.gel]; kind = 'creep'; files = 'gel.csv'; model = 'standard-solid'; \
         [steps.later]; kind = 'response'; material = 'gel'; test = 'relaxation'; from = '0.001 s'; to = '0.002 s'",
    );
    let steady = lab.table("gel.csv", CREEP, creep(0.0, noise(1))).steps();
    let walk = move || {
        level += 0.2 * random();
        level + random()
    };
    let drifting = lab.table("gel.csv", CREEP, creep(0.0, walk)).steps();
    assert!(width(&drifting["gel"], "shear_modulus") > 5.0 * width(&steady["gel"], "shear_modulus"));
    // So soon after the step, the modulus is the series spring's.
    near(width(&drifting["later"], "last_value"), width(&drifting["gel"], "series_modulus"), 0.3);
}

#[test]
fn a_filter_is_no_poor_fit_but_a_missing_mode_behind_it_is() {
    let filtered = |seed: u64| {
        let (mut random, mut stages) = (noise(seed), [0.0; 4]);
        move || {
            stages.iter_mut().fold(4.0 * random(), |input, stage| {
                *stage += 0.35 * (input - *stage);
                *stage
            })
        }
    };
    let lab = Lab::new();
    for (quick, is_poor) in [(0.0, false), (0.05, true)] {
        let step = lab.table("gel.csv", CREEP, creep(quick, filtered(2))).step("creep gel.csv --model standard-solid");
        assert_eq!(warns(&step, "poor-fit"), is_poor);
    }
}

fn flow(factor: impl FnMut(f64, f64) -> f64) -> Value {
    let (lab, mut factor) = (Lab::new(), factor);
    let points = (0..31).map(|point| 10f64.powf(f64::from(point) / 6.0 - 2.0)).map(|rate| {
        let viscosity = carreau_yasuda([50.0, 0.5, 1.5, 2.0, 0.3], rate);
        [rate, viscosity * factor(rate, rate * viscosity)]
    });
    lab.table("flow.csv", FLOW, points).step("flow-curve flow.csv --model carreau --artefacts keep")
}

#[test]
fn weak_torque_gets_less_weight_but_a_smooth_miss_does_not() {
    let mut random = noise(3);
    let floor = flow(|_, stress| ((0.1 / stress).hypot(0.01) * random()).exp());
    has(&floor, &[("zero_shear_viscosity", 50.0)], 0.02);
    assert!(warns(&floor, "low-torque") && !really_warns(&floor, "low-torque") && !warns(&floor, "outliers"));
    assert!(!warns(&flow(|_, stress| (0.2 / stress.sqrt() + 0.002 * random()).exp()), "low-torque"));
}

#[test]
fn an_upturn_at_high_rates_is_said() {
    let mut random = noise(4);
    assert!(really_warns(&flow(|rate, _| (1.0 + 0.3 * (rate / 1e3).powi(2)) * (0.02 * random()).exp()), "inertia"));
    assert!(!warns(&flow(|_, _| (0.02 * random()).exp()), "inertia"));
}

#[test]
fn a_stray_point_is_a_warning_only_if_it_moves_a_value() {
    let (lab, mut random, mut row) = (Lab::new(), noise(5), 0);
    let spiked = || {
        row += 1;
        random() + if row == 400 { 8.0 } else { 0.0 }
    };
    let long =
        lab.table("gel.csv", CREEP, creep(0.0, spiked)).step("creep gel.csv --model standard-solid --artefacts keep");
    assert!(warns(&long, "outliers") && !really_warns(&long, "outliers"));
    assert!(really_warns(
        &flow(|rate, _| if (9.0..11.0).contains(&rate) { 1.1 } else { 1.0 } * (0.01 * random()).exp()),
        "outliers"
    ));
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_oil_is_found_under_its_torque_floor_and_a_real_transient_is_not_weighted_away() {
    let lab = Lab::new();
    let oil = "flow-curve $CORPUS/rheometer/rheocompass-flow.csv --model newtonian";
    let (all, strong) = (lab.step(oil), lab.step(&format!("{oil} --min-torque 1uN.m")));
    for (all, strong) in records(&all).iter().zip(records(&strong)) {
        near(value(all, "viscosity"), value(strong, "viscosity"), 0.02);
    }
    let gums = lab.step("flow-curve $CORPUS/rheometer/rheoplus-gums.xlsx");
    assert_eq!(
        records(&gums).iter().filter(|sweep| warns(sweep, "transient") && !warns(sweep, "low-torque")).count(),
        3
    );
}
