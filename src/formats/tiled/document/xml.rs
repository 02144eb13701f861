//! Parses XML into a tree, and writes a tree as XML.

use std::fmt::{Display, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::budget::Budget;
use super::element::{Element, MAX_ATTRIBUTES, MAX_NESTING, Place};

const VERSION: XmlVersion = XmlVersion::Implicit1_0;

pub fn parse(text: &str, path: &Path) -> Result<Element> {
    let file: Arc<Path> = path.into();
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let (mut line, mut column, mut counted) = (1, 1, 0);
    let mut budget = Budget::default();
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        for character in text.get(counted..position).unwrap_or_default().chars() {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        counted = position;
        let place = Place::Line(file.clone(), line, column);
        let malformed = |cause: &dyn Display| {
            anyhow!("{place}: this is not valid XML ({cause}); correct it or save it again")
        };
        let over_limit = |cause| anyhow!("{place}: {cause}");
        let content = match reader.read_event().map_err(|cause| malformed(&cause))? {
            Event::Start(_) if open.len() == MAX_NESTING => {
                bail!("{place}: elements nest more than {MAX_NESTING} deep; use fewer groups")
            }
            Event::Start(tag) => {
                let element = start(&tag).map_err(|cause| malformed(&cause))?;
                if !open.last().is_some_and(|parent| is_cell(&element, parent)) {
                    budget.spend_tag(&element).map_err(over_limit)?;
                }
                open.push(Element { place, ..element });
                continue;
            }
            Event::End(_) => {
                let mut element = open.pop().ok_or_else(|| malformed(&"a stray end tag"))?;
                if !element.children.is_empty() {
                    element.text = String::new();
                }
                match open.last_mut() {
                    // Cells are stored as CSV text: an element for each would take a hundred times the memory.
                    Some(parent) if is_cell(&element, parent) => {
                        write!(parent.text, "{},", element.number_or("gid", 0_u32)?)?;
                    }
                    Some(parent) => parent.children.push(element),
                    None => return Ok(element),
                }
                continue;
            }
            Event::Text(content) => content.xml_content(VERSION),
            Event::CData(content) => content.xml_content(VERSION),
            Event::GeneralRef(name) => {
                escape::unescape(&format!("&{};", name.xml_content(VERSION)))
                    .map_err(|cause| malformed(&cause))?
                    .into_owned()
                    .into()
            }
            Event::Eof => match open.last() {
                Some(element) => Err(malformed(&format!("it ends inside <{}>", element.name)))?,
                None => Err(malformed(&"it holds neither XML nor JSON"))?,
            },
            _ => continue,
        };
        if let Some(element) = open.last_mut().filter(|element| element.children.is_empty()) {
            if !holds_cells(element) && !content.trim().is_empty() {
                budget.spend(content.len()).map_err(over_limit)?;
            }
            element.text.push_str(&content);
        }
    }
}

fn holds_cells(element: &Element) -> bool {
    matches!(element.name.as_str(), "data" | "chunk")
}

fn is_cell(element: &Element, parent: &Element) -> bool {
    element.name == "tile" && holds_cells(parent)
}

fn start(tag: &BytesStart) -> Result<Element> {
    let mut element = Element::new(checked_name(tag.name().as_ref())?);
    for attribute in tag.attributes() {
        if element.attributes.len() == MAX_ATTRIBUTES {
            bail!("more than {MAX_ATTRIBUTES} attributes");
        }
        let attribute = attribute?;
        let key = checked_name(attribute.key.as_ref())?.to_owned();
        let value = attribute.normalized_value(VERSION)?;
        element.attributes.push((key, value.into_owned()));
    }
    element.attributes.shrink_to_fit();
    Ok(element)
}

fn checked_name(name: &str) -> Result<&str> {
    if is_name(name) { Ok(name) } else { bail!("{name:?} is not a name") }
}

/// Whether this may be written as the name of an element or attribute.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:".contains(c))
}

pub fn write(root: &Element) -> String {
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    write_element(root, 0, &mut out);
    out
}

fn write_element(element: &Element, depth: usize, out: &mut String) {
    let (indent, name) = (" ".repeat(depth), &element.name);
    out.push_str(&format!("{indent}<{name}"));
    for (key, value) in &element.attributes {
        out.push_str(&format!(" {key}=\""));
        write_escaped(value, "&#10;", out);
        out.push('"');
    }
    if !element.children.is_empty() {
        out.push_str(">\n");
        for child in &element.children {
            write_element(child, depth + 1, out);
        }
        out.push_str(&format!("{indent}</{name}>\n"));
    } else if element.text.is_empty() {
        out.push_str("/>\n");
    } else {
        out.push('>');
        write_escaped(&element.text, "\n", out);
        out.push_str(&format!("</{name}>\n"));
    }
}

/// White space is escaped too, since readers turn it into spaces in an attribute.
fn write_escaped(text: &str, newline: &str, out: &mut String) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\n' => out.push_str(newline),
            '\r' => out.push_str("&#13;"),
            '\t' => out.push_str("&#9;"),
            // XML has no spelling for these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(character),
        }
    }
}
