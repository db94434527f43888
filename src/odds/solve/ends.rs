//! How the games of a question end, and the chance or the distribution that follows from it.

use std::collections::BTreeMap;

use dashu_base::Sign;
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::absorption::Absorption;
use super::calculation::{Mass, exact_or_numeric, finite, probability};
use super::moments::{LeftOut, Moments};
use super::product::{EndId, Product, VertexId};
use super::walk::{ForwardWalk, NEGLIGIBLE, too_many_draws};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::{Number, over_common_denominator};
use crate::base::watch::Watch;
use crate::base::work::{too_much_work, unless_too_large};
use crate::markov::{Budget, FlowSolver, Scalar};
use crate::odds::growth::LongGames;
use crate::odds::machine::{GameEnd, Problem};
use crate::odds::rows::{self, Curve};
use crate::odds::{Distribution, Maximum, Refusal, Reply, Step, ValueChance};
use crate::randomizer::Rounds;

/// A walk in floats looks this often at whether what is left still matters.
const STEPS_BETWEEN_LOOKS: u64 = 16;
/// While rare games may still change a mean or a variance, a walk goes on by this factor of the
/// chance at a time, as far as the faintest chance.
const FURTHER: f64 = 1e-12;
const FAINTEST: f64 = 1e-200;
/// The most rounds for which a linear solve is tried, where a walk could not be exact.
const MOST_SOLVED_ROUNDS: u64 = 1_000;
/// The most rounds of a user's rule for which it is tried before the walk.
const FEW_ROUNDS: u64 = 20;

pub fn ends(problem: &Problem) -> Reply<Box<dyn GameEnds>> {
    let attempt = |round_limit| {
        let mut product = Product::new(problem)?;
        product.round_limit = round_limit;
        exact_or_numeric(&mut product, stopped::<f64>, stopped::<UBig>, problem.work)
    };

    // A walk never sees the last of a round that can go on for any number of draws, and where
    // rounds differ in length it comes to each state many times.
    let drawing = problem.drawing;
    let is_solvable = |&rounds: &u64| drawing.step() == Step::Round && rounds <= MOST_SOLVED_ROUNDS;
    let Some(rounds) = drawing.within.filter(is_solvable) else {
        return attempt(None);
    };
    let solves_first = rounds <= FEW_ROUNDS
        && drawing.rule.rounds() == Rounds::Runs
        && problem.machine.is_finite();
    let [first, second] = match solves_first {
        true => [Some(rounds), None],
        false => [None, Some(rounds)],
    };

    let found = attempt(first);
    match &found {
        Ok(ends) if ends.is_exact() => return found,
        Err(refusal) if !refusal.is_too_large() => return found,
        _ => {}
    }
    match attempt(second) {
        Err(refusal) if refusal.is_too_large() => found,
        Ok(walked) if solves_first && found.is_ok() && !walked.is_exact() => found,
        other => other,
    }
}

fn stopped<M: Mass>(product: &mut Product, budget: &mut Budget) -> Reply<Box<dyn GameEnds>> {
    let start = product.start::<M::Scalar>(budget)?;
    if product.drawing.within.is_some() && product.round_limit.is_none() {
        return Ok(Box::new(walked::<M>(product, start, budget)?));
    }

    let ends = match Absorption::explore(product, budget)? {
        Some(absorption) => solved::<M>(product, &absorption, &start, budget)?,
        None if product.round_limit.is_some() => return Err(too_much_work().into()),
        None => {
            budget.rule_out_exactness()?;
            walked::<M>(product, start, budget)?
        }
    };
    Ok(Box::new(ends))
}

/// Walks to the last step, or in floats until the games that are left cannot matter.
fn walked<M: Mass>(
    product: &mut Product,
    start: Vec<(VertexId, M::Scalar)>,
    budget: &mut Budget,
) -> Result<EndMasses<M>> {
    let drawing = product.drawing;
    let mut walk = ForwardWalk::<M>::new(start);

    // The games that were still going when they were first negligible, or at the latest look since.
    let mut left_out = None;
    let mut looks = Vec::new();
    let mut negligible = NEGLIGIBLE;

    for step in 1..=drawing.within.unwrap_or(u64::MAX) {
        let stepped = open_step(&mut walk, product, budget);
        if left_out.is_none() {
            stepped?;
        } else if unless_too_large(stepped)?.is_none() {
            return Ok(ended(&walk, product, left_out));
        }
        if let Some(draws) = drawing.most_draws() {
            product.work.spend(walk.going.len() / 2)?;
            walk.end_games(|vertex| Ok(product.settled(vertex, draws - step)))?;
        }
        if walk.going.is_empty() {
            break;
        }
        if !step.is_multiple_of(STEPS_BETWEEN_LOOKS) {
            continue;
        }

        product.work.progress(step, drawing.within)?;
        let going = walk.chance_going();
        looks.push((walk.draws as f64, going));
        if budget.is_spent() && going <= negligible * significant(&walk, product) {
            left_out = Some(long_games(&looks, drawing.most_draws()));
            negligible *= FURTHER;
            let ends = ended(&walk, product, left_out);
            if product.machine.is_condition() || going < FAINTEST || !ends.has_heavy_tail() {
                return Ok(ends);
            }
        }

        if let Some(draws) = drawing.most_draws()
            && budget.is_spent()
            && step.is_power_of_two()
            && going > FAINTEST
            && walk.leap(product, draws - step)?
        {
            break;
        }
    }
    walk.end_games(|vertex| product.judge(vertex).map(Some))?;
    budget.pay_for_reducing(1, 2 * walk.bits())?;
    Ok(ended(&walk, product, None))
}

