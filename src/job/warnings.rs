//! Warns of samples that will give poor outputs, and says what to change.

use serde::Serialize;

use super::analysis::{FEW_COLORS, share};
use super::diagnostic::Diagnostic;
use super::input::samples::Samples;
use super::remedy::{Edits, Remedy};
use super::steering::regrow::Region;
use super::values;
use crate::formats::values::Kind;
use crate::learning::Learning;
use crate::model::{Fit, Model};

/// With this share of distinct windows, they fit together in hardly any new way.
const COPYING_UNIQUENESS: f64 = 0.8;
/// An output looks flat if it can use no more than this share of the samples' values.
const FLAT_SHARE: f64 = 0.5;
/// A map repeats its tiles. If this share of them are different, the picture is an atlas.
const ATLAS_UNIQUENESS: f64 = 0.9;
/// Fewer tiles than this may all differ by chance.
const MIN_ATLAS_TILES: usize = 8;

/// The eye sees bands if one side is brighter than another by this share.
const MAX_UNEVENNESS: f32 = 0.15;

pub struct Finding {
    pub defect: Defect,
    /// The cause, and after a semicolon the remedy.
    pub message: String,
    /// What the message recommends.
    pub edits: Option<Edits>,
}

impl Finding {
    pub fn to_warning(&self) -> Diagnostic {
        let remedy = self.edits.clone().map(|edits| Remedy::new(edits.to_string(), edits));
        remedy.into_iter().fold(Diagnostic::warning(&self.message), Diagnostic::with_remedy)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Defect {
    Enlarged,
    Noisy,
    #[serde(rename = "too_rigid")]
    Rigid,
    SideView,
    Screenshot,
    Atlas,
    Gaps,
    UnevenLight,
    MapsOfMaterial,
}

pub fn find(samples: &Samples, model: &Model) -> Vec<Finding> {
    if samples.analysis.has_levels() {
        return Vec::from_iter(rigid(samples, model));
    }
    let misread = enlarged(samples).or_else(|| zoomed(samples)).or_else(|| screenshot(samples));
    let unfit = atlas(samples).or_else(|| rigid(samples, model));
    [
        misread,
        unfit,
        side_view(samples),
        gaps(samples),
        uneven_light(samples),
        maps_of_material(samples),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The finding that would best explain a failed run.
pub fn likely_cause(findings: &[Finding]) -> Option<String> {
    let explains = |defect| matches!(defect, Defect::Noisy | Defect::Rigid | Defect::Atlas);
    findings.iter().find(|finding| explains(finding.defect)).map(|finding| finding.message.clone())
}

/// What the values are called, in the plural.
pub fn nouns(kind: Kind) -> &'static str {
    match kind {
        Kind::Pixels => "colours",
        Kind::Characters => "characters",
        Kind::Tiles => "tiles",
    }
}

fn enlarged(samples: &Samples) -> Option<Finding> {
    if samples.codec.kind() != Kind::Pixels {
        return None;
    }
    let factor = samples.analysis.enlargement();
    let shortest = samples.analysis.shortest_side() / factor;
    let pattern = samples.method.learning.width.max(samples.method.learning.height);
    (factor > 1 && shortest >= pattern).then(|| {
        let total = factor * samples.given.cleaning.downscale.map_or(1, usize::from);
        Finding {
            defect: Defect::Enlarged,
            message: format!(
                "the sample is enlarged {factor} times, and the output will not keep its large pixels whole; use --downscale {total}, and --scale {total} for an output as large"
            ),
            edits: Some(Edits::default().set("downscale", total)),
        }
    })
}

fn zoomed(samples: &Samples) -> Option<Finding> {
    let zoom = (samples.codec.kind() == Kind::Pixels).then(|| samples.analysis.uneven_zoom())??;
    Some(Finding {
        defect: Defect::Enlarged,
        message: format!(
            "the sample looks like a screenshot at an uneven zoom of about {zoom:.1}, so its shapes never recur exactly and will come out in streaks; export the picture at its own size"
        ),
        edits: None,
    })
}

fn gaps(samples: &Samples) -> Option<Finding> {
    let (analysis, codec) = (&samples.analysis, samples.codec.as_ref());
    let blank =
        analysis.counts().iter().map(|&(value, _)| value).find(|&value| codec.is_free(value))?;
    let is_texture = codec.kind() == Kind::Pixels && samples.method.fit == Fit::Soft;
    let what = match samples.part {
        None if is_texture && analysis.has_erased_holes(blank) => "holes",
        None if analysis.are_separate_examples(blank) => "gaps between its examples",
        _ => return None,
    };
    let name = Some(codec.name(blank)).filter(|name| !name.is_empty()).unwrap_or("0".into());
    Some(Finding {
        defect: Defect::Gaps,
        message: format!(
            "the sample has {what}, and so will the output; use {} to leave them out",
            values::flag("ignore", &name)
        ),
        edits: Some(Edits::default().set("ignore", name)),
    })
}

/// A tile that is brighter on one side shows as bands when it is repeated, however good its seams.
fn uneven_light(samples: &Samples) -> Option<Finding> {
    let is_asked = samples.part.as_ref().is_some_and(|part| part.region == Region::Edges);
    let unevenness =
        (is_asked && samples.method.fit == Fit::Soft).then(|| samples.analysis.unevenness())??;
    (unevenness > MAX_UNEVENNESS).then(|| Finding {
        defect: Defect::UnevenLight,
        message: "the sample is unevenly lit, which will show as bands when the output is repeated; use --even-light".into(),
        edits: Some(Edits::default().set("even-light", true)),
    })
}

fn maps_of_material(samples: &Samples) -> Option<Finding> {
    (samples.method.fit == Fit::Soft && samples.analysis.are_maps_of_material()).then(|| Finding {
        defect: Defect::MapsOfMaterial,
        message: "the samples look like the maps of one material, and will be mixed into one picture; give the colour as the sample, and each other map as --with IN=OUT".into(),
        edits: None,
    })
}

fn side_view(samples: &Samples) -> Option<Finding> {
    let is_open = samples.given.pattern.is_none() && samples.intent.anchored.is_empty();
    (is_open && samples.analysis.is_side_view(&samples.method.learning)).then(|| Finding {
        defect: Defect::SideView,
        message: "the sample looks like a side view, and its floor may come out at any height; use --ground to keep it at the bottom".into(),
        edits: Some(Edits::default().set("ground", true)),
    })
}

/// `auto` never picks windows that only copy the sample, but dead ends can occur at any size.
fn rigid(samples: &Samples, model: &Model) -> Option<Finding> {
    let (variety, nouns) = (samples.analysis.variety(model), nouns(samples.codec.kind()));
    let mut defect = Defect::Rigid;
    let cause = if variety.dead > 0.0
        && let Some(cause) = dead_ends(samples, model, nouns)
    {
        cause
    } else if variety.uniqueness >= COPYING_UNIQUENESS
        && !samples.analysis.are_rows()
        && samples.given.pattern.is_some()
    {
        if samples.codec.kind() == Kind::Pixels && samples.codec.len() > FEW_COLORS {
            defect = Defect::Noisy;
        }
        let percent = variety.uniqueness * 100.0;
        format!(
            "{percent:.0}% of its windows are unique, so the output can do little but repeat it"
        )
    } else {
        return None;
    };
    let more = format!(
        "draw more sample, in which the same {nouns} meet again and shapes end inside the edges"
    );
    let Learning { width, height, .. } = samples.method.learning;
    let can_choose = samples.given.pattern.is_some()
        && !samples.intent.is_classic
        && !samples.analysis.are_rows();
    let (remedy, edits) = match can_choose && width * height > 1 {
        true => (
            "leave out -n to have looser rules chosen".to_owned(),
            Some(Edits::default().set("n", "auto")),
        ),
        false => (more, None),
    };
    let flag = samples.method.pattern_flag();
    Some(Finding {
        defect,
        message: format!("the sample is too rigid for {flag}: {cause}; {remedy}"),
        edits,
    })
}

fn dead_ends(samples: &Samples, model: &Model, nouns: &str) -> Option<String> {
    let values = samples.analysis.counts().len();
    match values - samples.analysis.dead_ends(model).stranded.len() {
        0 => Some("its patterns run into dead ends, so no large output exists".into()),
        usable if share(usable, values) <= FLAT_SHARE => Some(format!(
            "away from the edges an output shows only {usable} of its {values} {nouns}, and comes out flat"
        )),
        _ => None,
    }
}

fn screenshot(samples: &Samples) -> Option<Finding> {
    if samples.codec.kind() != Kind::Pixels || samples.given.pattern.is_some() {
        return None;
    }
    let side = samples.analysis.tile_side()?;
    Some(Finding {
        defect: Defect::Screenshot,
        message: format!(
            "the sample looks like a map of {side}x{side} tiles, which will come out in scraps; use --tile-size {side} to keep them whole"
        ),
        edits: Some(Edits::default().set("tile-size", side)),
    })
}

fn atlas(samples: &Samples) -> Option<Finding> {
    let tile = samples.given.tile_size?;
    let drawn =
        samples.analysis.counts().iter().filter(|(value, _)| !samples.codec.is_free(*value));
    let (tiles, count) = (drawn.clone().count(), drawn.map(|&(_, count)| count).sum());
    (count >= MIN_ATLAS_TILES && share(tiles, count) >= ATLAS_UNIQUENESS).then(|| Finding {
        defect: Defect::Atlas,
        message: format!(
            "the sample looks like an atlas, since {tiles} of its {count} tiles of {tile} differ, so it does not show which tiles go together; draw a small map with the tiles, or give their Tiled tile set to `wavetile tiles`"
        ),
        edits: None,
    })
}
