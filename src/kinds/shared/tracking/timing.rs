//! Which frames of a track go into each record, and on which clock: `cycle`, `align`, and `range` about an event.

use super::course::direction;
use super::options::{ALIGN, CYCLE, GRAVITY};
use crate::kinds::prelude::*;
use crate::options::common::RANGE;
use crate::options::missing;
use crate::protocol::{Flight, Movement, flights, for_flights, travels};
use crate::recording::Footage;
use crate::signal::path::Path;
use crate::signal::smoothing::{Flag, Vector};
use crate::statistics::maximum;
use crate::text::counted;
use std::ops::Range;
use std::sync::Arc;

/// What a record is timed by.
pub(crate) struct Guide<'a> {
    /// By the seven-point quadratic, that whose speed shows the movements, with the unit of that speed and the user's level for it.
    pub(crate) path: &'a Path,
    pub(crate) unit: &'static str,
    pub(crate) threshold: Option<f64>,
    /// The point that takes off, with the names of its coordinates.
    pub(crate) body: Option<(&'a Arc<Path>, &'a [&'static str])>,
}

/// All of a track's movements, each with its first and last line.
pub(crate) struct Bouts {
    pub(super) movements: Vec<Movement>,
    pub(super) lines: Vec<[u32; 2]>,
    /// Of their speeds.
    pub(super) unit: &'static str,
    /// Each one's onset and end, or else its first and last frame's time.
    pub(super) spans: Vec<[f64; 2]>,
    /// How many of them break off, and are followed by one that is under way.
    pub(super) broken: usize,
    /// Whether there are none only because the motion is too slow or too noisy to show them.
    pub(super) are_hidden: bool,
}

/// Where one record lies in its track.
#[derive(Clone)]
pub(crate) struct Timing {
    pub(super) bouts: Arc<Bouts>,
    /// The movement that its values are of, if there is any.
    pub(super) chosen: Option<usize>,
    /// Whether `cycle` has chosen it.
    pub(super) is_cycle: bool,
    pub(super) rows: Range<usize>,
    /// The file's time at which its own clock starts, if it is aligned.
    pub(crate) zero: Option<f64>,
    /// Whether the body is on the move where the track falls short of what was asked for.
    pub(crate) is_cut_short: bool,
}

/// Which of the movements reach into these rows.
pub(super) fn reaching_into(all: &[Movement], rows: &Range<usize>) -> Range<usize> {
    all.partition_point(|own| own.rows.end <= rows.start)..all.partition_point(|own| own.rows.start < rows.end)
}

/// The upward unit vector.
pub(crate) fn up(args: &Args, names: &[&str]) -> Result<Vector> {
    if !args.optional(&GRAVITY).is_some_and(|way| way.starts_with(['+', '-'])) {
        return Err(missing(&GRAVITY.spec));
    }
    direction(args, &GRAVITY, names).map(|down| -down)
}

/// The row whose time is nearest.
pub(crate) fn frame_at(times: &[f64], time: f64) -> usize {
    let next = times.partition_point(|&own| own < time).min(times.len() - 1);
    if next > 0 && time - times[next - 1] < times[next] - time { next - 1 } else { next }
}

/// The `rows`, but with each limit that `range` gives on the clock that starts at `zero`. Also gives those limits.
pub(crate) fn within_range(
    args: &Args,
    path: &Path,
    zero: f64,
    rows: Range<usize>,
) -> Result<(Range<usize>, [f64; 2])> {
    /// A frame that misses a limit by less than this share of a frame does so by rounding.
    const ROUNDING: f64 = 1e-3;
    let limits = args.limits(&RANGE, role::TIME.name, Some("s"))?.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    let ([from, to], slack) = (limits.map(|limit| zero + limit), ROUNDING * path.sampling.frame);
    let row_at = |time: f64| time.is_finite().then(|| path.sampling.times().partition_point(|&own| own < time));
    let rows = row_at(from - slack).unwrap_or(rows.start)..row_at(to + slack).unwrap_or(rows.end);
    if rows.is_empty() {
        let error = args.fault(&RANGE, "it leaves no rows");
        return Err(error.advice("With `align`, its times count from the event, as in \"time=0 s..60 ms\"."));
    }
    Ok((rows, [from + slack, to - slack]))
}

struct Timer<'a> {
    view: &'a View<'a>,
    guide: &'a Guide<'a>,
    bouts: Arc<Bouts>,
    /// With `align = "take-off"`, the row of each jump's greatest upward velocity, and its take-off.
    takeoffs: Vec<(usize, Result<f64, &'static str>)>,
}

impl Timer<'_> {
    fn no_movement(&self) -> Error {
        let advice = "Its speed never stands clear of the noise. Give a `threshold`, or `mark` lines as a movement.";
        self.view.error("no movement was found").advice(advice)
    }

    /// The time of the event that `align` names.
    fn event(&self, name: &str, chosen: Option<usize>, is_cycle: bool) -> Result<f64> {
        let movement = chosen.map(|index| &self.bouts.movements[index]).ok_or_else(|| self.no_movement());
        match name {
            "onset" => movement?.onset.map(|onset| onset.value).ok_or_else(|| {
                let error = self
                    .view
                    .error("the movement has no onset, since it is under way where the track begins or resumes");
                error.advice("Align on \"peak-speed\", choose another with `cycle`, or `mark` its lines as a movement.")
            }),
            "peak-speed" => Ok(movement?.fastest.value),
            _ => {
                let rows = if is_cycle { movement?.rows.clone() } else { 0..usize::MAX };
                let next = self.takeoffs.get(self.takeoffs.partition_point(|(peak, _)| *peak < rows.start));
                let (_, takeoff) = next.filter(|(peak, _)| *peak < rows.end).ok_or_else(|| {
                    let error = self
                        .view
                        .error(format!("no jump was found{}", if is_cycle { " in this movement" } else { "" }));
                    error.advice("Check `gravity`: it is \"+y\" where y counts down the picture.")
                })?;
                takeoff.map_err(|reason| self.view.error(format!("there is no take-off to align on: {reason}")))
            }
        }
    }

    fn timing(&self, chosen: Option<usize>, is_cycle: bool) -> Result<Timing> {
        let (args, path, movements) = (&self.view.args, self.guide.path, &self.bouts.movements);
        let own = chosen.filter(|_| is_cycle).map(|index| &movements[index]);
        let (rows, times) = (own.map_or(0..path.rows(), |own| own.rows.clone()), path.sampling.times());
        let event = args.optional(&ALIGN).map(|name| self.event(&name, chosen, is_cycle)).transpose()?;
        let zero = event.map(|time| times[frame_at(times, time)]);
        let unlimited = Ok((rows.clone(), [f64::NEG_INFINITY, f64::INFINITY]));
        let (rows, [from, to]) = zero.map_or(unlimited, |zero| within_range(args, path, zero, rows))?;
        let within = &movements[reaching_into(movements, &rows)];
        let is_lost = |row: usize, time: f64| {
            path.flags[row] == Flag::Unknown || !(times[0]..=times[times.len() - 1]).contains(&time)
        };
        let starts_late = match from.is_finite() {
            true => is_lost(rows.start, from) && within.first().is_some_and(|own| own.onset.is_none()),
            false => own.is_some_and(|own| own.onset.is_none()),
        };
        let ends_early = match to.is_finite() {
            true => is_lost(rows.end - 1, to) && within.last().is_some_and(|own| own.end.is_none()),
            false => own.is_some_and(|own| own.end.is_none()),
        };
        Ok(Timing { bouts: self.bouts.clone(), chosen, is_cycle, rows, zero, is_cut_short: starts_late || ends_early })
    }
}

