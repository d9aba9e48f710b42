//! A body that moves along a line through a still fluid (Gal & Blake 1988).
//!
//! ```text
//! D = ½ ρ S C_D U |U|        Re = ρ |U| L / μ        C_D = a Re^b        m (1 + C_a) dU/dt = T + W − D
//! ```
//!
//! The drag is quasi-steady: it has no history force, and the body's shape is constant.

use super::Unsolved;
use crate::laws::drag::Drag;
use crate::numerics::dual::Scalar;

#[derive(Clone, Copy)]
pub(crate) struct Body<N = f64> {
    pub(crate) mass: f64,
    pub(crate) added_mass: f64,
    pub(crate) area: f64,
    pub(crate) fluid_density: f64,
    /// ρ L / μ. NaN if the length is unknown, which only a constant C_D allows.
    pub(crate) reynolds_per_speed: f64,
    /// Along the direction of travel.
    pub(crate) net_weight: f64,
    pub(crate) law: Drag<N>,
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

#[derive(Clone, Copy)]
pub(crate) struct Motion<N = f64> {
    pub(crate) distance: N,
    pub(crate) speed: N,
}

impl<N: Scalar> Motion<N> {
    fn advanced(&self, slope: &Self, step: f64) -> Self {
        Self { distance: self.distance + slope.distance * step, speed: self.speed + slope.speed * step }
    }
}

impl Body {
    /// T = m (1 + C_a) a + D − W.
    pub(crate) fn thrust(&self, speed: f64, acceleration: f64) -> f64 {
        self.inertia() * acceleration + self.drag(speed) - self.net_weight
    }

    /// The speed at which drag balances a steady force.
    pub(crate) fn terminal_speed(&self, force: f64) -> f64 {
        if force == 0.0 {
            0.0
        } else {
            (force.abs() / self.drag(1.0)).powf(1.0 / (2.0 + self.law.exponent())).copysign(force)
        }
    }
}

impl<N: Scalar> Body<N> {
    pub(crate) fn under<M>(&self, law: Drag<M>) -> Body<M> {
        let Self { mass, added_mass, area, fluid_density, reynolds_per_speed, net_weight, .. } = *self;
        Body { mass, added_mass, area, fluid_density, reynolds_per_speed, net_weight, law }
    }

    pub(crate) fn inertia(&self) -> f64 {
        self.mass * (1.0 + self.added_mass)
    }

    pub(crate) fn reynolds(&self, speed: N) -> N {
        speed.abs() * self.reynolds_per_speed
    }

    #[inline(always)]
    pub(crate) fn drag_coefficient(&self, speed: N) -> N {
        self.law.coefficient(self.reynolds(speed))
    }

    /// ½ ρ S U |U|.
    #[inline(always)]
    pub(crate) fn dynamic_force(&self, speed: N) -> N {
        speed * speed.abs() * (0.5 * self.fluid_density * self.area)
    }

    #[inline(always)]
    pub(crate) fn drag(&self, speed: N) -> N {
        if speed.plain() == 0.0 { N::zero() } else { self.drag_coefficient(speed) * self.dynamic_force(speed) }
    }

    /// The slope of the motion, and the rate at which the speed forgets its past.
    #[inline(always)]
    fn slope(&self, motion: &Motion<N>, thrust: f64) -> (Motion<N>, f64) {
        let (speed, slowing) = (motion.speed.plain(), self.drag(motion.speed) * self.inertia().recip());
        let rate = if speed == 0.0 { 0.0 } else { (2.0 + self.law.exponent()) * slowing.plain() / speed };
        (Motion { distance: motion.speed, speed: -slowing + (thrust + self.net_weight) / self.inertia() }, rate)
    }

