//! All that the solver knows of a model: the weights, and which states may touch.

use super::{State, bits};
use crate::geometry::Step;

/// Up to this many words a set, every state has a precomputed row for each direction. The table is
/// quadratic, so larger models go through their contact classes instead.
const MAX_TABLE_WORDS: usize = 16;

/// The states allowed on one side of each state. A model has one such table for each direction.
#[derive(Debug)]
pub struct Contacts {
    /// Each state's class: states of one class accept the same neighbours on this side.
    pub class_of: Vec<u32>,
    /// For each class, the states accepted on this side.
    pub partners: Vec<Vec<State>>,
}

impl Contacts {
    pub fn of(&self, state: usize) -> &[State] {
        &self.partners[self.class_of[state] as usize]
    }
}

/// The partners of each class as a sparse bitset: the index and value of each word that is not 0.
#[derive(Debug)]
pub(super) struct Packed {
    ends: Vec<u32>,
    words: Vec<(u32, u64)>,
}

impl Packed {
    fn new(side: &Contacts) -> Self {
        let (mut ends, mut words) = (vec![0], Vec::new());
        for partners in &side.partners {
            let runs = partners.chunk_by(|a, b| a / 64 == b / 64);
            words.extend(runs.map(|run| {
                (u32::from(run[0] / 64), run.iter().fold(0, |word, state| word | 1 << (state % 64)))
            }));
            ends.push(words.len() as u32);
        }
        Self { ends, words }
    }

    #[inline(always)]
    pub fn of(&self, class: usize) -> &[(u32, u64)] {
        &self.words[self.ends[class] as usize..self.ends[class + 1] as usize]
    }
}

#[derive(Debug)]
pub struct Rules {
    pub states: usize,
    /// Words in a set of states.
    pub words: usize,
    /// From a cell to its neighbour, for each direction. Empty for a graph.
    pub steps: &'static [Step],
    pub contacts: Vec<Contacts>,
    /// The set of all states.
    pub all: Vec<u64>,
    /// Whether some state has no partner on some side.
    pub has_dead_ends: bool,
    /// Whether every state may touch every other.
    pub is_free: bool,
    /// The sets allowed beside each state, by state and then direction. Empty for large models.
    pub(super) rows: Vec<u64>,
    /// One for each direction. Only models too large for `rows` have these.
    pub(super) packed: Vec<Packed>,
    /// Each state's `w` and `w log2 w`.
    pub(super) entropy_terms: Vec<[f32; 2]>,
}

impl Rules {
    pub fn new(weights: &[f64], contacts: Vec<Contacts>, steps: &'static [Step]) -> Self {
        let states = weights.len();
        let tabled = states <= MAX_TABLE_WORDS * 64;
        let words = states.div_ceil(64).max(1);
        let words = if tabled { words.next_power_of_two() } else { words };

        let mut rows = vec![0; if tabled { states * contacts.len() * words } else { 0 }];
        for (index, row) in rows.chunks_mut(words).enumerate() {
            let partners = contacts[index % contacts.len()].of(index / contacts.len());
            partners.iter().for_each(|&partner| bits::insert(row, partner.into()));
        }
        let mut all = vec![0; words];
        (0..states).for_each(|state| bits::insert(&mut all, state));
        let term = |weight: f32| [weight, weight * libm::log2f(weight)];
        Self {
            states,
            words,
            steps,
            has_dead_ends: contacts.iter().any(|side| (0..states).any(|s| side.of(s).is_empty())),
            is_free: contacts.iter().all(|side| (0..states).all(|s| side.of(s).len() == states)),
            packed: if steps.is_empty() || tabled {
                Vec::new()
            } else {
                contacts.iter().map(Packed::new).collect()
            },
            contacts,
            all,
            rows,
            entropy_terms: scaled(weights).into_iter().map(term).collect(),
        }
    }

    /// The states that pass `test`.
    pub fn set_of(&self, test: impl Fn(usize) -> bool) -> Vec<u64> {
        let mut set = vec![0; self.words];
        (0..self.states).filter(|&state| test(state)).for_each(|s| bits::insert(&mut set, s));
        set
    }

    /// The states allowed one step in `direction` from `state`.
    #[inline]
    pub fn beside<'a>(
        &'a self,
        state: State,
        direction: usize,
        scratch: &'a mut Vec<u64>,
    ) -> &'a [u64] {
        if self.is_free {
            return &self.all;
        } else if !self.rows.is_empty() {
            let row = usize::from(state) * self.contacts.len() + direction;
            return &self.rows[row * self.words..][..self.words];
        }
        scratch.clear();
        scratch.resize(self.words, 0);
        let partners = self.contacts[direction].of(state.into());
        partners.iter().for_each(|&partner| bits::insert(scratch, partner.into()));
        scratch
    }

    /// Whether `next` may stand one step in `direction` from `state`.
    #[inline]
    pub fn allows(&self, state: State, direction: usize, next: State) -> bool {
        match self.rows.is_empty() && !self.is_free {
            true => self.contacts[direction].of(state.into()).contains(&next),
            false => bits::contains(self.beside(state, direction, &mut Vec::new()), next.into()),
        }
    }

    /// Which states can stand deep inside a grid that is endless along the given axes.
    pub fn survivors(&self, endless: [bool; 3]) -> Vec<bool> {
        let open = |&d: &usize| (0..3).all(|axis| endless[axis] || self.steps[d][axis] == 0);
        let directions: Vec<usize> = (0..self.steps.len()).filter(open).collect();
        let mut alive = vec![true; self.states];
        loop {
            let before = alive.clone();
            for side in directions.iter().map(|&direction| &self.contacts[direction]) {
                let supported =
                    |partners: &Vec<State>| partners.iter().any(|&p| alive[usize::from(p)]);
                let supported: Vec<bool> = side.partners.iter().map(supported).collect();
                for (alive, &class) in alive.iter_mut().zip(&side.class_of) {
                    *alive &= supported[class as usize];
                }
            }
            if alive == before {
                return alive;
            }
        }
    }
}

/// Weights as fractions of the largest, kept where `f32` sums and products stay exact enough.
pub(super) fn scaled(weights: &[f64]) -> Vec<f32> {
    let largest = weights.iter().fold(f64::MIN_POSITIVE, |largest, &weight| largest.max(weight));
    weights.iter().map(|weight| (weight / largest).max(1e-12) as f32).collect()
}
