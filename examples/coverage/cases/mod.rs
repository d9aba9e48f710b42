//! Simulated experiments with known answers, each run as a user would run it: from files, through a study.

mod animals;
mod events;

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rayon::prelude::*;
use std::f64::consts::TAU;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The lag-one correlation of the noise in every time series.
const CORRELATION: f64 = 0.5;

pub struct Case {
    pub name: &'static str,
    /// Makes one trial's files.
    simulate: fn(&mut Trial),
    steps: Vec<String>,
    truths: &'static [(&'static str, f64)],
    /// Whether its intervals are mostly wider than its noise needs, since they allow for a shape or a variance that the data cannot tell.
    pub is_wide: bool,
}

pub struct Tally {
    pub coverage: Vec<(&'static str, f64)>,
    pub poor_fits: f64,
    pub outliers: f64,
}

struct Trial {
    random: rand_chacha::ChaCha8Rng,
    files: Vec<(String, String)>,
}

impl Trial {
    fn normal(&mut self) -> f64 {
        StandardNormal.sample(&mut self.random)
    }

    /// Saves rows made from the row's number and two standard noises with this lag-one correlation.
    fn table<const N: usize>(
        &mut self,
        name: &str,
        header: &str,
        rows: u32,
        correlation: f64,
        row: impl Fn(f64, [f64; 2]) -> [f64; N],
    ) {
        let (mut text, mut noise) = (format!("{header}\n"), [self.normal(), self.normal()]);
        for index in 0..rows {
            text += &(row(f64::from(index), noise).map(|number| number.to_string()).join(",") + "\n");
            noise = noise.map(|before| correlation * before + (1.0 - correlation * correlation).sqrt() * self.normal());
        }
        self.files.push((format!("{name}.csv"), text));
    }

    /// Noise of unit size behind a low-pass filter at about a twelfth of the sampling rate.
    fn filtered(&mut self, rows: usize) -> Vec<f64> {
        let bell: Vec<f64> = (-6..=6).map(|offset| (-f64::from(offset * offset) / 8.0).exp()).collect();
        let (size, white) =
            (bell.iter().map(|weight| weight * weight).sum::<f64>().sqrt(), (0..rows + 12).map(|_| self.normal()));
        white
            .collect::<Vec<_>>()
            .windows(13)
            .map(|near| near.iter().zip(&bell).map(|(own, weight)| own * weight / size).sum())
            .collect()
    }

    /// White noise of unit size, and a random walk that has strayed by twice that at the end.
    fn drifting(&mut self, rows: usize) -> Vec<f64> {
        let mut level = 0.0;
        let next = |_| {
            level += 2.0 * self.normal() / (rows as f64).sqrt();
            level + self.normal()
        };
        (0..rows).map(next).collect()
    }

    /// A standard solid, over 300 s.
    fn creep(&mut self, noise: Vec<f64>) {
        self.table("creep", "time (s),stress (Pa),strain [1]", noise.len() as u32, 0.0, |row, _| {
            let time = 300.0 * (row + 1.0) / noise.len() as f64;
            [time, 10.0, 0.02 + 0.05 * (1.0 - (-time / 50.0).exp()) + 3e-4 * noise[row as usize]]
        });
    }

    fn drifting_indentation(&mut self) {
        let noise = self.drifting(600);
        self.table("tissue", "displacement (m),force (N)", 600, 0.0, |row, _| {
            [2e-6 * row, 2e-3 + 4.0 * (2e-6 * row - 4.1e-4).max(0.0) + 4e-5 * noise[row as usize]]
        });
    }

    /// 10 mm in 50 frames, with a bell of speed that peaks at 0.2 m/s, between rests.
    fn kick(&mut self) {
        let delay = self.normal();
        self.table("kick", "time (s),x (m)", 80, CORRELATION, |row, [noise, _]| {
            let phase = ((row - 15.0 - delay) / 50.0).clamp(0.0, 1.0);
            [row / 500.0, 0.01 * (phase - (TAU * phase).sin() / TAU) + 1e-5 * noise]
        });
    }

