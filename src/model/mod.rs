//! Models turn samples or tile sets into the solver's states, and states back into values.

mod biomes;
mod contacts;
mod cut;
mod drafting;
mod embedding;
mod layers;
#[cfg(feature = "job")]
mod likeness;
mod origins;
mod patterns;
mod staggered;
mod style;
mod texture;
#[cfg(feature = "job")]
mod variety;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use cut::Outline;
pub use drafting::Drafting;
pub use origins::SampleCell;
pub use patterns::Sighting;
#[cfg(feature = "job")]
pub use staggered::{can_wrap, each_window};
pub use style::{Appearance, Fit, Style};
pub use texture::Texture;
#[cfg(feature = "job")]
pub use {
    likeness::likeness,
    patterns::Turner,
    variety::{Outlier, Variety},
};

use crate::error::Error;
use crate::geometry::{Links, Step, Tessellation};
use crate::grid::{Axes, Grid, have_levels};
use crate::learning::Learning;
use crate::limits::MAX_PATTERNS;
use crate::options::{Constraint, Edge};
use crate::solver::{Contacts, Rules, State};

/// Compiled rules. Build once, generate many times; clones share the rules.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Compiled>);

/// Each state is a pattern of values. A tile is a pattern of one.
#[derive(Debug)]
pub struct Compiled {
    pub tessellation: Tessellation,
    /// In place of a grid, the graph that the model fills.
    pub links: Option<Arc<Links>>,
    /// Where a pattern's values lie.
    pub stencil: Vec<Step>,
    /// A pattern's size. On a staggered grid it is no box, and counts as one row.
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    /// Every pattern's values, row by row and then level by level.
    pub patterns: Vec<u32>,
    pub weights: Vec<f64>,
    /// The distinct values, in rising order.
    pub values: Vec<u32>,
    /// Where the samples show each pattern. Empty for a tile set.
    pub sightings: Vec<Sighting>,
    /// The levels that each tile is kept to. Empty if no tile is.
    pub levels: Vec<Option<Vec<usize>>>,
    /// The samples that it was learned from. Empty for a tile set.
    pub samples: Arc<[Grid]>,
    /// How it was learned from them.
    pub learning: Option<Learning>,
    /// For each value of each pattern, a cell of the samples where it was seen. Made on first use.
    examples: OnceLock<Vec<Option<SampleCell>>>,
    pub rules: Rules,
    pub drafting: Option<Drafting>,
    /// The likeness of a draft that is spliced from slices of the samples. A flat picture has 0.
    pub splice_likeness: u8,
}

impl Model {
    /// Learns the overlapping patterns of samples. If those have levels, so may the outputs.
    pub fn learn(samples: &[Grid], learning: &Learning) -> Result<Self, Error> {
        Self::learn_styled(samples, learning, &Style::default())
    }

    pub(crate) fn learn_styled(
        samples: &[Grid],
        learning: &Learning,
        style: &Style,
    ) -> Result<Self, Error> {
        let model = match style.appearance.maps.is_empty() {
            true => Compiled::learn(samples, learning, style, MAX_PATTERNS),
            false => Arc::new(Texture::new(samples, learning, style)).model(std::iter::empty()),
        };
        Ok(Self(model?.into()))
    }

    /// A tile model whose values are the state numbers. `contacts` is by direction and
    /// symmetric; `levels` lists where each state may stand, `None` meaning anywhere.
    pub(crate) fn from_contacts(
        tessellation: Tessellation,
        links: Option<Links>,
        weights: Vec<f64>,
        contacts: Vec<Contacts>,
        levels: Vec<Option<Vec<usize>>>,
    ) -> Self {
        let values: Vec<u32> = (0..weights.len() as u32).collect();
        let steps = &tessellation.steps()[..if links.is_some() { 0 } else { contacts.len() }];
        Self(Arc::new(Compiled {
            tessellation,
            links: links.map(Arc::new),
            stencil: vec![[0; 3]],
            width: 1,
            height: 1,
            depth: 1,
            patterns: values.clone(),
            rules: Rules::new(&weights, contacts, steps),
            weights,
            values,
            sightings: Vec::new(),
            samples: Arc::default(),
            learning: None,
            examples: OnceLock::new(),
            levels: if levels.iter().any(Option::is_some) { levels } else { Vec::new() },
            drafting: None,
            splice_likeness: 0,
        }))
    }

    /// The number of patterns or tile variants.
    pub fn pattern_count(&self) -> usize {
        self.0.rules.states
    }

    /// A pattern's values, row by row.
    pub(crate) fn pattern(&self, index: usize) -> Vec<u32> {
        self.0.pattern(index).to_vec()
    }

    /// How often the samples show a pattern.
    pub(crate) fn weight(&self, index: usize) -> f64 {
        self.0.weights[index]
    }

    /// For each pattern, whether it can stand deep inside a grid that is endless along `axes`.
    pub(crate) fn survivors(&self, axes: Axes) -> Vec<bool> {
        self.0.rules.survivors([axes.x, axes.y, axes.z])
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Model").field("patterns", &self.pattern_count()).finish_non_exhaustive()
    }
}

