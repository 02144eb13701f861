//! Turns overlapping patches into one origin a cell. Each cell copies a cell of the samples, so
//! nothing appears that they lack.

use std::ops::Range;

use multiversion::multiversion;

use super::Pyramid;
use super::canvas::Canvas;
use super::pass::{Choices, Pass, Ranges, count};
use super::samples::CellNumber;
use crate::distance::squared_distance;

/// Returns the origin of each cell of a piece, row by row. `pass` is at full scale.
///
/// A patch is judged by all that overlap it, also outside the piece. Otherwise the cuts between
/// pieces would show, and so would the edge of an output that wraps.
pub fn pick(pass: &Pass, choices: &Choices, piece: &Ranges, pyramid: &Pyramid) -> Vec<CellNumber> {
    let own = [0, 1].map(|axis| pass.axes[axis].patches_over(piece[axis].clone()));
    let patches = pass.around(&own);
    let canvas =
        Canvas::new(pass.scale, &pass.axes, &patches, pass.inherit((pass, choices), &patches));
    let rivals = [0, 1].map(|axis| {
        let first = patches[axis].start;
        (own[axis].start - first) as usize..(own[axis].end - first) as usize
    });
    let picked = best_origins(&canvas, &rivals, pyramid);
    let mut origins = Vec::with_capacity(count(piece));
    let [from, to] = [piece[0].start, piece[0].end].map(|x| (x - canvas.corner[0]) as usize);
    for y in piece[1].clone() {
        origins.extend(&picked[(y - canvas.corner[1]) as usize * canvas.size[0]..][from..to]);
    }
    origins
}

/// Returns the origin of each cell of a canvas at full scale, row by row. A cell goes to the patch
/// among `rivals` that agrees best with the others: as a whole and, in a picture, in that very cell.
#[multiversion(targets("x86_64+avx2"))]
fn best_origins(canvas: &Canvas, rivals: &[Range<usize>; 2], pyramid: &Pyramid) -> Vec<CellNumber> {
    let (samples, scale) = (&pyramid.samples, canvas.scale);
    let ([width, height], channels) = (scale.side, scale.channels);
    // Breaks ties between patches that agree, so that seams fall half way between their middles.
    let off_centre = |at: usize, length: usize| (2 * at + 1).abs_diff(length).pow(2) as u32;
    let off_centres = Vec::from_iter(
        (0..width * height)
            .map(|at| off_centre(at % width, width) + off_centre(at / width, height)),
    );
    let mut means = vec![0; canvas.sums.len()];
    for ((means, sums), &count) in
        means.chunks_exact_mut(channels).zip(canvas.sums.chunks_exact(channels)).zip(&canvas.counts)
    {
        let share = 1.0 / f32::from(count);
        means
            .iter_mut()
            .zip(sums)
            .for_each(|(mean, &sum)| *mean = (f32::from(sum) * share + 0.5) as u8);
    }
    let (mut costs, mut picked) =
        (vec![u32::MAX; canvas.counts.len()], vec![0; canvas.counts.len()]);
    let (mut errors, mut cells) = (vec![0; width * height], vec![0; width * height]);
    for patch in canvas.patches().filter(|&[x, y]| rivals[0].contains(&x) && rivals[1].contains(&y))
    {
        let (bytes, mut total) = (scale.patch(canvas.origin(patch)), 0);
        for (y, bytes) in bytes.chunks_exact(scale.row_bytes()).enumerate() {
            total += squared_distance(bytes, &means[canvas.cell(patch, y) * channels..]);
        }
        errors.fill(0);
        if total > 0 && samples.are_pictures() {
            for (y, bytes) in bytes.chunks_exact(scale.row_bytes()).enumerate() {
                let means = means[canvas.cell(patch, y) * channels..].as_chunks::<4>().0;
                for ((error, own), mean) in
                    errors[y * width..].iter_mut().zip(bytes.as_chunks::<4>().0).zip(means)
                {
                    *error = squared_distance(own, mean) / 2;
                }
            }
        }
        let mean_error = total / (width * height) as u32;
        cells_of_patch(canvas, patch, pyramid, &mut cells);
        for y in 0..height {
            let (first, row) = (canvas.cell(patch, y), y * width..(y + 1) * width);
            let best = costs[first..][..width].iter_mut().zip(&mut picked[first..][..width]);
            let own = errors[row.clone()].iter().zip(&off_centres[row.clone()]).zip(&cells[row]);
            for ((least, picked), ((error, off_centre), &cell)) in best.zip(own) {
                let cost = mean_error + error + off_centre;
                (*least, *picked) = if cost < *least { (cost, cell) } else { (*least, *picked) };
            }
        }
    }
    picked
}

/// Lists the cells of the samples that a patch shows, row by row.
#[inline(always)]
fn cells_of_patch(canvas: &Canvas, patch: [usize; 2], pyramid: &Pyramid, cells: &mut [CellNumber]) {
    let (samples, origin) = (&pyramid.samples, canvas.origin(patch));
    let sheet = origin.sheet as usize;
    let ([columns, rows], first) = (samples.planes[sheet].size, samples.firsts[sheet]);
    let (width, [left, top]) = (canvas.scale.side[0], origin.at.map(|at| at as usize));
    let is_plain = left + width <= columns
        && samples.substitutes[sheet].is_empty()
        && pyramid.tessellation.stagger().is_none();
    for (y, cells) in cells.chunks_exact_mut(width).enumerate() {
        let row = if top + y < rows { top + y } else { top + y - rows };
        if is_plain {
            cells
                .iter_mut()
                .zip(first + (row * columns + left) as u32..)
                .for_each(|(cell, number)| *cell = number);
            continue;
        }
        for (x, cell) in cells.iter_mut().enumerate() {
            let mut from = [(left + x) % columns, row];
            let to = [0, 1].map(|axis| {
                canvas.corner[axis] + (canvas.starts[axis][patch[axis]] + [x, y][axis]) as i64
            });
            if pyramid.tessellation.is_shifted(to) {
                from = pyramid.tessellation.copied(from, true, [columns, rows, 1]);
            }
            let own = from[1] * columns + from[0];
            *cell = first + samples.substitutes[sheet].get(own).copied().unwrap_or(own as u32);
        }
    }
}
