//! Finds the values that a flag names, and lists values for users to pick from.

use ahash::AHashSet;
use anyhow::{Context, Result, anyhow, ensure};

use super::settings::SteeringSettings;
use super::values::flag;
use crate::formats::codec::Codec;
use crate::formats::values::{Color, Kind, Legend};

/// Enough for the whole palette of most pixel art.
const LISTED: usize = 32;

/// The most numbers in a range.
const MAX_RANGE: u32 = 1 << 16;

/// Ends the search through a group that excludes itself.
const MAX_NEGATIONS: usize = 4;

/// The values of a VALUE, which may name a group. Within a group, its own name is a plain value.
pub fn values(codec: &dyn Codec, steering: &SteeringSettings, text: &str) -> Result<Vec<u32>> {
    of_group(codec, steering, text, 0)
}

/// `negations` counts the `not:` that `text` stands inside.
fn of_group(
    codec: &dyn Codec,
    steering: &SteeringSettings,
    text: &str,
    negations: usize,
) -> Result<Vec<u32>> {
    let plain = |text: &str| {
        let stacks = codec.layered();
        if let Some((stacks, name)) = stacks.and_then(|it| Some((it, it.after("object", text)?))) {
            return stacks.holding(name, negations > 0);
        }
        let negated = stacks.map_or(text.strip_prefix("not:"), |stacks| stacks.after("not", text));
        let Some(rest) = negated.filter(|_| codec.parse(text).is_err()) else {
            return one_or_range(codec, text);
        };
        ensure!(
            negations < MAX_NEGATIONS,
            "not: stands inside itself more than {MAX_NEGATIONS} times; name the values directly"
        );
        let excluded = AHashSet::from_iter(
            of_group(codec, steering, rest, negations + 1)?.into_iter().chain(codec.barred()),
        );
        let values =
            Vec::from_iter((0..codec.len() as u32).filter(|value| !excluded.contains(value)));
        ensure!(!values.is_empty(), "every value of the input is {rest}, so {text} leaves none");
        Ok(values)
    };
    let is_group = |name: &str| steering.group.iter().any(|entry| entry.value.0 == name);
    if !is_group(text) {
        return plain(text);
    }
    let (mut groups, mut done, mut values) = (vec![text], 0, Vec::new());
    while let Some(&group) = groups.get(done) {
        done += 1;
        for entry in steering.group.iter().filter(|entry| entry.value.0 == group) {
            let member = entry.value.1.as_str();
            if member == group || !is_group(member) {
                values.extend(plain(member).with_context(|| flag("group", &entry.text))?);
            } else if !groups.contains(&member) {
                groups.push(member);
            }
        }
    }
    ensure!(
        !values.is_empty(),
        "the group {text} holds only groups that hold it; add a value with --group"
    );
    values.sort_unstable();
    values.dedup();
    Ok(values)
}

/// A range, such as `30..35` or `Ground:30..35`, may span numbers that the input does not use.
fn one_or_range(legend: &dyn Legend, text: &str) -> Result<Vec<u32>> {
    one(legend, text).or_else(|error| {
        let (layer, range) = text.split_at(text.rfind(':').map_or(0, |at| at + 1));
        let bounds =
            range.split_once("..").map(|(first, last)| (first.parse::<u32>(), last.parse::<u32>()));
        let Some((Ok(first), Ok(last))) = bounds else { return Err(error) };
        ensure!(
            first <= last && last - first < MAX_RANGE,
            "a range has from 1 to {MAX_RANGE} numbers, the lower one first"
        );
        let found =
            (first..=last).filter_map(|number| legend.parse(&format!("{layer}{number}")).ok());
        let mut values: Vec<u32> = found.flatten().collect();
        ensure!(
            !values.is_empty(),
            "the input has no tile from {first} to {last}; `wavetile inspect` lists its values"
        );
        values.sort_unstable();
        values.dedup();
        Ok(values)
    })
}

/// A colour that the sample lacks is usually a near miss of a colour picker.
fn one(legend: &dyn Legend, text: &str) -> Result<Vec<u32>> {
    legend.parse(text).map_err(|error| {
        let palette = legend.palette().filter(|_| legend.kind() == Kind::Pixels);
        let (Some(palette), Ok(wanted)) = (palette, text.parse::<Color>()) else {
            return error;
        };
        let Some(nearest) = palette.colors.iter().min_by_key(|color| distance(**color, wanted))
        else {
            return error;
        };
        let all = list(palette.colors.iter().map(Color::to_string));
        anyhow!("the sample has no colour {wanted}; the nearest is {nearest} (it has {all})")
    })
}

fn distance(a: Color, b: Color) -> u64 {
    let channels = a.rgba16().into_iter().zip(b.rgba16());
    channels.map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
}

/// Lists values for the user to pick from. Only a list that is too long to read is cut.
pub fn list(names: impl Iterator<Item = String>) -> String {
    crate::formats::list_first(LISTED, names)
}
