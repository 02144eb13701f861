//! Values that are characters.

use std::path::Path;

use ahash::AHashMap;
use anyhow::{Result, bail};

use crate::formats::codec::{Codec, Role};
use crate::formats::table::{self, Levels};
use crate::formats::values::{Kind, Legend, Voxels};
use crate::formats::{Assets, Format, list_some};
use crate::{Grid, Orientation};

/// In each string, a quarter turn anticlockwise takes a character to the next, and the last to
/// the first.
const TURNS: &[&str] = &[
    "-|",
    "/\\",
    ">^<v",
    "─│",
    "━┃",
    "═║",
    "┄┆",
    "┅┇",
    "┈┊",
    "┉┋",
    "╌╎",
    "╍╏",
    "╱╲",
    "┌└┘┐",
    "┏┗┛┓",
    "╔╚╝╗",
    "╭╰╯╮",
    "├┴┤┬",
    "┣┻┫┳",
    "╠╩╣╦",
    "╒╙╛╖",
    "╓╘╜╕",
    "╞╨╡╥",
    "╟╧╢╤",
    "╪╫",
    "┍┖┙┒",
    "┎┕┚┑",
    "┝┸┥┰",
    "┠┷┨┯",
    "┿╂",
    "┞┵┧┮",
    "┟┶┦┭",
    "┡┹┪┲",
    "┢┺┩┱",
    "┽╁┾╀",
    "╃╅╆╄",
    "╇╉╈╊",
    "╶╵╴╷",
    "╺╹╸╻",
    "╼╿╾╽",
    "→↑←↓",
    "↗↖↙↘",
    "↔↕",
    "⇒⇑⇐⇓",
    "⇨⇧⇦⇩",
    "▶▲◀▼",
    "▷△◁▽",
    "▐▀▌▄",
    "▝▘▖▗",
    "▜▛▙▟",
    "▚▞",
    "◥◤◣◢",
];

/// Pairs that swap in a left-right mirror.
const MIRRORS: &[&str] = &[
    "/\\", "<>", "()", "[]", "{}", "╱╲", "┌┐", "└┘", "┏┓", "┗┛", "╔╗", "╚╝", "╭╮", "╰╯", "├┤",
    "┣┫", "╠╣", "╒╕", "╓╖", "╘╛", "╙╜", "╞╡", "╟╢", "┍┑", "┎┒", "┕┙", "┖┚", "┝┥", "┠┨", "┞┦", "┟┧",
    "┡┩", "┢┪", "┭┮", "┱┲", "┵┶", "┹┺", "┽┾", "╃╄", "╅╆", "╉╊", "╴╶", "╸╺", "╼╾", "←→", "↖↗", "↙↘",
    "⇐⇒", "⇦⇨", "◀▶", "◁▷", "▌▐", "▘▝", "▖▗", "▛▜", "▙▟", "▚▞", "◤◥", "◣◢",
];

/// ASCII characters that are as often things (stairs, doors, mountains, a tie) as directions.
/// They turn only in a sample that shows one of each pair of strings.
const TWO_MEANINGS: [(&str, &str); 2] = [("-", "|"), ("<>", "^v")];

#[derive(Default)]
pub struct TextLegend {
    characters: Vec<char>,
    values: AHashMap<char, u32>,
    /// As the first sample has them.
    levels: Levels,
    warnings: Vec<String>,
}

impl TextLegend {
    fn value_of(&mut self, character: char) -> u32 {
        *self.values.entry(character).or_insert_with(|| {
            self.characters.push(character);
            self.characters.len() as u32 - 1
        })
    }

    fn value_of_cell(&mut self, cell: &str) -> Result<u32> {
        let mut characters = cell.chars();
        match (characters.next(), characters.next()) {
            (only, None) => Ok(self.value_of(only.unwrap_or(' '))),
            _ => bail!("{cell:?} is not one character, as the sample's cells are; correct it"),
        }
    }

    /// The characters that the samples use as things, so that they must stay as they are.
    fn fixed_characters(&self) -> String {
        let shows = |set: &str| set.chars().any(|c| self.values.contains_key(&c));
        let mut fixed = String::new();
        for (across, upright) in TWO_MEANINGS {
            // `<`, `>` and `^` alone are a roguelike's stairs and traps.
            if !(shows(across) && shows(&upright.replace('^', ""))) {
                fixed.extend([across, upright]);
            }
        }
        for pair in ["()", "[]", "{}", "/\\"] {
            if !pair.chars().all(|c| self.values.contains_key(&c)) {
                fixed.push_str(pair);
            }
        }
        fixed
    }
}

