//! The ways to draft. Their figures were tuned on shaded pixel art, photos and tile maps.

#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// Cells along a patch.
    pub side: usize,
    /// Cells from one patch to the next.
    pub stride: usize,
    /// At the usual likeness, the share of a sample's breadth that the coarsest patches cover.
    pub span: f64,
    /// How hard quotas press at the coarsest scale, at the finer ones, and in the last pass.
    pub prices: [f32; 3],
}

impl Preset {
    /// For a draft that is the output.
    pub const TEXTURE: Self = Self { side: 8, stride: 3, span: 0.55, prices: [0.3, 0.2, 0.05] };
    /// For several textures. Any border between two fits badly, so the larger would take over.
    pub const MEDLEY: Self = Self { prices: [1.2, 0.3, 0.05], ..Self::TEXTURE };
    /// For a draft that the solver makes legal. Small patches recombine more, and wide empty
    /// ground takes high prices to keep in check.
    pub const MAP: Self = Self { side: 6, stride: 2, span: 0.37, prices: [1.0, 0.3, 0.05] };
}
