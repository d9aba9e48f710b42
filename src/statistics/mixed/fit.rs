//! Fits a model's variances, and with them its fixed effects.

use super::blocks::{Blocks, Covariance, RandomTerm};
use super::criterion::{Criterion, Method, Search, Variances, along};
use super::design::Design;
use super::failure::Failure;
use super::information::Information;
use super::span::Span;
use crate::statistics::{mean, root_mean_square, spread};
use nalgebra::{DMatrix, DVector};

/// The work grows as the cube of their number, and this many take some seconds.
pub(crate) const MOST_COEFFICIENTS: usize = 300;
/// Multiplications for one value of the criterion. Two crossed terms of 800 levels each take about so many, and their
/// model half a minute.
const MOST_WORK: usize = 400_000_000;
/// Residuals below this share of the response's spread are rounding.
const EXACT: f64 = 1e-10;
/// Effects that are this many times σ² leave the rows no scatter of their own that the sums could still tell from rounding.
const MOST_RELATIVE: f64 = 1e11;
/// A variance below this share of σ² is 0. It is lme4's limit.
const LEAST_RELATIVE: f64 = 1e-8;
/// The search's last step gains less than this in the criterion, and leaves a variance right to about six digits.
const TOLERANCE: f64 = 1e-8;
/// Few rows can give the criterion a second minimum, so up to this many the search is made from several starts.
const FEW_ROWS: usize = 2000;
const STARTS: [Covariance<f64>; 4] = [[1.0, 0.0, 0.25], [0.01, 0.0, 0.01], [25.0, 20.0, 25.0], [25.0, -20.0, 25.0]];

/// The fit works on the least-squares residuals, at unit size, so neither the response's unit nor its level costs digits.
pub(crate) struct Fit<'a> {
    pub(crate) design: &'a Design,
    pub(crate) random: &'a [RandomTerm],
    pub(super) span: Span,
    blocks: Blocks,
    slopes: Vec<bool>,
    method: Method,
    /// The size of those residuals.
    pub(super) size: f64,
    pub(super) variances: Variances,
    pub(super) least: f64,
    /// Of the kept columns, in the response's unit.
    pub(super) effects: DVector<f64>,
    /// Their covariance, in units of `size`².
    pub(super) covariance: DMatrix<f64>,
    /// By row, what the fixed terms give, and what the random ones add.
    pub(crate) fixed_part: Vec<f64>,
    pub(crate) random_part: Vec<f64>,
    /// By random term, whether it has a variance of 0 or a correlation of ±1.
    pub(crate) singular: Vec<bool>,
}

/// With what is within rounding of a variance of 0, or a correlation of ±1, put there. `None` if nothing is.
fn on_boundary([first, both, second]: Covariance<f64>, has_slope: bool) -> Option<Covariance<f64>> {
    let (trace, area) = (first + second, first * second - both * both);
    if trace < LEAST_RELATIVE {
        return Some([0.0; 3]);
    }
    (has_slope && area < LEAST_RELATIVE * trace).then(|| [first, (first * second).sqrt().copysign(both), second])
}

impl<'a> Fit<'a> {
    pub(crate) fn new(
        design: &'a Design,
        random: &'a [RandomTerm],
        response: &[f64],
        method: Method,
    ) -> Result<Self, Failure> {
        Self::by(design, random, response, method, |criterion| check(criterion).and_then(|()| best(criterion, None)))
    }

