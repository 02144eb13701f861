//! Writes the project with its new or changed levels.

use std::path::{Path, PathBuf};

use ahash::AHashSet;
use anyhow::{Result, ensure};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::entities::change_fields;
use super::legend::LdtkLevels;
use super::level::MAX_CELLS;
use super::project::{Level, Project, entities_of, items, text, whole};
use crate::Size;
use crate::formats::Format;
use crate::formats::assets::folder_of;
use crate::formats::codec::{Export, Exporter, Files, Notes};
use crate::formats::picture::Header;
use crate::formats::values::Rows;

/// The pixels that LDtk leaves between the levels of a linear world.
const LINEAR_GAP: i64 = 48;

/// Gives out ids that the project does not have yet. They follow from it and from the job.
pub struct Ids {
    random: ChaCha8Rng,
    used: AHashSet<String>,
    next_uid: i64,
}

impl Ids {
    pub fn new(project: &Project, notes: &Notes) -> Self {
        let mut used = AHashSet::new();
        for Level { json, .. } in &project.levels {
            let owners = items(&json["layerInstances"])
                .iter()
                .chain(entities_of(json).map(|it| it.1))
                .chain([json]);
            used.extend(owners.map(|owner| text(&owner["iid"]).to_owned()));
        }
        let uids = project.levels.iter().map(|level| whole(&level.json["uid"]) + 1);
        let next_uid = uids.fold(whole(&project.root["nextUid"]), i64::max);
        let mut crc = flate2::Crc::new();
        crc.update(json!([project.root["iid"], notes]).to_string().as_bytes());
        Self {
            random: ChaCha8Rng::seed_from_u64(u64::from(crc.sum()) << 32 ^ next_uid as u64),
            used,
            next_uid,
        }
    }

    pub fn uid(&mut self) -> i64 {
        self.next_uid += 1;
        self.next_uid - 1
    }

    /// A UUID of version 4.
    pub fn iid(&mut self) -> String {
        let hex = format!("{:016x}{:016x}", self.random.next_u64(), self.random.next_u64());
        let iid = format!(
            "{}-{}-4{}-8{}-{}",
            &hex[..8],
            &hex[8..12],
            &hex[13..16],
            &hex[17..20],
            &hex[20..]
        );
        if self.used.insert(iid.clone()) { iid } else { self.iid() }
    }
}

impl Exporter for LdtkLevels {
    fn check_size(&self, size: Size, _format: Format) -> Result<()> {
        let (project, model) = self.model();
        ensure!(
            !self.has_base() || self.replaces_model(size),
            "level {:?} of the template is {}, and cannot be extended here; resize it in LDtk first",
            model.name(),
            self.size_of(model)
        );
        self.check_cells(project, size)
    }

    fn gathers(&self) -> bool {
        !self.has_base()
    }

    fn companions(&self, _format: Format, path: &Path, count: usize) -> Vec<PathBuf> {
        let project = self.model().0;
        let old = project.levels.iter().map(|level| level.name().to_owned());
        let names = old.chain(new_names(project).take(if self.has_base() { 0 } else { count }));
        names
            .filter(|_| project.root["externalLevels"] == true)
            .map(|name| path.with_file_name(level_file(path, &name)))
            .collect()
    }

    fn export(&self, map: &dyn Rows, to: Export) -> Result<Files> {
        self.export_all(&[map], to)
    }

    fn export_all(&self, maps: &[&dyn Rows], to: Export) -> Result<Files> {
        let (project, model) = self.model();
        let (mut root, mut ids) = (project.root.clone(), Ids::new(project, to.notes));
        let mut levels =
            Vec::from_iter(project.levels.iter().map(|level| (&level.world, level.json.clone())));
        for (map, name) in maps.iter().zip(new_names(project)) {
            let mut level = self.level(*map, &mut ids)?;
            let old = project
                .levels
                .iter()
                .position(|level| std::ptr::eq(level, model) && self.has_base());
            let before = levels[..old.unwrap_or(levels.len())]
                .iter()
                .filter(|(world, _)| **world == model.world);
            let corner = place(
                project.world(model),
                &Vec::from_iter(before.map(|(_, json)| json)),
                &mut level,
                old.is_none(),
            );
            list_entities(project, model, &level, corner, &mut root);
            if let Some(index) = old {
                levels[index].1 = level;
                continue;
            }
            (level["identifier"], level["useAutoIdentifier"], level["__neighbours"]) =
                (name.into(), false.into(), json!([]));
            fit_background(project, &mut level, to);
            levels.push((&model.world, level));
            root["nextUid"] = ids.next_uid.into();
        }

        let has_moved =
            to.assets.real(folder_of(to.path)) != to.assets.real(folder_of(&project.path));
        let rebase = |file: &str| {
            to.assets.reference(to.path, &project.file(file)).to_string_lossy().replace('\\', "/")
        };
        let (mut files, is_minified) = (Vec::new(), root["minifyJson"] == true);
        for (world, _) in &levels {
            root.pointer_mut(&format!("{world}/levels"))
                .into_iter()
                .for_each(|list| *list = json!([]));
        }
        has_moved.then(|| move_paths(&mut root, &rebase));
        for (world, mut level) in levels {
            has_moved.then(|| move_paths(&mut level, &rebase));
            if root["externalLevels"] == true {
                let file = level_file(to.path, text(&level["identifier"]));
                files.push((to.path.with_file_name(&file), render(&level, is_minified)));
                (level["layerInstances"], level["externalRelPath"]) = (Value::Null, file.into());
                level.as_object_mut().map(|level| level.shift_remove("__header__"));
            }
            root.pointer_mut(&format!("{world}/levels"))
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|list| list.push(level.take()));
        }
        files.push((to.path.to_owned(), render(&root, is_minified)));
        Ok(files)
    }
}

