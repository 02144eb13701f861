//! The objects of object layers: reading them with their templates, and writing copies.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use ahash::{AHashMap, AHashSet};
use anyhow::Result;

use super::document::{self, Element, to_json};
use super::gid;
use super::layers::Layer;
use super::tileset::{LocalNumbers, Numbering};
use crate::formats::Assets;
use crate::formats::layered::{Drawn, Figure, Look, Objects, Placed, Point, Shape, pixels, units};
use crate::formats::values::{CellShape, Projection};

const OUTLINES: [&str; 2] = ["polygon", "polyline"];

/// What the copies of one [`Look`] are made from.
pub struct Body {
    /// Without an id, a position or a shape.
    element: Element,
    /// What it takes from its template, or nothing.
    template: Element,
    /// Its tile in the shared numbering, not mirrored.
    pub tile: u32,
    pub is_visible: bool,
}

/// The objects of one map.
pub struct Reader<'a> {
    pub assets: &'a Assets,
    pub numbering: &'a mut Numbering,
    pub local: &'a LocalNumbers,
    pub cell: CellShape,
    /// From the map's coordinates to those of its grid.
    pub shift: Point,
}

impl Reader<'_> {
    /// Adds the looks that are new to `known`, and their bodies to `bodies`.
    pub fn read(
        &mut self,
        (map, layers): (&Element, &[Layer]),
        known: &mut Objects,
        bodies: &mut Vec<Body>,
    ) -> Result<Vec<Drawn>> {
        let all = || {
            layers.iter().flat_map(|layer| layer.element.all("object").map(move |it| (layer, it)))
        };
        let indices = indices(all().map(|(_, element)| element));
        let needed = AHashSet::from_iter(outside_references(map));
        let (mut drawn, mut templates) = (Vec::new(), AHashMap::<PathBuf, (Element, u32)>::new());
        for (layer, own) in all() {
            let (template, inherited) =
                match templates.entry(own.get("template").unwrap_or_default().into()) {
                    Entry::Occupied(entry) => entry.get().clone(),
                    Entry::Vacant(entry) => {
                        let template = self.template(entry.key())?;
                        entry.insert(template).clone()
                    }
                };
            let tile = if own.get("gid").is_some() {
                tile_of(own, self.numbering, self.local)?
            } else {
                inherited
            };
            let whole = merged(own, &template);
            let mut shape = shape_of(&whole)?.moved(self.shift);
            let is_isometric = self.cell.projection == Projection::Isometric;
            let mut class = whole.get("type").or(whole.get("class")).unwrap_or_default();
            if let Some((set, id)) = self.numbering.tile(tile) {
                let size = <[u32; 2]>::from(set.image_size(id)?).map(|side| units(side.into()));
                shape.size = [0, 1]
                    .map(|axis| if shape.size[axis] == 0 { size[axis] } else { shape.size[axis] });
                (shape.figure, shape.pivot) = (Figure::Picture, set.pivot(is_isometric).map(units));
                shape.is_mirrored = tile & gid::HORIZONTAL != 0;
                class = if class.is_empty() { set.class(id).unwrap_or_default() } else { class };
            }

            let (mut element, mut links) = (own.clone(), Vec::new());
            for key in ["id", "gid", "x", "y", "width", "height", "rotation"] {
                element.remove(key);
            }
            element.children.iter_mut().for_each(|child| child.remove("points"));
            each_reference(&mut element, &mut |property| {
                links.push(indices.get(property.get("value").unwrap_or_default()).copied());
                property.set("value", 0);
            });
            let tile = tile & !gid::HORIZONTAL;
            let mut details = to_json::object(&element.clone().with("gid", tile));
            details.retain(|_, value| value != "");
            details.sort_keys();
            let look = Look {
                layer: layer.path.clone(),
                name: whole.label().to_owned(),
                class: class.to_owned(),
                details: serde_json::Value::from(details).to_string(),
            };
            let is_anonymous = look.name.is_empty() && whole.child("properties").is_none();
            let (look, is_new) = known.looks.insert_full(look);
            bodies.extend(is_new.then(|| Body {
                element,
                template,
                tile,
                is_visible: whole.flag("visible", true),
            }));
            // An isometric picture stands upright on the bottom corner of its cell.
            let foot = (is_isometric && tile != gid::EMPTY).then(|| shape.origin.map(|it| it - 1));
            drawn.push(Drawn {
                look,
                shape,
                links,
                foot,
                is_anonymous,
                is_needed: own.get("id").is_some_and(|id| needed.contains(id)),
            });
        }
        Ok(drawn)
    }

    /// A template's object and its tile. As in Tiled, a missing file gives nothing.
    fn template(&mut self, path: &Path) -> Result<(Element, u32)> {
        if path.as_os_str().is_empty() || !self.assets.is_file(path) {
            return Ok(Default::default());
        }
        let file = document::load(self.assets, path, &["template"])?;
        let (local, object) = (
            self.numbering.add(self.assets, &file)?,
            file.child("object").cloned().unwrap_or_default(),
        );
        let tile = tile_of(&object, self.numbering, &local)?;
        Ok((object, tile))
    }
}

