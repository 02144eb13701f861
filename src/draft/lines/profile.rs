//! Finds the lines that cross a picture, from the means of its rows.
//!
//! The comments speak of rows and level lines. Upright lines are found from columns in the same way.

use crate::draft::planes::{Group, Planes};
use crate::draft::projection::dot;

/// A line is told from shading by how it differs from the rows within this share of the height.
const REACH: usize = 24;
/// The two halves of a picture must agree on its lines by this many times what chance gives.
const SIGNIFICANCE: f64 = 2.6;
/// The agreement that is needed stays within these bounds, however many or few rows there are.
const NEEDED_AGREEMENT: [f64; 2] = [0.4, 0.58];
/// A line is at least this strong, against the picture's typical line.
const LEAST_STRENGTH: f64 = 0.4;

/// For each row and each channel, how much its mean stands out from that of the rows around it.
#[derive(Debug)]
pub struct Profile {
    values: Vec<f64>,
    channels: usize,
    rows: usize,
    wraps: bool,
    /// The correlation between the profiles of the picture's two halves.
    pub agreement: f64,
}

impl Profile {
    /// Returns the profile of some `maps` of a sample along `axis`, if lines cross that axis.
    pub fn of_lined(planes: &Planes, maps: &[Group], axis: usize, wraps: bool) -> Option<Self> {
        let (rows, width) = (planes.size[axis], planes.size[1 - axis]);
        if rows < 8 || width < 8 {
            return None;
        }
        let [mut left, right] = [0..width / 2, width / 2..width].map(|columns| {
            let mut means = Vec::new();
            for group in maps.iter().filter(|group| group.variance >= 1.0) {
                for channel in group.channels.clone() {
                    let rows = row_means(planes, channel, axis, columns.clone());
                    means
                        .push(Vec::from_iter(rows.iter().map(|mean| mean / group.variance.sqrt())));
                }
            }
            Self::of_means(&means, rows, wraps)
        });
        let lengths = (dot(&left.values, &left.values) * dot(&right.values, &right.values)).sqrt();
        let agreement = dot(&left.values, &right.values) / lengths.max(1e-12);
        // Each time that the profile changes sign, it gives chance one more independent value.
        let changes = (1..rows).filter(|&row| dot(left.row(row - 1), left.row(row)) < 0.0).count();
        let needed = SIGNIFICANCE / (changes.max(1) as f64).sqrt();
        left.values.iter_mut().zip(&right.values).for_each(|(left, right)| *left += right);
        (agreement >= needed.clamp(NEEDED_AGREEMENT[0], NEEDED_AGREEMENT[1]))
            .then_some(Self { agreement, ..left })
    }

    /// `means` holds each channel's mean in every row.
    fn of_means(means: &[Vec<f64>], rows: usize, wraps: bool) -> Self {
        let mut profile =
            Self { values: Vec::new(), channels: means.len(), rows, wraps, agreement: 1.0 };
        let reach = profile.reach();
        for row in 0..rows as i64 {
            for means in means {
                let around = (row - reach..=row + reach).filter_map(|row| profile.index(row));
                let (sum, count) =
                    around.fold((0.0, 0.0), |(sum, count), row| (sum + means[row], count + 1.0));
                profile.values.push(means[row as usize] - sum / count);
            }
        }
        profile
    }

    /// Returns the rows on which lines lie, in order. They are those that look like the strongest.
    pub fn lines(&self) -> Vec<i64> {
        let strength = |row: usize| dot(self.row(row), self.row(row));
        let strongest = (0..self.rows).max_by(|&a, &b| strength(a).total_cmp(&strength(b)));
        let strongest = Vec::from_iter(strongest.map(|row| row as i64));
        // The mean of all lines is a fairer pattern to look for than the strongest alone.
        self.lines_like(&self.lines_like(&strongest))
    }

    /// Finds the rows whose surroundings are like the mean surroundings of `examples`.
    fn lines_like(&self, examples: &[i64]) -> Vec<i64> {
        let reach = (self.reach() + 1) / 2;
        let window = |row: i64| {
            let rows = (row - reach..=row + reach).map(|row| self.at(row));
            let values = rows
                .flat_map(|row| (0..self.channels).map(move |it| row.map_or(0.0, |row| row[it])));
            Vec::from_iter(values)
        };
        let mut pattern = vec![0.0; window(0).len()];
        for &row in examples {
            let parts = pattern.iter_mut().zip(window(row));
            parts.for_each(|(sum, value)| *sum += value / examples.len() as f64);
        }
        let whole = dot(&pattern, &pattern).max(1e-12);
        let fits =
            Vec::from_iter((0..self.rows as i64).map(|row| dot(&window(row), &pattern) / whole));
        let is_peak = |&row: &i64| {
            let own = fits[row as usize];
            let beats = |other: i64| {
                self.index(other)
                    .is_none_or(|at| fits[at] < own || (fits[at] == own && other >= row))
            };
            own >= LEAST_STRENGTH && (row - 2 * reach..=row + 2 * reach).all(beats)
        };
        (0..self.rows as i64).filter(is_peak).collect()
    }

    /// Returns a row's values, unless it lies beyond an edge that does not wrap.
    pub fn at(&self, row: i64) -> Option<&[f64]> {
        self.index(row).map(|row| self.row(row))
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.channels..][..self.channels]
    }

    fn index(&self, row: i64) -> Option<usize> {
        let rows = self.rows as i64;
        (self.wraps || (0..rows).contains(&row)).then(|| row.rem_euclid(rows) as usize)
    }

    fn reach(&self) -> i64 {
        (self.rows / REACH).max(2) as i64
    }
}

/// Averages some columns of one channel, for each row.
pub fn row_means(
    planes: &Planes,
    channel: usize,
    axis: usize,
    columns: std::ops::Range<usize>,
) -> Vec<f64> {
    let lines = planes.channels[channel].chunks_exact(planes.size[0]);
    let mut sums = vec![0_u64; planes.size[axis]];
    if axis == 1 {
        for (sum, line) in sums.iter_mut().zip(lines) {
            *sum = line[columns.clone()].iter().map(|&value| u64::from(value)).sum();
        }
    } else {
        for line in lines.skip(columns.start).take(columns.len()) {
            sums.iter_mut().zip(line).for_each(|(sum, &value)| *sum += u64::from(value));
        }
    }
    sums.into_iter().map(|sum| sum as f64 / columns.len() as f64).collect()
}
