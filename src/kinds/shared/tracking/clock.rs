//! A track's times, from its clock, its frame numbers or its lines.

use super::options::FRAME_RATE;
use crate::ingest::Chosen;
use crate::ingest::{Layout, counters};
use crate::kinds::prelude::*;
use crate::statistics::median;

/// Each row's time. With neither times nor frame numbers, every line is a frame, blank ones too.
pub(super) fn clock(view: &TableView, warnings: &mut Vec<Warning>) -> Result<Vec<f64>> {
    let (roles, table, rate) = (view.roles(), view.table, view.args.optional(&FRAME_RATE));
    let by_frames = roles.given(role::TIME.name)?.is_none()
        && (roles.given(role::FRAME.name)?.is_some() || rate.is_some() && roles.has(role::FRAME));
    if !by_frames && let Some(chosen) = roles.find(role::TIME)? {
        let unit = if chosen.unit.is_none() { unnamed_unit(view, &chosen, rate)? } else { None };
        let times = match unit {
            Some((seconds, name)) => {
                warnings.push(Warning::note(
                    Code::AssumedUnit,
                    format!("`{}` has no unit, and is taken as {name}", chosen.column.heading.title()),
                ));
                chosen.bare()?.iter().map(|time| time * seconds).collect()
            }
            None => chosen.in_si(role::TIME)?,
        };
        warnings.extend(rate.and_then(|rate| unused_rate(&times, rate)));
        return Ok(times);
    }
    let no_rate = || {
        view.error("the file counts frames, and has no times").remedy(
            "Give `frame_rate`, as in --frame-rate \"500 Hz\". If a column holds the times, name it in `columns`.",
        )
    };
    let rate = rate.ok_or_else(no_rate)?;
    let by_line = || {
        table
            .lines
            .iter()
            .map(|&line| {
                f64::from(line - table.lines[0]) - table.interruptions.partition_point(|&other| other < line) as f64
            })
            .collect()
    };
    let frames: Vec<f64> = match roles.optional_numbers(role::FRAME)? {
        Some(frames) => frames,
        None => counted_frames(view, warnings)?.unwrap_or_else(by_line),
    };
    Ok(frames.into_iter().map(|frame| frame / rate).collect())
}

fn unused_rate(times: &[f64], rate: f64) -> Option<Warning> {
    /// Times rounded for export can put a typical step off by this share.
    const ROUNDING: f64 = 0.15;
    let own = 1.0 / median(times.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|step| *step > 0.0));
    let finding = format!(
        "the file's times, about {} to the second, are used, and `frame_rate` is not",
        display::significant(own, 3)
    );
    let advice =
        "If they are a slow-motion video's playback times, correct the rate in the tracker, or export frame numbers.";
    ((own / rate - 1.0).abs() > ROUNDING).then(|| Warning::new(Code::Conflict, finding, advice))
}

/// Seconds per unit of a time column that names no unit, where the program or the frame rate settles it.
fn unnamed_unit(view: &TableView, chosen: &Chosen, rate: Option<f64>) -> Result<Option<(f64, &'static str)>> {
    /// No video has frames further apart than this many seconds.
    const SLOWEST: f64 = 0.5;
    /// Rounded times put a mean step off by less than this share.
    const ROUNDING: f64 = 0.05;
    let mut steps: Vec<f64> = chosen.bare()?.array_windows().map(|[a, b]| b - a).filter(|step| *step > 0.0).collect();
    let usual = median(steps.iter().copied());
    steps.retain(|step| *step < 1.5 * usual);
    let step = mean(&steps);
    if let Some(rate) =
        rate.filter(|_| usual == 1.0 && counters::is_whole(chosen.column) && view.table.layout != Layout::Tracker)
    {
        return Ok(Some((1.0 / rate, "frames")));
    } else if view.table.layout != Layout::Kinovea || steps.is_empty() {
        return Ok(None);
    }
    // Kinovea writes whatever its clock shows.
    let units = [
        (1.0, "seconds"),
        (1e-3, "milliseconds"),
        (1e-6, "microseconds"),
        (0.6, "hundredths of a minute"),
        (0.36, "ten-thousandths of an hour"),
    ];
    match units.into_iter().find(|(unit, _)| rate.is_some_and(|rate| (step * unit * rate - 1.0).abs() < ROUNDING)) {
        Some(unit) => Ok(Some(unit)),
        None if step < SLOWEST => Ok(Some(units[0])),
        None => {
            let error = Error::new(format!(
                "Kinovea's times have no unit, and at {} a frame they are hardly seconds",
                display::significant(step, 3)
            ));
            Err(error
                .remedy(format!("Give `frame_rate`, or their unit, as in {}.", chosen.entry("time", "ms")))
                .at(&view.table.place(Some(chosen.column))))
        }
    }
}

/// The frames that a column of no known name counts.
fn counted_frames(view: &TableView, warnings: &mut Vec<Warning>) -> Result<Option<Vec<f64>>> {
    let roles = view.roles();
    let taken: Vec<_> = roles.given.iter().filter_map(|(role, _)| Some(roles.given(role).ok()??.column)).collect();
    let Some(column) = counters::frame_counter(view.table, &taken)? else { return Ok(None) };
    let frames = Chosen::new(view.table, column).bare()?;
    let warning = Warning::new(
        Code::AssumedUnit,
        format!("`{}` counts up, and is taken for the frame number", column.heading.title()),
        "If it is a time, name it in `columns` with its unit.",
    );
    warnings.push(Warning { is_note: frames.array_windows().any(|[a, b]| b - a == 1.0), ..warning });
    Ok(Some(frames.to_vec()))
}
