//! The names and extensions of the file formats.

use std::fmt;
use std::path::Path;

use super::Format;

/// Declares [`Format`] from one line for each format: its name, any other extensions, and after
/// `=>` its [`MapFormat`](super::codec::MapFormat), if it has one.
macro_rules! formats {
    ($($(#[$only:meta])? $format:ident: $name:literal $(| $extension:literal)* $(=> $writer:path)?,)*) => {
        /// The kinds of file that hold a map or a picture.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Format {
            $($(#[$only])? $format),*
        }

        impl Format {
            /// Each format under its name, which is also its usual extension.
            pub const NAMES: [(&str, Self); [$($(#[$only])? $name),*].len()] =
                [$($(#[$only])? ($name, Self::$format)),*];

            /// The format that a file's extension stands for, in any letter case.
            pub fn of(path: &std::path::Path) -> Option<Self> {
                match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
                    $($(#[$only])? $name $(| $extension)* => Some(Self::$format),)*
                    _ => None,
                }
            }

            /// The format's writer, if it can write a map of any legend.
            fn map_format(self) -> Option<codec::MapFormat> {
                match self {
                    $($(#[$only])? Self::$format => None$(.or(Some($writer)))?,)*
                }
            }
        }
    };
}

pub(super) use formats;

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

/// For the file of an editor whose own format we do not read, says how to export one that we do.
pub fn export_remedy(path: &Path) -> Option<String> {
    let (kind, remedy) = match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "ldtkl" => {
            ("a single level of LDtk's", "name its project, and pick the level with --level")
        }
        "xlsx" | "xls" | "ods" | "numbers" => ("a spreadsheet", "save the sheet as CSV"),
        "tiff" | "tif" | "exr" | "hdr" => {
            ("a format left out of this build", "save it as PNG, or use the command")
        }
        "psd" | "xcf" | "kra" => ("an image editor's own file", "export it as PNG"),
        _ => return None,
    };
    Some(format!("{} is {kind}, which wavetile does not read; {remedy}", path.display()))
}
