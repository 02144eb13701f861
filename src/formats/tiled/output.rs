//! Builds an output: a new map like the first, or the base map with its cells and objects replaced.

use ahash::AHashMap;
use anyhow::{Result, ensure};
use serde_json::Value;

use super::cells::CellData;
use super::document::{Element, to_json};
use super::layers::{self, Layers};
use super::legend::{MapFile, TiledMaps};
use super::tileset::LocalNumbers;
use super::{gid, objects, write};
use crate::formats::Format;
use crate::formats::codec::{Export, Exporter, Files};
use crate::formats::layered::{LayerPath, Placed, pixels};
use crate::formats::values::Rows;
use crate::{Grid, Position, Size};

impl Exporter for TiledMaps {
    fn check_size(&self, size: Size, _format: Format) -> Result<()> {
        write::check_size(size, self.stacks.layers.len())
    }

    fn export(&self, map: &dyn Rows, to: Export) -> Result<Files> {
        let (mut root, local) = self.outline();
        let placed = self.stacks.place(map);
        let mut by_layer = AHashMap::<&LayerPath, Vec<Element>>::new();
        for (object, element) in placed.iter().zip(self.elements(&mut root, &local, &placed)) {
            by_layer
                .entry(&self.stacks.objects.looks[object.look].layer)
                .or_default()
                .push(element);
        }
        let is_needed = |layer: &Element| {
            layer.name == "layer"
                || layer.path.as_ref().is_some_and(|path| by_layer.contains_key(path))
        };
        layers::graft(&mut root, &self.form.outline, &is_needed);

        let header = root.without_contents();
        let mut sources = Vec::new();
        let leaves = layers::leaves(&mut root);
        write::check_size(map.size(), leaves.iter().filter(|leaf| leaf.name == "layer").count())?;
        for layer in leaves {
            let path = layer.path.clone();
            if layer.name == "layer" {
                let ours = self.stacks.layers.iter().position(|own| Some(own) == path.as_ref());
                sources.push(match ours {
                    Some(index) => Ok(index),
                    None => Err(self.kept_layer(layer, &header, map.size())?),
                });
            } else if let Some(path) = path.filter(|_| layer.name == "objectgroup") {
                layer.children.retain(|child| child.name != "object");
                layer.children.extend(by_layer.remove(&path).unwrap_or_default());
            } else {
                self.move_with_base(layer)?;
            }
        }
        let row = |layer: usize, y| match &sources[layer] {
            Ok(index) => Vec::from_iter(
                map.row(y, 0)
                    .iter()
                    .map(|&value| self.numbering.local(&local, self.stacks.tiles(value)[*index])),
            ),
            Err(kept) => kept.row(y, 0).to_vec(),
        };
        Ok(vec![(to.path.to_owned(), write::render(root, map.size(), &row, to)?)])
    }
}

impl TiledMaps {
    fn base(&self) -> Option<&MapFile> {
        self.files[usize::from(!self.stacks.base.as_ref()?.is_first)].as_ref()
    }

    /// The columns and rows from the base map's own coordinates to the output's.
    fn base_shift(&self) -> [i64; 2] {
        let origin = self.stacks.base.as_ref().map_or(Position::default(), |base| base.origin);
        let corner = self.base().map_or([0; 2], |base| base.corner);
        [origin.x as i64 - corner[0], origin.y as i64 - corner[1]]
    }

    /// The map that an output starts from, with all tile sets, and how it numbers their tiles.
    fn outline(&self) -> (Element, LocalNumbers) {
        let (mut root, mut local) = match self.base() {
            Some(base) => (base.root.clone(), base.local.clone()),
            None => (self.form.outline.clone(), LocalNumbers::default()),
        };
        // The copy must not be exported over the files of the original.
        root.children.retain(|child| child.name != "editorsettings");
        self.numbering.complete(&mut root, &mut local);
        (root, local)
    }

    /// The objects as Tiled's JSON has them, each with the path of its layer.
    pub(super) fn objects_json(&self, map: &dyn Rows) -> Vec<Value> {
        let ((mut root, local), placed) = (self.outline(), self.stacks.place(map));
        let describe = |(object, element): (&Placed, Element)| {
            let mut members = to_json::object(&self.bodies[object.look].complete(&element));
            members.insert(
                "layer".into(),
                self.stacks.objects.looks[object.look].layer.to_string().into(),
            );
            members.into()
        };
        placed.iter().zip(self.elements(&mut root, &local, &placed)).map(describe).collect()
    }

