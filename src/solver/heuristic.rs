//! The orders in which cells can be decided.

/// The order in which cells are decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Heuristic {
    /// Lowest entropy first: weighted Shannon entropy, or while steering toward a sample's mix, a
    /// rough count of the options, which is faster and comes closer.
    #[default]
    Entropy,
    /// Fewest remaining options first.
    Mrv,
    /// Row by row. The fastest, but shapes lean one way.
    Scanline,
}
