//! One open study: its file, its runs, and what its folder holds.

use super::catalogue::{Catalogue, Listed, listing};
use super::runner::{Reading, Run, Runner, locked};
use super::snapshot::Snapshot;
use super::study_file::StudyFile;
use crate::digest::Digest;
use crate::error::{Error, Place, Result};
use crate::ingest::paths::located;
use crate::report::portable;
use crate::results::{Record, Results, Step};
use crate::study::{CloseUp, Study};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

const DEFAULT_NAME: &str = "study.toml";

pub(super) struct Session {
    /// In a folder whose path has no links.
    pub(super) path: PathBuf,
    pub(super) file: Mutex<StudyFile>,
    pub(super) runner: Arc<Runner>,
    pub(super) catalogue: Arc<Catalogue>,
    parsed: Mutex<Option<Arc<Snapshot>>>,
    /// The last one, so that a zoom need not work it out again.
    close_up: Mutex<Option<(Digest, Arc<Result<CloseUp>>)>>,
}

/// The study as it stands, and the last results that there are.
pub(super) struct Moment {
    pub(super) snapshot: Arc<Snapshot>,
    /// Of its text and its files.
    pub(super) key: Digest,
    pub(super) run: Option<Arc<Run>>,
    listing: OnceLock<(Vec<Listed>, bool)>,
}

impl Moment {
    /// Whether the results are those of the study as it stands.
    pub(super) fn is_fresh(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.key == self.key)
    }

    pub(super) fn results(&self) -> Option<&Results> {
        self.run.as_ref()?.results.as_ref()
    }

    pub(super) fn step(&self, name: &str) -> Option<&Step> {
        let kind = self.snapshot.step(name)?.kind.name;
        self.results()?.steps.iter().find(|step| step.name == name && step.kind.name == kind)
    }

    /// The folder's files, and those elsewhere that the study reads.
    pub(super) fn files(&self) -> &[Listed] {
        &self.listing.get_or_init(|| listing(&self.snapshot)).0
    }

    /// Whether the folder has more than are listed.
    pub(super) fn has_more_files(&self) -> bool {
        self.listing.get_or_init(|| listing(&self.snapshot)).1
    }

    pub(super) fn file(&self, path: &str) -> Option<&Listed> {
        self.files().iter().find(|file| file.path == path.trim_start_matches("./"))
    }

    /// Changes whenever a view of it would.
    pub(super) fn stamp(&self, session: &Session) -> String {
        let folder = Vec::from_iter(self.files().iter().map(|file| file.key));
        let work = (self.is_fresh(), session.runner.is_cancelled(self.key), session.catalogue.state());
        Digest::of((self.key, work, folder)).short()
    }
}

/// A folder's `study.toml`, unless it has none and just one other study.
fn study_in(folder: &Path) -> PathBuf {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_study = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending == "toml")
            && Study::load(path).is_ok_and(|own| own.raw().get("format").is_some())
    };
    match &Vec::from_iter(paths.filter(is_study))[..] {
        [only] if !folder.join(DEFAULT_NAME).exists() => only.clone(),
        _ => folder.join(DEFAULT_NAME),
    }
}

impl Session {
    /// On a folder, or on a study that need not exist yet.
    pub(super) fn new(target: &Path) -> Result<Self> {
        let (target, place) = (&located(target), Place::new(target.display().to_string()));
        if !target.is_dir() && !target.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            let error = Error::new("this is neither a folder nor a study file").at(&place);
            return Err(error.advice("Name the folder that holds your files, or a STUDY.toml."));
        }
        let path = if target.is_dir() { study_in(target) } else { target.clone() };
        let folder = dunce::canonicalize(Path::new(".").join(path.parent().unwrap_or(Path::new(""))));
        let folder = folder.map_err(|error| Error::new(format!("its folder cannot be opened: {error}")).at(&place))?;
        let path = folder.join(path.file_name().unwrap_or_default());
        let mut file = StudyFile::new(&path);
        file.take_up()?;
        let (runner, catalogue, parsed, close_up) = Default::default();
        Ok(Self { file: Mutex::new(file), path, runner, catalogue, parsed, close_up })
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Where `anura run` in the study's folder would write.
    pub(super) fn reports(&self) -> PathBuf {
        Path::new("reports").join(portable(&self.path.file_stem().unwrap_or_default().to_string_lossy()))
    }

