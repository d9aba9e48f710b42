//! A joint fit of many records, in time and memory that grow in step with them.
//!
//! A record's own parameters touch only its rows. So for any shared values they are fitted record by record, and the
//! search sees only the shared ones, with their slopes made orthogonal to the records' own (variable projection, in
//! Kaufman's form). Its covariance and profiles are those of the whole problem. A record's own parameters get linearised
//! intervals.

use super::covariance::Covariance;
use super::effort::Effort;
use super::intervals::Fit;
use super::problem::Problem;
use super::profile::Profile;
use super::search::{DESCENTS, best_values, ranked_starts};
use super::solution::{Solution, Spread, Width};
use super::solver::{Minimum, minimise};
use super::space::Space;
use crate::statistics::distributions::{Random, normal};
use crate::statistics::maximum;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// Records of the same shape, each started at its own best fit. There is at least one.
#[derive(Clone)]
pub(crate) struct Nested(Arc<Vec<Problem>>);

/// All of a record's parameters, with its own at their best for these shared `values`.
fn settled(record: &Problem, values: &[f64]) -> Vec<f64> {
    let mut inner = record.clone();
    inner
        .parameters
        .iter_mut()
        .zip(values)
        .filter(|(parameter, _)| !parameter.local)
        .for_each(|(parameter, value)| parameter.fixed = Some(*value));
    let space = Space::new(&inner);
    let start = space.fitted(&inner.starts[0]);
    let effort = Effort { iterations: 100, relative: 1e-11, finishes: false, ..Effort::full(&inner) };
    space.natural(&if start.is_empty() { start } else { minimise(&inner, &space, &start, &effort).point })
}

/// Fills a record's residuals and slopes at `values`. Those of the shared parameters lose what its own could do too.
fn project(record: &Problem, values: &[f64], residuals: &mut [f64], jacobian: &mut [f64]) {
    /// A slope that is left with less of its length than this is a combination of the others.
    const ROUNDING: f64 = 1e-10;
    (record.evaluate)(values, residuals, jacobian);
    let mut slopes = DMatrix::from_row_slice(residuals.len(), values.len(), jacobian);
    for (index, parameter) in record.parameters.iter().enumerate() {
        let is_loose = parameter.local && parameter.fixed.is_none() && !parameter.bounds.contains(&values[index]);
        let (left, whole) = (
            slopes.column(index).norm(),
            jacobian.iter().skip(index).step_by(values.len()).map(|slope| slope * slope).sum::<f64>().sqrt(),
        );
        if is_loose && left > ROUNDING * whole {
            let direction = slopes.column(index) / left;
            let shares = slopes.tr_mul(&direction);
            slopes.ger(-1.0, &direction, &shares, 1.0);
        }
    }
    jacobian.copy_from_slice(slopes.transpose().as_slice());
}

/// One record's part of a joint fit.
pub(crate) struct RecordFit {
    /// Its own rows and parameters, with the shared ones as the whole fit has them.
    pub(crate) fit: Arc<Fit>,
    /// By free parameter, its index among the whole fit's if it is shared.
    shared: Vec<Option<usize>>,
    /// How its free parameters follow the shared ones, and a factor of their covariance when those are held.
    following: DMatrix<f64>,
    scatter: DMatrix<f64>,
}

impl Nested {
    pub(crate) fn new(mut records: Vec<Problem>) -> Self {
        records.par_iter_mut().filter(|record| record.parameters.iter().any(|parameter| parameter.local)).for_each(
            |record| {
                if let Some(best) = best_values(record).ok().filter(|_| Space::checked(record).is_ok()) {
                    record.starts.insert(0, best);
                }
            },
        );
        Self(Arc::new(records))
    }

    /// The problem in the shared parameters. They keep their places, among the records' own as fixed ones.
    pub(crate) fn problem(&self) -> Problem {
        /// So many records, evenly chosen, are enough to tell good starts from bad. A bad one is slow to try on all.
        const SAMPLE: usize = 8;
        let mut joint = self.with_every_start();
        if self.0.len() > SAMPLE {
            let sample = self.0.iter().step_by(self.0.len().div_ceil(SAMPLE)).cloned().collect();
            let (space, sample) = (Space::new(&joint), Self(Arc::new(sample)).with_every_start());
            let ranked = ranked_starts(&Problem { starts: joint.starts.clone(), ..sample }, &space);
            let usable = ranked.iter().filter(|(_, point)| space.cost(&joint, point).is_finite());
            let best = Vec::from_iter(usable.take(DESCENTS).map(|(_, point)| space.natural(point)));
            joint.starts = if best.is_empty() { joint.starts } else { best };
        }
        joint
    }

