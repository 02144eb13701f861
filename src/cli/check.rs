//! `wavetile check`: is this output legal, and how close to the sample is it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::explain::position;
use super::flags::{SteeringFlags, values};
use super::plans::Plans;
use super::rules::{RuleFlags, Rules};
use super::samples::format_of;
use super::status::Status;
use super::steering::Steering;
use super::{cleaning, report, twins};
use crate::formats::Assets;
use crate::formats::Format;
use crate::formats::codec::Role;
use crate::formats::legend::Kind;
use crate::{
    Axes, BrokenConstraint, Constraint, Error, Grid, Misfit, Options, Position, Report, Size,
    check_samples, check_tiles,
};

/// Misfits in the text report; `--json` lists more.
const SHOWN: usize = 10;

const EXAMPLES: &str = "\
Give the flags that the output was made with.

Examples:
  wavetile check texture.png --against sample.png --periodic
  wavetile check world.tmx --against level.tmx -n 2
  wavetile check map.csv --against dungeon.json --connect FLOOR --count DOOR=2..4";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The picture or map to check
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The samples, or one tile set
    #[arg(long, value_name = "INPUT", required = true, num_args = 1..)]
    against: Vec<PathBuf>,
    /// The output must wrap seamlessly: x, y, xy or none, and z for levels; bare means xy
    #[arg(long, value_name = "AXES", value_parser = values::axes)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "xy")]
    periodic: Option<Axes>,
    /// The format of OUT, whatever its extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    #[arg(value_parser = crate::cli::flags::values::one_of(&Format::NAMES))]
    format: Option<Format>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    steering: SteeringFlags,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let anchored = arguments.steering.anchored_edges();
    let mut rules = Rules::open(&Assets::disk(), &arguments.against, &arguments.rules, &anchored)?;
    match &mut rules {
        Rules::Tiles(legend) => {
            arguments.steering.free.iter().for_each(|marker| legend.expect_marker(marker));
        }
        Rules::Samples(samples) => {
            for file in arguments.steering.template.iter().chain([&arguments.output]) {
                twins::merge_for(samples, file);
            }
        }
    }
    let origin = rules.origin();
    let output = read_output(arguments, &mut rules)?;
    let plans =
        Plans::read(&Assets::disk(), &arguments.steering, rules.legend_mut(), origin.format())?;
    let (legend, set) = (rules.legend_mut(), origin.tile_set());
    let steering = Steering::new(&arguments.steering, plans, legend, set, output.size())?;
    steering.warnings.iter().for_each(report::warning);

    let mut options = Options::new(output.size());
    options.periodic = arguments.periodic.unwrap_or_default();
    options.constraints = steering.constraints;
    let report = match &rules {
        Rules::Samples(samples) => {
            check_samples(&output, &samples.grids, &samples.learning, &options)
        }
        Rules::Tiles(legend) => check_tiles(&output, &legend.set, &options),
    };
    let labels = &steering.labels;
    let report = report.map_err(|error| match error {
        Error::InvalidConstraint { index, problem } => anyhow!("{}: {problem}", labels[index]),
        other => other.into(),
    })?;
    let verdict = Verdict { rules: &rules, output: &output, options: &options, labels, report };
    if arguments.json {
        report::json(&verdict.to_json())?;
    } else {
        report::print(verdict.to_text(&arguments.output)?.trim_end())?;
    }
    Ok(verdict.status())
}

fn read_output(arguments: &Arguments, rules: &mut Rules) -> Result<Grid> {
    let (path, name) = (&arguments.output, arguments.output.display());
    let format = format_of(&Assets::disk(), path, arguments.format).ok().with_context(|| {
        format!("cannot tell the format of {name}; end its name in .png, .txt, .csv, .json or .tmx, or give --format")
    })?;
    let output = rules.legend_mut().read(&Assets::disk(), path, format, Role::Finished)?;
    ensure!(
        output.size().depth == 1 || matches!(rules, Rules::Tiles(_)),
        "{name} has {} levels, but samples give flat outputs; check it against its tile set",
        output.size().depth
    );
    Ok(output)
}

struct Verdict<'a> {
    rules: &'a Rules,
    output: &'a Grid,
    options: &'a Options,
    labels: &'a [String],
    report: Report,
}

