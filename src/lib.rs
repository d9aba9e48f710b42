//! From instrument files to fitted parameters, predictions and a report, with 95 % intervals.
//!
//! The library loads and runs the same study files as the `anura` command.
//!
//! ```
//! let mut study = anura::Study::load("pipelines/toe-pad.toml")?;
//! study.set("plate.load=1 N")?;
//! let slip_time = study.run()?.value("plate.slip_time")?;
//! assert_eq!((slip_time.value.round(), slip_time.unit.as_str()), (29.0, "s"));
//! # Ok::<(), anura::Error>(())
//! ```
#![warn(missing_docs)]

mod cli;
mod discover;
mod error;
mod fit;
mod grouping;
mod ingest;
mod kinds;
mod laws;
mod models;
mod numerics;
mod options;
mod outcome;
mod protocol;
mod report;
mod results;
mod signal;
mod statistics;

mod study;
#[cfg(test)]
mod testing;
mod text;
mod units;

#[doc(hidden)]
pub use crate::cli::main as command_line;
pub use crate::error::Error;
pub use crate::results::{Results, Value};
pub use crate::study::Study;
