//! Imports point one way, as docs/architecture.md says.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The modules of the crate from the bottom up. One may import those of its own row and above.
const ROWS: [&[&str]; 11] = [
    &["distance", "error", "grid", "limits", "stop"],
    &["geometry"],
    &["learning", "solver"],
    &["draft", "options", "quilt"],
    &["model"],
    &["tileset"],
    &["run"],
    &["check"],
    &["formats"],
    &["job"],
    &["cli"],
];
/// Imports that point down, but would tie together parts that must stay independent.
const FORBIDDEN: [(&str, &[&str]); 2] = [
    ("check", &["solver", "draft", "quilt", "model", "run"]),
    ("formats", &["solver", "draft", "run"]),
];

fn row(module: &str) -> usize {
    let row = ROWS.iter().position(|row| row.contains(&module));
    row.unwrap_or_else(|| panic!("give the module `{module}` a place in ROWS"))
}

fn is_allowed(from: &str, to: &str) -> bool {
    let is_forbidden = FORBIDDEN.iter().any(|pair| pair.0 == from && pair.1.contains(&to));
    row(to) <= row(from) && !is_forbidden
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that `code` starts with `root`, also within braces.
fn names_after<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(root).skip(1) {
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            let starts_item = at == 0 || (c == ',' && depth == 1);
            names.extend(
                rest[at..]
                    .split('}')
                    .next()
                    .and_then(|item| words(item).next())
                    .filter(|_| starts_item),
            );
            if depth == 0 {
                break;
            }
        }
    }
    names
}

#[test]
fn no_import_points_up() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = code(&src.join("lib.rs"));
    let mut homes = BTreeMap::new();
    for export in lib.split("pub use ").skip(1) {
        let names = Vec::from_iter(words(export.split(';').next().unwrap()));
        let types = names.iter().filter(|name| !ROWS.concat().contains(name));
        homes.extend(types.map(|&name| (name, names[0])));
    }
    let (mut imports, mut wrong) = (0, Vec::new());
    for path in sources(&src).iter().filter(|path| path.extension().is_some_and(|it| it == "rs")) {
        let relative = path.strip_prefix(&src).unwrap().with_extension("");
        let parts = Vec::from_iter(relative.iter().map(|part| part.to_str().unwrap()));
        if matches!(parts[0], "lib" | "main") {
            continue;
        }
        // An inline test module is one deeper, and its `super` is the file itself.
        let code = code(path);
        let outside_tests = code.split("mod tests {").next().unwrap();
        let to_root = "super::".repeat(parts.iter().filter(|&&part| part != "mod").count());
        for name in [names_after(&code, "crate::"), names_after(outside_tests, &to_root)].concat() {
            let module = homes.get(name).unwrap_or(&name);
            imports += 1;
            if !is_allowed(parts[0], module) {
                wrong.push(format!("{} imports {name} from {module}", relative.display()));
            }
        }
    }
    assert!(imports > 100, "the scan found only {imports} imports");
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The parts of `formats` that each of them imports. A part is a file or a folder.
fn imports_within_formats() -> BTreeMap<String, Vec<String>> {
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/formats");
    let mut imports = BTreeMap::<String, Vec<String>>::new();
    for path in sources(&formats).iter().filter(|path| **path != formats.join("mod.rs")) {
        let relative = path.strip_prefix(&formats).unwrap().with_extension("");
        let parts = Vec::from_iter(relative.iter().map(|part| part.to_str().unwrap()));
        let code = code(path);
        let outside_tests = code.split("mod tests {").next().unwrap();
        let to_root = "super::".repeat(parts.iter().filter(|&&part| part != "mod").count());
        let names = [names_after(&code, "crate::formats::"), names_after(outside_tests, &to_root)];
        // `Assets` is exported from the part `assets`, and `Format` is declared by `format`.
        let others = names.concat().into_iter().map(str::to_lowercase);
        imports.entry(parts[0].into()).or_default().extend(others.filter(|name| name != parts[0]));
    }
    imports
}

#[test]
fn the_parts_of_formats_import_each_other_in_no_circle() {
    let mut left = imports_within_formats();
    assert!(left["writer"].contains(&"drawing".into()), "the scan found {left:?}");
    let is_bottom = |left: &BTreeMap<String, Vec<String>>, part: &String| {
        left[part].iter().all(|import| !left.contains_key(import))
    };
    while let Some(part) = left.keys().find(|part| is_bottom(&left, part)).cloned() {
        left.remove(&part);
    }
    assert!(left.is_empty(), "a circle runs through some of these: {:?}", left.keys());
}

/// The layers below `job` do not see its keys, so the compiler cannot tell when one is renamed.
#[test]
fn every_flag_that_a_message_names_exists() {
    let schema: serde_json::Value = serde_json::from_str(&wavetile::Job::schema()).unwrap();
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut flags = 0;
    for path in ["formats", "tileset"].iter().flat_map(|layer| sources(&src.join(layer))) {
        for rest in code(&path).split(" --").skip(1) {
            let flag = rest.split(|c: char| !c.is_ascii_lowercase() && c != '-').next().unwrap();
            flags += 1;
            assert!(schema["properties"][flag].is_object(), "{} names --{flag}", path.display());
        }
    }
    assert!(flags > 0);
}

#[test]
fn the_scan_sees_grouped_and_inline_paths() {
    let code = "use crate::{Grid, run::{a, b}, job::Job,\n}; fn f() { crate::cli::main(x, y) }";
    assert_eq!(names_after(code, "crate::"), ["Grid", "run", "job", "cli"]);
    assert!(is_allowed("run", "solver") && !is_allowed("solver", "options"));
    assert!(!is_allowed("check", "solver") && !is_allowed("formats", "run"));
}
