//! Simulated movements, gapes and jumps. Each trial's frames fall at another phase of the motion.

use super::{CORRELATION, Case, Trial, step};
use rand::RngExt;
use std::f64::consts::{LN_10, PI, TAU};

const GRAVITY: f64 = 9.80665;
/// The share of a bell sin²(πu) at which it passes a tenth of its peak: asin(√0.1)/π.
const TENTH: f64 = 0.102_416_4;

/// The way gone by the share `u` of a bell of speed, as a share of the whole.
fn eased(u: f64) -> f64 {
    let u = u.clamp(0.0, 1.0);
    u - (TAU * u).sin() / TAU
}

impl Trial {
    /// A point in a plane, with noise of this size in metres.
    fn film(&mut self, name: &str, (rate, seconds): (f64, f64), size: f64, place: impl Fn(f64) -> [f64; 2]) {
        let phase: f64 = self.random.random();
        self.table(name, "time (s),x (m),y (m)", (rate * seconds) as u32, CORRELATION, |row, noise| {
            let time = (row + phase) / rate;
            [time, place(time)[0] + size * noise[0], place(time)[1] + size * noise[1]]
        });
    }

    /// 20 mm from 0.2 s to 0.4 s, at up to 0.2 m/s.
    fn bout(&mut self) {
        self.film("bout", (300.0, 0.7), 2e-5, |time| [0.016, 0.012].map(|way| way * eased((time - 0.2) / 0.2)));
    }
}

/// A jump from rest at 0.1 s. The ground's share of the weight fades evenly, and a push at 60° comes and goes.
#[derive(Clone, Copy)]
struct Jump {
    duration: f64,
    /// The push's greatest acceleration, and its course over the share of the duration.
    strength: f64,
    shape: fn(f64) -> f64,
}

const START: f64 = 0.1;
const STEPS: usize = 4000;

/// Position, velocity, and force for each unit of mass.
type State = [[f64; 2]; 3];

impl Jump {
    fn push(self) -> Vec<State> {
        let (step, mut states) = (self.duration / STEPS as f64, vec![[[0.0; 2]; 3]]);
        for share in (0..STEPS).map(|index| (index as f64 + 0.5) / STEPS as f64) {
            let ([place, velocity, _], push) = (states[states.len() - 1], self.strength * (self.shape)(share));
            let force = [0.5 * push, 0.75f64.sqrt() * push + GRAVITY * (1.0 - share)];
            let next = [velocity[0] + step * force[0], velocity[1] + step * (force[1] - GRAVITY)];
            states.push([[0, 1].map(|axis| place[axis] + 0.5 * step * (velocity[axis] + next[axis])), next, force]);
        }
        states
    }

    /// Until it has fallen a little below its take-off.
    fn film(self, trial: &mut Trial, rate: f64, noise: f64) {
        let states = self.push();
        let [from, velocity, _] = states[STEPS];
        trial.film("jump", (rate, START + self.duration + 2.3 * velocity[1] / GRAVITY), noise, |time| {
            let (flown, index) = (time - START - self.duration, (time - START).max(0.0) / self.duration * STEPS as f64);
            if flown >= 0.0 {
                return [from[0] + velocity[0] * flown, from[1] + (velocity[1] - 0.5 * GRAVITY * flown) * flown];
            }
            let ([before, ..], [after, ..]) = (states[index as usize], states[index as usize + 1]);
            [0, 1].map(|axis| before[axis] + index.fract() * (after[axis] - before[axis]))
        });
    }

    /// For a mass of 1 kg. The last three need a push of ten frames.
    fn truths(self) -> &'static [(&'static str, f64)] {
        let states = self.push();
        let [_, [across, up], _] = states[STEPS];
        let most = |of: fn(&State) -> f64| states.iter().map(of).fold(0.0, f64::max);
        let begun = states.iter().rposition(|[_, velocity, _]| velocity[1] <= 0.05 * up).unwrap_or(0);
        let truths = vec![
            ("jump.takeoff_time", START + self.duration),
            ("jump.takeoff_speed", across.hypot(up)),
            ("jump.takeoff_angle", up.atan2(across)),
            ("jump.peak_height", up * up / (2.0 * GRAVITY)),
            ("jump.flight_time", 2.0 * up / GRAVITY),
            ("jump.range", 2.0 * up * across / GRAVITY),
            ("jump.measured_gravity", GRAVITY),
            ("jump.push_duration", self.duration * (1.0 - begun as f64 / STEPS as f64)),
            ("jump.peak_force", most(|[.., force]| force[0].hypot(force[1]))),
            ("jump.peak_power", most(|[_, velocity, force]| force[0] * velocity[0] + force[1] * velocity[1])),
        ];
        truths.leak()
    }
}

