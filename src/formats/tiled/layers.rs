//! A map's tile layers: finding them in their groups, and reading their cells.

use anyhow::{Result, bail};

use super::cells::{CellData, MAX_TILES};
use super::document::Element;
use super::gid;
use super::tileset::MAX_OFFSET;
use crate::formats::codec::Role;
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

/// The layers of one map, sorted by what becomes of them.
#[derive(Default)]
pub struct Layers<'a> {
    /// The tile layers to learn, from the bottom up.
    pub chosen: Vec<(&'a Element, LayerStyle)>,
    /// The names of all tile layers and groups.
    pub names: Vec<&'a str>,
    /// Object and image layers.
    pub others: Vec<&'a Element>,
    /// The map with only its properties and the chosen layers, still in their groups but empty.
    pub outline: Element,
}

impl<'a> Layers<'a> {
    /// `wanted` names tile layers or groups; if it is empty, all are chosen.
    pub fn find(map: &'a Element, wanted: &[String]) -> Result<Self> {
        let mut layers = Self::default();
        layers.outline = layers.walk(map, LayerStyle::PLAIN, wanted.is_empty(), wanted)?;
        if layers.chosen.len() > MAX_LAYERS {
            return Err(map.error(format!(
                "the map has {} tile layers, over the limit of {MAX_LAYERS}; pick some with --layer",
                layers.chosen.len()
            )));
        }
        Ok(layers)
    }

    fn walk(
        &mut self,
        parent: &'a Element,
        style: LayerStyle,
        all: bool,
        wanted: &[String],
    ) -> Result<Element> {
        let mut outline = parent.without_contents();
        for child in &parent.children {
            let is_chosen = all || wanted.iter().any(|name| name == child.label());
            match child.name.as_str() {
                "layer" => {
                    self.names.push(child.label());
                    if is_chosen {
                        self.chosen.push((child, style.inside(child)?));
                        outline.children.push(child.without_contents());
                    }
                }
                "group" => {
                    self.names.push(child.label());
                    let before = self.chosen.len();
                    let group = self.walk(child, style.inside(child)?, is_chosen, wanted)?;
                    if self.chosen.len() > before {
                        outline.children.push(group);
                    }
                }
                "objectgroup" | "imagelayer" => self.others.push(child),
                _ => {}
            }
        }
        Ok(outline)
    }

    /// One grid for each chosen layer, all of one size, with each tile passed through `renumber`.
    /// An infinite map is cropped to what is drawn, but a template keeps its cell 0,0. Also gives
    /// the map coordinates of the grids' first cell.
    pub fn read(
        &self,
        map: &Element,
        role: Role,
        renumber: impl Fn(u32) -> Result<Option<u32>>,
    ) -> Result<(Vec<Grid>, (i64, i64))> {
        let limit = role.max_cells();
        let blocks = (self.chosen.iter())
            .map(|(layer, _)| CellData::all(layer, map))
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
        Ok((grids, (bounds.left, bounds.top)))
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

fn check_total(map: &Element, tiles: u64) -> Result<()> {
    if tiles > MAX_TILES {
        return Err(map.error(format!(
            "the layers have {tiles} cells together, over the limit of {MAX_TILES}; use a smaller map"
        )));
    }
    Ok(())
}
