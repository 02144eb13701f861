//! What advice calls each setting: a flag, or an attribute of a job list.

pub struct Terms {
    pub pattern_size: &'static str,
    pub symmetry: &'static str,
    pub wrapping_input: &'static str,
    pub wrapping_output: &'static str,
    pub size: &'static str,
    pub seed: &'static str,
    pub ground: &'static str,
    /// The advice to reduce a picture's colours, up to the next one in a list.
    pub fewer_colors: &'static str,
}

pub const FLAGS: Terms = Terms {
    pattern_size: "-n",
    symmetry: "--symmetry",
    wrapping_input: "--periodic-input",
    wrapping_output: "--periodic",
    size: "--size",
    seed: "--seed",
    ground: "--ground",
    fewer_colors: "reduce its colours with --colors, ",
};

#[cfg(feature = "cli")]
pub const ATTRIBUTES: Terms = Terms {
    pattern_size: "N",
    symmetry: "symmetry",
    wrapping_input: "periodicInput=\"True\"",
    wrapping_output: "periodic=\"True\"",
    size: "size",
    seed: "seed",
    ground: "ground=\"True\"",
    fewer_colors: "use fewer colours, ",
};
