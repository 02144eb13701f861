//! Draws a filled graph: a polygon for each outline, and otherwise a disc with its edges.

use std::io::Write;

use anyhow::{Result, bail};

use super::{Figure, GraphFile, Point};
use crate::formats::values::Color;

/// The picture's longer side is this many pixels for each node along it, within these bounds.
const NODE_PIXELS: f64 = 40.0;
const SIDES: [f64; 2] = [240.0, 960.0];
/// The drawing's own units along its longer side. Coordinates are whole numbers of them.
const UNITS: f64 = 100_000.0;
const INK: &str = "#20222c";

/// How one value is shown.
pub struct Paint {
    pub name: String,
    pub color: Color,
    pub label: Option<char>,
}

/// Fails unless every node can be drawn.
pub fn check(file: &GraphFile) -> Result<()> {
    match file.figures.iter().position(|figure| figure.points().next().is_none()) {
        Some(node) => bail!(
            "node \"{}\" of {} has no \"position\" or \"outline\" to draw; add one, or write .json",
            file.ids[node],
            file.path.display()
        ),
        None => Ok(()),
    }
}

pub fn write(file: &GraphFile, values: &[u32], paints: &[Paint], out: &mut Vec<u8>) -> Result<()> {
    let [low, high] = bounds(file.figures.iter().flat_map(Figure::points));
    let unit = ((high[0] - low[0]).max(high[1] - low[1]) / UNITS).max(f64::MIN_POSITIVE);
    let place = |point: Point| [0, 1].map(|axis| ((point[axis] - low[axis]) / unit).round());
    let centres: Vec<Point> = file.figures.iter().map(|figure| place(centre(figure))).collect();
    let is_disc = |node: u32| file.figures[node as usize].outline.is_empty();
    let lines = file.graph.edges.iter().filter(|edge| edge.ends.into_iter().any(is_disc));
    let lines: Vec<[Point; 2]> =
        lines.map(|edge| edge.ends.map(|node| centres[node as usize])).collect();
    let spacing = spacing(&lines, centres.len());
    let (radius, stroke) = ((0.35 * spacing).ceil(), (spacing / 30.0).ceil());

    let margin = stroke + if (0..centres.len() as u32).any(is_disc) { radius } else { 0.0 };
    let [width, height] = place(high).map(|side| side + 2.0 * margin);
    let zoom =
        (NODE_PIXELS * (centres.len() as f64).sqrt()).clamp(SIDES[0], SIDES[1]) / width.max(height);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="-{margin} -{margin} {width} {height}" stroke-width="{stroke}" stroke-linejoin="round" font-family="sans-serif" text-anchor="middle">"#,
        (width * zoom).ceil(),
        (height * zoom).ceil(),
    )?;
    for [[x1, y1], [x2, y2]] in lines {
        writeln!(out, r##"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="#8a8e9c"/>"##)?;
    }
    let mut labels = Vec::new();
    for (node, (figure, &value)) in file.figures.iter().zip(values).enumerate() {
        let (Paint { name, color, label }, [x, y]) = (&paints[value as usize], centres[node]);
        let outline = || figure.outline.iter().map(|&point| place(point));
        let (tag, size) = if figure.outline.is_empty() {
            write!(out, r#"<circle cx="{x}" cy="{y}" r="{radius}""#)?;
            ("circle", 2.0 * radius)
        } else {
            let points: Vec<String> = outline().map(|[x, y]| format!("{x},{y}")).collect();
            write!(out, r#"<polygon points="{}""#, points.join(" "))?;
            let [low, high] = bounds(outline());
            ("polygon", (high[0] - low[0]).min(high[1] - low[1]))
        };
        let [red, green, blue, alpha] = color.rgba8();
        write!(out, r#" fill="{}""#, Color::from_rgba8([red, green, blue, u8::MAX]))?;
        if alpha < u8::MAX {
            write!(out, r#" fill-opacity="{:.3}""#, f64::from(alpha) / 255.0)?;
        }
        let title = text(&format!("{}: {name}", file.ids[node]));
        writeln!(out, r#" stroke="{INK}" stroke-opacity="0.3"><title>{title}</title></{tag}>"#)?;
        if let Some(label) = label {
            let is_dark =
                alpha > 127 && 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) < 1280;
            let (size, ink) = ((0.6 * size).ceil(), if is_dark { "#ffffff" } else { INK });
            let (y, label) = (y + (0.35 * size).round(), text(&label.to_string()));
            writeln!(
                labels,
                r#"<text x="{x}" y="{y}" font-size="{size}" fill="{ink}">{label}</text>"#
            )?;
        }
    }
    out.append(&mut labels);
    Ok(writeln!(out, "</svg>")?)
}

fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], point| {
        [
            [0, 1].map(|axis| low[axis].min(point[axis])),
            [0, 1].map(|axis| high[axis].max(point[axis])),
        ]
    })
}

fn centre(figure: &Figure) -> Point {
    let mean = |axis: usize| {
        figure.outline.iter().map(|point| point[axis]).sum::<f64>() / figure.outline.len() as f64
    };
    figure.position.unwrap_or_else(|| [0, 1].map(mean))
}

/// About how far apart nodes are: as on a square grid, or as the shorter edges are long.
fn spacing(lines: &[[Point; 2]], nodes: usize) -> f64 {
    let length = |[a, b]: &[Point; 2]| {
        ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
    };
    let mut lengths: Vec<f64> = lines.iter().map(length).filter(|&length| length > 0.0).collect();
    lengths.sort_unstable_by(f64::total_cmp);
    let even = UNITS / (nodes as f64).sqrt().max(3.0);
    lengths.get(lengths.len() / 8).map_or(even, |short| short.min(even))
}

/// Text that stays text. XML has no way to hold control characters.
fn text(plain: &str) -> String {
    let is_barred =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(plain.replace(is_barred, "\u{fffd}")).into_owned()
}
