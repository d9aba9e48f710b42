//! Where a loading ramp leaves its baseline.

use super::noise::{Baseline, noise, resolution};
use crate::numerics::roots::minimum;
use crate::numerics::spaced;
use crate::statistics::{Line, extent, greatest, mean, median_of_three};

/// The scan looks at no more points than this.
const MOST_POINTS: usize = 2000;

/// The best `force = baseline + gain × shape(travel − contact)` over a scan of the contact point.
#[derive(Clone, Copy)]
pub(crate) struct Onset {
    pub(crate) contact: f64,
    pub(crate) baseline: f64,
    pub(crate) gain: f64,
    squared_residuals: f64,
}

/// The points of a ramp that the scan looks at, with each force counted from their mean.
pub(crate) struct Scan<S> {
    points: Vec<(f64, f64)>,
    mean_force: f64,
    squares: f64,
    /// The least and the greatest travel.
    pub(crate) first: f64,
    pub(crate) last: f64,
    /// It is 0 out of contact.
    shape: S,
}

impl<S: Fn(f64) -> f64> Scan<S> {
    pub(crate) fn new(travel: &[f64], force: &[f64], shape: S) -> Self {
        let kept = travel.iter().zip(force).step_by(travel.len().div_ceil(MOST_POINTS));
        let mean_force = kept.clone().map(|(_, force)| force).sum::<f64>() / kept.len() as f64;
        let mut points: Vec<(f64, f64)> = kept.map(|(travel, force)| (*travel, force - mean_force)).collect();
        points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (first, last) = extent(travel.iter().copied());
        Self { squares: points.iter().map(|(_, force)| force * force).sum(), points, mean_force, first, last, shape }
    }

    pub(crate) fn at(&self, contact: f64) -> Onset {
        let (mut sum, mut squares, mut products) = (0.0, 0.0, 0.0);
        for (travel, force) in &self.points[self.points.partition_point(|(travel, _)| *travel <= contact)..] {
            let pressed = (self.shape)(travel - contact);
            (sum, squares, products) = (sum + pressed, squares + pressed * pressed, products + pressed * force);
        }
        let mean = sum / self.points.len() as f64;
        let gain = if squares > mean * sum { products / (squares - mean * sum) } else { 0.0 };
        let squared_residuals = f64::max(self.squares - gain * products, 0.0);
        Onset { contact, baseline: self.mean_force - gain * mean, gain, squared_residuals }
    }

    /// With the means of runs of its points, which are enough to tell the scan's steps apart.
    fn averaged(&self) -> Scan<&S> {
        const RUNS: usize = 200;
        let middle = |run: &[(f64, f64)]| {
            let (travel, force) = run.iter().fold((0.0, 0.0), |(a, b), (travel, force)| (a + travel, b + force));
            (travel / run.len() as f64, force / run.len() as f64)
        };
        // From the deep end, where every point counts.
        let mut points = Vec::from_iter(self.points.rchunks_exact((self.points.len() / RUNS).max(1)).rev().map(middle));
        let (_, shift) = middle(&points);
        points.iter_mut().for_each(|(_, force)| *force -= shift);
        let (squares, first, last) = (points.iter().map(|(_, force)| force * force).sum(), self.first, self.last);
        Scan { points, mean_force: self.mean_force + shift, squares, first, last, shape: &self.shape }
    }

    /// Scans from `before` ahead of the first sample to nearly the last, and then searches around the best.
    pub(crate) fn onset(&self, before: f64) -> Onset {
        const STEPS: usize = 60;
        /// As a share of the scan's step. The fit does the rest.
        const TOLERANCE: f64 = 0.003;
        let (earliest, at) = (self.first - before, |contact| self.at(contact));
        let step = (self.last - earliest) / STEPS as f64;
        let better = |a: Onset, b: Onset| if b.squared_residuals < a.squared_residuals { b } else { a };
        let (contacts, coarse) = (spaced(earliest, self.last - step, STEPS), self.averaged());
        let mut place = greatest(0..STEPS, |place| -coarse.at(contacts[place]).squared_residuals).unwrap_or(0);
        let mut rough = at(contacts[place]);
        // The points themselves may have their best a step or two away.
        for way in [-1, 1] {
            let next = |place: usize| Some(at(*contacts.get(place.checked_add_signed(way)?)?));
            while let Some(own) = next(place).filter(|own| own.squared_residuals < rough.squared_residuals) {
                (place, rough) = (place.wrapping_add_signed(way), own);
            }
        }
        let (low, high) = ((rough.contact - step).max(earliest), rough.contact + 0.9 * step);
        minimum(low, high, TOLERANCE * step, |contact| at(contact).squared_residuals)
            .map(at)
            .into_iter()
            .fold(rough, better)
    }

