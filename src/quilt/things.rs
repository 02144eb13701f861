//! Finds the things that stand on a map, such as houses, whose repeated tiles would let them stretch.

use ahash::AHashMap;

use super::source::{Origin, STEPS, Source};

/// Anything longer is a wall or a forest, which may have any length.
const MAX_SIDE: i32 = 16;

/// Names each cell of a thing by the kind of thing and its place in it. Other cells are named 0.
#[derive(Debug)]
pub struct Things {
    names: Vec<u32>,
    /// For each cell and direction, the name of the neighbour if it is in the same thing, or else 0.
    bonds: Vec<[u32; 4]>,
}

impl Things {
    /// `sparse` has the tile of each cell on each layer that is mostly empty.
    pub fn find(source: &Source, sparse: &[&[u32]]) -> Self {
        let cells = source.origins().len();
        // Only cells in a drawn 2x2 block count, so that a fence or a path joins no two things.
        let mut is_solid = vec![false; cells];
        for origin in source.origins() {
            let block =
                [[0, 0], [1, 0], [0, 1], [1, 1]].map(|step| source.beside(origin, step) as usize);
            if block.iter().all(|&cell| sparse.iter().any(|tiles| tiles[cell] != 0)) {
                block.into_iter().for_each(|cell| is_solid[cell] = true);
            }
        }
        let linked = |a: Origin, b: Origin| is_solid[a as usize] && is_solid[b as usize];
        let mut things = Self { names: vec![0; cells], bonds: vec![[0; 4]; cells] };
        let (mut first_names, mut next_name) = (AHashMap::new(), 1);
        for piece in source.pieces(|cell| linked(cell, cell), linked) {
            let [width, height] = piece.size;
            // A hedge that bends fills little of its box.
            if width.max(height) > MAX_SIDE || 2 * piece.cells.len() as i32 <= width * height {
                continue;
            }
            let drawn = |&cell: &Origin| {
                let tiles: Vec<u32> = sparse.iter().map(|tiles| tiles[cell as usize]).collect();
                (cell - piece.cells[0], tiles)
            };
            let kind: Vec<_> = piece.cells.iter().map(drawn).collect();
            let first = *first_names.entry(kind).or_insert(next_name);
            next_name += piece.cells.len() as u32;
            for (&cell, name) in piece.cells.iter().zip(first..) {
                things.names[cell as usize] = name;
            }
            for &cell in &piece.cells {
                things.bonds[cell as usize] = STEPS.map(|step| match source.beside(cell, step) {
                    next if next != cell && linked(cell, next) => things.names[next as usize],
                    _ => 0,
                });
            }
        }
        things
    }

    /// All that [`Things::is_cut`] reads of a cell.
    pub fn side(&self, cell: Origin, direction: usize) -> [u32; 2] {
        [self.names[cell as usize], self.bonds[cell as usize][direction]]
    }

    /// Whether `cell` is part of a thing that goes on in `direction`, but not as `next`.
    pub fn is_cut(&self, cell: Origin, direction: usize, next: Origin) -> bool {
        let bond = self.bonds[cell as usize][direction];
        bond != 0 && bond != self.names[next as usize]
    }
}
