//! Specimens, groups and contrasts. The reference values are SciPy's, on its own fits of the same files.

use crate::support::*;
use serde_json::Value;

const FROGS: &str = "--labels {source}/{frog}_trial* --specimen-by frog --group-by source";
const GELS: &str = "--probe flat --radius \"1 mm\" --specimen-by gel";
const CLAYS: &str = "flow-curve $CASES/clay-?.csv --model herschel-bulkley";

#[track_caller]
fn named<'a>(step: &'a Value, list: &str, name: &str) -> &'a Value {
    step[list].as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap_or_else(|| panic!("no {name}"))
}

fn contrast_names(step: &Value) -> Vec<&str> {
    step["contrasts"].as_array().unwrap().iter().map(|contrast| contrast["name"].as_str().unwrap()).collect()
}

fn width(holder: &Value, name: &str) -> f64 {
    part(holder, name, "high") - part(holder, name, "low")
}

fn counts(holder: &Value) -> [u64; 2] {
    ["specimens", "records"].map(|count| holder[count].as_u64().unwrap())
}

#[test]
fn trials_of_one_frog_count_as_one_frog() {
    let lab = Lab::new();
    let step = lab.step(&format!("track $CASES/kicks/*/*.csv {FROGS} --out out"));
    let (pond, contrast) = (named(&step, "groups", "pond"), named(&step, "contrasts", "pond vs lab"));
    assert_eq!([counts(named(&step, "groups", "lab")), counts(pond)], [[4, 10], [5, 11]]);
    near(value(pond, "peak_speed"), 0.30363, 0.003);
    near(width(pond, "peak_speed"), 0.1515, 0.03);
    near(part(pond, "peak_speed", "between_sd"), 0.061, 0.05);
    near(part(pond, "peak_speed", "within_sd"), 0.012, 0.3);
    has(contrast, &[("peak_speed_difference", 0.062424), ("peak_speed_ratio", 1.2477)], 1e-3);
    near(part(contrast, "peak_speed_difference", "high"), 0.14025, 1e-3);
    near(part(contrast, "peak_speed_difference", "p"), 0.09858, 1e-3);
    near(part(contrast, "peak_speed_ratio", "low"), 0.94824, 1e-3);
    assert!(lab.read("out/tables/track.contrasts.csv").contains("pond vs lab"));
    assert_eq!(lab.read("out/tables/track.specimens.csv").lines().count(), 10);
    let report = lab.read("out/report.html");
    assert!(report.contains("Welch") && report.contains("unit of replication was the frog"));

    let alone = lab.step("track $CASES/kicks/lab/*.csv --labels {frog}_trial* --specimen-by frog");
    near(value(&alone, "peak_speed"), 0.24121, 0.003);
    near(part(&alone, "peak_speed", "low"), 0.1856, 0.01);
}

#[test]
fn names_that_look_like_repeats_get_their_pattern_in_a_note_and_in_a_draft() {
    let lab = Lab::new();
    assert!(lab.run("track $CASES/kicks/lab/*.csv").err.contains("specimen_by"));
    lab.write("study.toml", lab.run("init $CASES/kicks/lab/*.csv").out);
    assert_eq!(lab.steps()["track"]["specimens"], 4);
    let pattern = "{source}/{frog}_take*";
    lab.fails(&format!("track $CASES/kicks/*/*.csv --labels {pattern} --group-by source"), &[pattern, "_trial"]);
}

#[test]
fn excluded_records_are_listed_with_their_reasons() {
    let lab = Lab::new();
    let options = "--specimens $CASES/kicks-frogs.csv --specimen-by frog --group-by source";
    let step = lab
        .step(&format!("track $CASES/kicks/*/*.csv {options} --exclude frog-a_trial4 --exclude *a_trial5 --out out"));
    assert_eq!(["lab", "pond"].map(|name| counts(named(&step, "groups", name))), [[4, 8], [4, 9]]);
    near(part(&step["contrasts"][0], "peak_speed_difference", "p"), 0.03745, 1e-3);
    assert!(step.to_string().contains("injured foot") && lab.read("out/report.html").contains("injured foot"));
    let gels = lab.step(&format!("indentation $CASES/gels/plain/*.csv {GELS} --labels {{gel}}_spot* --exclude gel4*"));
    near(value(&gels, "youngs_modulus"), 9596.0, 0.01);
    lab.fails("track $CASES/kicks/lab/*.csv --exclude frog-z*", &["frog-z*"]);
}

