//! Files as programs and people really save them give the values that they were made with.

use crate::support::*;

const PUNCH: &str = "--probe flat --radius";

#[test]
fn a_cell_is_its_value_under_its_number_format() {
    let (lab, made) = (Lab::new(), [("shear_modulus", 100.0), ("retardation_time", 120.0)]);
    has(&lab.step("creep $CASES/percent-cells.xlsx"), &made, 0.02);
    for file in ["typed-minutes.xlsx", "formatted.xls"] {
        let step = lab.step(&format!("creep $CASES/{file}"));
        has(&step, &made, 0.02);
        assert!(really_warns(&step, "conflict"));
    }
}

#[test]
fn hidden_rows_and_sheets_are_left_out_with_a_warning() {
    let lab = Lab::new();
    for file in ["hidden-rows.xlsx", "hidden-sheet.xlsx"] {
        let step = lab.step(&format!("flow-curve $CASES/{file} --model power-law"));
        all_near(&step, "consistency", &[2.0], 0.02);
        assert!(really_warns(&step, "rows-dropped"));
    }
    assert_eq!(lab.step("creep $CASES/formatted.xls")["records"][0]["used"]["rows"], 28);
    all_near(&lab.step("creep $CASES/formatted.xls --table Old"), "shear_modulus", &[50.0], 1e-6);
}

#[test]
fn merged_headings_cover_their_columns_and_totals_are_no_data() {
    let lab = Lab::new();
    has(&lab.step("track $CASES/merged-points.xlsx --point Vent"), &[("peak_speed", 0.49287)], 0.01);
    has(&lab.step("frequency-sweep $CASES/merged-unit.xlsx"), &[("shear_modulus", 2000.0), ("viscosity", 50.0)], 0.02);
    let line = lab.step("power-law $CASES/totals-offset.xlsx --columns x=Length --columns y=Mass --at 40mm");
    has(&line, &[("exponent", 2.9959), ("prediction", 0.0063656)], 0.001);
    has(&lab.step("flow-curve $CASES/far-cell.xlsx --model newtonian"), &[("viscosity", 0.35)], 0.03);
}

#[test]
fn kinoveas_clock_is_seconds_only_where_it_can_be() {
    let lab = Lab::new();
    for file in ["frames", "ms", "us"] {
        let step = lab.step(&format!("track $CASES/kinovea-{file}.txt --scale 1cm --frame-rate 240Hz"));
        has(&step, &[("peak_speed", 0.79204), ("duration", 0.2)], 0.01);
        lab.fails(&format!("track $CASES/kinovea-{file}.txt --scale 1cm"), &["no unit", "`frame_rate`"]);
    }
    let blocks = lab.step("track $CASES/kinovea-sheet.csv --scale 1cm");
    has(record(&blocks, "first jump"), &[("mean_speed", 0.3)], 0.01);
    has(record(&blocks, "second jump"), &[("mean_speed", 0.55)], 0.01);
}

#[test]
fn trackers_exports_give_their_points() {
    let exports: [(&str, &str, &[f64]); 12] = [
        ("deeplabcut-numbers.csv --point 1 --frame-rate 100Hz --scale 2px/mm", "peak_speed", &[0.55105]),
        ("dltdv8-xypts.csv --point snout --frame-rate 100Hz --scale 2px/mm", "peak_speed", &[0.49287]),
        ("dltdv-late-start_xypts.csv --point pt1_cam1 --frame-rate 100Hz --scale 4px/mm", "peak_speed", &[0.19755]),
        ("dltdv8-sparse_xypts.tsv --point pt2_cam1 --frame-rate 200Hz --scale 5px/mm", "peak_speed", &[0.19943]),
        ("counter-with-another-name.csv --frame-rate 100Hz", "mean_speed", &[0.12]),
        ("track-number-with-another-name.csv --frame-rate 25Hz", "mean_speed", &[0.03, 0.05, 0.08]),
        ("icy-blocks.xlsx --frame-rate 10Hz --scale 2px/mm", "mean_speed", &[0.0075, 0.010, 0.015]),
        ("ruled-header.txt --columns time=Time[s] --columns x=Snout[m]", "mean_speed", &[0.31]),
        (
            "unnamed-last-column.csv --columns time=2[s] --columns x=7[m] --columns y=8[m] --columns z=9[m]",
            "mean_speed",
            &[0.09],
        ),
        ("ethovision-raw.txt --point center", "peak_speed", &[0.14911]),
        ("idtracker-trajectories.csv --point 2 --scale 2px/mm", "mean_speed", &[0.09]),
        ("trackmate-spots.csv", "mean_speed", &[0.5e-6, 1.2e-6]),
    ];
    for (command, name, expected) in exports {
        all_near(&Lab::new().step(&format!("track $CASES/{command}")), name, expected, 0.015);
    }
}

