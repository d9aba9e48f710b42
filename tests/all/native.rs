//! The instruments' and trackers' own files.

use crate::support::*;

#[test]
fn trackers_own_files_bring_their_scale_and_their_clock() {
    let lab = Lab::new();
    let jump = lab.step("track $LAYOUTS/jump.trk --point snout --axis y");
    has(&jump, &[("peak_speed", 2.0), ("distance", 0.13056), ("duration", 1.0 / 6.0)], 0.005);
    assert!(!warns(&jump, "assumed-unit"));
    has(&lab.step("track $LAYOUTS/kick.trz"), &[("peak_speed", 0.58122), ("duration", 0.3)], 0.001);
    has(&lab.step("track $LAYOUTS/kinovea.json --point vent"), &[("peak_speed", 0.79206), ("duration", 0.175)], 0.001);
    all_near(&lab.step("track $LAYOUTS/trackmate-spelt.csv"), "peak_speed", &[5e-9, 1.5e-8], 0.01);
}

#[test]
fn a_trackers_clock_is_its_videos_own() {
    let lab = Lab::new();
    has(&lab.step("track $READING/uneven-frames.trk --smoother quadratic"), &[("peak_speed", 0.8)], 0.02);
    has(&lab.step("track $READING/minutes.trk"), &[("mean_speed", 0.02 / 60.0)], 0.01);
}

#[test]
fn c3d_markers_are_neither_analog_readings_nor_zeros() {
    let hip = |file: &str| Lab::new().step(&format!("track $READING/{file}.c3d --point hip --smoother quadratic"));
    has(&hip("analog-per-sample"), &[("peak_speed", 0.6), ("duration", 1.49)], 0.005);
    has(&hip("unit-per-marker"), &[("peak_speed", 0.6)], 0.02);
    has(&Lab::new().step("track $READING/marker-at-zero.c3d"), &[("mean_speed", 1.2)], 0.03);
}

#[test]
fn trackers_exports_bring_their_points_and_their_clock() {
    for (rest, speeds) in [
        ("kinovea-sheet.xlsx --point all", &[0.3, 0.8][..]),
        ("kinovea-workbook.xlsx --point knee --scale 5px/cm", &[0.4]),
        ("kinovea-spreadsheet.xml --point knee", &[0.4]),
        ("deeplabcut-fixed.h5 --point snout --frame-rate 100Hz --scale 2px/mm", &[0.5]),
        ("markers-from-five.trc --point hip", &[0.6]),
        ("qualisys-marker-a.tsv --point all", &[0.15, 0.25]),
        ("vicon-trajectories.csv --point Toad:snout", &[0.25]),
    ] {
        all_near(&Lab::new().step(&format!("track $READING/{rest}")), "mean_speed", speeds, 0.01);
    }
}

#[test]
fn a_sleap_project_has_a_table_per_video_and_its_corrections_count() {
    let (lab, film) = (Lab::new(), "--frame-rate 100Hz --scale 1px/mm --smoother quadratic");
    let step = lab.step(&format!("track $NATIVE/toads.slp --point large/snout {film}"));
    has(record(&step, "day"), &[("peak_speed", 0.4), ("duration", 0.11)], 1e-9);
    has(record(&step, "night"), &[("peak_speed", 0.8)], 1e-9);
    let said = step["warnings"].to_string();
    assert!(said.contains("1 of 12 frames") && said.contains("1 instance left out"), "{said}");
    has(&lab.step(&format!("track $NATIVE/one-toad.slp --point snout {film}")), &[("peak_speed", 0.2)], 1e-9);
    lab.fails("inspect $NATIVE/untracked-toads.slp", &["2 animals", "Run the tracking"]);
}

