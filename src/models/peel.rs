//! Soft tissue of thickness h_t, stretched by δ = V t through a film of thickness h whose contact radius r shrinks.
//!
//! ```text
//! F = E π r² δ / h_t = 3π μ(γ̇) γ̇ r³ / h        γ̇ ≤ V/h        dr/dt = −β γ̇ h
//! ```
//!
//! F is always the elastic force; the balance only sets γ̇. After Noel et al. 2017, whose own expression for the edge
//! speed is not at hand: β = ½, the mean of a Couette profile, is inferred. Linear elasticity is assumed at any stretch.

use super::Unsolved;
use super::film::Film;
use super::ode::{Equations, Path};
use crate::laws::flow::Fluid;
use crate::numerics::roots::root;

#[derive(Clone, Copy)]
pub(crate) struct Peel {
    pub(crate) fluid: Fluid,
    pub(crate) film: Film,
    pub(crate) modulus: f64,
    pub(crate) thickness: f64,
    pub(crate) speed: f64,
    pub(crate) edge_speed_ratio: f64,
    pub(crate) fracture_force: Option<f64>,
}

/// The state against the stretch: r, and ∫r² δ dδ.
const RADIUS: usize = 0;
const WORK: usize = 1;
/// The events after detachment, which is the first: the force peaks, and γ̇ reaches its cap.
const CREST: usize = 1;
const CAPPED: usize = 2;

/// A solved pull. Inside, lengths are in units of the initial radius.
pub(crate) struct Pull {
    peel: Peel,
    path: Path,
    pub(crate) peak_force: f64,
    pub(crate) detachment_stretch: f64,
    pub(crate) work_of_adhesion: f64,
    /// The share of the stretch over which γ̇ stands at V/h.
    pub(crate) capped_share: f64,
}

impl Peel {
    fn cap(&self) -> f64 {
        self.speed / self.film.gap
    }

    /// The film's shear stress per δ/r.
    fn stress_scale(&self) -> f64 {
        self.modulus * self.film.gap / (3.0 * self.thickness)
    }

    /// F per r² δ, both in units of the initial radius.
    fn force_scale(&self) -> f64 {
        self.modulus * self.film.area() * self.film.radius / self.thickness
    }

    pub(crate) fn solve(self) -> Result<Pull, Unsolved> {
        let ratio = self.edge_speed_ratio;
        // δ/r at which the cap binds. It only grows, so the cap binds from then on.
        let capping = self.fluid.stress(self.cap()) / self.stress_scale();
        let fracture = self.fracture_force.map(|force| force / self.force_scale());
        let longest = match (ratio > 0.0, fracture) {
            (true, _) => 1.01 * (capping + 1.0 / ratio),
            (false, Some(fracture)) => fracture,
            (false, None) => {
                return Err(Unsolved(
                    "with `edge_speed_ratio` = 0 the contact never shrinks, so `fracture_force` is needed".into(),
                ));
            }
        };
        let rate_under = self.fluid.rates_under(self.cap());
        let shrinking = |stretch: f64, radius: f64| {
            if stretch >= capping * radius || radius <= 0.0 {
                ratio
            } else {
                ratio * rate_under(self.stress_scale() * stretch / radius) / self.cap()
            }
        };
        let equations = Equations {
            slope: &|stretch, state, slope| {
                slope.copy_from_slice(&[-shrinking(stretch, state[RADIUS]), state[RADIUS] * state[RADIUS] * stretch])
            },
            events: &[
                &|_, state| state[RADIUS],
                &|stretch, state| state[RADIUS] - 2.0 * stretch * shrinking(stretch, state[RADIUS]),
                &|stretch, state| stretch - capping * state[RADIUS],
            ],
            is_stiff: false,
            relative_tolerance: 1e-8,
            absolute_tolerance: 1e-10,
        };
        let path = equations.solve(&[1.0, 0.0], longest)?;
        let force = |stretch: f64| path.at(stretch)[RADIUS].powi(2) * stretch;
        let crest = path.event(CREST).unwrap_or(path.end);
        let broken = fracture
            .filter(|&fracture| force(crest) > fracture)
            .and_then(|fracture| root(0.0, crest, 0.0, |stretch| force(stretch) - fracture));
        let end = broken.unwrap_or(path.end);
        Ok(Pull {
            peak_force: self.force_scale() * force(crest.min(end)),
            detachment_stretch: self.film.radius * end,
            work_of_adhesion: self.force_scale() * self.film.radius * path.at(end)[WORK] / self.film.area(),
            capped_share: path.event(CAPPED).map_or(0.0, |capped| (1.0 - capped / end).max(0.0)),
            peel: self,
            path,
        })
    }
}

impl Pull {
    /// The contact radius and the force at a stretch up to detachment.
    pub(crate) fn at(&self, stretch: f64) -> (f64, f64) {
        let initial = self.peel.film.radius;
        let radius = self.path.at(stretch / initial)[RADIUS].max(0.0);
        (radius * initial, self.peel.force_scale() * radius * radius * stretch / initial)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::laws::flow::tests::{fluid, saliva};
    use crate::testing::assert_close;

    fn tongue() -> Peel {
        let film = Film { radius: 5.5e-3, gap: 5e-4 };
        Peel {
            fluid: saliva(),
            film,
            modulus: 1500.0,
            thickness: 3.5e-3,
            speed: 2e-5,
            edge_speed_ratio: 0.5,
            fracture_force: None,
        }
    }

    #[test]
    fn the_references_are_met() {
        let bounded_stress = fluid("carreau-yasuda", &[70.0, 0.0, 2.0, 2.0, 0.0]);
        let cases = [
            (tongue(), [0.068_333_1, 11.1073e-3, 4.49244]),
            (Peel { speed: 2e-3, ..tongue() }, [0.222_752, 17.2244e-3, 21.2016]),
            (Peel { speed: 2e-3, fluid: bounded_stress, ..tongue() }, [0.216_614, 16.8034e-3, 19.7830]),
        ];
        for (peel, expected) in cases {
            let pull = peel.solve().unwrap();
            for (found, expected) in
                [pull.peak_force, pull.detachment_stretch, pull.work_of_adhesion].into_iter().zip(expected)
            {
                assert_close(found, expected, 1e-5);
            }
        }
    }

    #[test]
    fn a_fixed_contact_stores_the_elastic_energy_up_to_fracture() {
        let peel = Peel { edge_speed_ratio: 0.0, fracture_force: Some(0.05), ..tongue() };
        let stiffness = 1500.0 * peel.film.area() / 3.5e-3;
        let pull = peel.solve().unwrap();
        assert_close(pull.detachment_stretch, 0.05 / stiffness, 1e-9);
        assert_close(pull.work_of_adhesion * peel.film.area(), 0.05 * 0.05 / (2.0 * stiffness), 1e-9);
        assert_close(Peel { edge_speed_ratio: 0.5, ..peel }.solve().unwrap().peak_force, 0.05, 1e-9);
        assert!(Peel { fracture_force: None, ..peel }.solve().is_err());
    }
}
