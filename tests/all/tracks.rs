//! Tracks as animals move: slips of the tracker, curved paths, joint angles, and peaks that can be trusted.

use crate::support::*;
use serde_json::Value;
use std::f64::consts::{PI, TAU};

const LARVA: &str = "--frame-rate 1000Hz --scale 45px/mm";
const BALL: &str = "--mass 2.7g --area 12.57cm2 --fluid-density 1.2kg/m3";
const FROG: &str = "--mass 0.6g --area 5cm2";
const TABLE: &str = "$CASES/ball-off-a-table.csv --frame-rate 60Hz --scale 250px/m";
const KICKS: &str = "$CASES/frog-kicks.csv --frame-rate 250Hz";

#[track_caller]
fn holds(holder: &Value, name: &str, truth: f64) {
    let (low, high) = (part(holder, name, "low"), part(holder, name, "high"));
    assert!((low..=high).contains(&truth), "{name}: {truth} is not within {low} to {high}");
}

fn is_quiet(step: &Value) -> bool {
    step["warnings"].as_array().unwrap().iter().all(|warning| warning["level"] == "note")
}

#[test]
fn a_trackers_slips_and_leaps_set_no_peak_but_a_strike_does() {
    let lab = Lab::new();
    let slips = lab.step(&format!("track $CASES/tracker-slips.csv {LARVA} --smoother quadratic"));
    has(&slips, &[("peak_speed", 0.22897), ("peak_acceleration", 11.489), ("time_of_peak_speed", 0.05)], 0.025);
    let kept = lab.step(&format!("track $CASES/tracker-slips.csv {LARVA} --smoother quadratic --jumps keep"));
    has(&kept, &[("peak_speed", 1.7897)], 0.001);
    let lost = lab.step(&format!("track $CASES/tracker-lost.csv {LARVA} --smoother quadratic"));
    has(&lost, &[("peak_speed", 0.22897), ("path_length", 0.010216), ("distance", 0.010216)], 0.02);
    assert!(warns(&slips, "outliers") && [kept, lost].iter().all(|step| really_warns(step, "outliers")));
    let strike = lab.step("track $CASES/real-strike.csv --smoother quadratic");
    has(&strike, &[("peak_speed", 4.4725)], 0.001);
    assert!(!warns(&strike, "outliers") && !warns(&strike, "rows-dropped"));
}

#[test]
fn a_fit_leaves_out_what_the_tracker_leapt_to() {
    let (lab, mut noise) = (Lab::new(), noise(1));
    let rate = 0.5 * 998.2 * 5e-4 * 0.2 / 6e-4;
    let place = |time: f64| if time < 0.2 { (1.0 + 0.3 * rate * time).ln() / rate } else { -0.05 };
    lab.table(
        "lost.csv",
        "t (s),x (m)",
        (0..300).map(|frame| f64::from(frame) / 500.0).map(|time| [time, place(time) + 1e-5 * noise()]),
    );
    let step = lab.step(&format!("drag lost.csv {FROG}"));
    has(&step, &[("drag_coefficient", 0.2)], 0.01);
    assert!(warns(&step, "outliers") && !warns(&step, "poor-fit"));
}

#[test]
fn a_path_has_its_length_whether_fast_slow_or_at_rest() {
    let (lab, mut noise) = (Lab::new(), noise(2));
    let arc = lab.step("track $CASES/three-quarter-circle.csv");
    has(&arc, &[("path_length", 0.1909), ("mean_path_speed", 0.063632), ("straightness", 0.30011)], 0.01);
    holds(&arc, "time_of_peak_speed", 1.8);
    has(&lab.step("track $CASES/mostly-at-rest.csv --frame-rate 30Hz"), &[("path_length", 0.053174)], 0.1);
    // Each step is a tenth of the noise.
    let circle = (0..3000).map(f64::from).map(|frame| {
        let (sine, cosine) = (frame / 500.0).sin_cos();
        [frame, 50.0 * cosine + noise(), 50.0 * sine + noise()]
    });
    lab.table("slow.csv", "t (s),x (mm),y (mm)", circle);
    let slow = lab.step("track slow.csv");
    has(&slow, &[("path_length", 0.3)], 0.04);
    holds(&slow, "path_length", 0.3);
}

#[test]
fn a_flattened_peak_is_said_and_the_adaptive_smoother_keeps_it() {
    let lab = Lab::new();
    let blunt = lab.step("track $CASES/fast-beat.csv --smoother quadratic");
    has(&blunt, &[("peak_speed", 0.222)], 0.01);
    assert!(really_warns(&blunt, "smoothing-bias") && part(&blunt, "peak_speed", "high") > 0.39);
    has(&lab.step("track $CASES/fast-beat.csv --smoother adaptive"), &[("peak_speed", 0.41469)], 0.08);
}

