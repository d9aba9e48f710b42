//! What may be averaged, what counts as a specimen, and which trials held.

use crate::support::*;
use serde_json::Value;

fn first_contrast(step: &Value) -> &Value {
    &step["contrasts"][0]
}

#[test]
fn unlike_records_are_grouped_and_have_no_mean_unless_they_are_called_repeats() {
    let (lab, oil) = (Lab::new(), "flow-curve $DEFAULTS/mean-over-temperatures.csv --model newtonian");
    let step = lab.step(oil);
    assert!(step["values"]["viscosity"].is_null() && only_notes(&step, "records-differ"));
    assert!(step["groups"].as_array().unwrap().len() == 3 && first_contrast(&step).is_null());
    has(&lab.step(&format!("{oil} --specimen-by file")), &[("viscosity", 1.04)], 0.02);
}

#[test]
fn repeats_give_no_interval_and_no_p_until_their_specimens_are_named() {
    let lab = Lab::new();
    for (line, name, label, by_specimens) in [
        (
            "flow-curve $DEFAULTS/repeats/*.csv --model newtonian --labels {group}_{gel}_repeat* --group-by group",
            "viscosity",
            "gel",
            0.18,
        ),
        ("trials $DEFAULTS/trials-counted-as-frogs.csv --group-by age", "force", "frog", 0.16),
    ] {
        let (step, difference) = (lab.step(line), format!("{name}_difference"));
        let unknown = &first_contrast(&step)["values"][&difference];
        assert!(unknown["value"].is_number() && unknown["p"].is_null() && unknown["low"].is_null(), "{unknown}");
        assert!(step["groups"][0]["values"][name]["low"].is_null() && really_warns(&step, "specimens"));
        assert!(lab.run(line).err.contains(&format!("--specimen-by {label}")), "{line}");
        let p_by =
            |label: &str| part(first_contrast(&lab.step(&format!("{line} --specimen-by {label}"))), &difference, "p");
        near(p_by(label), by_specimens, 0.04);
        assert!(p_by("record") < 0.01);
    }
}

#[test]
fn a_table_with_a_row_for_each_animal_keeps_its_p() {
    let lab = Lab::new();
    let rows =
        (0..12).map(|frog| format!("F{frog},{},{},{}\n", ["young", "old"][frog % 2], ["f", "m"][frog / 6], 30 + frog));
    lab.write("frogs.csv", format!("frog,age,sex,force [mN]\n{}", rows.collect::<String>()));
    assert!(part(first_contrast(&lab.step("trials frogs.csv --group-by age")), "force_difference", "p") > 0.05);
}

#[test]
fn trials_that_held_are_censored() {
    let slips = |file: &str| Lab::new().step(&format!("slip-times $DEFAULTS/{file}"));
    has(&slips("held-trials-counted-as-slips.csv"), &[("slip_time", 190.0)], 1e-9);
    has(&slips("held-without-a-time.csv"), &[("slip_time", 260.0)], 1e-9);
    let stopped = slips("cut-off-taken-as-median.csv");
    assert!(is_withheld(&stopped, "slip_time") && warns(&stopped, "censoring"));
    has(&slips("cut-off-taken-as-median.csv --duration 600s"), &[("slip_time", 300.0)], 1e-9);
}

#[test]
fn a_trial_with_no_time_is_asked_about() {
    let lab = Lab::new();
    for text in [
        "trial,group,time (s)\n1,wet,20\n2,wet,\n3,wet,40\n4,wet,\n5,wet,30\n",
        "group,time (s)\nwet,20\nwet,\nwet,40\nwet,30\nwet,\n",
    ] {
        lab.write("slips.csv", text).fails("slip-times slips.csv", &["line 3 has no time", "--duration"]);
        has(&lab.step("slip-times slips.csv --duration 60s"), &[("slip_time", 40.0)], 1e-9);
    }
}

