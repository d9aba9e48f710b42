//! A model's standard deviations, each with the values at which the best criterion has risen by 3.84.

use super::criterion::{Held, Search, along};
use super::inference::Inference;
use crate::numerics::roots::root;
use crate::statistics::distributions::NORMAL_95;
use crate::statistics::{Bounded, Interval};
use nalgebra::DVector;
use std::cell::RefCell;

/// A limit is found to within this share of its size.
const TOLERANCE: f64 = 1e-4;
/// A step of Newton's method that gains less than this in the criterion leaves about its square.
const LAST_GAIN: f64 = 3e-3;
/// An upper limit that is not found within this many doublings of the first guess is open.
const MOST_DOUBLINGS: i32 = 24;

impl Inference<'_> {
    pub(crate) fn residual_sd(&self) -> Bounded {
        self.profiled(Held::Residual, 1.0)
    }

    /// Of a random term's intercept, at x = 0 if it has a slope.
    pub(crate) fn intercept_sd(&self, term: usize) -> Bounded {
        let [intercept, _] = self.fit.directions(term);
        self.effect_sd(term, intercept)
    }

    pub(crate) fn slope_sd(&self, term: usize) -> Bounded {
        let [_, slope] = self.fit.directions(term);
        self.effect_sd(term, slope)
    }

    fn effect_sd(&self, term: usize, vector: [f64; 2]) -> Bounded {
        let length = vector[0].hypot(vector[1]);
        self.profiled(Held::Effect { term, direction: vector.map(|own| own / length) }, length)
    }

    /// A variance, with the standard error that the information gives it.
    fn variance(&self, held: Held) -> (f64, f64) {
        let variances = &self.fit.variances;
        let Held::Effect { term, direction } = held else {
            return (variances.residual, self.of_variances[(0, 0)].sqrt());
        };
        let weights = self.parameters.iter().map(|(own, unit)| f64::from(*own == term) * along(*unit, direction));
        let weights = DVector::from_vec([0.0].into_iter().chain(weights).collect());
        (
            variances.residual * along(variances.relative[term], direction).max(0.0),
            weights.dot(&(&self.of_variances * &weights)).sqrt(),
        )
    }

    fn profiled(&self, held: Held, factor: f64) -> Bounded {
        let (fit, (variance, error)) = (&self.fit, self.variance(held));
        let value = variance.sqrt();
        // Each value that has been tried, with the other variances there and its miss.
        let tried = RefCell::new(vec![(value, fit.variances.clone(), -NORMAL_95)]);
        // The root of the rise is nearly straight in the value, so the limit is found in few steps.
        let miss = |trial: f64| {
            let mut tried = tried.borrow_mut();
            tried.sort_by(|(a, ..), (b, ..)| (a - trial).abs().total_cmp(&(b - trial).abs()));
            let (nearest, start, miss) = &tried[0];
            if *nearest == trial {
                return *miss;
            }
            let search = Search { criterion: fit.criterion(), held: Some((held, trial)) };
            // A search fails where the criterion is infinite, as with no residuals at all.
            let Some((reached, least)) = search.from(start, LAST_GAIN) else { return NORMAL_95 };
            let miss = (least - fit.least).max(0.0).sqrt() - NORMAL_95;
            tried.push((trial, reached, miss));
            miss
        };
        let limit = |guesses: &mut dyn Iterator<Item = f64>| {
            let mut inside = value;
            for guess in guesses {
                if miss(guess) > 0.0 {
                    return root(inside, guess, TOLERANCE * inside.max(guess), miss);
                }
                inside = guess;
            }
            None
        };
        let reach = (variance + 2.0 * NORMAL_95 * error).sqrt() - value;
        let high = limit(&mut (0..MOST_DOUBLINGS).map(|doublings| value + reach * 2f64.powi(doublings)));
        let low = limit(&mut [value * (-reach / value).exp(), 0.0].into_iter().filter(|_| value > 0.0));
        let scale = factor * fit.size;
        let interval = Interval::between(scale * low.unwrap_or(0.0), scale * high.unwrap_or(f64::INFINITY));
        Bounded { value: scale * value, interval: Some(interval) }
    }
}
