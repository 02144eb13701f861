//! Splits a file into its chunks.
//!
//! `dot_vox` gets one chunk at a time, because in a whole file it passes over a damaged one, and
//! numbers the nodes by their order instead of their ids.

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result, bail, ensure};
use dot_vox::{DEFAULT_PALETTE, DotVoxData, Model, SceneNode};

use super::write::file;
use crate::formats::values::Materials;

const HEADER_BYTES: usize = 12;
/// Models, nodes, layers and materials together.
const MAX_CHUNKS: usize = 1 << 18;
/// Bytes of all chunks but the voxels. Such a chunk takes many times its size once it is parsed.
const MAX_DESCRIPTION_BYTES: usize = 1 << 25;
/// A voxel's coordinates are bytes.
const MAX_MODEL_SIDE: u32 = 256;
const REMEDY: &str = "save it again from MagicaVoxel";

#[derive(Default)]
pub struct Contents {
    pub models: Vec<Model>,
    pub nodes: AHashMap<u32, SceneNode>,
    pub hidden_layers: AHashSet<u32>,
    /// By the index that the file gives a voxel, so the first is empty space.
    pub palette: Vec<[u8; 4]>,
    pub materials: Materials,
}

struct Chunk<'a> {
    id: &'a [u8],
    content: &'a [u8],
    children: &'a [u8],
    /// With its header.
    whole: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// The chunk that `bytes` start with, unless they end before it does.
    fn first(bytes: &'a [u8]) -> Option<Self> {
        let (content, rest) =
            bytes.get(HEADER_BYTES..)?.split_at_checked(number(&bytes[4..])? as usize)?;
        let children = rest.get(..number(&bytes[8..])? as usize)?;
        let whole = &bytes[..HEADER_BYTES + content.len() + children.len()];
        Some(Self { id: &bytes[..4], content, children, whole })
    }

    /// The chunk with `?` for each byte of its attributes that is not ASCII. MagicaVoxel saves names
    /// in the system's code page, which `dot_vox` refuses, and we have no use for them.
    fn with_ascii_names(&self) -> Vec<u8> {
        let mut bytes = self.whole.to_vec();
        if let b"nTRN" | b"nGRP" | b"nSHP" | b"LAYR" = self.id {
            // An id and a count are followed by that many keys and values, each after its length.
            let count = self.content.get(4..).and_then(number).unwrap_or(0);
            let mut at = HEADER_BYTES + 8;
            for _ in 0..2 * u64::from(count) {
                let length = bytes.get(at..).and_then(number);
                let text = length.and_then(|length| bytes[at + 4..].get_mut(..length as usize));
                let Some(text) = text else { break };
                text.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
                at += 4 + text.len();
            }
        }
        bytes
    }
}

fn number(bytes: &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.first_chunk()?))
}

impl Contents {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.starts_with(b"VOX ") && bytes.get(8..12) == Some(b"MAIN"),
            "this is not a MagicaVoxel file; export it as one"
        );
        let main = Chunk::first(&bytes[8..]);
        // In a file that is cut short, the chunk in which it ends is the one to name.
        let (mut at, end) = match &main {
            Some(main) => (8 + HEADER_BYTES + main.content.len(), 8 + main.whole.len()),
            None => (bytes.len().min(8 + HEADER_BYTES), bytes.len()),
        };
        let mut contents = Self { palette: palette(&DEFAULT_PALETTE), ..Self::default() };
        let (mut size, mut count, mut described) = (None, 0, 0);
        while at < end {
            let rest = &bytes[at..end];
            let place =
                || format!("the {} chunk at byte {at}", rest[..rest.len().min(4)].escape_ascii());
            let chunk = Chunk::first(rest)
                .with_context(|| format!("{} is cut short; {REMEDY}", place()))?;
            count += 1;
            described += if chunk.id == b"XYZI" { 0 } else { chunk.whole.len() };
            ensure!(
                count <= MAX_CHUNKS && described <= MAX_DESCRIPTION_BYTES,
                "the file is over the limit of {MAX_CHUNKS} chunks, or {MAX_DESCRIPTION_BYTES} bytes besides voxels; merge its objects"
            );
            match chunk.id {
                b"SIZE" => size = Some(chunk.whole).filter(|_| chunk.children.is_empty()),
                _ => contents
                    .add(&chunk, size)
                    .with_context(|| format!("{} is damaged; {REMEDY}", place()))?,
            }
            at += chunk.whole.len();
        }
        if main.is_none() {
            bail!("the MAIN chunk is cut short at byte {end}; {REMEDY}");
        }
        Ok(contents)
    }

    /// `size` is the last SIZE chunk. Gives `None` if the chunk makes no sense.
    fn add(&mut self, chunk: &Chunk, size: Option<&[u8]>) -> Option<()> {
        let load = |before: &[u8]| -> Option<DotVoxData> {
            chunk
                .children
                .is_empty()
                .then(|| dot_vox::load_bytes(&file(&[before, &chunk.with_ascii_names()])).ok())?
        };
        match chunk.id {
            b"XYZI" => {
                let model = load(size?)?.models.pop()?;
                let longest = model.size.x.max(model.size.y).max(model.size.z);
                self.models.push((longest <= MAX_MODEL_SIDE).then_some(model)?);
            }
            b"RGBA" if chunk.content.len() == 4 * 256 => {
                self.palette = palette(&load(&[])?.palette)
            }
            b"RGBA" => return None,
            b"nTRN" | b"nGRP" | b"nSHP" => {
                self.nodes.insert(number(chunk.content)?, load(&[])?.scenes.pop()?);
            }
            b"LAYR" if load(&[])?.layers.pop()?.hidden() => {
                self.hidden_layers.insert(number(chunk.content)?);
            }
            _ if !chunk.children.is_empty() => {}
            b"MATL" | b"MATT" => {
                let index = number(chunk.content)?;
                self.materials.by_index.entry(index).or_default().push(chunk.whole.to_vec());
            }
            b"IMAP" | b"NOTE" => self.materials.layout.extend(chunk.whole),
            _ => {}
        }
        Some(())
    }
}

/// MagicaVoxel shows a voxel whatever its alpha, and some programs write 0 there.
fn palette(colors: &[dot_vox::Color]) -> Vec<[u8; 4]> {
    let shown = |color: &dot_vox::Color| {
        [color.r, color.g, color.b, if color.a == 0 { u8::MAX } else { color.a }]
    };
    [[0; 4]].into_iter().chain(colors.iter().map(shown)).take(256).collect()
}
