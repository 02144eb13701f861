//! A map's layers: finding them in their groups, and reading the cells of tile layers.

use ahash::{AHashMap, AHashSet};
use anyhow::{Result, bail};

use super::cells::{CellData, MAX_TILES};
use super::document::Element;
use super::gid;
use super::tileset::MAX_OFFSET;
use crate::formats::codec::Role;
use crate::formats::layered::LayerPath;
use crate::{Grid, Position, Size};

/// Tile layers read together. A tile set's output has one for each level.
const MAX_LAYERS: usize = crate::limits::MAX_DEPTH;

/// How a layer is drawn, with what it inherits from its groups.
#[derive(Clone, Copy)]
pub struct LayerStyle {
    pub visible: bool,
    pub opacity: f64,
    pub offset: (f64, f64),
    /// A further offset in cells, which Tiled reads but no longer writes.
    pub position: (i32, i32),
    /// Factors for red, green, blue and alpha.
    pub tint: [f64; 4],
    /// Whether it has a blend mode other than `normal`.
    pub has_blend_mode: bool,
}

impl LayerStyle {
    const PLAIN: Self = Self {
        visible: true,
        opacity: 1.0,
        offset: (0.0, 0.0),
        position: (0, 0),
        tint: [1.0; 4],
        has_blend_mode: false,
    };

    fn inside(self, layer: &Element) -> Result<Self> {
        let tint = layer.color("tintcolor")?.unwrap_or([u8::MAX; 4]);
        let offset = |outer: f64, key| -> Result<f64> {
            let offset = outer + layer.number_or(key, 0.0)?;
            if offset.abs() <= MAX_OFFSET {
                return Ok(offset);
            }
            Err(layer.error(format!(
                "an {key} of {offset} is past the limit of {MAX_OFFSET} pixels; reduce it"
            )))
        };
        let position = |key| layer.number_or(key, 0_i16).map(i32::from);
        Ok(Self {
            position: if layer.name == "layer" { (position("x")?, position("y")?) } else { (0, 0) },
            has_blend_mode: self.has_blend_mode
                || layer.get("mode").is_some_and(|mode| mode != "normal"),
            visible: self.visible && layer.flag("visible", true),
            opacity: self.opacity * layer.number_or("opacity", 1.0_f64)?.clamp(0.0, 1.0),
            offset: (offset(self.offset.0, "offsetx")?, offset(self.offset.1, "offsety")?),
            tint: std::array::from_fn(|channel| {
                self.tint[channel] * f64::from(tint[channel]) / 255.0
            }),
        })
    }
}

pub struct Layer<'a> {
    pub element: &'a Element,
    pub path: LayerPath,
    pub style: LayerStyle,
    /// How many of the chosen tile and object layers lie below it.
    pub height: usize,
}

/// The chosen layers of one map, from the bottom up.
#[derive(Default)]
pub struct Layers<'a> {
    pub tiles: Vec<Layer<'a>>,
    pub objects: Vec<Layer<'a>>,
}

/// The layers of a map that are no groups, from the bottom up.
pub fn leaves(parent: &mut Element) -> Vec<&mut Element> {
    let below = parent.children.iter_mut().flat_map(|child| match child.name.as_str() {
        "group" => leaves(child),
        _ => Vec::from_iter(is_layer(child).then_some(child)),
    });
    below.collect()
}

fn is_layer(element: &Element) -> bool {
    matches!(element.name.as_str(), "layer" | "objectgroup" | "imagelayer" | "group")
}

/// Gives every layer but the groups its path.
pub fn name_all(map: &mut Element) {
    fn visit(
        parent: &mut Element,
        outer: &[String],
        seen: &mut AHashMap<(String, Vec<String>), usize>,
    ) {
        for child in parent.children.iter_mut().filter(|child| is_layer(child)) {
            let names = [outer, &[child.label().to_owned()]].concat();
            visit(child, &names, seen);
            let count = seen.entry((child.name.clone(), names.clone())).or_default();
            child.path = (child.name != "group").then_some(LayerPath { names, repeat: *count });
            *count += 1;
        }
    }
    visit(map, &[], &mut AHashMap::new());
}

