//! One table on its way to becoming records: its columns by role, within `range`, with what is left out counted.

use super::common::{COLUMNS, RANGE};
use super::outcome::{Code, Warning};
use super::settings::{Args, Value};
use crate::error::{Error, Place, Result, counted};
use crate::ingest::Table;
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::Role;

pub(crate) struct Sample<'a> {
    pub(crate) table: &'a Table,
    pub(crate) args: Args<'a>,
    /// Whether the table is the only one in its file, or was asked for by name. It then gets the benefit of the doubt.
    pub(crate) is_chosen: bool,
    given: Vec<(String, String)>,
}

/// Columns of equal length, and the line of the file that each row came from.
#[derive(Clone, Default)]
pub(crate) struct Data {
    /// The table's header.
    pub(crate) place: Place,
    pub(crate) columns: Vec<Vec<f64>>,
    pub(crate) lines: Vec<u32>,
    pub(crate) warnings: Vec<Warning>,
}

/// A column's role, its unit and its numbers.
pub(crate) type Named = (String, String, Vec<f64>);

impl<'a> Sample<'a> {
    pub(crate) fn new(table: &'a Table, args: Args<'a>, is_chosen: bool) -> Self {
        let given = match args.settings.get(COLUMNS.spec.name).map(|setting| &setting.value) {
            Some(Value::Raw(raw)) => {
                raw.entries().unwrap_or_default().iter().map(|entry| (entry.key.clone(), entry.raw.shown())).collect()
            }
            _ => Vec::new(),
        };
        Self { table, args, is_chosen, given }
    }

    pub(crate) fn roles(&self) -> Roles<'_> {
        Roles { table: self.table, given: &self.given }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(&self.table.place(None))
    }

    /// Fails unless each role has a column.
    pub(crate) fn needs(&self, roles: &[Role]) -> Result<()> {
        roles.iter().find(|role| !self.roles().has(**role)).map_or(Ok(()), |role| Err(self.roles().missing(*role)))
    }

    pub(crate) fn named(&self, role: Role) -> Result<Named> {
        Ok((role.name.into(), role.unit.unwrap_or_default().into(), self.roles().numbers(role)?))
    }

    /// The rows within `range` that have a number for every role.
    pub(crate) fn read(&self, roles: &[Role]) -> Result<Data> {
        let count = roles.len();
        Ok(self.select(roles.iter().map(|role| self.named(*role)).collect::<Result<_>>()?)?.complete(count))
    }

    /// The rows within `range`, which may also name a role that is not among the columns.
    pub(crate) fn select(&self, columns: Vec<Named>) -> Result<Data> {
        let mut inside = vec![true; self.table.rows()];
        for (name, _) in self.args.settings.under(RANGE.spec.name) {
            let other = || {
                let known = self.args.kind.roles();
                let unknown = || {
                    self.args.blame(
                        &format!("range.{name}"),
                        Error::unknown(
                            "role",
                            name,
                            columns.iter().map(|(name, ..)| name.as_str()).chain(known.iter().map(|role| role.name)),
                        ),
                    )
                };
                self.named(*known.iter().find(|role| role.name == name).ok_or_else(unknown)?)
            };
            let (_, unit, numbers) = columns.iter().find(|(role, ..)| role == name).cloned().map_or_else(other, Ok)?;
            let within = self.within(name, &unit)?;
            inside.iter_mut().zip(numbers).for_each(|(inside, number)| *inside &= within(number));
        }
        let mut data = Data {
            place: self.table.place(None),
            columns: columns.into_iter().map(|(.., numbers)| numbers).collect(),
            lines: self.table.lines.clone(),
            warnings: self.skipped_lines(),
        };
        data.keep_range(self, &inside)?;
        Ok(data)
    }

    /// Whether a number of this role lies within `range`, to rounding. A missing one does.
    pub(crate) fn within(&self, role: &str, unit: &str) -> Result<impl Fn(f64) -> bool + use<>> {
        let [low, high] = self.args.limits(&RANGE, role, Some(unit))?.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        Ok(move |number: f64| !(number < low - 1e-12 * low.abs() || number > high + 1e-12 * high.abs()))
    }

    pub(crate) fn skipped_lines(&self) -> Vec<Warning> {
        let finding = |first| {
            format!(
                "{} left out: text where numbers belong (the first on line {first})",
                counted(self.table.skipped.len(), "row")
            )
        };
        self.table
            .skipped
            .first()
            .map(|first| Warning::new(Code::RowsDropped, finding(first), "Check that no measurement stands there."))
            .into_iter()
            .collect()
    }
}

impl Data {
    pub(crate) fn rows(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn pick(&self, rows: &[usize]) -> Self {
        let columns = self.columns.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect();
        Self {
            place: self.place.clone(),
            columns,
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            warnings: self.warnings.clone(),
        }
    }

    /// Keeps the rows that pass, and returns the warning that counts the others.
    pub(crate) fn keep(&mut self, reason: &str, passes: impl Fn(&Self, usize) -> bool) -> Option<&mut Warning> {
        let first = self.lines[(0..self.rows()).find(|&row| !passes(self, row))?];
        let kept: Vec<usize> = (0..self.rows()).filter(|&row| passes(self, row)).collect();
        let finding = format!(
            "{} of {} left out: {reason} (the first on line {first})",
            counted(self.rows() - kept.len(), "row"),
            self.rows()
        );
        *self = self.pick(&kept);
        self.warnings.push(Warning::new(Code::RowsDropped, finding, ""));
        self.warnings.last_mut()
    }

    /// As [`Data::keep`], for rows that the user or the method leaves out on purpose.
    pub(crate) fn keep_quietly(&mut self, reason: &str, passes: impl Fn(&Self, usize) -> bool) {
        self.keep(reason, passes).into_iter().for_each(|warning| warning.is_note = true);
    }

    pub(crate) fn keep_range(&mut self, sample: &Sample, inside: &[bool]) -> Result<()> {
        if !inside.contains(&true) {
            return Err(sample
                .error("`range` leaves no rows")
                .remedy("Check its limits and their units against the file."));
        }
        self.keep_quietly("outside `range`", |_, row| inside[row]);
        Ok(())
    }

    /// Without the rows that lack a number in any of the first `count` columns.
    pub(crate) fn complete(mut self, count: usize) -> Self {
        self.keep("a value is missing", |data, row| data.columns[..count].iter().all(|column| column[row].is_finite()));
        self
    }

    /// In rising order of the first column.
    pub(crate) fn sorted(self) -> Self {
        if self.columns[0].is_sorted() {
            return self;
        }
        let mut order: Vec<usize> = (0..self.rows()).collect();
        order.sort_by(|&a, &b| self.columns[0][a].total_cmp(&self.columns[0][b]));
        self.pick(&order)
    }

    pub(crate) fn at_least(&self, needed: usize, sample: &Sample) -> Result<()> {
        if self.rows() >= needed {
            return Ok(());
        }
        let dropped: String = self
            .warnings
            .iter()
            .filter(|warning| warning.code == Code::RowsDropped)
            .map(|warning| format!(" {}.", warning.finding))
            .collect();
        Err(sample
            .error(format!("too few points: {} usable, and at least {needed} are needed", self.rows()))
            .remedy(format!("Measure more points, or widen `range`.{dropped}")))
    }
}
