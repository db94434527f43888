//! What came, against what a model forecast: the sums that are kept for each piece of a long log.

use std::iter::zip;
use std::mem::take;

use super::MOST_BANDS;
use super::lanes::{Forecast, History, LANES};
use super::points::Point;
use super::waits::WaitQuantiles;
use crate::base::number::boundary;
use crate::base::random::{FIXED_SEED, Generator};
use crate::check::statistics::{CrossTable, Frequency, NINE_IN_TEN};
use crate::randomizer::Class;

pub const BINS: usize = 14;
/// The values of a byte. That is more than there are classes.
const BYTE_VALUES: usize = 256;
/// The draws that wait to be added to the sums together.
const RUN: usize = 256;

pub struct Scores {
    generator: Generator,
    /// The points, with the stretches in order of recency.
    pub by_recency: [u64; BINS],
    /// The points with the stretches in the items' order, against the place in the bag or, without
    /// bags, the piece before.
    pub in_context: CrossTable,
    pub waits: Vec<WaitQuantiles>,
    /// How often the most recent class came again, the one before it, and so on.
    observed_by_rank: [u64; BYTE_VALUES],
    expected_by_rank: [f64; BYTE_VALUES],
    /// One for each group of lanes.
    histories: Vec<History>,
    /// A recent forecast has the *place* that the last byte of its serial number gives. Its uses
    /// are counted, and go into the sums only when another takes that place.
    serials: [Option<u64>; BYTE_VALUES],
    uses: [u64; BYTE_VALUES],
    /// For each place, and then for each group of lanes.
    forecasts: Vec<Forecast>,
    sums: Vec<ClassScore>,
    waiting: Vec<Draw>,
}

