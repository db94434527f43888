//! The distribution of a game's hidden state when a question starts, and what it deals next.

use dashu_ratio::RBig;

use super::calculation::{exact_or_numeric, probability};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::watch::Watch;
use crate::base::work::{Work, unless_too_large};
use crate::markov::{Budget, Flow, FlowSolver, Scalar};
use crate::odds::chain::{Chain, Edge, StateId};
use crate::odds::{Drawing, Refusal, Reply, Step};
use crate::randomizer::{Class, Rule};

/// The states that a game may be in, with chances that add up to 1.
#[derive(Clone)]
pub struct Belief<S>(pub Vec<(StateId, S)>);

impl<S: Scalar> Belief<S> {
    /// The game has just begun.
    pub fn start() -> Belief<S> {
        Belief(vec![(StateId::START, S::one())])
    }

    /// The belief with chances in these proportions, and their sum. A state may be given twice.
    pub fn from_shares(mut shares: Vec<(StateId, S)>) -> (Belief<S>, S) {
        shares.retain(|(_, share)| !share.is_nothing());
        shares.sort_by_key(|&(state, _)| state);
        shares.dedup_by(|(state, share), (earlier, sum)| {
            if state == earlier {
                *sum += share;
            }
            state == earlier
        });

        let total = S::sum(shares.iter().map(|(_, share)| share));
        for (_, share) in &mut shares {
            *share = std::mem::take(share) / &total;
        }
        (Belief(shares), total)
    }

    /// Takes in one more piece, and gives the chance that it had. If none, the belief is empty.
    pub fn observe(&mut self, chain: &mut Chain, class: Class) -> Result<S> {
        let mut shares = Vec::new();
        for (state, held) in &self.0 {
            let row = chain.row(*state)?;
            for edge in row.dealing(class) {
                shares.push((edge.to, row.chance::<S>(edge) * held));
            }
        }

        let (belief, chance) = Belief::from_shares(shares);
        *self = belief;
        Ok(chance)
    }

    /// The chance that each class comes next.
    pub fn forecast(&self, chain: &mut Chain) -> Result<Vec<S>> {
        let mut chances = vec![S::default(); chain.partition.count()];
        for (state, held) in &self.0 {
            let row = chain.row(*state)?;
            for edge in &row.edges {
                chances[edge.class.index()] += &(row.chance::<S>(edge) * held);
            }
        }
        Ok(chances)
    }
}

/// A chain that was cut off will do if a long game spends no more than this share at the cut.
const NEGLIGIBLE_SHARE: f64 = 1e-30;

/// The share of a long game that is spent in each state.
pub fn long_run<S: Scalar>(chain: &mut Chain, budget: &mut Budget) -> Result<Belief<S>> {
    let states = chain.reachable()?;
    among(&states, budget, chain)
}

/// The same in floats, for a chain that has many states and all but never leaves the nearest, as
/// with a counter that has no cap and is nearly always reset in time.
fn long_run_of_nearest<S: Scalar>(chain: &mut Chain) -> Result<Option<Belief<S>>> {
    let states = chain.nearest(limits::LONG_RUN_STATES)?;
    if S::EXACT || chain.state(limits::LONG_RUN_STATES).is_none() {
        return Ok(None);
    }
    let belief = among::<S>(&states, &mut Budget::estimate(), chain);
    let Some(belief) = unless_too_large(belief)? else {
        return Ok(None);
    };

    let mut at_cut = 0.0;
    for (state, share) in &belief.0 {
        let is_cut = |edge: &Edge| edge.to.index() >= limits::LONG_RUN_STATES;
        if !share.float().is_finite() {
            return Ok(None);
        } else if chain.row(*state)?.edges.iter().any(is_cut) {
            at_cut += share.float();
        }
    }
    Ok((at_cut <= NEGLIGIBLE_SHARE).then_some(belief))
}

