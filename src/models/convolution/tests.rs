use super::*;
use crate::laws::Values;
use crate::laws::viscoelastic::{FAMILY, formula_of};
use crate::numerics::{log_spaced, spaced};
use crate::testing::assert_close;
use statrs::function::gamma::gamma;

fn material(name: &str, values: &[f64]) -> Material {
    let law = FAMILY.variants().find(|law| law.name == name && law.properties.len() == values.len()).unwrap();
    Material::new(formula_of(law), values)
}

fn stepped(material: &Material, imposed: Imposed, times: &[f64]) -> Vec<f64> {
    let (convolution, basis) = after_step(imposed, times);
    convolution.response(material, &basis)
}

fn each_law() -> [Material; 8] {
    [
        material("kelvin-voigt", &[2.0, 3.0]),
        material("maxwell", &[2.0, 3.0]),
        material("standard-solid", &[2.0, 3.0, 5.0]),
        material("burgers", &[2.0, 3.0, 5.0, 9.0]),
        material("power-law", &[2.0, 0.3]),
        material("fractional-kelvin-voigt", &[2.0, 0.1, 0.5, 0.7]),
        material("fractional-maxwell", &[2.0, 0.1, 3.0, 0.8]),
        material("prony", &[1.0, 3.0, 0.1, 2.0, 1.0, 0.5, 20.0]),
    ]
}

#[test]
fn steps_give_the_closed_forms_over_seven_decades() {
    let times = log_spaced(1e-4, 1e3, 29);
    let check = |material: Material, imposed, exact: &dyn Fn(f64) -> f64| {
        stepped(&material, imposed, &times)
            .into_iter()
            .zip(&times)
            .for_each(|(found, &time)| assert_close(found, exact(time), 1e-6));
    };
    for exponent in [0.0, 0.02, 0.5, 0.9] {
        check(material("power-law", &[7.0, exponent]), Imposed::Strain, &|time| {
            7.0 * time.powf(-exponent) / gamma(1.0 - exponent)
        });
        check(material("power-law", &[7.0, exponent]), Imposed::Stress, &|time| {
            time.powf(exponent) / (7.0 * gamma(1.0 + exponent))
        });
    }
    check(material("prony", &[1.0, 3.0, 0.01, 2.0, 40.0]), Imposed::Strain, &|time| {
        1.0 + 3.0 * (-100.0 * time).exp() + 2.0 * (-time / 40.0).exp()
    });
    // At exponents of 0 and 1 the fractional laws are Maxwell's and Kelvin and Voigt's.
    check(material("fractional-maxwell", &[2.0, 0.0, 30.0, 1.0]), Imposed::Stress, &|time| 0.5 + time / 30.0);
    check(material("fractional-kelvin-voigt", &[2.0, 0.0, 3.0, 1.0]), Imposed::Stress, &|time| {
        -0.5 * (-time / 1.5).exp_m1()
    });
}

#[test]
fn the_fractional_laws_follow_mittag_leffler() {
    let series =
        |a: f64, b: f64, z: f64| (0..120).map(|term| z.powi(term) / gamma(a * f64::from(term) + b)).sum::<f64>();
    let times = log_spaced(1e-3, 3.0, 12);
    let relaxed = stepped(&material("fractional-maxwell", &[2.0, 0.1, 3.0, 0.8]), Imposed::Strain, &times);
    let crept = stepped(&material("fractional-kelvin-voigt", &[2.0, 0.1, 3.0, 0.8]), Imposed::Stress, &times);
    for (row, &time) in times.iter().enumerate() {
        let z = -2.0 / 3.0 * time.powf(0.7);
        assert_close(relaxed[row], 2.0 * time.powf(-0.1) * series(0.7, 0.9, z), 1e-7);
        assert_close(crept[row], time.powf(0.8) / 3.0 * series(0.7, 1.8, z), 1e-7);
    }
}

#[test]
fn the_strain_of_creep_brings_back_its_stress() {
    // ∫ G(t − u) dJ(u) = 1.
    let times = log_spaced(1e-7, 5.0, 4000);
    let durations = [0.0].iter().chain(&times).zip(&times).map(|(before, time)| time - before).collect();
    let convolution = Convolution::new(Imposed::Strain, durations, vec![3000, 3999]);
    for material in each_law() {
        let strains = [vec![0.0], stepped(&material, Imposed::Stress, &times)].concat();
        convolution
            .response(&material, &convolution.basis(ramps(&strains)))
            .into_iter()
            .for_each(|stress| assert_close(stress, 1.0, 2e-3));
    }
}

#[test]
fn slopes_are_exact() {
    let ways = each_law().into_iter().flat_map(|own| [(own.clone(), Imposed::Stress), (own, Imposed::Strain)]);
    for (Material { formula, values, .. }, imposed) in ways {
        let convolution = Convolution::new(imposed, vec![0.1; 20], vec![19]);
        let basis = convolution.basis(ramps(&spaced(0.0, 1.0, 21)));
        let function = |values: &[f64], gradient: &mut [f64]| {
            let row = convolution.with_slopes(formula, values, &basis);
            gradient.copy_from_slice(&row.as_slice()[1..]);
            row[0]
        };
        crate::testing::assert_gradient(function, &values);
    }
}

#[test]
fn a_series_in_closed_form_agrees_with_the_contour_whether_its_states_are_kept_or_not() {
    let durations = Vec::from_iter((0..60).map(|index| 0.01 * f64::from(1 + index % 7)));
    let changes = (0..60).map(|index| Change { jump: f64::from(index % 20 == 3), rise: 0.1 * f64::from(index).sin() });
    let (convolution, changes) =
        (Convolution::new(Imposed::Strain, durations, vec![5, 23, 59]), Vec::from_iter(changes));
    // A spring of 5 Pa before a Kelvin–Voigt element of 2 Pa and 3 Pa s.
    let [solid, series] =
        [material("standard-solid", &[2.0, 3.0, 5.0]), material("prony", &[10.0 / 7.0, 25.0 / 7.0, 3.0 / 7.0])]
            .map(|own| own.shifted(Some([1.7, 0.6])));
    let exact = convolution.response(&series, &Basis::passing(changes.clone()));
    for basis in [Basis::passing(changes.clone()), convolution.basis(changes)] {
        let found = convolution.response(&solid, &basis);
        assert_eq!(found.len(), 3);
        found.into_iter().zip(&exact).for_each(|(found, exact)| assert_close(found, *exact, 1e-7));
    }
}

#[test]
fn each_law_s_limits_are_those_of_its_relaxation() {
    for material in each_law() {
        let law = material.formula.law;
        let limit = |name: &str| {
            law.derived
                .iter()
                .find(|derived| derived.property.name == name)
                .map(|derived| (derived.formula)(Values { law, numbers: &material.values }))
                .filter(|limit| limit.is_finite())
        };
        let time = limit("longest_relaxation_time").unwrap_or(1.0);
        let [first, late, later, last] =
            stepped(&material, Imposed::Strain, &[1e-7, 4.0 * time, 5.0 * time, 40.0 * time])[..]
        else {
            unreachable!()
        };
        limit("instantaneous_modulus").into_iter().for_each(|modulus| assert_close(first, modulus, 1e-4));
        limit("equilibrium_modulus").into_iter().for_each(|modulus| assert_close(last, modulus, 1e-4));
        limit("longest_relaxation_time")
            .into_iter()
            .for_each(|_| assert_close((late - last) / (later - last), 1f64.exp(), 1e-3));
    }
}
