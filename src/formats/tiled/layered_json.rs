//! Parses Tiled's JSON without a `Value` for each cell, which takes many times the file's size.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// A file's root, a layer or a chunk. Its `data` is a string, as in XML: base64, or numbers with
/// commas between them.
pub struct Layered(pub Value);

impl<'de> Deserialize<'de> for Layered {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members)
    }
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Layered;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Layered, A::Error> {
        let mut object = Map::new();
        while let Some(key) = members.next_key::<String>()? {
            let value = match key.as_str() {
                "layers" | "chunks" => {
                    let items: Option<Vec<Layered>> = members.next_value()?;
                    items.into_iter().flatten().map(|item| item.0).collect()
                }
                "data" => cells(members.next_value()?).into(),
                _ => members.next_value()?,
            };
            object.insert(key, value);
        }
        Ok(Layered(object.into()))
    }
}

/// Empty for anything but a list or a string, which the layer then reports as missing cells.
fn cells(data: &RawValue) -> String {
    let list = data.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    list.map_or_else(|| serde_json::from_str(data.get()).unwrap_or_default(), str::to_owned)
}
