//! Some points of a table on one clock, with a row for every frame, and without their tracker's slips.

use super::gaps::{check_jumps, known_rows};
use super::options::{CUTOFF, JUMPS, MAX_GAP, MIN_LIKELIHOOD, SMOOTHER, WINDOW};
use super::path::Path;
use crate::error::{Limit, Place};
use crate::kinds::prelude::*;
use crate::options::{Level, missing};
use crate::recording::{Point, Units, by_frame};
use crate::signal::jumps::jumps;
use crate::signal::smoothing::{Sampling, Smoothed, Smoother, Window};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A smoothed coordinate takes about 50 bytes a frame, and twice that under the adaptive smoother.
const COORDINATES: Limit = Limit::new(
    40_000_000,
    "coordinates to smooth (frames × axes × points; twice that for the adaptive smoother, and ten times for `thrust`)",
    "Take fewer points, or one bout at a time with `range`.",
);

pub(crate) struct Footage {
    pub(crate) place: Place,
    pub(crate) times: Arc<Vec<f64>>,
    /// 0 for a frame that the file lacks.
    pub(crate) lines: Vec<u32>,
    pub(crate) places: Vec<u32>,
    pub(crate) warnings: Vec<Warning>,
    window: Window,
    smoother: Smoother,
    may_sharpen: bool,
}

/// A point's coordinates, with NaN where it is not known, and the first row after each leap.
pub(crate) struct Sighting {
    pub(crate) coordinates: Vec<Vec<f64>>,
    pub(crate) leaps: Vec<usize>,
}

impl Footage {
    /// The points have the same coordinates. The step will hold as much as so many `copies` of their paths.
    pub(crate) fn read(view: &View, points: &[Point], units: Units, copies: usize) -> Result<(Self, Vec<Sighting>)> {
        let (args, mut warnings) = (&view.args, Vec::new());
        let (smoother, size) = smoothing(args, &mut warnings)?;
        let mut channels = vec![Channel::of(role::TIME, view.part.track_times(&mut warnings)?)];
        for point in points {
            warnings.extend(view.part.axes_left_out(point));
            channels.extend(view.part.coordinates(point, args.get(&MIN_LIKELIHOOD)?, units)?);
        }
        let mut data = view.select(channels)?.complete(&[role::TIME]);
        data.warnings.splice(0..0, warnings);
        let max_gap = args.get(&MAX_GAP)?;
        let (Observed { place, channels, lines, places, warnings, .. }, longest_step) =
            by_frame(&view.part, data, max_gap)?;
        let copies = if smoother == Smoother::Adaptive { 2 * copies } else { copies };
        COORDINATES.check(lines.len() * (channels.len() - 1) * copies).map_err(|error| error.at(&place))?;
        let mut numbers = channels.into_iter().map(|channel| channel.numbers);
        let times = Arc::new(numbers.next().unwrap_or_default());
        let (window, may_sharpen) =
            (Window { size, max_gap, longest_step }, args.is_default(&SMOOTHER) && args.is_default(&WINDOW));
        let mut footage = Self { place, times, lines, places, warnings, window, smoother, may_sharpen };
        let drops = args.get(&JUMPS)? == "drop";
        let sighting = |point: &Point| {
            let mut coordinates: Vec<Vec<f64>> = numbers.by_ref().take(point.coordinates.len()).collect();
            let mut found = jumps(&footage.times, &coordinates, footage.window);
            let is_kept = |row: usize| {
                footage.lines[row] > 0
                    && view.part.keeps(footage.places[row] as usize - view.recording.place(view.index, 0))
            };
            found.slips.retain(|rows| !rows.clone().any(is_kept));
            found.leaps.retain(|&row| !is_kept(row));
            let name = (points.len() > 1).then_some(point.name.as_str());
            footage.warnings.extend(check_jumps(&found, name, &footage.lines, units, drops));
            for rows in found.slips.into_iter().filter(|_| drops) {
                coordinates.iter_mut().for_each(|values| values[rows.clone()].fill(f64::NAN));
            }
            Sighting { coordinates, leaps: if drops { found.leaps } else { Vec::new() } }
        };
        let sightings = points.iter().map(sighting).collect();
        Ok((footage, sightings))
    }

    pub(crate) fn smooth(&self, raw: Vec<Vec<f64>>, leaps: Vec<usize>) -> Result<Path> {
        let sampling = Sampling::new(self.times.clone(), &raw, self.window, &leaps);
        check_filter(self.smoother, &sampling).map_err(|error| error.at(&self.place))?;
        Ok(Path { smoothed: Smoothed::new(sampling, &raw, self.smoother), raw, leaps, may_sharpen: self.may_sharpen })
    }

    /// The first and the last row at which a path is known. It warns of what is lost.
    pub(crate) fn known_rows(&mut self, view: &View, path: &Path) -> Result<RangeInclusive<usize>> {
        known_rows(view, path, self.window, &mut self.warnings)
    }
}

/// The smoother, and the fewest samples that it takes.
fn smoothing(args: &Args, warnings: &mut Vec<Warning>) -> Result<(Smoother, usize)> {
    /// Fewer leave next to nothing to tell noise from motion by.
    const LEAST_SAMPLES: usize = 7;
    let (size, cutoff) = (args.get(&WINDOW)?, args.optional(&CUTOFF));
    let smoother = match args.get(&SMOOTHER)?.as_str() {
        "butterworth" => Smoother::Butterworth(cutoff.ok_or_else(|| missing(&CUTOFF.spec))?),
        _ if cutoff.is_some() && args.level(&CUTOFF) >= args.level(&SMOOTHER) => {
            let error = args.fault(&CUTOFF, "only the Butterworth filter has one");
            return Err(error.advice("Choose that, or leave it out.").remedy(Remedy::set("smoother", "butterworth")));
        }
        "adaptive" => Smoother::Adaptive,
        _ if size % 2 == 0 => return Err(args.fault(&WINDOW, "it must be odd, so that it has a middle")),
        _ => return Ok((Smoother::Quadratic, size)),
    };
    let finding = format!("`window` has no effect on {}", smoother.title());
    warnings.extend((args.level(&WINDOW) > Some(Level::Step)).then(|| Warning::note(Code::Method, finding)));
    Ok((smoother, LEAST_SAMPLES))
}

fn check_filter(smoother: Smoother, sampling: &Sampling) -> Result<()> {
    /// The frame rate is known to about this share.
    const ROUNDING: f64 = 1e-6;
    let Smoother::Butterworth(cutoff) = smoother else { return Ok(()) };
    if !sampling.is_even() {
        let error = Error::new("the Butterworth filter needs evenly spaced frames, and these times are uneven");
        let advice = "The other smoothers work on the true times. If the camera ran evenly, export frame numbers.";
        Err(error.advice(advice).remedy(Remedy::set("smoother", "adaptive")))
    } else if cutoff * sampling.frame >= 0.5 - ROUNDING {
        let half = display::quantity_to_digits(0.5 / sampling.frame, "Hz", 4);
        let error = Error::new(format!("`cutoff` must be below half the frame rate, which is {half}"));
        Err(error.advice("Lower it, or check `frame_rate`.").remedy(Remedy::ask("cutoff", "QUANTITY")))
    } else {
        Ok(())
    }
}
