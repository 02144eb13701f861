//! `--jump` makes a level crossable from left to right, over what `--solid` names.

use anyhow::{Result, bail, ensure};

use super::Builder;
use crate::job::diagnostic::Diagnostic;
use crate::job::input::source::Source;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push, put};
use crate::job::{analysis, naming, values};
use crate::options::Constraint;

/// The work of judging a level grows with the area of a jump.
const MAX_REACH: usize = 64;
/// The usual ways to mark solid tiles in an editor.
const PROPERTIES: [&str; 2] = ["property:collides", "property:solid"];

#[rustfmt::skip]
pub const KEY: Key = Key::new("jump", "HxW",
    "The level can be crossed from left to right by jumps of up to H cells up and W sideways; implies --ground",
    Text(|to, text| put(&mut to.steering.jump, parse(text))));

#[rustfmt::skip]
pub const SOLID: Key = Key::new("solid", "VALUE",
    "What carries and blocks the player; repeat it for each value [default: judged from the sample]",
    Text(|to, text| push(&mut to.steering.solid, values::name(text))))
    .repeats().dash(Dash::Numbers).requires("jump").affects(&[Cells]);

pub const ADVICE: &str = "a higher or wider --jump, or other values in --solid";

fn parse(text: &str) -> values::Parsed<[usize; 2]> {
    let numbers = values::numbers(text, &['x', 'X']).and_then(|numbers| numbers.try_into().ok());
    let fits = |&[height, width]: &[usize; 2]| width > 0 && height.max(width) <= MAX_REACH;
    numbers.filter(fits).ok_or(format!("write HxW, such as 4x7, with numbers up to {MAX_REACH}"))
}

pub fn add(job: &mut Builder) -> Result<()> {
    let Some([height, width]) = job.settings.jump else { return Ok(()) };
    let (flags, mut solid) = job.union("solid", &job.settings.solid)?;
    if solid.is_empty() {
        let marked = PROPERTIES.iter().filter_map(|name| job.values(name, name).ok());
        solid = marked.flatten().collect();
    }
    if solid.is_empty() {
        let (Source::Samples(samples), codec) = (job.source, job.source.codec()) else {
            bail!(Diagnostic::usage("--jump cannot tell which tiles are solid; give --solid"));
        };
        solid = analysis::solid_values(&samples.grids, &codec.stacks());
        ensure!(
            !solid.is_empty(),
            Diagnostic::usage("--jump finds no floor in the sample; give --solid")
        );
        let names = naming::list(solid.iter().map(|&value| codec.name(value)));
        job.warn(format!("--jump takes these for solid: {names}; if that is wrong, give --solid"));
    }
    let label = format!("--jump {height}x{width} {flags}").trim_end().into();
    job.add(label, Constraint::Jump { solid, height, width });
    Ok(())
}

pub fn headline(furthest: Option<&str>) -> String {
    let stuck = |cell| format!("no jump leads further to the right than {cell}");
    furthest.map_or("the first column has nothing to stand on".into(), stuck)
}
