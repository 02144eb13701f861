//! A map's orientation and stagger, as its attributes spell them.

use anyhow::Result;

use super::document::Element;
use super::tileset::MAX_TILE_SIDE;
use crate::formats::values::Projection;
use crate::geometry::Stagger;
use crate::grid::{Grid, Position, Size};

const AXES: [&str; 2] = ["x", "y"];
const INDICES: [&str; 2] = ["odd", "even"];

pub fn read(map: &Element) -> Result<Projection> {
    let choice = |key: &str, names: [&str; 2], default: usize| match map.get(key) {
        None => Ok(default),
        Some(text) => (names.iter().position(|&name| name == text))
            .ok_or_else(|| map.error(format!("{key} is {text:?}; use {}", names.join(" or ")))),
    };
    let stagger = || -> Result<Stagger> {
        Ok(Stagger {
            axis: choice("staggeraxis", AXES, 1)?,
            is_even: choice("staggerindex", INDICES, 0)? == 1,
        })
    };
    Ok(match map.get("orientation").unwrap_or("orthogonal") {
        // An oblique map is an orthogonal one that Tiled draws skewed.
        "orthogonal" | "oblique" => Projection::Orthogonal,
        "isometric" => Projection::Isometric,
        "staggered" => Projection::Staggered(stagger()?),
        "hexagonal" => match map.number_or("hexsidelength", 0)? {
            side @ ..=MAX_TILE_SIDE => Projection::Hexagonal(stagger()?, side),
            side => {
                return Err(
                    map.error(format!("hexsidelength is {side}; use at most {MAX_TILE_SIDE}"))
                );
            }
        },
        other => {
            return Err(map.error(format!(
                "the orientation {other:?} is unknown; use orthogonal, isometric, oblique, staggered or hexagonal"
            )));
        }
    })
}

/// Whether a map is oblique, with its rows or columns drawn at a slant.
pub fn is_skewed(map: &Element) -> bool {
    let has_skew = |key| map.number_or(key, 0.0).ok() != Some(0.0);
    map.get("orientation") == Some("oblique") && (has_skew("skewx") || has_skew("skewy"))
}

pub fn write(map: &mut Element, projection: Projection) {
    map.set("orientation", projection.name());
    if let Projection::Hexagonal(_, side) = projection {
        map.set("hexsidelength", side);
    }
    if let Some(Stagger { axis, is_even }) = projection.tessellation().stagger() {
        map.set("staggeraxis", AXES[axis]);
        map.set("staggerindex", INDICES[usize::from(is_even)]);
    }
}

/// The map without its first line along `axis`, or with a line of `padding` before it. Either way
/// the other lines are then the shifted ones.
pub fn restagger(map: &Grid, axis: usize, padding: Option<u32>) -> Grid {
    let mut size = map.size().to_array();
    size[axis] = if padding.is_some() { size[axis] + 1 } else { size[axis] - 1 };
    Grid::from_fn(Size::new(size[0], size[1]), |at| {
        let mut from = at.to_array();
        match padding {
            Some(padding) if from[axis] == 0 => return padding,
            Some(_) => from[axis] -= 1,
            None => from[axis] += 1,
        }
        map[Position::from_array(from)]
    })
}
