//! Entities as objects: their points move with them, and their references lead to copies.

use ahash::{AHashMap, AHashSet};
use serde_json::{Value, json};

use super::project::{Level, Project, entities_of, items, text, whole};
use crate::formats::layered::{
    Drawn, Figure, LayerPath, Look, MAX_WHOLE_CELLS, Objects, Shape, pixels, units,
};

pub fn path_of(layer: &str) -> LayerPath {
    LayerPath { names: vec![layer.to_owned()], repeat: 0 }
}

/// Passes each value of the fields of this type through `change`. What becomes null leaves its array.
pub fn change_fields(owner: &mut Value, kind: &str, change: &mut dyn FnMut(&Value) -> Value) {
    for field in owner.get_mut("fieldInstances").and_then(Value::as_array_mut).into_iter().flatten()
    {
        let is_array = field["__type"] == format!("Array<{kind}>");
        if !is_array && field["__type"] != kind {
            continue;
        }
        let before = if is_array {
            items(&field["__value"]).to_vec()
        } else {
            vec![field["__value"].clone()]
        };
        let changed = |old: &Value| {
            if old.is_null() {
                Some(Value::Null)
            } else {
                Some(change(old)).filter(|new| !new.is_null())
            }
        };
        let after = Vec::from_iter(before.iter().filter_map(changed));
        if after == before {
            continue;
        }
        // The editor reads these, and games read the others.
        let for_editor = |value: &Value| match kind {
            _ if value.is_null() => Value::Null,
            "Point" => {
                json!({ "id": "V_String", "params": [format!("{},{}", value["cx"], value["cy"])] })
            }
            "EntityRef" => json!({ "id": "V_String", "params": [value["entityIid"]] }),
            _ => json!({ "id": "V_String", "params": [value] }),
        };
        field["realEditorValues"] = after.iter().map(for_editor).collect();
        field["__value"] =
            if is_array { after.into() } else { after.first().cloned().unwrap_or_default() };
    }
}

/// The entities that are referred to from outside their level's entities.
pub fn needed(project: &Project) -> AHashSet<String> {
    let mut needed = AHashSet::new();
    for Level { json, .. } in &project.levels {
        for (is_entity, owner) in
            entities_of(json).map(|(_, entity)| (true, entity)).chain([(false, json)])
        {
            change_fields(
                &mut json!({ "fieldInstances": owner["fieldInstances"] }),
                "EntityRef",
                &mut |target| {
                    let is_outside = !is_entity || target["levelIid"] != json["iid"];
                    needed.extend(is_outside.then(|| text(&target["entityIid"]).to_owned()));
                    target.clone()
                },
            );
        }
    }
    needed
}

/// Reads `entities` with the indices of their layers. Adds the looks that are new to `known`, and an
/// entity of each to `bodies`, in which references within the level are `true`.
pub fn read(
    project: &Project,
    entities: &[(usize, &Value)],
    needed: &AHashSet<String>,
    (known, bodies): (&mut Objects, &mut Vec<(usize, Value)>),
) -> Vec<Drawn> {
    let indices =
        AHashMap::from_iter(entities.iter().map(|(_, entity)| text(&entity["iid"])).zip(0..));
    let read = |&(layer, entity): &(usize, &Value)| {
        let (layer_def, mut body, mut links) =
            (&project.defs.layers[layer], entity.clone(), Vec::new());
        let (grid, def) = (
            i64::from(layer_def.grid_size),
            project.defs.entities.iter().find(|def| entity["defUid"] == def.uid),
        );
        let size = ["width", "height"].map(|key| whole(&entity[key]).max(0));
        let is_area = def.is_some_and(|def| def.resizable_x && def.resizable_y)
            && size[0] * size[1] > MAX_WHOLE_CELLS * grid * grid;
        let mut shape = Shape {
            figure: if is_area { Figure::Rectangle } else { Figure::Picture },
            origin: [0, 1].map(|axis| units(whole(&entity["px"][axis]) as f64)),
            size: size.map(|side| units(side as f64)),
            pivot: [0, 1].map(|axis| {
                units(entity["__pivot"][axis].as_f64().unwrap_or_default().clamp(0.0, 1.0))
            }),
            ..Shape::default()
        };
        change_fields(&mut body, "Point", &mut |point| {
            let middle =
                ["cx", "cy"].map(|key| units((whole(&point[key]) as f64 + 0.5) * grid as f64));
            // Just past the middle of its cell, so that the entity holds that cell too.
            shape.points.push(
                [0, 1]
                    .map(|axis| middle[axis] - shape.origin[axis])
                    .map(|step| step + step.signum()),
            );
            shape.figure = Figure::Picture;
            true.into()
        });
        change_fields(&mut body, "EntityRef", &mut |target| {
            let index = indices.get(text(&target["entityIid"])).copied();
            links.extend(index.map(Some));
            if index.is_some() { true.into() } else { target.clone() }
        });
        let (class, details) =
            (text(&entity["__identifier"]).to_owned(), body["fieldInstances"].to_string());
        let (look, is_new) = known.looks.insert_full(Look {
            layer: path_of(&layer_def.identifier),
            name: String::new(),
            class,
            details,
        });
        bodies.extend(is_new.then_some((layer, body)));
        Drawn {
            look,
            shape,
            links,
            foot: None,
            is_anonymous: false,
            is_needed: needed.contains(text(&entity["iid"])),
        }
    };
    entities.iter().map(read).collect()
}

/// Gives an entity this shape, on a layer of this grid size and number of columns and rows.
pub fn reshape(entity: &mut Value, shape: &Shape, grid: i64, cells: [i64; 2]) {
    let [px, size] =
        [shape.origin, shape.size].map(|pair| pair.map(|it| pixels(it).round() as i64));
    if entity["px"] != json!(px) {
        // LDtk's own choice of a cell leans towards the entity's body.
        let lean = |axis: usize| i64::from(shape.pivot[axis] > 0);
        entity["__grid"] = json!([0, 1].map(|axis| (px[axis] - lean(axis)) / grid));
    }
    (entity["px"], entity["width"], entity["height"]) = (json!(px), size[0].into(), size[1].into());
    let mut points = shape.points.iter();
    change_fields(entity, "Point", &mut |_| {
        let point = points.next().copied().unwrap_or_default();
        let cell = |axis: usize| {
            (pixels(shape.origin[axis] + point[axis]) as i64 / grid).min(cells[axis] - 1).max(0)
        };
        json!({ "cx": cell(0), "cy": cell(1) })
    });
}
