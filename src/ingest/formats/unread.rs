//! Files of programs whose own format is not read, by the ending of their names, with the export to use.

use crate::error::Error;

const UNREAD: [(&str, &str, &str); 8] = [
    ("tri", "a TRIOS project", "In TRIOS, export it as JSON, plain text or Excel."),
    ("kva", "Kinovea's annotations", "In Kinovea, export a spreadsheet as JSON."),
    ("orx|rhpts|rhprj", "an Anton Paar project", "Export its data table as text or CSV."),
    ("rwd", "a RheoWin file", "In RheoWin, export it as ASCII."),
    ("jpk|jpk-qi-image", "a JPK image", "Name the `.jpk-force-map` or `.jpk-qi-data` that was saved with it."),
    ("mat", "a `.mat` that is not of MATLAB 5 or later", "Save it again with `save -v7`."),
    ("pickle|pkl", "a program's saved objects", "Save its arrays as `.npz`, or write its tables as CSV."),
    ("mp4|avi|mov|mkv", "a video", "Track it first, with Tracker, DeepLabCut, SLEAP or Kinovea."),
];

pub(super) fn not_read(what: &str, export: &str) -> Error {
    Error::new(format!("this is {what}, which is not read")).advice(export)
}

/// For a file in which no table was found.
pub(in crate::ingest) fn refusal(name: &str) -> Option<Error> {
    let (_, ending) = name.rsplit_once('.')?;
    let known = UNREAD.iter().find(|(endings, ..)| endings.split('|').any(|known| known.eq_ignore_ascii_case(ending)));
    known.map(|(_, what, export)| not_read(what, export))
}
