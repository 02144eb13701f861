//! Two channels that say how strong the upright and the level edges of a picture are.
//!
//! A thin joint or outline fades away when a picture is shrunk. Its strength as an edge does not, so
//! these channels let the coarse scales see where bricks end and stones close.

use super::planes::{Group, Planes};

/// Edges are measured in a picture of at most this many cells. In a larger one the grain would
/// drown them.
const MAX_CELLS: usize = 320 * 320;

/// Returns a plane for the changes along x and one for those along y, at the size of `planes`.
pub fn edge_planes(planes: &Planes, groups: &[Group], wraps: [bool; 2]) -> [Vec<u16>; 2] {
    let factor = (MAX_CELLS as f64 / planes.cells() as f64).sqrt().min(1.0);
    let small = planes.shrunk(planes.size.map(|length| (length as f64 * factor).ceil() as usize));
    let [width, height] = small.size;
    [0, 1].map(|axis| {
        let step = |at: usize, length: usize| match at + 1 {
            next if next < length => next,
            _ if wraps[axis] => 0,
            _ => at,
        };
        let mut strengths = vec![0.0; small.cells()];
        for group in groups.iter().filter(|group| group.variance >= 1.0) {
            let gain = (1.0 / group.variance) as f32;
            for plane in &small.channels[group.channels.clone()] {
                for (y, strengths) in strengths.chunks_exact_mut(width).enumerate() {
                    let below = if axis == 1 { step(y, height) } else { y };
                    let (row, other) =
                        (&plane[y * width..][..width], &plane[below * width..][..width]);
                    for (x, strength) in strengths.iter_mut().enumerate() {
                        let beside = if axis == 0 { step(x, width) } else { x };
                        let change = f32::from(row[x]) - f32::from(other[beside]);
                        *strength += change * change * gain;
                    }
                }
            }
        }
        strengths.iter_mut().for_each(|strength| *strength = strength.sqrt());
        // What is weaker than the mean change is grain.
        let grain = strengths.iter().sum::<f32>() / strengths.len() as f32;
        let strengths: Vec<u16> =
            strengths.iter().map(|strength| ((strength - grain) * PER_DEVIATION) as u16).collect();
        let columns: Vec<usize> = (0..planes.size[0]).map(|x| x * width / planes.size[0]).collect();
        let mut plane = Vec::with_capacity(planes.cells());
        for y in 0..planes.size[1] {
            let row = &strengths[y * height / planes.size[1] * width..][..width];
            plane.extend(columns.iter().map(|&x| row[x]));
        }
        plane
    })
}

/// What a change of one standard deviation is stored as.
const PER_DEVIATION: f32 = 8192.0;
