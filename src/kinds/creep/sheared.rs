//! Creep under steps of stress.

use super::channels;
use crate::kinds::prelude::*;
use crate::kinds::shared::history::{Target, Timeline};
use crate::kinds::shared::loading::{self, Loaded, SHEARED as ROLES};
use crate::kinds::shared::strain;
use crate::kinds::shared::viscoelastic::Experiment;
use crate::kinds::shared::{history, nearby, viscoelastic};
use crate::laws::viscoelastic::{LAWS, Network, Response, ViscoelasticLaw};
use crate::models::convolution::{Basis, Change, Convolution, Imposed};
use crate::models::creep::{Loading, strains};
use crate::numerics::dual::Scalar;
use crate::signal::bins::MOST_ROWS;
use crate::statistics::{largest_size, maximum, median};
use std::sync::{Arc, OnceLock};

/// A change of stress by this share of the largest is a step. Less is the controller's noise.
const STEP: f64 = 0.05;

/// The stress under one assumption about when it stepped, and the intervals at whose ends the strain is fitted.
struct Steps {
    history: Vec<Loading>,
    fitted: Vec<usize>,
    general: OnceLock<Arc<(Convolution, Basis)>>,
}

impl Steps {
    /// A step between two samples came just after the first or, if it `is_late`, just at the second.
    fn new(times: &[f64], stresses: &[f64], fitted: &[usize], is_late: bool) -> Arc<Self> {
        let loading = |row: usize| Loading {
            duration: (times[row] - if row == 0 { 0.0 } else { times[row - 1] }).max(0.0),
            stress: stresses[row.saturating_sub(usize::from(is_late))],
            stress_now: stresses[row],
        };
        Arc::new(Self {
            history: (0..times.len()).map(loading).collect(),
            fitted: fitted.to_vec(),
            general: OnceLock::new(),
        })
    }

    /// In closed form.
    fn strains<N: Scalar>(&self, network: Network<N>) -> impl Iterator<Item = N> {
        let mut fitted = self.fitted.iter().peekable();
        strains(network, &self.history)
            .enumerate()
            .filter(move |(row, _)| fitted.next_if_eq(&row).is_some())
            .map(|(_, strain)| strain)
    }

    /// For any law. A step at a sample comes a moment before it.
    fn general(&self) -> &Arc<(Convolution, Basis)> {
        /// As a share of the interval.
        const MOMENT: f64 = 1e-3;
        self.general.get_or_init(|| {
            let (shortest, _) =
                extent(self.history.iter().map(|loading| loading.duration).filter(|duration| *duration > 0.0));
            let largest = maximum(self.history.iter().map(|loading| loading.stress_now.abs()));
            let (mut durations, mut changes, mut ends, mut level) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
            for loading in &self.history {
                let steps = (loading.stress_now - loading.stress).abs() > STEP * largest;
                let moment = steps.then_some((MOMENT * loading.duration, loading.stress_now));
                for (duration, stress) in [(loading.duration * if steps { 1.0 - MOMENT } else { 1.0 }, loading.stress)]
                    .into_iter()
                    .chain(moment)
                {
                    durations.push(duration.max(MOMENT * shortest));
                    changes.push(Change { jump: stress - std::mem::replace(&mut level, stress), rise: 0.0 });
                }
                ends.push(durations.len() - 1);
            }
            let convolution =
                Convolution::new(Imposed::Stress, durations, self.fitted.iter().map(|&row| ends[row]).collect());
            let basis = convolution.basis(changes);
            Arc::new((convolution, basis))
        })
    }

    fn problem(self: &Arc<Self>, target: &Target, formula: ViscoelasticLaw, starts: Vec<Vec<f64>>) -> Problem {
        let Some(network) = formula.network else { return target.under(self.general(), formula, starts) };
        let (steps, own) = (self.clone(), target.clone());
        let problem = Problem::differentiated(
            viscoelastic::parameters(formula, &starts),
            starts,
            self.fitted.len(),
            move |values, rows| {
                steps
                    .strains(network(values))
                    .zip(own.measured.iter().zip(&own.weights))
                    .for_each(|(strain, (measured, weight))| rows.push((strain - *measured) * *weight));
            },
        );
        target.serial(problem)
    }
}

