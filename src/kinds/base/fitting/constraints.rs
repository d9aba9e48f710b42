//! Applies the user's `fix`, `bounds` and `start` to a task.

use super::task::{Candidate, FitTask};
use crate::error::{Error, Result};
use crate::fit::{Parameter, Problem};
use crate::options::common::{BOUNDS, FIX, START};
use crate::options::{Args, Declaration, Opt};
use crate::units;
use std::collections::BTreeSet;

/// The unit of a parameter. `None` where only the user knows it.
pub(crate) fn unit_of(kind: &Declaration, name: &str) -> Option<&'static str> {
    if kind.predicts() { kind.variable_unit(name) } else { kind.output(name).map(|output| output.unit) }
}

/// Candidates for the task, under the user's `fix`, `bounds` and `start`.
pub(crate) fn constrained(args: &Args, task: &FitTask, mut candidates: Vec<Candidate>) -> Result<Vec<Candidate>> {
    let parameters = candidates.iter().flat_map(|candidate| &candidate.problem.parameters);
    let holdable = |parameter: &Parameter| task.holdable.iter().find(|output| output.name == parameter.name);
    let can_be_held = |parameter: &Parameter| parameter.is_reported || holdable(parameter).is_some();
    let known: BTreeSet<&str> =
        parameters.filter(|parameter| can_be_held(parameter)).map(|parameter| &*parameter.name).collect();
    for option in [FIX, BOUNDS, START].map(|option| option.spec.name) {
        if let Some((name, setting)) = args.settings.under(option).find(|(name, _)| !known.contains(name)) {
            return Err(args.blame(option, Error::unknown("parameter", name, known).at(&setting.place)));
        }
    }
    for Candidate { problem: Problem { parameters, starts, .. }, .. } in &mut candidates {
        for (index, parameter) in parameters.iter_mut().enumerate().filter(|(_, parameter)| can_be_held(parameter)) {
            let unit = holdable(parameter).map(|output| output.unit).or(unit_of(args.kind, &parameter.name));
            if let Some(value) = constrain(args, parameter, unit)? {
                starts.iter_mut().for_each(|start| start[index] = value);
            }
        }
    }
    Ok(candidates)
}

/// Narrows or fixes the parameter, and returns the value that it is to start from, if one is given.
fn constrain(args: &Args, parameter: &mut Parameter, unit: Option<&str>) -> Result<Option<f64>> {
    let (name, natural) = (parameter.name.clone(), parameter.bounds);
    let outside = |option: &Opt<()>, [low, high]: [f64; 2]| {
        args.blame(
            &option.key(&name),
            Error::new(format!("it lies outside the parameter's range, {low} to {high}")).numerical(),
        )
    };
    if let Some(limits @ [low, high]) = args.limits(&BOUNDS, &name, unit)? {
        let narrowed = Some([low.max(natural[0]), high.min(natural[1])]).filter(|[low, high]| low < high);
        parameter.bounds = narrowed.ok_or_else(|| outside(&BOUNDS, natural))?;
        for side in [0, 1].into_iter().filter(|&side| limits[side].is_finite()) {
            parameter.reach[side] = parameter.bounds[side];
        }
    }
    let within = |option: &Opt<()>, [low, high]: [f64; 2]| match number(args, &option.key(&name), unit)? {
        Some(value) if !(low..=high).contains(&value) || (parameter.log && value == 0.0) => {
            Err(outside(option, [low, high]))
        }
        value => Ok(value),
    };
    let (start, fixed) = (within(&START, parameter.bounds)?, within(&FIX, natural)?);
    parameter.fixed = fixed.or(parameter.fixed);
    // Only the user knows the size of a formula's parameter.
    if let Some(value) = fixed.or(start).filter(|value| *value != 0.0 && unit.is_none()) {
        parameter.typical = value.abs();
    }
    Ok(fixed.or(start))
}

fn number(args: &Args, key: &str, unit: Option<&str>) -> Result<Option<f64>> {
    match (args.settings.number(key), unit) {
        (None, _) => Ok(None),
        // A value that another step has yet to give, when a study is only checked.
        (Some(number), _) if number.value.is_nan() => Ok(None),
        (Some(number), _) if number.value == 0.0 && number.unit.is_empty() => Ok(Some(0.0)),
        (Some(number), None) => units::to_si(&number.unit).and_then(|(unit, _)| args.number_in(key, &unit)),
        (Some(_), Some(unit)) => args.number_in(key, unit),
    }
}
