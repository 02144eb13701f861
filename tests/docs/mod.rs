//! Runs the commands of the README and the manual, and compares what the pages show of them.
//!
//! `UPDATE_DOCS=1 cargo test --test main docs::` rewrites the pages' pictures and printed outputs instead.

mod gallery;
mod page;

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// An empty folder in which the pages' paths to samples work.
fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root().join("samples"), folder.path().join("samples")).unwrap();
    folder
}

fn pages() -> Vec<PathBuf> {
    let folders = ["docs", "docs/reference"].map(|name| fs::read_dir(root().join(name)).unwrap());
    let manual = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    manual.chain(["README.md", "samples/README.md"].map(|name| root().join(name))).collect()
}

/// The targets of a page's links and pictures.
fn links(text: &str) -> impl Iterator<Item = &str> {
    let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://"))
}

/// What follows the `#` in a link to this line, if it is a heading.
fn fragment(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(title.replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && it != '-', ""))
}

#[test]
fn commands_do_what_the_pages_show() {
    let update = std::env::var_os("UPDATE_DOCS").is_some();
    let pictures = root().join("docs/images");
    pages().par_iter().for_each(|path| {
        let folder = scratch();
        let text = fs::read_to_string(path).unwrap();
        let current = page::run(&text, folder.path());
        let shown = links(&text).filter_map(|target| target.split_once("images/"));
        let is_gallery =
            |name: &str| gallery::ALL.iter().any(|gallery| name == format!("{}.png", gallery.name));
        let shown: Vec<_> = shown.map(|(_, name)| name).filter(|name| !is_gallery(name)).collect();
        for name in &shown {
            assert!(folder.path().join(name).exists(), "no command of {path:?} writes {name}");
        }
        if update {
            fs::write(path, &current).unwrap();
            for name in shown {
                fs::copy(folder.path().join(name), pictures.join(name)).unwrap();
            }
            for gallery in &gallery::ALL {
                if let Some(sheet) = gallery::compose(gallery, folder.path()) {
                    sheet.save(pictures.join(gallery.name).with_extension("png")).unwrap();
                }
            }
        } else {
            assert!(current == text, "{path:?} shows stale output; run with UPDATE_DOCS=1");
        }
    });
}

#[test]
fn every_steering_recipe_can_be_saved_and_run_from_another_folder() {
    let page = fs::read_to_string(root().join("docs/steering.md")).unwrap().replace("\\\n", "");
    let is_recipe = |line: &&str| line.starts_with("wavetile ") && line.contains(" -o ");
    let recipes = Vec::from_iter(page.lines().filter(is_recipe));
    assert!(recipes.len() > 10);
    recipes.par_iter().for_each(|recipe| {
        let script = format!(
            "mkdir jobs away; {recipe} -o first.json --save-job jobs/job.toml > /dev/null
            mv first.json expected.json; cd away; wavetile run ../jobs/job.toml
            cmp ../first.json ../expected.json"
        );
        let output = page::shell(&script, scratch().path());
        assert!(output.status.success(), "{recipe}\n{}", String::from_utf8_lossy(&output.stderr));
    });
}

#[test]
fn links_lead_somewhere() {
    for path in pages() {
        let text = fs::read_to_string(&path).unwrap();
        for target in links(&text) {
            let (name, section) = target.split_once('#').unwrap_or((target, ""));
            let file = if name.is_empty() { path.clone() } else { path.with_file_name(name) };
            let has_section =
                |page: String| page.lines().filter_map(fragment).any(|it| it == section);
            assert!(
                file.exists()
                    && (section.is_empty() || fs::read_to_string(file).is_ok_and(has_section)),
                "{path:?} links to {target}"
            );
        }
    }
}

#[test]
fn the_manual_states_the_distances_of_its_pictures() {
    let page = fs::read_to_string(root().join("docs/tuning.md")).unwrap();
    let folder = scratch();
    for command in page.lines().filter(|line| line.contains("-o mix-")) {
        let words: Vec<_> = command.split(' ').collect();
        let (sample, output) = (words[2], words[4]);
        let unscaled = command.replace("--scale 4", "");
        let script =
            format!("{unscaled}\nwavetile check {output} --against {sample} --periodic --json");
        let report: serde_json::Value =
            serde_json::from_slice(&page::shell(&script, folder.path()).stdout).unwrap();
        let stated = format!(": {:.2} |", report["distance"].as_f64().unwrap());
        assert!(page.contains(&stated), "{output} should read {stated}");
    }
}
