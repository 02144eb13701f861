//! CSV maps, as Tiled, LDtk and spreadsheets save them.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::levels::Gaps;
use super::{CellReader, text};
use crate::Size;

/// On a tie the last wins: a comma may be part of a name where the others separate.
const SEPARATORS: [u8; 3] = *b",;\t";
/// How much of the file decides which separator it uses most.
const SNIFFED_BYTES: usize = 1 << 16;

pub(super) fn parse(text: &str, cells: &mut CellReader, gaps: &mut Gaps) -> Result<Size> {
    let (separator, named) = separator(text);
    let lines = || text::numbered(text).skip(usize::from(named));
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() && c != separator);
    let rows = || lines().filter(|(_, line)| !is_blank(line));
    let fields = |line| Fields { rest: Some(line), separator };
    let Some((first, first_line)) = rows().next() else {
        bail!("the file is empty; draw a map in it");
    };
    let count = fields(first_line).take(cells.limit + 2).count();
    cells.ensure_room(count - 1).with_context(|| format!("line {first}"))?;
    let trailing = has_trailing_separators(rows().map(|(_, line)| fields(line)), count);
    let width = count - usize::from(trailing);

    let mut height = 0;
    for (number, line) in lines() {
        if is_blank(line) {
            gaps.note(height, number);
            continue;
        }
        let (mut found, mut ends_empty) = (0, false);
        for field in fields(line) {
            found += 1;
            let place = || format!("line {number}, column {found}");
            let field = field.with_context(|| {
                format!(
                    "{}: a cell runs past the end of its line; close its quotation mark",
                    place()
                )
            })?;
            if found <= width {
                cells.push(unguarded(&field)).with_context(place)?;
            }
            ends_empty = field.is_empty();
        }
        found -= usize::from(trailing && ends_empty);
        ensure!(
            found == width,
            "line {number} has {found} cells, but line {first} has {width}; make all rows equally long, with no title or header"
        );
        height += 1;
    }
    Ok(Size::new(width, height))
}

/// The fields of a line, or `None` for one whose quotation mark is not closed. White space counts
/// only between quotation marks, so that `a, "b"` holds `b`, which CSV libraries read as ` "b"`.
struct Fields<'a> {
    rest: Option<&'a str>,
    separator: char,
}

impl<'a> Iterator for Fields<'a> {
    type Item = Option<Cow<'a, str>>;

    fn next(&mut self) -> Option<Self::Item> {
        let separator = self.separator;
        let mut rest =
            self.rest.take()?.trim_start_matches(|c: char| c.is_whitespace() && c != separator);
        let mut quoted = None::<String>;
        while let Some(inside) = rest.strip_prefix('"') {
            let Some((part, after)) = inside.split_once('"') else { return Some(None) };
            // A doubled mark closes one part and opens the next.
            quoted = Some(quoted.map_or_else(String::new, |before| before + "\"") + part);
            rest = after;
        }
        if let Some((field, others)) = rest.split_once(separator) {
            (rest, self.rest) = (field, Some(others));
        }
        let bare = rest.trim_end();
        Some(Some(quoted.map_or(bare.into(), |quoted| (quoted + bare).into())))
    }
}

/// The separator, and whether the first line names it.
fn separator(text: &str) -> (char, bool) {
    // Excel's way of naming it.
    let named = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    if let Some(separator) = named.filter(|byte| SEPARATORS.contains(byte)) {
        return (separator.into(), true);
    }
    let start = &text.as_bytes()[..text.len().min(SNIFFED_BYTES)];
    let unquoted = || start.split(|&byte| byte == b'"').step_by(2).flatten();
    let uses = |separator: &u8| unquoted().filter(|&byte| byte == separator).count();
    let best = (SEPARATORS.into_iter().filter(|separator| uses(separator) > 0)).max_by_key(uses);
    (best.unwrap_or(b',').into(), false)
}

/// Whether rows end in a separator, as LDtk's do, rather than in an empty cell. They do if the
/// last row lacks it, or if no other cell is empty.
fn has_trailing_separators<'a>(rows: impl Iterator<Item = Fields<'a>>, fields: usize) -> bool {
    let (mut has_holes, mut last_is_shorter) = (false, false);
    for row in rows {
        if last_is_shorter || fields < 2 {
            return last_is_shorter;
        }
        let mut found = 0;
        for field in row.take(fields) {
            found += 1;
            let is_empty = field.is_some_and(|field| field.is_empty());
            if found == fields && !is_empty {
                return false;
            }
            has_holes |= found < fields && is_empty;
        }
        last_is_shorter = found == fields - 1;
    }
    last_is_shorter || !has_holes
}

/// Whether a spreadsheet would run this text, once any guarding apostrophes were gone.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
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
    let guard = if is_formula(name) { "'" } else { "" };
    let is_special = |c: char| c == '"' || c.is_control() || c == ',' || c == ';';
    // A first field must not pass for a byte order mark or for the line that names the separator.
    let is_marker = name.starts_with('\u{feff}') || name.starts_with("sep=");
    if name.contains(is_special) || name.trim() != name || is_marker || (alone && name.is_empty()) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}
