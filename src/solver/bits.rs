//! Sets of states as raw words.

use super::State;

#[inline(always)]
pub fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

/// Whether the set holds two states or more. This is faster than counting a large set.
#[inline(always)]
pub fn has_several(set: &[u64]) -> bool {
    let mut found = 0;
    set.chunks(32).any(|words| {
        found += count(words);
        found > 1
    })
}

#[inline(always)]
pub fn insert(set: &mut [u64], state: usize) {
    set[state / 64] |= 1 << (state % 64);
}

#[inline(always)]
pub fn contains(set: &[u64], state: usize) -> bool {
    set[state / 64] >> (state % 64) & 1 == 1
}

#[inline(always)]
pub fn intersects(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |any, (a, b)| any | a & b) != 0
}

#[inline(always)]
pub fn is_subset(inner: &[u64], outer: &[u64]) -> bool {
    inner.iter().zip(outer).fold(0, |any, (inner, outer)| any | inner & !outer) == 0
}

/// The state in a set that has exactly one. Branch-free, since the word that holds it is random.
#[inline(always)]
pub fn only(set: &[u64]) -> State {
    let place = |(index, &word): (usize, &u64)| {
        (index * 64 + word.trailing_zeros() as usize) * usize::from(word != 0)
    };
    set.iter().enumerate().map(place).sum::<usize>() as State
}

/// Visits the states in rising order.
#[inline(always)]
pub fn for_each(set: &[u64], mut visit: impl FnMut(usize)) {
    if let &[low, high] = set {
        // One loop over both words mispredicts once instead of twice.
        let mut rest = u128::from(high) << 64 | u128::from(low);
        while rest != 0 {
            visit(rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
        return;
    }
    for (group, words) in set.chunks(64).enumerate() {
        let flag = |(index, &word): (usize, &u64)| u64::from(word != 0) << index;
        let mut occupied = words.iter().enumerate().map(flag).fold(0, |all, flag| all | flag);
        while occupied != 0 {
            let index = occupied.trailing_zeros() as usize;
            occupied &= occupied - 1;
            let mut rest = words[index];
            while rest != 0 {
                visit((group * 64 + index) * 64 + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
        }
    }
}

pub fn members(set: &[u64]) -> Vec<usize> {
    let mut members = Vec::new();
    for_each(set, |state| members.push(state));
    members
}
