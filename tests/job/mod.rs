//! Jobs: as a library's calls, and as files.

mod blank;
mod files;
mod library;
