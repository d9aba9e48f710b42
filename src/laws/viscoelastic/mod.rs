//! Linear viscoelastic solids and liquids in shear, at strains small enough that the moduli do not depend on them.

mod formula;
mod network;
mod properties;
mod response;

use super::law::family;
pub(crate) use formula::ViscoelasticLaw;
pub(crate) use network::{Delayed, Network};
pub(crate) use response::Response;

family! {
    "viscoelastic" of ViscoelasticLaw,
    "The retardation time lies outside the measurement. Widen its range of times or frequencies";
    kelvin_voigt::KelvinVoigt,
    maxwell::Maxwell,
    standard_solid::StandardSolid,
    burgers::Burgers,
}
