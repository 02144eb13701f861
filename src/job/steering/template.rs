//! `--template` keeps what is drawn, and fills the rest.

use anyhow::{Result, ensure};

use super::Builder;
use super::regrow::Region;
use crate::formats::values::Kind;
use crate::grid::Grid;
use crate::job::diagnostic::Diagnostic;
use crate::job::explain::Request;
use crate::job::input::guides::Template;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Input, Setter::Text, push, put};
use crate::job::remedy::Remedy;
use crate::job::values::{self, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("template", "FILE",
    "Keep what is drawn and fill the rest: transparent pixels, '?', empty fields or empty tiles",
    Input(|to, path| to.steering.template = Some(path)))
    .affects(&[Cells]).local().on_graphs();

#[rustfmt::skip]
pub const AT: Key = Key::new("template-at", "X,Y",
    "Where a template smaller than --size goes [default: 0,0]",
    Text(|to, text| put(&mut to.steering.template_at, values::position(text))))
    .requires("template").affects(&[Cells]);

#[rustfmt::skip]
pub const FREE: Key = Key::new("free", "VALUE",
    "What marks the template's free cells instead",
    Text(|to, text| push(&mut to.steering.free, values::name(text))))
    .repeats().dash(Dash::Numbers).requires("template").affects(&[Cells]).local().on_graphs();

pub fn add(job: &mut Builder, template: Option<Template>) -> Result<()> {
    let regrow = job.settings.regrow.as_ref().map(Region::labels);
    let Some((origin, cells)) = template else {
        job.made.recorded.extend(regrow.map(|[_, recorded]| recorded));
        return Ok(());
    };
    let mut recorded =
        Vec::from_iter(job.settings.template.as_ref().map(|_| "--template FILE".to_owned()));
    recorded.extend(job.settings.free.iter().map(|free| flag("free", free)));
    if let Some([label, own]) = regrow {
        recorded.push(own);
        job.add_as(label, recorded.join(" "), Constraint::TemplateAt { origin, cells });
        return Ok(());
    }
    let path = job.settings.template.clone().unwrap_or_default();
    let (label, drawn, size) = (flag("template", &path.to_string_lossy()), cells.size(), job.size);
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
    recorded.insert(1, format!("--template-at {origin}"));
    job.add_as(label, recorded.join(" "), Constraint::TemplateAt { origin, cells });
    Ok(())
}

pub fn remedies(request: &Request, cells: &Grid<Option<u32>>) -> Vec<Remedy> {
    if request.settings.steering.regrow.is_some() {
        return vec![Remedy::advice(
            "a larger --regrow region, which leaves more ways to join the cells around it",
        )];
    }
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
