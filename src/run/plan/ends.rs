//! A floor or an open sky: a lowest or highest level that is all one value in the samples.
//!
//! A legal output need not have these. A run still tries to keep them, because otherwise shapes
//! float above no floor and are cut off at the top.

use crate::grid::Grid;
use crate::model::Compiled;
use crate::options::Options;

#[derive(Debug)]
pub struct PlainEnd {
    pub is_top: bool,
    value: u32,
}

impl PlainEnd {
    /// The samples' plain ends. There are none for an output that is lower than the samples, as
    /// their shapes would not fit between the ends, or for a chunk, which gets no second try.
    pub fn all(model: &Compiled, options: &Options) -> Vec<Self> {
        let has_room = model
            .samples
            .iter()
            .any(|sample| (2..=options.size.depth).contains(&sample.size().depth));
        if !has_room || options.classic || options.periodic.z || options.chunk.is_some() {
            return Vec::new();
        }
        let find = |is_top: bool| {
            let level = |sample: &Grid| {
                let size = sample.size();
                plain_value(sample.cells(), size.width * size.height, is_top)
            };
            let value = level(&model.samples[0])?;
            model
                .samples
                .iter()
                .all(|sample| level(sample) == Some(value))
                .then_some(Self { is_top, value })
        };
        [false, true].into_iter().filter_map(find).collect()
    }

    pub fn allows(&self, model: &Compiled, state: usize) -> bool {
        plain_value(model.pattern(state), model.width * model.height, self.is_top)
            == Some(self.value)
    }
}

/// The one value of the first or the last level, if it has only one.
fn plain_value(cells: &[u32], level_cells: usize, is_top: bool) -> Option<u32> {
    let level = &cells[if is_top { cells.len() - level_cells } else { 0 }..][..level_cells];
    level.iter().all(|&value| value == level[0]).then_some(level[0])
}
