//! Random protocols, on noisy, rounded, unevenly sampled and unzeroed channels of either sign, give their phases back.

use super::{Prepared, ReadingOptions, prepare};
use crate::ingest::{Input, Source};
use crate::protocol::PhaseKind::{
    AmplitudeSweep, Creep, FlowSweep, FrequencySweep, Hold, Load, Oscillation, Recovery, Rest, SteadyShear, TimeSweep,
    Unload,
};
use crate::protocol::{Phase, PhaseKind};
use proptest::prelude::*;
use rand::SeedableRng;
use std::f64::consts::TAU;
use std::fmt::Write;
use std::sync::Arc;

pub(super) fn prepared(text: &str) -> Prepared {
    let tables = Source::new("made.csv", text.into()).tables(&Default::default());
    let options = Arc::new(ReadingOptions { finds_phases: true, ..ReadingOptions::default() });
    tables.and_then(|tables| prepare(&tables, &options)).unwrap_or_default()
}

struct Instrument {
    random: rand_chacha::ChaCha8Rng,
    text: String,
    time: f64,
    /// By how much of itself a step of time may vary.
    unevenness: f64,
    /// What was run, and for how many rows.
    programme: Vec<(PhaseKind, usize)>,
}

impl Instrument {
    fn new(seed: u64, header: &str) -> Self {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let unevenness = if random.random() { 0.4 } else { 0.0 };
        Self { random, text: format!("{header}\n"), time: 0.0, unevenness, programme: Vec::new() }
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.random.random())
    }

    fn sign(&mut self) -> f64 {
        if self.random.random() { 1.0 } else { -1.0 }
    }

    fn noise(&mut self) -> f64 {
        self.random.sample(rand_distr::StandardNormal)
    }

    /// Logs a phase. `channels` takes the share of it that is done, from just above 0 to 1.
    fn run(&mut self, kind: PhaseKind, rows: usize, mut channels: impl FnMut(&mut Self, f64) -> Vec<f64>) {
        let start = self.time;
        for row in 1..=rows {
            let done = (row as f64 - if row < rows { self.unevenness * self.random.random::<f64>() } else { 0.0 })
                / rows as f64;
            self.time = start + 0.1 * done * rows as f64;
            let cells: Vec<String> = channels(self, done)
                .iter()
                .map(|number| if number.is_nan() { String::new() } else { format!("{number:.5e}") })
                .collect();
            writeln!(self.text, "{:.4},{}", self.time, cells.join(",")).unwrap();
        }
        self.programme.push((kind, rows));
    }

    /// Each boundary must lie within `slack` rows, or that share of the longer phase beside it.
    fn phases(&self, slack: (usize, f64)) -> Result<Vec<Phase>, TestCaseError> {
        let phases = prepared(&self.text).recordings[0].phases.clone();
        let found: Vec<(PhaseKind, usize)> = phases.iter().map(|phase| (phase.kind, phase.rows())).collect();
        let (mut drift, (rows, share)) = (0, slack);
        let agrees = found.len() == self.programme.len()
            && found.iter().zip(&self.programme).enumerate().all(|(index, (&(kind, count), &(made, made_count)))| {
                drift += count as isize - made_count as isize;
                let longer = self.programme.get(index + 1).map_or(0, |(_, next)| *next).max(made_count);
                kind == made && drift.unsigned_abs() <= rows.max((share * longer as f64) as usize)
            });
        prop_assert!(agrees, "made  {:?}\nfound {found:?}", self.programme);
        Ok(phases)
    }
}