#[test]
fn a_peak_that_an_end_of_the_track_makes_is_said() {
    let (lab, mut noise) = (Lab::new(), noise(3));
    let times = || (0..61).map(|frame| f64::from(frame) / 200.0);
    lab.table(
        "beat.csv",
        "t (s),x (mm)",
        times().map(|time| [time, 3.0 * (TAU * 10.0 * time).sin() + 0.003 * noise()]),
    );
    has(&lab.step("track beat.csv"), &[("peak_speed", 0.03 * TAU)], 0.02);
    let beat = lab.step("track beat.csv --smoother quadratic");
    assert!(really_warns(&beat, "noisy-peak") && value(&beat, "peak_speed") > 1.1 * 0.03 * TAU);
    holds(&beat, "peak_speed", 0.03 * TAU);
    lab.table("fall.csv", "t (s),x (m)", times().map(|time| [time, 4.9 * time * time + 2e-6 * noise()]));
    assert!(is_quiet(&lab.step("track fall.csv")));
}

#[test]
fn each_point_gets_a_record_and_can_be_a_group() {
    let lab = Lab::new();
    let all = lab.step(&format!("track {KICKS} --scale 10px/mm --point all"));
    for (point, speed) in [("hip", 0.18004), ("knee", 0.21827), ("ankle", 0.26153)] {
        has(record(&all, point), &[("peak_speed", speed)], 0.001);
    }
    for list in ["--point hip --point ankle", "--point hip,ankle"] {
        let two = lab.step(&format!("track {KICKS} --scale 10px/mm {list} --group-by point"));
        all_near(&two, "peak_speed", &[0.18004, 0.26153], 0.001);
        assert_eq!(two["groups"][1]["name"], "ankle");
    }
    assert_eq!(lab.step(&format!("track {KICKS} --scale 10px/mm --point hip"))["options"]["point"]["value"], "hip");
}

#[test]
fn a_joint_has_its_angle_and_its_beat_without_a_scale() {
    let lab = Lab::new();
    let knee = lab.step(&format!("angle {KICKS} --points hip --points knee --points ankle --out out"));
    let (least, most) = (45f64.to_radians(), 155f64.to_radians());
    let expected = [("min_angle", least), ("max_angle", most), ("angle_range", most - least), ("mean_angle", 1.7444)];
    has(&knee, &expected, 0.02);
    has(&knee, &[("frequency", 3.0), ("amplitude", 0.5 * (most - least)), ("peak_angular_speed", 18.094)], 0.03);
    assert_eq!(lab.column("out/tables/angle.csv", "angular_acceleration [rad/s^2]").len(), 260);
    let blocks = lab.step("angle $CASES/kinovea-leg.txt --points hanche,genou,cheville");
    has(&blocks, &[("min_angle", 1.3637), ("max_angle", 2.4287)], 0.01);
    lab.fails(&format!("angle {KICKS} --points hip"), &["two or three different points"]);
    lab.fails(&format!("angle {KICKS} --points hip,kneee,ankle"), &["kneee", "knee"]);
}

#[test]
fn a_heading_does_not_wrap_and_half_a_cycle_has_no_frequency() {
    let turn = Lab::new().step("angle $CASES/turning-heading.csv --points vent,snout --frame-rate 500Hz");
    has(&turn, &[("min_angle", 2.0944), ("max_angle", 5.5851)], 0.01);
    has(&turn, &[("peak_angular_speed", 27.692)], 0.03);
    assert!(turn["values"]["frequency"]["value"].is_null());
}

#[test]
fn a_body_that_bends_both_ways_needs_a_signed_angle() {
    let (lab, mut noise) = (Lab::new(), noise(4));
    let frames = (0..200).map(|frame| f64::from(frame) / 500.0).map(|time| {
        let (sine, cosine) = (0.2 + 0.8 * (TAU * 12.0 * time).sin()).sin_cos();
        [time, -100.0, 0.0, 0.0, 0.0, 100.0 * cosine + 0.2 * noise(), 100.0 * sine + 0.2 * noise()]
    });
    lab.table("fish.csv", "t (s),head_x,head_y,mid_x,mid_y,tail_x,tail_y", frames);
    assert!(lab.run("angle fish.csv --points head,mid,tail --signed=false").err.contains("`signed`"));
    has(&lab.step("angle fish.csv --points head,mid,tail"), &[("min_angle", -0.6), ("frequency", 12.0)], 0.02);
    let signed = lab.step("angle fish.csv --points head,mid,tail --signed --smoother adaptive");
    has(&signed, &[("min_angle", -0.6), ("max_angle", 1.0), ("frequency", 12.0), ("amplitude", 0.8)], 0.01);
    assert!(is_quiet(&signed));
}

