//! An XML document as a tree. No entity beyond XML's own five is expanded, and nothing outside the file is fetched.

use super::format::damaged;
use crate::error::{Limit, Result};
use crate::ingest::limits;
use quick_xml::events::{BytesStart, Event};

#[derive(Default)]
pub(super) struct Element {
    pub(super) tag: String,
    attributes: Vec<(&'static str, String)>,
    pub(super) text: String,
    children: Vec<Element>,
}

impl Element {
    /// The root, with only the attributes that are `wanted`.
    pub(super) fn parse(bytes: &[u8], wanted: &[&'static str]) -> Result<Self> {
        /// Each takes about a hundred bytes, however few it has in the file.
        const ELEMENTS: Limit = Limit::new(10_000_000, "elements of XML", "Export less at a time, or as text.");
        limits::TREE_BYTES.check(bytes.len())?;
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        let (mut reader, mut open, mut count) = (quick_xml::Reader::from_str(&text), vec![Self::default()], 0);
        loop {
            let (event, depth) = (reader.read_event().map_err(damaged)?, open.len());
            if let Event::Start(start) | Event::Empty(start) = &event {
                count += 1;
                limits::NESTING.check(depth).and(ELEMENTS.check(count))?;
                open.push(Self::new(start, wanted));
            }
            let Some(last) = open.last_mut() else { return Err(damaged("a tag closes that never opened")) };
            match event {
                Event::Text(text) if !text.trim().is_empty() => last.text += &text,
                Event::CData(text) => last.text += &text,
                Event::GeneralRef(name) => {
                    last.text += &quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap_or_default()
                }
                Event::End(_) | Event::Empty(_) => {
                    let closed = open.pop();
                    open.last_mut().into_iter().zip(closed).for_each(|(parent, closed)| parent.children.push(closed));
                }
                Event::Eof => {
                    return last.children.pop().filter(|_| depth == 1).ok_or_else(|| damaged("its tags do not close"));
                }
                _ => {}
            }
        }
    }

    fn new(start: &BytesStart, wanted: &[&'static str]) -> Self {
        let mut all = start.attributes();
        let attributes = all.with_checks(false).map_while(Result::ok).filter_map(|attribute| {
            let name = wanted.iter().find(|name| **name == attribute.key.as_ref())?;
            Some((*name, attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok()?.into_owned()))
        });
        Self { tag: start.name().as_ref().into(), attributes: attributes.collect(), ..Self::default() }
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str())
    }

    /// NaN if it has no such number.
    pub(super) fn number(&self, name: &str) -> f64 {
        self.attribute(name).and_then(|text| text.trim().parse().ok()).unwrap_or(f64::NAN)
    }

    pub(super) fn children(&self, tag: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }
}
