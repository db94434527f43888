//! What came, against what a model forecast: the sums that are kept for each piece of a long log.

use std::array;

use super::MOST_BANDS;
use super::waits::{self, WaitQuantiles};
use crate::base::number::boundary;
use crate::base::random::{FIXED_SEED, Generator};
use crate::check::automaton::LANES;
use crate::check::statistics::{CrossTable, Frequency, NINE_IN_TEN};
use crate::randomizer::Class;

pub const BINS: usize = 14;

pub struct Scores {
    generator: Generator,
    /// The points, with the stretches in the items' order and in order of recency.
    pub by_item: [u64; BINS],
    pub by_recency: [u64; BINS],
    /// The first of those against the place in the bag or, without bags, the piece before.
    pub in_context: CrossTable,
    pub waits: Vec<WaitQuantiles>,
    lanes: Vec<ClassLanes>,
    /// How often each class came.
    counts: Vec<u64>,
    /// How often the most recent class came again, the one before it, and so on.
    ranks: Vec<Frequency>,
}

/// The sums of a few classes, laid out so that the compiler updates them side by side.
#[derive(Clone)]
struct ClassLanes {
    class: [i32; LANES],
    /// How many other classes have come since it did.
    rank: [i32; LANES],
    /// The sums of `p`, `p (1 - p)` and `p` times that, where `p` was its chance at each draw.
    expected: [f64; LANES],
    variance: [f64; LANES],
    weighted_variance: [f64; LANES],
    /// The chance that it would have stayed away as long as it has.
    survival: [f64; LANES],
}

/// A piece, and the points from 0 to 1 that stand for it.
pub struct Points {
    class: usize,
    rank: usize,
    context: usize,
    wait: f64,
    by_item: f64,
    by_recency: f64,
}

/// One class's count and sums.
pub struct ClassScore {
    pub frequency: Frequency,
    pub variance: f64,
    weighted_variance: f64,
}

impl Scores {
    pub fn new(classes: usize) -> Scores {
        let lanes = |first: usize| {
            let class = array::from_fn(|lane| (first + lane) as i32);
            ClassLanes {
                class,
                rank: class,
                expected: [0.0; LANES],
                variance: [0.0; LANES],
                weighted_variance: [0.0; LANES],
                survival: [1.0; LANES],
            }
        };
        Scores {
            generator: Generator::new(FIXED_SEED),
            by_item: [0; BINS],
            by_recency: [0; BINS],
            in_context: CrossTable::new(MOST_BANDS.max(classes), BINS),
            waits: vec![WaitQuantiles::default(); classes],
            lanes: (0..classes).step_by(LANES).map(lanes).collect(),
            counts: vec![0; classes],
            ranks: vec![Frequency::default(); classes.next_multiple_of(LANES)],
        }
    }

    pub fn class(&self, class: usize) -> ClassScore {
        let (lanes, lane) = (&self.lanes[class / LANES], class % LANES);
        ClassScore {
            frequency: Frequency {
                observed: self.counts[class] as f64,
                expected: lanes.expected[lane],
            },
            variance: lanes.variance[lane],
            weighted_variance: lanes.weighted_variance[lane],
        }
    }

    pub fn ranks(&self) -> &[Frequency] {
        &self.ranks[..self.counts.len()]
    }

    /// Takes in a piece. Its points are still to be [counted](Self::count).
    #[inline]
    pub fn add(&mut self, forecast: &[[f64; LANES]], came: Class, context: usize) -> Points {
        let class = came.index();
        let (own, lane) = (&self.lanes[class / LANES], class % LANES);
        let (rank, chance) = (own.rank[lane], forecast[class / LANES][lane]);
        let random = self.generator.unit();
        let wait = waits::quantile(own.survival[lane], chance, random);

        // The piece's point, with the stretches in each of the two orders.
        let mut by_item = random * chance;
        let mut by_recency = by_item;
        for (lanes, chances) in self.lanes.iter_mut().zip(forecast) {
            by_item += sum_below(&lanes.class, class as i32, chances);
            by_recency += sum_below(&lanes.rank, rank, chances);
            for (&rank, chance) in lanes.rank.iter().zip(chances) {
                self.ranks[rank as usize].expected += chance;
            }
            lanes.update(*chances, rank);
        }

        Points {
            class,
            rank: rank as usize,
            context,
            wait,
            by_item,
            by_recency,
        }
    }

    /// Counts points in their bins. In a loop of its own this is far quicker, since a bin is the
    /// last thing to be known of a piece, and the next would have to wait for it.
    pub fn count(&mut self, points: &[Points]) {
        let bin = |point: f64| ((point * BINS as f64) as u32 as usize).min(BINS - 1);
        for points in points {
            self.counts[points.class] += 1;
            self.ranks[points.rank].observed += 1.0;
            self.waits[points.class].count(points.wait);
            self.by_item[bin(points.by_item)] += 1;
            self.by_recency[bin(points.by_recency)] += 1;
            self.in_context.count(points.context, bin(points.by_item));
        }
    }
}

/// The sum of the chances whose keys are below `bound`.
#[inline]
fn sum_below(keys: &[i32; LANES], bound: i32, chances: &[f64; LANES]) -> f64 {
    let [a, b, c, d] = array::from_fn(|lane| kept_if(keys[lane] < bound, chances[lane]));
    (a + c) + (b + d)
}

/// A float or 0, without a branch. Which it will be is unpredictable.
#[inline]
fn kept_if(condition: bool, value: f64) -> f64 {
    f64::from_bits(value.to_bits() & u64::from(condition).wrapping_neg())
}

impl ClassLanes {
    /// Takes in a draw with these chances, at which the class of this rank came.
    #[inline]
    fn update(&mut self, chances: [f64; LANES], came: i32) {
        for (lane, chance) in chances.into_iter().enumerate() {
            let variance = chance * (1.0 - chance);
            self.expected[lane] += chance;
            self.variance[lane] += variance;
            self.weighted_variance[lane] += chance * variance;

            // Subnormal floats are slow, so it is never less than the least normal one.
            let has_come = self.rank[lane] == came;
            let least = kept_if(has_come, 1.0) + f64::MIN_POSITIVE;
            let survival = self.survival[lane] * (1.0 - chance);
            self.survival[lane] = if survival > least { survival } else { least };
        }
        self.rank = self
            .rank
            .map(|rank| (rank + i32::from(rank < came)) * i32::from(rank != came));
    }
}

impl ClassScore {
    /// Freedman's bound on the chance that the count strays this far to one side of its forecasts.
    pub fn tail(&self, distance: f64) -> f64 {
        let poisson = Frequency {
            observed: self.variance + distance,
            expected: self.variance,
        };
        libm::exp(-poisson.deviance())
    }

    /// By what share its odds must be too high for its tail to be below `level` 9 times in 10.
    pub fn noticeable_bias(&self, level: f64) -> f64 {
        let failing = boundary(0.0, 1e15, |excess| self.tail(excess) < level);
        let is_noticed =
            |excess: f64| excess - NINE_IN_TEN * (self.variance + excess).sqrt() >= failing;
        let excess = boundary(failing, 1e15, is_noticed);

        // Odds that are too high by `b` add `b p (1 - p) / (1 + b p)` to a chance `p`.
        let typical_chance = self.weighted_variance / self.variance;
        excess / (self.variance - excess * typical_chance).max(0.0)
    }
}
