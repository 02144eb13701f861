//! The hot loop: propagate, settle, choose. It is compiled once for each size of set and each CPU.

use multiversion::multiversion;

use super::{Decision, Search, UNDECIDED};
use crate::solver::kernel::Halt;
use crate::solver::{Heuristic, Mix, Problem, Random, bits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Done,
    Conflict,
    Pause,
}

/// The inputs of one call of the hot loop, and the limits at which it pauses.
pub(super) struct Burst<'a> {
    pub problem: &'a Problem<'a>,
    pub mix: &'a mut Mix,
    pub random: &'a mut Random,
    pub max_choices: u64,
    pub max_work: u64,
}

impl Search {
    pub(super) fn advance(&mut self, burst: &mut Burst) -> Outcome {
        #[cfg(test)]
        if self.portable {
            return self.advance_specialised(burst);
        }
        advance_on_best_cpu(self, burst)
    }

    #[inline(always)]
    fn advance_specialised(&mut self, burst: &mut Burst) -> Outcome {
        let rules = burst.problem.rules;
        match (rules.words, rules.steps.len()) {
            (1, 4) => self.advance_with::<1, 4>(burst),
            (2, 4) => self.advance_with::<2, 4>(burst),
            (4, 4) => self.advance_with::<4, 4>(burst),
            (8, 4) => self.advance_with::<8, 4>(burst),
            (16, 4) => self.advance_with::<16, 4>(burst),
            (1, 6) => self.advance_with::<1, 6>(burst),
            (2, 6) => self.advance_with::<2, 6>(burst),
            (4, 6) => self.advance_with::<4, 6>(burst),
            (8, 6) => self.advance_with::<8, 6>(burst),
            (16, 6) => self.advance_with::<16, 6>(burst),
            _ => self.advance_with::<0, 0>(burst),
        }
    }

    /// Propagates and chooses until something else must happen. `W` is the words in a set and `D`
    /// the directions; 0 leaves them to run time.
    // A browser's compiler handles many small functions better than one large one.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn advance_with<const W: usize, const D: usize>(&mut self, burst: &mut Burst) -> Outcome {
        let problem = burst.problem;
        let words = if W == 0 { self.wave.words } else { W };
        loop {
            let halt = match &problem.field.links {
                _ if W > 0 => self.wave.propagate_tabled::<W, D>(problem.rules),
                Some(links) => self.wave.propagate_linked(problem.rules, links, &mut self.scratch),
                None => self.wave.propagate_classed(problem.rules, &mut self.scratch),
            };
            match halt {
                Halt::Settled => {}
                Halt::Conflict => return Outcome::Conflict,
                Halt::Unfinished => {
                    self.make_trail_room();
                    // With many states, one propagation can take seconds.
                    if self.wave.work >= burst.max_work && !self.wave.queue.is_empty() {
                        return Outcome::Pause;
                    }
                    continue;
                }
            }
            if self.revise_cost > 0 {
                problem.restrictions.revise(&mut self.cells(problem));
                if self.wave.conflict.is_some() {
                    return Outcome::Conflict;
                } else if !self.wave.queue.is_empty() {
                    continue;
                }
            }
            if self.effort.choices >= burst.max_choices || self.wave.work >= burst.max_work {
                return Outcome::Pause;
            }
            self.settle(words, burst);
            // A flood keeps growing at the cells of lowest entropy, so escape to the most open cell.
            let escape = burst.mix.is_flooding().then(|| self.agenda.order.highest(burst.random));
            let hardest = if W == 0 { self.most_conflicted() } else { None };
            let next = match hardest.or(escape.flatten()) {
                None => self.agenda.next_cell(&self.states, burst.random),
                found => found,
            };
            let Some(cell) = next else { return Outcome::Done };

            let set = &mut self.wave.sets[cell * words..][..words];
            let state = match &problem.draft {
                Some(draft) if self.targets[cell] != UNDECIDED => {
                    burst.mix.choose_near(set, self.targets[cell], draft.features, burst.random)
                }
                _ => burst.mix.choose(set, burst.random),
            };
            self.decisions.push(Decision { cell, state, trail_mark: self.wave.trail.len });
            self.wave.trail.push(cell, set);
            for (index, word) in set.iter_mut().enumerate() {
                *word = u64::from(index == usize::from(state) / 64) << (state % 64);
            }
            self.wave.queue.push(cell);
            self.effort.choices += 1;
            self.wave.work += self.revise_cost;
        }
    }

    /// Brings the tally and the ranks up to date with the cells that changed.
    #[inline(always)]
    fn settle(&mut self, words: usize, burst: &mut Burst) {
        self.touched.collect(&self.wave.trail);
        // Sorting the cells without branching first leaves each loop below one job to predict.
        let mut closed = 0;
        let open = self.touched.drain(
            #[inline(always)]
            |cell| {
                let before = std::mem::replace(&mut self.states[cell], UNDECIDED);
                if before != UNDECIDED {
                    burst.mix.tally(before, -1.0);
                    self.decided -= 1;
                    if burst.problem.heuristic == Heuristic::Scanline {
                        self.agenda.reopen(cell);
                    }
                }
                let is_decided = bits::count(&self.wave.sets[cell * words..][..words]) == 1;
                self.closed[closed] = cell as u32;
                closed += usize::from(is_decided);
                !is_decided & self.agenda.wanted()[cell]
            },
        );
        for &cell in &self.closed[..closed] {
            let state = bits::only(&self.wave.sets[cell as usize * words..][..words]);
            self.states[cell as usize] = state;
            burst.mix.tally(state, 1.0);
            self.agenda.order.remove(cell as usize);
        }
        self.decided += closed;
        let Problem { rules, heuristic, .. } = *burst.problem;
        self.agenda.order.rank_all(open, &self.wave.sets, words, heuristic, &rules.entropy_terms);
    }
}

/// Plain x86-64 has neither POPCNT nor AVX2, so the hot loop is compiled again with them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn advance_on_best_cpu(search: &mut Search, burst: &mut Burst) -> Outcome {
    search.advance_specialised(burst)
}
