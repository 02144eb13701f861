//! The original program's `samples.xml`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::xml::{self, Element};
use crate::formats::Assets;
use crate::limits::{MAX_PATTERN_SIDE, MAX_SIDE};
use crate::{Heuristic, Size, Symmetry};

/// Outputs of one job.
const MAX_SCREENSHOTS: usize = 10_000;

const SHARED: [&str; 9] =
    ["name", "size", "width", "height", "periodic", "heuristic", "screenshots", "seed", "limit"];
const OVERLAPPING: [&str; 4] = ["N", "symmetry", "periodicInput", "ground"];
const TILED: [&str; 3] = ["subset", "blackBackground", "textOutput"];

pub struct Entry {
    pub name: String,
    /// The sample or the tile set.
    pub input: PathBuf,
    pub method: Method,
    pub size: Size,
    pub periodic: bool,
    pub heuristic: Heuristic,
    pub screenshots: usize,
    /// A negative one, like none, asks for any.
    pub seed: Option<u64>,
    /// Stop after this many choices.
    pub limit: Option<usize>,
    /// Cells that can still hold any tile are black, not a blend of their options.
    pub black_background: bool,
    pub text_output: bool,
}

pub enum Method {
    Overlapping { n: usize, symmetry: Symmetry, periodic_input: bool, ground: bool },
    Tiled { subset: Option<String> },
}

pub fn read(assets: &Assets, path: &Path) -> Result<Vec<Entry>> {
    let document = xml::load(assets, path, "samples")?;
    let root = Element(&document);
    let elements = root.children(&["overlapping", "simpletiled"])?;
    if elements.is_empty() {
        return Err(root.error("there is no job; add an <overlapping> or <simpletiled> element"));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    elements.into_iter().map(|element| entry(element, folder)).collect()
}

fn entry(element: Element, folder: &Path) -> Result<Entry> {
    let number = |name: &str, max: usize| {
        let within = |text: &str| text.parse().ok().filter(|number| (1..=max).contains(number));
        element.value(name, &format!("a whole number from 1 to {max}"), within)
    };
    let is_tiled = element.tag() == "simpletiled";
    element.allow(&[&SHARED[..], if is_tiled { &TILED } else { &OVERLAPPING }].concat())?;
    let name = element.required("name")?;
    let (input, side, method) = if is_tiled {
        let subset = element.text("subset").map(str::to_owned);
        (format!("tilesets/{name}.xml"), 24, Method::Tiled { subset })
    } else {
        let symmetry =
            element.value("symmetry", "from 1 to 8", |text| Symmetry::first(text.parse().ok()?))?;
        let method = Method::Overlapping {
            n: number("N", MAX_PATTERN_SIDE)?.unwrap_or(3),
            symmetry: symmetry.unwrap_or(Symmetry::ALL),
            periodic_input: element.flag("periodicInput")?.unwrap_or(true),
            ground: element.flag("ground")?.unwrap_or(false),
        };
        (format!("samples/{name}.png"), 48, method)
    };
    let side = number("size", MAX_SIDE)?.unwrap_or(side);
    let heuristic = element.value("heuristic", "Entropy, MRV or Scanline", |text| {
        match text.to_lowercase().as_str() {
            "entropy" => Some(Heuristic::Entropy),
            "mrv" => Some(Heuristic::Mrv),
            "scanline" => Some(Heuristic::Scanline),
            _ => None,
        }
    })?;
    // The original spelled "no limit" as 0, and now spells it as any negative number.
    let limit = element.value("limit", "a whole number", |text| text.parse::<i64>().ok())?;
    let seed = element.value("seed", "a whole number", |text| match text.parse::<u64>() {
        Ok(seed) => Some(Some(seed)),
        Err(_) => text.parse::<i64>().ok().map(|_| None),
    })?;
    let within_screenshots =
        |text: &str| text.parse().ok().filter(|&count| count <= MAX_SCREENSHOTS);
    let screenshots = element.value(
        "screenshots",
        &format!("a whole number up to {MAX_SCREENSHOTS}"),
        within_screenshots,
    )?;
    Ok(Entry {
        name: name.to_owned(),
        input: folder.join(input),
        method,
        size: Size::new(
            number("width", MAX_SIDE)?.unwrap_or(side),
            number("height", MAX_SIDE)?.unwrap_or(side),
        ),
        periodic: element.flag("periodic")?.unwrap_or(false),
        heuristic: heuristic.unwrap_or_default(),
        screenshots: screenshots.unwrap_or(2),
        seed: seed.flatten(),
        limit: limit.and_then(|limit| usize::try_from(limit).ok()).filter(|&limit| limit > 0),
        black_background: element.flag("blackBackground")?.unwrap_or(false),
        text_output: element.flag("textOutput")?.unwrap_or(false),
    })
}
