//! Proves that a count or a connection cannot be met, from the options that cells have left.

use super::context::Run;
use super::explain;
use super::plan::Count;
use super::regions::{self, NO_REGION};
use super::starts::Starts;
use super::values::ValueSet;
use crate::error::{Cause, Error, Failure};
use crate::grid::Position;
use crate::solver::{
    Area, Cells, Mix, Mode, Point, Problem, Purpose, Random, Restrictions, Search, Task, Trouble,
    bits,
};

/// The options of a whole field are held at once, so only up to this many words of them.
const MAX_PREVIEW_WORDS: usize = 1 << 23;
/// A complete search looks at every cell after every choice, which only pays on small maps.
const MAX_SEARCHED_CELLS: usize = 32 * 32;

/// Fails if the limits on single cells already rule a goal out.
pub fn at_start(run: &Run) -> Result<(), Error> {
    let (plan, lattice) = (run.plan, run.field.lattice);
    if let Some(count) = plan.counts.iter().find(|count| count.min > plan.picture.cells()) {
        let cause = Cause::Count { nearest: plan.picture.cells() };
        return Err(Error::Impossible(Failure::new(cause, None, vec![count.limit.constraint])));
    }
    let may_be_walled_off = !plan.connects.is_empty() && plan.limits.vary();
    let words = lattice.cells().saturating_mul(plan.model.rules.words + 3);
    if (plan.counts.is_empty() && !may_be_walled_off) || words > MAX_PREVIEW_WORDS {
        return Ok(());
    }
    let mut search = Search::default();
    let mut refute = |starts: &Starts| {
        let problem = Problem { restrictions: starts, ..run.problem() };
        search.preview(&problem, &lattice.whole(), |cells| Goals(starts).refutation(cells))
    };
    match refute(run.starts) {
        Ok(None) => Ok(()),
        Ok(Some(mut failure)) => {
            let blamed = explain::blame(run, words as u64, |starts| {
                let found = refute(starts).ok().flatten();
                found.map(|found| failure = found).is_some()
            });
            failure.constraints = blamed;
            failure.partial = explain::partial(run, &mut search);
            Err(Error::Impossible(failure))
        }
        Err(proof @ Trouble::Impossible(..)) => Err(explain::trouble(run, proof)),
        Err(_) => Ok(()),
    }
}

/// Searches a small map completely, goals included. Returns whether it filled the field.
pub fn by_search(run: &Run, seed: u64, budget: u64) -> Result<bool, Error> {
    if run.plan.picture.cells() > MAX_SEARCHED_CELLS {
        return Ok(false);
    }
    let mut search = Search::default();
    let task = Task::new(Mode::Prove, run.field.lattice.whole(), budget);
    let solve = |search: &mut Search, starts: &Starts| {
        let problem = Problem { restrictions: &Goals(starts), ..run.problem() };
        search.solve(
            &problem,
            &task,
            &mut Mix::new(problem.targets),
            &mut Random::new(seed, Purpose::Proof, 0, [-1; 2]),
        )
    };
    match solve(&mut search, run.starts) {
        Ok(()) => {
            search.commit(&run.problem());
            Ok(true)
        }
        Err(Trouble::Stuck(_)) => Ok(false),
        Err(Trouble::Stopped) => Err(run.control.stop_reason()),
        Err(Trouble::Impossible(..)) => {
            let blamed = explain::blame(run, budget, |starts| {
                matches!(solve(&mut search, starts), Err(Trouble::Impossible(..)))
            });
            Err(Error::Impossible(Failure::new(Cause::Contradiction, None, blamed)))
        }
    }
}

/// The starting limits together with the goals, over an area that is the whole field.
struct Goals<'a>(&'a Starts<'a>);

impl Restrictions for Goals<'_> {
    fn start(&self, cells: &mut Cells) {
        self.0.start(cells);
    }

    fn revise_cost(&self, area: &Area) -> u64 {
        let plan = self.0.plan;
        self.0.revise_cost(area)
            + (plan.picture.cells() * (plan.counts.len() + plan.connects.len())) as u64
    }

    fn revise(&self, cells: &mut Cells) {
        self.0.revise(cells);
        if self.refutation(cells).is_some() {
            cells.reject();
        }
    }
}

