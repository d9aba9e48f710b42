//! What the tests of all formats do.

use super::format::Input;
use crate::error::Result;
use crate::ingest::Input as _;
use crate::ingest::{Dialect, Source, Table, Tables};
use crate::statistics::distributions::seeded;
use rand::RngExt;
use std::borrow::Borrow;
use std::io::{Cursor, Write};

/// A made-up file under `tests/`.
pub(super) fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// As a step reads it, for a format whose crate may panic.
pub(super) fn read_guarded(bytes: &[u8]) -> Result<Tables> {
    Source::new("file", bytes.into()).tables(&Dialect::default())
}

/// Wherever the file is cut beyond its first bytes, the error names its format.
#[track_caller]
pub(super) fn cut_is_refused(bytes: &[u8], format: &str) {
    for length in (64..bytes.len() - 8).step_by(bytes.len() / 40) {
        let message = read_guarded(&bytes[..length]).unwrap_err().to_string();
        assert!(message.contains(format) && message.contains("cut short"), "{length}: {message}");
    }
}

/// Without the guard against panics, so that none goes unseen.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Table>> {
    super::of(bytes).tables(Input {
        name: &"file".into(),
        bytes,
        dialect: &Dialect::default(),
        exports: super::EXPORTS,
    })
}

#[track_caller]
pub(super) fn numbers(table: &Table, column: &str) -> Vec<f64> {
    table.column(column).unwrap().numbers.clone()
}

#[track_caller]
pub(super) fn refused(bytes: &[u8], phrase: &str) {
    let message = read(bytes).unwrap_err().to_string();
    assert!(message.contains(phrase), "{message}");
}

pub(super) fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Reads changed copies of a file, each put into its container by `pack`.
pub(super) fn mutate<T: Borrow<Table>>(
    bytes: &[u8],
    pack: impl Fn(&[u8]) -> Vec<u8>,
    read: impl Fn(&[u8]) -> Result<Vec<T>>,
) {
    let (mut random, mut refusals) = (seeded(1, "mutation"), 0);
    for _ in 0..400 {
        let mut changed = bytes.to_vec();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..changed.len());
            match random.random_range(0..8) {
                0 => changed.truncate(at + 1),
                1 => drop(changed.splice(at..at, *b"999999999")),
                2..5 => changed[at] = [0, 0x7f, 0xff, b'-', b'9'][random.random_range(0..5)],
                _ => changed[at] = random.random(),
            }
        }
        let tables = read(&pack(&changed)).inspect_err(|_| refusals += 1).unwrap_or_default();
        let is_whole = |table: &Table| table.columns.iter().all(|column| column.numbers.len() == table.rows());
        assert!(tables.iter().map(T::borrow).all(is_whole));
    }
    assert!(refusals > 0);
}
