//! A scratch folder with small samples.

use image::RgbaImage;

use crate::runner::Folder;

/// Ponds of `~` with shores of `,` in a field of `.`, where an `o` may stand alone.
pub const PONDS: &str = "\
................
..,,,,,.........
..,~~~,,,...o...
..,~~~~~,.......
..,,,~~~,.......
....,~~~,..,,,,.
....,,,,,..,~~,.
...........,~~,.
..o........,,,,.
................
................
";

/// Wraps only at even sizes.
pub const CHESS: &str = "ab\nba\n";

/// A tile set of two levels.
pub const YARD: &str = r#"{ "tiles": [
    { "id": "soil", "levels": [0], "rotate": true, "sockets": { "N": "a", "E": "a", "S": "a", "W": "a" } },
    { "id": "air", "levels": [1], "sockets": { "N": "a", "E": "a", "S": "a", "W": "a" } },
    { "id": "lamp", "levels": [1], "sockets": { "N": "a", "E": "a", "S": "a", "W": "a" } } ] }"#;

pub const GRASS: [u8; 4] = [0x40, 0xa0, 0x40, 0xff];
pub const WATER: [u8; 4] = [0x20, 0x40, 0xc0, 0xff];

/// Holds `ponds.txt`, `ponds.png` and `chess.txt`.
pub fn scratch() -> Folder {
    let folder = Folder::with("ponds.txt", PONDS);
    folder.write("chess.txt", CHESS);
    folder.save("ponds.png", &draw(PONDS));
    folder
}

impl Folder {
    /// The rows of the text map that `generate` makes from these arguments and seed 1.
    #[track_caller]
    pub fn rows(&self, arguments: &str) -> Vec<Vec<char>> {
        let text = self.run(&format!("generate {arguments} --seed 1 -o -")).text();
        text.lines().map(|line| line.chars().collect()).collect()
    }
}

/// A text map as a picture. Anything that [`PONDS`] lacks is transparent, except a red `#`.
pub fn draw(text: &str) -> RgbaImage {
    let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        image::Rgba(match rows[y as usize][x as usize] {
            b'.' => GRASS,
            b'~' => WATER,
            b',' => [0xe0, 0xd0, 0x90, 0xff],
            b'o' => [0x60, 0x60, 0x60, 0xff],
            b'#' => [0xff, 0, 0, 0xff],
            _ => [0; 4],
        })
    })
}
