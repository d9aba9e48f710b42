//! Tracker, WinTest and Anton Paar files for the tongue study.

use crate::Lab;
use std::f64::consts::{PI, TAU};
use std::io::Result;

const MODULUS: f64 = 1500.0;
/// Force per depth per modulus, for a flat punch of radius 1 mm on tissue.
const PUNCH: f64 = 2.0 * 1e-3 / 0.75;
const PLATE_RADIUS: f64 = 5.5e-3;
const FILM: f64 = 5e-4;

fn viscosity(rate: f64) -> f64 {
    1.0 + 69.0 * (1.0 + (rate / 2.0).powi(2)).powf(-0.4)
}

pub fn write(lab: &mut Lab) -> Result<()> {
    tongue_tip(lab)?;
    indentations(lab)?;
    oscillation(lab)?;
    for trial in 1..=2 {
        saliva(lab, trial)?;
    }
    for (trial, film) in [(1, FILM), (2, FILM), (3, 4.2e-4)] {
        plates(lab, trial, film)?;
    }
    [20, 60, 200, 600, 2000].into_iter().try_for_each(|speed| peel(lab, speed))
}

fn tongue_tip(lab: &mut Lab) -> Result<()> {
    let mut text = String::from("simulated tongue tip\nt\tx\ty\n");
    for frame in (0..92).filter(|frame| *frame != 40) {
        let time = f64::from(frame) / 1400.0;
        let reach = 100.0 * 120.0 / 5625.0 * (1.0 - (75.0 * time).cos());
        text += &format!(
            "{time:.6E}\t{:.4E}\t{:.4E}\n",
            1.2 + 0.96 * reach + lab.noise(0.02),
            0.8 - 0.28 * reach + lab.noise(0.02)
        );
    }
    lab.save("tongue-tip.txt", &text)
}

/// Rows of time, displacement and force in SI, as WinTest exports them.
fn wintest(lab: &mut Lab, name: &str, noise: f64, rows: impl Iterator<Item = [f64; 3]>) -> Result<()> {
    let mut text =
        format!("Simulated: {name}\n\n\"Elapsed Time\",\"Disp\",\"Load 3\",\"DispE\",\n\"Sec\",\"mm\",\"g\",\"mm\",\n");
    let offset = lab.noise(0.5);
    for [time, displacement, force] in rows {
        text += &format!(
            "{time:.4},{:.4},{:.4},0.000,\n",
            1e3 * displacement - 2.5 + lab.noise(3e-4),
            offset + (force + lab.noise(noise)) / 9.80665e-3
        );
    }
    lab.save(name, &text)
}

fn indentations(lab: &mut Lab) -> Result<()> {
    let mut specimens = String::from("# simulated specimens\nfile,species\n");
    let species =
        ["leopard frog", "species B", "species C", "species D", "species E", "species F", "species G", "species H"];
    for (index, (species, modulus)) in
        species.into_iter().zip([MODULUS, 1900.0, 2600.0, 3400.0, 4400.0, 5600.0, 7200.0, 9400.0]).enumerate()
    {
        for specimen in 1..=3 {
            let name = format!("indent-{}{specimen}", char::from(b'a' + index as u8));
            let (modulus, contact) = (modulus * (1.0 + lab.noise(0.06)), 4e-4 + lab.noise(5e-5));
            let row = |sample: i32| {
                let travel = 1e-5 * f64::from(sample.min(120));
                [0.25 * f64::from(sample), -travel, -modulus * PUNCH * (travel - contact).max(0.0)]
            };
            wintest(lab, &format!("{name}.csv"), 4e-5, (0..130).map(row))?;
            specimens += &format!("{name},{species}\n");
        }
    }
    lab.save("specimens.csv", &specimens)
}

/// Five frequencies in one run, between idle ends, with a drifting load cell.
fn oscillation(lab: &mut Lab) -> Result<()> {
    let (mut rows, mut time) = (Vec::new(), 0.0);
    for (frequency, amplitude, cycles) in
        [(1.0, 0.0, 1), (0.5, 1e-3, 6), (1.0, 1e-3, 6), (2.0, 1e-3, 6), (4.0, 1e-3, 6), (8.0, 1e-3, 6), (1.0, 0.0, 1)]
    {
        let omega = TAU * frequency * 0.997;
        for sample in 0..40 * cycles {
            let (sine, cosine) = (TAU * f64::from(sample) / 40.0).sin_cos();
            rows.push([
                time,
                amplitude * sine,
                amplitude * ((MODULUS * PUNCH - 8e-4 * omega * omega) * sine + 0.23 * omega * cosine) + 1e-5 * time,
            ]);
            time += TAU / omega / 40.0;
        }
    }
    wintest(lab, "oscillation.csv", 6e-5, rows.into_iter())
}

