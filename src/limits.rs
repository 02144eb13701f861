//! The largest inputs accepted. Anything beyond is refused before it is allocated.

/// Cells along one side of an output.
pub const MAX_SIDE: usize = 1 << 20;
/// Levels of a layered output.
pub const MAX_DEPTH: usize = 1024;
/// Cells in an output: 32768 squared.
pub const MAX_CELLS: usize = 1 << 30;
/// Cells in all samples together: 4096 squared.
pub const MAX_SAMPLE_CELLS: usize = 1 << 24;
/// Cells along one side of a pattern.
pub const MAX_PATTERN_SIDE: usize = 16;
/// Cells in a pattern with levels: 8 cubed.
pub const MAX_PATTERN_CELLS: usize = 512;
/// Patterns or tile variants in a model. A solved cell is stored in 16 bits.
pub const MAX_PATTERNS: usize = 65_000;
/// The highest `refine` effort.
pub const MAX_EFFORT: u8 = 5;
/// Cells in an output whose regions or repeats are tracked: 8192 squared.
pub const MAX_TRACKED_CELLS: usize = 1 << 26;
/// Cells along one side of a block whose repeats are limited.
pub const MAX_BLOCK_SIDE: usize = 64;
/// Threads in one run.
pub const MAX_THREADS: usize = 1024;
