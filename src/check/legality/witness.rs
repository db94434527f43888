//! Evidence on a game whose rule has too many states to follow: one way in which it could have been
//! dealt, or the rule's own proof that there is none.

use std::collections::VecDeque;

use super::{Impossibility, Rejection, VerifyOptions};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::base::work::{Work, unless_too_large};
use crate::randomizer::{Player, Rule};

/// A recording from anywhere is tried after so many of the rule's own pieces.
const LEADS: [usize; 6] = [5, 10, 20, 40, 80, 160];
/// The work that playing may take without matching one more piece, and the work of one try.
const PATIENCE: u64 = 3_000_000;
const TRY_WORK: usize = 50;
/// The most pieces that playing takes back.
const LONGEST_RETREAT: usize = 256;

pub enum Evidence {
    Witness,
    Against(Rejection),
    None,
}

pub struct WitnessSearch<'a> {
    rule: &'a dyn Rule,
    options: VerifyOptions,
    generator: Generator,
    work: Work<'a>,
}

impl<'a> WitnessSearch<'a> {
    pub fn new(rule: &'a dyn Rule, options: VerifyOptions, watch: &'a dyn Watch) -> Self {
        WitnessSearch {
            rule,
            options,
            generator: Generator::new(FIXED_SEED),
            work: Work::new(watch),
        }
    }

    /// Unless it `wants_witness`, it spends little on finding one.
    pub fn evidence(&mut self, pieces: &[Item], wants_witness: bool) -> Result<Evidence> {
        if let Some(index) = pieces.iter().position(|&piece| !self.rule.can_deal(piece)) {
            let cause = Impossibility::NeverDealt(pieces[index]);
            return Ok(Evidence::Against(Rejection { index, cause }));
        }

        let is_as_dealt = !self.options.anywhere && !self.options.hold;
        Ok(match self.rule.could_open_with(pieces, &self.work)? {
            Some(true) => Evidence::Witness,
            Some(false) if is_as_dealt => Evidence::Against(self.first_refuted(pieces)?),
            _ if !wants_witness => Evidence::None,
            Some(false) if self.follows_a_lead(pieces)? => Evidence::Witness,
            None if unless_too_large(self.play_until_matched(pieces))?.is_some() => {
                Evidence::Witness
            }
            _ => Evidence::None,
        })
    }

    fn is_refuted(&self, pieces: &[Item]) -> Result<bool> {
        Ok(self.rule.could_open_with(pieces, &self.work)? == Some(false))
    }

    /// The last piece of the shortest start that the rule refutes, as it does the whole.
    fn first_refuted(&self, pieces: &[Item]) -> Result<Rejection> {
        let mut suspects = 0..pieces.len() - 1;
        while !suspects.is_empty() {
            let middle = suspects.start.midpoint(suspects.end);
            if self.is_refuted(&pieces[..=middle])? {
                suspects.end = middle;
            } else {
                suspects.start = middle + 1;
            }
        }

        let index = suspects.start;
        let mut possible = Vec::new();
        for item in self.rule.possible_items() {
            if !self.is_refuted(&[&pieces[..index], &[item]].concat())? {
                possible.push(item);
            }
        }
        let cause = Impossibility::CannotCome {
            piece: pieces[index],
            possible: possible.into_iter().collect(),
        };
        Ok(Rejection { index, cause })
    }

    /// Whether the pieces could come after others that the options let a recording leave out.
    fn follows_a_lead(&mut self, pieces: &[Item]) -> Result<bool> {
        let mut leads = Vec::new();
        if self.options.hold {
            leads.extend(self.rule.possible_items().map(|held| vec![held]));
        }
        for length in LEADS.into_iter().filter(|_| self.options.anywhere) {
            let mut player = self.rule.play(self.generator.fork());
            leads.push(player.pieces(length, &self.work)?);
        }

        for mut game in leads {
            game.extend(pieces);
            if self.rule.could_open_with(&game, &self.work)? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Plays each draw again with other luck until it gives the recording's piece, and goes further
    /// and further back where it does not. Fails if that is too much work.
    fn play_until_matched(&mut self, pieces: &[Item]) -> Result<()> {
        // The game after each of the latest pieces that it has matched.
        let mut path = VecDeque::<Box<dyn Player>>::new();
        let mut matched = 0;
        let mut furthest = 0;
        let mut retreats: u64 = 0;
        let mut work = self.work.limited(PATIENCE);

        while let Some(&piece) = pieces.get(matched) {
            if let Some(player) =
                self.player_that_deals(piece, path.back().map(Box::as_ref), &work)?
            {
                path.push_back(player);
                path.drain(..path.len().saturating_sub(LONGEST_RETREAT));
                matched += 1;
            } else {
                retreats += 1;
                let anchored = usize::from(matched > path.len());
                let retreat = (path.len() - anchored).min(1 << retreats.trailing_zeros());
                path.truncate(path.len() - retreat);
                matched -= retreat;
            }

            if matched > furthest {
                furthest = matched;
                retreats = 0;
                work = self.work.limited(PATIENCE);
            }
        }
        Ok(())
    }

    /// A game that has gone on from `before`, or else from the start, to deal a piece.
    fn player_that_deals(
        &mut self,
        piece: Item,
        before: Option<&(dyn Player + 'static)>,
        work: &Work,
    ) -> Result<Option<Box<dyn Player>>> {
        for _ in 0..64 + 8 * self.rule.names().count() {
            work.spend(TRY_WORK)?;
            let mut player = match before {
                Some(before) => dyn_clone::clone_box(before),
                None => self.new_game(work)?,
            };
            player.reseed(self.generator.fork());
            if player.piece(work)? == piece {
                return Ok(Some(player));
            }
        }
        Ok(None)
    }

    /// A game at a point where the recording may begin.
    fn new_game(&mut self, work: &Work) -> Result<Box<dyn Player>> {
        let mut player = self.rule.play(self.generator.fork());
        if self.options.anywhere {
            player.pieces(self.generator.index(LEADS[LEADS.len() - 1]), work)?;
        }
        Ok(player)
    }
}
