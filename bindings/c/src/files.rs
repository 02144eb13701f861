//! Files in memory.

use std::ffi::c_char;

use wavetile::Assets;

use crate::arguments::{array, given, text};
use crate::error::{WavetileError, guarded};

/// Files in memory, each under the path by which a job or another file names it.
pub struct WavetileFiles(pub(crate) Assets);

/// With `or_disk`, a path that was not added is read from the disk. The caller frees it.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_files_new(or_disk: bool) -> Box<WavetileFiles> {
    Box::new(WavetileFiles(if or_disk { Assets::disk() } else { Assets::default() }))
}

/// Copies `length` bytes, in place of any file of that path. Models made earlier do not see it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavetile_files_add(
    files: Option<&mut WavetileFiles>,
    path: *const c_char,
    bytes: *const u8,
    length: usize,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let files = given(files, "files")?;
        // SAFETY: by the header's rules both are null or valid during this call.
        let (path, bytes) = unsafe { (text(path, "path")?, array(bytes, length, "bytes")?) };
        files.0 = std::mem::take(&mut files.0).with(path, bytes);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wavetile_files_free(files: Option<Box<WavetileFiles>>) {
    drop(files);
}
