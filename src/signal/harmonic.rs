//! The amplitude and phase of a record at one frequency.

use nalgebra::{Matrix4, Vector4};

/// The least-squares `a cos ωt + b sin ωt + c + d t` at a given ω.
#[derive(Clone, Copy)]
pub(crate) struct Harmonic {
    pub(crate) cosine: f64,
    pub(crate) sine: f64,
    pub(crate) offset: f64,
    pub(crate) drift: f64,
    pub(crate) rms_residual: f64,
}

impl Harmonic {
    /// Without `drift`, d is 0. Times should be centred.
    pub(crate) fn fit(times: &[f64], values: &[f64], angular_frequency: f64, drift: bool) -> Option<Self> {
        let span = times.last()? - times.first()?;
        let terms = |time: f64| {
            let (sine, cosine) = (angular_frequency * time).sin_cos();
            Vector4::new(cosine, sine, 1.0, if drift { time / span } else { 0.0 })
        };
        let (mut normal, mut right) = (Matrix4::zeros(), Vector4::zeros());
        for (&time, value) in times.iter().zip(values) {
            let terms = terms(time);
            normal += terms * terms.transpose();
            right += terms * *value;
        }
        normal[(3, 3)] += f64::from(!drift);
        let solution: Vector4<f64> = normal.cholesky()?.solve(&right);
        let squares: f64 =
            times.iter().zip(values).map(|(&time, value)| (value - terms(time).dot(&solution)).powi(2)).sum();
        let [cosine, sine, offset, rise] = solution.into();
        Some(Self { cosine, sine, offset, drift: rise / span, rms_residual: (squares / times.len() as f64).sqrt() })
    }

    pub(crate) fn at(&self, time: f64, angular_frequency: f64) -> f64 {
        let (sine, cosine) = (angular_frequency * time).sin_cos();
        self.cosine * cosine + self.sine * sine + self.offset + self.drift * time
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self {
            cosine: factor * self.cosine,
            sine: factor * self.sine,
            offset: factor * self.offset,
            drift: factor * self.drift,
            ..self
        }
    }

    pub(crate) fn amplitude(&self) -> f64 {
        self.cosine.hypot(self.sine)
    }
}
