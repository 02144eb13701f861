//! Loads a project with its levels, which may be in files of their own and in several worlds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ahash::AHashMap;
use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::defs::{Defs, Layer, LayerType, TilesetDef};
use crate::formats::assets::{folder_of, tidy};
use crate::formats::picture::{Picture, PixelBudget};
use crate::formats::{Assets, text_file};
use crate::stop::Stop;

/// A project and its level files together. As a tree they take about twenty times as much.
const MAX_MEBIBYTES: usize = 96;
/// The versions of LDtk, as major and minor number, whose files we know.
const OLDEST: [u32; 2] = [1, 0];
const NEWEST: [u32; 2] = [1, 5];
/// LDtk's own limit on the side of a rule's pattern.
const MAX_PATTERN_SIDE: u8 = 9;

pub struct Project {
    pub path: PathBuf,
    pub root: Value,
    pub defs: Defs,
    pub levels: Vec<Level>,
    assets: Assets,
    atlases: Mutex<(AHashMap<i64, Arc<RgbaImage>>, PixelBudget)>,
}

pub struct Level {
    /// The JSON pointer to the object that lists it: the root, or one of its worlds.
    pub world: String,
    /// With its layers, even if those are in another file.
    pub json: Value,
    /// In the order of the definitions.
    pub layers: Vec<Layer>,
}

/// The items of a JSON array, and none of anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A whole number, or 0. Its range keeps sums and products from overflowing.
pub fn whole(value: &Value) -> i64 {
    (value.as_f64().unwrap_or_default() as i32).into()
}

/// Whether a `.json` file is a project of LDtk's.
pub fn is_project(assets: &Assets, path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        #[serde(rename = "jsonVersion")]
        _version: IgnoredAny,
    }
    let is_project = |text: String| serde_json::from_str::<Keys>(&text).is_ok();
    assets.is_file(path) && text_file::read_map(assets, path).is_ok_and(is_project)
}

impl Project {
    pub fn load(assets: &Assets, path: &Path) -> Result<Self> {
        let (name, mut bytes) = (path.display(), 0);
        let mut parse = |path: &Path| -> Result<Value> {
            let text = text_file::read_map(assets, path)?;
            bytes += text.len();
            ensure!(
                bytes <= MAX_MEBIBYTES << 20,
                "{name} and its levels are over the limit of {MAX_MEBIBYTES} MiB; save a copy with fewer levels"
            );
            let object: Result<serde_json::Map<_, _>, _> = serde_json::from_str(&text);
            Ok(object
                .with_context(|| {
                    format!("{} is no file of LDtk's; save it again from LDtk", path.display())
                })?
                .into())
        };
        let root = parse(path)?;
        let spelled = text(&root["jsonVersion"]);
        let version = Vec::from_iter(
            spelled.split('.').take(2).map_while(|number| number.parse::<u32>().ok()),
        );
        ensure!(
            version.len() == 2,
            "{name} has no jsonVersion, so it is no LDtk project; name the project's .ldtk file"
        );
        let [major, minor] = NEWEST;
        ensure!(
            version[..] <= NEWEST[..],
            "{name} is from LDtk {spelled:.20}, and wavetile knows the files of up to {major}.{minor}; look for a newer wavetile"
        );
        ensure!(
            version[..] >= OLDEST[..],
            "{name} is from LDtk {spelled:.20}; open it in LDtk {major}.{minor} and save it"
        );
        let defs = read_defs(&root["defs"])
            .with_context(|| format!("{name} has damaged definitions; save it again from LDtk"))?;

        let mut levels = Vec::new();
        let worlds = (0..items(&root["worlds"]).len()).map(|index| format!("/worlds/{index}"));
        for world in [String::new()].into_iter().chain(worlds) {
            for listed in root.pointer(&format!("{world}/levels")).map_or(&[][..], items) {
                let json = match listed["externalRelPath"]
                    .as_str()
                    .filter(|_| listed["layerInstances"].is_null())
                {
                    Some(file) => parse(&tidy(&folder_of(path).join(file)))
                        .with_context(|| name.to_string())?,
                    None => listed.clone(),
                };
                let level = Level::new(world.clone(), json, &defs);
                levels.push(level.with_context(|| {
                    format!(
                        "{name}: level {} is damaged; save it again from LDtk",
                        listed["identifier"]
                    )
                })?);
            }
        }
        ensure!(!levels.is_empty(), "{name} has no level; draw one in LDtk");
        // Atlases are decoded when they are first drawn, so the timeout for reading does not apply.
        let assets = assets.until(&Stop::default());
        Ok(Self { path: path.to_owned(), root, defs, levels, assets, atlases: Mutex::default() })
    }

