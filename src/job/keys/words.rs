//! The value of a key that takes several words, such as `path`, is kept as one text.

use crate::job::values::shell_word;

const QUOTES: [char; 2] = ['\'', '"'];

/// Blanks separate the words, and quotes keep a word with blanks together. Any other quote is an
/// ordinary character, since a text map may use it as a value.
pub fn split(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return words };
        let ends_word = |&at: &usize| text[at + 1..].chars().next().is_none_or(char::is_whitespace);
        let closings = text.match_indices(first).map(|(at, _)| at).filter(|&at| at > 1);
        let closing = closings.take_while(|_| QUOTES.contains(&first)).find(ends_word);
        let (word, rest) = match closing {
            Some(at) => (&text[1..at], &text[at + 1..]),
            None => text.split_once(char::is_whitespace).unwrap_or((text, "")),
        };
        words.push(word);
        text = rest;
    }
}

pub fn join(words: &[impl AsRef<str>]) -> String {
    let quoted = words.iter().map(AsRef::as_ref).map(|word| {
        let quote = QUOTES[usize::from(word.contains(QUOTES[0]))];
        let is_plain = !word.starts_with(QUOTES) && !word.contains(char::is_whitespace);
        if is_plain { word.to_owned() } else { format!("{quote}{word}{quote}") }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// A flag with these words as its value, each quoted as a shell needs it.
pub fn flag(name: &str, text: &str) -> String {
    let words: Vec<String> = split(text).into_iter().map(shell_word).collect();
    format!("--{name} {}", words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_character_is_a_word() {
        let words = ["#12a5b8", " ", "'", "\"", "door 2", "é", "\\", "it's", "1..9"];
        assert_eq!(split(&join(&words)), words);
        assert_eq!(split("  '#fff'\t\" 3.. "), ["#fff", "\"", "3.."]);
    }
}
