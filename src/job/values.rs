//! Parsers for the values of keys, and their spellings in the other direction.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::draft::MAX_LIKENESS;
use crate::formats::Format;
use crate::grid::{Axes, Position, Size};
use crate::learning::Symmetry;
use crate::limits::{MAX_CELLS, MAX_DEPTH, MAX_EFFORT, MAX_PATTERN_SIDE, MAX_SIDE, MAX_THREADS};
use crate::model::Fit;
use crate::options::{Edge, Heuristic};

pub type Parsed<T> = Result<T, String>;

/// A parsed value with the text that it came from, for messages.
#[derive(Clone, Debug)]
pub struct Spelled<T> {
    pub text: String,
    pub value: T,
}

pub fn spelled<T>(text: &str, value: T) -> Parsed<Spelled<T>> {
    let text = text.to_owned();
    Ok(Spelled { text, value })
}

pub fn numbers<T: std::str::FromStr>(text: &str, separators: &[char]) -> Option<Vec<T>> {
    (text.split(separators)).map(|part| part.trim().parse().ok()).collect()
}

fn extent(text: &str) -> Option<Size> {
    match *numbers(text, &['x', 'X', '×'])? {
        [side] => Some(Size::new(side, side)),
        [width, height] => Some(Size::new(width, height)),
        [width, height, depth] => Some(Size::layered(width, height, depth)),
        _ => None,
    }
}

/// The key `size`. A lone number is kept apart, because it makes a one-row sample's output one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeSetting {
    pub size: Size,
    /// How many numbers were given.
    pub axes: usize,
}

pub fn size(text: &str) -> Parsed<SizeSetting> {
    let size = extent(text).ok_or("write S, WxH or WxHxD, such as 64 or 96x48")?;
    if size.cells() == 0 {
        return Err("every side must be at least 1".into());
    }
    if size.width.max(size.height) > MAX_SIDE || size.depth > MAX_DEPTH {
        return Err(format!("the limit is {MAX_SIDE} cells a side and {MAX_DEPTH} levels"));
    }
    let axes = text.split(['x', 'X', '×']).count();
    Ok(SizeSetting { size, axes })
}

/// Refuses an output that is too large, before anything of its size is allocated.
pub fn check_cells(size: Size) -> Parsed<()> {
    if size.cells() > MAX_CELLS {
        return Err(format!(
            "{size} is over the limit of {MAX_CELLS} cells; lower --size, or make the map in pieces with --chunk"
        ));
    }
    Ok(())
}

/// `N` or `WxH`, each from 1 to `max`.
pub fn rectangle(text: &str, max: usize) -> Parsed<Size> {
    extent(text)
        .filter(|size| size.depth == 1 && size.cells() > 0 && size.width.max(size.height) <= max)
        .ok_or(format!("write N or WxH, with numbers from 1 to {max}"))
}

/// The rules that are looser than any window, by their names for `-n`.
pub const LOOSE_FITS: [(&str, Fit); 2] = [("pairs", Fit::Layers), ("soft", Fit::Soft)];

/// The width and height are `None` for `auto`, and the depth unless several numbers give it.
pub fn pattern(text: &str) -> Parsed<(Option<Size>, Option<usize>, Fit)> {
    if let Ok(fit) = one_of(&LOOSE_FITS, text) {
        return Ok((Some(Size::new(1, 1)), None, fit));
    } else if text.eq_ignore_ascii_case("auto") {
        return Ok((None, None, Fit::Windows));
    }
    let is_within =
        |given: &SizeSetting| given.size.to_array().iter().all(|&side| side <= MAX_PATTERN_SIDE);
    let SizeSetting { size, axes } = size(text).ok().filter(is_within).ok_or(format!(
        "write N, WxH or WxHxD, with numbers from 1 to {MAX_PATTERN_SIDE}, or auto, pairs or soft"
    ))?;
    Ok((Some(Size { depth: 1, ..size }), (axes > 1).then_some(size.depth), Fit::Windows))
}

/// `None` is `auto`.
pub fn likeness(text: &str) -> Parsed<Option<u8>> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(None);
    }
    whole(text, 0..=MAX_LIKENESS).map(Some).map_err(|form| format!("{form}, or auto"))
}

