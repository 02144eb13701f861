//! Our JSON grid: `width`, `height`, `depth` and `cells[z][y][x]`.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{ValueOf, join};
use crate::formats::legend::Rows;
use crate::{Grid, Size};

#[derive(Deserialize)]
struct Document<'a> {
    width: Option<usize>,
    height: Option<usize>,
    depth: Option<usize>,
    /// Rows stay text until their turn: a `Value` for each cell takes many times the file's size.
    #[serde(borrow)]
    cells: Option<Vec<Vec<&'a RawValue>>>,
}

pub(super) fn parse(text: &str, value_of: ValueOf) -> Result<Grid> {
    let document: Document = serde_json::from_str(text)
        .context("not a grid; it needs an object with \"cells\" as cells[z][y][x]")?;
    let Some(levels) = document.cells else {
        bail!("no \"cells\"; name a Tiled map .tmj, and give a tile set to `wavetile tiles`");
    };
    let first_level = levels.first().map_or(&[][..], Vec::as_slice);
    let first_row = first_level.first().map(|row| entries(row, 0, 0)).transpose()?;
    let size = Size::layered(
        document.width.unwrap_or(first_row.map_or(0, |row| row.len())),
        document.height.unwrap_or(first_level.len()),
        document.depth.unwrap_or(levels.len()),
    );
    ensure!(size.cells() > 0, "the grid is empty; put a map in \"cells\"");
    let expect = |place: String, found: usize, wanted: usize| {
        ensure!(
            found == wanted,
            "{place} has {found} entries, but a {size} grid needs {wanted}; correct one of them"
        );
        Ok(())
    };
    expect("cells".into(), levels.len(), size.depth)?;
    let mut cells = Vec::new();
    for (z, level) in levels.iter().enumerate() {
        expect(format!("cells[{z}]"), level.len(), size.height)?;
        for (y, row) in level.iter().enumerate() {
            let row = entries(row, z, y)?;
            expect(format!("cells[{z}][{y}]"), row.len(), size.width)?;
            for (x, cell) in row.iter().enumerate() {
                let value = match serde_json::from_str(cell.get()) {
                    Ok(Value::String(name)) => value_of(&name),
                    Ok(Value::Number(number)) => value_of(&number.to_string()),
                    Ok(Value::Null) => value_of(""),
                    _ => Err(anyhow::anyhow!("a cell must be a string, a number or null")),
                };
                cells.push(value.with_context(|| format!("cells[{z}][{y}][{x}]"))?);
            }
        }
    }
    Ok(Grid::new(size, cells)?)
}

fn entries(row: &RawValue, z: usize, y: usize) -> Result<Vec<&RawValue>> {
    serde_json::from_str(row.get()).ok().with_context(|| {
        format!("cells[{z}][{y}] is not a row; nest the lists three deep, as cells[z][y][x]")
    })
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