/// The long run of the chain's first states. A draw that would leave them stays where it is.
fn among<S: Scalar>(
    states: &[StateId],
    budget: &mut Budget,
    chain: &mut Chain,
) -> Result<Belief<S>> {
    let mut flow = Flow::new();
    for &state in states {
        let row = chain.row(state)?;
        let onward = |edge: &Edge| {
            let stays_among = edge.to.index() < states.len();
            let to = if stays_among { edge.to } else { state };
            (to.index(), row.chance(edge))
        };
        flow.push(row.edges.iter().map(onward), None);
    }

    let mut start = vec![S::default(); states.len()];
    start[0] = S::one();
    let shares = FlowSolver::new(&flow, budget, &chain.work)?.long_run(start, budget)?;

    let shares = states.iter().copied().zip(shares);
    let visited = shares.filter(|(_, share)| !share.is_nothing());
    Ok(Belief(visited.collect()))
}

/// The states in which drawing may start. The chain tells apart the pieces seen.
pub fn belief<S: Scalar>(
    drawing: &Drawing,
    chain: &mut Chain,
    budget: &mut Budget,
) -> Reply<Belief<S>> {
    let start = &drawing.start;
    if start.is_like_start(drawing.rule) {
        return Ok(Belief::start());
    }

    let first_seen = start.after.first().map(|&it| chain.partition.class(it));
    let mut belief = match first_seen {
        _ if !start.anywhere => Belief::start(),
        Some(class) if always_resets(chain, class)? => Belief::start(),
        _ => random_point(drawing.rule, chain, budget)?,
    };
    let total = Some(start.after.len() as u64);
    for (index, &piece) in start.after.iter().enumerate() {
        chain.work.progress(index as u64, total)?;
        let states = belief.0.len();
        let chance: S = belief.observe(chain, chain.partition.class(piece))?;
        budget.pay_for_fractions(states, &chance)?;
        if chance.is_nothing() {
            return Err(Refusal::ImpossibleAfter { index });
        }
    }

    if drawing.step() == Step::Round {
        let mut shares = belief.0;
        shares.retain(|(state, _)| chain.is_between_rounds(*state));
        belief = Belief::from_shares(shares).0;
    }
    if belief.0.is_empty() {
        return Err(error!("no round of this randomizer ends there").into());
    }
    Ok(belief)
}

/// The states at a random point of a long game.
fn random_point<S: Scalar>(
    rule: &dyn Rule,
    chain: &mut Chain,
    budget: &mut Budget,
) -> Result<Belief<S>> {
    if rule.keeps_variables()
        && let Some(belief) = long_run_of_nearest(chain)?
    {
        budget.rule_out_exactness()?;
        return Ok(belief);
    }
    long_run(chain, budget)
}

/// Whether a class can come in every state, and always leads to the same one, as the item of a pity
/// timer does. It is then of no matter where a game was before it.
fn always_resets(chain: &mut Chain, class: Class) -> Result<bool> {
    let mut reset = None;
    let mut checked = 0;
    while let Some(state) = chain.state(checked) {
        checked += 1;
        let row = chain.row(state)?;
        let mut targets = row.dealing(class).map(|edge| edge.to).peekable();
        if targets.peek().is_none() || targets.any(|to| *reset.get_or_insert(to) != to) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The chance that each item is the next. The drawing's stop does not matter.
pub fn next_item(drawing: &Drawing, work: &Work) -> Reply<Vec<Number>> {
    let partition = drawing.start.refine(drawing.rule.symmetry(), drawing.rule);
    let mut chain = Chain::new(drawing.rule, partition, work)?;
    let state = &mut (drawing, &mut chain);
    exact_or_numeric(state, forecast::<f64>, forecast::<RBig>, work)
}

/// The chance of each item, if the items of each of the chain's classes are equally likely.
fn forecast<S: Scalar>(
    (drawing, chain): &mut (&Drawing, &mut Chain),
    budget: &mut Budget,
) -> Reply<Vec<Number>> {
    let of_classes = belief::<S>(drawing, chain, budget)?.forecast(chain)?;

    let mut of_members = Vec::new();
    for (chance, members) in of_classes.into_iter().zip(chain.partition.members()) {
        of_members.push(probability(chance / &S::whole(members.len()))?);
    }

    let of_item = |item| of_members[chain.partition.class(item).index()].clone();
    Ok(drawing.rule.names().items().map(of_item).collect())
}
