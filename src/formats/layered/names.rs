//! How users name layers, stacks and objects.

use std::fmt::{self, Display};

use anyhow::{Result, ensure};

use super::objects::Part;
use super::{BARRED, Look, Stacks};

/// What tells a layer from the others of its map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LayerPath {
    /// Those of its groups from the outside in, and then its own.
    pub names: Vec<String>,
    /// How many layers of its type with the same names lie below it.
    pub repeat: usize,
}

impl LayerPath {
    /// Whether `name` means this layer or a group that holds it, alone or as `Group/Layer`.
    pub fn is_named(&self, name: &str) -> bool {
        let path = |last: usize| self.names[..=last].join("/");
        (0..self.names.len()).any(|last| self.names[last] == name || path(last) == name)
    }
}

impl Display for LayerPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.names.join("/"))
    }
}

pub fn quoted(names: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("{:?}", name.to_string()))).join(", ")
}

impl Stacks {
    /// The values that a map may hold and that pass a test.
    pub fn select(&self, test: impl Fn(u32) -> bool) -> Vec<u32> {
        (0..self.len() as u32).filter(|&value| self.pile(value) != BARRED && test(value)).collect()
    }

    /// The indices of the tile layers that a name means: at least one.
    pub fn layers_named(&self, name: &str) -> Result<Vec<usize>> {
        let named = (0..self.layers.len()).filter(|&layer| self.layers[layer].is_named(name));
        let named = Vec::from_iter(named);
        ensure!(
            !named.is_empty(),
            "there is no layer {name:?}; use one of {}",
            quoted(&self.layers)
        );
        Ok(named)
    }

    /// What follows `prefix:` in a VALUE, unless a layer has that name.
    pub fn after<'a>(&self, prefix: &str, text: &'a str) -> Option<&'a str> {
        let rest = text.strip_prefix(prefix)?.strip_prefix(':')?;
        self.layers_named(prefix).is_err().then_some(rest)
    }

    /// The looks of the objects that cover a cell.
    pub fn looks(&self, value: u32) -> impl Iterator<Item = usize> {
        self.parts(value).iter().map(|part| self.objects.kinds[part.kind].look)
    }

    /// The values that hold an object of this name or class. Unless `is_covered`, an object is held
    /// by one cell only, so that a count of cells is a count of objects.
    pub fn holding(&self, name: &str, is_covered: bool) -> Result<Vec<u32>> {
        let names = |look: &'_ Look| [look.name.clone(), look.class.clone()];
        let holds = |part: &Part| {
            let look = &self.objects.looks[self.objects.kinds[part.kind].look];
            (look.name == name || look.class == name) && (is_covered || part.offset == [0; 2])
        };
        let values = self.select(|value| self.parts(value).iter().any(holds));
        let known = self.objects.looks.iter().flat_map(names).filter(|name| !name.is_empty());
        ensure!(
            !values.is_empty() && !name.is_empty(),
            "the sample has no object with the name or class {name:?}; it has [{}]",
            crate::formats::list_some(std::collections::BTreeSet::from_iter(known))
        );
        Ok(values)
    }

    pub(super) fn parts(&self, value: u32) -> &[Part] {
        self.objects.parts(self.pile(value))
    }
}
