//! Tests for any rule with a model: do the pieces come as often as the model forecast them?
//!
//! Lay the forecast chances of the next piece end to end, and take a random point of the stretch
//! of the piece that came. If the source follows the model, those points are uniform and
//! independent of all that went before (Rosenblatt, 1952). The tests count them in bins. A rare
//! item's stretch is lost in its bin, so each item's count and waits are tested as well.

use super::findings::{
    BlindSpot, Diagnosis, Examination, FairnessTest, Finding, LEVEL, Untestable, bonferroni,
};
use super::waits::{self, WaitQuantiles};
use super::{Examiner, MOST_BANDS, OPENING, band, periods};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::number::boundary;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::check::automaton::Start;
use crate::check::forward::Filter;
use crate::check::legality::VerifyOptions;
use crate::check::statistics::{ChiSquared, CrossTable, Frequency, NINE_IN_TEN};
use crate::odds::chain::Chain;
use crate::randomizer::{Class, Partition, Rule, Shape};

const BINS: usize = 14;
/// The least mean of a bin, and of a cell of the table of bins.
const LEAST_BIN_MEAN: u64 = 30;
const LEAST_CELL_MEAN: f64 = 15.0;
/// When the recording began anywhere, the forecasts start from a guess. This many pieces are left
/// for them to settle.
const SETTLING: u64 = 100;

pub struct ForecastExaminer<'a> {
    bands: Partition,
    filter: Filter<'a>,
    prior: Start,
    /// The pieces of each game that are not scored.
    unscored: u64,
    /// The size of the rule's bags, if it has bags.
    bag_size: Option<u64>,
    games: u64,
    position: u64,
    previous: Class,
    /// The chance that each piece of the first game's opening had.
    opening_chances: Vec<f64>,
    scores: Scores,
}

/// What came, against what was forecast.
struct Scores {
    generator: Generator,
    /// The points, with the stretches in the items' order and in order of recency.
    by_item: [u64; BINS],
    by_recency: [u64; BINS],
    /// The first of those against the place in the bag or, without bags, the piece before.
    in_context: CrossTable,
    classes: Vec<ClassScore>,
    waits: Vec<WaitQuantiles>,
    /// How often the most recent class came again, the one before it, and so on.
    ranks: Vec<Frequency>,
}

#[derive(Clone, Default)]
struct ClassScore {
    frequency: Frequency,
    /// The sums of `p (1 - p)` and of `p` times that, where `p` was its chance at each draw.
    variance: f64,
    weighted_variance: f64,
    /// The chance that it would have stayed away as long as it has.
    survival: f64,
    /// How many other classes have come since it did.
    rank: usize,
}

impl<'a> ForecastExaminer<'a> {
    pub fn new(
        rule: &'a dyn Rule,
        bands: Partition,
        options: VerifyOptions,
        watch: &'a dyn Watch,
    ) -> Result<ForecastExaminer<'a>> {
        let mut filter = Filter::of(Chain::new(rule, bands.clone(), &Work::new(watch))?);
        let mut prior = Start::NEW_GAME;
        if options.anywhere {
            let states = filter.chain.reachable()?;
            let even: Vec<_> = states.into_iter().map(|state| (state, 1.0)).collect();
            prior = filter.add_prior(&even);
        }

