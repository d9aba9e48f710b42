//! Viscosity μ (Pa s) against shear rate γ̇ (1/s), in steady shear. No law here has memory or elasticity.

mod curve;
mod fluid;
mod formula;
mod plateaus;
pub(crate) mod properties;

use super::law::family;
pub(crate) use curve::Curve;
pub(crate) use fluid::Fluid;
pub(crate) use formula::{Flow, FlowLaw, Rate};

family! {
    "flow" of FlowLaw, "The bend is not within the data. Try a simpler `model`, measure rates on both sides of the bend";
    carreau_yasuda::CarreauYasuda,
    carreau::Carreau,
    cross::Cross,
    power_law::PowerLaw,
    herschel_bulkley::HerschelBulkley,
    bingham::Bingham,
    casson::Casson,
    newtonian::Newtonian,
}

#[cfg(test)]
pub(crate) mod tests;
