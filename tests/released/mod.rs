//! Files that users stored with a release, which every later one must open. Never change them.

#[cfg(feature = "cli")]
mod files;
