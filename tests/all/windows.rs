//! What only Windows does: its paths, its locks on open files, and a start from File Explorer.

use crate::support::*;
use crate::workbench::Open;
use serde_json::json;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;

#[test]
fn paths_with_backslashes_and_a_drive_give_the_same_records_as_any_others() {
    let lab = Lab::new();
    for (seed, name) in (1..).zip(["Läufe/day 1/frog1.csv", "Läufe/day 2/frog2.csv"]) {
        lab.table(name, FLOW, saliva(0.01, seed));
    }
    let fit = |files: &str| lab.step(&format!("flow-curve \"{files}\" --labels \"day {{day}}/*\" --group-by day"));
    let (plain, whole) = (fit("Läufe/*/*.csv"), lab.path("Läufe").display().to_string());
    assert_eq!(plain["groups"].as_array().unwrap().len(), 2);
    let typed = fit(r".\Läufe\*\*.CSV");
    assert!(typed["records"] == plain["records"] && typed["inputs"] == plain["inputs"]);
    assert_eq!(fit(&format!(r"{whole}\**\*.csv"))["groups"], plain["groups"]);
    lab.study(r"[steps.flow]; kind = 'flow-curve'; files = 'Läufe\day 1\frog1.csv'");
    assert_eq!(lab.steps()["flow"]["values"], records(&plain)[0]["values"]);
    let drafted = lab.run(r"init Läufe\*\*.csv").out;
    assert!(drafted.contains("Läufe/") && !drafted.contains('\\'), "{drafted}");
}

#[test]
fn a_table_that_is_open_in_excel_stops_the_writing_and_nothing_is_lost() {
    /// Others may read it, but not write, rename or delete it.
    const SHARE_READ: u32 = 1;
    let lab = Lab::new();
    lab.table("saliva.csv", FLOW, saliva(0.01, 1)).step("flow-curve saliva.csv --out out");
    let files = ["results.json", "report.html", "tables/flow-curve.csv", "tables/flow-curve.values.csv"];
    let written = || files.map(|file| lab.read(&format!("out/{file}")));
    let (before, again) = (written(), "flow-curve saliva.csv --model carreau --out out");
    let open = std::fs::File::options().read(true).share_mode(SHARE_READ).open(lab.path("out").join(files[3])).unwrap();
    lab.fails(again, &[files[3], "Close any of its files"]);
    assert!(written() == before);
    assert_eq!(std::fs::read_dir(lab.path("out")).unwrap().count(), 4);
    drop(open);
    lab.step(again);
    assert!(written() != before);
}

/// The test runs itself again under Explorer's name, to be the program's parent.
#[test]
fn from_explorer_it_opens_the_workbench_unless_a_shortcut_gives_a_command() {
    const NAME: &str = "windows::from_explorer_it_opens_the_workbench_unless_a_shortcut_gives_a_command";
    let (lab, tests) = (Lab::new(), std::env::current_exe().unwrap());
    if !tests.ends_with("explorer.exe") {
        lab.fails("", &["Usage"]);
        std::fs::copy(tests, lab.path("explorer.exe")).unwrap();
        let mut again = Command::new(lab.path("explorer.exe"));
        let printed = std::fs::File::create(lab.path("printed.txt")).unwrap();
        again.args(["--exact", NAME]).stdout(printed).status().unwrap();
        return assert!(lab.read("printed.txt").contains(" 1 passed"), "{}", lab.read("printed.txt"));
    }
    lab.table("beside.csv", FLOW, saliva(0.01, 1)).table("gels/within.csv", FLOW, saliva(0.01, 2));
    for dropped in [None, Some("gels"), Some(r"gels\within.csv")] {
        let mut command = lab.command("");
        command.args(dropped.map(|path| lab.path(path)));
        let page = Open::of(command).html(json!({ "view": "files" }));
        assert!(page.contains("within.csv") && page.contains("beside.csv") == dropped.is_none(), "{dropped:?}: {page}");
        assert!(!page.contains(r"\\?\"), "{page}");
    }
    assert_eq!(records(&lab.step("flow-curve beside.csv")).len(), 1);
}
