//! What a search does differently on a graph, which has no boxes to clear.

use super::{Search, UNDECIDED};
use crate::geometry::{Ball, Links};
use crate::solver::{Conflict, bits};

/// Contradictions before a proof first starts over. Each next wait is half as long again.
const FIRST_RESTART: u64 = 64;

/// Counts the contradictions that a proof has met at each node. The proof decides the worst nodes
/// first and restarts now and then. Otherwise it would meet the same contradiction again under every
/// choice made elsewhere.
#[derive(Default)]
pub struct ConflictCounts {
    /// The contradictions that each node has taken part in, and the nodes for which that is not 0.
    counts: Vec<u32>,
    nodes: Vec<usize>,
    since_restart: u64,
    patience: u64,
    /// Scratch space for a repair.
    ball: Ball,
}

impl ConflictCounts {
    pub fn reset(&mut self, nodes: usize) {
        self.nodes.drain(..).for_each(|node| self.counts[node] = 0);
        self.counts.resize(nodes, 0);
        (self.since_restart, self.patience) = (0, FIRST_RESTART);
    }

    /// Returns whether it is time to start over.
    pub fn note(&mut self, conflict: &Conflict) -> bool {
        // A conflict without options rejects the whole area, and belongs to no node.
        for node in
            [conflict.cell, conflict.source].into_iter().filter(|_| !conflict.options.is_empty())
        {
            self.nodes.extend((self.counts[node] == 0).then_some(node));
            self.counts[node] = self.counts[node].saturating_add(1);
        }
        self.since_restart += 1;
        let is_due = self.since_restart > self.patience;
        if is_due {
            (self.since_restart, self.patience) = (0, self.patience + self.patience / 2);
        }
        is_due
    }
}

impl Search {
    /// The undecided node with the most contradictions for each of its options.
    pub(super) fn most_conflicted(&mut self) -> Option<usize> {
        let ConflictCounts { counts, nodes, .. } = &self.conflicts;
        self.wave.work += nodes.len() as u64 / 16;
        let open = nodes.iter().filter(|&&node| self.states[node] == UNDECIDED);
        let rated = open
            .map(|&node| (node, u64::from(counts[node]), bits::count(self.wave.set(node)) as u64));
        rated.max_by(|a, b| (a.1 * b.2).cmp(&(b.1 * a.2))).map(|(node, ..)| node)
    }

    /// Clears about `count` of the nodes nearest to `centre`.
    pub(super) fn clear_ball(
        &mut self,
        links: &Links,
        centre: usize,
        count: usize,
        times_cleared: u8,
    ) {
        let mut ball = std::mem::take(&mut self.conflicts.ball);
        ball.clear(links);
        ball.add(centre);
        ball.grow(links, count);
        let cleared = ball.nodes.len();
        // Undecided nodes next to the ball were narrowed by what is in it, so they start over too.
        ball.surround(links, cleared);
        let loosened = ball.nodes.len();
        self.recovery.restarts += usize::from(loosened == cleared);
        for (place, &node) in ball.nodes.iter().enumerate() {
            if place < cleared {
                self.recovery.times_cleared[node] =
                    self.recovery.times_cleared[node].max(times_cleared);
            }
            if place < cleared || self.states[node] == UNDECIDED {
                self.reopen(node);
            }
        }
        ball.surround(links, loosened);
        for &node in &ball.nodes {
            if bits::count(self.wave.set(node)) <= self.wave.threshold {
                self.wave.queue.push(node);
            }
        }
        self.wave.work += (ball.nodes.len() * (1 + self.wave.words / 8)) as u64;
        self.conflicts.ball = ball;
    }
}
