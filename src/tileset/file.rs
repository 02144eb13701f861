//! The structure of JSON and TOML tile set files. The art keys are only let through here.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::faces::Shape;
use super::{Face, Tile, TileSet, TileSetBuilder};

const VERSION: u64 = 1;

impl<'de> Deserialize<'de> for TileSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TileSetBuilder::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

/// Reads a file's rules, to which code can then add.
impl<'de> Deserialize<'de> for TileSetBuilder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = SetEntry::deserialize(deserializer)?;
        let pairs = |pairs: Vec<Pair>| pairs.into_iter().map(|pair| pair.0).collect();
        let shape = match (file.grid, file.stagger, file.faces) {
            (Some(GridName::Hex), stagger, None) => {
                Shape::Hex { is_even: stagger == Some(StaggerIndex::Even) }
            }
            (_, None, None) => Shape::Square,
            (None | Some(GridName::Graph), None, Some(faces)) => Shape::Ring(faces),
            (_, _, Some(_)) => {
                return Err(de::Error::custom(
                    "faces is for a graph's tiles; remove it, or grid and stagger",
                ));
            }
            (_, Some(_), None) => {
                return Err(de::Error::custom(
                    "stagger is for hexagons; add \"grid\": \"hex\", or remove it",
                ));
            }
        };
        Ok(Self {
            tiles: file.tiles.into_iter().map(|tile| tile.into_tile(shape.sides())).collect(),
            shape,
            is_for_graph: file.grid == Some(GridName::Graph),
            connections: pairs(file.connections),
            mirrors: pairs(file.mirrors),
            directional: file.directional,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tile set with a list of \"tiles\"")]
struct SetEntry {
    #[serde(default, rename = "version", deserialize_with = "known_version")]
    _version: (),
    grid: Option<GridName>,
    stagger: Option<StaggerIndex>,
    faces: Option<Vec<String>>,
    tiles: Vec<TileEntry>,
    #[serde(default)]
    connections: Vec<Pair>,
    #[serde(default)]
    mirrors: Vec<Pair>,
    #[serde(default)]
    directional: Vec<String>,
    #[serde(default, rename = "comment")]
    _comment: IgnoredAny,
    #[serde(default, rename = "$schema")]
    _schema: IgnoredAny,
    #[serde(default, rename = "tile_size")]
    _tile_size: IgnoredAny,
    #[serde(default, rename = "side_length")]
    _side_length: IgnoredAny,
    #[serde(default, rename = "atlas")]
    _atlas: IgnoredAny,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GridName {
    Square,
    Hex,
    Graph,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StaggerIndex {
    Odd,
    Even,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    match u64::deserialize(deserializer)? {
        VERSION => Ok(()),
        other => Err(de::Error::custom(format!(
            "the file has format version {other}, but this wavetile reads version {VERSION}; upgrade wavetile"
        ))),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tile with an \"id\"")]
struct TileEntry {
    id: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default, deserialize_with = "present")]
    weight: Option<Scalar>,
    #[serde(default)]
    sockets: ByFace,
    #[serde(default, alias = "neighbours")]
    neighbors: ByFace,
    rotate: Option<Scalar>,
    #[serde(default)]
    mirror: bool,
    levels: Option<Vec<usize>>,
    #[serde(default, rename = "comment")]
    _comment: IgnoredAny,
    #[serde(default, rename = "air")]
    _air: IgnoredAny,
    #[serde(default, rename = "atlas")]
    _atlas: IgnoredAny,
    #[serde(default, rename = "image")]
    _image: IgnoredAny,
    #[serde(default, rename = "images")]
    _images: IgnoredAny,
    #[serde(default, rename = "offset")]
    _offset: IgnoredAny,
    #[serde(default, rename = "model")]
    _model: IgnoredAny,
    #[serde(default, rename = "color", alias = "colour")]
    _color: IgnoredAny,
    #[serde(default, rename = "glyph")]
    _glyph: IgnoredAny,
}

/// Keeps a `null`, which is how scripts write NaN, from passing as a missing key.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Scalar>, D::Error> {
    Scalar::deserialize(deserializer).map(Some)
}

/// Takes anything, so that the builder can refuse a wrong value by the tile's name.
#[derive(Deserialize)]
#[serde(untagged)]
enum Scalar {
    Flag(bool),
    Number(f64),
    Other(IgnoredAny),
}

impl TileEntry {
    fn into_tile(self, sides: u8) -> Tile {
        Tile {
            kind: self.kind,
            weight: match self.weight {
                None => 1.0,
                Some(Scalar::Number(weight)) => weight,
                Some(_) => f64::NAN,
            },
            sockets: self.sockets.0,
            neighbors: self.neighbors.0,
            turns: match self.rotate {
                None | Some(Scalar::Flag(false)) => 1,
                Some(Scalar::Flag(true)) => sides,
                Some(Scalar::Number(turns)) if turns.fract() == 0.0 => turns as u8,
                Some(_) => 0,
            },
            mirror: self.mirror,
            levels: self.levels,
            ..Tile::new(self.id)
        }
    }
}

/// Names for each face. The builder knows which faces there are.
#[derive(Default)]
struct ByFace(BTreeMap<String, Vec<String>>);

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
            self.0.extend(names.map(|names| (face, names.0)));
        }
        Ok(self)
    }

    /// A square's faces in order: N, E, S, W, U and D.
    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut lists: A) -> Result<Self, A::Error> {
        for (index, face) in Face::SIDES.into_iter().chain([Face::Up, Face::Down]).enumerate() {
            let names: Option<Names> =
                lists.next_element()?.ok_or_else(|| de::Error::invalid_length(index, &self))?;
            self.0.extend(names.map(|names| (face.name().into(), names.0)));
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Pair([String; 2]);

impl TryFrom<Vec<String>> for Pair {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let pair = names.try_into().map(Self);
        pair.map_err(|names| format!("{names:?} is not a pair; list exactly two sockets"))
    }
}

/// One name or a list of them.
struct Names(Vec<String>);

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NamesVisitor).map(Self)
    }
}

struct NamesVisitor;

impl<'de> de::Visitor<'de> for NamesVisitor {
    type Value = Vec<String>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name in quotes, or a list of names")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(vec![name.to_owned()])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, names: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(names))
    }
}
