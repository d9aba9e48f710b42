//! An XML document as a tree. One that declares entities of its own is refused, and nothing outside the file is fetched.

use super::format::damaged;
use crate::error::{Limit, Result};
use crate::ingest::limits;
pub(super) use roxmltree::Node;

/// Hands the root element to `read`.
pub(super) fn with_root<T>(bytes: &[u8], read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    /// Each takes about a hundred bytes with the text after it, however few it has in the file.
    const TAGS: Limit = Limit::new(10_000_000, "tags of XML", "Export less at a time, or as text.");
    limits::TREE_BYTES.check(bytes.len()).and(TAGS.check(bytes.iter().filter(|byte| **byte == b'<').count()))?;
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    read(roxmltree::Document::parse(text.trim_start()).map_err(damaged)?.root_element())
}

pub(super) fn children<'a, 'b>(parent: Node<'a, 'b>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    parent.children().filter(move |child| child.has_tag_name(tag))
}

pub(super) fn text<'a>(element: Node<'a, '_>) -> &'a str {
    element.text().unwrap_or_default().trim()
}

/// An attribute's, or NaN.
pub(super) fn number(element: Node, name: &str) -> f64 {
    element.attribute(name).and_then(|text| text.trim().parse().ok()).unwrap_or(f64::NAN)
}