/// A map or group with only its properties and its chosen layers, without cells and objects.
pub fn outline(parent: &Element) -> Element {
    let mut kept = parent.without_contents();
    let inner = parent.children.iter().filter_map(|child| match child.name.as_str() {
        "group" => Some(outline(child)).filter(|group| group.children.iter().any(is_layer)),
        "image" => Some(child.clone()),
        _ => child.path.as_ref().map(|_| outline(child)),
    });
    kept.children.extend(inner);
    kept
}

/// One more than the highest id of these elements.
pub fn next_id<'a>(elements: impl Iterator<Item = &'a Element>) -> u64 {
    elements.filter_map(|it| it.number::<u32>("id").ok()).max().map_or(1, |id| u64::from(id) + 1)
}

/// Adds to `map` the needed layers of `other` that it lacks, in the same groups and order.
pub fn graft(map: &mut Element, other: &Element, is_needed: &dyn Fn(&Element) -> bool) {
    fn all(parent: &Element) -> Vec<&Element> {
        parent
            .children
            .iter()
            .filter(|it| is_layer(it))
            .flat_map(|it| [vec![it], all(it)].concat())
            .collect()
    }
    fn visit(
        parent: &mut Element,
        other: &Element,
        is_new: &dyn Fn(&Element) -> bool,
        id: &mut u64,
    ) {
        let mut at = parent.children.iter().position(is_layer).unwrap_or(parent.children.len());
        for layer in other.children.iter().filter(|child| is_layer(child)) {
            let is_same = |own: &Element| {
                (&own.name, &own.path) == (&layer.name, &layer.path)
                    && (own.path.is_some() || own.label() == layer.label())
            };
            if let Some(index) = parent.children.iter().position(is_same) {
                at = index;
            } else if is_new(layer) || all(layer).into_iter().any(is_new) {
                parent.children.insert(at, layer.without_contents().with("id", *id));
                *id += 1;
            } else {
                continue;
            }
            visit(&mut parent.children[at], layer, is_new, id);
            at += 1;
        }
    }
    let key = |layer: &Element| (layer.name.clone(), layer.path.clone());
    let known = AHashSet::from_iter(all(map).into_iter().map(key));
    let first =
        next_id(all(map).into_iter()).max(map.number_or("nextlayerid", 1_u32).unwrap_or(1).into());
    let mut id = first;
    visit(map, other, &|layer| is_needed(layer) && !known.contains(&key(layer)), &mut id);
    if id > first {
        map.set("nextlayerid", id);
    }
}

impl<'a> Layers<'a> {
    /// Finds the layers that have a path.
    pub fn of(map: &'a Element) -> Result<Self> {
        let mut layers = Self::default();
        layers.walk(map, LayerStyle::PLAIN)?;
        for (kind, count) in [("tile", layers.tiles.len()), ("object", layers.objects.len())] {
            if count > MAX_LAYERS {
                return Err(map.error(format!(
                    "the map has {count} {kind} layers, over the limit of {MAX_LAYERS}; pick some with --layer"
                )));
            }
        }
        Ok(layers)
    }

    fn walk(&mut self, parent: &'a Element, outer: LayerStyle) -> Result<()> {
        for element in &parent.children {
            let height = self.tiles.len() + self.objects.len();
            let layer = |path: &LayerPath| {
                outer.inside(element).map(|style| Layer {
                    element,
                    path: path.clone(),
                    style,
                    height,
                })
            };
            match (element.name.as_str(), &element.path) {
                ("group", _) => self.walk(element, outer.inside(element)?)?,
                ("layer", Some(path)) => self.tiles.push(layer(path)?),
                ("objectgroup", Some(path)) => self.objects.push(layer(path)?),
                _ => {}
            }
        }
        Ok(())
    }

