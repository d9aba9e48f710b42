//! A track's values under the default: peaks that are neither flattened nor noise, and gaps that count for what they hide.

use crate::support::*;
use serde_json::Value;
use std::f64::consts::{PI, TAU};

fn track(line: &str) -> Value {
    Lab::new().step(&format!("track $DEFAULTS/{line}"))
}

#[test]
fn an_unsound_peak_is_the_adaptive_smoothers_and_the_curves_stay_the_quadratics() {
    let lab = Lab::new();
    for (file, name, truth, within, code) in [
        ("noise-as-peak-acceleration", "peak_acceleration", 3.3607, 0.2, "noisy-peak"),
        ("flattened-peak-as-value", "peak_speed", 0.88654, 0.06, "smoothing-bias"),
    ] {
        let [own, parabola] = ["--out own", "--smoother quadratic --out parabola"]
            .map(|options| lab.step(&format!("track $DEFAULTS/{file}.csv {options}")));
        has(&own, &[(name, truth)], within);
        covers(&own, name, truth);
        assert!(only_notes(&own, code) && really_warns(&parabola, code), "{file}");
        assert_eq!(lab.read("own/tables/track.csv"), lab.read("parabola/tables/track.csv"));
        assert!(lab.read(&format!("own/figures/track.{}.svg", &name[5..])).contains("adaptive"));
    }
}

/// A smooth step of 10 mm that lasts so many frames, at 500 frames/s. Its peak speed is 10 m/s over that number.
fn dart(frames: f64, seed: u64) -> impl Iterator<Item = [f64; 2]> {
    let mut noise = noise(seed);
    (0..200).map(f64::from).map(move |frame| {
        let share = ((frame - 50.0) / frames).clamp(0.0, 1.0);
        [frame / 500.0, 10.0 * (share - (TAU * share).sin() / TAU) + 0.002 * noise()]
    })
}

#[test]
fn one_choice_holds_for_the_whole_step() {
    let (lab, header) = (Lab::new(), "t (s),x (mm)");
    lab.table("brief.csv", header, dart(12.0, 1)).table("slow.csv", header, dart(60.0, 2));
    let speed = |line: &str| value(record(&lab.step(line), "slow"), "peak_speed");
    assert_eq!(speed("track slow.csv"), speed("track slow.csv --smoother quadratic"));
    assert_eq!(speed("track slow.csv brief.csv"), speed("track slow.csv --smoother adaptive"));
    all_near(&lab.step("track slow.csv brief.csv"), "peak_speed", &[10.0 / 60.0, 10.0 / 12.0], 0.02);
}

#[test]
fn a_long_track_finds_its_peak_under_the_noise() {
    let (lab, mut noise) = (Lab::new(), noise(3));
    // One lunge of 50 mm in 0.3 s, whose acceleration is a twentieth of the noise's.
    let rows = (0..20_000).map(|frame| f64::from(frame) / 1000.0).map(|time| {
        let share = ((time - 13.0) / 0.3).clamp(0.0, 1.0);
        [time, 50.0 * (share - (TAU * share).sin() / TAU) + 0.1 * noise()]
    });
    let step = lab.table("long.csv", "t (s),x (mm)", rows).step("track long.csv");
    has(&step, &[("peak_speed", 0.1 / 0.3), ("peak_acceleration", TAU * 0.05 / 0.09)], 0.15);
    covers(&step, "time_of_peak_speed", 13.15);
}

#[test]
fn a_slip_beside_a_gap_sets_no_peak() {
    for (seed, slip) in [(1, [0.0, 3.0]), (2, [0.0, 1.5]), (3, [2.0, 5.0]), (4, [0.0, 30.0])] {
        let (lab, mut noise) = (Lab::new(), noise(seed));
        let rows = (0..120).filter(|frame| !(91..100).contains(frame)).map(|frame| {
            let (time, off) =
                (f64::from(frame) / 250.0, usize::try_from(frame - 89).ok().and_then(|own| slip.get(own)));
            [time, 1130.0 * 0.48 / PI * (1.0 - (PI * time / 0.48).cos()) + off.unwrap_or(&0.0) + 0.1 * noise()]
        });
        has(&lab.table("jump.csv", "t (s),x (mm)", rows).step("track jump.csv"), &[("peak_speed", 1.13)], 0.04);
    }
}

