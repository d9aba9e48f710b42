use super::shared::axes::{named, with_unit, x_and_y};
use super::shared::formula::fault_in;
use crate::fit::formula::{Formula, Scratch};
use crate::fit::noise::{Filtered, Noise, White};
use crate::kinds::base::fitting::Strays;
use crate::kinds::prelude::*;
use crate::options::common::{FIX, START};
use crate::statistics::largest_size;
use crate::text::list;
use std::ops::Range;
use std::sync::Arc;

const FORMULA: Opt<String> = option(
    "formula",
    Form::Text,
    "y in terms of x, or other names in `columns`, and parameters; it may begin `ln(y) =`. A column `sigma` weights \
     the rows",
)
.required()
.telling();
/// Profiling takes time as the cube of this.
const MOST_PARAMETERS: usize = 50;

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, Reader::new(|view| column(view, "y").map(drop), read));

const DECLARATION: Declaration = Declaration {
    name: "curve",
    about: "Fit your own formula; each parameter becomes a value",
    example: "growth.csv --formula \"b1*(1-exp(-b2*x))\" --start b1=500 --start b2=1e-4",
    equation: "y = the formula, on SI numbers where columns have units",
    source: "the user's own",
    method: "The formula was fitted by least squares, with exact derivatives.",
    limits: "",
    options: &[&[FORMULA.spec, DATA.spec, ARTEFACTS.spec, PHASE.spec], READING, SELECTING, FITTING],
    outputs: &[RMS_RESIDUAL],
    reads: Some(Reads { any_roles: true, ..Reads::of(&[]) }),
};

fn column(view: &View, name: &str) -> Result<ColumnView> {
    named(view, name)?.map_or_else(|| x_and_y(view).map(|[x, y]| if name == "x" { x } else { y }), Ok)
}

/// The formula, and the function of y on its left, if it has one.
fn parse(args: &Args, text: &str) -> Result<(Formula, Option<Formula>)> {
    let parse = |span: Range<usize>| {
        Formula::parse(text, span).map_err(|error| fault_in(args, &FORMULA, error.span, &error.message))
    };
    let Some(equals) = text.find('=') else { return Ok((parse(0..text.len())?, None)) };
    let left = parse(0..equals)?;
    if !left.names.iter().map(|(name, _)| name).eq(["y"]) {
        return Err(fault_in(args, &FORMULA, 0..equals, "the left side must be a function of y alone"));
    }
    Ok((parse(equals + 1..text.len())?, Some(left)))
}

/// What the formula is fitted to. A variable may itself be named `y` or `sigma`, so these go by their order.
struct Points {
    variables: Vec<Channel>,
    y: Vec<f64>,
    sigma: Vec<f64>,
}

impl Points {
    fn of(data: &Observed) -> Self {
        let mut variables = data.channels.clone();
        let mut last = || variables.pop().map(|channel| channel.numbers).unwrap_or_default();
        let (sigma, y) = (last(), last());
        Self { variables, y, sigma }
    }
}

/// A formula with its names sorted into columns and parameters, each as an index into its names.
struct Model {
    formula: Formula,
    variables: Vec<usize>,
    parameters: Vec<usize>,
}

impl Model {
    fn new(view: &View, text: &str, formula: Formula) -> Result<Self> {
        let args = &view.args;
        let is_given = |name: &str| [START, FIX].iter().any(|option| args.number(&option.key(name)).is_some());
        let is_column = |name: &str| {
            name == "x" || view.part.is_given(name) || view.part.columns().any(|column| column.name() == name)
        };
        let (variables, parameters): (Vec<usize>, Vec<usize>) = (0..formula.names.len())
            .partition(|&index| !is_given(formula.name(index)) && is_column(formula.name(index)));
        let has_starts = args.settings.under(START.spec.name).next().is_some();
        let unstarted = parameters.iter().map(|&index| &formula.names[index]).filter(|(name, _)| !is_given(name));
        Error::gather(unstarted.filter_map(|(name, span)| {
            let (message, advice) =
                if name == "e" && ["^", "**"].iter().any(|power| text[span.end..].trim_start().starts_with(power)) {
                    ("`e` would be fitted as a parameter".into(), "Write exp(…) for the exponential.")
                } else if has_starts {
                    (
                        format!("`{name}` is neither a column nor in `start`"),
                        "Give it a starting value, or name its column in `columns`.",
                    )
                } else {
                    return None;
                };
            Some(fault_in(args, &FORMULA, span.clone(), &message).advice(advice))
        }))?;
        if variables.is_empty() && parameters.len() > 1 {
            let names = list(formula.names.iter().map(|(name, _)| name));
            let error = args.fault(&FORMULA, format!("it uses no column, so {names} would all be parameters"));
            return Err(error.advice("Call the abscissa x, or name its column in `columns`. Write * between factors."));
        }
        let count = parameters.len();
        if !(1..=MOST_PARAMETERS).contains(&count) {
            return Err(
                args.fault(&FORMULA, format!("it must have from 1 to {MOST_PARAMETERS} parameters, and has {count}"))
            );
        }
        Ok(Self { formula, variables, parameters })
    }

    fn names(&self, indices: &[usize]) -> Vec<&str> {
        indices.iter().map(|&index| self.formula.name(index)).collect()
    }

