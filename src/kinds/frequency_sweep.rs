use super::shared::probe::POISSON_RATIO;
use super::shared::viscoelastic;
use super::shared::viscoelastic::MODEL;
use crate::kinds::prelude::*;
use crate::laws::viscoelastic::{Network, Response, ViscoelasticLaw};
use crate::numerics::dual::DualNum;
use nalgebra::Complex;

const ROLES: &[role::Role] = &[role::FREQUENCY, role::STORAGE_MODULUS, role::LOSS_MODULUS];

/// That of a rubber or a gel.
const INCOMPRESSIBLE: f64 = 0.5;
const TENSILE_RATIO: Opt<f64> =
    quantity("poisson_ratio", "", "For E′ and E″, to turn them into shear; 0.5 if not given")
        .within(POISSON_RATIO.spec.domain);

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader::new(|view| view.needs(ROLES), read)
        .of_phases(Phasing::of(&[PhaseKind::FrequencySweep], "not in a frequency sweep")),
);

const DECLARATION: Declaration = Declaration {
    name: "frequency-sweep",
    about: "Fit springs and dashpots to G′ and G″ against frequency",
    example: "gel.csv --model best",
    equation: "G′ + iG″ = G̃(iω)",
    source: "linear viscoelasticity; Kelvin–Voigt as in Noel et al. 2017",
    method: "Springs and dashpots were fitted to the logarithms of the storage and loss moduli together.",
    limits: "",
    options: &[&[MODEL.spec, TENSILE_RATIO.spec, PHASE.spec], READING, SELECTING, FITTING],
    outputs: &[RMS_RESIDUAL],
    reads: Some(Reading::of(ROLES)),
};

/// G = E / (2 (1 + ν)), for an isotropic sample whose ν does not change with the frequency.
fn in_shear(view: &TableView) -> Result<Observed> {
    let (mut data, given) = (view.observe(view.channels(ROLES)?)?, view.args.optional(&TENSILE_RATIO));
    let is_tensile = |role: &role::Role| {
        view.roles().require(*role).is_ok_and(|chosen| role::is_tensile(&chosen.column.heading.name))
    };
    let (tensile, ratio): (Vec<_>, _) = (
        [role::STORAGE_MODULUS, role::LOSS_MODULUS].into_iter().filter(is_tensile).collect(),
        given.unwrap_or(INCOMPRESSIBLE),
    );
    tensile.iter().for_each(|role| data[role].iter_mut().for_each(|modulus| *modulus /= 2.0 * (1.0 + ratio)));
    let finding = format!(
        "the moduli are tensile, and are turned into shear with {} `poisson_ratio` of {ratio}",
        if given.is_some() { "the given" } else { "an assumed" }
    );
    data.warnings.extend(tensile.first().map(|_| Warning::note(Code::Assumption, finding)));
    if given.is_some() && tensile.is_empty() {
        data.warnings.push(Warning::new(
            Code::Conflict,
            "`poisson_ratio` is not used, since the columns are not named E′ and E″",
            "If they are tensile moduli, name them so.",
        ));
    }
    Ok(data)
}

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    view.records(view.ranged(view.gather(in_shear)?), |_, data| {
        let mut data = data.complete(ROLES);
        data.keep("the frequency or a modulus is not positive", ROLES, |number| number > 0.0);
        data.at_least(2)?;
        let data = data.sorted_by(role::FREQUENCY);
        let candidates = viscoelastic::chosen(&view.args)?.into_iter().map(|law| candidate(law, &data)).collect();
        Ok(FoundRecord::fit(FitTask::among(candidates, "", data, |fitted| Ok(describe(fitted)))))
    })
}

/// The residuals are those of ln G′, and then those of ln G″.
fn candidate(law: ViscoelasticLaw, data: &Observed) -> Candidate {
    let (count, frequencies) = (data.rows(), &data[role::FREQUENCY]);
    let moduli = data[role::STORAGE_MODULUS]
        .iter()
        .zip(&data[role::LOSS_MODULUS])
        .map(|(storage, loss)| Complex::new(*storage, *loss));
    let points: Vec<(f64, Complex<f64>)> = frequencies.iter().copied().zip(moduli).collect();
    // Compliances relative to the measured one, real parts and then imaginary parts.
    let of = |network: &Network<f64>| {
        let ratios = points.iter().map(|(frequency, measured)| network.compliance(*frequency) * measured);
        ratios.clone().map(|ratio| ratio.re).chain(ratios.map(|ratio| ratio.im)).collect()
    };
    let measured = &[vec![1.0; count], vec![0.0; count]].concat();
    let response =
        Response { measured, of: &of, shortest: 1.0 / frequencies[count - 1], longest: 1.0 / frequencies[0] };
    let points = points.clone();
    let mut candidate = viscoelastic::candidate(law, &response, move |network, rows| {
        let moduli: Vec<_> =
            points.iter().map(|(frequency, measured)| (network.modulus(*frequency), measured)).collect();
        moduli.iter().for_each(|(modulus, measured)| rows.push((modulus.re / measured.re).ln()));
        moduli.iter().for_each(|(modulus, measured)| rows.push((modulus.im / measured.im).ln()));
    });
    candidate.problem.blocks = vec![count; 2];
    candidate
}

fn describe(fitted: &Fitted) -> Outcome {
    let (mut outcome, data) = (Outcome::default(), fitted.data);
    let mut series = Series::new(MAIN, data.rows()).column("angular_frequency", "rad/s", data[role::FREQUENCY].clone());
    let (network, rates) = (
        viscoelastic::fitted_network(fitted),
        log_spaced(data[role::FREQUENCY][0], data[role::FREQUENCY][data.rows() - 1], 100),
    );
    let moduli = || rates.iter().map(|&rate| network.modulus(rate));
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
