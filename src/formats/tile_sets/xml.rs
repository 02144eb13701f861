//! Reads the original program's XML files, with errors that give the place and the likely typo.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};
use roxmltree::{Document, Node};

use crate::tileset::typo_or_choices;

pub fn parse<'text>(path: &Path, text: &'text str) -> Result<Document<'text>> {
    Document::parse(text)
        .with_context(|| format!("{} is not valid XML; mend it there", path.display()))
}

/// An element, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    path: &'a Path,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    /// The document's root, which must be a `<tag>`.
    pub fn root(path: &'a Path, document: &'a Document<'a>, tag: &str) -> Result<Self> {
        let root = Self { path, node: document.root_element() };
        if root.tag() != tag {
            return Err(
                root.error(format!("the root element is <{}>, but must be <{tag}>", root.tag()))
            );
        }
        Ok(root)
    }

    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn error(self, problem: impl std::fmt::Display) -> Error {
        let at = self.node.document().text_pos_at(self.node.range().start);
        anyhow!("{}:{at}: {problem}", self.path.display())
    }

    /// The child elements, each of which must have one of these tags.
    pub fn children(self, tags: &[&str]) -> Result<Vec<Self>> {
        let children = self.node.children().filter(Node::is_element);
        let known = |child: Self| child.expect_among("element", child.tag(), tags).map(|()| child);
        children.map(|node| known(Self { node, ..self })).collect()
    }

    /// Refuses any attribute but these.
    pub fn allow(self, names: &[&str]) -> Result<()> {
        let mut own = self.node.attributes().filter(|attribute| attribute.namespace().is_none());
        own.try_for_each(|attribute| self.expect_among("attribute", attribute.name(), names))
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    pub fn required(self, name: &str) -> Result<&'a str> {
        self.text(name)
            .ok_or_else(|| self.error(format!("<{}> needs the attribute {name}", self.tag())))
    }

    /// An attribute's value, if it is there. `expected` words the error.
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
