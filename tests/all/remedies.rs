//! A remedy whose values are known makes its message go away, and one that is not asks for all that is lacking.

use crate::support::*;
use serde_json::Value;
use std::collections::BTreeSet;

/// Each kind that reads files, with what it needs beside them.
const KINDS: [&str; 17] = [
    "flow-curve",
    "flow-curve --model newtonian",
    "flow-curve --model carreau-yasuda --artefacts keep",
    "frequency-sweep",
    "amplitude-sweep",
    "creep",
    "relaxation --model standard-solid",
    "indentation --probe flat --radius 1mm",
    "oscillation",
    "pull-off",
    "track",
    "track --smoother quadratic",
    "track --smoother butterworth --cutoff 5Hz",
    "track --cycle all",
    "jump --gravity -y",
    "sinusoid",
    "drag --mass 5g --area 1cm2 --gravity along --fluid-density 1.2kg/m3",
];

/// The warnings and errors that have a remedy, each as its message and that.
fn remedied(step: &Value) -> Vec<(&Value, &Value)> {
    let holders = [step].into_iter().chain(step["records"].as_array().into_iter().flatten());
    let of_holder = |holder| -> Vec<_> {
        let holder: &Value = holder;
        let warnings = holder["warnings"].as_array().into_iter().flatten().map(|own| (&own["message"], &own["remedy"]));
        warnings.chain([(&holder["error"], &holder["remedy"])]).filter(|(_, remedy)| remedy.is_object()).collect()
    };
    holders.flat_map(of_holder).collect()
}

/// As `--flag=value`. `None` if only the user knows one of the values.
fn flags(remedy: &Value) -> Option<Vec<(String, String)>> {
    let mut flags = Vec::new();
    for (option, value) in remedy.as_object()? {
        let flag = format!("--{}", option.replace('_', "-"));
        match value.as_object() {
            Some(entries) => {
                for (entry, value) in entries {
                    flags.push((flag.clone(), format!("{entry}={}", value.as_str()?)));
                }
            }
            None => flags.push((flag, value.as_str()?.into())),
        }
    }
    Some(flags)
}

/// Runs a step, and then again under each known remedy that it gives. Returns the flags of those.
fn try_remedies(lab: &Lab, line: &str, files: &[String]) -> BTreeSet<String> {
    let step = |added: &[(String, String)]| {
        let mut words = words(line);
        for (flag, value) in added {
            if let Some(at) = words.iter().position(|word| word == flag) {
                words.drain(at..at + 2);
            }
            words.push(format!("\"{flag}={value}\""));
        }
        let printed = lab.command(&words.join(" ")).args(files).arg("--json").output().unwrap().stdout;
        serde_json::from_slice(&printed).map_or(Value::Null, |mut results: Value| results["steps"][&words[0]].take())
    };
    let (before, mut tried) = (step(&[]), BTreeSet::new());
    for (message, remedy) in remedied(&before) {
        let Some(flags) = flags(remedy).filter(|flags| tried.insert(flags.clone())) else { continue };
        let after = step(&flags);
        assert!(
            after.is_object() && after["error"].is_null() >= before["error"].is_null(),
            "{line} {files:?} fails with {remedy}"
        );
        let stays = remedied(&after).into_iter().any(|(own, again)| own == message || again == remedy);
        assert!(!stays, "{line} {files:?}: {remedy} does not mend {message}");
    }
    tried.into_iter().flatten().map(|(flag, _)| flag).collect()
}

/// Tries every kind on the files that `inspect` offers it for.
fn try_folders(folders: &[&str]) -> BTreeSet<String> {
    let (lab, mut tried) = (Lab::new(), BTreeSet::new());
    for entry in folders.iter().flat_map(|folder| std::fs::read_dir(format!("{ROOT}/{folder}")).unwrap()) {
        let file = [entry.unwrap().path().to_str().unwrap().to_string()];
        let survey = lab.command("inspect --json").args(&file).output().unwrap().stdout;
        let Ok(survey) = serde_json::from_slice::<Value>(&survey) else { continue };
        let offered =
            || survey["tables"].as_array().into_iter().flatten().flat_map(|own| own["kinds"].as_array().unwrap());
        for kind in KINDS.iter().filter(|line| offered().any(|kind| *kind == words(line)[0])) {
            tried.extend(try_remedies(&lab, kind, &file));
        }
    }
    tried
}

#[test]
fn each_known_remedy_of_the_awkward_files_works() {
    let mut tried = try_folders(&["tests/cases", "tests/cases/defaults", "tests/layouts"]);
    for line in [
        "frequency-sweep $ROOT/data/gels/*.txt --model power-law",
        "frequency-sweep $ROOT/data/gels/*.txt --model power-law --labels {treatment}_{gel}_{repeat} --specimen-by repeat --group-by gel",
    ] {
        tried.extend(try_remedies(&Lab::new(), line, &[]));
    }
    for flag in
        ["--cycle", "--group-by", "--min-torque", "--model", "--paired", "--range", "--smoother", "--specimen-by"]
    {
        assert!(tried.contains(flag), "{flag} is not among {tried:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_known_remedy_of_the_real_files_works() {
    let folders = ["rheometer", "force", "tracking"].map(|folder| format!("../shared/corpus/{folder}"));
    assert!(try_folders(&folders.each_ref().map(String::as_str)).len() > 3);
}

#[test]
fn a_refusal_asks_for_all_that_it_lacks_in_one_corrected_command() {
    let lab = Lab::new();
    let refusal =
        lab.write("rig.csv", "A;B\n0,1;95,1\n1;31,0\n10;9,8\n100;3,1\n").run("flow-curve rig.csv --model power-law");
    let command = refusal.err.lines().find_map(|line| line.trim().strip_prefix("anura ")).unwrap();
    let filled = command.replacen("NAME [UNIT]", "A [1/s]", 1).replacen("NAME [UNIT]", "B [Pa s]", 1);
    has(&lab.step(&filled), &[("power_law_index", 0.5)], 0.02);
    assert!(!refusal.err.contains(" = "), "{}", refusal.err);
    lab.fails("indentation $CASES/volts.csv", &["--probe", "force="]);
    lab.fails("indentation $CASES/volts.csv --columns force=Bridge", &["--gains \"force=NUMBER N/V\""]);
    lab.study("[steps.rig]; kind = 'flow-curve'; files = 'rig.csv'").fails("check study.toml", &["columns = {"]);
}
