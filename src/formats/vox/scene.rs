//! Puts the models of a file where its nodes place them.

use anyhow::{Context, Result, ensure};
use dot_vox::{Dict, Model, SceneNode};

use super::chunks::Contents;
use crate::formats::codec::MAX_READ_CELLS;
use crate::grid::{Grid, Position, Size};

const MAX_NESTING: usize = 256;
/// A node may stand in several groups, so a short file can ask for any number of visits.
const MAX_VISITS: usize = 1 << 20;

type Point = [i64; 3];

/// A turn or mirroring, and then a shift.
#[derive(Clone, Copy)]
struct Transform {
    /// For each axis, the one that it comes from and the sign that it gets.
    rows: [(usize, i64); 3],
    shift: Point,
}

impl Transform {
    const NONE: Self = Self { rows: [(0, 1), (1, 1), (2, 1)], shift: [0; 3] };

    fn read(frame: &Dict) -> Option<Self> {
        let mut transform = Self::NONE;
        if let Some(text) = frame.get("_r") {
            // Two bits for each of the first two rows' axes, and then the three signs.
            let bits = usize::from(text.trim().parse::<u8>().ok()?);
            let (first, second) = (bits & 3, bits >> 2 & 3);
            let third = (first != second && first.max(second) < 3).then(|| 3 - first - second)?;
            let sign = |row: usize| if bits >> (4 + row) & 1 == 1 { -1 } else { 1 };
            transform.rows = [(first, sign(0)), (second, sign(1)), (third, sign(2))];
        }
        if let Some(text) = frame.get("_t") {
            let numbers =
                text.split_whitespace().map(|number| number.parse::<i32>().ok().map(i64::from));
            transform.shift = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        }
        Some(transform)
    }

    /// Moves a corner between cells.
    fn apply(&self, point: Point) -> Point {
        std::array::from_fn(|axis| {
            let (source, sign) = self.rows[axis];
            sign * point[source] + self.shift[axis]
        })
    }

    fn after(&self, inner: Self) -> Self {
        let rows =
            self.rows.map(|(source, sign)| (inner.rows[source].0, sign * inner.rows[source].1));
        Self { rows, shift: self.apply(inner.shift) }
    }
}

/// A model in the scene.
struct Instance<'a> {
    number: usize,
    model: &'a Model,
    transform: Transform,
}

impl Instance<'_> {
    fn size(&self) -> Point {
        [self.model.size.x, self.model.size.y, self.model.size.z].map(i64::from)
    }

    /// Where a corner between the model's cells lands. A model is placed by its middle, rounded down.
    fn corner(&self, point: Point) -> Point {
        self.transform.apply([0, 1, 2].map(|axis| point[axis] - self.size()[axis] / 2))
    }

    fn cell(&self, cell: Point) -> Point {
        let corner = self.corner(cell);
        [0, 1, 2].map(|axis| corner[axis] + self.transform.rows[axis].1.min(0))
    }
}

struct SceneWalker<'a> {
    contents: &'a Contents,
    instances: Vec<Instance<'a>>,
    visits: usize,
}

impl SceneWalker<'_> {
    fn visit(&mut self, id: u32, transform: Transform, nesting: usize) -> Result<()> {
        self.visits += 1;
        ensure!(
            nesting <= MAX_NESTING && self.visits <= MAX_VISITS,
            "node {id} lies inside itself, or the scene is over the limit of {MAX_NESTING} nested or {MAX_VISITS} placed nodes; merge its objects"
        );
        let contents = self.contents;
        let damaged =
            |what: &str| format!("node {id} {what}; save the file again from MagicaVoxel");
        match contents.nodes.get(&id).with_context(|| damaged("is missing"))? {
            SceneNode::Transform { attributes, layer_id, .. }
                if attributes.get("_hidden").is_some_and(|flag| flag == "1")
                    || contents.hidden_layers.contains(layer_id) => {}
            SceneNode::Transform { frames, child, .. } => {
                let own = frames
                    .first()
                    .map_or(Some(Transform::NONE), |frame| Transform::read(&frame.attributes));
                let own = own.with_context(|| damaged("has no valid rotation or position"))?;
                self.visit(*child, transform.after(own), nesting + 1)?;
            }
            SceneNode::Group { children, .. } => {
                for &child in children {
                    self.visit(child, transform, nesting + 1)?;
                }
            }
            // Several models are the frames of an animation.
            SceneNode::Shape { models, .. } => {
                if let Some(number) = models.first().map(|shape| shape.model_id as usize) {
                    let model = (contents.models.get(number)).with_context(|| {
                        damaged(&format!("shows model {number}, which is missing"))
                    })?;
                    self.instances.push(Instance { number, model, transform });
                }
            }
        }
        Ok(())
    }
}

/// The palette indices in the box around all visible models. Where they overlap, the last shows.
pub fn assemble(contents: &Contents, limit: usize) -> Result<Grid<u8>> {
    let mut walk = SceneWalker { contents, instances: Vec::new(), visits: 0 };
    if contents.nodes.is_empty() {
        let first = contents.models.first();
        walk.instances.extend(first.map(|model| Instance {
            number: 0,
            model,
            transform: Transform::NONE,
        }));
    } else {
        walk.visit(0, Transform::NONE, 0)?;
    }
    let mut instances = walk.instances;
    instances.retain(|instance| !instance.size().contains(&0) || !instance.model.voxels.is_empty());
    let corners = || instances.iter().flat_map(|one| [one.corner([0; 3]), one.corner(one.size())]);
    let low = [0, 1, 2].map(|axis| corners().map(|corner| corner[axis]).min().unwrap_or(0));
    let [width, height, depth] = [0, 1, 2].map(|axis| {
        let length = corners().map(|corner| corner[axis] - low[axis]).max().unwrap_or(0);
        usize::try_from(length).unwrap_or(usize::MAX)
    });
    let size = Size::layered(width, height, depth);
    ensure!(size.cells() > 0, "it has no visible model; add one, or show a hidden one");
    let placed =
        instances.iter().fold(0, |sum: usize, one| sum.saturating_add(one.model.voxels.len()));
    ensure!(
        size.cells() <= limit && placed <= MAX_READ_CELLS,
        "its scene is {size} and places {placed} voxels, over the limit of {limit} cells; crop it, or move its objects closer"
    );

    let mut indices = Grid::new(size, vec![0; size.cells()])?;
    for instance in &instances {
        for voxel in &instance.model.voxels {
            let cell = [voxel.x, voxel.y, voxel.z].map(i64::from);
            ensure!(
                (0..3).all(|axis| cell[axis] < instance.size()[axis]),
                "the XYZI chunk of model {} has a voxel at {cell:?}, outside its size of {:?}; save the file again from MagicaVoxel",
                instance.number,
                instance.size()
            );
            let placed = instance.cell(cell);
            let [x, y, z] = [0, 1, 2].map(|axis| (placed[axis] - low[axis]) as usize);
            indices[Position { x, y: height - 1 - y, z }] = voxel.i + 1;
        }
    }
    Ok(indices)
}