pub fn spell_pattern(shape: Size) -> String {
    let Size { width, height, depth } = shape;
    if width == height && [1, width].contains(&depth) {
        width.to_string()
    } else {
        shape.to_string()
    }
}

pub fn tile_size(text: &str) -> Parsed<Size> {
    rectangle(text, crate::formats::tiled::MAX_TILE_SIDE as usize)
}

pub fn axes(text: &str) -> Parsed<Axes> {
    let text = text.to_ascii_lowercase();
    if text == "none" {
        return Ok(Axes::NONE);
    }
    if text.is_empty() || !text.chars().all(|axis| "xyz".contains(axis)) {
        return Err("write x, y, xy or none; with levels, z may be added".into());
    }
    let [x, y, z] = ['x', 'y', 'z'].map(|axis| text.contains(axis));
    Ok(Axes { x, y, z })
}

pub fn spell_axes(axes: Axes) -> String {
    if axes == Axes::NONE {
        return "none".into();
    }
    let named = [('x', axes.x), ('y', axes.y), ('z', axes.z)];
    (named.iter().filter(|axis| axis.1).map(|axis| axis.0)).collect()
}

pub fn symmetry(text: &str) -> Parsed<Symmetry> {
    match text.to_ascii_lowercase().as_str() {
        "none" => Ok(Symmetry::NONE),
        "mirror" => Ok(Symmetry::MIRROR),
        "rotate" => Ok(Symmetry::ROTATE),
        "all" => Ok(Symmetry::ALL),
        count => (count.parse().ok().and_then(Symmetry::first))
            .ok_or("write a number from 1 to 8, or none, mirror, rotate or all".into()),
    }
}

pub fn spell_symmetry(symmetry: Symmetry) -> String {
    match symmetry {
        Symmetry::ROTATE => "rotate".into(),
        _ => symmetry.orientations().count().to_string(),
    }
}

pub const HEURISTICS: [(&str, Heuristic); 3] =
    [("entropy", Heuristic::Entropy), ("mrv", Heuristic::Mrv), ("scanline", Heuristic::Scanline)];

pub const EDGES: [(&str, Edge); 4] =
    [("top", Edge::Top), ("bottom", Edge::Bottom), ("left", Edge::Left), ("right", Edge::Right)];

pub fn readable_formats() -> Vec<(&'static str, Format)> {
    formats_but(Format::Svg)
}

pub fn formats_but(left_out: Format) -> Vec<(&'static str, Format)> {
    Format::NAMES.into_iter().filter(|&(_, format)| format != left_out).collect()
}

pub fn one_of<T: Copy>(choices: &[(&'static str, T)], text: &str) -> Parsed<T> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text));
    found
        .map(|choice| choice.1)
        .ok_or_else(|| format!("write one of {}", names(choices).join(", ")))
}

pub fn names<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
    choices.iter().map(|choice| choice.0).collect()
}

pub fn name_of<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    (choices.iter().find(|choice| choice.1 == value)).map_or("", |choice| choice.0)
}

/// Any text: only the input can tell whether it names something.
pub fn name(text: &str) -> Parsed<String> {
    Ok(text.to_owned())
}

pub fn whole<T>(text: &str, range: RangeInclusive<T>) -> Parsed<T>
where
    T: std::str::FromStr + PartialOrd + Display,
{
    (text.parse().ok().filter(|number| range.contains(number)))
        .ok_or_else(|| format!("write a whole number from {} to {}", range.start(), range.end()))
}

pub fn threads(text: &str) -> Parsed<usize> {
    whole(text, 0..=MAX_THREADS)
}

pub fn effort(text: &str) -> Parsed<u8> {
    if text.eq_ignore_ascii_case("max") {
        return Ok(MAX_EFFORT);
    }
    (text.parse().ok())
        .filter(|effort| (1..=MAX_EFFORT).contains(effort))
        .ok_or(format!("write a number from 1 to {MAX_EFFORT}, or max"))
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    /// About thirty years: any longer would overflow a deadline.
    const LONGEST: f64 = 1e9;
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Err("WebAssembly has no clock; cancel the job from its progress instead".into());
    }
    (text.parse::<f64>().ok())
        .filter(|seconds| *seconds > 0.0)
        .map(|seconds| Duration::from_secs_f64(seconds.min(LONGEST)))
        .ok_or("write a number of seconds above 0, such as 30 or 0.5".into())
}

