//! The fixed terms of a linear model as the columns of X, and what is asked of a model as combinations of those columns.
//!
//! A term's columns are products, with one part for each of its predictors. So are the things that are asked: a mean, a
//! slope, a coefficient or a contrast is one set of [`Weights`] for each predictor. That makes them independent of how
//! the columns are centred and scaled for the fit.

use crate::statistics::{mean, root_mean_square};
use nalgebra::DVector;

#[derive(Clone)]
pub(crate) enum Predictor {
    Covariate(Vec<f64>),
    /// Each row's level, from 0, which is the reference.
    Factor {
        levels: usize,
        codes: Vec<u32>,
    },
}

/// How a combination weighs one predictor.
#[derive(Clone)]
pub(crate) enum Weights {
    /// Of a factor's levels.
    Levels(Vec<f64>),
    /// A covariate's value.
    At(f64),
    /// The derivative by a covariate.
    Slope,
}

impl Weights {
    pub(crate) fn level(levels: usize, level: usize) -> Self {
        Self::Levels((0..levels).map(|own| f64::from(own == level)).collect())
    }

    /// What it makes of a column that does not depend on its predictor.
    fn of_constant(&self) -> f64 {
        match self {
            Self::Levels(weights) => weights.iter().sum(),
            Self::At(_) => 1.0,
            Self::Slope => 0.0,
        }
    }
}

/// One predictor in one term.
#[derive(Clone, Copy)]
struct Part {
    predictor: usize,
    /// A factor has a column for each level from this one on: from 1 if other terms stand for the reference level.
    first_level: usize,
    columns: usize,
}

struct Term {
    parts: Vec<Part>,
    first_column: usize,
    columns: usize,
}

impl Term {
    /// By part, the level that one of its columns is for. The first part changes fastest.
    fn levels(&self, mut column: usize) -> impl Iterator<Item = (Part, usize)> {
        self.parts.iter().map(move |&part| {
            let level = part.first_level + column % part.columns;
            column /= part.columns;
            (part, level)
        })
    }
}

/// One of the model's coefficients as R gives them: uncentred, and against the reference levels.
pub(crate) struct Coefficient {
    /// Its predictors, each factor with its level. The intercept has none.
    pub(crate) parts: Vec<(usize, Option<usize>)>,
    pub(crate) combination: DVector<f64>,
}

pub(crate) struct Design {
    pub(crate) predictors: Vec<Predictor>,
    /// The first is the intercept.
    terms: Vec<Term>,
    /// By predictor, what is taken off a covariate for the fit, and what it is then divided by.
    scalings: Vec<(f64, f64)>,
    /// The covariates at whose 0 the model makes its lines meet.
    pub(crate) anchored: Vec<usize>,
    pub(super) rows: usize,
}

impl Design {
    /// Each term lists its predictors. There is always an intercept.
    pub(crate) fn new(rows: usize, predictors: Vec<Predictor>, terms: &[Vec<usize>]) -> Self {
        let has_margin = |term: &[usize], left_out: usize| {
            let is_margin = |other: &Vec<usize>| {
                other.len() + 1 == term.len() && other.iter().all(|own| *own != left_out && term.contains(own))
            };
            term.len() == 1 || terms.iter().any(is_margin)
        };
        let mut all = vec![Term { parts: Vec::new(), first_column: 0, columns: 1 }];
        for term in terms {
            let part = |&predictor: &usize| match predictors[predictor] {
                Predictor::Covariate(_) => Part { predictor, first_level: 0, columns: 1 },
                Predictor::Factor { levels, .. } => {
                    let first_level = usize::from(has_margin(term, predictor));
                    Part { predictor, first_level, columns: levels - first_level }
                }
            };
            let parts = Vec::from_iter(term.iter().map(part));
            let columns = parts.iter().fold(1, |columns: usize, part| columns.saturating_mul(part.columns));
            let first_column = all.last().map_or(0, |last| last.first_column.saturating_add(last.columns));
            all.push(Term { parts, first_column, columns });
        }
        // The lines of `x + x:g` must meet at x = 0, and would be another model if x were centred.
        let is_anchored = |&index: &usize| {
            matches!(predictors[index], Predictor::Covariate(_))
                && terms.iter().any(|term| term.contains(&index) && !has_margin(term, index))
        };
        let anchored = Vec::from_iter((0..predictors.len()).filter(is_anchored));
        let scaling = |(index, predictor): (usize, &Predictor)| {
            let Predictor::Covariate(values) = predictor else { return (0.0, 1.0) };
            let centre = if anchored.contains(&index) { 0.0 } else { mean(values) };
            let size = root_mean_square(&Vec::from_iter(values.iter().map(|value| value - centre)));
            (centre, if size > 0.0 { size } else { 1.0 })
        };
        Self { scalings: predictors.iter().enumerate().map(scaling).collect(), predictors, terms: all, anchored, rows }
    }

    /// Without the intercept.
    pub(super) fn terms(&self) -> usize {
        self.terms.len() - 1
    }

    pub(super) fn columns(&self) -> usize {
        self.terms.last().map_or(0, |last| last.first_column.saturating_add(last.columns))
    }

