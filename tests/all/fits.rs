use crate::support::*;
use std::f64::consts::{PI, TAU};

#[test]
fn flow_curves_need_no_starting_values_wherever_the_bend_lies() {
    let (lab, mut noise, mut text, mut true_misfits) = (Lab::new(), noise(1), format!("id,{FLOW}\n"), Vec::new());
    for id in 0..400 {
        let spread = |prime: f64| (f64::from(id) * prime.sqrt()).fract();
        let zero = 10f64.powf(7.0 * spread(2.0) - 2.0);
        let truth = [
            zero,
            zero * 10f64.powf(-1.0 - 4.0 * spread(3.0)),
            10f64.powf(6.0 * spread(5.0) - 2.5),
            0.5 + 3.5 * spread(7.0),
            0.9 * spread(11.0),
        ];
        let errors: Vec<f64> = (0..31).map(|_| 0.02 * noise()).collect();
        let rates = (0..31).map(|point| 10f64.powf(f64::from(point) / 6.0 - 2.0));
        text.extend(
            rates
                .zip(&errors)
                .map(|(rate, error)| format!("{id},{rate},{}\n", carreau_yasuda(truth, rate) * error.exp())),
        );
        true_misfits.push((errors.iter().map(|error| error * error).sum::<f64>() / 31.0).sqrt());
    }
    let step = lab.write("curves.csv", text).step("flow-curve curves.csv --split-by id");
    assert_eq!(records(&step).len(), 400);
    records(&step)
        .iter()
        .zip(true_misfits)
        .for_each(|(record, truth)| assert!(value(record, "rms_residual") <= truth, "{record}"));
    let with_strays = records(&step).iter().filter(|record| record["warnings"].to_string().contains("outliers"));
    assert!(with_strays.count() <= 4);
}

#[test]
fn a_plateau_that_was_not_measured_is_undetermined_but_its_draws_stay_usable() {
    let lab = Lab::new();
    lab.table("cut.csv", FLOW, saliva(30.0, 1));
    let steps = lab
        .study(
            "[steps.cut]; kind = 'flow-curve'; files = 'cut.csv'
        [steps.slide]; kind = 'impact'; fluid = 'cut'; film = '1 mm'; sweep.slide_speed = ['1 m/s', '1 um/s']",
        )
        .steps();
    assert!(warns(&steps["cut"], "undetermined") && steps["cut"]["values"]["zero_shear_viscosity"]["high"].is_null());
    assert!(part(&steps["cut"], "zero_shear_viscosity", "low") < 70.0);
    ["low", "high"].iter().for_each(|side| near(part(&steps["cut"], "infinite_shear_viscosity", side), 1.0, 0.05));
    let [inside, outside] = records(&steps["slide"]) else { panic!("two records were swept") };
    ["low", "high"].iter().for_each(|side| {
        near(part(inside, "slide_viscosity", side), carreau_yasuda([70.0, 1.0, 2.0, 2.0, 0.2], 1e3), 0.03)
    });
    assert!(warns(outside, "extrapolation") && warns(outside, "undetermined"));
}

