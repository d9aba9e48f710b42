//! Fits a step's records, alone or jointly, under `fix`, `bounds` and `start`, and says what each fit leaves in doubt.

use super::results::Record;
use super::step::{Job, Run, is_joint};
use crate::error::{Error, Result, counted, list};
use crate::fit::diagnosis::Misfit;
use crate::fit::joint::{Share, stack};
use crate::fit::{Failure, Fit, Parameter, Problem};
use crate::ingest::limits::Limit;
use crate::steps::case::{Case, Fitted};
use crate::steps::common::{BOUNDS, FIX, RMS_RESIDUAL, START};
use crate::steps::estimate::{Estimate, Name};
use crate::steps::options::Opt;
use crate::steps::outcome::{Code, Outcome, Profile};
use crate::steps::settings::{Args, Value};
use crate::steps::{Kind, Work};
use crate::units::{self, display};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// A joint fit's time grows as the fourth power of its records when each has parameters of its own.
const JOINT_PARAMETERS: Limit =
    Limit::new(250, "parameters in a joint fit", "Fit fewer records jointly, with `group_by`, or fit them one by one.");

type Candidates = Vec<(&'static str, Problem)>;

pub(super) fn fit_all(run: &Run, mut jobs: Vec<Job>) -> Result<Vec<Record>> {
    let mut outcomes: Vec<Option<Result<Outcome>>> = Vec::new();
    let mut sets: Vec<Vec<(usize, Box<Case>)>> = Vec::new();
    let mut by_group = HashMap::new();
    let joint = is_joint(&run.args());
    for (index, job) in jobs.iter_mut().enumerate() {
        outcomes.push(match std::mem::replace(&mut job.work, Err(Error::new("it has no fit"))) {
            Ok(Work::Fit(case)) => {
                let set =
                    if joint { *by_group.entry(job.record.group.clone()).or_insert(sets.len()) } else { sets.len() };
                sets.resize_with(sets.len().max(set + 1), Vec::new);
                sets[set].push((index, case));
                None
            }
            Ok(Work::Done(outcome)) => Some(Ok(*outcome)),
            other => other.err().map(Err),
        });
    }
    run.context.progress.begin(&format!("{}: fitting", run.name), sets.len());
    let fit = |set: Vec<(usize, Box<Case>)>| {
        let members: Vec<(&Record, &Case)> = set.iter().map(|(index, case)| (&jobs[*index].record, &**case)).collect();
        let outcomes = fit_set(run, &members).unwrap_or_else(|error| vec![Err(error); set.len()]);
        run.context.progress.advance();
        set.iter().map(|(index, _)| *index).zip(outcomes).collect::<Vec<_>>()
    };
    for (index, outcome) in sets.into_par_iter().flat_map_iter(fit).collect::<Vec<_>>() {
        outcomes[index] = Some(outcome);
    }
    let finish = |(job, outcome): (Job, Option<Result<Outcome>>)| {
        let outcome = outcome
            .unwrap_or_else(|| Err(Error::new("it has no fit")))
            .map(|outcome| with_draws(run, &job.record.name, outcome));
        job.finish(outcome)
    };
    Ok(jobs.into_iter().zip(outcomes).map(finish).collect())
}

/// Gives draws to the values that have only an interval, as measured ones do.
fn with_draws(run: &Run, record: &str, mut outcome: Outcome) -> Outcome {
    for (name, estimate) in
        outcome.values.iter_mut().filter(|(_, estimate)| estimate.draws.is_none() && estimate.interval.is_some())
    {
        estimate.draws = super::means::draws_within(estimate, run.drawing(record).of(name));
    }
    outcome
}

/// The unit of a parameter. `None` where only the user knows it.
fn unit_of(kind: &Kind, name: &str) -> Option<&'static str> {
    if kind.predicts() { super::calibration::unit_of(kind, name) } else { kind.output(name).map(|output| output.unit) }
}