const FROG: Jump = Jump { duration: 0.07, strength: 48.0, shape: |share| (PI * share * share).sin() * 1.2 };
const PERSON: Jump =
    Jump { duration: 0.3, strength: 18.0, shape: |share| (share / 0.3).min(1.0).min((1.0 - share) / 0.15) };
const GENTLE: Jump = Jump { duration: 0.1, strength: 36.0, shape: |share| (PI * share).sin() };

pub(super) fn all() -> Vec<Case> {
    let case = |name, simulate, steps, truths| Case { name, simulate, steps: vec![steps], truths, is_wide: true };
    let jump = step("jump", "jump", "gravity = '-y'; mass = '1 kg'");
    vec![
        case(
            "`track`, one bout between rests",
            Trial::bout as fn(&mut Trial),
            step("bout", "track", "body_length = '50 mm'"),
            &[
                ("bout.onset_time", 0.2 + 0.2 * TENTH),
                ("bout.bout_duration", 0.2 * (1.0 - 2.0 * TENTH)),
                ("bout.time_to_peak_speed", 0.2 * (0.5 - TENTH)),
                ("bout.relative_peak_speed", 4.0),
                ("bout.relative_path_length", 0.4),
            ][..],
        ),
        case(
            "`track`, a sudden start and a glide",
            |trial| {
                trial.film("bout", (300.0, 1.0), 1e-5, |time| {
                    [0.01 * (1.0 - (-(time - 0.2).max(0.0) / 0.05).exp()), 0.0]
                })
            },
            step("bout", "track", ""),
            &[("bout.onset_time", 0.2), ("bout.bout_duration", 0.05 * LN_10)],
        ),
        case(
            "`track`, one bout, Butterworth at 15 Hz",
            Trial::bout,
            step("bout", "track", "smoother = 'butterworth'; cutoff = '15 Hz'"),
            &[("bout.peak_speed", 0.2), ("bout.peak_acceleration", PI)],
        ),
        case(
            "`distance`, a gape with a plateau",
            |trial| {
                let (phase, lower): (f64, _) = (trial.random.random(), trial.filtered(300));
                let header = "time (s),upper_x (mm),upper_y (mm),lower_x (mm),lower_y (mm)";
                trial.table("gape", header, 300, CORRELATION, |row, noise| {
                    let time = (row + phase) / 1000.0;
                    let gape = 1.0 + 8.0 * (eased((time - 0.06) / 0.04) - eased((time - 0.14) / 0.06));
                    [
                        time,
                        50.0 * time + 0.02 * noise[0],
                        0.02 * noise[1],
                        50.0 * time,
                        0.005 * lower[row as usize] - gape,
                    ]
                });
            },
            step("gape", "distance", "points = ['upper', 'lower']"),
            // The way gone at the onset is 0.0069 of the whole, and 95 % of the rest is gone at the share 0.7985.
            &[
                ("gape.max_distance", 9e-3),
                ("gape.min_distance", 1e-3),
                ("gape.mean_distance", 1e-3 + 8e-3 * 0.09 / 0.3),
                ("gape.peak_rate", 0.4),
                ("gape.time_to_peak", 0.04 * (0.7985 - TENTH)),
            ],
        ),
        case(
            "`jump`, a frog's late push, 1000 frames/s",
            |trial| FROG.film(trial, 1000.0, 1e-4),
            jump.clone(),
            FROG.truths(),
        ),
        case(
            "`jump`, a half sine of push, 500 frames/s",
            |trial| GENTLE.film(trial, 500.0, 1e-4),
            jump.clone(),
            GENTLE.truths(),
        ),
        case(
            "`jump`, a person's steady push, 200 frames/s",
            |trial| PERSON.film(trial, 200.0, 5e-4),
            jump.clone(),
            PERSON.truths(),
        ),
        case("`jump`, the frog at 120 frames/s", |trial| FROG.film(trial, 120.0, 3e-4), jump, &FROG.truths()[..7]),
    ]
}
