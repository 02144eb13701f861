//! Finds the cels that show, and unpacks them. The offsets are those of `ase-file-specs.md`.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::ZlibDecoder;

use super::{CEL, LAYER, Sprite, TILESET};

/// Pixels in all visible cels and their tile sets, which are held at once: 8192 squared.
const MAX_UNPACKED_PIXELS: u64 = 1 << 26;
const VISIBLE: usize = 1;
const BACKGROUND: usize = 8;
const REFERENCE: usize = 64;
const GROUP: usize = 1;
/// The header's flags for whether layers, and groups, state their opacity.
const LAYERS_BLEND: usize = 1;
const GROUPS_BLEND: usize = 2;
/// A layer's blend mode and opacity, if it simply covers what is below.
const COVERS: [u8; 3] = [0, 0, u8::MAX];

/// Reads the fields of a chunk.
pub trait Fields: AsRef<[u8]> {
    fn tail(&self, at: usize) -> Result<&[u8]> {
        self.as_ref().get(at..).context("a chunk is too short")
    }

    fn word(&self, at: usize) -> Result<usize> {
        Ok(u16::from_le_bytes(*self.tail(at)?.first_chunk().context("a chunk is too short")?)
            .into())
    }

    fn dword(&self, at: usize) -> Result<usize> {
        Ok(self.word(at)? | self.word(at + 2)? << 16)
    }
}

impl<T: AsRef<[u8]>> Fields for T {}

pub struct Cel<'a> {
    /// The chunk of a plain, unnamed layer that blends as the cel's own does.
    pub layer: Vec<u8>,
    /// Its x, y and opacity, as the file states them.
    pub place: &'a [u8],
    pub size: [usize; 2],
    pub pixels: Vec<u8>,
}

impl Cel<'_> {
    pub fn is_background(&self) -> bool {
        usize::from(self.layer[0]) & BACKGROUND != 0
    }

    /// Copies its indices, other than `clear`, onto a canvas of this `width`.
    pub fn stamp(&self, canvas: &mut [u8], width: usize, clear: u8) {
        let [left, top] =
            [0, 1].map(|axis| i16::from_le_bytes(self.place.as_chunks().0[axis]).into());
        for (at, &index) in self.pixels.iter().enumerate().filter(|&(_, &index)| index != clear) {
            let x = (at % self.size[0]).checked_add_signed(left).filter(|&x| x < width);
            let y =
                (at / self.size[0]).checked_add_signed(top).filter(|&y| y < canvas.len() / width);
            x.zip(y).into_iter().for_each(|(x, y)| canvas[y * width + x] = index);
        }
    }
}

/// The pixels that may still be unpacked.
struct Budget(u64);

impl Budget {
    /// Returns the product of `sides`, if so many pixels are left.
    fn spend(&mut self, sides: &[usize]) -> Result<usize> {
        let pixels = sides.iter().fold(1_u64, |product, &side| product.saturating_mul(side as u64));
        ensure!(
            pixels <= self.0,
            "its layers have over {MAX_UNPACKED_PIXELS} pixels; flatten them"
        );
        self.0 -= pixels;
        Ok(pixels as usize)
    }
}

fn exactly(source: impl Read, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(length as u64).read_to_end(&mut bytes)?;
    ensure!(bytes.len() == length, "a layer's pixels are incomplete");
    Ok(bytes)
}

impl Sprite {
    /// Each layer's chunk, or `None` if the layer or a group around it is hidden.
    fn visible_layers(&self) -> Result<Vec<Option<&[u8]>>> {
        let (mut layers, mut hidden_level) = (Vec::new(), None);
        for layer in self.chunks(LAYER)? {
            let (level, _name) = (layer.word(4)?, layer.tail(16)?);
            let is_hidden = layer.word(0)? & (VISIBLE | REFERENCE) != VISIBLE;
            hidden_level =
                hidden_level.filter(|&hidden| hidden < level).or(is_hidden.then_some(level));
            let is_group = layer.word(2)? == GROUP && self.0.word(14)? & GROUPS_BLEND != 0;
            let blends = is_group && hidden_level.is_none() && layer[10..13] != COVERS;
            ensure!(!blends, "a group has its own opacity or blend mode; flatten that group");
            layers.push(hidden_level.is_none().then_some(layer));
        }
        Ok(layers)
    }