impl LdtkLevels {
    /// Fails if a level of this size would have too many cells.
    pub(super) fn check_cells(&self, project: &Project, size: Size) -> Result<()> {
        let cells = project.defs.layers.iter().map(|def| {
            let [columns, rows] = [size.width, size.height]
                .map(|side| (side * self.cell).div_ceil(def.grid_size.into()));
            if columns.max(rows) > u16::MAX.into() { usize::MAX } else { columns * rows }
        });
        ensure!(
            cells.fold(0, usize::saturating_add) <= MAX_CELLS,
            "a level of {size} would be over the limit of {MAX_CELLS} cells in all its layers; lower --size"
        );
        Ok(())
    }
}

fn new_names(project: &Project) -> impl Iterator<Item = String> {
    let is_free =
        |name: &String| project.levels.iter().all(|level| !level.name().eq_ignore_ascii_case(name));
    (1..).map(|number| format!("Generated_{number}")).filter(is_free)
}

/// Where LDtk keeps a level of the project `path`, from that project's folder.
fn level_file(path: &Path, name: &str) -> String {
    let name = name.replace(|it: char| !it.is_alphanumeric(), "_");
    format!("{}/{name}.ldtkl", path.file_stem().unwrap_or_default().to_string_lossy())
}

/// Puts a new level to the right of the `others`, touching none, so that their neighbours stay the
/// same. Returns where the level lies, and tells its entities.
fn place(world: &Value, others: &[&Value], level: &mut Value, is_new: bool) -> [i64; 2] {
    let in_line = |key: &str| others.iter().map(|other| whole(&other[key]) + LINEAR_GAP).sum();
    match text(&world["worldLayout"]) {
        "LinearHorizontal" => return [in_line("pxWid"), 0],
        "LinearVertical" => return [0, in_line("pxHei")],
        _ => {}
    }
    if is_new {
        let right = others
            .iter()
            .map(|other| whole(&other["worldX"]) + whole(&other["pxWid"]))
            .max()
            .unwrap_or(0);
        let step = whole(&world["worldGridWidth"]).max(1);
        level["worldX"] = ((right.div_euclid(step) + 1) * step).into();
    }
    let corner = ["worldX", "worldY"].map(|key| whole(&level[key]));
    let layers = level["layerInstances"].as_array_mut().into_iter().flatten();
    for entity in layers.filter_map(|layer| layer["entityInstances"].as_array_mut()).flatten() {
        for (axis, key) in ["__worldX", "__worldY"].into_iter().enumerate() {
            entity[key] = (corner[axis] + whole(&entity["px"][axis])).into();
        }
    }
    corner
}