    /// Of the file as it is on its disk.
    pub(super) fn snapshot(&self, file: &mut StudyFile) -> Result<Arc<Snapshot>> {
        file.take_up()?;
        let (text, mut parsed) = (file.text(), locked(&self.parsed));
        parsed.take_if(|own| own.text != text);
        Ok(parsed.get_or_insert_with(|| Arc::new(Snapshot::new(text, &self.path))).clone())
    }

    /// Without beginning a run, but a run of an older text is stopped.
    pub(super) fn now(&self) -> Result<Moment> {
        let mut file = locked(&self.file);
        let snapshot = self.snapshot(&mut file)?;
        let key = snapshot.with_files();
        self.runner.abandon_others(key);
        Ok(Moment { run: self.runner.latest(Duration::ZERO), snapshot, key, listing: OnceLock::new() })
    }

    /// Has the study run, and waits so long at most for its results.
    pub(super) fn run(&self, moment: Moment, patience: Duration) -> Moment {
        // An edit may have come since, whose run this one must not stop.
        if locked(&self.parsed).as_ref().is_some_and(|own| own.revision == moment.snapshot.revision) {
            self.runner.begin(&moment.snapshot, moment.key);
        }
        Moment { run: self.runner.latest(patience), ..moment }
    }

    pub(super) fn progress(&self) -> Option<Reading> {
        self.runner.progress().or_else(|| self.catalogue.progress())
    }

    /// Of a record in the last results, under the study as it stands.
    pub(super) fn close_up(&self, moment: &Moment, step: &Step, record: &Record) -> Arc<Result<CloseUp>> {
        let key = Digest::of((moment.key, moment.run.as_ref().map(|run| run.key), &step.name, &record.name));
        let kept = locked(&self.close_up).clone().filter(|(own, _)| *own == key);
        kept.map(|(_, close_up)| close_up).unwrap_or_else(|| {
            let close_up = Arc::new(self.close_up_once(moment, step, record));
            *locked(&self.close_up) = Some((key, close_up.clone()));
            close_up
        })
    }

    pub(super) fn close_up_once(&self, moment: &Moment, step: &Step, record: &Record) -> Result<CloseUp> {
        let Some(results) = moment.results() else { return Ok(CloseUp::default()) };
        moment.snapshot.study.as_ref().map_err(Error::clone)?.close_up(&self.runner.workspace, (results, step, record))
    }

    /// Writes what `anura run` would, once the results are there. Returns why any figure or table is missing from it.
    pub(super) fn save_report(&self) -> Result<Option<Error>> {
        const AS_LONG_AS_IT_TAKES: Duration = Duration::from_secs(24 * 3600);
        self.runner.resume();
        let moment = self.run(self.now()?, AS_LONG_AS_IT_TAKES);
        let stopped = || Error::new("the work was stopped or the study has changed, so nothing was saved");
        let run = moment.run.as_ref().filter(|_| moment.is_fresh()).ok_or_else(stopped)?;
        Error::gather(run.faults.clone())?;
        let results = run.results.as_ref().ok_or_else(stopped)?;
        match results.steps.iter().find(|step| step.has_failed()) {
            Some(step) => Err(Error::new(format!("`{}` gives no result yet, so nothing was saved", step.name))
                .advice("Mend it, or remove it under its Settings.")),
            None => results.write(self.folder().join(self.reports())).map(|()| results.request_faults.clone()),
        }
    }
}
