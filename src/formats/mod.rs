//! Files to grids of values and back. Nothing here knows about solving.

pub mod assets;
pub mod codec;
pub mod drawing;
pub mod graph;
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

use std::fmt;
use std::path::Path;

pub use assets::Assets;

const LDTK_REMEDY: &str = "turn on \"Super simple export\" in its project settings and save it, then give the CSV file that LDtk writes for an IntGrid layer, as simplified/LEVEL/LAYER.csv";

/// How to get a file that we read out of an editor whose own format we do not.
pub fn export_remedy(path: &Path) -> Option<String> {
    let (kind, remedy) = match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "ldtk" | "ldtkl" => ("a file of LDtk's", LDTK_REMEDY),
        "xlsx" | "xls" | "ods" | "numbers" => ("a spreadsheet", "save the sheet as CSV"),
        "ase" | "aseprite" | "psd" | "xcf" | "kra" => {
            ("an image editor's own file", "export it as PNG")
        }
        _ => return None,
    };
    Some(format!("{} is {kind}, which wavetile does not read; {remedy}", path.display()))
}

/// The kinds of file that hold a map or a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Svg,
}

impl Format {
    /// Each format under its name, which is also its usual extension.
    pub const NAMES: [(&str, Self); 12] = [
        ("png", Self::Png),
        ("gif", Self::Gif),
        ("bmp", Self::Bmp),
        ("webp", Self::Webp),
        ("jpeg", Self::Jpeg),
        ("txt", Self::Txt),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("tmx", Self::Tmx),
        ("tmj", Self::Tmj),
        ("vox", Self::Vox),
        ("svg", Self::Svg),
    ];

    /// The format that a file's extension stands for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "apng" => Some(Self::Png),
            "jpg" => Some(Self::Jpeg),
            "text" => Some(Self::Txt),
            "tsv" => Some(Self::Csv),
            other => Self::NAMES.iter().find(|(name, _)| *name == other).map(|&(_, format)| format),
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
