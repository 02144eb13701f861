//! Colour reduction by splitting and k-means, in integers so that every CPU gets the same palette.

use ahash::AHashMap;

use crate::distance::squared_distance;
use crate::job::input::features::weighted;

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

/// Photos have more colours than this; near ones are then treated as one point.
const MAX_POINTS: usize = 1 << 14;
const MAX_ROUNDS: usize = 12;

/// Colours that stay together, and the pixels that have them.
#[derive(Clone, Default)]
struct Cluster {
    sums: [u64; 4],
    pixels: u64,
}

impl Cluster {
    fn add(&mut self, place: Rgba, pixels: u64) {
        for (sum, channel) in self.sums.iter_mut().zip(place) {
            *sum += u64::from(channel) * pixels;
        }
        self.pixels += pixels;
    }

    fn centre(&self) -> Rgba {
        self.sums.map(|sum| ((sum + self.pixels / 2) / self.pixels.max(1)) as u8)
    }
}

#[derive(Clone, Copy)]
struct Point {
    place: Rgba,
    pixels: u64,
}

/// What each of these distinct colours, given with its pixel count, becomes when at most `limit`
/// remain. Invisible pixels stay invisible and count as one colour.
pub fn reduce(colors: &[(Rgba, u64)], limit: usize) -> Vec<Rgba> {
    if colors.len() <= limit {
        return colors.iter().map(|&(color, _)| color).collect();
    }
    let is_visible = |&(color, _): &(Rgba, u64)| color[3] > 0;
    let visible: Vec<_> = colors.iter().copied().filter(is_visible).collect();
    let limit = limit - usize::from(visible.len() < colors.len());
    let (points, point_of) = gather(&visible);
    let groups = k_means(&points, split(points.clone(), limit));

    // A median keeps a flat colour exact where a mean would tint it with its noise or soft edges.
    let mut histograms = vec![[[0; 256]; 4]; limit.max(1)];
    for (&(color, pixels), &point) in visible.iter().zip(&point_of) {
        for (histogram, channel) in histograms[groups[point]].iter_mut().zip(color) {
            histogram[usize::from(channel)] += pixels;
        }
    }
    let palette: Vec<Rgba> =
        (histograms.iter()).map(|channels| channels.each_ref().map(median)).collect();
    let mut reduced = point_of.into_iter().map(|point| palette[groups[point]]);
    (colors.iter())
        .map(|entry| is_visible(entry).then(|| reduced.next()).flatten().unwrap_or(entry.0))
        .collect()
}

fn median(histogram: &[u64; 256]) -> u8 {
    let total: u64 = histogram.iter().sum();
    let mut seen = 0;
    let reaches_half = |&value: &u8| {
        seen += histogram[usize::from(value)];
        2 * seen >= total
    };
    (0..=u8::MAX).find(reaches_half).unwrap_or(u8::MAX)
}

/// Merges similar colours until there are at most [`MAX_POINTS`]. Also returns each colour's point.
fn gather(colors: &[(Rgba, u64)]) -> (Vec<Point>, Vec<usize>) {
    let mut dropped_bits = 0;
    'coarser: loop {
        let mut numbers = AHashMap::new();
        let mut clusters = Vec::new();
        let mut point_of = Vec::with_capacity(colors.len());
        for &(color, pixels) in colors {
            let key = weighted(color).map(|channel| channel >> dropped_bits);
            let number = *numbers.entry(key).or_insert(clusters.len());
            if number == MAX_POINTS {
                dropped_bits += 1;
                continue 'coarser;
            } else if number == clusters.len() {
                clusters.push(Cluster::default());
            }
            clusters[number].add(weighted(color), pixels);
            point_of.push(number);
        }
        let points = clusters
            .iter()
            .map(|cluster| Point { place: cluster.centre(), pixels: cluster.pixels });
        return (points.collect(), point_of);
    }
}

/// A way to split points: those up to `value` in `channel` from the rest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    /// The squared error that it removes.
    gain: u128,
    channel: usize,
    value: u8,
}

fn best_cut(points: &[Point]) -> Cut {
    let mut best = Cut::default();
    for channel in 0..4 {
        let mut histogram = [0_u128; 256];
        for point in points {
            histogram[usize::from(point.place[channel])] += u128::from(point.pixels);
        }
        let values = || (0..=u8::MAX).zip(histogram);
        let pixels: u128 = histogram.iter().sum();
        let sum: u128 = values().map(|(value, n)| u128::from(value) * n).sum();
        let (mut low_pixels, mut low_sum) = (0, 0);
        for (value, count) in values() {
            low_pixels += count;
            low_sum += u128::from(value) * count;
            if count > 0 && low_pixels < pixels {
                let imbalance = sum * low_pixels - low_sum * pixels;
                let gain = imbalance.pow(2).div_ceil(low_pixels * (pixels - low_pixels) * pixels);
                best = best.max(Cut { gain, channel, value });
            }
        }
    }
    best
}

/// Makes the best cut again and again, and returns the centres of up to `limit` parts.
fn split(points: Vec<Point>, limit: usize) -> Vec<Rgba> {
    let mut parts = vec![(best_cut(&points), points)];
    while parts.len() < limit {
        let best = (0..parts.len()).max_by_key(|&index| parts[index].0);
        let Some(index) = best.filter(|&index| parts[index].0.gain > 0) else {
            break;
        };
        let (cut, points) = parts.swap_remove(index);
        let halves: (Vec<_>, Vec<_>) =
            (points.into_iter()).partition(|point| point.place[cut.channel] <= cut.value);
        parts.extend([halves.0, halves.1].map(|half| (best_cut(&half), half)));
    }
    let centre = |points: &[Point]| {
        let mut cluster = Cluster::default();
        for point in points {
            cluster.add(point.place, point.pixels);
        }
        cluster.centre()
    };
    parts.iter().map(|(_, points)| centre(points)).collect()
}

/// Moves the centres to the middle of the points nearest to them. Returns each point's centre.
fn k_means(points: &[Point], mut centres: Vec<Rgba>) -> Vec<usize> {
    let mut groups = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let nearest = |point: &Point| {
            (0..centres.len()).min_by_key(|&index| squared_distance(&centres[index], &point.place))
        };
        let regrouped: Vec<usize> = points.iter().filter_map(nearest).collect();
        if regrouped == groups {
            break;
        }
        groups = regrouped;
        let mut clusters = vec![Cluster::default(); centres.len()];
        for (point, &group) in points.iter().zip(&groups) {
            clusters[group].add(point.place, point.pixels);
        }
        for (centre, cluster) in centres.iter_mut().zip(clusters) {
            if cluster.pixels > 0 {
                *centre = cluster.centre();
            }
        }
    }
    groups
}
