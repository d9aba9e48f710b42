//! What was typed into a form, as the values of a study file.

use super::editor::list;
use super::gesture::Fields;
use crate::error::{Error, Result};
use crate::grouping::grouped;
use crate::ingest::parse_number;
use crate::options::common::COLUMNS;
use crate::options::{Form, Spec};
use crate::text::label;
use crate::units::usual;
use toml_edit::Value;

/// A number without a unit takes this one. It may have a decimal comma.
pub(super) fn with_unit(text: &str, unit: &str) -> String {
    match parse_number(text, None).filter(|_| !unit.is_empty()) {
        Some(_) if text.parse::<f64>().is_ok() => format!("{text} {unit}"),
        Some(number) => format!("{number} {unit}"),
        None => text.into(),
    }
}

/// Turns down a bare number where a quantity belongs, while the user still has it at hand.
pub(super) fn check_unit(spec: Option<&Spec>, text: &str) -> Result<()> {
    let Some((spec, si)) = spec.and_then(|spec| Some((spec, spec.unit().filter(|si| !si.is_empty())?))) else {
        return Ok(());
    };
    if parse_number(text, None).is_none_or(|number| number == 0.0) {
        return Ok(());
    }
    let unit = if matches!(spec.form, Form::Scale) { "px/mm" } else { usual(None, si)[0] };
    Err(Error::new(format!("{} needs a unit, so nothing was changed", label(spec.name)))
        .advice(format!("Type it as {text} {unit}, with your own unit.")))
}

pub(super) fn column_with_unit(column: &str, unit: &str) -> String {
    if unit.is_empty() || column.is_empty() { column.into() } else { format!("{column} [{unit}]") }
}

/// Of the option with this `spec`, or of one of its entries. `None` for no text.
fn value(spec: Option<&Spec>, is_entry: bool, texts: &[String]) -> Option<Value> {
    let [text] = texts else { return texts.first().map(|_| list(texts)) };
    let as_toml = || text.parse::<Value>().ok();
    let plain = match spec.map(|spec| spec.form) {
        Some(Form::Flag) => as_toml().filter(Value::is_bool),
        Some(Form::Integer(..) | Form::Ordinal) => as_toml().filter(Value::is_integer),
        Some(Form::Text | Form::Texts | Form::Names | Form::TextTable | Form::Rows) => None,
        Some(Form::ListTable) if is_entry && !text.starts_with(['[', '{']) => {
            text.split_once("..").map(|(low, high)| list(&[low.trim(), high.trim()]))
        }
        _ => as_toml().filter(|own| own.is_array() || own.is_inline_table() || own.is_bool() && spec.is_none()),
    };
    Some(plain.unwrap_or(text.into()))
}

/// By key, what the fields say. Those of one name are a list, and so are the lines of one field.
pub(super) fn of_fields(fields: &Fields, spec: impl Fn(&str) -> Option<&'static Spec>) -> Vec<(String, Option<Value>)> {
    let named = grouped(fields.0.iter().filter(|(name, _)| !name.ends_with("#unit")), |(name, _)| name);
    let of_key = |(key, own): (&String, Vec<&(String, String)>)| {
        let (option, entry) = key.split_once('.').map_or((&**key, None), |(option, entry)| (option, Some(entry)));
        let (spec, unit_key) = (spec(option), format!("{key}#unit"));
        let is_list = spec.is_some_and(|spec| matches!(spec.form, Form::Texts | Form::Names));
        let texts = own.iter().flat_map(|(_, text)| text.split(move |own| is_list && own == '\n')).map(str::trim);
        let join = if option == COLUMNS.spec.name { column_with_unit } else { with_unit };
        // Nobody gives a frame rate in anything else.
        let only = spec.and_then(Spec::unit).filter(|si| *si == "Hz");
        let texts = Vec::from_iter(texts.map(|text| join(text, only.unwrap_or(fields.get(&unit_key)))));
        // The ends of an axis are two fields, of which one may be open.
        let are_ends = spec.is_none() && key.ends_with("_range") && texts.iter().any(|text| !text.is_empty());
        let texts = Vec::from_iter(texts.into_iter().filter(|text| are_ends || !text.is_empty()));
        (key.clone(), value(spec, entry.is_some(), &texts))
    };
    named.into_iter().map(of_key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(fields: &[(&str, &str)]) -> String {
        let fields = Fields(fields.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect());
        let kind = crate::kinds::ALL.iter().find(|kind| kind.fits() && kind.option("radius").is_some()).unwrap();
        let spec = |name: &str| kind.option(name).or_else(|| crate::kinds::ALL.iter().find_map(|own| own.option(name)));
        let (_, value) = of_fields(&fields, spec).remove(0);
        value.map(|own| own.to_string()).unwrap_or_default()
    }

    #[test]
    fn each_option_is_written_as_a_user_would() {
        assert_eq!(written(&[("radius", "2,5"), ("radius#unit", "mm")]), "\"2.5 mm\"");
        assert_eq!(written(&[("radius", "3 µm"), ("radius#unit", "mm")]), "\"3 µm\"");
        assert_eq!(written(&[("radius", " "), ("radius#unit", "mm")]), "");
        assert_eq!(written(&[("columns.force", "2"), ("columns.force#unit", "mN")]), "\"2 [mN]\"");
        assert_eq!(written(&[("frame_rate", "60")]), "\"60 Hz\"");
        assert_eq!(written(&[("header_row", "0")]), "0");
        assert_eq!(written(&[("joint", "true")]), "true");
        assert_eq!(written(&[("range.time", "1 s..")]), "[\"1 s\", \"\"]");
        assert_eq!(written(&[("files", "[1].csv\n\n b.csv"), ("files", "")]), "[\"[1].csv\", \"b.csv\"]");
        assert_eq!(written(&[("y_range", "0"), ("y_range", "")]), "[\"0\", \"\"]");
    }
}
