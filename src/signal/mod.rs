//! Sampled series: smoothing, gaps, ramps, cycles and strokes. Plain numbers in, plain numbers out.

pub(crate) mod bins;
pub(crate) mod clock;
pub(crate) mod contact;
pub(crate) mod crossings;
pub(crate) mod cycles;
pub(crate) mod faults;
pub(crate) mod grid;
pub(crate) mod harmonic;
pub(crate) mod idle;
pub(crate) mod jumps;
pub(crate) mod legs;
pub(crate) mod loads;
pub(crate) mod nearby;
pub(crate) mod noise;
pub(crate) mod passes;
pub(crate) mod path;
pub(crate) mod pieces;
pub(crate) mod smoothing;
pub(crate) mod straight;
pub(crate) mod strays;
pub(crate) mod superposition;
pub(crate) mod swings;
pub(crate) mod takeoff;
pub(crate) mod tension;
pub(crate) mod turns;
pub(crate) mod way;
