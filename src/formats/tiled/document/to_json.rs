//! Writes a tree as Tiled's JSON.

use serde_json::{Map, Number, Value, json};

use super::element::{Element, is_true};
use super::json_schema::{
    FLAGS, IMAGE, LAYERS, LISTS, MARKERS, NUMBER_LISTS, NUMBERS, OUTLINES, REQUIRED_LISTS, SINGLES,
    defaults,
};

/// Writes a map whose layers hold CSV data.
pub fn write(map: &Element) -> String {
    let mut out = String::new();
    write_layered(map, "map", 0, &mut out);
    out.push('\n');
    out
}

/// Writes a map, group or layer. Cells are copied as text: a `Value` each would take many times
/// the size of the file.
fn write_layered(element: &Element, kind: &str, depth: usize, out: &mut String) {
    let indent = " ".repeat(depth);
    let mut members = object(element);
    members.insert("type".into(), kind.into());
    if matches!(kind, "objectgroup" | "imagelayer") {
        return out.push_str(&format!("{indent}{}", Value::from(members)));
    }
    out.push_str(&format!("{indent}{{\n"));
    for (key, value) in members {
        out.push_str(&format!("{indent} {}: {value},\n", Value::from(key)));
    }
    if let Some(data) = element.child("data") {
        out.push_str(&format!("{indent} \"data\": ["));
        out.push_str(&data.text);
    } else {
        out.push_str(&format!("{indent} \"layers\": ["));
        let mut separator = "\n";
        for child in &element.children {
            if let Some((_, kind)) = LAYERS.iter().find(|(name, _)| *name == child.name) {
                out.push_str(separator);
                write_layered(child, kind, depth + 2, out);
                separator = ",\n";
            }
        }
        out.push('\n');
    }
    out.push_str(&format!("{indent} ]\n{indent}}}"));
}

/// Everything about an element but its layers and cells.
pub fn object(element: &Element) -> Map<String, Value> {
    let given = element.attributes.iter().map(|(key, text)| (key.as_str(), text.as_str()));
    let mut members: Map<_, _> = (defaults(element).iter().copied())
        .chain(given)
        .map(|(key, text)| (key.to_owned(), attribute(key, text)))
        .collect();
    let mut add = |key: &str, value: Value| members.insert(key.to_owned(), value);
    match element.name.as_str() {
        "objectgroup" => add("type", "objectgroup".into()),
        "text" => add("text", element.text.as_str().into()),
        _ => None,
    };
    let mut properties = indexmap::IndexMap::<_, _, ahash::RandomState>::default();
    for child in &element.children {
        let name = child.name.as_str();
        if name == "properties" {
            // An object's own properties follow those of its template, and replace them.
            properties.extend(child.all("property").map(|it| (it.label(), property(it))));
            add(name, properties.values().cloned().collect());
        } else if name == "image" {
            for (key, json_key) in IMAGE {
                match child.get(key) {
                    Some(color) if key == "trans" => {
                        add(json_key, format!("#{}", color.trim_start_matches('#')).into())
                    }
                    Some(text) => add(json_key, attribute(key, text)),
                    None => None,
                };
            }
        } else if SINGLES.contains(&name) && !matches!(element.name.as_str(), "map" | "group") {
            add(name, object(child).into());
        } else if MARKERS.contains(&name) {
            add(name, true.into());
        } else if OUTLINES.contains(&name) {
            add(name, points(child.get("points").unwrap_or_default()));
        }
    }
    for list in LISTS.iter().filter(|list| list.parent == element.name) {
        let holder = list.wrapper.map_or(Some(element), |wrapper| element.child(wrapper));
        let items: Vec<_> = (holder.iter().flat_map(|holder| holder.all(list.item)))
            .map(|item| Value::from(object(item)))
            .collect();
        if !items.is_empty() || REQUIRED_LISTS.contains(&list.key) {
            add(list.key, items.into());
        }
    }
    members
}

fn attribute(key: &str, text: &str) -> Value {
    if NUMBERS.contains(&key) {
        number(text)
    } else if FLAGS.contains(&key) {
        is_true(text).into()
    } else if NUMBER_LISTS.contains(&key) {
        (text.split(',').map(|field| number(if field.is_empty() { "-1" } else { field }))).collect()
    } else {
        text.into()
    }
}

/// Converts text to a JSON number, or to a string if it is not a number.
fn number(text: &str) -> Value {
    let trimmed = text.trim();
    let whole = trimmed.parse::<i64>().ok().map(Number::from);
    let any = whole.or_else(|| Number::from_f64(trimmed.parse().ok()?));
    any.map_or_else(|| text.into(), Value::Number)
}

fn points(text: &str) -> Value {
    (text.split_whitespace().filter_map(|point| point.split_once(',')))
        .map(|(x, y)| json!({ "x": number(x), "y": number(y) }))
        .collect()
}

fn property(element: &Element) -> Value {
    let mut members = Map::new();
    for key in ["name", "propertytype"] {
        members.extend(element.get(key).map(|text| (key.to_owned(), text.into())));
    }
    members.insert("type".into(), element.get("type").unwrap_or("string").into());
    members.insert("value".into(), property_value(element));
    members.into()
}

fn property_value(element: &Element) -> Value {
    let text = element.get("value").unwrap_or(&element.text);
    match element.get("type") {
        Some("int" | "float" | "object") => number(text),
        Some("bool") => is_true(text).into(),
        Some("list") => element.all("item").map(property).collect(),
        Some("class") => (element.all("properties").flat_map(|members| members.all("property")))
            .map(|member| (member.label(), property_value(member)))
            .collect(),
        _ => text.into(),
    }
}
