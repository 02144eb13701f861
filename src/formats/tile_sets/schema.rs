//! The JSON Schema of tile set files. A test holds its keys to the parser's.

use serde_json::{Value, json};

pub fn schema() -> String {
    let pairs = |help: &str| {
        let pair = tuple(&json!({ "type": "string" }), 2);
        json!({ "type": "array", "items": pair, "description": help })
    };
    let side = json!({ "type": "integer", "minimum": 1 });
    let set = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A wavetile tile set",
        "type": "object",
        "required": ["tiles"],
        "additionalProperties": false,
        "properties": {
            "$schema": { "type": "string" },
            "version": { "const": 1 },
            "comment": {},
            "grid": { "enum": ["square", "hex", "graph"], "description": "What the tiles fill" },
            "stagger": { "enum": ["odd", "even"], "description": "The shifted lines of hexagons" },
            "side_length": {
                "type": "integer", "minimum": 0,
                "description": "A hexagon's two upright or level sides, in pixels",
            },
            "faces": {
                "type": "array", "items": { "type": "string" },
                "description": "On a graph, the faces that a tile turns through, clockwise",
            },
            "tiles": { "type": "array", "items": tile() },
            "connections": pairs("Pairs of sockets that fit, both ways round"),
            "mirrors": pairs("Pairs of sockets that are each other's mirror image"),
            "directional": {
                "type": "array", "items": { "type": "string" },
                "description": "Up and down sockets that turn with their tile",
            },
            "tile_size": { "anyOf": [side, tuple(&side, 2)], "description": "A cell in pixels" },
            "atlas": text("The picture that tiles cut their images from"),
        },
    });
    format!("{set:#}")
}

fn tile() -> Value {
    let whole = json!({ "type": "integer", "minimum": 0 });
    let image = json!({
        "anyOf": [{ "type": "string" }, tuple(&whole, 2), tuple(&whole, 4)],
        "description": "A file, the atlas's [column, row], or its [x, y, width, height]",
    });
    let neighbors = faces("For each face, the ids or types that may stand there");
    let color = text("#rrggbb or #rrggbbaa, for its voxel and for a cell with no image");
    json!({
        "type": "object",
        "required": ["id"],
        "additionalProperties": false,
        "properties": {
            "id": text("Its name in outputs and on the command line"),
            "type": text("A name that tiles share"),
            "comment": {},
            "weight": {
                "type": "number", "exclusiveMinimum": 0,
                "description": "How likely each of its variants is",
            },
            "sockets": faces("A socket or a list of them for each face"),
            "neighbors": neighbors,
            "neighbours": neighbors,
            "rotate": {
                "type": ["boolean", "integer"],
                "description": "true adds every turn; a number says how many there are in all",
            },
            "mirror": { "type": "boolean", "description": "Adds the mirror of each turn" },
            "levels": {
                "type": "array", "items": whole,
                "description": "The levels it may stand on; 0 is the lowest",
            },
            "air": { "type": "boolean", "description": "Invisible in every output" },
            "atlas": text("This tile's own atlas"),
            "model": text("A MagicaVoxel file with its voxels"),
            "image": image,
            "images": { "type": "array", "items": image, "description": "One for each variant" },
            "offset": tuple(&json!({ "type": "integer" }), 2),
            "color": color,
            "colour": color,
            "glyph": text("Its character in text: one, or one for each variant"),
        },
    })
}

/// Which faces there are depends on the grid, so the usual ones are offered and others allowed.
fn faces(help: &str) -> Value {
    let names = json!({ "type": ["string", "array"], "items": { "type": "string" } });
    json!({
        "type": "object",
        "properties": { "N": names, "E": names, "S": names, "W": names, "U": names, "D": names },
        "additionalProperties": names,
        "description": help,
    })
}

fn text(help: &str) -> Value {
    json!({ "type": "string", "description": help })
}

fn tuple(item: &Value, length: usize) -> Value {
    json!({ "type": "array", "items": item, "minItems": length, "maxItems": length })
}
