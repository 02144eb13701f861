//! Names in a table that are more likely slips than tiles.

use ahash::{AHashMap, AHashSet};

use crate::Grid;
use crate::formats::values::Legend;

/// Tiles named `a` and `A`, or `tl` and `TL`, differ on purpose.
const LEAST_WORD: usize = 3;

/// The character that cuts every cell of a single column into equally many parts, three at least.
pub fn foreign_separator(legend: &dyn Legend, sample: &Grid) -> Option<char> {
    let first = *sample.cells().first().filter(|_| sample.size().width == 1)?;
    ['|', ':', ' '].into_iter().find(|&separator| {
        let parts =
            |value| legend.name(value).split(separator).filter(|part| !part.is_empty()).count();
        parts(first) >= 3 && sample.cells().iter().all(|&value| parts(value) == parts(first))
    })
}

/// For names that are learned all the same.
pub fn warning(legend: &dyn Legend, sample: &Grid) -> Option<String> {
    (word_among_numbers(legend, sample))
        .or_else(|| two_spellings(legend))
        .or_else(|| header(legend, sample))
        .or_else(|| remarks(legend, sample))
}

fn word_among_numbers(legend: &dyn Legend, sample: &Grid) -> Option<String> {
    let is_word: Vec<bool> = (0..legend.len() as u32)
        .map(|value| !legend.is_free(value) && legend.name(value).parse::<i64>().is_err())
        .collect();
    let size = sample.size();
    let mut words = size.positions().filter(|&at| is_word[sample[at] as usize]);
    let first = words.next()?;
    // A header makes one row of them.
    (words.count() < size.width && size.height > 2).then(|| {
        format!(
            "\"{}\" in row {}, column {} stands among tile numbers and is learned as a tile of its own; remove it if it is a title or a slip",
            legend.name(sample[first]),
            first.y + 1,
            first.x + 1
        )
    })
}

fn two_spellings(legend: &dyn Legend) -> Option<String> {
    let mut seen = AHashMap::new();
    (0..legend.len() as u32).find_map(|value| {
        let name = legend.name(value);
        let other = legend.name(seen.insert(gist(&name)?, value)?);
        Some(format!(
            "{other:?} and {name:?} are spelled differently, so they are learned as two tiles; spell them alike if they are one"
        ))
    })
}

/// A word or number without what tends to differ between two typings of it.
fn gist(name: &str) -> Option<String> {
    if let Some(number) = name.parse::<f64>().ok().filter(|number| number.abs() < 1e15) {
        return Some(number.to_string());
    }
    let mut gist = String::new();
    for character in name.trim_end_matches('.').chars().flat_map(char::to_lowercase) {
        match character {
            // An accent is one character with its letter, or follows it.
            '\u{e0}'..='\u{24f}' => gist.push('\u{300}'),
            '\u{300}'..='\u{36f}' => {
                gist.pop();
                gist.push('\u{300}');
            }
            // The full-width forms of ASCII.
            '\u{ff01}'..='\u{ff5e}' => gist.extend(char::from_u32(u32::from(character) - 0xfee0)),
            _ => gist.push(character),
        }
    }
    (gist.chars().filter(|character| character.is_alphabetic()).count() >= LEAST_WORD)
        .then_some(gist)
}

/// A first row of names that occur only once, above a map in which names repeat.
fn header(legend: &dyn Legend, sample: &Grid) -> Option<String> {
    let (first, rest) = sample.cells().split_at(sample.size().width);
    let mut seen: AHashSet<u32> = rest.iter().copied().collect();
    let repeats = sample.size().height > 2 && 2 * seen.len() <= rest.len();
    let mut names = first.iter().filter(|&&value| !legend.is_free(value)).peekable();
    let title = legend.name(**names.peek()?);
    (repeats && is_label(&title) && names.all(|&value| seen.insert(value))).then(|| {
        format!(
            "the names in row 1, such as \"{title}\", occur nowhere else and are learned as tiles; remove the row if it is a title or a header"
        )
    })
}

/// Words down the first or last column, beside a map of numbers or characters.
fn remarks(legend: &dyn Legend, sample: &Grid) -> Option<String> {
    let are_labels =
        Vec::from_iter((0..legend.len() as u32).map(|value| is_label(&legend.name(value))));
    let size = sample.size();
    let mut labels = size.positions().filter(|&at| are_labels[sample[at] as usize]);
    let first =
        labels.next().filter(|at| size.width > 2 && (at.x == 0 || at.x + 1 == size.width))?;
    let count = labels.try_fold(1, |count, at| (at.x == first.x).then_some(count + 1))?;
    (count > 1 && 2 * count >= size.height).then(|| {
        format!(
            "only column {} holds words, such as \"{}\", and they are learned as tiles; remove the column if it holds labels or remarks",
            first.x + 1,
            legend.name(sample[first])
        )
    })
}

fn is_label(name: &str) -> bool {
    name.chars().count() >= LEAST_WORD && name.parse::<i64>().is_err()
}
