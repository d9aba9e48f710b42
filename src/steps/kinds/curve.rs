use super::power_law::x_and_y;
use crate::error::Place;
use crate::fit::Noise;
use crate::fit::formula::{Formula, Scratch};
use crate::ingest::roles::Chosen;
use crate::steps::common::{FIX, START};
use crate::steps::prelude::*;
use crate::steps::sample::Named;
use std::ops::Range;
use std::sync::Arc;

const FORMULA: Opt<String> = option(
    "formula",
    Form::Text,
    "y in terms of x, or other names in `columns`, and parameters; it may begin `ln(y) =`",
)
.required();
/// Profiling takes time as the cube of this.
const MOST_PARAMETERS: usize = 50;

pub(super) static KIND: Kind = Kind {
    name: "curve",
    about: "Fit your own formula; each parameter becomes a value",
    example: "growth.csv --formula \"b1*(1-exp(-b2*x))\" --start b1=500 --start b2=1e-4",
    equation: "y = the formula, on SI numbers where columns have units",
    source: "the user's own",
    method: "The formula was fitted by least squares, with exact derivatives.",
    limits: "",
    options: &[&[FORMULA.spec], READING, SELECTING, FITTING],
    outputs: &[RMS_RESIDUAL],
    action: Action::Read(Reader { any_roles: true, ..Reader::new(&[], |sample| column(sample, "y").map(drop), read) }),
};

fn column<'a>(sample: &'a Sample, name: &str) -> Result<Chosen<'a>> {
    let by_name = || sample.table.column(name).ok().map(|column| Chosen::new(sample.table, column));
    sample
        .roles()
        .given(name)?
        .or_else(by_name)
        .map_or_else(|| x_and_y(sample).map(|[x, y]| if name == "x" { x } else { y }), Ok)
}

fn fault(args: &Args, text: &str, span: Range<usize>, message: &str) -> Error {
    let place =
        Place::underlined(format!("`formula`, character {}", text[..span.start].chars().count() + 1), text, span);
    Error::new(Error::new(message).at(&place).to_string()).at(&args
        .settings
        .get(FORMULA.spec.name)
        .map(|setting| setting.place.clone())
        .unwrap_or_default())
}

