//! The keys that restrict the output. Each is declared in its own file of `job/steering`.

use super::key::{Group, Key, Part::Cells, Setter::Input};
use crate::job::steering::{
    anchor, border, connect, count, gate, group, jump, layout, mask, max_repeats, max_run,
    only_layer, path, pin, regrow, spacing, template, weight,
};

/// A sketch only guides the draft, and so becomes no constraint.
#[rustfmt::skip]
const SKETCH: Key = Key::new("sketch", "FILE",
    "A rough picture or map of any size, in the sample's values or near colours, to follow",
    Input(|to, path| to.steering.sketch = Some(path)))
    .affects(&[Cells]);

pub static STEERING: Group = Group {
    heading: "Steering (a VALUE is '#rrggbb', a character, a tile's number, id or type, object:NAME, property:NAME or not:VALUE)",
    keys: &[
        group::KEY,
        anchor::GROUND,
        anchor::KEY,
        border::KEY,
        pin::KEY,
        SKETCH,
        regrow::KEY,
        template::KEY,
        template::AT,
        template::FREE,
        only_layer::KEY,
        mask::KEY,
        layout::KEY,
        layout::ALLOW,
        weight::KEY,
        connect::KEY,
        connect::NETWORK,
        count::KEY,
        spacing::KEY,
        max_run::KEY,
        path::KEY,
        gate::KEY,
        jump::KEY,
        jump::SOLID,
        max_repeats::KEY,
    ],
};
