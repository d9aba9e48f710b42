//! Runs a forward model at the best estimates and once per draw, for intervals, bands and the ranking of its inputs.

use super::bands::Grid;
use super::comparison;
use crate::error::{Error, Limit, Result};
use crate::kinds::base::{Model, Request, Wanted};
use crate::options::{Args, Declaration, Linked, Settings};
use crate::outcome::{Code, MAIN, Outcome, Warning, set_draws};
use crate::statistics::quantile;
use crate::study::records::{PendingRecord, Progress, Scope};
use crate::text::list;
use rayon::prelude::*;
use std::sync::Arc;

const RUNS: Limit =
    Limit::new(20_000_000, "runs of a model in a step (records times draws)", "Lower `draws`, or use fewer records.");
/// Draws per input for the ranking. They give each share to within about a tenth of itself.
const RANKING_DRAWS: usize = 200;

/// A forward model with everything that one record gives it.
#[derive(Clone)]
struct Prediction {
    kind: &'static Declaration,
    model: Model,
    settings: Arc<Settings>,
    measured: Option<Linked>,
    /// The name and the seed of the noise in the model's own data.
    noise: Option<(&'static str, u64)>,
}

impl Prediction {
    /// With the inputs whose source `varies` taken from one draw.
    fn run(&self, draw: usize, wanted: Wanted, varies: impl Fn(&str) -> bool) -> Result<Outcome> {
        let args = Args::new(self.kind, &self.settings);
        let drawn = self.settings.numbers().filter(|(_, number)| number.draws.is_some() && varies(&number.source));
        let replaced: Vec<(&str, f64)> = drawn
            .filter_map(|(key, number)| {
                Some((key, args.domain(key).confine(number.draws.as_ref()?.get()[draw], number.value)))
            })
            .collect();
        if replaced.iter().any(|(_, number)| !number.is_finite()) {
            return Err(Error::new("an input has no value").numerical());
        }
        let noise = self.noise.filter(|(name, _)| varies(name)).map(|(_, seed)| seed.wrapping_add(draw as u64));
        (self.model)(
            &Args { replaced: &replaced, ..args },
            &Request { measured: self.measured.as_ref(), noise, wanted },
        )
    }

