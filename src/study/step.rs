//! Runs one step: records from files, a measurement or a sweep; then fits or predictions; then groups and means.

use super::plan::PlannedStep;
use super::records::{self, Source};
use super::reference::Reference;
use super::resolve::Resolver;
use super::results::{Record, Step};
use super::selection::selected;
use super::specimens::Specimens;
use super::{Context, calibration, fitting, means, propagation, sweep, systematic};
use crate::error::{Error, Result};

use crate::steps::common::{CALIBRATE, MEASURED, ORIGIN};
use crate::steps::estimate::Drawing;
use crate::steps::kinds::power_law;
use crate::steps::options::Form;
use crate::steps::outcome::{Outcome, Warning};
use crate::steps::settings::{Args, Basis, Level, Linked, Number, Readable, Setting, Settings, Value};
use crate::steps::{Action, Kind, Work};
use crate::units::display;
use rayon::prelude::*;

use std::sync::Arc;

/// A record whose work is still to do.
pub(super) struct Job {
    pub(super) record: Record,
    pub(super) work: Result<Work>,
    pub(super) piece: Option<String>,
    pub(super) measured: Option<Linked>,
    /// Its rows in `specimens`.
    pub(super) rows: Vec<usize>,
    pub(super) warnings: Vec<Warning>,
}

impl Job {
    pub(super) fn new(record: Record, work: Result<Work>) -> Self {
        Self { record, work, piece: None, measured: None, rows: Vec::new(), warnings: Vec::new() }
    }

    /// Another record of the same forward model.
    pub(super) fn fork(&self, part: &str) -> Self {
        let work = self.work.as_ref().map_err(Error::clone).and_then(|work| {
            if let Work::Predict(model) = work {
                Ok(Work::Predict(model.clone()))
            } else {
                Err(Error::new("it is not a forward model"))
            }
        });
        let mut record = self.record.clone();
        record.name = if record.name.is_empty() { part.into() } else { format!("{}/{part}", record.name) };
        Self {
            piece: self.piece.clone(),
            measured: self.measured.clone(),
            rows: self.rows.clone(),
            warnings: self.warnings.clone(),
            ..Self::new(record, work)
        }
    }

    pub(super) fn finish(self, outcome: Result<Outcome>) -> Record {
        let outcome = outcome.map(|mut outcome| {
            outcome.warnings.splice(0..0, self.warnings);
            Arc::new(outcome)
        });
        Record { outcome, ..self.record }
    }
}

/// What stays the same throughout one step.
#[derive(Clone)]
pub(super) struct Run<'a> {
    pub(super) name: &'a str,
    pub(super) kind: &'static Kind,
    pub(super) settings: Arc<Settings>,
    pub(super) specimens: &'a Specimens,
    pub(super) context: &'a Context<'a>,
    /// An uncertain input that is moved by one standard deviation, to see what it does to the fits.
    pub(super) shifted: Option<&'a str>,
}

