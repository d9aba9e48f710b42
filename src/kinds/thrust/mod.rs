mod extremes;
mod spans;
mod stroke;

use super::base::is_needed;
use super::shared::swimmer::{BODY, DIRECTION, DRAG_LAW, NET_WEIGHT};
use super::shared::tracking::Path;
use super::shared::tracking::{AIMING, TIMING, TRACK, TRACKING, Track, direction};
use super::shared::{swimmer, tracking};
use crate::kinds::prelude::*;
use crate::laws::drag::Drag;
use crate::models::GRAVITY;
use crate::options::Level;
use extremes::Extremes;
use spans::STROKE;
use std::cell::OnceCell;
use std::sync::Arc;
use stroke::{Balance, Instant, Stroke};

const BUOYANCY: Opt<f64> =
    quantity("buoyancy", "", "For the bounds: the net weight either way, as a share of the weight in air")
        .not_negative()
        .default("7 %");
const ADDED_MASS_BOUND: Opt<f64> =
    quantity("added_mass_bound", "", "For the bounds: the largest C_a").not_negative().default("0.1");
const STREAMLINED: Opt<f64> =
    quantity("streamlined_drag_coefficient", "", "For the bounds: C_D of the streamlined body").not_negative();

const MEAN_THRUST: Output = output("mean_thrust", "N", "The time average over the stroke").signed();
const PEAK_THRUST: Output = output("peak_thrust", "N", "The greatest thrust in the stroke").signed();
const MIN_THRUST: Output = output("min_thrust", "N", "The least thrust in the stroke").signed();
const MEAN_LOWER: Output = output("mean_thrust_lower", "N", "The mean of the lower bound").signed();
const MEAN_UPPER: Output = output("mean_thrust_upper", "N", "The mean of the upper bound").signed();
const IMPULSE: Output = output("impulse", "N s", "∫ T dt").signed();
const WORK: Output = output("work", "J", "∫ T U dt").signed();
const PEAK_POWER: Output = output("peak_power", "W", "The greatest T U").signed();
const PEAK_REYNOLDS: Output = output("peak_reynolds", "", "Re at the greatest speed");
const STROKE_START: Output = output("stroke_start", "s", "When the stroke begins").per_record().signed();
const STROKE_END: Output = output("stroke_end", "s", "When it ends").per_record().signed();
const PEAK_LATERAL_FORCE: Output =
    output("peak_lateral_force", "N", "The greatest force across the path in the stroke");

pub(super) static KIND: Kind =
    Kind::reads_by(DECLARATION, tracking::reader(|view| tracking::each_heavy_point(view, WEIGHT, read)));

/// With their forces and bands, the strokes take up to so many times the memory of their track.
const WEIGHT: usize = 10;

const DECLARATION: Declaration = Declaration {
    name: "thrust",
    about: "Work out a swimmer's thrust from its track and its drag",
    example: "frog.txt --mass \"0.6 g\" --area \"5 cm2\" --drag-coefficient 0.2 --stroke \"0.02 s..0.08 s\"",
    equation: "T = m (1 + C_a) a + ½ ρ S C_D U |U| − W,   along the velocity",
    source: "Gal & Blake 1988",
    method: "Thrust was obtained from the force balance on the smoothed track, and averaged over each stroke.",
    limits: "The bounds are an envelope over assumptions (point, added mass, buoyancy, streamlining), not a \
             statistical interval.",
    options: &[
        &[TRACK.spec, STROKE.spec, BUOYANCY.spec, ADDED_MASS_BOUND.spec, STREAMLINED.spec],
        DRAG_LAW,
        BODY,
        AIMING,
        TRACKING,
        TIMING,
        READING,
        SELECTING,
        PREDICTING,
    ],
    outputs: &[
        MEAN_THRUST,
        PEAK_THRUST,
        MIN_THRUST,
        MEAN_LOWER,
        MEAN_UPPER,
        IMPULSE,
        WORK,
        PEAK_POWER,
        PEAK_REYNOLDS,
        STROKE_START,
        STROKE_END,
        PEAK_LATERAL_FORCE,
    ],
    reads: Some(tracking::READS),
};

