//! After a change the workspace works out only what the change touches, and gives the bytes of a fresh run.

use super::{Stage, Study, Workspace};
use crate::table::{Cells, Table};

const STUDY: &str = "format = 1
draws = 50
[steps.oils]
kind = 'flow-curve'
files = ['thin', 'middling', 'thick']
model = 'newtonian'
[[steps.oils.specimens]]
file = 'thick'
mark = { 3 = 'keep' }
[steps.plates]
kind = 'stefan'
fluid = 'oils[thin]'
radius = '5 mm'
gap = '0.4 ± 0.01 mm'
speed = '1 mm/s'
travel = '1 mm'
";

fn study(text: &str, viscosities: [f64; 3]) -> Study {
    let mut study = Study::parse(text).unwrap();
    for (name, viscosity) in ["thin", "middling", "thick"].into_iter().zip(viscosities) {
        let rates = Vec::from_iter((1..=12).map(f64::from));
        let read = rates.iter().map(|rate| viscosity * (1.0 + 0.01 * (viscosity + 7.0 * rate).sin())).collect();
        let columns = [("shear rate [1/s]", Cells::Numbers(rates)), ("viscosity [Pa s]", Cells::Numbers(read))];
        study.provide(name, Table::from_iter(columns));
    }
    study
}

/// How many tables, fits and predictions a run adds to the workspace's work. A prediction rests on the whole step that
/// it names.
fn work_of(study: &Study, workspace: &Workspace) -> [usize; 3] {
    let done = || [Stage::Tables, Stage::Fits, Stage::Predictions].map(|stage| workspace.done(stage));
    let before = done();
    let results = study.run_in(workspace, &()).unwrap();
    assert!(results.is_complete());
    assert_eq!(results.to_json(), study.run().unwrap().to_json());
    std::array::from_fn(|stage| done()[stage] - before[stage])
}

#[test]
fn only_what_a_change_touches_is_worked_out_again() {
    const OILS: [f64; 3] = [1.0, 2.0, 3.0];
    let workspace = Workspace::default();
    assert_eq!(work_of(&study(STUDY, OILS), &workspace), [3, 3, 1]);
    let changes = [
        ("format = 1", "format = 1\n# Every line moves.", [0, 0, 0]),
        ("3 = 'keep'", "3 = 'skip'", [0, 1, 1]),
        ("'1 mm/s'", "'2 mm/s'", [0, 0, 1]),
        ("oils[thin]", "oils[thick]", [0, 0, 1]),
        ("'newtonian'", "'power-law'", [0, 3, 1]),
    ];
    for (old, new, work) in changes {
        assert_eq!(work_of(&study(&STUDY.replace(old, new), OILS), &workspace), work, "{new}");
    }
    assert_eq!(work_of(&study(STUDY, [1.0, 2.5, 3.0]), &workspace), [1, 1, 1]);
    assert_eq!(work_of(&study(STUDY, [1.5, 2.5, 3.0]), &workspace), [1, 1, 1]);
    // Their draws are no longer those that were kept.
    for (old, new) in [("draws = 50", "draws = 50\nseed = 2"), ("draws = 50", "draws = 60")] {
        work_of(&study(&STUDY.replace(old, new), OILS), &workspace);
    }
}

#[test]
fn the_bundled_studies_give_the_same_bytes_from_what_was_kept() {
    let workspace = Workspace::default();
    for name in ["gels", "swimming", "toe-pad", "tongue"] {
        let mut study = Study::load(format!("{}/pipelines/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let work = || [Stage::Tables, Stage::Fits, Stage::Predictions].map(|stage| workspace.done(stage));
        for change in ["draws=20", "seed=5"] {
            study.set(change).unwrap();
            let (fresh, first) = (study.run().unwrap().to_json(), study.run_in(&workspace, &()).unwrap().to_json());
            let (done, again) = (work(), study.run_in(&workspace, &()).unwrap().to_json());
            assert!(fresh == first && fresh == again, "{name} after {change}");
            assert_eq!(work(), done, "{name} after {change}");
        }
    }
}

#[test]
fn it_forgets_the_oldest_to_stay_within_its_memory() {
    let roomy = Workspace::default();
    work_of(&study(STUDY, [1.0, 2.0, 3.0]), &roomy);
    let (most, oils) =
        (3 * roomy.bytes(), |round: u32| study(STUDY, [1.0, 2.0, 3.0].map(|own| own * f64::from(round))));
    let small = Workspace::within(most);
    for round in [1, 5, 7, 11, 13, 17] {
        work_of(&oils(round), &small);
        assert!(small.bytes() <= most);
    }
    assert_eq!((work_of(&oils(17), &small), work_of(&oils(1), &small)), ([0; 3], [3, 3, 1]));
}
