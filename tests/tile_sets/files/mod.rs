//! Tile set files, through the binary.

mod art;
mod atlas;
mod batch;
mod classic;
mod mistakes;
mod outputs;
mod pipes;
mod wang;

use image::RgbaImage;

use crate::runner::{Folder, assert_mentions};

impl Folder {
    /// Expects exit code 1 and a message with all these parts.
    #[track_caller]
    pub fn refuse(&self, line: &str, parts: &[&str]) {
        assert_mentions(&self.exits(1, line).stderr, parts);
    }

    /// Saves a picture whose every pixel is different, and returns it.
    pub fn draw(&self, name: &str, width: u32, height: u32) -> RgbaImage {
        let picture =
            RgbaImage::from_fn(width, height, |x, y| [x as u8 * 8, y as u8 * 8, 200, 255].into());
        picture.save(self.path(name)).unwrap();
        picture
    }
}

pub fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}
