//! Take-off, flight and push: of simulated hops, whose answers are closed forms, and of a person on a force plate.

use crate::support::*;

const GRAVITY: f64 = 9.80665;
const HOP: &str = "$EVENTS/hop.csv --frame-rate 1000Hz --scale 4px/mm";

/// A steady push of 50 ms from `start` to 1 m/s across and `up` upwards, and a flight that stops dead at the height `ground`.
fn hop(time: f64, start: f64, up: f64, ground: f64) -> [f64; 2] {
    let pushed = (time - start).clamp(0.0, 0.05);
    let landing = (up + (up * up + 2.0 * GRAVITY * (0.025 * up - ground)).sqrt()) / GRAVITY;
    let flown = (time - start - 0.05).clamp(0.0, landing);
    [10.0 * pushed * pushed + flown, up * (10.0 * pushed * pushed + flown) - 0.5 * GRAVITY * flown * flown]
}

fn film(lab: &Lab, (rate, seconds): (f64, f64), size: f64, place: impl Fn(f64) -> [f64; 2]) {
    let mut noise = noise(1);
    let times = (0..(rate * seconds) as u32).map(|row| f64::from(row) / rate);
    lab.table(
        "hop.csv",
        "time (s),x (m),y (m)",
        times.map(|time| [time, place(time)[0] + size * noise(), place(time)[1] + size * noise()]),
    );
}

#[test]
fn a_frogs_hop_has_the_values_that_it_was_made_with() {
    let lab = Lab::new();
    let step = lab.step(&format!("jump {HOP} --gravity +y --mass 20g --body-length 60mm --out out"));
    has(&step, &[("takeoff_speed", 1.781), ("relative_takeoff_speed", 29.69)], 0.015);
    has(&step, &[("takeoff_angle", 0.9815)], 0.02);
    has(&step, &[("takeoff_time", 0.16), ("flight_time", 0.302), ("range", 0.299), ("peak_height", 0.1118)], 0.025);
    has(&step, &[("push_duration", 0.0507), ("peak_force", 0.98), ("peak_power", 1.579)], 0.1);
    has(&step, &[("measured_gravity", 9.807)], 0.005);
    [("takeoff_speed", 1.7814), ("peak_force", 0.98), ("peak_power", 1.579)]
        .iter()
        .for_each(|(name, truth)| covers(&step, name, *truth));
    assert!(
        part(&step, "takeoff_speed", "high") - part(&step, "takeoff_speed", "low") < 0.15 && !warns(&step, "conflict")
    );
    assert!(
        ["path", "velocity", "force"]
            .iter()
            .all(|name| lab.read(&format!("out/figures/jump.{name}.svg")).contains("push"))
    );
}

#[test]
fn a_wrong_frame_rate_shows_in_gravity_and_is_not_rescaled() {
    let step = Lab::new().step("jump $EVENTS/hop.csv --frame-rate 500Hz --scale 4px/mm --gravity +y");
    has(&step, &[("measured_gravity", 2.452), ("takeoff_speed", 0.8907)], 0.01);
    assert!(
        warns(&step, "conflict") && ["of 1 px/mm", "of 1000 Hz"].iter().all(|mend| step.to_string().contains(mend))
    );
}

#[test]
fn a_wrong_gravity_is_refused_with_the_right_one() {
    for way in ["-y", "-x"] {
        Lab::new().fails(&format!("jump {HOP} --gravity {way}"), &["`gravity`", "--gravity +y"]);
    }
    Lab::new().fails("jump $EVENTS/rest.csv --gravity -y", &["no jump was found with `gravity`"]);
}

