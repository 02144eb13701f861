//! Reads text maps and tables into a legend of names.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Levels, padding, read, typos};
use crate::formats::codec::{Codec, Role};
use crate::formats::values::{Kind, Legend, NameLegend};
use crate::formats::{Assets, Format};
use crate::{Grid, Orientation};

impl Codec for NameLegend {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        let levels = match self.has_levels {
            None => Levels::Unknown,
            Some(true) => Levels::Any,
            Some(false) => Levels::One,
        };
        // A text map shows an empty cell as a space, and a table as an empty field.
        let is_text = self.kind() == Kind::Characters;
        let space_is_empty = format == Format::Txt && self.find(" ").is_none();
        let value_of = |cell: &str| {
            if (space_is_empty && cell == " ") || (is_text && cell.is_empty()) {
                return Ok(self.add_empty());
            }
            ensure!(
                !is_text || cell.chars().count() == 1,
                "{cell:?} is not one character, as the sample's cells are; correct it"
            );
            Ok(self.add(cell))
        };
        let (mut grid, warning) = read(assets, path, format, (role, levels), value_of)?;
        self.warnings.extend(warning);
        if role == Role::Sample {
            let name = path.display();
            let warning = self.tidy_sample(&mut grid, format).with_context(|| name.to_string())?;
            self.warnings.extend(warning.map(|warning| format!("{name}: {warning}")));
            self.has_levels = Some(grid.size().depth > 1);
        }
        Ok(grid)
    }

    fn blank(&mut self) -> u32 {
        self.add_empty()
    }

    fn orientations(&mut self) -> Vec<Orientation> {
        if self.kind() == Kind::Characters { self.turn_characters() } else { Vec::new() }
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

impl NameLegend {
    /// Removes a sample's padding, and refuses one that holds more than a map. Returns a warning.
    /// Programs write JSON, so it is taken as it stands.
    fn tidy_sample(&mut self, sample: &mut Grid, format: Format) -> Result<Option<String>> {
        if format == Format::Json {
            return Ok(None);
        }
        let trimmed = match self.find("") {
            Some(empty) if format == Format::Csv => {
                padding::without_empty_lines(sample, empty, self.has_levels != Some(false))?
            }
            _ => None,
        };
        let warning = trimmed.map(|trimmed| {
            *sample = trimmed;
            format!(
                "wholly empty rows and columns were left out, which leaves {}; put a name in them if they are part of the map",
                sample.size()
            )
        });
        if let Some(problem) = typos::find(self, sample) {
            bail!("{problem}. If the map is right as it is, write it as a JSON grid");
        }
        Ok(warning.or_else(|| typos::word_among_numbers(self, sample)))
    }
}