#[test]
fn strokes_follow_the_knee_and_not_the_speed() {
    let lab = Lab::new();
    let file = "files = '$CASES/frog-kicks.csv'; frame_rate = '250 Hz'";
    lab.study(&format!(
        "[steps.kick]; kind = 'thrust'; {file}; point = 'hip'; scale = '10 px/mm'; mass = '0.6 g'; area = '5 cm2'; \
         drag_coefficient = 0.2; stroke = 'knee'; [steps.knee]; kind = 'angle'; {file}; points = ['hip', 'knee', 'ankle']"
    ));
    assert_eq!(lab.run("check study.toml").status, 0);
    let kick = &lab.steps()["kick"];
    all_near(kick, "mean_thrust", &[1.0109e-3; 3], 0.06);
    for (stroke, start) in records(kick).iter().zip([0.1, 0.4333, 0.7667]) {
        let ends = [value(stroke, "stroke_start"), value(stroke, "stroke_end") - 1.0 / 6.0];
        assert!(ends.iter().all(|time| (time - start).abs() < 0.01), "{ends:?}");
    }
}

#[test]
fn drag_is_fitted_to_a_throw_and_along_a_curved_coast() {
    let lab = Lab::new();
    for (line, expected) in [
        (format!("$CASES/thrown-ball.csv {BALL} --gravity -y"), 0.4989),
        (format!("{TABLE} {BALL} --gravity +y"), 0.4979),
        (format!("$CASES/curved-coast.csv {FROG}"), 0.1999),
    ] {
        let step = lab.step(&format!("drag {line}"));
        has(&step, &[("drag_coefficient", expected)], 0.005);
        assert!(is_quiet(&step), "{line}");
    }
    assert!(lab.run(&format!("drag {TABLE} {BALL} --gravity along")).err.contains("towards \"+y\""));
    assert!(lab.run(&format!("drag $CASES/thrown-ball.csv {BALL} --gravity against")).err.contains("towards \"-y\""));
    lab.fails(&format!("drag {TABLE} {BALL} --gravity -z"), &["has no z"]);
}

#[test]
fn a_throw_is_not_taken_for_a_weightless_turn() {
    let lab = Lab::new();
    lab.fails(&format!("drag $CASES/thrown-ball.csv {BALL}"), &["as under gravity", "-y"]);
    lab.fails(&format!("drag {TABLE} {BALL}"), &["as under gravity", "+y"]);
    assert_eq!(lab.run(&format!("drag $CASES/thrown-ball.csv {BALL} --gravity none")).status, 0);
}

#[test]
fn a_throw_has_its_range_and_height() {
    let (lab, launch) = (Lab::new(), "--gravity -y --initial-speed 8m/s --launch-angle 50deg");
    for duration in ["--duration 1.5s", "--duration 500s", ""] {
        let throw = lab.step(&format!("trajectory {BALL} --drag-coefficient 0.5 {launch} {duration}"));
        has(&throw, &[("range", 3.8574), ("peak_height", 1.411)], 2e-4);
    }
    let (vacuum, angle) = (lab.step(&format!("trajectory {BALL} --drag-coefficient 0 {launch}")), PI * 50.0 / 180.0);
    let expected =
        [("range", 64.0 * (2.0 * angle).sin() / 9.80665), ("peak_height", 32.0 * angle.sin().powi(2) / 9.80665)];
    has(&vacuum, &expected, 1e-4);
    lab.fails(
        &format!("trajectory {BALL} --drag-coefficient 0.5 --initial-speed 8m/s --launch-angle 50deg"),
        &["\"-y\""],
    );
}

#[test]
fn the_drag_of_one_throw_predicts_every_coordinate_of_another() {
    let lab = Lab::new();
    lab.study(
        "[steps.law]; kind = 'drag'; files = '$CASES/ball-off-a-table.csv'; frame_rate = '60 Hz'; scale = '250 px/m'; \
         mass = '2.7 g'; area = '12.57 cm2'; fluid_density = '1.2 kg/m3'; gravity = '+y'; \
         [steps.throw]; kind = 'track'; files = '$CASES/thrown-ball.csv'; \
         [steps.next]; kind = 'trajectory'; drag = 'law'; gravity = '-y'; measured = 'throw'",
    );
    let next = &lab.steps()["next"];
    has(next, &[("range", 3.8574), ("peak_height", 1.411), ("distance_ratio", 1.0)], 0.01);
    assert!(["rmse", "x_rmse", "y_rmse"].iter().all(|name| value(next, name) < 4e-3));
}

