//! Finds the values that a flag names, and lists values for users to pick from.

use anyhow::{Result, anyhow};

use crate::formats::color::Color;
use crate::formats::legend::{Kind, Legend};

/// Enough for the whole palette of most pixel art.
const LISTED: usize = 32;

/// The values of a VALUE. A colour that the sample lacks is usually a near miss of a colour picker.
pub fn values(legend: &dyn Legend, text: &str) -> Result<Vec<u32>> {
    legend.parse(text).map_err(|error| {
        let palette = legend.palette().filter(|_| legend.kind() == Kind::Pixels);
        let (Some(palette), Ok(wanted)) = (palette, text.parse::<Color>()) else {
            return error;
        };
        let Some(nearest) = palette.colors.iter().min_by_key(|color| distance(**color, wanted))
        else {
            return error;
        };
        let all = list(palette.colors.iter().map(Color::to_string));
        anyhow!("the sample has no colour {wanted}; the nearest is {nearest} (it has {all})")
    })
}

fn distance(a: Color, b: Color) -> u64 {
    let channels = a.rgba16().into_iter().zip(b.rgba16());
    channels.map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
}

/// A list that is cut only when it is too long to read.
pub fn list(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(LISTED);
    let shown = names.take(LISTED).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
