//! What a model needs to draft its outputs.

use std::sync::Arc;

use ahash::AHashMap;

use super::biomes::Biomes;
use super::patterns::Turner;
use super::style::{Fit, Style};
use super::texture::Texture;
use super::{Compiled, embedding, staggered};
use crate::draft::{CellNumber, Layout, Planes, Preset, Pyramid, Sample};
use crate::geometry::Pose;
use crate::grid::{Grid, Position, Size};
use crate::learning::Learning;
use crate::quilt::Quilt;
use crate::solver::{Features, MAX_CHANNELS, State};

#[derive(Debug)]
pub struct Drafting {
    pub pyramid: Arc<Pyramid>,
    /// The state of each window of the samples, in every pose. An ignored window has state 0.
    pub states: Vec<Grid<State>>,
    pub features: Features,
    /// The feature vector of each of the model's values, one after another.
    value_features: Vec<u8>,
    pub biomes: Biomes,
    /// Where the biomes lie, if there are several.
    pub layout: Option<Layout>,
    /// For a picture under soft rules, whose draft is the output.
    pub texture: Option<Arc<Texture>>,
    /// For a tile map that is not under soft rules, unless its samples do not suit quilting.
    pub quilt: Option<Quilt>,
}

impl Drafting {
    /// For a draft that the solver makes legal, or whose values are no pixels.
    pub fn new(model: &Compiled, learning: &Learning, style: &Style) -> Self {
        let samples = posed(&model.samples, learning);
        let (channels, value_features) =
            embedding::embed(&samples, &model.values, &style.appearance);
        let middle = |state| model.find(model.value(state, model.middle())).unwrap_or_default();
        let bytes = (0..model.rules.states as State)
            .flat_map(|state| &value_features[middle(state) * channels..][..channels]);
        let features = Features::new(channels, bytes.copied().collect(), &model.weights);

        let known: AHashMap<&[u32], State> =
            (0..model.rules.states).map(|state| (model.pattern(state), state as State)).collect();
        let sheet = |sample| match model.is_square() {
            true => windows(model, &known, sample, wraps(learning)),
            false => staggered::states(model, &known, sample, learning),
        };
        let sheets: Vec<Grid<Option<State>>> = samples.iter().map(sheet).collect();
        let states =
            Vec::from_iter(sheets.iter().map(|sheet| sheet.map(|state| state.unwrap_or_default())));
        let sample = |(sheet, states): (&Grid<Option<State>>, &Grid<State>)| {
            let plane = |channel: usize| {
                states
                    .map(|&state| u16::from(features.of(state.into())[channel]) * 257)
                    .into_cells()
            };
            let size = [sheet.size().width, sheet.size().height];
            let planes = Planes { size, channels: (0..channels).map(plane).collect() };
            Sample { planes, ignored: sheet.map(Option::is_none).into_cells() }
        };
        let pyramid = Pyramid::new(
            sheets.iter().zip(&states).map(sample).collect(),
            &[],
            model.tessellation,
            wraps(learning),
            Preset::MAP,
            style.likeness,
        );
        let axes =
            [0, 1].map(|axis| samples.iter().any(|sample| sample.size().to_array()[axis] > 1));
        let biomes = Biomes::find(&model.rules, &model.weights, axes);
        let layout = (biomes.grounds.len() > 1).then(|| Layout::new(&states, &biomes.of_state));
        let is_map = model.is_square() && style.fit != Fit::Soft && !style.appearance.is_pixels;
        let is_whole = sheets.iter().all(|sheet| !sheet.cells().contains(&None));
        let quilt = (is_map && is_whole)
            .then(|| Quilt::new(&states, stacks(model, style), wraps(learning), style.likeness));
        Self {
            quilt: quilt.flatten(),
            pyramid: pyramid.into(),
            states,
            features,
            value_features,
            biomes,
            layout,
            texture: None,
        }
    }

