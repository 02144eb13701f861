//! What a tile set declares.

use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};
use serde_json::{Map, json};

use super::graph::{self, GraphReport};
use crate::formats::codec::Codec;
use crate::formats::tile_sets::TileLegend;
use crate::tileset::{Face, TileSet};

/// The report compares every variant with every other, so its cost is quadratic.
const MAX_VARIANTS: usize = 4096;

#[derive(Serialize)]
pub struct TileSetReport<'a> {
    status: &'static str,
    kind: &'static str,
    grid: String,
    depth: usize,
    #[serde(serialize_with = "list_variants")]
    variants: Variants<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<GraphReport>,
    warnings: Vec<String>,
}

struct Variants<'a> {
    set: &'a TileSet,
    /// On a graph, the pairs of faces that its edges join.
    face_pairs: Option<Vec<[u8; 2]>>,
}

impl<'a> TileSetReport<'a> {
    pub fn new(legend: &'a TileLegend) -> Result<Self> {
        let (set, count) = (&*legend.set, legend.set.variant_count());
        ensure!(
            count <= MAX_VARIANTS,
            "the set has {count} variants, and inspect lists at most {MAX_VARIANTS}; inspect a part of it, or let `wavetile tiles` print its warnings"
        );
        let mut warnings = [legend.warnings(), set.warnings(set.depth())].concat();
        let file = legend.graph.as_deref();
        let face_pairs = file.map(|file| file.graph.face_pairs());
        let pairs = face_pairs.as_ref().map_or(0, Vec::len);
        ensure!(
            pairs * count <= 6 * MAX_VARIANTS,
            "{count} variants across {pairs} pairs of faces are too many to list; inspect a part of the graph"
        );
        warnings.extend(file.into_iter().flat_map(|file| graph::warnings(file, set)));
        Ok(Self {
            status: "ok",
            kind: "tile_set",
            grid: file.map_or_else(|| set.tessellation().to_string(), |_| "graph".into()),
            depth: set.depth(),
            variants: Variants { set, face_pairs },
            graph: file.map(GraphReport::new),
            warnings,
        })
    }

    pub fn to_text(&self, set: &TileSet) -> String {
        let warnings = &self.warnings;
        let tiles = set.all_values().filter(|&value| set.variant(value) == 0).count();
        let mut summary = format!("{tiles} tiles in {} variants", set.variant_count());
        if set.depth() > 1 {
            summary += &format!(", on {} levels", set.depth());
        }
        match &self.graph {
            Some(graph) => summary += &format!(", for {graph}"),
            None if set.tessellation().stagger().is_some() => {
                summary += &format!(", for {}", self.grid)
            }
            None => {}
        }
        let mut lines = vec![summary];
        for value in set.all_values() {
            let mut facts = vec![format!("weight {}", set.weight(value))];
            facts.extend(set.kind(value).map(|kind| format!("type {kind}")));
            facts.extend(set.levels(value).map(|levels| format!("levels {levels:?}")));
            lines.push(format!("\n{value}: {} ({})", set.name(value), facts.join(", ")));
            for (face, partners) in self.variants.partners(value) {
                lines.push(format!("  {face}  {}", summarise(set, &partners)));
            }
        }
        lines.extend((!warnings.is_empty()).then(String::new));
        lines.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
        lines.join("\n")
    }
}

/// Serializes one variant at a time, since all together can name millions of partners.
fn list_variants<S: Serializer>(variants: &Variants, serializer: S) -> Result<S::Ok, S::Error> {
    let set = variants.set;
    let names = |values: Vec<u32>| values.into_iter().map(|value| set.name(value)).collect();
    serializer.collect_seq(set.all_values().map(|value| {
        let fits = variants.partners(value).into_iter().map(|(face, values)| (face, names(values)));
        json!({
            "name": set.name(value),
            "id": set.id(value),
            "variant": set.variant(value),
            "type": set.kind(value),
            "weight": set.weight(value),
            "levels": set.levels(value),
            "fits": Map::from_iter(fits),
        })
    }))
}

impl Variants<'_> {
    /// Each face that has rules, with the variants that fit there on some level. On a graph, each
    /// pair of faces that an edge joins.
    fn partners(&self, value: u32) -> Vec<(String, Vec<u32>)> {
        let set = self.set;
        if let Some(pairs) = &self.face_pairs {
            let across = |pair: &[u8; 2]| {
                let fits = |&other: &u32| set.fits_across(value, pair.map(usize::from), other);
                (graph::spell_pair(set, *pair), set.all_values().filter(fits).collect())
            };
            return pairs.iter().map(across).collect();
        }
        let faces = set.grid_faces().iter().filter(|face| set.is_layered() || !face.is_vertical());
        let against = |&face: &Face| {
            let fits =
                |&other: &u32| set.fits(value, face, other) && levels_meet(set, value, face, other);
            (face.to_string(), set.all_values().filter(fits).collect())
        };
        faces.map(against).collect()
    }
}

fn levels_meet(set: &TileSet, value: u32, face: Face, other: u32) -> bool {
    let (Some(near), Some(far)) = (set.levels(value), set.levels(other)) else {
        return true;
    };
    let step = isize::from(face == Face::Up) - isize::from(face == Face::Down);
    (near.iter().filter_map(|z| z.checked_add_signed(step))).any(|z| far.contains(&z))
}

/// Names a tile once: `road` for all its variants, or `road 0 2` for some.
fn summarise(set: &TileSet, values: &[u32]) -> String {
    if values.is_empty() {
        return "nothing".to_owned();
    }
    let tiles = values.chunk_by(|&a, &b| set.tile_index(a) == set.tile_index(b));
    let names = tiles.map(|variants| {
        let mut name = set.id(variants[0]).to_owned();
        if variants.len() < set.values(&name).len() {
            name.extend(variants.iter().map(|&value| format!(" {}", set.variant(value))));
        }
        name
    });
    names.collect::<Vec<_>>().join(", ")
}
