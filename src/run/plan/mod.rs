//! A run's options, compiled: what the output must hold, and where each cell's value is read.

pub(super) mod cell_limits;
pub(super) mod cuts;
pub(super) mod ends;
pub(super) mod exempt;
pub(super) mod starts;
pub(super) mod validate;
pub(super) mod values;
pub(super) mod weights;
pub(super) mod windows;

use std::sync::{Arc, OnceLock};

use ahash::AHashMap;

use self::cell_limits::CellLimits;
use self::cuts::{Cuts, outline};
use self::ends::PlainEnd;
use self::exempt::Exemptions;
use self::values::ValueSet;
use self::weights::Weights;
use self::windows::Windows;
use super::constraints::{self, Builder, ConstraintKind, count};
use super::goal::PlannedGoal;
use crate::draft::CellNumber;
use crate::error::Error;
use crate::geometry::Links;
use crate::model::Compiled;
use crate::options::{Edge, Options};
use crate::solver::{Field, Lattice, Monitor, Point, TargetMix};

#[derive(Debug)]
pub struct Plan {
    pub model: Arc<Compiled>,
    /// Without the constraints, which the other fields hold.
    pub options: Options,
    /// The grid of the output's cells.
    pub picture: Lattice,
    /// The grid of windows, which the solver fills.
    pub lattice: Lattice,
    pub windows: Windows,
    pub limits: CellLimits,
    pub exemptions: Exemptions,
    pub cuts: Cuts,
    pub mix: Weights,
    pub target_mix: TargetMix,
    /// Each with its constraint's index.
    pub anchors: Vec<(usize, Edge)>,
    /// Each with its constraint's index.
    pub world_pins: Vec<(usize, [i64; 3], ValueSet)>,
    /// The floor and the sky that a run tries first to keep.
    pub plain_ends: Vec<PlainEnd>,
    pub counts: Vec<count::Bounds>,
    /// In the order of their constraints, but with the walks last.
    pub goals: Vec<PlannedGoal>,
    /// The size of a block, and how often it may occur.
    pub repeat_limits: Vec<(Point, usize)>,
    /// The kind of each constraint.
    pub kinds: Vec<ConstraintKind>,
    /// One set for each of the model's values.
    singles: OnceLock<Vec<ValueSet>>,
}

impl Plan {
    pub fn new(
        model: &Arc<Compiled>,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let plan = Self::with_cuts(model, options, Cuts::Completed, monitor)?;
        Ok(Self { plain_ends: PlainEnd::all(model, options), ..plan })
    }

