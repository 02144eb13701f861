//! Every key of a job.

mod input;
pub(super) mod key;
mod output;
mod solving;
mod steering;
pub mod words;

pub use input::{INPUT, LEARNING, TILE_SET};
#[cfg(feature = "cli")]
pub use key::Dash;
pub use key::{Group, InputKind, Key, Part, Setter};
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

pub fn find(name: &str) -> Parsed<&'static Key> {
    all().find(|key| key.name == name || key.long == name).ok_or_else(|| {
        let known: Vec<&str> = all().map(|key| key.name).chain(["version"]).collect();
        format!("unknown key \"{name}\"{}", typo_or_choices(name, &known))
    })
}
