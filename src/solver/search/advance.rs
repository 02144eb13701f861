//! The hot loop: propagate, settle, choose. It is compiled once for each size of set and each CPU.

use multiversion::multiversion;

use super::{Level, Search, UNDECIDED};
use crate::options::Heuristic;
use crate::solver::kernel::Halt;
use crate::solver::{Mix, Problem, Random, bits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Done,
    Conflict,
    Pause,
}

/// The inputs of one call of the hot loop, and the limits at which it pauses.
pub(super) struct Stretch<'a> {
    pub problem: &'a Problem<'a>,
    pub mix: &'a mut Mix,
    pub random: &'a mut Random,
    pub max_choices: u64,
    pub max_work: u64,
}

impl Search {
    pub(super) fn advance(&mut self, stretch: &mut Stretch) -> Step {
        #[cfg(test)]
        if self.portable {
            return self.advance_specialised(stretch);
        }
        advance_on_best_cpu(self, stretch)
    }

    #[inline(always)]
    fn advance_specialised(&mut self, stretch: &mut Stretch) -> Step {
        let rules = stretch.problem.rules;
        match (rules.words, rules.steps.len()) {
            (1, 4) => self.advance_with::<1, 4>(stretch),
            (2, 4) => self.advance_with::<2, 4>(stretch),
            (4, 4) => self.advance_with::<4, 4>(stretch),
            (8, 4) => self.advance_with::<8, 4>(stretch),
            (16, 4) => self.advance_with::<16, 4>(stretch),
            (1, 6) => self.advance_with::<1, 6>(stretch),
            (2, 6) => self.advance_with::<2, 6>(stretch),
            (4, 6) => self.advance_with::<4, 6>(stretch),
            (8, 6) => self.advance_with::<8, 6>(stretch),
            (16, 6) => self.advance_with::<16, 6>(stretch),
            _ => self.advance_with::<0, 0>(stretch),
        }
    }

    /// Propagates and chooses until something else must happen. `W` is the words in a set and `D`
    /// the directions; 0 leaves them to run time.
    // A browser's compiler handles many small functions better than one large one.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn advance_with<const W: usize, const D: usize>(&mut self, stretch: &mut Stretch) -> Step {
        let problem = stretch.problem;
        let words = if W == 0 { self.wave.words } else { W };
        loop {
            let halt = match &problem.field.links {
                _ if W > 0 => self.wave.propagate_tabled::<W, D>(problem.rules),
                Some(links) => self.wave.propagate_linked(problem.rules, links, &mut self.scratch),
                None => self.wave.propagate_classed(problem.rules, &mut self.scratch),
            };
            match halt {
                Halt::Settled => {}
                Halt::Conflict => return Step::Conflict,
                Halt::Unfinished => {
                    self.make_trail_room();
                    // With many states, one propagation can take seconds.
                    if self.wave.work >= stretch.max_work && !self.wave.queue.is_empty() {
                        return Step::Pause;
                    }
                    continue;
                }
            }
            if self.revise_cost > 0 {
                problem.restrictions.revise(&mut self.cells(problem));
                if self.wave.conflict.is_some() {
                    return Step::Conflict;
                } else if !self.wave.queue.is_empty() {
                    continue;
                }
            }
            if self.effort.choices >= stretch.max_choices || self.wave.work >= stretch.max_work {
                return Step::Pause;
            }
            self.settle(words, stretch);
            // A flood keeps growing at the cells of lowest entropy, so escape to the most open cell.
            let way_out =
                stretch.mix.is_flooding().then(|| self.agenda.order.highest(stretch.random));
            let knot = if W == 0 { self.knottiest() } else { None };
            let next = match knot.or(way_out.flatten()) {
                None => self.agenda.next_cell(&self.states, stretch.random),
                found => found,
            };
            let Some(cell) = next else { return Step::Done };

            let set = &mut self.wave.sets[cell * words..][..words];
            let state = match &problem.draft {
                Some(draft) if self.wishes[cell] != UNDECIDED => {
                    stretch.mix.choose_near(set, self.wishes[cell], draft.looks, stretch.random)
                }
                _ => stretch.mix.choose(set, stretch.random),
            };
            self.levels.push(Level { cell, state, trail_mark: self.wave.trail.len });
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
    fn settle(&mut self, words: usize, stretch: &mut Stretch) {
        self.touched.collect(&self.wave.trail);
        // Sorting the cells without branching first leaves each loop below one job to predict.
        let mut closed = 0;
        let open = self.touched.drain(
            #[inline(always)]
            |cell| {
                let before = std::mem::replace(&mut self.states[cell], UNDECIDED);
                if before != UNDECIDED {
                    stretch.mix.tally(before, -1.0);
                    self.decided -= 1;
                    if stretch.problem.heuristic == Heuristic::Scanline {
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
            stretch.mix.tally(state, 1.0);
            self.agenda.order.remove(cell as usize);
        }
        self.decided += closed;
        let Problem { rules, heuristic, .. } = *stretch.problem;
        self.agenda.order.rank_all(open, &self.wave.sets, words, heuristic, &rules.entropy_terms);
    }
}

/// Plain x86-64 has neither POPCNT nor AVX2, so the hot loop is compiled again with them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn advance_on_best_cpu(search: &mut Search, stretch: &mut Stretch) -> Step {
    search.advance_specialised(stretch)
}
