//! What a graph's nodes hold, as `{ "nodes": { "a": "red" } }`.

use std::fmt;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{GraphFile, name};
use crate::formats::syntax::{Document, Syntax};
use crate::formats::values::Legend;
use crate::formats::{Assets, text_file};

const FORM: &str = "{ \"nodes\": { NODE: VALUE, ... } }";

#[derive(Deserialize)]
#[serde(expecting = "an object with \"nodes\"")]
struct Filling<'a> {
    #[serde(borrow)]
    nodes: &'a RawValue,
}

/// Each node's value. One that is left out, or null, gets the value of the empty name.
pub fn read(
    assets: &Assets,
    path: &Path,
    file: &GraphFile,
    mut value_of: impl FnMut(&str) -> Result<u32>,
) -> Result<Vec<u32>> {
    let text = text_file::read_map(assets, path)?;
    let filling: Filling = Document { path, text: &text, syntax: Syntax::Json }.parse_json()?;
    let (blank, mut values) = (value_of("")?, vec![None; file.ids.len()]);
    let take = |id: &str, value: &RawValue| {
        let slot = &mut values[file.node(id)?];
        ensure!(slot.is_none(), "node \"{id}\" is given twice; keep one");
        let value = if value.get() == "null" {
            Ok(blank)
        } else {
            name(value).and_then(|name| value_of(&name))
        };
        *slot = Some(value.with_context(|| format!("node \"{id}\""))?);
        Ok(())
    };
    let walked =
        serde_json::Deserializer::from_str(filling.nodes.get()).deserialize_map(Entries(take));
    let walked = walked.ok().with_context(|| format!("\"nodes\" gives no values; write {FORM}"));
    walked.and_then(|outcome| outcome).with_context(|| path.display().to_string())?;
    Ok(values.into_iter().map(|value| value.unwrap_or(blank)).collect())
}

struct Entries<F>(F);

impl<'a, F: FnMut(&str, &RawValue) -> Result<()>> Visitor<'a> for Entries<F> {
    type Value = Result<()>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(FORM)
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
        // The parser insists on reaching the end.
        let mut outcome = Ok(());
        while let Some((id, value)) = entries.next_entry::<String, &RawValue>()? {
            outcome = outcome.and_then(|()| (self.0)(&id, value));
        }
        Ok(outcome)
    }
}

/// One node a line, in the graph's order.
pub fn write(
    file: &GraphFile,
    values: &[u32],
    legend: &dyn Legend,
    out: &mut Vec<u8>,
) -> Result<()> {
    let names: Vec<String> =
        (0..legend.len() as u32).map(|value| Value::from(legend.name(value)).to_string()).collect();
    write!(out, "{{\n  \"nodes\": {{")?;
    for (node, (id, &value)) in file.ids.iter().zip(values).enumerate() {
        out.extend(if node == 0 { &b"\n    "[..] } else { b",\n    " });
        serde_json::to_writer(&mut *out, id)?;
        write!(out, ": {}", names[value as usize])?;
    }
    Ok(writeln!(out, "\n  }}\n}}")?)
}
