//! Cells whose neighbours are listed one by one.

use ahash::AHashSet;

/// Nodes numbered from 0, and the edges between them.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: usize,
    pub edges: Vec<GraphEdge>,
}

impl Graph {
    /// The pairs of faces that edges join, both ways round and in rising order.
    pub fn face_pairs(&self) -> Vec<[u8; 2]> {
        let pairs: AHashSet<[u8; 2]> = self.edges.iter().flat_map(GraphEdge::both_ways).collect();
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs
    }
}

/// One edge of a graph.
#[derive(Clone, Copy, Debug)]
pub struct GraphEdge {
    /// Two different nodes.
    pub ends: [u32; 2],
    /// The number of the face that each of them shows the other.
    pub faces: [u8; 2],
}

impl GraphEdge {
    /// Returns the near and the far face, as seen from each end.
    pub fn both_ways(&self) -> [[u8; 2]; 2] {
        [self.faces, [self.faces[1], self.faces[0]]]
    }
}

/// One node's view of an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Stands for a pair of faces, as a direction does on a grid.
    pub direction: u16,
    /// The direction that leads back.
    pub reverse: u16,
    pub node: u32,
}

/// Each node's links, with those of one direction side by side.
#[derive(Debug)]
pub struct Links {
    /// Where each node's links start, and at last where all end.
    starts: Vec<u32>,
    links: Vec<Link>,
}

impl Links {
    /// `directions` gives the direction of an edge from its first node, and from its second.
    pub fn new(graph: &Graph, directions: impl Fn(&GraphEdge) -> [u16; 2]) -> Self {
        let mut starts = vec![0_u32; graph.nodes + 1];
        for node in graph.edges.iter().flat_map(|edge| edge.ends) {
            starts[node as usize + 1] += 1;
        }
        (0..graph.nodes).for_each(|node| starts[node + 1] += starts[node]);
        let (mut free, mut links) = (starts.clone(), vec![Link::default(); 2 * graph.edges.len()]);
        for edge in &graph.edges {
            let directions = directions(edge);
            for (near, far) in [(0, 1), (1, 0)] {
                let slot = &mut free[edge.ends[near] as usize];
                let (direction, reverse) = (directions[near], directions[far]);
                links[*slot as usize] = Link { direction, reverse, node: edge.ends[far] };
                *slot += 1;
            }
        }
        for span in starts.windows(2) {
            links[span[0] as usize..span[1] as usize].sort_unstable();
        }
        Self { starts, links }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// Twice the number of edges.
    pub fn count(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub fn of(&self, node: usize) -> &[Link] {
        &self.links[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    #[inline]
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.of(node).iter().map(|link| link.node as usize)
    }

    /// The first `count` nodes of a ball as a graph of their own, numbered in the ball's order.
    pub fn among(&self, ball: &Ball, count: usize) -> Self {
        let mut part = Self { starts: vec![0], links: Vec::new() };
        for &node in &ball.nodes[..count] {
            let renumber = |link: &Link| {
                let place = ball.place(link.node as usize).filter(|&place| place < count)?;
                Some(Link { node: place as u32, ..*link })
            };
            part.links.extend(self.of(node).iter().filter_map(renumber));
            part.starts.push(part.links.len() as u32);
        }
        part
    }
}

/// A set of nodes that grows breadth first. Clearing it costs only as much as it holds.
#[derive(Default)]
pub struct Ball {
    pub nodes: Vec<usize>,
    /// Each node's place in `nodes`, plus one.
    places: Vec<u32>,
    /// All neighbours of this many of the first nodes are in.
    expanded: usize,
}

impl Ball {
    pub fn clear(&mut self, links: &Links) {
        self.nodes.drain(..).for_each(|node| self.places[node] = 0);
        self.places.resize(links.nodes(), 0);
        self.expanded = 0;
    }

    /// Starts over with just these nodes.
    pub fn reset(&mut self, links: &Links, nodes: &[usize]) {
        self.clear(links);
        nodes.iter().for_each(|&node| _ = self.add(node));
    }

    /// Returns whether the node is new.
    pub fn add(&mut self, node: usize) -> bool {
        let is_new = self.places[node] == 0;
        if is_new {
            self.nodes.push(node);
            self.places[node] = self.nodes.len() as u32;
        }
        is_new
    }

    pub fn place(&self, node: usize) -> Option<usize> {
        (self.places[node] as usize).checked_sub(1)
    }

    /// Takes in neighbours until it holds `count` nodes or more, or there are none left.
    pub fn grow(&mut self, links: &Links, count: usize) {
        while self.nodes.len() < count && self.expanded < self.nodes.len() {
            self.surround(links, self.expanded + 1);
        }
    }

    /// Takes in all neighbours of the first `count` nodes.
    pub fn surround(&mut self, links: &Links, count: usize) {
        while self.expanded < count {
            links.neighbours(self.nodes[self.expanded]).for_each(|next| _ = self.add(next));
            self.expanded += 1;
        }
    }
}
