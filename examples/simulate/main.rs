//! Writes the bundled studies' simulated data: `cargo run --release --example simulate [DIR]`.
//!
//! It shares no code with the library, so that recovering its parameters is a test of the library.

mod gels;
mod swimming;
mod toe_pad;
mod tongue;

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use std::path::PathBuf;

/// One study's folder, and its own stream of random numbers.
struct Lab {
    folder: PathBuf,
    random: rand_chacha::ChaCha8Rng,
}

impl Lab {
    fn noise(&mut self, size: f64) -> f64 {
        size * Distribution::<f64>::sample(&StandardNormal, &mut self.random)
    }

    fn save(&self, name: &str, text: &str) -> std::io::Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        std::fs::write(self.folder.join(name), text)
    }
}

fn main() -> std::io::Result<()> {
    let root = PathBuf::from(std::env::args().nth(1).unwrap_or("data".into()));
    let lab =
        |name: &str, seed: u64| Lab { folder: root.join(name), random: rand_chacha::ChaCha8Rng::seed_from_u64(seed) };
    tongue::write(&mut lab("tongue", 1))?;
    swimming::write(&mut lab("swimming", 2), &mut lab("swimming", 4))?;
    gels::write(&mut lab("gels", 5))?;
    toe_pad::write(&mut lab("toe-pad", 3))
}
