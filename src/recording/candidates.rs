//! Chooses among the columns whose names or units allow a role.

use super::column::ColumnView;
use super::part::Part;
use crate::error::{Error, Result};
use crate::ingest::vocabulary::{self, Certainty};
use crate::ingest::{Column, axes};
use crate::remedy::Remedy;
use crate::role::{self, Role};
use crate::text::list;
use crate::warning::{Code, Warning};

/// A column with how well its name suits: the lower, the better.
type Candidate = ((Certainty, usize), ColumnView);

/// A material's own property may well be level, as an oil's viscosity is.
const MAY_BE_LEVEL: [Role; 3] = [role::VISCOSITY, role::STORAGE_MODULUS, role::LOSS_MODULUS];
/// These count from any zero, and a record is nothing unless they change.
const SIGNALS: [Role; 4] = [role::TIME, role::DISPLACEMENT, role::X, role::FORCE];

/// A unit alone gives a role only beside one of these, since other tables use the same units for other things.
fn company(role: Role) -> &'static [Role] {
    match role {
        role::FORCE => &[role::TIME, role::DISPLACEMENT],
        role::SHEAR_RATE => &[role::VISCOSITY, role::STRESS],
        role::STRESS => &[role::SHEAR_RATE, role::STRAIN],
        role::STRAIN => &[role::STRESS, role::STORAGE_MODULUS],
        role::TORQUE => &[role::SHEAR_RATE, role::FREQUENCY],
        role::FREQUENCY => &[role::STORAGE_MODULUS, role::LOSS_MODULUS],
        _ => &[],
    }
}

impl Part {
    /// The columns whose names suggest the role.
    pub(super) fn named_for(&self, role: Role) -> impl Iterator<Item = Candidate> {
        let ranks = self.table.columns.iter().map(move |column| column.heading.rank(role));
        let ranked = ranks.enumerate().filter_map(|(index, rank)| Some((rank?, ColumnView::new(&self.table, index))));
        ranked.filter(move |(_, chosen)| !chosen.is_empty() && (role.unit.is_none() || !chosen.is_text()))
    }

    /// Whether it changes as a measurement does. From trial to trial, a time only scatters.
    fn varies(&self, column: &ColumnView) -> bool {
        if self.options.splitting.is_by_group { !column.is_constant() } else { !column.is_idle() }
    }

    /// The one column that has the role's dimension and varies, unless its name says that it is something else.
    fn by_unit(&self, role: Role) -> Option<ColumnView> {
        let is_claimed = |role: &Role| self.table.columns.iter().any(|column| column.heading.claims(*role));
        if !is_claimed(&role) || !(company(role).is_empty() || company(role).iter().any(is_claimed)) {
            return None;
        }
        let has_dimension = |column: &ColumnView| column.unit.is_some() && column.conversion(role).is_ok();
        let alike = Vec::from_iter(self.columns().filter(|column| has_dimension(column) && column.holds_numbers()));
        let mut varying = Vec::from_iter(alike.iter().filter(|column| self.varies(column)));
        if varying.is_empty() && MAY_BE_LEVEL.contains(&role) {
            varying.extend(&alike);
        }
        let is_open =
            |column: &ColumnView| column.cells().heading.claims(role) && column.cells().heading.rank(role).is_none();
        one_quantity(&varying, role).filter(|column| is_open(column)).cloned()
    }

    /// The columns whose names and units both allow the role.
    fn candidates(&self, role: Role) -> Result<Vec<Candidate>> {
        let calibrated = |(rank, column)| Ok((rank, self.calibrated(column, role.name)?));
        let (sound, faults): (Vec<Result<Candidate>>, _) =
            self.named_for(role).map(calibrated).partition(Result::is_ok);
        let mut candidates: Vec<_> =
            if sound.is_empty() { faults } else { sound }.into_iter().collect::<Result<_>>()?;
        // In a table of trials, `Bite force` and `Jump distance` are no signals.
        let is_signal = |(certainty, _), column: &ColumnView| {
            certainty < Certainty::Mentioned || !SIGNALS.contains(&role) || self.varies(column)
        };
        candidates.retain(|(rank, column)| column.may_be(role) && is_signal(*rank, column));
        let is_setting = |(_, column): &Candidate| SIGNALS.contains(&role) && column.is_constant();
        if candidates.iter().all(is_setting) {
            candidates
                .extend(self.by_unit(role).map(|column| calibrated(((Certainty::ByUnit, 0), column))).transpose()?);
        }
        if candidates.iter().any(is_setting) && candidates.iter().any(|(_, column)| !column.is_idle()) {
            candidates.retain(|candidate| !is_setting(candidate));
        }
        // A deflection that was given as the force is not the displacement too.
        let others = role::ALL.into_iter().filter(|other| {
            !role::COORDINATES.contains(other) && other.unit.zip(role.unit).is_some_and(|(a, b)| a != b)
        });
        // True stresses and strains are worked out from the nominal ones.
        if [role::STRESS, role::STRAIN].contains(&role) && candidates.iter().any(|(_, column)| column.is_nominal()) {
            candidates.retain(|(_, column)| column.is_nominal());
        }
        let taken = others.filter(|_| !candidates.is_empty()).filter_map(|other| self.given(other.name).ok()?);
        let taken = Vec::from_iter(taken);
        candidates.retain(|(_, column)| !taken.contains(column));
        Ok(candidates)
    }

