//! A set of values, and the states that show one of them.

use std::sync::OnceLock;

use ahash::AHashSet;

use crate::model::Compiled;
use crate::solver::bits;

#[derive(Debug)]
pub struct ValueSet {
    listed: Vec<u32>,
    /// Holds every value but the listed ones.
    inverted: bool,
    /// One set of states for each offset in a pattern, made on first use.
    states: OnceLock<Vec<u64>>,
    /// The cache of [`ValueSet::convertible`], in the same form.
    convertible: OnceLock<Vec<u64>>,
}

impl ValueSet {
    pub fn of(values: &[u32]) -> Self {
        let mut listed = values.to_vec();
        listed.sort_unstable();
        Self { listed, inverted: false, states: OnceLock::new(), convertible: OnceLock::new() }
    }

    pub fn except(values: &[u32]) -> Self {
        Self { inverted: true, ..Self::of(values) }
    }

    #[inline]
    pub fn contains(&self, value: u32) -> bool {
        self.listed.binary_search(&value).is_ok() != self.inverted
    }

    /// Whether a cell holds one of the values. Cells outside the mask hold none.
    #[inline]
    pub fn holds(&self, cell: Option<u32>) -> bool {
        cell.is_some_and(|value| self.contains(value))
    }

    /// Whether every one of its values is in `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        match self.members() {
            Some(members) => members.iter().all(|&value| other.contains(value)),
            None => other.inverted && other.listed.iter().all(|&value| !self.contains(value)),
        }
    }

    /// Whether some value is in both.
    pub fn meets(&self, other: &Self) -> bool {
        let members = self.members().or(other.members());
        members.is_none_or(|members| {
            members.iter().any(|&value| self.contains(value) && other.contains(value))
        })
    }

    /// The members, unless the set was made with [`ValueSet::except`].
    pub fn members(&self) -> Option<&[u32]> {
        (!self.inverted).then_some(&self.listed)
    }

    /// The states whose pattern has one of the values at `offset`.
    #[inline]
    pub fn states(&self, model: &Compiled, offset: usize) -> &[u64] {
        let words = model.rules.words;
        let sets = self.states.get_or_init(|| {
            let mut sets = vec![0; model.span() * words];
            for (index, _) in
                model.patterns.iter().enumerate().filter(|&(_, &value)| self.contains(value))
            {
                bits::insert(&mut sets[index % model.span() * words..], index / model.span());
            }
            sets
        });
        &sets[offset * words..][..words]
    }

    /// The states that differ from one of [`ValueSet::states`] at most at `offset`.
    pub fn convertible(&self, model: &Compiled, offset: usize) -> &[u64] {
        let sets = self.convertible.get_or_init(|| {
            let convertible_at = |offset: usize| {
                let rest = |state| {
                    let (before, after) = model.pattern(state).split_at(offset);
                    (before, &after[1..])
                };
                let holding = bits::members(self.states(model, offset));
                let rests: AHashSet<_> = holding.into_iter().map(rest).collect();
                model.rules.set_of(|state| rests.contains(&rest(state)))
            };
            (0..model.span()).flat_map(convertible_at).collect()
        });
        &sets[offset * model.rules.words..][..model.rules.words]
    }

    /// How many cells of each pattern hold one of the values.
    pub fn occurrences(&self, model: &Compiled) -> Vec<usize> {
        let count = |pattern: &[u32]| pattern.iter().filter(|&&value| self.contains(value)).count();
        model.patterns.chunks(model.span()).map(count).collect()
    }
}
