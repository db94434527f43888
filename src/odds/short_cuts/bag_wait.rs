//! The wait for so many of some items, from the start of a plain bag that has enough of them. It has
//! the negative hypergeometric distribution.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::arithmetic::Real;
use crate::base::number::{Number, ratio};
use crate::markov::Scalar;
use crate::odds::answer::LaterRows;
use crate::odds::machine::Problem;
use crate::odds::rows::{self, Curve, MOST_ROWS, POINT_SHARES, RunningSum};
use crate::odds::{Distribution, Maximum, ValueChance};
use crate::randomizer::Shape;

/// The largest bag whose chances are all kept, and the most hits that are waited for.
const LARGEST_BAG: u64 = 20_000_000;
const MOST_NEEDED: u64 = 1_000;
/// The rows that are exact, and those that are made at once.
const EXACT_ROWS: usize = 100;
const HELD_ROWS: usize = 20_000;

#[derive(Clone, Copy)]
pub struct BagWait {
    pub size: u64,
    /// The pieces that count, and how many of them it takes.
    hits: u64,
    needed: u64,
}

impl BagWait {
    /// The problem as such a wait, if it is one.
    pub fn of(problem: &Problem) -> Option<BagWait> {
        let Shape::Bags(bags) = problem.drawing.rule.shape() else {
            return None;
        };
        let (hits, needed) = problem.counted_hits().filter(|_| bags.is_plain())?;
        let is_hit = |item| {
            hits.binary_search(&problem.machine.partition.class(item))
                .is_ok()
        };
        let copies = bags.pool.names().items().zip(bags.pool.copies());
        let wait = BagWait {
            size: bags.size(),
            hits: copies
                .map(|(item, &copies)| u64::from(is_hit(item)) * u64::from(copies))
                .sum(),
            needed,
        };
        let fits =
            wait.size <= LARGEST_BAG && (1..=wait.hits.min(MOST_NEEDED)).contains(&wait.needed);
        (fits && wait.chances::<f64>().next()?.is_normal()).then_some(wait)
    }

    /// The chance of each wait, from the shortest.
    fn chances<S: Scalar>(self) -> impl Iterator<Item = S> {
        let BagWait { size, hits, needed } = self;
        let fraction = |above: u64, below: u64| S::whole(above) / &S::whole(below);

        let all_at_once = (0..needed).map(|drawn| fraction(hits - drawn, size - drawn));
        let mut chance = all_at_once.fold(S::one(), |product, factor| product * &factor);
        (0..=size - hits).map(move |misses| {
            if misses > 0 {
                let draws = needed + misses - 1;
                let factor = fraction(draws * (size - hits - misses + 1), misses * (size - draws));
                chance = chance.times(&factor);
            }
            chance.clone()
        })
    }

    pub fn distribution(self) -> Distribution {
        let BagWait { size, hits, needed } = self;
        let chances: Vec<f64> = self.chances().collect();
        let curve = Curve::of_wait(needed as f64, &chances, 0.0, None);

        let mut sum = RunningSum::default();
        let listed = chances.iter().take(MOST_ROWS);
        let listed: Vec<(f64, f64)> = listed.map(|&chance| (chance, sum.add(chance))).collect();
        let count = listed.len();
        let row = move |place: usize| ValueChance {
            value: Real::from(needed + place as u64),
            chance: Number::Numeric(listed[place].0),
            at_most: Number::Numeric(if place as u64 == size - hits {
                1.0
            } else {
                listed[place].1.min(1.0)
            }),
        };

        let held = count.min(HELD_ROWS);
        let mut rows: Vec<ValueChance> = (0..held).map(&row).collect();
        let mut at_most = RBig::ZERO;
        for (row, chance) in rows.iter_mut().zip(self.chances::<RBig>()).take(EXACT_ROWS) {
            at_most += &chance;
            (row.chance, row.at_most) = (chance.number(), at_most.clone().number());
        }

        let mean = ratio(needed * (size + 1), hits + 1);
        let spread = UBig::from(size - hits) * (hits + 1 - needed);
        Distribution {
            ever: Number::Exact(RBig::ONE),
            variance: Some(Number::Exact(
                &mean * ratio(spread, (hits + 1) * (hits + 2)),
            )),
            mean: Some(Number::Exact(mean)),
            heavy_tail: None,
            points: POINT_SHARES.map(|share| curve.whole_point(share).and_then(rows::whole_point)),
            min: Some(Real::from(needed)),
            max: Maximum::Is(Real::from(size - hits + needed)),
            rows,
            later_rows: Some(LaterRows {
                count: count - held,
                row: Arc::new(move |place| row(held + place)),
            }),
            curve,
        }
    }
}
