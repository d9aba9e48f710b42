//! Text that is none, or is not whole.

use crate::error::{Error, Result};

/// Refuses a file with a binary part anywhere, as many have behind a header of text.
pub(super) fn refuse_binary(text: &str) -> Result<()> {
    /// Random bytes are about a tenth control characters, and an export has next to none.
    const MOST_CONTROL_SHARE: f64 = 0.04;
    const WINDOW: usize = 4096;
    let is_control = |byte: u8| matches!(byte, 1..=8 | 14..=31 | 127);
    let is_binary = |window: &[u8]| {
        let controls = window.iter().fold(0u16, |count, byte| count + u16::from(is_control(*byte)));
        // A byte that is no UTF-8 has become three.
        let length = || window.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
        controls > 2 && f64::from(controls) > 2.0 + MOST_CONTROL_SHARE * length() as f64
    };
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    if text.as_bytes().chunks(WINDOW).any(is_binary)
        || first_line.contains("\0\0\0") && !text.trim_matches('\0').is_empty()
    {
        return Err(Error::new("this is a binary file of no format that anura reads")
            .advice("Export the data from its program as text or xlsx."));
    }
    Ok(())
}

/// Refuses a file that a power cut or a broken copy has filled with zero bytes.
pub(super) fn refuse_zeros(text: &str) -> Result<()> {
    /// Some programs end a line or a file with a few, or pad a field.
    const AT_END: usize = 8;
    const WITHIN: usize = 128;
    let end = text.trim_end_matches('\0').len();
    let within = || text.contains('\0').then(|| text.find(&"\0".repeat(WITHIN))).flatten();
    let Some(start) = within().or((text.len() - end >= AT_END).then_some(end)) else { return Ok(()) };
    let lines = text[..start].matches('\n').count().max(text[..start].matches('\r').count());
    Err(Error::new(format!("the file is damaged: from line {} it is filled with zero bytes", lines + 1))
        .advice("Copy or save it again. To use what is left, delete those bytes in an editor."))
}

/// Where the last line starts, if the file ends within it: it has no end of line, and stops short of a form that all the
/// lines before it have.
pub(super) fn cut_row(text: &str, separator: u8) -> Option<usize> {
    /// Fewer lines may have one form by chance, and more tell nothing new.
    const LEAST_LINES: usize = 30;
    const MOST_LINES: usize = 200;
    // How many cells, and how long the last is from its decimal mark.
    let form = |line: &str| {
        let cells = line
            .trim_end_matches(' ')
            .split(char::from(separator))
            .filter(|cell| separator != b' ' || !cell.is_empty());
        let last = cells.clone().next_back().unwrap_or_default();
        (cells.count(), last.find(['.', ',']).map_or(0, |mark| last.len() - mark))
    };
    let (before, last) = text
        .rsplit_once(['\r', '\n'])
        .filter(|(_, last)| last.starts_with(|own: char| own.is_ascii_digit() || "- ".contains(own)))?;
    let mut forms = before.rsplit(['\r', '\n']).filter(|line| !line.is_empty()).take(MOST_LINES).map(form).peekable();
    let usual @ (cells, _) = *forms.peek()?;
    let alike = forms.clone().take_while(|own| *own == usual).count();
    let lacks_cells = form(last).0 < cells && forms.clone().take_while(|(own, _)| *own == cells).count() >= LEAST_LINES;
    // Only a header may end the run.
    let is_uniform = lacks_cells || alike >= LEAST_LINES && forms.skip(alike).all(|own| own != usual);
    (is_uniform && !last.trim().is_empty() && form(last) < usual).then_some(before.len() + 1)
}
