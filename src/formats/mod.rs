//! Files to grids of values and back. Nothing here knows about solving.
//!
//! `values` says what the numbers in a grid stand for, and `drawing` turns them into pixels. `layered`
//! holds the layers and objects of editors' maps. Each other folder reads and writes one family of files. Imports point only from `writer` to the file
//! formats, from those to `drawing` and `codec`, and from those to `values`.

pub mod assets;
pub mod codec;
pub mod drawing;
mod format;
pub mod graph;
pub mod layered;
pub mod picture;
pub mod sliced;
pub mod syntax;
pub mod table;
pub mod text_file;
pub mod tile_sets;
pub mod tiled;
pub mod values;
pub mod vox;
pub mod writer;

pub use assets::Assets;
pub use format::{Format, export_remedy};

/// Lists the first few of `names` for a message: `a, b, c and 12 more`.
pub fn list_some(names: impl IntoIterator<Item = String>) -> String {
    list_first(8, names.into_iter())
}

pub fn list_first(count: usize, mut names: impl Iterator<Item = String>) -> String {
    let shown = names.by_ref().take(count).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
