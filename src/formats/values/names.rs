//! Values that are tile numbers or names, as CSV and JSON grids hold them.

use std::path::Path;

use ahash::AHashMap;
use anyhow::{Context, Result, bail};

use super::typos;
use crate::formats::codec::{Codec, Role};
use crate::formats::table::{self, Levels};
use crate::formats::values::{Kind, Legend, Voxels};
use crate::formats::{Assets, Format, list_some};
use crate::{Grid, Size};

/// What Tiled's CSV export writes for an empty cell.
const TILED_EMPTY: &str = "-1";

#[derive(Default)]
pub struct NameLegend {
    names: Vec<String>,
    values: AHashMap<String, u32>,
    /// As the first sample has them.
    levels: Levels,
    warnings: Vec<String>,
}

impl NameLegend {
    fn value_of(&mut self, name: &str) -> u32 {
        if let Some(&value) = self.values.get(name) {
            return value;
        }
        let value = self.names.len() as u32;
        self.names.push(name.to_owned());
        self.values.insert(name.to_owned(), value);
        value
    }

    /// Spreadsheets save once-used rows and columns as empty fields, and blank lines too. They are
    /// padding if the sample has no other empty cell.
    fn without_padding(&mut self, grid: Grid, path: &Path) -> Result<Grid> {
        let Some(&empty) = self.values.get("") else {
            return Ok(grid);
        };
        let size = grid.size();
        let mut used = (vec![false; size.width], vec![false; size.height]);
        for at in size.positions().filter(|&at| grid[at] != empty) {
            (used.0[at.x], used.1[at.y]) = (true, true);
        }
        let kept = size.positions().filter(|at| used.0[at.x] && used.1[at.y]);
        let cells: Vec<u32> = kept.map(|at| grid[at]).collect();
        if cells.is_empty() || cells.contains(&empty) || cells.len() == size.cells() {
            return Ok(grid);
        }
        let count = |flags: &[bool]| flags.iter().filter(|&&used| used).count();
        let mut trimmed =
            Grid::new(Size::layered(count(&used.0), count(&used.1), size.depth), cells)?;
        if size.depth == 1 && self.levels != Levels::One {
            trimmed = table::stack_between(trimmed, &used.1)
                .with_context(|| path.display().to_string())?;
        }
        self.warnings.push(format!(
            "{}: wholly empty rows and columns were left out, which leaves {}; put a name in them if they are part of the map",
            path.display(),
            trimmed.size()
        ));
        Ok(trimmed)
    }
}

impl Legend for NameLegend {
    fn kind(&self) -> Kind {
        Kind::Tiles
    }

    fn len(&self) -> usize {
        self.names.len()
    }

    fn name(&self, value: u32) -> String {
        self.names[value as usize].clone()
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        match self.values.get(text).or(self.values.get(text.trim())) {
            Some(&value) => Ok(vec![value]),
            None => bail!(
                "the sample has no tile \"{text}\"; it has {}",
                list_some(self.names.iter().map(|name| format!("\"{name}\"")))
            ),
        }
    }

    fn voxels(&self) -> Option<Voxels> {
        (self.levels == Levels::Any).then(|| Voxels::of_names(self))
    }

    fn is_free(&self, value: u32) -> bool {
        ["", "?", TILED_EMPTY].contains(&self.names[value as usize].as_str())
    }

    fn glyph(&self, value: u32) -> Option<char> {
        match self.names[value as usize].as_str() {
            "" => Some(' '),
            name => name.parse().ok().filter(|&character| table::is_cell(character)),
        }
    }
}

impl Codec for NameLegend {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        let levels = self.levels;
        // A text map shows an empty cell as a space.
        let has_blanks = format == Format::Txt && !self.values.contains_key(" ");
        let value_of = |name: &str| {
            Ok(if has_blanks && name == " " { self.blank() } else { self.value_of(name) })
        };
        let (mut grid, doubt) = table::read(assets, path, format, (role, levels), value_of)?;
        self.warnings.extend(doubt);
        if role != Role::Sample {
            return Ok(grid);
        }
        if let Some(separator) = typos::foreign_separator(self, &grid) {
            bail!(
                "{}: its cells seem to be parted by {separator:?}; part them with commas, semicolons or tabs",
                path.display()
            );
        }
        let slip = typos::warning(self, &grid);
        self.warnings.extend(slip.map(|slip| format!("{}: {slip}", path.display())));
        if format == Format::Csv {
            grid = self.without_padding(grid, path)?;
        }
        self.levels = Levels::of(&grid);
        Ok(grid)
    }

    fn blank(&mut self) -> u32 {
        match self.values.get(TILED_EMPTY) {
            Some(&value) => value,
            None => self.value_of(""),
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}