#[test]
fn one_trial_one_frogs_trials_and_a_failed_file_give_no_p() {
    let lab = Lab::new();
    let lone = lab.step("slip-times $DEFAULTS/lone-trial.csv");
    assert!(is_withheld(&lone, "log_rank_p") && first_contrast(&lone)["values"]["hazard_ratio"]["p"].is_null());
    let run = lab.run("slip-times $DEFAULTS/slips-and-notes/*.csv --json");
    let results: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(results["steps"]["slip-times"]["contrasts"].as_array().unwrap().len(), 1);
    let rows =
        (0..24).map(|trial| format!("F{},{},{}\n", trial / 4, ["wet", "dry"][trial / 12], 20 + 7 * trial % 50 + trial));
    lab.write("slips.csv", format!("frog,group,time (s)\n{}", rows.collect::<String>()));
    assert!(is_withheld(&lab.step("slip-times slips.csv"), "log_rank_p"));
    assert!(part(first_contrast(&lab.step("slip-times slips.csv --specimen-by frog")), "hazard_ratio", "p") > 0.0);
}

#[test]
fn frogs_that_were_tried_on_both_surfaces_are_compared_with_themselves() {
    // Two trials on glass and two on sandpaper. The third frog nearly always holds.
    let frogs = [
        "45.2 21.0 >120 88.4",
        "33.5 12.8 97.1 54.0",
        ">120 40.3 >120 >120",
        "28.9 9.5 76.2 61.7",
        "52.6 30.1 >120 101.3",
        "61 18.4 >120 70.9",
    ];
    let rows = frogs.iter().enumerate().flat_map(|(frog, times)| {
        times.split(' ').zip(0..).map(move |(time, trial)| format!("F{frog},{},{time}\n", ["glass", "sand"][trial / 2]))
    });
    let (lab, line) = (Lab::new(), "slip-times slips.csv --specimen-by frog");
    lab.write("slips.csv", format!("frog,group,time (s)\n{}", rows.collect::<String>()));
    let unsaid = lab.step(line);
    assert!(is_withheld(&unsaid, "log_rank_p") && warns(first_contrast(&unsaid), "specimens"));
    assert!(lab.run(&format!("{line} --out out")).err.contains("set `paired`"));
    lab.study("[steps.s]\nkind = \"slip-times\"\nfiles = \"slips.csv\"\nspecimen_by = \"frog\"\npaired = false");
    assert!(!warns(first_contrast(&lab.steps()["s"]), "specimens"));
    lab.run("slip-times slips.csv --specimen-by record --out each");
    assert!(lab.read("each/report.html").contains("and the log-rank test"));
    let paired = lab.step(&format!("{line} --paired"));
    // From a separate working of the scores in NumPy.
    for (field, expected) in [("value", 0.176_109), ("p", 0.015_262), ("low", 0.049_536), ("high", 0.633_813)] {
        near(part(first_contrast(&paired), "hazard_ratio", field), expected, 1e-4);
    }
}

#[test]
fn a_name_means_the_group_before_its_first_record() {
    let results = Lab::new().json("run $DEFAULTS/hidden-group/study.toml --out out");
    has(&results["steps"]["slide"], &[("slide_viscosity", 0.4)], 0.03);
}

#[test]
fn a_dot_plot_has_every_specimen_and_past_300_their_distribution() {
    let (lab, mut noise) = (Lab::new(), noise(1));
    let groups =
        [("a", 300), ("b", 300), ("c", 300), ("d", 2000)].into_iter().flat_map(|(group, count)| vec![group; count]);
    let rows = groups.map(|group| format!("{group},{}\n", 100.0 + 10.0 * noise()));
    lab.write("jumps.csv", format!("group,height (mm)\n{}", rows.collect::<String>()))
        .step("trials jumps.csv --group-by group --out out");
    let svg = lab.read("out/figures/trials.groups-height.svg");
    // Beside them are 4 means, 6 contrasts and 2 samples in the legend.
    assert_eq!((svg.matches("<circle").count(), svg.matches("<polygon").count()), (900 + 12, 1));
    assert!(lab.read("out/report.html").contains("drawn as its distribution"));
}