    /// The elements of the objects. New ones take their ids from `root`, whose own references are
    /// pointed at copies.
    fn elements(
        &self,
        root: &mut Element,
        local: &LocalNumbers,
        placed: &[Placed],
    ) -> Vec<Element> {
        let originals = self.base().map_or(Vec::new(), |base| objects_of(&base.root));
        let mut next = 1;
        if self.base().is_some() {
            let declared = root.number_or("nextobjectid", 1_u32).unwrap_or(1).into();
            next =
                layers::next_id(layers::leaves(root).iter().flat_map(|layer| layer.all("object")))
                    .max(declared);
        }
        let element = |object: &Placed| {
            let mut element = match object.original {
                Some(index) => originals[index].clone(),
                None => self.bodies[object.look]
                    .copy(object, &|number| self.numbering.local(local, number)),
            };
            if element.get("id").is_none() {
                element.attributes.insert(0, ("id".into(), next.to_string()));
                next += 1;
            }
            if objects::shape_of(&element).is_ok_and(|old| old.origin != object.shape.origin)
                || object.original.is_none()
            {
                element = element
                    .with("x", pixels(object.shape.origin[0]))
                    .with("y", pixels(object.shape.origin[1]));
            }
            element
        };
        let mut elements = Vec::from_iter(placed.iter().map(element));
        root.set("nextobjectid", next);

        let ids = Vec::from_iter(elements.iter().map(|it| it.get("id").unwrap_or("0").to_owned()));
        let learned = objects::indices(originals.iter().copied());
        for (object, element) in placed.iter().zip(&mut elements) {
            let mut links = object.links.iter();
            objects::each_reference(element, &mut |property| match links.next() {
                Some(&Some(target)) => property.set("value", &ids[target]),
                // A kept object may refer to a layer that was left alone.
                _ if learned.contains_key(property.get("value").unwrap_or_default()) => {
                    property.set("value", 0)
                }
                _ => {}
            });
        }
        if let (None, Some(first)) = (self.base(), &self.files[0]) {
            let indices = objects::indices(objects_of(&first.root).into_iter());
            for child in root.children.iter_mut().filter(|child| child.name != "tileset") {
                objects::each_reference(child, &mut |property| {
                    let index = indices.get(property.get("value").unwrap_or_default());
                    let family = index.map(|&index| self.stacks.family_in_first(index));
                    let copy = placed.iter().position(|object| Some(object.family) == family);
                    property.set("value", copy.map_or("0", |copy| &ids[copy]));
                });
            }
        }
        elements
    }

    /// The cells of a tile layer of the base that was not learned, in an output of `size`.
    fn kept_layer(&self, layer: &Element, map: &Element, size: Size) -> Result<Grid> {
        let (mut grid, [right, down]) = (Grid::from_fn(size, |_| gid::EMPTY), self.base_shift());
        for block in CellData::all(layer, map)? {
            layers::check_total(map, block.area())?;
            for (index, number) in
                block.decode()?.into_iter().enumerate().filter(|it| it.1 != gid::EMPTY)
            {
                let (x, y) = block.position(index);
                let at = Position::new((x + right) as usize, (y + down) as usize);
                ensure!(size.contains(at), block.error(format!(
                    "has a tile at {x},{y}, outside the layers that are learned; erase it, or make the map finite"
                )));
                grid[at] = number;
            }
        }
        Ok(grid)
    }

    /// Shifts an image layer, or an object layer that was not learned, with the base's tiles.
    fn move_with_base(&self, layer: &mut Element) -> Result<()> {
        let ([x, y], shape) = (self.base_shift(), self.form.shape());
        let (moved, home) = (shape.offset((x, y)), shape.offset((0, 0)));
        for (key, shift) in [("offsetx", moved.0 - home.0), ("offsety", moved.1 - home.1)] {
            if shift != 0 {
                layer.set(key, layer.number_or(key, 0.0)? + shift as f64);
            }
        }
        Ok(())
    }
}

/// The objects of the chosen layers, in the order in which they were read.
fn objects_of(map: &Element) -> Vec<&Element> {
    let layers = Layers::of(map).map_or(Vec::new(), |layers| layers.objects);
    layers.iter().flat_map(|layer| layer.element.all("object")).collect()
}
