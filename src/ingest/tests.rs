use super::roles::Roles;
use super::vocabulary::{FORCE, TIME};
use super::*;
use crate::error::Result;
use crate::testing::seeded;
use proptest::prelude::*;

fn tables(bytes: Vec<u8>) -> Result<Vec<Table>> {
    Source::new("test", bytes).tables(&Dialect::default())
}

/// Two decimals, with the thousands set off if asked.
fn spelt(hundredths: i64, comma: bool, grouped: bool) -> String {
    let (whole, [decimal, thousands]) = (hundredths.abs() / 100, if comma { [',', '.'] } else { ['.', ','] });
    let whole = if grouped && whole >= 1000 {
        format!("{}{thousands}{:03}", whole / 1000, whole % 1000)
    } else {
        whole.to_string()
    };
    format!(
        "{}{whole}{decimal}{:02}",
        if hundredths >= 0 {
            ""
        } else if grouped {
            "−"
        } else {
            "-"
        },
        hundredths.abs() % 100
    )
}

const HEADINGS: [&[[&str; 2]]; 4] = [
    &[["Time (s)", "Force [N]"]],
    &[["time_s", "force_N"]],
    &[["TIME (S)", "FORCE (N)"]],
    &[["Time", "Load"], ["(sec)", "(N)"]],
];

proptest! {
    #![proptest_config(seeded(1000))]
    #[test]
    fn a_table_in_any_dialect_reads_back(
        forces in prop::collection::vec(-500_000..500_000i64, 4..20),
        separator in prop::sample::select(vec![",", ";", "\t", " ", "   "]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        headings in prop::sample::select(HEADINGS.to_vec()),
        [comma, grouped, quoted, titled, gappy, trailing, repeated, wide]: [bool; 8],
    ) {
        let quoted = quoted || (separator == "," && (comma || grouped));
        let line = |cells: [String; 2]| cells.map(|cell| if quoted { format!("\"{cell}\"") } else { cell }).join(separator)
            + if trailing { separator } else { "" } + ending;
        let header: String = headings.iter().map(|row| line(row.map(String::from))).collect();
        let mut text =
            if titled { format!("Gel test{ending}# saved in 2024{ending}{ending}{header}") } else { header.clone() };
        for (row, force) in forces.iter().enumerate() {
            text += &line([spelt(25 * row as i64, comma, grouped), spelt(*force, comma, grouped)]);
            text += if row == 1 && repeated { &header } else if row == 2 && gappy { ending } else { "" };
        }
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes = if wide { utf16 } else { text.clone().into_bytes() };
        let found = tables(bytes).unwrap();
        let roles = Roles { table: &found[0], given: &[] };
        prop_assert_eq!(roles.numbers(FORCE).ok(), Some(forces.iter().map(|force| *force as f64 / 100.0).collect()), "{}", text);
        prop_assert_eq!(roles.numbers(TIME).unwrap()[3], 0.75);
    }

    #[test]
    fn no_mutation_of_a_fixture_panics(
        choice: prop::sample::Index,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..40usize, "[\\x00\t\n\r ,;\"#:|.0-9eéms%>≥(\\[-]{0,4}"), 1..6),
    ) {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/layouts")).unwrap();
        let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let mut bytes = std::fs::read(choice.get(&paths)).unwrap();
        for (place, length, text) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), text.bytes());
        }
        for table in tables(bytes).unwrap_or_default() {
            prop_assert!(table.columns.iter().all(|column| column.numbers.len() == table.rows()));
        }
    }
}
