//! Tests for any rule with a model: do the pieces come as often as the model forecast them?
//!
//! Lay the forecast chances of the next piece end to end, and take a random point of the stretch
//! of the piece that came. If the source follows the model, those points are uniform and
//! independent of all that went before (Rosenblatt, 1952). The tests count them in bins. A rare
//! item's stretch is lost in its bin, so each item's count and waits are tested as well.

use super::findings::{
    BlindSpot, Diagnosis, Examination, FairnessTest, Finding, LEVEL, Untestable, bonferroni,
};
use super::scores::{BINS, Scores};
use super::{Examiner, MOST_BANDS, OPENING, band, periods, waits};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::check::automaton::Start;
use crate::check::forward::Filter;
use crate::check::legality::VerifyOptions;
use crate::check::statistics::{ChiSquared, Frequency};
use crate::odds::chain::Chain;
use crate::randomizer::{Class, Partition, Rule, Shape};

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
    games: u64,
    cursor: Cursor,
    /// The chance that each piece of the first game's opening had.
    opening_chances: Vec<f64>,
    scores: Scores,
}

/// Where the next piece is in its game.
#[derive(Clone, Copy)]
struct Cursor {
    /// The size of the rule's bags, if it has bags.
    bag_size: Option<u64>,
    position: u64,
    previous: Class,
}

impl Cursor {
    /// Moves past a piece, and gives its row in the table of bins.
    #[inline]
    fn pass(&mut self, class: Class) -> usize {
        let row = match self.bag_size {
            Some(size) => (self.position % size * size.min(MOST_BANDS as u64) / size) as usize,
            None => self.previous.index(),
        };
        self.previous = class;
        self.position += 1;
        row
    }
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
            games: 0,
            cursor: Cursor {
                bag_size: match rule.shape() {
                    Shape::Bags(bags) => Some(bags.size()),
                    _ => None,
                },
                position: 0,
                previous: Class(0),
            },
            opening_chances: Vec::new(),
            scores: Scores::new(bands.count()),
            bands,
        })
    }

    fn is_scoring(&self) -> bool {
        self.cursor.position >= self.unscored
    }

    fn is_in_opening(&self) -> bool {
        self.games == 1 && self.opening_chances.len() < OPENING
    }

    fn score(&mut self, piece: Item) -> Result<()> {
        let (class, serial) = (self.bands.class(piece), self.filter.serial());
        let is_scored = self.is_scoring();
        let context = self.cursor.pass(class);
        if is_scored {
            if !self.scores.is_ready_for(serial) {
                self.scores.get_ready_for(serial, self.filter.forecast()?);
            }
            self.scores.add(serial, class, context);
        }

        self.filter.allow(1);
        let chance = self.filter.advance(class)?.unwrap_or(0.0);
        if self.is_in_opening() {
            self.opening_chances.push(chance);
        }
        Ok(())
    }

    /// Scores pieces for as long as nothing need be worked out for them, and says how many.
    fn hurry(&mut self, pieces: &[Item]) -> usize {
        let (scores, mut cursor) = (&mut self.scores, self.cursor);
        let read = self.filter.hurry(pieces, |serial, class| {
            let is_ready = scores.is_ready_for(serial);
            if is_ready {
                scores.add(serial, class, cursor.pass(class));
            }
            is_ready
        });
        self.cursor = cursor;
        self.filter.allow(read);
        read
    }

    fn uneven(&self, class: usize) -> Diagnosis {
        Diagnosis::Unforeseen {
            item: band(&self.bands, class),
            frequency: self.scores.class(class).frequency,
        }
    }

    /// The tests of the points, which need enough of them.
    fn test_points(&self) -> Vec<Finding> {
        let scores = &self.scores;
        let frequencies: Vec<Frequency> = (0..self.bands.count())
            .map(|it| scores.class(it).frequency)
            .collect();
        let ranks = scores.ranks();
        let rank = Frequency::furthest_off(&ranks);

        let frequency = ranks[rank];
        let recency = Diagnosis::Recency { rank, frequency };
        let uneven = self.uneven(Frequency::furthest_off(&frequencies));
        let p_recency = p_uniform(&scores.by_recency);
        let p_item = p_uniform(&scores.in_context.column_totals());
        let mut findings = vec![
            Finding::new(FairnessTest::Recency, p_recency, recency),
            Finding::new(FairnessTest::Counts, p_item, uneven),
        ];
        findings.sort_by(|a, b| a.p.total_cmp(&b.p));

        if let Some(independence) = scores.in_context.independence(LEAST_CELL_MEAN) {
            let (test, diagnosis) = match self.cursor.bag_size {
                Some(_) => (FairnessTest::ItemByPlace, Diagnosis::UnforeseenPlaces),
                None => (FairnessTest::Pairs, Diagnosis::UnforeseenPairs),
            };
            findings.push(Finding::new(test, independence.test.p(), diagnosis));
        }
        findings
    }

    /// The classes whose chance was ever between 0 and 1, the rarest first.
    fn uncertain_classes(&self) -> Vec<usize> {
        let expected = |class: usize| self.scores.class(class).frequency.expected;

        let mut uncertain: Vec<usize> = (0..self.bands.count())
            .filter(|&class| self.scores.class(class).variance > 1e-6 * expected(class))
            .collect();
        uncertain.sort_by(|&a, &b| expected(a).total_cmp(&expected(b)));
        uncertain
    }

    fn test_furthest_count(&self, uncertain: &[usize]) -> Option<Finding> {
        let tail = |class: usize| {
            let score = self.scores.class(class);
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
        let bias = |class: usize| self.scores.class(class).noticeable_bias(level);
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
        self.cursor.position = 0;
    }

    fn take(&mut self, mut pieces: &[Item]) -> Result<()> {
        while let Some(&piece) = pieces.split_off_first() {
            self.score(piece)?;
            if self.is_scoring() && !self.is_in_opening() {
                pieces = &pieces[self.hurry(pieces)..];
            }
        }
        self.scores.settle();
        Ok(())
    }

    fn examine(&self, opening: &[Item]) -> Examination {
        let chances = &self.opening_chances;
        let log_chance_from = |from: usize| chances[from..].iter().copied().map(libm::log).sum();
        let mut findings = vec![periods::test_cycle(opening, log_chance_from)];

        let uncertain = self.uncertain_classes();
        let scored: u64 = self.scores.by_recency.iter().sum();
        let needed = BINS as u64 * LEAST_BIN_MEAN;
        let power = if scored >= needed {
            findings.extend(self.test_points());
            self.blind_spot(&uncertain)
        } else {
            Err(Untestable::Pieces {
                had: scored + self.unscored.min(self.cursor.position),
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

/// The p-value of Pearson's test that the bins are equally likely.
fn p_uniform(bins: &[u64]) -> f64 {
    let expected = bins.iter().sum::<u64>() as f64 / BINS as f64;
    let frequency = |observed| Frequency { observed, expected };
    let frequencies: Vec<Frequency> = bins.iter().map(|&count| frequency(count as f64)).collect();
    ChiSquared::goodness_of_fit(&frequencies).p()
}
