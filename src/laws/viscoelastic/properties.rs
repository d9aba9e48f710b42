//! The parameters that several viscoelastic laws have, and what follows from them.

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
