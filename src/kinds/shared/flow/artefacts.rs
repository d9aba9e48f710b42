//! What a rheometer adds to a flow curve: too little torque, start-up, inertia, and a sample that leaves the gap.

use crate::kinds::prelude::*;
use crate::options::common::RANGE;
use crate::signal::nearby::LogCurve;
use crate::statistics::{Line, root_mean_square};

pub(crate) const MIN_TORQUE: Opt<f64> =
    quantity("min_torque", "N m", "Points with less torque are dropped").not_negative().exact().telling();

/// Below about this torque, surface tension and friction read as shear thinning.
const LOW_TORQUE: f64 = 1e-6;

/// The `range` of the rate as it was typed. A remedy moves one limit and keeps the other.
#[derive(Clone, Default)]
pub(crate) struct Limits {
    low: String,
    high: String,
}

impl Limits {
    pub(crate) fn typed(args: &Args) -> Self {
        match args.settings.raw(&RANGE.key(role::SHEAR_RATE.name)).map(|raw| raw.quantities()).as_deref() {
            Some([low, high]) => Self { low: low.shown(), high: high.shown() },
            _ => Self::default(),
        }
    }

    fn from(&self, rate: &str) -> Remedy {
        Remedy::set("range.shear_rate", format!("{rate}..{}", self.high))
    }

    fn up_to(&self, rate: &str) -> Remedy {
        Remedy::set("range.shear_rate", format!("{}..{rate}", self.low))
    }
}

/// Between a point and the next, so that rounding moves neither across it.
fn rate_after(data: &Observed, row: usize) -> String {
    let rates = &data[role::SHEAR_RATE];
    format!("{} 1/s", display::significant((rates[row] * rates[row + 1]).sqrt(), 3))
}

fn is_weak(data: &Observed, row: usize) -> bool {
    data[role::TORQUE][row].abs() < LOW_TORQUE
}

/// The points with too little torque, unless they are level and quiet, and so show no false thinning.
pub(crate) fn low_torque(data: &Observed) -> Option<Artefact> {
    /// They are sound if they neither fall nor scatter by more than this share.
    const LEVEL: f64 = 0.05;
    const LEAST_POINTS: usize = 3;
    let weak = Vec::from_iter((0..data.rows()).filter(|&row| is_weak(data, row)));
    // The first sound points beside them show whether they lie level with the rest.
    let judged = 0..(weak.last()? + 1).max(LEAST_POINTS).min(data.rows());
    let [rates, viscosities] = [role::SHEAR_RATE, role::VISCOSITY]
        .map(|role| Vec::from_iter(data[role][judged.clone()].iter().map(|own| own.ln())));
    let line = Line::of(&rates, &viscosities);
    let (fall, scatter) =
        (line.slope * (rates[rates.len() - 1] - rates[0]), (line.squared_residuals / rates.len() as f64).sqrt());
    let finding = format!(
        "{} of {} points have a torque below 1 µN m, where a rheometer reads false shear thinning",
        weak.len(),
        data.rows()
    );
    let warning = Warning::new(Code::LowTorque, finding, "Drop them with `min_torque`, or use a larger geometry.")
        .remedy(Remedy::set(MIN_TORQUE.spec.name, format!("{LOW_TORQUE:e} N m")));
    (fall.abs().max(scatter) > LEVEL).then(|| Artefact::in_rows(weak, "the torque is below 1 µN m", warning))
}

/// The first points of a rising sweep, if their viscosity climbs before it falls.
pub(crate) fn start_up(data: &Observed, limits: &Limits) -> Option<Artefact> {
    /// A viscosity that first climbs by this factor had not reached steady flow.
    const TRANSIENT_RISE: f64 = 1.15;
    /// If that is also this many times the scatter that a torque's floor could give the first point, going by the next few,
    /// over the number of steps that it rises in.
    const OVER_SCATTER: f64 = 10.0;
    const NEXT: usize = 4;
    let (rates, viscosities) = (&data[role::SHEAR_RATE], &data[role::VISCOSITY]);
    let top = greatest(0..data.rows(), |row| viscosities[row])?;
    let stress = |row: usize| rates[row] * viscosities[row];
    let bend = |row: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| viscosities[row + step].ln());
        (a - 3.0 * b + 3.0 * c - d) / 20f64.sqrt() * stress(row + 1) / (rates[0] * viscosities[top])
    };
    let scatter: Vec<f64> = (top..data.rows().saturating_sub(3)).take(NEXT).map(bend).collect();
    let starts_low = rates[0] < rates[top]
        && !is_weak(data, 0)
        && viscosities[..=top].is_sorted()
        && viscosities[top]
            > TRANSIENT_RISE.max((OVER_SCATTER / top as f64 * root_mean_square(&scatter)).exp()) * viscosities[0];
    (starts_low && 3 * top < data.rows() && 2.0 * viscosities[data.rows() - 1] < viscosities[top]).then(|| {
        let finding = format!(
            "the viscosity rises over the first {} points before it falls, which can pass for a plateau",
            top + 1
        );
        let from = rate_after(data, top);
        let advice =
            format!("The flow was probably not yet steady. Measure each point for longer, or use `range` from {from}.");
        let warning = Warning::new(Code::Transient, finding, advice).remedy(limits.from(&from));
        Artefact::in_rows(0..=top, "the flow was not yet steady", warning)
    })
}

