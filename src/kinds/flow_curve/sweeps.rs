//! Tells a rheometer's flow sweeps from its other steps by what the data does, and parts up from down.

use crate::kinds::prelude::*;
use crate::signal::legs::{Leg, legs};
use crate::statistics::{Line, median, quantile, range};

/// Rates within this ratio, as a logarithm, are one set rate.
const SAME_RATE: f64 = 0.005;

/// Shear rate and viscosity. The viscosity is preferred to a stress, which may be rounded.
fn rate_and_viscosity(view: &TableView) -> Result<[Channel; 2]> {
    let roles = view.roles();
    let mut rate = view.channel(role::SHEAR_RATE)?;
    let by_stress = roles.given(role::VISCOSITY.name)?.is_none()
        && (roles.given(role::STRESS.name)?.is_some() || !roles.has(role::VISCOSITY) && roles.has(role::STRESS));
    let viscosity = if by_stress {
        roles.numbers(role::STRESS)?.iter().zip(&rate.numbers).map(|(stress, rate)| stress / rate).collect()
    } else {
        roles.numbers(role::VISCOSITY)?
    };
    // The rheometer may turn either way.
    if !rate.numbers.iter().any(|rate| *rate > 0.0) {
        rate.numbers.iter_mut().for_each(|rate| *rate = -*rate);
    }
    Ok([rate, Channel::of(role::VISCOSITY, viscosity)])
}

pub(super) fn suits(view: &TableView) -> Result<()> {
    /// In a sweep the middle 80 % of the rates span at least this ratio.
    const LEAST_SPAN: f64 = 1.5;
    /// And the stress follows the rate, explaining this share of its variance. At rest it is constant, or noise.
    const LEAST_EXPLAINED: f64 = 0.3;
    let roles = view.roles();
    view.needs(&[role::SHEAR_RATE])?;
    view.needs(&[role::VISCOSITY]).or_else(|error| view.needs(&[role::STRESS]).map_err(|_| error))?;
    // Faults in the columns are the record's to report.
    let Ok([rates, viscosities]) = rate_and_viscosity(view).map(|pair| pair.map(|channel| channel.numbers)) else {
        return Ok(());
    };
    let refuse = |what: &str| {
        Err(view
            .error(format!("`{}` is not a flow sweep: {what}", view.table.name))
            .remedy("Export the step in which the shear rate is swept."))
    };
    let oscillates = [role::STORAGE_MODULUS, role::FREQUENCY].into_iter().any(|role| {
        roles
            .numbers(role)
            .is_ok_and(|numbers| 2 * numbers.iter().filter(|number| **number > 0.0).count() > numbers.len())
    });
    let (mut log_rates, log_stresses): (Vec<f64>, Vec<f64>) = rates
        .iter()
        .zip(&viscosities)
        .map(|(rate, viscosity)| (rate.ln(), (rate * viscosity).ln()))
        .filter(|(rate, stress)| (rate + stress).is_finite())
        .unzip();
    let line = Line::of(&log_rates, &log_stresses);
    let explained = 1.0 - line.squared_residuals / (spread(&log_stresses).powi(2) * (log_stresses.len() as f64 - 1.0));
    if oscillates && roles.given.is_empty() {
        refuse("it oscillates")
    } else if view.is_chosen && (log_rates.len() < 2 || range(&log_rates) > 10.0 * SAME_RATE) {
        Ok(())
    } else if log_rates.len() < 3 || 3 * log_rates.len() < rates.iter().filter(|rate| rate.is_finite()).count() {
        refuse("the sample is at rest")
    } else if quantile(&mut log_rates, 0.9) - quantile(&mut log_rates, 0.1) < LEAST_SPAN.ln() {
        refuse("the rate is held")
    } else if !(explained > LEAST_EXPLAINED && line.slope > SAME_RATE)
        || 3 * rates.iter().filter(|rate| **rate < 0.0).count() > rates.len()
    {
        refuse("the stress does not follow the rate, as at rest or in creep")
    } else {
        Ok(())
    }
}