    /// Whether the record shows a real approach: a flat part that a curve from the first sample on cannot explain.
    pub(crate) fn has_approach(&self, found: Onset) -> bool {
        /// An approach is at most this steep, relative to the loading after it.
        const STEEPEST: f64 = 0.4;
        /// And it lowers the sum of squares by this many variances, which chance does not.
        const SIGNIFICANT: f64 = 15.0;
        let before = &self.points[..self.points.partition_point(|(travel, _)| *travel <= found.contact)];
        let loading = found.gain * (self.shape)(self.last - found.contact) / (self.last - found.contact);
        let gained = self.at(self.first).squared_residuals - found.squared_residuals;
        before.len() >= 2
            && Line::through(before.iter().copied()).slope / loading < STEEPEST
            && gained > SIGNIFICANT * found.squared_residuals / self.points.len() as f64
    }
}

/// Where a probe is drawn onto the sample before it presses on it.
pub(crate) struct Snap {
    /// The last row of the level approach, and the row of the greatest pull.
    pub(crate) leaving: usize,
    pub(crate) landing: usize,
    pub(crate) pull: f64,
}

/// The force counts positive into the sample.
pub(crate) fn snap(force: &[f64]) -> Option<Snap> {
    /// A pull counts from this many times the noise of the approach, and this share of the load that follows.
    const OVER_NOISE: f64 = 8.0;
    const NOTABLE: f64 = 0.03;
    /// It comes on in less than this share of the approach, which a sloping baseline does not.
    const SUDDEN: f64 = 0.2;
    const LEAST_ROWS: usize = 5;
    let steadied = Vec::from_iter(force.array_windows().map(median_of_three));
    let least = 1 + greatest(0..steadied.len(), |row| -steadied[row])?;
    let landing = greatest(least - 1..least + 2, |row| -force[row]).filter(|row| *row >= LEAST_ROWS)?;
    let before =
        Baseline::new((0..landing - (SUDDEN * landing as f64).ceil() as usize).map(|row| (row as f64, force[row])));
    let (pull, load) = (before.line.at(landing as f64) - steadied[least - 1], force[force.len() - 1] - force[landing]);
    let leaving = (0..landing).rfind(|&row| before.line.at(row as f64) - force[row] < 0.5 * pull)?;
    // A few readings may happen to scatter little, and their line is unsure beyond them.
    let error = || before.scatter.max(noise(force)).hypot(0.5 * before.line.slope_error * landing as f64);
    let is_clear = pull > NOTABLE * load && load > 0.5 * pull && pull > OVER_NOISE * error();
    (is_clear && force.len() - landing > LEAST_ROWS).then_some(Snap { leaving, landing, pull })
}

/// The travel up to which the probe is surely clear of the sample. Attraction or a meniscus bends the last of the approach.
pub(crate) fn clear_of(contact: f64, travel: &[f64]) -> f64 {
    const NEAR: f64 = 0.2;
    contact - NEAR * (contact - travel[0])
}

/// The samples before the contact.
pub(crate) fn approach(travel: &[f64], force: &[f64], contact: f64) -> Baseline {
    Baseline::new(travel.iter().copied().zip(force.iter().copied()).filter(move |(travel, _)| *travel <= contact))
}

/// 1 or −1 as the force rises or falls over the ramp, or `None` if it stays within its noise.
pub(crate) fn loading_sign(force: &[f64]) -> Option<f64> {
    /// Noise alone does not part the two ends of a record by this many standard deviations.
    const LEAST_RISE: f64 = 6.0;
    let ends = force.len().div_ceil(50);
    let rise = mean(&force[force.len() - ends..]) - mean(&force[..ends]);
    // A sensor that flickers between two readings has a noise of one step, though most differences are zero.
    (rise.abs() > LEAST_RISE * noise(force).max(0.3 * resolution(force))).then(|| rise.signum())
}
