//! The Mach-1 writes a block per function, each under its name in angle brackets.

use crate::ingest::finder::builder::Found;
use crate::spelling::is_among;

pub(super) fn adjust(found: &mut Found) {
    let tags =
        found.preamble.iter().filter_map(|line| Some(line.text().strip_prefix('<')?.strip_suffix('>')?.to_string()));
    let mut functions = tags.filter(|tag| !is_among(tag, "mach-1 file|info|end info|data|end data|divider"));
    found.table.title = functions.next_back().unwrap_or_default();
    if found.table.name.is_empty() {
        found.table.name = found.table.title.clone();
    }
}
