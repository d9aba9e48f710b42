//! A typed quantity: a number, perhaps its standard uncertainty, and a unit.

use super::display;
use super::{symbols, usual};
use crate::error::{Error, Result};
use crate::text::{in_series, shorten};
use crate::units;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quantity {
    pub(crate) value: f64,
    pub(crate) uncertainty: f64,
    pub(crate) unit: String,
}

impl Quantity {
    /// Reads `5.5 mm`, `3.5 ± 0.3 mm`, `(3.5 +- 0.3) mm`, `3.5 mm ± 20 um` or `3.5 mm ± 5 %`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let plain = text.trim().replace("+/-", "±").replace("+-", "±").replace('−', "-");
        let plain = plain.strip_prefix('(').map_or(plain.clone(), |inner| inner.replacen(')', "", 1));
        let Some((centre, spread)) = plain.split_once('±') else {
            let (value, unit) = number_and_unit(&plain)?;
            return Ok(Self { value, uncertainty: 0.0, unit: unit.into() });
        };
        let (value, unit) = number_and_unit(centre)?;
        let (spread, spread_unit) = number_and_unit(spread)?;
        if spread < 0.0 {
            return Err(Error::new("an uncertainty cannot be negative"));
        }
        let (uncertainty, unit) = match (unit, spread_unit) {
            // As a percentage it would be lost in its own uncertainty, so a share of a plain number may be meant.
            ("", "%") if value != 0.0 && value.abs() < spread && !text.contains('(') => {
                let share = display::significant(value.abs() * spread / 100.0, 3);
                return Err(Error::new(format!("`{}` can be read two ways", shorten(text)))
                    .advice(format!("Write \"{value} ± {share}\", or \"({value} ± {spread}) %\".")));
            }
            ("", unit) | (unit, "") => (spread, unit),
            (unit, "%") if unit != "%" => (value.abs() * spread / 100.0, unit),
            (unit, other) => (spread * units::conversion(other, unit)?.factor, unit),
        };
        Ok(Self { value, uncertainty, unit: unit.into() })
    }

    /// The SI unit of its dimension, and its value in that.
    pub(crate) fn in_si(&self) -> Result<(String, f64)> {
        units::to_si(&self.unit).map(|(unit, conversion)| (unit, conversion.apply(self.value)))
    }

    /// The same quantity in `target`.
    pub(crate) fn to(&self, target: &str) -> Result<Self> {
        // Where a temperature is wanted, `25 C` is one.
        if let Some(convert) = symbols::to_kelvin(&self.unit).filter(|_| target == "K") {
            let uncertainty = self.uncertainty * (convert(1.0) - convert(0.0));
            return Ok(Self { value: convert(self.value), uncertainty, unit: target.into() });
        }
        let conversion = units::conversion(&self.unit, target).map_err(|error| {
            if self.unit.is_empty() {
                let typed: Vec<String> =
                    usual(None, target).iter().map(|unit| format!("\"{} {unit}\"", self.value)).collect();
                error.advice(format!(
                    "Write the number and its unit in one pair of quotes, as in {}.",
                    in_series(&typed, "or")
                ))
            } else if let Some(force) = symbols::weight(&self.unit).filter(|_| target == "N") {
                error.advice(format!("For the weight of that mass write \"{} {force}\".", self.value))
            } else {
                error
            }
        })?;
        let (value, uncertainty) = (conversion.apply(self.value), self.uncertainty * conversion.factor);
        if !(value.is_finite() && uncertainty.is_finite()) {
            return Err(Error::new("the number is too large"));
        }
        Ok(Self { value, uncertainty, unit: target.into() })
    }
}

fn number_and_unit(text: &str) -> Result<(f64, &str)> {
    let text = text.trim();
    let longest =
        text.find(|character: char| !character.is_ascii_digit() && !"+-.,eE".contains(character)).unwrap_or(text.len());
    let number = text[..longest].trim_end_matches(['e', 'E', '+', '-', ',']);
    let unsigned = number.trim_start_matches(['+', '-']);
    if unsigned.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && !whole.starts_with('0')) {
        return Err(Error::new(format!("`{number}` can be read two ways"))
            .advice("Write it with a decimal point and no thousands separator."));
    }
    match number.replace(',', ".").parse::<f64>() {
        Ok(value) if value.is_finite() => Ok((value, text[number.len()..].trim())),
        _ => Err(Error::new(format!("`{}` is not a quantity", shorten(text)))
            .advice("Write a number and its unit, as in \"5.5 mm\" or \"3.5 ± 0.3 mm\".")),
    }
}

#[cfg(test)]
mod tests {
    use crate::units::quantity::Quantity;

    #[test]
    fn every_spelling_of_an_uncertain_length_agrees() {
        for text in ["4 ± 0.2 mm", "4+-0.2mm", "(4 +/- 0,2) mm", "4 mm ± 200 um", "4 mm ± 5 %", "4e-3 ± 2e-4 m"] {
            let quantity = Quantity::parse(text).unwrap().to("m").unwrap();
            assert!((quantity.value - 4e-3).abs() < 1e-15 && (quantity.uncertainty - 2e-4).abs() < 1e-15, "{text}");
        }
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for text in ["1,500 mm", "mm", "1e999 m", "1 ± -1 m", "nan m", "1.2.3 m", "1 500 mm"] {
            assert!(Quantity::parse(text).and_then(|quantity| quantity.to("m")).is_err(), "{text}");
        }
    }

    #[test]
    fn a_share_of_a_plain_number_is_not_taken_for_a_percentage() {
        assert!(Quantity::parse("1.2 ± 10 %").unwrap_err().to_string().contains("1.2 ± 0.12"));
        for (text, value) in [("5 ± 1 %", 0.05), ("0 ± 7 %", 0.0), ("(2 ± 7) %", 0.02)] {
            assert_eq!(Quantity::parse(text).unwrap().to("").unwrap().value, value);
        }
    }
}
