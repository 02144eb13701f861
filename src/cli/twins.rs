//! Twins: entries of an indexed sample's palette that hold the same colour.
//!
//! They are separate values, but a template or an output saved without that palette cannot say
//! which of them a pixel is. Beside such a file, the samples are read by colour alone.

use std::path::Path;

use ahash::AHashSet;

use super::samples::Samples;
use crate::formats::color::Color;
use crate::formats::picture::Picture;
use crate::formats::picture_legend::PictureLegend;

/// Merges the twins unless `file` has the samples' palette. Returns a colour that was merged.
pub fn merge_for(samples: &mut Samples, file: &Path) -> Option<Color> {
    let palette = samples.legend.palette()?;
    let mut seen = AHashSet::new();
    let twin = *palette.colors.iter().find(|&&color| !seen.insert(color))?;
    // A file that cannot be read is reported by whoever needs its contents.
    if let Ok(Picture::Indexed { palette: entries, .. }) = Picture::read(&samples.assets, file) {
        let is_kept = |slot: usize| entries.get(slot) == palette.entries.get(slot);
        if palette.slots.iter().flatten().all(|&slot| is_kept(slot.into())) {
            return None;
        }
    }
    let mut legend = PictureLegend::default();
    for grid in &mut samples.grids {
        *grid = legend.add(&Picture::Direct(grid.map(|&value| palette.colors[value as usize])));
    }
    samples.legend = Box::new(legend);
    Some(twin)
}