    /// The column with the best name. It is an error if others are named as well, and differ.
    pub(super) fn likeliest(&self, role: Role) -> Result<Option<ColumnView>> {
        let all = self.candidates(role)?;
        let standing = |(rank, column): &Candidate| (*rank, column.unit.is_none());
        let least = all.iter().map(standing).min();
        let mut best = Vec::from_iter(all.iter().filter(|own| Some(standing(own)) == least).map(|(_, column)| column));
        let has_usual_case = |column: &ColumnView| vocabulary::CASED.contains(&(role, column.name()));
        if best.iter().any(|column| has_usual_case(column)) {
            best.retain(|column| has_usual_case(column) || column.name().len() > 1);
        }
        if best.len() > 1 && !MAY_BE_LEVEL.contains(&role) && best.iter().any(|column| !column.is_idle()) {
            best.retain(|column| !column.is_idle());
        }
        let Some(chosen) = one_quantity(&best, role) else {
            let names = list(best.iter().map(|column| column.title()));
            let error = Error::new(format!("several columns could be the {}, and they differ: {names}", role.name))
                .advice("Choose one in `columns`, by its name or its number from 1.")
                .remedy(Remedy::ask(&format!("columns.{}", role.name), "NAME"));
            return if best.is_empty() { Ok(None) } else { Err(error.at(&self.place())) };
        };
        if chosen.conversion(role).is_ok() || role.unit.is_none() {
            return Ok(Some(chosen.clone()));
        }
        // The same readings may stand beside it with their unit.
        let mut others = all.iter().map(|(_, column)| column.clone()).chain(self.by_unit(role));
        let with_unit = others.find(|other| other.conversion(role).is_ok() && chosen.factor_to(other).is_some());
        self.calibrated(with_unit.unwrap_or(chosen.clone()), role.name).map(Some)
    }

    /// Whether its rows are samples of something that changes, and not trials.
    pub(crate) fn is_sampled(&self) -> bool {
        /// Fewer times may be in order by chance.
        const LEAST_ROWS: usize = 10;
        let measured = [
            role::FORCE,
            role::STRESS,
            role::TORQUE,
            role::SHEAR_RATE,
            role::STORAGE_MODULUS,
            role::RELAXATION_MODULUS,
            role::COMPLIANCE,
            role::X,
        ];
        let is_measured =
            |role: Role| self.named_for(role).any(|(_, own)| own.may_be(role) && own.cells().heading.is_measurement());
        let has_clock = self.require(role::TIME).is_ok_and(|clock| {
            let follows = |column: ColumnView| {
                column != clock && column.unit.is_some() && column.holds_numbers() && !column.is_idle()
            };
            self.rows() >= LEAST_ROWS && !clock.is_idle() && self.columns().any(follows)
        });
        has_clock
            || measured.into_iter().any(|role| is_measured(role) || self.is_given(role))
            || axes(&self.table).iter().any(Option::is_some)
    }

    /// Says which of these channels were found by their units alone.
    pub(super) fn taken_by_unit<'a>(&self, channels: impl Iterator<Item = &'a str>) -> Vec<Warning> {
        let roles = channels.filter_map(|name| role::ALL.into_iter().find(|role| role.name == name));
        let is_open = |role: &Role| {
            let is_unnamed = |column: &Column| column.heading.claims(*role) && column.heading.rank(*role).is_none();
            !self.is_given(role) && !role::COORDINATES.contains(role) && self.table.columns.iter().any(is_unnamed)
        };
        let note = |role: Role| {
            let column = self.likeliest(role).ok()?.filter(|column| column.cells().heading.rank(role).is_none())?;
            let finding = format!("`{}` is taken as the {}, by its unit", column.title(), role.spoken());
            Some(Warning::note(Code::Method, finding).remedy(Remedy::ask(&format!("columns.{}", role.name), "NAME")))
        };
        roles.filter(is_open).filter_map(note).collect()
    }
}

/// One of the columns, if all hold the same quantity. Of signals with different zeros, it is the one that starts nearest to
/// its own, as a tared force does.
fn one_quantity<'a>(columns: &[&'a ColumnView], role: Role) -> Option<&'a ColumnView> {
    /// A unit's factor is known to this share from rounded numbers.
    const ROUNDING: f64 = 0.005;
    let (first, others) = columns.split_first()?;
    if others.iter().all(|other| first.agrees_with(other, role)) {
        return Some(first);
    }
    let factor = |column: &ColumnView| Some(column.conversion(role).ok()?.factor);
    let is_shifted = |other: &ColumnView| {
        let ratio = first.factor_to(other)? * factor(other)? / factor(first)?;
        // A position may fall as the depth grows.
        Some((if role == role::DISPLACEMENT { ratio.abs() } else { ratio } - 1.0).abs() < ROUNDING)
    };
    let start = |column: &ColumnView| {
        column
            .cells()
            .numbers
            .iter()
            .find(|number| number.is_finite())
            .zip(factor(column))
            .map_or(0.0, |(a, b)| (a * b).abs())
    };
    let are_shifted = SIGNALS.contains(&role) && others.iter().all(|other| is_shifted(other) == Some(true));
    columns.iter().copied().min_by(|a, b| start(a).total_cmp(&start(b))).filter(|_| are_shifted)
}
