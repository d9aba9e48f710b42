//! Random programmes come back under each fault of real instruments, whichever way the channels count.

use crate::protocol::PhaseKind::{self, Creep, Hold, Load, Oscillation, Recovery, Rest, Unload};
use crate::protocol::{Channels, Signal, Title, phases};
use crate::role;
use crate::statistics::distributions::seeded;
use crate::statistics::{range, spread};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::f64::consts::TAU;

/// A simulated test. The deepest level of its programme is 1.
struct Run {
    random: ChaCha8Rng,
    programme: Vec<(PhaseKind, usize)>,
    /// The rows of a ramp, by which all else is timed.
    ramp: f64,
    times: Vec<f64>,
    travel: Vec<f64>,
    force: Vec<f64>,
}

/// Through a first-order filter with a time constant of so many rows.
fn lagged(values: &[f64], rows: f64) -> Vec<f64> {
    let follow = |level: &mut f64, value: &f64| {
        *level += (value - *level) * -(-1.0 / rows).exp_m1();
        Some(*level)
    };
    values.iter().scan(0.0, follow).collect()
}

impl Run {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.random.random())
    }

    fn noise(&mut self, size: f64) -> Vec<f64> {
        self.travel.iter().map(|_| size * self.random.sample::<f64, _>(rand_distr::StandardNormal)).collect()
    }

    /// Adds a phase that lasts so many ramps. `to` is the level that it ends at or, of a sine, its amplitude.
    fn then(&mut self, kind: PhaseKind, ramps: f64, to: f64) -> &mut Self {
        let (rows, from) = ((ramps * self.ramp) as usize, self.travel.last().copied().unwrap_or(0.0));
        let cycles = f64::from(self.random.random_range(4..9));
        let at =
            |done: f64| from + if kind == Oscillation { to * (TAU * cycles * done).sin() } else { (to - from) * done };
        self.travel.extend((1..=rows).map(|row| at(row as f64 / rows as f64)));
        self.times.extend((self.times.len()..self.travel.len()).map(|row| 0.02 * row as f64));
        self.programme.push((kind, rows));
        self
    }

    /// Adds a shape of the row and the count of rows to the travel in each hold after a load. The next ramp takes it back.
    fn in_holds(&mut self, shape: impl Fn(f64, f64) -> f64) {
        let (mut start, mut added, mut before) = (0, 0.0, Rest);
        for &(kind, rows) in &self.programme {
            let carried = added;
            for row in 0..rows {
                added = match kind {
                    Hold if before == Load => shape(row as f64, rows as f64),
                    Load | Unload => carried * (1.0 - (row + 1) as f64 / rows as f64),
                    _ => carried,
                };
                self.travel[start + row] += added;
            }
            (start, before) = (start + rows, kind);
        }
    }

    fn add_to_travel(&mut self, added: impl IntoIterator<Item = f64>) {
        self.travel.iter_mut().zip(added).for_each(|(travel, added)| *travel += added);
    }

    /// Whether the phases are those of the programme, each edge within a tenth of the shorter phase beside it, or 3 rows.
    fn comes_back(&mut self) -> bool {
        let [times, travel, force] = [&self.times, &self.travel, &self.force].map(Vec::clone);
        let mut logged = |role, values: Vec<f64>, noise: [f64; 2], offset: f64| {
            let (sign, size) = (if self.random.random() { 1.0 } else { -1.0 }, self.between(noise[0], noise[1]));
            let noise = self.noise(size * range(&values));
            let values = values.iter().zip(noise).map(|(value, noise)| offset + sign * (value + noise)).collect();
            Signal { role, unit: String::new(), values, is_given: false }
        };
        let signals = vec![
            Signal { role: role::TIME, unit: String::new(), values: times, is_given: false },
            logged(role::DISPLACEMENT, travel, [1e-5, 5e-4], 3.0),
            logged(role::FORCE, force, [3e-4, 5e-3], 0.0),
        ];
        let (title, rows) = (Title::new("", false), self.times.len());
        let (starts, marks) = Default::default();
        let table = Channels {
            title,
            rows,
            signals,
            starts,
            marks,
            is_set_aside: false,
            is_gap: false,
            is_normal_force: false,
        };
        let (found, mut late) = (phases(&[table], None), 0);
        found.len() == self.programme.len()
            && found.iter().zip(&self.programme).enumerate().all(|(index, (phase, &(kind, rows)))| {
                late += phase.rows() as isize - rows as isize;
                let shorter = self.programme.get(index + 1).map_or(rows, |(_, next)| rows.min(*next));
                phase.is_among(&[kind]) && late.unsigned_abs() <= (shorter / 10).max(3)
            })
    }
}