    fn flow_curve(&mut self) {
        self.table("flow", "rate (1/s),viscosity (Pa s)", 41, 0.0, |row, [noise, _]| {
            let rate = 10f64.powf(row / 7.0 - 2.5);
            [rate, (1.0 + 69.0 * (1.0 + rate * rate / 4.0).powf(-0.4)) * (0.03 * noise).exp()]
        });
    }

    /// A power law with c = 45 Pa s^α and α = 0.25.
    fn gum(&mut self) {
        self.table("sweep", "omega (rad/s),G' (Pa),G'' (Pa)", 21, 0.0, |row, [storage, loss]| {
            let (omega, (sine, cosine)) = (10f64.powf(row / 7.0 - 1.0), (TAU / 16.0).sin_cos());
            let size = 45.0 * omega.powf(0.25);
            [omega, size * cosine * (0.03 * storage).exp(), size * sine * (0.03 * loss).exp()]
        });
    }

    /// Sweeps at six temperatures of a melt with four modes, whose times follow WLF with C₁ = 7 and C₂ = 120 K at 160 °C.
    fn melt(&mut self) {
        self.table("melt", "T (°C),omega (rad/s),G' (Pa),G'' (Pa)", 6 * 19, 0.0, |row, noise| {
            let (celsius, omega) = (130.0 + 15.0 * (row / 19.0).floor(), 10f64.powf(row % 19.0 / 6.0 - 1.0));
            let slowing = 10f64.powf(-7.0 * (celsius - 160.0) / (celsius - 40.0));
            let modes =
                [(1e5, 1e-3), (6e4, 0.02), (3e4, 0.4), (1e4, 8.0)].map(|(size, time)| (size, omega * slowing * time));
            let part =
                |power: i32| modes.iter().map(|(size, own)| size * own.powi(power) / (1.0 + own * own)).sum::<f64>();
            [celsius, omega, part(2) * (0.01 * noise[0]).exp(), part(1) * (0.01 * noise[1]).exp()]
        });
    }

    /// Five relaxations with 120 kJ/mol, which at 40 °C are 2 kPa, with 6 kPa at 5 s and 3 kPa at 100 s.
    fn relaxations(&mut self) {
        self.table("solid", "T (°C),time (s),relaxation modulus (Pa)", 5 * 31, 0.0, |row, [noise, _]| {
            let (celsius, time) = (20.0 + 10.0 * (row / 31.0).floor(), 10f64.powf(row % 31.0 / 10.0));
            let own = time / (1.2e5 / 8.314_462_618 * (1.0 / (celsius + 273.15) - 1.0 / 313.15)).exp();
            [celsius, time, (2e3 + 6e3 * (-own / 5.0).exp() + 3e3 * (-own / 100.0).exp()) * (0.01 * noise).exp()]
        });
    }

    /// So many rows of stress in kPa against the stretch, from 1 to the last.
    fn stretched(&mut self, name: &str, last: f64, size: f64, stress: impl Fn(f64) -> f64) {
        self.table(name, "stretch,stress (kPa)", 200, CORRELATION, |row, [noise, _]| {
            let stretch = 1.0 + (last - 1.0) * row / 199.0;
            [stretch, stress(stretch) + size * noise]
        });
    }

    fn indentation(&mut self, name: &str, force: impl Fn(f64) -> f64) {
        self.table(name, "displacement (m),force (N)", 240, CORRELATION, |row, [noise, _]| {
            [5e-6 * row, 2e-3 + force((5e-6 * row - 4.1e-4).max(0.0)) + 4e-5 * noise]
        });
    }

    fn specimens(&mut self, count: usize) {
        for specimen in 0..count {
            let stiffness = 4.0 * (1.0 + 0.15 * self.normal());
            self.indentation(&format!("tissue{specimen}"), |depth| stiffness * depth);
        }
    }

    /// Five oils about this viscosity, 15 % apart, each with two to six sweeps that are 5 % apart.
    fn oils(&mut self, group: &str, typical: f64) {
        for oil in 0..5 {
            let own = typical * (1.0 + 0.15 * self.normal());
            for sweep in 0..oil + 2 {
                let viscosity = own * (1.0 + 0.05 * self.normal());
                self.table(
                    &format!("oil-{group}-{oil}-{sweep}"),
                    "rate (1/s),viscosity (Pa s)",
                    10,
                    0.0,
                    |row, [noise, _]| [row + 1.0, viscosity * (1.0 + 0.02 * noise)],
                );
            }
        }
    }

