//! Options, values and code that several kinds use.

pub(crate) mod allometry;
pub(crate) mod axes;
pub(crate) mod film;
pub(crate) mod fluid;
pub(crate) mod pad;
pub(crate) mod probe;
pub(crate) mod slip;
pub(crate) mod swimmer;
pub(crate) mod tracking;
pub(crate) mod viscoelastic;
