//! Files to grids of values and back. Nothing here knows about solving.

pub mod animation;
pub mod atomic;
pub mod blend;
pub mod color;
pub mod contact_sheet;
pub mod legend;
pub mod name_legend;
pub mod painter;
pub mod picture;
pub mod picture_legend;
mod png_writer;
pub mod sliced;
mod sprites;
pub mod table;
pub mod text_legend;
pub mod tile_sets;
pub mod writer;

pub mod text_file;

use std::fmt;
use std::path::Path;

use clap::ValueEnum;

pub mod tiled;

/// The kinds of file that hold a map or a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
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

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "apng" => Some(Self::Png),
            "jpg" => Some(Self::Jpeg),
            "text" => Some(Self::Txt),
            "tsv" => Some(Self::Csv),
            other => Self::from_str(other, false).ok(),
        }
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Gif | Self::Bmp | Self::Webp | Self::Jpeg)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

/// The first few of `names` for a message: `a, b, c and 12 more`.
pub fn list_some(names: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
