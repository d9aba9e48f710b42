//! Integrals of smooth functions, by Gauss and Legendre.

/// Legendre's polynomials of degrees below `count` at `x`, with their derivatives.
pub(crate) fn legendre(count: usize, x: f64) -> impl Iterator<Item = (f64, f64)> {
    let first = (0.0, (0.0, 0.0), (1.0, 0.0));
    let next = move |&(degree, (before, slope_before), (value, slope)): &(f64, (f64, f64), (f64, f64))| {
        let odd = 2.0 * degree + 1.0;
        Some((
            degree + 1.0,
            (value, slope),
            ((odd * x * value - degree * before) / (degree + 1.0), slope_before + odd * value),
        ))
    };
    std::iter::successors(Some(first), next).take(count).map(|(_, _, current)| current)
}

/// Gauss–Legendre nodes and weights on [0, 1].
pub(crate) fn gauss_rule(count: usize) -> Vec<(f64, f64)> {
    let highest = |x: f64| legendre(count + 1, x).last().unwrap_or_default();
    let node = |index: usize| {
        let guess = (std::f64::consts::PI * (index as f64 + 0.75) / (count as f64 + 0.5)).cos();
        // Newton's method doubles the guess's three digits with each step.
        let x = (0..4).fold(guess, |x, _| {
            let (value, slope) = highest(x);
            x - value / slope
        });
        (0.5 * (1.0 - x), 1.0 / ((1.0 - x * x) * highest(x).1.powi(2)))
    };
    (0..count).map(node).collect()
}

/// The integral of a smooth function, by a rule from [`gauss_rule`].
pub(crate) fn integrate(rule: &[(f64, f64)], from: f64, to: f64, function: impl Fn(f64) -> f64) -> f64 {
    (to - from) * rule.iter().map(|(node, weight)| weight * function(from + (to - from) * node)).sum::<f64>()
}
