//! Text maps: one character a cell.

use anyhow::{Context, Result, bail, ensure};

use super::ValueOf;
use crate::{Grid, Size};

/// The lines with their numbers, whatever ends them, without empty ones at the start and the end.
pub fn lines(text: &str) -> Vec<(usize, &str)> {
    let mut lines: Vec<_> = numbered(text).collect();
    while lines.pop_if(|(_, line)| line.is_empty()).is_some() {}
    lines
}

fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let split = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(split).skip_while(|(_, line)| line.is_empty())
}

/// Whether a character can be a cell: it is no control, and does not just alter the one before it.
pub fn is_cell(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{300}'..='\u{36f}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
}

pub(super) fn parse(text: &str, value_of: ValueOf) -> Result<Grid> {
    let Some((first, first_line)) = numbered(text).next() else {
        bail!("the file is empty; draw a map in it");
    };
    let width = first_line.chars().count();
    // Spaces after the last row are a row only if they are as wide as the others.
    let is_row = |line: &str| !line.trim().is_empty() || line.chars().count() == width;
    let last = numbered(text).filter(|(_, line)| is_row(line)).last();
    let height = last.map_or(first, |(number, _)| number) - first + 1;

    let mut cells = Vec::new();
    for (number, line) in numbered(text).take(height) {
        let found = line.chars().count();
        ensure!(found > 0, "line {number} is blank; remove it, or fill it with {width} spaces");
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
            cells.push(value_of(character.encode_utf8(&mut [0; 4])).with_context(place)?);
        }
        ensure!(
            found == width,
            "line {number} has {found} characters, but line {first} has {width}; make all rows equally long (spaces count)"
        );
    }
    Ok(Grid::new(Size::new(width, height), cells)?)
}
