//! Some points of a table on one clock, with a row for every frame, and without their tracker's slips.

use super::frames::by_frame;
use super::points::Point;
use super::positions::Units;
use crate::error::{Limit, Place, Result};
use crate::recording::observed::{Channel, Observed};
use crate::recording::part::Part;
use crate::role;
use crate::signal::jumps::{Jumps, jumps};
use crate::signal::path::Path;
use crate::signal::smoothing::{Sampling, Smoothed, Smoother, Window};
use crate::text::counted;
use crate::units::display;
use crate::warning::{Code, Warning};
use std::ops::Range;
use std::sync::Arc;

/// A smoothed coordinate takes about 50 bytes a frame, and twice that under the adaptive smoother.
pub(crate) const COORDINATES: Limit = Limit::new(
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
    pub(crate) window: Window,
    /// The place of its part's first row.
    pub(super) origin: usize,
    /// Of each tracked point, with its name if it is one of several. A cut has none of its own.
    jumps: Vec<(Option<String>, Jumps)>,
    units: Units,
    drops_jumps: bool,
}

/// A point's coordinates, with NaN where it is not known, and the first row after each leap.
pub(crate) struct Sighting {
    pub(crate) coordinates: Vec<Vec<f64>>,
    pub(crate) leaps: Vec<usize>,
}

/// The points that are to be read, and how.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) points: &'a [Point],
    pub(crate) units: Units,
    /// The samples that the smoother takes.
    pub(crate) window: usize,
    /// How many copies of their paths will be held.
    pub(crate) copies: usize,
}

impl Wanted<'_> {
    /// The times, and each point's coordinates. Those of a derived point are followed by those of its parts.
    pub(crate) fn channels(&self, part: &Part, warnings: &mut Vec<Warning>) -> Result<Vec<Channel>> {
        let mut channels = vec![Channel::of(role::TIME, part.track_times(warnings)?)];
        for point in self.points {
            warnings.extend(part.axes_left_out(point));
            for own in [point].into_iter().chain(point.parts.iter().map(|(_, own)| own)) {
                channels.extend(part.coordinates(own, self.units)?);
            }
        }
        Ok(channels)
    }
}

impl Footage {
    /// `data` has some rows of the [wanted channels](Wanted::channels) of a part, whose first row is at the place `origin`.
    pub(crate) fn new(part: &Part, origin: usize, data: Observed, wanted: Wanted) -> Result<(Self, Vec<Sighting>)> {
        let (options, Wanted { points, units, .. }) = (&part.options.tracking, wanted);
        let (Observed { place, channels, lines, places, warnings, .. }, longest_step) =
            by_frame(part, data.complete(&[role::TIME]), options.max_gap)?;
        COORDINATES.check(lines.len() * (channels.len() - 1) * wanted.copies).map_err(|error| error.at(&place))?;
        let mut numbers = channels.into_iter().map(|channel| channel.numbers);
        let times = Arc::new(numbers.next().unwrap_or_default());
        let window = Window { size: wanted.window, max_gap: options.max_gap, longest_step };
        let mut footage = Self {
            place,
            times,
            lines,
            places,
            warnings,
            window,
            origin,
            jumps: Vec::new(),
            units,
            drops_jumps: !options.keeps_jumps,
        };
        let mut next = |point: &Point| Vec::from_iter(numbers.by_ref().take(point.coordinates.len()));
        let sighting = |point: &Point| {
            let is_named = points.len() > 1 || !point.parts.is_empty();
            let mut judged = |point: &Point, coordinates: &[Vec<f64>]| {
                let mut found = jumps(&footage.times, coordinates, window);
                let is_kept = |row: usize| footage.lines[row] > 0 && part.keeps(footage.places[row] as usize - origin);
                found.slips.retain(|rows| !rows.clone().any(is_kept));
                found.leaps.retain(|&row| !is_kept(row));
                footage.jumps.push((is_named.then(|| point.name.clone()), found.clone()));
                if options.keeps_jumps { Jumps::default() } else { found }
            };
            let mut own = Sighting { coordinates: next(point), leaps: Vec::new() };
            // A mean would dilute the slip of one of its parts.
            let mut all = Vec::from_iter(point.parts.iter().map(|(_, part)| judged(part, &next(part))));
            all.extend(point.parts.is_empty().then(|| judged(point, &own.coordinates)));
            for Jumps { slips, leaps, .. } in all {
                own.leaps.extend(leaps);
                for rows in slips {
                    own.coordinates.iter_mut().for_each(|values| values[rows.clone()].fill(f64::NAN));
                }
            }
            own.leaps.sort_unstable();
            own.leaps.dedup();
            own
        };
        let sightings = points.iter().map(sighting).collect();
        Ok((footage, sightings))
    }

