//! The other maps of a material, which `--with` names: normals, height, roughness and so on.
//!
//! Cells that differ in any map get different values, so every rule and the draft see all maps.

use std::ops::Range;
use std::path::{Path, PathBuf};

use ahash::AHashMap;
use anyhow::{Context, Result, ensure};

use super::cleaning;
use crate::formats::codec::Codec;
use crate::formats::picture::{MAX_PIXELS, Picture};
use crate::formats::values::{Color, Depth, Kind};
use crate::formats::{Assets, Format};
use crate::grid::{Grid, Size, have_levels};
use crate::job::analysis;
use crate::job::diagnostic::Diagnostic;
use crate::job::settings::LearningSettings;
use crate::job::values::Parsed;
use crate::learning::Symmetry;

/// Splits `IN=OUT` after the first name of a picture, since names may hold `=` too.
pub fn files(text: &str) -> Vec<&str> {
    let signs = || text.match_indices('=').map(|(at, _)| at);
    let at = signs().find(|&at| Format::of(Path::new(&text[..at])).is_some()).or(signs().next());
    at.map_or(Vec::new(), |at| vec![&text[..at], &text[at + 1..]])
}

pub fn parse(text: &str) -> Parsed<[PathBuf; 2]> {
    match files(text)[..] {
        [input, output] if !input.is_empty() && !output.is_empty() => {
            Ok([input.into(), output.into()])
        }
        _ => {
            Err("write the map to read and the file to write, as normal.png=large-normal.png"
                .into())
        }
    }
}

#[derive(Default)]
pub struct Material {
    pub maps: Vec<Map>,
    /// For each value, the number of a sample and a cell of it that holds the value.
    examples: Vec<Option<(u32, [u32; 2])>>,
}

pub struct Map {
    pub output: PathBuf,
    /// One for each sample.
    pub pictures: Vec<Picture>,
    /// Along x and y: so many pixels of the map lie under so many cells.
    pub ratio: [[usize; 2]; 2],
    /// Whether it is all one colour, and so may have any size.
    pub is_flat: bool,
}

impl Material {
    /// Reads the maps, and splits the values of `grids` by them.
    pub fn read(
        assets: &Assets,
        given: &LearningSettings,
        codec: &mut dyn Codec,
        grids: &mut [Grid],
    ) -> Result<Self> {
        let mut material = Self::default();
        if given.with.is_empty() {
            return Ok(material);
        }
        let is_picture = codec.kind() == Kind::Pixels || given.tile_size.is_some();
        ensure!(
            is_picture && !have_levels(grids),
            Diagnostic::usage(
                "--with adds maps to a picture, and this sample is none; leave it out"
            )
        );
        for [_, output] in &given.with {
            if material.maps.iter().all(|map| map.output != *output) {
                let inputs =
                    given.with.iter().filter(|pair| pair[1] == *output).map(|pair| &*pair[0]);
                material.maps.push(Map::read(
                    assets,
                    &Vec::from_iter(inputs),
                    output,
                    given,
                    grids,
                )?);
            }
        }
        material.split_values(codec, grids);
        let colors = codec.palette().unwrap_or_default().colors;
        let is_turned = given.symmetry.is_some_and(|symmetry| symmetry != Symmetry::NONE);
        let has_normals = || {
            let others = material.maps.iter().map(|map| map.pictures[0].map(|color| color));
            let own = (!colors.is_empty()).then(|| grids[0].map(|&value| colors[value as usize]));
            others.chain(own).any(|colors| analysis::is_normal_map(colors.cells().iter().copied()))
        };
        ensure!(
            !is_turned || !has_normals(),
            Diagnostic::usage(
                "--symmetry would turn a normal map's pixels but not its vectors, so the light would come from all sides; leave it out"
            )
        );
        Ok(material)
    }

    fn split_values(&mut self, codec: &mut dyn Codec, grids: &mut [Grid]) {
        let varied = Vec::from_iter(self.maps.iter().filter(|map| !map.is_flat));
        // Each cell's value and pixels in all maps, end to end.
        let (mut records, mut ends) = (Vec::new(), vec![0]);
        for (sample, grid) in grids.iter().enumerate() {
            for (at, value) in grid.size().positions().zip(grid.cells()) {
                records.extend(value.to_le_bytes());
                varied.iter().for_each(|map| {
                    map.under(sample, [at.x, at.y]).for_each(|row| records.extend(row))
                });
                ends.push(records.len());
            }
        }
        let mut known: AHashMap<&[u8], u32> = AHashMap::with_capacity(ends.len());
        let mut records = ends.windows(2).map(|ends| &records[ends[0]..ends[1]]);
        self.examples.resize(codec.len(), None);
        for (sample, grid) in grids.iter_mut().enumerate() {
            *grid = Grid::from_fn(grid.size(), |at| {
                *known.entry(records.next().unwrap_or_default()).or_insert_with(|| {
                    let is_taken = self.examples[grid[at] as usize].is_some();
                    let value = if is_taken { codec.twin(grid[at]) } else { grid[at] };
                    self.examples.resize(self.examples.len().max(value as usize + 1), None);
                    self.examples[value as usize] =
                        Some((sample as u32, [at.x as u32, at.y as u32]));
                    value
                })
            });
        }
    }

