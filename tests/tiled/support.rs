//! A scratch folder with the sample maps in it, and ways to run the binary there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::RgbaImage;
use serde_json::Value;
use tempfile::TempDir;

pub const MEADOW: &str = r#"<tileset firstgid="1" source="meadow.tsx"/>"#;

pub struct Folder(TempDir);

impl Folder {
    /// Holds the samples, an empty folder `out`, and `rich.tmx`, which uses most of the format.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/maps");
        for entry in fs::read_dir(samples).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        fs::create_dir(folder.path("out")).unwrap();
        folder.write("rich.tmx", include_str!("rich.tmx"));
        let loose = RgbaImage::from_fn(20, 30, |x, y| [x as u8 * 12, y as u8 * 8, 90, 255].into());
        loose.save(folder.path("loose.png")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn start(&self, program: &str, arguments: &str) -> Output {
        Command::new(program)
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("QT_QPA_PLATFORM", "offscreen")
            .env("XDG_CONFIG_HOME", self.path("config"))
            .output()
            .unwrap_or_else(|error| panic!("cannot run {program}: {error}"))
    }

    /// Runs wavetile, expects this exit code, and gives its messages.
    #[track_caller]
    pub fn exits(&self, code: i32, arguments: &str) -> String {
        let output = self.start(env!("CARGO_BIN_EXE_wavetile"), arguments);
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(code), "{arguments}\n{messages}");
        messages
    }

    #[track_caller]
    pub fn generate(&self, arguments: &str) -> String {
        self.exits(0, &format!("generate {arguments} --seed 1"))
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

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
