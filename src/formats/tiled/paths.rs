//! References to other files, which Tiled keeps relative to the file that makes them.

use std::path::{Component, Path, PathBuf};

use super::element::Element;

/// Makes the references in a tree that was read from `file` relative to the current folder.
pub fn resolve_all(root: &mut Element, file: &Path) {
    rewrite(root, &|reference| {
        let joined = folder_of(file).join(reference);
        // Tiled takes `..` by its spelling, the system by where a symbolic link really leads.
        let spelled = tidy(&joined);
        if !spelled.exists() && joined.exists() { joined } else { spelled }
    });
}

/// Makes the references in a tree relative to `destination`, the file that it will be saved as.
pub fn rebase_all(root: &mut Element, destination: &Path) {
    let (folder, real_folder) = (absolute(folder_of(destination)), real(folder_of(destination)));
    rewrite(root, &|reference| {
        let target = real(reference);
        let resolves_both_ways = |path: &PathBuf| {
            real(&tidy(&folder.join(path))) == target
                && real(&tidy(&real_folder.join(path))) == target
        };
        let spelled = pathdiff::diff_paths(absolute(reference), &folder);
        let physical = pathdiff::diff_paths(&target, &real_folder);
        let relative = spelled.into_iter().chain(physical).find(resolves_both_ways);
        relative.unwrap_or(target)
    });
}

/// The path without links or `..`, as far as it exists, so that one file has one name.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = absolute(path);
        let known = path.ancestors().find_map(|ancestor| {
            Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?))
        });
        known.unwrap_or(path)
    })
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

fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// Removes `.` and `folder/..` without looking at the disk.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match (component, tidied.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}
