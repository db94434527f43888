//! Checks a rule under which any piece that can come at all can come at any time after the first.

use super::findings::{Impossibility, Outlook};
use super::{Checker, Rejection};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::randomizer::Rule;

pub struct SymbolChecker<'a> {
    /// Whether each item can come. It is empty if all can.
    possible: Vec<bool>,
    /// The items with which a game must start, if not all will do.
    openers: Option<&'a [Item]>,
    has_begun: bool,
    /// Whether the rule may forbid some orders after all.
    is_partial: bool,
}

impl<'a> SymbolChecker<'a> {
    pub fn new(rule: &dyn Rule, openers: Option<&'a [Item]>) -> SymbolChecker<'a> {
        let items = rule.names().items();
        let mut possible: Vec<bool> = items.map(|item| rule.can_deal(item)).collect();
        if !possible.contains(&false) {
            possible.clear();
        }

        SymbolChecker {
            possible,
            openers,
            has_begun: false,
            is_partial: false,
        }
    }

    /// Checks all that can be checked of a rule that has too many states to follow.
    pub fn without_model(rule: &dyn Rule) -> SymbolChecker<'a> {
        SymbolChecker {
            is_partial: true,
            ..SymbolChecker::new(rule, None)
        }
    }

    /// The items that the next piece must be one of, if it is the first.
    fn opening(&self) -> Option<&'a [Item]> {
        if self.has_begun { None } else { self.openers }
    }
}

impl Checker for SymbolChecker<'_> {
    fn check(&mut self, pieces: &[Item]) -> Result<Option<Rejection>> {
        if let Some(openers) = self.opening()
            && let Some(&piece) = pieces.first()
            && !openers.contains(&piece)
        {
            let allowed = openers.iter().copied().collect();
            let cause = Impossibility::BadOpening { piece, allowed };
            return Ok(Some(Rejection { index: 0, cause }));
        }
        self.has_begun |= !pieces.is_empty();

        if self.possible.is_empty() {
            return Ok(None);
        }
        let is_impossible = |piece: &Item| !self.possible[piece.index()];
        Ok(pieces.iter().position(is_impossible).map(|index| {
            let cause = Impossibility::NeverDealt(pieces[index]);
            Rejection { index, cause }
        }))
    }

    fn has_given_up(&self) -> bool {
        self.is_partial
    }

    fn restart(&mut self) {
        self.has_begun = false;
    }

    fn outlook(&mut self) -> Result<Outlook> {
        Ok(match self.opening() {
            Some(openers) => Outlook::Opening(openers.iter().copied().collect()),
            None => Outlook::Anything,
        })
    }
}
