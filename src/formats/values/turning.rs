//! How directional characters, such as arrows and box drawing, turn and mirror.

use super::{Legend, NameLegend};
use crate::Orientation;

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

/// ASCII characters that stand for objects (stairs, doors, mountains) as often as directions.
/// They turn only in a sample that shows one of each pair of strings.
const TWO_MEANINGS: [(&str, &str); 2] = [("-", "|"), ("<>", "^v")];

impl NameLegend {
    /// Lists how the characters turn and mirror, and adds the characters that this leads to.
    pub fn turn_characters(&mut self) -> Vec<Orientation> {
        let fixed = self.fixed_characters();
        let mut orientations = Vec::new();
        let mut value = 0;
        // The added characters are turned too.
        while (value as usize) < self.len() {
            let character = self.glyph(value).unwrap_or(' ');
            let images = [TURNS, MIRRORS].map(|cycles| successor(cycles, character));
            if !fixed.contains(character) && images != [character; 2] {
                let [turned, mirrored] = images.map(|image| self.add(&image.to_string()));
                orientations.push(Orientation { value, turned, mirrored });
            }
            value += 1;
        }
        orientations
    }

    /// The characters that the samples use as objects and not as directions, so they do not turn.
    fn fixed_characters(&self) -> String {
        let has = |character: char| self.find(&character.to_string()).is_some();
        let shows = |set: &str| set.chars().any(has);
        let mut fixed = String::new();
        for (across, upright) in TWO_MEANINGS {
            // `<`, `>` and `^` alone are a roguelike's stairs and traps.
            if !(shows(across) && shows(&upright.replace('^', ""))) {
                fixed.extend([across, upright]);
            }
        }
        for pair in ["()", "[]", "{}", "/\\"] {
            if !pair.chars().all(has) {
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
            let mut legend = NameLegend::new(crate::Kind::Characters);
            for character in sample.chars() {
                legend.add(&character.to_string());
            }
            let orientations = legend.turn_characters();
            let names = orientations.iter().map(|o| legend.name(o.value));
            names.collect::<String>()
        };
        assert_eq!(turning("#.<>^-/("), "");
        assert_eq!(turning("#>v"), ">v^<");
        assert_eq!(turning(" ┌"), "┌└┐┘");
    }
}
