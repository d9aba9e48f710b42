//! The parameters that several flow laws have.

use crate::laws::law::Property;

const LOWER_RATES: &str = "The curve has not levelled off at the lowest rate. Measure lower rates";
const HIGHER_RATES: &str = "Too little of the thinning was seen. Measure higher rates";

pub(crate) const ZERO_SHEAR: Property =
    Property::positive("zero_shear_viscosity", "Pa s", "μ₀, the plateau at low rates").settled_by(LOWER_RATES);
pub(crate) const INFINITE_SHEAR: Property = Property {
    at_most: Some(ZERO_SHEAR.name),
    ..Property::not_negative("infinite_shear_viscosity", "Pa s", "μ∞, the plateau at high rates")
        .settled_by(HIGHER_RATES)
};
pub(crate) const CRITICAL_RATE: Property =
    Property::positive("critical_shear_rate", "1/s", "γ̇c, where thinning sets in");
pub(crate) const WIDTH: Property =
    Property::positive("transition_width", "", "a; the larger, the sharper the bend").within(0.1, 10.0);
pub(crate) const INDEX: Property = Property::not_negative("power_law_index", "", "n").settled_by(HIGHER_RATES);
/// The laws with plateaus cannot describe thickening.
pub(crate) const THINNING_INDEX: Property = INDEX.within(0.0, 1.0);
pub(crate) const CONSISTENCY: Property = Property::positive("consistency", "Pa s^n", "K");
pub(crate) const YIELD_STRESS: Property =
    Property::not_negative("yield_stress", "Pa", "τ_y, the stress at which flow begins").settled_by(LOWER_RATES);
pub(crate) const PLASTIC_VISCOSITY: Property =
    Property::positive("plastic_viscosity", "Pa s", "μ_p, the viscosity far above yield")
        .settled_by("The stress hardly rises above its yield value. Measure higher rates");
