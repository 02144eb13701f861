//! The shape of a graph, and where its tile set does not suit it.

use std::fmt;

use serde::Serialize;

use crate::formats::graph::GraphFile;
use crate::formats::list_some;
use crate::geometry::{Ball, Links};
use crate::tileset::TileSet;

#[derive(Serialize)]
pub struct GraphReport {
    nodes: usize,
    edges: usize,
    /// The fewest and the most edges at a node.
    degrees: [usize; 2],
    /// Groups of nodes with no edge between them.
    parts: usize,
}

impl GraphReport {
    pub fn new(GraphFile { graph, .. }: &GraphFile) -> Self {
        let links = Links::new(graph, |_| [0; 2]);
        let degrees = || (0..graph.nodes).map(|node| links.of(node).len());
        let (mut reached, mut parts) = (Ball::default(), 0);
        reached.clear(&links);
        for node in 0..graph.nodes {
            parts += usize::from(reached.add(node));
            reached.grow(&links, usize::MAX);
        }
        let degrees = [degrees().min(), degrees().max()].map(Option::unwrap_or_default);
        Self { nodes: graph.nodes, edges: graph.edges.len(), degrees, parts }
    }
}

impl fmt::Display for GraphReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { nodes, edges, degrees: [fewest, most], parts } = *self;
        write!(f, "a graph of {nodes} nodes and {edges} edges, {fewest}")?;
        if most > fewest {
            write!(f, " to {most}")?;
        }
        write!(f, " at a node")?;
        if parts > 1 { write!(f, ", in {parts} separate parts") } else { Ok(()) }
    }
}

/// `left-right`, or one name if both faces have it.
pub fn spell_pair(set: &TileSet, pair: [u8; 2]) -> String {
    let [near, far] = pair.map(|face| set.face_name(face.into()));
    if near == far { near.into() } else { format!("{near}-{far}") }
}

pub fn warnings(file: &GraphFile, set: &TileSet) -> Vec<String> {
    let pairs = file.graph.face_pairs();
    let is_unused =
        |&(number, _): &(usize, &str)| pairs.iter().all(|pair| usize::from(pair[0]) != number);
    let unused = set.ruled_faces().filter(is_unused);
    let mut warnings: Vec<String> = unused
        .map(|(_, face)| {
            format!(
                "no edge joins the face \"{face}\"; check its spelling, or remove it from the tiles"
            )
        })
        .collect();
    for pair in pairs {
        let is_lonely = |&value: &u32| {
            !set.all_values().any(|other| set.fits_across(value, pair.map(usize::from), other))
        };
        let lonely = list_some(set.all_values().filter(is_lonely).map(|value| set.name(value)));
        if !lonely.is_empty() {
            warnings.push(format!(
                "nothing fits {lonely} across an edge {}, so only nodes without one can hold that; add a socket or a neighbour if it is not meant",
                spell_pair(set, pair)
            ));
        }
    }
    warnings
}
