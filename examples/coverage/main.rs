//! Counts how often each 95 % interval holds the truth: `cargo run --release --example coverage [TRIALS] [CASE]`.

mod cases;

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mut arguments = std::env::args().skip(1);
    let trials = arguments.next().map_or(Ok(600), |trials| trials.parse())?;
    let wanted = arguments.next().unwrap_or_default();
    println!("| simulated case | coverage (%) | `poor-fit` (%) | `outliers` (%) |\n|---|---|---|---|");
    for case in cases::all().iter().filter(|case| case.name.contains(&wanted)) {
        let tally = case.tally(trials)?;
        let values: Vec<String> =
            tally.coverage.iter().map(|(name, share)| format!("`{name}` {:.1}", 100.0 * share)).collect();
        println!(
            "| {}{} | {} | {:.1} | {:.1} |",
            case.name,
            if case.is_wide { " †" } else { "" },
            values.join(", "),
            100.0 * tally.poor_fits,
            100.0 * tally.outliers
        );
    }
    Ok(())
}
