//! Ends calls from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Once cancelled, it ends every call that was or will be given it with `WAVETILE_CODE_GAVE_UP`.
pub struct WavetileCancel(Arc<AtomicBool>);

pub fn flag(cancel: Option<&WavetileCancel>) -> Arc<AtomicBool> {
    cancel.map(|cancel| cancel.0.clone()).unwrap_or_default()
}

/// The caller frees it. Every function that takes one also accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_cancel_new() -> Box<WavetileCancel> {
    Box::new(WavetileCancel(Arc::default()))
}

/// Returns at once. Any thread or a signal handler may call it, also while calls use `cancel`.
#[unsafe(no_mangle)]
pub extern "C" fn wavetile_cancel(cancel: Option<&WavetileCancel>) {
    if let Some(cancel) = cancel {
        cancel.0.store(true, Ordering::Relaxed);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn wavetile_cancel_free(cancel: Option<Box<WavetileCancel>>) {
    drop(cancel);
}