    fn problem(self, points: Points, noise: Arc<dyn Noise>) -> Problem {
        let Points { variables, y, sigma } = points;
        let parameters: Vec<Parameter> =
            self.names(&self.parameters).into_iter().map(|name| Parameter::linear(name.to_string(), 1.0)).collect();
        // The user's start replaces these. Without one, a few sizes are tried.
        let (size, inverse) = (mean(&y), 1.0 / largest_size(&variables[0].numbers));
        let start = |(first, rest)| (0..parameters.len()).map(|index| if index == 0 { first } else { rest }).collect();
        let starts = [(1.0, 1.0), (size, inverse), (size, 1.0 / inverse), (0.1, 0.1)].map(start).to_vec();
        let scale = spread(&y) / mean(&sigma);
        let problem = Problem::new(parameters, starts, y.len(), move |values, residuals, jacobian| {
            let mut inputs = vec![0.0; self.formula.names.len()];
            let (mut slopes, mut scratch) = (inputs.clone(), Scratch::default());
            self.parameters.iter().zip(values).for_each(|(&index, value)| inputs[index] = *value);
            for (row, gradient) in jacobian.chunks_exact_mut(values.len()).enumerate() {
                self.variables
                    .iter()
                    .zip(&variables)
                    .for_each(|(&index, variable)| inputs[index] = variable.numbers[row]);
                let (value, sigma) = (self.formula.evaluate(&inputs, &mut slopes, &mut scratch), sigma[row]);
                residuals[row] = (value - y[row]) / sigma;
                gradient.iter_mut().zip(&self.parameters).for_each(|(slope, &index)| *slope = slopes[index] / sigma);
            }
        });
        Problem { far_start: true, scale, noise, ..problem }
    }
}

fn read(view: &View) -> Result<Vec<FoundRecord>> {
    let text = view.args.get(&FORMULA)?;
    let (formula, left) = parse(&view.args, &text)?;
    let model = Model::new(view, &text, formula)?;
    let (data, y_unit) = measurements(view, &model.names(&model.variables), left.as_ref())?;
    let points = Points::of(&data);
    let (x, is_weighted) = (points.variables[0].clone(), points.sigma.iter().any(|sigma| *sigma != 1.0));
    let problem = model.problem(points, if x.unit == "s" { Arc::new(Filtered) } else { Arc::new(White) });
    let y_label = text.split_once('=').map_or(column(view, "y")?.title(), |(left, _)| left.trim().into());
    let figure = Figure { y_label: y_label.into(), ..Figure::fit("The data and the fitted formula", "x", "y") };
    let task = FitTask::new(problem, if is_weighted { String::new() } else { y_unit.clone() }, data, move |fitted| {
        let Points { y, sigma, .. } = Points::of(fitted.data);
        let residuals: Vec<f64> =
            fitted.residuals().iter().zip(sigma).map(|(residual, sigma)| residual * sigma).collect();
        let series = Series::new(MAIN, y.len())
            .column("x", x.unit.clone(), x.numbers.clone())
            .column("y", y_unit.clone(), y.clone())
            .column("fitted", y_unit.clone(), y.iter().zip(&residuals).map(|(y, residual)| y - residual))
            .column("residual", y_unit.clone(), residuals);
        Ok(Outcome { series: vec![series], figures: vec![figure.clone()], ..Outcome::default() })
    });
    let strays = if view.args.link(&DATA).is_some() { Strays::None } else { Strays::Dominant };
    Ok(vec![FoundRecord::fit(FitTask { strays, ..task })])
}

/// The variables, then y and sigma, sorted by the first. Also the unit of what is fitted.
fn measurements(view: &View, variables: &[&str], left: Option<&Formula>) -> Result<(Observed, String)> {
    let mut converted = Vec::new();
    let mut read = |name: &str, chosen: ColumnView| -> Result<Channel> {
        let (unit, numbers) = chosen.in_own_si()?;
        if chosen.unit.as_ref().is_some_and(|written| *written != unit) {
            converted.push(if unit.is_empty() { format!("{name} as a fraction") } else { with_unit(name, &unit) });
        }
        Ok(Channel { name: name.into(), unit, numbers })
    };
    let mut channels: Vec<Channel> =
        variables.iter().map(|name| read(name, column(view, name)?)).collect::<Result<_>>()?;
    if channels.is_empty() {
        channels.push(Channel::new("row", "", (1..=view.part.rows()).map(|row| row as f64)));
    }
    let (abscissa, y) = (channels[0].name.clone(), read("y", column(view, "y")?)?);
    let unit = if left.is_some() { String::new() } else { y.unit.clone() };
    let sigma = if variables.contains(&"sigma") { view.part.given("sigma")? } else { named(view, "sigma")? };
    let is_weighted = sigma.is_some();
    let unweighted = Channel::new("", "", vec![1.0; view.part.rows()]);
    channels.extend([y, sigma.map_or(Ok(unweighted), |chosen| read("sigma", chosen))?]);
    let mut data = view.select(channels)?;
    let is_complete = |row: usize| data.channels.iter().all(|channel| channel.numbers[row].is_finite());
    data.keep_marked("a value is missing", &(0..data.rows()).map(is_complete).collect::<Vec<_>>());
    if let [.., y, sigma] = &mut data.channels[..] {
        let transformed = |(y, sigma): (&mut f64, &mut f64)| {
            let mut slope = [1.0];
            *y = left.map_or(*y, |left| left.evaluate(&[*y], &mut slope, &mut Scratch::default()));
            *sigma *= if is_weighted { slope[0].abs() } else { 1.0 };
            y.is_finite() && *sigma > 0.0
        };
        let marks: Vec<bool> = y.numbers.iter_mut().zip(&mut sigma.numbers).map(transformed).collect();
        data.keep_marked("sigma is not positive, or the left side does not exist", &marks);
    }
    data.at_least(2)?;
    if !converted.is_empty() {
        let finding =
            format!("the formula and its parameters take {}, not the file's own units", converted.join(" and "));
        data.warnings.push(Warning::note(Code::Method, finding));
    }
    Ok((data.sorted_by(abscissa), unit))
}
