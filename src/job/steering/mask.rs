//! `--mask` generates only inside an outline.

use anyhow::Result;

use super::Builder;
use crate::grid::Grid;
use crate::job::input::guides::fitted;
use crate::job::keys::key::{Key, Part::Cells, Setter::Input};
use crate::job::values::flag;
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("mask", "FILE",
    "Generate only where this file is drawn; the outside is transparent, blank or black",
    Input(|to, path| to.steering.mask = Some(path)))
    .affects(&[Cells]);

pub const ADVICE: &str = "a smoother or wider --mask around that cell";

pub fn add(job: &mut Builder, inside: Option<Grid<bool>>, outside: u32) -> Result<()> {
    let (Some(path), Some(inside)) = (&job.settings.mask, inside) else { return Ok(()) };
    let label = flag("mask", &path.to_string_lossy());
    let inside = fitted(&label, path, &inside, (job.size, false))?;
    if !inside.cells().contains(&false) {
        job.warn(format!("{label} has no transparent, black or blank cell, so it masks nothing; erase the outside"));
    }
    job.add_as(label, "--mask FILE".into(), Constraint::Mask { inside, outside });
    Ok(())
}