#[test]
fn a_counter_that_is_in_doubt_is_an_error() {
    let (lab, rows) = (Lab::new(), || (0..30).map(f64::from));
    lab.table("two.csv", "No,Kuva,x (mm),y (mm)", rows().map(|row| [row, 2.0 * row, row, 0.0]));
    lab.fails("track two.csv --frame-rate 100Hz", &["`No`, `Kuva`", "frame="]);
    has(&lab.step("track two.csv --frame-rate 100Hz --columns frame=Kuva"), &[("mean_speed", 0.05)], 1e-9);
    lab.table("stamps.csv", "Aika,x (mm),y (mm)", rows().map(|row| [(row * 100.0 / 3.0).round(), row, 0.0]));
    lab.fails("track stamps.csv --frame-rate 30Hz", &["uneven steps"]);
}

#[test]
fn a_marker_file_names_its_markers_and_its_unit() {
    let head = "PathFileType\t4\t(X/Y/Z)\thop.trc\nDataRate\tNumFrames\tNumMarkers\tUnits\n100\t20\t2\tcm\nFrame#\tTime\tR.Toe\t\t\tKnee\t\t\n\t\tX1\tY1\tZ1\tX2\tY2\tZ2\n\n";
    let rows: String = (1..=20)
        .map(|frame| format!("{frame}\t{}\t{frame}\t0\t0\t0\t{}\t0\n", f64::from(frame) / 100.0, 2 * frame))
        .collect();
    let lab = Lab::new();
    lab.write("hop.trc", format!("{head}{rows}"));
    has(&lab.step("track hop.trc --point R.Toe"), &[("mean_speed", 1.0)], 1e-9);
    has(&lab.step("track hop.trc --point knee"), &[("mean_speed", 2.0)], 1e-9);
}

#[test]
fn the_reader_does_as_it_is_told() {
    let (lab, told) = (Lab::new(), "$CASES/told-layout.txt --separator ~ --header-row 4 --unit-row 6 --first-row 8");
    has(&lab.step(&format!("track {told}")), &[("mean_speed", 0.4), ("duration", 0.39)], 0.01);
    assert_eq!(lab.json(&format!("inspect {told}"))["tables"][0]["header_lines"], serde_json::json!([[1, 7]]));
    lab.write("study.toml", lab.run(&format!("init {told}")).out);
    has(&lab.steps()["track"], &[("mean_speed", 0.4)], 0.01);
    let columns = "--columns frequency=1[rad/s] --columns storage_modulus=2[Pa] --columns loss_modulus=3[Pa]";
    let melt = lab.step(&format!("frequency-sweep $CASES/aligned-rows.osc --model maxwell --separator space --header-row 0 --first-row 4 {columns}"));
    has(&melt, &[("series_modulus", 2e5), ("series_viscosity", 3e4)], 0.02);
    lab.fails("track $CASES/told-layout.txt", &["`separator`"]);
    lab.fails("track $CASES/told-layout.txt --separator ab", &["one character"]);
    lab.fails("track $CASES/told-layout.txt --header-row 4 --first-row 3", &["`first_row` must come after"]);
}