/// Each sweep in the table, as rate, viscosity and torque. Several are named `up` and `down`.
pub(super) fn split(view: &TableView) -> Result<Vec<(Option<String>, Observed)>> {
    /// A shorter run of rates is part of a table in no order.
    const SHORTEST_SWEEP: usize = 5;
    let mut channels = rate_and_viscosity(view)?.to_vec();
    // A torque column is a bonus: one that cannot be read matters only if it is asked for.
    let is_asked_for = ["min_torque", "range.torque"].iter().any(|key| view.args.settings.get(key).is_some());
    channels.push(view.channel(role::TORQUE).or_else(|error| {
        if is_asked_for { Err(error) } else { Ok(Channel::of(role::TORQUE, vec![f64::NAN; view.table.rows()])) }
    })?);
    let mut data = view.select(channels)?;
    data.warnings.extend(check_stress(view));
    drop_holds(&mut data);
    let rows: Vec<usize> = (0..data.rows()).filter(|&row| data[role::SHEAR_RATE][row] > 0.0).collect();
    let logs: Vec<f64> = rows.iter().map(|&row| data[role::SHEAR_RATE][row].ln()).collect();
    let mut sweeps = legs(&logs, 0.5 * range(&logs));
    // A leg of two points is the jump back to the start of a repeated sweep.
    sweeps.retain(|leg| leg.rows().count() > 2);
    if sweeps.len() < 2 || sweeps.iter().any(|leg| leg.rows().count() < SHORTEST_SWEEP) {
        return Ok(vec![(None, data)]);
    }
    let turn = |index: usize| match (index.checked_sub(1).map(|before| sweeps[before].end), sweeps.get(index)) {
        (None, _) => 0,
        (_, None) => data.rows(),
        (Some(end), Some(_)) if (logs[end] - logs[end - 1]).abs() < SAME_RATE => rows[end],
        (Some(end), Some(_)) => rows[end] + 1,
    };
    let sweep = |index: usize| {
        let direction = sweeps[index].direction;
        let alike = |sweeps: &[Leg]| sweeps.iter().filter(|leg| leg.direction == direction).count();
        let number = if alike(&sweeps) > 1 { format!(" {}", alike(&sweeps[..=index])) } else { String::new() };
        (
            Some(format!("{}{number}", if direction > 0.0 { "up" } else { "down" })),
            data.pick(&(turn(index)..turn(index + 1)).collect::<Vec<_>>()),
        )
    };
    Ok((0..sweeps.len()).map(sweep).collect())
}

/// Drops a pre-shear or a hold that shares the sweep's table. Repeats at every rate stay.
fn drop_holds(data: &mut Observed) {
    const SHORTEST_HOLD: usize = 3;
    let runs: Vec<usize> =
        data[role::SHEAR_RATE].chunk_by(|a, b| (a / b).ln().abs() < SAME_RATE).map(<[f64]>::len).collect();
    if median(runs.iter().map(|&length| length as f64)) == 1.0 && data.rows() < 20 * runs.len() {
        let [before, after] =
            [runs[0], runs[runs.len() - 1]].map(|length| if length >= SHORTEST_HOLD { length } else { 0 });
        let marks: Vec<bool> = (0..data.rows()).map(|row| row >= before && row + after < data.rows()).collect();
        data.keep_marked("the rate is held, as in a pre-shear", &marks);
    }
}

/// Warns if the file has both a viscosity and a stress, and they tell different stories.
fn check_stress(view: &TableView) -> Option<Warning> {
    /// A geometry's corrections stay within this factor, and a wrong unit does not.
    const MOST_RATIO: f64 = 2.0;
    let [rates, viscosities, stresses] =
        [role::SHEAR_RATE, role::VISCOSITY, role::STRESS].map(|role| view.roles().numbers(role).ok());
    let ratios = rates?
        .into_iter()
        .zip(viscosities?)
        .zip(stresses?)
        .map(|((rate, viscosity), stress)| (rate * viscosity / stress).abs());
    let ratio =
        Some(median(ratios.filter(|ratio| ratio.is_normal()))).filter(|ratio| ratio.max(1.0 / ratio) > MOST_RATIO)?;
    let finding = format!("the viscosity is {} times the stress over the rate", display::significant(ratio, 3));
    Some(Warning::new(Code::Conflict, finding, "One of the three units is probably wrong. Correct it in `columns`."))
}
