//! A body that moves along a line through a still fluid (Gal & Blake 1988).
//!
//! ```text
//! D = ½ ρ S C_D U |U|        Re = ρ |U| L / μ        C_D = a Re^b        m (1 + C_a) dU/dt = T + W − D
//! ```
//!
//! The drag is quasi-steady: it has no history force, and the body's shape is constant.

use super::Unsolved;

#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub(crate) mass: f64,
    pub(crate) added_mass: f64,
    pub(crate) area: f64,
    pub(crate) fluid_density: f64,
    /// ρ L / μ. NaN if the length is unknown, which only a constant C_D allows.
    pub(crate) reynolds_per_speed: f64,
    /// Along the direction of travel.
    pub(crate) net_weight: f64,
    pub(crate) coefficient: f64,
    pub(crate) exponent: f64,
}

/// Thrust against time.
pub(crate) struct Thrust<'a> {
    pub(crate) at: &'a dyn Fn(f64) -> f64,
    /// It is constant after this time, and until then needs steps no longer than `step`.
    pub(crate) varies_until: f64,
    pub(crate) step: f64,
}

impl Thrust<'_> {
    pub(crate) const NONE: Thrust<'static> =
        Thrust { at: &|_| 0.0, varies_until: f64::NEG_INFINITY, step: f64::INFINITY };
}

/// Distance and speed, each followed by its derivatives by a, b and the starting speed.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    pub(crate) distance: [f64; 4],
    pub(crate) speed: [f64; 4],
}

impl Motion {
    fn advanced(&self, slope: &Self, step: f64) -> Self {
        let add = |from: &[f64; 4], slope: &[f64; 4]| std::array::from_fn(|index| from[index] + step * slope[index]);
        Self { distance: add(&self.distance, &slope.distance), speed: add(&self.speed, &slope.speed) }
    }
}

impl Body {
    pub(crate) fn inertia(&self) -> f64 {
        self.mass * (1.0 + self.added_mass)
    }

    pub(crate) fn reynolds(&self, speed: f64) -> f64 {
        self.reynolds_per_speed * speed.abs()
    }

    pub(crate) fn drag_coefficient(&self, speed: f64) -> f64 {
        if self.exponent == 0.0 {
            self.coefficient
        } else {
            self.coefficient * self.reynolds(speed).powf(self.exponent)
        }
    }

    /// ½ ρ S U |U|.
    pub(crate) fn dynamic_force(&self, speed: f64) -> f64 {
        0.5 * self.fluid_density * self.area * speed * speed.abs()
    }

    pub(crate) fn drag(&self, speed: f64) -> f64 {
        if speed == 0.0 { 0.0 } else { self.drag_coefficient(speed) * self.dynamic_force(speed) }
    }

    /// T = m (1 + C_a) a + D − W.
    pub(crate) fn thrust(&self, speed: f64, acceleration: f64) -> f64 {
        self.inertia() * acceleration + self.drag(speed) - self.net_weight
    }

    /// The speed at which drag balances a steady force.
    pub(crate) fn terminal_speed(&self, force: f64) -> f64 {
        if force == 0.0 {
            0.0
        } else {
            (force.abs() / self.drag(1.0)).powf(1.0 / (2.0 + self.exponent)).copysign(force)
        }
    }

    /// The slope of the motion, and the rate at which the speed forgets its past.
    fn slope(&self, motion: &Motion, thrust: f64) -> (Motion, f64) {
        let [speed, by_coefficient, by_exponent, by_start] = motion.speed;
        let log_reynolds =
            if speed == 0.0 || self.reynolds_per_speed.is_nan() { 0.0 } else { self.reynolds(speed).ln() };
        let slowing =
            self.coefficient * (self.exponent * log_reynolds).exp() * self.dynamic_force(speed) / self.inertia();
        let rate = if speed == 0.0 { 0.0 } else { (2.0 + self.exponent) * slowing / speed };
        let acceleration = (thrust + self.net_weight) / self.inertia() - slowing;
        let speed = [
            acceleration,
            -slowing / self.coefficient - rate * by_coefficient,
            -slowing * log_reynolds - rate * by_exponent,
            -rate * by_start,
        ];
        (Motion { distance: motion.speed, speed }, rate)
    }

