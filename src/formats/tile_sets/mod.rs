//! Tile set files: our JSON and TOML, the original program's XML, and Tiled's Wang sets.

mod art;
mod classic;
#[cfg(feature = "cli")]
pub mod job_list;
mod legend;
mod maps;
mod models;
mod native;
mod on_graph;
mod pictures;
mod wang;
mod xml;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::graph::GraphFile;
use super::syntax::Syntax;
use super::{Assets, text_file, tiled};
pub use legend::TileLegend;

/// Which rules to take from a file that holds several, and what for.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The only subset of a classic XML tile set to use.
    pub subset: Option<String>,
    /// The Wang set (terrain set) to use, if a Tiled tile set has several.
    pub wang_set: Option<String>,
    /// The graph to fill, in place of a grid.
    pub graph: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Native(Syntax),
    Classic,
    Tiled,
}

impl Dialect {
    /// Tiled also saves tile sets as `.json` and `.xml`, so there the content decides.
    fn of(assets: &Assets, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct TiledMark {
            #[serde(rename = "tilewidth")]
            _tile_width: IgnoredAny,
        }
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("toml") => Self::Native(Syntax::Toml),
            Some("tsx" | "tsj" | "tmx" | "tmj") => Self::Tiled,
            Some("json") => {
                match serde_json::from_str::<TiledMark>(&text_file::read_map(assets, path)?) {
                    Ok(_) => Self::Tiled,
                    Err(_) => Self::Native(Syntax::Json),
                }
            }
            Some("xml") => {
                match tiled::xml::parse(&text_file::read(assets, path)?, path)?.name.as_str() {
                    "tileset" | "map" => Self::Tiled,
                    "samples" => {
                        bail!("{} is a list of jobs; give it to `wavetile batch`", path.display())
                    }
                    _ => Self::Classic,
                }
            }
            _ => bail!(
                "{} is not a tile set; end its name in .json, .toml, .xml, .tsx or .tsj (a sample goes to `wavetile generate`)",
                path.display()
            ),
        })
    }
}

/// Whether a file is meant as a tile set rather than a sample. Our JSON grids have `cells`.
pub fn is_tile_set(assets: &Assets, path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        cells: Option<IgnoredAny>,
        layers: Option<IgnoredAny>,
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_map = |text: String| {
        serde_json::from_str(&text).is_ok_and(|keys: Keys| keys.cells.or(keys.layers).is_some())
    };
    match extension.to_str() {
        Some("json") => !text_file::read_map(assets, path).is_ok_and(is_map),
        other => matches!(other, Some("toml" | "xml" | "tsx" | "tsj")),
    }
}

/// Reads any tile set file with its images. The rules are in [`TileLegend::set`].
pub fn open(assets: &Assets, path: &Path, selection: &Selection) -> Result<TileLegend> {
    let dialect = Dialect::of(assets, path)?;
    let (subset, wang_set) = (selection.subset.as_deref(), selection.wang_set.as_deref());
    let name = path.display();
    ensure!(
        subset.is_none() || dialect == Dialect::Classic,
        "{name} has no subsets, as only classic XML sets do; leave out --subset"
    );
    ensure!(
        wang_set.is_none() || dialect == Dialect::Tiled,
        "{name} is not a Tiled tile set; leave out --wang-set"
    );
    let mut legend = match dialect {
        Dialect::Native(syntax) => native::read(assets, path, syntax, selection.graph.is_some()),
        Dialect::Classic => classic::read(assets, path, subset),
        Dialect::Tiled => wang::read(assets, path, wang_set),
    }?;
    if let Some(graph) = &selection.graph {
        legend.graph = Some(GraphFile::read(assets, graph, &legend.set)?.into());
    }
    Ok(legend)
}
