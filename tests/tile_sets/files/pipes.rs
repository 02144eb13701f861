//! The tutorial's set promises that no pipe leaks.

use std::collections::BTreeSet;

use super::Folder;

pub const RULES: &str = include_str!("../../../samples/tilesets/pipes/pipes.toml");
pub const ATLAS: &[u8] = include_bytes!("../../../samples/tilesets/pipes/pipes.png");

pub fn folder() -> Folder {
    let folder = Folder::with("pipes.toml", RULES);
    folder.write("pipes.png", ATLAS);
    folder
}

#[test]
fn no_pipe_leaks_in_the_text_or_in_the_picture() {
    const SIDE: usize = 40;
    const CELL: u32 = 16;
    let folder = folder();
    let run = folder.run("tiles pipes.toml -o - -o out.png --size 40 --periodic --seed 1");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let stdout = run.text();
    let rows: Vec<Vec<char>> = stdout.lines().map(|line| line.chars().collect()).collect();
    assert_eq!(rows.iter().flatten().collect::<BTreeSet<_>>().len(), 19, "every variant occurs");
    let picture = folder.image("out.png");
    // Brass is bright, and the wall is dark.
    let is_pipe =
        |x: usize, y: usize, dx, dy| picture[(x as u32 * CELL + dx, y as u32 * CELL + dy)][0] > 128;
    for (y, x) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (y, x))) {
        let (east, south) = ((x + 1) % SIDE, (y + 1) % SIDE);
        let opens_east = "─└┌┴┬├┿╂╪╶".contains(rows[y][x]);
        assert_eq!(opens_east, "─┘┐┴┤┬┿╂╪╴".contains(rows[y][east]));
        assert_eq!([opens_east; 2], [is_pipe(x, y, 15, 8), is_pipe(east, y, 0, 8)]);
        let opens_south = "│┐┌┤┬├┿╂╫╷".contains(rows[y][x]);
        assert_eq!(opens_south, "│└┘┴┤├┿╂╫╵".contains(rows[south][x]));
        assert_eq!([opens_south; 2], [is_pipe(x, y, 8, 15), is_pipe(x, south, 8, 0)]);
    }
}
