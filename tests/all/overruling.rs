//! The options that overrule what is guessed of a file.

use crate::support::*;
use serde_json::json;

const PUNCH: &str = "--probe flat --radius 1mm";
const BRIDGE: &str = "indentation $CASES/volts.csv --probe flat --radius 1mm --columns force=Bridge";

#[test]
fn marked_lines_are_skipped_or_are_the_phase_that_is_named() {
    let lab = Lab::new();
    assert!(value(&lab.step(&format!("indentation $CASES/two-layers.csv {PUNCH}")), "youngs_modulus") > 4000.0);
    for marks in ["102..202=skip", "102..=Skip", "2..101=load --mark 102..202=other", "60..70=load --mark 102..=other"]
    {
        let top = lab.step(&format!("indentation $CASES/two-layers.csv {PUNCH} --mark {marks}"));
        has(&top, &[("youngs_modulus", 3000.0)], 0.02);
        assert_eq!(top["records"][0]["used"]["lines"], json!([[2, 101]]));
    }
    let sweep = lab.step("flow-curve $CASES/close-rates.csv --model power-law --mark 10..20=flow-sweep");
    assert!(records(&sweep).len() == 1 && sweep["records"][0]["used"]["rows"] == 38);
    let track = "track $CASES/one-bad-frame.csv --smoother quadratic --jumps keep";
    assert!(value(&lab.step(track), "peak_speed") > 0.505);
    has(&lab.step(&format!("{track} --mark 22=skip")), &[("peak_speed", 0.5)], 0.003);
}

#[test]
fn a_mark_that_cannot_be_meant_for_the_file_is_refused() {
    let (lab, ramp) = (Lab::new(), format!("indentation $CASES/two-layers.csv {PUNCH} --mark"));
    lab.fails(&format!("{ramp} 900..950=skip"), &["900", "line 202"]);
    lab.fails(&format!("{ramp} 50..20=skip"), &["50..20"]);
    lab.fails(&format!("{ramp} 20..50=laod"), &["`load`"]);
    lab.fails("track $CASES/one-bad-frame.csv --mark 2..9=load", &["reads no such phase"]);
    lab.fails(&format!("indentation $CASES/sheet-named-in-air.xlsx {PUNCH} --mark 9=skip"), &["`table`"]);
}

#[test]
fn keep_brings_back_a_row_that_would_be_left_out() {
    let (lab, jumps) = (Lab::new(), "trials $CASES/jumps.csv --specimen-by frog --where crash=0");
    // Line 5 is the crash of the first of six frogs, whose other three jumps have a mean of 1.02 m/s.
    let kept = (1.27 * 6.0 - 1.02 + (3.0 * 1.02 + 0.46) / 4.0) / 6.0;
    has(&lab.step(&format!("{jumps} --mark 5=keep")), &[("speed", kept)], 1e-9);
}

#[test]
fn rows_that_are_kept_after_a_skip_give_the_force_its_zero() {
    let creep = "creep $CASES/recovery-under-a-probe.csv --probe flat --radius 1mm --model standard-solid";
    // The probe rests on lines 2 to 21.
    let [overlapping, plain] = ["2..20=skip --mark 3..20=keep", "2=skip"]
        .map(|marks| value(&Lab::new().step(&format!("{creep} --mark {marks}")), "contact_point"));
    assert_eq!(overlapping, plain);
}