        Ok(ForecastExaminer {
            filter,
            prior,
            unscored: if options.anywhere { SETTLING } else { 0 },
            bag_size: match rule.shape() {
                Shape::Bags(bags) => Some(bags.size()),
                _ => None,
            },
            games: 0,
            position: 0,
            previous: Class(0),
            opening_chances: Vec::new(),
            scores: Scores::new(bands.count()),
            bands,
        })
    }

    /// The row of the next piece in the table of bins.
    #[inline]
    fn context(&self) -> usize {
        match self.bag_size {
            Some(size) => (self.position % size * size.min(MOST_BANDS as u64) / size) as usize,
            None => self.previous.index(),
        }
    }

    fn uneven(&self, class: usize) -> Diagnosis {
        Diagnosis::Unforeseen {
            item: band(&self.bands, class),
            frequency: self.scores.classes[class].frequency,
        }
    }

    /// The tests of the points, which need enough of them.
    fn test_points(&self) -> Vec<Finding> {
        let scores = &self.scores;
        let frequencies: Vec<Frequency> = scores.classes.iter().map(|c| c.frequency).collect();
        let rank = Frequency::furthest_off(&scores.ranks);

        let frequency = scores.ranks[rank];
        let recency = Diagnosis::Recency { rank, frequency };
        let uneven = self.uneven(Frequency::furthest_off(&frequencies));
        let [p_recency, p_item] = [&scores.by_recency, &scores.by_item].map(p_uniform);
        let mut findings = vec![
            Finding::new(FairnessTest::Recency, p_recency, recency),
            Finding::new(FairnessTest::Counts, p_item, uneven),
        ];
        findings.sort_by(|a, b| a.p.total_cmp(&b.p));

        if let Some(independence) = scores.in_context.independence(LEAST_CELL_MEAN) {
            let (test, diagnosis) = match self.bag_size {
                Some(_) => (FairnessTest::ItemByPlace, Diagnosis::UnforeseenPlaces),
                None => (FairnessTest::Pairs, Diagnosis::UnforeseenPairs),
            };
            findings.push(Finding::new(test, independence.test.p(), diagnosis));
        }
        findings
    }

    /// The classes whose chance was ever between 0 and 1, the rarest first.
    fn uncertain_classes(&self) -> Vec<usize> {
        let classes = &self.scores.classes;
        let expected = |class: usize| classes[class].frequency.expected;

        let mut uncertain: Vec<usize> = (0..classes.len())
            .filter(|&class| classes[class].variance > 1e-6 * expected(class))
            .collect();
        uncertain.sort_by(|&a, &b| expected(a).total_cmp(&expected(b)));
        uncertain
    }

    fn test_furthest_count(&self, uncertain: &[usize]) -> Option<Finding> {
        let tail = |class: usize| {
            let score = &self.scores.classes[class];
            score.tail((score.frequency.observed - score.frequency.expected).abs())
        };

        // Of two classes, each one's count says all about the other's.
        let compared = match uncertain {
            [rarer, _] => std::slice::from_ref(rarer),
            all => all,
        };
        let by_tail = |&a: &usize, &b: &usize| tail(a).total_cmp(&tail(b));
        let worst = compared.iter().copied().min_by(by_tail)?;
        let p = bonferroni(tail(worst), 2 * compared.len());
        let diagnosis = self.uneven(worst);
        Some(Finding::new(FairnessTest::FurthestCount, p, diagnosis))
    }

    fn blind_spot(&self, uncertain: &[usize]) -> Result<BlindSpot, Untestable> {
        let &rarest = uncertain.first().ok_or(Untestable::NoChance)?;
        let level = LEVEL / (2 * uncertain.len()) as f64;
        let bias = |class: usize| self.scores.classes[class].noticeable_bias(level);
        if uncertain.iter().all(|&class| bias(class).is_infinite()) {
            return Err(Untestable::LittleChance);
        }
        Ok(BlindSpot::Odds {
            item: band(&self.bands, rarest),
            bias: bias(rarest),
        })
    }
}

impl Examiner for ForecastExaminer<'_> {
    fn begin(&mut self, _: Option<u64>) {
        self.filter.restart(self.prior);
        self.games += 1;
        self.position = 0;
    }

    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        for &piece in pieces {
            let class = self.bands.class(piece);
            if self.position >= self.unscored {
                let context = self.context();
                self.scores.add(self.filter.forecast()?, class, context);
            }

            let chance = self.filter.observe(piece)?;
            if self.games == 1 && self.opening_chances.len() < OPENING {
                self.opening_chances.push(chance);
            }
            self.previous = class;
            self.position += 1;
        }
        Ok(())
    }

    fn examine(&self, opening: &[Item]) -> Examination {
        let chances = &self.opening_chances;
        let log_chance_from = |from: usize| chances[from..].iter().copied().map(libm::log).sum();
        let mut findings = vec![periods::test_cycle(opening, log_chance_from)];

        let uncertain = self.uncertain_classes();
        let scored: u64 = self.scores.by_item.iter().sum();
        let needed = BINS as u64 * LEAST_BIN_MEAN;
        let power = if scored >= needed {
            findings.extend(self.test_points());
            self.blind_spot(&uncertain)
        } else {
            Err(Untestable::Pieces {
                had: scored + self.unscored.min(self.position),
                needed: needed + self.unscored,
            })
        };

        let waits_of = |&class: &usize| (band(&self.bands, class), &self.scores.waits[class]);
        findings.extend(self.test_furthest_count(&uncertain));
        findings.extend(waits::test(uncertain.iter().map(waits_of)));

        let mut examination = Examination {
            findings,
            power,
            places: None,
        };
        if let Some(beat) = periods::test_beat(opening, self.bands.count(), |index| chances[index])
        {
            examination.add_decisive(beat);
        }
        examination
    }
}

