//! The kinds' declarations as JSON, from which the Python functions are made.

use crate::cli::reference::takes;
use crate::kinds;
use crate::options::{Declaration, Form, Spec};
use serde_json::{Value, json};

fn option(spec: &Spec) -> Value {
    let form = match spec.form {
        Form::Quantity(_) | Form::Evaluated(_) | Form::AnyQuantity | Form::Scale | Form::Curve { .. } => "quantity",
        Form::Quantities(_) => "quantities",
        Form::Integer(..) => "integer",
        Form::Ordinal => "ordinal",
        Form::Flag => "flag",
        Form::Choice(_) | Form::Model { .. } | Form::Text => "text",
        Form::Texts | Form::Names => "names",
        Form::TextTable | Form::TextsTable | Form::QuantityTable | Form::ListTable => "table",
        Form::Rows => "rows",
        Form::Step(..) => "step",
        Form::Law { .. } => "law",
    };
    json!({
        "name": spec.name, "help": spec.help, "form": form, "takes": takes(spec), "choices": spec.choices(),
        "default": spec.default, "required": spec.required, "or_step": !spec.or_step.is_empty(),
    })
}

fn kind(kind: &Declaration) -> Value {
    let values = kind.values();
    let values = values.iter().map(|output| json!({ "name": output.name, "unit": output.unit, "help": output.help }));
    json!({
        "name": kind.name, "about": kind.about,
        "options": kind.specs().map(option).collect::<Value>(), "values": values.collect::<Value>(),
    })
}

/// A list of the kinds, each with its options and values.
pub fn declarations() -> String {
    kinds::ALL.iter().map(|declared| kind(declared)).collect::<Value>().to_string()
}
