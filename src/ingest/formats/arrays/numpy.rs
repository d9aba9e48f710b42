//! NumPy's `.npy`, and the zip of them that is an `.npz`. Nothing is ever unpickled.

use super::variables::Variables;
use crate::error::Result;
use crate::ingest::Table;
use crate::ingest::formats::archive::{Archive, first_name};
use crate::ingest::formats::format::{Format, Input, damaged};
use crate::ingest::formats::number::{Number, Sort, count_at};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::io::Cursor;

pub(crate) struct NumPy;

const MAGIC: &[u8] = b"\x93NUMPY";
const ENDING: &str = ".npy";

impl Format for NumPy {
    fn name(&self) -> Option<&'static str> {
        Some("NumPy")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC) || first_name(bytes).is_some_and(|name| name.ends_with(ENDING.as_bytes()))
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        let mut variables = Variables::default();
        if input.bytes.starts_with(MAGIC) {
            // A lone array has no name, and its file's would differ from one file to the next.
            add(&mut variables, "array", input.bytes)?;
        } else {
            let mut archive = Archive::new(Cursor::new(input.bytes))?;
            for (number, path) in Vec::from_iter(archive.names().map(|(number, path)| (number, path.into_owned()))) {
                match path.strip_suffix(ENDING) {
                    Some(name) => add(&mut variables, name, &archive.part(number)?)?,
                    None => variables.pass_over(&path)?,
                }
            }
        }
        variables.tables(input.name)
    }
}

fn stored(dtype: &DType) -> Option<Number> {
    let DType::Plain(plain) = dtype else { return None };
    let sort = match plain.type_char() {
        TypeChar::Int => Sort::Signed,
        TypeChar::Uint | TypeChar::Bool => Sort::Unsigned,
        TypeChar::Float => Sort::Float,
        _ => return None,
    };
    Number::new(sort, plain.num_bytes()?, plain.endianness() == Endianness::Big)
}

fn add(variables: &mut Variables, name: &str, bytes: &[u8]) -> Result<()> {
    /// Those of the header, of a list of fields, and of one field.
    const MOST_NESTED: i32 = 3;
    /// NumPy refuses a longer header too.
    const HEADER_BYTES: usize = 10_000;
    // npyz allocates whatever length the header states, and takes very long over nested brackets.
    let width = if bytes.get(MAGIC.len()) == Some(&1) { 2 } else { 4 };
    let text = count_at(bytes, 8, width, false).and_then(|length| bytes.get(8 + width..8 + width + length));
    let text = text.ok_or_else(|| damaged(format!("`{name}` ends within its header")))?;
    let mut depths = text.iter().scan(0, |depth: &mut i32, byte| {
        *depth = (*depth + i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte))).max(0);
        Some(*depth)
    });
    if text.len() > HEADER_BYTES || depths.any(|depth| depth > MOST_NESTED) {
        return variables.pass_over(name);
    }
    let mut rest = bytes;
    let header = NpyHeader::from_reader(&mut rest).map_err(|_| damaged(format!("`{name}` has no sound header")))?;
    let shape = Vec::from_iter(header.shape().iter().map(|length| *length as usize));
    let (layout, dtype) = ((&shape[..], header.order() == Order::Fortran), header.dtype());
    // The fields of a structured array lie side by side in each record.
    let fields = match &dtype {
        DType::Record(fields) => fields.iter().map(|field| (format!("{name}.{}", field.name), &field.dtype)).collect(),
        plain => vec![(name.to_string(), plain)],
    };
    let Some(record) = dtype.num_bytes().filter(|size| *size > 0 && !dtype.uses_pickled_array()) else {
        return variables.pass_over(name);
    };
    let mut start = 0;
    for (name, dtype) in fields {
        let own = start..start + dtype.num_bytes().unwrap_or(0);
        start = own.end;
        let bytes = || Ok(rest.chunks_exact(record).flat_map(|record| &record[own.clone()]).copied().collect());
        match stored(dtype) {
            Some(number) => variables.add(&name, layout, number, bytes)?,
            None => variables.pass_over(&name)?,
        }
    }
    Ok(())
}
