//! The numbers in a dataset's bytes.

use crate::error::Result;
use crate::ingest::formats::format::damaged;
use crate::ingest::formats::number::{Number, Sort};
use crate::ingest::limits;
use hdf5_reader::{Dataset, Datatype};

/// In this machine's byte order.
pub(super) fn bytes(dataset: &Dataset) -> Result<Vec<u8>> {
    limits::UNPACKED_BYTES.check(dataset.raw_byte_len().map_err(damaged)?)?;
    dataset.read_native_bytes().map_err(damaged)
}

/// How those [`bytes`] hold a number of this type, if it is one. A flag is an enumeration.
pub(super) fn stored(datatype: &Datatype) -> Option<Number> {
    let (sort, size) = match *datatype {
        Datatype::FloatingPoint { size, .. } => (Sort::Float, size),
        Datatype::FixedPoint { size, signed, .. } => (if signed { Sort::Signed } else { Sort::Unsigned }, size),
        Datatype::Bitfield { size, .. } => (Sort::Unsigned, size),
        Datatype::Enum { ref base, .. } => return stored(base),
        _ => return None,
    };
    Number::new(sort, size.into(), cfg!(target_endian = "big"))
}