#[test]
fn arrays_have_no_units_and_infinity_is_a_gap() {
    let lab = Lab::new();
    let beetle =
        lab.step(r#"track $NATIVE/beetle.npz --columns "time=t [s]" --columns "x=x [cm]" --columns "y=y [cm]""#);
    has(&beetle, &[("mean_speed", 0.13), ("peak_speed", 0.1314)], 0.02);
    lab.fails("track $NATIVE/beetle.npz", &["scale"]);
    assert!(lab.run("inspect $NATIVE/beetle.npz").out.contains("`frame_rate`, `label`"));
}

#[test]
fn motives_positions_are_points_on_a_clock_without_rounding() {
    let step = Lab::new().step("track $NATIVE/motive.csv --point all --smoother quadratic");
    all_near(&step, "peak_speed", &[0.36, 0.72, 1.08], 1e-9);
    has(record(&step, "Toad:snout"), &[("peak_speed", 1.08), ("duration", 34.0 / 360.0)], 1e-9);
    has(&Lab::new().step("track $NATIVE/motive.csv --point Toad --frame-rate 36Hz"), &[("mean_speed", 0.036)], 1e-9);
}

#[test]
fn vicons_sections_are_tables_on_one_clock() {
    let lab = Lab::new();
    let force = r#"--columns time=Time --columns "force=Plate 2 - Force Fz""#;
    lab.step(&format!("series $NATIVE/vicon.csv --table Devices {force} --out out"));
    let [times, forces] = ["time [s]", "force [N]"].map(|name| lab.column("out/tables/series.csv", name));
    assert_eq!((times.len(), times[3], forces[3]), (24, 0.115, 6.5));
    let step = lab.step("track $NATIVE/vicon.csv --out out");
    has(&step, &[("mean_speed", 0.25)], 1e-9);
    near(lab.column("out/tables/track.csv", "time [s]")[0], 0.1, 1e-9);
    let text = std::fs::read_to_string(format!("{ROOT}/tests/cases/native/vicon.csv")).unwrap();
    let continental = lab.write("a.csv", text.replace(',', ";").replace('.', ",")).step("track a.csv");
    assert_eq!(continental["values"], step["values"]);
}

#[test]
fn an_export_reads_alike_from_a_spreadsheet_and_in_utf_16() {
    for (file, separator, line) in [
        ("native/motive.csv", ',', "track FILE --point Toad:snout"),
        ("native/vicon.csv", ',', "track FILE"),
        ("reading/jpk-text.txt", ' ', "indentation FILE --probe sphere --radius 5um"),
    ] {
        let (lab, text) = (Lab::new(), std::fs::read_to_string(format!("{ROOT}/tests/cases/{file}")).unwrap());
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        for (cells, row) in text.lines().zip(0..) {
            for (cell, column) in cells.split(separator).zip(0..) {
                let _ = match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) => sheet.write(row, column, cell),
                };
            }
        }
        let padded = String::from_iter(text.lines().map(|line| line.replace(separator, ";") + ";;\r\n"));
        let wide = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
        let values = |bytes: &[u8]| lab.write("a.dat", bytes).step(&line.replace("FILE", "a.dat"))["values"].take();
        for bytes in [workbook.save_to_buffer().unwrap(), padded.into_bytes(), wide] {
            let (found, expected) = (values(&bytes), values(text.as_bytes()));
            let (name, _) = expected.as_object().unwrap().iter().next().unwrap();
            near(found[name]["value"].as_f64().unwrap(), expected[name]["value"].as_f64().unwrap(), 1e-9);
        }
    }
}

#[test]
fn a_text_curve_that_is_cut_within_its_approach_gives_no_modulus() {
    let text = std::fs::read_to_string(format!("{ROOT}/tests/cases/reading/jpk-text.txt")).unwrap();
    let (lab, lines) = (Lab::new(), Vec::from_iter(text.lines().take(150)).join("\n"));
    let counted = format!("# recorded-num-points: 999\n{lines}\n");
    for cut in [&lines[..lines.len() - 20], &counted] {
        lab.write("a.txt", cut).fails("indentation a.txt --probe sphere --radius 5um", &["JPK text", "cut short"]);
    }
}

#[test]
fn a_nanoscope_curves_travel_is_its_sensors() {
    has(
        &Lab::new().step("indentation $NATIVE/sensor.001 --probe sphere --radius 2um"),
        &[("youngs_modulus", 4000.0)],
        0.03,
    );
}

#[test]
fn three_zeros_from_qualisys_are_a_gap() {
    let row = |row: u32| if row < 30 { format!("{}\t5\t7\n", 100 + 2 * row) } else { "0\t0\t0\n".into() };
    for names in ["", "hip X\thip Y\thip Z\n"] {
        let text = format!(
            "NO_OF_FRAMES\t40\nFREQUENCY\t200\nMARKER_NAMES\thip\n{names}{}",
            String::from_iter((0..40).map(row))
        );
        has(
            &Lab::new().write("a.tsv", text).step("track a.tsv --point hip"),
            &[("peak_speed", 0.4), ("distance", 0.058)],
            1e-9,
        );
    }
}

