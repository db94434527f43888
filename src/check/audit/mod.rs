//! Is a legal sequence also fair? Each family of rules has tests of its own.

mod findings;
mod forecasts;
mod lanes;
mod periods;
mod picks;
mod points;
mod scores;
mod shuffles;
mod waits;

use self::forecasts::ForecastExaminer;
use self::picks::PickExaminer;
use self::shuffles::ShuffleExaminer;
use super::Sink;
use super::legality::{Verdict, Verifier, VerifyOptions};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::randomizer::{Partition, Rule, Shape};

pub use findings::{
    Band, BlindSpot, Diagnosis, Examination, FairnessTest, Finding, ShuffleBug, UnnoticedRates,
    Untestable,
};
pub use picks::{audit_counts, independent_chances};

/// How much of a game's start is held, to find patterns in and to find where its bags begin.
pub const OPENING: usize = 1 << 18;
/// The most rows or columns of a table. More items or places than this are counted in bands.
pub const MOST_BANDS: usize = 64;

/// Gathers what one family's tests need from legal games.
pub trait Examiner {
    /// Begins a game. Its first whole bag starts after `lead` pieces, if that is known.
    fn begin(&mut self, lead: Option<u64>);

    fn take(&mut self, pieces: &[Item]) -> Result<()>;

    /// Runs the tests. `opening` is the start of the first game.
    fn examine(&self, opening: &[Item]) -> Examination;
}

/// The band that is a class of items.
pub fn band(bands: &Partition, class: usize) -> Band {
    let members = &bands.members()[class];
    Band {
        first: members[0],
        is_wide: members.len() > 1,
    }
}

/// The items in runs of neighbours, few enough for a table. An item that the rule singles out, as
/// a pity timer does, stays apart from its run.
fn bands(rule: &dyn Rule) -> Partition {
    let legality = rule.legality();
    let items = rule.names().count();
    let bands = items.min(MOST_BANDS);
    let runs = Partition::by(items, |item| item.index() * bands / items);

    if legality.count() <= 3 {
        runs.split(|item| legality.class(item))
    } else {
        runs
    }
}

/// Audits a recording against a rule that has a model.
pub struct Auditor<'a> {
    verifier: Verifier<'a>,
    examiner: Box<dyn Examiner + 'a>,
    options: VerifyOptions,
    /// The start of the present game. It is held back until it has shown where the bags begin.
    held: Option<Vec<Item>>,
    first_opening: Vec<Item>,
}

impl<'a> Auditor<'a> {
    /// `options` has no hold slot.
    pub fn new(rule: &'a dyn Rule, options: VerifyOptions, watch: &'a dyn Watch) -> Result<Self> {
        let examiner: Box<dyn Examiner> = match rule.shape() {
            Shape::Bags(bags) if bags.is_plain() => {
                Box::new(ShuffleExaminer::new(&bags.pool, bands(rule)))
            }
            Shape::Independent(weights) => Box::new(PickExaminer::new(weights)),
            _ => Box::new(ForecastExaminer::new(rule, bands(rule), options, watch)?),
        };

        Ok(Auditor {
            verifier: Verifier::new(rule, options, watch)?,
            examiner,
            options,
            held: Some(Vec::new()),
            first_opening: Vec::new(),
        })
    }

    /// The verdict on legality and, if the recording was legal, the tests of fairness.
    pub fn finish(self) -> (Verdict, Option<Examination>) {
        let is_legal = self.verifier.is_legal();
        let examination = is_legal.then(|| self.examiner.examine(&self.first_opening));
        (self.verifier.verdict, examination)
    }

    fn release_held(&mut self) -> Result<()> {
        let Some(mut held) = self.held.take() else {
            return Ok(());
        };
        if !self.verifier.is_legal() {
            return Ok(());
        }

        self.examiner.begin(self.lead());
        self.examiner.take(&held)?;

        if self.first_opening.is_empty() {
            held.truncate(OPENING);
            self.first_opening = held;
        }
        Ok(())
    }

    /// The pieces before the present game's first whole bag, if that is known.
    fn lead(&self) -> Option<u64> {
        if !self.options.anywhere {
            return Some(0);
        }
        match &self.verifier.seams()[..] {
            [only] => Some(only.begins - 1),
            _ => None,
        }
    }
}

impl Sink for Auditor<'_> {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        self.verifier.take(pieces)?;
        if !self.verifier.is_legal() {
            return Ok(());
        }

        let Some(held) = &mut self.held else {
            return self.examiner.take(pieces);
        };
        held.extend(pieces);
        if held.len() >= OPENING {
            self.release_held()?;
        }
        Ok(())
    }

    fn unknown_piece(&mut self, symbol: &str) -> Result<()> {
        self.verifier.unknown_piece(symbol)
    }

    fn end_game(&mut self, line: usize) -> Result<()> {
        self.release_held()?;
        self.held = Some(Vec::new());
        self.verifier.end_game(line)
    }
}

#[cfg(test)]
mod tests;