impl Scores {
    fn new(classes: usize) -> Scores {
        let class = |rank| ClassScore {
            survival: 1.0,
            rank,
            ..ClassScore::default()
        };
        Scores {
            generator: Generator::new(FIXED_SEED),
            by_item: [0; BINS],
            by_recency: [0; BINS],
            in_context: CrossTable::new(MOST_BANDS.max(classes), BINS),
            classes: (0..classes).map(class).collect(),
            waits: vec![WaitQuantiles::default(); classes],
            ranks: vec![Frequency::default(); classes],
        }
    }

    #[inline]
    fn add(&mut self, forecast: &[f64], came: Class, context: usize) {
        let came = came.index();
        let rank = self.classes[came].rank;
        let random = self.generator.unit();
        self.waits[came].count(self.classes[came].survival, forecast[came], random);

        // The lengths of the stretches before the piece's own. Which they are is unpredictable, so
        // the loop multiplies where it could branch.
        let mut of_earlier_items = 0.0;
        let mut of_more_recent = 0.0;
        for (class, (score, &chance)) in self.classes.iter_mut().zip(forecast).enumerate() {
            let is_more_recent = score.rank < rank;
            of_earlier_items += chance * f64::from(class < came);
            of_more_recent += chance * f64::from(is_more_recent);

            self.ranks[score.rank].expected += chance;
            score.rank += usize::from(is_more_recent);
            score.expect(chance);
        }

        self.ranks[rank].observed += 1.0;
        let score = &mut self.classes[came];
        score.frequency.observed += 1.0;
        score.survival = 1.0;
        score.rank = 0;

        let within = random * forecast[came];
        let bin = |before: f64| (((before + within) * BINS as f64) as usize).min(BINS - 1);
        self.by_item[bin(of_earlier_items)] += 1;
        self.by_recency[bin(of_more_recent)] += 1;
        self.in_context.count(context, bin(of_earlier_items));
    }
}

impl ClassScore {
    #[inline]
    fn expect(&mut self, chance: f64) {
        let variance = chance * (1.0 - chance);
        self.frequency.expected += chance;
        self.variance += variance;
        self.weighted_variance += chance * variance;
        // Subnormal floats are slow.
        self.survival = self.survival * (1.0 - chance) + f64::MIN_POSITIVE;
    }

    /// Freedman's bound on the chance that the count strays this far to one side of its forecasts.
    fn tail(&self, distance: f64) -> f64 {
        let poisson = Frequency {
            observed: self.variance + distance,
            expected: self.variance,
        };
        libm::exp(-poisson.deviance())
    }

    /// By what share its odds must be too high for its tail to be below `level` 9 times in 10.
    fn noticeable_bias(&self, level: f64) -> f64 {
        let failing = boundary(0.0, 1e15, |excess| self.tail(excess) < level);
        let is_noticed =
            |excess: f64| excess - NINE_IN_TEN * (self.variance + excess).sqrt() >= failing;
        let excess = boundary(failing, 1e15, is_noticed);

        // Odds that are too high by `b` add `b p (1 - p) / (1 + b p)` to a chance `p`.
        let typical_chance = self.weighted_variance / self.variance;
        excess / (self.variance - excess * typical_chance).max(0.0)
    }
}

/// The p-value of Pearson's test that the bins are equally likely.
fn p_uniform(bins: &[u64; BINS]) -> f64 {
    let expected = bins.iter().sum::<u64>() as f64 / BINS as f64;
    let frequency = |observed| Frequency { observed, expected };
    ChiSquared::goodness_of_fit(&bins.map(|count| frequency(count as f64))).p()
}
