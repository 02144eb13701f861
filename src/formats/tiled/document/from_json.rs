//! Parses Tiled's JSON into the tree that its XML would give.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::element::{Element, MAX_ATTRIBUTES, MAX_NESTING, Place};
use super::json_schema::{IMAGE, LAYERS, LISTS, MARKERS, NUMBER_LISTS, OUTLINES, SINGLES};
use super::{bounded_json, xml};
use crate::formats::{Assets, text_file};

type Object = Map<String, Value>;

/// Keys that become children, or parts of them, though they may hold a plain value.
const NOT_ATTRIBUTES: [&str; 4] = ["data", "encoding", "compression", "text"];

pub fn parse(text: &str, path: &Path) -> Result<Element> {
    let value = bounded_json::parse(text).map_err(|cause| {
        if cause.is_data() {
            return anyhow!("{}: {cause}", path.display());
        }
        anyhow!("{} is not valid JSON ({cause}); correct it or save it again", path.display())
    })?;
    let top = Cursor { file: path.into(), member: String::new(), depth: 0 };
    // Files from before Tiled 1.0 do not say what they are.
    let unnamed = if value.get("layers").is_some() { "map" } else { "tileset" };
    top.element(value["type"].as_str().unwrap_or(unnamed), &value)
}

/// Whether a `.json` file is a map of Tiled's rather than a grid of ours.
pub fn is_map(assets: &Assets, path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        layers: Option<IgnoredAny>,
    }
    let has_layers =
        |text: String| serde_json::from_str(&text).is_ok_and(|keys: Keys| keys.layers.is_some());
    // A pipe can be read only once.
    assets.is_file(path) && text_file::read_map(assets, path).is_ok_and(has_layers)
}

/// A position in the document.
struct Cursor {
    file: Arc<Path>,
    member: String,
    depth: usize,
}

impl Cursor {
    fn enter(&self, key: &str) -> Self {
        let dot = if self.member.is_empty() { "" } else { "." };
        Self {
            file: self.file.clone(),
            member: format!("{}{dot}{key}", self.member),
            depth: self.depth + 1,
        }
    }

    fn empty(&self, name: &str) -> Element {
        Element {
            place: Place::Member(self.file.clone(), self.member.clone()),
            ..Element::new(name)
        }
    }

    fn expected(&self, what: &str) -> anyhow::Error {
        self.empty("").error(format!("expected {what}; save the file again from Tiled"))
    }

