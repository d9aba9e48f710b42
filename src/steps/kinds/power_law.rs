use crate::ingest::roles::Chosen;
use crate::signal::statistics::Line;
use crate::steps::estimate::{Draws, Estimate, Lazy};
use crate::steps::prelude::*;
use crate::steps::settings::Link;

const AT: Opt<f64> = option("at", Form::AnyQuantity, "The x at which to predict y").positive();
const EXPONENT: Output = output("exponent", "", "b").signed();
const COEFFICIENT: Output = output("coefficient", "", "a, for x and y in SI");
const PREDICTION: Output = output("prediction", UNIT_OF_DATA, "The line's y at `at`, with its confidence interval");

pub(super) static KIND: Kind = Kind {
    name: "power-law",
    about: "Fit y = a x^b on log–log axes",
    example: "bodies.csv --columns \"x=Length [mm]\" --columns \"y=Mass [g]\" --at \"40 mm\"",
    equation: "y = a x^b",
    source: "allometry as in Gal & Blake 1988",
    method: "A power law was fitted by least squares on log–log axes.",
    limits: "The band is that of the line. Single specimens scatter more widely.",
    options: &[&[AT.spec], READING, SELECTING, FITTING],
    outputs: &[EXPONENT, COEFFICIENT, PREDICTION, RMS_RESIDUAL],
    action: Action::Read(Reader::new(&[role::X, role::Y], |sample| x_and_y(sample).map(drop), read)),
};

/// The columns given or named as x and y, or else the table's only two columns of numbers.
pub(super) fn x_and_y<'a>(sample: &'a Sample) -> Result<[Chosen<'a>; 2]> {
    let (roles, table) = (sample.roles(), sample.table);
    let numeric: Vec<_> = table.columns.iter().filter(|column| !column.is_empty() && !column.is_text()).collect();
    let named = |name: &str| {
        Ok::<_, Error>(roles.given(name)?.or_else(|| table.column(name).ok().map(|column| Chosen::new(table, column))))
    };
    let other = |taken: &Chosen| {
        numeric
            .iter()
            .find(|column| numeric.len() == 2 && !std::ptr::eq(**column, taken.column))
            .map(|column| Chosen::new(table, column))
    };
    let pair = match (named("x")?, named("y")?) {
        (None, None) => {
            numeric.first().map(|column| Chosen::new(table, column)).and_then(|x| Some([x.clone(), other(&x)?]))
        }
        (Some(x), y) => y.or_else(|| other(&x)).map(|y| [x, y]),
        (None, Some(y)) => other(&y).map(|x| [x, y]),
    };
    pair.ok_or_else(|| {
        sample.error("it is not clear which columns are x and y").remedy(format!(
            "Name them, as in columns = {{ x = \"NAME\", y = \"NAME\" }}. The columns are {}.",
            crate::error::list(table.column_titles())
        ))
    })
}

