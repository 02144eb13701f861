//! Takes what C hands over.
//!
//! A pointer to a handle or an `out` arrives as an `Option` of a reference or a `Box`, which has
//! the same representation. So only strings and arrays need `unsafe`.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::error::WavetileError;

pub fn given<T>(argument: Option<T>, name: &str) -> Result<T, WavetileError> {
    argument.ok_or_else(|| WavetileError::usage(format!("`{name}` is null; give a valid pointer")))
}

/// The place for a new handle, which holds null until that is made.
pub fn cleared<T>(out: Option<&mut MaybeUninit<*mut T>>) -> Result<&mut *mut T, WavetileError> {
    Ok(given(out, "out")?.write(std::ptr::null_mut()))
}

pub fn handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// # Safety
/// `text` is null, or ends in a zero and stays unchanged for `'a`.
pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, WavetileError> {
    let text = given((!text.is_null()).then_some(text), name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map_err(|_| WavetileError::usage(format!("`{name}` is not UTF-8; convert it")))
}

/// # Safety
/// `first` is null, or starts `length` items that stay unchanged for `'a`.
pub unsafe fn array<'a, T>(
    first: *const T,
    length: usize,
    name: &str,
) -> Result<&'a [T], WavetileError> {
    if length == 0 {
        return Ok(&[]);
    } else if length > isize::MAX as usize / size_of::<T>() {
        return Err(WavetileError::usage(format!(
            "`{name}` cannot be {length} long; correct that"
        )));
    }
    let first = given((!first.is_null()).then_some(first), name)?;
    // SAFETY: it is not null nor longer than a slice may be, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(first, length) })
}
