//! Chooses a checker for a rule, and takes it through the games of a recording.

use std::ops::ControlFlow;

use super::bags::BagChecker;
use super::checker::{Checker, VerifyOptions};
use super::findings::{Failure, Impossibility, Seam, Verdict};
use super::hold::HoldChecker;
use super::model::ModelChecker;
use super::phases::PhaseChecker;
use super::symbols::SymbolChecker;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::base::{limits, text};
use crate::check::allowance::unless_too_large;
use crate::check::sink::Sink;
use crate::odds::chain::Chain;
use crate::randomizer::{Partition, Rule, Shape};

/// The most failed games that are kept.
const MOST_FAILURES: usize = 1_000;

/// Checks every game of a recording, and traces its first `traced` pieces.
pub fn verify(
    rule: &dyn Rule,
    options: VerifyOptions,
    traced: usize,
    watch: &dyn Watch,
    feed: impl FnOnce(&mut dyn Sink) -> Result<()>,
) -> Result<Verdict> {
    let partition = rule.legality();
    let mut verifier = Verifier::new(rule, &partition, options, watch)?;
    verifier.traced = traced;

    feed(&mut verifier)?;
    Ok(verifier.verdict)
}

/// The verdict on a recording if all of it is legal. This is for guesses: it reads no further than
/// the first impossible piece, and gives up early on a large model.
pub fn passes(
    rule: &dyn Rule,
    options: VerifyOptions,
    watch: &dyn Watch,
    feed: impl FnOnce(&mut dyn Sink) -> Result<()>,
) -> Result<Option<Verdict>> {
    let partition = rule.legality();
    let most_starts = limits::MODEL_STATES / 16;
    let mut verifier = Verifier::with(checker(rule, &partition, options, most_starts, watch)?);
    verifier.stops_at_failure = true;

    feed(&mut verifier)?;
    let is_proved = verifier.is_legal() && verifier.verdict.gave_up_after.is_none();
    Ok(is_proved.then_some(verifier.verdict))
}

/// The first piece of one game that the rule could not have dealt, as far as it can be followed.
pub fn first_failure(
    rule: &dyn Rule,
    pieces: &[Item],
    options: VerifyOptions,
    watch: &dyn Watch,
) -> Result<Option<Failure>> {
    let partition = rule.legality();
    let mut verifier = Verifier::new(rule, &partition, options, watch)?;

    verifier.take(pieces)?;
    Ok(verifier.failure)
}

/// As [`first_failure`], for a game from its start whose pieces are names. It takes no more of
/// them than it needs.
pub fn first_failure_by_name(
    rule: &dyn Rule,
    pieces: impl IntoIterator<Item: AsRef<str>>,
    watch: &dyn Watch,
) -> Result<Option<Failure>> {
    let partition = rule.legality();
    let mut verifier = Verifier::new(rule, &partition, VerifyOptions::default(), watch)?;

    for name in pieces {
        match rule.names().find(name.as_ref()) {
            Some(piece) => verifier.take(&[piece])?,
            None => verifier.unknown_piece(name.as_ref())?,
        }
        if !verifier.is_legal() {
            break;
        }
    }
    Ok(verifier.failure)
}

/// The fastest checker that suits a rule.
fn checker<'a>(
    rule: &'a dyn Rule,
    partition: &'a Partition,
    options: VerifyOptions,
    most_starts: usize,
    watch: &'a dyn Watch,
) -> Result<Box<dyn Checker + 'a>> {
    let VerifyOptions { anywhere, hold } = options;
    Ok(match rule.shape() {
        Shape::Bags(bags) if !hold && anywhere => Box::new(PhaseChecker::new(bags)),
        Shape::Bags(bags) if !hold => Box::new(BagChecker::new(bags)),
        Shape::Bags(bags) if bags.is_plain() && !anywhere => Box::new(HoldChecker::new(&bags.pool)),
        // A player can put a first piece in hold and leave it there.
        Shape::AnyOrder { first } if !anywhere && !hold => {
            Box::new(SymbolChecker::new(rule, first))
        }
        Shape::AnyOrder { .. } | Shape::Independent(_) => Box::new(SymbolChecker::new(rule, None)),
        _ => match unless_too_large(Chain::new(rule, partition, &Work::new(watch)))? {
            Some(chain) => Box::new(ModelChecker::new(
                rule,
                partition,
                chain,
                options,
                most_starts,
            )?),
            None => Box::new(SymbolChecker::for_want_of_a_model(rule)),
        },
    })
}

