//! Why a file, or a table of it, has nothing for a kind.

use crate::error::Error;
use crate::grouping::grouped;
use crate::ingest::Table;
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::{TIME, TORQUE};
use crate::kinds::base::{Reader, given_columns};
use crate::kinds::suited::likely_kinds;
use crate::options::Args;
use crate::options::common::{PHASE, TABLE};
use crate::outcome::{Code, Warning};
use crate::protocol::{Phase, PhaseKind, Test, tests_of};
use crate::text::{counted, in_series, list};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub(super) struct Refusal {
    pub(super) table: Arc<Table>,
    pub(super) label: Option<String>,
    /// What is wrong with its columns. Without that, it has none of the wanted phases.
    pub(super) fault: Option<Error>,
}

impl Refusal {
    /// How many of the kind's roles the table has. The one with the most was probably meant.
    fn promise(&self, args: &Args) -> usize {
        let roles = Roles { table: &self.table, given: &given_columns(args) };
        args.kind.roles().iter().filter(|role| roles.has(**role)).count()
    }

    /// Phases cannot be found in a column that is ambiguous or unreadable, or in a row or two.
    fn hindrance(&self, args: &Args) -> Option<Error> {
        /// No phase shows in fewer rows.
        const LEAST_ROWS: usize = 3;
        let roles = Roles { table: &self.table, given: &given_columns(args) };
        let unreadable = args
            .kind
            .roles()
            .iter()
            .filter(|role| **role != TIME && **role != TORQUE)
            .find_map(|role| roles.optional_numbers(*role).err());
        let error = Error::new(format!("too few points: the table has {}", counted(self.table.rows(), "row")));
        unreadable
            .or((self.table.rows() < LEAST_ROWS)
                .then(|| error.remedy("Measure more points.").at(&self.table.place(None))))
    }
}

/// What a file holds that went into no record: other measurements are a note, and lost rows a warning.
pub(super) fn passed_over(args: &Args, tables: &[Arc<Table>], used: &[&Table], refusals: &[Refusal]) -> Vec<Warning> {
    let names = |table: &Table| table.columns.iter().map(|column| column.heading.name.clone()).collect::<Vec<_>>();
    let (file, headers) = (&tables[0].file, used.iter().map(|table| names(table)).collect::<HashSet<_>>());
    let is_lost = |refusal: &&Refusal| {
        refusal.fault.is_some()
            && refusal.table.columns.iter().any(|column| column.is_text() || column.is_empty())
            && (refusal.label.is_some()
                || headers.contains(&names(&refusal.table))
                    && refusal.table.columns.len() < 2 + args.kind.roles().len())
    };
    let (lost, mut others): (Vec<&Refusal>, Vec<&Refusal>) = refusals.iter().partition(is_lost);
    let lost = lost.first().map(|first| {
        let rows = counted(lost.iter().map(|refusal| refusal.table.rows()).sum(), "row");
        let finding = format!(
            "{file}: {rows} left out: no numbers where they belong (the first on line {})",
            first.table.lines[0]
        );
        Warning::new(Code::RowsDropped, finding, "Check for a missing separator, or a word in place of a number.")
    });
    others.retain(|refusal| refusal.promise(args) > 1);
    let others = others.first().map(|_| {
        let names = list(others.iter().map(|refusal| refusal.label.as_ref().unwrap_or(&refusal.table.name)));
        Warning::note(Code::Method, format!("{file}: passed over as another kind of measurement: {names}"))
    });
    let hidden: BTreeSet<&str> = tables
        .iter()
        .filter(|table| table.is_hidden && args.level(&TABLE).is_none())
        .filter_map(|table| table.sheet.as_deref())
        .collect();
    let hidden = hidden.first().map(|_| {
        Warning::new(
            Code::RowsDropped,
            format!("{file}: hidden sheets are left out: {}", list(&hidden)),
            "To use one, name it with `table`.",
        )
    });
    [lost, hidden, others].into_iter().flatten().collect()
}

/// The phases of the file, those that say most first.
fn phases_found(tests: &[&Test]) -> Option<String> {
    /// More would bury the message.
    const MOST: usize = 6;
    let all = || tests.iter().flat_map(|test| &test.phases);
    let mut shown: Vec<&Phase> = all().take(MOST + 1).collect();
    if shown.len() > MOST {
        shown = grouped(all(), |phase| phase.kind).into_iter().map(|(_, alike)| alike[0]).collect();
    }
    let more = Some(all().count() - shown.len()).filter(|more| *more > 0).map(|more| format!("{more} more like them"));
    let described: Vec<String> = shown.iter().map(|phase| phase.described()).chain(more).collect();
    (!described.is_empty()).then(|| in_series(&described, "and"))
}

pub(super) fn of_file(
    args: &Args,
    reader: &Reader,
    tables: &[Arc<Table>],
    tests: &[&Test],
    refusals: Vec<Refusal>,
) -> Error {
    let Some(best) = refusals.iter().rev().max_by_key(|refusal| (refusal.fault.is_none(), refusal.promise(args)))
    else {
        return Error::new("there is no record in it");
    };
    let sought = args.kind.option(PHASE.spec.name).is_none().then(|| tests_of(tables, &[]));
    let tests: Vec<&Test> = sought.as_ref().map_or(tests.to_vec(), |sought| sought.iter().collect());
    let found = phases_found(&tests);
    let error = best.fault.clone().or_else(|| best.hindrance(args)).map(|error| match &found {
        Some(found)
            if reader.phasing.is_some()
                && best.fault.is_some()
                && tests.iter().flat_map(|test| &test.phases).any(|phase| phase.kind != PhaseKind::Other) =>
        {
            error.hinting(&format!("It holds {found}."))
        }
        _ => error,
    });
    let error = error.unwrap_or_else(|| {
        let found = found.unwrap_or("no phases".into());
        let (message, remedy) = match reader.phasing.as_ref().filter(|_| args.level(&PHASE).is_none()) {
            Some(phasing) => (
                format!("there is no {} in it, but {found}", phasing.kinds[0].name()),
                "`anura inspect` shows the phases. To use one all the same, give `phase` or `table`.",
            ),
            None => (format!("`phase` picks nothing here. There is {found}"), "`anura inspect` shows the phases."),
        };
        Error::new(message).remedy(remedy).at(&best.table.place(None))
    });
    let others: BTreeSet<&str> = tests
        .iter()
        .flat_map(|test| likely_kinds(test))
        .map(|(kind, _)| kind)
        .filter(|kind| *kind != args.kind.name)
        .collect();
    if others.is_empty() || args.kind.roles().is_empty() {
        error
    } else {
        error.hinting(&format!("The file looks like one for {}.", list(others)))
    }
}
