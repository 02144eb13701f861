//! Chooses the learning settings that the user left open.
//!
//! The usual rules stay wherever they can give a varied likeness of the samples. The choice follows
//! from counts alone, so it is the same for every seed, size and machine.

mod grain;
mod level;
mod seams;
mod things;
pub mod wrapping;

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

pub use level::is_side_view;

use super::diagnostic::Diagnostic;
use super::input::samples::{self, are_rows};
use super::input::{cleaning, features};
use super::settings::LearningSettings;
use super::values;
use crate::distance::squared_distance;
use crate::draft::period_of;
use crate::formats::codec::Codec;
use crate::formats::values::Kind;
use crate::geometry::Tessellation;
use crate::grid::{Axes, Grid, Size, have_levels};
use crate::learning::{Learning, Symmetry};
use crate::model::{Fit, Model, Outlier, Variety};
use crate::options::Edge;

/// The likeness that drafts are tuned for.
const USUAL_LIKENESS: u8 = 3;
/// More patterns than this come only from windows that hardly recur, and are slow to solve.
const MAX_PATTERNS: usize = 10_000;
/// With levels there are many times the cells to solve.
const MAX_LAYERED_PATTERNS: usize = 4000;
/// No sample that was drawn to recombine has as many, unless its windows recur often.
const MANY_PATTERNS: usize = 1000;
/// A picture with more colours than this is shaded.
const FEW_COLOURS: usize = 4;
/// A map with more kinds of tile than this holds things, such as houses, and not just terrain.
const FEW_TILES: usize = 16;
/// A smaller map has no features for a draft to carry over.
const LEAST_MAP_CELLS: usize = 400;
/// With more of the samples than this apart from the commonest ground, plain solving loses the mix.
const MAX_OUTLIERS: f64 = 0.02;
/// Wider windows could do little but copy a level.
const MAX_PIT_WINDOW: usize = 7;
/// Narrower windows let a trunk come off its tree, and wider ones keep sprites far apart.
const SPRITE_WINDOWS: RangeInclusive<usize> = 5..=10;

/// What the choice depends on, besides the samples and the learning settings.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub anchored: Vec<Edge>,
    pub is_classic: bool,
    pub has_sketch: bool,
}

/// How samples are learned.
#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    pub learning: Learning,
    pub fit: Fit,
    /// With 0 there is no draft.
    pub likeness: u8,
}

impl Method {
    pub fn pattern_flag(&self) -> String {
        match self.fit {
            Fit::Windows => {
                format!("-n {}", values::spell_pattern(self.learning.shape()))
            }
            loose => format!("-n {}", values::name_of(&values::LOOSE_FITS, loose)),
        }
    }

    pub fn flags(&self) -> String {
        let Learning { symmetry, periodic, .. } = self.learning;
        let is_exact = self.fit == Fit::Windows;
        let mut flags =
            if is_exact { format!("-n {}", self.learning.shape()) } else { self.pattern_flag() };
        flags += &format!(" --symmetry {}", values::spell_symmetry(symmetry));
        flags += &format!(" --periodic-input={}", values::spell_axes(periodic));
        flags.extend(
            (self.likeness > 0 || !is_exact).then(|| format!(" --likeness {}", self.likeness)),
        );
        flags
    }
}

pub struct Choice {
    pub method: Method,
    /// Why the usual rules were left, if they were.
    pub departure: Option<Departure>,
    /// The method's model, if choosing has built it.
    pub model: Option<Model>,
}

pub struct Departure {
    pub usual: Method,
    /// Each completes "since".
    pub reasons: Vec<String>,
}

