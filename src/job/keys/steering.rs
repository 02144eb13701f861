//! The keys that restrict the output.

use super::key::Part::Cells;
use super::key::Setter::{Input, Text};
use super::key::{Dash, Group, Key, push, put};
use crate::job::{levels, values};

const HEADING: &str =
    "Steering (a VALUE is '#rrggbb', a character, or a tile's number, id or type)";

#[rustfmt::skip]
pub static STEERING: Group = Group { heading: HEADING, keys: &[
    Key::new("group", "NAME=VALUE",
        "Repeat it to build a set, whose NAME then serves as a VALUE; tile numbers may be a range, 30..35",
        Text(|to, text| push(&mut to.steering.group, values::group(text))))
        .repeats()
        .affects(&[Cells]).on_graphs().in_chunks(),
    Key::switch("ground",
        "Keep the sample's bottom at the output's bottom; with levels, that is the lowest",
        |to| to.steering.ground = true)
        .in_chunks(),
    Key::new("anchor", "EDGE",
        "The same for any edge",
        Text(|to, text| push(&mut to.steering.anchor, values::one_of(&values::EDGES, text))))
        .repeats().choices(|| values::names(&values::EDGES))
        .in_chunks(),
    Key::new("border", "VALUE",
        "Every outermost cell is VALUE; repeat it to allow several",
        Text(|to, text| push(&mut to.steering.border, values::name(text))))
        .repeats().dash(Dash::Numbers)
        .affects(&[Cells]),
    Key::new("pin", "X,Y[,Z]=VALUE",
        "Fix one cell; 0,0 is top left. Z defaults to the lowest level that VALUE may stand on. \
        With --graph, write NODE=VALUE",
        Text(|to, text| push(&mut to.steering.pin, values::pin(text))))
        .dash(Dash::Any)
        .repeats()
        .affects(&[Cells]).on_graphs().in_chunks(),
    Key::new("sketch", "FILE",
        "A rough picture or map of any size, in the sample's values or near colours, to follow",
        Input(|to, path| to.steering.sketch = Some(path)))
        .affects(&[Cells]),
    Key::new("template", "FILE",
        "Keep what is drawn and fill the rest: transparent pixels, '?', empty fields or empty tiles",
        Input(|to, path| to.steering.template = Some(path)))
        .affects(&[Cells]).on_graphs(),
    Key::new("template-at", "X,Y",
        "Where a template smaller than --size goes [default: 0,0]",
        Text(|to, text| put(&mut to.steering.template_at, values::position(text))))
        .requires("template")
        .affects(&[Cells]),
    Key::new("free", "VALUE",
        "What marks the template's free cells instead",
        Text(|to, text| push(&mut to.steering.free, values::name(text))))
        .repeats().dash(Dash::Numbers).requires("template")
        .affects(&[Cells]).on_graphs(),
    Key::new("mask", "FILE",
        "Generate only where this file is drawn; the outside is transparent, blank or black",
        Input(|to, path| to.steering.mask = Some(path)))
        .affects(&[Cells]),
    Key::new("layout", "FILE",
        "A text plan whose cells --allow restricts",
        Input(|to, path| to.steering.layout = Some(path)))
        .requires("allow")
        .affects(&[Cells]),
    Key::new("allow", "CHAR=VALUE",
        "The layout's cells marked CHAR take only the allowed values",
        Text(|to, text| push(&mut to.steering.allow, values::allow(text))))
        .repeats().dash(Dash::Any).requires("layout")
        .affects(&[Cells]),
    Key::new("weight", "VALUE=FACTOR",
        "More or less of VALUE; 0 means only where pinned",
        Text(|to, text| push(&mut to.steering.weight, values::weight(text))))
        .repeats().dash(Dash::Any)
        .affects(&[Cells]).on_graphs().in_chunks(),
    Key::new("connect", "VALUE",
        "All cells holding these values form one region; repeat it for each value",
        Text(|to, text| push(&mut to.steering.connect, values::name(text))))
        .repeats().dash(Dash::Numbers)
        .affects(&[Cells]).on_graphs(),
    Key::new("count", "VALUE=MIN..MAX",
        "How many cells hold VALUE; one number means exactly, and either bound may be left out",
        Text(|to, text| push(&mut to.steering.count, values::count(text))))
        .repeats().dash(Dash::Any)
        .affects(&[Cells]).on_graphs(),
    Key::new("spacing", "VALUE=K",
        "Any two such cells are at least K apart along x or along y",
        Text(|to, text| push(&mut to.steering.levels.spacing, levels::limit(text))))
        .repeats().dash(Dash::Any)
        .affects(&[Cells]),
    Key::new("max-run", "VALUE=K",
        "No row or column has more than K such cells in a line",
        Text(|to, text| push(&mut to.steering.levels.max_run, levels::limit(text))))
        .repeats().dash(Dash::Any)
        .affects(&[Cells]),
    Key::new("path", "FROM TO MIN..MAX",
        "Both values occur, and the shortest walk between them over the --connect values has that many steps",
        Text(|to, text| push(&mut to.steering.levels.path, levels::path(text))))
        .repeats().dash(Dash::Numbers).requires("connect")
        .affects(&[Cells]),
    Key::new("gate", "START KEY DOOR GOAL",
        "All four occur. From START, KEY can be reached without stepping on DOOR, and GOAL cannot",
        Text(|to, text| push(&mut to.steering.levels.gate, levels::gate(text))))
        .repeats().dash(Dash::Numbers).requires("connect")
        .affects(&[Cells]),
    Key::new("max-repeats", "WxH=K",
        "Redo blocks that occur more than K times, as far as the rules allow",
        Text(|to, text| push(&mut to.steering.max_repeats, values::max_repeats(text))))
        .repeats()
        .affects(&[Cells]),
] };
