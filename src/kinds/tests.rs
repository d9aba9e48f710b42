use super::base::{View, Work};
use crate::ingest::Input;
use crate::kinds;
use crate::options::{Args, Content, Form, Number, Setting, Settings, common};
use crate::recording::{ReadingOptions, prepare};
use crate::testing::OPTIONS_READ;
use std::collections::BTreeSet;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Steps that take the branches which the bundled studies do not.
const OTHER_BRANCHES: &str = r#"format = 1
draws = 0
[steps]
a = { kind = "frequency-sweep", files = "moduli.csv" }
b = { kind = "creep", files = "creep.csv" }
c = { kind = "curve", files = "creep.csv", formula = "a*x", columns = { x = "time", y = "strain" } }
d = { kind = "pull-off", files = "ROOT/data/tongue/plates-1.txt", area = "1 cm2" }
e = { kind = "strike", prey_mass = "1 g", stiffness = "22 N/m", damping = "0 N s/m", amplitude = "1 cm", angular_frequency = "9 Hz" }
f = { kind = "drag", files = "ROOT/data/swimming/drop-1.txt", scale = "1 cm", mass = "1 g", area = "1 m2", gravity = "along", body_density = "2 g/cm3" }
g = { kind = "trajectory", drag = "f", duration = "1 s" }
h = { kind = "trajectory", drag = "f", duration = "1 s", net_weight = "1 N" }
i = { kind = "thrust", files = "ROOT/data/tongue/tongue-tip.txt", scale = "1 cm", drag = "f" }
j = { kind = "thrust", files = "ROOT/data/tongue/tongue-tip.txt", scale = "1 cm", drag = "f", net_weight = "0 N" }
k = { kind = "relaxation", files = "ROOT/tests/cases/ramp-and-hold.CSV", probe = "plate", radius = "2 mm", thickness = "9 mm" }
l = { kind = "creep", files = "ROOT/tests/cases/held-force.csv", probe = "plate", radius = "2 mm", thickness = "9 mm" }
m = { kind = "amplitude-sweep", files = "ROOT/tests/cases/haake-gel.csv" }
n = { kind = "response", material = "a", test = "creep", from = "1 s", to = "2 s" }
o = { kind = "oscillation", files = "ROOT/tests/cases/sphere-sine.csv", probe = "sphere", radius = "3 mm" }
q = { kind = "oscillation", files = "ROOT/tests/cases/four-sines.txt", radius = "2 mm", model = "maxwell" }
s = { kind = "trajectory", drag = "f", gravity = "-y", initial_speed = "1 mm/s", launch_angle = "9 deg" }
t = { kind = "stress-strain", files = "ROOT/tests/cases/large-strain/gel-disc.csv", radius = "3 mm", model = "best" }
u = { kind = "time-sweep", files = "ROOT/tests/cases/master-curves/cure.csv" }
v = { kind = "master-curve", files = "glitch.csv" }
w = { kind = "master-curve", files = "ROOT/tests/cases/master-curves/solution-*.csv", labels = "solution-{c}", by = "c", vertical = "free" }
x = { kind = "jump", files = "ROOT/tests/cases/events/hop.csv", frame_rate = "1 kHz", scale = "4 px/mm", gravity = "+y" }
y = { kind = "track", files = "ROOT/tests/cases/events/hop.csv", frame_rate = "1 kHz", scale = "4 px/mm", gravity = "+y", align = "take-off" }
z = { kind = "sinusoid", track = "y" }
aa = { kind = "distance", files = "hop.csv", points = ["a", "b"], gravity = "+y", align = "take-off", point = "a" }
ab = { kind = "angle", files = "hop.csv", points = ["a", "b"], gravity = "+y", align = "take-off", point = "a" }
r = { kind = "trials", files = "moduli.csv" }
ac = { kind = "mixed-model", files = "creep.csv", formula = "strain ~ time" }
p = { kind = "pull-off", files = "ROOT/data/tongue/plates-1.txt", adhesion = "jkr", probe_radius = "1 cm" }
"#;

