//! Fits tasks, alone or jointly: mends their artefacts, chooses their law, and gives each its outcome.

mod choice;
mod constraints;
mod contest;
mod describing;
mod doubts;
mod jackknife;
mod mending;
mod task;
mod verdict;

pub(crate) use choice::{Choice, reconsider};
pub(crate) use constraints::constrained;
pub(crate) use contest::{Depth, Member};
pub(crate) use describing::fit_together;
pub(crate) use doubts::{explain, unsuited};
pub(crate) use task::{Candidate, FitTask, Fitted, Strays, parameters_of};
pub(crate) use verdict::is_law_named;
