//! Fits options of a forward model to the measurement that it is compared with.

use super::comparison::{nothing_in_common, predicted_at, shared_columns, shared_values};
use super::{fits, systematic};
use crate::error::{Error, Result};
use crate::fit::noise::{Filtered, Known, Noise};
use crate::fit::{Parameter, Problem};
use crate::kinds::base::fitting::FitTask;
use crate::kinds::base::{Request, Work};
use crate::options::{Args, Basis, Content, Declaration, Level, Number, Setting};
use crate::outcome::{Code, Outcome, RMS_RESIDUAL};
use crate::recording::Observed;
use crate::results::Record;
use crate::statistics::spread;
use crate::study::records::{PendingRecord, Scope};
use crate::study::resolve::shifts::shifted;
use std::sync::Arc;

/// Fits the options, puts them with their draws into the records' settings, and returns the fits as records.
pub(crate) fn calibrate(scope: &Scope, queue: &mut [PendingRecord], options: &[String]) -> Vec<Record> {
    let fit = |scope: &Scope| {
        let as_fit = |pending: &PendingRecord| {
            let settings = scope
                .shifted
                .map_or(pending.record.settings.clone(), |key| shifted(scope.kind, &pending.record.settings, key));
            let record = Record { settings, digest: scope.digest_of(pending), ..pending.record.clone() };
            let work = task(scope.kind, pending, &record, options).map(|task| Work::Fit(Arc::new(task)));
            PendingRecord::new(record, work)
        };
        fits::fit_all(scope, queue.iter().map(as_fit).collect())
    };
    let mut records = fit(scope);
    let others = systematic::uncertain_keys(scope.kind, &records).into_iter().filter(|key| !options.contains(key));
    let shifts: Vec<_> =
        others.map(|key| (key.clone(), fit(&Scope { shifted: Some(&key), ..scope.clone() }))).collect();
    systematic::add_to_records(scope.kind, &mut records, &shifts);
    for (pending, record) in queue.iter_mut().zip(&records) {
        (pending.record.in_sample, pending.record.digest) = (true, record.digest);
        if let Err(error) = &record.outcome {
            pending.work = Err(error.clone());
        }
        for (option, estimate) in options.iter().filter_map(|option| Some((option, record.value(option)?))) {
            let number = Number {
                draws: estimate.draws.clone(),
                source: "calibration".into(),
                is_open: estimate.is_open(),
                ..Number::exact(estimate.value, &estimate.unit)
            };
            Arc::make_mut(&mut pending.record.settings).offer(
                option,
                Setting::new(Content::Number(number), Level::Varied, Basis::Fitted, "calibrated".into()),
            );
        }
    }
    records
}

/// Puts the calibrated options first among the prediction's values.
pub(crate) fn joined(mut outcome: Outcome, calibrated: Option<&Record>) -> Outcome {
    if let Some(fit) = calibrated.and_then(|record| record.outcome.as_deref().ok()) {
        outcome.values.retain(|(name, _)| fit.value(name).is_none());
        outcome.values.splice(0..0, fit.values.iter().filter(|(name, _)| name != RMS_RESIDUAL.name).cloned());
        outcome.warnings.extend(fit.warnings.iter().filter(|warning| warning.code != Code::Outliers).cloned());
        outcome.joint_warnings = fit.joint_warnings.clone();
        (outcome.profiles, outcome.correlations) = (fit.profiles.clone(), fit.correlations.clone());
    }
    outcome
}

type Residuals = Box<dyn Fn(&Outcome) -> Vec<f64> + Send + Sync>;

fn task(kind: &'static Declaration, pending: &PendingRecord, record: &Record, options: &[String]) -> Result<FitTask> {
    let model = pending.model()?;
    let measured = pending.measured.clone().ok_or_else(|| Error::new("`calibrate` needs `measured`"))?;
    let (args, (mut parameters, mut start)) = (Args::new(kind, &record.settings), (Vec::new(), Vec::new()));
    for option in options {
        let no_start = || {
            Error::new(format!("`{option}` needs a value to start from")).advice("Give it as an option, or in `start`.")
        };
        let value = args
            .number_in(&format!("start.{option}"), kind.variable_unit(option).unwrap_or_default())?
            .or(args.number(option))
            .ok_or_else(no_start)?;
        let domain = args.domain(option);
        let parameter = if domain.starts_above_zero() {
            Parameter::positive(option.clone())
        } else {
            Parameter::linear(option.clone(), value)
        };
        parameters.push(parameter.within(domain.low, domain.confine(domain.high, value)));
        start.push(value);
    }
    let (model, settings, keys, record) = (model.clone(), record.settings.clone(), options.to_vec(), measured.clone());
    let predict = move |values: &[f64]| {
        let replaced: Vec<(&str, f64)> = keys.iter().map(String::as_str).zip(values.iter().copied()).collect();
        model(
            &Args { kind, settings: &settings, replaced: &replaced },
            &Request { measured: Some(&record), ..Request::default() },
        )
    };
    let first = predict(&start)?;
    let (residuals, noise, scale) = target(&first, measured.outcome)?;
    let count = residuals(&first).len();
    let problem = Problem::by_differences(parameters, start, count, move |values| {
        predict(values).map_or(vec![f64::NAN; count], |outcome| residuals(&outcome))
    });
    let task = FitTask::new(Problem { noise, scale, ..problem }, "", Observed::default(), |_| Ok(Outcome::default()));
    Ok(task.advising(|_| "The measurement does not depend on it enough. Calibrate fewer options"))
}

/// The residuals to minimise: the first curve that both sides have, or else their values, each in its own standard errors.
fn target(first: &Outcome, measured: Arc<Outcome>) -> Result<(Residuals, Arc<dyn Noise>, f64)> {
    if let Some(observed) = measured.observed.clone()
        && let Some(field) = shared_columns(first, &observed)?.first().map(|field| (*field).clone())
        && let Some(predicted) = predicted_at(first, &observed, &field.name)
    {
        let rows: Vec<usize> = (0..observed.rows).filter(|&row| (predicted[row] + field.at(row)).is_finite()).collect();
        let scale = spread(&rows.iter().map(|&row| field.at(row)).collect::<Vec<_>>());
        let residuals = move |outcome: &Outcome| {
            let predicted = predicted_at(outcome, &observed, &field.name).unwrap_or(vec![f64::NAN; observed.rows]);
            rows.iter().map(|&row| predicted[row] - field.at(row)).collect()
        };
        return Ok((Box::new(residuals), Arc::new(Filtered), scale));
    }
    let usable = shared_values(first, &measured)
        .filter(|(.., measured)| measured.value.is_finite() && measured.reaches() != [0.0; 2]);
    let names: Vec<String> = usable.map(|(name, ..)| name.to_string()).collect();
    if names.is_empty() {
        return Err(nothing_in_common(first)
            .advice("Calibration needs a measured curve, or a measured value with an interval."));
    }
    let residual =
        move |outcome: &Outcome, name: &String| Some(measured.value(name)?.errors_to(outcome.value(name)?.value));
    Ok((
        Box::new(move |outcome| names.iter().map(|name| residual(outcome, name).unwrap_or(f64::NAN)).collect()),
        Arc::new(Known),
        1.0,
    ))
}
