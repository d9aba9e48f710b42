//! MATLAB's `.mat` of level 5, which versions 5 to 7 write: tagged elements, often each compressed by itself.
//!
//! The layout is that of MathWorks' "MAT-File Format". Version 7.3 is HDF5.

use super::variables::Variables;
use crate::error::{Error, Result};
use crate::ingest::formats::format::{Format, Input, damaged};
use crate::ingest::formats::number::{Number, Sort, count_at};
use crate::ingest::{Table, limits};
use std::io::Read;

pub(crate) struct Matlab;

const HEADER_BYTES: usize = 128;
const TAG_BYTES: usize = 8;
/// The types of element.
const MATRIX: usize = 14;
const COMPRESSED: usize = 15;
/// The classes of matrix.
const STRUCT: usize = 2;
const NUMERIC: std::ops::RangeInclusive<usize> = 6..=15;
const OPAQUE: usize = 17;
const COMPLEX_FLAG: usize = 0x800;

impl Format for Matlab {
    fn name(&self) -> Option<&'static str> {
        Some("MATLAB")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(b"MATLAB 5.0 MAT-file")
            || matches!(bytes.get(124..HEADER_BYTES), Some(b"\0\x01IM" | b"\x01\0MI"))
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        let (header, rest) = input.bytes.split_at_checked(HEADER_BYTES).ok_or_else(cut)?;
        let mut elements = Elements { rest, is_big_endian: header.ends_with(b"MI") };
        let (mut variables, mut unpacked) = (Variables::default(), 0);
        while !elements.rest.is_empty() {
            let element = elements.next()?;
            if element.sort == COMPRESSED {
                let bytes = element.inflated(&mut unpacked)?;
                add(&mut variables, Elements { rest: &bytes, ..elements }.next()?, None, 0)?;
            } else {
                add(&mut variables, element, None, 0)?;
            }
        }
        variables.tables(input.name)
    }
}

fn cut() -> Error {
    damaged("a variable is shorter than it says")
}

/// Elements that follow one another.
#[derive(Clone, Copy)]
struct Elements<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

#[derive(Clone, Copy)]
struct Element<'a> {
    sort: usize,
    bytes: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Elements<'a> {
    /// One of up to four bytes lies within its tag. All but compressed ones are padded to eight bytes.
    fn next(&mut self) -> Result<Element<'a>> {
        let word = |offset: usize| count_at(self.rest, offset, 4, self.is_big_endian).ok_or_else(cut);
        let (sort, start, length) = match word(0)? {
            sort @ ..0x10000 => (sort, TAG_BYTES, word(4)?),
            both => (both & 0xffff, 4, both >> 16),
        };
        let (bytes, end) = (self.rest.get(start..start + length).ok_or_else(cut)?, start + length);
        self.rest =
            self.rest.get(if sort == COMPRESSED { end } else { end.next_multiple_of(TAG_BYTES) }..).unwrap_or(&[]);
        Ok(Element { sort, bytes, is_big_endian: self.is_big_endian })
    }
}

impl Element<'_> {
    /// A matrix of doubles may be stored as any narrower numbers that hold it.
    fn number(&self) -> Result<Number> {
        let (sort, size) = match self.sort {
            1 => (Sort::Signed, 1),
            2 => (Sort::Unsigned, 1),
            3 => (Sort::Signed, 2),
            4 => (Sort::Unsigned, 2),
            5 => (Sort::Signed, 4),
            6 => (Sort::Unsigned, 4),
            7 => (Sort::Float, 4),
            9 => (Sort::Float, 8),
            12 => (Sort::Signed, 8),
            13 => (Sort::Unsigned, 8),
            _ => (Sort::Float, 0),
        };
        Number::new(sort, size, self.is_big_endian).ok_or_else(|| damaged("a variable has numbers of no known type"))
    }

    /// Of a matrix's flags, its shape, or the length of its fields' names.
    fn counts(&self) -> Result<Vec<usize>> {
        /// No array has more axes.
        const MOST: usize = 64;
        Ok(self.number()?.all(self.bytes).take(MOST).map(|count| count as usize).collect())
    }

    /// The element within, whose own tag says how long it is. `unpacked` counts the bytes of all.
    fn inflated(&self, unpacked: &mut usize) -> Result<Vec<u8>> {
        let (mut stream, mut bytes) = (flate2::read::ZlibDecoder::new(self.bytes), vec![0; TAG_BYTES]);
        stream.read_exact(&mut bytes).map_err(damaged)?;
        let length = count_at(&bytes, 4, 4, self.is_big_endian).unwrap_or(0);
        *unpacked += length;
        limits::UNPACKED_BYTES.check(*unpacked)?;
        // Only at the stream's end is its checksum held against it.
        stream.take((length + TAG_BYTES) as u64).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }
}

fn text(bytes: &[u8]) -> String {
    /// MATLAB's longest name.
    const LONGEST: usize = 2048;
    String::from_utf8_lossy(bytes[..bytes.len().min(LONGEST)].split(|byte| *byte == 0).next().unwrap_or_default())
        .into()
}

/// A variable, or the `field` of a struct, which has no name of its own.
fn add(variables: &mut Variables, matrix: Element, field: Option<String>, depth: usize) -> Result<()> {
    if matrix.sort != MATRIX {
        return Err(damaged("it has something that is no variable"));
    } else if matrix.bytes.is_empty() {
        return variables.pass_over(&field.unwrap_or_default());
    }
    let mut parts = Elements { rest: matrix.bytes, is_big_endian: matrix.is_big_endian };
    let flags = parts.next()?.counts()?.first().copied().unwrap_or(0);
    let class = flags & 0xff;
    // An object, such as a table or a string, has no shape.
    let shape = if class == OPAQUE { Vec::new() } else { parts.next()?.counts()? };
    let own = text(parts.next()?.bytes);
    let name = field.unwrap_or(own);
    if name.is_empty() {
        // MATLAB keeps the objects' content in a variable without a name.
        Ok(())
    } else if NUMERIC.contains(&class) && flags & COMPLEX_FLAG == 0 {
        let numbers = parts.next()?;
        variables.add(&name, (&shape, true), numbers.number()?, || Ok(numbers.bytes.into()))
    } else if let Some(owners) = Variables::struct_names(&name, &shape).filter(|_| class == STRUCT) {
        let width = parts.next()?.counts()?.first().copied().unwrap_or(0).max(1);
        let fields = parts.next()?.bytes.chunks(width);
        owners.iter().flat_map(|owner| fields.clone().map(move |field| (owner, text(field)))).try_for_each(
            |(owner, field)| {
                add(variables, parts.next()?, Some(Variables::field_name(owner, &field, depth)?), depth + 1)
            },
        )
    } else {
        variables.pass_over(&name)
    }
}
