//! A body that moves through a still fluid (Gal & Blake 1988).
//!
//! ```text
//! D = ½ ρ S C_D U |U|        Re = ρ |U| L / μ        C_D = a Re^b        m (1 + C_a) dU/dt = T + W − D
//! ```
//!
//! U, T, W and D are vectors, of one component along a line and of three in space. The drag is quasi-steady:
//! it has no history force, and the body's shape is constant.

use super::Unsolved;
use crate::laws::drag::Drag;
use crate::numerics::dual::Scalar;
use std::array::from_fn;

#[derive(Clone, Copy)]
pub(crate) struct Body<N = f64> {
    pub(crate) mass: f64,
    pub(crate) added_mass: f64,
    pub(crate) area: f64,
    pub(crate) fluid_density: f64,
    /// ρ L / μ. NaN if the length is unknown, which only a constant C_D allows.
    pub(crate) reynolds_per_speed: f64,
    /// Along the direction of travel or, in space, downwards.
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

/// Unit vectors: where the net weight acts, and where the thrust does while the body has no heading of its own.
#[derive(Clone, Copy)]
pub(crate) struct Bearings<const D: usize> {
    pub(crate) down: [f64; D],
    pub(crate) ahead: [f64; D],
}

/// Along a line both act forwards, even on a body that goes back.
pub(crate) const LINE: Bearings<1> = Bearings { down: [1.0], ahead: [1.0] };

#[derive(Clone, Copy)]
pub(crate) struct Motion<N, const D: usize> {
    /// From the start.
    pub(crate) position: [N; D],
    pub(crate) velocity: [N; D],
}

/// Its derivatives stay finite at zero.
#[inline(always)]
fn size<N: Scalar, const D: usize>(vector: &[N; D]) -> N {
    let squares = || vector.iter().fold(N::zero(), |sum, part| sum + *part * *part);
    match vector[..] {
        [only] => only.abs(),
        _ if vector.iter().all(|part| part.plain() == 0.0) => N::zero(),
        _ => squares().sqrt(),
    }
}

impl<N: Scalar, const D: usize> Motion<N, D> {
    #[inline(always)]
    fn advanced(&self, slope: &Self, step: f64) -> Self {
        Self {
            position: from_fn(|axis| self.position[axis] + slope.position[axis] * step),
            velocity: from_fn(|axis| self.velocity[axis] + slope.velocity[axis] * step),
        }
    }