fn law(values: &[f64], x: f64) -> f64 {
    values[0] * x.powf(values[1])
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let [x, y] = x_and_y(sample)?;
    let ((x_unit, xs), (y_unit, ys)) = (x.in_own_si()?, y.in_own_si()?);
    let at = sample.args.quantity_in(&AT, &x_unit).map_err(|error| {
        if x.unit.is_none() {
            error.remedy(format!("The x column has no unit. Give it one, as in {}.", x.entry("x", "mm")))
        } else {
            error
        }
    })?;
    let mut data = sample.select(vec![("x".into(), x_unit.clone(), xs), ("y".into(), y_unit.clone(), ys)])?.complete(2);
    data.keep("x or y is not positive", |data, row| data.columns.iter().all(|column| column[row] > 0.0));
    data.at_least(2, sample)?;
    let data = data.sorted();
    let [log_x, log_y] =
        [0, 1].map(|column| data.columns[column].iter().map(|number| number.ln()).collect::<Vec<f64>>());
    let line = Line::of(&log_x, &log_y);
    let problem = Problem::by_row(
        vec![Parameter::positive(COEFFICIENT.name), Parameter::linear(EXPONENT.name, 1.0)],
        vec![vec![line.at(0.0).exp(), line.slope]],
        data.rows(),
        move |values, row, gradient| {
            gradient.copy_from_slice(&[1.0 / values[0], log_x[row]]);
            values[0].ln() + values[1] * log_x[row] - log_y[row]
        },
    );
    let (columns, [x_label, y_label]) = (data.columns.clone(), [x, y].map(|chosen| chosen.column.heading.title()));
    Piece::fit(Case::new(vec![("", problem)], "", &data, move |fitted| {
        let span = extent(columns[0].iter().copied());
        let mut outcome = Outcome { span: Some(span), ..Outcome::default() };
        if let Some(at) = at {
            fitted.derive(&mut outcome, &PREDICTION, move |values| law(values, at)).unit = y_unit.clone().into();
            outcome.warnings.extend(extrapolation("the prediction", at, span, &x_unit));
        }
        let grid = log_spaced(span.0.min(at.unwrap_or(span.0)), span.1.max(at.unwrap_or(span.1)), 30);
        let line = Series::new("line", grid.len()).column("x", x_unit.clone(), grid.clone()).column(
            "y",
            y_unit.clone(),
            grid.iter().map(|&x| law(&fitted.values, x)),
        );
        outcome.series = vec![
            fitted.log_series(("x", &x_unit, &columns[0]), ("y", &y_unit, &columns[1])),
            line.band("y", fitted.band(&grid, law)),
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
    }))
}

fn extrapolation(what: &str, at: f64, (low, high): (f64, f64), unit: &str) -> Option<Warning> {
    let [at_text, low_text, high_text] = [at, low, high].map(|number| display::quantity_to_digits(number, unit, 3));
    let finding = format!("{what} at {at_text} is an extrapolation: the data run from {low_text} to {high_text}");
    (at < low * (1.0 - 1e-9) || at > high * (1.0 + 1e-9)).then(|| {
        Warning::new(
            Code::Extrapolation,
            finding,
            "Its interval holds only if the law does. Measure specimens of that size.",
        )
    })
}

/// A fitted law at one length, which may have draws of its own, for an option in `unit`.
pub(crate) fn evaluate(
    link: &Link,
    (length, lengths): (f64, Option<Draws>),
    unit: &str,
) -> Result<(Estimate, Option<Warning>)> {
    let name = &link.reference;
    let Some((coefficient, exponent)) =
        link.whole.value(COEFFICIENT.name).zip(link.whole.value(EXPONENT.name)).filter(|_| !link.is_mean)
    else {
        return Err(Error::new(format!("`{name}` has no one law"))
            .remedy("Pick one of its records, or fit it with `joint = true`."));
    };
    let units = link
        .records
        .first()
        .and_then(|record| record.outcome.series(MAIN))
        .map(|series| [&*series.fields[0].unit, &*series.fields[1].unit]);
    if units != Some(["m", unit]) {
        return Err(Error::new(format!("`{name}` does not give {unit} against a length"))
            .remedy("Check its `columns` and their units."));
    }
    let inputs =
        [(coefficient.value, coefficient.draws.clone()), (exponent.value, exponent.draws.clone()), (length, lengths)];
    let draws = inputs.iter().find_map(|(_, draws)| draws.clone()).map(|any| {
        Lazy::new(move || {
            let drawn = |draw: usize| {
                inputs.each_ref().map(|(value, draws)| draws.as_ref().map_or(*value, |draws| draws.get()[draw]))
            };
            (0..any.get().len()).map(drawn).map(|values| law(&values, values[2])).collect()
        })
    });
    let span = link.span();
    Ok((
        Estimate { draws, ..Estimate::new(law(&[coefficient.value, exponent.value], length), unit.to_string()) },
        extrapolation(&format!("`{name}`"), length, span, "m"),
    ))
}
