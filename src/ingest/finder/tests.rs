use super::*;
use crate::ingest::formats::{self, Input};
use crate::ingest::lines::{Lines, Reach};
use crate::testing::seeded;
use proptest::prelude::*;

/// Passes rows on to the finder, and counts the lines that it takes at once if it may.
struct Relay<'a> {
    finder: &'a mut dyn RowSink,
    at_once: Option<&'a mut u32>,
}

impl RowSink for Relay<'_> {
    fn separated_by(&mut self, separator: u8) {
        self.finder.separated_by(separator);
    }

    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        self.finder.row(line, cells)
    }

    fn rows_at_once(&mut self, line: u32, lines: Lines) -> Reach {
        let Some(count) = &mut self.at_once else { return Reach::default() };
        let reach = self.finder.rows_at_once(line, lines);
        **count += reach.lines;
        reach
    }
}

/// All that is found in the text, or its error.
fn found(text: &str, at_once: Option<&mut u32>) -> String {
    let (name, dialect) = (&"test".into(), &Dialect::default());
    let input = Input { name, bytes: text.as_bytes(), dialect, exports: &[] };
    format!("{:?}", find(name, dialect, |finder| formats::of(input.bytes).feed(input, &mut Relay { finder, at_once })))
}

/// Whole lines, with `|` for the separator.
const ODD_LINES: [&str; 22] = [
    "",
    "  ",
    "||",
    "# a remark",
    "Total|9|9",
    "Test:|b",
    "-----",
    "---|---|---",
    "NaN|NaN|NaN",
    "1|2",
    "1|2|3|4",
    "1|2|3||a note|5",
    "1|2|3|||",
    "paused here",
    "Time (s)|Force (N)|Site",
    "\u{feff}\"1\"|2|3",
    "\"1\"\"|2|3",
    "\"a\nb\"|2|3",
    "\"1\"x|2|3",
    "\r",
    "\r\r",
    "\"\"|\"\"|7",
];
const ODD_CELLS: [&str; 20] = [
    "",
    "NaN",
    "-",
    "1,234",
    "1.234",
    "\"1,5\"",
    "−2",
    "1e-3",
    "5.",
    "-.5",
    ">300",
    "4:10",
    "0:00:01",
    "22 mm",
    "oops",
    "Mean",
    "#3",
    "# x",
    " 7 ",
    "12345678901234567890",
];

proptest! {
    #![proptest_config(seeded(300))]
    #[test]
    fn rows_read_at_once_give_the_same_cells_lines_and_errors(
        separator in prop::sample::select(vec![",", ";", "\t", " ", "  "]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r", "\r\r\n"]),
        label in prop::option::of(0..3usize),
        odd in prop::collection::vec((any::<prop::sample::Index>(), 0..ODD_LINES.len() + 3 * ODD_CELLS.len()), 0..8),
        [comma, quoted, named, ended]: [bool; 4],
    ) {
        let mark = if comma && separator != "," { "," } else { "." };
        let row = |row: usize| {
            let mut cells = [format!("{}{mark}{:03}", row / 8, row % 8 * 125), format!("{}", 7 - row as i32), format!("{row}{mark}5")];
            label.into_iter().for_each(|label| cells[label] = format!("site{}", row / 9 % 5));
            cells.map(|cell| if quoted { format!("\"{cell}\"") } else { cell }).to_vec()
        };
        let mut rows: Vec<Vec<String>> = (0..if label == Some(0) { 1200 } else { 200 }).map(row).collect();
        for (place, what) in &odd {
            let last = rows.len() - 1;
            let own = &mut rows[last - place.index(190)];
            match what.checked_sub(ODD_LINES.len()) {
                Some(cell) => own.iter_mut().skip(cell % 3).take(1).for_each(|own| *own = ODD_CELLS[cell / 3].into()),
                None => *own = vec![ODD_LINES[*what].into()],
            }
        }
        let lines = named.then(|| "a|b|force_N".into()).into_iter().chain(rows.iter().map(|cells| cells.join("|")));
        let text = (lines.collect::<Vec<String>>().join(ending) + if ended { ending } else { "" }).replace('|', separator);
        let mut at_once = 0;
        prop_assert_eq!(found(&text, Some(&mut at_once)), found(&text, None));
        prop_assert!(at_once > 100 || !odd.is_empty(), "only {} lines were read at once", at_once);
    }
}
