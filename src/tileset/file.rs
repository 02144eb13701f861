//! The structure of JSON and TOML tile set files. The art keys are only let through here.

use std::fmt;

use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::{Tile, TileSet, TileSetBuilder};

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
        Ok(Self {
            tiles: file.tiles.into_iter().map(Tile::from).collect(),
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
    #[serde(default, rename = "atlas")]
    _atlas: IgnoredAny,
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
    sockets: Faces,
    #[serde(default, alias = "neighbours")]
    neighbors: Faces,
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

impl From<TileEntry> for Tile {
    fn from(entry: TileEntry) -> Self {
        Self {
            id: entry.id,
            kind: entry.kind,
            weight: match entry.weight {
                None => 1.0,
                Some(Scalar::Number(weight)) => weight,
                Some(_) => f64::NAN,
            },
            sockets: entry.sockets.into_array().map(Option::unwrap_or_default),
            neighbors: entry.neighbors.into_array(),
            turns: match entry.rotate {
                None | Some(Scalar::Flag(false)) => 1,
                Some(Scalar::Flag(true)) => 4,
                Some(Scalar::Number(turns)) if turns.fract() == 0.0 => turns as u8,
                Some(_) => 0,
            },
            mirror: entry.mirror,
            dropped: 0,
            levels: entry.levels,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "UPPERCASE",
    expecting = "the faces N, E, S, W, U and D as keys"
)]
struct Faces {
    n: Option<Names>,
    e: Option<Names>,
    s: Option<Names>,
    w: Option<Names>,
    u: Option<Names>,
    d: Option<Names>,
}

impl Faces {
    fn into_array(self) -> [Option<Vec<String>>; 6] {
        [self.n, self.e, self.s, self.w, self.u, self.d].map(|names| names.map(|names| names.0))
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
