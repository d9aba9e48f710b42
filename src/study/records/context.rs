//! What the steps of one run share.

use crate::ingest::Provider;
use crate::kinds::base::fitting::Depth;
use crate::outcome::Drawing;

/// Told how the work goes.
pub(crate) trait Progress: Sync {
    fn begin(&self, _task: &str, _units: usize) {}
    fn advance(&self) {}
    /// Called between short pieces of work, with no lock held. It may unwind, to abandon the run.
    fn checkpoint(&self) {}
}

impl Progress for () {}

pub(crate) struct Context<'a> {
    pub(crate) provider: &'a dyn Provider,
    pub(crate) drawing: Drawing,
    pub(crate) depth: Depth,
    pub(crate) progress: &'a dyn Progress,
}
