//! A scratch folder to run the command in, and ways to read its results.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const STUDIES: [&str; 4] = ["gels", "tongue", "swimming", "toe-pad"];
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Lab(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// Splits a command line at spaces outside double quotes.
pub fn words(line: &str) -> Vec<String> {
    let mut quoted = false;
    let split = line.split(|character| {
        quoted ^= character == '"';
        character == ' ' && !quoted
    });
    split.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn table<const N: usize>(&self, name: &str, header: &str, rows: impl Iterator<Item = [f64; N]>) -> &Self {
        self.write(
            name,
            rows.fold(format!("{header}\n"), |text, row| text + &row.map(|number| number.to_string()).join(",") + "\n"),
        )
    }

    /// Writes `study.toml`. In `steps`, `; ` ends a line.
    pub fn study(&self, steps: &str) -> &Self {
        self.write("study.toml", format!("format = 1\n{}\n", expand(steps).replace("; ", "\n")))
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_anura"));
        command.args(words(line).iter().map(|word| expand(word))).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, 0, "{line}: {}", run.err);
        serde_json::from_str(&run.out).unwrap()
    }

    /// The one step of a kind's command.
    #[track_caller]
    pub fn step(&self, line: &str) -> Value {
        self.json(line)["steps"][&words(line)[0]].take()
    }

    #[track_caller]
    pub fn steps(&self) -> Value {
        self.json("run study.toml --out out")["steps"].take()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, phrases: &[&str]) {
        let run = self.run(line);
        assert!([1, 2].contains(&run.status), "{line}: status {}\n{}", run.status, run.err);
        phrases.iter().for_each(|phrase| assert!(run.err.contains(phrase), "{line}: no `{phrase}` in\n{}", run.err));
    }

    /// One column of a written table.
    pub fn column(&self, path: &str, heading: &str) -> Vec<f64> {
        let mut reader = csv::Reader::from_path(self.path(path)).unwrap();
        let index = reader.headers().unwrap().iter().position(|name| name == heading).unwrap();
        reader.records().map(|record| record.unwrap()[index].parse().unwrap_or(f64::NAN)).collect()
    }
}

fn expand(text: &str) -> String {
    // In TOML a backslash would begin an escape.
    let root = ROOT.replace('\\', "/");
    let corpus = format!("{root}/../shared/corpus");
    assert!(!text.contains("$CORPUS") || Path::new(&corpus).is_dir(), "the corpus is missing from {corpus}");
    text.replace("$CORPUS", &corpus)
        .replace("$DEFAULTS", "$CASES/defaults")
        .replace("$EVENTS", "$CASES/events")
        .replace("$MASTER", "$CASES/master-curves")
        .replace("$MIXED", "$CASES/mixed-models")
        .replace("$NATIVE", "$CASES/native")
        .replace("$READING", "$CASES/reading")
        .replace("$STRAIN", "$CASES/large-strain")
        .replace("$CASES", "$ROOT/tests/cases")
        .replace("$LAYOUTS", "$ROOT/tests/layouts")
        .replace("$ROOT", &root)
}

#[track_caller]
pub fn part(holder: &Value, name: &str, part: &str) -> f64 {
    holder["values"][name][part].as_f64().unwrap_or_else(|| panic!("no {part} of {name} in {}", holder["values"]))
}

#[track_caller]
pub fn value(holder: &Value, name: &str) -> f64 {
    part(holder, name, "value")
}

#[track_caller]
pub fn near(found: f64, expected: f64, relative: f64) {
    assert!(
        (found - expected).abs() <= relative * expected.abs(),
        "found {found}, expected {expected} within {relative}"
    );
}

#[track_caller]
pub fn has(holder: &Value, expected: &[(&str, f64)], relative: f64) {
    expected.iter().for_each(|(name, expected)| near(value(holder, name), *expected, relative));
}