/// The character after `character` in whichever of the `cycles` holds it.
fn successor(cycles: &[&str], character: char) -> char {
    (cycles.iter())
        .find(|cycle| cycle.contains(character))
        .and_then(|cycle| cycle.chars().cycle().skip_while(|&c| c != character).nth(1))
        .unwrap_or(character)
}

impl Legend for TextLegend {
    fn kind(&self) -> Kind {
        Kind::Characters
    }

    fn len(&self) -> usize {
        self.characters.len()
    }

    fn name(&self, value: u32) -> String {
        self.characters[value as usize].to_string()
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let Ok(character) = text.parse::<char>() else {
            bail!("\"{text}\" is not one character; repeat the flag to give several");
        };
        match self.values.get(&character) {
            Some(&value) => Ok(vec![value]),
            None => bail!(
                "the sample has no '{character}'; it has {}",
                list_some(self.characters.iter().map(|c| format!("'{c}'")))
            ),
        }
    }

    fn voxels(&self) -> Option<Voxels> {
        (self.levels == Levels::Any).then(|| Voxels::of_names(self))
    }

    fn is_free(&self, value: u32) -> bool {
        self.characters[value as usize] == '?'
    }

    fn glyph(&self, value: u32) -> Option<char> {
        Some(self.characters[value as usize])
    }
}

impl Codec for TextLegend {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        let (grid, doubt) = table::read(assets, path, format, (role, self.levels), |cell| {
            self.value_of_cell(cell)
        })?;
        self.warnings.extend(doubt);
        if role == Role::Sample {
            self.levels = Levels::of(&grid);
        }
        let is_space = |value: &&u32| self.characters[**value as usize] == ' ';
        let rows = || grid.cells().chunks(grid.size().width);
        let left = rows().map(|row| row.iter().take_while(is_space).count()).min();
        let right = rows().map(|row| row.iter().rev().take_while(is_space).count()).min();
        // A margin that was drawn on purpose is on both sides.
        if role == Role::Sample && right > left {
            self.warnings.push(format!(
                "{}: the spaces that end every row are learned as cells; remove them if they are not part of the map",
                path.display()
            ));
        }
        Ok(grid)
    }

    fn blank(&mut self) -> u32 {
        self.value_of(' ')
    }

    fn orientations(&mut self) -> Vec<Orientation> {
        let fixed = self.fixed_characters();
        let mut orientations = Vec::new();
        let mut value = 0;
        // Turning adds characters, which are then turned too.
        while let Some(&character) = self.characters.get(value as usize) {
            let [turned, mirrored] = [TURNS, MIRRORS].map(|cycles| successor(cycles, character));
            if !fixed.contains(character) && [turned, mirrored] != [character; 2] {
                orientations.push(Orientation {
                    value,
                    turned: self.value_of(turned),
                    mirrored: self.value_of(mirrored),
                });
            }
            value += 1;
        }
        orientations
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_and_mirrors_obey_the_laws_of_a_square() {
        let turn = |c| successor(TURNS, c);
        let mirror = |c| successor(MIRRORS, c);
        for c in TURNS.iter().chain(MIRRORS).flat_map(|set| set.chars()) {
            if "()[]{}".contains(c) {
                continue;
            }
            assert_eq!(turn(turn(turn(turn(c)))), c);
            assert_eq!(mirror(mirror(c)), c);
            assert_eq!(turn(mirror(turn(mirror(c)))), c, "{c}");
        }
    }

    #[test]
    fn stairs_stay_stairs_but_arrows_turn() {
        let turning = |sample: &str| {
            let mut legend = TextLegend::default();
            for character in sample.chars() {
                legend.value_of(character);
            }
            let orientations = legend.orientations();
            let names = orientations.iter().map(|o| legend.name(o.value));
            names.collect::<String>()
        };
        assert_eq!(turning("#.<>^-/("), "");
        assert_eq!(turning("#>v"), ">v^<");
        assert_eq!(turning(" ┌"), "┌└┐┘");
    }
}
