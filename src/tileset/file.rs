//! The keys of JSON and TOML tile set files. Their doc comments are the help in the JSON Schema.

// The art keys are read only by `formats`.
#![cfg_attr(not(feature = "job"), expect(dead_code))]

use std::collections::BTreeMap;
use std::fmt;

#[cfg(feature = "cli")]
use schemars::JsonSchema;
use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::faces::GridShape;
use super::{Face, Tile, TileSet, TileSetBuilder};

/// The format version of tile sets, job files and graphs.
pub const VERSION: u64 = 1;

/// The key `version` of such a file. Any other number than [`VERSION`] is refused.
#[derive(Default, Deserialize)]
#[serde(try_from = "u64")]
pub struct Version;

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        (version == VERSION).then_some(Self).ok_or(format!(
            "the file has format version {version}, but this wavetile reads version {VERSION}; upgrade wavetile"
        ))
    }
}

impl<'de> Deserialize<'de> for TileSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TileSetBuilder::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

/// Reads a file's rules, to which code can then add.
impl<'de> Deserialize<'de> for TileSetBuilder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rules = SetEntry::deserialize(deserializer)?.rules();
        rules.map_err(|(_, problem)| de::Error::custom(problem))
    }
}

/// The JSON Schema of tile set files.
#[cfg(feature = "cli")]
pub fn schema() -> String {
    let settings = schemars::generate::SchemaSettings::draft07();
    let generator = settings.with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<SetEntry>().to_value();
    // The derived schema leaves out serde's aliases.
    let tile = &mut schema["properties"]["tiles"]["items"]["properties"];
    (tile["neighbours"], tile["colour"]) = (tile["neighbors"].clone(), tile["color"].clone());
    format!("{schema:#}")
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema), schemars(title = "A wavetile tile set"))]
#[serde(deny_unknown_fields, expecting = "a tile set with a list of \"tiles\"")]
pub struct SetEntry {
    #[serde(default, rename = "version")]
    #[cfg_attr(feature = "cli", schemars(with = "u64", extend("const" = VERSION), skip_serializing))]
    _version: Version,
    /// What the tiles fill
    grid: Option<GridName>,
    /// The shifted lines of hexagons
    stagger: Option<StaggerIndex>,
    /// On a graph, the faces that a tile turns through, clockwise
    faces: Option<Vec<String>>,
    pub tiles: Vec<TileEntry>,
    /// Pairs of sockets that fit, both ways round
    #[serde(default)]
    connections: Vec<Pair>,
    /// Pairs of sockets that are each other's mirror image
    #[serde(default)]
    mirrors: Vec<Pair>,
    /// Up and down sockets that turn with their tile
    #[serde(default)]
    directional: Vec<String>,
    #[serde(rename = "comment")]
    _comment: Option<Scalar>,
    #[serde(rename = "$schema")]
    _schema: Option<Scalar>,
    /// A cell in pixels
    pub tile_size: Option<TileSize>,
    /// A hexagon's two upright or level sides, in pixels
    pub side_length: Option<u32>,
    /// The picture that tiles cut their images from
    pub atlas: Option<String>,
}