pub fn choose(
    codec: &mut dyn Codec,
    grids: &[Grid],
    given: &LearningSettings,
    intent: &Intent,
) -> Result<Choice> {
    let is_loose = given.fit != Fit::Windows;
    let can_draft = !have_levels(grids);
    let likeness =
        given.likeness.or(((is_loose && can_draft) || intent.has_sketch).then_some(USUAL_LIKENESS));
    ensure!(
        can_draft || likeness.unwrap_or(0) == 0,
        Diagnostic::usage(
            "--likeness and --sketch need a draft, which a layered sample cannot have; leave them out"
        )
    );
    ensure!(
        !intent.has_sketch || likeness != Some(0),
        Diagnostic::usage(
            "--sketch guides the draft, and --likeness 0 turns that off; leave one out"
        )
    );
    ensure!(
        !intent.is_classic || likeness.unwrap_or(0) == 0,
        Diagnostic::usage(
            "--classic follows no draft; leave it out, or give --likeness 0 and no --sketch"
        )
    );
    let mut chooser =
        Chooser { codec, grids, intent, settings: given.clone(), reasons: Vec::new(), model: None };
    if is_loose {
        chooser.loosen(given.fit);
    }
    let usual = chooser.method(likeness)?;
    let pattern = Size::new(usual.learning.width, usual.learning.height);
    let is_roomy =
        |grid: &Grid| grid.size().width >= pattern.width && grid.size().height >= pattern.height;
    if given.pattern.is_some()
        || intent.is_classic
        || are_rows(grids)
        || !grids.iter().all(is_roomy)
    {
        return Ok(Choice { method: usual, departure: None, model: None });
    }

    let needs_draft = if have_levels(grids) {
        chooser.fit_to_levels(&usual.learning).map(|()| false)
    } else {
        let needs_draft = chooser.fit_to_samples(&usual.learning)?;
        // Someone who draws a plain grid in a few colours expects the windows to shuffle it.
        let is_drawn_for_windows = !needs_draft
            && chooser.settings.pattern.is_none()
            && chooser.codec.len() <= FEW_COLOURS;
        Ok((!is_drawn_for_windows && chooser.suit_regular_pattern(given)) || needs_draft)
    }?;
    let method = chooser.method(likeness.or(needs_draft.then_some(USUAL_LIKENESS)))?;
    let model = chooser.model.take().filter(|(learning, _)| {
        method == Method { learning: learning.clone(), fit: Fit::Windows, likeness: 0 }
    });
    let departure = (method != usual).then_some(Departure { usual, reasons: chooser.reasons });
    Ok(Choice { method, departure, model: model.map(|(_, model)| model) })
}

struct Chooser<'a> {
    codec: &'a mut dyn Codec,
    grids: &'a [Grid],
    intent: &'a Intent,
    /// What was given, and what has been chosen so far.
    settings: LearningSettings,
    reasons: Vec<String>,
    /// The last one surveyed.
    model: Option<(Learning, Model)>,
}

