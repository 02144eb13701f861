//! Turns the steering keys into constraints.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::diagnostic::Diagnostic;
use super::input::guides::Guides;
use super::input::source::Source;
use super::naming;
use super::settings::SteeringSettings;
use super::terms::Terms;
use super::values::{self, flag};
use crate::formats::Format;
use crate::formats::values::Legend;
use crate::geometry::Tessellation;
use crate::grid::{Grid, Position, Size};
use crate::options::{Constraint, Edge};
use crate::tileset::TileSet;

/// A mask or a layout is held cell by cell at the output's size: 16384 squared.
const MAX_GUIDED_CELLS: usize = 1 << 28;

/// Constraints, and beside each the flags that asked for it.
#[derive(Default)]
pub struct Constraints {
    pub list: Vec<Constraint>,
    /// As the user would type them.
    pub labels: Vec<String>,
    /// The same without file names, for the record that an output keeps.
    pub recorded: Vec<String>,
    pub warnings: Vec<String>,
}

impl Constraints {
    /// The constraints on an output of `size`.
    pub fn new(
        steering: &SteeringSettings,
        guides: Guides,
        source: &Source,
        size: Size,
        terms: &Terms,
    ) -> Result<Self> {
        ensure!(
            (steering.mask.is_none() && steering.layout.is_none())
                || size.cells() <= MAX_GUIDED_CELLS,
            "{size} is over the limit of {MAX_GUIDED_CELLS} cells for an output with a mask or layout; lower --size"
        );
        let mut constraints = Self { warnings: guides.warnings, ..Self::default() };
        constraints.add_groups(steering, source.codec())?;
        constraints.add_edges(steering, source.codec(), terms)?;
        match steering.is_in_world {
            true => constraints.add_world_pins(steering, source)?,
            false => constraints.add_pins(steering, source, size)?,
        }
        if let (Some(path), Some(template)) = (&steering.template, guides.template) {
            check_template_place(steering, source.codec().tessellation())?;
            constraints.add_template(steering, path, template, size)?;
        }
        if let (Some(path), Some(inside)) = (&steering.mask, guides.mask) {
            constraints.add_mask(path, inside, guides.outside, size)?;
        }
        if let (Some(path), Some(layout)) = (&steering.layout, guides.layout) {
            constraints.add_layout(steering, path, &layout, source.codec(), size)?;
        }
        constraints.add_totals(steering, source.codec())?;
        Ok(constraints)
    }

    /// Keeps values that the rules give no chance to the places where a flag asks for them.
    pub fn hold_back(&mut self, values: Vec<u32>) {
        if !values.is_empty() {
            self.labels.push("the tiles of probability 0".into());
            (self.list).push(Constraint::Weight { values, factor: 0.0 });
        }
    }

    fn add(&mut self, label: String, constraint: Constraint) {
        self.add_as(label.clone(), label, constraint);
    }

    fn add_as(&mut self, label: String, recorded: String, constraint: Constraint) {
        self.labels.push(label);
        self.recorded.push(recorded);
        self.list.push(constraint);
    }

    /// Groups constrain nothing, but their members must exist.
    fn add_groups(&mut self, steering: &SteeringSettings, legend: &dyn Legend) -> Result<()> {
        let names: BTreeSet<&str> = steering.group.iter().map(|entry| &*entry.value.0).collect();
        for name in names {
            let members = naming::values(legend, steering, name)?;
            if legend.parse(name).is_ok_and(|own| own.iter().any(|value| !members.contains(value)))
            {
                self.warnings.push(format!(
                    "{name} now means the group, and no longer the value of that name; give the group another name"
                ));
            }
        }
        self.recorded.extend(steering.group.iter().map(|entry| flag("group", &entry.text)));
        Ok(())
    }

    fn add_edges(
        &mut self,
        steering: &SteeringSettings,
        legend: &dyn Legend,
        terms: &Terms,
    ) -> Result<()> {
        for edge in steering.anchored_edges() {
            let anchor = Constraint::Anchor(edge);
            match edge {
                Edge::Bottom if steering.ground => {
                    self.add_as(terms.ground.into(), "--ground".into(), anchor)
                }
                _ => self.add(flag("anchor", values::name_of(&values::EDGES, edge)), anchor),
            }
        }
        if !steering.border.is_empty() {
            let (label, values) = joined("border", &steering.border, legend, steering)?;
            self.add(label, Constraint::Border(values));
        }
        Ok(())
    }

