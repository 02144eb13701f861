//! Parses Tiled's JSON within a budget, and without a `Value` for each cell.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::budget::Budget;

/// The `data` of a layer or chunk becomes a string, as in XML: base64, or numbers with commas.
pub fn parse(text: &str) -> serde_json::Result<Value> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let root =
        Node { budget: &mut Budget::default(), part: Part::Root }.deserialize(&mut parser)?;
    parser.end().map(|()| root)
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Root,
    /// A layer, a chunk or a list of them.
    Layer,
    Other,
}

struct Node<'a> {
    budget: &'a mut Budget,
    part: Part,
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Node<'_> {
    fn spend<E: Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.budget.spend(bytes).map_err(E::custom)
    }

    fn scalar<E: Error>(mut self, value: impl Into<Value>) -> Result<Value, E> {
        self.spend(0).map(|()| value.into())
    }

    fn inner(&mut self, part: Part) -> Node<'_> {
        Node { budget: self.budget, part }
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        self.scalar(())
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Value, E> {
        self.scalar(flag)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        self.scalar(number)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        self.scalar(number)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        self.scalar(number)
    }

    fn visit_str<E: Error>(mut self, text: &str) -> Result<Value, E> {
        self.spend(text.len()).map(|()| text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Value, A::Error> {
        self.spend(0)?;
        let part = self.part;
        std::iter::from_fn(|| items.next_element_seed(self.inner(part)).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Value, A::Error> {
        self.spend(0)?;
        let mut object = Map::new();
        while let Some(key) = members.next_key::<String>()? {
            let value = match (self.part, key.as_str()) {
                (Part::Root, "cells") => Err(A::Error::custom(
                    "\"cells\" belongs to wavetile's own grid, not to a Tiled map; name the file .json",
                ))?,
                (Part::Layer, "data") => cells(members.next_value()?).into(),
                (Part::Root | Part::Layer, "layers" | "chunks") => {
                    members.next_value_seed(self.inner(Part::Layer))?
                }
                _ => members.next_value_seed(self.inner(Part::Other))?,
            };
            self.budget.spend_text(key.len());
            object.insert(key, value);
        }
        Ok(object.into())
    }
}

/// Empty for anything but a list or a string, which the layer then reports as missing cells.
fn cells(data: &RawValue) -> String {
    let list = data.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    list.map_or_else(|| serde_json::from_str(data.get()).unwrap_or_default(), str::to_owned)
}
