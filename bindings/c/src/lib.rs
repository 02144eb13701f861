//! The C interface. The rules that every function relies on open `include/wavetile.h`, and are
//! called "the header's rules" here.

mod arguments;
mod cancel;
mod error;
mod files;
mod model;
mod result;
mod strings;
