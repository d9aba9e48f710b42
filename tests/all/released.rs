//! What users stored or scripted with a released version keeps working.

use crate::support::*;
use serde_json::Value;

/// Each with its bundled studies.
const RELEASES: [(&str, &[&str]); 2] =
    [("09ccd2a", &["swimming", "toe-pad", "tongue"]), ("bd85400", &["gels", "swimming", "toe-pad", "tongue"])];

/// The releases ran the tongue's loading ramps up to three rows into their holds. These
/// parts of that study rest on those rows, or on values from them.
const CORRECTED: [&str; 6] =
    ["steps/tissue", "steps/all-species", "steps/peel", "steps/shrinking", "steps/strike", "checks"];

/// The changelog's step for keeping the peaks as they were, in the one study that needs it.
const UPGRADES: [(&str, &str); 1] = [("swimming", "--set swims.smoother=quadratic")];

fn is_corrected(path: &str) -> bool {
    CORRECTED.iter().any(|part| path.contains(&format!("/tongue/{part}/")))
}

fn stored(release: &str, path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/released/{release}/{path}")).unwrap()
}

/// Every key is still there with its type, and every estimate, name, unit and verdict is the same. Intervals and
/// messages may be corrected.
fn assert_kept(then: &Value, now: &Value, path: &str) {
    let key = path.rsplit('/').next().unwrap();
    match (then, now) {
        // An estimate from fewer rows lies within the interval that it had. Three rows of 124 move a misfit by under 2 %.
        (Value::Object(stored), _) if is_corrected(path) && then["value"].is_number() => {
            let value = then["value"].as_f64().unwrap();
            let [low, high] = [("low", -0.02), ("high", 0.02)]
                .map(|(end, share)| then[end].as_f64().unwrap_or(value + share * value.abs()));
            assert!((low..=high).contains(&now["value"].as_f64().unwrap()), "{path}: {then} became {now}");
            assert!(then["unit"] == now["unit"] && stored.keys().all(|key| now.get(key).is_some()), "{path}");
        }
        (Value::Object(then), Value::Object(now)) => {
            for (key, then) in then {
                let path = format!("{path}/{key}");
                assert_kept(then, now.get(key).unwrap_or_else(|| panic!("{path} is gone")), &path);
            }
        }
        (Value::Array(_), Value::Array(_)) if ["warnings", "sensitivity"].contains(&key) => {}
        (Value::Array(then), Value::Array(now)) if key == "files" => {
            then.iter().for_each(|file| assert!(now.contains(file), "{file} is no longer written"));
        }
        (Value::Array(then), Value::Array(now)) => {
            assert_eq!(then.len(), now.len(), "{path}");
            for (index, (then, now)) in then.iter().zip(now).enumerate() {
                assert_kept(then, now, &format!("{path}/{index}"));
            }
        }
        // It describes the intervals.
        (Value::Number(_), Value::Number(_)) if path.ends_with("band_coverage/value") => {}
        (Value::Number(then), Value::Number(now)) if key == "value" => {
            let [then, now] = [then, now].map(|number| number.as_f64().unwrap());
            // A bias that is zero by construction is rounding alone. So is a modulus that goes as sin 180°, which platforms round differently.
            let floor =
                if ["bias/value", "critical_modulus/value"].iter().any(|own| path.ends_with(own)) { 1e-9 } else { 0.0 };
            assert!((now - then).abs() <= 1e-6 * then.abs() + floor, "{path}: {then} became {now}");
        }
        _ if ["value", "name", "group", "kind", "model", "unit", "verdict", "format"].contains(&key) => {
            assert_eq!(then, now, "{path}");
        }
        _ => assert_eq!(std::mem::discriminant(then), std::mem::discriminant(now), "{path}"),
    }
}

#[test]
fn released_studies_give_all_that_they_gave_and_replace_their_stored_results() {
    for (release, study) in RELEASES.iter().flat_map(|(release, studies)| studies.iter().map(move |own| (release, own)))
    {
        let (lab, text) = (Lab::new(), stored(release, &format!("results/{study}.json")));
        let then: Value = serde_json::from_str(&text).unwrap();
        // Only the results file is kept, and where it has fingerprints nothing else can stand in for the other files.
        let files = then["files"].as_array().unwrap().iter();
        for file in files.filter(|file| then["fingerprints"].is_null() || *file == "results.json") {
            lab.write(&format!("out/{}", file.as_str().unwrap()), &text);
        }
        let command = format!("run $ROOT/tests/released/{release}/pipelines/{study}.toml");
        let upgrade = UPGRADES.iter().find(|(name, _)| name == study).map(|(_, upgrade)| *upgrade);
        // As it was written it runs to its end too.
        upgrade.iter().for_each(|_| _ = lab.json(&format!("{command} --set draws=20 --out unchanged")));
        let now = lab.json(&format!("{command} --out out {}", upgrade.unwrap_or_default()));
        assert_kept(&then, &now, &format!("{release}/{study}"));
        for (path, header) in
            stored(release, &format!("results/{study}.headers")).lines().filter_map(|line| line.split_once(' '))
        {
            let table = lab.read(&format!("out/{path}"));
            let columns: Vec<&str> = table.lines().next().unwrap().split(',').collect();
            header.split(',').for_each(|column| assert!(columns.contains(&column), "{path} lacks {column}"));
        }
    }
}

#[test]
fn released_commands_keep_their_flags() {
    let lab = Lab::new();
    for line in RELEASES.map(|(release, _)| stored(release, "commands.txt")).concat().lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = lab.run(&format!("{command} --help")).out;
        let known: Vec<&str> = help.split([' ', '[', '\n']).collect();
        flags.split(' ').for_each(|flag| assert!(known.contains(&flag), "{command} lacks {flag}"));
    }
}

#[test]
fn a_program_written_for_the_released_library_works() -> Result<(), anura::Error> {
    let (lab, mut study) =
        (Lab::new(), anura::Study::load(format!("{ROOT}/tests/released/09ccd2a/pipelines/toe-pad.toml"))?);
    study.set("draws=20")?;
    study.check()?;
    let results: anura::Results = study.clone().run()?;
    let anura::Value { value: slip_time, unit, interval, .. } = results.value("plate.slip_time")?;
    let then: Value = serde_json::from_str(&stored("09ccd2a", "results/toe-pad.json")).unwrap();
    near(slip_time, value(&then["steps"]["plate"], "slip_time"), 1e-9);
    assert!(results.is_complete() && unit == "s" && interval.is_none_or(|(low, high)| low < high));
    results.write(lab.path("out"))?;
    assert!(results.to_json().starts_with("{\"format\":1,") && lab.path("out/report.html").exists());
    Ok(())
}
