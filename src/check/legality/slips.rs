//! Would an illegal game be legal, but for one slip of whoever recorded it?

use std::ops::RangeInclusive;

use super::{Checker, VerifyOptions, checker};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::{Work, unless_too_large};
use crate::randomizer::Rule;

/// A slip is looked for this many pieces back from the first impossible one.
const REACH: usize = 64;
/// The most pieces that are checked in all, and what each try counts for besides.
const MOST_CHECKED: u64 = 50_000_000;
const TRY_WORK: usize = 10_000;

/// A mistake in a recording. Positions count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slip {
    /// The piece at this position is the one before it, written again.
    Doubled { piece: Item, position: usize },
    /// A piece was left out. It could have had the first or the last of these positions.
    Missing {
        piece: Item,
        positions: RangeInclusive<usize>,
    },
}

impl Slip {
    /// One that explains why a game is illegal, if it is, and if one is found.
    pub fn find(
        rule: &dyn Rule,
        options: VerifyOptions,
        pieces: &[Item],
        watch: &dyn Watch,
    ) -> Result<Option<Slip>> {
        let search = || {
            let mut repairs = Repairs {
                checker: checker(rule, options, limits::MODEL_STATES / 16, watch)?,
                work: Work::new(watch).limited(MOST_CHECKED),
            };
            repairs.first_slip(rule, pieces)
        };
        unless_too_large(search()).map(Option::flatten)
    }
}

struct Repairs<'a> {
    checker: Box<dyn Checker + 'a>,
    work: Work<'a>,
}

impl Repairs<'_> {
    fn first_slip(&mut self, rule: &dyn Rule, pieces: &[Item]) -> Result<Option<Slip>> {
        let Some(rejection) = self.checker.check(pieces)? else {
            return Ok(None);
        };
        let suspects = (rejection.index.saturating_sub(REACH)..=rejection.index).rev();

        for index in suspects.clone() {
            let (before, piece) = (&pieces[..index], pieces[index]);
            if before.last() == Some(&piece) && self.is_legal(&[before, &pieces[index + 1..]])? {
                let position = index + 1;
                return Ok(Some(Slip::Doubled { piece, position }));
            }
        }

        for piece in rule.possible_items() {
            let mut positions = Vec::new();
            for index in suspects.clone() {
                if self.is_legal(&[&pieces[..index], &[piece], &pieces[index..]])? {
                    positions.push(index + 1);
                }
            }
            if let Some((&first, &last)) = positions.last().zip(positions.first()) {
                let positions = first..=last;
                return Ok(Some(Slip::Missing { piece, positions }));
            }
        }
        Ok(None)
    }

    fn is_legal(&mut self, runs: &[&[Item]]) -> Result<bool> {
        self.work.spend(TRY_WORK + runs[0].len())?;
        self.checker.restart();
        for run in runs {
            if self.checker.check(run)?.is_some() {
                return Ok(false);
            }
        }
        Ok(!self.checker.has_given_up())
    }
}
