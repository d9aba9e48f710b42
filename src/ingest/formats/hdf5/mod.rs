//! The HDF5 files of DeepLabCut, SLEAP and MATLAB. Links to other files are not followed.

mod deeplabcut;
mod matlab;
mod numbers;
mod pickle;
mod sleap_analysis;
mod sleap_project;

use super::format::{Format, Input, damaged};
use crate::error::Result;
use crate::ingest::{Table, limits};
use hdf5_reader::group::Group;
use hdf5_reader::{Hdf5File, OpenOptions};

const MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";

fn root(bytes: &[u8]) -> Result<Group> {
    let most = limits::UNPACKED_BYTES.most;
    let options = OpenOptions::default().with_max_read_bytes(most).with_max_chunk_bytes(most).with_chunk_cache_bytes(0);
    Hdf5File::from_bytes_with_options(bytes, options).and_then(|file| file.root_group()).map_err(damaged)
}

/// Of version 7.3, in which the HDF5 follows a header of text.
pub(super) struct Matlab;

impl Format for Matlab {
    fn name(&self) -> Option<&'static str> {
        Some("MATLAB")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(b"MATLAB 7.3") || bytes.starts_with(b"MATLAB") && bytes.get(512..520) == Some(MAGIC)
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        matlab::tables(input, &root(input.bytes)?)
    }
}

/// A tracker's.
pub(super) struct Hdf5;

impl Format for Hdf5 {
    fn name(&self) -> Option<&'static str> {
        Some("HDF5 (SLEAP or DeepLabCut)")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        let root = root(input.bytes)?;
        let (groups, datasets) = root.member_names().map_err(damaged)?;
        let has = |name: &str| datasets.iter().any(|known| known == name);
        if has("tracks") && has("node_names") {
            return Ok(sleap_analysis::table(input, &root)?.into_iter().collect());
        } else if has("instances") && has("frames") {
            return sleap_project::tables(input, &root);
        }
        let read = |name: &String| {
            let group = root.group(name).ok()?;
            let as_table = group.dataset("table").ok().map(|dataset| deeplabcut::table(input, &dataset));
            as_table.or_else(|| group.dataset("block0_values").ok().map(|_| deeplabcut::fixed(input, &group)))
        };
        Ok(groups.iter().find_map(read).ok_or_else(deeplabcut::other_file)??.into_iter().collect())
    }
}
