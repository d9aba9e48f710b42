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
    method: "The curve was read without processing.",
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
    let columns: Vec<Named> = chosen(sample)?
        .into_iter()
        .map(|(name, chosen)| chosen.in_own_si().map(|(unit, numbers)| (name, unit, numbers)))
        .collect::<Result<_>>()?;
    let headings: Vec<(String, String)> = columns.iter().map(|(name, unit, _)| (name.clone(), unit.clone())).collect();
    let data = sample.select(columns)?.complete(1);
    data.at_least(1, sample)?;
    let series =
        headings.iter().zip(&data.columns).fold(Series::new(MAIN, data.rows()), |series, ((name, unit), numbers)| {
            series.column(name.clone(), unit.clone(), numbers.clone())
        });
    let figure = |(name, _): &(String, String)| {
        Figure::new(
            name.clone(),
            format!("{} against {}", label(name), headings[0].0.replace('_', " ")),
            headings[0].0.clone(),
            label(name),
        )
        .draw(name.clone(), Style::Points, "data")
    };
    Piece::done(Outcome {
        figures: headings[1..].iter().map(figure).collect(),
        observed: Some(series.clone()),
        series: vec![series],
        ..Outcome::with_warnings(data.warnings)
    })
}
