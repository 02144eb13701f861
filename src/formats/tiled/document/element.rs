//! The tree that a Tiled file is read into, whichever its syntax.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};

use crate::formats::layered::LayerPath;

/// The deepest nesting of elements, which keeps recursion from overflowing the stack.
pub const MAX_NESTING: usize = 60;
/// Keeps the search for an attribute short. Tiled writes fewer than twenty.
pub const MAX_ATTRIBUTES: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    pub place: Place,
    /// Marks a layer that is learned. It is never written.
    pub path: Option<LayerPath>,
}

/// Where an element was read.
#[derive(Clone, Debug, Default)]
pub enum Place {
    #[default]
    Generated,
    /// A line and a column of an XML file.
    Line(Arc<Path>, usize, usize),
    /// A path into a JSON document, such as `layers[1].data`.
    Member(Arc<Path>, String),
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Generated => write!(f, "the generated map"),
            Self::Line(file, line, _) => write!(f, "{}, line {line}", file.display()),
            Self::Member(file, member) if member.is_empty() => write!(f, "{}", file.display()),
            Self::Member(file, member) => write!(f, "{}, at {member}", file.display()),
        }
    }
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        match self.attributes.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.set(key, value);
        self
    }

    pub fn with_child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub fn remove(&mut self, key: &str) {
        self.attributes.retain(|(name, _)| name != key);
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The `name` attribute, which is optional everywhere.
    pub fn label(&self) -> &str {
        self.get("name").unwrap_or_default()
    }

    /// A copy with the attributes and custom properties, and nothing else inside.
    pub fn without_contents(&self) -> Self {
        Self {
            name: self.name.clone(),
            attributes: self.attributes.clone(),
            children: self.all("properties").cloned().collect(),
            text: String::new(),
            place: self.place.clone(),
            path: self.path.clone(),
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.place)
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Result<T> {
        let name = &self.name;
        let text = self.get(key).ok_or_else(|| {
            self.error(format!(
                "the {name} has no {key}; add it, or save the file again from Tiled"
            ))
        })?;
        text.trim().parse().map_err(|_| {
            self.error(format!("{text:?} cannot be the {key} of a {name}; correct the number"))
        })
    }

    pub fn number_or<T: FromStr>(&self, key: &str, default: T) -> Result<T> {
        self.get(key).map_or(Ok(default), |_| self.number(key))
    }

    /// A number from 1 to `max`.
    pub fn extent(&self, key: &str, max: u32) -> Result<u32> {
        let extent: u64 = self.number(key)?;
        if extent == 0 || extent > max.into() {
            return Err(self.error(format!(
                "the {} has a {key} of {extent}; it must be from 1 to {max}",
                self.name
            )));
        }
        Ok(extent as u32)
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        self.get(key).map_or(default, is_true)
    }

    /// An attribute of the form `#rrggbb` or `#aarrggbb`, as red, green, blue and alpha.
    pub fn color(&self, key: &str) -> Result<Option<[u8; 4]>> {
        let Some(text) = self.get(key).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let digits = text.trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16).map(u32::to_be_bytes)) {
            (6, Ok([_, red, green, blue])) => Ok(Some([red, green, blue, u8::MAX])),
            (8, Ok([alpha, red, green, blue])) => Ok(Some([red, green, blue, alpha])),
            _ => Err(self.error(format!("{key} is {text:?}; write a colour as #rrggbb"))),
        }
    }
}

pub fn is_true(text: &str) -> bool {
    text == "1" || text.eq_ignore_ascii_case("true")
}
