use crate::support::*;

#[test]
fn bad_input_names_its_place_and_leaves_earlier_results_whole() {
    let lab = Lab::new();
    lab.table("good.csv", FLOW, saliva(0.01, 1)).study("[steps.a]; kind = 'flow-curve'; files = 'good.csv'").steps();
    let before = lab.read("out/results.json");
    let cases = [
        ("", "empty"),
        ("shear rate,viscosity (Pa s)\n1,2\n2,1\n", "shear rate [1/s]"),
        ("shear rate (1/s),viscosity (kg)\n1,2\n2,1\n", "wrong dimension"),
        ("shear rate (1/s),viscosity (mpa.s)\n1,2\n2,1\n", "ambiguous"),
        ("shear rate (1/s),viscosity (Pa s)\n1,2\n2,1\n4,1\n", "too few points"),
        ("shear rate (1/s),viscosity (Pa s)\r1,2\r\r2,1O\r3,1\r", "line 4, column 2"),
        ("shear rate (1/s)\tviscosity (Pa s)\n1\t1,234\n2\t900\n", "`decimal`"),
        ("shear rate (1/s),viscosity (Pa s)\n1,2,5\n2,1,5\n", "do not line up"),
        ("shear rate (1/s),viscosity (Pa s),note\n1,2,\"open\n2,1,\n3,1,\n", "quotation mark"),
    ];
    for (text, phrase) in cases {
        lab.write("bad.csv", text).fails("run study.toml --out out --set a.files=bad.csv", &["bad.csv", phrase]);
    }
    lab.fails("run study.toml --out out --set a.files=absent.csv", &["absent.csv", "cannot be read"]);
    lab.fails("run study.toml --out out --set a.modle=cross", &["Did you mean `model`"]);
    assert_eq!(lab.read("out/results.json"), before);
    assert_eq!(lab.run("flow-curve good.csv --modle cross").status, 2);
}

#[test]
fn check_reports_every_fault_at_once_with_its_line() {
    let lab = Lab::new();
    lab.study(
        "[steps.a]; kind = 'flow-curv'; [steps.b]; kind = 'indentation'; files = 'x.csv'; radius = '1 kg'; prob = \
         'flat'
        [steps.c]; kind = 'impact'; force = 'd.contact_area'; [steps.d]; kind = 'impact'; force = 'c.contact_area'
        [steps.e]; kind = 'track'; files = 'absent.csv'; [steps.f]; kind = 'stefan'; speed = 'e.peak_sped'; radius = \
         'e.duration'",
    );
    let phrases = [
        "line 3",
        "`flow-curve`",
        "line 7",
        "wrong dimension",
        "Did you mean `probe`",
        "cycle",
        "absent.csv",
        "Did you mean `peak_speed`",
        "`gap` is needed",
    ];
    lab.fails("check study.toml", &phrases);
    lab.study(
        "[steps.a]; kind = 'slip-times'; files = '$LAYOUTS/slip-times.csv'\n[[checks]]; value = 'a[sprigs].count'; \
         at_least = 1",
    );
    lab.fails("check study.toml", &["line 6", "Did you mean `Springs`"]);
    assert_eq!(
        lab.run("check $ROOT/pipelines/tongue.toml $ROOT/pipelines/swimming.toml $ROOT/pipelines/toe-pad.toml").err,
        ""
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let (lab, mut noise) = (Lab::new(), noise(1));
    lab.write("random.csv", (0..200_000).map(|_| noise().to_bits() as u8).collect::<Vec<u8>>())
        .fails("flow-curve random.csv", &["random.csv", "neither text"]);
    lab.write("wide.csv", "1,".repeat(1_000_000)).fails("inspect wide.csv", &["limit"]);
    lab.table("far.csv", "frame,x", (0..20).map(f64::from).chain([1e15]).map(|frame| [frame, 1.0]))
        .fails("track far.csv --frame-rate 1Hz --scale 1mm", &["limit", "line 22"]);
    lab.study("[steps.a]; kind = 'impact'; sweep.force = { from = '1 N', to = '2 N', count = 1000000000000 }")
        .fails("run study.toml", &["limit"]);
    lab.fails("pad --epsilon 1 --initial-fraction 1.2 --relaxed-fraction 0.4 --force 0 --duration 1", &["below 1"]);
}

#[test]
fn a_near_miss_in_specimens_is_no_label() {
    let lab = Lab::new();
    lab.write("sizes.csv", "file,raduis [mm]\nmts,1\n")
        .fails("indentation $LAYOUTS/mts.txt --probe flat --specimens sizes.csv", &["line 1, column 2", "`radius`"]);
    has(
        &lab.write("sizes.csv", "Title\n\nFile;Radius (mm)\nMTS.txt;0,5\n")
            .step("indentation $LAYOUTS/mts.txt --probe flat --radius 1mm --specimens sizes.csv"),
        &[("youngs_modulus", 6000.0)],
        1e-6,
    );
}