#[test]
fn each_kind_reads_just_the_options_that_it_declares() {
    let folder = tempfile::tempdir().unwrap();
    let melt = std::fs::read_to_string(format!("{ROOT}/tests/cases/master-curves/melt.csv")).unwrap();
    let hop = std::fs::read_to_string(format!("{ROOT}/tests/cases/events/hop.csv")).unwrap();
    let with_origin = String::from_iter(hop.lines().skip(1).map(|row| format!("{row},0,0\n")));
    let files = [
        ("hop.csv", format!("time (ms),a_x (mm),a_y (mm),b_x (mm),b_y (mm)\n{with_origin}")),
        ("glitch.csv", melt.replacen("98996", "1", 1)),
        ("moduli.csv", "f (Hz),G' (Pa),G'' (Pa)\n1,9,1\n2,9,2\n4,9,4\n".to_string()),
        ("creep.csv", "time (s),stress (Pa),strain\n1,1,0.5\n2,1,0.75\n3,1,0.87\n4,1,0.94\n".into()),
        ("study.toml", OTHER_BRANCHES.replace("ROOT", ROOT)),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    for path in ["gels", "tongue", "swimming", "toe-pad"]
        .map(|name| format!("{ROOT}/pipelines/{name}.toml").into())
        .into_iter()
        .chain([folder.path().join("study.toml")])
    {
        let mut study = crate::Study::load(&path).unwrap();
        study.set("draws=0").unwrap();
        let results = study.run().unwrap();
        assert!(results.is_complete(), "{}", crate::report::terminal::errors(&results, true));
    }
    let shared = [common::EVERY_STEP, common::READING, common::SELECTING, common::FITTING, common::PREDICTING].concat();
    // The engine reads these for the recording.
    let shared = [shared, crate::study::INSPECTION.specs().copied().collect()].concat();
    let is_own = |name: &str| shared.iter().all(|spec| spec.name != name);
    let declared = kinds::ALL.iter().flat_map(|kind| {
        kind.specs().filter(|spec| !matches!(spec.form, Form::Step(..))).map(|spec| (kind.name, spec.name))
    });
    let declared: BTreeSet<_> = declared.filter(|(_, name)| is_own(name)).collect();
    let read: BTreeSet<_> = OPTIONS_READ.lock().unwrap().iter().copied().filter(|(_, name)| is_own(name)).collect();
    assert_eq!(declared.symmetric_difference(&read).collect::<Vec<_>>(), Vec::<&(&str, &str)>::new());
}

#[test]
fn the_kinds_own_jacobians_are_exact() {
    use crate::options::{Basis, Level};
    let number = |value: f64| Content::Number(Number::exact(value, ""));
    let options = [
        ("window", number(7.0)),
        ("max_gap", number(2.0)),
        ("min_likelihood", number(0.6)),
        ("cycle", number(1.0)),
        ("radius", number(1e-3)),
        ("poisson_ratio", number(0.5)),
        ("moving_mass", number(1e-3)),
        ("smoother", Content::Text("quadratic".into())),
        ("jumps", Content::Text("drop".into())),
        ("probe", Content::Text("sphere".into())),
        ("baseline", Content::Text("drifting".into())),
    ];
    let mut settings = Settings::default();
    options.into_iter().for_each(|(name, value)| {
        settings.offer(name, Setting::new(value, Level::Study, Basis::Choice, String::new()))
    });
    for (kind, file) in [
        ("sinusoid", "tongue/tongue-tip.txt"),
        ("indentation", "tongue/indent-a1.csv"),
        ("oscillation", "tongue/oscillation.csv"),
        ("power-law", "swimming/areas.csv"),
    ] {
        let (kind, path) = (kinds::named(kind).unwrap(), format!("{ROOT}/data/{file}"));
        let scale = (kind.name == "sinusoid").then_some(0.01);
        let tables = crate::ingest::Source::read(path.as_ref(), file).unwrap().tables(&Default::default()).unwrap();
        let records = {
            let (reader, args) = (kind.reader().unwrap(), Args::new(kind, &settings));
            let test =
                prepare(&tables[..1], &ReadingOptions { finds_phases: true, scale, ..Default::default() }.into())
                    .unwrap()
                    .recordings
                    .remove(0);
            let excerpts = reader
                .phasing
                .iter()
                .flat_map(|phasing| phasing.excerpts(&test, &args, &[Some(Default::default())], &test.phases, false))
                .collect::<Vec<_>>();
            (reader.read)(&View::new(&test, 0, args).offering(&excerpts, None)).unwrap()
        };
        let Ok(Work::Fit(task)) = &records[0].work else { panic!("{file} should give a fit") };
        task.candidates[0].problem.assert_exact_jacobian();
    }
}
