use super::noise::Misfit;
use super::*;
use crate::numerics::dual::{Dual, DualNum};
use crate::numerics::spaced;
use crate::statistics::distributions::{normal, seeded};
use crate::statistics::{Line, quantile};
use crate::testing::assert_close;

fn noisy(count: usize, truth: impl Fn(f64) -> f64) -> (Vec<f64>, Vec<f64>) {
    let mut random = seeded(1, "fit tests");
    let x = spaced(0.0, 4.0, count);
    let y = x.iter().map(|&x| truth(x) + 0.1 * normal(&mut random)).collect();
    (x, y)
}

fn line(x: Vec<f64>, y: Vec<f64>) -> Problem {
    let parameters = [Parameter::linear("intercept", 1.0), Parameter::linear("slope", 1.0)];
    Problem::by_row(parameters, vec![[0.0, 0.0]], x.len(), move |[intercept, slope], row| {
        intercept + slope * x[row] - y[row]
    })
}

#[test]
fn a_line_has_the_textbook_estimate_interval_and_draws() {
    let (x, y) = noisy(12, |x| 1.0 + 2.0 * x);
    let textbook = Line::of(&x, &y);
    let fit = Fit::new(line(x, y)).unwrap().profiled();
    let interval = fit.interval(1).unwrap();
    assert_close(fit.values[1], textbook.slope, 1e-7);
    assert_close(interval.std_error, textbook.slope_error, 1e-7);
    // Student's t for 10 degrees of freedom.
    assert_close(interval.high - fit.values[1], 2.228_139 * textbook.slope_error, 1e-3);
    let mut random = seeded(1, "draws");
    let mut slopes: Vec<f64> = (0..20_000).map(|_| fit.draw(&mut random)[1]).collect();
    assert_close(fit.values[1] - quantile(&mut slopes, 0.025), 2.228_139 * textbook.slope_error, 0.03);
}

#[test]
fn a_side_that_reaches_a_bound_ends_there_and_draws_respect_it() {
    let (x, y) = noisy(20, |x| 1.0 - 0.02 * x);
    let mut problem = line(x, y);
    problem.parameters[1].bounds = [0.0, 5.0];
    let fit = Fit::new(problem).unwrap().profiled();
    assert_eq!(fit.interval(1).unwrap().low, 0.0);
    let mut random = seeded(1, "draws");
    assert!((0..200).all(|_| fit.draw(&mut random)[1] >= 0.0));
}

#[test]
fn a_law_with_a_term_too_many_ends_on_its_bent_valley_and_fits_no_worse_than_without() {
    let logs = spaced(-3.0, 3.4, 300);
    for seed in 0..12 {
        let mut random = seeded(seed, "valley");
        let measured = Vec::from_iter(logs.iter().map(|log| (-0.15 * log).exp() + 5e-4 * normal(&mut random)));
        let (logs, exponent) = (logs.clone(), |name| Parameter { bounds: [0.0, 1.0], ..Parameter::linear(name, 1.0) });
        let (size, offset) = (Parameter::positive, Parameter::linear("offset", 1.0));
        let parameters = [size("first"), exponent("a"), size("second"), exponent("b"), offset];
        let two = Problem::by_row(
            parameters,
            vec![[0.5, 0.1, 0.5, 0.3, 0.0]],
            300,
            move |[first, a, second, b, offset], row| {
                first * (a * -logs[row]).exp() + second * (b * -logs[row]).exp() + offset - measured[row]
            },
        );
        let mut one = two.clone();
        (one.parameters[2].fixed, one.parameters[3].fixed) = (Some(0.0), Some(0.0));
        let [two, one] = [two, one].map(|problem| Fit::new(problem).unwrap().best.cost);
        assert!(two <= one * (1.0 + 1e-6), "{seed}: {two} against {one}");
    }
}

#[test]
fn only_a_product_is_known_and_the_rest_keeps_its_interval() {
    let (x, y) = noisy(20, |x| 1.0 + 6.0 * x);
    let plain = Fit::new(line(x.clone(), y.clone())).unwrap().profiled();
    let parameters = [Parameter::linear("intercept", 1.0), Parameter::positive("a"), Parameter::positive("b")];
    let product = Problem::by_row(parameters, vec![[0.0, 1.0, 1.0]], x.len(), move |[intercept, a, b], row| {
        intercept + a * b * x[row] - y[row]
    });
    let fit = Fit::new(product).unwrap().profiled();
    assert_eq!([0, 1, 2].map(|index| fit.is_undetermined(index)), [false, true, true]);
    assert_close(fit.interval(0).unwrap().high, plain.interval(0).unwrap().high, 1e-3);
    assert_close(fit.correlation(1, 2).unwrap(), -1.0, 1e-9);

    let mut random = seeded(1, "draws");
    let draws: Vec<Vec<f64>> = (0..2000).map(|_| fit.draw(&mut random)).collect();
    let upper = |quantity: fn(&Vec<f64>) -> f64| quantile(&mut draws.iter().map(quantity).collect::<Vec<_>>(), 0.975);
    assert_close(
        upper(|draw| draw[1] * draw[2]) - plain.values[1],
        plain.interval(1).unwrap().high - plain.values[1],
        0.1,
    );
    assert!(upper(|draw| draw[1]) > 100.0 * fit.values[1]);
}

