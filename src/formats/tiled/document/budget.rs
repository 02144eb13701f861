//! Bounds what a Tiled file holds besides its cells, which as a tree takes many times its size.

use anyhow::{Result, ensure};

use super::element::Element;

const MAX_ITEMS: usize = 1 << 21;
/// A text counts as one more item for every so many bytes.
const BYTES_PER_ITEM: usize = 64;

/// Counts items: elements and attributes in XML, and values in JSON.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    /// Counts one item with `bytes` of text.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spend_text(bytes);
        self.0 += 1;
        ensure!(
            self.0 <= MAX_ITEMS,
            "over the limit of {MAX_ITEMS} items besides cells; remove objects, properties or tile sets that are not needed"
        );
        Ok(())
    }

    /// Counts only the text of an item.
    pub fn spend_text(&mut self, bytes: usize) {
        self.0 += bytes / BYTES_PER_ITEM;
    }

    /// Counts an element and its attributes, but not its children.
    pub fn spend_tag(&mut self, element: &Element) -> Result<()> {
        self.spend(element.name.len())?;
        element.attributes.iter().try_for_each(|(key, value)| self.spend(key.len() + value.len()))
    }

    pub fn spend_tree(&mut self, element: &Element) -> Result<()> {
        self.spend_text(element.text.len());
        self.spend_tag(element)?;
        element.children.iter().try_for_each(|child| self.spend_tree(child))
    }
}
