//! The tile numbers of a layer, in every encoding.

use std::io::Read;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::Element;
use crate::limits::MAX_SIDE;

/// Cells times layers in a map, read or written: 4096 squared, four times.
pub const MAX_TILES: u64 = 1 << 26;

/// A rectangle of cells: a whole layer, or one chunk of an infinite map's layer.
pub struct CellData<'a> {
    pub left: i64,
    pub top: i64,
    pub width: usize,
    pub height: usize,
    layer: &'a Element,
    /// Names the encoding.
    data: &'a Element,
    /// Holds the cells.
    holder: &'a Element,
}

impl<'a> CellData<'a> {
    /// The blocks of a layer, still encoded, so that their sizes can be checked first.
    pub fn all(layer: &'a Element, map: &Element) -> Result<Vec<Self>> {
        let data = layer.child("data").ok_or_else(|| {
            layer.error(format!(
                "layer {:?} has no data; save the map again from Tiled",
                layer.label()
            ))
        })?;
        let block = |holder, sized: &Element, left: i32, top: i32| -> Result<Self> {
            Ok(Self {
                left: left.into(),
                top: top.into(),
                width: sized.extent("width", MAX_SIDE as u32)? as usize,
                height: sized.extent("height", MAX_SIDE as u32)? as usize,
                layer,
                data,
                holder,
            })
        };
        let is_blank = data.children.is_empty() && data.text.trim().is_empty();
        if data.child("chunk").is_some() || is_blank && map.flag("infinite", false) {
            return (data.all("chunk"))
                .map(|chunk| block(chunk, chunk, chunk.number("x")?, chunk.number("y")?))
                .collect();
        }
        let whole = block(data, map, 0, 0)?;
        let own =
            (layer.number_or("width", whole.width)?, layer.number_or("height", whole.height)?);
        if own != (whole.width, whole.height) {
            return Err(whole.error(format!(
                "is {}x{} in a map of {}x{}; make the sizes agree",
                own.0, own.1, whole.width, whole.height
            )));
        }
        Ok(vec![whole])
    }

    pub fn area(&self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// The map coordinates of the cell at `index`.
    pub fn position(&self, index: usize) -> (i64, i64) {
        (self.left + (index % self.width) as i64, self.top + (index / self.width) as i64)
    }

    /// An error whose message goes on from the layer's name.
    pub fn error(&self, message: impl std::fmt::Display) -> anyhow::Error {
        self.holder.error(format!("layer {:?} {message}", self.layer.label()))
    }

    pub fn decode(&self) -> Result<Vec<u32>> {
        let cells = match self.data.get("encoding").unwrap_or_default() {
            "" | "csv" => self.decode_csv(),
            "base64" => self.decode_base64(),
            other => {
                Err(self.error(format!("has the unknown encoding {other:?}; use csv or base64")))
            }
        }?;
        if cells.len() as u64 != self.area() {
            return Err(self.error(format!(
                "has {} cells where {}x{} needs {}; correct the data or the size",
                cells.len(),
                self.width,
                self.height,
                self.area()
            )));
        }
        Ok(cells)
    }

    fn decode_csv(&self) -> Result<Vec<u32>> {
        (self.holder.text.trim().split_terminator(',').map(str::trim).enumerate())
            .map(|(index, field)| {
                field.parse().map_err(|_| {
                    let (x, y) = self.position(index);
                    self.error(format!(
                        "has {field:.20} at cell {x},{y}, which is not a tile number; correct it",
                        field = format!("{field:?}")
                    ))
                })
            })
            .collect()
    }

    fn decode_base64(&self) -> Result<Vec<u32>> {
        let damaged = |cause: &dyn std::fmt::Display| {
            self.error(format!("has damaged data ({cause}); save the map again from Tiled"))
        };
        let text: String = self.holder.text.split_whitespace().collect();
        let packed = STANDARD.decode(text).map_err(|cause| damaged(&cause))?;
        let packed = packed.as_slice();
        let reader: Box<dyn Read> = match self.data.get("compression").unwrap_or_default() {
            "" => Box::new(packed),
            "zlib" => Box::new(ZlibDecoder::new(packed)),
            "gzip" => Box::new(GzDecoder::new(packed)),
            "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|cause| damaged(&cause))?),
            other => {
                return Err(self.error(format!(
                    "has the unknown compression {other:?}; use zlib, gzip or zstd"
                )));
            }
        };
        let declared = self.area() * 4;
        let mut bytes = Vec::new();
        (reader.take(declared + 1).read_to_end(&mut bytes)).map_err(|cause| damaged(&cause))?;
        if bytes.len() as u64 > declared {
            return Err(self.error(format!(
                "inflates past its declared size of {}x{}; correct the data or the size",
                self.width, self.height
            )));
        }
        let (cells, _) = bytes.as_chunks();
        Ok(cells.iter().copied().map(u32::from_le_bytes).collect())
    }
}