/// An artefact that lowers the viscosity at an end of the sweep reaches beyond the rows that show it plainly. This is the next
/// point, if it is still low. `known` is the artefact as far as it was seen.
pub(crate) fn lingering(fitted: &Fitted, known: &Artefact) -> Option<Artefact> {
    /// It is known to be there, so less evidence will do than for a stray point.
    const ERRORS: f64 = 2.0;
    /// It is over within this factor of the rate at which it was last seen.
    const OVER: f64 = 10.0;
    let (rates, rows) = (&fitted.data[role::SHEAR_RATE], known.rows());
    let (edge, next) = match rows.contains(&0) {
        true => (*rows.last()?, fitted.rows().next()?),
        false => (*rows.first()?, fitted.rows().next_back()?),
    };
    let (excess, error) = fitted.further_term(|row| f64::from(row == next));
    let is_near = !fitted.is_fitted(edge) && (rates[next] / rates[edge]).ln().abs() < OVER.ln();
    (is_near && -excess > ERRORS * error).then(|| known.reaching(next))
}

/// In steady flow the stress rises with the rate. Where it falls for good, the sample has broken or been thrown out.
pub(crate) fn ejection(data: &Observed, limits: &Limits) -> Option<Artefact> {
    /// A fall to below this share of the greatest stress, and by this many times the noise, is no plateau.
    const FALL: f64 = 0.85;
    const OVER_NOISE: f64 = 6.0;
    /// Fewer points before it are no flow curve.
    const LEAST_POINTS: usize = 5;
    let rates = &data[role::SHEAR_RATE];
    let curve =
        LogCurve::new(rates.iter().zip(&data[role::VISCOSITY]).map(|(rate, viscosity)| (*rate, rate * viscosity)));
    let (stresses, last) = (curve.steadied(), curve.ys.len().checked_sub(1).filter(|last| last + 1 == data.rows())?);
    let top = greatest(0..stresses.len(), |row| stresses[row])?;
    // The median of three is flat about a peak.
    let top = greatest(top.saturating_sub(1)..(top + 2).min(last + 1), |row| curve.ys[row])?;
    let (noise, _) = curve.noise_near(top);
    let fall = stresses[top] - stresses[last];
    let has_risen = stresses[top] - stresses[0] > -FALL.ln();
    (top + 1 >= LEAST_POINTS && top + 1 < last && has_risen && fall > (-FALL.ln()).max(OVER_NOISE * noise)).then(|| {
        let below = rate_after(data, top);
        let finding =
            format!("the stress falls by {:.0} % above {below}, which no steady flow does", -100.0 * (-fall).exp_m1());
        let advice =
            "The sample has probably broken, slipped or left the gap. Fit only the rates below that, with `range`.";
        let warning = Warning::new(Code::Outliers, finding, advice).remedy(limits.up_to(&below));
        Artefact::in_rows(top + 1..=last, "the stress gives way, as when the sample breaks or leaves the gap", warning)
    })
}

/// Secondary flow adds a torque that grows as the square of the rate.
pub(crate) fn upturn(fitted: &Fitted, limits: &Limits) -> Option<Artefact> {
    /// An upturn counts from this share of the viscosity, and this many standard errors.
    const NOTABLE: f64 = 0.05;
    const ERRORS: f64 = 3.0;
    /// Points that it raises by less than this share stay.
    const HARMLESS: f64 = 0.01;
    /// In 1/(Pa s²). Below this rate over the viscosity, the Reynolds number is under 1 even in a gap of 3 mm.
    const LEAST_RATE_PER_VISCOSITY: f64 = 100.0;
    /// Another shape explains the points clearly better if it gains this many standard errors more, in quadrature.
    const CLEARLY: f64 = 4.0;
    let (rates, last) = (&fitted.data[role::SHEAR_RATE], fitted.rows().next_back()?);
    let viscosities = &fitted.data[role::VISCOSITY];
    if rates[last] < LEAST_RATE_PER_VISCOSITY * viscosities[last] {
        return None;
    }
    let (upturn, error) = fitted.further_term(|row| (rates[row] / rates[last]).powi(2));
    // One wild point at the end is better explained by itself.
    let is_clear = || {
        let (alone, its_error) = fitted.further_term(|row| f64::from(row == last));
        upturn / error > ERRORS.max(alone / its_error)
    };
    if !(upturn > NOTABLE && is_clear()) {
        return None;
    }
    // A law that is only a little wrong bends away gently, and inertia at the very end. No thinning law rises.
    let gentle: [&dyn Fn(f64) -> f64; 2] = [&|share| share.ln().powi(2), &f64::sqrt];
    let explains = |shape: &&dyn Fn(f64) -> f64| {
        let (bend, bend_error) = fitted.further_term(|row| shape(rates[row] / rates[last]));
        bend / bend_error > (upturn / error).hypot(CLEARLY)
    };
    let (least, _) = extent(fitted.rows().map(|row| viscosities[row]));
    let rises = viscosities[last] > (1.0 + NOTABLE) * least;
    if !rises && gentle.iter().any(explains) {
        return None;
    }
    let finding =
        format!("the viscosity turns up from the law at the highest rates, by {:.0} %", 100.0 * upturn.exp_m1());
    let highest = rates[last] * (HARMLESS / upturn).sqrt();
    let below = format!("{} 1/s", display::significant(highest, 2));
    let advice = format!(
        "Inertia does that, and so can a wrong law. Fit only the rates below about {below} with `range`, or try another `model`."
    );
    let warning = Warning::new(Code::Inertia, finding, advice).remedy(limits.up_to(&below));
    let rows = (0..=last).filter(|&row| rates[row] > highest);
    let reason = "the viscosity turns up from the law at the highest rates, as with inertia";
    Some(Artefact::in_rows(rows, reason, warning).doubtful())
}
