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
//!
//! A study can also be text, and its inputs and results tables in memory.
//!
//! ```
//! use anura::{Cells, Study, Table};
//!
//! let mut study = Study::parse("format = 1\n[steps.oil]\nkind = 'flow-curve'\nfiles = 'oil'\nmodel = 'newtonian'")?;
//! let rates = ("shear rate [1/s]", Cells::Numbers(vec![1.0, 10.0, 100.0]));
//! study.provide("oil", Table::from_iter([rates, ("viscosity [mPa s]", Cells::Numbers(vec![50.0; 3]))]));
//! let results = study.run()?;
//! assert!((results.value("oil.viscosity")?.value - 0.05).abs() < 1e-9);
//! assert!(results.table("oil.values")?.columns().iter().any(|(heading, _)| heading == "viscosity [Pa s]"));
//! # Ok::<(), anura::Error>(())
//! ```
#![warn(missing_docs)]

mod cli;
mod digest;
mod discover;
#[doc(hidden)]
pub mod embedding;
mod error;
mod fit;
mod grouping;
mod ingest;
mod kinds;
mod laws;
mod listing;
mod models;
mod numerics;
mod options;
mod outcome;
mod pixel;
mod protocol;
mod recording;
mod remedy;
mod report;
mod results;
mod role;
mod setup;
mod signal;
mod spelling;
mod statistics;
mod study;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod units;
mod warning;
mod workbench;

#[doc(hidden)]
pub use crate::cli::main as command_line;
pub use crate::error::Error;
pub use crate::results::{Results, Value};
pub use crate::study::Study;
pub use crate::table::{Cells, Table};
