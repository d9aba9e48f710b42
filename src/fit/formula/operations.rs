//! What a formula is made of.

pub(super) type Function = fn(f64) -> f64;

/// Each function's names, the function, and its derivative.
pub(super) const FUNCTIONS: &[(&[&str], Function, Function)] = &[
    (&["exp"], f64::exp, f64::exp),
    (&["ln"], f64::ln, f64::recip),
    (&["log10"], f64::log10, |x| std::f64::consts::LOG10_E / x),
    (&["sqrt"], f64::sqrt, |x| 0.5 / x.sqrt()),
    (&["abs"], f64::abs, f64::signum),
    (&["sin"], f64::sin, f64::cos),
    (&["cos"], f64::cos, |x| -x.sin()),
    (&["tan"], f64::tan, |x| x.cos().powi(-2)),
    (&["asin", "arcsin"], f64::asin, |x| (1.0 - x * x).sqrt().recip()),
    (&["acos", "arccos"], f64::acos, |x| -(1.0 - x * x).sqrt().recip()),
    (&["atan", "arctan"], f64::atan, |x| (1.0 + x * x).recip()),
    (&["sinh"], f64::sinh, f64::cosh),
    (&["cosh"], f64::cosh, f64::sinh),
    (&["tanh"], f64::tanh, |x| x.cosh().powi(-2)),
];

/// An operation on the results of earlier ones.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Number(f64),
    Name(usize),
    Negate(usize),
    Call(usize, usize),
    Binary(u8, usize, usize),
}
