//! The power law y = a x^b, which a `power-law` step fits and an option such as `mass` may name.

use crate::steps::options::Link;
use crate::steps::outcome::{Draws, Estimate, Lazy};
use crate::steps::prelude::*;

pub(crate) const EXPONENT: Output = output("exponent", "", "b").signed();
pub(crate) const COEFFICIENT: Output = output("coefficient", "", "a, for x and y in SI");

pub(crate) fn law(values: &[f64], x: f64) -> f64 {
    values[0] * x.powf(values[1])
}

pub(crate) fn extrapolation(what: &str, at: f64, (low, high): (f64, f64), unit: &str) -> Option<Warning> {
    let [at_text, low_text, high_text] = [at, low, high].map(|number| display::quantity_to_digits(number, unit, 3));
    let finding = format!("{what} at {at_text} is an extrapolation: the data run from {low_text} to {high_text}");
    (at < low * (1.0 - 1e-9) || at > high * (1.0 + 1e-9)).then(|| {
        Warning::new(
            Code::Extrapolation,
            finding,
            "Its interval holds only if the law does. Measure specimens of that size.",
        )
    })
}

/// A fitted law at one length, which may have draws of its own, for an option in `unit`.
pub(crate) fn evaluate(
    link: &Link,
    (length, lengths): (f64, Option<Draws>),
    unit: &str,
) -> Result<(Estimate, Option<Warning>)> {
    let name = &link.reference;
    let Some((coefficient, exponent)) =
        link.whole.value(COEFFICIENT.name).zip(link.whole.value(EXPONENT.name)).filter(|_| !link.is_mean)
    else {
        return Err(Error::new(format!("`{name}` has no one law"))
            .remedy("Pick one of its records, or fit it with `joint = true`."));
    };
    let units = link
        .records
        .first()
        .and_then(|record| record.outcome.series(MAIN))
        .and_then(|series| Some([&*series.field("x")?.unit, &*series.field("y")?.unit]));
    if units != Some(["m", unit]) {
        return Err(Error::new(format!("`{name}` does not give {unit} against a length"))
            .remedy("Check its `columns` and their units."));
    }
    let inputs =
        [(coefficient.value, coefficient.draws.clone()), (exponent.value, exponent.draws.clone()), (length, lengths)];
    let draws = inputs.iter().find_map(|(_, draws)| draws.clone()).map(|any| {
        Lazy::new(move || {
            let drawn = |draw: usize| {
                inputs.each_ref().map(|(value, draws)| draws.as_ref().map_or(*value, |draws| draws.get()[draw]))
            };
            (0..any.get().len()).map(drawn).map(|values| law(&values, values[2])).collect()
        })
    });
    let span = link.span();
    Ok((
        Estimate { draws, ..Estimate::new(law(&[coefficient.value, exponent.value], length), unit.to_string()) },
        extrapolation(&format!("`{name}`"), length, span, "m"),
    ))
}
