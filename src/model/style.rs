//! How loosely to learn, and what is known of the values beyond their numbers.

/// What must match the samples exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    /// Every window, or with 1x1 patterns every two neighbours.
    #[default]
    Windows,
    /// Every two neighbours, each layer of a stack by itself. For 1x1 patterns.
    Layers,
    /// Only the values. For 1x1 patterns.
    Soft,
}

#[derive(Clone, Debug, Default)]
pub struct Style {
    pub fit: Fit,
    /// The size of the shapes that a draft carries over, from 1 to 5. With 0 there is no draft.
    pub likeness: u8,
    pub appearance: Appearance,
}

/// The lists are indexed by value, and empty if nothing is known.
#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// Whether a value is one pixel, so that its colour says all about it.
    pub is_pixels: bool,
    /// The mean RGBA of each quarter of a value's picture, colours multiplied by alpha.
    pub quarters: Vec<[[u8; 4]; 4]>,
    /// For a picture under [`Fit::Soft`]: its colour and then each other map of its material, as
    /// one list for each channel.
    pub maps: Vec<Vec<Vec<u16>>>,
    /// The tile on each layer, 0 for none.
    pub stacks: Vec<Vec<u32>>,
    /// Whether the last of those layers holds objects.
    pub has_objects: bool,
}

impl Appearance {
    pub fn colour(&self, value: u32) -> Option<[u8; 4]> {
        let quarters = self.quarters.get(value as usize)?;
        let mean =
            |channel: usize| quarters.iter().map(|rgba| u16::from(rgba[channel])).sum::<u16>() / 4;
        Some(std::array::from_fn(|channel| mean(channel) as u8))
    }

    pub fn layers(&self) -> usize {
        self.stacks.first().map_or(1, Vec::len)
    }
}
