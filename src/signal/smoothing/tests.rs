use super::*;
use crate::statistics::distributions::{normal, seeded};
use crate::statistics::spread;
use crate::testing::assert_close;
use proptest::prelude::*;
use std::f64::consts::PI;
use std::sync::Arc;

const SEVEN: Window = Window { size: sampling::SEVEN, max_gap: 2, longest_step: f64::INFINITY };

fn smooth(times: &[f64], values: Vec<f64>, window: Window, smoother: Smoother) -> Smoothed {
    let raw = [values];
    Smoothed::new(Sampling::new(Arc::new(times.into()), &raw, window, &[]), &raw, smoother)
}

fn frames(count: u32) -> Vec<f64> {
    (0..count).map(f64::from).collect()
}

fn correlated_noise(seed: u64, correlation: f64) -> impl FnMut() -> f64 {
    let mut random = seeded(seed, "");
    let mut last = normal(&mut random);
    move || {
        last = correlation * last + (1.0 - correlation * correlation).sqrt() * normal(&mut random);
        last
    }
}

#[test]
fn even_sampling_gives_the_published_weights() {
    let times: Vec<f64> = frames(7).iter().map(|frame| 0.5 * frame).collect();
    let published = [
        ([-2., 3., 6., 7., 6., 3., -2.], 21.0),
        ([-3., -2., -1., 0., 1., 2., 3.], 28.0 * 0.5),
        ([5., 0., -3., -4., -3., 0., 5.], 42.0 * 0.25),
    ];
    for sample in 0..7 {
        let smoothed =
            smooth(&times, (0..7).map(|frame| f64::from(frame == sample)).collect(), SEVEN, Smoother::Quadratic);
        for (output, (weights, divisor)) in published.iter().enumerate() {
            assert!((smoothed.vector(output, 3).x - weights[sample] / divisor).abs() < 1e-13);
        }
    }
}

#[test]
fn short_gaps_are_bridged_and_nothing_is_invented_in_long_ones() {
    let times = frames(30);
    let lost = |frame: &f64| [8.0, 9.0, 22.0, 23.0, 24.0].contains(frame);
    for smoother in [Smoother::Quadratic, Smoother::Adaptive] {
        let values = times.iter().map(|time| if lost(time) { f64::NAN } else { time * time }).collect();
        let smoothed = smooth(&times, values, SEVEN, smoother);
        assert_close(smoothed.vector(VELOCITY, 9).x, 18.0, 1e-12);
        assert_eq!([1, 3, 9, 20].map(|row| smoothed.flags[row]), [Flag::End, Flag::Centred, Flag::Gap, Flag::End]);
        assert!((22..30).all(|row| smoothed.vector(POSITION, row).x.is_nan()));
    }
}

#[test]
fn standard_errors_match_the_scatter_that_noise_causes() {
    for correlation in [0.0, 0.7] {
        let noise = std::iter::repeat_with(correlated_noise(1, correlation)).take(20_000).collect();
        let smoothed = smooth(&frames(20_000), noise, SEVEN, Smoother::Quadratic);
        for (output, values) in smoothed.coordinates[0].values.iter().enumerate() {
            // The noise comes from a tenth of the samples, and a step of 0.05 in ρ moves its size by 8 %.
            assert_close(smoothed.greatest_error(output, 50), spread(values), 0.12);
        }
    }
}

#[test]
fn draws_of_the_error_have_its_standard_error() {
    let (times, mut noise, mut random) = (frames(300), correlated_noise(2, 0.5), seeded(1, ""));
    let values: Vec<f64> = times.iter().map(|time| 50.0 * (time / 9.0).sin() + noise()).collect();
    for smoother in [Smoother::Quadratic, Smoother::Adaptive] {
        let smoothed = smooth(&times, values.clone(), SEVEN, smoother);
        let jitter = Jitter::new(&smoothed, 140..160);
        let draws: Vec<f64> =
            (0..2000).map(|_| jitter.draw(&mut random)[0]).map(|[_, acceleration]| acceleration.x).collect();
        assert_close(spread(&draws), smoothed.greatest_error(ACCELERATION, 140), 0.06);
    }
}

/// The share of kicks whose adaptive intervals hold the peak speed and the peak acceleration.
fn coverage(unevenness: f64, lost: f64) -> [f64; 2] {
    const TRIALS: u32 = 150;
    let way = |time: f64| {
        let phase = ((time - 15.0) / 50.0).clamp(0.0, 1.0);
        500.0 * (phase - (2.0 * PI * phase).sin() / (2.0 * PI))
    };
    let mut held = [0.0; 2];
    for trial in 0..TRIALS {
        let mut noise = correlated_noise(trial.into(), 0.0);
        let times: Vec<f64> = frames(80).iter().map(|frame| frame + unevenness * noise().tanh()).collect();
        let seen = |time: &f64| if noise() > lost { f64::NAN } else { way(*time) + noise() };
        let raw = [times.iter().map(seen).collect::<Vec<_>>()];
        let smoothed = smooth(&times, raw[0].clone(), Window { max_gap: 5, ..SEVEN }, Smoother::Adaptive);
        for (held, (derivative, truth)) in held.iter_mut().zip([(VELOCITY, 20.0), (ACCELERATION, 0.4 * PI)]) {
            let interval = Peak::new(&smoothed, &raw, PeakOf::Size(derivative)).interval.unwrap();
            assert!(interval.high - interval.low < 0.8 * truth);
            *held += f64::from((interval.low..interval.high).contains(&truth)) / f64::from(TRIALS);
        }
    }
    held
}

