//! The chance of each length of wait, and the longest.

use super::absorption::Absorption;
use super::calculation::{Mass, probability};
use super::product::{Product, VertexId};
use super::walk::{ForwardWalk, NEGLIGIBLE};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::Number;
use crate::base::work::{too_much_work, unless_too_large};
use crate::markov::{Budget, Scalar};
use crate::odds::answer::{Distribution, Maximum, ValueChance};
use crate::odds::machine::GameEnd;
use crate::odds::rows::{self, Curve, MOST_ROWS, POINT_SHARES, TAIL};

/// An endless tail is followed for this many steps, unless it falls at a steady rate before.
const MOST_STEPS: usize = 1 << 18;
/// The steps that are followed in any case.
const MOST_STEPS_OF_ALL: usize = 1 << 22;
/// A steady tail is carried on from where it is, if its rate has changed by less than the first of
/// these parts. Points are given in a tail whose rate has changed by less than the second.
const STEADY: f64 = 1e-9;
const NEARLY_STEADY: f64 = 1e-3;

/// How many steps a game that ends with a value can take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Steps(u64),
    Unbounded,
    Unknown,
}

impl Extent {
    /// The longest path, by components from last to first. One with a step in it can be gone round
    /// for ever.
    pub fn of<S>(product: &Product, absorption: &Absorption<S>, start: &[(VertexId, S)]) -> Extent {
        let flow = &absorption.flow;
        // The most steps that can end from each vertex on, if a value can be reached from it.
        let mut onward: Vec<Option<Extent>> = vec![None; flow.states()];
        for (vertex, end, _) in &absorption.exits {
            if product.ends[*end].has_value() {
                onward[*vertex] = Some(Extent::Steps(1));
            }
        }

        for component in flow.components().rev() {
            let mut longest = None;
            let mut has_endless_steps = false;
            for &vertex in &component {
                longest = longest.max(onward[vertex]);
                for (to, _) in flow.edges(vertex) {
                    let steps = u64::from(product.is_between_steps(to));
                    if component.binary_search(&to).is_ok() {
                        has_endless_steps |= steps > 0;
                    } else {
                        longest = longest.max(onward[to].map(|extent| extent.plus(steps)));
                    }
                }
            }

            if has_endless_steps {
                longest = longest.and(Some(Extent::Unbounded));
            }
            for vertex in component {
                onward[vertex] = longest;
            }
        }

        let from_starts = start.iter().filter_map(|(vertex, _)| onward[*vertex]);
        from_starts.max().unwrap_or(Extent::Unknown)
    }

    fn plus(self, more: u64) -> Extent {
        match self {
            Extent::Steps(steps) => Extent::Steps(steps + more),
            other => other,
        }
    }
}

/// The chance that a game ends with a value at each step from the first, in floats.
pub struct WaitLengths {
    /// `None` where none can.
    chances: Vec<Option<f64>>,
    /// The chance of doing so later.
    rest: f64,
    /// The chance of the games that were seen to be endless, if there were any.
    pub never: Option<f64>,
}

impl WaitLengths {
    /// Walks until the shape is known. `valued` is the chance of ending with a value at all. If
    /// that is not known, the walk goes on until the games that are left cannot matter.
    pub fn walk(
        product: &mut Product,
        start: &[(VertexId, f64)],
        valued: Option<f64>,
        extent: Extent,
    ) -> Result<WaitLengths> {
        let budget = &mut Budget::estimate();
        budget.rule_out_exactness()?;
        let mut walk = ForwardWalk::<f64>::new(start.to_vec());
        walk.may_forget = valued.is_none();
        let mut lengths = WaitLengths {
            chances: Vec::new(),
            rest: valued.unwrap_or(0.0),
            never: None,
        };

        let mut total = 0.0;
        while !walk.going.is_empty() {
            let steps = lengths.chances.len();
            let is_at_limit =
                walk.links_followed > limits::OPEN_WALK_STEPS || steps == MOST_STEPS_OF_ALL;
            let is_done = match (valued, extent) {
                (None, _) if is_at_limit => return Err(too_much_work()),
                (None, _) => walk.chance_going() <= NEGLIGIBLE * total,
                (Some(_), Extent::Steps(most)) => steps as u64 == most,
                (Some(valued), _) => {
                    lengths.rest <= TAIL * valued || lengths.has_settled(product.vertices())
                }
            };
            if is_done || is_at_limit {
                break;
            }

            walk.step(product, budget)?;
            let mut chance = None;
            for (end, mass) in walk.ended.drain() {
                match &product.ends[end] {
                    GameEnd::Value(_) => *chance.get_or_insert(0.0) += mass,
                    GameEnd::Never => *lengths.never.get_or_insert(0.0) += mass,
                    GameEnd::NoValue | GameEnd::Rejected => {}
                }
            }
            total += chance.unwrap_or(0.0);
            lengths.rest = valued.map_or(0.0, |valued| (valued - total).max(0.0));
            lengths.chances.push(chance);
        }

        if walk.going.is_empty() || extent == Extent::Steps(lengths.chances.len() as u64) {
            lengths.rest = 0.0;
        }
        Ok(lengths)
    }