impl Chooser<'_> {
    fn learning(&mut self) -> Result<Learning> {
        samples::learning(self.codec, self.grids, &self.settings, &self.intent.anchored)
    }

    fn method(&mut self, likeness: Option<u8>) -> Result<Method> {
        let (fit, likeness) = (self.settings.fit, likeness.unwrap_or(0));
        Ok(Method { learning: self.learning()?, fit, likeness })
    }

    /// Returns whether the samples need a draft.
    fn fit_to_samples(&mut self, usual: &Learning) -> Result<bool> {
        let (side, is_pixels) = (usual.width, self.codec.kind() == Kind::Pixels);
        let may_soften = is_pixels && self.settings.likeness != Some(0);
        if may_soften && cleaning::evident_enlargement(self.grids) >= side {
            self.reasons.push("the sample's dots are as large as a window".into());
            self.loosen(Fit::Soft);
            return Ok(true);
        } else if is_pixels && self.suit_sprites(usual)? {
            return Ok(false);
        }
        let is_upright = self.stand_upright(usual);
        let Some(stiffness) = self.stiffness(usual, side)? else {
            self.suit_level(usual);
            let reason = self.reason_to_draft(usual, is_upright)?;
            self.reasons.extend(reason.map(String::from));
            return Ok(reason.is_some());
        };
        self.reasons.insert(0, stiffness);
        self.settings.symmetry.get_or_insert(Symmetry::NONE);
        // Shades meet in nearly every way, so small windows would rule out little but cost much.
        let is_shaded = may_soften && self.codec.len() > FEW_COLOURS;
        if side > 2 && !is_shaded && self.stiffness(usual, 2)?.is_none() {
            self.settings.pattern = Some(Size::new(2, 2));
        } else {
            self.loosen(if may_soften { Fit::Soft } else { Fit::Layers });
        }
        Ok(true)
    }

    /// Starts over with a draft alone if the sample has a period, since no window can keep one.
    /// Returns whether it did.
    fn suit_regular_pattern(&mut self, given: &LearningSettings) -> bool {
        let is_open = self.codec.kind() == Kind::Pixels
            && self.intent.anchored.is_empty()
            && given.likeness != Some(0)
            && given.symmetry.is_none_or(|symmetry| symmetry == Symmetry::NONE);
        let ([grid], Some(palette), true) = (self.grids, self.codec.palette(), is_open) else {
            return false;
        };
        let look = |value: u32| features::weighted(palette.colors[value as usize].rgba8());
        let Some([width, height]) = period_of(grid, |a, b| squared_distance(&look(a), &look(b)))
        else {
            return false;
        };
        self.settings = given.clone();
        self.reasons = vec![format!("the sample repeats every {width}x{height} pixels")];
        self.loosen(Fit::Soft);
        true
    }

    /// Shrinks the pattern until the model is quick to solve, and can fill a wide output.
    fn fit_to_levels(&mut self, usual: &Learning) -> Result<()> {
        for side in (1..usual.width.max(usual.height).max(usual.depth)).rev() {
            let learning = self.learning()?;
            let shape = learning.shape();
            let reason = match self.survey(learning)? {
                Some(variety) if variety.dead >= 0.5 => {
                    format!("most of the sample's {shape} windows are dead ends")
                }
                Some(variety) if variety.patterns <= MAX_LAYERED_PATTERNS => break,
                _ => format!("the sample's {shape} windows hardly recur"),
            };
            self.reasons.push(reason);
            self.settings.pattern = Some(Size::new(usual.width.min(side), usual.height.min(side)));
            self.settings.pattern_depth = Some(usual.depth.min(side));
        }
        Ok(())
    }

    fn loosen(&mut self, fit: Fit) {
        (self.settings.pattern, self.settings.fit) = (Some(Size::new(1, 1)), fit);
        self.settings.symmetry.get_or_insert(Symmetry::NONE);
        if let Some(palette) = self.codec.palette() {
            let smooth = || seams::smooth_axes(self.grids, &palette.colors);
            self.settings.periodic_input.get_or_insert_with(smooth);
        }
    }

    /// Keeps samples that have an up from turning. Returns whether they have one.
    fn stand_upright(&mut self, usual: &Learning) -> bool {
        let is_anchored = !self.intent.anchored.is_empty();
        if self.settings.symmetry.is_some() || usual.symmetry == Symmetry::NONE {
            return is_anchored;
        }
        let grain = grain::Grain::new(self.grids, usual);
        let is_side_view = is_side_view(self.grids, usual);
        if !is_anchored && !is_side_view && !grain.has_direction() {
            return false;
        }
        // A letter says nothing of what its mirror image would be.
        let mirrors = self.codec.kind() == Kind::Pixels && grain.is_two_sided(is_anchored);
        let symmetry = if mirrors { Symmetry::MIRROR } else { Symmetry::NONE };
        self.settings.symmetry = Some(symmetry);
        if is_side_view && !is_anchored {
            // Or the one floor would take over all that lies below it.
            self.settings.periodic_input.get_or_insert(Axes::XY);
        }
        if symmetry != usual.symmetry {
            self.reasons.push(match usual.symmetry.turns() {
                true => "the sample has an up or a grain".into(),
                false => "the sample has a left and a right".into(),
            });
        }
        true
    }

    /// Keeps sprites whole and as drawn, by the widest windows that still let them stand apart.
    /// Returns whether it did.
    fn suit_sprites(&mut self, usual: &Learning) -> Result<bool> {
        let is_open = self.intent.anchored.is_empty() && self.settings.likeness.unwrap_or(0) == 0;
        let Some(ground) = things::ground(self.grids).filter(|_| is_open) else { return Ok(false) };
        let patterns = self.survey_freely(usual, usual.width)?.map_or(usize::MAX, |it| it.patterns);
        let Some(widest) = things::sprite_window(self.grids, ground, patterns) else {
            return Ok(false);
        };
        let symmetry = self.settings.symmetry.unwrap_or(Symmetry::NONE);
        let room = self.grids.iter().map(|grid| grid.size().width.min(grid.size().height)).min();
        let widest = widest.clamp(*SPRITE_WINDOWS.start(), *SPRITE_WINDOWS.end());
        for side in (usual.width + 1..=widest.min(room.unwrap_or(0))).rev() {
            let learning = Learning { width: side, height: side, symmetry, ..usual.clone() };
            if self.survey(learning)?.is_some()
                && self.model.as_ref().is_some_and(|(_, model)| model.stands_on_one_ground())
            {
                self.settings.pattern = Some(Size::new(side, side));
                self.settings.symmetry = Some(symmetry);
                self.reasons.push("the sample shows sprites, which should stay whole".into());
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lets a level on a ground go on sideways, with no pit wider than the samples' own.
    fn suit_level(&mut self, usual: &Learning) {
        if self.codec.kind() == Kind::Pixels || !self.intent.anchored.contains(&Edge::Bottom) {
            return;
        }
        let x = usual.periodic.x || level::ends_meet(self.grids);
        self.settings.periodic_input.get_or_insert(Axes { x, ..Axes::NONE });
        let width = level::widest_pit(self.grids) + 1;
        let has_room = self.grids.iter().all(|grid| grid.size().width >= 4 * width);
        let turns = self.settings.symmetry.is_some_and(|symmetry| symmetry.turns());
        if (usual.width + 1..=MAX_PIT_WINDOW).contains(&width) && has_room && !turns {
            self.settings.pattern = Some(Size::new(width, usual.height));
        }
    }

    fn survey(&mut self, learning: Learning) -> Result<Option<Variety>> {
        if self.model.as_ref().is_none_or(|(surveyed, _)| *surveyed != learning) {
            let model = Model::learn_within(self.grids, &learning, MAX_PATTERNS)?;
            self.model = model.map(|model| (learning, model));
        }
        Ok(self
            .model
            .as_ref()
            .map(|(_, model)| model.variety(endless_axes(self.grids, &self.intent.anchored))))
    }

    /// The counts of a picture or text in every orientation, where drawn samples differ most from
    /// real art. Tiles do not turn.
    fn survey_freely(&mut self, usual: &Learning, side: usize) -> Result<Option<Variety>> {
        let mut learning = Learning { width: side, height: side, ..usual.clone() };
        match self.codec.kind() {
            Kind::Tiles => {}
            Kind::Characters => learning.symmetry = Symmetry::ALL,
            Kind::Pixels => (learning.symmetry, learning.periodic) = (Symmetry::ALL, Axes::XY),
        }
        self.survey(learning)
    }

    /// Why windows of this side can do little but repeat the samples, if so.
    fn stiffness(&mut self, usual: &Learning, side: usize) -> Result<Option<String>> {
        let windows = format!("the sample's {side}x{side} windows");
        let Some(Variety { patterns, uniqueness, forced, .. }) = self.survey_freely(usual, side)?
        else {
            return Ok(Some(format!("{windows} hardly recur")));
        };
        let is_stiff = match self.codec.kind() {
            // A window of hexagons must fit six others, so few ways are left before any side is forced.
            _ if matches!(usual.tessellation, Tessellation::Hex(_)) => {
                forced >= 0.4 || uniqueness >= 0.5
            }
            Kind::Tiles => forced >= 0.4 || (uniqueness >= 0.5 && forced >= 0.2),
            _ => uniqueness >= 0.6 || (uniqueness >= 0.25 && patterns >= MANY_PATTERNS),
        };
        if is_stiff {
            return Ok(Some(format!("{windows} fit together in few new ways")));
        }
        let learning = Learning { width: side, height: side, ..self.learning()? };
        let is_dead = self.survey(learning)?.is_none_or(|variety| variety.dead >= 0.5);
        Ok(is_dead.then(|| format!("most of {windows} are dead ends")))
    }

    /// What the usual windows, which recombine well enough, would get wrong by themselves.
    fn reason_to_draft(
        &mut self,
        usual: &Learning,
        is_upright: bool,
    ) -> Result<Option<&'static str>> {
        let (kind, is_anchored) = (self.codec.kind(), !self.intent.anchored.is_empty());
        if kind == Kind::Pixels && (is_anchored || is_side_view(self.grids, usual)) {
            return Ok(None);
        } else if kind != Kind::Pixels && is_upright {
            return Ok(Some("a level's gaps and steps are longer than a window"));
        }
        let learning = self.learning()?;
        let turns = learning.symmetry.turns();
        let variety = self.survey(learning)?;
        let (Some(variety), Some((_, model))) = (variety, &self.model) else { return Ok(None) };
        // What may turn is kept in no one order, so no part of it can crowd out another.
        let outliers = if turns { Vec::new() } else { model.outliers(Axes::XY) };
        // Lines that cross a whole picture are the point of it, and a draft would leave them out.
        let counts = |outlier| kind != Kind::Pixels || outlier == Outlier::Biome;
        let outliers = model
            .share(&Vec::from_iter(outliers.iter().map(|outlier| outlier.is_some_and(counts))));
        let cells: usize = self.grids.iter().map(|grid| grid.cells().len()).sum();
        // Without a draft, even plain terrain comes out in streaks along a staggered grid's slants.
        let has_features = (kind == Kind::Tiles && self.codec.len() > FEW_TILES)
            || usual.tessellation.stagger().is_some();
        Ok(if outliers >= MAX_OUTLIERS {
            Some("part of the sample could crowd out the rest")
        } else if variety.patterns >= MANY_PATTERNS && variety.uniqueness >= 0.15 {
            Some("the sample's shapes are larger than a window")
        } else if things::have_one_length(self.grids) {
            Some("the sample's shapes have a size that no window spans")
        } else if has_features && cells >= LEAST_MAP_CELLS {
            Some("the map's features are larger than a window")
        } else {
            None
        })
    }
}

/// The axes along which an output has no edge that matters.
pub fn endless_axes(grids: &[Grid], anchored: &[Edge]) -> Axes {
    let is_free = |edges: [Edge; 2]| !edges.iter().any(|edge| anchored.contains(edge));
    Axes {
        x: is_free([Edge::Left, Edge::Right]),
        y: have_levels(grids) || (is_free([Edge::Top, Edge::Bottom]) && !are_rows(grids)),
        z: false,
    }
}
