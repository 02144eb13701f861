//! The parts of LDtk's JSON that we interpret, under the names of its schema.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Defs {
    /// From the top down.
    pub layers: Vec<LayerDef>,
    pub entities: Vec<EntityDef>,
    pub tilesets: Vec<TilesetDef>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub enum LayerType {
    IntGrid,
    Entities,
    Tiles,
    #[default]
    AutoLayer,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDef {
    pub uid: i64,
    pub identifier: String,
    pub r#type: LayerType,
    pub grid_size: u16,
    pub px_offset_x: i32,
    pub px_offset_y: i32,
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
    pub int_grid_values: Vec<IntValue>,
    pub int_grid_values_groups: Vec<IntGroup>,
    pub auto_rule_groups: Vec<RuleGroup>,
    pub auto_source_layer_def_uid: Option<i64>,
    pub auto_tiles_killed_by_other_layer_uid: Option<i64>,
    pub biome_field_uid: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct IntValue {
    pub value: u32,
    pub identifier: Option<String>,
    pub color: String,
    pub group_uid: i64,
}

#[derive(Deserialize)]
pub struct IntGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RuleGroup {
    pub uid: i64,
    pub active: bool,
    pub is_optional: bool,
    pub required_biome_values: Vec<String>,
    /// 0 asks for any of those values, and 1 for all.
    pub biome_requirement_mode: u8,
    pub rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    pub uid: i32,
    pub active: bool,
    pub size: u8,
    pub pattern: Vec<i32>,
    pub out_of_bounds_value: Option<u32>,
    pub tile_rects_ids: Vec<Vec<u16>>,
    /// What LDtk had for those before version 1.5.
    pub tile_ids: Option<Vec<u16>>,
    pub tile_mode: String,
    pub alpha: Option<f64>,
    pub chance: f64,
    pub break_on_match: bool,
    pub flip_x: bool,
    pub flip_y: bool,
    pub checker: String,
    pub x_modulo: u16,
    pub y_modulo: u16,
    pub x_offset: i16,
    pub y_offset: i16,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub tile_x_offset: i16,
    pub tile_y_offset: i16,
    pub tile_random_x_min: i16,
    pub tile_random_x_max: i16,
    pub tile_random_y_min: i16,
    pub tile_random_y_max: i16,
    pub perlin_active: bool,
    pub perlin_seed: f64,
    pub perlin_scale: f64,
    pub perlin_octaves: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EntityDef {
    pub uid: i64,
    pub identifier: String,
    pub resizable_x: bool,
    pub resizable_y: bool,
    /// 0 for no limit.
    pub max_count: usize,
    pub limit_scope: String,
    pub export_to_toc: bool,
    pub field_defs: Vec<FieldDef>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FieldDef {
    pub identifier: String,
    pub export_to_toc: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TilesetDef {
    pub uid: i64,
    /// `None` for the icons that are built into LDtk.
    pub rel_path: Option<String>,
    #[serde(rename = "__cWid")]
    pub columns: u16,
    pub tile_grid_size: u16,
    pub spacing: u16,
    pub padding: u16,
    pub enum_tags: Vec<EnumTag>,
    pub cached_pixel_data: Option<PixelData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PixelData {
    /// A `1` or a `0` for each tile.
    pub opaque_tiles: String,
}

impl TilesetDef {
    /// A tile's column and row in the atlas.
    pub fn place(&self, id: u32) -> [i64; 2] {
        let columns = u32::from(self.columns.max(1));
        [id % columns, id / columns].map(i64::from)
    }

    /// A tile's top left pixel in the atlas.
    pub fn source(&self, id: u32) -> [i64; 2] {
        let pitch = i64::from(self.tile_grid_size) + i64::from(self.spacing);
        self.place(id).map(|index| i64::from(self.padding) + index * pitch)
    }
}

/// A tile of a tile layer or an auto-layer.
#[derive(Clone, Deserialize, Serialize)]
pub struct Tile {
    pub px: [i64; 2],
    pub src: [i64; 2],
    /// Bit 0 flips it left to right, and bit 1 top to bottom.
    pub f: u8,
    pub t: u32,
    /// The index of its cell. An auto-layer tile has the uid of its rule before that.
    pub d: Vec<i64>,
    #[serde(default = "opaque")]
    pub a: serde_json::Number,
}

pub fn opaque() -> serde_json::Number {
    1.into()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__cWid")]
    pub columns: u16,
    #[serde(rename = "__cHei")]
    pub rows: u16,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: i64,
    pub seed: i32,
    pub optional_rules: Vec<i64>,
    pub int_grid_csv: Vec<u32>,
    pub grid_tiles: Vec<Tile>,
    pub auto_layer_tiles: Vec<Tile>,
}
