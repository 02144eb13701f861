//! Text maps: one character a cell.

use anyhow::{Context, Result, bail, ensure};

use super::levels::Gaps;
use super::{CellReader, is_cell};
use crate::Size;

/// The lines with their numbers, whatever ends them.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

pub(super) fn parse(text: &str, cells: &mut CellReader, gaps: &mut Gaps) -> Result<Size> {
    let Some((first, first_line)) = numbered(text).find(|(_, line)| !line.is_empty()) else {
        bail!("the file is empty; draw a map in it");
    };
    let width = first_line.chars().count();
    let mut height = 0;
    for (number, line) in numbered(text) {
        let found = line.chars().count();
        // Spaces are a row only if they are as wide as the others.
        if found != width && line.trim().is_empty() {
            gaps.note(height, number);
            continue;
        }
        height += 1;
        for (column, character) in (1..).zip(line.chars()) {
            let place = || format!("line {number}, column {column}");
            ensure!(
                !character.is_control(),
                "{}: {character:?} cannot be a cell; use spaces, or name a table .csv or .tsv",
                place()
            );
            ensure!(
                is_cell(character),
                "{}: {} only alters the character before it, and a cell is one character; use a symbol that stands alone, or write the map as CSV",
                place(),
                character.escape_unicode()
            );
            cells.push(character.encode_utf8(&mut [0; 4])).with_context(place)?;
        }
        ensure!(
            found == width,
            "line {number} has {found} characters, but line {first} has {width}; make all rows equally long (spaces count), with no title"
        );
    }
    Ok(Size::new(width, height))
}
