//! Which tables and phases the user has asked for.

use crate::error::{Error, Result};
use crate::ingest::Table;
use crate::kinds::base::Asked;
use crate::options::Args;
use crate::options::common::{PHASE, TABLE};
use crate::protocol::{Phase, PhaseKind};
use crate::text::{label_key, list};
use std::collections::HashSet;
use std::sync::Arc;

/// By table, whether and how `table` asks for it.
pub(super) fn asked_tables(args: &Args, tables: &[Arc<Table>]) -> Result<Vec<Option<Asked>>> {
    let Some(wanted) = args.optional(&TABLE) else {
        if tables.iter().all(|table| table.is_hidden) {
            return Err(Error::new("its only tables are on hidden sheets").remedy("Name one with `table`."));
        }
        return Ok(tables.iter().map(|table| (!table.is_hidden).then(Asked::default)).collect());
    };
    let mut asked = vec![None; tables.len()];
    for (entry, wanted) in wanted.iter().enumerate() {
        let found = named(tables, wanted).map_err(|error| args.blame(TABLE.spec.name, error.about(&tables[0].file)))?;
        found.into_iter().for_each(|index| _ = asked[index].get_or_insert(Asked { entry, insists: false }));
    }
    Ok(asked)
}

/// By name, by the name of their test or sheet, by number from 1, or by a part of the name.
fn named(tables: &[Arc<Table>], wanted: &str) -> Result<Vec<usize>> {
    let key = label_key(wanted);
    let words =
        |text: &str| format!(" {} ", label_key(&text.replace(|character: char| !character.is_alphanumeric(), " ")));
    let is_text = key.chars().any(char::is_alphabetic);
    type Pass<'a> = &'a dyn Fn(usize, &Table) -> bool;
    let passes: [Pass; 5] = [
        &|_, table| label_key(&table.name) == key || !key.is_empty() && label_key(&table.title) == key,
        &|_, table| {
            label_key(&table.test) == key || table.sheet.as_deref().is_some_and(|sheet| label_key(sheet) == key)
        },
        &|index, _| (index + 1).to_string() == key.trim_start_matches("table "),
        &|_, table| {
            is_text
                && !table.is_hidden
                && [&table.name, &table.title].iter().any(|name| words(name).contains(&words(wanted)))
        },
        &|_, table| is_text && !table.is_hidden && label_key(&table.name).contains(&key),
    ];
    let found = passes
        .iter()
        .map(|passes| (0..tables.len()).filter(|&index| passes(index, &tables[index])).collect::<Vec<_>>());
    match found.enumerate().find(|(_, found)| !found.is_empty()) {
        // Letters from within a word may be in several names by chance.
        Some((pass, found)) if pass + 1 == passes.len() && found.len() > 1 => {
            let names = list(found.iter().map(|&index| &tables[index].name));
            Err(Error::new(format!("`{wanted}` is part of several names: {names}"))
                .remedy("Give whole words of the name, or a list."))
        }
        Some((_, found)) => Ok(found),
        None => Err(Error::unknown("table", wanted, tables.iter().map(|table| &table.name))),
    }
}

/// What `phase` says.
#[derive(Default)]
pub(super) struct PhaseChoice {
    numbers: HashSet<usize>,
    kinds: HashSet<PhaseKind>,
}

impl PhaseChoice {
    pub(super) fn new(args: &Args) -> Result<Option<Self>> {
        let Some(texts) = args.of_any_kind::<Vec<String>>(PHASE.spec.name) else { return Ok(None) };
        let mut choice = Self::default();
        for text in texts.iter().flat_map(|text| text.split(',')) {
            let name = label_key(text).replace([' ', '_'], "-");
            match (name.parse(), PhaseKind::ALL.iter().find(|(_, known)| *known == name)) {
                (Ok(number), _) => choice.numbers.insert(number),
                (_, Some((kind, _))) => choice.kinds.insert(*kind),
                _ => {
                    return Err(args.blame(
                        PHASE.spec.name,
                        Error::unknown("phase", text.trim(), PhaseKind::ALL.map(|(_, name)| name)),
                    ));
                }
            };
        }
        Ok(Some(choice))
    }

    pub(super) fn takes(&self, phase: &Phase) -> bool {
        self.numbers.contains(&phase.number) || self.kinds.contains(&phase.kind)
    }
}
