//! Bouts, their onsets, and records that are cut and aligned on them; derived points, distances and the filter.

use crate::support::*;
use serde_json::Value;
use std::f64::consts::PI;

#[track_caller]
fn within(holder: &Value, name: &str, expected: f64, allowed: f64) {
    assert!((value(holder, name) - expected).abs() < allowed, "{name} is {}, not {expected}", value(holder, name));
}

/// A move that is [`eased`] passes a tenth of its peak speed this far through: asin(√0.1)/π.
const TENTH: f64 = 0.102_416;

/// One second at 500 frames/s, with 5 µm of noise. Line n is at (n − 2) / 500 s.
fn film(lab: &Lab, name: &str, seed: u64, way: impl Fn(f64) -> f64) {
    let mut noise = noise(seed);
    let rows =
        (0..500).map(|row| f64::from(row) / 500.0).map(|time| [time, way(time) + 5e-6 * noise(), 5e-6 * noise()]);
    lab.table(name, "time (s),x (m),y (m)", rows);
}

/// 10 mm in 0.1 s from `start`, at up to 0.2 m/s.
fn dart(start: f64) -> impl Fn(f64) -> f64 {
    move |time| 0.01 * eased((time - start) / 0.1)
}

#[test]
fn the_third_bout_is_cut_out_about_its_peak() {
    let lab = Lab::new();
    let step = lab.step("track $EVENTS/three-bouts.csv --cycle 3 --align peak-speed --out out");
    near(value(&step, "peak_speed"), 0.1875, 0.02);
    within(&step, "onset_time", 2.843, 0.008);
    within(&step, "bout_duration", 0.413, 0.012);
    within(&step, "time_to_peak_speed", 0.207, 0.015);
    within(&step, "time_of_peak_speed", 3.05, 0.015);
    assert!((lab.column("out/tables/track.csv", "time [s]")[0] + 0.207).abs() < 0.02);
    assert!(lab.read("out/figures/track.speed.svg").contains("movement") && only_notes(&step, "method"));
    lab.fails("track $EVENTS/three-bouts.csv --cycle 4", &["only 3 movements"]);
}

#[test]
fn each_bout_is_a_repeat_with_the_peak_that_the_whole_track_gives() {
    let lab = Lab::new();
    for smoother in ["", "--smoother adaptive", "--smoother butterworth --cutoff 20Hz"] {
        let [whole, each] =
            ["", "--cycle all"].map(|cycle| lab.step(&format!("track $EVENTS/three-bouts.csv {smoother} {cycle}")));
        near(value(record(&each, "cycle 1"), "peak_speed"), value(&whole, "peak_speed"), 1e-3);
        near(value(record(&each, "cycle 2"), "peak_speed"), 0.0375, 0.03);
        assert!(
            records(&each).len() == 3 && each["warnings"].as_array().unwrap().iter().all(|own| own["level"] == "note")
        );
    }
    assert_eq!(
        lab.step("track $EVENTS/three-bouts.csv --cycle all --group-by cycle")["groups"].as_array().unwrap().len(),
        3
    );
}

#[test]
fn a_threshold_and_a_pause_of_ones_own_replace_the_defaults() {
    let lab = Lab::new();
    let step = lab.step("track $EVENTS/three-bouts.csv --threshold 0.1m/s");
    has(&step, &[("bout_count", 2.0)], 0.0);
    within(&step, "onset_time", 0.5729, 0.006);
    within(&step, "bout_duration", 0.2542, 0.01);
    has(&lab.step("track $EVENTS/three-bouts.csv --threshold 0.1m/s --min-pause 3s"), &[("bout_count", 1.0)], 0.0);
}

#[test]
fn a_record_with_no_onset_fails_alone() {
    let run =
        Lab::new().run("track $EVENTS/rest.csv $EVENTS/under-way.csv $EVENTS/three-bouts.csv --align onset --json");
    let step = serde_json::from_str::<Value>(&run.out).unwrap()["steps"]["track"].take();
    assert!(run.status == 1 && ["rest", "under-way"].iter().all(|name| record(&step, name)["error"].is_string()));
    within(record(&step, "three-bouts"), "onset_time", 0.535, 0.008);
    has(record(&step, "three-bouts"), &[("bout_count", 3.0)], 0.0);
}