impl Run<'_> {
    pub(super) fn args(&self) -> Args<'_> {
        Args::new(self.kind, &self.settings)
    }

    pub(super) fn drawing(&self, record: &str) -> Drawing {
        self.context.drawing.of(self.name).of("record").of(record)
    }

    /// A record's final settings: with its rows of `specimens`, and each allometric law evaluated at its length.
    pub(super) fn settled(&self, mut settings: Arc<Settings>, rows: &[usize]) -> Result<(Arc<Settings>, Vec<Warning>)> {
        for &row in rows {
            Arc::make_mut(&mut settings).overlay(&self.specimens.row(row).settings.clone()?);
        }
        let mut warnings = Vec::new();
        for (name, unit) in self
            .kind
            .specs()
            .filter_map(|spec| if let Form::Allometric(unit) = spec.form { Some((spec.name, unit)) } else { None })
        {
            let (args, law_key) = (Args::new(self.kind, &settings), format!("{name}.law"));
            let is_law = |setting: &&Setting| matches!(setting.value, Value::Link(_));
            let standing = settings.get(name).map(|setting| setting.level);
            let law =
                settings.get(name).filter(is_law).or(settings.get(&law_key).filter(|law| Some(law.level) >= standing));
            let Some(law @ Setting { value: Value::Link(link), .. }) = law else { continue };
            let no_length = || {
                args.blame(
                    name,
                    Error::new("a power law needs the record's `length`")
                        .remedy("Give `length`, in the step or in `specimens`."),
                )
            };
            let length = args.number("length").ok_or_else(no_length)?;
            let number = if link.records.is_empty() {
                Number::exact(f64::NAN, unit)
            } else {
                let lengths =
                    settings.numbers().find(|(key, _)| *key == "length").and_then(|(_, number)| number.draws.clone());
                let (estimate, warning) =
                    power_law::evaluate(link, (length, lengths), unit).map_err(|error| args.blame(name, error))?;
                warnings.extend(warning);
                Number { draws: estimate.draws, source: link.reference.clone(), ..Number::exact(estimate.value, unit) }
            };
            let (evaluated, law) = (
                Setting { value: Value::Number(number), ..law.clone() },
                Setting { shown: String::new(), ..law.clone() },
            );
            Arc::make_mut(&mut settings).0.extend([(name.to_string(), Arc::new(evaluated)), (law_key, Arc::new(law))]);
        }
        Ok((self.shifted.map_or(settings.clone(), |key| systematic::shifted(self.kind, &settings, key)), warnings))
    }

    /// Settles a job again after its settings have changed.
    pub(super) fn resettle(&self, job: &mut Job) {
        match self.settled(job.record.settings.clone(), &job.rows) {
            Ok((settings, warnings)) => {
                job.record.settings = settings;
                job.warnings
                    .extend(warnings.into_iter().filter(|warning| !job.warnings.contains(warning)).collect::<Vec<_>>());
            }
            Err(error) => job.work = Err(error),
        }
    }
}

pub(super) fn run(planned: &PlannedStep, earlier: &[Step], context: &Context) -> Step {
    let mut resolver = Resolver::new(planned.kind, &planned.name, earlier, &context.drawing);
    let (settings, faults) = resolver.settings(planned, |_| false);
    let mut step = Step::new(planned, settings);
    step.simulated = step.text(ORIGIN.spec.name).as_deref() == Some("simulated")
        || earlier.iter().any(|other| other.simulated && step.needs.contains(&other.name));
    let done = Error::gather(faults).and_then(|()| work(&mut step, earlier, context, &mut resolver));
    step.error = done.err().map(|error| error.at(&planned.place));
    for error in step.records.iter_mut().filter_map(|record| record.outcome.as_mut().err()) {
        *error = error.clone().at(&planned.place);
    }
    step.warnings.append(&mut resolver.warnings);
    step.fed_by = resolver.fed_by;
    step
}

