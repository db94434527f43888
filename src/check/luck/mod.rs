//! How lucky was a player? Each item's count is set beside those of everyone who made as many draws.

mod walk;

use std::cmp::Ordering;
use std::iter::repeat_n;

use dashu_ratio::RBig;

use super::Sink;
use super::statistics::BinomialCount;
use super::stats::{Counts, GameLengths};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::number::Number;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::base::work::{Work, too_much_work, unless_too_large};
use crate::markov::{Budget, Scalar};
use crate::odds::margin;
use crate::randomizer::{Rule, Shape};

/// The work of the walks for all the items, which is about two seconds.
const WALK_WORK: u64 = 140_000_000;
/// Independent picks are walked, which may be exact, if the draws times the items are no more.
const SHORT_WALKS: u64 = 1_000;
/// The most draws that a simulation makes, and the most and the fewest players in it.
const SIMULATED_DRAWS: u64 = 40_000_000;
const MOST_SIMULATED: u64 = 20_000;
const FEWEST_SIMULATED: u64 = 100;
/// The draws that it deals at a time.
const RUN: u64 = 4_096;

/// One item's count, among those of all players.
#[derive(Clone)]
pub struct Luck {
    pub expected: Number,
    /// The shares of the players who had fewer, as many, and more.
    pub fewer: Number,
    pub same: Number,
    pub more: Number,
}

/// All who play games of some lengths under one rule.
pub struct Players<'a> {
    pub rule: &'a dyn Rule,
    pub games: &'a GameLengths,
    /// Whether each game is counted from a random point of a long one.
    pub anywhere: bool,
}

impl Players<'_> {
    /// The luck of one who had each item so many times. It is exact if that is affordable, else
    /// numeric, else simulated.
    pub fn luck(&self, counts: &[u64], watch: &dyn Watch) -> Result<Vec<Luck>> {
        let luck = match self.rule.shape() {
            Shape::Independent(weights)
                if self.draws().saturating_mul(counts.len() as u64) > SHORT_WALKS =>
            {
                let binomial = |(&hits, rate)| binomial(hits, self.draws(), rate);
                let rates = weights.float_chances();
                counts.iter().zip(rates).map(binomial).collect()
            }
            _ => match unless_too_large(self.solved(counts, watch))? {
                Some(luck) => luck,
                None => self.simulated(counts, &Work::new(watch))?,
            },
        };

        let limited = |number: Number| match number {
            Number::Simulated { .. } => number,
            _ => number.no_better_than(self.rule.precision()),
        };
        let limited = |luck: Luck| Luck {
            expected: limited(luck.expected),
            fewer: limited(luck.fewer),
            same: limited(luck.same),
            more: limited(luck.more),
        };
        Ok(luck.into_iter().map(limited).collect())
    }

    fn lengths(&self) -> impl Iterator<Item = u64> {
        let games = self.games.iter();
        games.flat_map(|(&length, &games)| repeat_n(length, games as usize))
    }

    fn draws(&self) -> u64 {
        let games = self.games.iter();
        games.map(|(length, games)| length * games).sum()
    }

    fn solved(&self, counts: &[u64], watch: &dyn Watch) -> Result<Vec<Luck>> {
        let mut estimate = Budget::estimate();
        let numeric = self.walked::<f64>(counts, &mut estimate, watch)?;
        let Some(mut budget) = estimate.for_exact_run() else {
            return Ok(numeric);
        };
        let exact = unless_too_large(self.walked::<RBig>(counts, &mut budget, watch))?;
        Ok(exact.unwrap_or(numeric))
    }

    fn walked<S: Scalar>(
        &self,
        counts: &[u64],
        budget: &mut Budget,
        watch: &dyn Watch,
    ) -> Result<Vec<Luck>> {
        let work = Work::new(watch).limited(WALK_WORK);
        let luck = |(item, &count)| walk::luck::<S>(self, item, count, budget, &work);
        self.rule.names().items().zip(counts).map(luck).collect()
    }

    fn simulated(&self, counts: &[u64], work: &Work) -> Result<Vec<Luck>> {
        let players = MOST_SIMULATED.min(SIMULATED_DRAWS / (self.draws() + counts.len() as u64));
        // A simulation cannot vouch for the long run.
        if players < FEWEST_SIMULATED || self.anywhere {
            return Err(too_much_work());
        }

        let mut generator = Generator::new(FIXED_SEED);
        let mut samples = vec![Vec::new(); counts.len()];
        for done in 0..players {
            work.progress(done, Some(players))?;
            let totals = self.play(&mut generator, work)?;
            for (of_item, total) in samples.iter_mut().zip(totals) {
                of_item.push(total as f64);
            }
        }

        let luck = |(samples, &count): (&Vec<f64>, &u64)| {
            let share = |side: Ordering| {
                let is_on_side = |sample: &&f64| sample.total_cmp(&(count as f64)) == side;
                margin::share(samples.iter().filter(is_on_side).count() as u64, players)
            };
            Luck {
                expected: margin::mean(samples),
                fewer: share(Ordering::Less),
                same: share(Ordering::Equal),
                more: share(Ordering::Greater),
            }
        };
        Ok(samples.iter().zip(counts).map(luck).collect())
    }

    /// How often each item comes to one player.
    fn play(&self, generator: &mut Generator, work: &Work) -> Result<Vec<u64>> {
        let mut counts = Counts::new(self.rule.names().count());
        for length in self.lengths() {
            let mut game = self.rule.play(generator.fork());
            for dealt in (0..length).step_by(RUN as usize) {
                let run: Vec<Item> = game.pieces(RUN.min(length - dealt) as usize, work)?;
                counts.take(&run)?;
            }
        }
        Ok(counts.totals())
    }
}