struct Draw {
    class: u8,
    /// That of its forecast.
    place: u8,
    context: u8,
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
        Scores {
            generator: Generator::new(FIXED_SEED),
            by_recency: [0; BINS],
            in_context: CrossTable::new(MOST_BANDS.max(classes), BINS),
            waits: vec![WaitQuantiles::default(); classes],
            observed_by_rank: [0; _],
            expected_by_rank: [0.0; _],
            histories: (0..classes).step_by(LANES).map(History::blank).collect(),
            serials: [None; _],
            uses: [0; _],
            forecasts: vec![Forecast::default(); BYTE_VALUES * classes.div_ceil(LANES)],
            sums: vec![ClassScore::default(); classes],
            waiting: Vec::with_capacity(RUN),
        }
    }

    pub fn class(&self, class: usize) -> ClassScore {
        let mut score = self.sums[class].clone();
        for (groups, uses) in zip(self.forecasts.chunks(self.histories.len()), self.uses) {
            score.add(groups[class / LANES].chances[class % LANES], uses);
        }
        score.frequency.observed = self.waits[class].waits() as f64;
        score
    }

    pub fn ranks(&self) -> Vec<Frequency> {
        let frequency = |rank: usize| Frequency {
            observed: self.observed_by_rank[rank] as f64,
            expected: self.expected_by_rank[rank],
        };
        (0..self.sums.len()).map(frequency).collect()
    }

    /// Whether a draw with this forecast can be [added](Self::add) at once.
    #[inline]
    pub fn is_ready_for(&self, serial: u64) -> bool {
        self.knows(serial) && self.waiting.len() < RUN
    }

    #[inline]
    fn knows(&self, serial: u64) -> bool {
        self.serials[serial as usize % BYTE_VALUES] == Some(serial)
    }

    pub fn get_ready_for(&mut self, serial: u64, chances: &[f64]) {
        self.settle();
        if self.knows(serial) {
            return;
        }

        let place = serial as usize % BYTE_VALUES;
        let groups = &mut self.forecasts[place * self.histories.len()..];
        let uses = take(&mut self.uses[place]);
        for (sum, chance) in zip(&mut self.sums, groups.iter().flat_map(|it| it.chances)) {
            sum.add(chance, uses);
        }

        self.serials[place] = Some(serial);
        let mut start = Point::ZERO;
        for (group, chances) in zip(groups, chances.chunks(LANES)) {
            *group = Forecast::new(chances, &mut start);
        }
    }

    /// Takes in a draw, which waits to be [settled](Self::settle).
    #[inline]
    pub fn add(&mut self, serial: u64, came: Class, context: usize) {
        self.waiting.push(Draw {
            class: came.index() as u8,
            place: serial as u8,
            context: context as u8,
        });
    }

    /// Adds the waiting draws to the sums.
    #[inline(never)]
    pub fn settle(&mut self) {
        let mut histories = take(&mut self.histories);
        match &mut histories[..] {
            // Most pools need only one group, and a local copy of that stays in registers.
            [only] => {
                let mut local = [*only];
                self.settle_with(&mut local);
                [*only] = local;
            }
            several => self.settle_with(several),
        }
        self.histories = histories;
    }

    #[inline(always)]
    fn settle_with(&mut self, histories: &mut [History]) {
        let mut generator = self.generator.clone();
        let groups = histories.len();
        let forecasts = &self.forecasts[..BYTE_VALUES * groups];

        for draw in &self.waiting {
            let (class, place) = (usize::from(draw.class), usize::from(draw.place));
            let (group, lane) = (class / LANES, class % LANES);
            let forecast = &forecasts[place * groups..][..groups];
            let offset = forecast[group].lengths[lane].part(generator.word());
            let by_item = forecast[group].starts[lane] + offset;
            let survival = histories[group].survival(lane);
            let rank = histories[group].rank(lane);

            let mut by_recency = offset;
            for (group, (history, forecast)) in zip(&mut *histories, forecast).enumerate() {
                for (rank, chance) in zip(history.ranks(), &forecast.chances) {
                    self.expected_by_rank[usize::from(rank)] += chance;
                }
                by_recency += history.follow(rank, class.wrapping_sub(group * LANES), forecast);
            }

            self.uses[place] += 1;
            self.observed_by_rank[usize::from(rank)] += 1;
            self.by_recency[by_recency.bin(BINS)] += 1;
            self.in_context
                .count(draw.context.into(), by_item.bin(BINS));
            self.waits[class].count(survival, offset.float());
        }
        self.waiting.clear();
        self.generator = generator;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sums_are_those_of_a_list_whose_latest_class_moves_to_the_front() {
        let mut random = Generator::new(1);
        for classes in [2, 7, 8, 9, 66] {
            let mut forecast = || {
                let weights: Vec<f64> = (0..classes).map(|_| random.unit()).collect();
                let total: f64 = weights.iter().sum();
                Vec::from_iter(weights.iter().map(|weight| weight / total))
            };
            let forecasts: Vec<Vec<f64>> = (0..2 * BYTE_VALUES).map(|_| forecast()).collect();

            let mut scores = Scores::new(classes);
            let mut points = Generator::new(FIXED_SEED);
            let mut order = Vec::from_iter(0..classes);
            let mut ranks = vec![Frequency::default(); classes];
            let mut means = vec![0.0; classes];
            let mut bins = [0; BINS];
            for _ in 0..2_000 {
                let (serial, came) = (random.index(forecasts.len()), random.index(classes));
                let chances = &forecasts[serial];
                if !scores.is_ready_for(serial as u64) {
                    scores.get_ready_for(serial as u64, chances);
                }
                scores.add(serial as u64, Class(came as u32), 0);

                let rank = order.iter().position(|&class| class == came).unwrap();
                let start: f64 = order[..rank].iter().map(|&class| chances[class]).sum();
                bins[((start + points.unit() * chances[came]) * BINS as f64) as usize] += 1;
                ranks[rank].observed += 1.0;
                for (frequency, &class) in zip(&mut ranks, &order) {
                    frequency.expected += chances[class];
                    means[class] += chances[class];
                }
                order[..=rank].rotate_right(1);
            }
            scores.settle();

            assert_eq!(scores.by_recency, bins);
            assert_eq!(format!("{:.6?}", scores.ranks()), format!("{ranks:.6?}"));
            for (class, mean) in means.into_iter().enumerate() {
                assert!((scores.class(class).frequency.expected - mean).abs() < 1e-9);
            }
        }
    }
}
