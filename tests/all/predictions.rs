use crate::support::*;

const PLATES: &str = "kind = 'stefan'; fluid = '70 Pa s'; gap = '0.5 mm'; travel = '1.5 mm'";

#[test]
fn the_bundled_studies_recover_their_generator_and_report_their_disagreements() {
    let disagreeing = [
        ("tongue", &["peel["][..]),
        ("gels", &[]),
        ("swimming", &["kick.peak_reynolds"]),
        ("toe-pad", &["plate.slip_time", "plate.time_scale", "frog.epsilon"]),
    ];
    for (name, expected) in disagreeing {
        let lab = Lab::new();
        assert_eq!(lab.run(&format!("example {name} here")).status, 0);
        let run = lab.run(&format!("run here/{name}.toml --strict"));
        let results: serde_json::Value =
            serde_json::from_str(&lab.read(&format!("reports/{name}/results.json"))).unwrap();
        let found: Vec<&str> = results["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["verdict"] != "agrees")
            .map(|check| check["value"].as_str().unwrap())
            .collect();
        assert!(
            run.status == if expected.is_empty() { 0 } else { 3 }
                && found.len() == expected.len()
                && found.iter().zip(expected).all(|(found, expected)| found.starts_with(expected)),
            "{found:?}\n{}",
            run.err
        );
        assert!(
            run.out.contains("simulated")
                && lab.read(&format!("reports/{name}/report.html")).contains("simulated data")
        );
    }
}

#[test]
fn uncertainty_and_its_shares_follow_the_power_law_of_the_inputs() {
    let steps = Lab::new()
        .study(&format!("draws = 4000; [steps.a]; {PLATES}; radius = '5 ± 0.05 mm'; speed = '1 ± 0.02 mm/s'"))
        .steps();
    let force = &steps["a"]["values"]["peak_force"];
    // F grows as R⁴ V, so the relative errors are 4 % and 2 %.
    near(part(&steps["a"], "peak_force", "std_error") / value(&steps["a"], "peak_force"), 0.04f64.hypot(0.02), 0.05);
    assert_eq!(force["sensitivity"][0]["input"], "radius");
    near(force["sensitivity"][0]["share"].as_f64().unwrap(), 0.8, 0.1);
}

#[test]
fn a_prediction_from_a_mean_is_no_sharper_than_from_a_joint_fit() {
    let lab = Lab::new();
    lab.study(
        "[steps.fluid]; kind = 'flow-curve'; files = '$ROOT/data/tongue/saliva-*.txt'\n[steps.a]; kind = 'impact'; \
         fluid = 'fluid'; film = '1 mm'; slide_speed = '0.2 mm/s'",
    );
    let [mean, joint] = ["false", "true"]
        .map(|joint| lab.json(&format!("run study.toml --set fluid.joint={joint}"))["steps"]["a"].take());
    for side in ["low", "high"] {
        let reach = |step| (part(step, "slide_viscosity", side) - value(step, "slide_viscosity")).abs();
        assert!(reach(&mean) > 0.9 * reach(&joint), "{side}");
    }
}

#[test]
fn sweeps_run_the_last_option_fastest_and_can_be_picked_from() {
    let lab = Lab::new();
    lab.study(&format!(
        "[steps.a]; {PLATES}; sweep = {{ radius = ['5 mm', '10 mm'], speed = {{ from = '1 mm/s', to = '100 mm/s', \
         count = 3, log = true }} }}
        [[checks]]; value = 'a[10 mm/1 mm/s].peak_force / a[5 mm/1 mm/s].peak_force'; expected = 16; tolerance = 1e-9"
    ));
    let results = lab.json("run study.toml --strict");
    assert_eq!(records(&results["steps"]["a"])[1]["name"], "5 mm/10 mm/s");
    assert_eq!(results["steps"]["a"]["values"], serde_json::json!({}));
    assert_eq!(lab.run("run study.toml --strict --set a.sweep.radius=5mm,10mm --set a.gap=1mm").status, 0);
    lab.fails(
        "run study.toml --set a.sweep.speed=1mm/s,2mm/s --set a.sweep.radius=7mm",
        &["no record or group", "`7mm/1mm/s`"],
    );
}

#[test]
fn thrust_is_recovered_and_reproduces_its_own_track() {
    let lab = Lab::new();
    let steps = lab
        .study(
            "[steps.swim]; kind = 'track'; files = '$ROOT/data/swimming/sequence-1.txt'; point = 'vent'; scale = '1 \
             cm'
        [steps.kick]; kind = 'thrust'; track = 'swim'; mass = '0.6 g'; area = '5 cm2'; length = '2 cm'; coefficient = \
             3.6; exponent = -0.38; stroke = ['20 ms', '70 ms']
        [steps.found]; kind = 'thrust'; track = 'swim'; mass = '0.6 g'; area = '5 cm2'; drag_coefficient = 0.2
        [steps.back]; kind = 'trajectory'; thrust = 'kick'; measured = 'swim'; mass = '0.6 g'; area = '5 cm2'; length \
             = '2 cm'; coefficient = 3.6; exponent = -0.38",
        )
        .steps();
    has(&steps["kick"], &[("mean_thrust", 2.3e-3)], 0.05);
    assert!(value(&steps["kick"], "mean_thrust_lower") < 2.3e-3 && value(&steps["kick"], "mean_thrust_upper") > 2.3e-3);
    assert_eq!(records(&steps["found"]).len(), 1);
    // Twice the digitising noise.
    assert!(value(&steps["back"], "rmse") < 2.4e-5 && records(&steps["back"])[0]["in_sample"] == true);
    let mut noise = noise(1);
    lab.table(
        "still.csv",
        "t (s),x (m)",
        (0..2000).map(|frame| [f64::from(frame) / 500.0, 1e-4 * f64::from(frame) + 1e-4 * noise()]),
    );
    lab.fails("thrust still.csv --mass 1g --area 1cm2 --drag-coefficient 1", &["no stroke"]);
}

#[test]
fn calibration_to_a_value_maps_its_interval() {
    let steps = Lab::new().json("run $ROOT/pipelines/toe-pad.toml")["steps"].take();
    // The slip time is proportional to the viscosity.
    for side in ["value", "low", "high"] {
        near(
            part(&steps["plate-calibrated"], "viscosity", side),
            60.0 * part(record(&steps["slips"], "springs"), "slip_time", side) / 34.692,
            2e-3,
        );
    }
    let level = record(&steps["by-slope"], "2 g/0 deg");
    assert!(
        level["values"]["slip_time"]["value"].is_null() && level["values"]["slip_time"]["note"] == "it never slips"
    );
}

#[test]
fn a_tolerance_in_celsius_is_a_difference() {
    let lab = Lab::new();
    lab.write("baths.csv", "warmth (°C)\n30\n31\n32\n");
    lab.study("[steps.baths]; kind = \"trials\"; files = \"baths.csv\"; [[checks]]; value = \"baths.warmth\"; expected = \"25 °C\"; tolerance = \"1 °C\"");
    assert_eq!(lab.json("run study.toml")["checks"][0]["verdict"], "disagrees");
}

#[test]
fn a_pad_is_solved_where_the_last_step_is_a_rounding_error() {
    let pad = "pad --initial-fraction 0.6 --relaxed-fraction 0.4 --speed 1 --duration 1";
    let step = Lab::new().step(&format!("{pad} --sweep epsilon={{from=0.01,to=0.2,count=50}}"));
    assert!(records(&step).len() == 50 && records(&step).iter().all(|record| record["error"].is_null()));
}
