//! Tiled's XML and JSON files as one tree of [`Element`]s, shaped as in XML.

mod bounded_json;
mod budget;
mod element;
mod from_json;
mod json_schema;
mod old_wang;
pub mod paths;
pub mod to_json;
pub mod xml;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::formats::{Assets, text_file};
pub use budget::Budget;
pub use element::{Element, Place, is_true};
pub use from_json::is_map as is_json_map;

/// Reads a file whose root is one of `roots`. Its paths become relative to the current folder.
pub fn load(assets: &Assets, path: &Path, roots: &[&str]) -> Result<Element> {
    let text = text_file::read_map(assets, path)?;
    // Tiled saves either syntax under several extensions, so the content decides.
    let mut element = if text.trim_start().starts_with('{') {
        from_json::parse(&text, path)?
    } else {
        xml::parse(&text, path)?
    };
    ensure!(
        roots.contains(&element.name.as_str()),
        "{} holds a {:.40}, where a Tiled {root} is needed; name a {root} file instead",
        path.display(),
        element.name,
        root = roots[0]
    );
    paths::resolve_all(assets, &mut element, path);
    old_wang::upgrade(&mut element);
    Ok(element)
}
