//! Files to grids of values and back. Nothing here knows about solving.
//!
//! `values` says what the numbers in a grid stand for, and `drawing` turns them into pixels. `layered`
//! holds the layers and objects of editors' maps. Each other folder reads and writes one family of
//! files. Imports point only from `writer` to the file formats, from those to `drawing` and `codec`,
//! and from those to `values`.
//!
//! To add an output format for maps, write a [`codec::MapFormat`] in a new module, and give it a
//! line in the table below. The command, job files and all bindings then offer it.

pub mod assets;
pub mod codec;
pub mod drawing;
mod format;
pub mod graph;
pub mod layered;
pub mod ldtk;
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
pub use format::export_remedy;

format::formats! {
    Png: "png" | "apng",
    Gif: "gif",
    Bmp: "bmp",
    Webp: "webp",
    Jpeg: "jpeg" | "jpg",
    Tga: "tga",
    #[cfg(feature = "deep-pictures")]
    Tiff: "tiff" | "tif",
    #[cfg(feature = "deep-pictures")]
    Exr: "exr",
    #[cfg(feature = "deep-pictures")]
    Hdr: "hdr",
    Aseprite: "aseprite" | "ase",
    Txt: "txt" | "text" => table::TEXT,
    Csv: "csv" | "tsv" => table::CSV,
    Json: "json" => table::JSON,
    Tmx: "tmx",
    Tmj: "tmj",
    Ldtk: "ldtk",
    Vox: "vox" => vox::FORMAT,
    Svg: "svg",
}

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