#[test]
fn drag_bends_an_insects_flight_and_its_push_gives_no_force() {
    let step = Lab::new().step("jump $EVENTS/insect.csv --frame-rate 2000Hz --scale 3px/mm --gravity +y --mass 5mg");
    assert!((value(&step, "takeoff_time") - 0.007).abs() < 0.002);
    has(&step, &[("takeoff_speed", 2.332), ("measured_gravity", 9.807)], 0.055);
    has(&step, &[("takeoff_angle", 1.03), ("peak_height", 0.0935), ("range", 0.152)], 0.03);
    has(&step, &[("flight_time", 0.2748)], 0.02);
    assert!(["peak_force", "peak_power", "push_duration"].iter().all(|name| is_withheld(&step, name)));
}

#[test]
fn a_track_is_timed_from_its_take_off() {
    let lab = Lab::new();
    let step = lab.step(&format!("track {HOP} --gravity +y --align take-off --range time=0s..0.1s --out out"));
    has(&step, &[("path_length", 0.1415), ("duration", 0.1)], 0.015);
    assert_eq!(lab.column("out/tables/track.csv", "time [s]")[0], 0.0);
    lab.fails(&format!("track {HOP} --align take-off"), &["`gravity` is needed"]);
}

#[test]
fn what_was_not_filmed_has_no_value() {
    let lab = Lab::new();
    let lacking = |range: &str| {
        let step = lab.step(&format!("jump {HOP} --gravity +y --mass 20g --range time={range}"));
        ["takeoff_speed", "push_duration", "peak_height", "measured_gravity", "flight_time"]
            .map(|name| is_withheld(&step, name))
    };
    assert_eq!(lacking("0s..0.2s"), [false, false, true, true, true]);
    assert_eq!(lacking("0s..0.42s"), [false, false, false, false, true]);
    assert_eq!(lacking("0.125s..9s"), [false, true, false, false, false]);
    assert_eq!(lacking("0.17s..9s"), [true, true, true, false, true]);
}

#[test]
fn a_landing_on_the_same_level_ends_the_flight_and_one_on_a_ledge_does_not() {
    let lab = Lab::new();
    film(&lab, (500.0, 0.8), 5e-5, |time| hop(time, 0.1, 2.0, 0.05));
    has(&lab.step("jump hop.csv --gravity -y"), &[("flight_time", 4.0 / GRAVITY), ("range", 4.0 / GRAVITY)], 0.015);
    film(&lab, (500.0, 0.8), 5e-5, |time| hop(time, 0.1, 2.0, 0.15));
    let ledge = lab.step("jump hop.csv --gravity -y");
    has(&ledge, &[("peak_height", 2.0 / GRAVITY), ("measured_gravity", GRAVITY)], 0.03);
    assert!(is_withheld(&ledge, "flight_time") && is_withheld(&ledge, "range"));
}

#[test]
fn each_jump_is_a_record_and_standing_up_is_none() {
    let lab = Lab::new();
    film(&lab, (500.0, 3.0), 5e-5, |time| {
        let ([x, y], [more, higher]) = (hop(time, 0.1, 2.0, 0.0), hop(time, 2.0, 1.5, 0.0));
        // In between it stands up by 0.2 m at up to 1 m/s, and at once sinks back.
        [x + more, y + higher + 0.2 * (eased((time - 0.9) / 0.4) - eased((time - 1.3) / 0.4))]
    });
    let step = lab.step("jump hop.csv --gravity -y --cycle all --align take-off --out out");
    assert_eq!(records(&step).len(), 2);
    covers(record(&step, "cycle 1"), "takeoff_speed", 5f64.sqrt());
    covers(record(&step, "cycle 2"), "takeoff_speed", 3.25f64.sqrt());
    assert!(lab.path("out/figures/jump.mean-upward-velocity.svg").exists());
    has(&lab.step("jump hop.csv --gravity -y --mark 2..400=rest"), &[("takeoff_time", 2.05)], 0.002);
    lab.fails("jump hop.csv --gravity -y --cycle 3", &["only 2 jumps"]);
}

