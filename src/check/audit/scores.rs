//! What came, against what a model forecast: the sums that are kept for each piece of a long log.

use std::array;

use super::MOST_BANDS;
use super::waits::{self, WaitQuantiles};
use crate::base::error::Result;
use crate::base::number::boundary;
use crate::base::random::{FIXED_SEED, Generator};
use crate::check::forward::Filter;
use crate::check::statistics::{CrossTable, Frequency, NINE_IN_TEN};
use crate::randomizer::Class;

pub const BINS: usize = 14;
/// The classes that are updated at once, by vector instructions.
const LANES: usize = 8;
/// The forecasts whose uses are counted, and added to the sums only when another takes their place.
const RECENT_FORECASTS: usize = 256;

pub struct Scores {
    generator: Generator,
    /// The points, with the stretches in order of recency.
    pub by_recency: [u64; BINS],
    /// The points with the stretches in the items' order, against the place in the bag or, without
    /// bags, the piece before.
    pub in_context: CrossTable,
    pub waits: Vec<WaitQuantiles>,
    lanes: Vec<ClassLanes>,
    /// How often the most recent class came again, the one before it, and so on.
    ranks: Box<[Frequency; MOST_RANKS]>,
    recent: Box<[RecentForecast; RECENT_FORECASTS]>,
    /// The sums of each class over the other forecasts.
    sums: Vec<ClassScore>,
}

/// There is one for each value of a byte, which is more than there are classes.
const MOST_RANKS: usize = 256;

/// A few classes, laid out so that the compiler updates them side by side.
#[derive(Clone)]
struct ClassLanes {
    /// How many other classes have come since it did.
    rank: [i32; LANES],
    /// The chance that it would have stayed away as long as it has.
    survival: [f64; LANES],
}

#[derive(Default)]
struct RecentForecast {
    serial: Option<u64>,
    uses: u64,
    lanes: Vec<Stretches>,
}

/// The chances of a few classes, and where each starts when all are laid end to end.
#[derive(Default)]
struct Stretches {
    chances: [f64; LANES],
    starts: [f64; LANES],
}

/// A piece, and the points from 0 to 1 that stand for it.
pub struct Points {
    class: usize,
    rank: u8,
    context: usize,
    wait: f64,
    by_item: f64,
    by_recency: f64,
}

/// One class's count, and the sums of `p`, `p (1 - p)` and `p` times that, where `p` was its chance
/// at each draw.
#[derive(Clone, Default)]
pub struct ClassScore {
    pub frequency: Frequency,
    pub variance: f64,
    weighted_variance: f64,
}

impl Scores {
    pub fn new(classes: usize) -> Scores {
        let lanes = |first: usize| ClassLanes {
            rank: array::from_fn(|lane| (first + lane) as i32),
            survival: [1.0; LANES],
        };
        Scores {
            generator: Generator::new(FIXED_SEED),
            by_recency: [0; BINS],
            in_context: CrossTable::new(MOST_BANDS.max(classes), BINS),
            waits: vec![WaitQuantiles::default(); classes],
            lanes: (0..classes).step_by(LANES).map(lanes).collect(),
            ranks: Box::new([Frequency::default(); _]),
            recent: Box::new(array::from_fn(|_| RecentForecast::default())),
            sums: vec![ClassScore::default(); classes],
        }
    }

    pub fn class(&self, class: usize) -> ClassScore {
        let mut score = self.sums[class].clone();
        for recent in self.recent.iter().filter(|recent| recent.uses > 0) {
            score.add(
                recent.lanes[class / LANES].chances[class % LANES],
                recent.uses,
            );
        }
        score.frequency.observed = self.waits[class].waits() as f64;
        score
    }

    pub fn ranks(&self) -> &[Frequency] {
        &self.ranks[..self.sums.len()]
    }

    /// Takes in a piece that the filter has yet to read. Its points are still to be
    /// [counted](Self::count).
    #[inline(always)]
    pub fn add(&mut self, filter: &mut Filter, came: Class, context: usize) -> Result<Points> {
        let recent = &mut self.recent[filter.serial() as usize % RECENT_FORECASTS];
        if recent.serial != Some(filter.serial()) {
            recent.give_way_to(filter, &mut self.sums)?;
        }
        recent.uses += 1;

        let class = came.index();
        let (group, lane) = (class / LANES, class % LANES);
        let (own, stretches) = (&self.lanes[group], &recent.lanes[group]);
        let (start, chance) = (stretches.starts[lane], stretches.chances[lane]);
        let rank = own.rank[lane];
        let random = self.generator.unit();
        let wait = waits::quantile(own.survival[lane], chance, random);

        let mut by_recency = random * chance;
        for (lanes, &Stretches { chances, .. }) in self.lanes.iter_mut().zip(&recent.lanes) {
            by_recency += sum_below(lanes.rank, rank, chances);
            for (rank, chance) in lanes.rank.into_iter().zip(chances) {
                self.ranks[usize::from(rank as u8)].expected += chance;
            }
            lanes.update(chances, rank);
        }

        Ok(Points {
            class,
            rank: rank as u8,
            context,
            wait,
            by_item: start + random * chance,
            by_recency,
        })
    }

    /// Counts points in their bins. In a loop of its own this is far quicker, since a bin is the
    /// last thing to be known of a piece, and the next would have to wait for it.
    pub fn count(&mut self, points: &[Points]) {
        for points in points {
            self.ranks[usize::from(points.rank)].observed += 1.0;
            self.waits[points.class].count(points.wait);
            self.by_recency[waits::bin::<BINS>(points.by_recency)] += 1;
            self.in_context
                .count(points.context, waits::bin::<BINS>(points.by_item));
        }
    }
}

impl RecentForecast {
    #[cold]
    fn give_way_to(&mut self, filter: &mut Filter, sums: &mut [ClassScore]) -> Result<()> {
        for (sum, chance) in sums
            .iter_mut()
            .zip(self.lanes.iter().flat_map(|it| it.chances))
        {
            sum.add(chance, self.uses);
        }
        (self.serial, self.uses) = (Some(filter.serial()), 0);

        self.lanes
            .resize_with(sums.len().div_ceil(LANES), Stretches::default);
        let mut start = 0.0;
        for (class, &chance) in filter.forecast()?.iter().enumerate() {
            let Stretches { chances, starts } = &mut self.lanes[class / LANES];
            (chances[class % LANES], starts[class % LANES]) = (chance, start);
            start += chance;
        }
        Ok(())
    }
}

/// The sum of the chances whose keys are below `bound`.
#[inline]
fn sum_below(keys: [i32; LANES], bound: i32, chances: [f64; LANES]) -> f64 {
    let [a, b, c, d, e, f, g, h] =
        array::from_fn(|lane| kept_if(keys[lane] < bound, chances[lane]));
    ((a + c) + (e + g)) + ((b + d) + (f + h))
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
        self.survival = array::from_fn(|lane| {
            // Subnormal floats are slow, so it is never less than the least normal one.
            let least = kept_if(self.rank[lane] == came, 1.0) + f64::MIN_POSITIVE;
            let survival = self.survival[lane] * (1.0 - chances[lane]);
            if survival > least { survival } else { least }
        });
        self.rank = self
            .rank
            .map(|rank| (rank + i32::from(rank < came)) * i32::from(rank != came));
    }
}

impl ClassScore {
    /// Takes in so many draws at which it had this chance.
    fn add(&mut self, chance: f64, draws: u64) {
        let expected = chance * draws as f64;
        let variance = expected * (1.0 - chance);
        self.frequency.expected += expected;
        self.variance += variance;
        self.weighted_variance += chance * variance;
    }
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
