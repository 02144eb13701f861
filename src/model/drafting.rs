//! What a model needs to draft its outputs.

use ahash::AHashMap;

use super::biomes::Biomes;
use super::patterns::Turner;
use super::style::Style;
use super::{Compiled, embedding, staggered};
use crate::draft::{Layout, Preset, Pyramid};
use crate::geometry::Pose;
use crate::grid::{Grid, Position, Size};
use crate::learning::Learning;
use crate::solver::{Features, MAX_CHANNELS, State};

#[derive(Debug)]
pub struct Drafting {
    pub pyramid: Pyramid,
    /// The feature vector of each of the model's values, one after another.
    value_features: Vec<u8>,
    pub biomes: Biomes,
    /// Where the biomes lie, if there are several.
    pub layout: Option<Layout>,
}

impl Drafting {
    pub fn new(model: &Compiled, samples: &[Grid], learning: &Learning, style: &Style) -> Self {
        let preset = match samples.len() {
            _ if !model.rules.is_free || !style.appearance.is_pixels => Preset::MAP,
            1 => Preset::TEXTURE,
            _ => Preset::MEDLEY,
        };
        let samples = posed(samples, learning);
        let (channels, value_features) =
            embedding::embed(&samples, &model.values, &style.appearance);
        let middle = |state| model.find(model.value(state, model.middle())).unwrap_or_default();
        let bytes = (0..model.rules.states as State)
            .flat_map(|state| &value_features[middle(state) * channels..][..channels]);
        let features = Features::new(channels, bytes.copied().collect(), &model.weights);

        let mut wraps = [learning.periodic.x, learning.periodic.y];
        if learning.symmetry.turns() {
            wraps = [wraps == [true; 2]; 2];
        }
        let states: AHashMap<&[u32], State> =
            (0..model.rules.states).map(|state| (model.pattern(state), state as State)).collect();
        let sheet = |sample| match model.is_square() {
            true => windows(model, &states, sample, wraps),
            false => staggered::states(model, &states, sample, learning),
        };
        let sheets: Vec<_> = samples.iter().map(sheet).collect();
        let axes =
            [0, 1].map(|axis| samples.iter().any(|sample| sample.size().to_array()[axis] > 1));
        let biomes = Biomes::find(&model.rules, &model.weights, axes);
        let layout = (biomes.grounds.len() > 1).then(|| Layout::new(&sheets, &biomes.of_state));
        Self {
            pyramid: Pyramid::new(
                sheets,
                model.tessellation,
                wraps,
                features,
                preset,
                style.likeness,
            ),
            value_features,
            biomes,
            layout,
        }
    }

    /// Returns the feature vector of a value of the model.
    pub fn features_of(&self, model: &Compiled, value: u32) -> Option<[u8; MAX_CHANNELS]> {
        let (channels, mut vector) = (self.pyramid.features().channels(), [0; MAX_CHANNELS]);
        vector[..channels]
            .copy_from_slice(&self.value_features[model.find(value)? * channels..][..channels]);
        Some(vector)
    }
}

/// Every sample in every chosen orientation that its values allow, those as drawn first.
pub fn posed(samples: &[Grid], learning: &Learning) -> Vec<Grid> {
    let turner = &Turner::new(learning);
    let poses = learning.symmetry.orientations();
    poses
        .flat_map(|pose| samples.iter().map(move |sample| oriented(sample, pose, turner)))
        .filter(|sample| !learning.bars(sample.cells()))
        .collect()
}

fn oriented(sample: &Grid, pose: Pose, turner: &Turner) -> Grid {
    let Size { width, height, .. } = sample.size();
    let size = if pose.turns() % 2 == 1 { Size::new(height, width) } else { sample.size() };
    Grid::from_fn(size, |Position { x, y, .. }| {
        let x = if pose.is_mirrored() { size.width - 1 - x } else { x };
        let (x, y) = match pose.turns() {
            0 => (x, y),
            1 => (width - 1 - y, x),
            2 => (width - 1 - x, height - 1 - y),
            _ => (y, height - 1 - x),
        };
        turner.value(sample[Position::new(x, y)], pose)
    })
}

/// The state of each window of a sample.
fn windows(
    model: &Compiled,
    states: &AHashMap<&[u32], State>,
    sample: &Grid,
    wraps: [bool; 2],
) -> Grid<State> {
    let Size { width, height, .. } = sample.size();
    let overhang =
        |axis: usize| if wraps[axis] { 0 } else { [model.width, model.height][axis] - 1 };
    let mut window = Vec::new();
    Grid::from_fn(Size::new(width - overhang(0), height - overhang(1)), |at| {
        window.clear();
        for y in at.y..at.y + model.height {
            let row = sample.row(y % height, 0);
            window.extend(row[at.x..].iter().chain(row).take(model.width));
        }
        states[&window[..]]
    })
}