    /// Integrates from the first of the ascending `times`, and hands over the motion at each.
    ///
    /// Classical Runge–Kutta steps land on the samples, so a fit sees a smooth model with its exact derivatives.
    pub(crate) fn travel(
        &self,
        times: &[f64],
        start_speed: N,
        thrust: &Thrust,
        mut visit: impl FnMut(usize, &Motion<N>),
    ) -> Result<(), Unsolved> {
        /// Steps of this share of the speed's relaxation time err by about 10⁻⁷.
        const STEP_SHARE: f64 = 0.08;
        /// A speed within this share of its steady value has arrived there.
        const STEADY: f64 = 1e-11;
        const MOST_EXTRA_STEPS: usize = 200_000;
        let mut motion = Motion { distance: N::zero(), speed: start_speed };
        let (mut time, mut fastest, mut steps) = (times.first().copied().unwrap_or(0.0), start_speed.plain().abs(), 0);
        for (index, &until) in times.iter().enumerate() {
            while time < until {
                let (first, rate) = self.slope(&motion, (thrust.at)(time));
                let (speed, acceleration, varies) =
                    (motion.speed.plain(), first.speed.plain(), time < thrust.varies_until);
                fastest = fastest.max(speed.abs());
                if !varies && acceleration.abs() <= STEADY * rate * fastest {
                    (motion, time) = (motion.advanced(&Motion { speed: N::zero(), ..first }, until - time), until);
                    break;
                }
                let mut step =
                    (until - time).min(STEP_SHARE / rate).min(if varies { thrust.step } else { f64::INFINITY });
                // From rest the drag is still to come, so look at the end of the step too.
                let rate_after = |step: f64| {
                    let (_, rate) = self.slope(&motion.advanced(&first, step), 0.0);
                    rate
                };
                while acceleration.abs() * step > 0.3 * speed.abs()
                    && step * rate_after(step) > STEP_SHARE
                    && self.law.exponent() > -1.0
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
                if steps > MOST_EXTRA_STEPS + times.len() || !motion.speed.plain().is_finite() {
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
    use crate::numerics::dual;
    use crate::testing::{assert_close, assert_gradient};

    /// dU/dt = W − a Re^b U², with Re = 100 U.
    const UNIT: Body = Body {
        mass: 0.8,
        added_mass: 0.25,
        area: 2.0,
        fluid_density: 1.0,
        reynolds_per_speed: 100.0,
        net_weight: 0.0,
        law: Drag::Constant(0.5),
    };

    fn after<N: Scalar>(body: Body<N>, duration: f64, start_speed: N) -> Motion<N> {
        let mut last = None;
        body.travel(&[0.0, duration], start_speed, &Thrust::NONE, |_, motion| last = Some(*motion)).unwrap();
        last.unwrap()
    }

    #[test]
    fn coasts_and_falls_have_their_closed_forms() {
        assert_close(after(UNIT, 3.0, 2.0).distance, 2.0 * 4f64.ln(), 1e-6);
        let falling = Body { net_weight: 8.0, ..UNIT };
        assert_close(falling.terminal_speed(8.0), 4.0, 1e-14);
        assert_close(after(falling, 1.5, 0.0).distance, 2.0 * 3f64.cosh().ln(), 1e-6);
        let stokes = UNIT.under(Drag::Power { coefficient: 50.0, exponent: -1.0 });
        assert_close(after(stokes, 3.0, 2.0).speed, 2.0 * (-1.5f64).exp(), 1e-6);
        assert_close(after(falling, 1e9, 0.0).distance, 4e9, 1e-8);
    }

    #[test]
    fn the_derivatives_of_the_distance_are_exact() {
        assert_gradient(
            |values, gradient| {
                let [coefficient, exponent, speed] = dual::variables(values);
                let motion =
                    after(Body { net_weight: 0.1, ..UNIT }.under(Drag::Power { coefficient, exponent }), 2.0, speed);
                gradient.copy_from_slice(&dual::derivatives(&motion.distance));
                motion.distance.re
            },
            &[3.6, -0.38, 1.5],
        );
    }
}
