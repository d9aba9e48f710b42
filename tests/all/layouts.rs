use crate::support::*;

#[test]
fn six_indenters_give_one_modulus() {
    for file in [
        "wintest-comma.CSV",
        "wintest-blocks.TXT",
        "texture-analyser.tab",
        "bluehill-quoted.csv",
        "mts.txt",
        "windows-1252.csv",
    ] {
        let lab = Lab::new();
        has(
            &lab.step(&format!("indentation $LAYOUTS/{file} --probe flat --radius 1mm --out out")),
            &[("youngs_modulus", 3000.0)],
            1e-4,
        );
        assert_eq!(lab.column("out/tables/indentation.csv", "force [N]").len(), 40, "{file}");
    }
}

#[test]
fn five_rheometers_give_one_flow_curve() {
    for file in ["haake.txt", "kinexus.csv", "rheocompass-french.csv", "anton-paar-bare.csv", "trios-comma.csv"] {
        let lab = Lab::new();
        let expected = [
            ("zero_shear_viscosity", 20.0),
            ("infinite_shear_viscosity", 0.05),
            ("critical_shear_rate", 0.5),
            ("transition_width", 2.0),
            ("power_law_index", 0.3),
        ];
        has(&lab.step(&format!("flow-curve $LAYOUTS/{file} --out out")), &expected, 2e-4);
        assert_eq!(lab.column("out/tables/flow-curve.csv", "viscosity [Pa s]").len(), 19, "{file}");
    }
}

#[test]
fn four_trackers_give_one_track() {
    let points = "--point vent --second-point snout";
    for options in [
        format!("tracker-multi.txt {points} --scale 1cm"),
        format!("kinovea.txt {points} --scale 1cm"),
        format!("deeplabcut-multi.csv {points} --scale 100px/cm --frame-rate 100Hz"),
    ] {
        has(
            &Lab::new().step(&format!("track $LAYOUTS/{options}")),
            &[("peak_acceleration", 1.0), ("peak_speed", 0.24), ("body_length", 0.02)],
            1e-9,
        );
    }
    has(
        &Lab::new().step(r#"track $LAYOUTS/no-header.txt --columns "time=1 [s]" --columns "x=2 [cm]""#),
        &[("peak_speed", 0.24)],
        1e-9,
    );
    Lab::new().fails("track $LAYOUTS/tracker-multi.txt", &["`vent`, `snout`", "`point`"]);
    Lab::new().fails("track $LAYOUTS/deeplabcut-multi.csv --point vent --scale 1cm", &["frame_rate"]);
    Lab::new().fails("track $LAYOUTS/deeplabcut-multi.csv --point vent --frame-rate 100Hz", &["`scale`"]);
}

#[test]
fn slip_times_keep_the_plate_that_held() {
    let step = Lab::new().step("slip-times $LAYOUTS/slip-times.csv");
    has(record(&step, "Springs"), &[("count", 4.0), ("slip_time", 255.25)], 1e-12);
    has(record(&step, "Control"), &[("count", 3.0), ("slip_time", 0.5)], 1e-12);
}

#[test]
fn labels_are_one_across_unicode_forms_and_near_twins_are_reported() {
    let step = Lab::new()
        .write("slips.csv", "Group,Slip time （s）\ncafé,1\nCAFE\u{301},2\ncafé.,3\n")
        .step("slip-times slips.csv");
    assert!(value(record(&step, "café"), "count") == 2.0 && warns(&step, "specimens"));
}

#[test]
fn further_layouts_of_a_track_agree() {
    let rows = |row: &dyn Fn(u32, f64) -> String| {
        (0..12).map(|frame| row(frame, f64::from(frame * frame) / 2.0) + "\n").collect::<String>()
    };
    let cases = [
        (
            format!(
                "#Kinovea Trajectory data export\n#T X Y\n{}",
                rows(&|frame, x| format!("0:00:00:{frame:02} {x} 0"))
            ),
            "--scale 1cm",
        ),
        (
            format!(
                "pt1_X,pt1_Y,pt1_Z\n{}",
                rows(&|frame, x| if frame == 5 { "NaN,NaN,NaN".into() } else { format!("{},0,{}", 0.6 * x, 0.8 * x) })
            ),
            "--scale 1cm --frame-rate 100Hz",
        ),
        (
            format!(
                "pt1_cam1_X,pt1_cam1_Y\n{}",
                rows(&|frame, x| if frame == 5 { String::new() } else { format!("{x},0") })
            ),
            "--scale 1cm --frame-rate 100Hz",
        ),
        (
            format!(
                "VideoAnalysis: Time (s),VideoAnalysis: X (cm),VideoAnalysis: Y (cm),VideoAnalysis: X Velocity \
                 (cm/s)\n{}",
                rows(&|frame, x| format!("0.{frame:02},{x},0,1"))
            ),
            "",
        ),
        (format!("Time (ms);Tail/0/X (cm);Tail/0/Y (cm)\n{}", rows(&|frame, x| format!("{frame}0;{x};0"))), ""),
    ];
    for (text, options) in cases {
        has(
            &Lab::new().write("track.txt", text).step(&format!("track track.txt {options}")),
            &[("peak_speed", 11.0), ("peak_acceleration", 100.0)],
            1e-9,
        );
    }
}

#[test]
fn a_workbook_is_read_by_its_content_and_errors_name_the_cell() {
    let (lab, mut workbook) = (Lab::new(), rust_xlsxwriter::Workbook::new());
    for (name, damaged) in [("good", false), ("bad", true)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet
            .write_row(2, 1, ["Shear rate [1/s]", "Viscosity [cP]"])
            .unwrap()
            .write_column(3, 1, [1, 10, 100, 1000])
            .unwrap()
            .write_column(3, 2, [5; 4])
            .unwrap();
        if damaged {
            sheet.write(4, 2, true).unwrap();
        }
    }
    lab.write("book.xls", workbook.save_to_buffer().unwrap());
    has(&lab.step("flow-curve book.xls --table good --model newtonian"), &[("viscosity", 5e-3)], 1e-9);
    lab.fails("flow-curve book.xls --table 2 --model newtonian", &["sheet `bad`, cell C5"]);
}

#[test]
fn a_rest_step_is_no_sweep_and_up_and_down_are_two_records() {
    let sweep: Vec<String> =
        saliva(0.01, 1).map(|[rate, viscosity]| format!("{},{rate}\n", rate * viscosity)).collect();
    let rest: String =
        (0..30).map(|point| format!("{},{}\n", 1e-5 * f64::from(2 + point % 3), 0.5f64.powi(point))).collect();
    let header = "Stress,Shear rate\nPa,1/s";
    let text = format!(
        "[step]\nFirst\n{header}\n{rest}\n[step]\nSecond\n{header}\n{}{}",
        sweep.concat(),
        sweep.iter().rev().cloned().collect::<String>()
    );
    let step = Lab::new().write("steps.csv", text).step("flow-curve steps.csv");
    assert_eq!(records(&step).len(), 2);
    near(value(record(&step, "up"), "rms_residual"), value(record(&step, "down"), "rms_residual"), 1e-9);
}
