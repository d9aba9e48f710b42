//! Any viscoelastic law against a record in time, under the loading as it was measured.

use super::viscoelastic;
use crate::kinds::prelude::*;
use crate::laws::viscoelastic::{Material, ViscoelasticLaw};
use crate::models::convolution::{Basis, Convolution, Imposed};
use crate::signal::bins;
use crate::signal::noise::resolution;
use nalgebra::DMatrix;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

/// A record on strictly rising times, averaged if it is long.
pub(crate) struct Timeline {
    pub(crate) data: Observed,
    /// The rows of the record behind each of its own.
    pub(crate) runs: Vec<Range<usize>>,
}

impl Timeline {
    /// `data` is in order of time, and its loading changes at the rows `starts`.
    pub(crate) fn new(data: Observed, starts: &[usize]) -> Self {
        let (times, count) = (&data[role::TIME], data.rows());
        let mut runs: Vec<Range<usize>> = if count > bins::MOST_ROWS {
            bins::bins(count, starts)
        } else {
            (0..count).map(|row| row..row + 1).collect()
        };
        runs.dedup_by(|later, earlier| {
            let is_same_time = times[later.end - 1] <= times[earlier.end - 1];
            earlier.end = if is_same_time { later.end } else { earlier.end };
            is_same_time
        });
        let mut averaged = if runs.len() < count { data.averaged(&runs) } else { data };
        let finding = format!(
            "the {count} rows are averaged into {} points, the closest just after each change of load",
            runs.len()
        );
        averaged.warnings.extend((count > bins::MOST_ROWS).then(|| Warning::note(Code::Method, finding)));
        Self { data: averaged, runs }
    }

    pub(crate) fn whole(data: Observed) -> Self {
        Self { runs: (0..data.rows()).map(|row| row..row + 1).collect(), data }
    }

    /// Its data at these points, with what was noticed in keeping the rows of `kept`.
    pub(crate) fn data_at(&self, points: &[usize], kept: &Observed) -> Observed {
        let mut data = self.data.pick(points);
        let own = data.warnings.iter().filter(|warning| warning.left_out.is_none() && !kept.warnings.contains(warning));
        data.warnings = kept.warnings.iter().chain(own).cloned().collect();
        data
    }

    /// For a loading that starts at the first point. `wanted` are later points.
    pub(crate) fn convolution(&self, imposed: Imposed, wanted: &[usize]) -> Convolution {
        Convolution::new(
            imposed,
            self.data[role::TIME].array_windows().map(|[before, after]| after - before).collect(),
            wanted.iter().map(|point| point - 1).collect(),
        )
    }

    /// The points whose first row is among those of `kept`.
    pub(crate) fn among(&self, kept: &Observed) -> Vec<usize> {
        let places: HashSet<u32> = kept.places.iter().copied().collect();
        (0..self.data.rows()).filter(|&point| places.contains(&self.data.places[point])).collect()
    }

    /// The measurement at these points.
    pub(crate) fn target(&self, points: &[usize], role: role::Role, is_log: bool) -> Target {
        let counts: Vec<f64> = points.iter().map(|&point| self.runs[point].len() as f64).collect();
        let usual = mean(&counts);
        Target {
            measured: points.iter().map(|&point| self.data[role][point]).collect(),
            weights: counts.iter().map(|count| (count / usual).sqrt()).collect(),
            counts,
            is_log,
            trend: None,
        }
    }
}

/// The rows of `data` at which each phase of the excerpt after the first begins.
pub(crate) fn phase_starts(view: &View, excerpt: &Excerpt, data: &Observed) -> Vec<usize> {
    excerpt.phases[1..].iter().map(|phase| data.row_at(view.recording.places(phase).start)).collect()
}

/// What a law is held against.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) measured: Vec<f64>,
    /// How many rows each is a mean of, and the root of that over the usual.
    pub(crate) counts: Vec<f64>,
    pub(crate) weights: Vec<f64>,
    pub(crate) is_log: bool,
    /// Where the sensor may drift: that drift, and each point's time since it began.
    trend: Option<(Drift, Vec<f64>)>,
}

/// An even drift of the load, per second since a time. It is zero unless the record shows one.
#[derive(Clone, Copy)]
pub(crate) struct Drift {
    pub(crate) slope: f64,
    pub(crate) since: f64,
}

impl Drift {
    pub(crate) fn at(self, time: f64) -> f64 {
        self.slope * (time - self.since)
    }
}

impl Target {
    /// With the drift as a last parameter of its problems. `times` are the points'.
    pub(crate) fn drifting(self, drift: Drift, times: &[f64]) -> Self {
        Self { trend: Some((drift, times.iter().map(|time| time - drift.since).collect())), ..self }
    }

