//! Strings for C.

use std::ffi::CString;

/// A zero would end the string early, so it becomes the replacement character.
pub fn c_string(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\u{fffd}")).unwrap_or_default()
}
