//! The model of a picture under soft rules, which may have millions of colours.
//!
//! The solver numbers its states in 16 bits, so here a state stands for a *shade*: a group of similar
//! values, one of which represents the others. An output reads each cell's own value from its origin.
//! A value that a constraint names is a shade by itself, so the constraint holds exactly.

use std::sync::Arc;

use super::drafting::{self, Drafting};
use super::{Compiled, Style};
use crate::draft::{CellNumber, Planes, Preset, Pyramid, Sample};
use crate::error::Error;
use crate::grid::Grid;
use crate::learning::Learning;
use crate::solver::MAX_CHANNELS;

/// With no more values than this, each is a shade by itself. More would slow down every repair.
const MAX_UNGROUPED: usize = 2048;
/// The high bits of red, green, blue and alpha in which the values of one shade agree.
const SHADE_BITS: [u32; 4] = [4, 5, 4, 1];
const NO_CELL: CellNumber = CellNumber::MAX;

#[derive(Debug)]
pub struct Texture {
    samples: Arc<[Grid]>,
    learning: Learning,
    pub pyramid: Arc<Pyramid>,
    /// The value in each cell of the samples in all their poses, by [`CellNumber`].
    values: Vec<u32>,
    /// For each value, the first cell that holds it.
    examples: Vec<CellNumber>,
    colours: Vec<[u8; 4]>,
    is_grouped: bool,
}

impl Texture {
    /// `style` must have the maps of its appearance.
    pub fn new(samples: &[Grid], learning: &Learning, style: &Style) -> Self {
        let (maps, posed) = (&style.appearance.maps, drafting::posed(samples, learning));
        let sample = |grid: &Grid| {
            let plane = |channel: &Vec<u16>| {
                Vec::from_iter(grid.cells().iter().map(|&value| channel[value as usize]))
            };
            let size = [grid.size().width, grid.size().height];
            let marks =
                learning.ignored.map(|ignored| grid.map(|&value| value == ignored).into_cells());
            Sample {
                planes: Planes { size, channels: maps.iter().flatten().map(plane).collect() },
                ignored: marks.unwrap_or_default(),
            }
        };
        let pyramid = Pyramid::new(
            posed.iter().map(sample).collect(),
            &Vec::from_iter(maps.iter().map(Vec::len)),
            learning.tessellation,
            drafting::wraps(learning),
            if samples.len() == 1 { Preset::TEXTURE } else { Preset::MEDLEY },
            style.likeness,
        );
        let values = Vec::from_iter(posed.iter().flat_map(Grid::cells).copied());
        let mut examples = vec![NO_CELL; maps[0][0].len()];
        for (cell, &value) in values.iter().enumerate().rev() {
            examples[value as usize] =
                if learning.ignored == Some(value) { NO_CELL } else { cell as CellNumber };
        }
        let colour =
            |value: usize| [0, 1, 2, 3].map(|channel| (maps[0][channel][value] >> 8) as u8);
        Self {
            samples: samples.into(),
            learning: learning.clone(),
            pyramid: pyramid.into(),
            values,
            colours: (0..examples.len()).map(colour).collect(),
            is_grouped: examples.iter().filter(|&&cell| cell != NO_CELL).count() > MAX_UNGROUPED,
            examples,
        }
    }

    /// Builds the model in which each of the `named` values is a shade by itself.
    pub fn model(self: &Arc<Self>, named: impl Iterator<Item = u32>) -> Result<Compiled, Error> {
        let mut stands_alone = vec![!self.is_grouped; self.examples.len()];
        named
            .filter(|&value| self.example(value).is_some())
            .for_each(|value| stands_alone[value as usize] = true);
        let mut firsts = vec![None; 1 << SHADE_BITS.iter().sum::<u32>()];
        let represent = |value: u32| {
            if stands_alone[value as usize] || self.example(value).is_none() {
                return value;
            }
            let channels = self.colours[value as usize].into_iter().zip(SHADE_BITS);
            let shade = channels
                .fold(0, |shade, (byte, bits)| shade << bits | usize::from(byte) >> (8 - bits));
            *firsts[shade].get_or_insert(value)
        };
        let representatives = Vec::from_iter((0..self.examples.len() as u32).map(represent));
        let samples =
            self.samples.iter().map(|sample| sample.map(|&value| representatives[value as usize]));
        let mut model = Compiled::learn_soft(&Vec::from_iter(samples), &self.learning)?;
        model.drafting = Some(Drafting::of_texture(&model, &self.learning, self.clone()));
        Ok(model)
    }

    /// Whether some states stand for several values.
    pub fn is_grouped(&self) -> bool {
        self.is_grouped
    }

    /// The values along the edges of the samples, which anchors must tell from all others.
    pub fn edge_values(&self) -> impl Iterator<Item = u32> {
        self.samples.iter().flat_map(|sample| {
            let size = sample.size();
            let rows = [0, size.height - 1].into_iter().flat_map(|y| sample.row(y, 0));
            let ends =
                sample.cells().chunks(size.width).flat_map(|row| [&row[0], &row[row.len() - 1]]);
            rows.chain(ends).copied()
        })
    }

    #[inline]
    pub fn value(&self, cell: CellNumber) -> u32 {
        self.values[cell as usize]
    }

    /// Returns a cell that holds a value, if the samples have it.
    #[inline]
    pub fn example(&self, value: u32) -> Option<CellNumber> {
        self.examples.get(value as usize).copied().filter(|&cell| cell != NO_CELL)
    }

    /// Returns the colour of a value of the samples, as a feature vector.
    pub fn features(&self, value: u32) -> Option<[u8; MAX_CHANNELS]> {
        let colour = self.example(value).map(|_| self.colours[value as usize])?;
        Some(std::array::from_fn(|channel| colour.get(channel).copied().unwrap_or_default()))
    }
}
