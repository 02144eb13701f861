//! One result, and the views of it that C borrows.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;

use wavetile::{Bitmap, Generated, Grid, Pixels};

use crate::arguments::{array, given, text};
use crate::cancel::{WavetileCancel, flag};
use crate::error::{WavetileError, guarded};
use crate::strings::c_string;

/// A legal and complete output. It owns the memory of its views, so one thread uses it at a time.
pub struct WavetileResult {
    generated: Generated,
    cells: Option<Grid>,
    pixels: Option<Pixels>,
    objects: Option<CString>,
    /// Held as words, so that C may read it as floats.
    bitmap: Vec<u32>,
    files: Vec<(CString, Vec<u8>)>,
    listed: Vec<WavetileFile>,
}

/// Cell x, y of level z is `values[(z * height + y) * width + x]`, which `wavetile_model_name`
/// spells. 0,0 is the top left, and level 0 the lowest.
#[repr(C)]
pub struct WavetileCells {
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub values: *const u32,
}

/// Four bytes a pixel, row by row from the top left. Alpha is not premultiplied.
#[repr(C)]
pub struct WavetilePixels {
    pub width: usize,
    pub height: usize,
    pub rgba: *const u8,
}

/// A picture in its own depth, row by row from the top left. Its 1 to 4 `channels` are grey, grey
/// and alpha, RGB, or RGBA. By their `bits` they are `uint8_t` (8), `uint16_t` (16) or `float` (32).
#[repr(C)]
pub struct WavetileBitmap {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub bits: usize,
    pub data: *const c_void,
}

#[repr(C)]
pub struct WavetileFile {
    pub path: *const c_char,
    pub bytes: *const u8,
    pub length: usize,
}

#[repr(C)]
pub struct WavetileEncoded {
    pub files: *const WavetileFile,
    pub count: usize,
}

/// A box of cells, on every level.
#[repr(C)]
pub struct WavetileRegion {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl WavetileResult {
    pub(crate) fn new(generated: Generated) -> Self {
        let (bitmap, files, listed) = Default::default();
        Self { generated, cells: None, pixels: None, objects: None, bitmap, files, listed }
    }

    fn view(&mut self, bitmap: Bitmap) -> WavetileBitmap {
        let Bitmap { width, height, channels, bits, mut bytes, .. } = bitmap;
        bytes.resize(bytes.len().next_multiple_of(size_of::<u32>()), 0);
        self.bitmap = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect();
        WavetileBitmap { width, height, channels, bits, data: self.bitmap.as_ptr().cast() }
    }
}

/// The view lasts until the result is edited or freed.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_result_cells(
    result: Option<&mut WavetileResult>,
    out: Option<&mut MaybeUninit<WavetileCells>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let (result, out) = (given(result, "result")?, given(out, "out")?);
        let grid = result.cells.get_or_insert_with(|| result.generated.cells().to_grid());
        let wavetile::Size { width, height, depth } = grid.size();
        out.write(WavetileCells { width, height, depth, values: grid.cells().as_ptr() });
        Ok(())
    })
}

/// The picture, at the job's `scale`. The view lasts until the result is edited or freed.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_result_pixels(
    result: Option<&mut WavetileResult>,
    out: Option<&mut MaybeUninit<WavetilePixels>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let (result, out) = (given(result, "result")?, given(out, "out")?);
        result.generated.cancel_by(flag(None));
        let pixels = match &mut result.pixels {
            Some(pixels) => pixels,
            none => none.insert(result.generated.pixels()?),
        };
        let (width, height) = (pixels.width() as usize, pixels.height() as usize);
        out.write(WavetilePixels { width, height, rgba: pixels.rgba().as_ptr() });
        Ok(())
    })
}

/// The objects of a map, as a JSON array. The text lasts until the result is edited or freed.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_result_objects(
    result: Option<&mut WavetileResult>,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let (result, out) = (given(result, "result")?, given(out, "out")?);
        out.write(
            result.objects.get_or_insert_with(|| c_string(result.generated.objects())).as_ptr(),
        );
        Ok(())
    })
}

/// The `map` that the job names as the OUT of a `with`, or for NULL the result's own picture. The
/// view lasts until the next bitmap or origins of this result, or until it is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavetile_result_bitmap(
    result: Option<&mut WavetileResult>,
    map: *const c_char,
    out: Option<&mut MaybeUninit<WavetileBitmap>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let (result, out) = (given(result, "result")?, given(out, "out")?);
        // SAFETY: by the header's rules it is valid during this call.
        let map = (!map.is_null()).then(|| unsafe { text(map, "map") }).transpose()?;
        let bitmap = result.generated.bitmap(map.map(Path::new))?;
        out.write(result.view(bitmap));
        Ok(())
    })
}

/// Where each cell came from: x, y and the sample's number, as three channels of 16 bits. They are
/// 65535 for a cell that came from no sample. The view lasts as that of `wavetile_result_bitmap`.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_result_origins(
    result: Option<&mut WavetileResult>,
    out: Option<&mut MaybeUninit<WavetileBitmap>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let (result, out) = (given(result, "result")?, given(out, "out")?);
        let bitmap = result.generated.origins()?;
        out.write(result.view(bitmap));
        Ok(())
    })
}

/// The file `path`, in the format of its extension, and then any that it needs beside it, such as
/// an atlas. Nothing is written. The view lasts until the result is encoded again or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavetile_result_encode(
    result: Option<&mut WavetileResult>,
    path: *const c_char,
    cancel: Option<&WavetileCancel>,
    out: Option<&mut MaybeUninit<WavetileEncoded>>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let (result, out) = (given(result, "result")?, given(out, "out")?);
        // SAFETY: by the header's rules it is null or valid. It may point into the last view, which
        // is replaced only after its last use.
        let path = unsafe { text(path, "path") }?;
        result.generated.cancel_by(flag(cancel));
        let files = result.generated.encode(path)?.into_iter();
        result.files = files.map(|(path, bytes)| (c_string(path.display()), bytes)).collect();
        let view = |(path, bytes): &(CString, Vec<u8>)| WavetileFile {
            path: path.as_ptr(),
            bytes: bytes.as_ptr(),
            length: bytes.len(),
        };
        result.listed = result.files.iter().map(view).collect();
        out.write(WavetileEncoded { files: result.listed.as_ptr(), count: result.listed.len() });
        Ok(())
    })
}

/// Solves a region again, with `pin_count` pins spelled "X,Y=VALUE". No other cell changes, and the
/// job's steering still holds. After an error the result and its views are as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavetile_result_edit(
    result: Option<&mut WavetileResult>,
    region: WavetileRegion,
    seed: u64,
    pins: *const *const c_char,
    pin_count: usize,
    cancel: Option<&WavetileCancel>,
) -> Option<Box<WavetileError>> {
    guarded(|| {
        let result = given(result, "result")?;
        // SAFETY: by the header's rules the array and its strings are null or valid in this call.
        let pins: Result<Vec<&str>, _> = unsafe {
            array(pins, pin_count, "pins")?.iter().map(|&pin| text(pin, "pins")).collect()
        };
        let span = |start: u32, length| start as usize..start.saturating_add(length) as usize;
        let (columns, rows) = (span(region.x, region.width), span(region.y, region.height));
        result.generated.cancel_by(flag(cancel));
        result.generated.edit(columns, rows, seed, &pins?)?;
        (result.cells, result.pixels, result.objects) = (None, None, None);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wavetile_result_free(result: Option<Box<WavetileResult>>) {
    drop(result);
}