#[test]
fn a_groups_bar_leaves_out_what_its_contrast_cancels_and_captions_count_the_pairs() {
    let (lab, mut noise) = (Lab::new(), noise(2));
    for (gel, group) in (0..4).flat_map(|gel| ["a", "b"].map(|group| (gel, group))).skip(1) {
        let stiffness = 4.0 + 0.02 * noise();
        let rows =
            (0..50).map(|row| f64::from(row) / 25.0).map(|at| [at, stiffness * (at - 0.5).max(0.0) + 0.002 * noise()]);
        lab.table(&format!("{group}_{gel}.csv"), "Disp (mm),Load (mN)", rows);
    }
    let line = "indentation *.csv --probe flat --labels {group}_{gel} --group-by group --specimen-by gel --paired";
    let [exact, uncertain] = [("1mm", "exact"), ("1±0.2mm", "uncertain")].map(|(radius, out)| {
        let step = lab.step(&format!("{line} --radius {radius} --out {out}"));
        (
            part(&step["groups"][0], "youngs_modulus", "std_error"),
            lab.read(&format!("{out}/figures/indentation.groups-youngs-modulus.svg")),
        )
    });
    assert!(uncertain.0 > 20.0 * exact.0 && uncertain.1 == exact.1);
    let page = lab.read("uncertain/report.html");
    assert!(page.contains("The bars leave out") && page.contains(", on 3 pairs") && page.contains("rests on 3 pairs"));
}

#[test]
fn a_hidden_row_of_specimens_is_left_out_and_said() {
    let step = Lab::new()
        .step("indentation $DEFAULTS/sloping-baseline.csv --probe flat --specimens $DEFAULTS/hidden-row.xlsx");
    has(&step, &[("youngs_modulus", 1500.0)], 0.03);
    assert!(really_warns(&step, "rows-dropped"));
}

#[test]
fn the_tenth_animal_of_a_clutch_is_not_the_first_but_a_dose_is_one_however_it_is_typed() {
    let lab = Lab::new();
    let rows = (1..=22).flat_map(|frog| ["1.5", "1.50"].map(|dose| format!("3.{frog},{dose},{frog}\n")));
    let plain = format!("frog,dose,mass [g]\n{}", String::from_iter(rows));
    lab.write("t.csv", &plain).write("commas.csv", plain.replace(',', ";").replace('.', ","));
    assert_eq!(lab.step("trials commas.csv --specimen-by frog")["specimens"], 22);
    let step = lab.step("trials t.csv --specimen-by frog --group-by dose");
    assert_eq!(step["groups"].as_array().unwrap().len(), 1);
    assert_eq!(step["specimens"], 22);
    near(value(&step["groups"][0], "mass"), 11.5e-3, 1e-12);
}

#[test]
fn a_row_after_dot_slash_is_a_glob_unless_a_file_has_that_very_name() {
    let lab = Lab::new();
    for (name, seed) in [("gel1", 1), ("gel2", 2), ("gel3", 3), ("gel[3]", 4)] {
        lab.table(&format!("{name}.csv"), "shear rate (1/s),viscosity (Pa s)", saliva(0.01, seed));
    }
    let rows =
        r#"specimens = [{ file = "./gel[12].csv", exclude = "torn" }, { file = "./gel[3].csv", exclude = "dry" }]"#;
    let steps = lab.study(&format!("[steps.s]\nkind = \"flow-curve\"\nfiles = \"gel*.csv\"\n{rows}")).steps();
    assert_eq!(Vec::from_iter(records(&steps["s"]).iter().map(|own| &own["name"])), ["gel3"]);
}