#[test]
fn where_the_frames_cannot_tell_a_beat_from_noise_the_interval_holds_both_peaks() {
    let (lab, mut noise) = (Lab::new(), noise(5));
    // The tracker is ten times worse while the animal moves.
    let rows =
        dart(60.0, 4).map(|[time, x]| [time, x + if (0.1..0.22).contains(&time) { 0.04 * noise() } else { 0.0 }]);
    covers(&lab.table("blur.csv", "t (s),x (mm)", rows).step("track blur.csv"), "peak_speed", 10.0 / 60.0);
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_larvas_peak_holds_both_its_course_and_its_wobble() {
    let larva = "track $CORPUS/events/larva-bouts.csv --point swim_bladder --frame-rate 300Hz --scale 0.06mm";
    // The parabola, as its authors, reads 0.11 m/s. From frame to frame the point makes 0.146 m/s.
    let step = Lab::new().step(larva);
    covers(&step, "peak_speed", 0.11);
    assert!((0.12..0.146).contains(&value(&step, "peak_speed")));
}

#[test]
fn a_thrusts_extremes_are_not_the_noises() {
    let (lab, mut noise) = (Lab::new(), noise(6));
    // A push of 4 mN at most on 1 g, with no drag.
    let rows = (0..200).map(|frame| f64::from(frame) / 500.0).map(|time| {
        let turn = TAU * ((time - 0.1) / 0.2).clamp(0.0, 1.0);
        let pushed = 2.0 * (0.5 * turn * turn + turn.cos() - 1.0) * (0.2 / TAU).powi(2);
        [time, 1e3 * (pushed + 0.4 * (time - 0.3).max(0.0)) + 0.03 * noise()]
    });
    let kick = "thrust kick.csv --mass 1g --area 1cm2 --drag-coefficient 0 --stroke 0.1s..0.3s";
    let step = lab.table("kick.csv", "t (s),x (mm)", rows).step(kick);
    has(&step, &[("peak_thrust", 4e-3)], 0.1);
    covers(&step, "peak_thrust", 4e-3);
    let parabola = lab.step(&format!("{kick} --smoother quadratic"));
    assert!(only_notes(&step, "noisy-peak") && value(&parabola, "peak_thrust") > 6e-3);
    assert_eq!(value(&step, "mean_thrust"), value(&parabola, "mean_thrust"));
}

#[test]
fn unseen_time_is_no_rest_and_a_gap_adds_its_chord() {
    has(&track("circle-with-gaps.csv"), &[("mean_path_speed", 0.1)], 0.03);
    let walk = track("unseen-for-a-while.csv --frame-rate 50Hz --scale 1px/mm");
    has(&walk, &[("mean_path_speed", 0.12)], 0.04);
    covers(&walk, "path_length", 0.12 * value(&walk, "duration"));
    assert!(value(&walk, "path_length") >= value(&walk, "distance").abs() && !is_lower_limit(&walk, "peak_speed"));
    let dart = track("gap-over-the-peak.csv");
    has(&dart, &[("path_length", 0.02)], 0.1);
    assert!(
        is_lower_limit(&dart, "peak_speed") && is_withheld(&dart, "time_of_peak_speed") && really_warns(&dart, "gaps")
    );
}

#[test]
fn an_animals_own_steps_are_not_taken_for_the_trackers() {
    assert!(value(&track("paw-on-a-belt.csv --frame-rate 250Hz --scale 4px/mm"), "distance").abs() < 0.031);
    let larva = track("bouts-filmed-slowly.csv --point trunk --frame-rate 25Hz --scale 9px/mm");
    has(&larva, &[("path_length", 0.06521)], 0.15);
    assert!(!warns(&larva, "outliers"));
    let cell = track("wandering-cell.csv");
    assert!(is_withheld(&cell, "straightness") && part(&cell, "path_length", "high") > 6.0 * value(&cell, "distance"));
}

#[test]
fn a_fast_beat_turns_between_its_frames() {
    let (lab, mut noise) = (Lab::new(), noise(7));
    // Ten frames a cycle, and none at a turn.
    let rows = (0..120).map(f64::from).map(|frame| {
        let (sine, cosine) = (40f64.to_radians() * (TAU * frame / 10.0).sin()).sin_cos();
        [frame / 100.0, -10.0, 0.0, 0.0, 0.0, 10.0 * cosine + 0.01 * noise(), 10.0 * sine + 0.01 * noise()]
    });
    lab.table("tail.csv", "t (s),head_x (mm),head_y (mm),mid_x (mm),mid_y (mm),tail_x (mm),tail_y (mm)", rows);
    let (step, truth) = (lab.step("angle tail.csv --points head,mid,tail"), 40f64.to_radians());
    has(&step, &[("amplitude", truth), ("max_angle", truth), ("min_angle", -truth)], 0.015);
    covers(&step, "max_angle", truth);
}

#[test]
fn a_peak_that_is_barely_resolved_has_room_above_it() {
    for frames in [4.0, 5.0, 6.0] {
        let lab = Lab::new();
        covers(
            &lab.table("dart.csv", "t (s),x (mm)", dart(frames, 8)).step("track dart.csv"),
            "peak_speed",
            10.0 / frames,
        );
    }
}

#[test]
fn an_animal_that_crosses_the_view_gets_no_warning() {
    let lab = Lab::new();
    let cell = |(frame, [time, x]): (usize, [f64; 2])| match frame {
        40..120 => format!("{time},{x}\n"),
        _ => format!("{time},\n"),
    };
    lab.write("fish.csv", format!("t (s),x (mm)\n{}", dart(60.0, 9).enumerate().map(cell).collect::<String>()));
    assert!(only_notes(&lab.step("track fish.csv"), "rows-dropped"));
}

#[test]
fn a_beat_is_the_signed_bend() {
    let step = Lab::new().step("angle $DEFAULTS/beat-folded-at-straight.csv --points head,mid,tail");
    has(&step, &[("frequency", 4.0), ("amplitude", 30f64.to_radians())], 0.03);
    assert!(only_notes(&step, "assumption"));
}

#[test]
fn a_short_fall_is_fastest_in_its_last_frame() {
    for seed in 0..10 {
        let (lab, mut noise) = (Lab::new(), noise(seed));
        let times = (0..11).map(|frame| 0.066 * f64::from(frame));
        let rows = times.map(|t| [t, 1.7 * t + 1e-3 * noise(), 2.3 * t - 4.905 * t * t + 1e-3 * noise()]);
        let step = lab.table("toss.csv", "t (s),x (m),y (m)", rows).step("track toss.csv");
        has(&step, &[("peak_speed", (9.81 * 0.66 - 2.3f64).hypot(1.7))], 0.02);
    }
}

#[test]
fn a_lone_dart_in_a_jerky_walk_is_seldom_smoothed_away() {
    let is_held = |seed: &u64| {
        // Steps of 1 mm on average, and three frames that cover 27 mm, so the peak is 0.9 m/s.
        let (mut noise, mut x) = (noise(*seed), 0.0);
        let row = |frame: u32| {
            x += if (160..163).contains(&frame) { 9.0 } else { 1.0 + 0.8 * noise() };
            [f64::from(frame) / 100.0, x + 0.3 * noise()]
        };
        let step = Lab::new().table("a.csv", "t (s),x (mm)", (0..200).map(row)).step("track a.csv");
        part(&step, "peak_speed", "high") >= 0.9
    };
    // The adaptive smoother's own interval holds it in none.
    assert!((0..20).filter(is_held).count() >= 15);
}