/// One for each record, with the number of its movement if each has a record.
pub(super) fn timings(view: &View, footage: &Footage, guide: &Guide) -> Result<Vec<(Option<usize>, Result<Timing>)>> {
    /// A twitch before an escape stays below this share of the greatest speed.
    const MAIN: f64 = 0.2;
    let (args, movements) = (&view.args, footage.movements(&view.part, guide.path, guide.threshold));
    let fastest = maximum(movements.iter().map(|own| own.peak_speed));
    let (main, count) = (movements.iter().position(|own| own.peak_speed >= MAIN * fastest), movements.len());
    let mut takeoffs = Vec::new();
    if let Some((path, names)) = guide.body.filter(|_| args.optional(&ALIGN).as_deref() == Some("take-off")) {
        let (up, path) = (up(args, names)?, &for_flights(path));
        let own = |flight: &Flight| flight.takeoff(path, up).map(|takeoff| takeoff.best.time);
        takeoffs =
            flights(path, up, &footage.marked(&view.part)).iter().map(|flight| (flight.peak, own(flight))).collect();
    }
    let lines = movements.iter().map(|own| footage.lines_of(own.rows.clone())).collect();
    let span = |own: &Movement| {
        [(own.onset, own.rows.start), (own.end, own.rows.end - 1)]
            .map(|(edge, row)| edge.map_or(footage.times[row], |own| own.value))
    };
    let broken =
        movements.array_windows().filter(|[earlier, later]| earlier.end.is_none() && later.onset.is_none()).count();
    let are_hidden =
        count == 0 && guide.threshold.is_none() && footage.marked(&view.part).is_empty() && travels(guide.path);
    let bouts =
        Bouts { are_hidden, spans: movements.iter().map(span).collect(), movements, lines, unit: guide.unit, broken };
    let timer = Timer { view, guide, bouts: Arc::new(bouts), takeoffs };
    match args.optional(&CYCLE) {
        _ if args.level(&CYCLE).is_none() => Ok(vec![(None, timer.timing(main, false))]),
        _ if count == 0 => Err(timer.no_movement()),
        Some(number) if number > count => {
            let error = view.error(format!("`cycle`: the track has only {}", counted(count, "movement")));
            Err(error.advice("`anura inspect` lists them. A `threshold` or a shorter `min_pause` may find more."))
        }
        Some(number) => Ok(vec![(None, timer.timing(Some(number - 1), true))]),
        None => Ok((0..count).map(|index| (Some(index + 1), timer.timing(Some(index), true))).collect()),
    }
}