fn read(view: &View, mut track: Track) -> Result<Vec<FoundRecord>> {
    let is_bent = track.bend(track.main_rows()).is_some();
    let strokes = spans::spans(view, &mut track, is_bent)?;
    let spans = &strokes.spans;
    let own = |time: f64| track.times.partition_point(|&known| known < time);
    let within = |span: &[f64; 2]| own(span[0])..(own(span[1]) + 1).min(track.times.len());
    let is_bent = is_bent || spans.iter().any(|span| track.bend(within(span)).is_some());
    let headings = track.headings(is_bent);
    let row_at =
        |index: usize| if index == 0 { 0 } else { spans.get(index).map_or(track.times.len(), |span| own(span[0])) };
    let sharp_path = OnceCell::new();
    let record = |(index, &span): (usize, &[f64; 2])| {
        let rows = row_at(index).min(own(span[0])).saturating_sub(1)..row_at(index + 1).max(within(&span).end);
        let count = rows.len();
        let stroke_of =
            |path: &Path| Stroke::new(view, (&track, path), (&headings, track.follows(is_bent)), span, rows.clone());
        let stroke = stroke_of(&track.path).map(|mut stroke| {
            let sharpens = stroke.may_sharpen && (!stroke.is_sound() || is_needed(&view.args, PEAK_THRUST.name));
            let sharp = sharpens.then(|| stroke_of(sharp_path.get_or_init(|| track.path.sharpened())).ok()).flatten();
            stroke.sharp = sharp.map(Box::new);
            stroke
        });
        let mends = Vec::from_iter(stroke.iter().filter(|own| own.sharp.is_some()).map(|_| PEAK_THRUST.name));
        let work = stroke.map(|stroke| {
            let shades = strokes.shades_within(&stroke.times);
            Work::Predict(Arc::new(move |args: &Args, request: &Request| predict(&stroke, &shades, args, request)))
        });
        FoundRecord {
            rows: count,
            mends,
            ..FoundRecord::new((spans.len() > 1).then(|| format!("stroke {}", index + 1)), work)
        }
    };
    Ok(spans.iter().enumerate().map(record).collect())
}

fn balance(stroke: &Stroke, args: &Args, warnings: &mut Vec<Warning>) -> Result<Balance> {
    let body = swimmer::body_with_law(args, warnings)?;
    let down = swimmer::is_in_space(args).then(|| direction(args, &DIRECTION, &stroke.names)).transpose()?;
    if body.net_weight != 0.0 && args.level(&DIRECTION).max(args.level(&NET_WEIGHT)) == Some(Level::Step) {
        let way = if down.is_some() { format!("towards {}", args.get(&DIRECTION)?) } else { "along the travel".into() };
        let finding =
            format!("a net weight of {} {way} comes from the drag step", display::quantity(body.net_weight, "N"));
        warnings.push(
            Warning::new(Code::Assumption, finding, "For level swimming set `gravity` to \"none\".")
                .remedy(Remedy::ask(DIRECTION.spec.name, "CHOICE")),
        );
    }
    warnings.extend(
        stroke.bend.as_ref().filter(|_| body.net_weight != 0.0 && down.is_none()).map(|bend| bend.against_weight()),
    );
    Ok(Balance { body, down })
}