fn ramp_and_hold(run: &mut Run) {
    let [before, held, back] = [[0.5, 1.0], [1.0, 20.0], [0.6, 2.0]].map(|[low, high]| run.between(low, high));
    if run.random.random() {
        run.then(Rest, before, 0.0);
    }
    run.then(Load, 1.0, 1.0).then(Hold, held, 1.0);
    if run.random.random() {
        run.then(Unload, back, 0.0);
    }
}

fn staircase(run: &mut Run) {
    let (steps, held) = (run.random.random_range(2..5), run.between(4.0, 15.0));
    for level in (1..=steps).map(|step| f64::from(step) / f64::from(steps)) {
        run.then(Load, 1.0, level).then(Hold, held, level);
    }
}

fn two_bites(run: &mut Run) {
    run.then(Rest, 2.0, 0.0);
    for _ in 0..2 {
        run.then(Load, 1.0, 1.0).then(Hold, 0.4, 1.0).then(Unload, 1.0, 0.0).then(Rest, 0.4, 0.0);
    }
}

fn cycles(run: &mut Run) {
    let back = run.between(0.5, 1.5);
    for _ in 0..run.random.random_range(1..6) {
        run.then(Load, 1.0, 1.0).then(Unload, back, 0.0);
    }
}

fn sines(run: &mut Run) {
    let size = run.between(0.03, 0.12);
    run.then(Load, 1.0, 1.0).then(Hold, 4.0, 1.0).then(Oscillation, 8.0, size).then(Hold, 2.0, 1.0);
    run.then(Oscillation, 4.0, size).then(Hold, 2.0, 1.0).then(Unload, 1.0, 0.0);
}

/// The programme is the force's, and a standard solid follows it.
fn dead_weight(run: &mut Run) {
    let (held, slow, delay) = (run.between(5.0, 20.0), run.between(0.3, 2.0), run.between(2.0, 8.0));
    run.then(Rest, 2.0, 0.0)
        .then(Load, 1.0, 1.0)
        .then(Creep, held, 1.0)
        .then(Unload, 1.0, 0.0)
        .then(Recovery, held, 0.0);
    run.force = run.travel.clone();
    run.add_to_travel(lagged(&run.force, delay * run.ramp).iter().map(|crept| slow * crept));
}

/// A tendon is stretched past its break, after which the force may lie below its start.
fn stretch_to_a_break(run: &mut Run) {
    let (end, bend, below) = (run.between(0.4, 0.85), run.between(1.0, 2.0), run.between(1e-3, 0.3));
    run.then(Load, 8.0, 1.0);
    run.force =
        run.travel.iter().map(|travel| if *travel < end { (bend * travel / end).sin() } else { -below }).collect();
}

/// It stiffens with depth, relaxes, and bears no tension.
fn gel(run: &mut Run) {
    let (contact, power) = (run.between(0.02, 0.12), run.between(1.0, 2.0));
    let elastic = Vec::from_iter(run.travel.iter().map(|travel| (travel - contact).max(0.0).powf(power)));
    let (share, lost) = (run.between(0.1, 0.6), lagged(&elastic, run.between(0.5, 5.0) * run.ramp));
    run.force = elastic.iter().zip(lost).map(|(elastic, lost)| (elastic - share * lost).max(0.0)).collect();
}

/// The tip snaps into contact and sticks on the way out, and a cantilever bends with it.
fn sticky_gel(run: &mut Run) {
    let (reach, adhesion, give) = (run.between(0.3, 0.7), run.between(0.1, 0.7), run.between(0.01, 0.05));
    let force = |row: usize| {
        let (depth, is_leaving) = (2.0 * run.travel[row] - 1.0, run.travel[row] < run.travel[row.saturating_sub(1)]);
        let touches = depth > if is_leaving { -reach } else { -0.03 };
        if touches { depth.max(0.0).powf(1.5) - adhesion * (1.0 - depth) } else { 0.0 }
    };
    run.force = (0..run.travel.len()).map(force).collect();
    run.add_to_travel(run.force.clone().iter().map(|force| -give * force));
}

/// An AFM comes from far above the sample, and touches it in the last hundredth of the way.
fn long_approach(run: &mut Run) {
    run.ramp *= 5.0;
    run.then(Load, 2.0, 1.0).then(Hold, 2.0, 1.0).then(Unload, 2.0, 0.0);
    let elastic = Vec::from_iter(run.travel.iter().map(|travel| (travel - 0.99).max(0.0).powf(1.5)));
    run.force =
        elastic.iter().zip(lagged(&elastic, 0.3 * run.ramp)).map(|(own, lost)| (own - 0.4 * lost).max(0.0)).collect();
}

