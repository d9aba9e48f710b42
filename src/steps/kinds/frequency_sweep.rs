use crate::models::viscoelastic::Network;
use crate::steps::prelude::*;
use crate::steps::shared::viscoelastic;
use crate::steps::shared::viscoelastic::{MODEL, OUTPUTS};
use nalgebra::Complex;

const ROLES: &[role::Role] = &[role::FREQUENCY, role::STORAGE_MODULUS, role::LOSS_MODULUS];

pub(super) static KIND: Kind = Kind {
    name: "frequency-sweep",
    about: "Fit springs and dashpots to G′ and G″ against frequency",
    example: "gel.csv --model best",
    equation: "1/(G′ + iG″) = 1/(G + iωη) + 1/G_s + 1/(iωη_s);   Kelvin–Voigt is the first term alone",
    source: "linear viscoelasticity; Kelvin–Voigt as in Noel et al. 2017",
    method: "Springs and dashpots were fitted to the logarithms of the storage and loss moduli together.",
    limits: "",
    options: &[&[MODEL.spec], READING, SELECTING, FITTING],
    outputs: OUTPUTS,
    action: Action::Read(Reader::new(ROLES, suits, read)),
};

fn suits(sample: &Sample) -> Result<()> {
    /// A set frequency wanders far less than this.
    const LEAST_SPAN: f64 = 1.2;
    sample.needs(ROLES)?;
    let (lowest, highest) = extent(sample.roles().numbers(role::FREQUENCY).unwrap_or_default());
    if lowest <= highest && highest < LEAST_SPAN * lowest && sample.table.rows() > 1 {
        return Err(sample
            .error(format!("`{}` is not a frequency sweep: the frequency is held", sample.table.name))
            .remedy("Export the step in which the frequency is swept."));
    }
    Ok(())
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let mut data = sample.read(ROLES)?;
    data.keep("the frequency or a modulus is not positive", ROLES, |number| number > 0.0);
    data.at_least(2)?;
    let data = data.sorted_by(role::FREQUENCY);
    let candidates = viscoelastic::networks(&sample.args)?
        .into_iter()
        .map(|(name, network)| (name, problem(network, data.clone())))
        .collect();
    Piece::fit(Case::among(candidates, "", data, |fitted| Ok(describe(fitted))).advising(viscoelastic::advice))
}

fn problem(network: Network, data: Observed) -> Problem {
    let count = data.rows();
    // Compliances relative to the measured one, real parts and then imaginary parts.
    let relative = |compliance: &dyn Fn(f64) -> Complex<f64>| -> Vec<f64> {
        let ratios = (0..count).map(|row| {
            compliance(data[role::FREQUENCY][row])
                * Complex::new(data[role::STORAGE_MODULUS][row], data[role::LOSS_MODULUS][row])
        });
        ratios.clone().map(|ratio| ratio.re).chain(ratios.map(|ratio| ratio.im)).collect()
    };
    let responses = |time: f64| {
        [
            relative(&|rate| Complex::new(1.0, rate * time).inv()),
            relative(&|_| Complex::ONE),
            relative(&|rate| Complex::new(0.0, rate).inv()),
        ]
    };
    let starts = viscoelastic::starts(
        network,
        (1.0 / data[role::FREQUENCY][count - 1], 1.0 / data[role::FREQUENCY][0]),
        &[vec![1.0; count], vec![0.0; count]].concat(),
        responses,
    );
    let mut problem =
        Problem::by_row(viscoelastic::parameters(network), starts, 2 * count, move |values, index, gradient| {
            let (row, is_loss) = (index % count, index >= count);
            let part = |number: Complex<f64>| if is_loss { number.im } else { number.re };
            let (modulus, slopes) = network.modulus(values, data[role::FREQUENCY][row]);
            gradient.iter_mut().zip(slopes).for_each(|(gradient, slope)| *gradient = part(slope) / part(modulus));
            (part(modulus) / data[if is_loss { role::LOSS_MODULUS } else { role::STORAGE_MODULUS }][row]).ln()
        });
    problem.blocks = vec![count; 2];
    problem
}

fn describe(fitted: &Fitted) -> Outcome {
    let (mut outcome, data) = (viscoelastic::time_constants(fitted), fitted.data);
    let mut series = Series::new(MAIN, data.rows()).column("angular_frequency", "rad/s", data[role::FREQUENCY].clone());
    let (network, rates) = (
        viscoelastic::network(fitted),
        log_spaced(data[role::FREQUENCY][0], data[role::FREQUENCY][data.rows() - 1], 100),
    );
    let moduli = || rates.iter().map(|&rate| network.modulus(&fitted.values, rate).0);
    let law = Series::for_drawing("law", rates.len())
        .column("angular_frequency", "rad/s", rates.clone())
        .column("storage_modulus", "Pa", moduli().map(|modulus| modulus.re))
        .column("loss_modulus", "Pa", moduli().map(|modulus| modulus.im));
    let mut figure =
        Figure::new("fit", "Storage and loss moduli", "angular_frequency", "Modulus").log(true, true).separate();
    for (((name, symbol), measured), residuals) in [("storage", "G′"), ("loss", "G″")]
        .into_iter()
        .zip([&data[role::STORAGE_MODULUS], &data[role::LOSS_MODULUS]])
        .zip(fitted.residuals().chunks(data.rows()))
    {
        let [modulus, curve, residual] =
            [format!("{name}_modulus"), format!("fitted_{name}_modulus"), format!("{name}_residual")];
        series = series
            .column(modulus.clone(), "Pa", measured.clone())
            .column(
                curve,
                "Pa",
                measured.iter().zip(residuals).map(|(measured, residual)| measured * (-residual).exp()),
            )
            .column(residual.clone(), "", residuals.to_vec());
        figure = figure
            .draw(modulus.clone(), Style::Points, symbol)
            .draw_from("law", modulus, Style::Line, symbol)
            .residual(MAIN, residual);
    }
    outcome.series = vec![series, law];
    outcome.figures.push(figure);
    outcome
}
