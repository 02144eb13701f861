//! The engine's interface. The engine itself follows.
#![allow(unused_variables)]

use std::ops::ControlFlow;

use crate::{Error, Grid, Learning, Options, Position, Size};

/// Who may stand on one side of whom. Sides come in the order E, W, S, N, U, D.
pub(crate) struct Contacts {
    /// Each state's class: states of one class accept the same neighbours on this side.
    pub class_of: Vec<u32>,
    /// For each class, the states accepted on this side.
    pub partners: Vec<Vec<u16>>,
}

/// Compiled rules. Build once, generate many times; clones share the rules.
#[derive(Clone, Debug)]
pub struct Model;

impl Model {
    /// Learns the overlapping patterns of flat samples.
    pub fn learn(samples: &[Grid], learning: &Learning) -> Result<Self, Error> {
        todo!()
    }

    /// A tile model whose values are the state numbers. `contacts` has 4 or 6 sides and is
    /// symmetric; `levels` lists where each state may stand, `None` meaning anywhere.
    pub(crate) fn from_contacts(
        weights: Vec<f64>,
        contacts: Vec<Contacts>,
        levels: Vec<Option<Vec<usize>>>,
    ) -> Self {
        todo!()
    }

    /// The number of patterns or tile variants.
    pub fn pattern_count(&self) -> usize {
        todo!()
    }

    /// Makes one output.
    pub fn generate(&self, options: &Options) -> Result<Output, Error> {
        todo!()
    }

    /// Makes the same output, telling `progress` now and then. It may cancel the run.
    pub fn generate_with(
        &self,
        options: &Options,
        progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Output, Error> {
        todo!()
    }

    /// Makes the same output on one thread, showing `observer` a frame after every `every` choices.
    pub fn observe(
        &self,
        options: &Options,
        every: usize,
        observer: &mut (dyn FnMut(Frame) -> ControlFlow<()> + Send),
    ) -> Result<Output, Error> {
        todo!()
    }

    /// A pattern's values, row by row.
    pub(crate) fn pattern(&self, index: usize) -> Vec<u32> {
        todo!()
    }

    /// How often the samples show a pattern.
    pub(crate) fn weight(&self, index: usize) -> f64 {
        todo!()
    }

    /// For each pattern, whether it can stand deep inside a grid that is endless along `axes`.
    pub(crate) fn survivors(&self, axes: crate::Axes) -> Vec<bool> {
        todo!()
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1.
    pub fraction: f64,
}

/// A solve in progress.
#[derive(Debug)]
pub struct Frame;

impl Frame {
    /// The output's size.
    pub fn size(&self) -> Size {
        todo!()
    }
    /// What a cell may still become, with shares that add up to 1.
    pub fn options(&self, at: Position) -> Vec<(u32, f32)> {
        todo!()
    }
}

/// Counters of a finished run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Random choices made.
    pub choices: u64,
    /// Choices taken back.
    pub backtracks: u64,
    /// Areas cleared and solved again.
    pub repairs: u64,
    /// Windows that a template exempted from the rules.
    pub exempt_windows: usize,
    /// Occurrences of blocks beyond their `MaxRepeats` limit.
    pub repeats_left: usize,
}

/// A legal, complete result.
#[derive(Debug)]
pub struct Output;

impl Output {
    /// The size asked for.
    pub fn size(&self) -> Size {
        todo!()
    }
    /// One row of one level.
    pub fn row(&self, y: usize, z: usize) -> Vec<u32> {
        todo!()
    }
    /// Every cell.
    pub fn to_grid(&self) -> Grid {
        todo!()
    }
    /// What the run took.
    pub fn stats(&self) -> Stats {
        todo!()
    }
}