    /// Says where the tracker has jumped within these rows.
    pub(crate) fn slips_and_leaps(&self, rows: Range<usize>) -> Vec<Warning> {
        let of_point = |(name, jumps): &(Option<String>, Jumps)| {
            check_jumps(&jumps.within(rows.clone()), name.as_deref(), &self.lines, self.units, self.drops_jumps)
        };
        self.jumps.iter().filter_map(of_point).collect()
    }

    pub(crate) fn sampling(&self, sighting: &Sighting) -> Sampling {
        Sampling::new(self.times.clone(), &sighting.coordinates, self.window, &sighting.leaps)
    }

    pub(crate) fn path(&self, sighting: Sighting, smoother: Smoother) -> Path {
        let smoothed = Smoothed::new(self.sampling(&sighting), &sighting.coordinates, smoother);
        Path::new(sighting.coordinates, sighting.leaps, smoothed)
    }

    /// Some of its rows, on a clock that starts at `zero` if that is given.
    pub(crate) fn cut(&self, rows: Range<usize>, zero: Option<f64>) -> Self {
        /// A difference of two times is rounded to a picosecond, so that 0.082 − 0.022 is 0.06.
        const TICKS: f64 = 1e12;
        let shifted = |time: &f64| zero.map_or(*time, |zero| ((time - zero) * TICKS).round() / TICKS);
        Self {
            place: self.place.clone(),
            times: Arc::new(self.times[rows.clone()].iter().map(shifted).collect()),
            lines: self.lines[rows.clone()].to_vec(),
            places: self.places[rows].to_vec(),
            warnings: self.warnings.clone(),
            jumps: Vec::new(),
            ..*self
        }
    }
}

/// `name` tells the point from others.
fn check_jumps(jumps: &Jumps, name: Option<&str>, lines: &[u32], units: Units, are_dropped: bool) -> Option<Warning> {
    let Jumps { slips, leaps, longest } = jumps;
    let first = leaps.first().copied().or(slips.first().map(|rows| rows.start))?;
    let frames = counted(slips.iter().map(|rows| rows.len()).sum(), "frame");
    let parts = [
        (slips.len(), "slip", if are_dropped { format!("{frames} left out") } else { frames }),
        (leaps.len(), "leap", if are_dropped { "the track is split there" } else { "not coming back" }.into()),
    ];
    let parts = parts.into_iter().filter(|(count, ..)| *count > 0);
    let parts: Vec<String> =
        parts.map(|(count, noun, result)| format!("{} ({result})", counted(count, noun))).collect();
    let place = match longest {
        Some((row, length)) if units == Units::Metres => {
            format!("the longest jump, of {}, is on line {}", display::quantity_to_digits(*length, "m", 2), lines[*row])
        }
        Some((row, _)) => format!("the longest jump is on line {}", lines[*row]),
        None => format!("one is on line {}", lines[first]),
    };
    let point = name.map_or("the point".into(), |name| format!("`{name}`"));
    let finding = format!("{point} makes {}; {place}", parts.join(" and "));
    let advice = if are_dropped {
        "The tracker probably lost it there. If the motion is real, set `jumps` to \"keep\"."
    } else {
        "If the tracker lost it there, speeds and accelerations are inflated. Set `jumps` to \"drop\"."
    };
    // A slip that is left out is mended. Which side of a leap is the animal, only the user knows.
    Some(Warning { is_note: are_dropped && leaps.is_empty(), ..Warning::new(Code::Outliers, finding, advice) })
}
