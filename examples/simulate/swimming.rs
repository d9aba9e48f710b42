//! Tracker files and tables of specimens for the swimming study.

use crate::Lab;
use std::f64::consts::{PI, TAU};
use std::io::Result;

const FRAME: f64 = 1.0 / 500.0;
/// Digitising noise, in cm.
const NOISE: f64 = 1.2e-3;

fn mass(length: f64) -> f64 {
    6e-4 * (length / 0.02).powi(3)
}

fn area(length: f64) -> f64 {
    5e-4 * (length / 0.02).powi(2)
}

/// The position in each frame, by the midpoint rule on a hundred steps a frame.
fn positions(mass: f64, length: f64, mut speed: f64, frames: usize, force: impl Fn(f64) -> f64) -> Vec<f64> {
    let drag =
        |speed: f64| 0.5 * 998.2 * area(length) * 3.6 * (998.2 * length / 1.002e-3).powf(-0.38) * speed.powf(1.62);
    let (step, mut position, mut all) = (FRAME / 100.0, 0.0, Vec::new());
    for index in 0..100 * frames {
        all.extend((index % 100 == 0).then_some(position));
        let time = step * index as f64;
        let middle = speed + 0.5 * step * (force(time) - drag(speed)) / mass;
        position += step * middle;
        speed += step * (force(time + 0.5 * step) - drag(middle)) / mass;
    }
    all
}

/// The knee and the ankle, ahead of the vent and to its side, in body lengths. The knee opens from 45° to 160° between 20 and 70 ms,
/// and closes again between 120 and 230 ms.
fn leg(time: f64) -> [[f64; 2]; 2] {
    const SEGMENT: f64 = 0.35;
    let eased = |from: f64, to: f64| (0.5 * PI * ((time - from) / (to - from)).clamp(0.0, 1.0)).sin().powi(2);
    let opened = eased(0.02, 0.07) - eased(0.12, 0.23);
    let (back, out) = (0.5 * (45.0 + 115.0 * opened).to_radians()).sin_cos();
    [[-SEGMENT * back, SEGMENT * out], [-2.0 * SEGMENT * back, 0.0]]
}

/// The legs' noise comes from `legs`.
pub fn write(lab: &mut Lab, legs: &mut Lab) -> Result<()> {
    let mut frogs = String::from("# simulated animals\nfile,frog,length [mm]\n");
    for (number, frog, length, frames, start_speed, peak) in [
        (1, "A", 0.02, 125, 0.03, 2.3e-3),
        (2, "A", 0.02, 125, 0.035, 2.3e-3),
        (3, "B", 0.021, 60, 0.02, 2.7e-3),
        (4, "C", 0.019, 60, 0.04, 1.9e-3),
    ] {
        // Thrust rises in the first 20 ms, holds through the extension, and falls in 20 ms more.
        let thrust = |time: f64| peak * (0.5 * PI * (time.min(0.09 - time) / 0.02).clamp(0.0, 1.0)).sin().powi(2);
        let mut text = String::from("#multi: simulated\n,vent,,snout,,knee,,ankle,\nt,x,y,x,y,x,y,x,y\n");
        for (frame, travel) in positions(mass(length), length, start_speed, frames, thrust).into_iter().enumerate() {
            let time = FRAME * frame as f64;
            let mut point = |along: f64| {
                format!("{:.4},{:.4}", 1.0 + 96.0 * along + lab.noise(NOISE), 2.0 + 28.0 * along + lab.noise(NOISE))
            };
            let (vent, snout) = (point(travel), point(travel + length * (1.0 - 0.1 * (TAU * time / 0.25).cos())));
            let [knee, ankle] = leg(time).map(|[ahead, aside]| {
                let (along, aside) = (travel + length * ahead, length * aside);
                let [x, y] = [1.0 + 96.0 * along - 28.0 * aside, 2.0 + 28.0 * along + 96.0 * aside];
                format!("{:.4},{:.4}", x + legs.noise(NOISE), y + legs.noise(NOISE))
            });
            text +=
                &format!("{time:.3},{},{snout},{knee},{ankle}\n", if frame == 20 + 7 * number { "," } else { &vent });
        }
        lab.save(&format!("sequence-{number}.txt"), &text)?;
        frogs += &format!("sequence-{number},{frog},{}\n", 1e3 * length);
    }
    lab.save("frogs.csv", &frogs)?;

    let mut drops = String::from("# simulated runs of one ballasted body\nfile,mass [g],net_weight [mN]\n");
    for (number, weight) in [0.1e-3, 0.25e-3, 0.5e-3, 1e-3, 1.8e-3].into_iter().enumerate() {
        let ballasted = mass(0.02) + weight / 9.80665;
        let rows = positions(ballasted, 0.02, 0.01, 400, |_| weight).into_iter().enumerate().step_by(4);
        let rows: String = rows
            .map(|(frame, depth)| {
                format!(
                    "{:.3},{:.4},{:.4}\n",
                    FRAME * frame as f64,
                    3.0 + lab.noise(NOISE),
                    20.0 - 100.0 * depth + lab.noise(NOISE)
                )
            })
            .collect();
        lab.save(&format!("drop-{}.txt", number + 1), &format!("simulated body\nt,x,y\n{rows}"))?;
        drops += &format!("drop-{},{:.4},{}\n", number + 1, 1e3 * ballasted, 1e3 * weight);
    }
    lab.save("drops.csv", &drops)?;

    let areas: String = [22.0, 24.5, 26.0, 28.5, 31.0, 33.0]
        .map(|length| format!("{length},{:.2}\n", 1e4 * area(1e-3 * length) * lab.noise(0.05).exp()))
        .concat();
    lab.save("areas.csv", &format!("Simulated specimens\nSnout-vent length (mm),Wetted area (cm2)\n{areas}"))?;
    let masses: String = [18.0, 20.5, 22.0, 23.5, 25.0, 27.0, 29.0, 31.0, 33.0]
        .map(|length| format!("{length},{:.3}\n", 1e3 * mass(1e-3 * length) * lab.noise(0.07).exp()))
        .concat();
    lab.save("masses.csv", &format!("Simulated specimens\nSnout-vent length (mm),Mass (g)\n{masses}"))
}