fn predict(stroke: &Stroke, shades: &[Shade], args: &Args, request: &Request) -> Result<Outcome> {
    let mut outcome = Outcome::with_warnings(stroke.warnings.clone());
    let balance = balance(stroke, args, &mut outcome.warnings)?;
    let (motions, body) = (stroke.motions(args, request.noise), &balance.body);
    let (motion, rows) = (&motions[0], 0..stroke.times.len());
    let thrusts: Vec<f64> = motion.iter().map(|instant| balance.thrust(instant)).collect();
    let powers: Vec<f64> = motion.iter().zip(&thrusts).map(|(instant, thrust)| thrust * instant.speed()).collect();
    let (lower, upper) = bounds(args, &balance, &motions)?;
    let (duration, own) = (stroke.span[1] - stroke.span[0], Extremes::new(stroke, &balance, motion, request.noise));
    let sharper = Extremes::sharpened(stroke, &balance, args, request.noise);
    let extremes = sharper.as_ref().unwrap_or(&own);
    outcome.set(&MEAN_THRUST, stroke.integral(&thrusts) / duration);
    outcome.set(&PEAK_THRUST, extremes.peak_thrust);
    outcome.set(&MIN_THRUST, extremes.least_thrust);
    outcome.set(&MEAN_LOWER, stroke.integral(&lower) / duration);
    outcome.set(&MEAN_UPPER, stroke.integral(&upper) / duration);
    outcome.set(&IMPULSE, stroke.integral(&thrusts));
    outcome.set(&WORK, stroke.integral(&powers));
    outcome.set(&PEAK_POWER, extremes.peak_power);
    let reynolds = Some(body.reynolds(extremes.fastest)).filter(|reynolds| reynolds.is_finite());
    outcome.set_or(&PEAK_REYNOLDS, reynolds, "it needs `length`");
    outcome.set(&STROKE_START, stroke.span[0]);
    outcome.set(&STROKE_END, stroke.span[1]);
    let lateral = Some(extremes.peak_lateral).filter(|_| stroke.names.len() > 1);
    let lateral = outcome.set_or(&PEAK_LATERAL_FORCE, lateral, "the track has one coordinate");
    if stroke.names.len() > 1 && extremes.is_lateral_noise {
        lateral.noted("no more than tracking noise gives");
    }
    swimmer::check_reynolds(args, &mut outcome, body, extremes.fastest);
    outcome.warnings.extend(sharper.as_ref().map(|_| own.replaced(stroke, &PEAK_THRUST)));
    // Under the default the intervals hold each such doubt.
    let doubts = extremes.warnings(stroke.sharp.as_deref().unwrap_or(stroke), &PEAK_THRUST);
    outcome.warnings.extend(doubts.map(|doubt| Warning { is_note: stroke.may_sharpen, ..doubt }));

    let within = stroke.rows();
    let in_stroke = |values: Vec<f64>| {
        values
            .into_iter()
            .enumerate()
            .map(|(row, value)| if within.contains(&row) { value } else { f64::NAN })
            .collect::<Vec<_>>()
    };
    let drags = motion.iter().map(|instant| body.drag(instant.speed()));
    let inertial = motion.iter().map(|instant| body.inertia() * instant.gain());
    let series = Series::new(MAIN, rows.len())
        .column("time", "s", stroke.times.clone())
        .column("thrust", "N", thrusts.clone())
        .column("drag", "N", drags.clone())
        .column("inertial_force", "N", inertial.clone())
        .column("velocity", "m/s", motion.iter().map(Instant::speed))
        .column("power", "W", powers);
    // The forces as Gal & Blake draw them: the thrust over the stroke alone, with its bounds as the band.
    let forces = [
        ("drag", drags.collect()),
        ("inertial_force", inertial.collect()),
        ("thrust", in_stroke(thrusts)),
        ("thrust_low", in_stroke(lower.clone())),
        ("thrust_high", in_stroke(upper.clone())),
    ];
    let envelope = Series::for_drawing(FORCES, rows.len()).column("time", "s", stroke.times.clone());
    let envelope =
        forces.into_iter().fold(envelope, |series, (name, values)| series.column(name, "N", values).unbanded());
    let phase = within.clone();
    outcome.series = vec![
        series
            .column("thrust_lower", "N", lower)
            .unbanded()
            .column("thrust_upper", "N", upper)
            .unbanded()
            .words("phase", move |row| if phase.contains(&row) { "stroke" } else { "" })
            .column("lateral_force", "N", motion.iter().map(|instant| balance.lateral(instant).norm())),
        envelope,
    ];
    outcome.figures = figures(shades);
    if let Some(sharper) = sharper {
        tracking::mark_peak(&mut outcome, &PEAK_THRUST, "thrust", [sharper.strongest, sharper.peak_thrust]);
    }
    Ok(outcome)
}

const FORCES: &str = "forces";

fn figures(shades: &[Shade]) -> Vec<Figure> {
    let against_time = |name, title, force| Figure::new(name, title, "time", force).shade(shades).separate();
    vec![
        against_time(FORCES, "Drag, inertial force, and thrust within its bounds", "Force")
            .draw_from(FORCES, "thrust", Style::Line, "thrust, with its bounds")
            .draw_from(FORCES, "inertial_force", Style::Dashed, "inertial force")
            .draw_from(FORCES, "drag", Style::Dashed, "drag"),
        against_time("thrust", "Thrust, with its 95 % band", "Thrust").draw("thrust", Style::Line, "thrust"),
    ]
}

/// At each instant, the least and the greatest thrust over the paper's alternative assumptions.
fn bounds(args: &Args, balance: &Balance, motions: &[Vec<Instant>]) -> Result<(Vec<f64>, Vec<f64>)> {
    let body = balance.body;
    let (weight, added_masses) =
        (args.get(&BUOYANCY)? * body.mass * GRAVITY, [0.0, args.get(&ADDED_MASS_BOUND)?, body.added_mass]);
    let laws = [body.law, args.optional(&STREAMLINED).map_or(body.law, Drag::Constant)];
    let at = |row: usize| {
        let steady = |instant: &Instant| {
            laws.map(|law| body.under(law).drag(instant.speed()) - balance.weight(instant).dot(&instant.heading))
        };
        let (low, high) = extent(motions.iter().map(|motion| &motion[row]).flat_map(|instant| {
            let inertial = added_masses.map(|added| body.mass * (1.0 + added) * instant.gain());
            steady(instant).into_iter().flat_map(move |steady| inertial.map(|force| steady + force))
        }));
        if low <= high { (low - weight, high + weight) } else { (f64::NAN, f64::NAN) }
    };
    Ok((0..motions[0].len()).map(at).unzip())
}
