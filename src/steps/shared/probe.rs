//! What the kinds that press a probe into a sample share.

use crate::steps::prelude::*;

pub(crate) const RADIUS: Opt<f64> = quantity("radius", "m", "The probe's radius").positive();
pub(crate) const POISSON_RATIO: Opt<f64> = quantity("poisson_ratio", "", "Poisson's ratio of the sample")
    .within(Domain((-1.0, false), (0.5, true)))
    .default("0.5");
pub(crate) const YOUNGS_MODULUS: Output = output("youngs_modulus", "Pa", "E");