/// The case's problems under the user's `fix`, `bounds` and `start`.
pub(super) fn constrained(args: &Args, case: &Case) -> Result<Candidates> {
    let mut candidates = case.candidates.clone();
    let number = |option: &Opt<()>, name: &str| -> Result<Option<f64>> {
        let key = format!("{}.{name}", option.spec.name);
        match (unit_of(args.kind, name), args.settings.get(&key).map(|setting| &setting.value)) {
            // A value that another step has yet to give, when a study is only checked.
            (_, Some(Value::Number(number))) if number.value.is_nan() => Ok(None),
            (_, Some(Value::Number(number))) if number.value == 0.0 && number.unit.is_empty() => Ok(Some(0.0)),
            (None, Some(Value::Number(number))) => args.number_in(&key, &units::to_si(&number.unit)?.0),
            (unit, _) => args.number_in(&key, unit.unwrap_or_default()),
        }
    };
    for option in [&FIX, &BOUNDS, &START] {
        for (name, _) in args.settings.under(option.spec.name) {
            let known = || {
                case.candidates
                    .iter()
                    .flat_map(|(_, problem)| &problem.parameters)
                    .map(|parameter| &*parameter.name)
                    .filter(|name| !name.is_empty())
            };
            if !known().any(|known| known == name) {
                return Err(args.blame(
                    option.spec.name,
                    Error::unknown("parameter", name, known().collect::<std::collections::BTreeSet<_>>()).at(&args
                        .settings
                        .get(&format!("{}.{name}", option.spec.name))
                        .map(|setting| setting.place.clone())
                        .unwrap_or_default()),
                ));
            }
        }
    }
    for (_, Problem { parameters, starts, .. }) in &mut candidates {
        for (index, parameter) in parameters.iter_mut().enumerate().filter(|(_, parameter)| !parameter.name.is_empty())
        {
            let (name, [least, most]) = (parameter.name.clone(), parameter.bounds);
            let outside = |option: &Opt<()>, [low, high]: [f64; 2]| {
                args.blame(
                    &format!("{}.{name}", option.spec.name),
                    Error::new(format!("it lies outside the parameter's range, {low} to {high}")),
                )
            };
            if let Some([low, high]) = args.limits(&BOUNDS, &name, unit_of(args.kind, &name))? {
                parameter.bounds = Some([low.max(least), high.min(most)])
                    .filter(|[low, high]| low < high)
                    .ok_or_else(|| outside(&BOUNDS, [least, most]))?;
                parameter.reach = [0, 1].map(|side| {
                    if [low, high][side].is_finite() { parameter.bounds[side] } else { parameter.reach[side] }
                });
            }
            for (option, [low, high]) in [(&START, parameter.bounds), (&FIX, [least, most])] {
                let Some(value) = number(option, &name)? else { continue };
                if !(low..=high).contains(&value) || (parameter.log && value == 0.0) {
                    return Err(outside(option, [low, high]));
                }
                starts.iter_mut().for_each(|start| start[index] = value);
                parameter.typical =
                    if value == 0.0 || unit_of(args.kind, &name).is_some() { parameter.typical } else { value.abs() };
                parameter.fixed = parameter
                    .fixed
                    .filter(|_| option.spec.name != FIX.spec.name)
                    .or((option.spec.name == FIX.spec.name).then_some(value));
            }
        }
    }
    Ok(candidates)
}

fn explain(failure: Failure, case: &Case) -> Error {
    let dropped: String = case
        .data
        .warnings
        .iter()
        .filter(|warning| warning.code == Code::RowsDropped)
        .map(|warning| format!(" {}.", warning.finding))
        .collect();
    let error = match failure {
        Failure::TooFewPoints { points, needed } => Error::new(format!(
            "too few points: {points} usable, and this fit needs at least {needed}"
        ))
        .remedy(format!("Measure more points, choose a simpler model, or hold a parameter with `fix`.{dropped}")),
        Failure::NoStart => Error::new("the model is not finite at its starting values")
            .remedy("Give others with `start`, and check the data for stray values."),
        Failure::NotConverged => Error::new("the fit did not converge")
            .remedy("Give closer values with `start`, or narrow the search with `bounds` or `fix`."),
    };
    error.at(&case.data.place)
}