/// A Herschel–Bulkley fluid in rotation, whose stress may be all but flat.
fn rotation(seed: u64) -> Result<(), TestCaseError> {
    let mut made = Instrument::new(seed, "Time (s),Shear rate (1/s),Stress (Pa)");
    let (yield_stress, index, sign) = (made.between(0.01, 300.0), made.between(0.2, 1.0), made.sign());
    let (jitter, scatter) = (made.between(1e-6, 2e-3), made.between(3e-3, 0.03));
    let reading = move |made: &mut Instrument, rate: f64| {
        vec![
            sign * rate * (1.0 + jitter * made.noise()),
            sign * (yield_stress + rate.powf(index)) * (1.0 + scatter * made.noise()),
        ]
    };
    let (low, high, mut directions) = (made.between(0.01, 1.0), made.between(100.0, 1000.0), Vec::new());
    for _ in 0..made.random.random_range(1..5) {
        if made.random.random_bool(0.4) {
            let (rate, rows) = (made.between(5.0, 30.0), made.between(12.0, 300.0) as usize);
            made.run(SteadyShear, rows, |made, _| reading(made, rate));
        }
        let (rises, is_straight, rows) =
            (made.random.random::<bool>(), made.random.random_bool(0.3), made.between(10.0, 400.0) as usize);
        let mut row = 0.0;
        made.run(FlowSweep, rows, |made, _| {
            let share = row / (rows - 1) as f64;
            row += 1.0;
            let share = if rises { share } else { 1.0 - share };
            reading(made, if is_straight { low + share * (high - low) } else { low * (high / low).powf(share) })
        });
        directions.push(if rises { "up" } else { "down" });
    }
    let phases = made.phases((2, 0.02))?;
    prop_assert_eq!(phases.iter().filter_map(|phase| phase.direction).collect::<Vec<_>>(), directions);
    Ok(())
}

/// Steps in any order, with no two alike side by side.
fn oscillation(seed: u64) -> Result<(), TestCaseError> {
    let mut made = Instrument::new(seed, "Time (s),Frequency (Hz),Strain (%),G' (Pa),G'' (Pa)");
    let (jitter, mut step) = (made.between(1e-5, 3e-3), made.random.random_range(0..3));
    for _ in 0..made.random.random_range(1..5) {
        step = (step + made.random.random_range(1..3)) % 3;
        let (kind, rows, way) =
            ([TimeSweep, FrequencySweep, AmplitudeSweep][step], made.between(12.0, 100.0) as usize, made.sign());
        let mut row = 0.0;
        made.run(kind, rows, |made, _| {
            let swept = 100f64.powf(way * (2.0 * row / (rows - 1) as f64 - 1.0));
            row += 1.0;
            let (frequency, strain) =
                (if kind == FrequencySweep { swept } else { 1.0 }, if kind == AmplitudeSweep { swept } else { 1.0 });
            vec![
                frequency,
                strain * (1.0 + jitter * made.noise()),
                500.0 * (1.0 + 0.02 * made.noise()),
                40.0 * (1.0 + 0.05 * made.noise()),
            ]
        });
    }
    made.phases((2, 0.0)).map(drop)
}

/// A standard solid under a held stress and then none, or under a held strain.
fn steps(seed: u64) -> Result<(), TestCaseError> {
    let mut made = Instrument::new(seed, "Time (s),Stress (Pa),Strain (1)");
    let (level, jitter, scatter) =
        (made.sign() * made.between(0.1, 100.0), made.between(1e-6, 2e-3), made.between(1e-4, 5e-3));
    let (slow, pace, rows) = (made.between(0.15, 0.9), made.between(1.0, 8.0), made.between(20.0, 500.0) as usize);
    let crept = move |done: f64| 1.0 - slow * (-pace * done).exp();
    let reading = move |made: &mut Instrument, stress: f64, strain: f64, [own, other]: [f64; 2]| {
        vec![level * (stress + own * made.noise()), 1e-3 * level * (strain + other * made.noise())]
    };
    if made.random.random_bool(0.3) {
        made.run(Hold, rows, |made, done| reading(made, 2.0 - crept(done), 1.0, [scatter, jitter]));
    } else {
        made.run(Creep, rows, |made, done| reading(made, 1.0, crept(done), [jitter, scatter]));
        if made.random.random() {
            made.run(Recovery, rows, |made, done| {
                reading(made, 0.0, crept(1.0 + done) - crept(done), [jitter, scatter])
            });
        }
    }
    made.phases((1, 0.0)).map(drop)
}