fn anton_paar(test: &str, names: &str, units: &str, rows: &[String]) -> String {
    let rows: Vec<String> = rows.iter().enumerate().map(|(index, row)| format!("\t{}\t{row}\n", index + 1)).collect();
    format!(
        "Project:\tSimulated\n\nTest:\t{test}\n\nInterval and data points:\t1\t{}\nInterval data:\tPoint \
         No.\t{names}\n\n\t\t{units}\n{}",
        rows.len(),
        rows.concat()
    )
}

fn saliva(lab: &mut Lab, trial: usize) -> Result<()> {
    let row = |point: i32| {
        let rate = 10f64.powf(f64::from(point - 15) / 6.0);
        let measured = viscosity(rate) * lab.noise(0.03).exp();
        format!("{rate:.4E}\t{:.4E}\t{:.4E}\t{:.3E}", measured * rate, 1e3 * measured, 24.5 * measured * rate)
    };
    let rows: Vec<String> = (0..37).map(row).collect();
    lab.save(
        &format!("saliva-{trial}.txt"),
        &anton_paar(
            "simulated saliva",
            "Shear Rate\tShear Stress\tViscosity\tTorque",
            "[1/s]\t[Pa]\t[mPa·s]\t[µN·m]",
            &rows,
        ),
    )
}

/// A rheometer's plates part by 1.5 mm in 75 s. Its normal force reads tension as negative, and has an offset.
fn plates(lab: &mut Lab, trial: usize, film: f64) -> Result<()> {
    let row = |point: i32| {
        let (time, gap) = (0.25 * f64::from(point), film + 5e-6 * f64::from(point));
        let radius = PLATE_RADIUS * (film / gap).sqrt();
        let force = 1.5 * PI * viscosity(2e-5 * radius / (2.0 * gap * gap)) * radius.powi(4) * 2e-5 / gap.powi(3);
        format!("{time:.2}\t{:.4}\t{:.5}", 1e3 * gap, 0.02 - force + lab.noise(3e-4))
    };
    let rows: Vec<String> = (0..=300).map(row).collect();
    lab.save(
        &format!("plates-{trial}.txt"),
        &anton_paar("simulated separation", "Time\tGap\tNormal Force", "[s]\t[mm]\t[N]", &rows),
    )
}

/// The peel model itself, by small explicit steps, at a speed in µm/s.
fn peel(lab: &mut Lab, microns_per_second: u32) -> Result<()> {
    let (speed, mut radius, mut rows) = (1e-6 * f64::from(microns_per_second), PLATE_RADIUS, Vec::new());
    let mut contact = String::from("Simulated contact radius\nStretch (mm),Radius (mm)\n");
    for step in 0..22_000 {
        let stretch = 1e-6 * f64::from(step);
        if step % 100 == 0 {
            rows.push([stretch / speed, stretch, MODULUS * PI * radius * radius * stretch / 3.5e-3]);
        }
        if step % 800 == 0 && radius > 0.0 {
            contact += &format!("{:.1},{:.2}\n", 1e3 * stretch, 1e3 * radius + lab.noise(0.08));
        }
        let (stress, mut low, mut high) = (MODULUS * stretch * FILM / (3.0 * 3.5e-3 * radius), 0.0, speed / FILM);
        for _ in 0..30 {
            let rate = 0.5 * (low + high);
            *(if viscosity(rate) * rate < stress { &mut low } else { &mut high }) = rate;
        }
        radius = (radius - 0.5 * high * FILM * 1e-6 / speed).max(0.0);
    }
    if microns_per_second == 20 {
        lab.save("contact-radius.csv", &contact)?;
    }
    wintest(lab, &format!("pull-{microns_per_second}um-s.csv"), 4e-4, rows.into_iter())
}
