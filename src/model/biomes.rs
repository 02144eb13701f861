//! Groups the states into biomes.
//!
//! A ground is a state that can fill a field alone. Its biome is the states of all shapes that can
//! start and end on that ground. A wall that only ever runs out of the sample is in no biome, and snow
//! that only lies above the grass is in a second one.

use crate::solver::{Rules, State};

/// A biome that covers less of the samples than this is ignored.
const LEAST_SHARE: f64 = 0.02;
const MAX_BIOMES: usize = 8;
/// Grounds are of no use if this share of everything else cannot stand on them.
const MOSTLY_UNENDING: f64 = 0.9;

#[derive(Debug)]
pub struct Biomes {
    pub of_state: Vec<Option<u8>>,
    /// The ground of each biome, largest biome first.
    pub grounds: Vec<State>,
}

impl Biomes {
    /// The biomes that a draft builds on. Where the samples are one network, such as a grid of lines,
    /// a field of ground could never become anything else. All states then form one biome without one.
    pub fn find(rules: &Rules, weights: &[f64], axes: [bool; 2]) -> Self {
        let biomes = Self::of_rules(rules, weights, axes);
        let weight = |state: usize| weights[state];
        // Other grounds count as things: the layout of the samples places a cave's rock and soil.
        let main_ground = biomes.grounds.first().map_or(0.0, |&state| weight(state.into()));
        let unending: f64 =
            (0..rules.states).filter(|&state| biomes.of_state[state].is_none()).map(weight).sum();
        if unending > MOSTLY_UNENDING * (weights.iter().sum::<f64>() - main_ground).max(1.0) {
            return Self { of_state: vec![Some(0); rules.states], grounds: Vec::new() };
        }
        biomes
    }

    /// If no state is a ground, all form one biome. `axes` says whether x and y have any length.
    pub fn of_rules(rules: &Rules, weights: &[f64], axes: [bool; 2]) -> Self {
        // On a staggered grid the first four directions are the two slants, which serve as rows and
        // columns.
        let is_open = |&direction: &usize| {
            let [x, y, _] = rules.steps[direction];
            (x != 0 && axes[0]) || (y != 0 && axes[1])
        };
        let directions: Vec<usize> = (0..4).filter(is_open).collect();
        let fills = |&state: &State| {
            (0..rules.steps.len())
                .filter(is_open)
                .all(|direction| rules.allows(state, direction, state))
        };
        let mut candidates: Vec<State> = (0..rules.states as State).filter(fills).collect();
        candidates.sort_by(|&a, &b| weights[usize::from(b)].total_cmp(&weights[usize::from(a)]));

        let total: f64 = weights.iter().sum();
        let mut free = vec![true; rules.states];
        let mut found = Vec::new();
        for ground in candidates {
            if free[usize::from(ground)] && found.len() < MAX_BIOMES {
                let members = around(rules, ground.into(), &directions, free.clone());
                free.iter_mut().zip(&members).for_each(|(free, member)| *free &= !member);
                let weight: f64 =
                    weights.iter().zip(&members).filter(|pair| *pair.1).map(|pair| pair.0).sum();
                found.push((weight / total, ground, members));
            }
        }
        found.retain(|biome| biome.0 >= LEAST_SHARE);
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let biome = |state: usize| match found.is_empty() {
            true => Some(0),
            false => found.iter().position(|biome| biome.2[state]).map(|biome| biome as u8),
        };
        Self {
            of_state: (0..rules.states).map(biome).collect(),
            grounds: found.iter().map(|biome| biome.1).collect(),
        }
    }
}

/// Keeps those states of `inside` that occur in shapes which `ground` can surround on every side.
fn around(rules: &Rules, ground: usize, directions: &[usize], mut inside: Vec<bool>) -> Vec<bool> {
    loop {
        let before = inside.clone();
        for &direction in directions {
            let across: Vec<usize> =
                directions.iter().copied().filter(|other| other / 2 != direction / 2).collect();
            inside = grown(rules, ground, direction, &across, &inside);
        }
        if inside == before {
            return inside;
        }
    }
}

/// The states in the lines that can follow a line of `ground`, one after another. Each line must
/// itself come back to `ground` on both sides, which a staircase that only goes down never does.
fn grown(
    rules: &Rules,
    ground: usize,
    direction: usize,
    across: &[usize],
    inside: &[bool],
) -> Vec<bool> {
    if across.is_empty() {
        return reached(rules, ground, direction, inside);
    }
    let side = &rules.contacts[direction];
    let (mut touching, mut followed) =
        (vec![false; rules.states], vec![false; side.partners.len()]);
    let mut line: Vec<bool> = (0..rules.states).map(|state| state == ground).collect();
    loop {
        let mut has_grown = false;
        for state in (0..rules.states).filter(|&state| line[state]) {
            if !std::mem::replace(&mut followed[side.class_of[state] as usize], true) {
                side.of(state)
                    .iter()
                    .for_each(|&next| touching[usize::from(next)] = inside[usize::from(next)]);
                has_grown = true;
            }
        }
        if !has_grown {
            return line;
        }
        line = across
            .iter()
            .fold(touching.clone(), |line, &sideways| reached(rules, ground, sideways, &line));
    }
}

fn reached(rules: &Rules, from: usize, direction: usize, through: &[bool]) -> Vec<bool> {
    let side = &rules.contacts[direction];
    let (mut reached, mut followed) = (vec![false; rules.states], vec![false; side.partners.len()]);
    let mut waiting = vec![from];
    reached[from] = true;
    while let Some(state) = waiting.pop() {
        if !std::mem::replace(&mut followed[side.class_of[state] as usize], true) {
            let next = side.of(state).iter().map(|&next| usize::from(next));
            waiting.extend(
                next.filter(|&next| through[next] && !std::mem::replace(&mut reached[next], true)),
            );
        }
    }
    reached
}
