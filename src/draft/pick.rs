//! Turns overlapping patches into one state a cell. Each cell takes a state that one of its patches
//! holds, so nothing appears that the samples lack.

use multiversion::multiversion;

use super::Pyramid;
use super::canvas::Canvas;
use crate::distance::squared_distance;
use crate::grid::Position;
use crate::solver::State;

/// The states of a canvas at full scale, row by row. A cell goes to the patch that agrees best with
/// the others: as a whole and, if the preset `mingles`, in that very cell.
#[multiversion(targets("x86_64+avx2"))]
pub fn pick(canvas: &Canvas, pyramid: &Pyramid) -> Vec<State> {
    let (samples, tessellation, mingles) =
        (&pyramid.samples, pyramid.tessellation, pyramid.preset.mingles);
    let scale = canvas.scale;
    let ([width, height], channels) = (scale.side, scale.channels);
    let mut means = vec![0; canvas.sums.len()];
    for (lane, mean) in means.iter_mut().enumerate() {
        let count = canvas.counts[lane >> channels.trailing_zeros()];
        *mean = (f32::from(canvas.sums[lane]) / f32::from(count) + 0.5) as u8;
    }
    // Breaks ties between patches that agree, so that seams fall half way between their middles.
    let off_centre = |at: usize, length: usize| (2 * at + 1).abs_diff(length).pow(2) as u32;
    let mut best = vec![(u32::MAX, 0); canvas.counts.len()];
    let mut errors = vec![0; width * height];
    for row in 0..canvas.starts[1].len() {
        for column in 0..canvas.starts[0].len() {
            let origin = canvas.origins[canvas.index([column, row])];
            let (features, mut total) = (scale.patch(origin), 0);
            for y in 0..height {
                let features = &features[y * scale.row_bytes()..][..scale.row_bytes()];
                let means = &means[canvas.cell([column, row], y) * channels..][..features.len()];
                total += squared_distance(features, means);
                for x in (0..width).filter(|_| mingles) {
                    let lanes = x * channels..(x + 1) * channels;
                    errors[y * width + x] =
                        squared_distance(&features[lanes.clone()], &means[lanes]);
                }
            }
            let mean_error = total / (width * height) as u32;
            let sample = &samples[origin.sheet as usize];
            let size = sample.size();
            for y in 0..height {
                let line = (origin.at[1] as usize + y) % size.height;
                let states = sample.row(line, 0);
                let best = &mut best[canvas.cell([column, row], y)..][..width];
                for (x, best) in best.iter_mut().enumerate() {
                    let cost = mean_error
                        + errors[y * width + x] / 2
                        + off_centre(x, width)
                        + off_centre(y, height);
                    let from = origin.at[0] as usize + x;
                    let from = if from < size.width { from } else { from - size.width };
                    let mut state = states[from];
                    let to = [canvas.starts[0][column] + x, canvas.starts[1][row] + y];
                    if tessellation
                        .is_shifted([0, 1].map(|axis| canvas.corner[axis] + to[axis] as i64))
                    {
                        let [x, y] = tessellation.copied([from, line], true, size.to_array());
                        state = sample[Position::new(x, y)];
                    }
                    *best = if cost < best.0 { (cost, state) } else { *best };
                }
            }
        }
    }
    best.into_iter().map(|(_, state)| state).collect()
}