    /// A model with one more term or slope, from this one's variances. Its AIC is right even if the rows cannot fix its
    /// own, but anything else needs it [`Self::checked`].
    pub(crate) fn extended<'b>(
        &self,
        design: &'b Design,
        random: &'b [RandomTerm],
        response: &[f64],
    ) -> Result<Fit<'b>, Failure> {
        let mut start = self.variances.clone();
        start.relative.resize(random.len(), [0.0; 3]);
        Fit::by(design, random, response, self.method, |criterion| best(criterion, Some(start)))
    }

    pub(crate) fn checked(self) -> Result<Self, Failure> {
        check(self.criterion()).map(|()| self)
    }

    fn by(
        design: &'a Design,
        random: &'a [RandomTerm],
        response: &[f64],
        method: Method,
        search: impl FnOnce(Criterion) -> Result<(Variances, f64), Failure>,
    ) -> Result<Self, Failure> {
        if design.columns() > MOST_COEFFICIENTS {
            return Err(Failure::TooManyCoefficients);
        }
        let (span, rows) = (Span::of(design), response.len());
        let count = Some(span.kept.len()).filter(|count| *count < rows).ok_or(Failure::NoFreedom)?;
        let places = Vec::from_iter((0..design.columns()).map(|column| span.kept.binary_search(&column).ok()));
        let cells = |row: usize| design.row(row).filter_map(|(column, cell)| Some((places[column]?, cell)));
        let fitted = |effects: &DVector<f64>| {
            Vec::from_iter((0..rows).map(|row| cells(row).map(|(column, cell)| cell * effects[column]).sum::<f64>()))
        };

        let (level, mut products) = (mean(response), DVector::zeros(count));
        for (row, own) in response.iter().enumerate() {
            cells(row).for_each(|(column, cell)| products[column] += cell * (own - level));
        }
        let mut effects = span.least_squares(products);
        let residuals = Vec::from_iter(response.iter().zip(fitted(&effects)).map(|(own, fitted)| own - level - fitted));
        let size = root_mean_square(&residuals);
        if size <= EXACT * spread(response).max(1e-3 * level.abs()) {
            return Err(Failure::ExactlyFixed);
        }

        let with_response = |row: usize| cells(row).chain([(count, residuals[row] / size)]);
        let blocks =
            Blocks::new(random, (rows, count + 1), with_response, MOST_WORK).ok_or(Failure::TooManyCrossings)?;
        let slopes = Vec::from_iter(random.iter().map(|term| term.slope.is_some()));
        let method = if random.is_empty() { Method::Restricted } else { method };
        let (mut variances, least) = search(Criterion { blocks: &blocks, slopes: &slopes, rows, method })?;
        let snap = |(own, &has_slope): (&mut Covariance<f64>, &bool)| {
            on_boundary(*own, has_slope).map(|on| *own = on).is_some()
        };
        let singular = variances.relative.iter_mut().zip(&slopes).map(snap).collect();

        let reduced = blocks.reduce(&variances.relative);
        let inverse = reduced.of_fixed(|own| *own).cholesky().ok_or(Failure::Unconverged)?.inverse();
        let change = &inverse * DVector::from_fn(count, |column, _| reduced.products[column][count - column]);
        let random_part =
            blocks.predicted(random, &reduced, change.as_slice(), rows).iter().map(|own| size * own).collect();
        effects += size * change;
        effects[0] += level;
        let (fixed_part, covariance) = (fitted(&effects), inverse * variances.residual);
        Ok(Self {
            design,
            random,
            span,
            blocks,
            slopes,
            method,
            size,
            variances,
            least,
            effects,
            covariance,
            fixed_part,
            random_part,
            singular,
        })
    }

    pub(super) fn criterion(&self) -> Criterion<'_> {
        Criterion { blocks: &self.blocks, slopes: &self.slopes, rows: self.design.rows, method: self.method }
    }

    /// Whether some cell is empty, or some term repeats what others say.
    pub(crate) fn is_aliased(&self) -> bool {
        !self.span.is_full()
    }

    /// The fixed terms that have lost a column to that.
    pub(crate) fn aliased_terms(&self) -> impl Iterator<Item = usize> {
        let is_lost = |column: &usize| self.span.kept.binary_search(column).is_err();
        (0..self.design.terms()).filter(move |&term| {
            let [_, own] = self.design.others_and_own(term);
            own.iter().any(is_lost)
        })
    }

    pub(crate) fn residual_variance(&self) -> f64 {
        self.variances.residual * self.size * self.size
    }

    pub(crate) fn residual_freedom(&self) -> usize {
        self.design.rows - self.span.kept.len()
    }

    /// Less what all models with its rows and fixed terms share.
    pub(crate) fn aic(&self) -> f64 {
        self.least + 2.0 * self.slopes.iter().map(|&has_slope| if has_slope { 3.0 } else { 1.0 }).sum::<f64>()
    }

    /// Nakagawa's shares of the variance: that of the fixed terms, and that of all terms. A slope counts as in Johnson 2014.
    /// With no random term both are the R² of least squares.
    pub(crate) fn r_squared(&self) -> [f64; 2] {
        let (rows, residual) = (self.design.rows as f64, self.residual_variance());
        let residual =
            if self.random.is_empty() { residual * self.residual_freedom() as f64 / (rows - 1.0) } else { residual };
        let relative = self.variances.relative.iter().map(|[first, _, second]| first + second * (rows - 1.0) / rows);
        let (fixed, random) = (spread(&self.fixed_part).powi(2), residual * relative.sum::<f64>());
        [fixed, fixed + random].map(|explained| explained / (fixed + random + residual))
    }

    /// The vectors that give a term's intercept at x = 0, and its slope in x, from those of the scaled x.
    pub(super) fn directions(&self, term: usize) -> [[f64; 2]; 2] {
        let (centre, size) = self.random[term].scaling();
        [[1.0, -centre / size], [0.0, size.recip()]]
    }

    /// Of a term's slope with its intercept. NaN if either does not vary.
    pub(crate) fn correlation(&self, term: usize) -> f64 {
        let (own @ [_, both, second], [intercept, _]) = (self.variances.relative[term], self.directions(term));
        ((both + intercept[1] * second) / (along(own, intercept) * second).sqrt()).clamp(-1.0, 1.0)
    }
}

/// With each term's Γ alike.
fn uniform(criterion: Criterion, [first, both, second]: Covariance<f64>) -> Variances {
    let of_term = |&has_slope: &bool| if has_slope { [first, both, second] } else { [first, 0.0, 0.0] };
    Variances { residual: 1.0, relative: criterion.slopes.iter().map(of_term).collect() }
}

/// Fails if the criterion has no one minimum.
fn check(criterion: Criterion) -> Result<(), Failure> {
    let restricted = Criterion { method: Method::Restricted, ..criterion };
    Information::at(restricted, &uniform(criterion, STARTS[0])).check()?;
    let squares =
        |own: f64| criterion.parts(criterion.blocks.reduce(&uniform(criterion, [own, 0.0, own]).relative)).squares;
    // If the levels account for every row, the squares fall for ever as the variances grow, and so does the criterion.
    if squares(MOST_RELATIVE) < 0.5 * squares(0.1 * MOST_RELATIVE) { Err(Failure::ExactWithinLevels) } else { Ok(()) }
}

fn best(criterion: Criterion, near: Option<Variances>) -> Result<(Variances, f64), Failure> {
    let starts = near.into_iter().chain(STARTS.map(|start| uniform(criterion, start)));
    let found = starts.filter_map(|start| Search { criterion, held: None }.from(&start, TOLERANCE));
    let lower = |(best, least), (own, reached): (Variances, f64)| {
        if reached < least - TOLERANCE { (own, reached) } else { (best, least) }
    };
    found.take(if criterion.rows <= FEW_ROWS { usize::MAX } else { 1 }).reduce(lower).ok_or(Failure::Unconverged)
}
