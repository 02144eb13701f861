//! The output under check, and which of its cells the rules apply to.

use super::board::Board;
use crate::error::Error;
use crate::geometry::Tessellation;
use crate::grid::{Axes, Grid, Position, Size};
use crate::limits::MAX_BLOCK_SIDE;
use crate::options::{Constraint, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellRole {
    /// Chosen by the generator.
    Free,
    /// Drawn in a template.
    Kept,
    /// Drawn in a template, with a value that the rules do not know.
    Foreign,
    /// Outside a mask.
    Outside,
}

pub struct Scope<'a> {
    pub output: &'a Grid,
    pub size: Size,
    pub periodic: Axes,
    pub board: Board,
    /// The neighbours of each node of a graph. They replace those of the board.
    pub linked: Option<Vec<Vec<u32>>>,
    pub constraints: &'a [Constraint],
    chunk: (i64, i64),
    /// `None` if every cell is free.
    roles: Option<Grid<CellRole>>,
    masked: bool,
}

impl<'a> Scope<'a> {
    pub fn new(
        output: &'a Grid,
        options: &'a Options,
        tessellation: Tessellation,
        is_known: impl Fn(u32) -> bool,
    ) -> Result<Self, Error> {
        let size = output.size();
        if size != options.size || size.cells() == 0 {
            return Err(Error::Incompatible(
                "the output to check must have the size in the options, and at least one cell",
            ));
        }
        let board = Board { size, periodic: options.periodic, tessellation };
        board.validate()?;
        let (mut masks, mut templates) = (Vec::new(), Vec::new());
        for (index, constraint) in options.constraints.iter().enumerate() {
            if let Some(problem) = mismatch(constraint, size) {
                return Err(Error::InvalidConstraint { index, problem });
            }
            match constraint {
                Constraint::Mask { inside, .. } => masks.push(inside),
                _ => templates.extend(constraint.template()),
            }
        }
        let role = |at| {
            if masks.iter().any(|mask| !marked(mask, at)) {
                return CellRole::Outside;
            }
            match templates.iter().find_map(|&(origin, cells)| *cells.placed(origin, at)?) {
                None => CellRole::Free,
                Some(value) if is_known(value) => CellRole::Kept,
                Some(_) => CellRole::Foreign,
            }
        };
        Ok(Self {
            output,
            size,
            periodic: options.periodic,
            board,
            linked: None,
            constraints: &options.constraints,
            chunk: options.chunk.unwrap_or_default(),
            roles: (masks.len() + templates.len() > 0).then(|| Grid::from_fn(size, role)),
            masked: !masks.is_empty(),
        })
    }

    pub fn all_free(&self) -> bool {
        self.roles.is_none()
    }

    pub fn is_masked(&self) -> bool {
        self.masked
    }

    pub fn role(&self, at: Position) -> CellRole {
        self.roles.as_ref().map_or(CellRole::Free, |roles| roles[at])
    }

    /// The cell and the values of a pin, unless it lies in another chunk of the world.
    pub fn pinned(&self, constraint: &'a Constraint) -> Option<(Position, &'a [u32])> {
        match constraint {
            Constraint::Pin { at, values } => Some((*at, values)),
            Constraint::WorldPin { at, level, values } => {
                let local = |at: i64, chunk: i64, length: usize| {
                    usize::try_from(at.checked_sub(chunk.checked_mul(length as i64)?)?).ok()
                };
                let (x, y) = (
                    local(at.0, self.chunk.0, self.size.width)?,
                    local(at.1, self.chunk.1, self.size.height)?,
                );
                Some((Position { x, y, z: *level }, &values[..]))
                    .filter(|pin| self.size.contains(pin.0))
            }
            _ => None,
        }
    }

    pub fn is_inside(&self, at: Position) -> bool {
        self.role(at) != CellRole::Outside
    }

    /// Whether a cell is inside the mask and holds one of the values.
    pub fn holds(&self, values: &[u32], at: Position) -> bool {
        self.is_inside(at) && values.contains(&self.output[at])
    }

    pub fn cells_of(&self, values: &[u32]) -> Vec<Position> {
        self.size.positions().filter(|&at| self.holds(values, at)).collect()
    }

    /// The cells that no mask leaves out.
    pub fn inside(&self) -> impl Iterator<Item = Position> {
        self.size.positions().filter(|&at| self.is_inside(at))
    }

    /// The cells that share a face or an edge of the graph with one.
    pub fn neighbours(&self, at: Position) -> impl Iterator<Item = Position> {
        let linked = self.linked.iter().flat_map(move |nodes| &nodes[at.x]);
        let on_board = self.linked.is_none().then(|| self.board.neighbours(at));
        on_board.into_iter().flatten().chain(linked.map(|&node| Position::new(node as usize, 0)))
    }
}

/// Whether a template frees a window or pair with these cells from the rules.
pub fn is_exempt(roles: &[CellRole]) -> bool {
    !roles.contains(&CellRole::Free) || roles.contains(&CellRole::Foreign)
}

/// Reads a layout, of which a flat one covers every level.
pub fn marked(layout: &Grid<bool>, at: Position) -> bool {
    let z = if layout.size().depth == 1 { 0 } else { at.z };
    layout[Position { z, ..at }]
}

/// Why a constraint cannot apply to an output of this size.
fn mismatch(constraint: &Constraint, size: Size) -> Option<String> {
    let flat = Size::new(size.width, size.height);
    let wrong_size = |found: Size| format!("it is {found}, but the output is {size}");
    match constraint {
        Constraint::Pin { at, .. } if !size.contains(*at) => {
            Some(format!("{at} is outside the {size} output"))
        }
        Constraint::TemplateAt { origin, cells } if !size.holds(*origin, cells.size()) => Some(
            format!("it is {}, which does not fit the {size} output at {origin}", cells.size()),
        ),
        Constraint::Mask { inside: layout, .. } | Constraint::Allow { cells: layout, .. }
            if layout.size() != size && layout.size() != flat =>
        {
            Some(wrong_size(layout.size()))
        }
        Constraint::MaxRepeats { width, height, .. }
            if *width.min(height) == 0 || *width.max(height) > MAX_BLOCK_SIDE =>
        {
            Some(format!("a block is {width}x{height}; use sides from 1 to {MAX_BLOCK_SIDE}"))
        }
        Constraint::Gate { start, key, door, goal, .. }
            if [start, key, goal].into_iter().flatten().any(|value| door.contains(value)) =>
        {
            Some(
                "the door is also the start, the key or the goal; give it a value of its own"
                    .into(),
            )
        }
        _ => None,
    }
}
