//! Could a randomizer have dealt this?
//!
//! Any rule can be checked against its model. Bags and independent picks have faster checkers of
//! their own, which the tests hold to the same answers. Where the states are too many to follow,
//! there is a search for one way in which the game could have been dealt.

mod bags;
mod findings;
mod model;
mod slips;
mod symbols;
mod witness;

use std::ops::ControlFlow;

use self::bags::{BagChecker, HoldChecker, PhaseChecker};
use self::model::ModelChecker;
use self::symbols::SymbolChecker;
use self::witness::{Evidence, WitnessSearch};
use super::Sink;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::{Work, unless_too_large};
use crate::base::{limits, text};
use crate::odds::chain::Chain;
use crate::randomizer::{Rule, Shape};

pub use findings::{Failure, Impossibility, Outlook, Seam, Shortlist, Verdict};
pub use slips::Slip;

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

    /// Whether the states are too many to follow, so that it passes pieces which may be impossible.
    fn has_given_up(&self) -> bool {
        false
    }

    /// The ways in which bags can lie over the game so far, where that is in doubt.
    fn seams(&self) -> Vec<Seam> {
        Vec::new()
    }
}

/// The most failed games that are kept.
const MOST_FAILURES: usize = 1_000;
const COUNTED_PAST_A_STRANGER: u64 = 10_000;
/// This many pieces of a game are kept in case its checker gives up.
const KEPT_IN_CASE: usize = 1 << 18;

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
    search: WitnessSearch<'a>,
    /// The start of the present game, as far as it has passed, for that search.
    kept: Vec<Item>,
    /// Whether the rule is known to have dealt the recording, so that there is nothing to look for.
    pub has_witness: bool,
    /// On the games that have ended.
    pub verdict: Verdict,
    /// How many of the first pieces to trace.
    pub traced: usize,
    /// Whether to stop counting a game that has failed at a symbol which is no item, soon after
    /// that symbol. Such symbols are slow to read.
    pub stops_among_strangers: bool,
    /// Whether it wants no more after an impossible piece. Otherwise the rest is still counted.
    stops_at_failure: bool,
    /// The pieces of the present game, and its first impossible one.
    position: u64,
    pub failure: Option<Failure>,
}

impl<'a> Verifier<'a> {
    pub fn new(rule: &'a dyn Rule, options: VerifyOptions, watch: &'a dyn Watch) -> Result<Self> {
        Verifier::with_starts(rule, options, limits::MODEL_STATES, watch)
    }

    /// A verifier for testing a guess. It reads no further than the first impossible piece, and
    /// gives up early on a large model.
    pub fn quick(rule: &'a dyn Rule, options: VerifyOptions, watch: &'a dyn Watch) -> Result<Self> {
        Ok(Verifier {
            stops_at_failure: true,
            ..Verifier::with_starts(rule, options, limits::MODEL_STATES / 16, watch)?
        })
    }

    fn with_starts(
        rule: &'a dyn Rule,
        options: VerifyOptions,
        most_starts: usize,
        watch: &'a dyn Watch,
    ) -> Result<Verifier<'a>> {
        Ok(Verifier {
            checker: checker(rule, options, most_starts, watch)?,
            search: WitnessSearch::new(rule, options, watch),
            kept: Vec::new(),
            has_witness: false,
            verdict: Verdict::default(),
            traced: 0,
            stops_among_strangers: false,
            stops_at_failure: false,
            position: 0,
            failure: None,
        })
    }

    /// Whether no piece so far has been found impossible.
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
        if self.failure.is_none() {
            let rejection = self.checker.check(pieces)?;
            self.keep(&pieces[..rejection.as_ref().map_or(pieces.len(), |it| it.index)]);
            if let Some(Rejection { index, cause }) = rejection {
                self.fail(index, cause);
            }
        }
        self.position += pieces.len() as u64;
        Ok(())
    }

    fn keep(&mut self, passed: &[Item]) {
        let most = if self.checker.has_given_up() {
            limits::ITEMS
        } else {
            KEPT_IN_CASE
        };
        if self.kept.len() as u64 == self.position && self.kept.len() < most {
            self.kept.extend(passed);
        }
    }

    /// Settles a game that the checker could not follow, if that can be done.
    fn search(&mut self) -> Result<()> {
        let is_needed = self.is_legal() && self.verdict.undecided_games == 0;
        let is_whole = self.kept.len() as u64 == self.position;

        match self.search.evidence(&self.kept, is_needed && is_whole)? {
            Evidence::Against(Rejection { index, cause }) => {
                if self.verdict.games == 0 {
                    self.verdict.trace.truncate(index + 1);
                }
                self.failure = Some(Failure {
                    position: index as u64 + 1,
                    cause,
                    line: 0,
                });
            }
            Evidence::Witness if is_whole => {}
            Evidence::Witness | Evidence::None => {
                self.verdict.undecided_games += u64::from(self.failure.is_none());
            }
        }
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
        if self.checker.has_given_up() && !self.has_witness {
            self.search()?;
        }
        self.kept.clear();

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

        self.checker.restart();
        Ok(())
    }

    fn demand(&self) -> ControlFlow<()> {
        let is_lost = self.failure.as_ref().is_some_and(|failure| {
            matches!(failure.cause, Impossibility::UnknownSymbol(_))
                && self.position >= failure.position + COUNTED_PAST_A_STRANGER
        });
        if (self.stops_at_failure && !self.is_legal()) || (self.stops_among_strangers && is_lost) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

#[cfg(test)]
mod tests;
