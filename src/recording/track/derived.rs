//! `derive`: a point that is a weighted mean of others, such as a centre of mass.

use super::points::Point;
use crate::error::{Error, Result};
use crate::recording::options::Derivation;
use crate::recording::part::Part;
use crate::text::{label_key, shorten};

/// Each term's weight and name, from `3*hip + shoulder` or `(left + right)/2`.
fn terms(formula: &str) -> Result<Vec<(f64, &str)>> {
    let number = |text: &str| {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        let [top, bottom] = [top, bottom].map(|own| own.trim().replace(',', ".").parse::<f64>().ok());
        Some(top? / bottom?)
    };
    // The weights are scaled to a sum of 1, so a factor on the whole changes nothing.
    let is_factor = |text: &str| text.trim().is_empty() || number(text.trim().trim_matches(['*', '/'])).is_some();
    let bracketed = formula.split_once('(').and_then(|(before, rest)| {
        rest.rsplit_once(')').filter(|(_, after)| is_factor(before) && is_factor(after)).map(|(sum, _)| sum)
    });
    let term = |text| {
        let (weight, name) = match str::split_once(text, ['*', '×']) {
            Some((weight, name)) if number(weight).is_some() => (number(weight), name),
            Some((name, weight)) => (number(weight), name),
            None => (Some(1.0), text),
        };
        let weight = weight.filter(|weight| weight.is_normal() && *weight > 0.0 && !name.trim().is_empty());
        weight.map(|weight| (weight, name.trim())).ok_or_else(|| {
            Error::new(format!("`{}` is no sum of points with positive weights", shorten(formula)))
                .advice("Write it as \"3*hip + shoulder\". The weights need not add up to 1.")
        })
    };
    bracketed.unwrap_or(formula).split('+').map(term).collect()
}

impl Part {
    /// The tracked or derived point that an option names.
    pub(crate) fn point(&self, wanted: Option<&str>, option: &str) -> Result<Point> {
        self.point_among(&self.all_points()?, wanted, option)
    }

    /// The tracked points, and then those that `derive` makes of them and of each other.
    pub(crate) fn all_points(&self) -> Result<Vec<Point>> {
        let (mut all, mut waiting) = (self.points()?, Vec::from_iter(&self.options.tracking.derived));
        // A study's table has no order, so one may come before those that it is made of.
        while !waiting.is_empty() {
            let is_waiting = |name: &str| waiting.iter().any(|own| label_key(&own.name) == label_key(name));
            let is_ready = |own: &&Derivation| !terms(&own.formula).iter().flatten().any(|(_, name)| is_waiting(name));
            let next = waiting.remove(waiting.iter().position(is_ready).unwrap_or(0));
            all.push(self.derived(next, &all)?);
        }
        Ok(all)
    }

    fn derived(&self, Derivation { name, formula }: &Derivation, known: &[Point]) -> Result<Point> {
        let subject = format!("`derive.{name}`");
        let blamed = |error: Error| error.about(&subject).at(&self.place());
        if known.iter().any(|point| label_key(&point.name) == label_key(name)) {
            return Err(blamed(
                Error::new("the file has a point of that name already").advice("Call it something else."),
            ));
        }
        let mut parts: Vec<(f64, Point)> = Vec::new();
        for (weight, name) in terms(formula).map_err(blamed)? {
            let point = self.point_among(known, Some(name), &subject)?;
            for (share, point) in if point.parts.is_empty() { vec![(1.0, point)] } else { point.parts } {
                match parts.iter_mut().find(|(_, own)| own.name == point.name) {
                    Some((own, _)) => *own += weight * share,
                    None => parts.push((weight * share, point)),
                }
            }
        }
        let (total, (_, first)) = (parts.iter().map(|(weight, _)| weight).sum::<f64>(), parts[0].clone());
        if parts.iter().any(|(_, point)| point.names() != first.names()) {
            return Err(blamed(Error::new("its points do not all have the same coordinates")));
        }
        parts.iter_mut().for_each(|(weight, _)| *weight /= total);
        Ok(Point { name: name.clone(), parts, ..first })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_sum_is_read_as_people_write_it() {
        for formula in ["3*hip + left eye", "hip*3+left eye", "(3 × hip + left eye) / 4", "0,25*(6/2*hip + 1*left eye)"]
        {
            assert_eq!(terms(formula).unwrap(), [(3.0, "hip"), (1.0, "left eye")], "{formula}");
        }
        assert_eq!(terms("hip (L) + hip (R)").unwrap(), [(1.0, "hip (L)"), (1.0, "hip (R)")]);
        for formula in ["", "hip +", "-1*hip + eye", "0*hip", "hip*eye", "nan*hip", "1/0*hip"] {
            assert!(terms(formula).is_err(), "{formula}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn any_text_gives_positive_weights_or_an_error(formula in "[ab0-9 ()*×+/.,e-]{0,12}") {
            prop_assert!(terms(&formula).iter().flatten().all(|(weight, name)| *weight > 0.0 && !name.is_empty()));
        }
    }
}
