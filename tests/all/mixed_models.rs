//! Mixed models against R's lm, lmerTest and emmeans, and laws through specimens.

use crate::support::*;
use serde_json::Value;

fn model(file: &str, formula: &str, options: &str) -> Value {
    Lab::new().step(&format!(r#"mixed-model {file} --formula "{formula}" {options}"#))
}

#[track_caller]
fn has_test(step: &Value, term: &str, [f, above, below]: [f64; 3]) {
    has(entry(step, "terms", term), &[("f", f), ("df", above), ("denominator_df", below)], 2e-3);
}

#[track_caller]
fn spans(holder: &Value, name: &str, expected: [f64; 3]) {
    ["value", "low", "high"]
        .into_iter()
        .zip(expected)
        .for_each(|(side, own)| near(part(holder, name, side), own, 1e-3));
}

#[test]
fn jumps_that_count_as_frogs_are_warned_of_with_the_right_test() {
    let (lab, line) =
        (Lab::new(), r#"mixed-model $MIXED/jumps.csv --formula "speed ~ condition + (1 | frog)" --where crash=0"#);
    let step = lab.step(line);
    has(&step, &[("rows", 135.0)], 0.0);
    has_test(&step, "condition", [55.707, 2.0, 127.91]);
    assert!(really_warns(&step, "pseudoreplication") && lab.run(line).err.contains("F(2, 7.1) = 7.88, p = 0.016"));
    let better =
        model("$MIXED/jumps.csv", step["warnings"][0]["remedy"]["formula"].as_str().unwrap(), "--where crash=0");
    has_test(&better, "condition", [7.88, 2.0, 7.06]);
    assert!(!warns(&better, "pseudoreplication"));
}

#[test]
fn jumps_merged_by_frog_have_adjusted_means() {
    let step = model("$MIXED/jumps.csv", "speed ~ condition", "--specimen-by frog --control before --where crash=0");
    has(&step, &[("rows", 15.0)], 0.0);
    has_test(&step, "condition", [7.6001, 2.0, 7.2924]);
    has(entry(&step, "terms", "condition"), &[("p", 0.016458)], 1e-3);
    has(entry(&step, "random", "frog"), &[("sd", 0.14735)], 1e-3);
    spans(entry(&step, "groups", "sham"), "mean", [1.1504, 0.97709, 1.3238]);
    let contrast = entry(&step, "contrasts", "cut vs before");
    spans(contrast, "mean_difference", [-0.20807, -0.33464, -0.081512]);
    near(part(contrast, "mean_difference", "p_adjusted"), 0.011717, 1e-3);
    assert!(step["specimens"] == 6 && !warns(&step, "pseudoreplication"));
}

#[test]
fn a_step_lends_its_records_its_specimens_and_their_value() {
    let lab = Lab::new();
    let jumps = "kind = 'trials'; files = '$MIXED/jumps.csv'; specimen_by = 'frog'; specimen_value = 'median'; group_by = 'condition'";
    let steps = lab
        .study(&format!(
            "[steps.jumps]; {jumps}; paired = true; [steps.apart]; {jumps}; \
             [steps.nerve]; kind = 'mixed-model'; data = 'jumps'; formula = 'speed ~ condition'; \
             [steps.plain]; kind = 'mixed-model'; data = 'jumps'; formula = 'speed ~ condition'; method = 'ml'; \
             [steps.others]; kind = 'mixed-model'; data = 'apart'; formula = 'speed ~ condition'; \
             [[checks]]; value = 'nerve[condition].p'; at_most = 0.05; \
             [[checks]]; value = 'nerve[frog].sd / nerve.residual_sd'; at_least = 1; \
             [[checks]]; value = 'nerve[cut vs before].mean_difference'; at_most = '0 m/s'"
        ))
        .steps();
    has(entry(&steps["jumps"], "groups", "cut"), &[("speed", 1.0682)], 1e-4);
    has_test(&steps["nerve"], "condition", [6.3432, 2.0, 7.3227]);
    has_test(&steps["plain"], "condition", [8.1363, 2.0, 9.3095]);
    // Unless they are paired, the 15 are different frogs.
    has(entry(&steps["others"], "terms", "condition"), &[("denominator_df", 12.0)], 0.0);
    assert_eq!((lab.run("check study.toml").status, lab.run("run study.toml --strict --out out").status), (0, 0));
    assert_eq!(lab.column("out/tables/nerve.terms.csv", "df"), [2.0]);
    let page = lab.read("out/report.html");
    assert!(
        page.contains("151 rows of 6 specimens by frog, merged to 15 medians")
            && page.contains("the median of its records")
    );
    lab.write("study.toml", lab.read("study.toml").replace("[frog]", "[frg]"))
        .fails("check study.toml", &["Did you mean `frog`"]);
}

#[test]
fn rats_that_happen_to_agree_still_count_as_rats() {
    let step = model("$MIXED/tendons.csv", "modulus ~ age + (1 | rat)", "");
    has_test(&step, "age", [7.4941, 1.0, 3.6072]);
    has(entry(&step, "terms", "age"), &[("p", 0.0583)], 2e-3);
    has(entry(&step, "contrasts", "young vs aged"), &[("mean_difference", -3.1756e7)], 1e-4);
    covers(entry(&step, "contrasts", "young vs aged"), "mean_difference", 0.0);
    assert!(only_notes(&step, "singular") && value(entry(&step, "random", "rat"), "sd") == 0.0);
    // A formula that forgets them is warned of, though they would not lower its AIC.
    assert!(really_warns(&model("$MIXED/tendons.csv", "modulus ~ age", ""), "pseudoreplication"));
    assert!(!warns(&model("$MIXED/tendons.csv", "modulus ~ age", "--specimen-by record"), "pseudoreplication"));
}

#[test]
fn each_gel_has_its_own_exponent() {
    let columns = r#"--columns "rate=frequency [1/s]""#;
    let step = model("$MIXED/gels.csv", "ln(modulus) ~ ln(rate) + (ln(rate) | gel)", columns);
    spans(entry(&step, "coefficients", "ln(rate)"), "estimate", [0.18528, 0.14301, 0.22756]);
    has_test(&step, "ln(rate)", [129.31, 1.0, 4.8516]);
    has(entry(&step, "random", "gel"), &[("sd", 0.2949), ("slope_sd", 0.038489), ("correlation", 0.34309)], 2e-3);
    has(&step, &[("conditional_r_squared", 0.99009)], 1e-4);
    assert_eq!(step["warnings"], serde_json::json!([]));
    let plain = model("$MIXED/gels.csv", "ln(modulus) ~ ln(rate) + (1 | gel)", columns);
    assert_eq!(plain["warnings"][0]["remedy"]["formula"], "ln(modulus) ~ ln(rate) + (ln(rate) | gel)");
}

#[test]
fn a_law_goes_through_animals_of_one_length_and_stays_within_gels() {
    let lab = Lab::new();
    let line =
        "power-law $MIXED/strikes.csv --columns x=length --columns y=gape --specimen-by animal --specimen-value max";
    let step = lab.step(&format!("{line} --group-by stage"));
    has(entry(&step, "groups", "larva"), &[("exponent", 1.0004)], 1e-4);
    near(part(entry(&step, "groups", "larva"), "exponent", "low"), 0.72865, 1e-4);
    has(entry(&step, "groups", "adult"), &[("exponent", 0.65884)], 1e-4);
    let contrast = entry(&step, "contrasts", "larva vs adult");
    has(contrast, &[("exponent_difference", 0.34159)], 1e-4);
    near(part(contrast, "exponent_difference", "p"), 0.3657, 1e-3);
    assert!(only_notes(&step, "method") && !warns(&step, "one-specimen") && step["specimens"] == 16);
    // Animals outside the range are left out, and do not fail.
    has(&lab.step(&format!("{line} --range x=60mm..")), &[("exponent", 0.65884)], 1e-4);
    let gels = lab.step("power-law $MIXED/gels.csv --columns x=frequency --columns y=modulus --specimen-by gel");
    has(&gels, &[("exponent", 0.18595)], 1e-4);
    assert_eq!(records(&gels).len(), 6);
}

#[test]
fn a_specimen_stands_for_its_records_as_it_is_told() {
    let lab = Lab::new();
    lab.write("a.csv", "frog,force (N)\nA,1\nA,2\nA,9\nB,4\nB,5\nB,7\nB,20\n");
    for (choice, both, alone) in [("mean", 6.5, 4.0), ("median", 4.0, 2.0), ("max", 14.5, 9.0), ("min", 2.5, 1.0)] {
        let line = format!("trials a.csv --specimen-by frog --specimen-value {choice}");
        has(&lab.step(&line), &[("force", both)], 1e-12);
        has(&lab.step(&format!("{line} --where frog=A")), &[("force", alone)], 1e-12);
    }
    lab.fails("slip-times $LAYOUTS/slip-times.csv --specimen-value max", &["`specimen_value`"]);
    lab.fails("power-law a.csv --joint --specimen-value max", &["`joint`"]);
}

const SHARKS: &str = "$CORPUS/mixed-models/catshark-swimming.txt";
const LIZARDS: &str = "$CORPUS/mixed-models/lizard-bites.csv";

#[test]
#[ignore = "needs the corpus"]
fn catsharks_agree_with_lmer_test() {
    let step = model(SHARKS, "TBF ~ speedBL + (1 | specimen)", "");
    has(
        &step,
        &[("rows", 51.0), ("residual_sd", 0.38427), ("r_squared", 0.69163), ("conditional_r_squared", 0.6992)],
        1e-3,
    );
    has_test(&step, "speedBL", [114.96, 1.0, 44.967]);
    spans(entry(&step, "coefficients", "speedBL"), "estimate", [0.33821, 0.27468, 0.40174]);
    spans(entry(&step, "random", "specimen"), "sd", [0.060953, 0.0, 0.31291]);
    assert!(!warns(&step, "singular") && !warns(&step, "pseudoreplication"));

    let step = model(SHARKS, "TBF ~ factor(speedBL) + (1 | specimen)", "--control 1");
    // The freedom is that of `contestMD` on orthonormal contrasts. Those of `anova` are against the first level, and give 36.14.
    has_test(&step, "factor(speedBL)", [11.375, 10.0, 36.074]);
    assert_eq!(["groups", "contrasts"].map(|list| step[list].as_array().unwrap().len()), [11, 10]);
    spans(entry(&step, "groups", "6"), "mean", [3.6525, 3.2464, 4.0585]);
    spans(entry(&step, "contrasts", "3 vs 1"), "mean_difference", [0.68738, 0.17831, 1.1964]);
    near(part(entry(&step, "contrasts", "3 vs 1"), "mean_difference", "p_adjusted"), 0.06681, 2e-3);

    let step = model(SHARKS, "TBF ~ speedBL + (speedBL | specimen)", "");
    has_test(&step, "speedBL", [107.4, 1.0, 3.6364]);
    has(entry(&step, "coefficients", "speedBL"), &[("estimate", 0.34044)], 1e-3);
    has(entry(&step, "random", "specimen"), &[("correlation", -1.0)], 1e-9);
    assert!(warns(&step, "singular"));
}

#[test]
#[ignore = "needs the corpus"]
fn lizards_agree_with_lm() {
    let step = model(
        LIZARDS,
        "ln(force) ~ ln(width) * acrodont",
        r#"--columns "force=max_bf [N]" --columns "width=max_hw [mm]""#,
    );
    has(&step, &[("rows", 143.0), ("r_squared", 0.77456)], 1e-4);
    for (term, f) in [("acrodont", 1.3787), ("ln(width)", 71.831), ("ln(width):acrodont", 2.5521)] {
        has_test(&step, term, [f, 1.0, 139.0]);
    }
    has(entry(&step, "coefficients", "intercept"), &[("estimate", 9.0638)], 1e-4);
    has(entry(&step, "coefficients", "ln(width):acrodont=Non acrodont"), &[("estimate", 0.65884)], 1e-4);
    spans(entry(&step, "groups", "Acrodont"), "slope", [1.4182, 0.62789, 2.2086]);
    has(entry(&step, "groups", "Acrodont"), &[("mean", 14.852)], 1e-4);
    let contrast = entry(&step, "contrasts", "Non acrodont vs Acrodont");
    spans(contrast, "mean_ratio", [0.5992, 0.25295, 1.4194]);
    near(part(contrast, "slope_difference", "p"), 0.11242, 1e-3);
    assert!(warns(&step, "rows-dropped"));

    let step = model(LIZARDS, "log(max_bf) ~ log(max_svl) + Diet * fossorial", "");
    for (term, f, above) in [("Diet", 1.0972, 2.0), ("fossorial", 100.05, 1.0), ("Diet:fossorial", 3.1171, 1.0)] {
        has_test(&step, term, [f, above, 155.0]);
    }
    has(entry(&step, "groups", "Herbivorous/Other"), &[("mean", 12.405)], 1e-4);
    assert!(really_warns(&step, "aliased") && step["groups"].as_array().unwrap().len() == 5);

    let step = model(LIZARDS, "ln(max_bf) ~ ln(max_svl) + HigherTaxonomy + acrodont", "");
    has_test(&step, "HigherTaxonomy", [17.04, 5.0, 156.0]);
    has_test(&step, "ln(max_svl)", [299.97, 1.0, 156.0]);
    assert!(is_withheld(entry(&step, "terms", "acrodont"), "f"));
}

#[test]
#[ignore = "needs the corpus"]
fn nested_and_crossed_frogs_agree_with_lmer_test() {
    let step = model("$CORPUS/mixed-models/frog-eyes.csv", "ln(ED_right) ~ ln(SVL) + (1 | Family/genus_species)", "");
    has(&step, &[("rows", 629.0), ("residual_sd", 0.07324), ("conditional_r_squared", 0.97367)], 1e-3);
    spans(entry(&step, "coefficients", "ln(SVL)"), "estimate", [0.73194, 0.69597, 0.7679]);
    has(entry(&step, "coefficients", "intercept"), &[("estimate", -2.9101)], 1e-4);
    has_test(&step, "ln(SVL)", [1597.7, 1.0, 579.67]);
    has(entry(&step, "random", "Family"), &[("sd", 0.21145)], 1e-3);
    has(entry(&step, "random", "Family:genus_species"), &[("sd", 0.15122)], 1e-3);
    assert!(warns(&step, "pseudoreplication"));

    let (formula, options) = (
        "ln(mass) ~ ln(length) * Species + (1 | Species:ID) + (1 | Date)",
        r#"--columns "mass=Mass [g]" --columns "length=SUL [mm]" --at 30mm"#,
    );
    let step = model("$CORPUS/tracking/frog-bodies.csv", formula, options);
    has_test(&step, "Species", [341.88, 1.0, 284.18]);
    has(entry(&step, "terms", "ln(length):Species"), &[("f", 158.64)], 1e-3);
    has(entry(&step, "random", "Species:ID"), &[("sd", 0.14053)], 1e-3);
    has(entry(&step, "random", "Date"), &[("sd", 0.024965)], 1e-3);
    has(entry(&step, "groups", "Bullfrog"), &[("slope", 2.0245)], 1e-3);
    spans(entry(&step, "groups", "Wood Frog"), "mean", [0.0015522, 0.0014737, 0.0016348]);
    has(entry(&step, "contrasts", "Wood Frog vs Bullfrog"), &[("mean_ratio", 0.46299)], 1e-3);
    assert!(really_warns(&step, "assumption"));
}

#[test]
fn the_strongest_pull_counts_though_it_is_clipped() {
    let lab = Lab::new();
    for (trial, peak) in [0.05, 0.06, 0.15].into_iter().enumerate() {
        let mut random = noise(trial as u64);
        let force = |row: u32| peak * (std::f64::consts::PI * f64::from(row.min(200)) / 200.0).sin();
        let rows = (0..300).map(|row| [1e-5 * f64::from(row), f64::min(0.1, force(row) + 1e-4 * random())]);
        lab.table(&format!("frog_{trial}.csv"), "displacement (m),force (N)", rows);
    }
    let of = |choice: &str| {
        lab.step(&format!("pull-off frog_*.csv --labels {{frog}}_* --specimen-by frog --specimen-value {choice}"))
    };
    has(&of("max"), &[("peak_force", 0.1)], 0.01);
    has(&of("median"), &[("peak_force", 0.06)], 0.01);
    assert!(is_lower_limit(&of("max"), "peak_force") && !is_lower_limit(&of("median"), "peak_force"));
}

#[test]
fn a_law_through_specimens_takes_the_options_that_they_share() {
    let (lab, line) = (
        Lab::new(),
        "power-law $MIXED/strikes.csv --columns x=length --columns y=gape --specimen-by animal --where stage=larva",
    );
    let [exact, loose] = ["40mm", "40+-4mm"].map(|at| lab.step(&format!("{line} --at {at}")));
    assert!(part(&loose, "prediction", "std_error") > 2.0 * part(&exact, "prediction", "std_error"));
    let table = |last: u32| {
        (1..=9).fold("animal,fix.exponent\n".to_string(), |text, own| {
            text + &format!("L{own},{}\n", if own < 9 { 2 } else { last })
        })
    };
    has(&lab.write("a.csv", table(2)).step(&format!("{line} --specimens a.csv")), &[("exponent", 2.0)], 0.0);
    lab.write("a.csv", table(3)).fails(&format!("{line} --specimens a.csv"), &["`fix.exponent`"]);
}
