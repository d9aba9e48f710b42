use super::shared::viscoelastic;
use super::shared::viscoelastic::MODEL;
use crate::kinds::prelude::*;
use crate::laws::viscoelastic::{Network, Response, ViscoelasticLaw};
use crate::models::creep::{Loading, strains};
use crate::statistics::largest_size;

const ROLES: &[role::Role] = &[role::TIME, role::STRESS, role::STRAIN];
/// A change of stress by this share of the largest is a step. Less is the controller's noise.
const STEP: f64 = 0.05;

pub(super) static KIND: Kind =
    Kind::reads_by(DECLARATION, Reader { continues: Some(continues), ..Reader::new(suits, read) });

const DECLARATION: Declaration = Declaration {
    name: "creep",
    about: "Fit springs and dashpots to creep and recovery",
    example: "creep.csv --model burgers",
    equation: "γ(t) = ∫ J(t − u) dσ(u),   with J the inverse Laplace transform of 1/(s G̃)",
    source: "linear viscoelasticity; Kelvin–Voigt as in Noel et al. 2017",
    method: "The response of springs and dashpots to the recorded steps of stress was fitted to the strain.",
    limits: "",
    options: &[&[MODEL.spec], READING, SELECTING, FITTING],
    outputs: &[RMS_RESIDUAL],
    reads: Some(Reading::of(ROLES)),
};

fn stresses(view: &TableView) -> (Vec<f64>, f64) {
    let stresses = view.roles().numbers(role::STRESS).unwrap_or_default();
    let largest = largest_size(&stresses);
    (stresses, largest)
}

/// In creep the stress stands at a few levels, and the rheometer does not oscillate.
fn suits(view: &TableView) -> Result<()> {
    /// At least this share of the samples repeat the stress before them.
    const LEAST_HELD: f64 = 0.7;
    view.needs(ROLES)?;
    let (stresses, largest) = stresses(view);
    let runs = stresses.chunk_by(|a, b| (a - b).abs() <= 0.01 * a.abs() + 1e-4 * largest);
    let held: usize =
        runs.filter(|run| (run[0] - run[run.len() - 1]).abs() <= STEP * largest).map(|run| run.len() - 1).sum();
    let is_creep =
        largest > 0.0 && held as f64 >= LEAST_HELD * stresses.len() as f64 && !view.roles().has(role::STORAGE_MODULUS);
    if is_creep || stresses.is_empty() || view.is_chosen {
        Ok(())
    } else {
        Err(view
            .error(format!("`{}` is not a creep test: the stress is not held", view.table.name))
            .remedy("Export the creep step, or name it with `table`."))
    }
}

/// Recovery, or a further step of stress, is often exported as an interval of its own.
fn continues(earlier: &TableView, later: &TableView) -> bool {
    let times = |view: &TableView| extent(view.roles().numbers(role::TIME).unwrap_or_default());
    let goes_on = earlier.table.test == later.table.test && times(later).0 >= times(earlier).1 && suits(later).is_ok();
    suits(earlier).is_ok() && later.needs(ROLES).is_ok() && (goes_on || stresses(later).1 <= STEP * stresses(earlier).1)
}

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let (mut time, stress) = (view.channel(role::TIME)?, view.channel(role::STRESS)?);
    let rows: Vec<usize> =
        (0..view.table.rows()).filter(|&row| (time.numbers[row] + stress.numbers[row]).is_finite()).collect();
    let shifted = count_from_loading(&mut time.numbers, &rows);
    // The whole history of stress counts, whatever part of the strain is fitted.
    let (times, stresses): (Vec<f64>, Vec<f64>) =
        rows.iter().map(|&row| (time.numbers[row], stress.numbers[row])).unzip();
    let mut data = view.select(vec![time, stress, view.channel(role::STRAIN)?])?.complete(ROLES);
    data.warnings.extend(shifted);
    data.at_least(3)?;
    data.warnings.extend(doubtful_strain(view, &data[role::STRAIN]));
    let (scale, largest) = (spread(&data[role::STRAIN]), largest_size(&stresses));
    if scale == 0.0 || largest == 0.0 {
        return Err(view
            .error("there is no creep: the stress is zero or the strain does not change")
            .remedy("Check `columns` and `table`."));
    }
    let lines: Vec<u32> = rows.iter().map(|&row| view.table.lines[row]).collect();
    let wanted: std::collections::HashSet<u32> = data.lines.iter().copied().collect();
    let is_fitted: Vec<bool> = lines.iter().map(|line| wanted.contains(line)).collect();

    // A step between two samples came just after the first or just at the second. The data decide which.
    let has_steps = stresses.windows(2).any(|pair| (pair[1] - pair[0]).abs() > STEP * largest);
    let history = |is_late: bool| -> Vec<Loading> {
        let loading = |row: usize| Loading {
            duration: (times[row] - if row == 0 { 0.0 } else { times[row - 1] }).max(0.0),
            stress: stresses[row.saturating_sub(usize::from(is_late))],
            stress_now: stresses[row],
        };
        (0..times.len()).map(loading).collect()
    };
    let timings = || [false, true].into_iter().take(1 + usize::from(has_steps));
    let laws =
        viscoelastic::chosen(&view.args)?.into_iter().flat_map(|law| timings().map(move |is_late| (law, is_late)));
    let candidates =
        laws.map(|(law, is_late)| candidate(law, history(is_late), is_fitted.clone(), &data[role::STRAIN])).collect();
    let task = FitTask::among(candidates, "", data, |fitted| {
        let (mut outcome, data) = (Outcome::default(), fitted.data);
        let series = fitted.series(data.channel(role::TIME), data.channel(role::STRAIN));
        outcome.series.push(series.column("stress", "Pa", data[role::STRESS].clone()));
        outcome.figures.push(Figure::fit("Creep and recovery", "time", "strain"));
        Ok(outcome)
    });
    FoundRecord::fit(task)
}