#[test]
fn a_group_of_one_specimen_gives_no_interval_and_no_p() {
    let lab = Lab::new();
    let step = lab.step(&format!("track $CASES/kicks/lab/frog-a_*.csv $CASES/kicks/pond/*.csv {FROGS}"));
    let difference = &step["contrasts"][0]["values"]["peak_speed_difference"];
    near(difference["value"].as_f64().unwrap(), 0.0164, 0.05);
    assert!(["low", "high", "p"].iter().all(|key| difference[key].is_null()));
    assert!(warns(named(&step, "groups", "lab"), "one-specimen"));
    let gels =
        lab.step("flow-curve $CASES/batches/*.csv --model power-law --specimens $CASES/batches.csv --group-by batch");
    assert!(warns(named(&gels, "groups", "firm"), "one-specimen"));
}

#[test]
fn paired_specimens_are_their_own_controls() {
    let lab = Lab::new();
    lab.study(
        r#"[steps.swim]; kind = "track"; files = "$CASES/warmth/*/*.csv"; labels = "{water}/{frog}_trial*"
        specimen_by = "frog"; group_by = "water"; paired = true; control = "20C"
        [[checks]]; value = "swim[10C vs 20C].peak_speed_ratio"; expected = 0.8; tolerance = 0.08"#,
    );
    assert_eq!(lab.run("check study.toml").status, 0);
    let results = lab.json("run study.toml --out out");
    let step = &results["steps"]["swim"];
    assert_eq!(contrast_names(step), ["10C vs 20C", "30C vs 20C"]);
    for (field, expected) in [("value", -0.060188), ("low", -0.092786), ("p", 0.009833), ("p_adjusted", 0.01967)] {
        near(part(&step["contrasts"][0], "peak_speed_difference", field), expected, 1e-3);
    }
    assert_eq!(results["checks"][0]["verdict"], "agrees");

    let unpaired = lab.step(&format!("track $CASES/warmth/[23]0C/*.csv {FROGS}"));
    near(part(&unpaired["contrasts"][0], "peak_speed_difference", "p"), 0.7634, 1e-3);
    assert!(unpaired["warnings"].to_string().contains("paired"));

    let gels =
        format!("indentation $CASES/gels/*/*.csv {GELS} --labels {{treatment}}/{{gel}}_spot* --group-by treatment");
    for (flag, expected) in [("", 8283.0), ("--paired", 1380.0)] {
        let contrast = &lab.step(&format!("{gels} {flag}"))["contrasts"][0];
        near(value(contrast, "youngs_modulus_difference"), 3021.0, 0.02);
        near(width(contrast, "youngs_modulus_difference"), expected, 0.05);
    }
}

#[test]
fn every_pair_is_compared_in_natural_order_with_holms_adjustment() {
    let (lab, doses) = (Lab::new(), "track $CASES/three-doses.csv --split-by animal --group-by dose");
    let step = lab.step(doses);
    assert_eq!(contrast_names(&step), ["5 mg/L vs 2 mg/L", "10 mg/L vs 2 mg/L", "10 mg/L vs 5 mg/L"]);
    for (index, expected) in [0.05144, 7.773e-5, 0.05144].into_iter().enumerate() {
        near(part(&step["contrasts"][index], "peak_speed_difference", "p_adjusted"), expected, 0.01);
    }
    near(
        value(named(&lab.step(&format!("{doses} --group-by sex")), "groups", "10 mg/L/f"), "peak_speed"),
        0.17682,
        0.003,
    );
    let starch =
        lab.step("flow-curve $CASES/starch/*.csv --model herschel-bulkley --labels {age}-{gel} --group-by age");
    near(part(named(&starch, "contrasts", "21d vs 7d"), "yield_stress_difference", "p"), 0.045, 0.1);
}

#[test]
fn sweeps_and_spots_are_repeats_of_their_specimen() {
    let lab = Lab::new();
    near(width(&lab.step(&format!("{CLAYS} --specimen-by file")), "yield_stress"), 38.96, 0.1);
    let paired = lab.step(&format!("{CLAYS} --group-by direction --control down --paired"));
    near(value(&paired["contrasts"][0], "yield_stress_difference"), 9.595, 0.05);
    let spots = lab.step(&format!("indentation $CASES/gels/plain/*.csv {GELS} --labels {{gel}}_spot*"));
    near(value(&spots, "youngs_modulus"), 10480.0, 0.01);
    near(width(&spots, "youngs_modulus"), 6921.0, 0.05);
}

