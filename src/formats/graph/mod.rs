//! Graph files: nodes, edges between their faces, and figures to draw.

pub mod filling;
pub mod svg;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use ahash::AHashMap;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::syntax::{Document, Syntax};
use super::table::each_entry;
use super::{Assets, text_file};
use crate::geometry::{Graph, GraphEdge};
use crate::limits::MAX_SIDE;
use crate::tileset::file::Version;
use crate::tileset::{PLAIN_FACE, TileSet, or_remedy, suggestion, typo_or_choices};

/// The nodes are one row of an output.
const MAX_NODES: usize = MAX_SIDE;
const MAX_EDGES: usize = 1 << 24;
/// The text of one node or edge.
const MAX_ENTRY_BYTES: usize = 1 << 20;
/// Keeps the sums of a picture's coordinates finite.
const MAX_COORDINATE: f64 = 1e15;

type Point = [f64; 2];

pub struct GraphFile {
    pub path: PathBuf,
    pub graph: Graph,
    pub ids: Vec<String>,
    numbers: AHashMap<String, u32>,
    figures: Vec<Figure>,
    /// Whether no node has an id, so that edges name them by their indices.
    are_ends_indices: bool,
}

/// How a node is drawn. It may have neither part.
#[derive(Default)]
struct Figure {
    position: Option<Point>,
    outline: Vec<Point>,
}

/// The lists are parsed entry by entry, so that an error can name its entry.
#[derive(Deserialize)]
#[serde(expecting = "an object with \"nodes\" and \"edges\"")]
struct Lists<'a> {
    #[serde(rename = "version")]
    _version: Option<Version>,
    #[serde(borrow)]
    nodes: &'a RawValue,
    /// NetworkX and d3 may call them links.
    #[serde(alias = "links")]
    edges: &'a RawValue,
}

/// An edge as NetworkX and d3 write it. Other keys are the user's own.
#[derive(Deserialize)]
struct LinkEntry<'a> {
    #[serde(borrow)]
    source: &'a RawValue,
    target: &'a RawValue,
}

/// Other keys are the user's own.
#[derive(Deserialize)]
struct NodeEntry<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    index: Option<&'a RawValue>,
    pos: Option<&'a RawValue>,
    position: Option<&'a RawValue>,
    x: Option<&'a RawValue>,
    y: Option<&'a RawValue>,
    outline: Option<&'a RawValue>,
}

impl GraphFile {
    /// Reads a graph whose edges join faces of `set`.
    pub fn read(assets: &Assets, path: &Path, set: &TileSet) -> Result<Self> {
        let text = text_file::read_map(assets, path)?;
        let lists: Lists = Document { path, text: &text, syntax: Syntax::Json }.parse_json()?;
        let (graph, ids, numbers, figures) = Default::default();
        let mut file =
            Self { path: path.to_owned(), graph, ids, numbers, figures, are_ends_indices: true };
        file.add_lists(&lists, set).with_context(|| path.display().to_string())?;
        Ok(file)
    }

    fn add_lists(&mut self, lists: &Lists, set: &TileSet) -> Result<()> {
        walk("nodes", lists.nodes, MAX_NODES, |node| self.add_node(node))?;
        ensure!(!self.ids.is_empty(), "\"nodes\" is empty; list at least one");
        self.graph.nodes = self.ids.len();
        let faces: Vec<_> = set.ruled_faces().collect();
        walk("edges", lists.edges, MAX_EDGES, |edge| self.add_edge(edge, &faces))
    }

    fn add_node(&mut self, node: &RawValue) -> Result<()> {
        let (id, figure) = if node.get().starts_with('{') {
            let entry: NodeEntry = serde_json::from_str(node.get())
                .map_err(|_| anyhow!("a key is given twice; keep one"))?;
            self.are_ends_indices &= entry.id.is_none();
            let id = name(entry.id.or(entry.name).context("it has no \"id\"; add one")?)?;
            let figure = entry.figure().with_context(|| format!("node \"{id}\""))?;
            (id, figure)
        } else {
            self.are_ends_indices = false;
            (name(node)?, Figure::default())
        };
        if let Some(earlier) = self.numbers.insert(id.to_string(), self.ids.len() as u32) {
            bail!("\"{id}\" is the id of nodes[{earlier}] too; rename one");
        }
        self.ids.push(id.into_owned());
        self.figures.push(figure);
        Ok(())
    }

