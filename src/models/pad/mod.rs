//! A poroelastic pad that swells against a thin film (Tulchinsky & Gat 2015, eqs. 33–39). Everything is dimensionless.
//!
//! ```text
//! Φ_T + (1 − Ψ)(H′/H) Φ_Ψ = Φ_ΨΨ / (ε H²)        Φ_Ψ = ε H H′ Φ at Ψ = 0        Φ_Ψ = 0 at Ψ = 1
//! F_e = π (Φ_r − Φ(0)) + (π/8) H′
//! ```
//!
//! Φ is the solid fraction, H the height, and Ψ = Z/H. For a pad much wider than high, with stress linear in Φ.

mod asymptotic;
mod full;
pub(crate) mod slip;
mod solve;
mod state;

pub(crate) use state::{Drive, History, Layer, Method, Pad, State};

#[cfg(test)]
mod tests;
