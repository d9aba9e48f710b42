//! Takes the random effects out of the products of [Z X y], one level at a time. The rows are read only once.
//!
//! With S the products under the levels so far, a level b with the relative covariance Γ = G/σ² changes them by
//! S ← S − S·b (I + Γ Sbb)⁻¹ Γ Sb·, and multiplies det V by det(I + Γ Sbb). That needs no root or inverse of Γ, so it and
//! its derivatives hold at a variance of 0 too. A level touches only the levels that share its rows. Terms with many
//! levels go first, so nested terms stay sparse, and crossed ones fill in only the smaller.

use crate::numerics::dual::Scalar;
use crate::statistics::{mean, spread};
use nalgebra::DMatrix;
use std::ops::Range;

/// An intercept for each level of a label, and perhaps a correlated slope.
#[derive(Clone)]
pub(crate) struct RandomTerm {
    pub(crate) levels: usize,
    /// Each row's level.
    pub(crate) codes: Vec<u32>,
    pub(crate) slope: Option<Vec<f64>>,
}

impl RandomTerm {
    pub(super) fn width(&self) -> usize {
        1 + usize::from(self.slope.is_some())
    }

    /// What is taken off the slope's covariate for the fit, and what it is then divided by.
    pub(super) fn scaling(&self) -> (f64, f64) {
        self.slope.as_ref().map_or((0.0, 1.0), |values| (mean(values), spread(values)))
    }
}

/// The variance of a term's intercept, its covariance with the slope, and the slope's variance.
pub(super) type Covariance<N> = [N; 3];

/// The columns of one level, or one column of [X y].
struct Block {
    /// `None` for one of [X y].
    term: Option<usize>,
    first: usize,
    width: usize,
    /// The columns that it touches: its own, and later ones.
    touched: Vec<u32>,
    /// Where its products with those start. A slope's follow the intercept's.
    start: usize,
    /// The earlier levels that touch it, each with its place among their columns.
    earlier: Vec<(u32, u32)>,
}

impl Block {
    fn cells(&self, column: usize) -> Range<usize> {
        let start = self.start + column * self.touched.len();
        start..start + self.touched.len()
    }
}

pub(super) struct Blocks {
    blocks: Vec<Block>,
    products: Vec<f64>,
    /// By term, the column of its first level.
    first_columns: Vec<usize>,
    /// How many columns Z has, and how many [X y] has.
    random: usize,
    fixed: usize,
}

/// What is left once the random effects are out, with V in units of σ².
pub(super) struct Reduced<N> {
    pub(super) log_determinant: N,
    /// [X y]ᵀ V⁻¹ [X y], by column, each from its diagonal down.
    pub(super) products: Vec<Vec<N>>,
    /// For each level, (I + Γ Sbb)⁻¹ Γ Sb·.
    weighted: Vec<N>,
}

impl<N> Reduced<N> {
    /// One part of each number of XᵀV⁻¹X.
    pub(super) fn of_fixed(&self, part: impl Fn(&N) -> f64) -> DMatrix<f64> {
        let size = self.products.len() - 1;
        DMatrix::from_fn(size, size, |row, column| part(&self.products[row.min(column)][row.abs_diff(column)]))
    }
}

