//! The layering of `docs/architecture.md`.

use std::path::Path;

/// Helpers that know nothing of measurements, and that any module may use.
const COMMON: [&str; 6] = ["error", "grouping", "numerics", "statistics", "text", "testing"];
const LAYERS: [(&str, &[&str]); 10] = [
    ("laws", &[]),
    ("units", &[]),
    ("ingest", &["units"]),
    ("signal", &[]),
    ("fit", &[]),
    ("models", &["laws"]),
    ("steps", &["units", "ingest", "signal", "fit", "laws", "models"]),
    ("study", &["units", "laws", "steps"]),
    ("report", &["units", "study"]),
    ("cli", &["study", "report"]),
];

/// Each source file under a folder, with every path that it names from the crate's root.
fn imports(folder: &str) -> Vec<(String, String)> {
    let root = glob::Pattern::escape(env!("CARGO_MANIFEST_DIR"));
    let files = glob::glob(&format!("{root}/src/{folder}/**/*.rs")).unwrap().map(Result::unwrap);
    let of_file = |file: &Path| -> Vec<(String, String)> {
        let text = std::fs::read_to_string(file).unwrap();
        let path =
            |rest: &str| rest.chars().take_while(|next| next.is_alphanumeric() || "_:".contains(*next)).collect();
        text.split("crate::").skip(1).map(|rest| (file.display().to_string(), path(rest))).collect()
    };
    let imports: Vec<_> = files.filter(|file| !file.ends_with("tests.rs")).flat_map(|file| of_file(&file)).collect();
    assert!(!imports.is_empty(), "{folder} should name something of the crate");
    imports
}

#[test]
fn imports_run_one_way() {
    for (layer, allowed) in LAYERS {
        for (file, path) in imports(layer) {
            let module = path.split("::").next().unwrap();
            assert!(module == layer || COMMON.contains(&module) || allowed.contains(&module), "{file} uses {path}");
        }
    }
}

#[test]
fn nothing_in_steps_depends_on_one_kind() {
    for (file, path) in imports("steps") {
        assert!(!path.starts_with("steps::kinds::") || path == "steps::kinds::ALL", "{file} uses {path}");
    }
}