    pub fn world(&self, level: &Level) -> &Value {
        self.root.pointer(&level.world).unwrap_or(&self.root)
    }

    pub fn world_iid(&self, level: &Level) -> &Value {
        &self.world(level)[if level.world.is_empty() { "dummyWorldIid" } else { "iid" }]
    }

    pub fn file(&self, reference: &str) -> PathBuf {
        tidy(&folder_of(&self.path).join(reference))
    }

    pub fn tileset(&self, uid: Option<i64>) -> Option<&TilesetDef> {
        self.defs.tilesets.iter().find(|set| Some(set.uid) == uid)
    }

    /// The index of a layer among the definitions, and among a level's layers.
    pub fn layer(&self, uid: Option<i64>) -> Option<usize> {
        self.defs.layers.iter().position(|def| Some(def.uid) == uid)
    }

    /// A tile set's picture, if it has a file.
    pub fn atlas(&self, uid: Option<i64>) -> Result<Option<Arc<RgbaImage>>> {
        let Some(TilesetDef { uid, rel_path: Some(file), .. }) = self.tileset(uid) else {
            return Ok(None);
        };
        let (known, budget) = &mut *self.atlases.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(uid) {
            let image = Picture::read_as_stored(&self.assets, &self.file(file))
                .with_context(|| self.path.display().to_string())?
                .into_rgba();
            budget.spend(image.dimensions())?;
            known.insert(*uid, image.into());
        }
        Ok(known.get(uid).cloned())
    }
}

fn read_defs(json: &Value) -> Result<Defs> {
    let mut defs = Defs::deserialize(json)?;
    for layer in &mut defs.layers {
        ensure!(layer.grid_size > 0, "layer {:?} has no grid size", layer.identifier);
        for rule in layer.auto_rule_groups.iter_mut().flat_map(|group| &mut group.rules) {
            let is_whole = rule.size <= MAX_PATTERN_SIDE
                && rule.pattern.len() == usize::from(rule.size).pow(2);
            ensure!(is_whole, "the pattern of rule {} does not have its size", rule.uid);
            if let Some(ids) = rule.tile_ids.take().filter(|_| rule.tile_rects_ids.is_empty()) {
                let stamp = if rule.tile_mode == "Stamp" { ids.len().max(1) } else { 1 };
                rule.tile_rects_ids = ids.chunks(stamp).map(<[u16]>::to_vec).collect();
            }
        }
    }
    Ok(defs)
}

impl Level {
    fn new(world: String, mut json: Value, defs: &Defs) -> Result<Self> {
        let instances = json
            .get_mut("layerInstances")
            .and_then(Value::as_array_mut)
            .context("it has no layers")?;
        instances.sort_by_key(|layer| {
            defs.layers.iter().position(|def| layer["layerDefUid"] == def.uid)
        });
        let is_object = |layer: &Value| {
            layer.is_object() && items(&layer["entityInstances"]).iter().all(Value::is_object)
        };
        ensure!(instances.iter().all(is_object), "a layer or an entity is no JSON object");
        let layers = instances.iter().map(Layer::deserialize).collect::<Result<Vec<_>, _>>()?;
        let uids = layers.iter().map(|layer| layer.layer_def_uid);
        ensure!(
            uids.eq(defs.layers.iter().map(|def| def.uid)),
            "its layers are not those that the project defines"
        );
        for (layer, def) in layers.iter().zip(&defs.layers) {
            let cells = usize::from(layer.columns) * usize::from(layer.rows);
            ensure!(
                def.r#type != LayerType::IntGrid || layer.int_grid_csv.len() == cells,
                "layer {:?} has {} cells in place of {cells}",
                def.identifier,
                layer.int_grid_csv.len()
            );
        }
        Ok(Self { world, json, layers })
    }

    pub fn name(&self) -> &str {
        text(&self.json["identifier"])
    }
}

/// A level's entities, each with the index of its layer.
pub fn entities_of(level: &Value) -> impl Iterator<Item = (usize, &Value)> {
    let layers = items(&level["layerInstances"]).iter().enumerate();
    layers.flat_map(|(index, layer)| {
        items(&layer["entityInstances"]).iter().map(move |entity| (index, entity))
    })
}