impl Verdict<'_> {
    fn status(&self) -> Status {
        if self.report.is_legal() { Status::Done } else { Status::Violations }
    }

    /// The size of the windows; `None` if the rules are about pairs.
    fn window(&self) -> Option<Size> {
        let Rules::Samples(samples) = self.rules else {
            return None;
        };
        Some(Size::new(samples.learning.width, samples.learning.height))
            .filter(|size| size.cells() > 1)
    }

    fn unit(&self) -> &'static str {
        self.window().map_or("pairs", |_| "windows")
    }

    fn name(&self, at: Position) -> String {
        let (legend, value) = (self.rules.legend(), self.output[at]);
        match legend.kind() {
            Kind::Pixels => legend.name(value),
            _ => format!("\"{}\"", legend.name(value)),
        }
    }

    fn misfit(&self, &Misfit { at, neighbour }: &Misfit) -> String {
        let name = self.name(at);
        match (neighbour, self.window(), self.rules) {
            (Some(next), ..) => {
                format!("{name} at {at} may not touch {} at {next}", self.name(next))
            }
            (_, Some(window), _) => format!("the {window} window at {at} is not in the sample"),
            (_, _, Rules::Samples(_)) => format!("{name} at {at} is not in the sample"),
            (_, _, Rules::Tiles(legend))
                if self.output[at] as usize >= legend.set.variant_count() =>
            {
                format!("{name} at {at} is not in the tile set")
            }
            _ => format!("{name} at {at} may not stand on level {}", at.z),
        }
    }

    fn breach(&self, &BrokenConstraint { index, at, found }: &BrokenConstraint) -> String {
        let problem = match (&self.options.constraints[index], at) {
            (_, None) => format!("the count is {found}"),
            (Constraint::Connect(_), Some(at)) => {
                format!("there are {found} regions, the second at {at}")
            }
            (Constraint::Anchor(_), Some(at)) => format!("the window at {at} is out of place"),
            (_, Some(at)) => format!("{at} holds {}", self.name(at)),
        };
        let is_tally =
            at.is_some() && !matches!(self.options.constraints[index], Constraint::Connect(_));
        let others = match found {
            2.. if is_tally => format!(", the first of {found} at fault"),
            _ => String::new(),
        };
        format!("{} does not hold: {problem}{others}", self.labels[index])
    }

    fn to_text(&self, path: &Path) -> Result<String> {
        let (report, unit) = (&self.report, self.unit());
        let word = if report.is_legal() { "legal" } else { "not legal" };
        let mut text = format!("{} ({}) is {word}\n", path.display(), self.output.size());
        let mut line = |title: &str, fact: String| writeln!(text, "  {title:10}{fact}");
        line("checked", format!("{} {unit}, {} illegal", report.checked, report.misfit_count))?;
        if let Rules::Samples(samples) = self.rules {
            line("rules", samples.settings())?;
        }
        if let Some(distance) = report.distance {
            line("distance", format!("{distance:.3} (0 is the same mix, 1 is nothing shared)"))?;
        }
        if let Some(share) = report.verbatim {
            line(
                "verbatim",
                format!("{:.1}% of the 8x8 windows stand in the sample", share * 100.0),
            )?;
        }
        if report.exempt_windows > 0 {
            line("exempt", format!("{} {unit}, covered by the template", report.exempt_windows))?;
        }
        if report.repeats_left > 0 {
            line(
                "repeats",
                format!("{} beyond --max-repeats, which is best effort", report.repeats_left),
            )?;
        }
        for misfit in report.misfits.iter().take(SHOWN) {
            line("illegal", self.misfit(misfit))?;
        }
        if report.misfit_count > SHOWN {
            line("illegal", format!("{} more", report.misfit_count - SHOWN))?;
        }
        for broken in &report.broken {
            line("broken", self.breach(broken))?;
        }
        if report.misfit_count > 0 {
            line("hint", self.hint())?;
        }
        Ok(text)
    }

    fn hint(&self) -> String {
        match cleaning::enlargement(std::slice::from_ref(self.output)) {
            factor @ 2.. if self.rules.legend().kind() == Kind::Pixels => {
                format!("it looks enlarged {factor} times; check a copy made without --scale")
            }
            _ => "give the learning, wrapping and steering flags that it was made with".to_owned(),
        }
    }

    fn to_json(&self) -> Value {
        let (report, size) = (&self.report, self.output.size());
        let misfits = report.misfits.iter().map(|misfit| {
            json!({
                "cell": position(Some(misfit.at)),
                "neighbour": position(misfit.neighbour),
                "message": self.misfit(misfit),
            })
        });
        let broken = report.broken.iter().map(|broken| {
            json!({
                "constraint": self.labels[broken.index],
                "cell": position(broken.at),
                "found": broken.found,
                "message": self.breach(broken),
            })
        });
        json!({
            "status": self.status().name(),
            "width": size.width,
            "height": size.height,
            "depth": size.depth,
            "unit": self.unit(),
            "checked": report.checked,
            "illegal": report.misfit_count,
            "misfits": Value::from_iter(misfits),
            "broken": Value::from_iter(broken),
            "distance": report.distance,
            "verbatim": report.verbatim,
            "exempt_windows": report.exempt_windows,
            "repeats_left": report.repeats_left,
        })
    }
}
