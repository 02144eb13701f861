//! Random constraints. A recipe takes its values from a grid, so that the grid tends to satisfy it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use wavetile::{Constraint, Edge, Grid, Position, Size};

/// Values that no rules have.
const OUTSIDE: u32 = 900;
pub const FOREIGN: u32 = 901;

/// Hundredths of the output's width, height and depth.
type Spot = [usize; 3];

#[derive(Clone, Copy, Debug)]
pub struct Area(Spot, Spot);

#[derive(Clone, Debug)]
pub enum Recipe {
    Anchor(Edge),
    Border,
    Pin(Spot),
    Template { hole: Area, foreign: Option<Spot> },
    Mask { cut: Area },
    Allow(Area),
    Weight(usize, f64),
    Connect(Vec<Spot>),
    Count { of: Spot, below: usize, above: usize },
    MaxRepeats(usize, usize, usize),
    Spacing(Spot, usize),
    MaxRun(Spot, usize),
    Path { spots: [Spot; 3], min: usize, slack: usize },
    Gate([Spot; 5]),
}

pub fn recipes() -> impl Strategy<Value = Vec<Recipe>> {
    let spot = || [0..100_usize, 0..100, 0..100];
    let area = || (spot(), spot()).prop_map(|(a, b)| Area(a, b));
    let foreign = proptest::option::weighted(0.3, spot());
    let recipe = prop_oneof![
        select(&[Edge::Top, Edge::Bottom, Edge::Left, Edge::Right][..]).prop_map(Recipe::Anchor),
        Just(Recipe::Border),
        spot().prop_map(Recipe::Pin),
        spot().prop_map(Recipe::Pin),
        (area(), foreign).prop_map(|(hole, foreign)| Recipe::Template { hole, foreign }),
        area().prop_map(|cut| Recipe::Mask { cut }),
        area().prop_map(Recipe::Allow),
        (0..16_usize, select(&[0.0, 0.0, 0.2, 5.0][..])).prop_map(|(v, f)| Recipe::Weight(v, f)),
        vec(spot(), 1..3).prop_map(Recipe::Connect),
        (spot(), 0..3_usize, 0..3_usize).prop_map(|(of, below, above)| Recipe::Count {
            of,
            below,
            above
        }),
        (1..=3_usize, 2..=3_usize, 1..9_usize).prop_map(|(w, h, k)| Recipe::MaxRepeats(w, h, k)),
        (spot(), 1..4_usize).prop_map(|(of, distance)| Recipe::Spacing(of, distance)),
        (spot(), 1..4_usize).prop_map(|(of, length)| Recipe::MaxRun(of, length)),
        ([spot(), spot(), spot()], 0..4_usize, 0..3_usize)
            .prop_map(|(spots, min, slack)| Recipe::Path { spots, min, slack }),
        [spot(), spot(), spot(), spot(), spot()].prop_map(Recipe::Gate),
    ];
    vec(recipe, 1..5).prop_map(|mut recipes| {
        // The command line takes one mask and one template.
        let mut kinds = Vec::new();
        recipes.retain(|recipe| {
            let kind = std::mem::discriminant(recipe);
            let again = kinds.contains(&kind);
            kinds.push(kind);
            !(again && matches!(recipe, Recipe::Mask { .. } | Recipe::Template { .. }))
        });
        recipes
    })
}

fn place([x, y, z]: Spot, size: Size) -> Position {
    Position { x: x * size.width / 100, y: y * size.height / 100, z: z * size.depth / 100 }
}

impl Area {
    /// The area reaches through every level.
    fn holds(self, at: Position, size: Size) -> bool {
        let (a, b) = (place(self.0, size), place(self.1, size));
        (a.x.min(b.x)..=a.x.max(b.x)).contains(&at.x)
            && (a.y.min(b.y)..=a.y.max(b.y)).contains(&at.y)
    }
}

