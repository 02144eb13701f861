//! Turns the steering flags into constraints.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::flags::{SteeringFlags, values};
use super::naming;
use super::plans::Plans;
use crate::formats::Format;
use crate::formats::codec::Codec;
use crate::formats::legend::Legend;
use crate::{Constraint, Edge, Grid, Position, Size, TileSet};

/// Plans are held cell by cell at the output's size: 16384 squared.
const MAX_PLANNED_CELLS: usize = 1 << 28;

/// Constraints, and beside each the flags that asked for it.
#[derive(Default)]
pub struct Steering {
    pub constraints: Vec<Constraint>,
    /// As the user would type them.
    pub labels: Vec<String>,
    /// The same without file names, for the record that a PNG keeps.
    pub settings: Vec<String>,
    pub warnings: Vec<String>,
}

impl Steering {
    /// The constraints on an output of `size`.
    pub fn new(
        flags: &SteeringFlags,
        plans: Plans,
        legend: &mut dyn Codec,
        set: Option<&TileSet>,
        size: Size,
    ) -> Result<Self> {
        ensure!(
            flags.files().next().is_none() || size.cells() <= MAX_PLANNED_CELLS,
            "{size} is over the limit of {MAX_PLANNED_CELLS} cells for an output with a template, mask or layout; lower --size"
        );
        let mut steering = Self::default();
        steering.add_edges(flags, legend)?;
        steering.add_pins(flags, legend, set, size)?;
        if let (Some(path), Some(template)) = (&flags.template, plans.template) {
            steering.add_template(flags, path, &template, size)?;
        }
        if let (Some(path), Some(inside)) = (&flags.mask, plans.mask) {
            steering.add_mask(path, inside, legend, size)?;
        }
        if let (Some(path), Some(layout)) = (&flags.layout, plans.layout) {
            steering.add_layout(flags, path, &layout, legend, size)?;
        }
        steering.add_totals(flags, legend)?;
        Ok(steering)
    }

    /// Keeps values that the rules give no chance to the places where a flag asks for them.
    pub fn hold_back(&mut self, values: Vec<u32>) {
        if !values.is_empty() {
            self.labels.push("the tiles of probability 0".into());
            (self.constraints).push(Constraint::Weight { values, factor: 0.0 });
        }
    }

    fn add(&mut self, label: String, constraint: Constraint) {
        self.add_from_file(label.clone(), label, constraint);
    }

    fn add_from_file(&mut self, label: String, setting: String, constraint: Constraint) {
        self.labels.push(label);
        self.settings.push(setting);
        self.constraints.push(constraint);
    }

    fn add_edges(&mut self, flags: &SteeringFlags, legend: &dyn Legend) -> Result<()> {
        for edge in flags.anchored_edges() {
            let label = match edge {
                Edge::Bottom if flags.ground => "--ground".to_owned(),
                _ => flag("anchor", values::name_of(&values::EDGES, edge)),
            };
            self.add(label, Constraint::Anchor(edge));
        }
        if !flags.border.is_empty() {
            let (label, values) = joined("border", &flags.border, legend)?;
            self.add(label, Constraint::Border(values));
        }
        Ok(())
    }

    fn add_pins(
        &mut self,
        flags: &SteeringFlags,
        legend: &dyn Legend,
        set: Option<&TileSet>,
        size: Size,
    ) -> Result<()> {
        for pin in &flags.pin {
            let (label, mut at) = (flag("pin", &pin.text), pin.value.at);
            let values = naming::values(legend, &pin.value.name).context(label.clone())?;
            if !pin.value.has_level {
                at.z = set.and_then(|set| lowest_level(set, &values)).unwrap_or(0);
            }
            ensure!(
                size.contains(at),
                "{label} is outside the {size} output; count from 0,0 at the top left, or raise --size"
            );
            self.add(label, Constraint::Pin { at, values });
        }
        Ok(())
    }

    fn add_template(
        &mut self,
        flags: &SteeringFlags,
        path: &Path,
        template: &Grid<Option<u32>>,
        size: Size,
    ) -> Result<()> {
        let label = flag("template", &path.to_string_lossy());
        let (corner, drawn) = (flags.template_at.unwrap_or_default(), template.size());
        let last = Position {
            x: corner.x.saturating_add(drawn.width - 1),
            y: corner.y.saturating_add(drawn.height - 1),
            z: corner.z.saturating_add(drawn.depth - 1),
        };
        ensure!(
            size.contains(last),
            "{label} is {drawn}, which does not fit the {size} output at {corner}; raise --size or leave it out"
        );
        let placed = Grid::from_fn(size, |at| {
            let within = Position {
                x: at.x.checked_sub(corner.x)?,
                y: at.y.checked_sub(corner.y)?,
                z: at.z.checked_sub(corner.z)?,
            };
            drawn.contains(within).then(|| template[within])?
        });
        if !placed.cells().contains(&None) {
            self.warnings.push(format!(
                "{label} has no free cell, so there is nothing to fill; erase a part, name the marker with --free, or raise --size"
            ));
        }
        let mut setting = format!("--template FILE --template-at {corner}");
        setting.extend(flags.free.iter().map(|free| format!(" {}", flag("free", free))));
        self.add_from_file(label, setting, Constraint::Template(placed));
        Ok(())
    }