/// Fits the members together with each candidate that they all have, and keeps the best.
fn fit_set(run: &Run, members: &[(&Record, &Case)]) -> Result<Vec<Result<Outcome>>> {
    let problems: Vec<Candidates> = members
        .iter()
        .map(|(record, case)| constrained(&Args::new(run.kind, &record.settings), case))
        .collect::<Result<_>>()?;
    let fit = |(index, (model, _)): (usize, &(&'static str, Problem))| -> Result<(&'static str, Fit, Vec<Share>)> {
        let variant = problems[0][..index].iter().filter(|(name, _)| name == model).count();
        let own = |candidates: &Candidates| {
            candidates
                .iter()
                .filter(|(name, _)| name == model)
                .take(variant + 1)
                .last()
                .map(|(_, problem)| problem.clone())
        };
        let parts: Vec<Problem> = problems
            .iter()
            .map(own)
            .collect::<Option<_>>()
            .ok_or_else(|| Error::new("records with different models cannot be fitted jointly"))?;
        JOINT_PARAMETERS
            .check(parts.iter().flat_map(|problem| &problem.parameters).filter(|parameter| parameter.local).count())?;
        let (problem, shares) = stack(&parts);
        Ok((model, Fit::new(problem).map_err(|failure| explain(failure, members[0].1))?, shares))
    };
    let (mut fits, mut failures) = (Vec::new(), Vec::new());
    problems[0].iter().enumerate().map(fit).for_each(|fit| match fit {
        Ok(fit) => fits.push(fit),
        Err(error) => failures.push(error),
    });
    // One count of independent points for all, from the fit whose residuals are nearest to noise.
    let count = fits.iter().map(|(_, fit, _)| fit.effective_count()).fold(0.0, f64::max);
    fits.sort_by(|a, b| a.1.aicc(count).total_cmp(&b.1.aicc(count)));
    let mut ranking: Vec<(&str, f64)> = Vec::new();
    for (model, fit, _) in &fits {
        if ranking.iter().all(|(known, _)| known != model) {
            ranking.push((model, fit.aicc(count) - fits[0].1.aicc(count)));
        }
    }
    let Some((model, fit, shares)) = fits.into_iter().next() else { return Err(failures.swap_remove(0)) };
    let fit = Arc::new(if run.shifted.is_some() { fit } else { fit.profiled() });
    let source = fit.clone();
    let draws = run.drawing(&members[0].0.name).lazily(move |random| source.draw(random));
    let finish = |((_, case), share): (&(&Record, &Case), Share)| {
        let fitted = Fitted { values: share.pick(&fit.values), fit: fit.clone(), share, model, draws: draws.clone() };
        let outcome = Outcome {
            model: Some(model).filter(|model| !model.is_empty()),
            ranking: if ranking.len() > 1 { ranking.clone() } else { Vec::new() },
            ..(case.describe)(&fitted)?
        };
        Ok(completed(run.kind, case, &fitted, outcome))
    };
    Ok(members.iter().zip(shares).map(finish).collect())
}

/// Adds what every fit has: its parameters, their profiles and correlations, and its diagnosis.
fn completed(kind: &Kind, case: &Case, fitted: &Fitted, mut outcome: Outcome) -> Outcome {
    let fit = &fitted.fit;
    let named: Vec<(usize, usize, &Parameter)> = fitted
        .share
        .parameters
        .iter()
        .enumerate()
        .map(|(own, &joint)| (own, joint, &fit.problem.parameters[joint]))
        .filter(|(.., parameter)| !parameter.name.is_empty())
        .collect();
    outcome.warnings.splice(0..0, case.data.warnings.iter().cloned());
    for (position, &(own, joint, parameter)) in named.iter().enumerate() {
        let unit: Name = unit_of(kind, &parameter.name).unwrap_or_default().into();
        if outcome.value(&parameter.name).is_none() {
            outcome.put(parameter.name.clone(), fitted.parameter(own, unit.clone()));
        }
        outcome.profiles.extend(Some(fit.profile(joint)).filter(|points| !points.is_empty()).map(|points| Profile {
            name: parameter.name.clone(),
            unit,
            log: parameter.log,
            points,
        }));
        let pairs = named[..position].iter().filter_map(|&(_, other, earlier)| {
            Some((earlier.name.clone(), parameter.name.clone(), fit.correlation(other, joint)?))
        });
        outcome.correlations.extend(pairs);
    }
    if outcome.value(RMS_RESIDUAL.name).is_none() {
        let residuals = fitted.residuals();
        outcome.put(
            RMS_RESIDUAL.name,
            Estimate::new(
                (residuals.iter().map(|residual| residual * residual).sum::<f64>() / residuals.len() as f64).sqrt(),
                case.residual_unit.clone(),
            ),
        );
    }
    outcome.values.sort_by_key(|(name, _)| kind.outputs.iter().position(|output| output.name == name));
    let undetermined: Vec<&Name> = named
        .iter()
        .filter(|(_, joint, parameter)| {
            fit.is_undetermined(*joint) || outcome.value(&parameter.name).is_some_and(Estimate::is_open)
        })
        .map(|(.., parameter)| &parameter.name)
        .collect();
    warn_undetermined(case, &undetermined, &mut outcome);
    diagnose(case, fitted, &mut outcome);
    outcome
}

fn warn_undetermined(case: &Case, undetermined: &[&Name], outcome: &mut Outcome) {
    /// Beyond this correlation the data see only a combination of two parameters.
    const INSEPARABLE: f64 = 0.999;
    for &name in undetermined {
        let Some(estimate) = outcome.value(name) else { continue };
        let limits = format!(
            "{}{}",
            if estimate.is_open() { "" } else { "anywhere from " },
            estimate.shown().1.unwrap_or_default()
        );
        let pairs = outcome
            .correlations
            .iter()
            .filter(|(first, second, correlation)| correlation.abs() > INSEPARABLE && [first, second].contains(&name));
        let partners: Vec<&Name> = pairs
            .map(|(first, second, _)| if first == name { second } else { first })
            .filter(|other| undetermined.contains(other))
            .collect();
        let combination = if partners.is_empty() {
            String::new()
        } else {
            format!("Only its combination with {} is known. ", list(partners))
        };
        outcome.warn(
            Code::Undetermined,
            format!("{name} is undetermined ({limits})"),
            format!("{combination}{}, or set it with `fix`.", (case.advice)(name)),
        );
    }
    if undetermined.is_empty()
        && let Some((name, estimate)) = outcome.values.iter().find(|(_, estimate)| estimate.is_open())
    {
        let finding = format!("{name} is undetermined ({})", estimate.shown().1.unwrap_or_default());
        outcome.warn(Code::Undetermined, finding, format!("{}.", (case.advice)(name)));
    }
}

fn diagnose(case: &Case, fitted: &Fitted, outcome: &mut Outcome) {
    let diagnosis = fitted.fit.diagnose(fitted.share.rows.clone(), case.candidates[0].1.scale);
    // A record with two channels has two residuals for each line.
    let count = case.data.lines.len();
    let mut rows: Vec<usize> = diagnosis.outliers.iter().filter(|_| count > 0).map(|row| row % count).collect();
    rows.sort_unstable();
    rows.dedup();
    let finding = diagnosis.misfit.map(|misfit| match misfit {
        Misfit::Patterned(ratio) if ratio < 1e3 => format!(
            "the model does not suit the data: the residuals follow a pattern {} times the noise",
            display::significant(ratio, 2)
        ),
        Misfit::Patterned(_) => {
            "the model does not suit the data: the residuals follow a pattern far above the noise".into()
        }
        Misfit::Gross => "the model does not suit the data: it leaves most of their variation unexplained".into(),
        Misfit::Dominated(row) => format!(
            "one point dominates the fit{}",
            case.data.lines.get(row % count.max(1)).map(|line| format!(", on line {line}")).unwrap_or_default()
        ),
    });
    if let Some(finding) = finding {
        outcome.warn(
            Code::PoorFit,
            finding,
            "The values and their intervals may mislead. Look at the residuals, and try another model or a narrower \
             `range`.",
        );
    }
    if !rows.is_empty() {
        let lines: Vec<String> = rows.iter().take(8).map(|&row| case.data.lines[row].to_string()).collect();
        let finding = format!(
            "{} far from the fit, on line {}{}",
            counted(rows.len(), "point"),
            lines.join(", "),
            if rows.len() > lines.len() { " and more" } else { "" }
        );
        outcome.warn(Code::Outliers, finding, "They stay in the fit. Check them in the file.");
    }
    if let Some(series) = outcome.series.first_mut().filter(|series| series.rows == count) {
        *series =
            series.clone().words("flag", move |row| if rows.binary_search(&row).is_ok() { "outlier" } else { "" });
    }
}