impl Compiled {
    /// Fails on more than `limit` patterns.
    fn learn(
        samples: &[Grid],
        learning: &Learning,
        style: &Style,
        limit: usize,
    ) -> Result<Self, Error> {
        let found = patterns::extract(samples, learning, limit)?;
        let tessellation = learning.tessellation;
        let (stencil, depth) = (tessellation.stencil(learning.shape()), learning.depth);
        let steps =
            if have_levels(samples) { tessellation.steps() } else { tessellation.flat_steps() };
        let height = if tessellation == Tessellation::Square { learning.height } else { 1 };
        let width = stencil.len() / (height * depth);
        let contacts = match style.fit {
            _ if stencil.len() > 1 => contacts::overlapping(&found.cells, &stencil, steps),
            Fit::Soft => contacts::any(found.cells.len(), steps.len()),
            Fit::Layers
                if (2..=layers::MAX_LAYERS).contains(&style.appearance.layers())
                    && found.cells.len() <= layers::MAX_STACKS =>
            {
                let stack = |&value: &u32| &style.appearance.stacks[value as usize][..];
                let stacks: Vec<_> = found.cells.iter().map(stack).collect();
                layers::loosen(
                    &contacts::touching(samples, learning, &found.cells, steps),
                    &stacks,
                    style.appearance.has_objects,
                    &found.weights,
                )
            }
            _ => contacts::touching(samples, learning, &found.cells, steps),
        };
        let mut values = found.cells.clone();
        values.dedup();
        values.sort_unstable();
        values.dedup();
        let mut model = Self {
            tessellation,
            links: None,
            stencil,
            width,
            height,
            depth,
            rules: Rules::new(&found.weights, contacts, steps),
            patterns: found.cells,
            weights: found.weights,
            values,
            sightings: found.sightings,
            levels: Vec::new(),
            samples: samples.into(),
            learning: Some(learning.clone()),
            examples: OnceLock::new(),
            drafting: None,
            splice_likeness: if style.appearance.is_pixels && !have_levels(samples) {
                0
            } else {
                style.likeness
            },
        };
        model.drafting = (style.likeness > 0 && !model.has_levels())
            .then(|| Drafting::new(&model, learning, style));
        Ok(model)
    }

    /// Learns single values, any of which may touch any other.
    fn learn_soft(samples: &[Grid], learning: &Learning) -> Result<Self, Error> {
        Self::learn(samples, learning, &Style { fit: Fit::Soft, ..Style::default() }, MAX_PATTERNS)
    }

    #[inline]
    pub fn texture(&self) -> Option<&Arc<Texture>> {
        self.drafting.as_ref()?.texture.as_ref()
    }

    /// Returns the value that represents a value's shade in a texture, and otherwise the value itself.
    pub fn representative(&self, value: u32) -> u32 {
        let state =
            |drafting: &Drafting| Some(drafting.state(drafting.texture.as_ref()?.example(value)?));
        self.drafting.as_ref().and_then(state).map_or(value, |state| self.value(state, 0))
    }

    /// Returns a model with a state of its own for each value that the constraints name.
    pub fn suited_to(self: &Arc<Self>, constraints: &[Constraint]) -> Result<Arc<Self>, Error> {
        let Some(texture) = self.texture().filter(|texture| texture.is_grouped()) else {
            return Ok(self.clone());
        };
        let mut named = Vec::from_iter(constraints.iter().flat_map(Constraint::values));
        if constraints.iter().any(|constraint| matches!(constraint, Constraint::Anchor(_))) {
            named.extend(texture.edge_values());
        }
        if named.is_empty() {
            Ok(self.clone())
        } else {
            texture.model(named.into_iter()).map(Arc::new)
        }
    }

    pub fn is_learned(&self) -> bool {
        !self.sightings.is_empty()
    }

    /// Whether its cells stand in plain rows and columns.
    pub fn is_square(&self) -> bool {
        self.tessellation == Tessellation::Square && self.links.is_none()
    }

    /// The number of values in a pattern.
    pub fn span(&self) -> usize {
        self.width * self.height * self.depth
    }

    pub fn shape(&self) -> [usize; 3] {
        [self.width, self.height, self.depth]
    }

    /// Converts a position within a window to an offset within its pattern.
    #[inline]
    pub fn offset(&self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.height + y) * self.width + x
    }

    pub fn has_levels(&self) -> bool {
        self.rules.steps.iter().any(|step| step[2] != 0)
    }

    /// Returns the axis across an edge, and whether the edge is at its far end. In a model with
    /// levels, top and bottom mean the highest and lowest level.
    pub fn end_at(&self, edge: Edge) -> (usize, bool) {
        match edge {
            Edge::Left | Edge::Right => (0, edge == Edge::Right),
            _ if self.has_levels() => (2, edge == Edge::Top),
            _ => (1, edge == Edge::Bottom),
        }
    }

    /// The offset of a pattern's middle value, which stands for the pattern in a draft.
    pub fn middle(&self) -> usize {
        if !self.is_square() {
            return 0;
        }
        (self.height - 1) / 2 * self.width + (self.width - 1) / 2
    }

    pub fn pattern(&self, state: usize) -> &[u32] {
        &self.patterns[state * self.span()..][..self.span()]
    }

    /// The value at `offset` within a pattern, counted row by row.
    #[inline]
    pub fn value(&self, state: State, offset: usize) -> u32 {
        self.patterns[usize::from(state) * self.span() + offset]
    }

    /// A value's index in `values`. With patterns of one, that is also its state.
    pub fn find(&self, value: u32) -> Option<usize> {
        self.values.binary_search(&value).ok()
    }

    pub fn stands_on(&self, state: usize, level: usize) -> bool {
        self.levels.get(state).and_then(Option::as_ref).is_none_or(|levels| levels.contains(&level))
    }
}