    pub(crate) fn speed(&self) -> f64 {
        size(&self.velocity.map(N::plain))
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
    pub(crate) fn slope<const D: usize>(
        &self,
        motion: &Motion<N, D>,
        bearings: &Bearings<D>,
        thrust: f64,
    ) -> (Motion<N, D>, f64) {
        let (speed, Motion { velocity, .. }) = (size(&motion.velocity), *motion);
        let is_still = speed.plain() == 0.0;
        let slowing = if is_still {
            N::zero()
        } else {
            self.drag_coefficient(speed) * speed * (0.5 * self.fluid_density * self.area / self.inertia())
        };
        let acceleration = |axis: usize| {
            let ahead =
                if D == 1 || is_still || thrust == 0.0 { bearings.ahead[axis].into() } else { velocity[axis] / speed };
            (ahead * thrust + self.net_weight * bearings.down[axis]) / self.inertia() - slowing * velocity[axis]
        };
        (Motion { position: velocity, velocity: from_fn(acceleration) }, (2.0 + self.law.exponent()) * slowing.plain())
    }

    /// Integrates from the first of the ascending `times`, and hands over the motion at each.
    ///
    /// Classical Runge–Kutta steps land on the samples, so a fit sees a smooth model with its exact derivatives.
    pub(crate) fn travel<const D: usize>(
        &self,
        times: &[f64],
        start_velocity: [N; D],
        bearings: &Bearings<D>,
        thrust: &Thrust,
        mut visit: impl FnMut(usize, &Motion<N, D>),
    ) -> Result<(), Unsolved> {
        /// Steps of this share of the speed's relaxation time err by about 10⁻⁷.
        const STEP_SHARE: f64 = 0.08;
        /// A speed within this share of its steady value has arrived there.
        const STEADY: f64 = 1e-11;
        const MOST_EXTRA_STEPS: usize = 200_000;
        let mut motion = Motion { position: [N::zero(); D], velocity: start_velocity };
        let slope = |motion: &Motion<N, D>, thrust: f64| self.slope(motion, bearings, thrust);
        let (mut time, mut fastest, mut steps) = (times.first().copied().unwrap_or(0.0), motion.speed(), 0);
        for (index, &until) in times.iter().enumerate() {
            while time < until {
                let (first, rate) = slope(&motion, (thrust.at)(time));
                let (speed, acceleration, varies) = (motion.speed(), first.speed(), time < thrust.varies_until);
                fastest = fastest.max(speed);
                if !varies && acceleration <= STEADY * rate * fastest {
                    (motion, time) =
                        (motion.advanced(&Motion { velocity: [N::zero(); D], ..first }, until - time), until);
                    break;
                }
                let mut step =
                    (until - time).min(STEP_SHARE / rate).min(if varies { thrust.step } else { f64::INFINITY });
                // From rest the drag is still to come, so look at the end of the step too.
                let rate_after = |step: f64| {
                    let (_, rate) = slope(&motion.advanced(&first, step), 0.0);
                    rate
                };
                while acceleration * step > 0.3 * speed
                    && step * rate_after(step) > STEP_SHARE
                    && self.law.exponent() > -1.0
                {
                    step *= 0.5;
                }
                let middle = (thrust.at)(time + 0.5 * step);
                let (second, _) = slope(&motion.advanced(&first, 0.5 * step), middle);
                let (third, _) = slope(&motion.advanced(&second, 0.5 * step), middle);
                let (fourth, _) = slope(&motion.advanced(&third, step), (thrust.at)(time + step));
                motion = motion
                    .advanced(&first, step / 6.0)
                    .advanced(&second, step / 3.0)
                    .advanced(&third, step / 3.0)
                    .advanced(&fourth, step / 6.0);
                time = if step >= until - time { until } else { time + step };
                steps += 1;
                if steps > MOST_EXTRA_STEPS + times.len() || !motion.speed().is_finite() {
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

    fn after<N: Scalar>(body: Body<N>, duration: f64, start_speed: N) -> Motion<N, 1> {
        let mut last = None;
        body.travel(&[0.0, duration], [start_speed], &LINE, &Thrust::NONE, |_, motion| last = Some(*motion)).unwrap();
        last.unwrap()
    }

    #[test]
    fn coasts_and_falls_have_their_closed_forms() {
        assert_close(after(UNIT, 3.0, 2.0).position[0], 2.0 * 4f64.ln(), 1e-6);
        let falling = Body { net_weight: 8.0, ..UNIT };
        assert_close(falling.terminal_speed(8.0), 4.0, 1e-14);
        assert_close(after(falling, 1.5, 0.0).position[0], 2.0 * 3f64.cosh().ln(), 1e-6);
        let stokes = UNIT.under(Drag::Power { coefficient: 50.0, exponent: -1.0 });
        assert_close(after(stokes, 3.0, 2.0).speed(), 2.0 * (-1.5f64).exp(), 1e-6);
        assert_close(after(falling, 1e9, 0.0).position[0], 4e9, 1e-8);
    }

    #[test]
    fn a_throw_under_linear_drag_has_its_closed_form() {
        let body = Body { net_weight: 8.0, ..UNIT.under(Drag::Power { coefficient: 50.0, exponent: -1.0 }) };
        let (bearings, mut last) = (Bearings { down: [0.0, -1.0, 0.0], ahead: [1.0, 0.0, 0.0] }, [0.0; 3]);
        body.travel(&[0.0, 3.0], [3.0, 4.0, -1.0], &bearings, &Thrust::NONE, |_, motion| last = motion.position)
            .unwrap();
        let spent = 2.0 * (1.0 - (-1.5f64).exp());
        let expected = [3.0 * spent, (4.0 + 16.0) * spent - 16.0 * 3.0, -spent];
        last.into_iter().zip(expected).for_each(|(found, expected)| assert_close(found, expected, 1e-6));
    }

    #[test]
    fn the_derivatives_of_the_distance_are_exact() {
        assert_gradient(
            |values, gradient| {
                let [coefficient, exponent, speed] = dual::variables(values);
                let motion =
                    after(Body { net_weight: 0.1, ..UNIT }.under(Drag::Power { coefficient, exponent }), 2.0, speed);
                gradient.copy_from_slice(&dual::derivatives(&motion.position[0]));
                motion.position[0].re
            },
            &[3.6, -0.38, 1.5],
        );
    }
}