#[test]
fn a_jump_that_is_filmed_too_fast_for_seven_points_is_still_found() {
    let lab = Lab::new();
    film(&lab, (5000.0, 0.6), 5e-4, |time| hop(time, 0.1, 2.0, -0.1));
    let step = lab.step("jump hop.csv --gravity -y");
    has(&step, &[("takeoff_speed", 5f64.sqrt()), ("measured_gravity", GRAVITY)], 0.04);
    covers(&step, "takeoff_speed", 5f64.sqrt());
}

#[test]
#[ignore = "needs the corpus"]
fn a_persons_jump_agrees_with_the_force_plate_and_the_crouch_is_no_flight() {
    let (lab, file) = (Lab::new(), "$CORPUS/events/jump-centre-of-mass.csv");
    let step = lab.step(&format!("jump {file} --gravity -y --mass 64.07kg --cycle all"));
    let plate = [
        ("takeoff_time", 0.9067),
        ("takeoff_speed", 2.149),
        ("peak_height", 0.2376),
        ("flight_time", 0.443),
        ("push_duration", 0.268),
        ("peak_force", 1422.0),
        ("peak_power", 2406.0),
        ("measured_gravity", 9.72),
    ];
    has(&step, &plate, 0.02);
    plate.iter().for_each(|(name, truth)| covers(&step, name, *truth));
    assert!(records(&step).len() == 1 && !warns(&step, "conflict"));
    lab.fails(&format!("jump {file} --gravity +y"), &["--gravity -y"]);
    // The crouch, the jump and the landing are one movement.
    has(&lab.step(&format!("track {file}")), &[("bout_count", 1.0)], 0.0);

    let ball = lab.step("jump $CORPUS/tracking/tracker-ball-toss.txt --scale 1m --gravity -y");
    has(&ball, &[("measured_gravity", 9.86)], 0.02);
    assert!(is_withheld(&ball, "takeoff_speed") && !warns(&ball, "conflict"));
}

#[test]
fn a_push_that_is_not_seen_to_end_gives_no_take_off() {
    for seed in 0..10 {
        let (lab, mut noise) = (Lab::new(), noise(seed));
        let rows = (0..290)
            .map(|row| f64::from(row) / 2000.0)
            .map(|time| [time, hop(time, 0.1, 2.0, 0.0)[1] + 2e-4 * noise()]);
        let run = lab.table("push.csv", "time (s),y (m)", rows).run("jump push.csv --gravity -y --json");
        let step = serde_json::from_str::<serde_json::Value>(&run.out).unwrap()["steps"]["jump"].take();
        assert!(step["values"]["takeoff_speed"]["value"].is_null(), "seed {seed}");
    }
}

#[test]
fn whole_pixels_and_slow_film_keep_the_flight() {
    let lab = Lab::new();
    for rate in [60.0, 10_000.0] {
        film(&lab, (rate, 0.7), 0.0, |time| hop(time, 0.1, 2.0, 0.05).map(|own| (1e3 * own).round() / 1e3));
        let step = lab.step("jump hop.csv --gravity -y");
        covers(&step, "flight_time", 4.0 / GRAVITY);
        has(&step, &[("measured_gravity", GRAVITY)], 0.02);
    }
}

#[test]
fn a_tracks_cycle_counts_movements_and_its_take_off_picks_one() {
    let lab = Lab::new();
    film(&lab, (500.0, 2.4), 5e-5, |time| {
        let ([x, y], [more, higher]) = (hop(time, 0.6, 2.0, 0.0), hop(time, 1.6, 1.5, 0.0));
        [x + more + 0.2 * eased((time - 0.1) / 0.3), y + higher]
    });
    lab.study(
        r#"[steps.second]; kind = "track"; files = "hop.csv"; cycle = 2
        [steps.leap]; kind = "jump"; track = "second"; gravity = "-y"
        [steps.aligned]; kind = "track"; files = "hop.csv"; gravity = "-y"; align = "take-off""#,
    );
    let steps = lab.steps();
    has(&steps["leap"], &[("takeoff_time", 0.65)], 0.01);
    has(&steps["aligned"], &[("onset_time", 0.605)], 0.005);
}
