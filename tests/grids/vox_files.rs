//! MagicaVoxel files, built here chunk by chunk.

use serde_json::{Value, json};

use crate::runner::Folder;

fn numbers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(id: &str, content: &[u8]) -> Vec<u8> {
    [id.as_bytes(), &numbers(&[content.len() as i32, 0]), content].concat()
}

fn dict(entries: &[(&str, &str)]) -> Vec<u8> {
    let texts = entries.iter().flat_map(|&(key, value)| [key, value]);
    let texts = texts.flat_map(|text| [numbers(&[text.len() as i32]), text.into()].concat());
    numbers(&[entries.len() as i32]).into_iter().chain(texts).collect()
}

fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    let voxels = [&numbers(&[voxels.len() as i32]), voxels.as_flattened()].concat();
    [chunk("SIZE", &numbers(&size)), chunk("XYZI", &voxels)].concat()
}

fn transform(id: i32, child: i32, layer: i32, frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[numbers(&[id, 0, child, -1, layer, 1]), dict(frame)].concat())
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &numbers(&[&[id, 0, children.len() as i32], children].concat()))
}

fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &numbers(&[id, 0, 1, model, 0]))
}

/// Index `i` has the colour `#0000ii`, but 9 has that of 1.
fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let entry = |index: u16| [0, 0, if index == 9 { 1 } else { index as u8 }, 255];
    let palette = chunk("RGBA", &Vec::from_iter((1..=256).flat_map(entry)));
    let body = [chunks.concat(), palette].concat();
    [b"VOX ", &numbers(&[150])[..], b"MAIN", &numbers(&[0, body.len() as i32]), &body].concat()
}

/// The file's cells as blue levels, 0 for empty space.
fn cells(folder: &Folder, name: &str) -> Value {
    folder.run(&format!("generate {name} -n soft --template {name} --free #0000ff -o a.json"));
    let mut cells = folder.json("a.json")["cells"].take();
    let levels = cells.as_array_mut().unwrap().iter_mut();
    let rows = levels.flat_map(|level| level.as_array_mut().unwrap());
    for cell in rows.flat_map(|row| row.as_array_mut().unwrap()) {
        *cell = u8::from_str_radix(&cell.as_str().unwrap()[5..7], 16).unwrap().into();
    }
    cells
}

#[test]
fn a_scene_is_put_together_as_its_nodes_say() {
    let bar = model([3, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 2], [2, 0, 0, 3]]);
    let post = model([1, 1, 2], &[[0, 0, 0, 4], [0, 0, 1, 255]]);
    let hidden =
        chunk("LAYR", &[numbers(&[7]), dict(&[("_hidden", "1")]), numbers(&[-1])].concat());
    let chunks = [
        bar,
        post,
        // Out of order, with a quarter turn anticlockwise that holds for the whole group.
        shape(11, 0),
        transform(0, 1, -1, &[]),
        group(1, &[2, 5, 6]),
        transform(2, 3, 0, &[("_r", "17"), ("_t", "1 0 0")]),
        group(3, &[4]),
        transform(4, 11, 0, &[("_t", "1 0 0")]),
        transform(5, 12, 0, &[("_t", "1 2 1")]),
        transform(6, 12, 7, &[("_t", "50 50 50")]),
        shape(12, 1),
        hidden,
    ];
    let mut cells = cells(&Folder::with("in.vox", file(&chunks)), "in.vox");
    // That is the free marker.
    cells[1][0][1] = 0.into();
    assert_eq!(cells, json!([[[3, 4], [2, 0], [1, 0]], [[0, 0], [0, 0], [0, 0]]]));
}

#[test]
fn a_malformed_file_names_the_chunk_or_node_at_fault() {
    let dot = || model([1, 1, 2], &[[0, 0, 0, 1]]);
    let placed = |frame: &[(&str, &str)]| file(&[dot(), transform(0, 1, 0, frame), shape(1, 0)]);
    let far = transform(2, 1, 0, &[("_t", "2000000000 2000000000 2000000000")]);
    for (bytes, fault) in [
        (b"solid cube".to_vec(), "not a MagicaVoxel file"),
        (file(&[dot()])[..50].to_vec(), "XYZI chunk at byte 44 is cut short"),
        (file(&[dot(), chunk("XYZI", &numbers(&[i32::MAX]))]), "XYZI chunk at byte 64 is damaged"),
        (file(&[dot(), chunk("nGRP", &numbers(&[0]))]), "nGRP chunk at byte 64 is damaged"),
        (file(&[model([1, 1, 2], &[[0, 5, 0, 1]])]), "model 0 has a voxel at [0, 5, 0]"),
        (file(&[model([655_365, 5, 5], &[])]), "XYZI chunk at byte 44 is damaged"),
        (file(&[dot(), group(0, &[1, 2]), shape(1, 0), far]), "over the limit"),
        (file(&[dot(), group(0, &[0])]), "node 0 lies inside itself"),
        (file(&[dot(), group(0, &[8])]), "node 8 is missing"),
        (file(&[dot(), shape(0, 3)]), "node 0 shows model 3"),
        (placed(&[("_r", "0")]), "node 0 has no valid rotation"),
        (placed(&[("_t", "1 2")]), "node 0 has no valid rotation or position"),
        (file(&[]), "no visible model"),
    ] {
        Folder::with("in.vox", bytes).fails(1, "generate in.vox -o a.vox", &["in.vox", fault]);
    }
}