/// Checks the games of a recording.
pub struct Verifier<'a> {
    checker: Box<dyn Checker + 'a>,
    /// On the games that have ended.
    verdict: Verdict,
    /// How many pieces to trace.
    traced: usize,
    /// Whether it wants no more after an impossible piece. Otherwise the rest is still counted.
    stops_at_failure: bool,
    /// The pieces of the present game, and its first impossible one.
    position: u64,
    failure: Option<Failure>,
}

impl<'a> Verifier<'a> {
    /// `partition` is the rule's [`legality`](Rule::legality), which its model borrows.
    pub fn new(
        rule: &'a dyn Rule,
        partition: &'a Partition,
        options: VerifyOptions,
        watch: &'a dyn Watch,
    ) -> Result<Verifier<'a>> {
        checker(rule, partition, options, limits::MODEL_STATES, watch).map(Verifier::with)
    }

    fn with(checker: Box<dyn Checker + 'a>) -> Verifier<'a> {
        Verifier {
            checker,
            verdict: Verdict::default(),
            traced: 0,
            stops_at_failure: false,
            position: 0,
            failure: None,
        }
    }

    /// Whether every piece so far has been possible.
    pub fn is_legal(&self) -> bool {
        self.failure.is_none() && self.verdict.failed_games == 0
    }

    /// The ways in which bags can lie over the present game.
    pub fn seams(&self) -> Vec<Seam> {
        self.checker.seams()
    }

    /// The verdict on the games that have ended.
    pub fn into_verdict(self) -> Verdict {
        self.verdict
    }

    fn is_tracing(&self) -> bool {
        self.verdict.trace.len() < self.traced && self.is_legal()
    }

    fn check(&mut self, pieces: &[Item]) -> Result<()> {
        if self.failure.is_none()
            && let Some(rejection) = self.checker.check(pieces)?
        {
            self.fail(rejection.index, rejection.cause);
        }
        self.position += pieces.len() as u64;
        Ok(())
    }

    /// Ends the checking of this game, at the piece that is `ahead` of the next.
    fn fail(&mut self, ahead: usize, cause: Impossibility) {
        self.failure = Some(Failure {
            position: self.position + ahead as u64 + 1,
            cause,
            line: 0,
        });
    }
}

impl Sink for Verifier<'_> {
    fn take(&mut self, mut pieces: &[Item]) -> Result<()> {
        while self.is_tracing()
            && let Some(&piece) = pieces.split_off_first()
        {
            self.verdict.trace.push((self.checker.outlook()?, piece));
            self.check(&[piece])?;
        }
        self.check(pieces)
    }

    fn unknown_piece(&mut self, symbol: &str) -> Result<()> {
        if self.failure.is_none() {
            let symbol = text::excerpt(symbol).into_owned();
            self.fail(0, Impossibility::UnknownSymbol(symbol));
        }
        self.position += 1;
        Ok(())
    }

    fn skim(&mut self, text: &[u8]) -> usize {
        if self.failure.is_some() || self.is_tracing() {
            return 0;
        }

        let taken = self.checker.skim(text);
        self.position += taken as u64;
        taken
    }

    fn end_game(&mut self, line: usize) -> Result<()> {
        let verdict = &mut self.verdict;
        if let Some(failure) = self.failure.take() {
            verdict.failed_games += 1;
            if verdict.failures.len() < MOST_FAILURES {
                verdict.failures.push(Failure { line, ..failure });
            }
        } else if verdict.games == 0 {
            verdict.seams = self.checker.seams();
        }

        verdict.games += 1;
        verdict.pieces += std::mem::take(&mut self.position);
        verdict.gave_up_after = self.checker.gave_up_after();
        self.checker.restart();
        Ok(())
    }

    fn demand(&self) -> ControlFlow<()> {
        if self.stops_at_failure && !self.is_legal() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
