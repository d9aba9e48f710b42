//! Files of programs whose own format is not read, by the ending of their names, with the export to use.

use crate::error::Error;

const UNREAD: [(&str, &str, &str); 8] = [
    ("tri", "a TRIOS project", "In TRIOS, export it as JSON, plain text or Excel."),
    ("slp", "a SLEAP project", SLEAP_EXPORT),
    ("kva", "Kinovea's annotations", "In Kinovea, export a spreadsheet as JSON."),
    ("orx|rhpts|rhprj", "an Anton Paar project", "Export its data table as text or CSV."),
    ("rwd", "a RheoWin file", "In RheoWin, export it as ASCII."),
    ("jpk-force-map|jpk-qi-data|jpk-qi-image|jpk-qi-series", "a JPK map", JPK_EXPORT),
    ("mat|pickle|pkl|npy|npz", "a program's saved variables", "Write its tables as CSV."),
    ("mp4|avi|mov|mkv", "a video", "Track it first, with Tracker, DeepLabCut, SLEAP or Kinovea."),
];
pub(super) const SLEAP_EXPORT: &str = "In SLEAP, use File, Export Analysis HDF5 or CSV.";
pub(super) const JPK_EXPORT: &str =
    "In JPK's Data Processing, save its curves singly as .jpk-force, or export them as text.";

pub(super) fn not_read(what: &str, export: &str) -> Error {
    Error::new(format!("this is {what}, which is not read")).advice(export)
}

/// For a file in which no table was found.
pub(in crate::ingest) fn refusal(name: &str) -> Option<Error> {
    let (_, ending) = name.rsplit_once('.')?;
    let known = UNREAD.iter().find(|(endings, ..)| endings.split('|').any(|known| known.eq_ignore_ascii_case(ending)));
    known.map(|(_, what, export)| not_read(what, export))
}