/// A metal springs back by little of its depth when the load is taken off.
fn plastic_indent(run: &mut Run) {
    let recovered = run.between(0.08, 0.25);
    run.then(Load, 1.0, 1.0).then(Unload, 1.0, 1.0 - recovered);
    let (rows, turn) = (run.travel.iter().enumerate(), run.ramp as usize);
    run.force = rows
        .map(
            |(row, depth)| {
                if row < turn { depth * depth } else { (1.0 - (1.0 - depth) / recovered).max(0.0).powf(1.3) }
            },
        )
        .collect();
}

fn overshoot(run: &mut Run) {
    let (size, rows) = (run.between(0.007, 0.045), run.between(0.03, 0.15) * run.ramp);
    run.in_holds(|row, _| size * (-row / rows).exp() * (3.0 * row / rows).sin());
}

/// A piezo gives back part of its step over the hold.
fn feedback(run: &mut Run) {
    let (size, pace) = (run.between(0.03, 0.15), run.between(2.0, 20.0));
    run.in_holds(|row, rows| size * (-pace * row / rows).exp_m1());
}

fn backlash(run: &mut Run) {
    let size = run.between(0.01, 0.03);
    run.in_holds(|row, rows| if row + 2.0 < rows { 0.0 } else { size });
}

fn lag(run: &mut Run) {
    let rows = run.between(0.005, 0.025) * run.ramp;
    run.travel = lagged(&run.travel, rows);
}

fn flicker(run: &mut Run) {
    let (count, place, noise) = (run.between(0.002, 0.02), run.random.random::<f64>(), run.noise(0.25));
    run.travel =
        run.travel.iter().zip(noise).map(|(own, noise)| count * (own / count + place + noise).round()).collect();
}

fn wander(run: &mut Run) {
    let (size, slow) = (run.between(3e-4, 3e-3), lagged(&run.noise(1.0), run.between(5.0, 100.0)));
    let scale = size / spread(&slow);
    run.add_to_travel(slow.iter().map(|own| scale * own));
}

fn hum(run: &mut Run) {
    let (size, period) = (run.between(5e-4, 4e-3), run.between(5.0, 40.0));
    run.add_to_travel((0..).map(|row| size * (TAU * f64::from(row) / period).sin()));
}

fn coarse_clock(run: &mut Run) {
    let tick = run.between(1.5, 5.0) * run.times[1];
    run.times.iter_mut().for_each(|time| *time = (*time / tick).floor() * tick);
}

fn drift(run: &mut Run) {
    let slope = (run.between(0.01, 0.09) - 0.05) * range(&run.force) / run.force.len() as f64;
    run.force.iter_mut().enumerate().for_each(|(row, force)| *force += slope * row as f64);
}

type Stage = fn(&mut Run);

const SCENARIOS: [(&str, &[Stage]); 18] = [
    ("a ramp and a hold", &[ramp_and_hold, gel]),
    ("cycles", &[cycles, gel]),
    ("a dead weight", &[dead_weight]),
    ("sines", &[sines, gel]),
    ("overshoot", &[ramp_and_hold, overshoot, gel]),
    ("feedback", &[ramp_and_hold, feedback, gel]),
    ("lag", &[ramp_and_hold, lag, gel]),
    ("flicker", &[staircase, gel, flicker]),
    ("wander", &[ramp_and_hold, gel, wander]),
    ("hum", &[ramp_and_hold, gel, hum]),
    ("a coarse clock", &[ramp_and_hold, gel, coarse_clock]),
    ("drift", &[ramp_and_hold, gel, drift]),
    ("a break", &[stretch_to_a_break]),
    ("a long approach", &[long_approach]),
    ("a plastic indent", &[plastic_indent]),
    ("two bites", &[two_bites, backlash, gel]),
    ("a snap into contact", &[cycles, sticky_gel]),
    ("sines under feedback", &[sines, feedback, gel]),
];

#[test]
fn nineteen_programmes_in_twenty_come_back_under_each_fault() {
    const RUNS: u64 = 100;
    let is_missed = |name: &str, stages: &[Stage], seed: u64| {
        let (programme, times, travel, force) = Default::default();
        let mut run = Run { random: seeded(seed, name), ramp: 0.0, programme, times, travel, force };
        run.ramp = run.between(40.0, 200.0);
        stages.iter().for_each(|stage| stage(&mut run));
        !run.comes_back()
    };
    let missed =
        SCENARIOS.map(|(name, stages)| (name, (0..RUNS).filter(|seed| is_missed(name, stages, *seed)).count()));
    assert!(missed.iter().all(|(_, count)| 20 * *count as u64 <= RUNS), "{missed:?}");
}