    /// The cels that show, from the bottom up.
    pub(super) fn visible_cels(&self) -> Result<Vec<Cel<'_>>> {
        let (layers, tile_sets, length) =
            (self.visible_layers()?, self.chunks(TILESET)?, self.pixel_bytes()?);
        let (mut cels, mut budget) = (Vec::new(), Budget(MAX_UNPACKED_PIXELS));
        for cel in self.chunks(CEL)? {
            let (index, z_index) = (cel.word(0)?, i32::from(cel.word(9)? as i16));
            let Some(layer) = *layers.get(index).context("a cel has no layer")? else { continue };
            let (mut size, data) = ([cel.word(16)?, cel.word(18)?], cel.tail(20)?);
            let pixels = match cel.word(7)? {
                0 => exactly(data, budget.spend(&size)? * length)?,
                2 => exactly(ZlibDecoder::new(data), budget.spend(&size)? * length)?,
                3 => {
                    let id = layer.dword(18 + layer.word(16)?)?;
                    let set = tile_sets.iter().find(|set| set.dword(0).is_ok_and(|own| own == id));
                    lay_tiles(
                        cel,
                        set.context("a tile set is missing")?,
                        &mut size,
                        length,
                        &mut budget,
                    )?
                }
                kind => bail!("a cel is of the unknown kind {kind}; export it as PNG"),
            };
            let blends = layer.word(0)? & BACKGROUND == 0 && self.0.word(14)? & LAYERS_BLEND != 0;
            let blending = if blends { &layer[10..13] } else { &COVERS };
            let layer = [&layer[..2], &[0; 8], blending, &[0; 5]].concat();
            cels.push((
                (index as i32 + z_index, z_index),
                Cel { layer, place: &cel[2..7], size, pixels },
            ));
        }
        cels.sort_by_key(|&(order, _)| order);
        Ok(cels.into_iter().map(|(_, cel)| cel).collect())
    }
}

/// Draws a cel of a tilemap layer in pixels of this `length`, and turns its `size` from tiles to pixels.
fn lay_tiles(
    cel: &[u8],
    set: &[u8],
    size: &mut [usize; 2],
    length: usize,
    budget: &mut Budget,
) -> Result<Vec<u8>> {
    ensure!(cel.word(20)? == 32, "a tilemap does not have 32 bits a tile; export it as PNG");
    let (flags, [width, height], columns) = (set.word(4)?, [set.word(12)?, set.word(14)?], size[0]);
    ensure!(flags & 2 != 0, "its tiles are in another file; export it as PNG");
    // The pixels follow the name, any link to another file, and their own length.
    let packed = set.tail(34 + set.word(32)? + 8 * (flags & 1) + 4)?;
    let art =
        exactly(ZlibDecoder::new(packed), budget.spend(&[set.dword(8)?, width, height])? * length)?;
    let tiles = exactly(ZlibDecoder::new(cel.tail(48)?), budget.spend(size)? * 4)?;
    let [id, flips_x, flips_y, swaps] =
        [cel.dword(22)?, cel.dword(26)?, cel.dword(30)?, cel.dword(34)?];
    *size = [size[0] * width, size[1] * height];
    ensure!(size.iter().all(|&side| side <= u16::MAX.into()), "a tilemap is too large");
    let mut pixels = Vec::new();
    for (x, y) in (0..budget.spend(size)?).map(|at| (at % size[0], at / size[0])) {
        let tile = tiles.dword(4 * (y / height * columns + x / width))?;
        let x = if tile & flips_x == 0 { x % width } else { width - 1 - x % width };
        let y = if tile & flips_y == 0 { y % height } else { height - 1 - y % height };
        let (x, y) = if tile & swaps == 0 { (x, y) } else { (y, x) };
        let image = art.chunks_exact(width * height * length).nth(tile & id);
        let image =
            image.filter(|_| x < width && y < height).context("a tile is not in its set")?;
        pixels.extend(&image[(y * width + x) * length..][..length]);
    }
    Ok(pixels)
}
