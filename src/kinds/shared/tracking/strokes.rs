//! The strokes that `stroke` gives: as times, or as the swings of a joint in an `angle` step.

use super::track::Track;
use crate::kinds::prelude::*;
use crate::options::{Link, Linked};
use crate::text::list;

/// An angle's swings on the file's clock: the `start`, `end` and `direction` of each, and whether it `is_whole`.
pub(crate) const SWINGS: &str = "swings";

pub(crate) const fn stroke_option(help: &'static str) -> Opt<Vec<f64>> {
    option("stroke", Form::Quantities("s"), help).or_step(&["angle"])
}

/// On the track's own clock.
pub(crate) struct Strokes {
    /// Each stroke's first and last time.
    pub(crate) spans: Vec<[f64; 2]>,
    /// With the flexions between them, if those are known.
    pub(crate) shades: Vec<Shade>,
}

impl Strokes {
    pub(crate) fn of_times(spans: Vec<[f64; 2]>) -> Self {
        Self { shades: spans.iter().map(|&[from, to]| Shade { from, to, label: "stroke" }).collect(), spans }
    }

    /// `None` if the option is not given.
    pub(crate) fn given(view: &View, option: &Opt<Vec<f64>>, track: &mut Track) -> Result<Option<Self>> {
        match (view.args.link(option), view.args.optional(option)) {
            (Some(link), _) => Self::of_angle(view, option, track, &link).map(Some),
            (_, Some(times)) => match times.as_chunks() {
                (pairs, []) if pairs.iter().all(|[first, last]| first < last) => Ok(Some(Self::of_times(pairs.into()))),
                _ => Err(view.args.fault(option, "each stroke needs two times, the earlier first")),
            },
            _ => Ok(None),
        }
    }

    fn of_angle(view: &View, option: &Opt<Vec<f64>>, track: &mut Track, link: &Link) -> Result<Self> {
        let mut own: Vec<&Linked> = link.records.iter().filter(|record| *record.identity == *view.identity).collect();
        match &link.records[..] {
            _ if !own.is_empty() => {}
            [only] => {
                let finding = format!("the strokes are those of `{}`, which was read from another table", only.name);
                let advice = "That is right only for the same swim on the same clock.";
                track.warnings.push(Warning::new(Code::Assumption, finding, advice));
                own.push(only);
            }
            records => {
                let error = view.args.fault(option, format!("`{}` has no angle for this track", link.reference));
                let names = list(records.iter().map(|record| &record.name));
                return Err(
                    error.advice(format!("Read the same files in both steps, or pick one of its records: {names}."))
                );
            }
        }
        let mut swings = Vec::new();
        for series in own.iter().filter_map(|record| record.outcome.series(SWINGS)) {
            swings.extend(swing_shades(series, track.timing.zero).zip(series.numbers_of("is_whole")));
        }
        swings.sort_by(|(a, _), (b, _)| a.from.total_cmp(&b.from));
        // Records about neighbouring movements may share a swing.
        swings.dedup_by(|(later, is_whole), (earlier, was_whole)| later.from == earlier.from && is_whole == was_whole);
        let is_stroke = |(shade, is_whole): &&(Shade, f64)| shade.label == EXTENSION && *is_whole > 0.0;
        let spans = swings.iter().filter(is_stroke).map(|(shade, _)| [shade.from, shade.to]).collect();
        Ok(Self { spans, shades: swings.into_iter().map(|(shade, _)| shade).collect() })
    }

    /// The shades that reach into these times.
    pub(crate) fn shades_within(&self, times: &[f64]) -> Vec<Shade> {
        let later = &self.shades[self.shades.partition_point(|own| own.to <= times[0])..];
        Shade::if_few(later.iter().copied().take_while(|own| own.from < times[times.len() - 1]))
    }
}

const EXTENSION: &str = "extension";

/// Each of an angle's [`SWINGS`], on a clock that starts at `zero`.
pub(crate) fn swing_shades(swings: &Series, zero: Option<f64>) -> impl Iterator<Item = Shade> + use<> {
    let [starts, ends, directions] = ["start", "end", "direction"].map(|name| swings.numbers_of(name));
    let zero = zero.unwrap_or(0.0);
    (0..swings.rows).map(move |row| Shade {
        from: starts[row] - zero,
        to: ends[row] - zero,
        label: if directions[row] > 0.0 { EXTENSION } else { "flexion" },
    })
}
