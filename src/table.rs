//! A table in memory, as a program gives one to a study or gets one from its results.

/// Columns under headings such as `"shear rate [1/s]"`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<(String, Cells)>,
}

/// What a column holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cells {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// Each is read as a typed cell would be. An empty one is missing.
    Texts(Vec<String>),
}

impl Cells {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}

impl Table {
    /// The headings with their cells, in order.
    pub fn columns(&self) -> &[(String, Cells)] {
        &self.columns
    }
}

impl<Heading: Into<String>> FromIterator<(Heading, Cells)> for Table {
    fn from_iter<Columns: IntoIterator<Item = (Heading, Cells)>>(columns: Columns) -> Self {
        Self { columns: columns.into_iter().map(|(heading, cells)| (heading.into(), cells)).collect() }
    }
}
