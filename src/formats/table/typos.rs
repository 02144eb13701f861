//! Finds what a sample holds besides its map: a title, headers, remarks, or mistyped names.

use ahash::AHashMap;

use crate::formats::values::{Kind, Legend};
use crate::{Grid, Position};

/// Letters in the shortest word. Tiles named `a` and `A`, or `tl` and `TL`, differ on purpose.
const LEAST_WORD: usize = 3;
/// Cells in the shortest line that is taken for headers just because they all differ.
const LEAST_HEADERS: usize = 5;

/// Describes the first thing that would be learned wrongly, with a remedy.
pub fn find(legend: &dyn Legend, sample: &Grid) -> Option<String> {
    let (mut counts, size) = (vec![0; legend.len()], sample.size());
    sample.cells().iter().for_each(|&value| counts[value as usize] += 1);
    let are_words =
        Vec::from_iter((0..legend.len() as u32).map(|value| is_word(&legend.name(value))));
    let values = ValueCounts { legend, sample, counts, are_words };
    let (last_y, last_z) = (size.height - 1, size.depth - 1);
    let rows = [(0, 0), (last_y, last_z)].into_iter().filter(|_| size.height > 2);
    let mut rows = rows.map(|(y, z)| (z * size.height + y + 1, sample.row(y, z)));
    if legend.kind() == Kind::Characters {
        return rows.find(|(_, row)| values.is_caption(row)).map(|(number, row)| {
            let text: String = row.iter().map(|&value| legend.name(value)).collect();
            format!("row {number}, {:?}, looks like a title or a note; remove it", text.trim())
        });
    }
    let columns = [0, size.width - 1].into_iter().filter(|_| size.width > 2);
    let column = |x| sample.cells().iter().skip(x).step_by(size.width).copied().collect();
    let columns = columns.map(|x| ("column", x + 1, column(x)));
    let mut lines = rows.map(|(number, row)| ("row", number, row.to_vec())).chain(columns);
    let labels = lines.find_map(|(kind, number, line)| {
        let example = legend.name(values.label_in(&line)?);
        Some(format!(
            "{kind} {number} looks like a title, headers or remarks, with names such as {example:?} that the map does not use; remove it"
        ))
    });
    foreign_separator(legend, sample).or(labels).or_else(|| two_spellings(legend))
}

/// A sample, with what is known about each of its values.
struct ValueCounts<'a> {
    legend: &'a dyn Legend,
    sample: &'a Grid,
    counts: Vec<usize>,
    are_words: Vec<bool>,
}

impl ValueCounts<'_> {
    /// The values that occur only in `line`, in order, with how often they do. Empty unless the rest
    /// of the sample repeats its values as a map does.
    fn values_only_in(&self, line: &[u32]) -> Vec<(u32, usize)> {
        let mut own = AHashMap::<u32, usize>::new();
        line.iter().for_each(|&value| *own.entry(value).or_default() += 1);
        own.retain(|&value, count| *count == self.counts[value as usize]);
        let others = self.counts.iter().filter(|&&count| count > 0).count() - own.len();
        let is_map = 2 * others <= self.sample.cells().len() - line.len();
        let mut own = Vec::from_iter(own.into_iter().filter(|_| is_map));
        own.retain(|&(value, _)| !self.legend.is_free(value));
        own.sort_unstable();
        own
    }

    /// Whether a row of a text map has a word made mostly of letters that no other row has.
    fn is_caption(&self, row: &[u32]) -> bool {
        let is_letter = |value: u32| self.legend.glyph(value).is_some_and(char::is_alphabetic);
        let own = self.values_only_in(row);
        row.split(|&value| !is_letter(value))
            .any(|word| own.iter().filter(|(value, _)| word.contains(value)).count() >= LEAST_WORD)
    }

    /// If an outer row or column holds labels and not tiles, returns one of them.
    fn label_in(&self, line: &[u32]) -> Option<u32> {
        let own = self.values_only_in(line);
        let filled = line.iter().filter(|&&value| !self.legend.is_free(value)).count();
        let word =
            own.iter().map(|&(value, _)| value).find(|&value| self.are_words[value as usize]);
        let once = own.iter().filter(|&&(_, count)| count == 1).count();
        // A sparse map may have a rare tile in an empty row, but a title stands at its start.
        let is_title = once == filled && (filled > 1 || word == Some(line[0]));
        let mut used = (0..).zip(&self.counts).filter(|&(_, &count)| count > 0);
        let has_all_words = used.all(|(value, _): (u32, _)| {
            !self.are_words[value as usize] || own.binary_search_by_key(&value, |own| own.0).is_ok()
        });
        let words = line.iter().filter(|&&value| self.are_words[value as usize]).count();
        let is_remarks = has_all_words && words > 1 && 2 * words >= filled;
        let mut sorted = line.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        // Numbered headers share their first few numbers with the tiles.
        let is_headers =
            sorted.len() == line.len() && line.len() >= LEAST_HEADERS && 2 * once >= filled;
        let first = own.first().map(|&(value, _)| value);
        word.filter(|_| is_title || is_remarks).or(first.filter(|_| is_headers))
    }
}

