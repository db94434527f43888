//! The coupon collector's mean, by the least work that the rule allows.

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::arithmetic::Comparison;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::number::{Number, Precision, float_ratio};
use crate::base::work::Work;
use crate::markov::{Budget, Scalar};
use crate::odds::machine::{Problem, Reductions};
use crate::odds::solve::{exact_or_numeric, mean_wait};
use crate::odds::tallying::picked_evenly;
use crate::odds::{Drawing, Formula, Goal, ItemSet, Measure, Pattern, Refusal, Reply, Window};
use crate::randomizer::{Rule, Shape, too_large};
use crate::weights::Weights;

/// The most sets of items that are solved for one by one, times the number of items.
const MOST_WORK: usize = 120_000;
/// With more items, the alternating sum cancels too many of a float's digits.
const MOST_IN_FLOATS: usize = 14;
/// The most sets of items for which the chain of the whole question is tried.
const MOST_SETS: usize = 20_000;

/// Drawing until every item that can come has come.
pub fn drawing(rule: &dyn Rule) -> Drawing<'_> {
    let wanted = rule.possible_items().count();
    let distinct = Formula::from(Measure::Distinct(ItemSet::all_but([]), Window::ALL));
    Drawing {
        until: Some(distinct.compare(Comparison::AtLeast, Formula::whole(wanted as i64))),
        ..Drawing::on(rule)
    }
}

/// The mean wait of that [`drawing`].
pub fn mean(rule: &dyn Rule, work: &Work) -> Reply<Number> {
    let solved = solved_mean(rule, &work.limited(limits::EXACT_WORK));
    let falls_short = match &solved {
        Ok(mean) => mean.precision() > Precision::Exact,
        Err(refusal) => refusal.is_too_large(),
    };

    match rule.shape() {
        Shape::Independent(weights) if falls_short => {
            Ok(Number::Numeric(by_integral(weights, work)?))
        }
        _ => solved,
    }
}

/// By inclusion and exclusion where that is affordable and accurate, and else by the chain.
fn solved_mean(rule: &dyn Rule, work: &Work) -> Reply<Number> {
    let mut symmetry = rule.symmetry();
    if rule.can_tally()
        && let Some(even) = picked_evenly(rule, work)?
        && even.count() < symmetry.count()
    {
        symmetry = even;
    }
    let mut kinds = symmetry.members();
    kinds.retain(|kind| rule.can_deal(kind[0]));
    let choices = kinds.iter().map(|kind| kind.len() + 1);
    let sets = choices.fold(1, usize::saturating_mul);
    let wanted: usize = kinds.iter().map(Vec::len).sum();

    // Merging items does not shrink a user's variables, so every set would cost the whole model.
    if !rule.keeps_variables() && sets.saturating_mul(rule.names().count()) <= MOST_WORK {
        let mut sum = InclusionExclusion {
            rule,
            kinds,
            sets,
            work,
        };
        let in_floats = InclusionExclusion::mean::<f64>;
        match exact_or_numeric(&mut sum, in_floats, InclusionExclusion::mean::<RBig>, work) {
            Ok(mean) if mean.precision() > Precision::Exact && wanted > MOST_IN_FLOATS => {}
            // Its chance is that of one set, and not of the whole collection.
            Err(Refusal::MayNeverStop { .. }) => {}
            Err(refusal) if refusal.is_too_large() => {}
            found => return found,
        }
    }

    if sets > MOST_SETS {
        return Err(too_large().into());
    }
    by_chain(rule, work)
}

pub fn by_chain(rule: &dyn Rule, work: &Work) -> Reply<Number> {
    let drawing = drawing(rule);
    exact_or_numeric(
        &mut Problem::new(&drawing, Goal::Wait, Reductions::ALL, work)?,
        |problem, budget| mean_wait(problem, budget).map(Number::Numeric),
        |problem, budget| mean_wait(problem, budget).map(Number::Exact),
        work,
    )
}

/// The wait for the last of the items is an alternating sum, over every set of them, of the wait
/// for the set's first. That is a question about two classes, and is the same for all the sets that
/// take equally many of each kind.
struct InclusionExclusion<'a> {
    rule: &'a dyn Rule,
    /// The items that can come, with those that the rule treats alike together.
    kinds: Vec<Vec<Item>>,
    /// The ways to take some number of each kind.
    sets: usize,
    work: &'a Work<'a>,
}

impl InclusionExclusion<'_> {
    /// The set whose counts of each kind are the digits of `number`, and how many are like it.
    fn set(&self, mut number: usize) -> (Vec<Item>, UBig) {
        let mut set = Vec::new();
        let mut alike = UBig::ONE;
        for kind in &self.kinds {
            let taken = number % (kind.len() + 1);
            number /= kind.len() + 1;

            set.extend(&kind[..taken]);
            for before in 0..taken {
                alike = alike * (kind.len() - before) / (before + 1);
            }
        }
        (set, alike)
    }

    fn mean<S: Scalar>(&mut self, budget: &mut Budget) -> Reply<Number> {
        let mut sums = [S::default(), S::default()];
        for number in 1..self.sets {
            let (set, alike) = self.set(number);
            let sum = &mut sums[set.len() % 2];

            let any = Measure::Count(Pattern::one_of(ItemSet::of(set)), Window::ALL);
            let drawing = Drawing {
                until: Some(any.into()),
                ..Drawing::on(self.rule)
            };
            let problem = Problem::new(&drawing, Goal::Wait, Reductions::ALL, self.work)?;
            let first: S = mean_wait(&problem, budget)?;
            *sum += &(first * &Scalar::whole(alike));
            budget.pay_for_fractions(1, sum)?;
        }

        let [even, odd] = sums;
        Ok((odd - &even).number())
    }
}

/// For independent picks the mean is the integral over all t of 1 - Π(1 - exp(-pt)) (Flajolet,
/// Gardy and Thimonier). Against log t that is smooth and dies away at both ends, so the trapezoid
/// rule converges fast.
pub fn by_integral(weights: &Weights, work: &Work) -> Result<f64> {
    const STEP: f64 = 1.0 / 64.0;
    let possible = || weights.whole().iter().filter(|weight| !weight.is_zero());
    let rarest = possible().min().unwrap_or(weights.total());
    let rate = |weight| float_ratio(weight, rarest);
    let rates: Vec<f64> = possible().map(rate).collect();

    // Time is in mean waits for the rarest item, from before any has come until all have.
    let mut area = 0.0;
    for step in -36 * 64..=5 * 64 {
        let time = libm::exp(f64::from(step) * STEP);

        let mut log_all_came = 0.0;
        for rate in &rates {
            work.spend(2)?;
            log_all_came += libm::log1p(-libm::exp(-rate * time));
            // Once the product is nothing beside 1, the other items cannot matter.
            if log_all_came < -40.0 {
                break;
            }
        }
        area -= libm::expm1(log_all_came) * time * STEP;
    }
    Ok(area * float_ratio(weights.total(), rarest))
}