    fn sources(&self) -> Vec<&str> {
        let mut sources: Vec<&str> = self
            .settings
            .numbers()
            .filter(|(_, number)| number.draws.is_some())
            .map(|(_, number)| number.source.as_str())
            .chain(self.noise.map(|(name, _)| name))
            .collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }
}

pub(crate) fn check_size(scope: &Scope, queue: &[PendingRecord]) -> Result<()> {
    let uncertain = queue.iter().filter(|pending| {
        scope.kind.reads.is_some() || pending.record.settings.numbers().any(|(_, number)| number.draws.is_some())
    });
    RUNS.check(uncertain.count() * scope.context.drawing.count)
}

pub(crate) fn predict(scope: &Scope, pending: &PendingRecord) -> Result<Outcome> {
    let model = pending.model()?;
    let count = scope.context.drawing.count;
    let noise = scope
        .kind
        .reads
        .filter(|_| count > 0)
        .map(|reading| (reading.noise, scope.drawing(&pending.record.name).further_seed()));
    let prediction = Prediction {
        kind: scope.kind,
        model: model.clone(),
        settings: pending.record.settings.clone(),
        measured: pending.measured.clone(),
        noise,
    };
    let mut outcome = prediction.run(0, Wanted::Everything, |_| false)?;
    if let Some((name, _)) =
        outcome.values.iter().find(|(_, estimate)| !estimate.value.is_finite() && estimate.note.is_none())
    {
        return Err(Error::new(format!("the model gives no finite {name} for these inputs"))
            .advice("Check their sizes and units.")
            .numerical());
    }
    if !prediction.sources().is_empty() {
        propagate(&prediction, scope.context.progress, count, &mut outcome);
        rank_inputs(&prediction, scope.context.progress, count.min(RANKING_DRAWS), &mut outcome);
        let replayed = prediction.clone();
        outcome.replay = Some(Arc::new(move |draw| replayed.run(draw, Wanted::Everything, |_| true)));
    }
    if let Some(measured) = &pending.measured {
        comparison::compare(&mut outcome, measured, pending.record.in_sample)?;
    }
    Ok(outcome)
}

fn values(best: &Outcome, drawn: &Outcome) -> Vec<f64> {
    best.values.iter().map(|(name, _)| drawn.value(name).map_or(f64::NAN, |estimate| estimate.value)).collect()
}

fn propagate(prediction: &Prediction, progress: &dyn Progress, count: usize, outcome: &mut Outcome) {
    /// More failed draws than this share could move a 95 % limit.
    const MOST_FAILURES: f64 = 0.01;
    /// With fewer draws an interval comes out a tenth or more too narrow, or is off by as much.
    const LEAST_DRAWS: usize = 100;
    if count < LEAST_DRAWS {
        outcome.warn(
            Code::Method,
            format!("{count} draws are too few for a 95 % interval"),
            "Set `draws` to 1000, or to 0 for no intervals.",
        );
    }
    let grid = outcome.series(MAIN).filter(|series| series.rows > 1).map(Grid::new);
    let on_grid =
        |drawn: &Outcome| grid.as_ref().zip(drawn.series(MAIN)).map_or(Vec::new(), |(grid, own)| grid.read(own));
    let runs: Vec<Result<(Vec<f64>, Vec<f32>)>> = (0..count)
        .into_par_iter()
        .inspect(|_| progress.checkpoint())
        .map(|draw| {
            prediction.run(draw, Wanted::Bands, |_| true).map(|drawn| (values(outcome, &drawn), on_grid(&drawn)))
        })
        .collect();
    let failures: Vec<&Error> = runs.iter().filter_map(|scope| scope.as_ref().err()).collect();
    if failures.len() as f64 > MOST_FAILURES * count as f64 {
        let finding = format!("{} of {count} draws failed, and the intervals leave them out", failures.len());
        outcome.warn(
            Code::DrawsFailed,
            finding,
            format!("The first: {}.", failures[0].to_string().lines().next().unwrap_or_default()),
        );
    }
    for (index, (_, estimate)) in outcome.values.iter_mut().enumerate() {
        set_draws(
            estimate,
            runs.iter().map(|scope| scope.as_ref().map_or(f64::NAN, |(values, _)| values[index])).collect(),
        );
        estimate.shares_errors = true;
    }
    open_sides(prediction, outcome);
    if let Some((series, grid)) = outcome.series.iter_mut().find(|series| series.name == MAIN).zip(grid) {
        grid.add_bands(series, &runs.iter().flatten().map(|(_, curves)| &curves[..]).collect::<Vec<_>>());
    }
}

/// Draws of an undetermined input stop only where the search did. A value that follows them far has an open side too.
fn open_sides(prediction: &Prediction, outcome: &mut Outcome) {
    const RUNS_AWAY: f64 = 5.0;
    let open: Vec<&str> =
        prediction.settings.numbers().filter(|(_, number)| number.is_open).map(|(key, _)| key).collect();
    let mut warnings = Vec::new();
    for (name, estimate) in outcome
        .values
        .iter_mut()
        .filter(|(_, estimate)| estimate.interval.is_some_and(|interval| interval.low < f64::INFINITY))
    {
        let (value, Some(interval)) = (estimate.value, &mut estimate.interval) else { continue };
        let advice = if value.is_infinite() {
            "It never happens at the best estimates, but does in some draws.".into()
        } else if interval.high.is_infinite() {
            "In some draws it never happens.".into()
        } else {
            format!("It depends on {}, which its fit left open.", list(&open))
        };
        if !open.is_empty() && value.is_normal() && value > 0.0 && interval.low >= 0.0 {
            interval.high = if interval.high > RUNS_AWAY * value { f64::INFINITY } else { interval.high };
            interval.low = if interval.low < value / RUNS_AWAY { f64::NEG_INFINITY } else { interval.low };
        }
        warnings.extend(estimate.is_open().then(|| {
            Warning::new(Code::Undetermined, format!("{name} is undetermined ({})", estimate.shown_interval()), advice)
                .on(name.clone())
        }));
    }
    outcome.warnings.extend(warnings);
}

/// Varies one source at a time. Variances are taken from the central 68 %, which heavy tails do not upset.
fn rank_inputs(prediction: &Prediction, progress: &dyn Progress, count: usize, outcome: &mut Outcome) {
    let sources = prediction.sources();
    let variances = |source: &&str| -> Vec<f64> {
        if sources.len() == 1 {
            return vec![1.0; outcome.values.len()];
        }
        let runs: Vec<Vec<f64>> = (0..count)
            .into_par_iter()
            .inspect(|_| progress.checkpoint())
            .filter_map(|draw| prediction.run(draw, Wanted::Values, |varied| varied == *source).ok())
            .map(|drawn| values(outcome, &drawn))
            .collect();
        let variance = |index: usize| {
            let mut draws: Vec<f64> =
                runs.iter().map(|values| values[index]).filter(|value| value.is_finite()).collect();
            (quantile(&mut draws, 0.84) - quantile(&mut draws, 0.16)).powi(2).max(0.0)
        };
        (0..outcome.values.len()).map(variance).collect()
    };
    let variances: Vec<Vec<f64>> = sources.iter().map(variances).collect();
    for (index, (_, estimate)) in
        outcome.values.iter_mut().enumerate().filter(|(_, (_, estimate))| estimate.interval.is_some())
    {
        let total: f64 = variances.iter().map(|variances| variances[index]).sum();
        estimate.sensitivity = sources
            .iter()
            .zip(&variances)
            .filter(|_| total > 0.0)
            .map(|(source, variances)| (source.to_string(), variances[index] / total))
            .collect();
        estimate.sensitivity.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    }
}