    pub fn chances(&self) -> impl Iterator<Item = f64> {
        self.chances.iter().map(|chance| chance.unwrap_or(0.0))
    }

    pub fn total(&self) -> f64 {
        self.chances().sum()
    }

    /// Whether an endless tail has been followed far enough. It must have had time to go through
    /// all of so many vertices.
    fn has_settled(&self, vertices: usize) -> bool {
        let steps = self.chances.len();
        steps.is_power_of_two()
            && steps >= MOST_ROWS.max(vertices)
            && (steps >= MOST_STEPS || self.is_steady(STEADY))
    }

    /// Whether the rate at which games end was the same in the last two quarters.
    fn is_steady(&self, tolerance: f64) -> bool {
        let [earlier, later] = self.hazards();
        (earlier - later).abs() <= later * tolerance
    }

    /// The chance that a game that is still going ends at the next step, on average over the third
    /// quarter of the steps and over the fourth.
    fn hazards(&self) -> [f64; 2] {
        let quarter = self.chances.len().div_ceil(4).max(1);
        let mut quarters = self.chances.rchunks(quarter);
        let mut rest = self.rest;

        let mut hazards = [0.0; 2];
        for hazard in hazards.iter_mut().rev() {
            let ended: f64 = quarters.next().into_iter().flatten().flatten().sum();
            rest += ended;
            if rest > 0.0 {
                *hazard = -libm::expm1(libm::log1p(-ended / rest) / quarter as f64);
            }
        }
        hazards
    }

    /// The rows, points, range and curve, for games whose first step has the value `first`.
    /// Each chance is taken as a share of `counted`.
    pub fn distribution(&self, first: u64, counted: f64, extent: Extent) -> Result<Distribution> {
        let chances: Vec<f64> = self.chances().map(|chance| chance / counted).collect();
        let listed = match extent {
            Extent::Unknown => rows::without_tail(&chances).len(),
            Extent::Steps(_) | Extent::Unbounded => chances.len(),
        };

        let mut rows = Vec::new();
        let mut at_most = 0.0;
        let possible = (0..listed).filter(|&step| self.chances[step].is_some());
        for step in possible.take(MOST_ROWS) {
            at_most += chances[step];
            rows.push(ValueChance {
                value: Real::from(step as u64 + first),
                chance: probability(chances[step])?,
                at_most: probability(at_most)?,
            });
        }

        let curve = Curve::of_wait(
            first as f64,
            &chances,
            self.rest / counted,
            self.hazards()[1],
        );
        let last_walked = (chances.len() as u64 + first) as f64 - 1.0;
        let can_extend = extent == Extent::Unbounded && self.is_steady(NEARLY_STEADY);
        let point = |share| {
            let point = curve.whole_point(share)?;
            (point <= last_walked || can_extend).then(|| rows::whole_point(point))?
        };
        Ok(Distribution {
            ever: Number::Numeric(1.0),
            mean: None,
            variance: None,
            points: POINT_SHARES.map(point),
            min: rows.first().map(|row| row.value.clone()),
            max: match extent {
                Extent::Steps(steps) => Maximum::Is(Real::from(steps - 1 + first)),
                Extent::Unbounded => Maximum::Unbounded,
                Extent::Unknown => Maximum::Unknown,
            },
            rows,
            curve,
        })
    }
}

/// Works the first rows out again exactly, for as long as the budget lasts. Each chance is taken as
/// a share of `counted`.
pub fn make_exact<M: Mass>(
    rows: &mut [ValueChance],
    product: &mut Product,
    start: Vec<(VertexId, M::Scalar)>,
    counted: &M::Scalar,
    budget: &mut Budget,
) -> Result<()> {
    let mut walk = ForwardWalk::<M>::new(start);
    let mut at_most = M::Scalar::default();

    for row in rows {
        let Some(mass) = unless_too_large(next_valued(&mut walk, product, budget))? else {
            break;
        };
        let chance = mass.over(&walk.denominator) / counted;
        at_most += &chance;
        row.chance = chance.number();
        row.at_most = at_most.clone().number();
    }
    Ok(())
}

/// Walks to the next step at which a game can end with a value, and gives the mass that does.
fn next_valued<M: Mass>(
    walk: &mut ForwardWalk<M>,
    product: &mut Product,
    budget: &mut Budget,
) -> Result<M> {
    loop {
        walk.step(product, budget)?;
        let valued = walk
            .ended
            .drain()
            .filter(|(end, _)| product.ends[*end].has_value());
        let masses: Vec<M> = valued.map(|(_, mass)| mass).collect();
        if !masses.is_empty() {
            budget.pay_for_reducing(2, 2 * walk.bits())?;
            return Ok(M::total(&masses));
        }
    }
}
