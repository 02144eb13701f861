//! Failures, and the guard that keeps panics from C.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use wavetile::{Code, Diagnostic};

use crate::strings::c_string;

/// The kind of an error. The first five are the command's exit codes.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WavetileCode {
    /// There is no error.
    Ok = 0,
    /// A file is missing, malformed or over a limit.
    BadInput = 1,
    /// An argument or a key is wrong, or keys do not go together.
    BadUsage = 2,
    /// It is proved that no output exists.
    Impossible = 3,
    /// The work budget, the timeout or a cancel ended the call. An output may exist.
    GaveUp = 4,
    /// A bug in wavetile. Free the handles of that call.
    Internal = 101,
}

/// Why a call failed.
pub struct WavetileError {
    code: WavetileCode,
    message: CString,
    json: CString,
}

impl WavetileError {
    pub(crate) fn usage(message: String) -> Self {
        Self::plain(WavetileCode::BadUsage, "bad_usage", &message)
    }

    fn plain(code: WavetileCode, status: &str, message: &str) -> Self {
        let json = serde_json::json!({ "status": status, "message": message, "remedies": [] });
        Self { code, message: c_string(message), json: c_string(json) }
    }
}

impl From<Diagnostic> for WavetileError {
    fn from(failure: Diagnostic) -> Self {
        let code = match failure.code() {
            Code::BadUsage => WavetileCode::BadUsage,
            Code::Impossible => WavetileCode::Impossible,
            Code::GaveUp => WavetileCode::GaveUp,
            _ => WavetileCode::BadInput,
        };
        Self { code, message: c_string(&failure), json: c_string(failure.to_json()) }
    }
}

/// The body of every function that can fail.
pub fn guarded(body: impl FnOnce() -> Result<(), WavetileError>) -> Option<Box<WavetileError>> {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let message = format!("a bug in wavetile: {text}; please report it");
        Err(WavetileError::plain(WavetileCode::Internal, "internal", &message))
    });
    outcome.err().map(Box::new)
}

/// `WAVETILE_CODE_OK` for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_error_code(error: Option<&WavetileError>) -> WavetileCode {
    error.map_or(WavetileCode::Ok, |error| error.code)
}

/// The cause, the place and a remedy, or "" for NULL. The error owns the string.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_error_message(error: Option<&WavetileError>) -> *const c_char {
    error.map_or(c"", |error| &error.message).as_ptr()
}

/// What the command's `--json` prints, or "" for NULL. Each remedy has a `text`, and `edits` that
/// `wavetile_model_adapt` takes. The error owns the string.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_error_json(error: Option<&WavetileError>) -> *const c_char {
    error.map_or(c"", |error| &error.json).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn wavetile_error_free(error: Option<Box<WavetileError>>) {
    drop(error);
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::guarded(|| panic!("index {}", 7)).unwrap();
        assert!(matches!(error.code, super::WavetileCode::Internal));
        assert!(error.message.to_str().unwrap().contains("index 7"));
    }
}
