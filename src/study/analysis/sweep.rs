//! A record for each combination of the swept options' values.

use crate::error::{Error, Limit, Result};
use crate::numerics::{log_spaced, spaced};
use crate::options::common::SWEEP;
use crate::options::{Args, Basis, Content, Declaration, Entry, Level, Number, Raw, Setting, Settings, Spec};
use crate::outcome::{CURVE_POINTS, Code, Outcome, Warning};
use crate::results::Swept;
use crate::results::names::{are_distinct, make_distinct};
use crate::statistics::extent;
use crate::study::records::{PendingRecord, Scope};
use crate::study::resolve::Resolver;
use crate::units::display;
use std::sync::Arc;

const SWEEP_RECORDS: Limit = Limit::new(20_000, "records in a sweep", "Use fewer values, or fewer options at once.");

/// One option's values, each as the settings that it gives.
type Axis = Vec<(Swept, Settings)>;

pub(crate) fn is_swept(settings: &Settings, option: &str) -> bool {
    settings.entries(SWEEP.spec.name).iter().any(|entry| entry.key == option)
}

pub(crate) fn axes(kind: &'static Declaration, settings: &Settings, resolver: &mut Resolver) -> Result<Vec<Axis>> {
    let mut size: usize = 1;
    let mut axis = |entry: &Entry| {
        let unknown = || {
            Error::unknown(
                "option to sweep",
                &entry.key,
                kind.specs().filter(|spec| spec.can_be_swept()).map(|spec| spec.name),
            )
            .at(&entry.key_place)
        };
        let spec = kind.option(&entry.key).filter(|spec| spec.can_be_swept()).ok_or_else(unknown)?;
        let count = entry
            .raw
            .get("count")
            .map_or(Ok(entry.raw.quantities().len()), |count| count.integer(1, u64::MAX).map(|count| count as usize))?;
        size = size.saturating_mul(count);
        SWEEP_RECORDS.check(size).map_err(|error| error.at(&entry.raw.place))?;
        let axis = if entry.raw.entries().is_ok() {
            ranged(spec, &entry.raw, count, resolver)
        } else {
            listed(kind, spec, &entry.raw, resolver)
        }?;
        if axis.is_empty() { Err(entry.raw.error("the list is empty")) } else { Ok(axis) }
    };
    let level = |key: &str| settings.get(key).map(|setting| setting.level);
    // `--set` outranks the study's sweep of the same option.
    let is_swept =
        |entry: &&Entry| level(&entry.key) < Some(Level::Override) || level(SWEEP.spec.name) == Some(Level::Override);
    settings
        .entries(SWEEP.spec.name)
        .iter()
        .filter(is_swept)
        .map(|entry| axis(entry).map_err(|error| error.about("`sweep`").at(&entry.raw.place)))
        .collect()
}

fn listed(kind: &'static Declaration, spec: &'static Spec, raw: &Raw, resolver: &mut Resolver) -> Result<Axis> {
    let mut axis = Axis::new();
    for item in raw.quantities() {
        let mut settings = Settings::default();
        resolver.apply(&mut settings, spec, &item, Level::Varied)?;
        let value = Args::new(kind, &settings).number(spec.name).unwrap_or(f64::NAN);
        axis.push((
            Swept { option: spec.name, text: item.shown(), value, unit: spec.unit().unwrap_or_default(), log: false },
            settings,
        ));
    }
    // A list that spans decades reads best on a logarithmic axis.
    let (low, high) = extent(axis.iter().map(|(swept, _)| swept.value));
    axis.iter_mut().for_each(|(swept, _)| swept.log = low > 0.0 && high >= 50.0 * low);
    Ok(axis)
}

fn ranged(spec: &'static Spec, raw: &Raw, count: usize, resolver: &mut Resolver) -> Result<Axis> {
    raw.known_entries(&["from", "to", "count", "log"])?;
    let part = |key: &str| {
        raw.get(key).ok_or_else(|| {
            raw.error(format!("`{key}` is missing")).advice("Write { from = \"1 g\", to = \"3 g\", count = 21 }.")
        })
    };
    let unit = spec.unit().ok_or_else(|| raw.error("this option takes a list of choices"))?;
    let mut end = |key: &str| {
        resolver
            .number(spec.name, part(key)?, Some(unit), spec.domain)
            .map(|setting| setting.number().map_or(f64::NAN, |number| number.value))
    };
    let (from, to, _, log) = (end("from")?, end("to")?, part("count")?, raw.get("log").map_or(Ok(false), Raw::flag)?);
    if log && (from <= 0.0 || to <= 0.0) {
        return Err(raw.error("a logarithmic sweep needs positive ends"));
    }
    let values = if log { log_spaced(from, to, count) } else { spaced(from, to, count) };
    let texts =
        |digits: i32| values.iter().map(|&value| display::quantity_to_digits(value, unit, digits)).collect::<Vec<_>>();
    let texts = (4..16).map(texts).find(|texts| are_distinct(texts)).unwrap_or_else(|| texts(4));
    let point = |(&value, text): (&f64, String)| {
        let mut settings = Settings::default();
        settings.offer(
            spec.name,
            Setting::new(Content::Number(Number::exact(value, unit)), Level::Varied, Basis::Assumed, text.clone()),
        );
        (Swept { option: spec.name, text, value, unit, log }, settings)
    };
    Ok(values.iter().zip(texts).map(point).collect())
}

/// The last option runs fastest.
pub(crate) fn expand(
    scope: &Scope,
    mut queue: Vec<PendingRecord>,
    resolver: &mut Resolver,
) -> Result<Vec<PendingRecord>> {
    for axis in axes(scope.kind, &scope.settings, resolver)? {
        SWEEP_RECORDS.check(queue.len() * axis.len())?;
        let at = |pending: &PendingRecord, (swept, settings): &(Swept, Settings)| {
            let mut pending = pending.fork(&swept.text);
            pending.record.name_parts.push(swept.text.clone());
            pending.record.swept.push(swept.clone());
            pending.record.is_replicate = false;
            Arc::make_mut(&mut pending.record.settings).overlay(settings);
            pending
        };
        queue = queue.iter().flat_map(|pending| axis.iter().map(|point| at(pending, point))).collect();
    }
    make_distinct(queue.iter_mut().map(|pending| &mut pending.record.name));
    Ok(queue)
}

/// The rows that each record's curves may keep. A large sweep is read for its values, and its curves would fill a disk.
pub(crate) fn rows_each(queue: &[PendingRecord]) -> usize {
    /// About 40 MB as text. A sweep of 1,000 records keeps its curves whole.
    const MOST_ROWS: usize = 1000 * CURVE_POINTS;
    MOST_ROWS.checked_div(queue.iter().filter(|pending| !pending.record.swept.is_empty()).count()).unwrap_or(usize::MAX)
}

pub(crate) fn thinned(mut outcome: Outcome, most: usize) -> Outcome {
    if outcome.series.iter().any(|series| series.rows > most) {
        outcome.series = outcome.series.iter().map(|series| series.thinned(most)).collect();
        outcome.warnings.push(Warning::note(
            Code::Method,
            format!("the sweep is large, so each curve is written at {most} points; the values rest on all"),
        ));
    }
    outcome
}
