//! The XML tile sets of the original WaveFunctionCollapse program.

use std::path::Path;

use ahash::{AHashMap, AHashSet};
use anyhow::{Result, bail};

use super::art::{SetArt, VariantArt};
use super::legend::MAX_WARNINGS;
use super::legend::TileLegend;
use super::pictures::{Pictures, standing};
use super::xml::{self, Element};
use crate::formats::Assets;
use crate::formats::values::CellShape;
use crate::tileset::{Pose, or_remedy, suggestion};
use crate::{Face, Tile, TileSet};

/// The letter whose symmetry a tile has.
#[derive(Clone, Copy, PartialEq)]
enum SymmetryClass {
    X,
    I,
    Diagonal,
    L,
    T,
    F,
}

impl SymmetryClass {
    fn parse(letter: &str) -> Option<Self> {
        Some(match letter.to_uppercase().as_str() {
            "X" => Self::X,
            "I" => Self::I,
            "\\" => Self::Diagonal,
            "L" => Self::L,
            "T" => Self::T,
            "F" => Self::F,
            _ => return None,
        })
    }

    fn turns(self) -> u8 {
        match self {
            Self::X => 1,
            Self::I | Self::Diagonal => 2,
            Self::L | Self::T | Self::F => 4,
        }
    }

    /// The variant that looks like the drawn tile in this pose.
    fn variant(self, pose: Pose) -> u8 {
        match self {
            Self::F => pose.0,
            // Their mirror image is their first quarter turn.
            Self::L | Self::Diagonal if pose.is_mirrored() => (pose.heading() + 1) % self.turns(),
            _ => pose.heading() % self.turns(),
        }
    }
}

struct TileElement<'a> {
    element: Element<'a>,
    name: &'a str,
    class: SymmetryClass,
    weight: f64,
}

impl<'a> TileElement<'a> {
    fn read(element: Element<'a>) -> Result<Self> {
        element.allow(&["name", "symmetry", "weight"])?;
        let class = element.value("symmetry", "X, I, \\, L, T or F", SymmetryClass::parse)?;
        Ok(Self {
            element,
            name: element.required("name")?,
            class: class.unwrap_or(SymmetryClass::X),
            // The builder refuses a bad weight by the tile's name.
            weight: element
                .text("weight")
                .map_or(1.0, |text| text.trim().parse().unwrap_or(f64::NAN)),
        })
    }

    fn tile(&self) -> Tile {
        let tile = Tile::new(self.name).weight(self.weight).rotate(self.class.turns());
        if self.class == SymmetryClass::F { tile.mirror() } else { tile }
    }
}

/// Every tile of the file by name, whether or not the subset has it.
struct SymmetryClasses<'a> {
    by_name: AHashMap<&'a str, SymmetryClass>,
    names: Vec<&'a str>,
}

impl SymmetryClasses<'_> {
    fn get(&self, name: &str, user: Element) -> Result<SymmetryClass> {
        self.by_name.get(name).copied().ok_or_else(|| {
            let hint = or_remedy(suggestion(name, self.names.iter().copied()), "add it there");
            user.error(format!("the tile \"{name}\" is not in <tiles>{hint}"))
        })
    }
}