#[test]
fn an_undetermined_record_does_not_open_the_mean() {
    let lab = Lab::new();
    let law = "--formula top*(1-exp(-rate*x)) --start top=2 --start rate=2 --bounds rate=0..100";
    let step = lab.step(&format!("curve $CASES/one-without-plateau.csv --split-by animal {law}"));
    near(value(&step, "top"), 2.0787, 0.01);
    near(width(&step, "top"), 0.47, 0.05);
    assert_eq!(step["values"]["top"]["undetermined"], 1);
    let run = lab.run("indentation $CASES/late-start/*.csv --probe sphere --radius \"2 mm\" --json");
    near(
        value(&serde_json::from_str::<Value>(&run.out).unwrap()["steps"]["indentation"], "youngs_modulus"),
        5054.0,
        0.02,
    );
}

#[test]
fn a_joint_fit_of_unlike_specimens_takes_their_spread() {
    let lab = Lab::new();
    let step = lab.step("drag $CASES/coasts-that-differ.csv --split-by animal --mass 0.6g --area 5cm2 --joint");
    near(value(&step, "drag_coefficient"), 0.18475, 0.02);
    near(width(&step, "drag_coefficient"), 0.118, 0.3);
    assert!(really_warns(&step, "records-differ"));
}

#[test]
fn a_joint_fit_keeps_out_what_belongs_to_single_records() {
    let lab = Lab::new();
    has(
        &lab.step("oscillation $CASES/dma/*.csv --joint --max-frequency 5Hz"),
        &[("stiffness", 20.0), ("damping", 0.2)],
        0.03,
    );
    let step = lab.step("indentation $CASES/probes/*.csv --probe flat --specimens $CASES/probes.csv --joint");
    near(value(&step, "youngs_modulus"), 7500.0, 0.01);
    all_near(&step, "stiffness", &[20.0, 40.0], 0.01);
    near(value(&step, "stiffness"), 30.0, 0.01);
}

#[test]
fn a_law_is_fitted_to_another_steps_values() {
    let steps = Lab::new()
        .study(
            r#"[steps.oil]; kind = "flow-curve"; files = "$CASES/oil-five-baths.csv"; model = "newtonian"
            group_by = "temperature"
            [steps.law]; kind = "curve"; data = "oil"; columns = { x = "temperature", y = "viscosity" }
            formula = "ln(y) = a + b / x"; start = { a = -10, b = 3000 }
            [steps.swim]; kind = "track"; files = "$CASES/kicks/*/*.csv"; specimens = "$CASES/kicks-lengths.csv"
            specimen_by = "frog"
            [steps.scaling]; kind = "power-law"; data = "swim"; columns = { x = "svl", y = "peak_speed" }; at = "30 mm""#,
        )
        .steps();
    near(value(&steps["law"], "b"), 4200.0, 0.01);
    has(&steps["scaling"], &[("exponent", 0.62259), ("prediction", 0.28407)], 0.005);
    near(width(&steps["scaling"], "exponent"), 0.1938, 0.05);
}

/// The frogs' means are 2, 4, 6 and 7, 9, 11: Welch's t is 5 / √(8/3) on 4 degrees of freedom.
#[test]
fn a_table_of_trials_is_compared_by_animal() {
    let lab = Lab::new();
    let rows = [("a", 2), ("b", 4), ("c", 6), ("d", 7), ("e", 9), ("f", 11)].map(|(frog, force)| {
        let age = if force < 7 { "young" } else { "Adult" };
        format!("{frog};{age};{},5\n{frog};{age};{force},5\n", force - 1)
    });
    lab.write("strikes.csv", format!("Strikes\n\nFrog;Age;Impact force (mN)\n{}", rows.concat()));
    let step = lab.step("trials strikes.csv --specimen-by frog --group-by age --control young");
    near(value(&step["contrasts"][0], "impact_force_difference"), 5e-3, 1e-12);
    near(width(&step["contrasts"][0], "impact_force_difference"), 2e-3 * 2.776_445 * (8f64 / 3.0).sqrt(), 1e-6);
    assert!(lab.run("trials strikes.csv --group-by age").err.contains("same `Frog`"));
}

