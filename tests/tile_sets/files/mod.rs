//! Tile set files, through the binary.

mod art;
mod batch;
mod classic;
mod mistakes;
mod outputs;
mod pipes;
mod wang;

use std::path::PathBuf;
use std::process::Command;

use image::RgbaImage;

/// A temporary folder in which commands run.
pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, text: &str) -> Self {
        let folder = Self::new();
        folder.write(name, text);
        folder
    }

    /// The path of a file, whose folder is created.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Saves a picture whose every pixel is different, and returns it.
    pub fn draw(&self, name: &str, width: u32, height: u32) -> RgbaImage {
        let picture =
            RgbaImage::from_fn(width, height, |x, y| [x as u8 * 8, y as u8 * 8, 200, 255].into());
        picture.save(self.path(name)).unwrap();
        picture
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Runs `wavetile` with words that are separated by spaces. A `~` is a space inside a word.
    pub fn run(&self, words: &str) -> Run {
        let output = Command::new(env!("CARGO_BIN_EXE_wavetile"))
            .args(words.split(' ').map(|word| word.replace('~', " ")))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn succeed(&self, words: &str) -> Run {
        let run = self.run(words);
        assert_eq!(run.code, 0, "{words}: {}{}", run.stdout, run.stderr);
        run
    }

    /// Expects exit code 1 and a message with all these parts.
    #[track_caller]
    pub fn refuse(&self, words: &str, parts: &[&str]) {
        let Run { code, stderr, .. } = self.run(words);
        assert_eq!(code, 1, "{stderr}");
        assert!(parts.iter().all(|part| stderr.contains(part)), "{parts:?} in {stderr}");
    }
}

pub fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}