/// Takes a step. Fails if the walk has gone on for too long.
fn open_step<M: Mass>(
    walk: &mut ForwardWalk<M>,
    product: &mut Product,
    budget: &mut Budget,
) -> Result<()> {
    let is_endless =
        product.drawing.within.is_none() && walk.links_followed > limits::OPEN_WALK_STEPS;
    if is_endless || (budget.is_spent() && product.work.is_overdue()) {
        return Err(too_many_draws());
    }
    walk.step(product, budget)
}

/// The games that were going at the last of some looks, each of which has the draws and the chance
/// by then. They are taken to end no faster than games have so far, or in the later half of that.
fn long_games(looks: &[(f64, f64)], most_draws: Option<u64>) -> LongGames {
    let (draws, chance) = looks[looks.len() - 1];
    let since = |(earlier_draws, earlier_chance): (f64, f64)| {
        libm::log(chance.max(f64::MIN_POSITIVE) / earlier_chance) / (draws - earlier_draws)
    };
    let halfway = (looks.len() / 2).checked_sub(1).map(|place| looks[place]);
    let overall = since((0.0, 1.0));
    LongGames {
        chance,
        draws,
        most_draws,
        log_survival: halfway.map_or(overall, since).max(overall),
    }
}

/// The games that have ended. Those that are `going` are left out.
fn ended<M: Mass>(
    walk: &ForwardWalk<M>,
    product: &Product,
    going: Option<LongGames>,
) -> EndMasses<M> {
    let masses = walk.ended.iter();
    let masses = masses.map(|(end, mass)| (product.ends[end].clone(), mass.clone()));
    let cut = walk
        .cut
        .map(|chance| long_games(&[(walk.draws as f64, chance)], None));
    let likelier = (going.into_iter().chain(cut)).max_by(|a, b| a.chance.total_cmp(&b.chance));
    EndMasses {
        masses: masses.collect(),
        left_out: likelier.map(|games| product.machine.leaving_out(games)),
    }
}

/// The chance that a game has ended with a value other than 0. A chance or a mean is made of those.
fn significant<M: Mass>(walk: &ForwardWalk<M>, product: &Product) -> f64 {
    let ended = walk.ended.iter();
    let masses = ended.filter(|(end, _)| product.ends[*end].holds());
    M::total(masses.map(|(_, mass)| mass)).float_over(&walk.denominator)
}

fn solved<M: Mass>(
    product: &Product,
    absorption: &Absorption<M::Scalar>,
    start: &[(VertexId, M::Scalar)],
    budget: &mut Budget,
) -> Result<EndMasses<M>> {
    let solver = FlowSolver::new(&absorption.flow, budget, product.work)?;
    let visits = solver.visits(absorption.spread(start), budget)?;

    let mut by_end = BTreeMap::<EndId, M::Scalar>::new();
    for (vertex, end, chance) in &absorption.exits {
        let total = by_end.entry(*end).or_default();
        *total += &visits[*vertex].times(chance);
        budget.pay_for_fractions(1, total)?;
    }

    let end = |&number: &EndId| product.ends[number].clone();
    let mut ends: Vec<GameEnd> = by_end.keys().map(end).collect();
    let mut chances: Vec<M::Scalar> = by_end.into_values().collect();
    if solver.trapped_state().is_some() {
        ends.push(GameEnd::Never);
        chances.push(solver.trapped(&visits));
    }
    Ok(EndMasses {
        masses: ends.into_iter().zip(M::of_chances(chances).0).collect(),
        left_out: None,
    })
}

/// The rows are exact for as long as this part of a budget lasts.
const ROWS_BUDGET_PARTS: u64 = 8;

/// How the games of a question end, whether exactly or in floats.
pub trait GameEnds {
    fn is_exact(&self) -> bool;

    /// The chance that the goal is not 0.
    fn chance(&self) -> Reply<Number>;

    fn distribution(&self) -> Reply<Distribution>;
}

