//! Aseprite's own files, of which the visible layers of the first frame are read.
//!
//! `ah-asefile` has Aseprite's blend modes, but trusts every size and index in a file, and knows
//! nothing of reference layers, z-indices or flipped tiles. So it gets a copy of the frame that
//! holds only the palette and the checked cels, each on a plain layer, in the order of drawing.

mod cels;

use std::io::Read;

use ah_asefile::AsepriteFile;
use anyhow::{Context, Result, ensure};

use super::{Opened, PictureFormat};
use crate::formats::Format;
use crate::formats::assets::Input;
use crate::formats::values::{Color, Depth, Encoding};
use cels::{Cel, Fields};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Aseprite,
    is_signature: |start| start.get(4..6) == Some(b"\xe0\xa5"),
    open,
    writer: None,
};

const HEADER_BYTES: usize = 128;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
const LAYER: usize = 0x2004;
const CEL: usize = 0x2005;
const COLOR_PROFILE: usize = 0x2007;
const OLD_PALETTES: [usize; 2] = [0x0004, 0x0011];
const PALETTE: usize = 0x2019;
const TILESET: usize = 0x2023;

/// The file's header, followed by its first frame.
struct Sprite(Vec<u8>);

fn open(mut input: Box<dyn Input>) -> Result<Opened> {
    let mut bytes = vec![0; HEADER_BYTES + 4];
    input.read_exact(&mut bytes)?;
    let length = bytes.dword(HEADER_BYTES)?;
    input.take(length.saturating_sub(4) as u64).read_to_end(&mut bytes)?;
    ensure!(bytes.len() == HEADER_BYTES + length, "its first frame is incomplete");
    let sprite = Sprite(bytes);
    let mut encoding = match sprite.pixel_bytes()? {
        1 => Encoding::indexed(Vec::new()),
        channels => Encoding::direct(channels, Depth::Eight),
    };
    let profile = sprite.chunks(COLOR_PROFILE)?.pop().and_then(|chunk| chunk.get(20..));
    encoding.color_space.profile = profile.map(Vec::from);
    let size = (sprite.0.word(8)? as u32, sprite.0.word(10)? as u32);
    Ok(Opened::new(size, encoding, move |encoding| sprite.draw(encoding)))
}

impl Sprite {
    fn pixel_bytes(&self) -> Result<usize> {
        let bits = self.0.word(12)?;
        ensure!([8, 16, 32].contains(&bits), "its pixels have {bits} bits, not 8, 16 or 32");
        Ok(bits / 8)
    }

    /// The contents of the frame's chunks of one kind.
    fn chunks(&self, kind: usize) -> Result<Vec<&[u8]>> {
        let (mut rest, mut found) = (self.0.tail(HEADER_BYTES + FRAME_HEADER_BYTES)?, Vec::new());
        while !rest.is_empty() {
            let (chunk, next) =
                rest.split_at_checked(rest.dword(0)?).context("a chunk is too long")?;
            found.extend((chunk.word(4)? == kind).then_some(&chunk[CHUNK_HEADER_BYTES..]));
            rest = next;
        }
        Ok(found)
    }

    /// Builds the copy that the crate reads.
    fn plain_copy(&self, cels: &[Cel]) -> Result<Vec<u8>> {
        let (mut file, mut count) = (self.0[..HEADER_BYTES + FRAME_HEADER_BYTES].to_vec(), 0_u32);
        let mut add = |kind: usize, parts: &[&[u8]]| {
            let length = CHUNK_HEADER_BYTES + parts.iter().map(|part| part.len()).sum::<usize>();
            file.extend(
                (length as u32).to_le_bytes().into_iter().chain((kind as u16).to_le_bytes()),
            );
            parts.iter().for_each(|part| file.extend(*part));
            count += 1;
        };
        for kind in OLD_PALETTES.into_iter().chain([PALETTE]) {
            for palette in self.chunks(kind)? {
                let has_end = kind != PALETTE || palette.dword(8)? < u32::MAX as usize;
                ensure!(has_end, "its palette is too long");
                add(kind, &[palette]);
            }
        }
        for (index, cel) in (0..=u16::MAX).zip(cels) {
            add(LAYER, &[&cel.layer]);
            let size = cel.size.map(|side| (side as u16).to_le_bytes());
            add(CEL, &[&index.to_le_bytes(), cel.place, &[0; 9], size.as_flattened(), &cel.pixels]);
        }
        let frame_bytes = (file.len() - HEADER_BYTES) as u32;
        // There is one frame, of square pixels, with this length and count of chunks.
        file[6..8].copy_from_slice(&1_u16.to_le_bytes());
        file[34..36].fill(1);
        file[HEADER_BYTES..][..4].copy_from_slice(&frame_bytes.to_le_bytes());
        file[HEADER_BYTES + 6..][..2].fill(0);
        file[HEADER_BYTES + 12..][..4].copy_from_slice(&count.to_le_bytes());
        Ok(file)
    }

    fn draw(&self, encoding: &mut Encoding) -> Result<Vec<u8>> {
        let cels = self.visible_cels()?;
        let file = AsepriteFile::read(&self.plain_copy(&cels)?[..])?;
        let image = file.frame(0).image();
        if encoding.is_grey {
            return Ok(image.pixels().flat_map(|pixel| [pixel[0], pixel[3]]).collect());
        }
        if let Some(clear) = file.transparent_color_index() {
            let colors = file.palette().context("its palette is missing")?;
            let mut palette =
                Vec::from_iter((0..256).map_while(|at| Some(colors.color(at)?.raw_rgba8())));
            let has_background = cels.iter().any(Cel::is_background);
            if let Some(entry) = palette.get_mut(usize::from(clear)).filter(|_| !has_background) {
                entry[3] = 0;
            }
            let mut indices = vec![clear; file.width() * file.height()];
            cels.iter().for_each(|cel| cel.stamp(&mut indices, file.width(), clear));
            // Layers that blend give colours which the palette lacks.
            let shown = image.pixels().map(|pixel| Some(Color::from_rgba8(pixel.0)));
            let entry =
                |&index: &u8| palette.get(usize::from(index)).copied().map(Color::from_rgba8);
            if indices.iter().map(entry).eq(shown) {
                *encoding = Encoding::indexed(palette);
                return Ok(indices);
            }
        }
        *encoding = Encoding::direct(4, Depth::Eight);
        Ok(image.into_raw())
    }
}