pub fn chunk(text: &str) -> Parsed<(i64, i64)> {
    match numbers(text, &[',']).as_deref() {
        Some(&[x, y]) => Ok((x, y)),
        _ => Err("write X,Y in whole numbers, such as 0,0 or -3,12".into()),
    }
}

pub fn position(text: &str) -> Parsed<Position> {
    match numbers(text, &[',']).as_deref() {
        Some(&[x, y]) => Ok(Position::new(x, y)),
        Some(&[x, y, z]) => Ok(Position { x, y, z }),
        _ => Err("write the cell as X,Y or X,Y,Z, counting from 0,0 at the top left".into()),
    }
}

/// `N` or `MIN..MAX`. `form` is the error message for any other text.
pub fn range(text: &str, form: &str) -> Parsed<(usize, usize)> {
    let (min, max) = text.split_once("..").unwrap_or((text, text));
    if min.is_empty() && max.is_empty() {
        return Err(form.into());
    }
    let bound = |text: &str, open: usize| match text {
        "" => Ok(open),
        _ => text.parse().map_err(|_| form),
    };
    let (min, max) = (bound(min, 0)?, bound(max, usize::MAX)?);
    if min > max {
        return Err(format!("the minimum is above the maximum; write {max}..{min}"));
    }
    Ok((min, max))
}

/// `VALUE=K`, where K is 1 or more.
pub fn limit(text: &str) -> Parsed<Spelled<(String, usize)>> {
    let (value, limit) = text.rsplit_once('=').ok_or("write VALUE=K")?;
    let limit = limit.parse().ok().filter(|&limit| limit > 0);
    spelled(text, (value.to_owned(), limit.ok_or("K must be a whole number, 1 or more")?))
}

/// A flag with its value, quoted as a shell needs it.
pub fn flag(name: &str, value: &str) -> String {
    format!("--{name} {}", shell_word(value))
}

pub fn shell_word(value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || ",.=/_-:".contains(c);
    if !value.is_empty() && value.chars().all(is_plain) {
        value.to_owned()
    } else {
        format!("'{}'", value.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::formats::values::Color;
    use crate::job::steering::{count, layout, max_repeats, pin, weight};

    #[test]
    fn the_equals_sign_can_be_a_value() {
        assert_eq!(pin::parse("1,2==").unwrap().value.name, "=");
        assert_eq!(layout::parse("===").unwrap().value, ('=', "=".into()));
        assert_eq!(weight::parse("==0.5").unwrap().value, ("=".into(), 0.5));
        assert_eq!(count::parse("==..4").unwrap().value, ("=".into(), 0, 4));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 2000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn whatever_parses_is_in_range(text in "(0|1|17|18446744073709551615|[-x×,=#ée.]|\\.\\.|inf|nan){0,6}") {
            prop_assert!(size(&text).iter().all(|flag| flag.size.cells() > 0));
            prop_assert!(seconds(&text).iter().all(|time| time.as_secs() <= 1_000_000_000));
            prop_assert!(weight::parse(&text).iter().all(|weight| weight.value.1.is_finite()));
            prop_assert!(count::parse(&text).iter().all(|count| count.value.1 <= count.value.2));
            prop_assert!(max_repeats::parse(&text).iter().all(|repeats| repeats.value.1 > 0));
            prop_assert!(text.parse::<Color>().is_err() || text.is_ascii());
        }

        #[test]
        fn spellings_parse_back(x: bool, y: bool, z: bool, turns in 1..=8_u8, rgba: [u16; 4]) {
            let wrap = Axes { x, y, z };
            prop_assert_eq!(axes(&spell_axes(wrap)), Ok(wrap));
            let first = Symmetry::first(turns).unwrap();
            prop_assert_eq!(symmetry(&spell_symmetry(first)), Ok(first));
            for color in [Color::new(rgba.map(|c| f32::from(c) / 65535.0)), Color::from_rgba8(rgba.map(|c| c as u8))] {
                prop_assert_eq!(color.to_string().parse::<Color>().unwrap(), color);
            }
        }
    }
}
