//! Real files from `../shared/corpus`, against the answers in its README.

use crate::support::*;
use std::f64::consts::PI;

const FLOW_VALUES: [&str; 6] = [
    "zero_shear_viscosity",
    "infinite_shear_viscosity",
    "critical_shear_rate",
    "transition_width",
    "power_law_index",
    "rms_residual",
];

#[test]
#[ignore = "needs the corpus"]
fn every_file_has_its_tables_and_rows() {
    let files = [
        ("rheometer/trios-steps.txt", 3, 29),
        ("rheometer/trios-up-down.xls", 2, 41),
        ("rheometer/rheocompass-flow.csv", 12, 25),
        ("rheometer/rheocompass-frequency.csv", 1, 11),
        ("rheometer/rheoplus-gums.xlsx", 8, 25),
        ("rheometer/rheoplus-frequency.csv", 1, 14),
        ("rheometer/rheoplus-amplitude.txt", 5, 13),
        ("tracking/ball-drops.xls", 11, 88),
        ("tracking/frog-bodies.csv", 1, 957),
        ("force/optics11-sphere.txt", 1, 6182),
        ("force/mach1-sinusoids.txt", 5, 20270),
        ("force/zwick-tension.csv", 1, 18876),
    ];
    let inspect = |file: &str| Lab::new().json(&format!("inspect $CORPUS/{file}"))["tables"].take();
    for (file, count, rows) in files {
        let tables = inspect(file);
        assert_eq!((tables.as_array().unwrap().len(), tables[0]["rows"].as_u64()), (count, Some(rows)), "{file}");
    }
    assert_eq!(inspect("rheometer/rheoplus-amplitude.txt")[0]["columns"][7]["max"], 3320.0);
    let zwick = inspect("force/zwick-tension.csv");
    assert_eq!(
        [0, 1, 2].map(|column| zwick[0]["columns"][column]["roles"][0].clone()),
        ["time", "displacement", "force"]
    );
}

#[test]
#[ignore = "needs the corpus"]
fn flow_curves_match_separate_fits() {
    let lab = Lab::new();
    let check = |holder: &serde_json::Value, expected: [f64; 6]| {
        has(holder, &FLOW_VALUES.into_iter().zip(expected).collect::<Vec<_>>(), 2e-4)
    };
    check(&lab.step("flow-curve $CORPUS/rheometer/polymer-flow.csv"), [2.1054, 0.0, 9.805, 0.8641, 0.2995, 0.010632]);
    let micelles = lab.step("flow-curve $CORPUS/rheometer/micelle-temperatures.csv --split-by sample_id");
    assert_eq!(records(&micelles).len(), 7);
    check(record(&micelles, "T_28"), [5.6676, 0.0, 0.6435, 1.1704, 0.7132, 0.008071]);
    let trios = lab.step("flow-curve $CORPUS/rheometer/trios-micelles.xls");
    has(
        &trios,
        &[
            (FLOW_VALUES[0], 3.1085),
            (FLOW_VALUES[2], 54.12),
            (FLOW_VALUES[3], 1.729),
            (FLOW_VALUES[4], 0.0),
            (FLOW_VALUES[5], 0.003704),
        ],
        2e-4,
    );
    assert_eq!(records(&lab.step("flow-curve $CORPUS/rheometer/trios-up-down.xls")).len(), 2);
    let gums = lab.step("flow-curve $CORPUS/rheometer/rheoplus-gums.xlsx");
    assert!(records(&gums).len() == 8 && warns(&records(&gums)[0], "transient"));
    let oils = lab.step("flow-curve $CORPUS/rheometer/rheocompass-flow.csv --min-torque 1uNm --model best");
    assert!(records(&oils).len() == 12 && warns(&oils, "rows-dropped") && records(&oils)[0]["model"] == "newtonian");
    has(&records(&oils)[0], &[("viscosity", 0.010)], 0.05);
}

