use crate::ingest::roles::Chosen;
use crate::steps::input::Named;
use crate::steps::prelude::*;
use crate::text::label;

pub(super) static KIND: Kind = Kind {
    name: "series",
    about: "Hold a measured curve, to draw it or compare a model with it",
    example: "contact.csv --columns displacement=Stretch --columns contact_radius=Radius",
    equation: "",
    source: "",
    method: "Measured curves were used without processing.",
    limits: "",
    options: &[READING, SELECTING],
    outputs: &[],
    action: Action::Read(Reader { any_roles: true, ..Reader::new(&[], |sample| chosen(sample).map(drop), read) }),
};

/// The columns in `columns`, the first being the abscissa, or else every column of numbers under its own name.
fn chosen<'a>(sample: &'a Sample) -> Result<Vec<(String, Chosen<'a>)>> {
    let (table, given) = (sample.table, sample.roles().given);
    let numeric = table.columns.iter().filter(|column| given.is_empty() && !column.is_empty() && !column.is_text());
    let own =
        numeric.map(|column| Ok((column.heading.title().to_lowercase().replace(' ', "_"), Chosen::new(table, column))));
    let columns: Vec<_> = given
        .iter()
        .map(|(name, text)| Ok((name.clone(), Chosen::named(table, text)?)))
        .chain(own)
        .collect::<Result<_>>()?;
    if columns.len() < 2 {
        Err(sample.error("a series needs two columns of numbers").remedy("Name them in `columns`, the abscissa first."))
    } else {
        Ok(columns)
    }
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let chosen = chosen(sample)?;
    // `x` and `y` say less than the file's own names.
    let title =
        |(name, chosen): &(String, Chosen)| if name.len() == 1 { chosen.column.heading.title() } else { label(name) };
    let titles: Vec<String> = chosen.iter().map(title).collect();
    let in_si = |(name, chosen): (String, Chosen)| chosen.in_own_si().map(|(unit, numbers)| (name, unit, numbers));
    let columns: Vec<Named> = chosen.into_iter().map(in_si).collect::<Result<_>>()?;
    let headings: Vec<(String, String)> = columns.iter().map(|(name, unit, _)| (name.clone(), unit.clone())).collect();
    let data = sample.select(columns)?.complete(1);
    data.at_least(1, sample)?;
    let mut series = Series::new(MAIN, data.rows());
    for ((name, unit), numbers) in headings.iter().cloned().zip(data.columns) {
        series = series.column(name, unit, numbers);
    }
    let figure = |((name, _), title): (&(String, String), &String)| {
        let caption = format!("{title} against {}", titles[0].to_lowercase());
        let figure = Figure::new(name.clone(), caption, headings[0].0.clone(), title.clone());
        figure.x_label(titles[0].clone()).draw(name.clone(), Style::Points, "data")
    };
    let figures = headings.iter().zip(&titles).skip(1).map(figure).collect();
    Piece::done(Outcome {
        figures,
        observed: Some(series.clone()),
        series: vec![series],
        ..Outcome::with_warnings(data.warnings)
    })
}
