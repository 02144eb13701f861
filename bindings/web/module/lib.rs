//! The job API as messages, so that building the module takes no tool but cargo.
//!
//! A message is a list of byte strings: JSON first, then any files, cells or pixels that it lists.
//! The host fills each [`part`] of a request, makes the [`call`], and is handed the reply's parts.
//! `package/instance.ts` is the other end.

mod reply;
mod request;
mod session;

use std::cell::RefCell;

use session::Session;

thread_local! {
    static PARTS: RefCell<Vec<Vec<u8>>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
}

// SAFETY: the host only reads the bytes that it is shown, and does not call back into the module.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn reply(start: *const u8, length: usize);
    /// Returns 0 to cancel.
    safe fn progress(fraction: f64) -> u32;
}

/// Adds a part to the next request, for the host to fill.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn part(length: usize) -> *mut u8 {
    let mut bytes = vec![0; length];
    let start = bytes.as_mut_ptr();
    PARTS.with_borrow_mut(|parts| parts.push(bytes));
    start
}

/// Answers the request. Returns 0 if the reply is a failure.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn call() -> u32 {
    let send = |bytes: &[u8]| reply(bytes.as_ptr(), bytes.len());
    // A trap carries no text.
    std::panic::set_hook(Box::new(move |panic| send(panic.to_string().as_bytes())));
    let answer = SESSION.with_borrow_mut(|session| {
        session.answer(&PARTS.take(), &|fraction| progress(fraction) != 0)
    });
    let (Ok(message) | Err(message)) = &answer;
    send(message.json.as_bytes());
    message.parts.iter().for_each(|part| send(part));
    answer.is_ok().into()
}
