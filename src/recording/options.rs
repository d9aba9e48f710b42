//! All that the user and the kind can say about how a file's tables are read.

use super::filters::Filter;
use super::marks::LineMark;
use crate::role::{Role, TIME};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReadingOptions {
    /// `table`.
    pub(crate) tables: Option<Vec<String>>,
    pub(crate) splitting: Splitting,
    /// `where` and `unless`.
    pub(crate) filters: Vec<Filter>,
    /// Role to column name or number, perhaps with a unit in brackets.
    pub(crate) columns: Vec<(String, String)>,
    pub(crate) marks: Vec<LineMark>,
    pub(crate) gains: Vec<Gain>,
    /// In m/N.
    pub(crate) frame_compliance: Option<f64>,
    /// In N/m.
    pub(crate) spring_constant: Option<f64>,
    /// The sign of the force in tension.
    pub(crate) tension: Option<f64>,
    pub(crate) fixture: Option<Fixture>,
    /// In Hz.
    pub(crate) frame_rate: Option<f64>,
    /// Metres per unit of a track's coordinates.
    pub(crate) scale: Option<f64>,
    pub(crate) tracking: Tracking,
    pub(crate) finds_phases: bool,
}

/// How a track's points are prepared.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tracking {
    pub(crate) derived: Vec<Derivation>,
    pub(crate) min_likelihood: f64,
    pub(crate) max_gap: usize,
    /// Whether what looks like a tracker's slip or leap is taken for motion.
    pub(crate) keeps_jumps: bool,
    /// The shortest rest between movements, in seconds.
    pub(crate) min_pause: Option<f64>,
    /// For `inspect`: whose movements it shows, and the speed above which they count, in m/s.
    pub(crate) point: Option<String>,
    pub(crate) threshold: Option<f64>,
}

/// An entry of `derive`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Derivation {
    pub(crate) name: String,
    pub(crate) formula: String,
}

/// How the sample was loaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fixture {
    Probe,
    Shear,
}

/// A factor from a column's own unit, as typed: 12.5 and `mN/V`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gain {
    pub(crate) role: String,
    pub(crate) factor: f64,
    pub(crate) unit: String,
}

/// Which columns part a table's rows into records.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Splitting {
    /// `split_by`.
    pub(crate) column: Option<String>,
    /// Without that, the role whose column does, and which of its labels are wanted.
    pub(crate) role: Option<Role>,
    pub(crate) picked: Vec<String>,
    pub(crate) labels: Vec<WantedLabel>,
    pub(crate) carried: Vec<Carried>,
    /// Whether a record is a whole group of specimens, and so is known by its label even if there is no other.
    pub(crate) is_by_group: bool,
    /// Whether a column of names parts a table unasked.
    pub(crate) is_by_names: bool,
    /// Whether each row is a record, so that nothing is split.
    pub(crate) is_by_row: bool,
}

/// A label that makes groups or specimens, and may be a column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WantedLabel {
    pub(crate) option: &'static str,
    pub(crate) name: String,
    /// Whether it can be nothing but a column.
    pub(crate) is_required: bool,
    pub(crate) splits: bool,
}

/// A further column of labels that may have been typed only where they change.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Carried {
    /// Its own, or one that `columns` gives it.
    pub(crate) name: String,
    /// Whether numbers in it would be measurements, of which an empty cell has none.
    pub(crate) is_only_text: bool,
}

impl ReadingOptions {
    /// Whether both give a recording the same rows and phases. Those do not depend on the size of any factor but the clock's.
    pub(crate) fn cut_alike(&self, other: &Self) -> bool {
        let signs = |options: &Self| {
            Vec::from_iter(options.gains.iter().map(|gain| {
                (gain.role.clone(), if gain.role == TIME.name { gain.factor } else { gain.factor.signum() })
            }))
        };
        let gives_way = |options: &Self| [options.spring_constant, options.frame_compliance].map(|own| own.is_some());
        (&self.columns, &self.marks, self.tension) == (&other.columns, &other.marks, other.tension)
            && (signs(self), gives_way(self)) == (signs(other), gives_way(other))
    }
}