#[test]
fn a_rest_has_no_movement_and_a_noisy_crawl_no_count() {
    let lab = Lab::new();
    film(&lab, "crawl.csv", 1, |time| 1e-3 * time);
    // A resting point that flickers by a pixel, and then darts off by 2 pixels a frame.
    let flicker = |row: u32| f64::from(row % 37 == 5) + 2.0 * (f64::from(row) - 300.0).clamp(0.0, 30.0);
    lab.table("pixels.csv", "frame,x,y", (0..400).map(|row| [f64::from(row), flicker(row), 7.0]));
    assert_eq!(value(&lab.step("track $EVENTS/rest.csv"), "bout_count"), 0.0);
    assert!(is_withheld(&lab.step("track crawl.csv"), "bout_count"));
    assert_eq!(value(&lab.step("track pixels.csv --frame-rate 100Hz --scale 1mm"), "bout_count"), 1.0);
}

#[test]
fn a_turn_is_no_rest_however_fast_it_is_filmed() {
    let lab = Lab::new();
    // Each turn spends 13 frames below a tenth of the peak speed.
    film(&lab, "swing.csv", 2, |time| 0.05 * (PI * ((time - 0.1) / 0.4).clamp(0.0, 2.0)).cos());
    film(&lab, "reach.csv", 2, |time| 0.05 * (eased((time - 0.1) / 0.4) - eased((time - 0.5) / 0.4)));
    let count = |line: &str| value(&lab.step(&format!("track {line}")), "bout_count");
    assert_eq!(["swing.csv", "swing.csv --min-pause 14ms", "reach.csv"].map(count), [1.0, 2.0, 2.0]);
}

#[test]
fn a_fast_flank_belongs_to_its_movement_and_a_slow_one_to_none() {
    let lab = Lab::new();
    for (share, onset) in [(0.3, 0.2 + 0.1 * (1.0f64 / 3.0).sqrt().asin() / PI), (0.07, 0.29 + 0.1 * TENTH)] {
        film(&lab, "wind-up.csv", 3, |time| share * dart(0.2)(time) + dart(0.29)(time));
        let step = lab.step("track wind-up.csv --cycle 1");
        within(&step, "onset_time", onset, 0.002);
        assert_eq!(value(&step, "bout_count"), 1.0);
    }
}

#[test]
fn a_short_gap_is_within_a_movement_and_a_long_one_breaks_it_off() {
    let lab = Lab::new();
    film(&lab, "dart.csv", 4, dart(0.2));
    let [short, long] = ["125..128", "120..132"].map(|lines| lab.step(&format!("track dart.csv --mark {lines}=skip")));
    covers(&short, "bout_duration", 0.1 * (1.0 - 2.0 * TENTH));
    assert!(value(&short, "bout_count") == 1.0 && is_withheld(&long, "bout_duration"));
    assert_eq!(["low", "high"].map(|side| part(&long, "bout_count", side)), [1.0, 2.0]);
}

#[test]
fn a_window_that_the_film_falls_short_of_gives_lower_limits() {
    let lab = Lab::new();
    film(&lab, "late.csv", 5, dart(0.94));
    film(&lab, "early.csv", 5, dart(0.5));
    let path = |line: &str| is_lower_limit(&lab.step(&format!("track {line}")), "path_length");
    let lines = ["late.csv --cycle 1", "late.csv --align onset --range time=0s..80ms"];
    assert_eq!(lines.map(path), [true, true]);
    assert_eq!(
        ["late.csv --align onset --range time=0s..30ms", "early.csv --align onset --range time=-9s..9s"].map(path),
        [false, false]
    );
    lab.fails("track early.csv --align onset --range time=5s..6s", &["count from the event"]);
}