    fn add_pins(&mut self, steering: &SteeringSettings, source: &Source, size: Size) -> Result<()> {
        let (legend, set) = (source.codec(), source.tile_set());
        for pin in &steering.pin {
            let label = flag("pin", &pin.text);
            let mut at = match source.graph() {
                Some(graph) => {
                    Position::new(graph.node(&pin.value.place).context(label.clone())?, 0)
                }
                None => pin.cell()?,
            };
            let values =
                naming::values(legend, steering, &pin.value.name).context(label.clone())?;
            if !pin.value.has_level && source.graph().is_none() {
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

    fn add_world_pins(&mut self, steering: &SteeringSettings, source: &Source) -> Result<()> {
        for pin in &steering.pin {
            let (label, (at, level)) = (flag("pin", &pin.text), pin.world_cell()?);
            let values =
                naming::values(source.codec(), steering, &pin.value.name).context(label.clone())?;
            let lowest = || source.tile_set().and_then(|set| lowest_level(set, &values));
            let level = level.or_else(lowest).unwrap_or(0);
            self.add(label, Constraint::WorldPin { at, level, values });
        }
        Ok(())
    }

    fn add_template(
        &mut self,
        steering: &SteeringSettings,
        path: &Path,
        cells: Grid<Option<u32>>,
        size: Size,
    ) -> Result<()> {
        let label = flag("template", &path.to_string_lossy());
        let (corner, drawn) = (steering.template_at.unwrap_or_default(), cells.size());
        ensure!(
            size.holds(corner, drawn),
            "{label} is {drawn}, which does not fit the {size} output at {corner}; raise --size or leave it out"
        );
        if drawn == size && !cells.cells().contains(&None) {
            self.warnings.push(format!(
                "{label} has no free cell, so there is nothing to fill; erase a part, name the marker with --free, or raise --size"
            ));
        }
        let mut recorded = format!("--template FILE --template-at {corner}");
        recorded.extend(steering.free.iter().map(|free| format!(" {}", flag("free", free))));
        self.add_as(label, recorded, Constraint::TemplateAt { origin: corner, cells });
        Ok(())
    }

    fn add_mask(
        &mut self,
        path: &Path,
        inside: Grid<bool>,
        outside: u32,
        size: Size,
    ) -> Result<()> {
        let label = flag("mask", &path.to_string_lossy());
        let inside = fitted(&label, path, inside, false, size)?;
        if !inside.cells().contains(&false) {
            self.warnings.push(format!(
                "{label} has no transparent, black or blank cell, so it masks nothing; erase the outside"
            ));
        }
        self.add_as(label, "--mask FILE".into(), Constraint::Mask { inside, outside });
        Ok(())
    }

    fn add_layout(
        &mut self,
        steering: &SteeringSettings,
        path: &Path,
        layout: &Grid<char>,
        legend: &dyn Legend,
        size: Size,
    ) -> Result<()> {
        let file = flag("layout", &path.to_string_lossy());
        let layout = fitted(&file, path, layout.clone(), ' ', size)?;
        let mut marks: Vec<char> = steering.allow.iter().map(|allow| allow.value.0).collect();
        marks.sort_unstable();
        marks.dedup();
        for mark in marks {
            let (mut labels, mut values) = (Vec::new(), Vec::new());
            for allow in steering.allow.iter().filter(|allow| allow.value.0 == mark) {
                let label = flag("allow", &allow.text);
                values.extend(
                    naming::values(legend, steering, &allow.value.1).context(label.clone())?,
                );
                labels.push(label);
            }
            let allows = labels.join(" ");
            let cells = layout.map(|&cell| cell == mark);
            if !cells.cells().contains(&true) {
                (self.warnings).push(format!("{allows} does nothing: {file} has no '{mark}'"));
            }
            self.add_as(
                format!("{file} {allows}"),
                format!("--layout FILE {allows}"),
                Constraint::Allow { cells, values: distinct(values) },
            );
        }
        Ok(())
    }

    /// The constraints that concern the whole output rather than single cells.
    fn add_totals(&mut self, steering: &SteeringSettings, legend: &dyn Legend) -> Result<()> {
        for weight in &steering.weight {
            let (label, (value, factor)) = (flag("weight", &weight.text), weight.value.clone());
            let values = naming::values(legend, steering, &value).context(label.clone())?;
            self.add(label, Constraint::Weight { values, factor });
        }
        let (label, walkable) = joined("connect", &steering.connect, legend, steering)?;
        if !steering.connect.is_empty() {
            self.add(label, Constraint::Connect(walkable.clone()));
        }
        for count in &steering.count {
            let (label, (value, min, max)) = (flag("count", &count.text), count.value.clone());
            let values = naming::values(legend, steering, &value).context(label.clone())?;
            self.add(label, Constraint::Count { values, min, max });
        }
        let values_of = |name: &str| naming::values(legend, steering, name);
        for (label, goal) in steering.levels.constraints(&walkable, values_of)? {
            if matches!(&goal, Constraint::Gate { door, .. } if !door.iter().any(|value| walkable.contains(value)))
            {
                self.warnings.push(format!(
                    "the door of {label} is not among the --connect values, so no floor can lie behind it; add it to them"
                ));
            }
            self.add(label, goal);
        }
        for repeats in &steering.max_repeats {
            let (Size { width, height, .. }, limit) = repeats.value;
            let label = flag("max-repeats", &repeats.text);
            self.add(label, Constraint::MaxRepeats { width, height, limit });
        }
        Ok(())
    }
}

/// A template that moves by an odd number of shifted lines comes apart.
fn check_template_place(steering: &SteeringSettings, tessellation: Tessellation) -> Result<()> {
    let at = steering.template_at.unwrap_or_default();
    ensure!(
        tessellation.counted_from([at.x as i64, at.y as i64]) == tessellation,
        Diagnostic::usage(format!(
            "--template-at {at} would shear the template, as the cells are {tessellation}; move it by an even number of those"
        ))
    );
    Ok(())
}

/// The lowest level on which one of the values may stand.
fn lowest_level(set: &TileSet, values: &[u32]) -> Option<usize> {
    let known = values.iter().filter(|&&value| (value as usize) < set.variant_count());
    known.filter_map(|&value| set.levels(value).unwrap_or(&[0]).first().copied()).min()
}

/// Checks a guide's size. A text guide may fall short, because blanks at its ends are easily lost.
fn fitted<T: Copy>(
    label: &str,
    path: &Path,
    guide: Grid<T>,
    blank: T,
    size: Size,
) -> Result<Grid<T>> {
    let drawn = guide.size();
    let is_text = matches!(Format::of(path), None | Some(Format::Txt));
    let fits = |drawn: usize, wanted: usize| drawn == wanted || (is_text && drawn < wanted);
    ensure!(
        fits(drawn.width, size.width)
            && fits(drawn.height, size.height)
            && [1, size.depth].contains(&drawn.depth),
        "{label} is {drawn}, but the output is {size}; make them equal, or leave out --size"
    );
    let padded = Size::layered(size.width, size.height, drawn.depth);
    Ok(Grid::from_fn(padded, |at| if drawn.contains(at) { guide[at] } else { blank }))
}

/// The label and the values of a flag whose repeats add up to one constraint.
fn joined(
    name: &str,
    texts: &[String],
    legend: &dyn Legend,
    steering: &SteeringSettings,
) -> Result<(String, Vec<u32>)> {
    let mut values = Vec::new();
    for text in texts {
        values.extend(naming::values(legend, steering, text).with_context(|| flag(name, text))?);
    }
    let labels: Vec<String> = texts.iter().map(|text| flag(name, text)).collect();
    Ok((labels.join(" "), distinct(values)))
}

fn distinct(mut values: Vec<u32>) -> Vec<u32> {
    values.sort_unstable();
    values.dedup();
    values
}
