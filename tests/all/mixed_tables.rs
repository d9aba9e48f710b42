//! A model's table as people keep it, and the models that cannot be fitted.

use crate::support::*;
use serde_json::Value;

const FORMULA: &str = r#"--formula "ln(gape) ~ ln(length) * stage + (1 | animal)""#;

/// Animal, stage, length and gape.
fn strikes() -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(format!("{ROOT}/tests/cases/mixed-models/strikes.csv")).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(str::to_string).collect()).collect()
}

fn csv(header: &str, rows: impl Iterator<Item = String>) -> String {
    rows.fold(format!("{header}\n"), |text, row| text + &row + "\n")
}

#[track_caller]
fn is_as_plain(step: &Value) {
    let plain = Lab::new().step(&format!("mixed-model $MIXED/strikes.csv {FORMULA}"));
    let terms = |step: &Value| step["terms"].as_array().unwrap().clone();
    assert_eq!((terms(step).len(), value(step, "rows")), (3, 78.0));
    for (own, plain) in terms(step).iter().zip(terms(&plain)) {
        has(own, &["f", "denominator_df"].map(|name| (name, value(&plain, name))), 1e-5);
    }
}

#[test]
fn no_test_depends_on_units_logarithms_the_reference_or_the_order_of_rows() {
    let lab = Lab::new();
    lab.write(
        "a.csv",
        csv(
            "Animal;STAGE;body length (in);gape (BL/s)",
            strikes().iter().rev().map(|row| row.join(";").replace('.', ",")),
        ),
    );
    let step = lab.step(
        r#"mixed-model a.csv --formula "log10(gape) ~ log10(`body length`) * stage + (1|animal)" --control larva"#,
    );
    is_as_plain(&step);
    let plain = lab.step(&format!("mixed-model $MIXED/strikes.csv {FORMULA}"));
    let inverse = part(entry(&plain, "contrasts", "larva vs adult"), "mean_ratio", "high").recip();
    near(part(entry(&step, "contrasts", "adult vs larva"), "mean_ratio", "low"), inverse, 1e-5);
}

#[test]
fn labels_may_be_typed_once_or_come_from_paths_and_a_table_of_specimens() {
    let (lab, rows) = (Lab::new(), strikes());
    let once = |row: usize, column: usize| {
        if row > 0 && rows[row - 1][column] == rows[row][column] { "" } else { &rows[row][column] }
    };
    let typed = (0..rows.len()).map(|row| format!("{},{},{}", once(row, 0), once(row, 1), rows[row][2..].join(",")));
    is_as_plain(
        &lab.write("once.csv", csv("animal,stage,length [mm],gape [mm]", typed))
            .step(&format!("mixed-model once.csv {FORMULA}")),
    );

    let animals = Vec::from_iter(rows.chunk_by(|a, b| a[0] == b[0]));
    for own in &animals {
        let trials = own.iter().enumerate().map(|(trial, row)| format!("{},{}", trial + 1, row[3]));
        lab.write(&format!("raw/{}/{}.csv", own[0][1], own[0][0]), csv("trial,gape [mm]", trials));
    }
    lab.write("sizes.csv", csv("animal,length [mm]", animals.iter().map(|own| format!("{},{}", own[0][0], own[0][2]))));
    is_as_plain(
        &lab.step(&format!("mixed-model raw/*/*.csv --labels {{stage}}/{{animal}} --specimens sizes.csv {FORMULA}")),
    );
}