impl Blocks {
    /// `row` gives a row's cells in the `fixed` columns of [X y], in order. `None` if a reduction would take more than
    /// `most_work` multiplications.
    pub(super) fn new<R: Iterator<Item = (usize, f64)>>(
        terms: &[RandomTerm],
        (rows, fixed): (usize, usize),
        row: impl Fn(usize) -> R,
        most_work: usize,
    ) -> Option<Self> {
        let mut order = Vec::from_iter(0..terms.len());
        order.sort_by_key(|&term| std::cmp::Reverse(terms[term].levels * terms[term].width()));
        let widths =
            order.iter().flat_map(|&term| (0..terms[term].levels).map(move |_| (Some(term), terms[term].width())));
        let (mut blocks, mut block_of, mut first_columns) = (Vec::new(), Vec::new(), vec![usize::MAX; terms.len()]);
        for (term, width) in widths.chain((0..fixed).map(|_| (None, 1))) {
            term.inspect(|&term| first_columns[term] = first_columns[term].min(block_of.len()));
            blocks.push(Block {
                term,
                first: block_of.len(),
                width,
                touched: Vec::new(),
                start: 0,
                earlier: Vec::new(),
            });
            block_of.resize(block_of.len() + width, blocks.len() - 1);
        }
        let (random, scalings) = (block_of.len() - fixed, Vec::from_iter(terms.iter().map(RandomTerm::scaling)));
        // All rows' cells, and by block the part of each of its rows that begins with it.
        let (mut cells, mut tails) = (Vec::<(u32, f64)>::new(), vec![Vec::new(); blocks.len()]);
        for index in 0..rows {
            let start = cells.len();
            for &term in &order {
                let (own, (centre, size)) = (&terms[term], scalings[term]);
                let column = (first_columns[term] + own.width() * own.codes[index] as usize) as u32;
                cells.push((column, 1.0));
                cells.extend(own.slope.as_ref().map(|values| (column + 1, (values[index] - centre) / size)));
            }
            cells.extend(row(index).map(|(column, cell)| ((random + column) as u32, cell)));
            for (place, (column, _)) in cells.iter().enumerate().skip(start) {
                let block = block_of[*column as usize];
                tails[block]
                    .extend((blocks[block].first == *column as usize).then_some(place as u32..cells.len() as u32));
            }
        }
        let mut all = Self { blocks, products: Vec::new(), first_columns, random, fixed };
        let tails = |block: usize| tails[block].iter().map(|tail| &cells[tail.start as usize..tail.end as usize]);
        all.connect(&block_of, &tails, most_work)?;
        all.multiply(&tails);
        Some(all)
    }

    /// Finds the columns that each block touches: those of its rows, and those of the levels that are next taken into it.
    fn connect<'a, T: Iterator<Item = &'a [(u32, f64)]>>(
        &mut self,
        block_of: &[usize],
        tails: &impl Fn(usize) -> T,
        most_work: usize,
    ) -> Option<()> {
        let (mut work, mut seen_by) = (self.fixed.pow(3) / 6, vec![usize::MAX; block_of.len()]);
        let mut inherited = vec![Vec::new(); self.blocks.len()];
        for index in 0..self.blocks.len() {
            let Block { term, first, width, .. } = self.blocks[index];
            if term.is_none() {
                self.blocks[index].touched = (first as u32..block_of.len() as u32).collect();
                continue;
            }
            let own = (first..first + width).map(|column| column as u32);
            let all = own
                .chain(tails(index).flatten().map(|(column, _)| *column))
                .chain(std::mem::take(&mut inherited[index]));
            let mut touched =
                Vec::from_iter(all.filter(|&column| std::mem::replace(&mut seen_by[column as usize], index) != index));
            touched.sort_unstable();
            work = Some(work + width * touched.len().pow(2) / 2).filter(|work| *work <= most_work)?;
            for (place, &column) in touched.iter().enumerate().skip(width) {
                let later = &mut self.blocks[block_of[column as usize]];
                later.earlier.extend((later.first == column as usize).then_some((index as u32, place as u32)));
            }
            if let Some(&next) = touched.get(width).filter(|next| (**next as usize) < self.random) {
                inherited[block_of[next as usize]].extend(&touched[width..]);
            }
            self.blocks[index].touched = touched;
        }
        Some(())
    }

    fn multiply<'a, T: Iterator<Item = &'a [(u32, f64)]>>(&mut self, tails: &impl Fn(usize) -> T) {
        let mut sums = vec![0.0; self.random + self.fixed];
        for (index, block) in self.blocks.iter_mut().enumerate() {
            block.start = self.products.len();
            for column in 0..block.width {
                for tail in tails(index) {
                    let (_, own) = tail[column];
                    tail.iter().for_each(|(other, cell)| sums[*other as usize] += own * cell);
                }
                self.products.extend(block.touched.iter().map(|&other| std::mem::take(&mut sums[other as usize])));
            }
        }
    }