#[test]
fn adaptive_peaks_hold_across_gaps_and_on_uneven_times() {
    // A normal number exceeds 0.84 one time in five.
    for (unevenness, lost) in [(0.0, f64::INFINITY), (0.45, f64::INFINITY), (0.0, 0.84), (0.45, 0.84)] {
        let held = coverage(unevenness, lost);
        assert!(held.iter().all(|share| *share > 0.88), "{unevenness}, {lost}: {held:?}");
    }
}

#[test]
fn the_loss_of_a_beat_is_that_of_the_quadratics_own_response() {
    let (times, angle) = (frames(120), 2.0 * PI / 12.0);
    let raw =
        [times.iter().map(|time| (angle * time).sin() * (-((time - 60.0) / 30.0).powi(4)).exp()).collect::<Vec<_>>()];
    let peak = Peak::new(&smooth(&times, raw[0].clone(), SEVEN, Smoother::Quadratic), &raw, PeakOf::Size(VELOCITY));
    let read: f64 = [1.0, 2.0, 3.0].map(|frame: f64| frame * (frame * angle).sin() / 14.0).iter().sum();
    assert_close(peak.value, read, 1e-3);
    assert_close(peak.loss.unwrap(), angle - read, 0.02);
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]
    #[test]
    fn a_parabola_is_reproduced_on_uneven_times(steps in prop::collection::vec(0.2..2.0f64, 12..40), half in 1usize..6, bend in -5.0..5.0f64, is_adaptive: bool) {
        let times: Vec<f64> = steps.iter().scan(100.0, |time, step: &f64| { *time += step; Some(*time) }).collect();
        let parabola = times.iter().map(|time| 3.0 - 2.0 * time + 0.5 * bend * time * time).collect();
        let smoother = if is_adaptive { Smoother::Adaptive } else { Smoother::Quadratic };
        let smoothed = smooth(&times, parabola, Window { size: 2 * half + 1, ..SEVEN }, smoother);
        for (row, time) in times.iter().enumerate() {
            prop_assert!((smoothed.vector(VELOCITY, row).x - (bend * time - 2.0)).abs() < 1e-7);
            prop_assert!((smoothed.vector(ACCELERATION, row).x - bend).abs() < 1e-7);
        }
    }
}

#[test]
fn the_filter_has_the_gain_of_two_butterworth_passes_and_no_lag() {
    let (cutoff, times) = (0.05, frames(2001));
    for frequency in [0.005, 0.025, 0.05, 0.1] {
        let wave = Vec::from_iter(times.iter().map(|time| (2.0 * PI * frequency * time).sin()));
        let smoothed = smooth(&times, wave.clone(), SEVEN, Smoother::Butterworth(cutoff));
        let gain = 1.0 / (1.0 + (0.802 * (PI * frequency).tan() / (PI * cutoff).tan()).powi(4));
        // The wave is odd about both ends, so the reflections carry it on exactly.
        assert!((0..times.len()).all(|row| (smoothed.vector(POSITION, row).x - gain * wave[row]).abs() < 1e-6));
        assert!(frequency != cutoff || (gain - 0.707).abs() < 1e-3);
    }
}

#[test]
fn the_filters_errors_are_those_of_its_weights_up_to_the_ends() {
    let (times, filter) = (frames(120), butterworth::Butterworth::new(0.1, 1.0));
    let sampling = Sampling::new(Arc::new(times.clone()), std::slice::from_ref(&times), SEVEN, &[]);
    let weights = Vec::from_iter((0..120).map(|own| filter.derivatives(&sampling, |sample| f64::from(sample == own))));
    let mut last = None;
    filter.variances(&sampling, 0.5, |row, variances| {
        last = variances.or(last);
        for derivative in [POSITION, VELOCITY, ACCELERATION] {
            let weight = |sample: i32| weights[sample as usize][derivative][row];
            let pairs = (0..120).flat_map(|one| (0..120).map(move |other| (one, other)));
            let exact: f64 =
                pairs.map(|(one, other)| weight(one) * weight(other) * 0.5f64.powi((one - other).abs())).sum();
            assert!((last.unwrap()[derivative] - exact).abs() < 1e-5, "row {row}, derivative {derivative}");
        }
    });
}

proptest! {
    #![proptest_config(crate::testing::seeded(32))]

    #[test]
    fn the_filter_leaves_a_steady_motion_as_it_is(cutoff in 1e-4..0.49, rows in 12..60u32, speed in -9.0..9.0f64) {
        let values = frames(rows).iter().map(|time| if *time == 5.0 { f64::NAN } else { 1e3 + speed * time }).collect();
        let smoothed = smooth(&frames(rows), values, SEVEN, Smoother::Butterworth(cutoff));
        prop_assert!((0..smoothed.rows()).all(|row| (smoothed.vector(VELOCITY, row).x - speed).abs() < 1e-9));
    }
}
