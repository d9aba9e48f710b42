//! Slip times for the toe-pad study.

use crate::Lab;

pub fn write(lab: &mut Lab) -> std::io::Result<()> {
    let mut text = String::from("Simulated slip tests\nPlate,Group,Slip time (s)\n");
    for plate in 1..=6 {
        text += &format!("{plate},springs,{:.1}\n", 250.0 * lab.noise(0.1).exp());
    }
    for plate in 7..=12 {
        text += &format!("{plate},control,{:.1}\n", lab.noise(0.6).abs());
    }
    lab.save("slip-times.csv", &text)
}