    /// A coast under dU/dt = −k U^(2 + b), in closed form.
    fn coast(&mut self, name: &str, start: f64, coefficient: f64, exponent: f64) {
        let (rate, power) =
            (0.5 * 998.2 * 5e-4 / 6e-4 * coefficient * (998.2 * 0.02 / 1.002e-3f64).powf(exponent), 1.0 + exponent);
        let distance = |time: f64| {
            let speed = (start.powf(-power) + power * rate * time).powf(-1.0 / power);
            if exponent == 0.0 {
                (start / speed).ln() / rate
            } else {
                (start.powf(-exponent) - speed.powf(-exponent)) / (-exponent * rate)
            }
        };
        self.table(name, "time (s),x (m)", 200, CORRELATION, |row, [noise, _]| {
            [row / 500.0, distance(row / 500.0) + 5e-5 * noise]
        });
    }
}

fn step(name: &str, kind: &str, options: &str) -> String {
    let files = if ["stefan", "peel", "response"].contains(&kind) || options.starts_with("data") {
        String::new()
    } else {
        format!("files = \"{name}*.csv\"\n")
    };
    format!("[steps.{name}]\nkind = \"{kind}\"\n{files}{}\n", options.replace("; ", "\n").replace('\'', "\""))
}

pub fn all() -> Vec<Case> {
    let oils = "model = 'newtonian'; labels = 'oil-{group}-{oil}-*'; specimen_by = 'oil'";
    let (flow, flat) =
        (step("flow", "flow-curve", ""), step("tissue", "indentation", "probe = 'flat'; radius = '1 mm'"));
    let body = "mass = '0.6 g'; area = '5 cm2'; length = '2 cm'";
    let solid = step("creep", "creep", "model = 'standard-solid'");
    const SOLID: &[(&str, f64)] = &[("creep.shear_modulus", 200.0), ("creep.viscosity", 1e4)];
    let case = |name, simulate, steps, truths| Case { name, simulate, steps, truths, is_wide: false };
    let mut cases = vec![
        case(
            "`flow-curve`, 41 points, 3 %",
            Trial::flow_curve as fn(&mut Trial),
            vec![flow.clone()],
            &[
                ("flow.zero_shear_viscosity", 70.0),
                ("flow.infinite_shear_viscosity", 1.0),
                ("flow.critical_shear_rate", 2.0),
                ("flow.transition_width", 2.0),
                ("flow.power_law_index", 0.2),
            ][..],
        ),
        case(
            "`frequency-sweep`, 21 points, 3 %",
            |trial| {
                trial.table("sweep", "omega (rad/s),G' (Pa),G'' (Pa)", 21, 0.0, |row, noise| {
                    let omega = 10f64.powf(row / 7.0 - 1.0);
                    [omega, 500.0 * (0.03 * noise[0]).exp(), 20.0 * omega * (0.03 * noise[1]).exp()]
                })
            },
            vec![step("sweep", "frequency-sweep", "")],
            &[("sweep.shear_modulus", 500.0), ("sweep.viscosity", 20.0), ("sweep.retardation_time", 0.04)],
        ),
        case(
            "`creep`, standard solid",
            |trial| {
                trial.table("creep", "time (s),stress (Pa),strain [1]", 300, CORRELATION, |row, [noise, _]| {
                    [row + 1.0, 10.0, 0.02 + 0.05 * (1.0 - (-(row + 1.0) / 50.0).exp()) + 5e-4 * noise]
                })
            },
            vec![step("creep", "creep", "model = 'standard-solid'")],
            &[("creep.shear_modulus", 200.0), ("creep.viscosity", 1e4), ("creep.series_modulus", 500.0)],
        ),
        case(
            "`relaxation`, flat punch, slow ramp",
            |trial| {
                // G = 1 kPa + 2 kPa exp(−t/2 s). The punch touches at 1 s, and stops at 4 s.
                let ramp = |time: f64| 1e3 * time.max(0.0) + 4e3 * (1.0 - (-time.max(0.0) / 2.0).exp());
                trial.table("hold", "time (s),displacement (m),force (N)", 500, CORRELATION, |row, [noise, _]| {
                    let time = row / 25.0;
                    [
                        time,
                        1e-4 * time.min(4.0),
                        8.0 * 2e-3 * 1e-4 * (ramp(time - 1.0) - ramp(time - 4.0)) + 4e-5 * noise,
                    ]
                })
            },
            vec![step("hold", "relaxation", "probe = 'flat'; radius = '2 mm'")],
            &[
                ("hold.youngs_modulus", 3e3),
                ("hold.instantaneous_youngs_modulus", 9e3),
                ("hold.longest_relaxation_time", 2.0),
            ],
        ),
        case(
            "`relaxation`, Prony, 60 points, 1 %",
            |trial| {
                trial.table("hold", "time (s),relaxation modulus (Pa)", 60, 0.0, |row, [noise, _]| {
                    let time = 10f64.powf(row / 15.0 - 1.5);
                    [time, (300.0 + 900.0 * (-time / 0.5).exp() + 500.0 * (-time / 20.0).exp()) * (0.01 * noise).exp()]
                })
            },
            vec![step("hold", "relaxation", "model = 'prony'; modes = 2")],
            &[("hold.modulus_1", 900.0), ("hold.time_2", 20.0), ("hold.equilibrium_modulus", 300.0)],
        ),
        case(
            "`amplitude-sweep`, 41 points, 0.5 %",
            |trial| {
                trial.table("sweep", "strain [1],G' (Pa),G'' (Pa)", 41, 0.0, |row, [storage, loss]| {
                    let strain = 10f64.powf(row / 9.0 - 4.0);
                    [
                        strain,
                        2400.0 / (1.0 + (strain / 0.2).powi(2)) * (0.005 * storage).exp(),
                        240.0 * (0.005 * loss).exp(),
                    ]
                })
            },
            vec![step("sweep", "amplitude-sweep", "")],
            &[("sweep.plateau_modulus", 2400.0), ("sweep.limit_strain", 0.045_883), ("sweep.flow_strain", 0.6)],
        ),
        case(
            "`time-sweep`, a cure, 2 %",
            |trial| {
                let delay = trial.normal().abs();
                trial.table("cure", "time (s),G' (Pa),G'' (Pa)", 200, CORRELATION, |row, noise| {
                    let time = 5.0 * (row + delay);
                    let storage = 2000.0 / (1.0 + ((400.0 - time) / 40.0).exp());
                    [time, storage * (0.02 * noise[0]).exp(), (2.0 + 0.05 * storage) * (0.02 * noise[1]).exp()]
                })
            },
            vec![step("cure", "time-sweep", "at = '440 s'")],
            &[
                ("cure.gel_time", 125.78),
                ("cure.half_time", 400.0),
                ("cure.plateau_modulus", 2000.0),
                ("cure.final_modulus", 2000.0),
                ("cure.storage_modulus", 1462.1),
            ],
        ),
        case(
            "`time-sweep`, a recovery, 1 %",
            |trial| {
                trial.table("paint", "time (s),rate (1/s),viscosity (Pa s)", 390, CORRELATION, |row, [noise, _]| {
                    let [rate, viscosity] = match row {
                        ..60.0 => [0.1, 50.0],
                        ..90.0 => [100.0, 0.8],
                        _ => [0.1, 40.0 - 36.0 * ((89.0 - row) / 30.0).exp()],
                    };
                    [row + 1.0, rate, viscosity * (0.01 * noise).exp()]
                })
            },
            vec![step("paint", "time-sweep", "at = '60 s'")],
            &[("paint.recovered_share", 0.8), ("paint.recovery_time", 26.264), ("paint.recovered_share_at", 0.70256)],
        ),
        case(
            "`master-curve`, six sweeps, 1 %",
            Trial::melt,
            vec![step("melt", "master-curve", "reference = '160 °C'; at = '137 °C'")],
            &[("melt.log_shift", 161.0 / 97.0), ("melt.wlf_c1", 7.0), ("melt.wlf_c2", 120.0)],
        ),
        case(
            "`master-curve` of relaxations to Prony to `response`",
            Trial::relaxations,
            vec![
                step("solid", "master-curve", ""),
                step("law", "relaxation", "data = 'solid'; model = 'prony'; modes = 2"),
                step(
                    "cold",
                    "response",
                    "material = 'law'; temperature = '25 °C'; test = 'relaxation'; from = '50 s'; to = '1000 s'",
                ),
            ],
            &[
                ("solid.activation_energy", 1.2e5),
                ("law.time_1", 5.0),
                ("law.time_2", 100.0),
                ("cold.first_value", 7099.0),
            ],
        ),
        case(
            "power-law sweep to `response` in creep",
            Trial::gum,
            vec![
                step("sweep", "frequency-sweep", "model = 'power-law'; at = '2 rad/s'"),
                step("creep", "response", "material = 'sweep'; test = 'creep'; from = '1 s'; to = '16 s'"),
            ],
            // J = t^α / (c Γ(1 + α)).
            &[
                ("sweep.firmness", 45.0),
                ("sweep.exponent", 0.25),
                ("sweep.storage_modulus", 49.440_8),
                ("creep.last_value", 2.0 / (45.0 * 0.906_402_5)),
            ],
        ),
        case(
            "`indentation`, flat",
            |trial| trial.indentation("tissue", |depth| 4.0 * depth),
            vec![flat.clone()],
            &[("tissue.youngs_modulus", 1500.0), ("tissue.contact_point", 4.1e-4)],
        ),
        case(
            "`indentation`, sphere",
            |trial| trial.indentation("tissue", |depth| 16.0 / 9.0 * 1500.0 * 3e-3f64.sqrt() * depth.powf(1.5)),
            vec![step("tissue", "indentation", "probe = 'sphere'; radius = '3 mm'")],
            &[("tissue.youngs_modulus", 1500.0), ("tissue.contact_point", 4.1e-4)],
        ),
        case(
            "`stress-strain`, a fibre to its break",
            |trial| {
                // 2 MPa, up to a break at 0.3 that falls anywhere between two rows.
                let step = 1e-3 * (1.0 + 0.02 * trial.normal());
                trial.table("fibre", "strain [1],stress (kPa)", 400, CORRELATION, |row, [noise, _]| {
                    [step * row, 2e3 * step * row * f64::from(step * row < 0.3) + 2.0 * noise]
                })
            },
            vec![step("fibre", "stress-strain", "at = 0.2")],
            &[
                ("fibre.youngs_modulus", 2e6),
                ("fibre.steepest_modulus", 2e6),
                ("fibre.stress_at", 4e5),
                ("fibre.strength", 6e5),
                ("fibre.failure_strain", 0.3),
                ("fibre.toughness", 9e4),
            ],
        ),
        case(
            "`stress-strain`, a loop",
            |trial| {
                trial.table("loop", "strain [1],stress (kPa)", 401, CORRELATION, |row, [noise, _]| {
                    let share = 1.0 - (row / 200.0 - 1.0).abs();
                    [0.4 * share, 50.0 * share.powi(if row > 200.0 { 2 } else { 1 }) + 0.3 * noise]
                })
            },
            vec![step("loop", "stress-strain", "")],
            &[("loop.dissipated_energy", 1e4 / 3.0), ("loop.hysteresis", 1.0 / 3.0)],
        ),
        case(
            "`stress-strain`, a gel after idle travel",
            |trial| {
                trial.table("gel", "gap (mm),normal force (mN)", 400, CORRELATION, |row, [noise, _]| {
                    let gap = 2.4 - 0.003 * row;
                    let stretch = (gap / 2.0).min(1.0);
                    [gap, 20.0 + 100.0 * (stretch.powi(-2) - stretch) + 0.5 * noise]
                })
            },
            vec![step("gel", "stress-strain", "area = '10 mm2'; model = 'neo-hookean'; at = 0.2")],
            &[("gel.shear_modulus", 1e4), ("gel.stress_at", 7625.0)],
        ),
        case(
            "`joint` Ogden law in tension and compression",
            |trial| {
                let stress = |stretch: f64| -0.3 * (stretch.powi(-11) - stretch.powi(4));
                [("brain-long", 1.2), ("brain-short", 0.85)]
                    .into_iter()
                    .for_each(|(name, last)| trial.stretched(name, last, 0.005, stress))
            },
            vec![step("brain", "stress-strain", "model = 'ogden'; joint = true")],
            &[("brain.shear_modulus", 1500.0), ("brain.exponent_1", -10.0)],
        ),
        case(
            "Gent law under a preload to `response` in pure shear",
            |trial| {
                trial.stretched("rubber", 3.0, 2.0, |stretch| {
                    30.0 + 120.0 * (stretch - stretch.powi(-2))
                        / (1.0 - (stretch * stretch + 2.0 / stretch - 3.0) / 20.0)
                })
            },
            vec![
                step("rubber", "stress-strain", "model = 'gent'"),
                step("strip", "response", "material = 'rubber'; test = 'pure-shear'; to = 1"),
            ],
            &[
                ("rubber.shear_modulus", 1.2e5),
                ("rubber.extensibility", 20.0),
                ("strip.last_value", 1.2e5 * 1.875 / 0.8875),
            ],
        ),
        case(
            "`oscillation`, 8 cycles",
            |trial| {
                trial.table("dma", "time (s),displacement (m),force (N)", 640, CORRELATION, |row, noise| {
                    let (sine, cosine) = (TAU * row / 80.0).sin_cos();
                    [
                        row / 160.0,
                        1e-3 * sine + 2e-6 * noise[0],
                        1e-3 * (4.0 * sine + 0.23 * 2.0 * TAU * cosine) + 1e-4 * noise[1],
                    ]
                })
            },
            vec![step("dma", "oscillation", "")],
            &[("dma.stiffness", 4.0), ("dma.damping", 0.23), ("dma.frequency", 2.0)],
        ),
        case(
            "`sinusoid`, half a cycle",
            |trial| {
                trial.table("tip", "time (s),x (m)", 120, CORRELATION, |row, [noise, _]| {
                    [row / 2800.0, 0.02 * (75.0 * row / 2800.0 - 0.3).sin() + 1e-4 * noise]
                })
            },
            vec![step("tip", "sinusoid", "")],
            &[("tip.amplitude", 0.02), ("tip.angular_frequency", 75.0), ("tip.peak_acceleration", 112.5)],
        ),
        case(
            "`drag`, constant",
            |trial| trial.coast("coast", 0.2, 0.2, 0.0),
            vec![step("coast", "drag", body)],
            &[("coast.drag_coefficient", 0.2)],
        ),
        case(
            "`drag`, power law, 3 coasts",
            |trial| {
                [0.05, 0.15, 0.4].into_iter().for_each(|start| trial.coast(&format!("coast{start}"), start, 3.6, -0.38))
            },
            vec![step("coast", "drag", &format!("{body}; model = 'power-law'; joint = true"))],
            &[("coast.coefficient", 3.6), ("coast.exponent", -0.38)],
        ),
        case(
            "`power-law`, 9 points, 7 %",
            |trial| {
                trial.table("bodies", "x (mm),y (g)", 9, 0.0, |row, [noise, _]| {
                    [18.0 + 2.0 * row, 0.6 * (0.9 + 0.1 * row).powi(3) * (0.07 * noise).exp()]
                })
            },
            vec![step("bodies", "power-law", "at = '20 mm'")],
            &[("bodies.exponent", 3.0), ("bodies.prediction", 6e-4)],
        ),
        case(
            "`curve`, 15 points",
            |trial| {
                trial.table("rise", "x,y", 15, 0.0, |row, [noise, _]| {
                    [row + 1.0, 5.0 * (1.0 - (-0.2 * (row + 1.0)).exp()) + 0.1 * noise]
                })
            },
            vec![step("rise", "curve", "formula = 'a*(1-exp(-b*x))'; start = { a = 1, b = 1 }")],
            &[("rise.a", 5.0), ("rise.b", 0.2)],
        ),
        case(
            "flow curve to `stefan`",
            Trial::flow_curve,
            vec![
                flow.clone(),
                step(
                    "stefan",
                    "stefan",
                    "fluid = 'flow'; radius = '5.5 mm'; gap = '0.5 mm'; speed = '0.02 mm/s'; travel = '1.5 mm'",
                ),
            ],
            &[("stefan.peak_force", 0.048_067_4), ("stefan.work_of_adhesion", 0.063_142_9)],
        ),
        case(
            "indentation and flow curve to `peel`",
            |trial| {
                trial.flow_curve();
                trial.indentation("tissue", |depth| 4.0 * depth)
            },
            vec![
                flow,
                flat.clone(),
                step(
                    "peel",
                    "peel",
                    "fluid = 'flow'; youngs_modulus = 'tissue.youngs_modulus'; thickness = '3.5 mm'; radius = '5.5 \
                     mm'; film = '0.5 mm'; speed = '2 mm/s'",
                ),
            ],
            &[
                ("peel.peak_force", 0.222_752),
                ("peel.detachment_stretch", 17.2244e-3),
                ("peel.work_of_adhesion", 21.2016),
            ],
        ),
        // A thrust of 1.996 mN gives U = 0.2 tanh(16.64 t + 0.2). Digitising noise is independent from frame to frame.
        case(
            "drag to `thrust`",
            |trial| {
                trial.coast("coast", 0.2, 0.2, 0.0);
                let rate = 0.5 * 998.2 * 5e-4 * 0.2 * 0.2 / 6e-4;
                trial.table("kick", "time (s),x (m)", 100, 0.0, |row, [noise, _]| {
                    [row / 500.0, 0.2 / rate * (rate * row / 500.0 + 0.2).cosh().ln() + 2e-5 * noise]
                });
            },
            vec![step("coast", "drag", body), step("kick", "thrust", "drag = 'coast'; stroke = ['0.02 s', '0.12 s']")],
            &[("kick.mean_thrust", 0.5 * 998.2 * 5e-4 * 0.2 * 0.04)],
        ),
        case(
            "mean of 3 specimens, 15 % apart",
            |trial| trial.specimens(3),
            vec![flat.clone()],
            &[("tissue.youngs_modulus", 1500.0)],
        ),
        case(
            "mean of 6 specimens, 15 % apart",
            |trial| trial.specimens(6),
            vec![flat.clone()],
            &[("tissue.youngs_modulus", 1500.0)],
        ),
        case(
            "mean of 20 trials of 5 specimens",
            |trial| trial.oils("a", 1.0),
            vec![step("oil", "flow-curve", oils)],
            &[("oil.viscosity", 1.0)],
        ),
        case(
            "`joint` fit of the same",
            |trial| trial.oils("a", 1.0),
            vec![step("oil", "flow-curve", &format!("{oils}; joint = true"))],
            &[("oil.viscosity", 1.0)],
        ),
        case(
            "contrast of two such groups",
            |trial| {
                trial.oils("a", 1.0);
                trial.oils("b", 1.5)
            },
            vec![step("oil", "flow-curve", &format!("{oils}; group_by = 'group'"))],
            &[("oil[b vs a].viscosity_difference", 0.5), ("oil[b vs a].viscosity_ratio", 1.5)],
        ),
        case(
            "`track`, adaptive, a kick of 50 frames",
            Trial::kick,
            vec![step("kick", "track", "smoother = 'adaptive'")],
            &[("kick.peak_speed", 0.2), ("kick.distance", 0.01)],
        ),
        case(
            "`creep`, filtered",
            |trial| {
                let noise = trial.filtered(600);
                trial.creep(noise)
            },
            vec![solid.clone()],
            SOLID,
        ),
        case(
            "`creep`, drifting",
            |trial| {
                let noise = trial.drifting(600);
                trial.creep(noise)
            },
            vec![solid.clone()],
            SOLID,
        ),
        case(
            "`creep`, drifting, 3,000 rows",
            |trial| {
                let noise = trial.drifting(3000);
                trial.creep(noise)
            },
            vec![solid],
            SOLID,
        ),
        case(
            "`indentation`, drifting",
            Trial::drifting_indentation,
            vec![flat.clone()],
            &[("tissue.youngs_modulus", 1500.0)],
        ),
        case(
            "`pull-off`, filtered",
            |trial| {
                let noise = trial.filtered(500);
                trial.table("pull", "displacement (m),force (N)", 500, 0.0, |row, _| {
                    [8e-6 * row, 0.01 + 0.05 * (0.5 * TAU * (row / 250.0).min(1.0)).sin() + 5e-4 * noise[row as usize]]
                })
            },
            vec![step("pull", "pull-off", "")],
            &[("pull.work", 4e-4 / TAU)],
        ),
        case(
            "`oscillation`, filtered, with harmonics",
            |trial| {
                let noise = trial.filtered(640);
                trial.table("dma", "time (s),displacement (m),force (N)", 640, 0.0, |row, [own, _]| {
                    let angle = TAU * row / 80.0;
                    let force = 4.0 * angle.sin() + 0.23 * 2.0 * TAU * angle.cos() + 0.5 * (2.0 * angle + 1.0).sin();
                    [row / 160.0, 1e-3 * angle.sin() + 2e-6 * own, 1e-3 * force + 1e-4 * noise[row as usize]]
                })
            },
            vec![step("dma", "oscillation", "")],
            &[("dma.stiffness", 4.0), ("dma.damping", 0.23)],
        ),
        case(
            "`flow-curve`, torque floor",
            |trial| {
                trial.table("flow", "rate (1/s),viscosity (Pa s)", 41, 0.0, |row, [noise, _]| {
                    let rate = 10f64.powf(row / 7.0 - 2.5);
                    let viscosity = 1.0 + 69.0 * (1.0 + rate * rate / 4.0).powf(-0.4);
                    [rate, viscosity * ((0.04 / (rate * viscosity)).hypot(0.01) * noise).exp()]
                })
            },
            vec![step("flow", "flow-curve", "model = 'carreau'")],
            &[("flow.zero_shear_viscosity", 70.0), ("flow.power_law_index", 0.2)],
        ),
    ];
    cases.extend(animals::all().into_iter().chain(events::all()));
    cases
}

impl Case {
    /// 1 for each interval that holds its truth, then the shares of the records with a `poor-fit` and an `outliers` warning.
    fn run(&self, seed: u64) -> Result<Vec<f64>, Failure> {
        let (folder, mut trial) =
            (tempfile::tempdir()?, Trial { random: rand_chacha::ChaCha8Rng::seed_from_u64(seed), files: Vec::new() });
        (self.simulate)(&mut trial);
        trial
            .files
            .push(("study.toml".into(), format!("format = 1\nseed = {seed}\ndraws = 400\n{}", self.steps.concat())));
        trial.files.iter().try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))?;
        let results = anura::Study::load(folder.path().join("study.toml"))?.run()?;
        let covers = |(name, truth): &(&str, f64)| {
            // A value that is not given counts as a miss.
            let interval = results.value(name).ok().and_then(|value| value.interval);
            Ok(f64::from(interval.is_some_and(|(low, high)| (low..=high).contains(truth))))
        };
        let json: serde_json::Value = serde_json::from_str(&results.to_json())?;
        let steps = json["steps"].as_object().into_iter().flat_map(|steps| steps.values());
        let warnings: Vec<String> = steps
            // A model's warnings are its step's.
            .flat_map(|step| {
                if step["terms"].is_array() {
                    std::slice::from_ref(step)
                } else {
                    step["records"].as_array().map_or(&[][..], |own| own)
                }
            })
            .map(|record| record["warnings"].to_string())
            .collect();
        let share =
            |code: &str| warnings.iter().filter(|own| own.contains(code)).count() as f64 / warnings.len() as f64;
        self.truths.iter().map(covers).chain(["\"poor-fit\"", "\"outliers\""].map(|code| Ok(share(code)))).collect()
    }

    pub fn tally(&self, trials: u64) -> Result<Tally, Failure> {
        let runs: Vec<Vec<f64>> = (0..trials).into_par_iter().map(|seed| self.run(seed)).collect::<Result<_, _>>()?;
        let share = |index: usize| runs.iter().map(|run| run[index]).sum::<f64>() / trials as f64;
        let coverage = self
            .truths
            .iter()
            .enumerate()
            .map(|(index, (name, _))| (name.split_once('.').map_or(*name, |(_, value)| value), share(index)))
            .collect();
        Ok(Tally { coverage, poor_fits: share(self.truths.len()), outliers: share(self.truths.len() + 1) })
    }
}