#[test]
fn inspect_shows_the_movements_that_a_step_uses_and_mark_sets_them() {
    let lab = Lab::new();
    let marks = "--mark 300..400=rest --mark 560..700=movement";
    let shown = lab.json(&format!("inspect $EVENTS/three-bouts.csv {marks}")).to_string();
    let step = lab.step(&format!("track $EVENTS/three-bouts.csv {marks} --cycle all"));
    assert_eq!((records(&step).len(), shown.matches("\"phase\":\"movement\"").count()), (2, 2));
    for record in records(&step) {
        let [first, last] = [0, 1].map(|end| &record["used"]["lines"][0][end]);
        assert!(
            shown.contains(&format!("\"first_line\":{first},")) && shown.contains(&format!("\"last_line\":{last},"))
        );
    }
    has(record(&step, "cycle 2"), &[("onset_time", 2.79), ("bout_duration", 0.7)], 1e-9);
    // It needs neither a frame rate nor a scale for that.
    assert!(lab.run("inspect $EVENTS/hop.csv").out.contains("1  movement"));
    lab.fails("track $EVENTS/three-bouts.csv --mark 9..20=load", &["`movement`, `rest`"]);
    lab.fails("indentation $CASES/approach-only.csv --mark 9..20=movement", &["phases of a track"]);
}

#[test]
fn aligned_trials_have_a_mean_curve_over_their_specimens() {
    let lab = Lab::new();
    // The first animal has three trials, which count as one.
    for (index, (name, size)) in
        [("a_1", 1.0), ("a_2", 1.0), ("a_3", 1.0), ("b_1", 2.0), ("c_1", 3.0)].into_iter().enumerate()
    {
        film(&lab, &format!("{name}.csv"), index as u64, |time| size * dart(0.2 + 0.1 * index as f64)(time));
    }
    lab.step("track *.csv --labels {frog}_* --specimen-by frog --align onset --range time=-20ms..100ms --out out");
    let column = |name: &str| lab.column("out/tables/track.mean.csv", name);
    let peak = column("time [s]").iter().position(|time| (time - 0.04).abs() < 1e-6).unwrap();
    near(column("speed [m/s]")[peak], 0.4, 0.01);
    near(column("speed_high [m/s]")[peak], 0.4 + 4.303 * 0.2 / 3f64.sqrt(), 0.01);
    assert!(lab.read("out/report.html").contains("of the onset, and the frames from -20 ms up to 0.1 s were used"));
    assert_eq!(lab.read("out/figures/track.mean-speed.svg").matches("opacity=\"0.5\"").count(), 5);
}

/// A body that darts at 0.2 s, and whose arm opens by 1 rad from 0.25 s, with a slip of its hand.
fn arm(lab: &Lab) {
    let mut noise = noise(6);
    let rows = (0..500).map(|row| {
        let (time, slip) = (f64::from(row) / 500.0, if row == 400 { 0.003 } else { 0.0 });
        let (x, (sine, cosine)) = (dart(0.2)(time), (1.0 + eased((time - 0.25) / 0.1)).sin_cos());
        let places = [x + 0.01, 0.0, x, 0.0, x + 0.01 * cosine + slip, 0.01 * sine].map(|own| own + 5e-6 * noise());
        [time, places[0], places[1], places[2], places[3], places[4], places[5]]
    });
    lab.table("arm.csv", "time (s),hip_x (m),hip_y (m),elbow_x (m),elbow_y (m),hand_x (m),hand_y (m)", rows);
}

#[test]
fn steps_that_name_an_aligned_track_share_its_frames_and_its_clock() {
    let lab = Lab::new();
    arm(&lab);
    lab.study(
        r#"[steps.body]; kind = "track"; files = "arm.csv"; point = "elbow"; align = "onset"; range = { time = ["0 s", "160 ms"] }
        [steps.joint]; kind = "angle"; track = "body"; points = ["hip", "elbow", "hand"]
        [steps.span]; kind = "distance"; track = "body"; points = ["hip", "hand"]
        [steps.own]; kind = "angle"; files = "arm.csv"; points = ["hip", "elbow", "hand"]; align = "onset"
        [steps.shaded]; kind = "track"; files = "arm.csv"; point = "elbow"; stroke = "own"
        [steps.kick]; kind = "thrust"; track = "body"; stroke = "own"; mass = "1 g"; area = "1 cm2"; drag_coefficient = 0"#,
    );
    let steps = lab.steps();
    let lines = |name: &str| &records(&steps[name])[0]["used"]["lines"];
    assert!(lines("body") == lines("joint") && lines("body") == lines("span"));
    // The values are still those of the joint's own movement.
    ["joint", "own"].iter().for_each(|name| within(&steps[name], "onset_time", 0.25 + 0.1 * TENTH, 0.002));
    within(&steps["span"], "time_to_peak", 0.068, 0.004);
    near(value(&steps["span"], "max_distance"), 0.02 * 1f64.sin(), 0.002);
    // The angle's rise, from 0.25 s on the file's clock, is 40 ms after the body's onset.
    within(&steps["kick"], "stroke_start", 0.04, 0.015);
    assert!(lab.read("out/figures/shaded.speed.svg").contains("extension"));
}

