//! Jobs: as a library's calls, and as files.

mod files;
mod library;
