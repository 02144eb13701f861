//! One tile, as its author describes it.

use std::collections::BTreeMap;

use super::{Face, Pose};
use crate::geometry::Ring;

/// A tile as drawn. Its turned and mirrored variants are made from it.
#[derive(Clone, Debug)]
pub struct Tile {
    pub(crate) id: String,
    pub(crate) kind: Option<String>,
    pub(crate) weight: f64,
    /// Both by the face's name.
    pub(crate) sockets: BTreeMap<String, Vec<String>>,
    pub(crate) neighbors: BTreeMap<String, Vec<String>>,
    /// The set's, once it is built.
    pub(crate) ring: Ring,
    pub(crate) turns: u8,
    pub(crate) mirror: bool,
    /// Bit K drops variant K. Only for tiles that no neighbour list names.
    pub(crate) dropped: u8,
    pub(crate) levels: Option<Vec<usize>>,
}

impl Tile {
    /// A tile of weight 1 with no sockets.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            kind: None,
            weight: 1.0,
            sockets: Default::default(),
            neighbors: Default::default(),
            ring: Ring::SQUARE,
            turns: 1,
            mirror: false,
            dropped: 0,
            levels: None,
        }
    }

    /// Sets the tile's type, a name that several tiles can share.
    #[must_use]
    pub fn kind(mut self, kind: impl Into<String>) -> Self {
        self.kind = Some(kind.into());
        self
    }

    /// Sets how likely each of the tile's variants is. It must be above 0.
    #[must_use]
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }

    /// Adds a socket to a face. Two faces fit if any pair of their sockets fits.
    #[must_use]
    pub fn socket(mut self, face: Face, socket: impl Into<String>) -> Self {
        self.sockets.entry(face.name().into()).or_default().push(socket.into());
        self
    }

    /// Adds a socket to each of north, east, south and west, in that order.
    #[must_use]
    pub fn sides(self, sockets: [&str; 4]) -> Self {
        let faces = Face::SIDES.into_iter().zip(sockets);
        faces.fold(self, |tile, (face, socket)| tile.socket(face, socket))
    }

    /// Lets only these stand against a face. Each name is an id, `id K` or a type.
    #[must_use]
    pub fn neighbors(
        mut self,
        face: Face,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.neighbors.insert(face.name().into(), names.into_iter().map(Into::into).collect());
        self
    }

    /// Sets the number of turned variants: 1, 4, or 2 for a tile that a half turn leaves the same.
    /// Variant K is K quarter turns anticlockwise. A hexagon makes sixth turns: 1, 2, 3 or 6.
    #[must_use]
    pub fn rotate(mut self, turns: u8) -> Self {
        self.turns = turns;
        self
    }

    /// Adds variant 4 + K, the left-right mirror of each variant K. A hexagon's is 6 + K.
    #[must_use]
    pub fn mirror(mut self) -> Self {
        self.mirror = true;
        self
    }

    /// Keeps the tile to these levels.
    #[must_use]
    pub fn levels(mut self, levels: impl IntoIterator<Item = usize>) -> Self {
        self.levels = Some(levels.into_iter().collect());
        self
    }

    pub(crate) fn has_rule(&self, face: &str) -> bool {
        self.sockets.get(face).is_some_and(|sockets| !sockets.is_empty())
            || self.neighbors.contains_key(face)
    }

    /// The variants' poses, in rising order.
    pub(crate) fn poses(&self) -> impl Iterator<Item = Pose> + use<> {
        let Self { ring, turns, mirror, dropped, .. } = *self;
        (0..2 * ring.sides)
            .filter(move |number| u32::from(dropped) >> number & 1 == 0)
            .map(Pose)
            .filter(move |&pose| ring.turns(pose) < turns && (mirror || !ring.is_mirrored(pose)))
    }

    /// The place among [`Tile::poses`] of the variant that stands in for `pose`. A tile is taken to
    /// look the same under the turns and the mirror that it does not ask for.
    pub(crate) fn nearest_variant(&self, pose: Pose) -> u32 {
        u32::from(if self.mirror && self.ring.is_mirrored(pose) {
            self.turns + self.ring.turns(pose) % self.turns
        } else {
            self.ring.heading(pose) % self.turns
        })
    }
}
