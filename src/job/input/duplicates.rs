//! Merges duplicate palette entries: those of an indexed sample that hold the same colour.
//!
//! They are separate values, but a template or an output saved without that palette cannot say
//! which of them a pixel is. Beside such a file, the samples are read by colour alone.

use std::path::Path;

use ahash::AHashSet;

use crate::formats::picture::{Header, MAX_PIXELS, Picture};
use crate::formats::values::{Color, PictureLegend};
use crate::formats::{Assets, Format, vox};
use crate::job::analysis::Analysis;
use crate::job::input::source::Source;

/// Merges the duplicates unless `file` has the samples' palette. Returns a colour that was merged.
pub fn merge_for(source: &mut Source, file: &Path) -> Option<Color> {
    let Source::Samples(samples) = source else {
        return None;
    };
    let palette = samples.codec.palette()?;
    let mut seen = AHashSet::new();
    let duplicate = *palette.colors.iter().find(|&&color| !seen.insert(color))?;
    // A file that cannot be read is reported by whoever needs its contents.
    if let Some(entries) = entries_of(&samples.assets, file) {
        let is_kept = |slot: usize| entries.get(slot) == palette.entries.get(slot);
        if palette.slots.iter().flatten().all(|&slot| is_kept(slot.into())) {
            return None;
        }
    }
    let (legend, values) = PictureLegend::without_duplicates(samples.codec.as_ref());
    let merge = |&value: &u32| values[value as usize];
    samples.grids = samples.grids.iter().map(|grid| grid.map(merge)).collect();
    if let Some(part) = &mut samples.part {
        part.before = part.before.map(|&value| values[value as usize]);
    }
    let ignored = samples.method.learning.ignored.map(|value| values[value as usize]);
    samples.method.learning.ignored = ignored;
    samples.analysis =
        Analysis::new(samples.grids.clone(), &legend, &samples.intent.anchored, ignored);
    samples.codec = Box::new(legend);
    Some(duplicate)
}

fn entries_of(assets: &Assets, file: &Path) -> Option<Vec<[u8; 4]>> {
    match Format::of(file) {
        Some(Format::Vox) => vox::read_palette(assets, file).ok(),
        // Which entry is transparent depends on its layers, so its header has no palette.
        Some(Format::Aseprite) => Picture::read(assets, file, MAX_PIXELS).ok()?.encoding.palette,
        _ => Header::read(assets, file).ok()?.encoding.palette,
    }
}

/// Merges as [`merge_for`] does, and returns the warning for the user.
pub fn merge_for_template(source: &mut Source, template: &Path) -> Option<String> {
    let color = merge_for(source, template)?;
    Some(format!(
        "{} lacks the sample's palette, which has {color} more than once, so those entries count as one and the output gets a new palette; to keep it, save the template as an indexed PNG or a .vox file with that palette",
        template.display()
    ))
}