#[test]
fn a_turn_at_steady_speed_takes_only_the_drag() {
    let (lab, turn) =
        (Lab::new(), format!("thrust $CASES/steady-turn.csv {FROG} --drag-coefficient 0.2 --stroke 0.1s..0.9s"));
    let step = lab.step(&turn);
    has(&step, &[("mean_thrust", 1.9964e-3)], 0.005);
    has(&step, &[("peak_lateral_force", 4e-4)], 0.08);
    holds(&step, "peak_lateral_force", 4e-4);
    assert!(is_quiet(&step) && lab.run(&format!("{turn} --axis x")).err.contains("off `axis`"));
}

#[test]
fn a_thrown_ball_has_no_thrust() {
    let step = Lab::new().step(&format!(
        "thrust $CASES/thrown-ball.csv {BALL} --drag-coefficient 0.5 --gravity -y --stroke 0.1s..0.9s --smoother adaptive"
    ));
    // Its weight is 26 mN.
    assert!(value(&step, "mean_thrust").abs() < 3e-4 && value(&step, "peak_lateral_force") < 2e-3);
}

#[test]
#[ignore = "needs the corpus"]
fn real_knees_throws_and_wiggles() {
    let lab = Lab::new();
    let knee = lab.step("angle $CORPUS/tracking/opensim-walk.trc --points R.GTR,R.Knee,R.Ankle");
    has(&knee, &[("min_angle", 2.0483), ("max_angle", 3.1374), ("peak_angular_speed", 6.6168)], 0.001);
    assert!(knee["values"]["frequency"]["value"].is_null(), "one stride is no beat");
    let throw = lab.step(
        "drag $CORPUS/tracking/basketball-throw.csv --frame-rate 60Hz --scale 194.75px/m --range time=0.01s..1.275s \
         --mass 0.5kg --area 444cm2 --fluid-density 1.225kg/m3 --gravity -y",
    );
    has(&throw, &[("drag_coefficient", 0.80246)], 0.005);
    // It beats on the spot, a few pixels to each side. SciPy's parabola has steps that sum to 7.73 mm, with their noise.
    let wiggle = lab.step(&format!("track $CORPUS/tracking/larvae/*/AF04_01133.csv --point S2 {LARVA}"));
    has(&wiggle, &[("path_length", 7.73e-3)], 0.2);
    // Its last frame before a gap is off, and must not set the peak.
    let edge = lab.step(&format!("track $CORPUS/tracking/larvae/*/UA02*.csv --point S2 {LARVA} --smoother adaptive"));
    assert!(value(&edge, "peak_acceleration") < 250.0);
}

#[test]
fn a_bend_does_not_slip_by_a_turn_across_a_gap_and_a_fold_is_seen_in_space() {
    let lab = Lab::new();
    // It curls to 150°, is lost, and is found again at −100°.
    let bend = |frame: i32| f64::from(if frame < 40 { 5 * frame } else { 2 * frame - 200 }).to_radians();
    let rows = (0..=30)
        .chain(50..100)
        .map(|frame| [f64::from(frame) / 100.0, 0.0, 0.0, 1.0, 0.0, 1.0 + bend(frame).cos(), bend(frame).sin()]);
    lab.table("curl.csv", "time (s),hip_x,hip_y,knee_x,knee_y,toe_x,toe_y", rows);
    let curl = lab.step("angle curl.csv --points hip,knee,toe --signed --jumps keep");
    has(&curl, &[("min_angle", -100f64.to_radians()), ("max_angle", 150f64.to_radians())], 1e-6);

    let swing = |least: f64| {
        let rows = (0..200).map(|frame| {
            let (time, bend) = (f64::from(frame) / 100.0, least + 0.5 + 0.5 * (f64::from(frame) / 8.0).sin());
            [time, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0 + bend.cos(), 0.6 * bend.sin(), 0.8 * bend.sin()]
        });
        lab.table("knee.csv", "time (s),hip_x,hip_y,hip_z,knee_x,knee_y,knee_z,toe_x,toe_y,toe_z", rows)
            .step("angle knee.csv --points hip,knee,toe")
    };
    assert!(warns(&swing(-0.3), "assumption") && !warns(&swing(0.1), "assumption"));
}

#[test]
fn an_exactly_steady_run_has_no_flattened_peak() {
    let lab = Lab::new();
    lab.table("run.csv", "time (s),x (mm)", (0..200).map(f64::from).map(|row| [0.01 * row, 0.37 * row]));
    assert!(!really_warns(&lab.step("track run.csv"), "smoothing-bias"));
}
