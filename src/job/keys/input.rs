//! The keys that say where the rules come from.

use super::key::InputKind::{Samples, TileSet};
use super::key::Setter::{Input, Text};
use super::key::{Dash, Group, Key, push, put};
use crate::job::input::material;
use crate::job::values;

#[rustfmt::skip]
pub static INPUT: Group = Group { heading: "Input", keys: &[
    Key::new("samples", "SAMPLE",
        "Pictures (PNG, JPEG, TGA, TIFF, EXR, Aseprite and more), text maps, CSV or JSON grids, Tiled maps or LDtk projects",
        Input(|to, path| to.samples.push(path)))
        .repeats()
        .in_chunks(),
    Key::new("tiles", "TILESET",
        "JSON or TOML, the original program's XML, or a Tiled tile set with Wang sets (TSX, TSJ)",
        Input(|to, path| to.tiles = Some(path)))
        .on_graphs().in_chunks(),
] };

#[rustfmt::skip]
pub static TILE_SET: Group = Group { heading: "Tile set", keys: &[
    Key::new("subset", "NAME",
        "Use only this subset of a classic XML tile set",
        Text(|to, text| put(&mut to.selection.subset, values::name(text))))
        .only_for(TileSet).on_graphs().in_chunks(),
    Key::new("wang-set", "NAME",
        "The Wang set (terrain set) to use, if a Tiled tile set has several",
        Text(|to, text| put(&mut to.selection.wang_set, values::name(text))))
        .only_for(TileSet).on_graphs().in_chunks(),
    Key::new("graph", "FILE",
        "Fill the nodes of this JSON graph in place of a grid, and write .json or .svg",
        Input(|to, path| to.selection.graph = Some(path)))
        .only_for(TileSet).on_graphs(),
] };

#[rustfmt::skip]
pub static LEARNING: Group = Group { heading: "Learning", keys: &[
    Key::new("n", "N",
        "What must match the sample. N, WxH or WxHxD: windows of that size. pairs: neighbours on each \
        layer. soft: only the values [default: auto, the strictest that gives variety]",
        Text(|to, text| values::pattern(text).map(|n| (to.learning.pattern, to.learning.pattern_depth, to.learning.fit) = n)))
        .short('n').long("pattern-size")
        .only_for(Samples).in_chunks(),
    Key::new("likeness", "L",
        "How large the features that carry over are: 0 (only windows) to 5 [default: auto]",
        Text(|to, text| put(&mut to.learning.likeness, values::likeness(text))))
        .only_for(Samples).in_chunks(),
    Key::new("symmetry", "S",
        "Turned and mirrored copies to learn too: 1 to 8, none, mirror, rotate or all \
        [default: all; fewer for tiles, with --ground, and for art that has an up]",
        Text(|to, text| put(&mut to.learning.symmetry, values::symmetry(text))))
        .only_for(Samples).in_chunks(),
    Key::new("periodic-input", "AXES",
        "The sample wraps: x, y, xy, xyz or none [default: xy; for text, levels and shaded art, where its \
        edges fit; for tiles, none]",
        Text(|to, text| put(&mut to.learning.periodic_input, values::axes(text))))
        .bare("xy", Some("none"))
        .only_for(Samples).in_chunks(),
    Key::new("tile-size", "WxH",
        "Cut pictures into tiles of this size, S or WxH, and learn over the tiles",
        Text(|to, text| put(&mut to.learning.tile_size, values::tile_size(text))))
        .only_for_pictures().in_chunks(),
    Key::new("layer", "NAME",
        "Learn only this layer or group of a map; repeat it for several [default: all]",
        Text(|to, text| push(&mut to.learning.layer, values::name(text))))
        .repeats()
        .only_for(Samples).in_chunks(),
    Key::new("level", "NAME",
        "Learn only this level or world of an LDtk project; repeat it for several [default: all]",
        Text(|to, text| push(&mut to.learning.level, values::name(text))))
        .repeats()
        .only_for(Samples).in_chunks(),
    Key::new("with", "IN=OUT",
        "Another map of the sample's material, such as its normals, and where to write it in the \
        output's layout; repeat it for each map",
        Text(|to, text| push(&mut to.learning.with, material::parse(text))))
        .repeats().files(material::files)
        .only_for_pictures().in_chunks(),
    Key::new("ignore", "VALUE",
        "Cells with this value are no part of the sample: gaps between examples, or something erased",
        Text(|to, text| push(&mut to.learning.ignore, values::name(text))))
        .repeats().dash(Dash::Numbers)
        .only_for(Samples).in_chunks(),
    Key::switch("even-light",
        "Remove slow changes of brightness from a photo first",
        |to| to.learning.cleaning.even_light = true)
        .only_for_pictures().in_chunks(),
    Key::new("colors", "K",
        "Reduce pictures to K colours first, 2 to 256: for a smaller palette, or to remove noise",
        Text(|to, text| put(&mut to.learning.cleaning.colors, values::whole(text, 2..=256_u16))))
        .only_for_pictures().in_chunks(),
    Key::new("downscale", "K",
        "Undo an enlargement: learn from one pixel of every KxK block",
        Text(|to, text| put(&mut to.learning.cleaning.downscale, values::whole(text, 1..=u16::MAX))))
        .only_for_pictures().in_chunks(),
    Key::new("input-format", "FORMAT",
        "The samples' format, whatever their extension",
        Text(|to, text| put(&mut to.learning.input_format, values::one_of(&values::readable_formats(), text))))
        .choices(|| values::names(&values::readable_formats()))
        .only_for(Samples).in_chunks(),
] };