#[test]
#[ignore = "needs the corpus"]
fn kelvin_voigt_is_shown_not_to_suit_liquids() {
    let lab = Lab::new();
    assert!(warns(
        &lab.step("frequency-sweep $CORPUS/rheometer/polymer-frequency.csv --model kelvin-voigt"),
        "poor-fit"
    ));
    let simple = lab.step("creep $CORPUS/rheometer/rheoplus-creep.csv --model kelvin-voigt");
    has(&simple, &[("shear_modulus", 1.1545), ("retardation_time", 173.8)], 1e-3);
    let best = lab.step("creep $CORPUS/rheometer/rheoplus-creep.csv --model best");
    assert!(warns(&simple, "poor-fit") && best["model"] == "burgers" && !warns(&best, "poor-fit"));
    assert_eq!(lab.step("creep $CORPUS/rheometer/rheoplus-creep.csv")["model"], "burgers");
}

#[test]
#[ignore = "needs the corpus"]
fn force_records_match_their_sources() {
    let lab = Lab::new();
    has(&lab.step("indentation $CORPUS/force/optics11-sphere.txt"), &[("youngs_modulus", 10362.0)], 0.03);
    has(&lab.step("pull-off $CORPUS/force/optics11-sphere.txt"), &[("peak_force", 0.040e-6)], 0.0125);
    let cyclic = lab.step("indentation $CORPUS/force/bluehill-cyclic.csv --probe flat --radius 1mm");
    has(&cyclic, &[("stiffness", 4700.0)], 0.011);
    assert!(warns(&cyclic, "undetermined") && cyclic["values"]["contact_point"]["high"].is_null());
    let blocks = lab.step("oscillation $CORPUS/force/mach1-sinusoids.txt");
    assert_eq!(records(&blocks).len(), 5);
    for (name, frequency, ratio, phase) in [("0.1 Hz", 0.09984, 911.8e3, 6.02), ("2 Hz", 1.983, 1035e3, 3.3)] {
        has(record(&blocks, name), &[("frequency", frequency), ("dynamic_stiffness", ratio)], 0.01);
        has(record(&blocks, name), &[("phase", phase * PI / 180.0)], 0.05);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn tracks_give_their_listed_values() {
    let lab = Lab::new();
    lab.step("track $CORPUS/tracking/tracker-ball-toss.txt --scale 1m --out out");
    let column = |heading: &str| lab.column("out/tables/track.csv", heading);
    assert_eq!(column("time [s]").len(), 22);
    for (heading, row, expected) in
        [("y [m]", 10, 0.335942), ("vy [m/s]", 10, -0.622229), ("ay [m/s^2]", 10, -9.94591), ("vy [m/s]", 0, 2.63766)]
    {
        near(column(heading)[row], expected, 2e-6);
    }
    lab.step("track $CORPUS/tracking/tracker-rounded-time.txt --scale 1m --out out");
    column("time [s]").windows(2).for_each(|pair| near(pair[1] - pair[0], 1.0 / 120.0, 2e-4));
    lab.step("track $CORPUS/tracking/dltdv-xypts.csv --frame-rate 850Hz --scale 2500px/m --out out");
    assert_eq!((column("x [m]").len(), column("x [m]").iter().filter(|x| x.is_nan()).count()), (2052, 22));

    let larva = "$CORPUS/tracking/deeplabcut-larva.csv --point S2 --frame-rate 1000Hz --scale 45px/mm";
    has(&lab.step(&format!("track {larva} --smoother quadratic")), &[("peak_speed", 0.231655)], 5e-6);
    assert!(
        part(
            &lab.step(&format!("drag {larva} --range time=0.08s..1s --mass 0.4mg --area 4mm2")),
            "drag_coefficient",
            "low"
        ) > 0.0
    );
    let fish = "track $CORPUS/tracking/sleap-zebrafish.csv --point snout --frame-rate 50Hz --scale 1mm";
    assert!(lab.run(fish).err.contains("max_gap") && !warns(&lab.step(&format!("{fish} --max-gap 13")), "gaps"));
    // The two tracks that run backwards repeat slices, and fail alone.
    let cells = lab.run("track $CORPUS/tracking/imagej-manual.csv --frame-rate 1Hz --scale 1um --json");
    let cells = serde_json::from_str::<serde_json::Value>(&cells.out).unwrap()["steps"]["track"].take();
    assert_eq!(
        (records(&cells).len(), records(&cells).iter().filter(|record| record["error"].is_string()).count()),
        (38, 2)
    );
}

#[test]
#[ignore = "needs the corpus"]
fn one_drop_of_a_ball_predicts_the_other() {
    let lab = Lab::new();
    let steps = lab
        .study(
            "[steps.drops]; kind = 'track'; files = '$CORPUS/tracking/ball-drops.xls'; table = 'Whiffle Ball 1'; \
             split_by = 'Drop #'; columns = { x = 'Height (m)' }
        [steps.fit]; kind = 'drag'; track = 'drops'; records = ['1']; mass = '28.35 g'; area = '41.37 cm2'; \
             fluid_density = '1.2 kg/m^3'; net_weight = '0.278 N'
        [steps.fall]; kind = 'trajectory'; drag = 'fit'; measured = 'drops'",
        )
        .steps();
    assert_eq!(format!("{:.4}", value(&steps["fit"], "drag_coefficient")), "0.5235");
    has(record(&steps["fall"], "2"), &[("rmse", 0.237)], 3e-3);
    assert_eq!(["1", "2"].map(|name| record(&steps["fall"], name)["in_sample"] == true), [true, false]);
    let figure = lab.read("out/figures/fall.displacement.svg");
    assert!(
        ["<polygon", "<polyline", "<circle"].iter().all(|mark| figure.contains(mark))
            && lab.read("out/report.html").contains(&figure)
    );
}

#[test]
#[ignore = "needs the corpus"]
fn heavy_balls_are_seen_to_fix_their_drag_badly() {
    let (lab, sizes) =
        (Lab::new(), std::fs::read_to_string(format!("{ROOT}/../shared/corpus/tracking/ball-sizes.txt")).unwrap());
    let sheets = [
        "Baseball",
        "Blue Basketball",
        "Green Basketball",
        "Bowling Ball",
        "Golf Ball",
        "Tennis Ball",
        "Orange Whiffle Ball",
        "Whiffle Ball 1",
        "Whiffle Ball 2",
    ];
    let keys = [
        "baseball",
        "bluebasketball",
        "greenbasketball",
        "bowlingball",
        "golfball",
        "tennisball",
        "orangewiffle",
        "",
        "",
    ];
    let row = |(sheet, key): (&str, &str)| {
        let size = sizes
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>())
            .find(|cells| cells.first().is_some_and(|name| name.eq_ignore_ascii_case(key)));
        let (mass, area) =
            size.map_or(("1", 41.37), |cells| (cells[1], cells[2].parse::<f64>().unwrap().powi(2) / (4.0 * PI)));
        format!("{sheet},{sheet},{mass},{area}\n")
    };
    lab.write(
        "balls.csv",
        format!("record,ball,mass [oz],area [cm2]\n{}", sheets.into_iter().zip(keys).map(row).collect::<String>()),
    );
    let steps = lab
        .study(&format!(
            "[steps.balls]; kind = 'drag'; files = '$CORPUS/tracking/ball-drops.xls'; table = {sheets:?}; split_by = \
             'Drop #'
        specimens = 'balls.csv'; group_by = 'ball'; fluid_density = '1.2 kg/m3'; gravity = 'along'"
        ))
        .steps();
    has(record(&steps["balls"], "Whiffle Ball 1/2"), &[("drag_coefficient", 0.5003)], 5e-4);
    let golf = &steps["balls"]["groups"][4];
    assert!(
        golf["name"] == "Golf Ball" && part(golf, "drag_coefficient", "high") > 3.0 * value(golf, "drag_coefficient")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn allometry_and_survival_match_published_analyses() {
    let lab = Lab::new();
    let frogs = lab.step(r#"power-law $CORPUS/tracking/frog-bodies.csv --columns "x=SUL [mm]" --columns "y=Mass [g]" --split-by Species --records Bullfrog --at 40mm"#);
    has(&frogs, &[("exponent", 3.00576), ("prediction", 5.98183e-3)], 2e-6);
    let trial = lab.step(r#"slip-times $CORPUS/survival/remission.csv --columns "time=t [s]" --columns slipped=status --columns group=Rx"#);
    has(&trial, &[("log_rank_chi2", 16.79)], 3e-4);
    assert_eq!(["0", "1"].map(|name| value(record(&trial, name), "slip_time")), [23.0, 8.0]);
}

#[test]
#[ignore = "needs the corpus"]
fn all_nist_problems_are_solved_from_both_starts() {
    let (lab, mut solved, mut missed) = (Lab::new(), 0, Vec::new());
    for entry in std::fs::read_dir(format!("{ROOT}/../shared/corpus/nist")).unwrap() {
        let (path, number) = (entry.unwrap().path(), |word: &str| word.parse::<f64>().unwrap());
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text
            .lines()
            .map(str::trim)
            .skip_while(|line| !line.starts_with("log[y] =") && line.split_whitespace().take(2).ne(["y", "="]));
        let formula =
            lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ").replace("log[y]", "ln(y)");
        let formula = formula.trim_end_matches('e').trim_end().trim_end_matches('+');
        let parameters: Vec<Vec<&str>> = text
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>())
            .filter(|words| words.len() == 6 && words[0].starts_with('b') && words[1] == "=")
            .collect();
        lab.write("data.txt", &text[text.rfind("Data:").unwrap()..]);
        for start in [2, 3] {
            let starts: String =
                parameters.iter().map(|words| format!(" --start {}={}", words[0], words[start])).collect();
            let run = lab.run(&format!("curve data.txt --formula \"{formula}\"{starts} --json"));
            let found = serde_json::from_str::<serde_json::Value>(&run.out).unwrap()["steps"]["curve"]["values"].take();
            let is_within = |words: &Vec<&str>, part: &str, column: usize, relative: f64| {
                found[words[0]][part]
                    .as_f64()
                    .is_some_and(|found| (found / number(words[column]) - 1.0).abs() <= relative)
            };
            match parameters.iter().all(|words| {
                is_within(words, "value", 4, 1e-4)
                    && (is_within(words, "std_error", 5, 5e-3) || path.ends_with("Lanczos1.dat"))
            }) {
                true => solved += 1,
                false => missed.push(format!("{} from start {}: {found} {}", path.display(), start - 1, run.err)),
            }
        }
    }
    assert_eq!(solved, 54, "{}", missed.join("\n"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_protocols_are_cut_into_their_phases() {
    let files = [
        ("force/optics11-sphere.txt", "rest load hold unload rest"),
        ("force/bluehill-cyclic.csv", "load unload load unload load unload"),
        ("rheometer/trios-steps.txt", "amplitude-sweep frequency-sweep flow-sweep"),
        ("rheometer/rheoplus-creep.csv", "creep recovery"),
        ("rheometer/rheoplus-relaxation.txt", "hold hold hold hold hold hold"),
        ("rheometer/cement-ladder.xlsx", "steady-shear flow-sweep flow-sweep"),
    ];
    for (file, expected) in files {
        let names: Vec<String> = phases(&format!("$CORPUS/{file}")).into_iter().map(|(name, _)| name).collect();
        assert_eq!(names.join(" "), expected, "{file}");
    }
    let lab = Lab::new();
    let cycles = lab.step("indentation $CORPUS/force/bluehill-cyclic.csv --probe flat --radius 1mm --cycle all");
    all_near(&cycles, "stiffness", &[4712.0, 5164.0, 5165.0], 0.03);
    let columns = "--columns \"time=1 [s]\" --columns \"stress=2 [Pa]\" --columns strain=3";
    lab.fails(&format!("creep $CORPUS/force/ramp-hold-release.csv {columns}"), &["relaxation"]);
    let columns = "--columns \"shear_rate=rate [1/s]\" --columns \"stress=stress [Pa]\"";
    let ladder = lab
        .step(&format!("flow-curve $CORPUS/rheometer/cement-ladder.xlsx --table 1 --model herschel-bulkley {columns}"));
    has(&ladder, &[("yield_stress", 7.54), ("consistency", 1.70), ("power_law_index", 0.670)], 0.01);
}

#[test]
#[ignore = "needs the corpus"]
fn a_marker_file_and_a_force_curve_in_halves_are_read() {
    let lab = Lab::new();
    has(
        &lab.step("track $CORPUS/tracking/opensim-walk.trc --point R.Heel"),
        &[("peak_speed", 3.6996), ("duration", 1.22)],
        0.005,
    );
    let pull = lab.step("pull-off $CORPUS/force/afm-extend-retract.csv");
    all_near(&pull, "peak_force", &[8.968e-7], 0.05);
    has(&pull, &[("work", 1.259e-12)], 0.1);
}
