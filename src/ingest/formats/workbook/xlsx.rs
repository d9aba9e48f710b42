//! An xlsx file's unpacked size and hidden rows (ECMA-376, part 1, 18.3.1.73).

use super::appearance::{Appearance, damaged};
use crate::error::Result;
use crate::ingest::limits;
use quick_xml::events::{BytesStart, Event};
use std::collections::HashMap;
use std::io;
use std::io::Read;

type Archive<'a> = zip::ZipArchive<io::Cursor<&'a [u8]>>;

/// By sheet, with whether it has merged cells. It refuses a workbook that unpacks to too much, before anything is kept of it.
pub(super) fn appearances(bytes: &[u8]) -> Result<HashMap<String, (Appearance, bool)>> {
    let mut archive = Archive::new(io::Cursor::new(bytes)).map_err(damaged)?;
    check_size(&mut archive)?;
    let (mut targets, mut sheets) = (HashMap::new(), Vec::new());
    each_element(&mut archive, "workbook.xml.rels", |element| {
        targets.extend(attribute(element, "Id").zip(attribute(element, "Target")))
    })?;
    each_element(&mut archive, "workbook.xml", |element| {
        sheets.extend(attribute(element, "name").zip(attribute(element, "id")))
    })?;
    limits::TABLES.check(sheets.len())?;
    let of_sheet = |(name, id): (String, String)| {
        let target = targets.remove(&id)?;
        Some(appearance(&mut archive, target.trim_start_matches(['/', '.'])).map(|appearance| (name, appearance)))
    };
    sheets.into_iter().filter_map(of_sheet).collect()
}

/// The sizes that an archive states may be false, so each part is unpacked up to its own.
fn check_size(archive: &mut Archive) -> Result<()> {
    let (mut total, mut held) = (0usize, 0usize);
    for is_unpacked in [false, true] {
        for index in 0..archive.len() {
            let mut part = archive.by_index(index).map_err(damaged)?;
            let (name, size) = (String::from_utf8_lossy(part.name_raw()).to_lowercase(), part.size());
            if name.contains("media/") {
                continue;
            } else if !is_unpacked {
                total = total.saturating_add(size as usize);
                held = held.saturating_add(if name.contains("worksheets/") { 0 } else { size as usize });
                limits::UNPACKED_BYTES.check(total).and(limits::WORKBOOK_TEXT.check(held))?;
            } else if io::copy(&mut (&mut part).take(size + 1), &mut io::sink()).map_err(damaged)? > size {
                return Err(damaged("a part is larger than it says"));
            }
        }
    }
    Ok(())
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// Visits the elements of the part whose path ends so, if there is one.
fn each_element(archive: &mut Archive, ending: &str, mut visit: impl FnMut(&BytesStart)) -> Result<()> {
    let direct = [format!("xl/{ending}"), format!("xl/_rels/{ending}"), ending.into()]
        .into_iter()
        .find_map(|path| archive.index_for_name(&path));
    let ends_so = |archive: &mut Archive, index: usize| {
        archive.by_index_raw(index).is_ok_and(|part| {
            String::from_utf8_lossy(part.name_raw()).replace('\\', "/").to_lowercase().ends_with(&ending.to_lowercase())
        })
    };
    let Some(index) = direct.or_else(|| (0..archive.len()).find(|&index| ends_so(archive, index))) else {
        return Ok(());
    };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(io::BufReader::new(archive.by_index(index).map_err(damaged)?)), Vec::new());
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) | Event::Empty(element) => visit(&element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        limits::ROW_BYTES.check(buffer.len())?;
        buffer.clear();
    }
}

fn appearance(archive: &mut Archive, path: &str) -> Result<(Appearance, bool)> {
    let (mut found, mut row, mut has_merged) = (Appearance::default(), 0u32, false);
    each_element(archive, path, |element| match element.local_name().as_ref() {
        "row" => {
            row = attribute(element, "r").and_then(|number| number.parse().ok()).unwrap_or(row.saturating_add(1));
            if attribute(element, "hidden").is_some_and(|hidden| hidden == "1" || hidden == "true") {
                found.hidden_rows.insert(row.saturating_sub(1));
            }
        }
        name => has_merged |= name == "mergeCell",
    })?;
    Ok((found, has_merged))
}
