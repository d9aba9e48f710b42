use super::criterion::Variances;
use super::*;
use crate::statistics::distributions::{normal, seeded, student};
use crate::statistics::{mean, spread};
use crate::testing::assert_close;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;

fn intercept(levels: usize, codes: impl Iterator<Item = usize>) -> RandomTerm {
    RandomTerm { levels, codes: codes.map(|code| code as u32).collect(), slope: None }
}

fn factor(levels: usize, codes: impl Iterator<Item = usize>) -> Predictor {
    Predictor::Factor { levels, codes: codes.map(|code| code as u32).collect() }
}

fn noise(seed: u64, count: usize) -> Vec<f64> {
    let mut random = seeded(seed, "mixed");
    (0..count).map(|_| normal(&mut random)).collect()
}

fn inferred<'a>(design: &'a Design, random: &'a [RandomTerm], response: &[f64]) -> Inference<'a> {
    Inference::new(Fit::new(design, random, response, Method::Restricted).unwrap()).unwrap()
}

/// The sum of squares of the rows' means by a label, about the grand mean.
fn squares(response: &[f64], label: impl Fn(usize) -> usize) -> f64 {
    let sets = crate::grouping::grouped(0..response.len(), |&row| label(row));
    let of_set = |rows: &[usize]| mean(&Vec::from_iter(rows.iter().map(|&row| response[row]))) - mean(response);
    sets.iter().map(|(_, rows)| rows.len() as f64 * of_set(rows).powi(2)).sum()
}

#[test]
fn a_balanced_split_plot_has_the_mean_squares_of_the_textbook() {
    // Nine animals in three groups, each in four conditions.
    let (animal, group, condition) = (|row: usize| row / 4, |row: usize| row / 12, |row: usize| row % 4);
    let (own, scatter) = (noise(1, 9), noise(2, 36));
    let response =
        Vec::from_iter((0..36).map(|row| 1e7 + 3.0 * own[animal(row)] + 0.5 * condition(row) as f64 + scatter[row]));
    let design = Design::new(
        36,
        vec![factor(3, (0..36).map(group)), factor(4, (0..36).map(condition))],
        &[vec![0], vec![1], vec![0, 1]],
    );
    let random = [intercept(9, (0..36).map(animal))];
    let inference = inferred(&design, &random, &response);

    let [groups, conditions] = [squares(&response, group), squares(&response, condition)];
    let both = squares(&response, |row| 4 * group(row) + condition(row)) - groups - conditions;
    let animals = squares(&response, animal) - groups;
    let [between, within] =
        [animals / 6.0, (squares(&response, |row| row) - groups - conditions - both - animals) / 18.0];
    let expected =
        [(groups / 2.0 / between, 2, 6.0), (conditions / 3.0 / within, 3, 18.0), (both / 6.0 / within, 6, 18.0)];
    for (term, (f, above, below)) in expected.into_iter().enumerate() {
        for test in [TestType::Added, TestType::Marginal].map(|sort| inference.test(term, sort).unwrap()) {
            assert_close(test.f, f, 1e-6);
            assert_close(test.denominator_freedom, below, 1e-6);
            assert_eq!(test.freedom, above);
        }
    }
    assert_close(inference.residual_sd().value, within.sqrt(), 1e-6);
    assert_close(inference.intercept_sd(0).value, ((between - within) / 4.0).sqrt(), 1e-6);
}

