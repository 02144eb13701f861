//! Pins in the world's cells. Each group of them is first solved into the background, and then held.

use ahash::AHashMap;

use super::fragment::{Fragment, Rect, WorldShape, hull, overlap};
use crate::error::Error;
use crate::run::plan::Plan;
use crate::run::plan::starts::{Bands, Starts};
use crate::run::plan::values::ValueSet;
use crate::solver::{Cells, Point, Restrictions, State, bits};

/// How far around a group the background may be solved again, in each try.
pub const MARGINS: [i64; 6] = [4, 8, 8, 16, 16, 32];
/// The cells in the rectangle of one group, on all levels.
const MAX_GROUP_CELLS: i64 = 1 << 20;

pub struct Pins {
    /// What each window over a pin may be. Weights of 0 are part of that.
    pub windows: AHashMap<[i64; 3], Vec<u64>>,
    /// Rectangles around pins, too far apart for their widest margins to touch.
    pub groups: Vec<Rect>,
    /// The states that weights of 0 allow in all other windows.
    unbanned: Vec<u64>,
    /// For each constraint, whether it is not such a weight.
    enabled: Vec<bool>,
}

impl Pins {
    pub fn new(plan: &Plan, shape: WorldShape) -> Result<Self, Error> {
        let (model, bans) = (&plan.model, &plan.limits.bans);
        let mut over: AHashMap<[i64; 3], Vec<(usize, &ValueSet)>> = AHashMap::new();
        let mut groups: Vec<Rect> = Vec::new();
        for (_, at, values) in &plan.world_pins {
            for (offset, step) in model.stencil.iter().enumerate() {
                let by = model
                    .tessellation
                    .offset(at.map(|along| (along & 1) as usize), step.map(|by| -by));
                over.entry([0, 1, 2].map(|axis| at[axis] + by[axis] as i64))
                    .or_default()
                    .push((offset, values));
            }
            let reach = model.width.max(model.height) as i64;
            let mut group = shape.grow(&[at[0]..at[0] + 1, at[1]..at[1] + 1], reach);
            let gap = 2 * MARGINS[MARGINS.len() - 1] + 1;
            while let Some(near) =
                groups.iter().position(|other| overlap(&shape.grow(other, gap), &group))
            {
                group = hull(&group, &groups.swap_remove(near));
            }
            if group.iter().map(|range| range.end - range.start).product::<i64>()
                * shape.lattice.size[2] as i64
                > MAX_GROUP_CELLS
            {
                return Err(Error::Incompatible(
                    "pins that lie close together are solved in one piece, which may have a million cells; leave 100 free cells between some of them",
                ));
            }
            groups.push(group);
        }
        let allowed = |pinned: &[(usize, &ValueSet)]| {
            let mut set = model.rules.all.clone();
            let free = (0..model.span()).filter(|offset| pinned.iter().all(|pin| pin.0 != *offset));
            let banned = free.flat_map(|offset| bans.iter().map(move |ban| (offset, &ban.values)));
            for (offset, values) in banned.chain(pinned.iter().copied()) {
                set.iter_mut()
                    .zip(values.states(model, offset))
                    .for_each(|(word, allowed)| *word &= allowed);
            }
            set
        };
        Ok(Self {
            windows: over.into_iter().map(|(window, pinned)| (window, allowed(&pinned))).collect(),
            unbanned: if groups.is_empty() { Vec::new() } else { allowed(&[]) },
            groups,
            enabled: (0..plan.kinds.len())
                .map(|index| bans.iter().all(|ban| ban.constraint != index))
                .collect(),
        })
    }

    /// Whether the anchors let a state stand in a window.
    pub fn suits_edges(&self, bands: &Bands, window: Point, state: State) -> bool {
        bands.over(window).all(|(constraint, states)| {
            constraint.is_some_and(|index| !self.enabled[index])
                || bits::contains(states, state.into())
        })
    }
}

/// The limits on a fragment of the world.
pub struct Pinned<'a> {
    pub starts: Starts<'a>,
    pub pins: &'a Pins,
    pub fragment: &'a Fragment,
}

impl Restrictions for Pinned<'_> {
    fn start(&self, cells: &mut Cells) {
        let (area, first) = (cells.area, self.fragment.place(cells.area.origin));
        let rect = [0, 1].map(|axis| first[axis]..first[axis] + area.size[axis] as i64);
        if !self.pins.groups.iter().any(|group| overlap(group, &rect)) {
            return self.starts.start(cells);
        }
        Starts { enabled: &self.pins.enabled, ..self.starts }.start(cells);
        let mut cell = 0;
        self.fragment.field.lattice.for_each(&area, |at| {
            cells.limit(
                cell,
                self.pins.windows.get(&self.fragment.place(at)).unwrap_or(&self.pins.unbanned),
            );
            cell += 1;
        });
    }
}