#[test]
fn no_damage_to_one_byte_panics() {
    let nodes = [transform(0, 1, 0, &[("_r", "17"), ("_t", "1 0 0")]), group(1, &[2]), shape(2, 0)];
    let whole = file(&[model([2, 1, 2], &[[1, 0, 1, 1]]), nodes.concat()]);
    let mut job = wavetile::Job::new();
    job.set("samples", "in.vox").unwrap().set("n", "1").unwrap();
    let mut refused = 0;
    for (at, byte) in (0..whole.len() - 1024).flat_map(|at| [0, 3, 255].map(|byte| (at, byte))) {
        let mut bytes = whole.clone();
        bytes[at] = byte;
        let assets = wavetile::Assets::memory([(std::path::PathBuf::from("in.vox"), bytes)]);
        refused += usize::from(job.prepare(&assets).is_err());
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn an_output_keeps_the_samples_indices_and_materials() {
    let glass = chunk("MATL", &[numbers(&[9]), dict(&[("_type", "_glass")])].concat());
    let folder =
        Folder::with("in.vox", file(&[model([1, 1, 2], &[[0, 0, 0, 1], [0, 0, 1, 9]]), glass]));
    folder.run("generate in.vox --size 300x2 -o a.vox -o a.csv");
    let out = dot_vox::load_bytes(&folder.bytes("a.vox")).unwrap();
    let voxels = Vec::from_iter(out.models.iter().flat_map(|model| &model.voxels));
    assert_eq!((out.models.len(), voxels.len()), (2, 1200));
    assert!(voxels.iter().all(|voxel| voxel.i + 1 == [1, 9][usize::from(voxel.z)]));
    assert_eq!((out.palette[199].b, out.materials[0].material_type()), (200, Some("_glass")));
    for name in ["a.vox", "a.csv"] {
        let report = folder.report(0, &format!("check {name} --against in.vox"));
        assert_eq!([&report["width"], &report["height"], &report["depth"]], [300, 2, 2]);
    }
}

#[test]
fn a_tiles_model_turns_with_it() {
    let folder =
        Folder::with("arrow.vox", file(&[model([2, 2, 2], &[[0, 1, 0, 1], [1, 1, 1, 2]])]));
    let sockets = json!({ "N": "a", "E": "a", "S": "a", "W": "a" });
    let set = |second: Value| {
        let arrow = json!({ "id": "arrow", "model": "arrow.vox", "rotate": true, "mirror": true, "sockets": sockets });
        let mut block = json!({ "id": "block", "sockets": sockets });
        block.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
        folder.write("set.json", json!({ "tiles": [arrow, block] }).to_string());
    };
    set(json!({ "color": "#0000ff" }));
    folder.write("map.csv", "arrow 0,arrow 1,arrow 4,block\n");
    folder.run("tiles set.json --template map.csv -o out.vox -o out.png");
    let mut cells = cells(&folder, "out.vox");
    let rows =
        cells.as_array_mut().unwrap().iter_mut().flat_map(|level| level.as_array_mut().unwrap());
    rows.for_each(|row| row.as_array_mut().unwrap().truncate(6));
    let lower = [[1, 0, 0, 0, 0, 1], [0, 0, 1, 0, 0, 0]];
    assert_eq!(cells, json!([lower, [[0, 2, 2, 0, 2, 0], [0, 0, 0, 0, 0, 0]]]));
    assert_eq!(dot_vox::load_bytes(&folder.bytes("out.vox")).unwrap().models[0].voxels.len(), 14);
    assert_eq!(folder.image("out.png").dimensions(), (20, 14));

    folder.write("large.vox", file(&[model([3, 3, 3], &[])]));
    set(json!({ "model": "large.vox" }));
    folder.fails(1, "tiles set.json -o out.vox", &["\"block\"", "3x3x3", "2x2x2"]);
}

fn material(index: i32, kind: &str) -> Vec<u8> {
    chunk("MATL", &[numbers(&[index]), dict(&[("_type", kind)])].concat())
}

#[test]
fn each_colour_keeps_its_own_material_across_samples() {
    let column = |index: u8| model([1, 1, 2], &[[0, 0, 0, index], [0, 0, 1, index]]);
    let folder =
        Folder::with("a.vox", file(&[column(5), material(1, "_emit"), material(5, "_glass")]));
    let mut second = file(&[column(5), material(5, "_metal")]);
    // Another palette, in which index 5 is red, so that it must move to index 1.
    let entry = second.len() - 4 * (256 - 4);
    second[entry] = 255;
    folder.write("b.vox", second);
    folder.run("generate a.vox b.vox -n 1 -s 6 --seed 1 -o out.vox");
    let out = dot_vox::load_bytes(&folder.bytes("out.vox")).unwrap();
    let kinds =
        out.materials.iter().map(|material| (material.id, material.material_type().unwrap()));
    assert_eq!(Vec::from_iter(kinds), [(1, "_metal"), (5, "_glass")]);
    assert_eq!((out.palette[0].r, out.palette[4].r), (255, 0));
}

#[test]
fn old_materials_and_palette_notes_are_kept_and_names_may_be_latin_1() {
    let kept = [
        chunk("MATT", &numbers(&[5, 3, 0x3f80_0000, 0])),
        chunk("IMAP", &Vec::from_iter((0..=255).rev())),
        chunk("NOTE", &[&numbers(&[1, 5])[..], b"stone"].concat()),
    ];
    let name = [&numbers(&[0, 1, 5])[..], b"_name", &numbers(&[4]), b"caf\xe9", &numbers(&[-1])];
    let chunks = [model([1, 1, 2], &[[0, 0, 0, 5]]), chunk("LAYR", &name.concat()), kept.concat()];
    let folder = Folder::with("in.vox", file(&chunks));
    folder.run("generate in.vox -n 1 -s 4 -o out.vox");
    let out = folder.bytes("out.vox");
    assert!(kept.iter().all(|chunk| out.windows(chunk.len()).any(|part| part == chunk)));
}