    fn add_edge(&mut self, edge: &RawValue, faces: &[(usize, &str)]) -> Result<()> {
        let parts: Vec<&RawValue> = serde_json::from_str(edge.get())
            .or_else(|_| {
                serde_json::from_str(edge.get())
                    .map(|LinkEntry { source, target }| vec![source, target])
            })
            .unwrap_or_default();
        let (ends, named) = match parts[..] {
            [from, to] => ([from, to], [PLAIN_FACE; 2].map(Cow::from)),
            [from, to, near, far] => ([from, to], [name(near)?, name(far)?]),
            _ => bail!(
                r#"write an edge as [NODE, NODE], [NODE, NODE, FACE, FACE] or {{"source": NODE, "target": NODE}}"#
            ),
        };
        let ends = [self.end(ends[0])?, self.end(ends[1])?];
        ensure!(ends[0] != ends[1], "it joins \"{}\" to itself; remove it", self.ids[ends[0]]);
        let face = |end: usize| {
            let found = faces.iter().find(|(_, face)| *face == named[end]);
            found.map(|&(number, _)| number as u8).with_context(|| {
                let known: Vec<&str> = faces.iter().map(|&(_, face)| face).collect();
                let remedy = match known[..] {
                    [] => "; give the tiles sockets or neighbors for it".into(),
                    _ => typo_or_choices(&named[end], &known),
                };
                format!(
                    "node \"{}\" shows the face \"{}\", for which no tile has a rule{remedy}",
                    self.ids[ends[end]], named[end]
                )
            })
        };
        let edge = GraphEdge { ends: ends.map(|node| node as u32), faces: [face(0)?, face(1)?] };
        self.graph.edges.push(edge);
        Ok(())
    }

    /// The node at one end of an edge. Besides an id, d3 allows a copy of the node, or its index.
    fn end(&self, end: &RawValue) -> Result<usize> {
        let copy =
            end.get().starts_with('{').then(|| serde_json::from_str::<NodeEntry>(end.get()).ok());
        let id = name(copy.flatten().and_then(|copy| copy.id.or(copy.index)).unwrap_or(end))?;
        let index =
            id.parse().ok().filter(|&index| self.are_ends_indices && index < self.ids.len());
        index.map_or_else(|| self.node(&id), Ok)
    }

    /// A node's index in the list.
    pub fn node(&self, id: &str) -> Result<usize> {
        self.numbers.get(id).map(|&number| number as usize).with_context(|| {
            let typo = suggestion(id, self.ids.iter().take(10_000).map(String::as_str));
            format!(
                "the graph has no node \"{id}\"{}",
                or_remedy(typo, "use an id from its \"nodes\"")
            )
        })
    }
}

impl NodeEntry<'_> {
    fn figure(&self) -> Result<Figure> {
        let number = |text: &RawValue| text.get().parse::<f64>().ok();
        let position = match (self.position, self.x, self.y) {
            // This is NetworkX's key, but other programs give it other meanings.
            (None, None, None) => {
                self.pos.and_then(|point| serde_json::from_str(point.get()).ok()).map(Some)
            }
            (Some(point), None, None) => Some(serde_json::from_str(point.get()).ok()),
            (None, Some(x), Some(y)) => Some(number(x).zip(number(y)).map(Point::from)),
            _ => Some(None),
        };
        let position = position.map(|point| {
            point.context("write its position as \"position\": [X, Y], or as \"x\" and \"y\"")
        });
        let outline = self.outline.map(|points| {
            let points = serde_json::from_str(points.get())
                .ok()
                .filter(|points: &Vec<Point>| points.len() >= 3);
            points.context("write its outline as three or more points, [[X, Y], ...]")
        });
        let figure = Figure {
            position: position.transpose()?,
            outline: outline.transpose()?.unwrap_or_default(),
        };
        ensure!(
            figure.points().flatten().all(|coordinate| coordinate.abs() <= MAX_COORDINATE),
            "a coordinate is past the limit of {MAX_COORDINATE:e}; scale them down"
        );
        Ok(figure)
    }
}

impl Figure {
    fn points(&self) -> impl Iterator<Item = Point> {
        self.outline.iter().copied().chain(self.position)
    }
}

/// Visits the entries of the list under `key`.
fn walk(
    key: &str,
    list: &RawValue,
    limit: usize,
    mut visit: impl FnMut(&RawValue) -> Result<()>,
) -> Result<()> {
    let walked = each_entry(list, |index, entry| {
        ensure!(index < limit, "the graph has over {limit} {key}; fill it in parts");
        ensure!(
            entry.get().len() <= MAX_ENTRY_BYTES,
            "{key}[{index}] is over the limit of {MAX_ENTRY_BYTES} bytes; simplify it"
        );
        visit(entry).with_context(|| format!("{key}[{index}]"))
    });
    walked.with_context(|| format!("\"{key}\" is not a list; put its entries in [ ]"))?.map(drop)
}

/// Text in quotes, or a whole number as it is spelled. NetworkX names the nodes of its grids by
/// lists of numbers, and `[2, 3]` becomes `2,3`.
fn name(json: &RawValue) -> Result<Cow<'_, str>> {
    let text = json.get();
    match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(plain) if !plain.contains('\\') => Ok(plain.into()),
        Some(_) => Ok(serde_json::from_str::<String>(text)?.into()),
        None if text.parse::<i128>().is_ok() => Ok(text.into()),
        None => {
            let numbers = serde_json::from_str::<Vec<i64>>(text).ok().filter(|list| list.len() > 1);
            let numbers = numbers.with_context(|| {
                format!("{text:.40} is not a name; write text in quotes, or a whole number")
            })?;
            Ok(Vec::from_iter(numbers.iter().map(i64::to_string)).join(",").into())
        }
    }
}