#[test]
fn a_trc_files_settings_give_its_unit_and_its_length() {
    let header = "PathFileType\t4\nDataRate\tNumFrames\tUnits\n100\t\t50\t\tmm\nFrame#\tTime\thip\n\t\tX1\tY1\tZ1\n";
    for frames in [50, 30] {
        let rows = (0..frames).map(|row| format!("{}\t{}\t{}\t1\t2\n", row + 1, f64::from(row) / 100.0, 6 * row));
        let step = Lab::new().write("a.trc", header.to_string() + &String::from_iter(rows)).step("track a.trc");
        has(&step, &[("mean_speed", 0.6)], 1e-9);
        assert_eq!(really_warns(&step, "rows-dropped"), frames < 50);
    }
}

#[test]
fn a_jpk_curve_may_be_text_or_have_no_sensor() {
    let curve = |rest: &str| Lab::new().step(&format!("indentation --probe sphere $READING/{rest}"));
    has(&curve("jpk-text.txt --radius 5um"), &[("youngs_modulus", 3000.0)], 0.03);
    has(&curve("piezo-only.jpk-force --radius 10um"), &[("youngs_modulus", 2000.0)], 0.02);
}

#[test]
fn trios_json_may_be_translated_or_unprocessed() {
    for file in ["trios-german", "trios-original"] {
        let step = Lab::new().step(&format!("frequency-sweep $READING/{file}.json --table after --model kelvin-voigt"));
        has(&step, &[("shear_modulus", 1500.0)], 0.02);
    }
}

/// pandas and h5py wrote the two files, with the nth point moving 5 n pixels a frame.
#[test]
fn hdf5_points_are_named_as_in_the_csv() {
    let (lab, units) = (Lab::new(), "--frame-rate 10Hz --scale 1px/mm");
    let frogs = lab.step(&format!("track $LAYOUTS/deeplabcut.h5 --point all {units}"));
    all_near(&frogs, "peak_speed", &[0.05, 0.1, 0.15, 0.2], 1e-9);
    has(record(&frogs, "tödi/snout"), &[("peak_speed", 0.15)], 1e-9);
    for (point, speed) in [("1/head", 0.05), ("thorax", 0.1)] {
        let fly = lab.step(&format!("track $LAYOUTS/sleap.analysis.h5 --point {point} {units}"));
        has(&fly, &[("peak_speed", speed), ("duration", 1.1)], 1e-9);
        assert!(!warns(&fly, "rows-dropped"));
    }
}

#[test]
fn trios_json_is_one_test_and_a_dma_record_has_its_listed_oscillations() {
    let lab = Lab::new();
    let flow = lab.step("flow-curve $LAYOUTS/trios-polymer.json");
    all_near(&flow, "zero_shear_viscosity", &[3.6], 0.02);
    has(&flow, &[("critical_shear_rate", 4.0)], 0.1);
    let dma = lab.step("oscillation $LAYOUTS/optics11-dma.txt");
    all_near(&dma, "frequency", &[1.0, 2.0, 4.0], 0.015);
    has(&dma, &[("stiffness", 0.26667), ("youngs_modulus", 20e3)], 0.02);
    has(&dma, &[("damping", 0.004)], 0.1);
}