#[test]
fn balanced_random_slopes_give_the_t_test_on_the_animals_own_slopes() {
    let (own, scatter) = (noise(3, 12), noise(4, 42));
    let xs = Vec::from_iter((0..42).map(|row| 290.0 + (row % 7) as f64));
    let response = Vec::from_iter(
        (0..42).map(|row| own[row / 7] + (2.0 + own[6 + row / 7]) * (xs[row] - 293.0) + 0.2 * scatter[row]),
    );
    let design = Design::new(42, vec![Predictor::Covariate(xs.clone())], &[vec![0]]);
    let random = [RandomTerm { slope: Some(xs.clone()), ..intercept(6, (0..42).map(|row| row / 7)) }];
    let inference = inferred(&design, &random, &response);
    let lines = Vec::from_iter(response.chunks(7).map(|own| crate::statistics::Line::of(&xs[..7], own)));
    let of_animals =
        [Vec::from_iter(lines.iter().map(|line| line.at(0.0))), lines.iter().map(|line| line.slope).collect()];
    for (coefficient, each) in design.coefficients().iter().zip(&of_animals) {
        let found = inference.estimate(&coefficient.combination).unwrap();
        assert_close(found.value, mean(each), 1e-9);
        assert_close(found.variance.interval(0.0).high, student(0.975, 5.0) * spread(each) / 6f64.sqrt(), 1e-5);
    }
    let within = lines.iter().map(|line| line.squared_residuals).sum::<f64>() / 30.0;
    assert_close(inference.slope_sd(0).value.powi(2), spread(&of_animals[1]).powi(2) - within / 28.0, 1e-5);
}

#[test]
fn lines_that_fan_out_far_beyond_their_scatter_still_count_as_animals() {
    let (own, scatter, xs) = (noise(7, 6), noise(8, 42), Vec::from_iter((0..42).map(|row| f64::from(row % 7))));
    let design = Design::new(42, vec![Predictor::Covariate(xs.clone())], &[vec![0]]);
    let random = [RandomTerm { slope: Some(xs.clone()), ..intercept(6, (0..42).map(|row| row / 7)) }];
    for size in [1e1, 1e2, 1e3, 1e4] {
        let response = Vec::from_iter((0..42).map(|row| size * own[row / 7] * xs[row] + scatter[row]));
        assert_close(
            inferred(&design, &random, &response).test(0, TestType::Marginal).unwrap().denominator_freedom,
            5.0,
            1e-3,
        );
    }
}

#[test]
fn animals_that_agree_exactly_still_count_as_animals() {
    let response = Vec::from_iter((0..30).map(|row| (row / 15) as f64 + [-2.0, -1.0, 0.0, 1.0, 2.0][row % 5]));
    let (design, random) = (
        Design::new(30, vec![factor(2, (0..30).map(|row| row / 15))], &[vec![0]]),
        [intercept(6, (0..30).map(|row| row / 5))],
    );
    let inference = inferred(&design, &random, &response);
    assert_eq!((&inference.fit.singular[..], inference.intercept_sd(0).value), (&[true][..], 0.0));
    assert_close(inference.test(0, TestType::Marginal).unwrap().denominator_freedom, 4.0, 1e-9);
}

#[test]
fn the_residuals_profile_is_that_of_a_chi_square() {
    let (design, response) = (Design::new(9, Vec::new(), &[]), noise(5, 9));
    let interval = inferred(&design, &[], &response).residual_sd().interval.unwrap();
    for ratio in [interval.low, interval.high].map(|limit| (spread(&response) / limit).powi(2)) {
        assert_close(8.0 * (ratio - ratio.ln() - 1.0), 3.8415, 1e-3);
    }
}

#[test]
fn what_no_rows_could_tell_is_refused() {
    let (response, animals) = (noise(6, 12), intercept(4, (0..12).map(|row| row / 3)));
    let failure = |predictor: Predictor, random: &[RandomTerm], response: &[f64]| {
        Fit::new(&Design::new(12, vec![predictor], &[vec![0]]), random, response, Method::Plain).err()
    };
    let (groups, one) = (|| factor(2, (0..12).map(|row| row / 6)), std::slice::from_ref(&animals));
    assert_eq!(failure(factor(4, (0..12).map(|row| row / 3)), one, &response), Some(Failure::Confounded(0)));
    assert_eq!(failure(factor(12, 0..12), &[], &response), Some(Failure::NoFreedom));
    assert_eq!(failure(groups(), &[animals.clone(), animals.clone()], &response), Some(Failure::Unidentified(1)));
    assert_eq!(
        failure(groups(), one, &Vec::from_iter((0..12).map(|row| response[row / 3]))),
        Some(Failure::ExactWithinLevels)
    );
    assert_eq!(failure(groups(), one, &[0.1; 12]), Some(Failure::ExactlyFixed));
}

