//! A run replaces only what a run wrote, and finds its inputs whatever they are called.

use crate::support::*;

fn lab() -> Lab {
    let lab = Lab::new();
    lab.table("saliva.csv", FLOW, saliva(0.01, 1));
    lab
}

#[test]
fn a_users_own_file_is_never_replaced() {
    for (path, content) in
        [("report.html", "mine"), ("results.json", r#"{"files": ["results.json"]}"#), ("tables/flow-curve.csv", "mine")]
    {
        let lab = lab();
        lab.write(&format!("out/{path}"), content)
            .fails("flow-curve saliva.csv --out out", &[path, "nothing was written"]);
        assert_eq!(lab.read(&format!("out/{path}")), content);
        assert_eq!(std::fs::read_dir(lab.path("out")).unwrap().count(), 1);
    }
}

#[test]
fn an_earlier_result_is_spared_once_it_is_edited_or_read() {
    let lab = lab();
    lab.step("flow-curve saliva.csv --out out");
    let table = lab.read("out/tables/flow-curve.csv");
    lab.fails("flow-curve out/tables/flow-curve.csv --out out", &["an input of this run"]);
    lab.write("out/figures/flow-curve.fit.svg", "retouched");
    lab.fails("flow-curve saliva.csv --out out", &["flow-curve.fit.svg"]);
    lab.step("series out/tables/flow-curve.csv --out out");
    assert_eq!(
        [lab.read("out/tables/flow-curve.csv"), lab.read("out/figures/flow-curve.fit.svg")],
        [table, "retouched".into()]
    );
    assert!(!lab.path("out/tables/flow-curve.values.csv").exists());
}

#[test]
fn runs_into_one_folder_take_turns() {
    let lab = lab();
    let start = |kind: &str| lab.command(&format!("{kind} saliva.csv --out out -q")).spawn().unwrap();
    let runs: Vec<_> = ["flow-curve", "series", "power-law"].repeat(4).into_iter().map(start).collect();
    runs.into_iter().for_each(|mut run| assert!(run.wait().unwrap().success()));
    let results: serde_json::Value = serde_json::from_str(&lab.read("out/results.json")).unwrap();
    let count = |folder: &str| std::fs::read_dir(lab.path(folder)).unwrap().count();
    assert_eq!(
        (count("out"), count("out/tables") + count("out/figures") + 2),
        (4, results["files"].as_array().unwrap().len())
    );
}

#[test]
fn names_of_files_are_valid_on_windows() {
    let lab = lab();
    lab.study("[steps.aux]; kind = 'flow-curve'; files = 'saliva.csv'").steps();
    assert!(lab.path("out/tables/_aux.values.csv").exists() && lab.path("out/figures/_aux.fit.svg").exists());
}

#[test]
fn a_glob_takes_brackets_as_they_are_and_passes_over_lock_files() {
    let lab = Lab::new();
    lab.table("gel [2%]/deep/a.csv", FLOW, saliva(0.01, 1)).write("gel [2%]/deep/~$a.csv", "\x05owner");
    for files in ["\"gel [2%]/deep/*.csv\"", "**/*.CSV", "\"gel [2%]/deep/a.csv\" \"gel [2%]/deep/~$a.csv\""] {
        assert_eq!(records(&lab.step(&format!("flow-curve {files}"))).len(), 1);
    }
}

#[test]
fn studies_are_found_by_a_glob_and_read_as_powershell_writes_them() {
    let lab = lab();
    let drafted = format!("\u{feff}{}", lab.run("init *.csv").out.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(drafted.encode_utf16().flat_map(u16::to_le_bytes));
    lab.write("studies/a.toml", "format = 1\n[steps.s]\nkind = 'series'\nfiles = '../*.csv'").write("b.toml", utf16);
    assert_eq!(lab.run("check **/*.toml").out, "b.toml: no faults found\nstudies/a.toml: no faults found\n");
    assert_eq!(lab.run("run **/*.toml --out out").status, 0);
    assert!(lab.path("out/a/report.html").exists() && lab.path("out/b/report.html").exists());
    lab.fails("run lost/*.toml", &["no file matches `lost/*.toml`"]);
}

#[test]
fn a_glob_passes_over_what_a_run_wrote() {
    let lab = lab();
    for _ in 0..2 {
        assert_eq!(records(&lab.step("flow-curve **/*.csv --out out")).len(), 1);
    }
    lab.table("out/tables/mine.csv", FLOW, saliva(0.01, 2));
    assert_eq!(records(&lab.step("flow-curve **/*.csv --out later")).len(), 2);
}

#[cfg(unix)]
#[test]
fn a_link_in_place_of_the_lock_is_not_followed() {
    for target in ["empty.txt", "missing.txt"] {
        let lab = lab();
        lab.write("empty.txt", "").write("out/notes.txt", "mine");
        std::os::unix::fs::symlink(lab.path(target), lab.path("out/.anura-lock")).unwrap();
        lab.fails("flow-curve saliva.csv --out out", &[".anura-lock"]);
        assert!(lab.read("empty.txt").is_empty() && !lab.path("missing.txt").exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_a_file_like_any_other() {
    use std::os::unix::ffi::OsStrExt;
    let (lab, names) = (Lab::new(), [b"gel\xe9.csv", b"gel\xe8.csv"].map(|name| std::ffi::OsStr::from_bytes(name)));
    for (seed, name) in (1..).zip(names) {
        lab.table("made", FLOW, saliva(0.01, seed));
        std::fs::rename(lab.path("made"), lab.path("").join(name)).unwrap();
    }
    let step = lab.step("flow-curve *.csv");
    assert!(
        value(record(&step, "gel%E9"), "zero_shear_viscosity")
            != value(record(&step, "gel%E8"), "zero_shear_viscosity")
    );
    assert!(lab.command("flow-curve -q").arg(names[0]).status().unwrap().success());
}

#[test]
fn the_printed_json_is_that_of_the_file() {
    let lab = Lab::new();
    let printed = lab.run("run $ROOT/pipelines/gels.toml --draws 50 --out out --json").out;
    let saved: serde_json::Value = serde_json::from_str(&lab.read("out/results.json")).unwrap();
    assert!(printed == format!("{saved}\n"));
}