/// A probe that presses a relaxing, perhaps sticky, sample several times.
fn probing(seed: u64) -> Result<(), TestCaseError> {
    let mut made = Instrument::new(seed, "Time (s),Displacement (mm),Force (N)");
    let (inward, pressing, origin, offset) = (made.sign(), made.sign(), 20.0 * made.noise(), 3.0 * made.noise());
    let (jitter, scatter) = (made.between(1e-6, 1e-3), made.between(1e-4, 5e-3));
    let [travel_step, force_step] = [jitter, scatter].map(|noise| noise * made.between(0.1, 3.0));
    let (contact, power, stickiness) = (
        made.between(0.1, 0.5),
        made.between(1.0, 2.0),
        if made.random.random() { made.between(0.05, 3.0) } else { 0.0 },
    );
    let reading = move |made: &mut Instrument, travel: f64, force: f64| {
        let rounded = |value: f64, step: f64| (value / step).round() * step;
        vec![
            rounded(origin + inward * travel + jitter * made.noise(), travel_step),
            rounded(offset + pressing * force + scatter * made.noise(), force_step),
        ]
    };
    let pressed = move |travel: f64| ((travel - contact).max(0.0) / (1.0 - contact)).powf(power);
    for _ in 0..made.random.random_range(1..4) {
        let [idle, ramp, held, back] = [0; 4].map(|_| made.between(40.0, 400.0) as usize);
        if made.random.random() {
            made.run(Rest, idle, |made, _| reading(made, 0.0, 0.0));
        }
        made.run(Load, ramp, |made, done| reading(made, done, pressed(done)));
        let mut left = 1.0;
        if made.random.random() {
            left = made.between(0.4, 0.95);
            made.run(Hold, held, |made, done| reading(made, 1.0, left + (1.0 - left) * (-8.0 * done).exp()));
            if made.random.random_bool(0.3) {
                let cycles = f64::from(made.random.random_range(4..10));
                made.run(Oscillation, 40 * cycles as usize, |made, done| {
                    reading(
                        made,
                        1.0 + 0.1 * (TAU * cycles * done).sin(),
                        left + 0.1 * (TAU * cycles * done + 0.3).sin(),
                    )
                });
                made.run(Hold, held, |made, _| reading(made, 1.0, left));
            }
        }
        let stuck =
            move |travel: f64| stickiness * (0.5 * TAU * ((contact - travel) / (0.6 * contact)).clamp(0.0, 1.0)).sin();
        made.run(Unload, back, |made, done| reading(made, 1.0 - done, left * pressed(1.0 - done) - stuck(1.0 - done)));
    }
    for phase in made.phases((5, 0.06))?.iter().filter(|phase| phase.kind == Unload) {
        prop_assert_eq!(phase.sense().map(|sense| (sense.inward, sense.loading)), Some((inward, Some(pressing))));
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::testing::seeded(200) })]

    #[test]
    fn sweeps_and_holds_of_the_rate_come_back(seed: u64) {
        rotation(seed)?;
    }

    #[test]
    fn oscillatory_steps_come_back(seed: u64) {
        oscillation(seed)?;
    }

    #[test]
    fn creep_is_told_from_relaxation(seed: u64) {
        steps(seed)?;
    }

    #[test]
    fn a_probe_s_ramps_holds_and_sines_come_back_with_the_sign_of_tension(seed: u64) {
        probing(seed)?;
    }

    #[test]
    fn any_numbers_are_cut_into_phases_that_cover_them(header in 0..3usize, rows in prop::collection::vec((0..6u8, 0..6u8, 0..6u8), 1..40)) {
        let header = ["Time (s),Displacement (mm),Force (N)", "Time (s),Shear rate (1/s),Stress (Pa)", "Frequency (Hz),Strain (%),G' (Pa)"][header];
        let cell = |index: u8| ["0", "1", "-2.5", "1e300", "NA", "1.01"][usize::from(index)];
        let text: String = rows.iter().map(|&(a, b, c)| format!("{},{},{}\n", cell(a), cell(b), cell(c))).collect();
        for test in prepared(&format!("{header}\n{text}")).recordings {
            for (table, phases) in test.parts.iter().zip(test.phases_by_part()).filter(|(_, phases)| !phases.is_empty()) {
                prop_assert!(phases.iter().all(|(_, rows)| !rows.is_empty()));
                prop_assert!(phases.into_iter().flat_map(|(_, rows)| rows).eq(0..table.rows()));
            }
        }
    }
}
