use super::shared::allometry::extrapolation;
use super::shared::axes::{with_unit, x_and_y};
use crate::kinds::prelude::*;
use crate::laws::allometry;
use crate::laws::allometry::{COEFFICIENT, EXPONENT, LAW};
use crate::numerics::dual::arguments;
use crate::statistics::Line;

const AT: Opt<f64> = option("at", Form::AnyQuantity, "The x at which to predict y").positive();
const PREDICTION: Output = output("prediction", UNIT_OF_DATA, "The line's y at `at`, with its confidence interval");

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, Reader::new(|view| x_and_y(view).map(drop), read));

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
    let mut data =
        view.select(vec![Channel::new("x", &x_unit, xs), Channel::new("y", &y_unit, ys)])?.complete(&["x", "y"]);
    data.keep("x or y is not positive", &["x", "y"], |number| number > 0.0);
    data.at_least(2)?;
    let data = data.sorted_by("x");
    let [log_x, log_y] = ["x", "y"].map(|name| data[name].iter().map(|number| number.ln()).collect::<Vec<f64>>());
    let line = Line::of(&log_x, &log_y);
    let (parameters, starts) = (parameters_of(&LAW, |_| 1.0), vec![vec![line.at(0.0).exp(), line.slope]]);
    let problem = Problem::differentiated::<2>(parameters, starts, data.rows(), move |values, rows| {
        log_x
            .iter()
            .zip(&log_y)
            .for_each(|(log_x, log_y)| rows.push(allometry::log_at(arguments(values), *log_x) - *log_y));
    });
    let [x_label, y_label] = [x, y].map(|chosen| chosen.title());
    let axes = format!("for y = {} against x = {}", with_unit(&y_label, &y_unit), with_unit(&x_label, &x_unit));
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
        let line = Series::new("line", grid.len()).column("x", x_unit.clone(), grid.clone()).column(
            "y",
            y_unit.clone(),
            grid.iter().map(|&x| allometry::at(&fitted.values, x)),
        );
        outcome.series = vec![
            fitted.log_series(data.channel("x"), data.channel("y")),
            line.band("y", fitted.band(&grid, allometry::at)),
        ];
        let figure = Figure::new("fit", "Power law with its confidence band", "x", y_label.clone())
            .x_label(x_label.clone())
            .log(true, true);
        outcome.figures.push(
            figure
                .draw("y", Style::Points, "data")
                .draw_from("line", "y", Style::Line, "fit")
                .residual(MAIN, "residual"),
        );
        Ok(outcome)
    });
    Ok(vec![FoundRecord::fit(task)])
}