    /// The factors of a term that has a column for each of their levels, since the term without them is missing. It then
    /// stands for effects within those levels, and not for their differences.
    pub(crate) fn nesting(&self, term: usize) -> Vec<usize> {
        let is_factor = |part: &&Part| matches!(self.predictors[part.predictor], Predictor::Factor { .. });
        self.terms[term + 1]
            .parts
            .iter()
            .filter(is_factor)
            .filter(|part| part.first_level == 0)
            .map(|part| part.predictor)
            .collect()
    }

    /// A row's cells that need not be 0, at most one for each term, in the order of their columns.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        self.terms.iter().filter_map(move |term| {
            let (mut column, mut stride, mut cell) = (term.first_column, 1, 1.0);
            for part in &term.parts {
                let (centre, size) = self.scalings[part.predictor];
                match &self.predictors[part.predictor] {
                    Predictor::Covariate(values) => cell *= (values[row] - centre) / size,
                    Predictor::Factor { codes, .. } => {
                        column += stride * (codes[row] as usize).checked_sub(part.first_level)?
                    }
                }
                stride *= part.columns;
            }
            Some((column, cell))
        })
    }

    /// Every level weighed equally, and every covariate at its mean.
    pub(crate) fn at_means(&self) -> Vec<Weights> {
        let weights = |predictor: &Predictor| match predictor {
            Predictor::Covariate(values) => Weights::At(mean(values)),
            Predictor::Factor { levels, .. } => Weights::Levels(vec![1.0 / *levels as f64; *levels]),
        };
        self.predictors.iter().map(weights).collect()
    }

    /// The l for which lᵀβ is what the weights ask for.
    pub(crate) fn combination(&self, weights: &[Weights]) -> DVector<f64> {
        let of_term = |term: &Term| {
            let is_absent = |(predictor, _): &(usize, _)| term.parts.iter().all(|part| part.predictor != *predictor);
            let absent: f64 = weights.iter().enumerate().filter(is_absent).map(|(_, own)| own.of_constant()).product();
            let of_part = |(part, level): (Part, usize)| {
                let (centre, size) = self.scalings[part.predictor];
                match &weights[part.predictor] {
                    Weights::Levels(weights) => weights[level],
                    Weights::At(value) => (value - centre) / size,
                    Weights::Slope => size.recip(),
                }
            };
            Vec::from_iter((0..term.columns).map(|column| absent * term.levels(column).map(of_part).product::<f64>()))
        };
        DVector::from_vec(self.terms.iter().flat_map(of_term).collect())
    }

    /// For each of a term's columns, `others` with the weights of its own predictors replaced. A factor that is coded
    /// against the reference is weighed by `contrast`, from the number of its levels and the column's level.
    fn for_columns(
        &self,
        term: &Term,
        others: &[Weights],
        contrast: fn(usize, usize) -> Vec<f64>,
    ) -> Vec<DVector<f64>> {
        let of_column = |column: usize| {
            let mut weights = others.to_vec();
            for (part, level) in term.levels(column) {
                weights[part.predictor] = match self.predictors[part.predictor] {
                    Predictor::Covariate(_) => Weights::Slope,
                    Predictor::Factor { levels, .. } if part.first_level == 0 => Weights::level(levels, level),
                    Predictor::Factor { levels, .. } => Weights::Levels(contrast(levels, level)),
                };
            }
            self.combination(&weights)
        };
        (0..term.columns).map(of_column).collect()
    }

    pub(crate) fn coefficients(&self) -> Vec<Coefficient> {
        let origin = Vec::from_iter(self.predictors.iter().map(|predictor| match predictor {
            Predictor::Covariate(_) => Weights::At(0.0),
            Predictor::Factor { levels, .. } => Weights::level(*levels, 0),
        }));
        let against_reference =
            |levels, level| (0..levels).map(|own| f64::from(own == level) - f64::from(own == 0)).collect();
        let mut all = Vec::new();
        for term in &self.terms {
            for (column, combination) in self.for_columns(term, &origin, against_reference).into_iter().enumerate() {
                let part = |(part, level): (Part, usize)| {
                    (
                        part.predictor,
                        matches!(self.predictors[part.predictor], Predictor::Factor { .. }).then_some(level),
                    )
                };
                all.push(Coefficient { parts: term.levels(column).map(part).collect(), combination });
            }
        }
        all
    }

    /// A term's hypothesis of type 3. The contrasts are Helmert's, of unit length, so the order of the levels does not matter.
    pub(super) fn marginal_contrasts(&self, term: usize) -> Vec<DVector<f64>> {
        let helmert = |levels, level: usize| {
            let weight = |own: usize| if own == level { level as f64 } else { -f64::from(own < level) };
            (0..levels).map(|own| weight(own) / ((level * (level + 1)) as f64).sqrt()).collect()
        };
        self.for_columns(&self.terms[term + 1], &self.at_means(), helmert)
    }

    /// The columns of all terms that do not contain this one, and its own.
    pub(super) fn others_and_own(&self, term: usize) -> [Vec<usize>; 2] {
        let (own, columns) = (&self.terms[term + 1], |term: &Term| term.first_column..term.first_column + term.columns);
        let contains = |other: &&Term| {
            own.parts.iter().all(|part| other.parts.iter().any(|theirs| theirs.predictor == part.predictor))
        };
        [self.terms.iter().filter(|other| !contains(other)).flat_map(columns).collect(), columns(own).collect()]
    }
}