#[test]
fn force_exports_give_their_specimens() {
    let lab = Lab::new();
    all_near(
        &lab.step(&format!("indentation $CASES/zwick-french.xlsx {PUNCH} 2mm")),
        "youngs_modulus",
        &[14e3, 17e3, 22e3],
        0.02,
    );
    all_near(&lab.step(&format!("indentation $CASES/notes-beside.txt {PUNCH} 1mm")), "youngs_modulus", &[9e3], 0.02);
    for choice in ["", "--table \"Stress Relaxation\"", "--table \"table 3\"", "--records \"table 3\""] {
        all_near(
            &lab.step(&format!("indentation $CASES/mach1-find-contact.txt {PUNCH} 0.5mm {choice}")),
            "youngs_modulus",
            &[5e4],
            0.03,
        );
    }
    has(&lab.step("pull-off $CASES/stage-position.csv"), &[("peak_force", 0.029), ("work", 1.894e-5)], 0.03);
    all_near(&lab.step("pull-off $CASES/tack-invalid.csv --cycle all"), "peak_force", &[0.3, 0.3], 0.03);
    let patches = lab.step("pull-off $CASES/side-by-side.csv");
    all_near(&patches, "peak_force", &[1.7, 2.4, 3.1], 0.02);
    has(record(&patches, "Patch 2"), &[("peak_force", 3.1), ("speed", 1e-3)], 0.02);
}

#[test]
fn repeated_names_are_tests_and_two_halves_are_one_curve() {
    let (lab, rows) = (Lab::new(), || (0..=100).map(|row| 0.01 * f64::from(row)));
    let pressed = |travel: f64| (travel - 0.4).max(0.0);
    lab.table(
        "twice.csv",
        "Disp (mm),Load (mN),Disp (mm),Load (mN)",
        rows().map(|at| [at, 20.0 * pressed(at), at, 30.0 * pressed(at)]),
    );
    all_near(&lab.step(&format!("indentation twice.csv {PUNCH} 1mm")), "stiffness", &[20.0, 30.0], 1e-6);
    let stuck = |travel: f64| (0.1 - (travel - 0.3).abs()).max(0.0);
    let header = "Approach distance (um),Approach force (nN),Retract distance (um),Retract force (nN)";
    lab.table("halves.csv", header, rows().map(|at| [at, pressed(at), 1.0 - at, pressed(1.0 - at) - stuck(1.0 - at)]));
    has(&lab.step("pull-off halves.csv"), &[("peak_force", 1e-10), ("work", 1e-17)], 1e-6);
}

#[test]
fn rheometers_exports_give_their_moduli() {
    let lab = Lab::new();
    all_near(&lab.step("frequency-sweep $CASES/trios-lims.txt"), "shear_modulus", &[21e3, 34e3, 58e3], 0.02);
    assert_eq!(phases("$CASES/trios-lims.txt"), vec![("frequency-sweep".to_string(), 11); 3]);
    let burgers = [("shear_modulus", 150.0), ("series_modulus", 400.0), ("series_viscosity", 2e4)];
    has(&lab.step("creep $CASES/compliance-only.csv --model burgers"), &burgers, 0.04);
    has(&lab.step("creep $CASES/melt.txt --model maxwell"), &[("series_viscosity", 6e4)], 0.02);
    has(&lab.step("creep $CASES/swapped-rows.csv"), &[("retardation_time", 120.0), ("shear_modulus", 100.0)], 0.02);
    let rubber = lab.step("frequency-sweep $CASES/dma-rubber.csv");
    has(&rubber, &[("shear_modulus", 1.5e6), ("viscosity", 4000.0)], 0.02);
    assert!(warns(&rubber, "assumption"));
    has(&lab.step("frequency-sweep $CASES/dma-rubber.csv --poisson-ratio 0.25"), &[("shear_modulus", 1.8e6)], 0.02);
    lab.table(
        "strain.csv",
        "Time (s),Strain (%)",
        (1..40).map(f64::from).map(|time| [time, 2.0 * (1.0 - (-time / 8.0).exp())]),
    );
    lab.fails("creep strain.csv", &["`stress`"]);
    has(&lab.step("creep strain.csv --stress 5Pa"), &[("shear_modulus", 250.0), ("retardation_time", 8.0)], 1e-6);
}

#[test]
fn a_unit_is_not_guessed() {
    let lab = Lab::new();
    lab.fails("power-law $CASES/cubic-1252.csv --at 40mm", &["`encoding`"]);
    has(
        &lab.step("power-law $CASES/cubic-1252.csv --at 40mm --encoding windows-1252"),
        &[("prediction", 6.421e-6)],
        0.001,
    );
    lab.fails("flow-curve $CASES/stress-in-pa-s.csv", &["Pa.s", "dimension"]);
}
