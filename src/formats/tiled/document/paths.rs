//! References to other files, which Tiled keeps relative to the file that makes them.

use std::path::{Path, PathBuf};

use super::element::{Element, Place};
use crate::formats::assets::{Assets, folder_of, tidy};

/// Makes the references in a tree that was read from `file` relative to the current folder.
pub fn resolve_all(assets: &Assets, root: &mut Element, file: &Path) {
    let resolve = |reference: &Path| {
        let joined = folder_of(file).join(reference);
        // Tiled takes `..` by its spelling, the system by where a symbolic link really leads.
        let spelled = tidy(&joined);
        if !assets.exists(&spelled) && assets.exists(&joined) { joined } else { spelled }
    };
    if matches!(root.place, Place::Member(..)) {
        mark_file_members(root, &|reference| {
            let target = resolve(reference);
            assets.exists(&target) && !assets.is_folder(&target)
        });
    }
    rewrite(root, &resolve);
}

/// Makes the references in a tree relative to `destination`, the file that it will be saved as.
pub fn rebase_all(assets: &Assets, root: &mut Element, destination: &Path) {
    rewrite(root, &|target| assets.reference(destination, target));
}

/// JSON leaves the types of a class's members to the project file, so a member that names a file
/// is taken to be a path.
fn mark_file_members(element: &mut Element, is_file: &dyn Fn(&Path) -> bool) {
    if matches!(element.name.as_str(), "property" | "item") && element.get("type") == Some("class")
    {
        for member in element.children.iter_mut().flat_map(|members| &mut members.children) {
            let text = member.get("value").filter(|_| member.get("type") == Some("string"));
            if text.and_then(local_path).is_some_and(|path| is_file(&path)) {
                member.set("type", "file");
            }
        }
    }
    for child in &mut element.children {
        mark_file_members(child, is_file);
    }
}

fn rewrite(element: &mut Element, change: &dyn Fn(&Path) -> PathBuf) {
    let key = match element.name.as_str() {
        "tileset" | "image" => Some("source"),
        "object" => Some("template"),
        "property" | "item" if element.get("type") == Some("file") => Some("value"),
        _ => None,
    };
    if let Some(key) = key
        && let Some(path) = element.get(key).and_then(local_path)
    {
        element.set(key, spell(&change(&path)));
    }
    for child in &mut element.children {
        rewrite(child, change);
    }
}

/// A path as a reference, which must not pass for a URL.
pub fn spell(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    match scheme(&text) {
        _ if text.is_empty() => ".".to_owned(),
        Some(_) => format!("./{text}"),
        None => text,
    }
}

/// The file that a reference names, unless it is a resource of Tiled's or lies on a server.
fn local_path(reference: &str) -> Option<PathBuf> {
    let Some((scheme, rest)) = scheme(reference) else {
        return (!reference.is_empty()).then(|| reference.into());
    };
    let path = match rest.strip_prefix("//") {
        Some(rest) => {
            Some(rest.trim_start_matches("localhost")).filter(|rest| rest.starts_with('/'))
        }
        None => Some(rest),
    };
    let path = percent_decoded(path.filter(|_| scheme.eq_ignore_ascii_case("file"))?)?;
    // On Windows a drive follows the slash.
    let drive = path.strip_prefix('/').filter(|rest| Path::new(rest).is_absolute());
    Some(drive.unwrap_or(&path).into())
}

/// A URL's scheme and what follows its colon. Qt's resources, `:/name`, have an empty scheme.
fn scheme(reference: &str) -> Option<(&str, &str)> {
    let (scheme, rest) =
        reference.split_once(':').filter(|_| Path::new(reference).is_relative())?;
    let is_name = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    (is_name || reference.starts_with(":/")).then_some((scheme, rest))
}

fn percent_decoded(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
