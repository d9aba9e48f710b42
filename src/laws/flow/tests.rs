use super::*;
use crate::numerics::log_spaced;
use crate::testing::{assert_close, assert_gradient};

pub(crate) fn fluid(name: &str, values: &[f64]) -> Fluid {
    Fluid::new(*LAWS.iter().find(|formula| formula.law.name == name).unwrap(), values)
}

/// The saliva that the reference values assume.
pub(crate) fn saliva() -> Fluid {
    fluid("carreau-yasuda", &[70.0, 1.0, 2.0, 2.0, 0.2])
}

#[test]
fn each_law_matches_its_equation() {
    let cases: [(&str, &[f64], f64); _] = [
        ("carreau-yasuda", &[70.0, 1.0, 2.0, 1.3, 0.2], 1.0 + 69.0 * (1.0 + 4f64.powf(1.3)).powf(-0.8 / 1.3)),
        ("carreau", &[70.0, 1.0, 2.0, 2.0, 0.2], 1.0 + 69.0 * 17f64.powf(-0.4)),
        ("cross", &[70.0, 1.0, 2.0, 0.2], 1.0 + 69.0 / (1.0 + 4f64.powf(0.8))),
        ("herschel-bulkley", &[3.0, 0.6, 5.0], 5.0 / 8.0 + 3.0 * 8f64.powf(-0.4)),
        ("power-law", &[3.0, 0.6], 3.0 * 8f64.powf(-0.4)),
        ("newtonian", &[3.0], 3.0),
    ];
    for (name, values, expected) in cases {
        assert_close(fluid(name, values).viscosity(8.0), expected, 1e-13);
    }
}

#[test]
fn every_law_has_exact_gradients_and_an_inverse_at_its_starts() {
    let rates = log_spaced(0.01, 100.0, 20);
    let curve = Curve::new(&rates, &rates.iter().map(|&rate| saliva().viscosity(rate)).collect::<Vec<_>>());
    for (formula, rate) in LAWS.iter().flat_map(|formula| [(formula, 0.1), (formula, 30.0)]) {
        let start = (formula.starts)(&curve).into_iter().find(|start| !start.contains(&0.0)).unwrap();
        let with_gradient = |values: &[f64], gradient: &mut [f64]| {
            let mut log = [0.0];
            (formula.log_viscosities)(values, &[Rate::new(rate)], &mut log, gradient);
            log[0]
        };
        assert_gradient(with_gradient, &start);
        let fluid = Fluid::new(*formula, &start);
        assert_close(fluid.rate_under(fluid.stress(rate), 100.0), rate, 1e-9);
        let rate_under = fluid.rates_under(100.0);
        for next in [1.0, 1.01, 1.01, 1.2, 0.001, 3.0].map(|factor| factor * rate) {
            assert_close(rate_under(fluid.stress(next)), next, 1e-8);
        }
    }
}
