//! Force curves in JPK's zips, alone and as maps.

use crate::support::*;
use std::io::{Cursor, Write};

const SPHERE: &str = "--probe sphere --radius 4um";
/// In N/m.
const STIFFNESS: f64 = 0.1;
const ROWS: usize = 200;

/// Its style, and each reading's travel of the tip and force.
type Segment = (&'static str, Vec<[f64; 2]>);

/// Hertz's law at ν = 0.5, to a depth of 1 µm. The noise is in N.
fn curve(modulus: f64, size_of_noise: f64, seed: u64) -> Vec<Segment> {
    let mut noise = noise(seed);
    let mut reading = |row: usize| {
        let depth = 3e-6 * row as f64 / ROWS as f64 - 2e-6;
        [depth, 16.0 / 9.0 * modulus * 2e-3 * depth.max(0.0).powf(1.5) + size_of_noise * noise()]
    };
    vec![("extend", (1..=ROWS).map(&mut reading).collect()), ("retract", (0..ROWS).rev().map(&mut reading).collect())]
}

struct Zip(zip::ZipWriter<Cursor<Vec<u8>>>);

impl Zip {
    fn new(header: &str) -> Self {
        let slot = |channel: u8, slot: &str, base: &str, multiplier: f64| {
            let key = format!("lcd-info.{channel}.conversion-set.conversion.{slot}");
            format!(
                "{key}.base-calibration-slot={base}\n{key}.scaling.multiplier={multiplier}\n{key}.scaling.offset=0\n"
            )
        };
        let channels = [0, 1].map(|own| {
            format!("lcd-info.{own}.type=float-data\nlcd-info.{own}.conversion-set.conversions.base=volts\n")
        });
        let slots = [
            slot(0, "distance", "volts", 1e-9),
            slot(0, "force", "distance", STIFFNESS),
            slot(1, "nominal", "volts", 1e-6),
        ];
        let styles = ["extend", "pause", "retract", "modulation"].map(|style| {
            let key = format!("force-segment-header-info.{style}.settings");
            format!("{key}.style={style}\n{key}.segment-settings.frequency=5\n")
        });
        let mut zip = Self(zip::ZipWriter::new(Cursor::new(Vec::new())));
        zip.add("header.properties", header);
        zip.add("shared-data/header.properties", [channels.concat(), slots.concat(), styles.concat()].concat());
        zip
    }

    fn add(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.0.start_file(path, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        self.0.write_all(bytes.as_ref()).unwrap();
    }

    fn add_curve(&mut self, folder: &str, segments: &[Segment]) {
        for (number, (style, readings)) in segments.iter().enumerate() {
            let (folder, key) = (format!("{folder}segments/{number}"), "force-segment-header");
            let links = "channel.vDeflection.lcd-info.*=0\nchannel.measuredHeight.lcd-info.*=1";
            let header = format!("{key}.duration=1\n{key}.{key}-info.*={style}\n{links}");
            self.add(&format!("{folder}/segment-header.properties"), header);
            let channel = |number: fn(&[f64; 2]) -> f64| {
                Vec::from_iter(readings.iter().flat_map(|own| (number(own) as f32).to_be_bytes()))
            };
            self.add(&format!("{folder}/channels/vDeflection.dat"), channel(|[_, force]| 1e9 * force / STIFFNESS));
            self.add(
                &format!("{folder}/channels/measuredHeight.dat"),
                channel(|[tip, force]| -1e6 * (tip + force / STIFFNESS)),
            );
        }
    }

    fn bytes(self) -> Vec<u8> {
        self.0.finish().unwrap().into_inner()
    }
}

fn single(segments: &[Segment]) -> Vec<u8> {
    let mut zip = Zip::new("type=force-scan-series");
    zip.add_curve("", segments);
    zip.bytes()
}

/// Each pixel has its number, its place in µm on a grid of 2 by 1 µm, and its curve.
fn map(pixels: impl Iterator<Item = (usize, [f64; 2], Vec<Segment>)>) -> Vec<u8> {
    let grid = [("ulength", 2e-4), ("ilength", 100.0), ("vlength", 1e-4), ("jlength", 100.0)];
    let grid = grid.map(|(key, value)| format!("force-scan-map.position-pattern.grid.{key}={value}\n")).concat();
    let mut zip = Zip::new(&format!("type=force-scan-map\n{grid}"));
    for (number, [x, y], segments) in pixels {
        let key = "force-scan-series.header.position";
        zip.add(
            &format!("index/{number}/header.properties"),
            format!("type=force-scan-series\n{key}.x={x}e-6\n{key}.y={y}e-6"),
        );
        zip.add_curve(&format!("index/{number}/"), &segments);
    }
    zip.bytes()
}

/// Two rows that snake, of 1 to 4 kPa times the `factor`.
fn four(factor: f64, seed: u64) -> impl Iterator<Item = (usize, [f64; 2], Vec<Segment>)> {
    let places = [(0, [0.0, 0.0]), (1, [2.0, 0.0]), (2, [2.0, 1.0]), (10, [0.0, 1.0])];
    places
        .into_iter()
        .zip(1..)
        .map(move |((number, place), own)| (number, place, curve(factor * 1e3 * own as f64, 1e-11, 4 * seed + own)))
}

/// Each coloured pixel of a picture of maps: its colour, where it starts, its length and its breadth.
fn tiles(svg: &str) -> Vec<(String, [f64; 4])> {
    /// The bar's.
    const SHADES: usize = 64;
    let paths = svg.lines().filter(|line| line.contains("crispEdges")).skip(SHADES);
    let of_path = |path: &str| {
        let quoted = Vec::from_iter(path.split('"').skip(1).step_by(2));
        let tile = |text: &str| {
            let numbers = Vec::from_iter(text.split([' ', 'l']).map(|number| number.parse::<f64>().unwrap()));
            (quoted[0].to_string(), [numbers[0], numbers[1], numbers[2], quoted[1].parse().unwrap()])
        };
        Vec::from_iter(quoted[4].split('M').skip(1).map(tile))
    };
    paths.flat_map(of_path).collect()
}

#[test]
fn the_loading_ramp_is_exactly_the_files_approach() {
    let mut segments = curve(2e3, 1e-11, 1);
    let [depth, force] = segments[0].1[ROWS - 1];
    // The piezo overshoots into the retraction, and the sample relaxes in a pause.
    let overshoot = (1..12).map(|row| [depth + 4e-9 * f64::from(row), force * (1.0 + 0.03 * f64::from(row))]);
    segments[1].1.splice(0..0, overshoot);
    let pause = ("pause", Vec::from_iter((0..4).map(|row| [depth + 1e-8 * f64::from(row), 0.8 * force])));
    for (segments, middle) in
        [(segments.clone(), None), (vec![segments[0].clone(), pause, segments[1].clone()], Some("hold"))]
    {
        let lab = Lab::new();
        let step = lab.write("a.jpk-force", single(&segments)).step(&format!("indentation a.jpk-force {SPHERE}"));
        has(&step, &[("youngs_modulus", 2e3)], 0.01);
        assert_eq!(records(&step)[0]["used"]["lines"], serde_json::json!([[1, ROWS]]));
        let phases = lab.json("inspect a.jpk-force")["tables"][0]["phases"].take();
        let names = Vec::from_iter(phases.as_array().unwrap().iter().map(|phase| phase["phase"].as_str().unwrap()));
        assert_eq!(names, Vec::from_iter(["load"].into_iter().chain(middle).chain(["unload"])));
    }
}

#[test]
fn a_modulation_is_an_oscillation_however_small() {
    let (mut segments, mut noise) = (curve(2e3, 1e-12, 1), noise(2));
    let [depth, force] = segments[0].1[ROWS - 1];
    let swing = |row: u32| 1e-8 * (std::f64::consts::TAU * 5.0 * f64::from(row) / 400.0).sin();
    let stiffness = 1.5 * force / depth;
    let readings = (0..400).map(|row| [depth + swing(row), force + stiffness * swing(row) + 1e-12 * noise()]);
    segments.insert(1, ("modulation", readings.collect()));
    has(
        &Lab::new().write("a.jpk-force", single(&segments)).step("oscillation a.jpk-force"),
        &[("stiffness", stiffness)],
        0.01,
    );
}

#[test]
fn a_map_is_one_specimen_whose_pixels_have_their_places() {
    let lab = Lab::new();
    let step = lab
        .write("a.jpk-force-map", map(four(1.0, 0)))
        .step(&format!("indentation a.jpk-force-map {SPHERE} --out out"));
    all_near(&step, "youngs_modulus", &[1e3, 2e3, 3e3, 4e3], 0.02);
    has(record(&step, "pixel 2"), &[("position_x", 2e-6), ("position_y", 1e-6)], 1e-12);
    assert!(step["specimens"] == 1 && step["values"]["position_x"].is_null() && only_notes(&step, "records-differ"));
    assert!(!lab.read("out/tables/indentation.specimens.csv").contains("position"));

    // From dark to light, they go right, up and left. Each is twice as wide as it is high.
    let mut tiles = tiles(&lab.read("out/figures/indentation.map.svg"));
    tiles.sort_by_key(|(colour, _)| colour[3..5].to_string());
    let [(_, a), (_, b), (_, c), (_, d)] = tiles[..] else { panic!("{tiles:?}") };
    // They overlap by 2 % along their rows.
    let length = a[2] / 1.02;
    for (found, expected) in [(b[0] - a[0], length), (b[1] - c[1], a[3]), (c[0] - d[0], length), (length, 2.0 * a[3])] {
        near(found, expected, 0.01);
    }
    for choice in ["--table", "--records"] {
        let one = lab.step(&format!("indentation a.jpk-force-map {SPHERE} {choice} \"pixel 1\""));
        assert_eq!(records(&one).len(), 1);
        assert_eq!(value(record(&one, "pixel 1"), "youngs_modulus"), value(record(&step, "pixel 1"), "youngs_modulus"));
    }
    lab.fails(&format!("indentation a.jpk-force-map {SPHERE} --table 1"), &["pixel 1"]);
    assert!(really_warns(&lab.step(&format!("indentation a.jpk-force-map {SPHERE} --joint")), "records-differ"));
    assert!(lab.run("init a.jpk-force-map").out.contains("kind = \"indentation\""));
}

#[test]
fn a_pixel_that_fails_is_blank_and_fails_no_other() {
    let (lab, mut sinking) = (Lab::new(), curve(0.0, 1e-11, 9));
    sinking.iter_mut().flat_map(|(_, readings)| readings).for_each(|[tip, force]| *force -= 1e-3 * tip.max(0.0));
    let bad = [(3, [4.0, 0.0], sinking), (4, [4.0, 1.0], vec![("extend", Vec::new())])];
    let run = lab.write("a.zip", map(four(1.0, 0).chain(bad))).run(&format!("indentation a.zip {SPHERE} --out out"));
    assert!(
        run.err.contains("[pixel 3]") && run.err.contains("no contact") && run.err.contains("[pixel 4]"),
        "{}",
        run.err
    );
    assert!(run.out.contains("mean of 4 records"), "{}", run.out);
    assert_eq!(tiles(&lab.read("out/figures/indentation.map.svg")).len(), 4);
    let shown = lab.run("inspect a.zip").out;
    assert!(shown.contains("a map of 6 pixels, of which the first 4") && !shown.contains("pixel 10"), "{shown}");
    assert_eq!(lab.json("inspect a.zip --table \"pixel 10\"")["tables"][0]["number"], 6);
}

#[test]
fn maps_are_compared_as_specimens_and_not_by_their_places() {
    let lab = Lab::new();
    for (seed, (name, factor)) in (0..).zip([("soft-a", 1.0), ("soft-b", 1.1), ("hard-c", 2.0), ("hard-d", 2.2)]) {
        lab.write(&format!("{name}.map"), map(four(factor, seed)));
    }
    let groups = "--labels {sort}-{cell} --group-by sort --control soft";
    let step = lab.step(&format!("indentation *.map --probe sphere --radius \"4 ± 0.2 um\" {groups} --out out"));
    has(&step["contrasts"][0], &[("youngs_modulus_ratio", 2.0)], 0.02);
    assert!(step["specimens"] == 4 && !step["contrasts"].to_string().contains("position"));
    assert_eq!(tiles(&lab.read("out/figures/indentation.map.svg")).len(), 16);
}

#[test]
fn a_large_map_keeps_all_its_values_and_some_of_its_curves() {
    const PIXELS: usize = 1300;
    let modulus = |number: usize| 1e3 + number as f64;
    let pixel = |number: usize| {
        (number, [2 * (number % 50), number / 50].map(|own| own as f64), curve(modulus(number), 1e-12, number as u64))
    };
    let lab = Lab::new();
    let step = lab.write("a.map", map((0..PIXELS).map(pixel))).step(&format!("indentation a.map {SPHERE} --out out"));
    all_near(&step, "youngs_modulus", &Vec::from_iter((0..PIXELS).map(modulus)), 0.005);
    assert!(step["warnings"].to_string().contains("only 434 of the 1300"));
    assert_eq!(lab.read("out/tables/indentation.csv").lines().count(), 1 + 434 * ROWS);
    assert_eq!(tiles(&lab.read("out/figures/indentation.map.svg")).len(), PIXELS);
    let alone = lab.step(&format!("indentation a.map {SPHERE} --table \"pixel 1\""));
    assert_eq!(record(&alone, "pixel 1")["values"], record(&step, "pixel 1")["values"]);
}

#[test]
fn rows_beyond_a_sharp_tips_radius_stay_where_only_noise_would_be_left() {
    // Ten times the noise at the greatest depth, which is 2.5 radii and then 50. The modulus goes as one over the radius's root.
    let (lab, mut segments) = (Lab::new(), curve(1e3, 3.5e-10, 3));
    segments[0].1 = segments[0].1.iter().copied().skip(3).step_by(4).collect();
    lab.write("a.jpk-force", single(&segments));
    let near_tip = lab.step("indentation a.jpk-force --probe sphere --radius 0.4um");
    covers(&near_tip, "youngs_modulus", 1e3 * 10f64.sqrt());
    assert!(only_notes(&near_tip, "assumption") && records(&near_tip)[0]["used"]["rows"] == ROWS / 4);
    assert!(is_withheld(&lab.step("indentation a.jpk-force --probe sphere --radius 0.02um"), "youngs_modulus"));
}

#[test]
fn a_surface_that_is_too_hard_is_called_so() {
    let mut noise = noise(1);
    // The tip snaps onto it and then, with the sensitivity a little off, seems to go back.
    let load = |row: i32| if row < 0 { 0.0 } else { 1e-10 * f64::from(row - 15) };
    let reading = |row: i32| [1e-9 * f64::from(row.min(-row / 5)), load(row) + 1e-11 * noise()];
    let approach = Vec::from_iter((-150..50).map(reading));
    let lab = Lab::new();
    lab.write("a.jpk-force", single(&[("extend", approach)]))
        .fails(&format!("indentation a.jpk-force {SPHERE}"), &["too hard"]);
}

/// A soft foot of 0.5 nN, and then a wall. The sensitivity is too low by the `error`, so that share of the bending passes for depth.
fn on_glass(error: f64) -> Vec<Segment> {
    let mut noise = noise(1);
    let foot = (-200..50).map(|row| [2e-9 * f64::from(row), 5e-10 * (f64::from(row.max(0)) / 50.0).powf(1.5)]);
    let wall = (0..50).map(|row| 2e-10 * f64::from(row)).map(|load| [1e-7 + error * load / STIFFNESS, 5e-10 + load]);
    vec![("extend", foot.chain(wall).map(|[tip, force]| [tip, force + 1e-11 * noise()]).collect())]
}

#[test]
fn an_error_of_the_sensitivity_gives_a_hard_surface_no_upper_limit() {
    let (lab, command) = (Lab::new(), format!("indentation a.jpk-force {SPHERE}"));
    let high = |step: &serde_json::Value| step["values"]["youngs_modulus"]["high"].as_f64();
    for error in [-0.03, 0.0, 0.03, 0.08] {
        let step = lab.write("a.jpk-force", single(&on_glass(error))).step(&command);
        assert!(high(&step).is_none() && step.to_string().contains("too hard"), "{error}");
    }
    let kept = lab.step(&format!("{command} --artefacts keep"));
    assert!(high(&kept).is_some() && really_warns(&kept, "assumption"));

    // With Hertz's law, the upper half of the force takes 1 − 2^(−2/3) of the depth: here 0.2 and 0.05 of its bending.
    let modulus = |share: f64| (1.0 - 0.5f64.powf(2.0 / 3.0)) * 1e-6 * STIFFNESS / (0.5 * share * 16.0 / 9.0 * 2e-12);
    let step = lab.write("a.jpk-force", single(&curve(modulus(0.2), 1e-11, 1))).step(&command);
    assert!(high(&step).is_some() && !step.to_string().contains("too hard"));
    has(&step, &[("youngs_modulus", modulus(0.2))], 0.01);
    let step = lab.write("a.jpk-force", single(&curve(modulus(0.05), 1e-11, 1))).step(&command);
    // A twentieth of the bending, in depths of 1 µm.
    let hidden = 0.05 * 16.0 / 9.0 * modulus(0.05) * 2e-12 / STIFFNESS / 1e-6;
    near(step["values"]["youngs_modulus"]["low"].as_f64().unwrap(), modulus(0.05) / (1.0 + hidden).powf(1.5), 0.01);
    assert!(high(&step).is_none());
}

#[test]
fn a_hold_on_a_surface_that_is_too_hard_gives_no_modulus() {
    for (modulus, is_too_hard) in [(2e3, false), (2e6, true)] {
        let (mut segments, mut noise) = (curve(modulus, 1e-15 * modulus, 1), noise(2));
        let [depth, force] = segments[0].1[ROWS - 1];
        let relaxed = |row: u32| [depth, force * (0.98 + 0.02 * (-f64::from(row) / 40.0).exp() + 1e-4 * noise())];
        segments[1] = ("pause", (1..400).map(relaxed).collect());
        let lab = Lab::new();
        let step = lab.write("a.jpk-force", single(&segments)).step(&format!("relaxation a.jpk-force {SPHERE}"));
        assert_eq!(is_withheld(&step, "youngs_modulus"), is_too_hard, "{step}");
        assert_eq!(step.to_string().contains("too hard"), is_too_hard);
    }
}