    /// Integrates from the first of the ascending `times`, and hands over the motion at each.
    ///
    /// Classical Runge–Kutta steps land on the samples, so a fit sees a smooth model with its exact derivatives.
    pub(crate) fn travel(
        &self,
        times: &[f64],
        start_speed: f64,
        thrust: &Thrust,
        mut visit: impl FnMut(usize, &Motion),
    ) -> Result<(), Unsolved> {
        /// Steps of this share of the speed's relaxation time err by about 10⁻⁷.
        const STEP_SHARE: f64 = 0.08;
        /// A speed within this share of its steady value has arrived there.
        const STEADY: f64 = 1e-11;
        const MOST_EXTRA_STEPS: usize = 200_000;
        let mut motion = Motion { distance: [0.0; 4], speed: [start_speed, 0.0, 0.0, 1.0] };
        let (mut time, mut fastest, mut steps) = (times.first().copied().unwrap_or(0.0), start_speed.abs(), 0);
        for (index, &until) in times.iter().enumerate() {
            while time < until {
                let (first, rate) = self.slope(&motion, (thrust.at)(time));
                let (speed, acceleration, varies) = (motion.speed[0], first.speed[0], time < thrust.varies_until);
                fastest = fastest.max(speed.abs());
                if !varies && acceleration.abs() <= STEADY * rate * fastest {
                    (motion, time) = (motion.advanced(&Motion { speed: [0.0; 4], ..first }, until - time), until);
                    break;
                }
                let mut step =
                    (until - time).min(STEP_SHARE / rate).min(if varies { thrust.step } else { f64::INFINITY });
                // From rest the drag is still to come, so look at the end of the step too.
                while acceleration.abs() * step > 0.3 * speed.abs()
                    && step * self.slope(&motion.advanced(&first, step), 0.0).1 > STEP_SHARE
                    && self.exponent > -1.0
                {
                    step *= 0.5;
                }
                let middle = (thrust.at)(time + 0.5 * step);
                let (second, _) = self.slope(&motion.advanced(&first, 0.5 * step), middle);
                let (third, _) = self.slope(&motion.advanced(&second, 0.5 * step), middle);
                let (fourth, _) = self.slope(&motion.advanced(&third, step), (thrust.at)(time + step));
                motion = motion
                    .advanced(&first, step / 6.0)
                    .advanced(&second, step / 3.0)
                    .advanced(&third, step / 3.0)
                    .advanced(&fourth, step / 6.0);
                time = if step >= until - time { until } else { time + step };
                steps += 1;
                if steps > MOST_EXTRA_STEPS + times.len() || !motion.speed[0].is_finite() {
                    return Err(Unsolved("the solver failed: the drag acts far too quickly for this duration".into()));
                }
            }
            visit(index, &motion);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, assert_gradient};

    /// dU/dt = W − a Re^b U², with Re = 100 U.
    const UNIT: Body = Body {
        mass: 0.8,
        added_mass: 0.25,
        area: 2.0,
        fluid_density: 1.0,
        reynolds_per_speed: 100.0,
        net_weight: 0.0,
        coefficient: 0.5,
        exponent: 0.0,
    };

    fn after(body: Body, duration: f64, start_speed: f64) -> Motion {
        let mut last = None;
        body.travel(&[0.0, duration], start_speed, &Thrust::NONE, |_, motion| last = Some(*motion)).unwrap();
        last.unwrap()
    }

    #[test]
    fn coasts_and_falls_have_their_closed_forms() {
        assert_close(after(UNIT, 3.0, 2.0).distance[0], 2.0 * 4f64.ln(), 1e-6);
        let falling = Body { net_weight: 8.0, ..UNIT };
        assert_close(falling.terminal_speed(8.0), 4.0, 1e-14);
        assert_close(after(falling, 1.5, 0.0).distance[0], 2.0 * 3f64.cosh().ln(), 1e-6);
        let stokes = Body { coefficient: 50.0, exponent: -1.0, ..UNIT };
        assert_close(after(stokes, 3.0, 2.0).speed[0], 2.0 * (-1.5f64).exp(), 1e-6);
        assert_close(after(falling, 1e9, 0.0).distance[0], 4e9, 1e-8);
    }

    #[test]
    fn the_derivatives_of_the_distance_are_exact() {
        assert_gradient(
            |values, gradient| {
                let motion = after(
                    Body { coefficient: values[0], exponent: values[1], net_weight: 0.1, ..UNIT },
                    2.0,
                    values[2],
                );
                gradient.copy_from_slice(&motion.distance[1..]);
                motion.distance[0]
            },
            &[3.6, -0.38, 1.5],
        );
    }
}