fn work(step: &mut Step, earlier: &[Step], context: &Context, resolver: &mut Resolver) -> Result<()> {
    let (name, specimens) = (step.name.clone(), Specimens::load(&step.args(), &context.files, resolver)?);
    let run = Run {
        name: &name,
        kind: step.kind,
        settings: step.settings.clone(),
        specimens: &specimens,
        context,
        shifted: None,
    };
    let (paths, sources, passed_over) =
        step.kind.reader().map_or(Ok(Default::default()), |reader| records::sources(&run, reader))?;
    step.inputs = paths.iter().chain(&specimens.paths).filter_map(|path| context.files.hashed(path)).collect();
    step.warnings = passed_over;
    if !step.kind.predicts() {
        let jobs = selected(&run, base_jobs(&run, &sources), &mut step.warnings)?;
        step.records = fitting::fit_all(&run, jobs)?;
        (step.groups, step.whole) = means::summarise(&run, &step.records, &mut step.warnings);
        return systematic::add_to_step(&run, step, |run| {
            fitting::fit_all(run, selected(run, base_jobs(run, &sources), &mut Vec::new())?)
        });
    }
    let mut jobs =
        sweep::expand(&run, against_measured(&run, base_jobs(&run, &sources), earlier, resolver)?, resolver)?;
    for job in &mut jobs {
        if job.record.name.is_empty() {
            job.record = Record { settings: job.record.settings.clone(), ..Record::new(&name, &run.settings) };
        }
        job.rows.extend(
            specimens
                .rows_for("", &job.record.parts)
                .into_iter()
                .filter(|row| !job.rows.contains(row))
                .collect::<Vec<_>>(),
        );
        run.resettle(job);
    }
    let mut jobs = selected(&run, jobs, &mut step.warnings)?;
    let calibrated =
        run.args().optional(&CALIBRATE).map(|options| calibration::calibrate(&run, &mut jobs, &options)).transpose()?;
    propagation::check_size(&run, &jobs)?;
    context.progress.begin(&format!("{name}: predicting"), jobs.len());
    let predict = |(index, job): (usize, Job)| {
        let outcome = propagation::predict(&run, &job)
            .map(|outcome| calibration::joined(outcome, calibrated.as_ref().map(|records| &records[index])));
        context.progress.advance();
        job.finish(outcome)
    };
    step.records = jobs.into_par_iter().enumerate().map(predict).collect();
    (step.groups, step.whole) = means::summarise(&run, &step.records, &mut step.warnings);
    Ok(())
}

pub(super) fn base_jobs(run: &Run, sources: &[Source]) -> Vec<Job> {
    match &run.kind.action {
        Action::Read(reader) => records::jobs(run, reader, sources),
        Action::Predict(model) => vec![Job::new(
            Record { parts: Vec::new(), ..Record::new("", &run.settings) },
            Ok(Work::Predict(Arc::new(*model))),
        )],
    }
}

/// A job per record of `measured`, under that record's own conditions.
fn against_measured(run: &Run, jobs: Vec<Job>, earlier: &[Step], resolver: &Resolver) -> Result<Vec<Job>> {
    let Some(reference) = run.args().link(&MEASURED).and_then(|link| Reference::parse(&link.reference)) else {
        return Ok(jobs);
    };
    let picked = reference.pick(earlier)?;
    let against = |job: &Job, measured: &Record| {
        let mut job = job.fork(&measured.name);
        job.measured = measured.linked();
        job.record.parts.extend(measured.parts.iter().cloned());
        (job.record.labels, job.record.group) = (measured.labels.clone(), measured.group.clone());
        job.record.in_sample = resolver.fed_by.contains(&measured.identity);
        let settings = Arc::make_mut(&mut job.record.settings);
        for (name, value) in job.measured.iter().flat_map(|measured| &measured.outcome.conditions) {
            let Some(unit) = run.kind.option(name).and_then(|spec| spec.unit()) else { continue };
            let setting = Setting::new(
                Value::Number(Number::exact(*value, unit)),
                Level::Record,
                Basis::Measured,
                display::quantity(*value, unit),
            );
            settings.offer(name, Setting { step: Some(picked.step.name.clone()), ..setting });
        }
        // What `specimens` said of this record, in the measured step or in another that this one names.
        let named = earlier
            .iter()
            .filter(|step| run.settings.0.values().any(|setting| setting.step.as_ref() == Some(&step.name)));
        let twins = named.filter_map(|step| {
            step.records.iter().find(|record| record.identity == measured.identity && step.name != picked.step.name)
        });
        let known = twins.chain([measured]).flat_map(|record| &record.settings.0);
        let own = known.filter(|(key, setting)| setting.level == Level::Specimens && run.kind.option(key).is_some());
        own.for_each(|(key, setting)| settings.offer(key, Setting { level: Level::Record, ..Setting::clone(setting) }));
        job
    };
    Ok(jobs.iter().flat_map(|job| picked.records.iter().map(|measured| against(job, measured))).collect())
}

/// Whether the step's records share one fit, per group if there are groups.
pub(super) fn is_joint(args: &Args) -> bool {
    bool::read(args, crate::steps::common::JOINT.spec.name) == Some(true)
}