impl Goals<'_> {
    fn refutation(&self, cells: &Cells) -> Option<Box<Failure>> {
        let Starts { plan, .. } = self.0;
        let miscounted = plan
            .counts
            .iter()
            .filter(|count| self.0.is_enabled(count.limit.constraint))
            .find_map(|count| {
                let (fewest, most) = self.bounds(cells, count);
                let nearest =
                    [(most < count.min).then_some(most), (fewest > count.max).then_some(fewest)];
                let cause = Cause::Count { nearest: nearest[0].or(nearest[1])? };
                Some(Failure::new(cause, None, Vec::new()))
            });
        let mut connects =
            plan.connects.iter().filter(|connect| self.0.is_enabled(connect.constraint));
        miscounted.or_else(|| connects.find_map(|connect| self.parted(cells, &connect.values)))
    }

    /// Whether a cell must hold one of the values, and whether it may.
    fn chances(&self, cells: &Cells, at: Point, values: &ValueSet) -> (bool, bool) {
        let plan = self.0.plan;
        let limits = &plan.limits;
        if let Some(mask) = limits.mask.as_ref().filter(|_| !limits.is_inside(at)) {
            return (false, !self.0.is_enabled(mask.constraint));
        }
        if let Some(template) = limits.keeper(at) {
            let holds = values.holds(limits.kept(at));
            return if self.0.is_enabled(template) { (holds, holds) } else { (false, true) };
        }
        let Some((window, offset)) = plan.owner(at) else {
            return (false, true);
        };
        let (options, holding) =
            (cells.options(plan.lattice.index(window)), values.states(&plan.model, offset));
        (bits::is_subset(options, holding), bits::intersects(options, holding))
    }

    /// Two cells that must be walkable, with no cells between them that may be.
    fn parted(&self, cells: &Cells, values: &ValueSet) -> Option<Box<Failure>> {
        let picture = self.0.plan.picture;
        let mut chances = Vec::with_capacity(picture.cells());
        picture.for_each(&picture.whole(), |at| chances.push(self.chances(cells, at, values)));
        let (labels, _) = regions::label(&picture, chances.iter().map(|&(_, may)| may));
        let mut certain: Vec<usize> = (0..labels.len())
            .filter(|&cell| chances[cell].0 && labels[cell] != NO_REGION)
            .collect();
        certain.iter().find(|&&cell| labels[cell] != labels[certain[0]])?;
        // The cells that the user named explain it best.
        certain.sort_by_cached_key(|&cell| !self.0.plan.limits.on(picture.point(cell), |_| {}));
        let apart = certain.iter().find(|&&cell| labels[cell] != labels[certain[0]])?;
        let [other, at] =
            [certain[0], *apart].map(|cell| Position::from_array(picture.point(cell)));
        Some(Failure::new(Cause::Disconnected { other }, Some(at), Vec::new()))
    }

    /// The fewest and most cells that can hold the values. The picture is cut into windows, and
    /// each can hold only what one of its patterns does.
    fn bounds(&self, cells: &Cells, count: &Count) -> (usize, usize) {
        let plan = self.0.plan;
        let (model, values) = (&plan.model, &count.limit.values);
        let occurrences = values.occurrences(model);
        let (mut fewest, mut most) = (0, 0);
        let [width, height, _] = plan.picture.size;
        let shuns_itself = model.span() == 1 && {
            let mut holding = (0..occurrences.len()).filter(|&state| occurrences[state] > 0);
            holding.all(|state| {
                model.rules.contacts[0]
                    .of(state)
                    .iter()
                    .all(|&next| occurrences[usize::from(next)] == 0)
            })
        };
        let mut left_may = false;
        plan.picture.for_each(&plan.picture.whole(), |at| {
            let window = [at[0] - at[0] % model.width, at[1] - at[1] % model.height, at[2]];
            let fits = window[0] + model.width <= width && window[1] + model.height <= height;
            let is_ruled = fits
                && plan.exemptions.is_present(&plan.lattice, window)
                && (plan.limits.mask.is_none()
                    || plan.windows.cells_under(window).all(|(at, _)| plan.limits.is_inside(at)));
            let (low, mut high) = if !is_ruled {
                let (must, may) = self.chances(cells, at, values);
                (usize::from(must), usize::from(may))
            } else if at == window {
                let (mut low, mut high) = (model.span(), 0);
                bits::for_each(cells.options(plan.lattice.index(window)), |state| {
                    (low, high) = (low.min(occurrences[state]), high.max(occurrences[state]));
                });
                (low, high)
            } else {
                (0, 0)
            };
            // Of two tiles side by side, only one can be of a kind that never touches itself.
            if shuns_itself && is_ruled && left_may && at[0] > 0 {
                high = 0;
            }
            left_may = is_ruled && high > 0;
            (fewest, most) = (fewest + low, most + high);
        });
        (fewest, most)
    }
}
