//! References to other files, which Tiled keeps relative to the file that makes them.

use std::path::{Path, PathBuf};

use super::element::Element;
use crate::formats::assets::{Assets, folder_of, tidy};

/// Makes the references in a tree that was read from `file` relative to the current folder.
pub fn resolve_all(assets: &Assets, root: &mut Element, file: &Path) {
    rewrite(root, &|reference| {
        let joined = folder_of(file).join(reference);
        // Tiled takes `..` by its spelling, the system by where a symbolic link really leads.
        let spelled = tidy(&joined);
        if !assets.exists(&spelled) && assets.exists(&joined) { joined } else { spelled }
    });
}

/// Makes the references in a tree relative to `destination`, the file that it will be saved as.
pub fn rebase_all(assets: &Assets, root: &mut Element, destination: &Path) {
    rewrite(root, &|target| assets.reference(destination, target));
}

fn rewrite(element: &mut Element, change: &dyn Fn(&Path) -> PathBuf) {
    let key = match element.name.as_str() {
        "tileset" | "image" => Some("source"),
        "object" => Some("template"),
        "property" | "item" if element.get("type") == Some("file") => Some("value"),
        _ => None,
    };
    if let Some(key) = key
        && let Some(reference) = element.get(key)
        && !reference.is_empty()
        && !reference.contains("://")
    {
        let changed = change(Path::new(reference));
        let text = changed.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        element.set(key, if text.is_empty() { "." } else { &text });
    }
    for child in &mut element.children {
        rewrite(child, change);
    }
}
