//! Checks the tiles on a graph's nodes, which are one row of cells.

use super::constraints;
use super::report::{Report, distance};
use super::scope::Scope;
use crate::error::Error;
use crate::geometry::{Graph, Tessellation};
use crate::grid::{Grid, Position};
use crate::options::Options;
use crate::tileset::TileSet;

/// Unlike on a grid, a template exempts nothing from the rules.
pub fn check_graph(
    output: &Grid,
    set: &TileSet,
    graph: &Graph,
    options: &Options,
) -> Result<Report, Error> {
    let is_known = |value: u32| (value as usize) < set.variant_count();
    let (mut report, mut found) = (Report::default(), vec![0; set.variant_count()]);
    for at in output.size().positions() {
        match found.get_mut(output[at] as usize) {
            Some(count) => *count += 1,
            None => report.add_misfit(at, None),
        }
    }
    let weights: Vec<f64> = set.all_values().map(|value| set.weight(value)).collect();
    report.distance = distance(&found, report.misfit_count, &weights);

    let mut neighbours = vec![Vec::new(); graph.nodes];
    for edge in &graph.edges {
        let [near, far] = edge.ends.map(|node| Position::new(node as usize, 0));
        let (a, b) = (output[near], output[far]);
        if is_known(a) && is_known(b) && !set.fits_across(a, edge.faces.map(usize::from), b) {
            report.add_misfit(near, Some(far));
        }
        neighbours[near.x].push(edge.ends[1]);
        neighbours[far.x].push(edge.ends[0]);
    }
    report.checked = graph.edges.len();

    let mut scope = Scope::new(output, options, Tessellation::Square, is_known)?;
    scope.linked = Some(neighbours);
    constraints::check(&scope, |_, _| true, &mut report);
    Ok(report)
}
