//! `--template` keeps what is drawn, and fills the rest.

use anyhow::{Result, ensure};

use super::Builder;
use crate::formats::values::Kind;
use crate::grid::Grid;
use crate::job::diagnostic::Diagnostic;
use crate::job::explain::Request;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Input, Setter::Text, push, put};
use crate::job::remedy::Remedy;
use crate::job::values::{self, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("template", "FILE",
    "Keep what is drawn and fill the rest: transparent pixels, '?', empty fields or empty tiles",
    Input(|to, path| to.steering.template = Some(path)))
    .affects(&[Cells]).on_graphs();

#[rustfmt::skip]
pub const AT: Key = Key::new("template-at", "X,Y",
    "Where a template smaller than --size goes [default: 0,0]",
    Text(|to, text| put(&mut to.steering.template_at, values::position(text))))
    .requires("template").affects(&[Cells]);

#[rustfmt::skip]
pub const FREE: Key = Key::new("free", "VALUE",
    "What marks the template's free cells instead",
    Text(|to, text| push(&mut to.steering.free, values::name(text))))
    .repeats().dash(Dash::Numbers).requires("template").affects(&[Cells]).on_graphs();

pub fn add(job: &mut Builder, cells: Option<Grid<Option<u32>>>) -> Result<()> {
    let (Some(path), Some(cells)) = (&job.settings.template, cells) else { return Ok(()) };
    let label = flag("template", &path.to_string_lossy());
    let (origin, drawn, size) =
        (job.settings.template_at.unwrap_or_default(), cells.size(), job.size);
    // A template that moves by an odd number of shifted lines comes apart.
    let tessellation = job.source.codec().tessellation();
    ensure!(
        tessellation.counted_from([origin.x as i64, origin.y as i64]) == tessellation,
        Diagnostic::usage(format!(
            "--template-at {origin} would shear the template, as the cells are {tessellation}; move it by an even number of those"
        ))
    );
    ensure!(
        size.holds(origin, drawn),
        "{label} is {drawn}, which does not fit the {size} output at {origin}; raise --size or leave it out"
    );
    if drawn == size && !cells.cells().contains(&None) {
        job.warn(format!("{label} has no free cell, so there is nothing to fill; erase a part, name the marker with --free, or raise --size"));
    }
    let mut recorded = format!("--template FILE --template-at {origin}");
    recorded.extend(job.settings.free.iter().map(|free| format!(" {}", flag("free", free))));
    job.add_as(label, recorded, Constraint::TemplateAt { origin, cells });
    Ok(())
}

pub fn remedies(request: &Request, cells: &Grid<Option<u32>>) -> Vec<Remedy> {
    let mut remedies = vec![
        "erasing more of the template around that cell",
        "drawing a rim round each shape of the template, as the sample has, or leaving a few free cells between shapes that the sample keeps apart",
    ];
    let corners = [cells.cells().first(), cells.cells().last()];
    if cells.size() != request.options.size || corners.contains(&Some(&None)) {
        remedies.insert(
            1,
            "cropping a few cells off each side of a template that is extended: an edge can cut shapes so that they cannot go on",
        );
    }
    if request.source.codec().kind() == Kind::Pixels {
        remedies.push("a template made without --scale, if this one is enlarged");
    }
    remedies.into_iter().map(Remedy::advice).collect()
}