#[test]
fn the_solver_steps_back_from_where_the_model_is_not_finite() {
    let root = |start: f64| Problem::by_row([Parameter::linear("a", 1.0)], vec![[start]], 3, |[a], _| a.sqrt() - 0.1);
    assert_close(Fit::new(root(100.0)).unwrap().values[0], 0.01, 1e-8);
    assert_eq!(Fit::new(root(-1.0)).err(), Some(Failure::NoStart));
    assert_eq!(
        Fit::new(line(vec![0.0, 1.0], vec![0.0, 1.0])).err(),
        Some(Failure::TooFewPoints { points: 2, needed: 3 })
    );
}

#[test]
fn a_joint_fit_shares_the_slope_and_keeps_each_intercept() {
    let x = spaced(0.0, 1.0, 5);
    let record = |intercept: f64, slope: f64| {
        let mut problem = line(x.clone(), x.iter().map(|x| intercept + slope * x).collect());
        problem.parameters[0].local = true;
        problem
    };
    let (problem, shares) = joint::stack(&[record(1.0, 2.0), record(7.0, 4.0)]);
    problem.assert_exact_jacobian();
    let second = shares[1].pick(&Fit::new(problem).unwrap().values);
    assert_close(second[0], 7.5, 1e-6);
    assert_close(second[1], 3.0, 1e-6);
}

#[test]
fn patterns_and_stray_points_are_told_from_noise() {
    let diagnose = |(x, y): (Vec<f64>, Vec<f64>)| Fit::new(line(x, y)).unwrap().diagnose(0..40, 2.0);
    assert_eq!(diagnose(noisy(40, |x| x)).misfit, None);
    assert!(matches!(diagnose(noisy(40, |x| x * x)).misfit, Some(Misfit::Patterned(_))));
    let (x, mut y) = noisy(40, |x| x);
    y[7] += 3.0;
    let stray = diagnose((x, y));
    assert_eq!((stray.misfit, stray.outliers), (Some(Misfit::Dominated(7)), vec![7]));
}

#[test]
fn more_parameters_than_one_pass_holds_get_their_exact_derivatives() {
    let parameters = (0..7).map(|power| Parameter::linear(format!("c{power}"), 1.0)).collect();
    let problem = Problem::differentiated::<3>(parameters, vec![spaced(0.3, 0.9, 7)], 9, |terms, rows| {
        for x in spaced(0.5, 1.5, 9) {
            rows.push(terms.iter().fold(Dual::from(0.0), |sum, term| (sum * x + term).sin()));
        }
    });
    problem.assert_exact_jacobian();
}

#[test]
fn a_nested_joint_fit_agrees_with_one_of_all_parameters_at_once() {
    let record = |index: u32| {
        let offset = f64::from(index);
        let points: Vec<(f64, f64)> = (0..15)
            .map(f64::from)
            .map(|x| (x, offset + (2.0 + offset) * (-0.3 * x).exp() + 0.05 * (7.7 * x + offset).sin()))
            .collect();
        let parameters =
            [Parameter::positive("rate"), Parameter::positive("size").local(), Parameter::nuisance("offset", 1.0)];
        Problem::by_row(parameters, vec![[0.5, 1.0, 0.0]], 15, move |[rate, size, offset], row| {
            let (x, y) = points[row];
            size * (-rate * x).exp() + offset - y
        })
    };
    let records: Vec<Problem> = (0..5).map(record).collect();
    let ((problem, shares), nested) = (joint::stack(&records), crate::fit::nested::Nested::new(records));
    let (whole, outer) = (Fit::new(problem).unwrap().profiled(), Fit::new(nested.problem()).unwrap().profiled());
    let mut random = seeded(1, "");
    for (part, share) in nested.parts(&outer).iter().zip(&shares) {
        for (own, &joint) in share.parameters.iter().enumerate() {
            let (found, expected) = (part.fit.interval(own).unwrap(), whole.interval(joint).unwrap());
            assert!((part.fit.values[own] - whole.values[joint]).abs() < 1e-3 * expected.std_error);
            assert_close(found.std_error, expected.std_error, 1e-4);
            assert_close(found.high - found.low, expected.high - expected.low, 0.01);
            let draws: Vec<f64> = (0..2000).map(|_| part.draw(&outer.draw(&mut random), &mut random)[own]).collect();
            assert_close(crate::statistics::spread(&draws), expected.std_error, 0.08);
        }
        assert_close(part.fit.correlation(0, 2).unwrap(), whole.correlation(0, share.parameters[2]).unwrap(), 1e-4);
    }
}

#[test]
fn a_nested_joint_fit_keeps_the_values_at_which_records_hold_their_own() {
    let record = |offset: f64| {
        let parameters =
            [Parameter::positive("slope"), Parameter { fixed: Some(offset), ..Parameter::nuisance("offset", 1.0) }];
        Problem::by_row(parameters, vec![[1.0, offset]], 5, move |[slope, own], row| {
            slope * row as f64 + own - (2.0 * row as f64 + offset)
        })
    };
    let nested = crate::fit::nested::Nested::new([3.0, 5.0, 8.0].map(record).into());
    assert_close(Fit::new(nested.problem()).unwrap().values[0], 2.0, 1e-9);
}
