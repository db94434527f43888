//! Could a randomizer have dealt this?
//!
//! Any rule can be checked against its model. Bags and independent picks have faster checkers of
//! their own, which the tests hold to the same answers.

mod bags;
mod findings;
mod model;
mod symbols;

use std::ops::ControlFlow;

use self::bags::{BagChecker, HoldChecker, PhaseChecker};
use self::model::ModelChecker;
use self::symbols::SymbolChecker;
use super::Sink;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::{Work, unless_too_large};
use crate::base::{limits, text};
use crate::odds::chain::Chain;
use crate::randomizer::{Rule, Shape};

pub use findings::{Failure, Impossibility, Outlook, Seam, Shortlist, Verdict};

/// How a recording relates to what was dealt.
#[derive(Clone, Copy, Default)]
pub struct VerifyOptions {
    /// It may have begun at any point of a game.
    pub anywhere: bool,
    /// It is the order in which a player with a hold slot placed the pieces.
    pub hold: bool,
}

/// An impossible piece, by its index in a run.
pub struct Rejection {
    pub index: usize,
    pub cause: Impossibility,
}

/// Follows one game at a time, until a piece is impossible.
pub trait Checker {
    /// Takes pieces, as far as the first impossible one.
    fn check(&mut self, pieces: &[Item]) -> Result<Option<Rejection>>;

    /// Begins a new game.
    fn restart(&mut self);

    /// What it knows of the next piece.
    fn outlook(&mut self) -> Result<Outlook>;

    /// Takes pieces straight from raw text, a byte each, and says how many. It stops before any
    /// that may be impossible.
    fn skim(&mut self, _text: &[u8]) -> usize {
        0
    }

    /// How many pieces it had followed when the states became too many, if they did.
    fn gave_up_after(&self) -> Option<u64> {
        None
    }

    /// The ways in which bags can lie over the game so far, where that is in doubt.
    fn seams(&self) -> Vec<Seam> {
        Vec::new()
    }
}

/// The most failed games that are kept.
const MOST_FAILURES: usize = 1_000;

/// Finds the first impossible piece of a game, from its start, whose pieces are names. It takes no
/// more of them than it needs.
pub fn first_failure_by_name(
    rule: &dyn Rule,
    pieces: impl IntoIterator<Item: AsRef<str>>,
    watch: &dyn Watch,
) -> Result<Option<Failure>> {
    let mut verifier = Verifier::new(rule, VerifyOptions::default(), watch)?;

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
    options: VerifyOptions,
    most_starts: usize,
    watch: &'a dyn Watch,
) -> Result<Box<dyn Checker + 'a>> {
    let VerifyOptions { anywhere, hold } = options;
    let names = rule.names();
    Ok(match rule.shape() {
        Shape::Bags(bags) if !hold && anywhere => Box::new(PhaseChecker::new(bags)),
        Shape::Bags(bags) if !hold => Box::new(BagChecker::new(bags)),
        Shape::Bags(bags) if bags.is_plain() && !anywhere => Box::new(HoldChecker::new(&bags.pool)),
        // A player can put a first piece in hold and leave it there.
        Shape::AnyOrder { first } if !anywhere && !hold => {
            Box::new(SymbolChecker::new(rule, first))
        }
        Shape::AnyOrder { .. } | Shape::Independent(_) => Box::new(SymbolChecker::new(rule, None)),
        _ => match unless_too_large(Chain::new(rule, rule.legality(), &Work::new(watch)))? {
            Some(chain) => Box::new(ModelChecker::new(names, chain, options, most_starts)?),
            None => Box::new(SymbolChecker::without_model(rule)),
        },
    })
}

/// Checks the games of a recording.
pub struct Verifier<'a> {
    checker: Box<dyn Checker + 'a>,
    /// On the games that have ended.
    pub verdict: Verdict,
    /// How many of the first pieces to trace.
    pub traced: usize,
    /// Whether it wants no more after an impossible piece. Otherwise the rest is still counted.
    stops_at_failure: bool,
    /// The pieces of the present game, and its first impossible one.
    position: u64,
    pub failure: Option<Failure>,
}

impl<'a> Verifier<'a> {
    pub fn new(rule: &'a dyn Rule, options: VerifyOptions, watch: &'a dyn Watch) -> Result<Self> {
        checker(rule, options, limits::MODEL_STATES, watch).map(Verifier::with)
    }

    /// A verifier for testing a guess. It reads no further than the first impossible piece, and
    /// gives up early on a large model.
    pub fn quick(rule: &'a dyn Rule, options: VerifyOptions, watch: &'a dyn Watch) -> Result<Self> {
        let checker = checker(rule, options, limits::MODEL_STATES / 16, watch)?;
        Ok(Verifier {
            stops_at_failure: true,
            ..Verifier::with(checker)
        })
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

#[cfg(test)]
mod tests;