#[test]
#[ignore = "needs the corpus"]
fn real_native_files_give_what_a_separate_reading_does() {
    let lab = Lab::new();
    for (line, name, expected, relative) in [
        (
            "track deeplabcut-mouse.h5 --point tailbase --frame-rate 30Hz --scale 1px/mm --range time=19.99s..21.98s",
            "peak_speed",
            0.26083,
            0.001,
        ),
        (
            "track sleap-flies.analysis.h5 --point 2/thorax --frame-rate 25Hz --scale 30px/mm --range time=3.984s..6.376s",
            "peak_speed",
            0.0035058,
            0.001,
        ),
        ("track trackmate-embryo.xml --records PB1", "peak_speed", 1.0557e-9, 0.001),
        ("track qualisys-collision.tsv --point a", "peak_speed", 0.64478, 0.02),
        ("track kinovea-jump.xml --point Malleole", "peak_speed", 1.856, 0.06),
        ("track gait.c3d --point RHEE", "peak_speed", 4.8271, 0.001),
        ("indentation jpk-inline.jpk-force --probe sphere --radius 10um", "youngs_modulus", 14742.0, 0.01),
        ("indentation jpk-shared.jpk-force --probe sphere --radius 10um", "youngs_modulus", 206.35, 0.06),
        ("indentation pyjibe.tab --probe sphere --radius 10um", "youngs_modulus", 14742.0, 0.01),
        ("indentation asylum.ibw --probe sphere --radius 5um", "youngs_modulus", 50090.0, 0.03),
        (
            "indentation nanoscope-gel.spm --probe sphere --radius 2um --baseline drifting",
            "youngs_modulus",
            700.7,
            0.03,
        ),
        (
            r#"track c-start.mat --columns "time=tsec [s]" --columns "x=mxmm.1 [mm]" --columns "y=mymm.1 [mm]""#,
            "peak_speed",
            2.4183,
            0.001,
        ),
        (r#"track motive-markers.csv --point "Unlabeled 1051""#, "duration", 2.7889, 0.001),
        ("track qualisys-collision.tsv --point b", "duration", 3.194, 0.001),
    ] {
        let line = line.replacen(' ', " $CORPUS/native/", 1);
        // The separate reading of a track is by the parabola.
        let smoother = if name == "peak_speed" { " --smoother quadratic" } else { "" };
        has(&lab.step(&format!("{line}{smoother}")), &[(name, expected)], relative);
    }
    for entry in std::fs::read_dir(format!("{ROOT}/../shared/corpus/native")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        for command in ["inspect", "init"].into_iter().filter(|_| name != "README.md") {
            assert_eq!(lab.run(&format!("{command} $CORPUS/native/{name}")).status, 0, "{command} {name}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_maps_give_nanites_moduli() {
    let lab = Lab::new();
    let map = lab.step("indentation $CORPUS/native/jpk-map.jpk-force-map --probe sphere --radius 18.64um");
    all_near(&map, "youngs_modulus", &[40.866, 53.564, 11439.0], 0.01);
    // That pixel's tip stands still while the force rises by its last third, as on the dish.
    assert!(record(&map, "pixel 129")["values"]["youngs_modulus"]["high"].is_null());
    has(record(&map, "pixel 129"), &[("position_x", -999.77e-6), ("position_y", -1754.06e-6)], 1e-5);
    let image = lab.step("indentation $CORPUS/native/jpk-qi.jpk-qi-data --probe sphere --radius 20nm");
    all_near(&image, "youngs_modulus", &[18710.0, 22190.0, 27070.0, 55520.0], 0.01);
    assert!(only_notes(&image, "assumption"));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_arrays_and_sections_keep_their_order() {
    let lab = Lab::new();
    let column = |file: &str, options: &str| {
        lab.step(&format!("series $CORPUS/native/{file} {options} --out out"));
        lab.column("out/tables/series.csv", if options.contains("Time") { "x [s]" } else { "x" })
    };
    near(column("matlab73-matrices.mat", "--columns x=var1.1 --columns y=var2.3")[1], 0.631976, 1e-5);
    near(column("matlab73-matrices.mat", "--columns x=var2.3 --columns y=var1.1")[0], 0.0189589, 1e-5);
    assert_eq!(column("matlab73-struct.mat", "--columns x=s.c --columns y=s.c"), [1.0, 2.0, 3.0]);
    near(column("vicon-sections.csv", "--table Devices --columns x=Time --columns y=Frame")[5], 5.0 / 300.0, 1e-9);
}

/// The fly darts, and the dancer starts from rest. The adaptive smoother takes both for noise.
#[test]
#[ignore = "needs ../shared/corpus"]
fn real_sleap_projects_give_sleap_ios_speeds() {
    for (rest, speed) in [
        ("flies.slp --point female/thorax --frame-rate 100Hz --scale 30px/mm --range time=10.995s..12.995s", 0.016417),
        ("untracked.slp --point left_hip --frame-rate 30Hz --scale 1px/mm --range time=0.01s..3.01s", 0.24994),
    ] {
        has(&Lab::new().step(&format!("track $CORPUS/native/sleap-{rest}")), &[("peak_speed", speed)], 0.001);
    }
}

/// No peak is below the mean speed between two frames: the fish's snout covers 7.57 mm in 3 ms, and the ankle 20.7 cm in 84 ms.
#[test]
#[ignore = "needs ../shared/corpus"]
fn real_peaks_that_the_parabola_flattens_reach_their_chords() {
    let fish = r#"c-start.mat --columns "time=tsec [s]" --columns "x=mxmm.1 [mm]" --columns "y=mymm.1 [mm]""#;
    for (rest, chord) in [(fish, 2.524), ("kinovea-jump.xml --point Malleole", 2.465)] {
        let peak = value(&Lab::new().step(&format!("track $CORPUS/native/{rest}")), "peak_speed");
        assert!((chord..1.03 * chord).contains(&peak), "{peak}");
    }
}
