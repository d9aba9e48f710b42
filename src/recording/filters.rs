//! `where` and `unless`: the rows or records to keep or to drop, by the value of a column or a label.

use super::column::ColumnView;
use crate::error::{Error, Result};
use crate::text::{in_series, label_key};
use crate::units::{Quantity, heading_conversion, is_unit};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Filter {
    /// Of the column or the label.
    pub(crate) name: String,
    /// Whether what matches is kept, as by `where`, or dropped.
    pub(crate) keeps: bool,
    /// As typed: each is a label, a quantity or `LOW..HIGH`.
    pub(crate) values: Vec<String>,
}

/// A filter's values, with the numbers in one unit.
struct Wanted {
    labels: Vec<String>,
    ranges: Vec<[f64; 2]>,
}

impl Wanted {
    fn has(&self, label: Option<&str>, number: f64) -> bool {
        /// A change of unit moves a limit by less than this share.
        const ROUNDING: f64 = 1e-12;
        let is_within =
            |[low, high]: &[f64; 2]| number >= low - ROUNDING * low.abs() && number <= high + ROUNDING * high.abs();
        self.ranges.iter().any(is_within) || label.is_some_and(|label| self.labels.contains(&label_key(label)))
    }
}

impl Filter {
    /// The name may end as it does in `site!=pond`, `mass>=3 g` or `mass<=3 g`.
    pub(crate) fn new(name: &str, keeps: bool, values: impl Iterator<Item = String>) -> Self {
        let (name, sign) =
            (name.trim_end().trim_end_matches(['!', '>', '<']).trim_end(), name.trim_end().chars().next_back());
        let value = |value: String| match sign {
            Some('>') => format!("{value}.."),
            Some('<') => format!("..{value}"),
            _ => value,
        };
        Self { name: name.into(), keeps: keeps != (sign == Some('!')), values: values.map(value).collect() }
    }

    pub(crate) fn option(&self) -> &'static str {
        if self.keeps { "where" } else { "unless" }
    }

    /// Why something goes, as "`site` is pond".
    pub(crate) fn reason(&self) -> String {
        let in_words = |value: &String| match value.split_once("..").map(|(low, high)| (low.trim(), high.trim())) {
            Some((low, "")) => format!("at least {low}"),
            Some(("", high)) => format!("at most {high}"),
            Some((low, high)) => format!("{low} to {high}"),
            None => value.clone(),
        };
        let values = Vec::from_iter(self.values.iter().map(in_words));
        format!("`{}` is {}{}", self.name, if self.keeps { "not " } else { "" }, in_series(&values, "or"))
    }

    /// A number without a unit is in that of the column.
    fn in_unit(&self, unit: &str) -> Result<Wanted> {
        let number = |text: &str| {
            let quantity = Quantity::parse(text)?;
            // A heading's unit may be in any letter case.
            let by_heading =
                |error| heading_conversion(unit, &quantity.unit).map(|own| quantity.value / own.factor).or(Err(error));
            if quantity.unit.is_empty() {
                Ok(quantity.value)
            } else {
                quantity.to(unit).map(|own| own.value).or_else(by_heading)
            }
        };
        let limit = |text: &str, open: f64| if text.trim().is_empty() { Ok(open) } else { number(text) };
        let range = |value: &String| match value.split_once("..") {
            Some((low, high)) => {
                Some(limit(low, f64::NEG_INFINITY).and_then(|low| Ok([low, limit(high, f64::INFINITY)?])))
            }
            None => number(value).ok().map(|number| Ok([number; 2])),
        };
        let ranges = self.values.iter().filter_map(range).collect::<Result<Vec<_>>>().and_then(|ranges| {
            let is_reversed = ranges.iter().any(|[low, high]| low > high);
            if is_reversed { Err(Error::new("the first limit must be below the second")) } else { Ok(ranges) }
        });
        let ranges = ranges.map_err(|error| error.about(&format!("`{}.{}`", self.option(), self.name)))?;
        Ok(Wanted { labels: self.values.iter().map(|value| label_key(value)).collect(), ranges })
    }

    /// By row, whether the column has one of the values.
    pub(super) fn matches(&self, column: &ColumnView) -> Result<Vec<bool>> {
        column.sound()?;
        let wanted =
            self.in_unit(column.unit.as_deref().unwrap_or_default()).map_err(|error| error.at(&column.place()))?;
        let cells = column.cells();
        Ok(cells.numbers.iter().enumerate().map(|(row, number)| wanted.has(cells.word(row), *number)).collect())
    }

    /// Whether a record's label is one of the values. `unit` is that of its heading, if the label has none.
    pub(crate) fn matches_label(&self, label: &str, unit: Option<&str>) -> Result<bool> {
        let is_number = |quantity: &Quantity| quantity.unit.is_empty() || is_unit(&quantity.unit);
        let Some(quantity) = Quantity::parse(label).ok().filter(is_number) else {
            return Ok(self.values.iter().any(|value| label_key(value) == label_key(label)));
        };
        let unit = unit.filter(|_| quantity.unit.is_empty()).unwrap_or(&quantity.unit);
        Ok(self.in_unit(unit)?.has(Some(label), quantity.value))
    }
}