fn doubtful_strain(view: &TableView, strains: &[f64]) -> Option<Warning> {
    /// Linear creep seldom goes further than this, and a percentage often does.
    const LARGE: f64 = 2.0;
    let chosen = view.roles().require(role::STRAIN).ok().filter(|chosen| chosen.unit.is_none())?;
    let largest = Some(largest_size(strains)).filter(|largest| *largest > LARGE)?;
    let finding = format!("the strain has no unit and is taken as a fraction, so it reaches {:.0} %", 100.0 * largest);
    let advice = format!("If it is a percentage, add {}. If not, give its unit as [1].", chosen.entry("strain", "%"));
    Some(Warning::new(Code::AssumedUnit, finding, advice))
}

/// Carries on a clock that restarts with each interval, and restarts one that began long before the load.
fn count_from_loading(times: &mut [f64], rows: &[usize]) -> Option<Warning> {
    let (mut carried, mut last) = (0.0, f64::NEG_INFINITY);
    for &row in rows {
        if times[row] + carried < last {
            carried = last;
        }
        times[row] += carried;
        last = times[row];
    }
    let (first, second) = (times[*rows.first()?], times[*rows.get(1)?]);
    let origin =
        Some(2.0 * first - second).filter(|_| first > 20.0 * (second - first) && first > 0.2 * (last - first))?;
    times.iter_mut().for_each(|time| *time -= origin);
    let finding = format!(
        "the record starts late, at {}, so the stress is assumed to start one sample before",
        display::quantity(first, "s")
    );
    Some(Warning::new(Code::TimesAdjusted, finding, "Export the step's own time, or name it in `columns`."))
}

/// The strain is fitted at the marked intervals of the history.
fn candidate(law: ViscoelasticLaw, history: Vec<Loading>, is_fitted: Vec<bool>, measured: &[f64]) -> Candidate {
    fn marked<N>(strains: impl Iterator<Item = N>, marks: &[bool]) -> impl Iterator<Item = N> {
        strains.zip(marks).filter(|(_, mark)| **mark).map(|(strain, _)| strain)
    }
    let durations = || history.iter().map(|loading| loading.duration);
    let (shortest, _) = extent(durations().filter(|&step| step > 0.0));
    let of = |network: &Network<f64>| marked(strains(*network, &history), &is_fitted).take(measured.len()).collect();
    let response = Response { measured, of: &of, shortest, longest: durations().sum() };
    let (history, is_fitted, targets) = (history.clone(), is_fitted.clone(), measured.to_vec());
    let Candidate { law, problem } = viscoelastic::candidate(law, &response, move |network, rows| {
        marked(strains(network, &history), &is_fitted)
            .zip(&targets)
            .for_each(|(strain, target)| rows.push(strain - *target));
    });
    Candidate { law, problem: problem.serial(spread(measured)) }
}
