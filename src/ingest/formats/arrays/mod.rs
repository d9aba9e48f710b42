//! Saved variables: MATLAB's and NumPy's arrays. Each format lists its `Variables`, of which the tables are made.

mod matlab;
mod numpy;
#[cfg(test)]
mod tests;
mod variables;

pub(super) use matlab::Matlab;
pub(super) use numpy::NumPy;
pub(super) use variables::Variables;