#[test]
fn at_moves_the_means_along_their_lines_and_says_where_that_leaves_the_rows() {
    let lab = Lab::new();
    let [small, large] =
        ["30mm", "45mm"].map(|at| lab.step(&format!("mixed-model $MIXED/strikes.csv {FORMULA} --at {at}")));
    let [small, large] = [&small, &large].map(|step| {
        assert!(
            warns(entry(step, "groups", "adult"), "extrapolation")
                && !warns(entry(step, "groups", "larva"), "extrapolation")
        );
        entry(step, "groups", "larva")
    });
    near(value(large, "mean") / value(small, "mean"), 1.5f64.powf(value(small, "slope")), 1e-9);
    let line = lab.step(r#"mixed-model $MIXED/strikes.csv --formula "gape ~ length" --specimen-by animal --at 50mm"#);
    let [intercept, slope] = ["intercept", "length"].map(|name| value(entry(&line, "coefficients", name), "estimate"));
    has(&line, &[("mean", intercept + 0.05 * slope), ("rows", 16.0)], 1e-9);
}

#[test]
fn a_control_is_met_within_each_level_of_the_other_factor_and_an_empty_cell_has_no_mean() {
    let (lab, mut random) = (Lab::new(), noise(1));
    let cells = [("wild", "dry"), ("wild", "wet"), ("mutant", "dry"), ("mutant", "wet"), ("=x<b>", "dry")];
    let rows = cells.repeat(3).into_iter().map(|(strain, surface)| format!("{strain},{surface},{}", 5.0 + random()));
    let line = r#"mixed-model a.csv --formula "force ~ strain * surface" --control wild"#;
    let step = lab.write("a.csv", csv("strain,surface,force (N)", rows)).step(&format!("{line} --out out"));
    let names = Vec::from_iter(step["contrasts"].as_array().unwrap().iter().map(|own| own["name"].as_str().unwrap()));
    assert_eq!(names, ["=x<b>/dry vs wild/dry", "mutant/dry vs wild/dry", "mutant/wet vs wild/wet"]);
    assert!(really_warns(&step, "aliased") && value(entry(&step, "terms", "strain:surface"), "df") == 1.0);
    assert!(
        lab.read("out/tables/mixed-model.csv").contains(",'=x<b>,") && !lab.read("out/report.html").contains("x<b>")
    );
    let by_strain = lab.step(&format!("{line} --group-by strain"));
    assert!(
        is_withheld(entry(&by_strain, "groups", "=x<b>"), "mean")
            && value(entry(&by_strain, "groups", "wild"), "mean") > 0.0
    );
}

#[test]
fn a_slope_that_differs_within_and_between_animals_is_told_apart() {
    let (lab, mut random) = (Lab::new(), noise(2));
    let rows = (0..60).map(|row| {
        let (own, within) = (f64::from(row / 5), f64::from(row % 5) - 2.0);
        format!("{own},{},{}", own + within, 3.0 * own + within + 0.001 * random())
    });
    let run = lab.write("a.csv", csv("frog,x,y", rows)).run(r#"mixed-model a.csv --formula "y ~ x + (1 | frog)""#);
    assert!(run.err.contains("is 1 within each `frog` but 3 between them"), "{}", run.err);
}

#[test]
fn a_mistyped_row_and_a_term_without_repeats_are_named() {
    let (lab, mut rows) = (Lab::new(), strikes());
    rows[2][3] = "475".into();
    lab.write(
        "a.csv",
        csv(
            "animal,stage,length [mm],gape [mm],strike",
            rows.iter().zip(1..).map(|(row, count)| format!("{},{count}", row.join(","))),
        ),
    );
    let run = lab.run(r#"mixed-model a.csv --formula "ln(gape) ~ stage + (1 | animal/strike)""#);
    assert!(
        run.err.contains("warning: mixed-model: `gape` is 0.475 m on line 4")
            && run.err.contains("(1 | animal:strike) is left out"),
        "{}",
        run.err
    );
    let skipped = lab.step(r#"mixed-model a.csv --formula "ln(gape) ~ stage + (1 | animal)" --mark 4=skip"#);
    assert!(value(&skipped, "rows") == 77.0 && !really_warns(&skipped, "outliers"));
}

#[test]
fn a_model_that_cannot_be_fitted_says_why() {
    let lab = Lab::new();
    lab.write("doses.csv", "dose,speed\n1,2\n1,3\n2,5\n2,4\nsham,1\n");
    for (file, formula, options, phrase) in [
        ("$MIXED/two-toads.csv", "force ~ surface + (1 | toad)", "", "only one `toad`, so `surface`"),
        ("$MIXED/two-toads.csv", "force ~ surface", "--specimen-by toad", "only one `toad`"),
        ("$MIXED/strikes.csv", "length ~ stage + (1 | animal)", "", "--specimen-by animal"),
        ("$MIXED/strikes.csv", "gape ~ stag", "", "Did you mean `stage`"),
        ("$MIXED/strikes.csv", "stage ~ gape", "", "is text"),
        ("$MIXED/strikes.csv", "gape ~ animal + (1 | animal)", "", "both a fixed and a random"),
        ("$MIXED/strikes.csv", "gape ~ stage + (length | animal)", "", "does not vary within"),
        ("$MIXED/strikes.csv", "gape ~ stage", "--where stage=larva", "`stage` is the same"),
        ("$MIXED/strikes.csv", "gape ~ stage", "--control larvae", "Did you mean `larva`"),
        ("$MIXED/strikes.csv", "gape ~ stage", "--at 3mm", "no covariate"),
        ("$MIXED/strikes.csv", "gape ~ length", "--group-by length", "factor(length)"),
        ("$MIXED/strikes.csv", "gape ~ stage + (1 | animal)", "--specimen-value max", "no rows are merged"),
        ("$MIXED/jumps.csv", "speed ~ ln(crash)", "", "line 3, column 5"),
        ("$MIXED/jumps.csv", "speed ~ condition + (condition | frog)", "", "(1 | frog:condition)"),
        ("$MIXED/jumps.csv", "speed ~ condition:factor(crash)", "", "a * b"),
        ("$MIXED/jumps.csv", "speed ~ factor(frog) * factor(jump) * condition * factor(crash)", "", "limit of 300"),
        ("doses.csv", "speed ~ dose", "", "write factor(dose)"),
    ] {
        lab.fails(&format!(r#"mixed-model {file} --formula "{formula}" {options}"#), &[phrase]);
    }
}

#[test]
fn a_minus_and_sodium_are_labels_and_genotypes_are_not_merged_in_silence() {
    let (lab, mut random) = (Lab::new(), noise(3));
    let rows = (0..18).map(|row| {
        format!(
            "{},{},{},{}",
            ["-", "+"][row % 2],
            ["Na", "K", "Ca"][row % 3],
            ["AA", "Aa", "wt"][row / 6],
            if row == 17 { "Na".into() } else { random().to_string() }
        )
    });
    let step = lab
        .write("a.csv", csv("drug,ion,genotype,force (N)", rows))
        .step(r#"mixed-model a.csv --formula "force ~ drug + ion""#);
    assert!(value(&step, "rows") == 17.0 && value(entry(&step, "groups", "-/Na"), "mean").is_finite());
    for line in ["mixed-model a.csv --formula force~genotype", "trials a.csv --group-by genotype"] {
        assert!(lab.run(line).err.contains("`AA`, `Aa` are taken as one label"), "{line}");
    }
}

#[test]
fn what_would_be_pooled_or_left_unmerged_is_said() {
    let lab = Lab::new();
    lab.fails("mixed-model $MIXED/strikes.csv --formula gape~length --split-by stage", &["`where`"]);
    let remeasured = strikes()
        .into_iter()
        .zip(0..)
        .map(|(row, count)| format!("{},{},{}{count},{}", row[0], row[1], row[2], row[3]));
    let line = "mixed-model a.csv --formula gape~length --specimen-by animal --specimen-value max";
    assert!(really_warns(&lab.write("a.csv", csv("animal,stage,length,gape", remeasured)).step(line), "conflict"));
    assert!(!warns(&lab.step(&line.replace("a.csv", "$MIXED/strikes.csv")), "conflict"));
    let renumbered = strikes().into_iter().map(|row| row.join(",")[1..].to_string());
    let run =
        lab.write("a.csv", csv("animal,stage,length,gape", renumbered)).run(&format!("mixed-model a.csv {FORMULA}"));
    assert!(run.err.contains("write (1 | stage:animal)"), "{}", run.err);
}

#[test]
fn a_slope_in_hertz_is_not_taken_for_radians_a_second() {
    let lab = Lab::new();
    lab.write("a.csv", "warmth (°C),beat (Hz),speed (m/s)\n10,2,0.5\n20,3.1,0.8\n20,2.9,0.7\n30,4,1\n").study(
        "[steps.a]; kind = 'mixed-model'; files = 'a.csv'; formula = 'beat ~ warmth'; \
         [steps.b]; kind = 'mixed-model'; files = 'a.csv'; formula = 'speed ~ beat'; \
         [[checks]]; value = 'a[warmth].estimate'; expected = '0.1 Hz/K'; tolerance = '1 %'; \
         [[checks]]; value = 'b[beat].estimate'; expected = '250 (mm/s)/Hz'; tolerance = '2 %'",
    );
    let run = lab.run("run study.toml --strict --out out");
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
}

#[test]
fn a_nested_term_is_asked_about_as_that_and_forgotten_frogs_get_both_their_terms() {
    let lab = Lab::new();
    let run = lab.run(r#"mixed-model $MIXED/strikes.csv --formula "gape ~ stage/length + (1 | animal)""#);
    assert!(run.out.contains("Does gape change with length within any stage?") && !run.err.contains("lines meet"));
    assert!(
        lab.run(r#"mixed-model $MIXED/strikes.csv --formula "gape ~ length/stage + (1 | animal)""#)
            .err
            .contains("lines meet")
    );
    let run = lab.run("mixed-model $MIXED/jumps.csv --formula speed~condition --where crash=0");
    assert!(
        run.err.contains("(1 | frog) + (1 | frog:condition), which gives condition: F(2, 7.1) = 7.88"),
        "{}",
        run.err
    );
}
