//! The fit of a straight line on log–log axes.

use crate::kinds::prelude::*;
use crate::kinds::shared::allometry::extrapolation;
use crate::kinds::shared::axes::with_unit;
use crate::laws::allometry;
use crate::laws::allometry::{COEFFICIENT, EXPONENT, LAW};
use crate::numerics::dual::arguments;
use crate::outcome::Counts;
use crate::statistics::Line;

pub(super) const AT: Opt<f64> = option("at", Form::AnyQuantity, "The x at which to predict y").positive();
pub(super) const PREDICTION: Output =
    output("prediction", UNIT_OF_DATA, "The line's y at `at`, with its confidence interval");

/// Of a law through specimens: which each row is, and how many rows they stand for.
pub(super) struct Points {
    pub(super) names: Vec<String>,
    pub(super) rows: usize,
}

/// With `specimens`, the rows must be in the order of x already.
pub(super) fn fit(
    data: Observed,
    [x_label, y_label]: [String; 2],
    at: Option<f64>,
    specimens: Option<Points>,
) -> Result<FoundRecord> {
    data.at_least(2)?;
    let data = data.sorted_by("x");
    let [x_unit, y_unit] = ["x", "y"].map(|name| data.channel(name).unit.clone());
    let [log_x, log_y] = ["x", "y"].map(|name| data[name].iter().map(|number| number.ln()).collect::<Vec<f64>>());
    let line = Line::of(&log_x, &log_y);
    let (parameters, starts) = (parameters_of(&LAW, |_| 1.0), vec![vec![line.at(0.0).exp(), line.slope]]);
    let problem = Problem::differentiated::<2>(parameters, starts, data.rows(), move |values, rows| {
        log_x
            .iter()
            .zip(&log_y)
            .for_each(|(log_x, log_y)| rows.push(allometry::log_at(arguments(values), *log_x) - *log_y));
    });
    let axes =
        format!("at x = 1, for y = {} against x = {}", with_unit(&y_label, &y_unit), with_unit(&x_label, &x_unit));
    let task = FitTask::new(problem, "", data, move |fitted| {
        let data = fitted.data;
        let span @ (least, most) = extent(data["x"].iter().copied());
        let mut outcome = Outcome { span: Some(span), ..Outcome::default() };
        let coefficient = outcome.put(COEFFICIENT.name, fitted.parameter(COEFFICIENT.name, COEFFICIENT.unit));
        coefficient.note.get_or_insert(axes.clone().into());
        if let Some(at) = at {
            fitted
                .derive(&mut outcome, &PREDICTION, [COEFFICIENT.name, EXPONENT.name], move |values| {
                    allometry::at(&values, at)
                })
                .unit = y_unit.clone().into();
            outcome.warnings.extend(extrapolation("the prediction", at, span, &x_unit));
        }
        let grid = log_spaced(least.min(at.unwrap_or(least)), most.max(at.unwrap_or(most)), 30);
        let line = Series::new("line", grid.len()).of_law().column("x", x_unit.clone(), grid.clone()).column(
            "y",
            y_unit.clone(),
            grid.iter().map(|&x| allometry::at(&fitted.values, x)),
        );
        let mut points = fitted.log_series(data.channel("x"), data.channel("y"));
        if let Some(Points { names, rows }) = &specimens {
            let free = [COEFFICIENT, EXPONENT].iter().filter(|own| fitted.is_free(own.name)).count();
            points = points.labels("specimen", names[..].into());
            outcome.counts = Some(Counts { specimens: names.len(), records: *rows });
            outcome.freedom_across = Some((names.len() - free) as f64);
        }
        outcome.series = vec![points, line.band("y", fitted.band(&grid, allometry::at))];
        let figure = Figure::new("fit", "Power law with its confidence band", "x", y_label.clone())
            .x_label(x_label.clone())
            .log(true, true);
        outcome.figures.push(
            figure
                .draw("y", Style::Points, if specimens.is_some() { "specimen" } else { "data" })
                .draw_from("line", "y", Style::Line, "fit")
                .residual(MAIN, "residual"),
        );
        Ok(outcome)
    });
    Ok(FoundRecord::fit(task))
}
