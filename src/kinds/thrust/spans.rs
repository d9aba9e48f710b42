//! When the strokes are: as given, from a joint's angle, or where the speed rises.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Strokes, Track, stroke_option};
use crate::signal::legs::strokes;
use crate::signal::smoothing::VELOCITY;
use crate::statistics::median;

pub(super) const STROKE: Opt<Vec<f64>> = stroke_option(
    "A stroke's first and last time, a list of such pairs, or an `angle` step, whose rises are the strokes; by \
     default they are found from the speed",
);

pub(super) fn spans(view: &View, track: &mut Track, is_bent: bool) -> Result<Strokes> {
    let Some(mut strokes) = Strokes::given(view, &STROKE, track)? else {
        return from_speed(view, track, is_bent).map(Strokes::of_times);
    };
    let Some(link) = view.args.link(&STROKE) else { return Ok(strokes) };
    let (count, half) = (strokes.spans.len(), 0.5 * track.path.sampling.frame);
    let tracked = track.times[*track.known.start()] - half..track.times[*track.known.end()] + half;
    strokes.spans.retain(|span| span.iter().all(|time| tracked.contains(time)));
    if strokes.spans.is_empty() {
        let finding =
            format!("the angle of `{}` never rises from a least to a greatest within this track", link.reference);
        return Err(view
            .error(finding)
            .advice("Look at its figure, check `points` and `range`, or give the times in `stroke`."));
    } else if strokes.spans.len() < count {
        let finding = format!("{} of the angle's {count} strokes lie beyond this track", count - strokes.spans.len());
        track.warnings.push(Warning::note(Code::Method, finding));
    }
    Ok(strokes)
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
