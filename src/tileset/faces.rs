//! The faces that a set's tiles have: those of a square, of a hexagon, or of a graph's nodes.

use super::{Face, Tile, typo_or_choices};
use crate::geometry::{Ring, Stagger, Tessellation};

/// The face of a graph's edge that names none.
pub const PLAIN_FACE: &str = "any";
/// Every variant keeps a rule for each face.
const MAX_FACES: usize = 64;
/// Sides that a graph's tiles may turn through.
const MAX_SIDES: usize = 12;

/// The grid that a file says its tiles are for.
#[derive(Clone, Debug, Default)]
pub(super) enum GridShape {
    #[default]
    Square,
    Hex {
        is_even: bool,
    },
    /// The faces that a tile turns through, clockwise.
    Ring(Vec<String>),
}

impl GridShape {
    pub fn sides(&self) -> u8 {
        match self {
            Self::Square => 4,
            Self::Hex { .. } => 6,
            Self::Ring(names) => names.len().min(MAX_SIDES) as u8,
        }
    }
}

/// A face's number is its place among `names`: the ring first, and then the faces that do not turn.
#[derive(Clone, Debug)]
pub(super) struct Faces {
    pub names: Vec<String>,
    pub ring: Ring,
    pub tessellation: Tessellation,
    /// The first faces, as far as they are a grid's.
    pub of_grid: &'static [Face],
}

impl Faces {
    pub fn new(shape: &GridShape, tiles: &[Tile]) -> Result<Self, String> {
        use Face::*;
        let uses = |face: Face| tiles.iter().any(|tile| tile.has_rule(face.name()));
        let (tessellation, of_grid): (_, &[Face]) = match *shape {
            GridShape::Square => (Tessellation::Square, &[North, East, South, West, Up, Down]),
            GridShape::Hex { is_even } if uses(North) || uses(South) => (
                Tessellation::Hex(Stagger { axis: 0, is_even }),
                &[North, NorthEast, SouthEast, South, SouthWest, NorthWest],
            ),
            GridShape::Hex { is_even } => (
                Tessellation::Hex(Stagger { axis: 1, is_even }),
                &[NorthEast, East, SouthEast, SouthWest, West, NorthWest],
            ),
            GridShape::Ring(_) => (Tessellation::Square, &[]),
        };
        let mut names: Vec<String> = of_grid.iter().map(|face| face.name().into()).collect();
        if let GridShape::Ring(ring) = shape {
            let is_repeated = |index: usize| ring[..index].contains(&ring[index]);
            if !(1..=MAX_SIDES).contains(&ring.len()) || (0..ring.len()).any(is_repeated) {
                return Err(format!("faces must list from 1 to {MAX_SIDES} different names"));
            }
            names.clone_from(ring);
        }
        let ring = Ring { sides: shape.sides(), is_pointed: of_grid.first() == Some(&NorthEast) };
        Ok(Self { names, ring, tessellation, of_grid })
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// The number of a grid's face.
    pub fn of(&self, face: Face) -> Option<usize> {
        self.of_grid.iter().position(|&other| other == face)
    }

    pub fn is_vertical(&self, number: usize) -> bool {
        self.of_grid.get(number).is_some_and(|face| face.is_vertical())
    }

    /// Whether some face is no grid's.
    pub fn are_named(&self) -> bool {
        self.names.len() > self.of_grid.len()
    }

    /// Makes sure that there is a face of this name. Only a graph's tiles may bring new ones.
    pub fn admit(&mut self, name: &str, is_for_graph: bool) -> Result<(), String> {
        if self.number(name).is_some() {
            return Ok(());
        } else if !is_for_graph {
            return Err(self.unknown(name));
        } else if self.names.len() == MAX_FACES {
            return Err(format!("the set has over {MAX_FACES} faces; let edges share their names"));
        }
        self.names.push(name.into());
        Ok(())
    }

    fn unknown(&self, name: &str) -> String {
        let known: Vec<&str> = self.names.iter().map(String::as_str).collect();
        let hint = match (self.tessellation, name) {
            (Tessellation::Square, "NE" | "SE" | "SW" | "NW") => {
                "; for hexagons, add \"grid\": \"hex\" to the set".into()
            }
            (Tessellation::Hex(_), "E" | "W") => {
                "; hexagons have either N and S, or E and W, so keep to one pair".into()
            }
            (Tessellation::Hex(_), "U" | "D") => "; hexagons do not stack, so remove it".into(),
            _ if name.len() > 2 && !known.contains(&name.to_uppercase().as_str()) => {
                format!("; use {}, or give the graph that has this face", known.join(", "))
            }
            _ => typo_or_choices(name, &known),
        };
        format!("unknown key \"{name}\"{hint}")
    }
}
