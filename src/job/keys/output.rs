//! The keys that say what is written.

use super::key::InputKind::Samples;
use super::key::Part::{Console, Files, Model, Pictures};
use super::key::Setter::{Output, Text};
use super::key::{Group, Key, put};
use crate::formats::Format;
use crate::job::values;

const MAX_SCALE: u32 = 1024;
const MAX_VARIATIONS: u32 = 100_000;

#[rustfmt::skip]
pub static OUTPUT: Group = Group { heading: "Output", keys: &[
    Key::new("output", "FILE",
        "Where to write; the extension picks the format. Repeat it for several files of one \
        result. '-' is standard output",
        Output(|to, path| to.output.files.push(path)))
        .short('o').repeats()
        .affects(&[Files]).on_graphs().in_chunks(),
    Key::new("format", "FORMAT",
        "The format of every -o, whatever its extension",
        Text(|to, text| put(&mut to.output.format, values::one_of(&Format::NAMES, text))))
        .choices(|| values::names(&values::formats_but(Format::Aseprite)))
        .affects(&[Model, Files]).on_graphs().in_chunks(),
    Key::new("scale", "K",
        "Enlarge pictures K times, keeping pixels sharp [default: 1]",
        Text(|to, text| put(&mut to.output.scale, values::whole(text, 1..=MAX_SCALE))))
        .affects(&[Pictures]).in_chunks(),
    Key::new("origins", "FILE",
        "Also write where each cell came from, as a 16-bit PNG of x, y and the sample's number",
        Output(|to, path| to.output.origins = Some(path)))
        .only_for(Samples).affects(&[Files]).in_chunks(),
    Key::switch("json",
        "Print one JSON object with the result or the failure",
        |to| to.output.json = true)
        .affects(&[Console]).on_graphs().in_chunks(),
    Key::switch("quiet",
        "Leave out the summary and progress lines; warnings and errors still show",
        |to| to.output.quiet = true)
        .short('q')
        .affects(&[Console]).on_graphs().in_chunks(),
] };

#[rustfmt::skip]
pub static EXPLORING: Group = Group { heading: "Exploring", keys: &[
    Key::new("variations", "K",
        "Make K results, from the seed upward, as NAME-0.EXT, NAME-1.EXT and so on",
        Text(|to, text| put(&mut to.output.variations, values::whole(text, 1..=MAX_VARIATIONS))))
        .affects(&[Files]).on_graphs().in_chunks(),
    Key::new("contact-sheet", "FILE",
        "Also draw all variations, numbered, in one picture",
        Output(|to, path| to.output.contact_sheet = Some(path)))
        .requires("variations")
        .affects(&[Files]).in_chunks(),
    Key::new("repeat-preview", "FILE",
        "Also write a wrapping output repeated 3x3, to judge its seams",
        Output(|to, path| to.output.repeat_preview = Some(path)))
        .affects(&[Files]),
    Key::new("animate", "FILE",
        "Record the solve as an animation: .gif, or .png or .apng for APNG",
        Output(|to, path| to.output.animate = Some(path)))
        .excludes(&["variations", "chunk", "regrow"])
        .affects(&[Files]),
    Key::new("debug-image", "FILE",
        "If there is no result, draw how far the search got, with the trouble marked",
        Output(|to, path| to.output.debug_image = Some(path)))
        .affects(&[Pictures]).in_chunks(),
    Key::switch("watch",
        "Run again, with the same seed, whenever an input is saved; Ctrl-C stops",
        |to| to.output.watch = true)
        .affects(&[Console]).on_graphs().in_chunks(),
] };
