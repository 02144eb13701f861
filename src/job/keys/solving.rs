//! The keys that say what to generate and how hard to try.

use super::key::Part::{Cells, Time};
use super::key::Setter::Text;
use super::key::{Dash, Group, Key, put};
use crate::job::values;

#[rustfmt::skip]
pub static SOLVING: Group = Group { heading: "Solving", keys: &[
    Key::new("size", "WxH",
        "Exact size of the output in pixels or tiles: S, WxH or WxHxD \
        [default: 48, or twice a side of the sample that is that long; the size of a template, layout or mask]",
        Text(|to, text| put(&mut to.solving.size, values::size(text))))
        .short('s')
        .affects(&[Cells]).local().in_chunks(),
    Key::new("periodic", "AXES",
        "The output wraps seamlessly: x, y, xy or none, and z for levels; bare means xy",
        Text(|to, text| put(&mut to.solving.periodic, values::axes(text))))
        .bare("xy", Some("none"))
        .affects(&[Cells]),
    Key::new("seed", "N",
        "The same seed gives the same output [default: random, and printed]",
        Text(|to, text| put(&mut to.solving.seed, values::whole(text, 0..=u64::MAX))))
        .affects(&[Cells]).local().on_graphs().in_chunks(),
    Key::new("heuristic", "H",
        "Which cell is decided next [default: entropy]",
        Text(|to, text| put(&mut to.solving.heuristic, values::one_of(&values::HEURISTICS, text))))
        .choices(|| values::names(&values::HEURISTICS))
        .affects(&[Cells]).local().on_graphs().in_chunks(),
    Key::switch("classic",
        "Plain weighted choice, with no steering toward the sample's mix",
        |to| to.solving.classic = true)
        .on_graphs().in_chunks(),
    Key::new("refine", "EFFORT",
        "Spend more time to match the sample's mix closely: 1 to 5 or max; bare means 2",
        Text(|to, text| put(&mut to.solving.refine, values::effort(text))))
        .bare("2", None)
        .affects(&[Cells]).local(),
    Key::new("chunk", "X,Y",
        "Make this piece, of --size, of the endless world that --seed selects",
        Text(|to, text| {
            to.steering.is_in_world = true;
            put(&mut to.solving.chunk, values::chunk(text))
        }))
        .dash(Dash::Any)
        .affects(&[Cells]).in_chunks(),
    Key::new("threads", "N",
        "Changes the speed, never the output [default: all cores]",
        Text(|to, text| put(&mut to.solving.threads, values::threads(text))))
        .affects(&[Time]).on_graphs().in_chunks(),
    Key::new("timeout", "SECONDS",
        "Give up after this long",
        Text(|to, text| put(&mut to.solving.timeout, values::seconds(text))))
        .affects(&[Time]).on_graphs().in_chunks(),
] };
