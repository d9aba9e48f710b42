//! JSON, within the limits on size and nesting.

use super::format::{damaged, trimmed};
use crate::error::Result;
use crate::ingest::limits;
use serde::de::DeserializeOwned;

/// Whether it is an object that has this text anywhere.
pub(super) fn mentions(bytes: &[u8], text: &str) -> bool {
    trimmed(bytes).starts_with(b"{") && bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// serde_json refuses what is nested more than 128 deep.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    limits::TREE_BYTES.check(bytes.len())?;
    serde_json::from_slice(trimmed(bytes)).map_err(damaged)
}