    /// One grid for each tile layer, all of one size, with each tile passed through `renumber`.
    /// An infinite map is cropped to what is drawn, but a template keeps its cell 0,0. Also gives
    /// the map coordinates of the grids' first cell.
    pub fn read(
        &self,
        map: &Element,
        role: Role,
        renumber: impl Fn(u32) -> Result<Option<u32>>,
    ) -> Result<(Vec<Grid>, [i64; 2])> {
        let limit = role.max_cells();
        let blocks = (self.tiles.iter())
            .map(|layer| CellData::all(layer.element, map))
            .collect::<Result<Vec<_>>>()?;
        let declared = blocks.iter().flatten().map(CellData::area).fold(0, u64::saturating_add);
        check_total(map, declared)?;
        let crop = map.flag("infinite", false);
        for block in blocks.iter().flatten().filter(|_| !crop) {
            check_area(map, Size::new(block.width, block.height), limit)?;
        }

        let mut decoded = Vec::new();
        let mut bounds = Bounds::NOTHING;
        for (layer, blocks) in blocks.iter().enumerate() {
            for block in blocks {
                let mut cells = block.decode()?;
                for (index, cell) in cells.iter_mut().enumerate() {
                    let (x, y) = block.position(index);
                    *cell = renumber(*cell)?.ok_or_else(|| {
                        block.error(format!(
                            "has tile number {} at cell {x},{y}, which none of the map's tile sets has; erase it or add its tile set",
                            *cell & gid::INDEX
                        ))
                    })?;
                    if !crop || *cell != gid::EMPTY {
                        bounds.include(x, y);
                    }
                }
                decoded.push((layer, block, cells));
            }
        }

        if role == Role::Template {
            (bounds.left, bounds.top) = (bounds.left.min(0), bounds.top.min(0));
        }
        let size = bounds.size(map, blocks.len())?;
        check_area(map, size, limit)?;
        let mut grids = vec![Grid::from_fn(size, |_| gid::EMPTY); blocks.len()];
        for (layer, block, cells) in decoded {
            for (index, cell) in
                cells.into_iter().enumerate().filter(|&(_, cell)| cell != gid::EMPTY)
            {
                let (x, y) = block.position(index);
                grids[layer]
                    [Position::new((x - bounds.left) as usize, (y - bounds.top) as usize)] = cell;
            }
        }
        Ok((grids, [bounds.left, bounds.top]))
    }
}

/// The outermost cells, inclusive.
struct Bounds {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

impl Bounds {
    const NOTHING: Self = Self { left: i64::MAX, top: i64::MAX, right: i64::MIN, bottom: i64::MIN };

    fn include(&mut self, x: i64, y: i64) {
        (self.left, self.right) = (self.left.min(x), self.right.max(x));
        (self.top, self.bottom) = (self.top.min(y), self.bottom.max(y));
    }

    fn size(&self, map: &Element, layers: usize) -> Result<Size> {
        let Self { left, top, right, bottom } = *self;
        if left > right {
            bail!("{}: the map is empty; draw some tiles in it", map.place);
        }
        let (width, height) = (right.abs_diff(left) + 1, bottom.abs_diff(top) + 1);
        if width.saturating_mul(height).saturating_mul(layers as u64) > MAX_TILES {
            return Err(map.error(format!(
                "the tiles spread from {left},{top} to {right},{bottom}, over the limit of {MAX_TILES} cells in all layers; erase the stray ones"
            )));
        }
        Ok(Size::new(width as usize, height as usize))
    }
}

fn check_area(map: &Element, size: Size, limit: usize) -> Result<()> {
    if size.cells() > limit {
        return Err(
            map.error(format!("the map is {size}, over the limit of {limit} cells; crop it"))
        );
    }
    Ok(())
}

pub fn check_total(map: &Element, tiles: u64) -> Result<()> {
    if tiles > MAX_TILES {
        return Err(map.error(format!(
            "the layers have {tiles} cells together, over the limit of {MAX_TILES}; use a smaller map"
        )));
    }
    Ok(())
}
