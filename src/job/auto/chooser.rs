//! The steps by which `auto` adapts the usual rules to the samples.

use anyhow::Result;

use super::thresholds::*;
use super::{Intent, Method, usual};
use crate::formats::codec::Codec;
use crate::formats::values::Kind;
use crate::geometry::{Pose, Tessellation};
use crate::grid::{Axes, Size};
use crate::job::analysis::{Analysis, FEW_COLORS, Survey};
use crate::job::settings::LearningSettings;
use crate::learning::{Learning, Symmetry};
use crate::model::{Fit, Outlier, Variety};
use crate::options::Edge;

pub struct Chooser<'a> {
    pub codec: &'a mut dyn Codec,
    pub analysis: &'a Analysis,
    pub intent: &'a Intent,
    /// What was given, and what has been chosen so far.
    pub settings: LearningSettings,
    pub reasons: Vec<String>,
}

impl Chooser<'_> {
    pub fn method(&mut self, likeness: Option<u8>) -> Result<Method> {
        let (fit, likeness) = (self.settings.fit, likeness.unwrap_or(0));
        Ok(Method { learning: self.learning()?, fit, likeness })
    }

    /// Changes the settings to suit the samples. Returns whether they need a draft.
    pub fn adapt(&mut self, usual: &Learning, given: &LearningSettings) -> Result<bool> {
        if self.analysis.has_levels() {
            return self.adapt_to_layered_samples(usual);
        }
        if self.analysis.is_photo() && self.settings.likeness != Some(0) {
            self.reasons.push("the sample has the many colours of a photo".into());
            self.loosen(Fit::Soft);
            return Ok(true);
        }
        let needs_draft = self.adapt_to_flat_samples(usual)?;
        // Someone who draws a plain grid in a few colours expects the windows to shuffle it.
        let is_drawn_for_windows =
            !needs_draft && self.settings.pattern.is_none() && self.codec.len() <= FEW_COLORS;
        Ok((!is_drawn_for_windows && self.keep_period(given)) || needs_draft)
    }

    /// Replaces exact windows with `-n pairs` or `-n soft`.
    pub fn loosen(&mut self, fit: Fit) {
        let settings = &mut self.settings;
        (settings.pattern, settings.fit) = (Some(Size::new(1, 1)), fit);
        settings.symmetry.get_or_insert(Symmetry::NONE);
        settings.periodic_input = settings.periodic_input.or_else(|| self.analysis.smooth_seams());
    }

    fn learning(&mut self) -> Result<Learning> {
        usual::learning(self.codec, self.analysis, &self.settings, &self.intent.anchored)
    }

    /// Returns `None` if there are too many patterns.
    fn survey(&self, learning: &Learning) -> Result<Option<Survey>> {
        Ok(self.analysis.survey(learning, MAX_PATTERNS)?)
    }

    /// Surveys pictures and text in all eight orientations, which shows best whether they were
    /// drawn for exact windows. Tiles do not turn.
    fn survey_turned(&self, usual: &Learning, side: usize) -> Result<Option<Variety>> {
        let mut learning = Learning { width: side, height: side, ..usual.clone() };
        match self.codec.kind() {
            Kind::Tiles => {}
            Kind::Characters => learning.symmetry = Symmetry::ALL,
            Kind::Pixels => (learning.symmetry, learning.periodic) = (Symmetry::ALL, Axes::XY),
        }
        Ok(self.survey(&learning)?.map(|survey| survey.variety))
    }

    /// Returns whether the samples need a draft.
    fn adapt_to_flat_samples(&mut self, usual: &Learning) -> Result<bool> {
        let (side, is_pixels) = (usual.width, self.codec.kind() == Kind::Pixels);
        let may_soften = is_pixels && self.settings.likeness != Some(0);
        let is_zoomed = || self.analysis.uneven_zoom().is_some_and(|zoom| zoom >= side as f64);
        if may_soften && (self.analysis.enlargement() >= side || is_zoomed()) {
            self.reasons.push("the sample's enlarged pixels are as large as a window".into());
            self.loosen(Fit::Soft);
            return Ok(true);
        } else if is_pixels && self.keep_sprites_whole(usual)? {
            return Ok(false);
        }
        let is_upright = self.keep_upright(usual);
        let Some(why_rigid) = self.why_rigid(usual, side)? else {
            self.span_pits(usual);
            let reason = self.why_draft(usual, is_upright)?;
            self.reasons.extend(reason.map(String::from));
            return Ok(reason.is_some());
        };
        self.reasons.insert(0, why_rigid);
        self.settings.symmetry.get_or_insert(Symmetry::NONE);
        // Shades meet in nearly every way, so small windows would rule out little but cost much.
        let is_shaded = may_soften && self.codec.len() > FEW_COLORS;
        if side > 2 && !is_shaded && self.why_rigid(usual, 2)?.is_none() {
            self.settings.pattern = Some(Size::new(2, 2));
        } else {
            self.loosen(if may_soften { Fit::Soft } else { Fit::Layers });
        }
        Ok(true)
    }

    /// Starts over with a draft alone if the sample has a period, since no window can keep one.
    /// Returns whether it did.
    fn keep_period(&mut self, given: &LearningSettings) -> bool {
        let is_allowed = self.codec.kind() == Kind::Pixels
            && self.intent.anchored.is_empty()
            && given.likeness != Some(0)
            && given.symmetry.is_none_or(|symmetry| symmetry == Symmetry::NONE);
        let Some([width, height]) = is_allowed.then(|| self.analysis.period()).flatten() else {
            return false;
        };
        self.settings = given.clone();
        self.reasons = vec![format!("the sample repeats every {width}x{height} pixels")];
        self.loosen(Fit::Soft);
        true
    }

    /// Shrinks the pattern until the model is quick to solve, and can fill a wide output. Returns
    /// whether the samples need a draft.
    fn adapt_to_layered_samples(&mut self, usual: &Learning) -> Result<bool> {
        let mut has_large_shapes = false;
        for side in (1..usual.width.max(usual.height).max(usual.depth)).rev() {
            let learning = self.learning()?;
            let shape = learning.shape();
            let reason = match self.survey(&learning)?.map(|survey| survey.variety) {
                Some(variety) if variety.dead >= MAX_DEAD => {
                    format!("most of the sample's {shape} windows are dead ends")
                }
                Some(variety) if variety.patterns <= MAX_LAYERED_PATTERNS => {
                    has_large_shapes |= variety.patterns >= MANY_PATTERNS;
                    break;
                }
                _ => {
                    has_large_shapes = true;
                    format!("the sample's {shape} windows hardly recur")
                }
            };
            self.reasons.push(reason);
            self.settings.pattern = Some(Size::new(usual.width.min(side), usual.height.min(side)));
            self.settings.pattern_depth = Some(usual.depth.min(side));
        }
        let needs_draft = has_large_shapes && self.analysis.shortest_side() >= MIN_SPLICED_SIDE;
        self.reasons
            .extend(needs_draft.then(|| "the sample's shapes are larger than a window".into()));
        Ok(needs_draft)
    }

    /// Stops samples from turning if they have a direction. Returns whether they have one.
    fn keep_upright(&mut self, usual: &Learning) -> bool {
        let (analysis, is_anchored) = (self.analysis, !self.intent.anchored.is_empty());
        if self.settings.symmetry.is_some() || usual.symmetry == Symmetry::NONE {
            return is_anchored;
        }
        if !is_anchored && analysis.is_side_view(usual) {
            // Without wrapping, the floor would fill all that lies below it.
            self.settings.periodic_input.get_or_insert(Axes::XY);
        } else if !is_anchored
            && (analysis.borders() < MIN_BORDERS
                || analysis.asymmetry(Pose::new(1, false), usual) < MAX_TURN_ASYMMETRY)
        {
            return false;
        }
        let limit = if is_anchored { MAX_ANCHORED_MIRROR_ASYMMETRY } else { MAX_MIRROR_ASYMMETRY };
        // Only pixels are mirrored, since a letter does not say what its mirror image would be.
        let mirrors = self.codec.kind() == Kind::Pixels
            && analysis.asymmetry(Pose::new(0, true), usual) < limit;
        let symmetry = if mirrors { Symmetry::MIRROR } else { Symmetry::NONE };
        self.settings.symmetry = Some(symmetry);
        if symmetry != usual.symmetry {
            let how = if usual.symmetry.turns() { "turned" } else { "mirrored" };
            self.reasons.push(format!("the sample looks different when {how}"));
        }
        true
    }

    /// Keeps sprites whole and as drawn, by the widest windows that still let them stand apart.
    /// Returns whether it did.
    fn keep_sprites_whole(&mut self, usual: &Learning) -> Result<bool> {
        let is_allowed =
            self.intent.anchored.is_empty() && self.settings.likeness.unwrap_or(0) == 0;
        let Some(background) = self.analysis.background().filter(|_| is_allowed) else {
            return Ok(false);
        };
        let patterns = self.survey_turned(usual, usual.width)?.map_or(usize::MAX, |it| it.patterns);
        let Some(edge) = self.analysis.longest_sprite_edge(background, patterns) else {
            return Ok(false);
        };
        let symmetry = self.settings.symmetry.unwrap_or(Symmetry::NONE);
        // A window should see one cell past each end of the edge.
        let widest = (edge + 2).clamp(*SPRITE_WINDOWS.start(), *SPRITE_WINDOWS.end());
        for side in (usual.width + 1..=widest.min(self.analysis.shortest_side())).rev() {
            let learning = Learning { width: side, height: side, symmetry, ..usual.clone() };
            if self.survey(&learning)?.is_some_and(|survey| survey.model.stands_on_one_ground()) {
                self.settings.pattern = Some(Size::new(side, side));
                self.settings.symmetry = Some(symmetry);
                self.reasons.push("the sample shows sprites, which should stay whole".into());
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Widens the windows of a map with `--ground`, so that no pit gets wider than the samples' own.
    fn span_pits(&mut self, usual: &Learning) {
        if self.codec.kind() == Kind::Pixels || !self.intent.anchored.contains(&Edge::Bottom) {
            return;
        }
        let x = usual.periodic.x || self.analysis.ends_meet();
        self.settings.periodic_input.get_or_insert(Axes { x, ..Axes::NONE });
        let width = self.analysis.widest_pit() + 1;
        let has_room = self.analysis.smallest().width >= MIN_WINDOWS_ACROSS * width;
        let turns = self.settings.symmetry.is_some_and(|symmetry| symmetry.turns());
        if (usual.width + 1..=MAX_PIT_WINDOW).contains(&width) && has_room && !turns {
            self.settings.pattern = Some(Size::new(width, usual.height));
        }
    }

    /// Returns why windows of this side can do little but repeat the samples, if that is so.
    fn why_rigid(&mut self, usual: &Learning, side: usize) -> Result<Option<String>> {
        let windows = format!("the sample's {side}x{side} windows");
        let Some(Variety { patterns, uniqueness, forced, .. }) = self.survey_turned(usual, side)?
        else {
            return Ok(Some(format!("{windows} hardly recur")));
        };
        let is_rigid = if self.codec.kind() == Kind::Tiles {
            // A window of hexagons must fit six others, so it is rigid before any side is forced.
            let is_hex = matches!(usual.tessellation, Tessellation::Hex(_));
            forced >= RIGID_FORCED
                || (uniqueness >= RARE_TILE_UNIQUENESS
                    && (is_hex || forced >= RIGID_FORCED_IF_RARE))
        } else {
            uniqueness >= RIGID_UNIQUENESS
                || (uniqueness >= RIGID_UNIQUENESS_OF_MANY && patterns >= MANY_PATTERNS)
        };
        if is_rigid {
            return Ok(Some(format!("{windows} fit together in few new ways")));
        }
        let learning = Learning { width: side, height: side, ..self.learning()? };
        let is_dead = self.survey(&learning)?.is_none_or(|survey| survey.variety.dead >= MAX_DEAD);
        Ok(is_dead.then(|| format!("most of {windows} are dead ends")))
    }

    /// Returns what the usual windows would get wrong without a draft, if anything.
    fn why_draft(&mut self, usual: &Learning, is_upright: bool) -> Result<Option<&'static str>> {
        let (kind, is_anchored) = (self.codec.kind(), !self.intent.anchored.is_empty());
        if kind == Kind::Pixels && (is_anchored || self.analysis.is_side_view(usual)) {
            return Ok(None);
        } else if kind != Kind::Pixels && is_upright {
            return Ok(Some("the map's gaps and steps are longer than a window"));
        }
        let learning = self.learning()?;
        let Some(Survey { model, variety }) = self.survey(&learning)? else { return Ok(None) };
        // Patterns that turn can follow each other in any order, so none crowds out the others.
        let outliers =
            if learning.symmetry.turns() { Vec::new() } else { model.outliers(Axes::XY) };
        // Lines that cross a whole picture are meant to, and a draft would leave them out.
        let counts = |outlier| kind != Kind::Pixels || outlier == Outlier::Biome;
        let outliers = Vec::from_iter(outliers.iter().map(|outlier| outlier.is_some_and(counts)));
        // Without a draft, even plain terrain comes out in streaks along a staggered grid's slants.
        let has_features = kind == Kind::Tiles || usual.tessellation.stagger().is_some();
        Ok(if model.share(&outliers) >= MAX_OUTLIERS {
            Some("part of the sample could crowd out the rest")
        } else if variety.patterns >= MANY_PATTERNS && variety.uniqueness >= LARGE_SHAPE_UNIQUENESS
        {
            Some("the sample's shapes are larger than a window")
        } else if self.analysis.has_fixed_length_shapes() {
            Some("the sample's shapes have a fixed length, which is more than a window")
        } else if has_features && self.analysis.cells() >= MIN_MAP_CELLS {
            Some("the map's features are larger than a window")
        } else {
            None
        })
    }
}