/// Finds a character that splits every cell of a single column into equally many parts.
fn foreign_separator(legend: &dyn Legend, sample: &Grid) -> Option<String> {
    let first = *sample.cells().first().filter(|_| sample.size().width == 1)?;
    let separator = ['|', ':', ' '].into_iter().find(|&separator| {
        let parts =
            |value| legend.name(value).split(separator).filter(|part| !part.is_empty()).count();
        parts(first) >= 3 && sample.cells().iter().all(|&value| parts(value) == parts(first))
    })?;
    Some(format!(
        "its cells seem to be separated by {separator:?}; separate them with commas, semicolons or tabs"
    ))
}

/// Warns of a few names in a map of tile numbers. Such a name may well be a marker.
pub fn word_among_numbers(legend: &dyn Legend, sample: &Grid) -> Option<String> {
    let is_name: Vec<bool> = (0..legend.len() as u32)
        .map(|value| !legend.is_free(value) && legend.name(value).parse::<i64>().is_err())
        .collect();
    let size = sample.size();
    let mut names = size.positions().filter(|&at| is_name[sample[at] as usize]);
    let first @ Position { x, y, .. } = names.next().filter(|_| legend.kind() == Kind::Tiles)?;
    (names.count() < size.width && size.height > 2).then(|| {
        format!(
            "\"{}\" in row {}, column {} stands among tile numbers and is learned as a tile of its own; correct it if it is a typo",
            legend.name(sample[first]),
            y + 1,
            x + 1
        )
    })
}

fn two_spellings(legend: &dyn Legend) -> Option<String> {
    let mut seen = AHashMap::new();
    (0..legend.len() as u32).find_map(|value| {
        let name = legend.name(value);
        let other = legend.name(seen.insert(normalized(&name)?, value)?);
        Some(format!(
            "{other:?} and {name:?} look like one tile, but are spelled differently; spell them alike"
        ))
    })
}

/// A word or number without its letter case, accents, full-width forms and final dots.
fn normalized(name: &str) -> Option<String> {
    let mut normalized = String::new();
    for character in name.trim_end_matches('.').chars().flat_map(char::to_lowercase) {
        match character {
            // An accent is one character with its letter, or follows it.
            '\u{e0}'..='\u{24f}' => normalized.push('\u{300}'),
            '\u{300}'..='\u{36f}' => {
                normalized.pop();
                normalized.push('\u{300}');
            }
            // The full-width forms of ASCII.
            '\u{ff01}'..='\u{ff5e}' => {
                normalized.extend(char::from_u32(u32::from(character) - 0xfee0))
            }
            _ => normalized.push(character),
        }
    }
    if let Some(number) = number(&normalized) {
        return Some(number.to_string());
    }
    (normalized.chars().filter(|character| character.is_alphabetic()).count() >= LEAST_WORD)
        .then_some(normalized)
}

fn is_word(name: &str) -> bool {
    name.chars().count() >= LEAST_WORD && name.parse::<i64>().is_err() && number(name).is_none()
}

/// A number in any spelling, if it is small enough to be held exactly.
fn number(name: &str) -> Option<f64> {
    name.parse().ok().filter(|number: &f64| number.abs() < 1e15)
}