impl SetEntry {
    /// The rules of the set, or else the wrong key and what is wrong with it.
    pub fn rules(&self) -> Result<TileSetBuilder, (&'static str, &'static str)> {
        let pairs = |pairs: &[Pair]| pairs.iter().map(|pair| pair.0.clone()).collect();
        let shape = match (self.grid, self.stagger, &self.faces) {
            (Some(GridName::Hex), stagger, None) => {
                GridShape::Hex { is_even: stagger == Some(StaggerIndex::Even) }
            }
            (_, None, None) => GridShape::Square,
            (None | Some(GridName::Graph), None, Some(faces)) => GridShape::Ring(faces.clone()),
            (_, _, Some(_)) => {
                Err(("faces", "faces is for a graph's tiles; remove it, or grid and stagger"))?
            }
            _ => Err(("stagger", "stagger is for hexagons; add \"grid\": \"hex\", or remove it"))?,
        };
        Ok(TileSetBuilder {
            tiles: self.tiles.iter().map(|tile| tile.rules(shape.sides())).collect(),
            shape,
            is_for_graph: self.grid == Some(GridName::Graph),
            connections: pairs(&self.connections),
            mirrors: pairs(&self.mirrors),
            directional: self.directional.clone(),
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(untagged, expecting = "tile_size must be a number of pixels, or [width, height]")]
pub enum TileSize {
    Square(u32),
    Oblong([u32; 2]),
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(
    untagged,
    expecting = "an image must be a file name, [column, row] or [x, y, width, height]"
)]
pub enum ImageSource {
    File(String),
    Rectangle([u32; 4]),
    Cell([u32; 2]),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(rename_all = "lowercase")]
enum GridName {
    Square,
    Hex,
    Graph,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(rename_all = "lowercase")]
enum StaggerIndex {
    Odd,
    Even,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a tile with an \"id\"")]
pub struct TileEntry {
    /// Its name in outputs and on the command line
    pub id: String,
    /// A name that tiles share
    #[serde(rename = "type")]
    kind: Option<String>,
    /// How likely each of its variants is
    #[serde(default, deserialize_with = "present")]
    #[cfg_attr(feature = "cli", schemars(with = "f64", extend("exclusiveMinimum" = 0)))]
    weight: Option<Scalar>,
    /// A socket or a list of them for each face
    #[serde(default)]
    sockets: ByFace,
    /// For each face, the ids or types that may stand there
    #[serde(default, alias = "neighbours")]
    neighbors: ByFace,
    /// true adds every turn; a number says how many there are in all
    #[cfg_attr(feature = "cli", schemars(extend("type" = ["boolean", "integer"])))]
    rotate: Option<Scalar>,
    /// Adds the mirror of each turn
    #[serde(default)]
    mirror: bool,
    /// The levels it may stand on; 0 is the lowest
    levels: Option<Vec<usize>>,
    #[serde(rename = "comment")]
    _comment: Option<Scalar>,
    /// Invisible in every output
    #[serde(default)]
    pub air: bool,
    /// This tile's own atlas
    pub atlas: Option<String>,
    /// A file, or a cell or rectangle of the atlas
    pub image: Option<ImageSource>,
    /// One image for each variant
    pub images: Option<Vec<ImageSource>>,
    /// Pixels from the cell's top left to the image's
    pub offset: Option<[i32; 2]>,
    /// A MagicaVoxel file with its voxels
    pub model: Option<String>,
    /// #rrggbb or #rrggbbaa, for its voxel and for a cell with no image
    #[serde(alias = "colour")]
    pub color: Option<String>,
    /// Its character in text: one, or one for each variant
    pub glyph: Option<String>,
}

/// Keeps a `null`, which is how scripts write NaN, from passing as a missing key.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Scalar>, D::Error> {
    Scalar::deserialize(deserializer).map(Some)
}

// Takes anything, so that the builder can refuse a wrong value by the tile's name.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(untagged)]
enum Scalar {
    Flag(bool),
    Number(f64),
    Other(#[cfg_attr(feature = "cli", schemars(with = "serde_json::Value"))] IgnoredAny),
}

impl TileEntry {
    fn rules(&self, sides: u8) -> Tile {
        Tile {
            kind: self.kind.clone(),
            weight: match self.weight {
                None => 1.0,
                Some(Scalar::Number(weight)) => weight,
                Some(_) => f64::NAN,
            },
            sockets: self.sockets.by_name(),
            neighbors: self.neighbors.by_name(),
            turns: match self.rotate {
                None | Some(Scalar::Flag(false)) => 1,
                Some(Scalar::Flag(true)) => sides,
                Some(Scalar::Number(turns)) if turns.fract() == 0.0 => turns as u8,
                Some(_) => 0,
            },
            mirror: self.mirror,
            levels: self.levels.clone(),
            ..Tile::new(&self.id)
        }
    }
}

// Names for each face. The builder knows which faces there are.
#[derive(Default)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
struct ByFace(BTreeMap<String, Names>);

impl ByFace {
    fn by_name(&self) -> BTreeMap<String, Vec<String>> {
        let list = |names: &Names| match names {
            Names::One(name) => vec![name.clone()],
            Names::Several(names) => names.clone(),
        };
        self.0.iter().map(|(face, names)| (face.clone(), list(names))).collect()
    }
}

impl<'de> Deserialize<'de> for ByFace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for ByFace {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("faces such as N, E, S and W as keys")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((face, names)) = entries.next_entry::<String, Option<Names>>()? {
            if self.0.contains_key(&face) {
                return Err(de::Error::custom(format!(
                    "the face {face} is given twice; merge them"
                )));
            }
            self.0.extend(names.map(|names| (face, names)));
        }
        Ok(self)
    }

    /// A square's faces in order: N, E, S, W, U and D.
    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut lists: A) -> Result<Self, A::Error> {
        for (index, face) in Face::SIDES.into_iter().chain([Face::Up, Face::Down]).enumerate() {
            let names: Option<Names> =
                lists.next_element()?.ok_or_else(|| de::Error::invalid_length(index, &self))?;
            self.0.extend(names.map(|names| (face.name().into(), names)));
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(try_from = "Vec<String>")]
struct Pair([String; 2]);

impl TryFrom<Vec<String>> for Pair {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let pair = names.try_into().map(Self);
        pair.map_err(|names| format!("{names:?} is not a pair; list exactly two sockets"))
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(JsonSchema))]
#[serde(untagged, expecting = "a face takes a name in quotes, or a list of names")]
enum Names {
    One(String),
    Several(Vec<String>),
}
