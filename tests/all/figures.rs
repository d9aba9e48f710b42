//! The paper's figures and tables: mean curves, requested figures and their files, units and order.

use crate::support::*;
use calamine::{Data, Reader};

fn paper() -> Lab {
    let lab = Lab::new();
    lab.json("run $CASES/figures/paper.toml --out out");
    lab
}

fn texts(lab: &Lab, path: &str, heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(lab.path(path)).unwrap();
    let index = reader.headers().unwrap().iter().position(|name| name == heading).unwrap();
    reader.records().map(|record| record.unwrap()[index].to_string()).collect()
}

fn greatest(numbers: Vec<f64>) -> f64 {
    numbers.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// Newtonian oils on three grids of rates. Those of `thin` have 1, 2 and 3 Pa s, and its first has three repeats about that.
fn oils(further: &str) -> Lab {
    let lab = Lab::new();
    let oils = [("thin_a_1", 0.9), ("thin_a_2", 1.0), ("thin_a_3", 1.1), ("thin_b_1", 2.0), ("thin_c_1", 3.0)];
    for (index, (name, viscosity)) in oils.into_iter().chain([("thick_d_1", 10.0), ("thick_e_1", 14.0)]).enumerate() {
        let rates = (0..12).map(|row| 1.5f64.powf(f64::from(row) + 0.3 * (index % 3) as f64));
        lab.table(
            &format!("{name}.csv"),
            "shear rate [1/s],viscosity [mPa s]",
            rates.map(|rate| [rate, 1e3 * viscosity]),
        );
    }
    lab.study(&format!(
        "[steps.oil]; kind = 'flow-curve'; files = '*.csv'; model = 'newtonian'; labels = '{{grade}}_{{can}}_*'; \
         specimen_by = 'can'; group_by = 'grade'; control = 'thin'; {further}"
    ));
    lab
}

#[test]
fn a_step_with_groups_draws_their_mean_curves() {
    let lab = Lab::new();
    lab.step("frequency-sweep $CASES/figures/gels/*.csv --model power-law --labels {filler}_{gel}_* --specimen-by gel --group-by filler --out out");
    let column = |heading| lab.column("out/tables/frequency-sweep.mean-curves.csv", heading);
    near(greatest(column("storage_modulus [Pa]")), 3811.0, 0.01);
    near(greatest(column("storage_modulus_sd [Pa]")), 552.0, 0.04);
    assert!(column("specimens").iter().all(|count| [3.0, 4.0].contains(count)));
    let svg = lab.read("out/figures/frequency-sweep.mean-curves.svg");
    assert!(["G′", "G″", "Frequency (Hz)", "Modulus (kPa)"].iter().all(|text| svg.contains(text)));
}

#[test]
fn repeats_count_once_and_the_range_is_the_one_that_all_cover() {
    let lab = oils("[figures.ci]; step = 'oil'; show = 'mean-ci'; y_unit = 'Pa s'; fit = true");
    lab.steps();
    let (path, groups) = ("out/tables/oil.mean-curves.csv", texts(&lab, "out/tables/oil.mean-curves.csv", "group"));
    let thin = groups.iter().filter(|group| *group == "thin").count();
    assert!(groups[0] == "thin" && thin > 9);
    for (heading, expected) in [("viscosity [Pa s]", 2.0), ("viscosity_sd [Pa s]", 1.0), ("specimens", 3.0)] {
        lab.column(path, heading)[..thin].iter().for_each(|own| near(*own, expected, 1e-9));
    }
    let rates = lab.column(path, "shear_rate [1/s]");
    near(rates[0], 1.5f64.powf(0.6), 1e-9);
    near(rates[thin - 1], 1.5f64.powi(11), 1e-9);
    // Student's t for 2 degrees of freedom is 4.302653.
    near(lab.column("out/tables/ci.csv", "viscosity_high [Pa s]")[0], 2.0 + 4.302653 / 3f64.sqrt(), 1e-6);
    near(lab.column("out/tables/ci.csv", "fitted_viscosity [Pa s]")[0], 2.0, 1e-6);
}

#[test]
fn a_requested_figure_has_its_size_font_and_units_in_three_formats() {
    let lab = paper();
    let bytes = |name: &str| std::fs::read(lab.path(&format!("out/figures/{name}"))).unwrap();
    for (name, width) in [("moduli", 85.0), ("figure-1", 175.0)] {
        let (png, svg) = (bytes(&format!("{name}.png")), lab.read(&format!("out/figures/{name}.svg")));
        near(f64::from(u32::from_be_bytes(png[16..20].try_into().unwrap())), width / 25.4 * 600.0, 1e-3);
        let pdf = String::from_utf8_lossy(&bytes(&format!("{name}.pdf"))).into_owned();
        let page = pdf.split("/MediaBox").nth(1).unwrap().split(']').next().unwrap();
        near(page.split_whitespace().nth(2).unwrap().parse().unwrap(), width / 25.4 * 72.0, 1e-3);
        assert!(
            pdf.contains("/FontFile")
                && svg.contains("@font-face")
                && svg.contains(&format!("width=\"{width}.000mm\""))
        );
        let number = |text: &str| text.split(['"', ' ']).next().unwrap().parse::<f64>().unwrap();
        let points = width / 25.4 * 72.0 / number(svg.split("viewBox=\"0 0 ").nth(1).unwrap());
        assert!(svg.split("font-size=\"").skip(1).all(|size| (7.0..=9.0).contains(&(number(size) * points))));
    }
    assert!(lab.read("out/figures/moduli.svg").contains("Moduli &lt;b&gt;&amp; (kPa)"));
    near(greatest(lab.column("out/tables/moduli.csv", "storage_modulus [kPa]")), 3.811, 0.01);
    near(greatest(lab.column("out/tables/moduli.csv", "angular_frequency [Hz]")), 10.0, 1e-9);
    let page = lab.read("out/report.html");
    let opening = page.split_once("<nav").unwrap().0;
    assert!(opening.contains("id=\"figure-figure-1\"") && opening.contains("n = 3 for plain and 4 for filled"));
}

#[test]
fn a_requested_table_has_the_mean_sd_n_and_p_in_the_studys_order_and_units() {
    let (lab, path) = (paper(), "out/tables/table-1.csv");
    let step = &serde_json::from_str::<serde_json::Value>(&lab.read("out/results.json")).unwrap()["steps"]["sweeps"];
    assert_eq!(texts(&lab, path, "group"), ["plain", "filled"]);
    assert_eq!(lab.column(path, "specimens"), [3.0, 4.0]);
    near(lab.column(path, "storage_modulus [kPa]")[0], 1.569, 0.01);
    near(lab.column(path, "storage_modulus_sd [kPa]")[1], 0.552, 0.04);
    near(value(&step["groups"][0], "storage_modulus"), 1569.0, 0.01);
    let contrast = entry(step, "contrasts", "filled vs plain");
    assert_eq!(lab.column(path, "storage_modulus_p")[1], part(contrast, "storage_modulus_difference", "p"));
    assert!(lab.read("out/report.html").contains("1.57 ± 0.27"));
}

#[test]
fn the_workbook_keeps_text_as_text_and_is_replaced_only_if_a_run_wrote_it() {
    let lab = Lab::new();
    lab.write("t.csv", "group,mass [g],warmth [°C]\n=1+1,1,20\n=1+1,3,24\nb,5,30\nb,9,31\n");
    lab.study("[steps.t]; kind = 'trials'; files = 't.csv'; group_by = 'group'; [tables.History]; values = ['t.mass', 't.warmth']").steps();
    let first = std::fs::read(lab.path("out/tables.xlsx")).unwrap();
    let mut workbook = calamine::open_workbook_auto(lab.path("out/tables.xlsx")).unwrap();
    let (table, specimens) = (workbook.worksheet_range_at(0).unwrap().unwrap(), workbook.worksheet_range("t").unwrap());
    let row = table.rows().nth(1).unwrap();
    assert_eq!(row[..3], [Data::String("=1+1".into()), Data::Float(2.0), Data::Float(2.0)]);
    // A spread of temperatures has no offset.
    assert!(row.contains(&Data::String("22.0 ± 2.8".into())) && specimens.height() == 5);
    drop(workbook);
    lab.steps();
    assert!(std::fs::read(lab.path("out/tables.xlsx")).unwrap() == first);
    lab.write("out/tables.xlsx", "mine").fails("run study.toml --out out", &["tables.xlsx", "no run wrote it"]);
}

#[test]
fn a_range_cuts_the_table_too_and_the_caption_says_so() {
    let lab = oils("[figures.f]; step = 'oil[thin_b_1]'; x_range = ['2 1/s', '20 1/s']; x_scale = 'linear'");
    lab.steps();
    // 1.5² to 1.5⁷, which are the third to the eighth row under the header.
    assert_eq!(lab.column("out/tables/f.csv", "line"), [4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    assert_eq!(lab.column("out/tables/f.csv", "viscosity [mPa s]"), [2000.0; 6]);
    assert!(lab.read("out/report.html").contains("beyond the axes: 6 points"));
}

#[test]
fn a_value_against_a_number_is_a_scatter_of_specimens() {
    let lab = Lab::new();
    lab.write("t.csv", "frog,dose,jump [cm],mass [g]\na,10,4,1\na,10,6,1\nb,2,9,2\nc,2,11,3\nd,10,7,4\n");
    lab.study(
        "[steps.t]; kind = 'trials'; files = 't.csv'; specimen_by = 'frog'; group_by = 'dose'; \
         [figures.mass]; step = 't'; y = 'jump'; x = 'mass'; [figures.dose]; step = 't'; y = 'jump'; x = 'dose'; show = 'mean-sd'",
    );
    assert_eq!(lab.steps()["t"]["groups"][0]["name"], "2");
    assert_eq!(lab.column("out/tables/mass.csv", "mass [g]"), [2.0, 3.0, 1.0, 4.0]);
    assert_eq!(lab.column("out/tables/mass.csv", "jump [cm]"), [9.0, 11.0, 5.0, 7.0]);
    assert_eq!(lab.column("out/tables/dose.csv", "jump [cm]"), [9.0, 11.0, 10.0, 5.0, 7.0, 6.0]);
    near(lab.column("out/tables/dose.csv", "jump_sd [cm]")[5], 2f64.sqrt(), 1e-9);
}

#[test]
fn check_finds_what_a_figure_or_a_table_names_wrongly() {
    Lab::new()
        .fails("check $CASES/figures/misspelt.toml", &["line 17", "`los_modulus`", "Did you mean `loss_modulus`"]);
    for (further, phrase) in [
        ("[figures.f]; step = 'oyl'", "Did you mean `oil`"),
        ("[figures.f]; step = 'oil'; x = 'shear_rat'", "Did you mean `shear_rate`"),
        ("[figures.f]; step = 'oil'; y = 'rms_residual'; x = 'grad'", "Did you mean `grade`"),
        ("[figures.f]; step = 'oil'; y_unit = 'mPa z'", "Did you mean `mPa s`"),
        ("[figures.f]; step = 'oil'; y_unit = 'kPa'", "wrong dimension"),
        ("[figures.f]; step = 'oil'; y = ['viscosity', 'stress']", "cannot share an axis"),
        ("[figures.f]; step = 'oil'; y_range = [1, 2]", "there is no unit"),
        ("[figures.f]; step = 'oil'; y_scale = 'log'; y_range = [0, '1 Pa s']", "at or below 0"),
        ("[figures.f]; step = 'oil'; show = 'mean'", "Did you mean `mean-"),
        ("[figures.f]; step = 'oil'; width = '85 m'", "from 40 to 400 mm"),
        ("[figures.f]; panels = ['f']", "no figure of one panel is named `f`"),
        ("[figures.Oil]; step = 'oil'", "would write tables/Oil.csv"),
        ("[figures.'../f']; step = 'oil'", "not a valid name"),
        ("[tables.t]; values = ['oil.viscosty']", "Did you mean `viscosity`"),
        ("order = ['thin', 'thik']", "Did you mean `thick`"),
    ] {
        oils(further).fails("check study.toml", &[phrase, "line "]);
    }
    oils("").fails("run study.toml --units kPq", &["Did you mean `kPa`"]);
}

#[test]
fn a_faulty_figure_fails_alone() {
    let lab = oils("[figures.bad]; step = 'oil'; y = 'viscosty'; [figures.good]; step = 'oil'");
    lab.fails("run study.toml --out out", &["Did you mean `viscosity`"]);
    assert!(lab.path("out/figures/good.pdf").exists() && lab.read("out/report.html").contains("could not be made"));
}

#[test]
fn every_record_has_a_panel_and_the_worst_comes_first() {
    let (lab, mut noise) = (Lab::new(), noise(4));
    let rows = (0..420).flat_map(|oil| (0..8).map(move |row| (oil, 2f64.powi(row))));
    let rows =
        rows.map(|(oil, rate)| format!("oil{oil},{rate},{}\n", (noise() * if oil == 333 { 0.2 } else { 0.01 }).exp()));
    lab.write("oils.csv", format!("name,{FLOW}\n{}", String::from_iter(rows)));
    lab.step("flow-curve oils.csv --model newtonian --split-by name --out out");
    let page = lab.read("out/report.html");
    assert!(
        page.matches("\">Viscosity ").count() >= 400
            && page.contains("400 of the 420 records")
            && page.len() < 5_000_000
    );
    let first = lab.read("out/figures/flow-curve.records.svg");
    assert!(first.lines().find(|line| line.contains("oil")).unwrap().contains("oil333"));
    assert!(lab.path("out/figures/flow-curve.records-17.svg").exists());
}

#[test]
fn values_are_shown_in_the_files_units_unless_the_study_has_others() {
    let lab = Lab::new();
    lab.write("t.csv", "turn [°/s],length [cm],fat [%]\n900,3,20\n1100,5,30\n");
    let [own, asked] = ["", "--units mm,rad/s"].map(|flag| lab.run(&format!("trials t.csv {flag}")).out);
    assert!(["900 °/s", "3 cm", "20 %"].iter().all(|text| own.contains(text)), "{own}");
    assert!(["15.71 rad/s", "30 mm", "20 %"].iter().all(|text| asked.contains(text)), "{asked}");
    has(&lab.step("trials t.csv --units mm"), &[("length", 0.04), ("turn", 1000f64.to_radians())], 1e-12);
}

#[test]
fn key_values_are_those_that_the_study_names() {
    let lab = Lab::new();
    lab.json("run $ROOT/pipelines/gels.toml --out out --draws 50");
    let page = lab.read("out/report.html");
    let table = page.split_once("<table class=\"key\">").unwrap().1.split_once("</table>").unwrap().0;
    assert!(table.matches("<tr>").count() == 5 && table.contains("Firmness, control") && !table.contains("Plateau"));
}
