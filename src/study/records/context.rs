//! What the steps of one run share.

use super::inputs::Inputs;
use super::layouts::Layouts;
use crate::kinds::base::fitting::Depth;
use crate::outcome::Drawing;
use crate::study::workspace::Workspace;

/// Told how the work goes.
pub(crate) trait Progress: Sync {
    fn begin(&self, _task: &str, _units: usize) {}
    fn advance(&self) {}
    /// Called between short pieces of work, with no lock held. It may unwind, to abandon the run.
    fn checkpoint(&self) {}
}

impl Progress for () {}

pub(crate) struct Context<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) layouts: &'a Layouts,
    pub(crate) workspace: &'a Workspace,
    pub(crate) drawing: Drawing,
    pub(crate) depth: Depth,
    pub(crate) progress: &'a dyn Progress,
}