    /// `model` gives a column for each point: the response, and then its slope by each parameter.
    pub(crate) fn problem(
        &self,
        mut parameters: Vec<Parameter>,
        mut starts: Vec<Vec<f64>>,
        model: impl Fn(&[f64]) -> DMatrix<f64> + Send + Sync + 'static,
    ) -> Problem {
        let (Self { measured, weights, is_log, trend, .. }, count) = (self.clone(), parameters.len());
        if let Some((Drift { slope, .. }, times)) = &trend {
            let drift = Parameter::nuisance("drift", spread(&measured) / times[times.len() - 1]);
            parameters.push(Parameter { fixed: (*slope == 0.0).then_some(0.0), ..drift });
            starts.iter_mut().for_each(|start| start.push(*slope));
        }
        let problem = Problem::new(parameters, starts, measured.len(), move |values, residuals, jacobian| {
            let columns = model(&values[..count]);
            for (point, (column, slopes)) in
                columns.as_slice().chunks_exact(1 + count).zip(jacobian.chunks_exact_mut(values.len())).enumerate()
            {
                let time = trend.as_ref().map(|(_, times)| times[point]);
                let (response, weight) = (column[0] + time.map_or(0.0, |time| values[count] * time), weights[point]);
                let (miss, stretch) = if is_log {
                    ((response / measured[point]).ln(), response.recip())
                } else {
                    (response - measured[point], 1.0)
                };
                residuals[point] = weight * miss;
                slopes
                    .iter_mut()
                    .zip(column[1..].iter().chain(&time))
                    .for_each(|(slope, own)| *slope = weight * stretch * own);
            }
        });
        self.serial(problem)
    }

    /// Marks a problem's residuals as this record's.
    pub(crate) fn serial(&self, problem: Problem) -> Problem {
        Problem {
            widths: self.counts.clone(),
            resolution: if self.is_log { 0.0 } else { resolution(&self.measured) },
            ..problem.serial(if self.is_log { 1.0 } else { spread(&self.measured) })
        }
    }

    /// For a law with no parameters beside its own, under one loading.
    pub(crate) fn under(
        &self,
        loading: &Arc<(Convolution, Basis)>,
        formula: ViscoelasticLaw,
        starts: Vec<Vec<f64>>,
    ) -> Problem {
        let loading = loading.clone();
        self.problem(viscoelastic::parameters(formula, &starts), starts, move |values| {
            let (convolution, basis) = &*loading;
            convolution.with_slopes(formula, values, basis)
        })
    }

    /// The main series: time, the measurement less `offset`, `fitted` and `residual`.
    pub(crate) fn series(&self, fitted: &Fitted, role: role::Role, offset: f64) -> Series {
        let residuals: Vec<f64> =
            fitted.residuals().iter().zip(&self.weights).map(|(residual, weight)| residual / weight).collect();
        let (measured, unit) =
            (|| self.measured.iter().map(|measured| measured - offset), role.unit.unwrap_or_default());
        let curve = measured()
            .zip(&residuals)
            .map(|(measured, residual)| if self.is_log { measured * (-residual).exp() } else { measured - residual });
        let series = Series::new(MAIN, residuals.len()).column("time", "s", fitted.data[role::TIME].clone()).column(
            role.name,
            unit,
            measured(),
        );
        series.column("fitted", unit, curve.collect::<Vec<_>>()).column(
            "residual",
            if self.is_log { "" } else { unit },
            residuals,
        )
    }
}

/// A prediction at the times of `series`. `span` is the range of times that it asks of the material.
pub(crate) fn predicted(
    series: &Series,
    role: role::Role,
    values: Vec<f64>,
    span: (f64, f64),
    is_log: bool,
) -> Outcome {
    let series = series.only(&["time"]).column(role.name, role.unit.unwrap_or_default(), values);
    Outcome {
        series: vec![series],
        figures: vec![Figure::curve(role.name, "time").log(is_log, is_log)],
        span: Some(span),
        ..Outcome::default()
    }
}

/// Lets `response` put another material through the test whose main series the outcome has.
pub(crate) fn offer(
    outcome: &mut Outcome,
    role: role::Role,
    span: (f64, f64),
    is_log: bool,
    respond: impl Fn(&Material) -> Vec<f64> + Send + Sync + 'static,
) {
    let Some(observed) = outcome.series(MAIN).map(|series| series.only(&["time", role.name])) else { return };
    outcome.observed = Some(observed.clone());
    outcome.loading = Some(Arc::new(move |material| Ok(predicted(&observed, role, respond(material), span, is_log))));
}
