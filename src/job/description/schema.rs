//! The JSON Schema of job files, from which editors complete and check them.

use serde_json::{Map, Value, json};

use crate::job::description::Job;
use crate::job::keys::{self, InputKind, Key, Part, Setter};
use crate::tileset::file::VERSION;

impl Job {
    /// The JSON Schema of job files, which names and describes every key.
    pub fn schema() -> String {
        format!("{:#}", job())
    }
}

fn job() -> Value {
    let mut properties = Map::new();
    properties.insert("$schema".into(), json!({ "type": "string" }));
    properties.insert("version".into(), json!({ "const": VERSION }));
    for key in keys::all() {
        for name in [key.name, key.long] {
            properties.insert(name.into(), property(key));
        }
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A wavetile job",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}

fn property(key: &Key) -> Value {
    let choices = (key.choices)();
    let one = match key.setter {
        Setter::Switch(_) => json!({ "type": "boolean" }),
        Setter::Input(_) | Setter::Output(_) => json!({ "type": "string" }),
        Setter::Text(_) if !choices.is_empty() => json!({ "enum": choices }),
        Setter::Text(_) if key.words() > 1 => json!({ "type": ["string", "number", "array"] }),
        Setter::Text(_) if key.bare.is_some() => json!({ "type": ["string", "number", "boolean"] }),
        Setter::Text(_) => json!({ "type": ["string", "number"] }),
    };
    let mut property = if key.repeats {
        json!({ "anyOf": [{ "type": "array", "items": one }, one] })
    } else {
        one
    };
    property["description"] = match key.placeholder {
        "" => key.help.into(),
        placeholder => format!("{placeholder}: {}", key.help).into(),
    };
    let takes_samples = key.only_for != Some(InputKind::TileSet);
    let decides_cells = key.changes(Part::Model) || key.changes(Part::Cells);
    property["x-applies"] = json!({
        "pictures": takes_samples,
        "maps": takes_samples && !key.needs_pictures,
        "tiles": key.only_for != Some(InputKind::Samples),
        "graphs": key.on_graphs,
        "chunks": key.in_chunks,
        "cells": decides_cells && !key.changes(Part::Files),
    });
    property
}