/// The criterion, and the random part of each row, from V itself.
fn dense(fit: &Fit, variances: &Variances, response: &[f64], method: Method) -> (f64, DVector<f64>) {
    let rows = response.len();
    let shared = |(term, [first, both, second]): (&RandomTerm, &[f64; 3]), row: usize, other: usize| {
        let (centre, size) = term.scaling();
        let [x, z] = [row, other].map(|own| term.slope.as_ref().map_or(0.0, |values| (values[own] - centre) / size));
        f64::from(term.codes[row] == term.codes[other]) * (first + both * (x + z) + second * x * z)
    };
    let random = DMatrix::from_fn(rows, rows, |row, other| {
        fit.random.iter().zip(&variances.relative).map(|own| shared(own, row, other)).sum::<f64>()
    });
    let whole = (&random + DMatrix::identity(rows, rows)) * variances.residual;
    let mut x = DMatrix::zeros(rows, fit.design.columns());
    (0..rows).for_each(|row| fit.design.row(row).for_each(|(column, cell)| x[(row, column)] = cell));
    let (inverse, y) = (whole.clone().try_inverse().unwrap(), DVector::from_column_slice(response) / fit.size);
    let products = x.tr_mul(&(&inverse * &x));
    let residuals = &y - &x * products.clone().try_inverse().unwrap() * x.tr_mul(&(&inverse * &y));
    let restriction = if method == Method::Restricted { products.determinant().ln() } else { 0.0 };
    let weighted = inverse * &residuals;
    (
        whole.determinant().ln() + restriction + residuals.dot(&weighted),
        random * weighted * (variances.residual * fit.size),
    )
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(60))]
    #[test]
    fn the_blocks_find_the_least_criterion_of_the_whole_matrix(seed: u64, slopes: [bool; 2], is_restricted: bool, size in -1.5..1.5f64) {
        let (mut random, rows) = (seeded(seed, "design"), 60);
        let mut codes = |levels: usize| Vec::from_iter((0..rows).map(|row| if row < levels { row } else { random.random_range(0..levels) }));
        let (animals, days, xs) = (codes(9), codes(4), noise(seed, rows));
        let term = |levels, codes: &[usize], has_slope: bool| RandomTerm { slope: has_slope.then(|| xs.clone()), ..intercept(levels, codes.iter().copied()) };
        let terms = [term(4, &days, slopes[0]), term(9, &animals, slopes[1]), intercept(3, animals.iter().map(|own| own / 3))];
        let (own, scatter) = (noise(seed ^ 1, 18), noise(seed ^ 2, rows));
        let response = Vec::from_iter((0..rows).map(|row| 10f64.powf(size) * (own[animals[row]] + own[9 + days[row]] * xs[row]) + scatter[row]));
        let design = Design::new(rows, vec![Predictor::Covariate(xs.clone()), factor(2, (0..rows).map(|row| row % 2))], &[vec![0], vec![1]]);
        let method = if is_restricted { Method::Restricted } else { Method::Plain };
        let fit = Fit::new(&design, &terms, &response, method).unwrap();
        let (least, random_part) = dense(&fit, &fit.variances, &response, method);
        proptest::prop_assert!((least - fit.least).abs() < 1e-5, "{least} and {}", fit.least);
        proptest::prop_assert!((random_part - DVector::from_column_slice(&fit.random_part)).amax() < 1e-6);
        for term in 0..terms.len() {
            for (factor, added) in [(0.9, 0.0), (1.1, 0.01)] {
                let mut moved = fit.variances.clone();
                moved.relative[term] = moved.relative[term].map(|own| factor * own);
                moved.relative[term][0] += added;
                let (other, _) = dense(&fit, &moved, &response, method);
                proptest::prop_assert!(other > least - 1e-6);
            }
        }
    }
}
