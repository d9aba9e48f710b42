//! A table of a record's results. Columns are functions of the row, so that derived ones take no memory.

use super::estimate::Name;
use std::ops::Range;
use std::sync::Arc;

/// The name of a step's main series.
pub(crate) const MAIN: &str = "";
/// The name of the mean of several records' curves.
pub(crate) const MEAN: &str = "mean";

/// Any function of the row.
pub(crate) trait Numbers: Send + Sync {
    fn at(&self, row: usize) -> f64;
    /// With one call through the trait, and not one for each row.
    fn append(&self, rows: Range<usize>, numbers: &mut Vec<f64>);
}

impl<F: Fn(usize) -> f64 + Send + Sync> Numbers for F {
    fn at(&self, row: usize) -> f64 {
        self(row)
    }

    fn append(&self, rows: Range<usize>, numbers: &mut Vec<f64>) {
        numbers.extend(rows.map(self));
    }
}

impl Numbers for Vec<f64> {
    fn at(&self, row: usize) -> f64 {
        self[row]
    }

    fn append(&self, rows: Range<usize>, numbers: &mut Vec<f64>) {
        numbers.extend_from_slice(&self[rows]);
    }
}

#[derive(Clone)]
pub(crate) enum Cells {
    /// NaN is an empty cell.
    Numbers(Arc<dyn Numbers>),
    Words(Arc<dyn Fn(usize) -> &'static str + Send + Sync>),
    /// The user's own text.
    Labels(Arc<[String]>),
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) name: Name,
    pub(crate) unit: Name,
    pub(crate) cells: Cells,
    /// Whether single precision is plenty, as for a standard error.
    pub(crate) coarse: bool,
    /// Whether its numbers are whole, and are written so.
    pub(crate) is_count: bool,
    /// Whether the draws of a prediction give it a band.
    pub(crate) banded: bool,
}

impl Field {
    pub(crate) fn at(&self, row: usize) -> f64 {
        if let Cells::Numbers(numbers) = &self.cells { numbers.at(row) } else { f64::NAN }
    }

    pub(crate) fn append(&self, rows: Range<usize>, numbers: &mut Vec<f64>) {
        match &self.cells {
            Cells::Numbers(own) => own.append(rows, numbers),
            _ => numbers.extend(rows.map(|_| f64::NAN)),
        }
    }

