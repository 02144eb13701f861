//! A scratch folder with the sample maps in it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use image::RgbaImage;

use crate::runner::Folder;

pub const MEADOW: &str = r#"<tileset firstgid="1" source="meadow.tsx"/>"#;

/// Holds the samples, an empty folder `out`, and `rich.tmx`, which uses most of the format.
pub fn scratch() -> Folder {
    let folder = Folder::with("rich.tmx", include_str!("rich.tmx"));
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/maps");
    for entry in fs::read_dir(samples).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.root().join(entry.file_name())).unwrap();
    }
    fs::create_dir(folder.path("out")).unwrap();
    let loose = RgbaImage::from_fn(20, 30, |x, y| [x as u8 * 12, y as u8 * 8, 90, 255].into());
    folder.save("loose.png", &loose);
    folder
}

impl Folder {
    pub fn start(&self, program: &str, arguments: &str) -> Output {
        Command::new(program)
            .args(arguments.split_whitespace())
            .current_dir(self.root())
            .env("QT_QPA_PLATFORM", "offscreen")
            .env("XDG_CONFIG_HOME", self.path("config"))
            .output()
            .unwrap_or_else(|error| panic!("cannot run {program}: {error}"))
    }

    #[track_caller]
    pub fn generate(&self, arguments: &str) -> String {
        self.exits(0, &format!("generate {arguments} --seed 1")).stderr
    }

    /// Writes a map again as it is: as a template without free cells, it leaves nothing to choose.
    #[track_caller]
    pub fn convert(&self, map: &str, arguments: &str) -> String {
        self.generate(&format!("{map} -n 1 --periodic-input --template {map} {arguments}"))
    }

    /// What wavetile reads from a map, as CSV.
    #[track_caller]
    pub fn cells(&self, map: &str) -> String {
        self.convert(map, "-o cells.csv");
        self.text("cells.csv")
    }
}

/// A 3x2 map whose tile sets are on line 2 and whose layers start on line 3.
pub fn map(attributes: &str, tilesets: &str, layers: &str) -> String {
    format!(
        r#"<map width="3" height="2" tilewidth="16" tileheight="16" {attributes}>{}"#,
        format_args!("\n{tilesets}\n{layers}\n</map>")
    )
}

pub fn layer(name: &str, attributes: &str, data: &str) -> String {
    format!(r#"<layer name="{name}"><data {attributes}>{data}</data></layer>"#)
}

pub fn csv_layer(name: &str, data: &str) -> String {
    layer(name, r#"encoding="csv""#, data)
}

/// Tile numbers in base64, after this compression.
pub fn packed(numbers: &[u32], compression: &str) -> String {
    use base64::Engine;
    use flate2::Compression;
    use flate2::read::{GzEncoder, ZlibEncoder};
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};
    use std::io::Read;

    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "zlib" => {
            _ = ZlibEncoder::new(&*bytes, Compression::fast()).read_to_end(&mut packed).unwrap()
        }
        "gzip" => {
            _ = GzEncoder::new(&*bytes, Compression::fast()).read_to_end(&mut packed).unwrap()
        }
        "zstd" => packed = compress_to_vec(&*bytes, CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(packed)
}