/// The formula, and the function of y on its left, if it has one.
fn parse(args: &Args, text: &str) -> Result<(Formula, Option<Formula>)> {
    let parse =
        |span: Range<usize>| Formula::parse(text, span).map_err(|error| fault(args, text, error.span, &error.message));
    let Some(equals) = text.find('=') else { return Ok((parse(0..text.len())?, None)) };
    let left = parse(0..equals)?;
    if left.names.len() != 1 || left.names[0].0 != "y" {
        return Err(fault(args, text, 0..equals, "the left side must be a function of y alone"));
    }
    Ok((parse(equals + 1..text.len())?, Some(left)))
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let (args, text) = (&sample.args, sample.args.get(&FORMULA)?);
    let (formula, left) = parse(args, &text)?;
    let key = |option: &Opt<()>, name: &str| format!("{}.{name}", option.spec.name);
    let is_given = |name: &str| [&START, &FIX].iter().any(|option| args.number(&key(option, name)).is_some());
    let is_column = |name: &str| {
        name == "x"
            || sample.roles().given.iter().any(|(role, _)| role == name)
            || sample.table.columns.iter().any(|column| column.heading.name == name)
    };
    let (variables, parameters): (Vec<usize>, Vec<usize>) = (0..formula.names.len())
        .partition(|&index| !is_given(&formula.names[index].0) && is_column(&formula.names[index].0));
    let has_starts = args.settings.under(START.spec.name).next().is_some();
    if let Some((name, span)) =
        parameters.iter().map(|&index| &formula.names[index]).find(|(name, _)| has_starts && !is_given(name))
    {
        return Err(fault(args, &text, span.clone(), &format!("`{name}` is neither a column nor in `start`"))
            .remedy("Give it a starting value, or name its column in `columns`."));
    }
    if !(1..=MOST_PARAMETERS).contains(&parameters.len()) {
        return Err(args.fault(
            &FORMULA,
            format!("it must have from 1 to {MOST_PARAMETERS} parameters, and has {}", parameters.len()),
        ));
    }
    let (data, units) = measurements(
        sample,
        &variables.iter().map(|&index| formula.names[index].0.as_str()).collect::<Vec<_>>(),
        left.as_ref(),
    )?;
    let names: Vec<String> = parameters.iter().map(|&index| formula.names[index].0.clone()).collect();
    let columns = Arc::new(data.columns.clone());
    let (y, sigma) = (columns.len() - 2, columns.len() - 1);

    // The user's start replaces these. Without one, a few sizes are tried.
    let (size, inverse) = (mean(&columns[y]), 1.0 / extent(columns[0].iter().map(|x| x.abs())).1);
    let guesses = [(1.0, 1.0), (size, inverse), (size, 1.0 / inverse), (0.1, 0.1)];
    let starts = guesses
        .iter()
        .map(|&(first, rest)| (0..names.len()).map(|index| if index == 0 { first } else { rest }).collect())
        .collect();
    let scale = spread(&columns[y]) / mean(&columns[sigma]);
    let weighted = columns.clone();
    let problem = Problem::new(
        names.into_iter().map(|name| Parameter::linear(name, 1.0)).collect(),
        starts,
        data.rows(),
        move |values, residuals, jacobian| {
            let (mut inputs, mut slopes, mut scratch) =
                (vec![0.0; formula.names.len()], vec![0.0; formula.names.len()], Scratch::default());
            parameters.iter().zip(values).for_each(|(&index, value)| inputs[index] = *value);
            for (row, gradient) in jacobian.chunks_exact_mut(values.len()).enumerate() {
                variables.iter().zip(weighted.iter()).for_each(|(&index, column)| inputs[index] = column[row]);
                residuals[row] =
                    (formula.evaluate(&inputs, &mut slopes, &mut scratch) - weighted[y][row]) / weighted[sigma][row];
                gradient
                    .iter_mut()
                    .zip(&parameters)
                    .for_each(|(slope, &index)| *slope = slopes[index] / weighted[sigma][row]);
            }
        },
    );
    let problem = Problem {
        far_start: true,
        scale,
        noise: if units[0] == "s" { Noise::Serial } else { Noise::Independent },
        ..problem
    };
    let is_weighted = columns[sigma].iter().any(|sigma| *sigma != 1.0);
    let y_label =
        text.split_once('=').map_or(column(sample, "y")?.column.heading.title(), |(left, _)| left.trim().into());
    Piece::fit(Case::new(
        vec![("", problem)],
        if is_weighted { String::new() } else { units[1].clone() },
        &data,
        move |fitted| {
            let residuals: Vec<f64> =
                fitted.residuals().iter().zip(&columns[sigma]).map(|(residual, sigma)| residual * sigma).collect();
            let series = Series::new(MAIN, residuals.len()).column("x", units[0].clone(), columns[0].clone()).column(
                "y",
                units[1].clone(),
                columns[y].clone(),
            );
            let series = series
                .column("fitted", units[1].clone(), columns[y].iter().zip(&residuals).map(|(y, residual)| y - residual))
                .column("residual", units[1].clone(), residuals);
            Ok(Outcome {
                series: vec![series],
                figures: vec![Figure {
                    y_label: y_label.clone().into(),
                    ..Figure::fit("The data and the fitted formula", "x", "y")
                }],
                ..Outcome::default()
            })
        },
    ))
}

/// The variables, then y and sigma, sorted by the first. Also the units of the first and of y.
fn measurements(sample: &Sample, variables: &[&str], left: Option<&Formula>) -> Result<(Data, [String; 2])> {
    let read = |name: &str, chosen: Chosen| {
        chosen.in_own_si().map(|(unit, numbers)| -> Named { (name.into(), unit, numbers) })
    };
    let mut columns: Vec<Named> =
        variables.iter().map(|name| read(name, column(sample, name)?)).collect::<Result<_>>()?;
    if columns.is_empty() {
        columns.push(("row".into(), String::new(), (1..=sample.table.rows()).map(|row| row as f64).collect()));
    }
    let y = columns.len();
    columns.push(read("y", column(sample, "y")?)?);
    let sigma = sample.roles().given("sigma")?.or_else(|| {
        sample
            .table
            .column("sigma")
            .ok()
            .filter(|_| !variables.contains(&"sigma"))
            .map(|column| Chosen::new(sample.table, column))
    });
    let is_weighted = sigma.is_some();
    columns.push(
        sigma.map_or(Ok((String::new(), String::new(), vec![1.0; sample.table.rows()])), |chosen| {
            read("sigma", chosen)
        })?,
    );
    let units = [columns[0].1.clone(), if left.is_some() { String::new() } else { columns[y].1.clone() }];
    let mut data = sample.select(columns)?.complete(y + 2);
    for row in (0..data.rows()).filter(|_| left.is_some()) {
        let mut slope = [1.0];
        data.columns[y][row] =
            left.map_or(0.0, |left| left.evaluate(&[data.columns[y][row]], &mut slope, &mut Scratch::default()));
        data.columns[y + 1][row] *= if is_weighted { slope[0].abs() } else { 1.0 };
    }
    data.keep("sigma is not positive, or the left side does not exist", |data, row| {
        data.columns[y][row].is_finite() && data.columns[y + 1][row] > 0.0
    });
    data.at_least(2, sample)?;
    Ok((data.sorted(), units))
}