    fn add_mask(
        &mut self,
        path: &Path,
        inside: Grid<bool>,
        legend: &mut dyn Codec,
        size: Size,
    ) -> Result<()> {
        let label = flag("mask", &path.to_string_lossy());
        let inside = fitted(&label, path, inside, false, size)?;
        if !inside.cells().contains(&false) {
            self.warnings.push(format!(
                "{label} has no transparent or blank cell, so it masks nothing; erase the outside"
            ));
        }
        let outside = legend.blank();
        self.add_from_file(label, "--mask FILE".into(), Constraint::Mask { inside, outside });
        Ok(())
    }

    fn add_layout(
        &mut self,
        flags: &SteeringFlags,
        path: &Path,
        layout: &Grid<char>,
        legend: &dyn Legend,
        size: Size,
    ) -> Result<()> {
        let file = flag("layout", &path.to_string_lossy());
        let layout = fitted(&file, path, layout.clone(), ' ', size)?;
        let mut marks: Vec<char> = flags.allow.iter().map(|allow| allow.value.0).collect();
        marks.sort_unstable();
        marks.dedup();
        for mark in marks {
            let (mut labels, mut values) = (Vec::new(), Vec::new());
            for allow in flags.allow.iter().filter(|allow| allow.value.0 == mark) {
                let label = flag("allow", &allow.text);
                values.extend(naming::values(legend, &allow.value.1).context(label.clone())?);
                labels.push(label);
            }
            let allows = labels.join(" ");
            let cells = layout.map(|&cell| cell == mark);
            if !cells.cells().contains(&true) {
                (self.warnings).push(format!("{allows} does nothing: {file} has no '{mark}'"));
            }
            self.add_from_file(
                format!("{file} {allows}"),
                format!("--layout FILE {allows}"),
                Constraint::Allow { cells, values: distinct(values) },
            );
        }
        Ok(())
    }

    /// The constraints that concern the whole output rather than single cells.
    fn add_totals(&mut self, flags: &SteeringFlags, legend: &dyn Legend) -> Result<()> {
        for weight in &flags.weight {
            let (label, (value, factor)) = (flag("weight", &weight.text), weight.value.clone());
            let values = naming::values(legend, &value).context(label.clone())?;
            self.add(label, Constraint::Weight { values, factor });
        }
        if !flags.connect.is_empty() {
            let (label, values) = joined("connect", &flags.connect, legend)?;
            self.add(label, Constraint::Connect(values));
        }
        for count in &flags.count {
            let (label, (value, min, max)) = (flag("count", &count.text), count.value.clone());
            let values = naming::values(legend, &value).context(label.clone())?;
            self.add(label, Constraint::Count { values, min, max });
        }
        for repeats in &flags.max_repeats {
            let (Size { width, height, .. }, limit) = repeats.value;
            let label = flag("max-repeats", &repeats.text);
            self.add(label, Constraint::MaxRepeats { width, height, limit });
        }
        Ok(())
    }
}

/// The lowest level on which one of the values may stand.
fn lowest_level(set: &TileSet, values: &[u32]) -> Option<usize> {
    let known = values.iter().filter(|&&value| (value as usize) < set.variant_count());
    known.filter_map(|&value| set.levels(value).unwrap_or(&[0]).first().copied()).min()
}

/// Checks a plan's size. A text plan may fall short, because blanks at its ends are easily lost.
fn fitted<T: Copy>(
    label: &str,
    path: &Path,
    plan: Grid<T>,
    blank: T,
    size: Size,
) -> Result<Grid<T>> {
    let drawn = plan.size();
    let is_text = matches!(Format::of(path), None | Some(Format::Txt));
    let fits = |drawn: usize, wanted: usize| drawn == wanted || (is_text && drawn < wanted);
    ensure!(
        fits(drawn.width, size.width)
            && fits(drawn.height, size.height)
            && [1, size.depth].contains(&drawn.depth),
        "{label} is {drawn}, but the output is {size}; make them equal, or leave out --size"
    );
    let padded = Size::layered(size.width, size.height, drawn.depth);
    Ok(Grid::from_fn(padded, |at| if drawn.contains(at) { plan[at] } else { blank }))
}

/// The label and the values of a flag whose repeats add up to one constraint.
fn joined(name: &str, texts: &[String], legend: &dyn Legend) -> Result<(String, Vec<u32>)> {
    let mut values = Vec::new();
    for text in texts {
        values.extend(naming::values(legend, text).with_context(|| flag(name, text))?);
    }
    let labels: Vec<String> = texts.iter().map(|text| flag(name, text)).collect();
    Ok((labels.join(" "), distinct(values)))
}

fn distinct(mut values: Vec<u32>) -> Vec<u32> {
    values.sort_unstable();
    values.dedup();
    values
}

/// A flag with its value, quoted as a shell needs it.
pub fn flag(name: &str, value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || ",.=/_-:".contains(c);
    if !value.is_empty() && value.chars().all(is_plain) {
        format!("--{name} {value}")
    } else {
        format!("--{name} '{}'", value.replace('\'', r"'\''"))
    }
}
