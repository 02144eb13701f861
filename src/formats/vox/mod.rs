//! MagicaVoxel files.
//!
//! A file has north along +Y and levels along +Z, so its rows run against a map's.

mod chunks;
mod scene;
mod write;

use std::path::Path;

use anyhow::{Context, Result};

pub use write::FORMAT;

use super::values::{Encoding, Materials, Picture};
use super::{Assets, text_file};
use chunks::Contents;

const MAX_MEBIBYTES: u64 = 512;

/// All that a file shows, put together.
pub struct Scene {
    /// Indexed, with levels. Entry 0 is empty space.
    pub picture: Picture,
    pub materials: Materials,
    pub warning: Option<String>,
}

/// A scene of more than `limit` cells is refused before it is put together.
pub fn read(assets: &Assets, path: &Path, limit: usize) -> Result<Scene> {
    let name = || path.display().to_string();
    let contents = Contents::parse(&text_file::read_bytes(assets, path, MAX_MEBIBYTES)?);
    let contents = contents.with_context(name)?;
    let indices = scene::assemble(&contents, limit).with_context(name)?;
    let warning = (contents.nodes.is_empty() && contents.models.len() > 1).then(|| {
        format!("{}: its models are the frames of an animation, so only the first is read", name())
    });
    let Contents { palette, materials, .. } = contents;
    let (size, encoding) = (indices.size(), Encoding::indexed(palette));
    Ok(Scene {
        picture: Picture { size, encoding, bytes: indices.into_cells() },
        materials,
        warning,
    })
}

/// The entries of a file's [`Scene::picture`].
pub fn read_palette(assets: &Assets, path: &Path) -> Result<Vec<[u8; 4]>> {
    Ok(Contents::parse(&text_file::read_bytes(assets, path, MAX_MEBIBYTES)?)?.palette)
}
