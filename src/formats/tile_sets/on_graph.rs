//! Reads and writes a set's tiles on the nodes of a graph.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::legend::TileLegend;
use crate::formats::codec::Role;
use crate::formats::graph::svg::{self, Paint};
use crate::formats::graph::{GraphFile, filling};
use crate::formats::values::{Color, Legend};
use crate::formats::{Assets, Format};
use crate::grid::{Grid, Size};

/// Fails unless the filled graph can be written in `format`.
pub fn check_format(graph: &GraphFile, format: Format) -> Result<()> {
    match format {
        Format::Json => Ok(()),
        Format::Svg => svg::check(graph),
        _ => bail!("{format} needs rows and columns, which a graph lacks; write .json or .svg"),
    }
}

impl TileLegend {
    /// The nodes as one row.
    pub(super) fn read_nodes(
        &mut self,
        graph: &GraphFile,
        assets: &Assets,
        path: &Path,
        format: Format,
        role: Role,
    ) -> Result<Grid> {
        ensure!(
            format == Format::Json,
            "{} is {format}, which does not name a graph's nodes; use .json",
            path.display()
        );
        let values = filling::read(assets, path, graph, |name| {
            if role == Role::Template {
                // No edge is exempt, so a name that is no single tile could never be kept.
                let values = self.parse(name)?;
                ensure!(
                    values.len() == 1 || self.set.id(values[0]) == name,
                    "\"{name}\" is a type; name one tile, or use --pin"
                );
            }
            Ok(self.value_of(name, path))
        })?;
        Ok(Grid::new(Size::new(values.len(), 1), values)?)
    }

    pub(super) fn write_nodes(
        &self,
        graph: &GraphFile,
        values: &[u32],
        format: Format,
    ) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if format == Format::Json {
            filling::write(graph, values, self, &mut bytes)?;
        } else {
            let paint = |value: usize| Paint {
                name: self.name(value as u32),
                color: self.art.colors.get(value).copied().unwrap_or(Color::CLEAR),
                label: self.art.labels.get(value).copied().flatten(),
            };
            svg::write(graph, values, &Vec::from_iter((0..self.len()).map(paint)), &mut bytes)?;
        }
        Ok(bytes)
    }
}
