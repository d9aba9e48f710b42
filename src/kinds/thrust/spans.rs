//! When the strokes are: as given, from a joint's angle, or where the speed rises.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{EXTENSIONS, Track};
use crate::options::{Link, Linked};
use crate::signal::legs::strokes;
use crate::signal::smoothing::VELOCITY;
use crate::statistics::median;
use crate::text::list;

pub(super) const STROKE: Opt<Vec<f64>> = option(
    "stroke",
    Form::Quantities("s"),
    "A stroke's first and last time, a list of such pairs, or an `angle` step, whose rises are the strokes; by \
     default they are found from the speed",
)
.or_step(&["angle"]);

/// Each stroke's first and last time.
pub(super) fn spans(view: &View, track: &mut Track, is_bent: bool) -> Result<Vec<[f64; 2]>> {
    match (view.args.link(&STROKE), view.args.optional(&STROKE)) {
        (Some(link), _) => from_angle(view, track, &link),
        (_, Some(times)) => match times.as_chunks() {
            (pairs, []) if pairs.iter().all(|[first, last]| first < last) => Ok(pairs.into()),
            _ => Err(view.args.fault(&STROKE, "each stroke needs two times, the earlier first")),
        },
        _ => from_speed(view, track, is_bent),
    }
}

fn from_angle(view: &View, track: &mut Track, link: &Link) -> Result<Vec<[f64; 2]>> {
    let own = link.records.iter().find(|record| *record.identity == *view.identity);
    let Linked { name, outcome, .. } = match (own, &link.records[..]) {
        (Some(own), _) => own,
        (None, [only]) => {
            let finding = format!("the strokes are those of `{}`, which was read from another table", only.name);
            let advice = "That is right only for the same swim on the same clock.";
            track.warnings.push(Warning::new(Code::Assumption, finding, advice));
            only
        }
        (None, records) => {
            let error = view.args.fault(&STROKE, format!("`{}` has no angle for this track", link.reference));
            let names = list(records.iter().map(|record| &record.name));
            return Err(
                error.advice(format!("Read the same files in both steps, or pick one of its records: {names}."))
            );
        }
    };
    let times = |column: &str| outcome.series(EXTENSIONS).map(|series| series.numbers_of(column)).unwrap_or_default();
    let mut spans: Vec<[f64; 2]> = times("start").into_iter().zip(times("end")).map(Into::into).collect();
    let (count, half) = (spans.len(), 0.5 * track.path.sampling.frame);
    let tracked = track.times[*track.known.start()] - half..track.times[*track.known.end()] + half;
    spans.retain(|span| span.iter().all(|time| tracked.contains(time)));
    if spans.is_empty() {
        let error =
            view.error(format!("the angle of `{name}` never rises from a least to a greatest within this track"));
        return Err(error.advice("Look at its figure, check `points` and `range`, or give the times in `stroke`."));
    } else if spans.len() < count {
        let finding = format!("{} of the angle's {count} strokes lie beyond this track", count - spans.len());
        track.warnings.push(Warning::note(Code::Method, finding));
    }
    Ok(spans)
}

fn from_speed(view: &View, track: &mut Track, is_bent: bool) -> Result<Vec<[f64; 2]>> {
    let (rows, headings): (Vec<usize>, _) = ((0..track.times.len()).collect(), track.headings(is_bent));
    let speed = |row: usize| headings[row].dot(&track.path.vector(VELOCITY, row));
    let own_error = |row: usize| track.path.error(&headings[row], VELOCITY, row);
    let error = median(rows.iter().map(|&row| own_error(row)).filter(|error| error.is_finite())).max(0.0);
    // At the very ends of a piece the speed is three times as noisy, and would pass for a stroke.
    let is_clear = |row: usize| {
        speed(row).is_finite() && (error == 0.0 || own_error(row) <= 2.0 * error || track.path.is_centred(row))
    };
    let (slowest, fastest) = extent(rows.iter().filter(|&&row| is_clear(row)).map(|&row| speed(row)));
    let are_joined = |a: usize, b: usize| is_clear(a) && is_clear(b) && track.path.leaps.binary_search(&b).is_err();
    let mut spans = Vec::new();
    for piece in rows.chunk_by(|&a, &b| are_joined(a, b)).filter(|piece| piece.len() > 1) {
        let speeds: Vec<f64> = piece.iter().map(|&row| speed(row)).collect();
        let found = strokes(&speeds, fastest - slowest, error);
        spans.extend(found.iter().map(|leg| [leg.start, leg.end].map(|index| track.times[piece[index]])));
    }
    if spans.is_empty() {
        let error = view.error("no stroke was found: the speed never rises clear of its noise");
        return Err(error.advice("Give its times with `stroke`, or widen `window`."));
    }
    track.warnings.push(Warning::note(
        Code::Method,
        "strokes were found as rises in speed, so their mean thrust is positive by construction, and the intervals \
         take their times as exact; to test that, give `stroke` as times or as an `angle` step",
    ));
    Ok(spans)
}
