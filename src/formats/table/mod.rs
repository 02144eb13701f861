//! Maps that are spelled out cell by cell: text, CSV and our JSON grid. Any legend can use these.

mod codec;
mod csv;
mod json;
mod levels;
mod padding;
#[cfg(test)]
mod tests;
mod text;
mod typos;

use std::io::Write;
use std::path::Path;

use ahash::AHashMap;
use anyhow::{Context, Result, bail, ensure};

pub use json::each_entry;
use levels::Gaps;
pub use levels::Levels;
pub use text::numbered;

use super::codec::{MapFormat, Role};
pub use super::values::is_cell;
use super::values::{Legend, Rows};
use super::{Assets, Format, list_some, text_file};
use crate::{Grid, Size};

/// Different cells in one file.
const MAX_NAMES: usize = 1 << 20;
/// Holds a tile number for each of the most layers that a Tiled map may have.
const MAX_NAME_BYTES: usize = 1 << 14;

/// The cells read so far.
struct CellReader<'a> {
    values: Vec<u32>,
    limit: usize,
    known: AHashMap<String, u32>,
    value_of: &'a mut dyn FnMut(&str) -> Result<u32>,
}

impl<'a> CellReader<'a> {
    fn new(limit: usize, value_of: &'a mut dyn FnMut(&str) -> Result<u32>) -> Self {
        Self { values: Vec::new(), limit, known: AHashMap::new(), value_of }
    }

    /// Fails unless there is room for so many more.
    fn ensure_room(&self, more: usize) -> Result<()> {
        let limit = self.limit;
        ensure!(
            self.values.len() + more <= limit,
            "the map goes over the limit of {limit} cells here; crop it"
        );
        Ok(())
    }

    fn push(&mut self, cell: &str) -> Result<()> {
        self.ensure_room(1)?;
        if let Some(&value) = self.known.get(cell) {
            self.values.push(value);
            return Ok(());
        }
        ensure!(
            self.known.len() < MAX_NAMES,
            "the map goes over the limit of {MAX_NAMES} different cells here; use one whose tiles repeat"
        );
        ensure!(
            cell.len() <= MAX_NAME_BYTES,
            "the cell is over the limit of {MAX_NAME_BYTES} bytes; separate cells with commas, semicolons or tabs"
        );
        let value = (self.value_of)(cell)?;
        self.known.insert(cell.to_owned(), value);
        self.values.push(value);
        Ok(())
    }
}

/// Reads a text, CSV or JSON map. `value_of` is asked once for each distinct cell, in reading
/// order, and its errors get the file and position added. Also gives a warning about the levels.
pub fn read(
    assets: &Assets,
    path: &Path,
    format: Format,
    (role, levels): (Role, Levels),
    mut value_of: impl FnMut(&str) -> Result<u32>,
) -> Result<(Grid, Option<String>)> {
    let name = path.display();
    ensure!(
        matches!(format, Format::Txt | Format::Csv | Format::Json),
        "{name} is {format}, which does not go with this sample; use text, CSV or JSON"
    );
    let cells = CellReader::new(role.max_cells(), &mut value_of);
    let mut text = text_file::read_map(assets, path)?;
    if (format, role) == (Format::Txt, Role::Sample) {
        text = padding::without_trailing_spaces(&text)
            .with_context(|| name.to_string())?
            .unwrap_or(text);
    }
    let (grid, warning) = parse(&text, format, levels, cells).with_context(|| name.to_string())?;
    Ok((grid, warning.map(|warning| format!("{name}: {warning}"))))
}

/// Like [`read`], for a map of one level.
pub fn read_flat(
    assets: &Assets,
    path: &Path,
    format: Format,
    role: Role,
    value_of: impl FnMut(&str) -> Result<u32>,
) -> Result<Grid> {
    Ok(read(assets, path, format, (role, Levels::One), value_of)?.0)
}

fn parse(
    text: &str,
    format: Format,
    levels: Levels,
    mut cells: CellReader,
) -> Result<(Grid, Option<String>)> {
    let mut gaps = Gaps::default();
    let parse = match format {
        Format::Txt => text::parse,
        Format::Csv => csv::parse,
        _ => json::parse,
    };
    let size = parse(text, &mut cells, &mut gaps)?;
    let (grid, warning) = gaps.stack(Grid::new(size, cells.values)?, levels)?;
    // It may be a row of spaces that an editor has stripped.
    if let Some(gap) =
        gaps.first(size.height).filter(|_| format == Format::Txt && grid.size() == size)
    {
        bail!(
            "line {} is blank; remove it, or fill it with {} spaces{}",
            gap.line,
            size.width,
            warning.map_or(String::new(), |warning| format!(" ({warning})"))
        );
    }
    Ok((grid, warning))
}

/// One character a cell. Levels follow each other from the lowest, with a blank line between.
pub const TEXT: MapFormat = MapFormat {
    check: check_text,
    write: |map, legend, _, out| {
        let glyph = |value| legend.glyph(value).unwrap_or(' ').to_string();
        write_lines(map, &spell_all(legend, glyph), "", out)
    },
};

/// One name a cell, with levels as in [`TEXT`].
pub const CSV: MapFormat = MapFormat {
    check: check_csv,
    write: |map, legend, path, out| {
        let is_tsv = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("tsv"));
        let field = |value| csv::field(&legend.name(value), map.size().width == 1);
        write_lines(map, &spell_all(legend, field), if is_tsv { "\t" } else { "," }, out)
    },
};

/// An object with `width`, `height`, `depth` and `cells[z][y][x]`.
pub const JSON: MapFormat = MapFormat {
    check: |_, _| Ok(()),
    write: |map, legend, _, out| {
        let string = |value| serde_json::Value::from(legend.name(value)).to_string();
        json::write(map, &spell_all(legend, string), out)
    },
};

fn check_text(legend: &dyn Legend, _: Size) -> Result<()> {
    let lacks_glyph = |&value: &u32| legend.glyph(value).is_none() && !legend.is_free(value);
    let mut lacking = (0..legend.len() as u32).filter(lacks_glyph).peekable();
    ensure!(
        lacking.peek().is_none(),
        "a text map has one character a cell, and there is none for {}; write .csv or .png instead",
        list_some(lacking.map(|value| legend.name(value)))
    );
    Ok(())
}

/// Fails if a name would not read back from a CSV file.
fn check_csv(legend: &dyn Legend, _: Size) -> Result<()> {
    let mut names = (0..legend.len() as u32).map(|value| legend.name(value));
    if let Some(name) = names.find(|name| name.contains(['\n', '\r', '\0'])) {
        bail!("a CSV cell is one line of text, and {name:?} is not; write .json instead");
    }
    Ok(())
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
            // One blank line between two like levels would be read as a stray one.
            if size.depth == 2 && levels::have_like_halves(&spelled_cells(map, spellings)) {
                writeln!(out)?;
            }
        }
        for y in 0..size.height {
            writeln!(out, "{}", join(&map.row(y, z), spellings, separator))?;
        }
    }
    Ok(())
}

fn spelled_cells<'a>(map: &dyn Rows, spellings: &'a [String]) -> Vec<&'a String> {
    let (size, mut cells) = (map.size(), Vec::new());
    for z in 0..size.depth {
        for y in 0..size.height {
            cells.extend(map.row(y, z).iter().map(|&value| &spellings[value as usize]));
        }
    }
    cells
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
