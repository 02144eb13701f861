//! Maps with tile layers and objects, whichever editor they come from.
//!
//! A value is a *stack*: a tile number for each layer, and then the number of a *pile*, which lists
//! the parts of objects that cover the cell. So every rule, goal and chunk carries objects without
//! knowing of them. An object that covers several cells has a part in each, and the rules keep those
//! together as they do the tiles of a house.

mod base;
mod names;
mod objects;
mod placing;
mod quota;
mod shape;

use ahash::{AHashMap, RandomState};
use anyhow::{Result, ensure};

use super::values::CellShape;
use crate::geometry::Pose;
use crate::{Grid, Position, Size};
pub use base::Base;
pub use names::{LayerPath, quoted};
use objects::Standing;
pub use objects::{Drawn, Look, MAX_WHOLE_CELLS, Objects};
pub use placing::Placed;
pub use shape::{Figure, Point, Shape, corner_of, pixels, units};

/// Numbers its items in the order in which they are met.
type Table<T> = indexmap::IndexSet<T, RandomState>;

/// Different stacks in all the maps of a job.
const MAX_STACKS: usize = 1 << 20;
/// Those stacks times their layers.
const MAX_STACKED_TILES: usize = 1 << 24;
/// The pile of the barred value, which sets it apart from an empty cell.
const BARRED: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Stacks {
    /// The tile layers, from the bottom up.
    pub layers: Vec<LayerPath>,
    pub objects: Objects,
    /// Set if outputs are to be one of the maps with a part changed.
    pub base: Option<Base>,
    /// Where a grid starts that marks the cells that may differ from the base.
    open: Option<(Position, Grid<bool>)>,
    /// The base's own values in the kept cells for which the solver is given a stand-in.
    foreign: quota::Changes,
    stacks: Table<Vec<u32>>,
    /// The values below this come from the samples.
    learned: usize,
    /// The objects of the first map, and of the latest.
    standing: [Vec<Standing>; 2],
    warnings: Vec<String>,
}

/// A map as its format reads it.
pub struct Map<'a> {
    /// For messages.
    pub name: String,
    pub size: Size,
    /// The cells in the space of the objects' coordinates.
    pub cell: CellShape,
    /// The tile numbers of each of [`Stacks::layers`], unless the map lacks that layer.
    pub layers: Vec<Option<&'a Grid>>,
    pub objects: Vec<Drawn>,
    pub is_sample: bool,
}

impl Map<'_> {
    fn tiles(&self, cell: usize) -> impl Iterator<Item = u32> {
        self.layers.iter().map(move |grid| grid.map_or(0, |grid| grid.cells()[cell]))
    }
}

impl Stacks {
    pub fn len(&self) -> usize {
        self.stacks.len()
    }

    /// A value's tile numbers, from the bottom layer up, with 0 for none.
    pub fn tiles(&self, value: u32) -> &[u32] {
        &self.stacks[value as usize][..self.layers.len()]
    }

    fn pile(&self, value: u32) -> u32 {
        self.stacks[value as usize][self.layers.len()]
    }

    /// Whether a cell has no tile. An object may still stand on it.
    pub fn is_empty(&self, value: u32) -> bool {
        self.tiles(value).iter().all(|&tile| tile == 0)
    }

    /// The value of these tiles without objects, which is added if it is new.
    pub fn add(&mut self, tiles: &[u32]) -> u32 {
        self.add_stack(&[tiles, &[0]].concat())
    }

    fn add_stack(&mut self, stack: &[u32]) -> u32 {
        if let Some(value) = self.stacks.get_index_of(stack) {
            return value as u32;
        }
        let value = self.stacks.insert_full(stack.to_vec()).0 as u32;
        // The objects that have a quota may have to be taken off again.
        let rest = self.objects.add_without_quotas(self.pile(value));
        self.stacks.insert([self.tiles(value), &[rest]].concat());
        value
    }

    /// What a value becomes in a pose that it does not allow. No map holds or names this.
    pub fn add_barred(&mut self) -> u32 {
        self.stacks.insert_full([vec![0; self.layers.len()], vec![BARRED]].concat()).0 as u32
    }

    pub fn barred(&self) -> Option<u32> {
        (0..self.len() as u32).find(|&value| self.pile(value) == BARRED)
    }

    /// A value of the samples in another pose. `tiles` are its own in that pose.
    pub fn add_posed(&mut self, value: u32, tiles: &[u32], pose: Pose) -> u32 {
        let pile = self.objects.add_posed(self.pile(value), pose);
        let posed = self.add_stack(&[tiles, &[pile]].concat());
        self.learned = self.len();
        posed
    }

    /// Returns the values of a map's cells, and adds those that are new.
    pub fn add_map(&mut self, map: &Map) -> Result<Grid> {
        let is_first = self.stacks.is_empty();
        let (mut standing, piles, warnings) = self.objects.add_map(map)?;
        warnings.into_iter().for_each(|warning| self.warn(format!("{}: {warning}", map.name)));
        let limit = MAX_STACKS.min(MAX_STACKED_TILES / self.layers.len());
        let (mut stack, mut cells) = (Vec::new(), Vec::with_capacity(map.size.cells()));
        for cell in 0..map.size.cells() {
            stack.clear();
            stack.extend(map.tiles(cell).chain([piles.get(cell).copied().unwrap_or(0)]));
            cells.push(self.add_stack(&stack));
            ensure!(
                self.len() <= limit,
                "{} has more than {limit} different stacks of tiles; pick fewer layers with --layer",
                map.name
            );
        }
        let grid = Grid::new(map.size, cells)?;
        for object in &mut standing {
            object.value = object.anchor_in(map.size).map(|at| grid[at]);
            self.objects.note_home(object, &grid);
        }
        if map.is_sample {
            self.learned = self.len();
        }
        self.standing[usize::from(!is_first)] = standing;
        Ok(grid)
    }

    /// Notes that the latest map is a table, which has no objects.
    pub fn forget_latest(&mut self) {
        self.standing[1].clear();
    }

    /// Every value's stack. The piles are one more layer, if there are objects.
    pub fn all(&self) -> Vec<Vec<u32>> {
        let depth = self.layers.len() + usize::from(!self.objects.looks.is_empty());
        self.stacks.iter().map(|stack| stack[..depth].to_vec()).collect()
    }

    /// For each value, the first that has the same tiles.
    pub fn without_objects(&self) -> Vec<u32> {
        let mut firsts = AHashMap::new();
        let key = |value| (self.tiles(value), self.pile(value) == BARRED);
        (0..self.len() as u32).map(|value| *firsts.entry(key(value)).or_insert(value)).collect()
    }

    /// A file may be read twice, as sample and as template.
    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}
