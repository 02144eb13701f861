//! A prepared job.

use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

use wavetile::{Assets, Job, Prepared};

use crate::arguments::{cleared, given, handle, text};
use crate::cancel::{WavetileCancel, flag};
use crate::error::{WavetileError, guarded};
use crate::files::WavetileFiles;
use crate::result::WavetileResult;
use crate::strings::c_string;

/// A job with its inputs read and learned. It never changes, so threads may share it.
pub struct WavetileModel {
    prepared: Prepared,
    /// Those that were asked for, since a photo has millions. None is removed before the model.
    names: Mutex<HashMap<u32, CString>>,
    warnings: Vec<CString>,
}

impl WavetileModel {
    fn new(prepared: Prepared) -> Self {
        let unused = prepared.job().output_keys().into_iter().map(|key| {
            c_string(format!("{key} is for the command, and has no effect here; leave it out"))
        });
        Self {
            names: Mutex::default(),
            warnings: prepared.warnings().iter().map(c_string).chain(unused).collect(),
            prepared,
        }
    }
}

/// Reads and learns. `job` is a job file's JSON, such as `{"samples": "a.png", "size": [64, 48]}`.
/// NULL `files` means the disk. The caller frees `*out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavetile_model_new(
    job: *const c_char,
    files: Option<&WavetileFiles>,
    cancel: Option<&WavetileCancel>,
    out: Option<&mut MaybeUninit<*mut WavetileModel>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let out = cleared(out)?;
        // SAFETY: by the header's rules it is null or valid during this call.
        let json = unsafe { text(job, "job") }?;
        let assets = files.map_or_else(Assets::disk, |files| files.0.clone());
        *out = handle(WavetileModel::new(
            Job::new().update(json)?.prepare_with(&assets, flag(cancel))?,
        ));
        Ok(())
    })
}

/// Another model, with the keys of the JSON object `changes` in place of this one's; null leaves a
/// key out. Size and steering by name need no new learning. The caller frees `*out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavetile_model_adapt(
    model: Option<&WavetileModel>,
    changes: *const c_char,
    cancel: Option<&WavetileCancel>,
    out: Option<&mut MaybeUninit<*mut WavetileModel>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let out = cleared(out)?;
        let prepared = given(model, "model")?.prepared.cancelled_by(flag(cancel));
        // SAFETY: by the header's rules it is null or valid during this call.
        let json = unsafe { text(changes, "changes") }?;
        *out = handle(WavetileModel::new(prepared.adapt(prepared.job().clone().update(json)?)?));
        Ok(())
    })
}

/// The job's `seed`, or 0 if it has none or `model` is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_model_seed(model: Option<&WavetileModel>) -> u64 {
    model.map_or(0, |model| model.prepared.seed())
}

/// How many values there are, or 0 if `model` is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_model_value_count(model: Option<&WavetileModel>) -> u32 {
    model.map_or(0, |model| model.prepared.value_count() as u32)
}

/// A cell value's name: a colour, a character, or a tile's number or id. NULL after the last value,
/// or for a NULL `model`. The model owns the string.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_model_name(model: Option<&WavetileModel>, value: u32) -> *const c_char {
    let Some((model, name)) = model.and_then(|it| Some((it, it.prepared.name(value)?))) else {
        return std::ptr::null();
    };
    let mut names = model.names.lock().unwrap_or_else(PoisonError::into_inner);
    names.entry(value).or_insert_with(|| c_string(name)).as_ptr()
}

/// What the user should hear before generating. NULL after the last warning, or for a NULL `model`.
/// The model owns the string.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_model_warning(
    model: Option<&WavetileModel>,
    index: u32,
) -> *const c_char {
    let warning = model.and_then(|model| model.warnings.get(index as usize));
    warning.map_or(std::ptr::null(), |text| text.as_ptr())
}

/// Makes the result that `seed` selects. The caller frees `*out`.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_generate(
    model: Option<&WavetileModel>,
    seed: u64,
    cancel: Option<&WavetileCancel>,
    out: Option<&mut MaybeUninit<*mut WavetileResult>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let out = cleared(out)?;
        let prepared = given(model, "model")?.prepared.cancelled_by(flag(cancel));
        *out = handle(WavetileResult::new(prepared.generate(seed)?));
        Ok(())
    })
}

/// Makes one piece, of the job's size, of the endless world that `seed` selects. The caller frees
/// `*out`.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_chunk(
    model: Option<&WavetileModel>,
    seed: u64,
    x: i64,
    y: i64,
    cancel: Option<&WavetileCancel>,
    out: Option<&mut MaybeUninit<*mut WavetileResult>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let out = cleared(out)?;
        let prepared = given(model, "model")?.prepared.cancelled_by(flag(cancel));
        *out = handle(WavetileResult::new(prepared.chunk(seed, x, y)?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wavetile_model_free(model: Option<Box<WavetileModel>>) {
    drop(model);
}
