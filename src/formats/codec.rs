//! What a file format implements in order to be read or written.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::layered::Stacks;
use super::values::{Legend, Rows};
use super::{Assets, Format};
use crate::geometry::Tessellation;
use crate::grid::{Grid, Size};
use crate::learning::{Orientation, Symmetry};
use crate::limits::MAX_SAMPLE_CELLS;

/// Cells in a map or picture that is read: 16384 squared, so that large outputs can be checked.
pub const MAX_READ_CELLS: usize = 1 << 28;
/// A template takes three times the memory of other maps: 8192 squared.
const MAX_TEMPLATE_CELLS: usize = 1 << 26;

/// A legend that grows as it reads. Values are numbered from 0 in the order in which they are met.
///
/// One codec reads every file of a job, so that equal things get equal values.
pub trait Codec: Legend {
    /// Reads a map, adding the values that are new.
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid>;

    /// Reads the samples in a file, which is one unless it is a project with levels.
    fn read_samples(&mut self, assets: &Assets, path: &Path, format: Format) -> Result<Vec<Grid>> {
        Ok(vec![self.read(assets, path, format, Role::Sample)?])
    }

    /// The value for "nothing here", which fills the outside of a mask. Added if new.
    fn blank(&mut self) -> u32;

    /// A value to put in place of cells that must not be learned. Added if new.
    fn marker(&mut self) -> u32 {
        self.blank()
    }

    /// Adds a value that looks like `value`, for cells that differ only in another map of a material.
    fn twin(&mut self, value: u32) -> u32 {
        value
    }

    /// The shape of the grid that its maps are on.
    fn tessellation(&self) -> Tessellation {
        Tessellation::Square
    }

    /// Fails if the values cannot be turned or mirrored in these ways.
    fn check_symmetry(&self, _symmetry: Symmetry) -> Result<()> {
        Ok(())
    }

    /// How the directional values turn and mirror, adding the values that this leads to.
    fn orientations(&mut self) -> Vec<Orientation> {
        Vec::new()
    }

    /// What [`Codec::orientations`] gives for a value that must not turn or mirror.
    fn barred(&self) -> Option<u32> {
        None
    }

    /// For each value, its tile on every layer, 0 for none. Empty if maps have no layers.
    fn stacks(&self) -> Vec<Vec<u32>> {
        self.layered().map_or(Vec::new(), Stacks::all)
    }

    /// The layers and objects of its maps, if they are an editor's.
    fn layered(&self) -> Option<&Stacks> {
        None
    }

    fn layered_mut(&mut self) -> Option<&mut Stacks> {
        None
    }

    /// The objects of a map, as its editor's JSON spells them.
    fn objects(&self, _map: &dyn Rows) -> Vec<serde_json::Value> {
        Vec::new()
    }

    /// What the user should hear about the files read so far, such as layers left out.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The codec's own writer for `format`, if that takes more than a legend can tell.
    fn exporter(&self, _format: Format) -> Option<&dyn Exporter> {
        None
    }
}

/// What a map is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// To learn from. Padding may be left out.
    Sample,
    /// To be completed. A cell that a finished map leaves empty may mean "free".
    Template,
    /// To be taken as it stands.
    Finished,
}

impl Role {
    pub fn max_cells(self) -> usize {
        match self {
            Self::Sample => MAX_SAMPLE_CELLS,
            Self::Template => MAX_TEMPLATE_CELLS,
            Self::Finished => MAX_READ_CELLS,
        }
    }
}

/// A format that can be written from any legend, as one file.
pub struct MapFormat {
    /// Fails if a map of this size and with these values would be refused. It runs before solving.
    pub check: fn(&dyn Legend, Size) -> Result<()>,
    pub write: fn(&dyn Rows, &dyn Legend, &Path, &mut dyn Write) -> Result<()>,
}

/// Writes a format that needs more than names and pictures, such as TMX.
pub trait Exporter {
    /// Fails if a map of this size would be refused, so that this can come before solving.
    fn check_size(&self, size: Size, format: Format) -> Result<()>;

    /// The files that are written beside `path` when it holds `count` maps, such as an atlas.
    fn companions(&self, _format: Format, _path: &Path, _count: usize) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The map's files, with `to.path` among them.
    fn export(&self, map: &dyn Rows, to: Export) -> Result<Files>;

    /// Whether all variations go into one file, through [`Exporter::export_all`].
    fn gathers(&self) -> bool {
        false
    }

    /// The files for several maps. Unless the exporter gathers them, there is one.
    fn export_all(&self, maps: &[&dyn Rows], to: Export) -> Result<Files> {
        self.export(maps[0], to)
    }
}

/// A file that an [`Exporter`] is to write.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    /// Where the files that it refers to are.
    pub assets: &'a Assets,
    pub path: &'a Path,
    pub format: Format,
    pub notes: &'a Notes,
}

/// Keywords with their text: how a map was made.
pub type Notes = [(String, String)];

/// Paths with their contents.
pub type Files = Vec<(PathBuf, Vec<u8>)>;
