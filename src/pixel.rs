//! Where on a map a curve was measured.

/// Lengths are in m, and NaN if the file does not give them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pixel {
    /// Of its middle.
    pub(crate) position: [f64; 2],
    /// Along the grid's rows and its columns.
    pub(crate) size: [f64; 2],
    /// From x to the grid's rows, in radians.
    pub(crate) angle: f64,
}
