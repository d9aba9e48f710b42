//! Draws of the error that tracking leaves in a stroke's velocities and accelerations.

use crate::kinds::base::Wanted;
use crate::signal::smoothing::{ACCELERATION, Jitter, Smoothed, VELOCITY, Vector};
use crate::statistics::distributions::{normal, seeded};
use std::ops::Range;

/// Its rows are counted from the first of the record's.
pub(super) struct TrackingNoise {
    /// The rows that the values rest on: the stroke's, and one on each side.
    pub(super) near: Range<usize>,
    of_near: Jitter,
    of_all: Jitter,
    sizes: Vec<Sizes>,
}

/// One row's standard errors. The acceleration's is in two parts: what goes with the velocity's, and what is its own.
struct Sizes {
    velocity: Vector,
    linked: Vector,
    own: Vector,
}

impl TrackingNoise {
    /// For the track's `rows`, among which are the `near` ones.
    pub(super) fn new(path: &Smoothed, rows: Range<usize>, near: Range<usize>) -> Self {
        let size = |derivative: usize, row: usize| {
            Vector::from_fn(|axis, _| path.coordinates.get(axis).map_or(0.0, |own| own.error(derivative, row).max(0.0)))
        };
        let of_all = Jitter::new(path, rows.clone());
        let sizes = |row: usize| {
            let (acceleration, correlation) = (size(ACCELERATION, row), of_all.correlation(row - rows.start));
            let rest = (1.0 - correlation * correlation).max(0.0).sqrt();
            Sizes { velocity: size(VELOCITY, row), linked: correlation * acceleration, own: rest * acceleration }
        };
        Self {
            near: near.start - rows.start..near.end - rows.start,
            of_near: Jitter::new(path, near),
            sizes: rows.clone().map(sizes).collect(),
            of_all,
        }
    }

    /// A band takes each row by itself, so for that the rows away from the stroke share one draw, each at its own size.
    pub(super) fn draw(&self, seed: u64, wanted: Wanted) -> Errors<'_> {
        let mut random = seeded(seed, "tracking noise");
        let (jitter, first) = match wanted {
            Wanted::Everything => (&self.of_all, 0),
            Wanted::Bands | Wanted::Values => (&self.of_near, self.near.start),
        };
        let (together, scale) = (jitter.draw(&mut random), jitter.draw_scale(&mut random));
        Errors {
            together,
            first,
            shared: [VELOCITY, ACCELERATION].map(|_| Vector::from_fn(|_, _| scale * normal(&mut random))),
            sizes: &self.sizes,
        }
    }
}

/// One draw.
pub(super) struct Errors<'a> {
    /// Of the rows from `first` on, with all their correlations.
    together: Vec<[Vector; 2]>,
    first: usize,
    /// For the other rows, in standard errors.
    shared: [Vector; 2],
    sizes: &'a [Sizes],
}

impl Errors<'_> {
    /// Of velocity and acceleration.
    #[inline(always)]
    pub(super) fn at(&self, row: usize) -> [Vector; 2] {
        if let Some(errors) = self.together.get(row.wrapping_sub(self.first)) {
            return *errors;
        }
        let (Sizes { velocity, linked, own }, [first, second]) = (&self.sizes[row], &self.shared);
        [velocity.component_mul(first), linked.component_mul(first) + own.component_mul(second)]
    }
}
