mod across;
mod line;

use super::base::Sample;
use super::shared::axes::x_and_y;
use crate::kinds::prelude::*;
use crate::laws::allometry::{COEFFICIENT, EXPONENT, LAW};
use crate::options::common::SPECIMEN_BY;
use line::{AT, PREDICTION, fit};

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader { across: Some(across::fits), ..Reader::new(|view| x_and_y(view).map(drop), read) },
);

const DECLARATION: Declaration = Declaration {
    name: "power-law",
    about: "Fit y = a x^b on log–log axes",
    example: "bodies.csv --columns \"x=Length [mm]\" --columns \"y=Mass [g]\" --at \"40 mm\"",
    equation: LAW.equation,
    source: "allometry as in Gal & Blake 1988",
    method: "A power law was fitted by least squares on log–log axes.",
    limits: "The band is that of the line. Single specimens scatter more widely.",
    options: &[&[AT.spec, DATA.spec, PHASE.spec], READING, SELECTING, FITTING],
    outputs: &[Output::of(&EXPONENT), Output::of(&COEFFICIENT), PREDICTION, RMS_RESIDUAL],
    reads: Some(Reads::of(&[role::X, role::Y])),
};

fn read(view: &View) -> Result<Vec<FoundRecord>> {
    let [x, y] = x_and_y(view)?;
    let ((x_unit, xs), (y_unit, ys)) = (x.in_own_si()?, y.in_own_si()?);
    let at = view.args.quantity_in(&AT, &x_unit).map_err(|error| {
        if x.unit.is_none() {
            error.advice("The x column has no unit. Give it one in `columns`.").remedy(x.ask_unit("x"))
        } else {
            error
        }
    })?;
    let channels = vec![Channel::new("x", &x_unit, xs), Channel::new("y", &y_unit, ys)];
    let titles = [x, y].map(|chosen| chosen.title());
    let positive = |channels| {
        let mut data = view.select(channels)?.complete(&["x", "y"]);
        data.keep("x or y is not positive", &["x", "y"], |number| number > 0.0);
        Ok::<_, Error>(data)
    };
    if view.args.optional(&SPECIMEN_BY).is_none() {
        return Ok(vec![fit(positive(channels)?, titles, at, None)?]);
    }
    let data = positive(channels.clone());
    // A specimen with too few rows for a law of its own, or none within `range`, does not fail a law through them all.
    let rows = data.clone().or_else(|_| {
        let mut none = view.observe(channels)?;
        none.keep_marked("outside `range`", &vec![false; none.rows()])
            .into_iter()
            .for_each(|warning| warning.is_note = true);
        Ok::<_, Error>(none)
    })?;
    let own = data
        .and_then(|data| fit(data, titles.clone(), at, None))
        .unwrap_or_else(|error| FoundRecord::new(None, Err(error)));
    Ok(vec![FoundRecord { sample: Some(Sample::new(view, rows, &titles)), ..own }])
}
