//! One record of an earlier run read again by itself, without the step's other files.

use super::labels;
use super::map::MapFile;
use super::pending::PendingRecord;
use super::reading::reading_options;
use super::scope::Scope;
use super::source::{File, Source};
use super::sources::{Content, content};
use super::whole_test::whole_test;
use crate::error::Result;
use crate::options::Args;
use crate::recording::{Prepared, Recording, prepare_pixel};
use crate::results::{Record, Step, WholeTest, names};
use std::sync::Arc;

/// The record under today's options, if its file still has it, and its test even if the kind refuses that.
pub(crate) fn read_alone(
    scope: &Scope,
    (step, before): (&Step, &Record),
) -> Result<(Option<PendingRecord>, Option<WholeTest>)> {
    let paths = Vec::from_iter(
        step.inputs.iter().map(|(path, _)| path.clone()).filter(|own| !scope.specimens.paths.contains(own)),
    );
    let name = paths.iter().zip(names::file_names(&paths)).find(|(path, _)| **path == *before.path);
    let Some((reader, (path, name))) = scope.kind.reader().zip(name) else { return Ok((None, None)) };
    let pattern = labels::pattern(&scope.args())?;
    let mut file = File::new(scope, path, name, pattern.as_ref());
    let (found, pattern) =
        (content(scope, reader, &mut file, None)?, pattern.as_ref().filter(|_| file.labels.is_empty()));
    let (file, mut place) = (Arc::new(file), None);
    let (prepared, records) = match found {
        Content::Parts(prepared, offers) => {
            let offers = offers.map(|(offers, _)| offers).unwrap_or_default();
            let shares_file = offers.len() > 1;
            let mut sources =
                offers.into_iter().map(|own| Source { file: file.clone(), offer: Ok(own), pixel: None, shares_file });
            let source = sources.find(|own| !shares_file || own.record(scope, pattern).0.identity == before.identity);
            place = source.iter().flat_map(|own| &own.offer).next().map(|offer| (offer.recording.clone(), offer.index));
            (prepared, source.map(|own| own.read(scope, reader, pattern)).unwrap_or_default())
        }
        Content::Map(map, options, chosen) => {
            let Some(index) = chosen.into_iter().find(|&index| before.name_parts[1..].contains(&map.name(index)))
            else {
                return Ok((None, None));
            };
            let prepared = Arc::new(prepare_pixel(&map, index, &options)?);
            (prepared, MapFile { file: file.clone(), map, options }.read(index, scope, reader, pattern))
        }
    };
    let mut records = Vec::from_iter(records.into_iter().map(|(pending, _)| pending));
    let same = records.iter().position(|own| own.record.name_parts == before.name_parts);
    let settings = records.get(same.unwrap_or(0)).map_or(file.settings.clone(), |own| own.record.settings.clone());
    let mut pending = same.map(|index| records.swap_remove(index));
    if let Some(PendingRecord { record, .. }) = &mut pending {
        // They seed its draws, and are part of the key under which the whole run will find its fit.
        (record.name, record.specimen_name) = (before.name.clone(), before.specimen_name.clone());
    }
    let args = Args::new(scope.kind, &settings);
    let options = Arc::new(reading_options(&args, Some(reader), scope.specimens.is_empty())?);
    let test = match pending.as_ref().and_then(|own| Some((own.recording.clone()?, own))) {
        Some((read, own)) => Some((read, &own.places[..])),
        // A refused test is shown under the record's own marks, unless those are what it was refused for.
        None => place
            .or_else(|| longest(&prepared))
            .map(|(recording, index)| ((recording.again(index, &options).map_or(recording, Arc::new), index), &[][..])),
    };
    let labels = pending.as_ref().map_or(&before.labels, |own| &own.record.labels);
    let test = test.map(|((recording, index), places)| {
        let has_own_lines = before.pixel.is_none() && recording.label.is_none() && prepared.has_own_lines();
        whole_test(
            &args,
            (&recording, index),
            (places, pending.as_ref().and_then(|own| own.clock)),
            labels,
            (&options, has_own_lines),
        )
    });
    Ok((pending, test))
}

/// The part with the most rows among those that are asked for.
fn longest(prepared: &Prepared) -> Option<(Arc<Recording>, usize)> {
    let parts = prepared.recordings.iter().flat_map(|own| own.parts.iter().enumerate().map(move |part| (own, part)));
    let (recording, (index, _)) = parts.max_by_key(|(_, (_, part))| (part.is_asked_for(), part.rows()))?;
    Some((recording.clone(), index))
}
