//! A map among a step's files. Its curves are too many to hold, so each is read whenever it is needed.

use super::naming::NameParts;
use super::offers::offers;
use super::pending::PendingRecord;
use super::scope::Scope;
use super::source::{File, Source};
use crate::error::{Error, Place};
use crate::ingest::Map;
use crate::ingest::naming::Pattern;
use crate::kinds::base::Reader;
use crate::options::Args;
use crate::recording::{ReadingOptions, prepare_pixel};
use std::sync::Arc;

pub(super) struct MapFile {
    pub(super) file: Arc<File>,
    pub(super) map: Arc<Map>,
    pub(super) options: Arc<ReadingOptions>,
}

impl MapFile {
    /// The records in one pixel. A pixel that cannot be read is one record, which fails.
    pub(super) fn read(
        &self,
        index: usize,
        scope: &Scope,
        reader: &Reader,
        pattern: Option<&Pattern>,
    ) -> Vec<(PendingRecord, NameParts)> {
        let (args, mut matched, mut warnings) = (Args::new(scope.kind, &self.file.settings), Vec::new(), Vec::new());
        let found = prepare_pixel(&self.map, index, &self.options).and_then(|prepared| {
            matched.clone_from(&prepared.matched);
            let (offers, own) = offers(&args, reader, &prepared)?;
            warnings = own;
            let emptied = prepared.emptied.filter(|_| offers.is_empty());
            emptied.map_or(Ok(offers), |reason| Err(Error::new(format!("no row is left: {reason}"))))
        });
        let offers = match found {
            Ok(offers) => offers.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error.at(&Place::new(&self.file.path)))],
        };
        let read = |offer| {
            Source { file: self.file.clone(), offer, pixel: Some(self.map.name(index)), shares_file: true }
                .read(scope, reader, pattern)
        };
        let mut records = Vec::from_iter(offers.into_iter().flat_map(read));
        for (pending, _) in &mut records {
            pending.matched = matched.as_slice().into();
            pending.warnings.extend(warnings.iter().cloned());
        }
        records
    }
}
