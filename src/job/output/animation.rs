//! Records a solve as frames, in bounded memory.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use image::RgbaImage;

use crate::formats::Format;
use crate::formats::drawing::{Blender, Painter, Undecided};
use crate::formats::picture::animation;
use crate::formats::values::Rows;
use crate::grid::{Position, Size};
use crate::model::Model;
use crate::options::Options;
use crate::run::Output;
use crate::stop::Stop;

const MAX_FRAMES: usize = 120;
/// Pixels in all frames together, before scaling.
const MAX_STORED_PIXELS: usize = 1 << 25;
/// A frame's side in cells and in pixels. Of a larger output, only every few cells are shown.
const MAX_FRAME_CELLS: usize = 512;
const MAX_FRAME_PIXELS: usize = 2048;
const MAX_SCALED_PIXELS: u32 = 4096;
/// Looks at a solve that takes one choice a cell. Each look copies the whole output.
const LOOKS: usize = 1024;

pub struct Recorder<'a> {
    painter: &'a Painter,
    /// From one shown cell to the next.
    step: usize,
    /// The cells shown.
    shown: Size,
    capacity: usize,
    frames: Vec<RgbaImage>,
}

impl<'a> Recorder<'a> {
    pub fn new(painter: &'a Painter, size: Size) -> Result<Self> {
        let (cell_width, cell_height) = painter.cell();
        let step_for = |cells: usize, cell: u32| {
            cells.div_ceil((MAX_FRAME_PIXELS / cell as usize).clamp(1, MAX_FRAME_CELLS))
        };
        let step = step_for(size.width, cell_width).max(step_for(size.height, cell_height));
        let shown =
            Size::layered(size.width.div_ceil(step), size.height.div_ceil(step), size.depth);
        let (width, height) = painter.dimensions(shown, false)?;
        ensure!(
            width.max(height) <= MAX_SCALED_PIXELS,
            "its frames would be {width}x{height}, over the limit of {MAX_SCALED_PIXELS} a side; lower --scale"
        );
        let pixels = (width / painter.scale() * height / painter.scale()) as usize;
        // An even number, so that the frames kept by halving stay evenly spaced.
        let capacity = (MAX_STORED_PIXELS / pixels).clamp(2, MAX_FRAMES) & !1;
        Ok(Self { painter, step, shown, capacity, frames: Vec::new() })
    }

    /// Makes the same output as `Model::generate`.
    pub fn record(&mut self, model: &Model, options: &Options, stop: &Stop) -> Result<Output> {
        let mut blender = Blender::new(self.painter, Undecided::Blended);
        let (step, shown) = (self.step, self.shown);
        let source = |at: Position| Position { x: at.x * step, y: at.y * step, z: at.z };
        // The length of a solve is not known ahead, so a full reel drops every other frame.
        let (mut looks, mut stride) = (0_u64, 1);
        let mut trouble = None;
        let every = options.size.cells().div_ceil(LOOKS);
        let result = model.observe_until(options, stop, every, &mut |frame| {
            if looks % stride == 0 {
                if self.frames.len() == self.capacity {
                    self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
                    stride *= 2;
                }
                let frame = frame();
                match blender.paint(shown, |at| frame.options(source(at))) {
                    Ok(image) => self.frames.push(image),
                    Err(error) => {
                        trouble = Some(error);
                        return ControlFlow::Break(());
                    }
                }
            }
            looks += 1;
            ControlFlow::Continue(())
        });
        trouble.map_or(Ok(()), Err)?;
        let output = result?;
        let thinned = Thinned { map: &output, step, size: shown };
        self.frames.push(self.painter.paint(&thinned)?);
        Ok(output)
    }

    /// Before scaling.
    pub fn into_frames(self) -> Vec<RgbaImage> {
        self.frames
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        animation::write(&self.frames, self.painter.scale(), format, out)
    }
}

/// Every `step`th cell of a map, both ways.
struct Thinned<'a> {
    map: &'a dyn Rows,
    step: usize,
    size: Size,
}

impl Rows for Thinned<'_> {
    fn size(&self) -> Size {
        self.size
    }

    fn row(&self, y: usize, z: usize) -> Vec<u32> {
        let row = self.map.row(y * self.step, z);
        row.into_iter().step_by(self.step).collect()
    }
}
