//! A film of constant volume between rigid discs that part (Stefan), as Noel et al. 2017 apply it to saliva.
//!
//! ```text
//! γ̇ = V R / (2 h²)        F = 3π μ(γ̇) γ̇ R³ / h        F_capillary = 2π R² γ / h
//! ```
//!
//! For h ≪ R, with no cavitation or fingering. The viscosity is taken at the one rate γ̇.

use crate::laws::flow::Fluid;
use crate::numerics::quadrature::{gauss_rule, integrate};
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub(crate) struct Film {
    pub(crate) radius: f64,
    pub(crate) gap: f64,
}

impl Film {
    pub(crate) fn area(&self) -> f64 {
        PI * self.radius.powi(2)
    }

    /// The same volume after the discs have parted by `travel`.
    pub(crate) fn parted(&self, travel: f64) -> Self {
        Self { radius: self.radius * (self.gap / (self.gap + travel)).sqrt(), gap: self.gap + travel }
    }

    pub(crate) fn shear_rate(&self, speed: f64) -> f64 {
        speed * self.radius / (2.0 * self.gap.powi(2))
    }

    pub(crate) fn force_at_rate(&self, fluid: &Fluid, rate: f64) -> f64 {
        3.0 * PI * fluid.stress(rate) * self.radius.powi(3) / self.gap
    }

    pub(crate) fn force(&self, fluid: &Fluid, speed: f64) -> f64 {
        self.force_at_rate(fluid, self.shear_rate(speed))
    }

    pub(crate) fn capillary_force(&self, surface_tension: f64) -> f64 {
        2.0 * self.area() * surface_tension / self.gap
    }

    /// ∫F dh over the travel, per initial area. It is taken over ln h, in which it is smooth.
    pub(crate) fn work_of_adhesion(&self, fluid: &Fluid, speed: f64, travel: f64) -> f64 {
        static RULE: std::sync::LazyLock<Vec<(f64, f64)>> = std::sync::LazyLock::new(|| gauss_rule(64));
        let work = integrate(&RULE, 0.0, (travel / self.gap).ln_1p(), |growth| {
            let film = self.parted(self.gap * growth.exp_m1());
            film.force(fluid, speed) * film.gap
        });
        work / self.area()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::laws::flow::tests::{fluid, saliva};
    use crate::testing::assert_close;

    const FILM: Film = Film { radius: 5.5e-3, gap: 5e-4 };

    #[test]
    fn saliva_meets_the_reference() {
        assert_close(FILM.force(&saliva(), 2e-5), 0.048_067_4, 1e-5);
        assert_close(FILM.work_of_adhesion(&saliva(), 2e-5, 1.5e-3), 0.063_142_9, 1e-5);
    }

    #[test]
    fn newtonian_work_has_its_closed_form() {
        let fluid = fluid("newtonian", &[3.0]);
        let expected = FILM.force(&fluid, 1e-3) * FILM.gap / 4.0 * (1.0 - 4f64.powi(-4)) / FILM.area();
        assert_close(FILM.work_of_adhesion(&fluid, 1e-3, 1.5e-3), expected, 1e-12);
    }
}
