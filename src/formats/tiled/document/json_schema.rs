//! How Tiled's JSON spells what its XML says with elements and untyped attributes.

use super::element::Element;

/// A JSON array of objects that stands for repeated elements.
pub struct List {
    pub parent: &'static str,
    pub key: &'static str,
    /// The element around the items, if XML has one.
    pub wrapper: Option<&'static str>,
    pub item: &'static str,
}

const fn list(
    parent: &'static str,
    key: &'static str,
    wrapper: Option<&'static str>,
    item: &'static str,
) -> List {
    List { parent, key, wrapper, item }
}

/// In the order in which XML needs them.
pub const LISTS: [List; 10] = [
    list("map", "tilesets", None, "tileset"),
    list("tileset", "terrains", Some("terraintypes"), "terrain"),
    list("tileset", "tiles", None, "tile"),
    list("tileset", "wangsets", Some("wangsets"), "wangset"),
    list("wangset", "colors", None, "wangcolor"),
    list("wangset", "edgecolors", None, "wangedgecolor"),
    list("wangset", "cornercolors", None, "wangcornercolor"),
    list("wangset", "wangtiles", None, "wangtile"),
    list("tile", "animation", Some("animation"), "frame"),
    list("objectgroup", "objects", None, "object"),
];

/// The lists that readers expect even when they are empty.
pub const REQUIRED_LISTS: [&str; 4] = ["tilesets", "colors", "wangtiles", "objects"];

/// Single children, which are JSON objects under the same name.
pub const SINGLES: [&str; 5] = ["tileoffset", "grid", "transformations", "objectgroup", "text"];

/// Empty children, which are `true` in JSON.
pub const MARKERS: [&str; 3] = ["ellipse", "point", "capsule"];

/// Children with a `points` attribute, which are arrays of points in JSON.
pub const OUTLINES: [&str; 2] = ["polygon", "polyline"];

/// The attributes of `<image>`, and their keys in its parent's JSON object.
pub const IMAGE: [(&str, &str); 4] = [
    ("source", "image"),
    ("trans", "transparentcolor"),
    ("width", "imagewidth"),
    ("height", "imageheight"),
];

/// Elements, and the `type` that tells them apart in JSON.
pub const LAYERS: [(&str, &str); 4] = [
    ("layer", "tilelayer"),
    ("group", "group"),
    ("objectgroup", "objectgroup"),
    ("imagelayer", "imagelayer"),
];

#[rustfmt::skip]
pub const NUMBERS: &[&str] = &[
    "columns", "compressionlevel", "duration", "firstgid", "gid", "height", "hexsidelength", "id",
    "margin", "nextlayerid", "nextobjectid", "offsetx", "offsety", "opacity", "parallaxoriginx",
    "parallaxoriginy", "parallaxx", "parallaxy", "pixelsize", "probability", "rotation", "skewx",
    "skewy", "spacing", "tile", "tilecount", "tileheight", "tileid", "tilewidth", "width", "x", "y",
];

#[rustfmt::skip]
pub const FLAGS: &[&str] = &[
    "bold", "dflip", "hflip", "infinite", "italic", "kerning", "locked", "preferuntransformed",
    "repeatx", "repeaty", "rotate", "strikeout", "underline", "vflip", "visible", "wrap",
];

/// Attributes that are arrays in JSON, where -1 stands for an empty field.
pub const NUMBER_LISTS: [&str; 2] = ["wangid", "terrain"];

/// The attributes that XML may leave out, but readers of the JSON form expect.
pub fn defaults(element: &Element) -> &'static [(&'static str, &'static str)] {
    match element.name.as_str() {
        // Whatever an instance states overrides its template.
        "object" if element.get("template").is_some() => &[],
        "imagelayer" => &[
            ("name", ""),
            ("image", ""),
            ("x", "0"),
            ("y", "0"),
            ("opacity", "1"),
            ("visible", "1"),
        ],
        "layer" | "group" | "objectgroup" => {
            &[("name", ""), ("x", "0"), ("y", "0"), ("opacity", "1"), ("visible", "1")]
        }
        "object" => {
            &[("name", ""), ("width", "0"), ("height", "0"), ("rotation", "0"), ("visible", "1")]
        }
        "wangcolor" => &[("probability", "1")],
        _ => &[],
    }
}
