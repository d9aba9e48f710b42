//! MATLAB's `.mat` of version 7.3: a dataset per array, with its axes reversed, and a group per struct.

use super::numbers::{bytes, stored};
use crate::error::Result;
use crate::ingest::Table;
use crate::ingest::formats::arrays::Variables;
use crate::ingest::formats::format::{Input, damaged};
use hdf5_reader::group::Group;
use hdf5_reader::{Attribute, Dataset, Datatype};
use std::collections::HashMap;

/// Text is stored as numbers too.
const NUMERIC: [&str; 11] =
    ["double", "single", "logical", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"];

struct Reader {
    variables: Variables,
    /// By address, the content of cells and of arrays of structs, which refer to it.
    referred: HashMap<u64, Dataset>,
}

pub(super) fn tables(input: Input, root: &Group) -> Result<Vec<Table>> {
    let referred = root.group("#refs#").and_then(|group| group.datasets()).unwrap_or_default();
    let referred = referred.into_iter().map(|dataset| (dataset.address(), dataset)).collect();
    let mut reader = Reader { variables: Variables::default(), referred };
    reader.add_fields(root, "", 0)?;
    reader.variables.tables(input.name)
}

fn class<E>(attribute: Result<Attribute, E>) -> String {
    attribute.ok().and_then(|own| own.read_string().ok()).unwrap_or_default()
}

fn shape(dataset: &Dataset) -> Vec<usize> {
    dataset.shape().iter().rev().map(|length| *length as usize).collect()
}

fn add_array(variables: &mut Variables, name: &str, dataset: &Dataset) -> Result<()> {
    let is_numeric = NUMERIC.contains(&class(dataset.attribute("MATLAB_class")).as_str());
    // An empty array's dataset holds its shape.
    match stored(dataset.dtype()).filter(|_| is_numeric && dataset.attribute("MATLAB_empty").is_err()) {
        Some(number) => variables.add(name, (&shape(dataset), true), number, || bytes(dataset)),
        None => variables.pass_over(name),
    }
}

impl Reader {
    fn add_fields(&mut self, group: &Group, owner: &str, depth: usize) -> Result<()> {
        let (groups, datasets) = group.member_names().map_err(damaged)?;
        for field in &datasets {
            let dataset = group.dataset(field).map_err(damaged)?;
            // A field of an array of structs is a reference for each, and unlike a cell has no class.
            let refers = matches!(dataset.dtype(), Datatype::Reference { size: 8, .. })
                && dataset.attribute("MATLAB_class").is_err();
            let Some(owners) = Variables::struct_names(owner, &shape(&dataset)).filter(|_| refers) else {
                add_array(&mut self.variables, &Variables::field_name(owner, field, depth)?, &dataset)?;
                continue;
            };
            let addresses = bytes(&dataset)?;
            let (addresses, _) = addresses.as_chunks();
            for (owner, address) in owners.iter().zip(addresses) {
                let name = Variables::field_name(owner, field, depth)?;
                match self.referred.get(&u64::from_le_bytes(*address)) {
                    Some(dataset) => add_array(&mut self.variables, &name, dataset)?,
                    None => self.variables.pass_over(&name)?,
                }
            }
        }
        // `#refs#` and `#subsystem#` are MATLAB's own.
        for field in groups.iter().filter(|field| !field.starts_with('#')) {
            let (name, inner) = (Variables::field_name(owner, field, depth)?, group.group(field).map_err(damaged)?);
            // Groups may link to each other, so empty ones count towards the limit too.
            self.variables.count_one()?;
            match class(inner.attribute("MATLAB_class")).as_str() {
                "struct" => self.add_fields(&inner, &name, depth + 1)?,
                _ => self.variables.pass_over(&name)?,
            }
        }
        Ok(())
    }
}
