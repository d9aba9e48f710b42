//! The parameters that several viscoelastic laws have, and what follows from them.

use crate::laws::Values;
use crate::laws::law::{Derived, Property};

pub(super) const SHEAR_MODULUS: Property = Property::positive("shear_modulus", "Pa", "G of the Kelvin–Voigt element");
pub(super) const VISCOSITY: Property = Property::positive("viscosity", "Pa s", "η of the Kelvin–Voigt element");
pub(super) const SERIES_MODULUS: Property = Property::positive("series_modulus", "Pa", "G_s of the spring in series")
    .settled_by("The instant response was not resolved. Measure at shorter times or higher frequencies");
pub(super) const SERIES_VISCOSITY: Property =
    Property::positive("series_viscosity", "Pa s", "η_s of the dashpot in series")
        .settled_by("No steady flow was seen. Measure for longer, or at lower frequencies");

pub(super) const RETARDATION_TIME: Derived = Derived {
    property: Property::positive("retardation_time", "s", "η/G"),
    formula: |law| law[VISCOSITY] / law[SHEAR_MODULUS],
};
pub(super) const RELAXATION_TIME: Derived = Derived {
    property: Property::positive("relaxation_time", "s", "η_s/G_s"),
    formula: |law| law[SERIES_VISCOSITY] / law[SERIES_MODULUS],
};

pub(super) const FIRMNESS: Property =
    Property::positive("firmness", "Pa s^α", "c, of the springpot with the lower exponent");
pub(super) const EXPONENT: Property = Property::not_negative("exponent", "", "α: 0 for a solid, 1 for a liquid")
    .within(0.0, 1.0)
    .settled_by(ONE_SPRINGPOT);
pub(super) const SECOND_FIRMNESS: Property =
    Property::positive("second_firmness", "Pa s^β", "d, of the other springpot").settled_by(ONE_SPRINGPOT);
pub(super) const SECOND_EXPONENT: Property =
    Property::not_negative("second_exponent", "", "β, above α").within(0.0, 1.0).settled_by(ONE_SPRINGPOT);
const ONE_SPRINGPOT: &str = "The data do not tell two springpots apart. Try `power-law`, measure over a wider range";

pub(crate) const INSTANTANEOUS: Property = Property::positive("instantaneous_modulus", "Pa", "G(0)")
    .settled_by("The instant response was not resolved. Measure at shorter times or higher frequencies");
pub(crate) const EQUILIBRIUM: Property = Property::not_negative("equilibrium_modulus", "Pa", "G(∞)")
    .settled_by("The sample had not come to rest. Measure for longer, or at lower frequencies");
pub(crate) const LONGEST_TIME: Property =
    Property::positive("longest_relaxation_time", "s", "That of the slowest mode of G(t)");

pub(super) const fn derived(property: Property, formula: fn(Values) -> f64) -> Derived {
    Derived { property, formula }
}

pub(super) const fn none(property: Property) -> Derived {
    derived(property, |_| f64::NAN)
}

/// The firmness of a springpot that is a spring.
pub(super) fn if_spring(law: Values) -> f64 {
    if law[EXPONENT] == 0.0 { law[FIRMNESS] } else { f64::NAN }
}

/// Of two springpots as firmness and exponent, the one with the lower exponent comes first.
pub(super) fn order_springpots(values: &mut [f64]) {
    if let [_, exponent, _, second_exponent] = values
        && exponent > second_exponent
    {
        values.rotate_left(2);
    }
}

pub(super) fn are_one_springpot(values: &[f64]) -> bool {
    /// Over six decades such exponents part two terms by a third.
    const NEAR: f64 = 0.02;
    matches!(values, [_, exponent, _, second_exponent] if (second_exponent - exponent).abs() < NEAR)
}