    /// For the colour and then each map that varies, lists each channel's number for every value.
    pub fn channels(&self, colors: &[Color]) -> Vec<Vec<Vec<u16>>> {
        // Invisible colours should be near each other.
        let weighted = |color: &Color| {
            let [red, green, blue, alpha] = color.rgba();
            [red * alpha, green * alpha, blue * alpha, alpha]
        };
        let mut maps = vec![quantised(&Vec::from_iter(colors.iter().map(weighted)), &[0, 1, 2, 3])];
        for map in self.maps.iter().filter(|map| !map.is_flat) {
            let mean = |value: usize| match self.examples.get(value) {
                Some(&Some((sample, at))) => {
                    map.mean_under(sample as usize, at.map(|at| at as usize))
                }
                _ => [0.0; 4],
            };
            let encoding = &map.pictures[0].encoding;
            let mut channels = if encoding.is_grey { vec![0] } else { vec![0, 1, 2] };
            channels.extend(encoding.has_alpha.then_some(3));
            maps.push(quantised(&Vec::from_iter((0..colors.len()).map(mean)), &channels));
        }
        maps
    }
}

/// Turns some channels into 16-bit numbers. Floats beyond 0 and 1 are scaled to fit.
fn quantised(colors: &[[f32; 4]], channels: &[usize]) -> Vec<Vec<u16>> {
    let finite = colors.as_flattened().iter().filter(|number| number.is_finite());
    let (low, high) =
        finite.fold((0.0_f32, 1.0_f32), |(low, high), &it| (low.min(it), high.max(it)));
    let gain = f32::from(u16::MAX) / (high - low);
    let channel = |&channel: &usize| {
        colors.iter().map(|color| ((color[channel] - low) * gain + 0.5) as u16).collect()
    };
    channels.iter().map(channel).collect()
}

impl Map {
    fn read(
        assets: &Assets,
        inputs: &[&Path],
        output: &Path,
        given: &LearningSettings,
        grids: &[Grid],
    ) -> Result<Self> {
        ensure!(
            inputs.len() == grids.len(),
            Diagnostic::usage(format!(
                "{} needs one --with for each sample, in their order, and has {} for {}",
                output.display(),
                inputs.len(),
                grids.len()
            ))
        );
        let read = |path: &&Path| Picture::read(assets, path, MAX_PIXELS).context("--with");
        let mut pictures = inputs.iter().map(read).collect::<Result<Vec<_>>>()?;
        let depth =
            pictures.iter().map(|picture| picture.encoding.depth).max().unwrap_or(Depth::Eight);
        if pictures.len() > 1 {
            let is_grey = pictures.iter().all(|picture| picture.encoding.is_grey);
            let has_alpha = pictures.iter().any(|picture| picture.encoding.has_alpha);
            let channels = if is_grey { 1 } else { 3 } + usize::from(has_alpha);
            let convert = |picture: &Picture| {
                picture.gather(picture.size, |at| at).convert(channels, depth).into_picture()
            };
            pictures = pictures.iter().map(convert).collect();
        }
        let first = pictures[0].pixel(0);
        let is_flat = pictures.iter().flat_map(Picture::pixels).all(|pixel| pixel == first);
        let tile = given.tile_size.unwrap_or(Size::new(1, 1)).to_array();
        let mut ratio = [0, 1].map(|axis| [tile[axis], 1]);
        let shrinking = given.cleaning.downscale.map_or(1, usize::from);
        for (index, (picture, grid)) in
            pictures.iter_mut().zip(grids).enumerate().filter(|_| !is_flat)
        {
            let (cells, drawn) = (grid.size().to_array(), picture.size);
            let sample = Size::new(cells[0] * tile[0] * shrinking, cells[1] * tile[1] * shrinking);
            let (large, small) = (drawn.width.max(sample.width), drawn.width.min(sample.width));
            let is_in_step =
                large % small == 0 && drawn.width * sample.height == drawn.height * sample.width;
            if is_in_step && shrinking > 1 && drawn.width >= sample.width {
                *picture = cleaning::downscale(picture, shrinking);
            }
            let own = [0, 1].map(|axis| {
                let (pixels, cells) = (picture.size.to_array()[axis], cells[axis]);
                [pixels, cells].map(|count| count / analysis::gcd(pixels, cells))
            });
            ensure!(
                is_in_step && (index == 0 || own == ratio),
                "{} is {drawn}, and its sample is {sample}; give it that size, or a whole multiple or fraction of it that is the same for all samples",
                inputs[index].display()
            );
            ratio = own;
        }
        Ok(Self { output: output.into(), pictures, ratio, is_flat })
    }

    /// The pixels along one axis that lie under a cell: at least one.
    #[inline]
    pub fn span(&self, axis: usize, cell: usize) -> Range<usize> {
        match self.ratio[axis] {
            [pixels, 1] => cell * pixels..(cell + 1) * pixels,
            [pixels, cells] => cell * pixels / cells..((cell + 1) * pixels).div_ceil(cells),
        }
    }

    /// The bytes of each row of pixels under a cell.
    #[inline]
    fn under(&self, sample: usize, [x, y]: [usize; 2]) -> impl Iterator<Item = &[u8]> {
        let (picture, columns) = (&self.pictures[sample], self.span(0, x));
        let length = picture.encoding.pixel_bytes();
        self.span(1, y).map(move |y| {
            &picture.bytes[(y * picture.size.width + columns.start) * length..]
                [..columns.len() * length]
        })
    }

    fn mean_under(&self, sample: usize, at: [usize; 2]) -> [f32; 4] {
        let (encoding, mut sums, mut count) = (&self.pictures[sample].encoding, [0.0; 4], 0.0);
        for pixel in self.under(sample, at).flat_map(|row| row.chunks_exact(encoding.pixel_bytes()))
        {
            sums.iter_mut().zip(encoding.decode(pixel)).for_each(|(sum, channel)| *sum += channel);
            count += 1.0;
        }
        sums.map(|sum| sum / count)
    }
}