#[test]
fn a_derived_point_is_a_weighted_mean_and_has_its_parts_gaps() {
    let lab = Lab::new();
    arm(&lab);
    let step = lab.step(
        "track arm.csv --derive \"centre=3*limb + 2*hand\" --derive \"limb=(hip + elbow)/2\" --point centre --out out",
    );
    let (x, y) = (lab.column("out/tables/track.csv", "x [m]"), lab.column("out/tables/track.csv", "y [m]"));
    near(x[50], 0.3 * 0.01 + 0.4 * 0.01 * 1f64.cos(), 2e-3);
    near(y[450], 0.4 * 0.01 * 2f64.sin(), 2e-3);
    assert!((x[400] - x[450]).abs() < 2e-5 && step.to_string().contains("`hand` makes 1 slip"));
    near(value(&lab.step("distance arm.csv --derive mid=hip+elbow --points mid,hip"), "mean_distance"), 0.005, 1e-3);
    lab.fails("track arm.csv --derive c=hip+hnd --point hip", &["`derive.c`", "`hand`"]);
    lab.fails("track arm.csv --derive c=d --derive d=c --point c", &["no point is named"]);
    lab.fails("track arm.csv --derive hip=hand --point hip", &["already"]);
}

#[test]
fn values_in_body_lengths_take_the_given_length_or_else_the_measured() {
    let lab = Lab::new();
    arm(&lab);
    let measured = lab.step("track arm.csv --point elbow --second-point hip --cycle 1");
    near(value(&measured, "relative_peak_speed"), value(&measured, "peak_speed") / 0.01, 1e-3);
    let given = lab.step("track arm.csv --point elbow --second-point hip --body-length \"20 ± 1 mm\"");
    near(value(&given, "relative_path_length"), 0.5, 0.01);
    near(part(&given, "relative_path_length", "std_error"), 0.025, 0.2);
    // From the hip the hand is 9.6 mm away at first, and 16.8 mm in the end.
    assert!(
        !warns(&measured, "assumption")
            && warns(&lab.step("track arm.csv --point hip --second-point hand --range time=0s..0.5s"), "assumption")
    );
}

#[test]
fn a_gape_is_timed_to_the_start_of_its_plateau() {
    let lab = Lab::new();
    let step = lab.step("distance $EVENTS/gape.csv --points upper,lower");
    has(&step, &[("max_distance", 0.009)], 0.01);
    has(&step, &[("min_distance", 0.001)], 0.05);
    has(&step, &[("peak_rate", 0.375)], 0.03);
    within(&step, "onset_time", 0.0635, 0.002);
    within(&step, "time_to_peak", 0.029, 0.003);
    assert!(is_withheld(
        &lab.step("distance $EVENTS/gape.csv --points upper,lower --range time=0s..0.08s"),
        "time_to_peak"
    ));
    arm(&lab);
    near(value(&lab.step("distance arm.csv --points hip,elbow,hand"), "mean_distance"), 0.02, 1e-3);
    lab.fails("distance arm.csv --points hip", &["two or more"]);
}

