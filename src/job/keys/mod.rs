//! Every key of a job.

mod input;
mod key;
mod output;
mod solving;
mod steering;

pub use input::{INPUT, LEARNING, TILE_SET};
#[cfg(feature = "cli")]
pub use key::Dash;
pub use key::{Group, Key, Setter};
pub use output::{EXPLORING, OUTPUT};
pub use solving::SOLVING;
pub use steering::STEERING;

use super::values::Parsed;
use crate::tileset::typo_or_choices;

/// In the order in which a job file is written.
static GROUPS: [&Group; 7] =
    [&INPUT, &TILE_SET, &OUTPUT, &LEARNING, &SOLVING, &STEERING, &EXPLORING];

pub fn all() -> impl Iterator<Item = &'static Key> {
    GROUPS.iter().flat_map(|group| group.keys)
}

/// Whether reading the input or learning from it depends on the key.
pub fn shapes_model(key: &Key) -> bool {
    let mut learning = [&INPUT, &TILE_SET, &LEARNING].into_iter().flat_map(|group| group.keys);
    learning.any(|other| other.name == key.name)
        || ["format", "ground", "anchor", "classic"].contains(&key.name)
}

/// Whether the key means something without rows and columns.
pub fn suits_graphs(key: &Key) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "classic", "connect", "count", "format", "free", "group", "heuristic", "json", "output", "pin",
        "quiet", "seed", "template", "threads", "timeout", "variations", "watch", "weight",
    ];
    let mut inputs = [&INPUT, &TILE_SET, &LEARNING].into_iter().flat_map(|group| group.keys);
    NAMES.contains(&key.name) || inputs.any(|other| other.name == key.name)
}

pub fn find(name: &str) -> Parsed<&'static Key> {
    all().find(|key| key.name == name || key.long == name).ok_or_else(|| {
        let known: Vec<&str> = all().map(|key| key.name).chain(["version"]).collect();
        format!("unknown key \"{name}\"{}", typo_or_choices(name, &known))
    })
}
