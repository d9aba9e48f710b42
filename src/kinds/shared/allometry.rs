//! The power law y = a x^b, which a `power-law` step fits and an option such as `mass` may name.

use crate::kinds::prelude::*;
use crate::laws::allometry;
use crate::options::{Evaluation, Link, Number};
use crate::outcome::{Estimate, FittedLaw};

/// Up to this share of the data's own range beyond them, in the scale that is fitted, a line that suits them has no room to bend.
pub(crate) const NEAR: f64 = 1.0 / 3.0;

pub(crate) fn extrapolation(what: &str, at: f64, (low, high): (f64, f64), unit: &str) -> Option<Warning> {
    let [at_text, low_text, high_text] = [at, low, high].map(|number| display::quantity_to_digits(number, unit, 3));
    let finding = format!("{what} at {at_text} is an extrapolation: the data run from {low_text} to {high_text}");
    let beyond = (low / at).max(at / high).ln();
    let advice = "Its interval holds only if the law does. Measure specimens of that size.";
    let warning = Warning::new(Code::Extrapolation, finding, advice);
    (beyond > 1e-9).then(|| Warning { is_note: beyond <= NEAR * (high / low).ln(), ..warning })
}

/// For an option in `unit` that may name a `power-law` step of it against the option `length`.
pub(crate) const fn against(length: &'static str, unit: &'static str) -> Evaluation {
    Evaluation { unit, kinds: &["power-law"], law: &allometry::LAW, at: length, evaluate }
}

fn evaluate(link: &Link, length: &Number, unit: &str) -> Result<(Estimate, Option<Warning>)> {
    let name = &link.reference;
    let Some(law) = FittedLaw::of(&allometry::LAW, &link.whole).filter(|_| !link.is_mean) else {
        return Err(Error::new(format!("`{name}` has no one law"))
            .advice("Pick one of its records, or fit it with `joint = true`."));
    };
    let units = link
        .records
        .first()
        .and_then(|record| record.outcome.series(MAIN))
        .and_then(|series| Some([&*series.field("x")?.unit, &*series.field("y")?.unit]));
    if units != Some(["m", unit]) {
        return Err(Error::new(format!("`{name}` does not give {unit} against a length"))
            .advice("Check its `columns` and their units."));
    }
    let at = Estimate { draws: length.draws.clone(), ..Estimate::new(length.value, "m") };
    Ok((law.at(allometry::at, &at, unit), extrapolation(&format!("`{name}`"), length.value, link.span(), "m")))
}