#[test]
fn a_wave_at_the_cutoff_keeps_0707_of_its_size() {
    let (lab, line) = (Lab::new(), "track $EVENTS/ten-hertz.csv --smoother butterworth");
    let step = lab.step(&format!("{line} --cutoff 10Hz --out out"));
    let x = lab.column("out/tables/track.csv", "x [m]");
    near(x[152], 0.006728, 0.01);
    near(value(&step, "peak_speed"), 0.4158, 0.015);
    assert!(x[150].abs() < 1e-4 && warns(&step, "smoothing-bias"));
    lab.fails(line, &["`cutoff` is needed"]);
    lab.fails(&format!("{line} --cutoff 50Hz"), &["half the frame rate"]);
    lab.fails("track $EVENTS/ten-hertz.csv --cutoff 10Hz", &["--smoother butterworth"]);
    lab.table("uneven.csv", "time (s),x (m)", (0..50).map(f64::from).map(|row| [row + 0.4 * (row * row).sin(), row]));
    lab.fails("track uneven.csv --smoother butterworth --cutoff 0.1Hz", &["uneven"]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_larva_has_its_authors_six_bouts() {
    let (lab, file) = (Lab::new(), "$CORPUS/events/larva-bouts.csv --frame-rate 300Hz");
    let centre = "--derive centre=swim_bladder+R_eye_top+R_eye_bottom+L_eye_top+L_eye_bottom --point centre";
    let step = lab.step(&format!("track {file} {centre} --scale 0.06mm --smoother quadratic --cycle all"));
    assert_eq!(records(&step).len(), 6);
    for (bout, onset) in records(&step).iter().zip([0.7933, 2.09, 2.79, 3.1067, 4.1433, 4.96]) {
        within(bout, "onset_time", onset, 0.025);
        assert!((0.11..0.3).contains(&value(bout, "bout_duration")));
    }
    near(value(record(&step, "cycle 4"), "peak_speed"), 0.113, 0.08);
    assert!(value(record(&step, "cycle 5"), "peak_speed") < 0.009);
    let tail = lab.step(&format!("angle {file} --points swim_bladder,tail_4,tail_9 --signed"));
    within(&tail, "onset_time", 0.809, 0.02);
    assert!(value(&tail, "bout_count") == 6.0 && (0.1..0.2).contains(&value(&tail, "bout_duration")));
}

/// The tail's bend, worked out from the file's positions with no smoother, has these extremes in each bout.
#[test]
#[ignore = "needs the corpus"]
fn a_real_tails_short_bouts_are_not_smoothed_away_as_noise() {
    let (lab, file) = (Lab::new(), "$CORPUS/events/larva-bouts.csv --frame-rate 300Hz");
    let step = lab.step(&format!("angle {file} --points swim_bladder,tail_4,tail_9 --cycle all"));
    assert_eq!(records(&step).len(), 6);
    let extremes = [[-71.0, 9.0], [-15.0, 27.0], [-42.0, 31.0], [-65.0, 157.0], [-33.0, 20.0], [-29.0, 26.0]];
    for (bout, [least, most]) in records(&step).iter().zip(extremes) {
        // The fourth beats in six frames, which seven points blunt by a fifth.
        near(value(bout, "angle_range").to_degrees(), most - least, if most > 100.0 { 0.25 } else { 0.12 });
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_escapes_are_timed_from_their_onsets() {
    let (lab, larva) = (Lab::new(), "--point S2 --frame-rate 1000Hz --scale 45px/mm --smoother quadratic");
    let window = "--align onset --range time=0s..60ms --body-length 4.13mm --out out";
    let step = lab.step(&format!("track $CORPUS/tracking/deeplabcut-larva.csv {larva} {window}"));
    within(&step, "onset_time", 0.022, 0.003);
    near(value(&step, "relative_path_length"), 2.755, 0.05);
    near(value(&step, "relative_peak_speed"), 56.1, 0.02);
    let times = lab.column("out/tables/track.csv", "time [s]");
    assert_eq!([times[0], times[times.len() - 1]], [0.0, 0.06]);
    let all = lab.step(&format!("track $CORPUS/tracking/larvae/*/*.csv {larva}"));
    assert!(records(&all).iter().all(|own| {
        own["values"]["bout_count"]
            .get("low")
            .filter(|low| low.is_number())
            .unwrap_or(&own["values"]["bout_count"]["value"])
            == 1.0
    }));

    let centre = "--derive centre=3*p4+5*p8+2*p13 --point centre --smoother quadratic --body-length 103.9mm";
    let fish = lab.step(&format!("track $CORPUS/events/fish-c-start.csv {centre}"));
    within(&fish, "onset_time", 0.0141, 0.002);
    has(
        &fish,
        &[("bout_count", 1.0), ("peak_speed", 1.474), ("relative_peak_speed", 14.19), ("path_length", 0.0649)],
        0.02,
    );
    assert!(is_withheld(&fish, "bout_duration"));
}

#[test]
fn a_movement_that_lies_in_a_gap_is_not_passed_over_in_silence() {
    let lab = Lab::new();
    film(&lab, "two.csv", 7, |time| dart(0.2)(time) + dart(0.6)(time));
    let step = lab.step("track two.csv --mark 95..160=skip --align onset");
    assert_eq!(["low", "high"].map(|side| part(&step, "bout_count", side)), [1.0, 2.0]);
    assert!(step.to_string().contains("a gap hides a movement"));
    let halves = lab.step("track two.csv --mark 120..132=skip --cycle all");
    assert!(
        is_lower_limit(record(&halves, "cycle 1"), "peak_speed")
            && is_withheld(record(&halves, "cycle 1"), "time_to_peak_speed")
    );
}

#[test]
fn an_extreme_at_the_edge_of_a_gap_is_a_limit() {
    let (lab, gape) = (Lab::new(), "distance $EVENTS/gape.csv --points upper,lower");
    assert!(is_lower_limit(&lab.step(&format!("{gape} --mark 85..165=skip")), "max_distance"));
    assert!(!is_lower_limit(&lab.step(&format!("{gape} --mark 110..130=skip")), "max_distance"));
    within(&lab.step(&format!("{gape} --cycle 1")), "time_to_peak", 0.029, 0.003);
}

#[test]
fn fast_film_shows_its_movements_through_a_wider_window_and_its_pixels_add_no_length() {
    let lab = Lab::new();
    let pixels = |time: f64| [0.8, 0.6].map(|share| (2e4 * share * dart(0.1)(time)).round());
    lab.table(
        "fast.csv",
        "frame,x,y",
        (0..6000).map(f64::from).map(|row| [row, pixels(row / 2e4)[0], pixels(row / 2e4)[1]]),
    );
    let line = "track fast.csv --frame-rate 20kHz --scale 20px/mm";
    let plain = lab.step(line);
    near(value(&plain, "path_length"), 0.01, 0.01);
    assert!(is_withheld(&plain, "bout_count") && warns(&lab.step(&format!("{line} --threshold 0.1m/s")), "assumption"));
    let wide = lab.step(&format!("{line} --window 101"));
    // At a tenth of its peak it takes 2.5 ms to cross a pixel.
    within(&wide, "onset_time", 0.1 + 0.1 * TENTH, 0.0025);
    covers(&wide, "onset_time", 0.1 + 0.1 * TENTH);
    assert_eq!(value(&wide, "bout_count"), 1.0);
}

#[test]
fn a_mean_curve_has_its_few_records_gaps_and_opposite_directions_have_none() {
    let lab = Lab::new();
    for (name, side) in [("left.csv", 0.001), ("right.csv", -0.001)] {
        let rows = (0..200)
            .map(|row| f64::from(row) / 500.0)
            .map(|time| [time, 0.0, 0.0, -0.02, side * (1.0 + eased(10.0 * time - 1.0))]);
        lab.table(name, "time (s),a_x (m),a_y (m),b_x (m),b_y (m)", rows);
    }
    assert!(is_withheld(&lab.step("angle left.csv right.csv --points a,b --align onset"), "mean_angle"));
    lab.write("marks.txt", "file,mark\nleft,70..80=skip\n");
    lab.step("distance left.csv right.csv --points a,b --align onset --specimens marks.txt --out out");
    assert_eq!(
        lab.column("out/tables/distance.mean.csv", "distance [m]").iter().filter(|own| own.is_nan()).count() / 5,
        2
    );
}