/// If the sample has rested, the stress was zero at time zero, and came on at some moment up to the first sample.
pub(super) fn task(view: &View, _: &Excerpt, loaded: &mut Loaded) -> Result<FitTask> {
    let (args, kept, rested) = (&view.args, loaded.kept.clone().complete(ROLES), loaded.has_rested);
    kept.at_least(3)?;
    let mut history = std::mem::take(&mut loaded.history).complete(&[role::TIME, role::STRESS]);
    // A row at time zero that has no strain yet is the reading before the load, whatever stress is typed in it.
    let starts_unloaded =
        history[role::TIME].first() == Some(&0.0) && loading::starts_unstrained(&history[role::STRAIN]);
    let is_doubled = starts_unloaded && history[role::TIME][1] == 0.0;
    if is_doubled {
        history = history.pick(&Vec::from_iter(1..history.rows()));
    }
    let largest = largest_size(&history[role::STRESS]);
    let step_rows = |stresses: &[f64]| {
        (1..stresses.len())
            .filter(|&row| (stresses[row] - stresses[row - 1]).abs() > STEP * largest)
            .collect::<Vec<usize>>()
    };
    // Any law may take the default's place, and the others need a long record averaged.
    let may_change = args.is_default(&viscoelastic::MODEL) && history.rows() > MOST_ROWS;
    let has_closed_form = !may_change
        && args
            .chosen_laws(&viscoelastic::MODEL, LAWS, |formula| formula.law)?
            .iter()
            .all(|formula| formula.network.is_some());
    let starts = step_rows(&history[role::STRESS]);
    let timeline =
        if has_closed_form { Timeline::whole(history) } else { Timeline::new(history.complete(ROLES), &starts) };
    let points = timeline.among(&kept);
    let (target, lead) = (timeline.target(&points, role::STRAIN, false), usize::from(rested));
    if spread(&target.measured) == 0.0 || largest == 0.0 {
        return Err(view
            .error("there is no creep: the stress is zero or the strain does not change")
            .advice("Check `columns` and `table`."));
    }
    let data = timeline.data_at(&points, &kept);
    strain::check_unit(view.part.require(role::STRAIN).ok(), &data[role::STRAIN])?;
    let [times, mut stresses] =
        [role::TIME, role::STRESS].map(|role| [&vec![0.0; lead], &timeline.data[role][..]].concat());
    let (fitted, steps) = (points.iter().map(|point| point + lead).collect::<Vec<_>>(), step_rows(&stresses));
    if starts_unloaded && !is_doubled {
        stresses[0] = 0.0;
    }
    // The data decide when the steps came.
    let timings: Vec<Arc<Steps>> = [false, true]
        .into_iter()
        .take(1 + usize::from(!steps.is_empty()))
        .map(|is_late| Steps::new(&times, &stresses, &fitted, is_late))
        .collect();
    let early = timings[0].clone();
    let compliances = first_load(&timeline.data, largest);
    let (shortest, _) = extent(early.history.iter().map(|loading| loading.duration).filter(|&step| step > 0.0));
    let span = (shortest, early.history.iter().map(|loading| loading.duration).sum());
    let outline = Response::outlined(compliances.iter().map(|(time, compliance)| (*time, compliance.abs().recip())));
    let (own, problem_target) = (early.clone(), target.clone());
    let mut response = outline
        .ok_or_else(|| view.error("there is no creep: the strain is zero under the load"))?
        .with_linear(target.measured.clone(), move |network| own.strains(*network).collect());
    (response.shortest, response.longest) = span;
    let problems = Box::new(move |formula, starts: Vec<Vec<f64>>| {
        timings.iter().map(|steps| steps.problem(&problem_target, formula, starts.clone())).collect()
    });
    let (is_compliance, at) = (channels::is_compliance(view), args.optional(&channels::AT));
    let is_long = data.rows() > MOST_ROWS;
    let task = Experiment { response, problems }.task(
        args,
        if is_compliance { "1/Pa" } else { "" },
        data,
        move |fitted, _| {
            let (mut outcome, measured) =
                (Outcome::default(), if is_compliance { role::COMPLIANCE } else { role::STRAIN });
            let series = target.series(fitted, measured, 0.0);
            outcome.series.push(if is_compliance {
                series
            } else {
                series.column("stress", "Pa", fitted.data[role::STRESS].clone())
            });
            outcome.figures.push(Figure::fit("Creep and recovery", "time", measured.name));
            nearby::put_at(
                &mut outcome,
                &channels::COMPLIANCE,
                fitted.without_left_out(compliances.iter().copied(), 0.0),
                at,
            );
            let steps = early.clone();
            history::offer(&mut outcome, measured, span, false, move |material| {
                let (convolution, basis) = &**steps.general();
                convolution.response(material, basis)
            });
            outcome
        },
    )?;
    // Other laws are tried only on a record that is short, or has been averaged for them.
    Ok(FitTask { rivals: task.rivals.filter(|_| !is_long), ..task })
}

/// The time and the compliance while the first stress is held.
fn first_load(data: &Observed, largest: f64) -> Vec<(f64, f64)> {
    let (stresses, usual) = (&data[role::STRESS], |rows: &[f64]| median(rows.iter().copied()));
    let runs = stresses.chunk_by(|a, b| (a - b).abs() <= STEP * largest);
    let mut runs = runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end));
    let rows = runs
        .find(|rows| rows.len() > 1 && usual(&stresses[rows.clone()]).abs() > STEP * largest)
        .unwrap_or(0..stresses.len());
    let level = usual(&stresses[rows.clone()]);
    rows.map(|row| (data[role::TIME][row], data[role::STRAIN][row] / level)).collect()
}