/// Makes the project's table of contents list the entities that a level now has.
fn list_entities(
    project: &Project,
    model: &Level,
    level: &Value,
    corner: [i64; 2],
    root: &mut Value,
) {
    for entry in root.get_mut("toc").and_then(Value::as_array_mut).into_iter().flatten() {
        let Some(def) = project
            .defs
            .entities
            .iter()
            .find(|def| entry["identifier"] == def.identifier && def.export_to_toc)
        else {
            continue;
        };
        let describe = |(layer, entity): (usize, &Value)| {
            let is_listed = |field: &&Value| {
                def.field_defs
                    .iter()
                    .any(|def| def.export_to_toc && field["__identifier"] == def.identifier)
            };
            let fields = items(&entity["fieldInstances"]).iter().filter(is_listed);
            json!({
                "iids": {
                    "worldIid": project.world_iid(model), "levelIid": level["iid"],
                    "layerIid": level["layerInstances"][layer]["iid"], "entityIid": entity["iid"],
                },
                "worldX": corner[0] + whole(&entity["px"][0]), "worldY": corner[1] + whole(&entity["px"][1]),
                "widPx": entity["width"], "heiPx": entity["height"],
                "fields": Value::from_iter(fields.map(|field| (text(&field["__identifier"]), field["__value"].clone()))),
            })
        };
        let data = Vec::from_iter(
            entities_of(level).filter(|(_, entity)| entity["defUid"] == def.uid).map(describe),
        );
        // Projects may also have the list of LDtk 1.4, which holds only the ids.
        let has_old = project.root["flags"]
            .as_array()
            .is_some_and(|flags| flags.contains(&"ExportOldTableOfContentData".into()));
        let has_old = has_old || entry["instancesData"].is_null();
        let old = Vec::from_iter(data.iter().filter(|_| has_old).map(|it| it["iids"].clone()));
        for (key, new) in [("instances", old), ("instancesData", data)] {
            let Some(list) = entry.get_mut(key).and_then(Value::as_array_mut) else { continue };
            let is_here = |it: &Value| it.get("iids").unwrap_or(it)["levelIid"] == level["iid"];
            let at = list.iter().position(is_here).unwrap_or(list.len());
            list.retain(|it| !is_here(it));
            list.splice(at..at, new);
        }
    }
}

/// Works out how a level of a new size shows its background picture.
fn fit_background(project: &Project, level: &mut Value, to: Export) {
    let header = level["bgRelPath"]
        .as_str()
        .and_then(|file| Header::read(to.assets, &project.file(file)).ok());
    let Some(image) = header.map(|it| [it.size().width, it.size().height].map(|side| side as f64))
    else {
        return;
    };
    let room = ["pxWid", "pxHei"].map(|key| whole(&level[key]) as f64);
    let pivot = ["bgPivotX", "bgPivotY"].map(|key| level[key].as_f64().unwrap_or(0.5));
    let stretch @ [across, down] = [0, 1].map(|axis| room[axis] / image[axis]);
    let scale = match text(&level["bgPos"]) {
        "Contain" => [across.min(down); 2],
        "Cover" => [across.max(down); 2],
        "CoverDirty" => stretch,
        _ => [1.0; 2],
    };
    let shown = [0, 1].map(|axis| image[axis].min(room[axis] / scale[axis]));
    let corner = [0, 1].map(|axis| (pivot[axis] * (room[axis] - shown[axis] * scale[axis])) as i64);
    let [left, top] = [0, 1].map(|axis| pivot[axis] * (image[axis] - shown[axis]));
    level["__bgPos"] =
        json!({ "topLeftPx": corner, "scale": scale, "cropRect": [left, top, shown[0], shown[1]] });
}

/// Passes the paths in a project or level through `rebase`.
fn move_paths(value: &mut Value, rebase: &dyn Fn(&str) -> String) {
    let moved = |path: &Value| {
        path.as_str().filter(|it| !it.is_empty()).map_or(path.clone(), |path| rebase(path).into())
    };
    change_fields(value, "FilePath", &mut |path| moved(path));
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| move_paths(item, rebase)),
        Value::Object(members) => members.iter_mut().for_each(|(key, member)| match key.as_str() {
            "relPath" | "__tilesetRelPath" | "bgRelPath" | "externalRelPath" => {
                *member = moved(member)
            }
            _ => move_paths(member, rebase),
        }),
        _ => {}
    }
}

/// As in LDtk's own files, short things such as a tile take one line.
fn render(value: &Value, is_minified: bool) -> Vec<u8> {
    fn write(value: &Value, depth: usize, out: &mut String) {
        let (members, [open, close]): (Vec<_>, _) = match value {
            Value::Array(items) if items.iter().any(Value::is_object) => {
                (items.iter().map(|item| (None, item)).collect(), ['[', ']'])
            }
            Value::Object(members) if !members.contains_key("src") && !members.is_empty() => {
                (members.iter().map(|(key, member)| (Some(key), member)).collect(), ['{', '}'])
            }
            _ => return out.push_str(&value.to_string()),
        };
        for (index, (key, member)) in members.into_iter().enumerate() {
            out.push_str(&format!(
                "{}\n{}",
                if index == 0 { open } else { ',' },
                "\t".repeat(depth + 1)
            ));
            out.extend(key.map(|key| format!("{}: ", json!(key))));
            write(member, depth + 1, out);
        }
        out.push_str(&format!("\n{}{close}", "\t".repeat(depth)));
    }
    let mut out = String::new();
    if is_minified {
        out = value.to_string()
    } else {
        write(value, 0, &mut out)
    }
    out.into_bytes()
}
