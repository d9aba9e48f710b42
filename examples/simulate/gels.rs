//! TA TRIOS text exports for the gels study: a whole protocol in each file.

use crate::Lab;
use statrs::function::gamma::gamma;
use std::f64::consts::FRAC_PI_2;
use std::io::Result;

/// Each group's firmness c in Pa s^α and its exponent α, in G̃(s) = c s^α.
const GROUPS: [(&str, f64, f64); 2] = [("control", 400.0, 0.12), ("crosslinked", 720.0, 0.08)];
const STRAIN: f64 = 0.01;
const MODULI: &str = "Storage modulus\tLoss modulus\tAngular frequency\tOscillation strain\tStep time\tTemperature\n\
                      Pa\tPa\trad/s\t%\ts\t°C\n";

#[derive(Clone, Copy)]
struct Gel {
    firmness: f64,
    exponent: f64,
}

pub fn write(lab: &mut Lab) -> Result<()> {
    for (first, (group, firmness, exponent)) in [1, 5].into_iter().zip(GROUPS) {
        for number in first..first + 4 {
            let gel = Gel { firmness: firmness * lab.noise(0.12).exp(), exponent: exponent + lab.noise(0.006) };
            for repeat in 1..=2 {
                let disc = Gel { firmness: gel.firmness * lab.noise(0.04).exp(), ..gel };
                let name = format!("{group}_gel{number}_repeat{repeat}");
                let steps = [
                    format!("Time sweep - 1\n{MODULI}{}", time_sweep(lab, disc)),
                    format!("Frequency sweep - 2\n{MODULI}{}", frequency_sweep(lab, disc)),
                    format!("Stress relaxation - 3\n{}", relaxation(lab, disc)),
                    format!("Amplitude sweep - 4\n{MODULI}{}", amplitude_sweep(lab, disc)),
                ];
                let header =
                    format!("Filename\t{name}\nSample name\tSimulated gel\nGeometry name\t20mm parallel plate\n");
                lab.save(&format!("{name}.txt"), &format!("{header}\n[step]\n{}", steps.join("\n[step]\n")))?;
            }
        }
    }
    Ok(())
}

/// Past a strain of some 30 % the gel softens, and its storage modulus falls faster than its loss modulus.
fn oscillation(lab: &mut Lab, gel: Gel, frequency: f64, strain: f64, time: f64) -> String {
    let (size, phase) = (gel.firmness * frequency.powf(gel.exponent), FRAC_PI_2 * gel.exponent);
    let softening = 1.0 / (1.0 + (strain / 0.5).powi(2));
    format!(
        "{:.2}\t{:.3}\t{frequency:.5}\t{:.4}\t{time:.1}\t{:.2}\n",
        size * phase.cos() * softening * lab.noise(0.02).exp(),
        size * phase.sin() * softening.powf(0.3) * lab.noise(0.02).exp(),
        100.0 * strain,
        25.0 + lab.noise(0.01)
    )
}

fn time_sweep(lab: &mut Lab, gel: Gel) -> String {
    (1..=10).map(|point| oscillation(lab, gel, 10.0, STRAIN, 12.0 * f64::from(point))).collect()
}

fn frequency_sweep(lab: &mut Lab, gel: Gel) -> String {
    let mut time = 0.0;
    let row = |point: i32| {
        let frequency = 10f64.powf(2.0 - f64::from(point) / 5.0);
        time += 6.0 + 12.6 / frequency;
        oscillation(lab, gel, frequency, STRAIN, time)
    };
    (0..=18).map(row).collect()
}

/// G(t) = c t^−α / Γ(1 − α), after a step of strain.
fn relaxation(lab: &mut Lab, gel: Gel) -> String {
    let row = |point: i32| {
        let time = 0.05 * 10f64.powf(f64::from(point) / 10.0);
        let modulus = gel.firmness * time.powf(-gel.exponent) / gamma(1.0 - gel.exponent);
        format!("{time:.4}\t{:.4}\t{:.4}\t25.00\n", 100.0 * STRAIN, modulus * STRAIN * lab.noise(0.01).exp())
    };
    format!("Step time\tStrain\tStress\tTemperature\ns\t%\tPa\t°C\n{}", (0..=28).map(row).collect::<String>())
}

fn amplitude_sweep(lab: &mut Lab, gel: Gel) -> String {
    let row =
        |point: i32| oscillation(lab, gel, 10.0, 1e-3 * 10f64.powf(f64::from(point) / 5.0), 7.0 * f64::from(point + 1));
    (0..=19).map(row).collect()
}
