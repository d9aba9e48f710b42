//! `[[checks]]`: a value of the results, or a ratio of two, held against what is expected.

use crate::error::{Error, Result};
use crate::options::Raw;
use crate::outcome::{Estimate, UNIT_OF_DATA, ratio};
use crate::results::{Check, Reference, Step, Verdict, operands};
use crate::units;
use crate::units::{Quantity, display};

/// The value, and whether it rests on simulated data.
fn find(text: &str, steps: &[Step]) -> Result<(Estimate, bool)> {
    let operand = |text: &str| {
        let reference = Reference::parse(text).ok_or_else(|| {
            Error::new("expected a reference").advice("Write \"step.value\", or a ratio \"a.x / b.y\".")
        })?;
        let step = steps.iter().find(|step| step.name == reference.step);
        let estimate = match reference.estimate(steps) {
            Ok((picked, estimate)) => Estimate {
                unit: if picked.step.has_bare_values() { UNIT_OF_DATA.into() } else { estimate.unit.clone() },
                ..estimate
            },
            Err(_) if step.is_some_and(|step| step.errors().next().is_some()) => {
                Estimate { note: Some("its step or record failed".into()), ..Estimate::new(f64::NAN, UNIT_OF_DATA) }
            }
            Err(error) => return Err(error),
        };
        Ok((estimate, step.is_some_and(|step| step.simulated)))
    };
    match operands(text).into_iter().map(operand).collect::<Result<Vec<_>>>()?.as_slice() {
        [(top, first), (bottom, second)] => {
            let unit = if top.unit == UNIT_OF_DATA || bottom.unit == UNIT_OF_DATA {
                UNIT_OF_DATA.into()
            } else {
                units::quotient(&top.unit, &bottom.unit)?
            };
            // Hz and rad/s have one dimension.
            let same = units::conversion(&top.unit, &bottom.unit).ok().filter(|_| unit.is_empty());
            Ok((
                Estimate { unit: unit.into(), ..ratio(top, bottom, same.map_or(1.0, |same| same.factor)) },
                *first || *second,
            ))
        }
        operands => Ok(operands[0].clone()),
    }
}

pub(crate) fn evaluate(raw: &Raw, steps: &[Step]) -> Result<Check> {
    raw.known_entries(&["value", "expected", "tolerance", "at_least", "at_most", "source", "note", "basis"])?;
    let value =
        raw.get("value").ok_or_else(|| raw.error("a check needs a `value`").advice("Add value = \"step.value\"."))?;
    let (mut found, simulated) = find(value.text()?, steps).map_err(|error| error.at(&value.place))?;
    if found.unit == UNIT_OF_DATA {
        let typed = quantity(raw, "expected")?.or(quantity(raw, "at_least")?).or(quantity(raw, "at_most")?);
        found.unit = typed
            .map_or(Ok(String::new()), |typed| units::to_si(&typed.unit).map(|(unit, _)| unit))
            .map_err(|error| error.at(&raw.place))?
            .into();
    }
    let (limits, expected) = expectation(raw, &found.unit)?;
    let text = |key: &str| raw.get(key).map(Raw::shown).unwrap_or_default();
    let unknown = || {
        Error::unknown("basis", &text("basis"), Check::BASES[1..].iter().map(|(name, _)| name))
            .at(&raw.get("basis").unwrap_or(raw).place)
    };
    let (basis, _) = Check::BASES.into_iter().find(|(name, _)| *name == text("basis")).ok_or_else(unknown)?;
    Ok(Check {
        value: value.shown(),
        verdict: verdict(&found, limits),
        found,
        expected,
        limits,
        source: text("source"),
        note: text("note"),
        basis,
        simulated,
    })
}

fn quantity(check: &Raw, key: &str) -> Result<Option<Quantity>> {
    let parse = |raw: &Raw| {
        raw.text().and_then(Quantity::parse).map_err(|error| error.about(&format!("`{key}`")).at(&raw.place))
    };
    check.get(key).map(parse).transpose()
}

/// The least and the most that agree, and the same in words.
fn expectation(raw: &Raw, unit: &str) -> Result<([f64; 2], String)> {
    let in_si = |key: &str| {
        let placed = |error: Error| error.about(&format!("`{key}`")).at(&raw.get(key).unwrap_or(raw).place);
        quantity(raw, key)?.map(|quantity| quantity.to(unit).map_err(placed)).transpose()
    };
    let shown = |number: f64| display::quantity_to_digits(number, unit, 6);
    let (mut limits, mut words) = ([f64::NEG_INFINITY, f64::INFINITY], Vec::new());
    if let Some(expected) = in_si("expected")? {
        // A percentage is relative, unless the expected value is one itself.
        let relative = quantity(raw, "tolerance")?.filter(|tolerance| {
            tolerance.unit == "%" && raw.get("expected").is_some_and(|raw| !raw.shown().contains('%'))
        });
        let tolerance = match relative {
            Some(relative) => Some(relative.value / 100.0 * expected.value.abs()),
            // It is a difference, so a unit's offset, as that of °C, does not count.
            None => in_si("tolerance")?
                .zip(quantity(raw, "tolerance")?)
                .map(|(tolerance, typed)| {
                    tolerance.value - Quantity { value: 0.0, ..typed }.to(unit).map_or(0.0, |zero| zero.value)
                })
                .or(Some(expected.uncertainty).filter(|size| *size > 0.0)),
        };
        let tolerance = tolerance.filter(|tolerance| *tolerance >= 0.0).ok_or_else(|| {
            raw.error("`expected` needs a `tolerance` of zero or more")
                .advice("Add one, as a quantity or a percentage.")
        })?;
        limits = [expected.value - tolerance, expected.value + tolerance];
        words.push(display::with_tolerance(expected.value, tolerance, unit));
    }
    for (key, side, tighter) in [("at_least", 0, f64::max as fn(f64, f64) -> f64), ("at_most", 1, f64::min)] {
        if let Some(limit) = in_si(key)? {
            limits[side] = tighter(limits[side], limit.value);
            words.push(format!("{} {}", key.replace('_', " "), shown(limit.value)));
        }
    }
    if limits[0] > limits[1] {
        return Err(raw
            .error("no value could pass this check: its limits exclude each other")
            .advice("See whether they are swapped."));
    } else if words.is_empty() {
        return Err(raw.error("a check needs `expected` with `tolerance`, or `at_least` or `at_most`"));
    }
    Ok((limits, words.join(", ")))
}

/// By the best estimate. For an undetermined value that means nothing, so its limits must decide.
fn verdict(found: &Estimate, [least, most]: [f64; 2]) -> Verdict {
    let (low, high) = found
        .interval
        .filter(|_| found.is_open() || found.is_undetermined())
        .map_or((found.value, found.value), |interval| (interval.low, interval.high));
    let rounding = |limit: f64| if limit.is_finite() { 1e-12 * limit.abs() } else { 0.0 };
    let (least, most) = (least - rounding(least), most + rounding(most));
    if low >= least && high <= most {
        Verdict::Agrees
    } else if high < least || low > most {
        Verdict::Disagrees
    } else {
        Verdict::Undetermined
    }
}