#[test]
fn where_and_unless_keep_and_drop_by_value_range_and_list() {
    let lab = Lab::new();
    let speed =
        |filters: &str| value(&lab.step(&format!("trials $CASES/jumps.csv --specimen-by frog {filters}")), "speed");
    near(speed("--where crash=0"), 1.27, 1e-9);
    near(speed("--unless crash=1"), 1.27, 1e-9);
    near(speed("--where crash!=1"), 1.27, 1e-9);
    near(speed("--where mass>=2 --where mass<=5g --where site!=pond"), 1.18, 1e-9);
    near(speed(r#"--where "mass=2 g..5 g" --unless site=pond"#), 1.18, 1e-9);
    near(speed(r#"--where "mass=0.002 kg..5000 mg" --unless Site=Pond"#), 1.18, 1e-9);
    near(speed("--where frog=f2 --where frog=f4"), 1.18, 1e-9);
    lab.write("caps.csv", lab.read(&format!("{ROOT}/tests/cases/jumps.csv")).replace("mass [g]", "MASS [G]"));
    has(&lab.step("trials caps.csv --where mass>=6g --where crash=0"), &[("speed", 1.52)], 1e-9);
    lab.fails("trials $CASES/jumps.csv --where crsh=0", &["`crash`"]);
    lab.fails("trials $CASES/jumps.csv --where site=sea", &["site"]);
    assert!(warns(&lab.step("trials $CASES/jumps.csv --unless site=pnod"), "conflict"));
    lab.step("trials $CASES/jumps.csv --specimen-by frog --where crash=0 --out out");
    assert!(lab.read("out/report.html").contains("6 rows"));
}

#[test]
fn where_keeps_records_by_their_labels() {
    let gels = "frequency-sweep $ROOT/data/gels/*.txt --model power-law --labels {treatment}_{gel}_repeat*";
    let kept = Lab::new().step(&format!("{gels} --where treatment=control --unless gel=gel1"));
    assert_eq!((records(&kept).len(), kept["excluded"].as_array().unwrap().len()), (6, 10));
}

#[test]
fn a_gain_turns_volts_into_force_and_brings_its_uncertainty() {
    let lab = Lab::new();
    for gain in ["12.5 mN/V", "12.5 uN/mV"] {
        has(&lab.step(&format!("{BRIDGE} --gains \"force={gain}\"")), &[("youngs_modulus", 3000.0)], 0.02);
    }
    let unsure = lab.step(&format!("{BRIDGE} --gains \"force=12.5 ± 0.5 mN/V\""));
    near(part(&unsure, "youngs_modulus", "std_error"), 120.0, 0.2);
    lab.fails(&format!("{BRIDGE} --gains \"force=12.5 mN/mm\""), &["per V"]);
}

#[test]
fn the_frame_s_give_is_taken_off_the_displacement() {
    let (lab, rubber) = (Lab::new(), format!("indentation $CASES/soft-frame.csv {PUNCH}"));
    has(&lab.step(&rubber), &[("youngs_modulus", 1.3e6)], 0.02);
    has(&lab.step(&format!("{rubber} --frame-compliance 0.1mm/N")), &[("youngs_modulus", 2e6)], 0.02);
    // In series 1/k = 1/k' − c, so a standard error of c gives E the relative error k δc, with k = 2 E a / (1 − ν²).
    let unsure = lab.step(&format!("{rubber} --frame-compliance \"0.1 ± 0.005 mm/N\""));
    near(part(&unsure, "youngs_modulus", "std_error"), 2e6 * (2.0 * 2e6 * 1e-3 / 0.75) * 5e-6, 0.15);
}

#[test]
fn the_frame_gives_way_under_the_load_and_not_under_the_sensor_s_offset() {
    let lab = Lab::new();
    let rows = (0..100).map(|row| 0.01 * f64::from(row)).map(|tip| (tip, 8.0 * (tip - 0.3).max(0.0)));
    lab.table("offset.csv", "Travel (mm),Force (mN)", rows.map(|(tip, load)| [tip + 0.02 * load, load + 3.0]));
    let gel = lab.step(&format!("indentation offset.csv {PUNCH} --frame-compliance 20mm/N"));
    has(&gel, &[("contact_point", 3e-4), ("stiffness", 8.0)], 1e-6);
}

#[test]
fn a_spring_constant_turns_a_deflection_into_force_and_outranks_the_file_s() {
    let lab = Lab::new();
    let afm = "indentation $CASES/cantilever.csv --probe sphere --radius 5um --columns displacement=piezo";
    has(
        &lab.step(&format!("{afm} --columns force=bending --spring-constant 0.05N/m")),
        &[("youngs_modulus", 5e3)],
        0.03,
    );
    lab.fails(&format!("{afm} --columns force=bending"), &["--spring-constant"]);
    lab.write("bent.csv", lab.read(&format!("{ROOT}/tests/cases/cantilever.csv")).replace("bending", "Deflection"));
    let seen = lab.json("inspect bent.csv --columns force=Deflection --gains force=0.05N/m");
    assert_eq!(seen["tables"][0]["columns"][1]["roles"], json!(["force"]));
    // The depth is the same whatever the spring, so the modulus is in proportion to it.
    let firmness = |spring: &str| {
        let clamp = "creep $CASES/force-clamp.jpk-force --probe sphere --radius 10um --model power-law";
        value(&lab.step(&format!("{clamp} --spring-constant {spring}")), "firmness")
    };
    near(firmness("0.2N/m"), 2.0 * firmness("0.1N/m"), 1e-4);
}

#[test]
fn fix_holds_the_contact_point_and_the_force_offset() {
    let lab = Lab::new();
    let stiffness = |offset: f64| {
        let held = format!("--fix contact_point=0.3mm --fix force_offset={offset}mN");
        let top = lab.step(&format!("indentation $CASES/two-layers.csv {PUNCH} --mark 102..=skip {held}"));
        has(&top, &[("contact_point", 3e-4)], 1e-9);
        value(&top, "stiffness")
    };
    near(stiffness(0.0), 8.0, 0.002);
    // A line through the origin over depths up to D loses 3 c / (2 D) of its slope to an offset c.
    near(stiffness(0.0) - stiffness(0.1), 1.5 * 0.1 / 0.695, 0.01);
    let hold = "relaxation $CASES/sphere-hold.csv --probe sphere --radius 2mm --model standard-solid";
    let [free, held] =
        ["", "--fix force_offset=0.02mN --fix contact_point=-0.1mm"].map(|fix| lab.step(&format!("{hold} {fix}")));
    assert!(value(&held, "contact_point") == -1e-4 && value(&held, "youngs_modulus") < value(&free, "youngs_modulus"));
}

#[test]
fn inspect_shows_the_records_and_phase_numbers_of_a_step() {
    let (lab, options) = (Lab::new(), "$CASES/lon*.csv --columns shear_rate=A --split-by sample");
    let (seen, step) =
        (lab.json(&format!("inspect {options}")), lab.step(&format!("flow-curve {options} --model power-law")));
    let shown =
        Vec::from_iter(seen["tables"].as_array().unwrap().iter().flat_map(|own| own["phases"].as_array().unwrap()));
    assert_eq!((shown.len(), records(&step).len()), (4, 4));
    for (phase, record) in shown.into_iter().zip(records(&step)) {
        assert_eq!(record["used"]["lines"], json!([[phase["first_line"], phase["last_line"]]]));
        assert_eq!(record["used"]["phases"], json!([phase["number"]]));
    }
}

#[test]
fn a_study_gives_each_file_its_own_options() {
    let lab = Lab::new();
    lab.study(
        "[steps.ramps]; kind = 'indentation'; files = ['$CASES/two-layers.csv', '$CASES/volts.csv']; probe = 'flat'; \
         radius = '1 mm'; [[steps.ramps.specimens]]; file = 'two-layers.csv'; mark = { '102..202' = 'skip' }; rig = 'old'; \
         [[steps.ramps.specimens]]; file = 'volts.csv'; columns = { force = 'Bridge' }; gains = { force = '12.5 mN/V' }",
    );
    let ramps = &lab.steps()["ramps"];
    all_near(ramps, "youngs_modulus", &[3000.0; 2], 0.02);
    assert_eq!(record(ramps, "two-layers")["labels"]["rig"], "old");
}

#[test]
fn a_table_of_specimens_gives_entries_of_options_and_may_still_have_a_label_called_mark() {
    let lab = Lab::new();
    lab.write(
        "rigs.csv",
        "file,mark,Columns.Force,gains.force [mN/V]\ntwo-layers*,102..150=skip; 151..=skip,,\nvolts*,red,Bridge,12.5\n",
    );
    let ramps = lab.step(&format!("indentation $CASES/two-layers.csv $CASES/volts.csv {PUNCH} --specimens rigs.csv"));
    all_near(&ramps, "youngs_modulus", &[3000.0; 2], 0.02);
    assert_eq!(record(&ramps, "volts")["labels"]["mark"], "red");
}

#[test]
fn marks_add_to_those_of_the_step_and_of_the_track_that_it_names() {
    let lab = Lab::new();
    lab.table(
        "swing.csv",
        "t (s),x (m)",
        (0..100).map(|row| 0.01 * f64::from(row)).map(|time| [time, (20.0 * time).sin()]),
    );
    lab.study(
        "[steps.seen]; kind = 'track'; files = 'swing.csv'; mark = { '2..5' = 'skip' }; \
         [steps.swing]; kind = 'sinusoid'; track = 'seen'; mark = { 50 = 'skip' }; \
         [[steps.swing.specimens]]; file = 'swing.csv'; mark = { '91..' = 'skip' }",
    );
    assert_eq!(lab.steps()["swing"]["records"][0]["used"]["lines"], json!([[6, 49], [51, 90]]));
}

#[test]
fn a_contrast_holds_the_error_of_a_gain_that_only_one_group_shares() {
    let (lab, mut noise) = (Lab::new(), noise(5));
    for (name, stiffness) in [("a1", 8.0), ("a2", 8.02), ("a3", 7.98), ("b1", 8.4), ("b2", 8.42), ("b3", 8.38)] {
        let rows = (0..100).map(|row| 0.01 * f64::from(row));
        let rows = rows.map(|travel| [travel, stiffness * (travel - 0.3).max(0.0) + 0.005 * noise()]);
        lab.table(&format!("{name}.csv"), "Travel (mm),Force (mN)", rows);
    }
    let error_of_ratio = |gains: [&str; 3]| {
        let [shared, a, b] =
            gains.map(|gain| if gain.is_empty() { String::new() } else { format!("gains = {{ force = '{gain}' }}") });
        lab.study(&format!(
            "[steps.gels]; kind = 'indentation'; files = '??.csv'; probe = 'flat'; radius = '1 mm'; group_by = 'cell'; {shared}; \
             [[steps.gels.specimens]]; file = 'a*'; cell = 'a'; {a}; [[steps.gels.specimens]]; file = 'b*'; cell = 'b'; {b}"
        ));
        part(&lab.steps()["gels"]["contrasts"][0], "stiffness_ratio", "std_error")
    };
    near(error_of_ratio(["1 ± 0.03", "", ""]), error_of_ratio([""; 3]), 1e-9);
    near(error_of_ratio(["", "1 ± 0.03", "1 ± 0.04"]), 1.05 * 0.05, 0.1);
}
