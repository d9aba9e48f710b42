//! Numbers in readable units, with digits that follow their uncertainty.

use super::ladder::Ladder;

/// Digits shown when no interval says how many are known.
const DEFAULT_DIGITS: i32 = 4;
/// More digits than this help no reader, however narrow the interval.
const MOST_DIGITS: i32 = 7;

fn magnitude(number: f64) -> i32 {
    if number.is_normal() { number.abs().log10().floor() as i32 } else { 0 }
}

/// Rounds at the decimal place 10^`place`.
fn rounded(number: f64, place: i32) -> String {
    let size = magnitude(number);
    if number == 0.0 {
        "0".into()
    } else if !(-4..6).contains(&size) {
        format!("{number:.*e}", (size - place).clamp(0, 15) as usize)
    } else if place > 0 {
        format!("{:.0}", (number / 10f64.powi(place)).round() * 10f64.powi(place))
    } else {
        format!("{number:.*}", -place as usize)
    }
}

/// A share, to two digits.
pub(crate) fn percent(share: f64) -> String {
    format!("{} %", significant(100.0 * share, 2))
}

/// At most `digits` significant digits, without trailing zeros.
pub(crate) fn significant(number: f64, digits: i32) -> String {
    let text = rounded(number, magnitude(number) - digits + 1);
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let mantissa = if mantissa.contains('.') { mantissa.trim_end_matches('0').trim_end_matches('.') } else { mantissa };
    format!("{mantissa}{exponent}")
}

pub(crate) fn quantity_to_digits(value: f64, unit: impl Into<Ladder>, digits: i32) -> String {
    let scale = unit.into().at(value);
    scale.after(&significant(scale.show(value), digits))
}

pub(crate) fn quantity(value: f64, unit: impl Into<Ladder>) -> String {
    quantity_to_digits(value, unit, DEFAULT_DIGITS)
}

/// `1.5 ± 0.3 kPa`.
pub(crate) fn with_tolerance(value: f64, tolerance: f64, unit: &str) -> String {
    let scale = Ladder::from(unit).at(value.abs().max(tolerance));
    scale.after(&format!("{} ± {}", significant(scale.show(value), 6), significant(tolerance / scale.factor, 2)))
}

/// A value and its interval, in one unit, to two digits of the interval's narrower side. An open side is infinite.
pub(crate) fn with_interval(value: f64, (low, high): (f64, f64), unit: impl Into<Ladder>) -> (String, String) {
    let unit: Ladder = unit.into();
    if !(low.is_finite() && high.is_finite()) {
        let limit = |number| quantity_to_digits(number, unit.clone(), 3);
        let interval = match (low.is_finite(), high.is_finite()) {
            (true, _) => format!("at least {}", limit(low)),
            (_, true) => format!("at most {}", limit(high)),
            _ => "no limit either way".into(),
        };
        return (limit(value), interval);
    }
    let scale = unit.at(if value == 0.0 { high.abs().max(low.abs()) } else { value });
    let [value, low, high] = [value, low, high].map(|number| scale.show(number));
    let narrower = (value - low).min(high - value).max((high - low) / 10.0);
    let finest = magnitude(value.abs().max(high - low)) - MOST_DIGITS + 1;
    let place =
        if narrower > 0.0 { (magnitude(narrower) - 1).max(finest) } else { magnitude(value) - DEFAULT_DIGITS + 1 };
    // A limit far smaller than the interval keeps a digit, or it would read as zero.
    let show = |number: f64| rounded(number, place.min(magnitude(number)));
    if show(low) == show(high) {
        return (scale.after(&significant(value, MOST_DIGITS)), "narrower than these digits".into());
    }
    (scale.after(&show(value)), scale.after(&format!("{} to {}", show(low), show(high))))
}

/// `1.57 ± 0.27`: the deviation to two digits, and the mean to the same place.
pub(crate) fn with_deviation(mean: f64, deviation: f64) -> String {
    let place = if deviation > 0.0 { magnitude(deviation) - 1 } else { magnitude(mean) - DEFAULT_DIGITS + 1 };
    let place = place.max(magnitude(mean) - MOST_DIGITS + 1);
    format!("{} ± {}", rounded(mean, place.min(magnitude(mean))), rounded(deviation, place))
}

/// A p-value as papers give it.
pub(crate) fn p_value(p_value: f64) -> String {
    const LEAST: f64 = 1e-4;
    if p_value < LEAST { format!("p < {LEAST}") } else { format!("p = {}", significant(p_value, 2)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_follow_the_interval() {
        assert_eq!(with_interval(1523.456, (1480.2, 1569.9), "Pa"), ("1.523 kPa".into(), "1.480 to 1.570 kPa".into()));
        assert_eq!(with_interval(70.4, (41.23, f64::INFINITY), "Pa s").1, "at least 41.2 Pa s");
        assert_eq!(quantity(5e-4, "m"), "0.5 mm");
        assert_eq!(quantity(1000f64.next_down(), "Pa"), "1 kPa");
        assert_eq!(quantity(2.5e-15, ""), "2.5e-15");
        assert_eq!(quantity(std::f64::consts::FRAC_PI_3, "rad"), "60 deg");
    }
}
