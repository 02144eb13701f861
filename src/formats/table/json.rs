//! Our JSON grid: `width`, `height`, `depth` and `cells[z][y][x]`.

use std::fmt;
use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::levels::Gaps;
use super::{CellReader, join};
use crate::Size;
use crate::formats::values::Rows;

#[derive(Deserialize)]
struct GridFile<'a> {
    width: Option<usize>,
    height: Option<usize>,
    depth: Option<usize>,
    /// Parsed list by list, because a tree of all cells would take many times the file's size.
    #[serde(borrow)]
    cells: Option<&'a RawValue>,
}

pub(super) fn parse(text: &str, cells: &mut CellReader, _: &mut Gaps) -> Result<Size> {
    let GridFile { mut width, mut height, mut depth, cells: levels } =
        serde_json::from_str(text)
            .context("not a grid; it needs an object with \"cells\" as cells[z][y][x]")?;
    let Some(levels) = levels else {
        bail!("no \"cells\"; name a Tiled map .tmj, and give a tile set to `wavetile tiles`");
    };
    walk(levels, &|| "cells".into(), &mut depth, |z, level| {
        walk(level, &|| format!("cells[{z}]"), &mut height, |y, row| {
            walk(row, &|| format!("cells[{z}][{y}]"), &mut width, |x, cell| {
                push(cell, cells).with_context(|| format!("cells[{z}][{y}][{x}]"))
            })
        })
    })?;
    let [width, height, depth] = [width, height, depth].map(Option::unwrap_or_default);
    Ok(Size::layered(width, height, depth))
}

fn push(cell: &RawValue, cells: &mut CellReader) -> Result<()> {
    let text = cell.get();
    match text.as_bytes().first() {
        Some(b'"') if !text.contains('\\') => cells.push(&text[1..text.len() - 1]),
        Some(b'"') => cells.push(&serde_json::from_str::<String>(text)?),
        Some(b'n') => cells.push(""),
        Some(b'-' | b'0'..=b'9') => cells.push(&text.parse::<serde_json::Number>()?.to_string()),
        _ => bail!("a cell must be a string, a number or null"),
    }
}

/// Visits the entries of a list, of which there must be `length`. The first list sets that.
fn walk<'a>(
    list: &'a RawValue,
    place: &dyn Fn() -> String,
    length: &mut Option<usize>,
    visit: impl FnMut(usize, &'a RawValue) -> Result<()>,
) -> Result<()> {
    let found = each_entry(list, visit).ok_or_else(|| {
        anyhow!("{} is not a list; nest the lists three deep, as cells[z][y][x]", place())
    })??;
    ensure!(found > 0, "{} is empty; put a map in it", place());
    let wanted = *length.get_or_insert(found);
    ensure!(
        found == wanted,
        "{} has {found} entries, but the grid's size needs {wanted}; correct one of them",
        place()
    );
    Ok(())
}

/// Visits the entries of a JSON list, if it is one, and counts them.
pub fn each_entry<'a>(
    list: &'a RawValue,
    visit: impl FnMut(usize, &'a RawValue) -> Result<()>,
) -> Option<Result<usize>> {
    serde_json::Deserializer::from_str(list.get()).deserialize_seq(Walker(visit)).ok()
}

struct Walker<F>(F);

impl<'a, F: FnMut(usize, &'a RawValue) -> Result<()>> Visitor<'a> for Walker<F> {
    /// The number of entries.
    type Value = Result<usize>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut count = 0;
        while let Some(entry) = entries.next_element()? {
            if let Err(error) = (self.0)(count, entry) {
                // The parser insists on reaching the end of the list.
                while entries.next_element::<IgnoredAny>()?.is_some() {}
                return Ok(Err(error));
            }
            count += 1;
        }
        Ok(Ok(count))
    }
}

pub(super) fn write(map: &dyn Rows, strings: &[String], out: &mut dyn Write) -> Result<()> {
    let Size { width, height, depth } = map.size();
    let comma = |index: usize, count: usize| if index + 1 < count { "," } else { "" };
    writeln!(out, "{{\n  \"width\": {width},\n  \"height\": {height},")?;
    writeln!(out, "  \"depth\": {depth},\n  \"cells\": [")?;
    for z in 0..depth {
        writeln!(out, "    [")?;
        for y in 0..height {
            let row = join(&map.row(y, z), strings, ",");
            writeln!(out, "      [{row}]{}", comma(y, height))?;
        }
        writeln!(out, "    ]{}", comma(z, depth))?;
    }
    Ok(writeln!(out, "  ]\n}}")?)
}
