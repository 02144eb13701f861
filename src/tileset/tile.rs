//! One tile, as its author describes it.

use super::{Face, Pose};

/// A tile as drawn. Its turned and mirrored variants are made from it.
#[derive(Clone, Debug)]
pub struct Tile {
    pub(crate) id: String,
    pub(crate) kind: Option<String>,
    pub(crate) weight: f64,
    pub(crate) sockets: [Vec<String>; 6],
    pub(crate) neighbors: [Option<Vec<String>>; 6],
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
        self.sockets[face as usize].push(socket.into());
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
        self.neighbors[face as usize] = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Sets the number of turned variants: 1, 4, or 2 for a tile that a half turn leaves the same.
    /// Variant K is K quarter turns anticlockwise.
    #[must_use]
    pub fn rotate(mut self, turns: u8) -> Self {
        self.turns = turns;
        self
    }

    /// Adds variant 4 + K, the left-right mirror of each variant K.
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

    /// The variants' poses, in rising order.
    pub(crate) fn poses(&self) -> impl Iterator<Item = Pose> + use<> {
        let (turns, mirror, dropped) = (self.turns, self.mirror, self.dropped);
        (0..8)
            .filter(move |number| dropped >> number & 1 == 0)
            .map(Pose)
            .filter(move |pose| pose.turns() < turns && (mirror || !pose.is_mirrored()))
    }

    /// The place among [`Tile::poses`] of the variant that stands in for `pose`. A tile is taken to
    /// look the same under the turns and the mirror that it does not ask for.
    pub(crate) fn nearest_variant(&self, pose: Pose) -> u32 {
        u32::from(if self.mirror && pose.is_mirrored() {
            self.turns + pose.turns() % self.turns
        } else {
            pose.heading() % self.turns
        })
    }
}