    pub(crate) fn word(&self, row: usize) -> Option<&str> {
        match &self.cells {
            Cells::Numbers(_) => None,
            Cells::Words(word) => Some(word(row)),
            Cells::Labels(labels) => Some(&labels[row]),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Series {
    pub(crate) name: &'static str,
    pub(crate) rows: usize,
    /// The first is the abscissa. `NAME_low` and `NAME_high` are the 95 % band of `NAME`.
    pub(crate) fields: Vec<Field>,
    /// Whether it is written as a table, and not only drawn.
    pub(crate) exported: bool,
    /// Whether its last row holds for all later abscissae, as after detachment.
    pub(crate) rests: bool,
    /// Whether it is a fitted law on a grid of its own, with its columns named as those that were fitted.
    pub(crate) is_law: bool,
    /// By row, the line of the file that it came from, or 0. Empty if its rows are not a file's.
    pub(crate) lines: Arc<[u32]>,
}

impl Series {
    /// The column that marks the rows which no value rests on.
    pub(crate) const LEFT_OUT: &str = "left_out";

    pub(crate) fn new(name: &'static str, rows: usize) -> Self {
        Self { name, rows, fields: Vec::new(), exported: true, rests: false, is_law: false, lines: Arc::default() }
    }

    pub(crate) fn for_drawing(name: &'static str, rows: usize) -> Self {
        Self { exported: false, ..Self::new(name, rows) }
    }

    pub(crate) fn of_law(self) -> Self {
        Self { is_law: true, ..self }
    }

    pub(crate) fn on_lines(self, lines: impl IntoIterator<Item = u32>) -> Self {
        Self { lines: lines.into_iter().collect(), ..self }
    }

    /// 0 for a row that is no line of a file.
    pub(crate) fn line(&self, row: usize) -> u32 {
        self.lines.get(row).copied().unwrap_or(0)
    }

    pub(crate) fn computed(
        self,
        name: impl Into<Name>,
        unit: impl Into<Name>,
        number: impl Fn(usize) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.with_numbers(name.into(), unit.into(), Arc::new(number))
    }

    fn with_numbers(mut self, name: Name, unit: Name, numbers: Arc<dyn Numbers>) -> Self {
        self.fields.push(Field {
            name,
            unit,
            cells: Cells::Numbers(numbers),
            coarse: false,
            is_count: false,
            banded: true,
        });
        self
    }

    pub(crate) fn column(
        self,
        name: impl Into<Name>,
        unit: impl Into<Name>,
        numbers: impl IntoIterator<Item = f64>,
    ) -> Self {
        self.with_numbers(name.into(), unit.into(), Arc::new(Vec::from_iter(numbers)))
    }

    /// Marks the last column as needing few digits.
    pub(crate) fn coarse(mut self) -> Self {
        self.fields.iter_mut().rev().take(1).for_each(|field| field.coarse = true);
        self
    }

    /// Marks the last column as one of whole numbers.
    pub(crate) fn counted(mut self) -> Self {
        self.fields.iter_mut().rev().take(1).for_each(|field| field.is_count = true);
        self
    }

    /// Marks the last column as one that a band would not help, such as a clock or a bound.
    pub(crate) fn unbanded(mut self) -> Self {
        self.fields.iter_mut().rev().take(1).for_each(|field| field.banded = false);
        self
    }

    pub(crate) fn words(
        self,
        name: &'static str,
        word: impl Fn(usize) -> &'static str + Send + Sync + 'static,
    ) -> Self {
        self.text(name.into(), Cells::Words(Arc::new(word)))
    }

    pub(crate) fn labels(self, name: impl Into<Name>, labels: Arc<[String]>) -> Self {
        self.text(name.into(), Cells::Labels(labels))
    }

    fn text(mut self, name: Name, cells: Cells) -> Self {
        self.fields.push(Field { name, unit: "".into(), cells, coarse: false, is_count: false, banded: false });
        self
    }

    /// Marks the rows that no value rests on. Their points are drawn hollow.
    pub(crate) fn leaving_out(self, is_left_out: impl Fn(usize) -> bool + Send + Sync + 'static) -> Self {
        self.words(Self::LEFT_OUT, move |row| if is_left_out(row) { "yes" } else { "" })
    }

    /// By row, whether it is marked so.
    pub(crate) fn left_out(&self) -> impl Fn(usize) -> bool {
        let marks = self.field(Self::LEFT_OUT);
        move |row| marks.and_then(|marks| marks.word(row)).is_some_and(|word| !word.is_empty())
    }

    /// With nothing but the abscissa in these rows.
    pub(crate) fn blank_where(&self, is_blank: impl Fn(usize) -> bool + Clone + Send + Sync + 'static) -> Self {
        let abscissa = Self { fields: vec![self.abscissa().clone()], lines: self.lines.clone(), ..*self };
        self.ordinates().iter().cloned().fold(abscissa, |series, field| {
            let is_blank = is_blank.clone();
            series.computed(field.name.clone(), field.unit.clone(), move |row| {
                if is_blank(row) { f64::NAN } else { field.at(row) }
            })
        })
    }

    /// Adds the band of a column that is already there.
    pub(crate) fn band(self, name: &str, limits: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let unit = self.field(name).map(|field| field.unit.clone()).unwrap_or_default();
        let (low, high): (Vec<f64>, Vec<f64>) = limits.into_iter().unzip();
        self.column(format!("{name}_low"), unit.clone(), low).column(format!("{name}_high"), unit, high)
    }

    /// The first column, against which the others run.
    pub(crate) fn abscissa(&self) -> &Field {
        &self.fields[0]
    }

    /// The columns after the abscissa.
    pub(crate) fn ordinates(&self) -> &[Field] {
        &self.fields[1..]
    }

    /// At most this many of its rows, evenly chosen, with the first and the last.
    pub(crate) fn thinned(&self, most: usize) -> Self {
        let count = self.rows.min(most.max(2));
        self.pick(&Vec::from_iter((0..count).map(|index| index * (self.rows - 1) / (count - 1).max(1))))
    }

    pub(crate) fn pick(&self, picked: &[usize]) -> Self {
        let rows = || picked.iter().copied();
        let field = |field: &Field| {
            let cells = match &field.cells {
                Cells::Numbers(own) => Cells::Numbers(Arc::new(Vec::from_iter(rows().map(|row| own.at(row))))),
                Cells::Words(word) => {
                    let kept: Vec<&str> = rows().map(|row| word(row)).collect();
                    Cells::Words(Arc::new(move |row| kept[row]))
                }
                Cells::Labels(labels) => Cells::Labels(rows().map(|row| labels[row].clone()).collect()),
            };
            Field { cells, ..field.clone() }
        };
        let lines = rows().filter_map(|row| self.lines.get(row).copied()).collect();
        Self { rows: picked.len(), fields: self.fields.iter().map(field).collect(), lines, ..*self }
    }

    /// The same rows of the named columns.
    pub(crate) fn only(&self, names: &[&str]) -> Self {
        Self {
            fields: names.iter().filter_map(|name| self.field(name)).cloned().collect(),
            lines: self.lines.clone(),
            ..*self
        }
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub(crate) fn numbers(&self, field: &Field) -> Vec<f64> {
        let mut numbers = Vec::new();
        field.append(0..self.rows, &mut numbers);
        numbers
    }

    /// A column's numbers, or none if there is no such column.
    pub(crate) fn numbers_of(&self, name: &str) -> Vec<f64> {
        self.field(name).map(|field| self.numbers(field)).unwrap_or_default()
    }
}

/// Points in a predicted curve. Interpolating between them errs by about 10⁻⁴.
pub(crate) const CURVE_POINTS: usize = 401;
