use super::slip::Toe;
use super::*;
use crate::models::Slip;
use crate::numerics::quadrature::{gauss_rule, integrate};
use crate::testing::assert_close;
use std::f64::consts::PI;

const RELEASED: Pad = Pad { epsilon: 0.1, initial_fraction: 0.6, relaxed_fraction: 0.4, drive: Drive::Force(0.0) };
const FROG: Toe = Toe {
    mass: 2e-3 / 18.0,
    radius: 1.3e-3,
    relaxed_height: 1e-5,
    roughness: 1e-6,
    viscosity: 1e-3,
    modulus: 5e5,
    permeability: 2.5e-15,
    initial_fraction: 0.85,
    relaxed_fraction: 0.7,
    friction: 1.0,
    slope: PI / 3.0,
};

fn at_end(epsilon: f64, method: Method) -> State {
    Pad { epsilon, ..RELEASED }.solve(method, 1.0, &[]).unwrap().at(1.0)
}

#[test]
fn a_pad_pulled_at_a_given_speed_meets_the_reference() {
    let history =
        Pad { drive: Drive::Speed { speed: 1.0, ramp: 100.0 }, ..RELEASED }.solve(Method::Full, 1.0, &[]).unwrap();
    assert_close(history.zero_time(State::external_force).unwrap(), 0.10872, 1e-4);
    assert_close(history.zero_time(State::contact_force).unwrap(), 0.43740, 1e-4);
    assert_close(history.at(1.0).height, 1.993_069, 1e-5);
    assert_close(history.at(1.0).base_fraction, 0.281_812, 1e-5);
}

#[test]
fn a_released_pad_meets_the_references() {
    for (epsilon, method, height, base) in [
        (0.1, Method::Full, 1.440_595, 0.414_170),
        (0.1, Method::Asymptotic, 1.456_312, 0.410_080),
        (10.0, Method::Full, 1.127_304, 0.408_539),
    ] {
        assert_close(at_end(epsilon, method).height, height, 1e-5);
        assert_close(at_end(epsilon, method).base_fraction, base, 1e-5);
    }
    assert_close(at_end(100.0, Method::Full).height, 1.042_352, 1e-4);
}

#[test]
fn the_solid_is_conserved_and_stands_still_at_the_base() {
    for epsilon in [1e-5, 0.1, 100.0] {
        let state = at_end(epsilon, Method::Full);
        assert_close(
            state.height * integrate(&gauss_rule(200), 0.0, 1.0, |share| state.layer(share).fraction),
            0.6,
            1e-10,
        );
        // The boundary conditions are not imposed on the basis, so meeting them tests the solution.
        assert!(state.layer(0.0).solid_velocity.abs() < 1e-3 * state.speed, "ε = {epsilon}");
        assert_close(state.layer(1.0).solid_velocity, state.speed, 1e-2);
    }
}

#[test]
fn the_full_solution_approaches_the_asymptotic_one_at_the_expected_order() {
    let ratio = |drive: Drive, quantity: fn(&State) -> f64| {
        let gap = |epsilon: f64| {
            let [full, asymptotic] = [Method::Full, Method::Asymptotic]
                .map(|method| quantity(&Pad { epsilon, drive, ..RELEASED }.solve(method, 1.0, &[]).unwrap().at(1.0)));
            full - asymptotic
        };
        gap(0.02) / gap(0.01)
    };
    // Under a force the height is of order zero, and errs by ε. Under a speed Φ is of first order, and errs by ε².
    assert_close(ratio(Drive::Force(0.0), |state| state.height), 2.0, 0.02);
    assert_close(ratio(Drive::Speed { speed: 1.0, ramp: 100.0 }, |state| state.base_fraction), 4.0, 0.03);
}

#[test]
fn the_closed_form_agrees_with_quadrature_also_as_a_vanishes() {
    assert_close(asymptotic::time_to_height(&RELEASED, 0.0, 1.3), 0.335_761, 2e-6);
    for a in [-1.0, -0.15, -1e-3, -1e-9, 0.0, 1e-12, 1e-3, 0.14, 0.15, 5.0] {
        let quadrature = integrate(&gauss_rule(40), 1.0, 1.3, |height| PI / 8.0 / (a + 0.6 * PI / height));
        assert_close(asymptotic::time_to_height(&RELEASED, a + 0.4 * PI, 1.3), quadrature, 1e-12);
    }
}

#[test]
fn a_crushing_force_is_an_error() {
    for method in [Method::Full, Method::Asymptotic] {
        assert!(
            Pad { drive: Drive::Force(-5.0), ..RELEASED }
                .solve(method, 1.0, &[])
                .is_err_and(|error| error.0.contains("0 or 1"))
        );
    }
}

#[test]
fn the_frog_meets_the_references() {
    let cases = [
        (FROG, Method::Asymptotic, 0.473_053),
        (FROG, Method::Full, 0.47320),
        (Toe { permeability: 2.5e-19, ..FROG }, Method::Full, 1.8158),
        (Toe { modulus: 3e3, ..FROG }, Method::Asymptotic, 14.4314),
        (Toe { modulus: 1e4, ..FROG }, Method::Asymptotic, 9.14654),
        (Toe { slope: 0.75 * PI, ..FROG }, Method::Asymptotic, 0.375_980),
        (Toe { slope: PI, ..FROG }, Method::Asymptotic, 0.401_241),
    ];
    for (toe, method, expected) in cases {
        let Ok(Slip::After(time)) = toe.slip(method) else { panic!("it should slip after {expected} s") };
        assert_close(time, expected, 5e-5);
    }
    assert_close(FROG.critical_modulus().unwrap(), 1184.9, 1e-4);
    assert_eq!(Toe { modulus: 1e3, ..FROG }.slip(Method::Full), Ok(Slip::AtOnce));
    assert_eq!(Toe { slope: 45f64.to_radians(), ..FROG }.slip(Method::Full), Ok(Slip::Never));
}

#[test]
fn the_full_slip_time_is_found_over_the_whole_range() {
    for permeability in [4e-14, 2.5e-17, 2.5e-19, 4.1e-21] {
        for (modulus, slope) in [(1.3e3, 60.0), (1e4, 45.01), (5e5, 46.0), (1e8, 180.0f64)] {
            let slip = Toe { permeability, modulus, slope: slope.to_radians(), ..FROG }.slip(Method::Full);
            assert!(
                matches!(slip, Ok(Slip::After(time)) if time > 0.0),
                "{permeability}, {modulus}, {slope}: {slip:?}"
            );
        }
    }
}
