//! Files to grids of values and back. Nothing here knows about solving.

pub mod legend;

pub mod text_file;

#[allow(unused_imports)]
pub mod tiled;

/// The kinds of file that hold a map or a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Png,
    Gif,
    Bmp,
    Webp,
    Jpeg,
    Txt,
    Csv,
    Json,
    Tmx,
    Tmj,
    Vox,
}