fn tile_of(object: &Element, numbering: &Numbering, local: &LocalNumbers) -> Result<u32> {
    let number = object.number_or("gid", gid::EMPTY)?;
    numbering.renumber(local, number)?.ok_or_else(|| {
        object.error(format!(
            "the object has tile number {}, which none of the map's tile sets has; remove it or add its tile set",
            number & gid::INDEX
        ))
    })
}

/// An object with what it inherits from its template.
fn merged(own: &Element, template: &Element) -> Element {
    let mut whole = own.clone();
    whole
        .attributes
        .extend(template.attributes.iter().filter(|(key, _)| own.get(key).is_none()).cloned());
    let has_shape = own.children.iter().any(|child| child.name != "properties");
    let inherited =
        template.children.iter().filter(|child| child.name == "properties" || !has_shape);
    whole.children.splice(..0, inherited.cloned());
    whole
}

/// The shape of an object that is no tile.
pub fn shape_of(object: &Element) -> Result<Shape> {
    let number = |key| object.number_or(key, 0.0).map(units);
    let mut shape = Shape {
        origin: [number("x")?, number("y")?],
        size: [number("width")?.max(0), number("height")?.max(0)],
        rotation: number("rotation")?,
        ..Shape::default()
    };
    for child in object.children.iter().filter(|child| child.name != "properties") {
        shape.figure = if child.name == "text" { Figure::Picture } else { Figure::Other };
        for pair in child.get("points").unwrap_or_default().split_whitespace() {
            let point = pair
                .split_once(',')
                .and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?].map(units)));
            shape.points.push(
                point
                    .ok_or_else(|| child.error(format!("{pair:.40} is not a point; write X,Y")))?,
            );
            shape.size = [0; 2];
        }
    }
    Ok(shape)
}

/// The index of each object by its id.
pub fn indices<'a>(objects: impl Iterator<Item = &'a Element>) -> AHashMap<&'a str, usize> {
    let ids = objects.enumerate().filter_map(|(index, object)| Some((object.get("id")?, index)));
    ids.filter(|&(id, _)| id != "0").collect()
}

/// Visits the `object` properties of an element and of all that it holds.
pub fn each_reference(element: &mut Element, visit: &mut dyn FnMut(&mut Element)) {
    if matches!(element.name.as_str(), "property" | "item") && element.get("type") == Some("object")
    {
        visit(element);
    }
    element.children.iter_mut().for_each(|child| each_reference(child, visit));
}

/// The ids in the `object` properties of all but the objects that are learned.
fn outside_references(element: &Element) -> Vec<&str> {
    let is_outside = |child: &&Element| {
        child.name != "tileset" && (child.name != "object" || element.path.is_none())
    };
    let own = element.get("value").filter(|_| element.get("type") == Some("object"));
    element.children.iter().filter(is_outside).flat_map(outside_references).chain(own).collect()
}

impl Body {
    /// A new object without an id. `number` gives the output's number for a shared one.
    pub fn copy(&self, Placed { shape, .. }: &Placed, number: &dyn Fn(u32) -> u32) -> Element {
        let mut object = self.element.clone();
        if self.tile != gid::EMPTY {
            object.set(
                "gid",
                number(self.tile) | if shape.is_mirrored { gid::HORIZONTAL } else { 0 },
            );
        }
        // An instance states only what differs from its template.
        let usual = shape_of(&self.template).unwrap_or_default();
        if shape.size != usual.size {
            object =
                object.with("width", pixels(shape.size[0])).with("height", pixels(shape.size[1]));
        }
        if shape.rotation != usual.rotation {
            object.set("rotation", pixels(shape.rotation));
        }
        for name in OUTLINES {
            let is_inherited = self.template.child(name).is_some();
            if object.child(name).is_some() || (is_inherited && shape.points != usual.points) {
                let points =
                    shape.points.iter().map(|&[x, y]| format!("{},{}", pixels(x), pixels(y)));
                object.children.retain(|child| child.name != name);
                object
                    .children
                    .push(Element::new(name).with("points", Vec::from_iter(points).join(" ")));
            }
        }
        object
    }

    /// One of its copies with all that it inherits.
    pub fn complete(&self, copy: &Element) -> Element {
        merged(copy, &self.template)
    }
}
