//! An xls file's hidden rows and number formats, from its records (MS-XLS, 2.4).

use super::appearance::{Appearance, Shown};
use std::collections::HashMap;
use std::io::Read;

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const SHEET: u16 = 0x0085;
const PACKED_NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const PACKED_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BEGIN: u16 = 0x0809;

#[derive(Default)]
pub(super) struct Sheet {
    pub(super) appearance: Appearance,
    /// By row and column, for the cells that are not shown plainly.
    pub(super) formats: HashMap<(u32, u32), Shown>,
}

fn word(bytes: &[u8], at: usize) -> u16 {
    bytes.get(at..at + 2).map_or(0, |pair| u16::from_le_bytes([pair[0], pair[1]]))
}

/// Up to the end of the part that begins here, without the charts within it.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, (data, rest)) = (word(stream, 0), stream.get(4..)?.split_at_checked(word(stream, 2).into())?);
            (stream, depth) = (rest, depth + i32::from(kind == BEGIN) - i32::from(kind == END));
            match depth {
                ..=0 => return None,
                1 => return Some((kind, data)),
                _ => {}
            }
        }
    })
}

/// In the workbook's order. calamine has already read the file, so one that cannot be read here is only too old to say.
pub(super) fn sheets(bytes: &[u8]) -> Vec<Sheet> {
    let mut stream = Vec::new();
    if let Ok(mut file) = cfb::CompoundFile::open(std::io::Cursor::new(bytes)) {
        let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
        drop(file.open_stream(name).and_then(|part| part.take(bytes.len() as u64).read_to_end(&mut stream)));
    }
    let built_in = [
        (9, Shown::AsPercentage),
        (10, Shown::AsPercentage),
        (18, Shown::AsHoursAndMinutes),
        (20, Shown::AsHoursAndMinutes),
    ];
    let (mut formats, mut styles, mut starts) = (HashMap::from(built_in), Vec::new(), Vec::new());
    for (kind, data) in records(&stream) {
        match kind {
            // Its text has one or two bytes to a character, and only ASCII matters.
            FORMAT => {
                _ = formats.insert(
                    word(data, 0),
                    Shown::by(
                        &data
                            .iter()
                            .skip(3)
                            .filter(|byte| **byte >= b' ')
                            .map(|byte| char::from(*byte))
                            .collect::<String>(),
                    ),
                )
            }
            STYLE => styles.push(word(data, 2)),
            SHEET => starts.push(usize::from(word(data, 0)) + (usize::from(word(data, 2)) << 16)),
            _ => {}
        }
    }
    let styles: Vec<Shown> = styles.iter().map(|format| formats.get(format).copied().unwrap_or_default()).collect();
    starts.into_iter().map(|start| sheet(stream.get(start..).unwrap_or_default(), &styles)).collect()
}

fn sheet(stream: &[u8], styles: &[Shown]) -> Sheet {
    const IS_HIDDEN: u16 = 0x20;
    let mut sheet = Sheet::default();
    for (kind, data) in records(stream) {
        let (row, column) = (u32::from(word(data, 0)), u32::from(word(data, 2)));
        let count = match kind {
            NUMBER | PACKED_NUMBER | FORMULA => 1,
            PACKED_NUMBERS => data.len().saturating_sub(6) / 6,
            _ => 0,
        };
        let shown = (0..count).filter_map(|index| {
            Some(((row, column + index as u32), *styles.get(usize::from(word(data, 4 + 6 * index)))?))
        });
        sheet.formats.extend(shown.filter(|(_, shown)| *shown != Shown::Plainly));
        sheet.appearance.hidden_rows.extend((kind == ROW && word(data, 12) & IS_HIDDEN != 0).then_some(row));
    }
    sheet
}