#[test]
fn a_specimens_table_may_be_keyed_by_a_label() {
    let lab = Lab::new();
    lab.write("frogs.csv", "frog,sex\nfrog-a,f\nfrog-b,m\nfrog-c,f\nfrog-d,m\n");
    let step = lab.step(
        "track $CASES/kicks/lab/*.csv --labels {frog}_trial* --specimens frogs.csv --specimen-by frog --group-by sex",
    );
    assert_eq!(["f", "m"].map(|sex| named(&step, "groups", sex)["specimens"].as_u64()), [Some(2); 2]);
}

/// Stefan's force is in proportion to a Newtonian viscosity, so its contrast is that of the oils.
#[test]
fn predictions_from_groups_have_contrasts_that_carry_the_specimens_spread() {
    let lab = Lab::new();
    let mut noise = noise(3);
    for (name, viscosity) in [("thin", 1.0), ("thick", 2.0)] {
        for (index, factor) in [0.85, 0.95, 1.0, 1.0, 1.05, 1.15].into_iter().enumerate() {
            let rows = (1..12).map(|rate| [f64::from(rate), viscosity * factor * (1.0 + 1e-3 * noise())]);
            lab.table(&format!("{name}-{index}.csv"), FLOW, rows);
        }
    }
    let steps = lab
        .study(
            r#"[steps.oils]; kind = "flow-curve"; files = "thi*.csv"; model = "newtonian"; labels = "{oil}-*"
            group_by = "oil"; control = "thin"
            [steps.plates]; kind = "stefan"; radius = "5 mm"; gap = "0.5 mm"; speed = "1 mm/s"; travel = "1 mm"
            sweep = { fluid = ["oils[thin]", "oils[thick]"] }; group_by = "fluid"; control = "oils[thin]""#,
        )
        .steps();
    let (fitted, predicted) = (&steps["oils"]["contrasts"][0], &steps["plates"]["contrasts"][0]);
    near(value(predicted, "peak_force_ratio"), 2.0, 0.01);
    near(width(predicted, "peak_force_ratio"), width(fitted, "viscosity_ratio"), 0.3);
}

/// Freireich's trial: Cox's ratio with Efron's ties, and the published log-rank χ² of 16.79.
#[test]
#[ignore = "needs the corpus"]
fn slip_times_give_a_hazard_ratio() {
    let columns = "--columns \"time=t [s]\" --columns slipped=status --columns group=Rx";
    let contrast = &Lab::new().step(&format!("slip-times $CORPUS/survival/remission.csv {columns}"))["contrasts"][0];
    for (field, expected) in [("value", 4.8169), ("low", 2.146), ("high", 10.81), ("p", 4.17e-5)] {
        near(part(contrast, "hazard_ratio", field), expected, 0.005);
    }
}

#[test]
fn groups_that_choose_different_laws_say_why_they_have_no_contrast() {
    let lab = Lab::new();
    let mut noise = noise(4);
    let rows = (0..120).map(|row| {
        let (id, rate) = (f64::from(row / 20), 1.5f64.powi(row % 20));
        let (group, viscosity) = if id < 3.0 { (0.0, 3.0 * rate.powf(-0.4)) } else { (1.0, 1.0 + 9.0 / rate) };
        [id, group, rate, viscosity * (1.0 + 0.002 * noise())]
    });
    lab.table("flows.csv", &format!("id,group,{FLOW}"), rows);
    let step = lab.step("flow-curve flows.csv --split-by id --group-by group --model best --joint");
    assert!(warns(&step["contrasts"][0], "records-differ"), "{}", step["contrasts"]);
}

#[test]
fn an_uncertain_input_widens_each_specimens_values() {
    let lab = Lab::new();
    let mut noise = noise(2);
    let rows = (0..800).map(|row| {
        let (id, depth) = (f64::from(row / 200), 0.01 * f64::from(row % 200) - 0.5);
        [id, depth, (10.0 + 0.01 * id) * depth.max(0.0) + 0.01 * noise()]
    });
    lab.table("ramps.csv", "id,displacement (mm),force (mN)", rows);
    assert_eq!(
        lab.run("indentation ramps.csv --split-by id --specimen-by id --probe flat --radius 1+-0.1mm --out out").status,
        0
    );
    let column =
        |suffix: &str| lab.column("out/tables/indentation.specimens.csv", &format!("youngs_modulus{suffix} [Pa]"));
    near(column("_std_error")[0] / column("")[0], 0.1, 0.15);
}