#[test]
fn fix_bounds_and_best_do_what_they_say() {
    let lab = Lab::new();
    lab.table("saliva.csv", FLOW, saliva(0.01, 2)).table(
        "paste.csv",
        FLOW,
        (0..25).map(|point| 0.01 * 1.6f64.powi(point)).map(|rate| [rate, 8.0 / rate + 3.0 * rate.powf(-0.4)]),
    );
    let held =
        lab.step(r#"flow-curve saliva.csv --fix "infinite_shear_viscosity=900 cP" --bounds transition_width=2.5..4"#);
    has(&held, &[("infinite_shear_viscosity", 0.9), ("transition_width", 2.5)], 1e-12);
    assert!(warns(&lab.step("flow-curve saliva.csv --model power-law"), "poor-fit"));
    has(
        &lab.step("flow-curve paste.csv --model best"),
        &[("yield_stress", 8.0), ("consistency", 3.0), ("power_law_index", 0.6)],
        1e-6,
    );
    lab.fails("flow-curve saliva.csv --fix power_law_idx=0.2", &["Did you mean `power_law_index`"]);
}

#[test]
fn a_bingham_paste_is_ranked_first_and_serves_a_forward_model() {
    let (lab, mut noise) = (Lab::new(), noise(6));
    let rates = (0..25).map(|point| 0.01 * 1.6f64.powi(point));
    lab.table("paste.csv", FLOW, rates.map(|rate| [rate, (8.0 / rate + 0.3) * (1e-3 * noise()).exp()]));
    let steps = lab
        .study(
            "[steps.paste]; kind = 'flow-curve'; files = 'paste.csv'; model = 'best'
        [steps.slide]; kind = 'impact'; fluid = 'paste'; film = '1 mm'; slide_speed = '20 mm/s'",
        )
        .steps();
    assert_eq!(steps["paste"]["model"], "bingham");
    has(&steps["paste"], &[("yield_stress", 8.0), ("plastic_viscosity", 0.3)], 2e-3);
    ["low", "high"].iter().for_each(|side| near(part(&steps["slide"], "slide_viscosity", side), 0.7, 2e-3));
}

#[test]
fn indentation_survives_drift_holds_and_an_uncertain_radius() {
    let (lab, mut noise) = (Lab::new(), noise(3));
    let travel = (0..100).chain([100; 40]).chain((0..100).rev()).map(|step| 1e-5 * f64::from(step));
    lab.table(
        "ramp.csv",
        "Disp (m),Load (N)",
        travel.map(|travel| [0.2 - travel, 1.0 + 8.0 * (travel - 4e-4).max(0.0) + 0.5 * travel + 2e-6 * noise()]),
    );
    assert!(warns(&lab.step("indentation ramp.csv --probe flat --radius 1mm"), "drift"));
    let step = lab.step("indentation ramp.csv --probe flat --radius 1+-0.05mm --baseline drifting --max-depth 0.5mm");
    has(&step, &[("youngs_modulus", 3000.0), ("contact_point", 0.1996)], 2e-3);
    near(part(&step, "youngs_modulus", "std_error"), 150.0, 0.1);
    assert!(part(&step, "stiffness", "std_error") < 0.01);
}

#[test]
fn a_record_without_its_signal_is_an_error() {
    let (lab, mut noise, header) = (Lab::new(), noise(4), "Time (s),Disp (mm),Load (N)");
    lab.table("air.csv", header, (0..300).map(f64::from).map(|step| [step, step.min(299.0 - step), 1e-3 * noise()]));
    lab.table(
        "elastic.csv",
        header,
        (0..300)
            .map(f64::from)
            .map(|step| [step, step.min(299.0 - step), (step.min(299.0 - step) - 60.0).max(0.0) + 0.01 * noise()]),
    );
    lab.fails("indentation air.csv --probe flat --radius 1mm", &["no contact"]);
    lab.fails("oscillation air.csv", &["no oscillation"]);
    lab.fails("pull-off air.csv", &["no contact"]);
    let elastic = lab.step("pull-off elastic.csv");
    assert!(value(&elastic, "peak_force") == 0.0 && part(&elastic, "peak_force", "high") < 0.5);
}

#[test]
fn pull_off_finds_tension_in_either_sign_after_a_preload() {
    for sign in [1.0, -1.0] {
        let force = |gap: f64| if gap < 0.0 { 50.0 * gap } else { 0.03 * (1.0 - (gap / 1e-3 - 1.0).abs()).max(0.0) };
        let approach = (-100..100).rev().map(|step| 1e-5 * f64::from(step)).map(|gap| (gap, force(gap).min(0.0)));
        let rows = approach
            .chain((-100..400).map(|step| 1e-5 * f64::from(step)).map(|gap| (gap, force(gap))))
            .zip(0..)
            .map(|((gap, force), row)| [0.1 * f64::from(row), sign * gap, 0.2 - sign * force]);
        let step =
            Lab::new().table("pull.csv", "Time (s),Disp (m),Load (N)", rows).step("pull-off pull.csv --area 1cm2");
        has(
            &step,
            &[("peak_force", 0.03), ("work_of_adhesion", 0.3), ("detachment_stretch", 2e-3), ("speed", 1e-4)],
            1e-6,
        );
    }
}

#[test]
fn oscillation_takes_off_inertia_even_above_resonance() {
    let row = |time: f64| {
        [
            time,
            1e-3 * (TAU * 30.0 * time).sin(),
            -1e-3
                * ((22.0 - 2e-3 * (TAU * 30.0).powi(2)) * (TAU * 30.0 * time).sin()
                    + 0.23 * TAU * 30.0 * (TAU * 30.0 * time).cos()),
        ]
    };
    let step = Lab::new()
        .table("dma.csv", "Time (s),Disp (m),Load (N)", (0..300).map(|sample| row(f64::from(sample) / 1e3)))
        .step("oscillation dma.csv --moving-mass 2g");
    has(&step, &[("stiffness", 22.0), ("damping", 0.23), ("frequency", 30.0)], 1e-6);
}

#[test]
fn creep_joins_its_recovery_interval() {
    let strain = |time: f64| 0.1 * (1.0 - (-time.max(0.0) / 8.0).exp());
    let interval = |name: &str, stress: f64, start: f64| {
        (1..=40).map(f64::from).fold(format!("[step]\n{name}\nStep time,Stress,Strain\ns,Pa,%\n"), |text, time| {
            text + &format!("{time},{stress},{}\n", 100.0 * (strain(start + time) - strain(start + time - 40.0)))
        })
    };
    let step = Lab::new()
        .write("creep.csv", interval("Creep", 5.0, 0.0) + &interval("Recovery", 0.0, 40.0))
        .step("creep creep.csv");
    assert_eq!(records(&step).len(), 1);
    has(&step, &[("shear_modulus", 50.0), ("retardation_time", 8.0)], 1e-6);
}

#[test]
fn drag_says_when_the_data_cannot_bear_it() {
    let (lab, mut noise, body) = (Lab::new(), noise(5), "--mass 0.6g --area 5cm2 --length 2cm");
    let times = || (0..100).map(|frame| f64::from(frame) / 500.0);
    lab.table("narrow.csv", "t (s),x (m)", times().map(|time| [time, (1.0 + 0.2 * time).ln() + 2e-5 * noise()])).table(
        "fall.csv",
        "t (s),x (m)",
        times().map(|time| [time, time * time]),
    );
    let narrow = lab.step(&format!("drag narrow.csv {body} --model power-law"));
    assert!(warns(&narrow, "undetermined") && narrow["warnings"].to_string().contains("exponent is undetermined"));
    assert!(lab.run(&format!("drag fall.csv {body}")).err.contains("`gravity`"));
}

#[test]
fn a_sinusoid_is_found_from_half_a_cycle_and_from_many() {
    for cycles in [0.5, 3.0, 40.0] {
        let rows = (0..800)
            .map(|frame| f64::from(frame) / 800.0)
            .map(|time| [time, 0.02 * (TAU * cycles * time - 0.5 * PI).sin()]);
        has(
            &Lab::new().table("tip.csv", "t (s),x (m)", rows).step("sinusoid tip.csv"),
            &[("amplitude", 0.02), ("angular_frequency", TAU * cycles)],
            1e-6,
        );
    }
}

#[test]
fn a_formula_takes_weights_and_names_what_it_cannot_separate() {
    let lab = Lab::new();
    lab.write("points.csv", "x,y,sigma\n1,1,1\n1,4,2\n1,1,1\n1,4,2\n");
    has(&lab.step("curve points.csv --formula a*x"), &[("a", 1.6)], 1e-9);
    assert!(
        lab.run("curve points.csv --formula a*b*x --start a=1 --start b=1")
            .err
            .contains("Only its combination with `b`")
    );
    lab.fails("curve points.csv --formula a*/x", &["character 3", "^"]);
}

#[test]
fn intervals_hold_the_truth_about_as_often_as_they_claim() {
    let mut shares = Vec::new();
    for case in crate::coverage::all() {
        // With 120 trials, a true coverage of 93 % falls below 85 % once in a thousand.
        let tally = case.tally(120).unwrap();
        let is_quiet = tally.poor_fits + tally.outliers <= 0.05;
        assert!(
            tally.coverage.iter().all(|(_, share)| *share >= 0.85) && is_quiet,
            "{}: {:?}",
            case.name,
            tally.coverage
        );
        shares.extend(tally.coverage.into_iter().map(|(_, share)| share).filter(|_| !case.is_wide));
    }
    // The values of one case go together, so the pool is worth some 2,000 trials, whose standard error is half a point.
    // Intervals a tenth too narrow would hold 92.2 %, and a tenth too wide 96.9 %.
    let pooled = shares.iter().sum::<f64>() / shares.len() as f64;
    assert!((0.935..=0.965).contains(&pooled), "{pooled}");
}
