use super::{Kind, options::Spec};
pub(super) fn note_read(_: &Kind, _: &Spec) {}
