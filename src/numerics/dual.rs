//! Numbers that carry their derivatives, so that a formula is written once.

use nalgebra::SVector;
pub(crate) use num_dual::DualNum;
use num_dual::{Derivative, DualSVec64};

/// How many derivatives one pass through a law gives. A law with more parameters takes several passes.
pub(crate) const WIDTH: usize = 5;

pub(crate) type Dual<const W: usize = WIDTH> = DualSVec64<W>;

/// A plain number or a dual one.
pub(crate) trait Scalar: DualNum<Primitive = f64> + Copy {
    /// Without its derivatives.
    fn plain(self) -> f64 {
        self.re()
    }
}

impl<N: DualNum<Primitive = f64> + Copy> Scalar for N {}

/// The numbers, with derivatives by each.
#[inline(always)]
pub(crate) fn variables<const P: usize>(numbers: &[f64]) -> [Dual<P>; P] {
    let unit = |index: usize| SVector::from_fn(|row, _| f64::from(row == index));
    std::array::from_fn(|index| Dual::new(numbers[index], Derivative::some(unit(index))))
}

/// The numbers, with derivatives by the `W` of them from `first` on.
pub(crate) fn seeded<const W: usize>(numbers: &[f64], first: usize) -> Vec<Dual<W>> {
    let seed = |(index, &number): (usize, &f64)| {
        let constant = Dual::from(number);
        if (first..first + W).contains(&index) { constant.derivative(index - first) } else { constant }
    };
    numbers.iter().enumerate().map(seed).collect()
}

#[inline]
pub(crate) fn derivatives<const W: usize>(number: &Dual<W>) -> [f64; W] {
    let Derivative(slopes) = number.eps;
    slopes.map_or([0.0; W], Into::into)
}

/// A formula's arguments, for it to name.
pub(crate) fn arguments<N: Copy, const P: usize>(numbers: &[N]) -> [N; P] {
    std::array::from_fn(|index| numbers[index])
}
