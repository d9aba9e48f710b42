/// Where `is_past` turns true between `before` and `after`, to rounding.
pub(crate) fn bisect(mut before: f64, mut after: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..f64::MANTISSA_DIGITS + 8 {
        let middle = 0.5 * (before + after);
        *(if is_past(middle) { &mut after } else { &mut before }) = middle;
    }
    0.5 * (before + after)
}
