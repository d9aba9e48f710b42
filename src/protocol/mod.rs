//! Cuts each test into phases, by what the file says and what the instrument controlled. `docs/protocols.md` has the
//! rules. Whether a response looks like some model is never evidence.

mod axial;
mod channels;
mod phase;
mod shear;
mod test;
mod titles;

pub(crate) use channels::{step_clock, temperatures};
pub(crate) use phase::{LABELS, Phase, PhaseKind, Stretch, TEMPERATURE};
pub(crate) use test::{Test, tests_of};
pub(crate) use titles::is_step;

#[cfg(test)]
mod tests;
