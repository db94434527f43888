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
/// The values of a byte. That is more than there are classes.
const BYTE_VALUES: usize = 256;
/// The draws that wait to be added to the sums together.
const RUN: usize = 128;

/// For each lane, and then for none, the least survivals after the class in that lane has come. It
/// starts a new wait, and the others stay clear of subnormal floats, which are slow.
static LEAST_SURVIVALS: [[f64; LANES]; LANES + 1] = {
    let mut least = [[f64::MIN_POSITIVE; LANES]; LANES + 1];
    let mut lane = 0;
    while lane < LANES {
        least[lane][lane] = 1.0;
        lane += 1;
    }
    least
};

pub struct Scores {
    generator: Generator,
    /// The points, with the stretches in order of recency.
    pub by_recency: [u64; BINS],
    /// The points with the stretches in the items' order, against the place in the bag or, without
    /// bags, the piece before.
    pub in_context: CrossTable,
    pub waits: Vec<WaitQuantiles>,
    /// For each class, how many others have come since it did.
    recency: Vec<[i32; LANES]>,
    /// For each class, the chance that it would have stayed away as long as it has.
    survival: Vec<[f64; LANES]>,
    /// How often the most recent class came again, the one before it, and so on.
    ranks: Box<[Frequency; BYTE_VALUES]>,
    /// A forecast's uses are counted, and go into the sums only when another takes its place.
    recent: Box<[RecentForecast; BYTE_VALUES]>,
    sums: Vec<ClassScore>,
    waiting: Vec<ScoredDraw>,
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
#[derive(Default)]
struct ScoredDraw {
    class: u8,
    /// Its place among the recent ones.
    forecast: u8,
    context: u8,
    rank: u8,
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
        let ranks_from = |first: usize| array::from_fn(|lane| (first + lane) as i32);
        Scores {
            generator: Generator::new(FIXED_SEED),
            by_recency: [0; BINS],
            in_context: CrossTable::new(MOST_BANDS.max(classes), BINS),
            waits: vec![WaitQuantiles::default(); classes],
            recency: (0..classes).step_by(LANES).map(ranks_from).collect(),
            survival: vec![[1.0; LANES]; classes.div_ceil(LANES)],
            ranks: Box::new([Frequency::default(); _]),
            recent: Box::new(array::from_fn(|_| RecentForecast::default())),
            sums: vec![ClassScore::default(); classes],
            waiting: Vec::with_capacity(RUN),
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

    /// Takes in a piece that the filter has yet to read. It may wait to be [settled](Self::settle).
    #[inline]
    pub fn add(&mut self, filter: &mut Filter, came: Class, context: usize) -> Result<()> {
        let place = filter.serial() as usize % BYTE_VALUES;
        if self.recent[place].serial != Some(filter.serial()) {
            self.settle();
            self.recent[place].give_way_to(filter, &mut self.sums)?;
        }
        self.recent[place].uses += 1;
        self.waiting.push(ScoredDraw {
            class: came.index() as u8,
            forecast: place as u8,
            context: context as u8,
            ..ScoredDraw::default()
        });
        if self.waiting.len() == RUN {
            self.settle();
        }
        Ok(())
    }

    /// Adds the waiting draws to the sums. In one loop, each step would wait for the one before it.
    #[inline(never)]
    pub fn settle(&mut self) {
        self.find_points();
        self.find_waits();
        for draw in self.waiting.drain(..) {
            self.ranks[usize::from(draw.rank)].observed += 1.0;
            self.waits[usize::from(draw.class)].count(draw.wait);
            self.by_recency[waits::bin::<BINS>(draw.by_recency)] += 1;
            self.in_context
                .count(draw.context.into(), waits::bin::<BINS>(draw.by_item));
        }
    }

    fn find_points(&mut self) {
        // A local copy stays in registers.
        let mut generator = self.generator.clone();
        for draw in &mut self.waiting {
            let forecast = &self.recent[usize::from(draw.forecast)].lanes;
            let (group, lane) = (
                usize::from(draw.class) / LANES,
                usize::from(draw.class) % LANES,
            );
            let offset = generator.unit() * forecast[group].chances[lane];
            let came = self.recency[group][lane];
            draw.rank = came as u8;
            draw.wait = 1.0 - offset;
            draw.by_item = forecast[group].starts[lane] + offset;
            draw.by_recency = offset;

            for (ranks, &Stretches { chances, .. }) in self.recency.iter_mut().zip(forecast) {
                draw.by_recency += sum_below(*ranks, came, chances);
                for (&rank, chance) in ranks.iter().zip(chances) {
                    self.ranks[usize::from(rank as u8)].expected += chance;
                }
                *ranks =
                    ranks.map(|rank| (rank + i32::from(rank < came)) * i32::from(rank != came));
            }
        }
        self.generator = generator;
    }

    fn find_waits(&mut self) {
        for draw in &mut self.waiting {
            let class = usize::from(draw.class);
            draw.wait *= self.survival[class / LANES][class % LANES];

            let forecast = &self.recent[usize::from(draw.forecast)].lanes;
            for (group, (survival, stretches)) in self.survival.iter_mut().zip(forecast).enumerate()
            {
                let least = &LEAST_SURVIVALS[class.wrapping_sub(group * LANES).min(LANES)];
                *survival = array::from_fn(|lane| {
                    let longer = survival[lane] * (1.0 - stretches.chances[lane]);
                    if longer > least[lane] {
                        longer
                    } else {
                        least[lane]
                    }
                });
            }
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