    pub fn of_texture(model: &Compiled, learning: &Learning, texture: Arc<Texture>) -> Self {
        const CHANNELS: usize = 4;
        let colours = model.values.iter().filter_map(|&value| texture.features(value));
        let value_features =
            Vec::from_iter(colours.flat_map(|colour| colour.into_iter().take(CHANNELS)));
        let mut state_of = vec![0; model.values.last().map_or(0, |&last| last as usize + 1)];
        model.values.iter().zip(0..).for_each(|(&value, state)| state_of[value as usize] = state);
        let states = |sample: &Grid| {
            sample.map(|&value| state_of.get(value as usize).copied().unwrap_or_default())
        };
        Self {
            pyramid: texture.pyramid.clone(),
            states: posed(&model.samples, learning).iter().map(states).collect(),
            features: Features::new(CHANNELS, value_features.clone(), &model.weights),
            value_features,
            biomes: Biomes { of_state: vec![Some(0); model.rules.states], grounds: Vec::new() },
            layout: None,
            texture: Some(texture),
            quilt: None,
        }
    }

    /// The state of a cell of the samples.
    #[inline]
    pub fn state(&self, cell: CellNumber) -> State {
        let (sample, cell) = self.pyramid.samples.locate(cell);
        self.states[sample].cells()[cell]
    }

    /// Returns the feature vector of a value of the samples.
    pub fn features_of(&self, model: &Compiled, value: u32) -> Option<[u8; MAX_CHANNELS]> {
        if let Some(texture) = &self.texture {
            return texture.features(value);
        }
        let (channels, mut vector) = (self.features.channels(), [0; MAX_CHANNELS]);
        vector[..channels]
            .copy_from_slice(&self.value_features[model.find(value)? * channels..][..channels]);
        Some(vector)
    }
}

/// Whether the samples wrap along x and y in every pose.
pub fn wraps(learning: &Learning) -> [bool; 2] {
    let wraps = [learning.periodic.x, learning.periodic.y];
    if learning.symmetry.turns() { [wraps == [true; 2]; 2] } else { wraps }
}

/// For each state, the tile on each layer of its first value, and of its last if that is another cell.
/// Between them the two show what lies on every edge of a map.
fn stacks(model: &Compiled, style: &Style) -> Vec<Vec<u32>> {
    let tiles = |value: u32| {
        // Tile 0 would mean an empty cell.
        style.appearance.stacks.get(value as usize).cloned().unwrap_or(vec![value.wrapping_add(1)])
    };
    let stack = |state: usize| match *model.pattern(state) {
        [first, .., last] => [tiles(first), tiles(last)].concat(),
        _ => tiles(model.value(state as State, 0)),
    };
    (0..model.rules.states).map(stack).collect()
}

/// Every sample in every chosen orientation that its values allow, those as drawn first.
pub fn posed(samples: &[Grid], learning: &Learning) -> Vec<Grid> {
    let turner = &Turner::new(learning);
    let poses = learning.symmetry.orientations();
    poses
        .flat_map(|pose| samples.iter().map(move |sample| oriented(sample, pose, turner)))
        .filter(|sample| learning.barred.is_none_or(|barred| !sample.cells().contains(&barred)))
        .collect()
}

pub fn oriented(sample: &Grid, pose: Pose, turner: &Turner) -> Grid {
    if pose == Pose(0) {
        return sample.clone();
    }
    let Size { width, height, .. } = sample.size();
    let size = if pose.turns() % 2 == 1 { Size::new(height, width) } else { sample.size() };
    Grid::from_fn(size, |at| {
        let [x, y] = pose.source([at.x, at.y], [width, height]);
        turner.value(sample[Position::new(x, y)], pose)
    })
}

/// The state of each window of a sample. One that holds an ignored cell has none.
fn windows(
    model: &Compiled,
    known: &AHashMap<&[u32], State>,
    sample: &Grid,
    wraps: [bool; 2],
) -> Grid<Option<State>> {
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
        known.get(&window[..]).copied()
    })
}