    fn items<'a>(&self, object: &'a Object, key: &str) -> Result<Vec<(Self, &'a Value)>> {
        match object.get(key) {
            None | Some(Value::Null) => Ok(Vec::new()),
            Some(Value::Array(items)) => Ok((items.iter().enumerate())
                .map(|(index, item)| (self.enter(&format!("{key}[{index}]")), item))
                .collect()),
            Some(_) => Err(self.enter(key).expected("a list")),
        }
    }

    fn element(&self, name: &str, value: &Value) -> Result<Element> {
        let object = value.as_object().ok_or_else(|| self.expected("an object"))?;
        let mut element = self.empty(name);
        if self.depth >= MAX_NESTING {
            return Err(element
                .error(format!("layers nest more than {MAX_NESTING} deep; use fewer groups")));
        }
        element.attributes = attributes(name, object);
        if element.attributes.len() > MAX_ATTRIBUTES {
            return Err(self.expected(&format!("at most {MAX_ATTRIBUTES} members")));
        }
        let children = &mut element.children;
        children.extend(self.properties(&value["properties"], &value["propertytypes"])?);
        children.extend(self.image(object));
        children.extend(shapes(object));
        for key in SINGLES {
            match object.get(key) {
                Some(single) if single.is_object() => {
                    children.push(self.enter(key).element(key, single)?)
                }
                Some(Value::String(text)) if name == key => element.text.clone_from(text),
                _ => {}
            }
        }
        for list in LISTS.iter().filter(|list| list.parent == name) {
            let items = match list.key {
                "tiles" if !value["tiles"].is_array() => self.tiles_by_id(value)?,
                key => (self.items(object, key)?.iter())
                    .map(|(at, item)| at.element(list.item, item))
                    .collect::<Result<_>>()?,
            };
            match list.wrapper {
                Some(wrapper) if !items.is_empty() => {
                    children.push(Element { children: items, ..self.empty(wrapper) });
                }
                _ => children.extend(items),
            }
        }
        for (at, layer) in self.items(object, "layers")? {
            let (kind, _) = (LAYERS.iter())
                .find(|(_, kind)| layer["type"] == *kind)
                .ok_or_else(|| at.expected("a layer with a known \"type\""))?;
            children.push(at.element(kind, layer)?);
        }
        for key in ["tileset", "object"]
            .into_iter()
            .filter(|key| name == "template" && object.contains_key(*key))
        {
            children.push(self.enter(key).element(key, &value[key])?);
        }
        if name == "layer" {
            children.push(self.data(object)?);
        }
        Ok(element)
    }

    /// Before Tiled 1.2, tiles, their properties and the types of those were three objects by id.
    fn tiles_by_id(&self, tileset: &Value) -> Result<Vec<Element>> {
        let tables = ["tiles", "tileproperties"].map(|key| tileset[key].as_object());
        let ids: BTreeSet<&String> = tables.into_iter().flatten().flat_map(Map::keys).collect();
        let tile = |id: &String| {
            let at = self.enter(&format!("tiles.{id:.20}"));
            let mut tile = match &tileset["tiles"][id] {
                Value::Null => at.empty("tile"),
                described => at.element("tile", described)?,
            };
            let [values, types] =
                ["tileproperties", "tilepropertytypes"].map(|key| &tileset[key][id]);
            tile.children.splice(..0, at.properties(values, types)?);
            Ok(tile.with("id", id))
        };
        ids.into_iter().map(tile).collect()
    }

    fn image(&self, object: &Object) -> Option<Element> {
        object.get("image")?;
        let mut image = self.enter("image").empty("image");
        for (attribute, key) in IMAGE {
            match object.get(key).and_then(scalar) {
                Some(color) if attribute == "trans" => {
                    image.set(attribute, color.trim_start_matches('#'))
                }
                Some(text) => image.set(attribute, text),
                None => {}
            }
        }
        Some(image)
    }

    fn data(&self, layer: &Object) -> Result<Element> {
        let mut data = self.enter("data").empty("data");
        data.set("encoding", layer.get("encoding").and_then(Value::as_str).unwrap_or("csv"));
        if let Some(Value::String(compression)) = layer.get("compression") {
            data.set("compression", compression);
        }
        data.text = layer.get("data").and_then(scalar).unwrap_or_default();
        for (at, chunk) in self.items(layer, "chunks")? {
            let text = scalar(&chunk["data"]).unwrap_or_default();
            data.children.push(Element { text, ..at.element("chunk", chunk)? });
        }
        Ok(data)
    }

    /// Custom properties: a list, or an object of bare values as in a class and in old files.
    /// Old files list the `types` separately.
    fn properties(&self, value: &Value, types: &Value) -> Result<Option<Element>> {
        let at = self.enter("properties");
        let mut properties = at.empty("properties");
        match value {
            Value::Array(items) => {
                for item in items {
                    properties.children.push(at.declared_property("property", item)?);
                }
            }
            Value::Object(members) => {
                for (name, value) in members {
                    let kind = types[name].as_str().unwrap_or(kind_of(value));
                    let property = at.empty("property").with("name", name).with("type", kind);
                    properties.children.push(at.with_value(property, value)?);
                }
            }
            _ => {}
        }
        Ok((!properties.children.is_empty()).then_some(properties))
    }

    fn declared_property(&self, name: &str, item: &Value) -> Result<Element> {
        let mut property = self.empty(name);
        for key in ["name", "type", "propertytype"] {
            if let Some(text) = item[key].as_str() {
                property.set(key, text);
            }
        }
        self.with_value(property, &item["value"])
    }

    fn with_value(&self, mut property: Element, value: &Value) -> Result<Element> {
        match value {
            Value::Object(_) => property.children.extend(self.properties(value, &Value::Null)?),
            Value::Array(items) => {
                for item in items {
                    property.children.push(self.declared_property("item", item)?);
                }
            }
            Value::Bool(flag) => property.set("value", flag),
            _ => property.set("value", scalar(value).unwrap_or_default()),
        }
        Ok(property)
    }
}

fn attributes(element: &str, object: &Object) -> Vec<(String, String)> {
    let type_is_element =
        matches!(element, "map" | "tileset") || LAYERS.iter().any(|(name, _)| *name == element);
    let is_attribute = |key: &str| {
        let stands_for_element = key == "type" && type_is_element
            || NOT_ATTRIBUTES.contains(&key)
            || MARKERS.contains(&key)
            || IMAGE.iter().any(|(_, name)| *name == key);
        xml::is_name(key) && !stands_for_element
    };
    let text = |key: &str, value: &Value| match value {
        Value::Array(numbers) if NUMBER_LISTS.contains(&key) => {
            let field = |number| scalar(number).filter(|text| text != "-1").unwrap_or_default();
            Some(numbers.iter().map(field).collect::<Vec<_>>().join(","))
        }
        _ => scalar(value),
    };
    (object.iter())
        .filter(|(key, _)| is_attribute(key))
        .filter_map(|(key, value)| Some((key.clone(), text(key, value)?)))
        .collect()
}

/// The children that give an object its shape.
fn shapes(object: &Object) -> impl Iterator<Item = Element> {
    let markers = MARKERS.into_iter().filter(|key| object.get(*key) == Some(&Value::Bool(true)));
    let outlines = OUTLINES.into_iter().filter_map(|key| {
        let points: Vec<_> = (object.get(key)?.as_array()?.iter())
            .map(|point| format!("{},{}", point["x"], point["y"]))
            .collect();
        Some(Element::new(key).with("points", points.join(" ")))
    });
    markers.map(Element::new).chain(outlines)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(u8::from(*flag).to_string()),
        _ => None,
    }
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::Object(_) => "class",
        Value::Array(_) => "list",
        _ => "string",
    }
}
