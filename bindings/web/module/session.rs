//! Holds prepared jobs and results for the host, and answers its requests.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde_json::{Value, json};
use wavetile::{Assets, Generated, Grid, Job, Prepared, Progress, Size};

use crate::reply::{Failure, Reply, facts};
use crate::request::{AskFiles, AskHeld, AskResult, Request};

/// Returns whether to go on.
type OnProgress<'a> = &'a (dyn Fn(f64) -> bool + Sync);

#[derive(Default)]
pub struct Session {
    held: BTreeMap<u32, Held>,
    last_handle: u32,
}

struct Held {
    assets: Assets,
    prepared: Prepared,
    result: Option<Generated>,
}

enum Outcome {
    Told(Reply),
    Prepared(Box<Prepared>),
    Generated(Box<Generated>),
}

impl Session {
    pub fn answer(&mut self, parts: &[Vec<u8>], on_progress: OnProgress) -> Result<Reply, Reply> {
        let refuse = |problem: String| Failure::usage(problem).into_reply(&Assets::default());
        let (head, parts) = parts.split_first().ok_or_else(|| refuse("no request".into()))?;
        let request = serde_json::from_slice(head)
            .map_err(|error| refuse(format!("an argument has the wrong type: {error}")))?;
        let (outcome, assets) = match request {
            Request::Files { names, ask } => {
                let assets = Assets::memory(names.iter().zip(parts));
                (ask_files(&assets, ask), assets)
            }
            Request::Held { handle, ask } => {
                let held = (self.held.get_mut(&handle))
                    .ok_or_else(|| refuse("this object was freed; make it again".into()))?;
                (ask_held(held, ask, parts, on_progress), held.assets.clone())
            }
            Request::Free(handle) => return Ok(Reply::of(self.held.remove(&handle).is_some())),
        };
        Ok(match outcome.map_err(|failure| failure.into_reply(&assets))? {
            Outcome::Told(reply) => reply,
            Outcome::Prepared(prepared) => {
                self.hold(Held { assets, prepared: *prepared, result: None })
            }
            Outcome::Generated(result) => {
                let prepared = result.prepared().clone();
                self.hold(Held { assets, prepared, result: Some(*result) })
            }
        })
    }

    fn hold(&mut self, held: Held) -> Reply {
        self.last_handle += 1;
        let Held { prepared, result, .. } = &held;
        let size = prepared.size();
        let warnings = result.as_ref().map_or(prepared.warnings().to_vec(), Generated::warnings);
        let reply = Reply::of(json!({
            "handle": self.last_handle,
            "job": result.as_ref().map_or_else(|| prepared.job().clone(), Generated::job),
            "kind": prepared.kind(),
            "rules": prepared.rules(),
            "note": prepared.note(),
            "seed": result.as_ref().map_or(prepared.seed(), Generated::seed).to_string(),
            "size": { "width": size.width, "height": size.height, "depth": size.depth },
            "valueCount": prepared.value_count(),
            "warnings": Vec::from_iter(warnings.iter().map(facts)),
        }));
        self.held.insert(self.last_handle, held);
        reply
    }
}

fn ask_files(assets: &Assets, ask: AskFiles) -> Result<Outcome, Failure> {
    let job_of = |keys: Value, inputs: &[String]| {
        let mut job = Job::new();
        job.update(&keys.to_string())?;
        inputs.iter().try_for_each(|path| job.add_input(assets, path).map(drop)).map(|()| job)
    };
    Ok(Outcome::Told(match ask {
        AskFiles::Prepare { job, inputs } => {
            return Ok(Outcome::Prepared(job_of(job, &inputs)?.prepare(assets)?.into()));
        }
        AskFiles::Check { job, inputs, path } => {
            Reply::report(job_of(job, &inputs)?.check(assets, path)?)
        }
        AskFiles::LoadJob { path } => Reply::of(Job::load(assets, path)?),
        AskFiles::SaveJob { job, path } => Reply::of(job_of(job, &[])?.to_file(assets, path)?),
        AskFiles::Schema => Reply { json: Job::schema(), parts: Vec::new() },
    }))
}