#[track_caller]
pub fn covers(holder: &Value, name: &str, truth: f64) {
    let [low, high] = [("low", f64::NEG_INFINITY), ("high", f64::INFINITY)]
        .map(|(side, open)| holder["values"][name][side].as_f64().unwrap_or(open));
    assert!(
        value(holder, name).is_finite() && (low..=high).contains(&truth),
        "{name}: {truth} is not in {low} to {high}"
    );
}

/// Whether the value is there, as only a lower limit.
pub fn is_lower_limit(holder: &Value, name: &str) -> bool {
    holder["values"][name]["low"].is_number() && holder["values"][name]["high"].is_null()
}

/// Whether the value is there as `null`, with its reason.
pub fn is_withheld(holder: &Value, name: &str) -> bool {
    holder["values"][name]["value"].is_null() && holder["values"][name]["note"].is_string()
}

/// Whether the step has a note of this code, and no warning at all.
pub fn only_notes(step: &Value, code: &str) -> bool {
    warns(step, code) && step["warnings"].as_array().unwrap().iter().all(|warning| warning["level"] == "note")
}

pub fn records(step: &Value) -> &[Value] {
    step["records"].as_array().unwrap()
}

#[track_caller]
pub fn record<'a>(step: &'a Value, name: &str) -> &'a Value {
    records(step).iter().find(|record| record["name"] == name).unwrap_or_else(|| panic!("no record {name}"))
}

pub fn warns(holder: &Value, code: &str) -> bool {
    holder["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == code)
}

/// Seeded standard normal numbers.
pub fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut random = <rand_chacha::ChaCha8Rng as rand::SeedableRng>::seed_from_u64(seed);
    move || rand_distr::Distribution::sample(&rand_distr::StandardNormal, &mut random)
}

pub const FLOW: &str = "shear rate (1/s),viscosity (Pa s)";

/// The share of its way that a move with a bell of speed has gone, so far through it.
pub fn eased(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share - (std::f64::consts::TAU * share).sin() / std::f64::consts::TAU
}

pub fn carreau_yasuda([zero, infinite, critical, width, index]: [f64; 5], rate: f64) -> f64 {
    infinite + (zero - infinite) * (1.0 + (rate / critical).powf(width)).powf((index - 1.0) / width)
}

/// Saliva at 41 rates from `lowest` over five decades, with 2 % noise.
pub fn saliva(lowest: f64, seed: u64) -> impl Iterator<Item = [f64; 2]> {
    let mut noise = noise(seed);
    (0..41)
        .map(move |point| lowest * 10f64.powf(f64::from(point) / 8.0))
        .map(move |rate| [rate, carreau_yasuda([70.0, 1.0, 2.0, 2.0, 0.2], rate) * (0.02 * noise()).exp()])
}

/// Whether the step or any of its records has the code, as more than a note.
pub fn really_warns(step: &Value, code: &str) -> bool {
    step["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == code && warning["level"] == "warning")
}

/// One value of each record, in rising order.
#[track_caller]
pub fn all_near(step: &Value, name: &str, expected: &[f64], relative: f64) {
    let mut found: Vec<f64> = records(step).iter().map(|record| value(record, name)).collect();
    found.sort_by(f64::total_cmp);
    assert_eq!(found.len(), expected.len(), "{found:?}");
    found.into_iter().zip(expected).for_each(|(found, expected)| near(found, *expected, relative));
}

/// The phases that `inspect` finds in a file, each with its rows in a table.
pub fn phases(file: &str) -> Vec<(String, u64)> {
    let survey = Lab::new().json(&format!("inspect {file}"));
    let phases = survey["tables"].as_array().unwrap().iter().flat_map(|table| table["phases"].as_array().unwrap());
    phases.map(|phase| (phase["phase"].as_str().unwrap().into(), phase["rows"].as_u64().unwrap())).collect()
}

/// One of a step's groups, contrasts, terms, coefficients or random terms.
#[track_caller]
pub fn entry<'a>(step: &'a Value, list: &str, name: &str) -> &'a Value {
    let found = step[list].as_array().into_iter().flatten().find(|own| own["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} among the {list}: {}", step[list]))
}