fn binomial(hits: u64, trials: u64, rate: f64) -> Luck {
    let count = |hits| BinomialCount { hits, trials };
    let fewer = hits.checked_sub(1).map(|hits| count(hits).at_most(rate));
    let more = (hits < trials).then(|| count(hits + 1).at_least(rate));
    let [fewer, more] = [fewer, more].map(Option::unwrap_or_default);

    // The difference of the two small tails keeps its digits.
    let same = if fewer < more {
        count(hits).at_most(rate) - fewer
    } else {
        count(hits).at_least(rate) - more
    };
    Luck {
        expected: Number::Numeric(trials as f64 * rate),
        fewer: Number::Numeric(fewer),
        same: Number::Numeric(same.max(0.0)),
        more: Number::Numeric(more),
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete, DiscreteCDF};

    use super::*;
    use crate::base::watch::Unwatched;
    use crate::randomizer::Partition;
    use crate::randomizer::tests::{openings, small_rules};

    fn figures(luck: &Luck) -> [&Number; 4] {
        [&luck.expected, &luck.fewer, &luck.same, &luck.more]
    }

    /// The figures for a game of two draws and a game of three, from every pair of such games.
    fn enumerated(rule: &dyn Rule, item: Item, count: usize) -> [RBig; 4] {
        let partition = Partition::each(rule.names().count());
        let mut figures = [RBig::ZERO; 4];
        let longer = openings(rule, &partition, 3);
        for (first, first_chance) in openings(rule, &partition, 2) {
            for (second, second_chance) in &longer {
                let chance = &first_chance * second_chance;
                let pieces = first.iter().chain(second);
                let had = pieces.filter(|class| class.0 == item.0).count();
                figures[0] += &chance * RBig::from(had);
                figures[(2 + had.cmp(&count) as isize) as usize] += chance;
            }
        }
        figures
    }

    #[test]
    fn a_walk_gives_what_listing_every_game_does() {
        let games = &GameLengths::from([(2, 1), (3, 1)]);
        for randomizer in small_rules() {
            let rule = &*randomizer.rule;
            let players = Players {
                rule,
                games,
                anywhere: false,
            };
            let counts = [2, 1, 0, 5];
            let found = players.luck(&counts[..rule.names().count()], &Unwatched);

            for (item, luck) in rule.names().items().zip(found.unwrap()) {
                let exact = enumerated(rule, item, counts[item.index()] as usize);
                assert_eq!(figures(&luck), exact.map(Number::Exact).each_ref());
            }
        }
    }

    #[test]
    fn a_simulation_agrees_with_the_walk() {
        let rules = small_rules();
        let players = Players {
            rule: &*rules[8].rule,
            games: &GameLengths::from([(5, 2), (9, 1)]),
            anywhere: false,
        };
        let counts = [8, 7, 4];
        let simulated = players.simulated(&counts, &Work::unwatched()).unwrap();
        let solved = players.solved(&counts, &Unwatched).unwrap();

        let all = |luck| <[Luck]>::iter(luck).flat_map(figures);
        for (estimate, exact) in all(&simulated).zip(all(&solved)) {
            let Number::Simulated { value, margin, .. } = estimate else {
                panic!("{estimate:?} is not simulated");
            };
            assert!((value - exact.value()).abs() < 1.5 * margin);
        }
    }

    #[test]
    fn many_independent_picks_are_binomial() {
        let peer = Binomial::new(0.006, 5_000).unwrap();
        for hits in [0, 21, 30, 55] {
            let fewer = peer.cdf(hits) - peer.pmf(hits);
            let expected = [30.0, fewer, peer.pmf(hits), peer.sf(hits)];
            for (found, expected) in figures(&binomial(hits, 5_000, 0.006)).iter().zip(expected) {
                assert!((found.value() - expected).abs() < 1e-10);
            }
        }
    }
}
