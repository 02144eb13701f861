//! `--max-repeats` redoes blocks that occur too often. It never fails a run or a check.

use super::Builder;
use crate::grid::Size;
use crate::job::keys::key::{Key, Part::Cells, Setter::Text, push};
use crate::job::values::{self, Parsed, Spelled, flag};
use crate::limits::MAX_SIDE;
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("max-repeats", "WxH=K",
    "Redo blocks that occur more than K times, as far as the rules allow",
    Text(|to, text| push(&mut to.steering.max_repeats, parse(text)))).repeats()
    .affects(&[Cells]);

pub fn parse(text: &str) -> Parsed<Spelled<(Size, usize)>> {
    let (block, limit) = text.split_once('=').ok_or("write WxH=K, such as 8x8=2")?;
    let limit = (limit.parse().ok().filter(|&limit| limit > 0)).ok_or("K must be 1 or more")?;
    values::spelled(text, (values::rectangle(block, MAX_SIDE)?, limit))
}

pub fn add(job: &mut Builder) {
    for &Spelled { ref text, value: (Size { width, height, .. }, limit) } in
        &job.settings.max_repeats
    {
        job.add(flag("max-repeats", text), Constraint::MaxRepeats { width, height, limit });
    }
}
