//! Writes MagicaVoxel files: one model, or a scene of several.

use std::io::Write;
use std::path::Path;

use ahash::AHashMap;
use anyhow::{Context, Result, ensure};

use crate::Size;
use crate::formats::codec::MapFormat;
use crate::formats::values::{Color, Legend, Palette, Rows, Voxels};

pub const FORMAT: MapFormat =
    MapFormat { check: |legend, size| voxels(legend, size).map(drop), write };

/// The format stores a coordinate in one byte, so larger maps become a scene of several models.
const MODEL_SIDE: usize = 256;
/// A chunk's length is a signed 32-bit number, and a voxel takes four bytes.
const MAX_CELLS: usize = 1 << 28;

/// A box of the map, in the file's coordinates.
struct Part {
    corner: [usize; 3],
    size: [usize; 3],
    voxels: Vec<u8>,
}

/// What the values are as voxels. Fails if a `map` of this size does not fit a file.
fn voxels(legend: &dyn Legend, map: Size) -> Result<Voxels> {
    let voxels = legend.voxels().context(
        "VOX holds cubes, so it needs a sample with levels or a tile set, and no hexagons; write .png or .json",
    )?;
    let size = voxels.size(map);
    ensure!(
        size.cells() <= MAX_CELLS,
        "a .vox file holds at most {MAX_CELLS} cells, and this one would be {size}; use a smaller size"
    );
    Ok(voxels)
}

fn write(map: &dyn Rows, legend: &dyn Legend, _: &Path, out: &mut dyn Write) -> Result<()> {
    let voxels = &voxels(legend, map.size())?;
    let size = voxels.size(map.size());
    let (mut entries, indices) = palette(&voxels.palette);
    let blocks = blocks(map, voxels, &indices);

    let mut body = Vec::new();
    for block in &blocks {
        chunk(&mut body, b"SIZE", &numbers(&block.size.map(|side| side as i32)));
        let count = numbers(&[block.voxels.len() as i32 / 4]);
        chunk(&mut body, b"XYZI", &[&count[..], &block.voxels].concat());
    }
    scene(&mut body, &blocks, [size.width / 2, size.height / 2, 0]);
    // The chunk starts with index 1.
    entries.rotate_left(1);
    chunk(&mut body, b"RGBA", entries.as_flattened());
    let (materials, layout) =
        (materials(&voxels.palette, &indices), &voxels.palette.materials.layout);
    Ok(out.write_all(&file(&[&body, layout, &materials]))?)
}

/// The first sample's material chunks, but with each value's own material at its index.
fn materials(palette: &Palette, indices: &[u8]) -> Vec<u8> {
    let mut by_index = palette.materials.by_index.clone();
    // Where values share an index, the first one decides.
    for (value, &index) in indices.iter().enumerate().rev().filter(|&(_, &index)| index > 0) {
        if let Some(own) = palette.value_materials.get(&(value as u32)) {
            by_index.insert(index.into(), own.clone());
        } else if palette.slots.get(value) != Some(&Some(index)) {
            by_index.remove(&index.into());
        }
    }
    let mut bytes = Vec::new();
    for (index, chunks) in by_index {
        for mut chunk in chunks {
            // The index follows the chunk's header.
            chunk[12..16].copy_from_slice(&index.to_le_bytes());
            bytes.extend(chunk);
        }
    }
    bytes
}

/// The file that holds these chunks.
pub(super) fn file(chunks: &[&[u8]]) -> Vec<u8> {
    let length: usize = chunks.iter().map(|bytes| bytes.len()).sum();
    let header = [b"VOX ", &numbers(&[150])[..], b"MAIN", &numbers(&[0, length as i32])].concat();
    [&[&header[..]], chunks].concat().concat()
}

/// The entries, and each colour's index among them, which is 0 for empty space. A sample's colours
/// keep their indices. Others take those that are unused, and when none is left, the nearest.
fn palette(palette: &Palette) -> (Vec<[u8; 4]>, Vec<u8>) {
    let mut entries = palette.entries.clone();
    entries.resize(256, [0; 4]);
    let mut unused = (1..=u8::MAX).filter(|&index| !palette.slots.contains(&Some(index)));
    let mut known = AHashMap::new();
    let index = |(value, &color): (usize, &Color)| match palette.slots.get(value) {
        _ if color == Color::CLEAR => 0,
        Some(&Some(index @ 1..)) => index,
        _ => *known.entry(color).or_insert_with(|| {
            let color = color.rgba8();
            if let Some(index) = unused.next() {
                entries[usize::from(index)] = color;
                return index;
            }
            let distance = |&index: &u8| {
                let channels = entries[usize::from(index)].into_iter().zip(color);
                channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
            };
            (1..=u8::MAX).min_by_key(distance).unwrap_or(1)
        }),
    };
    let indices = palette.colors.iter().enumerate().map(index).collect();
    (entries, indices)
}

fn blocks(map: &dyn Rows, voxels: &Voxels, indices: &[u8]) -> Vec<Part> {
    let size = voxels.size(map.size());
    let extent = [size.width, size.height, size.depth];
    let [across, along, up] = extent.map(|side| side.div_ceil(MODEL_SIDE));
    let mut blocks: Vec<Part> = (0..across * along * up)
        .map(|number| {
            let corner = [number % across, number / across % along, number / across / along]
                .map(|n| n * MODEL_SIDE);
            let size = [0, 1, 2].map(|axis| MODEL_SIDE.min(extent[axis] - corner[axis]));
            Part { corner, size, voxels: Vec::new() }
        })
        .collect();
    for z in 0..size.depth {
        for y in 0..size.height {
            let row = voxels.row(map, size.height - 1 - y, z);
            let first = (z / MODEL_SIDE * along + y / MODEL_SIDE) * across;
            for (x, value) in row.into_iter().enumerate() {
                if let Some(&index @ 1..) = indices.get(value as usize) {
                    blocks[first + x / MODEL_SIDE]
                        .voxels
                        .extend([x as u8, y as u8, z as u8, index]);
                }
            }
        }
    }
    blocks
}

/// The nodes that place each model: a root transform, a group, and a transform and shape a model.
fn scene(body: &mut Vec<u8>, blocks: &[Part], origin: [usize; 3]) {
    let transform_ids: Vec<i32> = (0..blocks.len() as i32).map(|model| 2 + 2 * model).collect();
    chunk(body, b"nTRN", &numbers(&[0, 0, 1, -1, -1, 1, 0]));
    chunk(body, b"nGRP", &numbers(&[&[1, 0, blocks.len() as i32][..], &transform_ids].concat()));
    for ((model, block), id) in (0..).zip(blocks).zip(transform_ids) {
        // A model is placed by its middle, rounded down.
        let [x, y, z] = [0, 1, 2]
            .map(|axis| (block.corner[axis] + block.size[axis] / 2) as i64 - origin[axis] as i64);
        let header = numbers(&[id, 0, id + 1, -1, 0, 1, 1]);
        chunk(body, b"nTRN", &[header, string("_t"), string(&format!("{x} {y} {z}"))].concat());
        chunk(body, b"nSHP", &numbers(&[id + 1, 0, 1, model, 0]));
    }
}

fn chunk(body: &mut Vec<u8>, id: &[u8; 4], content: &[u8]) {
    body.extend(id);
    body.extend(numbers(&[content.len() as i32, 0]));
    body.extend(content);
}

fn numbers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&numbers(&[text.len() as i32]), text.as_bytes()].concat()
}
