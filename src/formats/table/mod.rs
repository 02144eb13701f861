//! Maps that are spelled out cell by cell: text, CSV and our JSON grid. Any legend can use these.

mod csv;
mod json;
#[cfg(test)]
mod tests;
mod text;

use std::io::Write;
use std::path::Path;

use ahash::AHashMap;
use anyhow::{Context, Result, bail, ensure};

pub use text::{is_cell, lines};

use super::legend::{Legend, Rows};
use super::{Assets, Format, text_file};
use crate::limits::MAX_CELLS;
use crate::{Grid, Size};

/// Different cells in one file.
const MAX_NAMES: usize = 1 << 20;

/// Gives the value of a cell's text.
type ValueOf<'a> = &'a mut dyn FnMut(&str) -> Result<u32>;

type Parse = fn(&str, ValueOf) -> Result<Grid>;

fn parser(path: &Path, format: Format) -> Result<Parse> {
    Ok(match format {
        Format::Txt => text::parse,
        Format::Csv => csv::parse,
        Format::Json => json::parse,
        _ => bail!(
            "{} is {format}, which does not go with this sample; use text, CSV or JSON",
            path.display()
        ),
    })
}

/// Reads a text, CSV or JSON map. `value_of` is asked once for each distinct cell, in reading
/// order, and its errors get the file and position added.
pub fn read(
    assets: &Assets,
    path: &Path,
    format: Format,
    value_of: impl FnMut(&str) -> Result<u32>,
) -> Result<Grid> {
    read_within(assets, path, format, MAX_CELLS, value_of)
}

/// The same, but stops at the first cell beyond `limit`.
pub fn read_within(
    assets: &Assets,
    path: &Path,
    format: Format,
    limit: usize,
    value_of: impl FnMut(&str) -> Result<u32>,
) -> Result<Grid> {
    let parse = parser(path, format)?;
    parse(&text_file::read(assets, path)?, &mut bounded(limit, value_of))
        .with_context(|| path.display().to_string())
}

/// Remembers the answers of `value_of`, and fails beyond `limit` cells or too many names.
fn bounded(
    limit: usize,
    mut value_of: impl FnMut(&str) -> Result<u32>,
) -> impl FnMut(&str) -> Result<u32> {
    let mut known = AHashMap::<String, u32>::new();
    let mut cells = 0;
    move |cell| {
        cells += 1;
        ensure!(cells <= limit, "the map goes over the limit of {limit} cells here; crop it");
        if let Some(&value) = known.get(cell) {
            return Ok(value);
        }
        ensure!(
            known.len() < MAX_NAMES,
            "the map goes over the limit of {MAX_NAMES} different cells here; use one whose tiles repeat"
        );
        value_of(cell).inspect(|&value| known.extend([(cell.to_owned(), value)]))
    }
}

/// Writes one character a cell. Levels follow each other from the lowest, a blank line between.
pub fn write_text(map: &dyn Rows, legend: &dyn Legend, out: &mut dyn Write) -> Result<()> {
    let glyph = |value| legend.glyph(value).unwrap_or(' ').to_string();
    write_lines(map, &spell_all(legend, glyph), "", out)
}

/// Writes one name a cell. Levels follow each other from the lowest, a blank line between.
pub fn write_csv(
    map: &dyn Rows,
    legend: &dyn Legend,
    separator: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let alone = map.size().width == 1;
    let field = |value| csv::field(&legend.name(value), alone);
    write_lines(map, &spell_all(legend, field), separator, out)
}

/// Writes `width`, `height`, `depth` and `cells[z][y][x]`.
pub fn write_json(map: &dyn Rows, legend: &dyn Legend, out: &mut dyn Write) -> Result<()> {
    let string = |value| serde_json::Value::from(legend.name(value)).to_string();
    json::write(map, &spell_all(legend, string), out)
}

fn spell_all(legend: &dyn Legend, spell: impl Fn(u32) -> String) -> Vec<String> {
    (0..legend.len() as u32).map(spell).collect()
}

fn write_lines(
    map: &dyn Rows,
    spellings: &[String],
    separator: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let size = map.size();
    for z in 0..size.depth {
        if z > 0 {
            writeln!(out)?;
        }
        for y in 0..size.height {
            writeln!(out, "{}", join(&map.row(y, z), spellings, separator))?;
        }
    }
    Ok(())
}

fn join(row: &[u32], spellings: &[String], separator: &str) -> String {
    let mut line = String::with_capacity(row.len() * (1 + separator.len()));
    for &value in row {
        line.push_str(&spellings[value as usize]);
        line.push_str(separator);
    }
    line.truncate(line.len().saturating_sub(separator.len()));
    line
}

/// Reads a text or CSV map whose levels are stacked as the writers stack them. A JSON grid
/// states its own levels.
pub fn read_levels(
    assets: &Assets,
    path: &Path,
    format: Format,
    value_of: impl FnMut(&str) -> Result<u32>,
) -> Result<Grid> {
    if format == Format::Json {
        return read(assets, path, format, value_of);
    }
    let parse = parser(path, format)?;
    let text = text_file::read(assets, path)?.replace("\r\n", "\n").replace('\r', "\n");
    let mut value_of = bounded(MAX_CELLS, value_of);
    let (mut size, mut cells) = (None::<Size>, Vec::new());
    let levels = text.split("\n\n");
    for (z, level) in levels.filter(|level| level.contains(|c| c != '\n')).enumerate() {
        let place = || format!("{}, level {z}", path.display());
        let grid = parse(level, &mut value_of).with_context(place)?;
        let size = size.get_or_insert(grid.size());
        if (size.width, size.height) != (grid.size().width, grid.size().height) {
            bail!(
                "{} is {}, unlike level 0; a blank line starts a level, so remove stray ones",
                place(),
                grid.size()
            );
        }
        size.depth = z + 1;
        cells.extend(grid.cells());
    }
    let size = size.with_context(|| format!("{} is empty; draw a map in it", path.display()))?;
    Ok(Grid::new(size, cells)?)
}
