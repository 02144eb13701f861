//! The cells that changed since they were last settled, each listed once.

use crate::solver::wave::Trail;

#[derive(Default)]
pub struct Touched {
    /// Longer than there are cells, so that one can be written before it is known to be new.
    cells: Vec<u32>,
    len: usize,
    flags: Vec<bool>,
    /// Trail entries from here on are not listed yet.
    collected: usize,
}

impl Touched {
    pub fn reset(&mut self, cells: usize) {
        self.flags.clear();
        self.flags.resize(cells, false);
        self.cells.resize(cells + 1, 0);
        (self.len, self.collected) = (0, 0);
    }

    #[inline(always)]
    pub fn add(&mut self, cell: usize) {
        self.cells[self.len] = cell as u32;
        self.len += usize::from(!std::mem::replace(&mut self.flags[cell], true));
    }

    pub fn contains(&self, cell: usize) -> bool {
        self.flags.get(cell) == Some(&true)
    }

    /// Adds the cells of the trail's new entries.
    #[inline(always)]
    pub fn collect(&mut self, trail: &Trail) {
        for entry in self.collected..trail.len {
            self.add(trail.cells[entry] as usize);
        }
        self.collected = trail.len;
    }

    /// Adds the cells that were settled after `mark`, before the trail is undone that far.
    pub fn collect_undone(&mut self, trail: &Trail, mark: usize) {
        (mark..self.collected).for_each(|entry| self.add(trail.cells[entry] as usize));
        self.collected = self.collected.min(mark);
    }

    /// Releases up to `most` of the trail's first entries, and returns how many it released.
    pub fn release(&mut self, most: usize) -> usize {
        let released = most.min(self.collected);
        self.collected -= released;
        released
    }

    /// Empties the list, and gives those of its cells that pass `keep`. It does not branch on that.
    #[inline(always)]
    pub fn drain(&mut self, mut keep: impl FnMut(usize) -> bool) -> &[u32] {
        let cells = &mut self.cells[..std::mem::take(&mut self.len)];
        let mut kept = 0;
        for index in 0..cells.len() {
            let cell = cells[index];
            self.flags[cell as usize] = false;
            cells[kept] = cell;
            kept += usize::from(keep(cell as usize));
        }
        &cells[..kept]
    }
}
