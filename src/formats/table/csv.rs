//! CSV maps, as Tiled, LDtk and spreadsheets save them.

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use super::ValueOf;
use crate::{Grid, Size};

/// On a tie the last wins: a comma may be part of a name where the others separate.
const SEPARATORS: [u8; 3] = *b",;\t";
/// How much of the file decides which separator it uses most.
const SNIFFED_BYTES: usize = 1 << 16;

pub(super) fn parse(text: &str, value_of: ValueOf) -> Result<Grid> {
    let (separator, text) = separator(text);
    let rows = || records(text, separator);
    let line_of = |record: &StringRecord| {
        text[..text.len() - text_from(record, text).len()].matches('\n').count() + 1
    };
    let Some(first) = rows().next().transpose()? else {
        bail!("the file is empty; draw a map in it");
    };
    let trailing = usize::from(has_trailing_separators(rows(), first.len())?);
    let width = first.len() - trailing;

    let mut cells = Vec::new();
    for record in rows() {
        let record = record?;
        let ends_empty = record.iter().next_back() == Some("");
        let found = record.len() - if ends_empty { trailing } else { 0 };
        ensure!(
            found == width,
            "line {} has {found} cells, but line {} has {width}; make all rows equally long, with no title or header",
            line_of(&record),
            line_of(&first)
        );
        for (column, field) in (1..).zip(record.iter().take(width)) {
            let place = || format!("line {}, column {column}", line_of(&record));
            ensure!(
                !field.contains(['\n', '\r']),
                "{}: a cell runs over several lines; close its quotation mark",
                place()
            );
            cells.push(value_of(unguarded(field)).with_context(place)?);
        }
    }
    Ok(Grid::new(Size::new(width, cells.len() / width), cells)?)
}

/// The separator, and the text that it applies to.
fn separator(text: &str) -> (u8, &str) {
    for separator in SEPARATORS {
        // Excel's way of naming it.
        if let Some(rest) = text.strip_prefix(&format!("sep={}", char::from(separator))) {
            return (separator, rest);
        }
    }
    let start = &text.as_bytes()[..text.len().min(SNIFFED_BYTES)];
    let unquoted = || start.split(|&byte| byte == b'"').step_by(2).flatten();
    let uses = |separator: &u8| unquoted().filter(|&byte| byte == separator).count();
    let best = (SEPARATORS.into_iter().filter(|separator| uses(separator) > 0)).max_by_key(uses);
    (best.unwrap_or(b','), text)
}

/// The rows, without lines that hold only white space.
fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    reader.into_records().filter(move |record| {
        let Ok(record) = record else { return true };
        record.len() > 1 || !record[0].is_empty() || text_from(record, text).starts_with('"')
    })
}

/// The text from a record on. The record's own position lies before any empty lines above it.
fn text_from<'a>(record: &StringRecord, text: &'a str) -> &'a str {
    let start = record.position().map_or(0, |at| at.byte() as usize);
    text[start..].trim_start_matches(['\r', '\n'])
}

/// Whether rows end in a separator, as LDtk's do, rather than in an empty cell. They do if the
/// last row lacks it, or if no other cell is empty.
fn has_trailing_separators(
    rows: impl Iterator<Item = csv::Result<StringRecord>>,
    fields: usize,
) -> Result<bool> {
    let (mut has_holes, mut last_is_shorter) = (false, false);
    for record in rows {
        let record = record?;
        if last_is_shorter || fields < 2 {
            return Ok(last_is_shorter);
        }
        last_is_shorter = record.len() == fields - 1;
        if record.get(fields - 1).is_some_and(|last| !last.is_empty()) {
            return Ok(false);
        }
        has_holes |= record.iter().take(fields - 1).any(str::is_empty);
    }
    Ok(last_is_shorter || !has_holes)
}

/// Whether a spreadsheet would run this text, once any guarding apostrophes were gone.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_number = text.starts_with('-') && text[1..].bytes().all(|b| b.is_ascii_digit());
    text.len() > 1 && text.starts_with(['=', '+', '-', '@']) && !is_number
}

fn unguarded(field: &str) -> &str {
    match field.strip_prefix('\'') {
        Some(name) if is_formula(name) => name,
        _ => field,
    }
}

/// A name as a field that reads back the same under any separator. An empty field that is `alone`
/// in its row needs quotes, or the row would be a blank line.
pub(super) fn field(name: &str, alone: bool) -> String {
    let guard = if is_formula(name.trim_start()) { "'" } else { "" };
    let is_special = |c: char| c == '"' || c.is_control() || c == ',' || c == ';';
    if name.contains(is_special) || name.trim() != name || (alone && name.is_empty()) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}
