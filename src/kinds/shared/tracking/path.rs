//! One point's coordinates, as read and as smoothed.

use crate::signal::quadratic::Smoothed;

pub(crate) struct Path {
    pub(crate) names: Vec<&'static str>,
    pub(crate) raw: Vec<Vec<f64>>,
    pub(crate) smoothed: Smoothed,
}

impl Path {
    pub(crate) fn along(&self, axis: &[f64], derivative: usize, row: usize) -> f64 {
        self.smoothed.values.iter().zip(axis).map(|(values, share)| share * values[derivative][row]).sum()
    }

    pub(crate) fn magnitude(&self, derivative: usize, row: usize) -> f64 {
        self.smoothed.values.iter().map(|values| values[derivative][row].powi(2)).sum::<f64>().sqrt()
    }

    /// The tracking noise along a direction.
    pub(crate) fn noise(&self, direction: &[f64]) -> f64 {
        self.smoothed.noise.iter().zip(direction).map(|(noise, share)| (noise * share).powi(2)).sum::<f64>().sqrt()
    }

    pub(crate) fn error(&self, direction: &[f64], derivative: usize, row: usize) -> f64 {
        self.noise(direction) * f64::from(self.smoothed.gains[row][derivative])
    }
}
