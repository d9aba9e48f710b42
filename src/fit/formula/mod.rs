//! A user's formula, with exact derivatives by a reverse sweep over its operations.

mod operations;
mod parser;

use operations::{FUNCTIONS, Operation};
use parser::Program;
pub(crate) use parser::SyntaxError;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    operations: Vec<Operation>,
    /// The names that it uses, each with where it first stands.
    pub(crate) names: Vec<(String, Range<usize>)>,
}

/// Room for one evaluation: each operation's result, and the formula's derivative by it.
#[derive(Default)]
pub(crate) struct Scratch {
    results: Vec<f64>,
    slopes: Vec<f64>,
}

impl Formula {
    /// Parses the part `span` of `text`. Errors point into `text`.
    pub(crate) fn parse(text: &str, span: Range<usize>) -> Result<Self, SyntaxError> {
        parser::parse(text, span).map(|Program { operations, names }| Self { operations, names })
    }

    pub(crate) fn name(&self, index: usize) -> &str {
        let (name, _) = &self.names[index];
        name
    }

    /// The value for these values of the names, and in `gradient` its derivative by each.
    pub(crate) fn evaluate(&self, values: &[f64], gradient: &mut [f64], scratch: &mut Scratch) -> f64 {
        let Scratch { results, slopes } = scratch;
        results.clear();
        for operation in &self.operations {
            results.push(match *operation {
                Operation::Number(number) => number,
                Operation::Name(name) => values[name],
                Operation::Negate(operand) => -results[operand],
                Operation::Call(function, operand) => {
                    let (_, value, _) = FUNCTIONS[function];
                    value(results[operand])
                }
                Operation::Binary(b'+', left, right) => results[left] + results[right],
                Operation::Binary(b'-', left, right) => results[left] - results[right],
                Operation::Binary(b'*', left, right) => results[left] * results[right],
                Operation::Binary(b'/', left, right) => results[left] / results[right],
                Operation::Binary(_, left, right) => results[left].powf(results[right]),
            });
        }
        gradient.fill(0.0);
        slopes.clear();
        slopes.resize(results.len() - 1, 0.0);
        slopes.push(1.0);
        for (index, operation) in self.operations.iter().enumerate().rev() {
            // Zero times anything is zero here: sqrt(b x) has the slope 0 by b at x = 0, and so has x^b.
            let (slope, result) = (slopes[index], results[index]);
            let chain = |local: f64| if slope == 0.0 || local == 0.0 { 0.0 } else { slope * local };
            match *operation {
                Operation::Number(_) => {}
                Operation::Name(name) => gradient[name] += slope,
                Operation::Negate(operand) => slopes[operand] = -slope,
                Operation::Call(function, operand) => {
                    let (.., derivative) = FUNCTIONS[function];
                    slopes[operand] = chain(derivative(results[operand]));
                }
                Operation::Binary(operator, left, right) => {
                    let (a, b) = (results[left], results[right]);
                    [slopes[left], slopes[right]] = match operator {
                        b'+' => [1.0, 1.0],
                        b'-' => [1.0, -1.0],
                        b'*' => [b, a],
                        b'/' => [1.0 / b, -result / b],
                        _ => [b * a.powf(b - 1.0), if result == 0.0 { 0.0 } else { result * a.ln() }],
                    }
                    .map(chain);
                }
            }
        }
        results[results.len() - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_gradient, seeded};
    use proptest::prelude::*;

    fn parse(text: &str) -> Result<Formula, SyntaxError> {
        Formula::parse(text, 0..text.len())
    }

    fn value(text: &str, x: f64) -> f64 {
        parse(text).unwrap().evaluate(&[x], &mut [0.0], &mut Scratch::default())
    }

    #[test]
    fn powers_bind_above_the_sign_and_from_the_right() {
        for (text, expected) in [
            ("-x^2", -9.0),
            ("2^x^2", 512.0),
            ("2**-x", 0.125),
            ("1-x-1", -3.0),
            ("18/x/2", 3.0),
            ("-[x+1]*2", -8.0),
            ("1e1*x", 30.0),
        ] {
            assert_eq!(value(text, 3.0), expected, "{text}");
        }
    }

    #[test]
    fn every_function_has_its_true_derivative() {
        for (names, ..) in FUNCTIONS {
            let formula = parse(&format!("{}(a*b)^c / (a - c)", names[0])).unwrap();
            let shift = if names[0].starts_with('l') { 3.0 } else { 0.0 };
            assert_gradient(
                |values, gradient| formula.evaluate(values, gradient, &mut Scratch::default()),
                &[0.7 + shift, 0.6, 1.3],
            );
        }
    }

    #[test]
    fn errors_point_at_the_character() {
        for (text, at) in
            [("a + * b", 4), ("a (b)", 0), ("(a + b", 6), ("a $ b", 2), ("2 x", 2), ("log(x)", 0), ("", 0)]
        {
            assert_eq!(parse(text).unwrap_err().span.start, at, "{text}");
        }
        assert!(parse(&format!("{}x{}", "(".repeat(100), ")".repeat(100))).unwrap_err().message.contains("nested"));
        assert!(parse(&"x+".repeat(100_000)).unwrap_err().message.contains("longer"));
    }

    /// A random expression, written with full brackets, and its value at x = 1.5.
    fn expression() -> impl Strategy<Value = (String, f64)> {
        let leaf = prop_oneof![
            Just(("x".to_string(), 1.5)),
            (1..9i32).prop_map(|digit| (digit.to_string(), f64::from(digit)))
        ];
        leaf.prop_recursive(5, 32, 2, |inner| {
            (inner.clone(), inner, 0..5).prop_map(|((left, a), (right, b), choice)| match choice {
                0 => (format!("({left} + {right})"), a + b),
                1 => (format!("({left}-{right})"), a - b),
                2 => (format!("({left}*-{right})"), a * -b),
                3 => (format!("({left} / {right})"), a / b),
                _ => (format!("cos({left})"), a.cos()),
            })
        })
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn written_expressions_read_back((text, expected) in expression()) {
            let found = value(&text, 1.5);
            prop_assert!(found == expected || (found.is_nan() && expected.is_nan()));
        }

        #[test]
        fn any_text_parses_or_points_within_itself(text in "[a-ex0-9 ()*/^+.,µ−-]{0,30}") {
            if let Err(error) = parse(&text) {
                prop_assert!(text.get(error.span).is_some());
            }
        }
    }
}