pub fn read(assets: &Assets, path: &Path, subset: Option<&str>) -> Result<TileLegend> {
    let document = xml::load(assets, path, "set")?;
    let root = Element(&document);
    // Early releases wrote the images' size here.
    root.allow(&["unique", "size"])?;
    let sections = root.children(&["tiles", "neighbors", "subsets"])?;
    let items = |section: &str, tag: &str| -> Result<Vec<Element>> {
        let lists = sections.iter().filter(|element| element.tag() == section);
        Ok(lists.map(|list| list.children(&[tag])).collect::<Result<Vec<_>>>()?.concat())
    };

    let mut entries =
        items("tiles", "tile")?.into_iter().map(TileElement::read).collect::<Result<Vec<_>>>()?;
    let classes = SymmetryClasses {
        by_name: entries.iter().map(|entry| (entry.name, entry.class)).collect(),
        names: entries.iter().map(|entry| entry.name).collect(),
    };
    let mut warnings = Vec::new();
    let mut chosen = None::<AHashSet<&str>>;
    if let Some(name) = subset {
        let chosen = chosen.insert(AHashSet::new());
        for member in find_subset(path, items("subsets", "subset")?, name)?.children(&["tile"])? {
            let name = member.required("name")?;
            // The original program refuses an unknown name only in a rule, so here it is a warning.
            if warnings.len() < MAX_WARNINGS {
                warnings.extend(classes.get(name, member).err().map(|error| error.to_string()));
            }
            chosen.insert(name);
        }
        entries.retain(|entry| chosen.contains(entry.name));
    }
    let builder =
        entries.iter().map(TileElement::tile).fold(TileSet::builder(), |set, tile| set.tile(tile));
    let set = builder.resolve().map_err(|error| {
        error.tile.map_or(root, |index| entries[index].element).error(error.error)
    })?;

    let mut pairs = Vec::new();
    for rule in items("neighbors", "neighbor")? {
        rule.allow(&["left", "right"])?;
        let sides = [side(rule, "left")?, side(rule, "right")?];
        if chosen.as_ref().is_none_or(|chosen| sides.iter().all(|(name, _)| chosen.contains(name)))
        {
            pairs.extend(implied_pairs(rule, sides, &classes, &set)?);
        }
    }
    let unique = root.flag("unique")?.unwrap_or(false);
    let art = art(assets, &set, &entries, &path.with_extension(""), unique)?;
    let mut legend = TileLegend::new(set.with_pairs(pairs), art, None);
    legend.warnings = warnings;
    Ok(legend)
}

fn find_subset<'a>(path: &Path, subsets: Vec<Element<'a>>, name: &str) -> Result<Element<'a>> {
    let names = subsets.iter().map(|subset| subset.required("name")).collect::<Result<Vec<_>>>()?;
    match names.iter().position(|&other| other == name) {
        Some(index) => Ok(subsets[index]),
        None if names.is_empty() => {
            bail!("{} has no subsets; leave out the subset \"{name}\"", path.display())
        }
        None => bail!(
            "{} has no subset \"{name}\"; choose one of: {}",
            path.display(),
            names.join(", ")
        ),
    }
}

/// The tile and pose on one side of a rule.
fn side<'a>(rule: Element<'a>, attribute: &str) -> Result<(&'a str, Pose)> {
    let text = rule.required(attribute)?.trim();
    let numbered = text.rsplit_once(' ').and_then(|(name, number)| {
        Some((name.trim_end(), Pose(number.parse().ok().filter(|&number| number < 8)?)))
    });
    Ok(numbered.unwrap_or((text, Pose(0))))
}

/// A rule in all eight poses.
fn implied_pairs(
    rule: Element,
    [left, right]: [(&str, Pose); 2],
    classes: &SymmetryClasses,
    set: &TileSet,
) -> Result<Vec<(u32, Face, u32)>> {
    let values_of = |(name, drawn): (&str, Pose)| {
        let (class, values) = (classes.get(name, rule)?, set.values(name));
        anyhow::Ok(move |pose| values.get(usize::from(class.variant(drawn.then(pose)))).copied())
    };
    let (left, right) = (values_of(left)?, values_of(right)?);
    let pair = |pose: Pose| Some((left(pose)?, pose.moves(Face::East), right(pose)?));
    Ok((0..8).map(Pose).filter_map(pair).collect())
}

fn art(
    assets: &Assets,
    set: &TileSet,
    entries: &[TileElement],
    folder: &Path,
    unique: bool,
) -> Result<SetArt> {
    let mut pictures = Pictures::new(assets);
    let mut cell = None;
    let mut art = Vec::new();
    for value in set.all_values() {
        let TileElement { element, name, .. } = entries[set.tile_index(value)];
        let (file, pose) = match set.variant(value) {
            variant if unique => (format!("{name} {variant}.png"), Pose(0)),
            variant => (format!("{name}.png"), Pose(variant)),
        };
        let sprite = pictures.load(&folder.join(file)).and_then(|image| {
            let cell = *cell.get_or_insert(image.dimensions());
            pictures.pose(&standing(image, cell), pose, CellShape::orthogonal(cell))
        });
        let sprite =
            sprite.map_err(|error| element.error(format!("tile \"{name}\": {error:#}")))?;
        art.push(VariantArt { sprite: Some(sprite), ..VariantArt::default() });
    }
    Ok(SetArt::new(set, art, cell.map(CellShape::orthogonal)))
}