    /// A plan that asks only for a legal output, if this one asks more: plain ends, or completed cuts.
    pub fn loosened(
        &self,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Option<Self>, Error> {
        match self.with_open_cuts(options, monitor)? {
            None if !self.plain_ends.is_empty() => {
                Self::with_cuts(&self.model, options, Cuts::Completed, monitor).map(Some)
            }
            plan => Ok(plan),
        }
    }

    /// A plan that asks nothing of the hidden cells of cut windows, if this one does.
    fn with_open_cuts(
        &self,
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Option<Self>, Error> {
        let span = self.model.span();
        if span == 1 || !(self.limits.mask.is_some() || self.windows.overhang_picture()) {
            return Ok(None);
        }
        if !self.model.is_square() {
            // A sample's own cut windows are legal too, and no pattern stands for those.
            return Self::with_cuts(&self.model, options, Cuts::Waived, monitor).map(Some);
        }
        let mut shown = vec![true; span];
        let mut outlines = vec![(shown.clone(), 0)];
        let mut numbers = AHashMap::from([(shown.clone(), 0)]);
        let mut outline_of = AHashMap::new();
        monitor.scan(&self.lattice, &self.lattice.whole(), |window| {
            if self.exemptions.is_present(&self.lattice, window) {
                outline(&self.windows, &self.limits, window, &mut shown);
                let number = numbers.get(&shown).copied().unwrap_or_else(|| {
                    numbers.insert(shown.clone(), outlines.len());
                    outlines.push((shown.clone(), 0));
                    outlines.len() - 1
                });
                outlines[number].1 += 1;
                outline_of.extend((number > 0).then_some((window, number)));
            }
        })?;
        if outline_of.is_empty() {
            return Ok(None);
        }
        let (model, cuts) = match self.model.cut(&outlines, monitor) {
            Some((model, states)) => (Arc::new(model), Cuts::Exact { outline_of, states }),
            None => (self.model.clone(), Cuts::Waived),
        };
        Self::with_cuts(&model, options, cuts, monitor).map(Some)
    }

    fn with_cuts(
        model: &Arc<Compiled>,
        options: &Options,
        cuts: Cuts,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let Builder {
            limits,
            anchors,
            world_pins,
            weights,
            counts,
            goals,
            repeat_limits,
            kinds,
            ..
        } = constraints::compile(model, options)?;
        let windows = Windows::new(model, options);
        let mix = Weights::new(model, options, &weights, &counts);
        Ok(Self {
            model: model.clone(),
            options: Options {
                constraints: Vec::new(),
                guidance: options.guidance.clone(),
                ..*options
            },
            picture: windows.picture,
            lattice: windows.lattice,
            exemptions: Exemptions::find(model, &windows, &limits, &cuts, monitor)?,
            windows,
            cuts,
            limits,
            target_mix: mix.target_mix(),
            mix,
            anchors,
            world_pins,
            plain_ends: Vec::new(),
            counts,
            goals,
            repeat_limits,
            kinds,
            singles: OnceLock::new(),
        })
    }

    /// The edges, for a plan that is known to be a graph's.
    pub fn links(&self) -> &Links {
        self.model.links.as_deref().expect("only a graph has nodes")
    }

    /// The numbers of the constraints that limit what single cells may hold.
    pub fn limiting_constraints(&self) -> Vec<usize> {
        (0..self.kinds.len()).filter(|&index| self.kinds[index] == ConstraintKind::Local).collect()
    }

    /// Whether limits must be put on windows cell by cell.
    pub fn varies_by_cell(&self) -> bool {
        self.limits.vary() || !matches!(self.cuts, Cuts::Completed)
    }

    /// The set of just this value, if the model has it.
    pub fn single(&self, value: u32) -> Option<&ValueSet> {
        let singles = self.singles.get_or_init(|| {
            self.model.values.iter().map(|&value| ValueSet::of(&[value])).collect()
        });
        self.model.find(value).map(|index| &singles[index])
    }

    /// The window from which a free cell's value is read. A cell between template values that the
    /// model lacks may have none.
    #[inline]
    pub fn owner(&self, at: Point) -> Option<(Point, usize)> {
        let window = [0, 1, 2].map(|axis| at[axis].min(self.lattice.size[axis] - 1));
        if self.exemptions.is_present(&self.lattice, window) {
            return Some((
                window,
                self.model.offset([0, 1, 2].map(|axis| at[axis] - window[axis])),
            ));
        }
        self.windows.over(at).find(|&(window, _)| self.exemptions.is_present(&self.lattice, window))
    }

    /// An empty field, with room for origins if the model is a texture.
    pub fn new_field(&self, lattice: Lattice) -> Field {
        match &self.model.links {
            Some(links) => Field::linked(links.clone()),
            None if self.model.texture().is_some() => Field::with_origins(lattice),
            None => Field::new(lattice),
        }
    }

    /// Whether the template is the first sample, with a part left free.
    pub fn regrows_sample(&self) -> bool {
        self.options.guidance.regrowth.as_ref().is_some_and(|regrowth| regrowth.is_sample)
    }

    /// For a solved cell of a texture, the cell of the samples that it shows. That is the draft's
    /// choice, unless a constraint has given the cell another state since.
    #[inline]
    pub fn origin(&self, field: &Field, at: Point) -> Option<CellNumber> {
        let (drafting, texture) = (self.model.drafting.as_ref()?, self.model.texture()?);
        let (state, origin) = (field.get(at)?, field.origin(at)?);
        match drafting.state(origin) == state {
            true => Some(origin),
            false => texture.example(self.model.value(state, 0)),
        }
    }

    /// A cell's value: `None` outside the mask, and while it is unsolved. For a texture it is the
    /// value that represents the cell's shade.
    #[inline]
    pub fn value(&self, field: &Field, at: Point) -> Option<u32> {
        if !self.limits.is_inside(at) {
            return None;
        }
        self.limits.kept(at).or_else(|| match self.owner(at) {
            Some((window, offset)) => Some(self.model.value(field.get(window)?, offset)),
            None => self.exemptions.uncovered_value(at),
        })
    }
}
