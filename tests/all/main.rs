//! Black-box tests of the `anura` command, in one binary because each binary links polars.

mod batches;
mod browser;
mod choosing;
mod corpus;
#[path = "../../examples/coverage/cases.rs"]
mod coverage;
mod doubts;
mod exports;
mod faults;
mod fits;
mod groups;
mod imports;
mod layers;
mod layouts;
mod losses;
mod manual;
mod maps;
mod materials;
mod mending;
mod names;
mod native;
mod noise;
mod overruling;
mod peaks;
mod predictions;
mod protocols;
mod recordings;
mod released;
mod remedies;
mod repeats;
mod reports;
mod shapes;
mod support;
mod tracks;
mod writing;