    fn with_every_start(&self) -> Problem {
        /// The search starts from the values of this many records.
        const STARTING_RECORDS: usize = 8;
        let (records, mut joint) = (self.0.clone(), self.0[0].clone());
        joint
            .parameters
            .iter_mut()
            .filter(|parameter| parameter.local)
            .for_each(|parameter| parameter.fixed = Some(0.0));
        // Those that are held count too, since each record holds its own at its own value.
        let has_own = joint.parameters.iter().any(|parameter| parameter.local);
        // Each start then costs a fit of every record, so the later records give only their own best.
        let starts = |(index, record): (usize, &Problem)| {
            record.starts[..if has_own && index > 0 { 1 } else { record.starts.len() }].to_vec()
        };
        joint.starts = records.iter().take(STARTING_RECORDS).enumerate().flat_map(starts).collect();
        joint.blocks = records.iter().flat_map(|record| record.blocks.clone()).collect();
        (joint.widths, joint.offsets) = (Problem::all_widths(&records), Problem::all_offsets(&records));
        joint.scale = maximum(records.iter().map(|record| record.scale));
        joint.eliminated = records
            .iter()
            .flat_map(|record| &record.parameters)
            .filter(|parameter| parameter.local && parameter.fixed.is_none())
            .count();

        // Not in parallel: draws refit through this while they hold their lock.
        joint.evaluate = Arc::new(move |values, mut residuals, mut jacobian| {
            for record in records.iter() {
                let Some((own, slopes)) = residuals
                    .split_off_mut(..record.count())
                    .zip(jacobian.split_off_mut(..record.count() * values.len()))
                else {
                    return;
                };
                if has_own {
                    project(record, &settled(record, values), own, slopes)
                } else {
                    (record.evaluate)(values, own, slopes)
                }
            }
        });
        joint
    }

    /// Each record's rows in the whole problem.
    pub(crate) fn rows(&self) -> Vec<Range<usize>> {
        self.0.iter().scan(0, |end, record| Some(std::mem::replace(end, *end + record.count())..*end)).collect()
    }

    /// `whole` is the fit of [`Self::problem`].
    pub(crate) fn parts(&self, whole: &Fit) -> Vec<RecordFit> {
        let (_, jacobian) = whole.space.linearised(&whole.problem, &whole.best.point);
        let information = if jacobian.ncols() > 0 { jacobian.qr().unpack_r() } else { DMatrix::zeros(0, 0) };
        self.0.par_iter().map(|record| RecordFit::new(record, whole, &information)).collect()
    }
}

impl RecordFit {
    /// `information` is a root of the shared parameters' inverse covariance.
    fn new(record: &Problem, whole: &Fit, information: &DMatrix<f64>) -> Self {
        let (mut space, values) = (Space::new(record), settled(record, &whole.values));
        let shared: Vec<Option<usize>> = space.free.iter().map(|&parameter| whole.free_index(parameter)).collect();
        space
            .axes
            .iter_mut()
            .zip(&shared)
            .for_each(|(axis, shared)| *axis = shared.map_or(axis.clone(), |free| whole.space.axes[free].clone()));
        let point = space.fitted(&values);
        let ((residuals, jacobian), count) = (space.linearised(record, &point), record.count());
        let mut own = jacobian.clone();
        (0..shared.len()).filter(|&free| shared[free].is_some()).for_each(|free| own.column_mut(free).fill(0.0));
        let scatter = Covariance::new(own.clone()).factor;
        let chosen = DMatrix::from_fn(shared.len(), whole.space.free.len(), |free, other| {
            f64::from(shared[free] == Some(other))
        });
        let following = &chosen - &scatter * scatter.tr_mul(&own.tr_mul(&(&jacobian * &chosen)));
        // These rows tell of the record's own parameters only, and the whole fit's of the shared ones.
        let mut rows =
            (&own - &own * &following * chosen.transpose()).resize_vertically(count + information.nrows(), 0.0);
        rows.rows_mut(count, information.nrows()).copy_from(&(information * chosen.transpose()));
        let follow = |moved: &[f64]| -> Vec<f64> {
            let shift = &following
                * DVector::from_iterator(moved.len(), moved.iter().zip(&whole.best.point).map(|(to, from)| to - from));
            point.iter().zip(&shift).map(|(centre, shift)| centre + shift).collect()
        };
        let profile = |shared: &Option<usize>| {
            let Profile { limits, ends, points } = whole.profiles[(*shared)?].as_ref()?;
            let points = points.iter().map(|minimum| Minimum { point: follow(&minimum.point), ..*minimum }).collect();
            Some(Profile { limits: *limits, ends: ends.each_ref().map(|end| follow(end)), points })
        };
        let (profiles, best) = (shared.iter().map(profile).collect(), Minimum { point: point.clone(), ..whole.best });
        let Solution { variance, freedom, critical, independent, .. } = whole.solution;
        let widths = shared
            .iter()
            .map(|shared| shared.map_or(Width { inflation: 1.0, critical }, |free| whole.widths[free]))
            .collect();
        let solution = Solution {
            problem: record.clone(),
            values,
            residuals,
            space,
            best,
            covariance: Covariance::new(rows),
            variance,
            freedom,
            critical,
            independent,
            widths,
            walk: None,
            is_part: true,
            spread: whole.spread.as_ref().map(|spread| Spread { factor: &following * &spread.factor, ..*spread }),
        };
        Self {
            fit: Arc::new(Fit { solution, profiles, normal_equations: Default::default() }),
            shared,
            following,
            scatter,
        }
    }

    /// A draw of all its parameters that goes with this draw of the whole fit's.
    pub(crate) fn draw(&self, drawn: &[f64], random: &mut Random) -> Vec<f64> {
        let Solution { space, best, variance, .. } = &self.fit.solution;
        let (coordinates, mut moved) = (space.fitted(drawn), DVector::zeros(self.following.ncols()));
        for (free, other) in self.shared.iter().enumerate().filter_map(|(free, other)| Some((free, (*other)?))) {
            moved[other] = coordinates[free] - best.point[free];
        }
        let shift = &self.following * moved
            + &self.scatter * DVector::from_fn(self.scatter.ncols(), |_, _| variance.sqrt() * normal(random));
        space.moved(&best.point, &shift)
    }
}
