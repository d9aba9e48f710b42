//! Where on the page the user is. It stands in the address, and says nothing of what is computed.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Files,
    Preview,
    Records,
    Record,
    Design,
    Results,
    Figures,
    Settings,
}

impl View {
    const ALL: [(Self, &str); 8] = [
        (Self::Files, "files"),
        (Self::Preview, "preview"),
        (Self::Records, "records"),
        (Self::Record, "record"),
        (Self::Design, "design"),
        (Self::Results, "results"),
        (Self::Figures, "figures"),
        (Self::Settings, "settings"),
    ];

    pub(super) fn name(self) -> &'static str {
        let (_, name) = Self::ALL[self as usize];
        name
    }
}

#[derive(Clone, Default, serde::Deserialize)]
pub(super) struct Place(BTreeMap<String, String>);

impl Place {
    pub(super) fn new(view: View) -> Self {
        Self::default().with("view", view.name())
    }

    pub(super) fn of_step(view: View, step: &str) -> Self {
        Self::new(view).with("step", step)
    }

    pub(super) fn view(&self) -> Option<View> {
        View::ALL.into_iter().find(|(_, name)| *name == self.get("view")).map(|(view, _)| view)
    }

    /// Empty if it has none.
    pub(super) fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub(super) fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.get(key).trim().parse().ok()
    }

    /// An empty value takes the key out.
    pub(super) fn with(&self, key: &str, value: impl ToString) -> Self {
        let mut all = self.0.clone();
        all.insert(key.into(), value.to_string());
        all.retain(|_, value| !value.is_empty());
        Self(all)
    }

    pub(super) fn link(&self) -> String {
        let pair = |(key, value): (&String, &String)| {
            [key, value]
                .map(|text| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string().replace("%2D", "-"))
                .join("=")
        };
        format!("#{}", Vec::from_iter(self.0.iter().map(pair)).join("&"))
    }
}