    /// `relative` has each term's Γ.
    pub(super) fn reduce<N: Scalar>(&self, relative: &[Covariance<N>]) -> Reduced<N> {
        let (mut products, mut weighted) =
            (Vec::with_capacity(self.products.len()), Vec::with_capacity(self.products.len()));
        let (mut taken, mut log_determinant) = (vec![N::zero(); self.random + self.fixed], N::zero());
        for block in &self.blocks {
            for column in 0..block.width {
                for &(earlier, place) in &block.earlier {
                    let (earlier, place) = (&self.blocks[earlier as usize], place as usize);
                    for cells in (0..earlier.width).map(|own| earlier.cells(own)) {
                        let weight: N = weighted[cells.start + place + column];
                        for (other, product) in earlier.touched[place..].iter().zip(&products[cells.start + place..]) {
                            taken[*other as usize] += weight * *product;
                        }
                    }
                }
                let left =
                    |(other, whole): (&u32, &f64)| -std::mem::replace(&mut taken[*other as usize], N::zero()) + *whole;
                products.extend(block.touched.iter().zip(&self.products[block.cells(column)]).map(left));
            }
            let Some([intercept, both, slope]) = block.term.map(|term| relative[term]) else { continue };
            let first = &products[block.cells(0)];
            if block.width == 1 {
                let determinant = intercept * first[0] + 1.0;
                let pivot = intercept / determinant;
                weighted.extend(first.iter().map(|product| pivot * *product));
                log_determinant += determinant.ln();
            } else {
                let second = &products[block.cells(1)];
                // For 2 × 2 matrices, (I + Γ S)⁻¹ Γ = (Γ + det Γ adj S)/det(I + Γ S).
                let (own, area) = ([first[0], first[1], second[1]], intercept * slope - both * both);
                let trace = intercept * own[0] + both * own[1] * 2.0 + slope * own[2];
                let determinant = trace + area * (own[0] * own[2] - own[1] * own[1]) + 1.0;
                let pivot = [intercept + area * own[2], both - area * own[1], slope + area * own[0]]
                    .map(|own| own / determinant);
                for row in 0..2 {
                    weighted.extend(
                        first.iter().zip(second).map(|(one, other)| pivot[row] * *one + pivot[row + 1] * *other),
                    );
                }
                log_determinant += determinant.ln();
            }
        }
        let fixed = self.blocks[self.blocks.len() - self.fixed..].iter();
        Reduced { log_determinant, products: fixed.map(|block| products[block.cells(0)].to_vec()).collect(), weighted }
    }

    /// By row, Z b for the likeliest random effects, given the fixed ones.
    pub(super) fn predicted(
        &self,
        terms: &[RandomTerm],
        reduced: &Reduced<f64>,
        fixed: &[f64],
        rows: usize,
    ) -> Vec<f64> {
        let mut effects = [&vec![0.0; self.random], fixed, &[-1.0]].concat();
        for block in self.blocks.iter().rev().skip(self.fixed) {
            for column in 0..block.width {
                let later = block.touched.iter().zip(&reduced.weighted[block.cells(column)]).skip(block.width);
                effects[block.first + column] =
                    -later.map(|(other, weight)| weight * effects[*other as usize]).sum::<f64>();
            }
        }
        let mut predicted = vec![0.0; rows];
        for (term, first) in terms.iter().zip(&self.first_columns) {
            let (centre, size) = term.scaling();
            for (row, sum) in predicted.iter_mut().enumerate() {
                let own = &effects[first + term.width() * term.codes[row] as usize..];
                *sum += own[0] + term.slope.as_ref().map_or(0.0, |values| own[1] * (values[row] - centre) / size);
            }
        }
        predicted
    }
}
