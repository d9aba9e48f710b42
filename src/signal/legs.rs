//! The rises and falls of a series: ramps, holds and strokes.

use std::ops::RangeInclusive;

/// White noise almost never swings by this many standard deviations, even over a million samples.
pub(crate) const NOISE_SWING: f64 = 10.0;

/// A move from one turning point to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// 1 for a rise, −1 for a fall.
    pub(crate) direction: f64,
}

impl Leg {
    pub(crate) fn rows(&self) -> RangeInclusive<usize> {
        self.start..=self.end
    }
}

/// The legs that move by more than `threshold`. Lesser wiggles belong to the leg around them.
pub(crate) fn legs(values: &[f64], threshold: f64) -> Vec<Leg> {
    let mut found: Vec<Leg> = Vec::new();
    let (mut lowest, mut highest) = (0, 0);
    for (row, &value) in values.iter().enumerate() {
        match found.last_mut() {
            Some(leg) if leg.direction * (value - values[leg.end]) > 0.0 => leg.end = row,
            Some(&mut leg) if leg.direction * (values[leg.end] - value) > threshold => {
                found.push(Leg { start: leg.end, end: row, direction: -leg.direction })
            }
            Some(_) => {}
            None if value - values[lowest] > threshold => found.push(Leg { start: lowest, end: row, direction: 1.0 }),
            None if values[highest] - value > threshold => {
                found.push(Leg { start: highest, end: row, direction: -1.0 })
            }
            None => {
                (lowest, highest) = (
                    if value <= values[lowest] { row } else { lowest },
                    if value >= values[highest] { row } else { highest },
                )
            }
        }
    }
    found
}

/// The strokes in a speed: rises from a minimum to the next maximum, of a quarter of its range and clear of its noise.
pub(crate) fn strokes(speed: &[f64], speed_range: f64, standard_error: f64) -> Vec<Leg> {
    /// Smoothed noise swings by this many standard errors about once in ten thousand frames.
    const LEAST_RISE: f64 = 8.0;
    /// At rest the least speed is wherever the noise puts it, so after a rest the stroke starts where the rest ends. A
    /// rest stays within this many standard errors, for this share of the rise; a rounded minimum takes less.
    const REST_BAND: f64 = 4.0;
    const LEAST_REST: f64 = 0.2;
    let mut rises = legs(speed, (0.25 * speed_range).max(LEAST_RISE * standard_error));
    rises.retain(|leg| leg.direction > 0.0);
    for leg in &mut rises {
        let (bottom, length) = (speed[leg.start] + REST_BAND * standard_error, leg.end - leg.start);
        let rest_end = leg.rows().rfind(|&row| speed[row] <= bottom).unwrap_or(leg.start);
        if (rest_end - leg.start) as f64 > LEAST_REST * length as f64 {
            leg.start = rest_end;
        }
    }
    rises
}