/// Makes the constraints, with `source` as it looks once masked and drawn over.
pub fn cook(
    recipes: &[Recipe],
    source: &Grid,
    values: &[u32],
    anchors: bool,
) -> (Vec<Constraint>, Grid) {
    let size = source.size();
    let flat = Size::new(size.width, size.height);
    let mut finished = source.clone();
    for recipe in recipes {
        if let Recipe::Template { foreign: Some(spot), .. } = recipe {
            finished[place(*spot, size)] = FOREIGN;
        }
    }
    for recipe in recipes {
        if let Recipe::Mask { cut } = recipe {
            let masked = |at| {
                if cut.holds(at, size) { OUTSIDE } else { finished[at] }
            };
            finished = Grid::from_fn(size, masked);
        }
    }
    let value_at = |spot: &Spot| source[place(*spot, size)];
    let values_where = |chosen: &dyn Fn(Position) -> bool| {
        let picked = Grid::from_fn(size, |at| chosen(at).then_some(source[at]));
        let is_picked = |value: &u32| picked.cells().contains(&Some(*value));
        values.iter().copied().filter(is_picked).collect()
    };
    let constraint = |recipe: &Recipe| match *recipe {
        Recipe::Anchor(edge) => Constraint::Anchor(edge),
        Recipe::Border => Constraint::Border(values_where(&|at| {
            at.x == 0 || at.y == 0 || at.x + 1 == size.width || at.y + 1 == size.height
        })),
        Recipe::Pin(spot) => {
            Constraint::Pin { at: place(spot, size), values: vec![value_at(&spot)] }
        }
        Recipe::Template { hole, .. } => Constraint::TemplateAt {
            origin: Position::default(),
            cells: Grid::from_fn(size, |at| {
                let is_foreign = finished[at] == FOREIGN;
                (is_foreign || !hole.holds(at, size))
                    .then(|| if is_foreign { FOREIGN } else { source[at] })
            }),
        },
        Recipe::Mask { cut } => Constraint::Mask {
            inside: Grid::from_fn(flat, |at| !cut.holds(at, size)),
            outside: OUTSIDE,
        },
        Recipe::Allow(area) => Constraint::Allow {
            cells: Grid::from_fn(flat, |at| area.holds(at, size)),
            values: values_where(&|at| area.holds(at, size)),
        },
        Recipe::Weight(index, factor) => {
            Constraint::Weight { values: vec![values[index % values.len()]], factor }
        }
        Recipe::Connect(ref spots) => Constraint::Connect(spots.iter().map(value_at).collect()),
        Recipe::Count { of, below, above } => {
            let value = value_at(&of);
            let count = finished.cells().iter().filter(|&&cell| cell == value).count();
            Constraint::Count {
                values: vec![value],
                min: count.saturating_sub(below),
                max: count + above,
            }
        }
        Recipe::MaxRepeats(width, height, limit) => Constraint::MaxRepeats { width, height, limit },
        Recipe::Spacing(of, distance) => {
            Constraint::Spacing { values: vec![value_at(&of)], distance }
        }
        Recipe::MaxRun(of, length) => Constraint::MaxRun { values: vec![value_at(&of)], length },
        Recipe::Path { spots, min, slack } => {
            let [from, to, walkable] = spots.map(|spot| vec![value_at(&spot)]);
            Constraint::Path { from, to, walkable, min, max: min + slack }
        }
        Recipe::Gate(spots) => {
            let [start, key, door, goal, walkable] = spots.map(|spot| vec![value_at(&spot)]);
            Constraint::Gate { start, key, door, goal, walkable }
        }
    };
    let usable = recipes.iter().filter(|recipe| match recipe {
        Recipe::Anchor(_) => anchors,
        Recipe::Pin(spot) => finished[place(*spot, size)] != OUTSIDE,
        Recipe::Gate([start, key, door, goal, _]) => {
            ![start, key, goal].map(value_at).contains(&value_at(door))
        }
        _ => true,
    });
    (usable.map(constraint).collect(), finished)
}
