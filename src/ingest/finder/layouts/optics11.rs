//! Optics11's cantilever indenters: the header gives the probe, and the tip moves by piezo minus cantilever.

use crate::ingest::finder::builder::Found;
use crate::ingest::heading::{Heading, split_unit};
use crate::ingest::{Programme, Programmed, Table};
use crate::role::TIME;
use crate::spelling::key;
use crate::units::heading_conversion;
use std::sync::Arc;

pub(super) fn adjust(found: &mut Found) {
    let table = &mut found.table;
    let (Ok(piezo), Ok(cantilever)) = (table.column("Piezo"), table.column("Cantilever")) else { return };
    let (Some(unit), Some(other)) = (&piezo.heading.unit, &cantilever.heading.unit) else { return };
    let Ok(conversion) = heading_conversion(other, unit) else { return };
    let mut tip = piezo.clone();
    tip.heading = Arc::new(Heading::new("Tip displacement", Some(unit), table.columns.len()));
    tip.numbers
        .iter_mut()
        .zip(&cantilever.numbers)
        .for_each(|(position, bending)| *position -= conversion.apply(*bending));
    tip.fault = tip.fault.or(cantilever.fault.clone());
    table.columns.push(tip);
    table.programmed = oscillations(table, &found.preamble.iter().map(|line| line.cells.join(" ")).collect::<Vec<_>>());
    // Only for its oscillations has the instrument surely found the contact.
    let depth = table.column("Indentation").ok().filter(|_| !table.programmed.is_empty());
    table.stated_depth = depth.map(|column| column.heading.position);

    for line in &found.preamble {
        // `E[eff]` is the reduced modulus.
        if let [name, modulus] = line.filled().collect::<Vec<_>>()[..]
            && let (name, Some(unit)) = split_unit(name)
            && name.to_lowercase().starts_with("e[v=")
        {
            let in_pascals = heading_conversion(unit, "Pa").ok().zip(modulus.replace(',', ".").parse().ok());
            table.stated_modulus =
                in_pascals.map(|(conversion, modulus)| conversion.apply(modulus)).filter(|modulus| *modulus > 0.0);
        }
        if let [name, radius] = line.filled().collect::<Vec<_>>()[..]
            && let (name, Some(unit)) = split_unit(name)
            && key(name) == "tipradius"
        {
            table.options =
                vec![("probe", "sphere".into()), ("radius", format!("{} {unit}", radius.replace(',', ".")))];
        }
    }
}

/// Of a DMA record. The profile's own times are not on the table's clock, but the absolute ones are.
fn oscillations(table: &Table, lines: &[String]) -> Vec<Programmed> {
    let Some(clock) = table.columns.iter().find(|column| column.heading.rank(TIME).is_some()) else {
        return Vec::new();
    };
    let line = |time: f64| *table.lines.get(clock.numbers.partition_point(|own| *own < time)).unwrap_or(&u32::MAX);
    let times = |key: &str| -> Vec<f64> {
        let list = lines.iter().find_map(|line| line.trim().strip_prefix(key)).unwrap_or_default();
        list.split([',', ' ', '\t']).filter_map(|time| time.parse().ok()).collect()
    };
    let frequency = |line: &String| line.split_whitespace().skip_while(|word| *word != "Freq").nth(1)?.parse().ok();
    let windows = times("DMA absolute start times (s)").into_iter().zip(times("DMA absolute end times (s)"));
    windows
        .zip(lines.iter().filter_map(frequency))
        .map(|((start, end), frequency)| Programmed {
            lines: line(start)..line(end),
            programme: Programme::Sine(frequency),
        })
        .collect()
}
