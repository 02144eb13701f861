//! Reads the original program's XML files, with errors that give the place and the likely typo.

use std::path::Path;

use anyhow::{Error, Result, anyhow};

use crate::formats::tiled::{self, Place};
use crate::formats::{Assets, text_file};
use crate::tileset::typo_or_choices;

/// Reads a file whose root must be a `<tag>`.
pub fn load(assets: &Assets, path: &Path, tag: &str) -> Result<tiled::Element> {
    let root = tiled::xml::parse(&text_file::read(assets, path)?, path)?;
    if root.name != tag {
        let problem = format!("the root element is <{}>, but must be <{tag}>", root.name);
        return Err(Element(&root).error(problem));
    }
    Ok(root)
}

/// An element whose children and attributes must all be known.
#[derive(Clone, Copy)]
pub struct Element<'a>(pub &'a tiled::Element);

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        &self.0.name
    }

    pub fn error(self, problem: impl std::fmt::Display) -> Error {
        match &self.0.place {
            Place::Line(file, line, column) => {
                anyhow!("{}:{line}:{column}: {problem}", file.display())
            }
            _ => self.0.error(problem),
        }
    }

    /// The child elements, each of which must have one of these tags.
    pub fn children(self, tags: &[&str]) -> Result<Vec<Self>> {
        let known = |child: Self| child.expect_among("element", child.tag(), tags).map(|()| child);
        self.0.children.iter().map(Self).map(known).collect()
    }

    /// Refuses any attribute but these.
    pub fn allow(self, names: &[&str]) -> Result<()> {
        let keys = self.0.attributes.iter().map(|(key, _)| key);
        let mut own = keys.filter(|key| !key.contains(':') && *key != "xmlns");
        own.try_for_each(|key| self.expect_among("attribute", key, names))
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.0.get(name)
    }

    pub fn required(self, name: &str) -> Result<&'a str> {
        self.text(name)
            .ok_or_else(|| self.error(format!("<{}> needs the attribute {name}", self.tag())))
    }

    /// An attribute's value, if it is there. `expected` describes a valid one in the error.
    pub fn value<T>(
        self,
        name: &str,
        expected: &str,
        convert: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let refuse = |text| self.error(format!("{name} is \"{text}\", but must be {expected}"));
        self.text(name).map(|text| convert(text.trim()).ok_or_else(|| refuse(text))).transpose()
    }

    pub fn flag(self, name: &str) -> Result<Option<bool>> {
        self.value(name, "True or False", |text| text.to_lowercase().parse().ok())
    }

    fn expect_among(self, what: &str, name: &str, known: &[&str]) -> Result<()> {
        if known.contains(&name) {
            return Ok(());
        }
        let hint = typo_or_choices(name, known);
        Err(self.error(format!("unknown {what} \"{name}\"{hint}")))
    }
}