fn ask_held(
    held: &mut Held,
    ask: AskHeld,
    parts: &[Vec<u8>],
    on_progress: OnProgress,
) -> Result<Outcome, Failure> {
    let prepared = &held.prepared;
    Ok(Outcome::Told(match ask {
        AskHeld::Adapt(keys) => {
            let mut job = prepared.job().clone();
            return Ok(Outcome::Prepared(prepared.adapt(job.update(&keys.to_string())?)?.into()));
        }
        AskHeld::Generate { seed } => {
            let obey = |progress: Progress| match on_progress(progress.fraction) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            return Ok(Outcome::Generated(prepared.generate_with(seed_of(&seed)?, &obey)?.into()));
        }
        AskHeld::Chunk { seed, x, y } => {
            return Ok(Outcome::Generated(prepared.chunk(seed_of(&seed)?, x, y)?.into()));
        }
        AskHeld::Playback { seed } => Reply::pictures(prepared.playback(seed_of(&seed)?)?),
        AskHeld::Run => Reply::files(prepared.run()?),
        AskHeld::Names(None) => Reply::of(prepared.names()),
        AskHeld::Names(Some(values)) => {
            let unknown = |value| Failure::usage(format!("the job has no value {value}"));
            let names =
                values.into_iter().map(|value| prepared.name(value).ok_or_else(|| unknown(value)));
            Reply::of(names.collect::<Result<Vec<_>, _>>()?)
        }
        AskHeld::Sample(index) => Reply::cells(
            (prepared.samples().get(index))
                .ok_or_else(|| Failure::usage(format!("the job has no sample {index}")))?,
        ),
        AskHeld::Values(name) => Reply::of(prepared.values(&name)?),
        AskHeld::Formats => Reply::of(prepared.formats()),
        AskHeld::Inspect => Reply::report(prepared.inspect()?),
        AskHeld::Sheet => Reply::pictures([prepared.inspect()?.sheet()?]),
        AskHeld::DeadEnds => Reply::pictures([prepared.inspect()?.dead_ends()?]),
        AskHeld::CellBox([x, y]) => Reply::of(prepared.cell_box(x, y)?),
        AskHeld::Draw(size) => Reply::pictures([prepared.draw(&grid_of(size, parts)?)?]),
        AskHeld::Check(size) => Reply::report(prepared.check(&grid_of(size, parts)?)?),
        AskHeld::Result(ask) => {
            ask_result(held.result.as_mut().ok_or_else(|| Failure::usage("not a result"))?, ask)?
        }
    }))
}

fn ask_result(result: &mut Generated, ask: AskResult) -> Result<Reply, Failure> {
    Ok(match ask {
        AskResult::Cells => Reply::cells(&result.cells().to_grid()),
        AskResult::Pixels => Reply::pictures([result.pixels()?]),
        AskResult::Objects => Reply { json: result.objects(), parts: Vec::new() },
        AskResult::Bitmap(map) => Reply::bitmap(result.bitmap(map.as_ref().map(AsRef::as_ref))?),
        AskResult::Origins => Reply::bitmap(result.origins()?),
        AskResult::Encode(path) => Reply::files(result.encode(path)?),
        AskResult::Edit { columns: [left, right], rows: [top, bottom], seed, pins } => {
            let pins: Vec<&str> = pins.iter().map(String::as_str).collect();
            result.edit(left..right, top..bottom, seed_of(&seed)?, &pins)?;
            Reply::of(())
        }
    })
}

fn seed_of(text: &str) -> Result<u64, Failure> {
    text.parse().map_err(|_| {
        Failure::usage(format!("seed cannot be {text:?}: write a whole number from 0 to 2^64 - 1"))
    })
}

fn grid_of([width, height, depth]: [usize; 3], parts: &[Vec<u8>]) -> Result<Grid, Failure> {
    let words = parts.iter().flat_map(|part| part.as_chunks().0);
    let cells = words.map(|&bytes| u32::from_le_bytes(bytes)).collect();
    Grid::new(Size::layered(width, height, depth), cells).map_err(Failure::usage)
}
