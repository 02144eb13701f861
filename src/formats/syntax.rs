//! JSON and TOML behind one interface, with errors that give the place and the likely typo.

use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny};

use crate::tileset::typo_or_choices;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    Toml,
}

/// A file's text.
pub struct Document<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub syntax: Syntax,
}

/// An error from either parser.
struct ParseError {
    line_and_column: Option<(usize, usize)>,
    message: String,
}

impl<'a> Document<'a> {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.run(std::marker::PhantomData).map_err(|parse_error| self.describe(&parse_error))
    }

    /// Parses JSON into a value that may borrow from the text.
    pub fn parse_json<T: Deserialize<'a>>(&self) -> Result<T> {
        serde_json::from_str(self.text).map_err(|error| self.describe(&json_parse_error(&error)))
    }

    fn describe(&self, parse_error: &ParseError) -> anyhow::Error {
        anyhow!("{}: {}", self.spell(parse_error.line_and_column), reword(&parse_error.message))
    }

    /// `file:line:column` of the first of these `routes` that leads to a value.
    pub fn place(&self, routes: &[&[Step]]) -> String {
        self.spell(routes.iter().find_map(|steps| self.run(Seeker(steps)).err()?.line_and_column))
    }

    fn spell(&self, line_and_column: Option<(usize, usize)>) -> String {
        match line_and_column {
            Some((line, column)) => format!("{}:{line}:{column}", self.path.display()),
            None => self.path.display().to_string(),
        }
    }

    fn run<S, T>(&self, seed: S) -> Result<T, ParseError>
    where
        S: for<'de> DeserializeSeed<'de, Value = T>,
    {
        match self.syntax {
            Syntax::Json => {
                let mut parser = serde_json::Deserializer::from_str(self.text);
                let parsed = seed.deserialize(&mut parser);
                let whole = parsed.and_then(|value| parser.end().map(|()| value));
                whole.map_err(|error| json_parse_error(&error))
            }
            Syntax::Toml => {
                let parse_error = |error: toml::de::Error, preface: &str| ParseError {
                    line_and_column: error.span().and_then(|span| self.locate(span.start)),
                    message: format!("{preface}{}", error.message()),
                };
                let parser = toml::Deserializer::parse(self.text)
                    .map_err(|error| parse_error(error, "not valid TOML: "))?;
                seed.deserialize(parser).map_err(|error| parse_error(error, ""))
            }
        }
    }

    fn locate(&self, offset: usize) -> Option<(usize, usize)> {
        let before = self.text.get(..offset)?;
        let line = before.rsplit('\n').next()?;
        Some((before.matches('\n').count() + 1, line.chars().count() + 1))
    }
}

fn json_parse_error(error: &serde_json::Error) -> ParseError {
    let (line, column) = (error.line(), error.column());
    let text = error.to_string();
    let problem = text.trim_end_matches(&format!(" at line {line} column {column}"));
    ParseError {
        line_and_column: (line > 0).then_some((line, column.max(1))),
        message: if error.is_data() {
            problem.to_owned()
        } else {
            format!(
                "not valid JSON: {problem}; correct it, and note that JSON has no comments, NaN or trailing commas"
            )
        },
    }
}

/// Serde's names for what it expects, and ours.
const EXPECTATIONS: [(&str, &str); 7] = [
    ("usize", "a whole number from 0"),
    ("u64", "a whole number from 0"),
    ("i32", "a whole number"),
    ("a sequence", "a list in [ ]"),
    ("an array of length 2", "a list of two numbers"),
    ("a boolean", "true or false"),
    ("a string", "text in quotes"),
];

/// Rewords serde's messages for the person who wrote the file, and adds a remedy.
fn reword(message: &str) -> String {
    if let Some(key) = message.strip_prefix("missing field ") {
        return format!("the key {} is missing; add it", key.replace('`', "\""));
    }
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.to_owned();
    };
    if let Some(key) = found.strip_prefix("unknown field `").and_then(|key| key.strip_suffix('`')) {
        let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
        return format!("unknown key \"{key}\"{}", typo_or_choices(key, &known));
    }
    if !found.starts_with("invalid ") {
        return message.to_owned();
    }
    let ours = EXPECTATIONS.iter().find(|(theirs, _)| *theirs == expected);
    format!("{found}; write {}", ours.map_or(expected, |(_, ours)| ours))
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// Follows steps into a document and fails on arrival, since only errors carry a position.
struct Seeker<'a>(&'a [Step<'a>]);

impl<'de> DeserializeSeed<'de> for Seeker<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// A number or a text needs no method here: the default ones fail, which is what gives the position.
impl<'de> de::Visitor<'de> for Seeker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a place")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let [Step::Key(wanted), rest @ ..] = self.0 else {
            return Err(de::Error::custom("arrived"));
        };
        while let Some(key) = map.next_key::<String>()? {
            if key == *wanted {
                map.next_value_seed(Seeker(rest))?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let [Step::Index(wanted), rest @ ..] = self.0 else {
            return Err(de::Error::custom("arrived"));
        };
        for _ in 0..*wanted {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Seeker(rest))?;
        Vec::<IgnoredAny>::deserialize(de::value::SeqAccessDeserializer::new(items)).map(drop)
    }
}