/// Every end that can happen, with masses in proportion to their chances. One may be given twice.
pub struct EndMasses<M> {
    pub masses: Vec<(GameEnd, M)>,
    pub left_out: Option<LeftOut>,
}

impl<M: Mass> EndMasses<M> {
    /// The masses of the values, in the games that count.
    fn values(&self) -> Reply<BTreeMap<&Real, M>> {
        let has = |sought: GameEnd| self.masses.iter().any(|(end, _)| *end == sought);
        if has(GameEnd::Never) {
            let stopped = self.masses.iter().filter(|(end, _)| *end != GameEnd::Never);
            let all = M::total(self.masses.iter().map(|(_, mass)| mass));
            let ever = probability(M::total(stopped.map(|(_, mass)| mass)).over(&all))?;
            return Err(Refusal::MayNeverStop { ever });
        }
        if has(GameEnd::NoValue) {
            return Err(Refusal::NoValue);
        }

        let mut values = BTreeMap::<&Real, M>::new();
        for (end, mass) in &self.masses {
            if let GameEnd::Value(value) = end {
                *values.entry(value).or_default() += mass;
            }
        }
        if values.is_empty() {
            return Err(Refusal::ImpossibleGiven);
        }
        Ok(values)
    }

    fn has_heavy_tail(&self) -> bool {
        self.distribution()
            .is_ok_and(|found| found.heavy_tail.is_some())
    }
}

impl<M: Mass> GameEnds for EndMasses<M> {
    fn is_exact(&self) -> bool {
        M::Scalar::EXACT
    }

    fn chance(&self) -> Reply<Number> {
        let values = self.values()?;
        let holding = values.iter().filter(|(value, _)| !value.is_zero());
        let holding = M::total(holding.map(|(_, mass)| mass));
        Ok(probability(holding.over(&M::total(values.values())))?)
    }

    fn distribution(&self) -> Reply<Distribution> {
        let (values, masses): (Vec<&Real>, Vec<M>) = self.values()?.into_iter().unzip();
        let total = M::total(&masses);
        let floats: Vec<f64> = values.iter().map(|value| value.to_f64()).collect();
        let chances: Vec<f64> = masses.iter().map(|mass| mass.float_over(&total)).collect();

        let moments = if M::Scalar::EXACT && values.iter().all(|value| value.is_exact()) {
            exact_moments(&values, &masses, &total)?
        } else {
            let counted = total.float_over(&M::total(self.masses.iter().map(|(_, mass)| mass)));
            Moments::of(&floats, &chances, self.left_out.map(|it| it.among(counted)))?
        };

        let listed = if self.left_out.is_none() {
            rows::listed(&chances)
        } else {
            rows::listed(rows::without_tail(&chances))
        };
        let mut budget = Budget::part(ROWS_BUDGET_PARTS);
        let mut at_most = M::total(&masses[..listed.start]);
        let mut rows = Vec::new();
        for place in listed {
            at_most += &masses[place];
            let is_cheap = budget.pay_for_reducing(2, 2 * total.bits()).is_ok();
            let share = |mass: &M| {
                if is_cheap {
                    probability(mass.over(&total))
                } else {
                    probability(mass.float_over(&total))
                }
            };
            rows.push(ValueChance {
                value: values[place].clone(),
                chance: share(&masses[place])?,
                at_most: share(&at_most)?,
            });
        }

        Ok(Distribution {
            ever: M::Scalar::one().number(),
            mean: moments.mean,
            variance: moments.variance,
            heavy_tail: moments.heavy_tail,
            points: rows::points(&values, &chances),
            min: Some(values[0].clone()),
            max: if self.left_out.is_none() {
                Maximum::Is(values[values.len() - 1].clone())
            } else {
                Maximum::Unknown
            },
            rows,
            later_rows: None,
            curve: Curve::of_values(floats, &chances),
        })
    }
}

/// The mean and the variance. Over a common denominator the sums need no fractions.
fn exact_moments<M: Mass>(values: &[&Real], masses: &[M], total: &M) -> Result<Moments> {
    let fractions: Vec<RBig> = values.iter().map(|value| value.to_fraction()).collect();
    let (sizes, unit) = over_common_denominator(&fractions);

    let [mut above, mut below, mut squares] = [(); 3].map(|()| M::default());
    for ((fraction, size), mass) in fractions.iter().zip(sizes).zip(masses) {
        let side = match fraction.sign() {
            Sign::Positive => &mut above,
            Sign::Negative => &mut below,
        };
        squares.add_product(mass, &M::whole(size.sqr()));
        side.add_product(mass, &M::whole(size));
    }

    let unit = M::Scalar::whole(unit);
    let mean = (above.over(total) - &below.over(total)) / &unit;
    let variance = squares.over(total) / &unit.times(&unit) - &mean.times(&mean);
    Ok(Moments::both(finite(mean)?, finite(variance)?))
}
