//! The automaton that follows patterns.
//!
//! A partial match is written as its position, and then the classes that the present term has
//! used, in order. The position says how many of those there are, so several partial matches can
//! stand end to end in a register's notes.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::base::names::Item;
use crate::odds::{Pattern, Window};
use crate::randomizer::Class;

/// What a register needs to know of the past, beyond its value.
pub type Notes = SmallVec<[u32; 4]>;

/// Some patterns, each with a reward for a match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matcher {
    /// For each term, whether it allows each class.
    terms: Vec<Vec<bool>>,
    /// The draws of all the patterns, one pattern after another.
    positions: Vec<PatternPosition>,
    /// The first position of each pattern, and the draws at which a match may start.
    openings: Vec<(u32, RangeInclusive<u64>)>,
}

#[derive(Clone, Debug, PartialEq)]
struct PatternPosition {
    term: usize,
    /// The draws of its term that come before it.
    used: usize,
    ends_term: bool,
    /// The reward, if it ends its pattern.
    reward: Option<i64>,
}

impl Matcher {
    /// Adds a pattern, whose matches must lie in `window`. `examples` has an item of each class.
    pub fn add(&mut self, pattern: &Pattern, window: Window, reward: i64, examples: &[Item]) {
        let last_start = match window.last {
            u64::MAX => u64::MAX,
            last => last.saturating_sub(pattern.length() - 1),
        };
        let first_position = self.positions.len() as u32;
        let starts = window.first..=last_start;
        self.openings.push((first_position, starts));

        for (items, count) in pattern.terms() {
            let term = self.terms.len();
            let allowed = examples.iter().map(|&item| items.contains(item));
            self.terms.push(allowed.collect());
            self.positions
                .extend((0..count).map(|used| PatternPosition {
                    term,
                    used,
                    ends_term: used + 1 == count,
                    reward: None,
                }));
        }
        if let Some(last) = self.positions.last_mut() {
            last.reward = Some(reward);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.openings.is_empty()
    }

    /// The reward of each pattern.
    pub fn rewards(&self) -> impl Iterator<Item = i64> {
        self.positions.iter().filter_map(|position| position.reward)
    }

    /// Whether a match may still start, after so many draws.
    pub fn can_open(&self, draws: u64) -> bool {
        let mut openings = self.openings.iter();
        openings.any(|(_, starts)| draws < *starts.end())
    }

    /// Reads the draw with this number, and gives the rewards of the matches that it completes.
    pub fn read(&self, partial_matches: &mut Notes, class: Class, draw: u64) -> i128 {
        let before = std::mem::take(partial_matches);
        let mut rewards = 0;
        let mut advance = |partial: &[u32]| {
            rewards += i128::from(self.advance(partial, class, partial_matches).unwrap_or(0));
        };

        let mut rest = &before[..];
        while !rest.is_empty() {
            advance(self.split_off(&mut rest));
        }
        for (position, starts) in &self.openings {
            if starts.contains(&draw) {
                advance(&[*position]);
            }
        }
        rewards
    }

    /// Reads a draw for a player with a hold slot, and says whether a match can now be placed.
    ///
    /// Nothing is lost by putting the first piece in the slot. Each later draw then offers two
    /// pieces, of which one is placed and the other held. A way to have played is written as the
    /// held class and then the partial match.
    pub fn read_with_hold(&self, ways: &mut Notes, class: Class, draw: u64) -> bool {
        let mut onward: Vec<Notes> = Vec::new();
        if draw == 1 {
            onward.push(Notes::from_slice(&[class.0, 0]));
        }

        let mut rest = &ways[..];
        while let Some(&held) = rest.split_off_first() {
            let partial = self.split_off(&mut rest);
            for (placed, kept) in [(Class(held), class), (class, Class(held))] {
                let mut way = Notes::from_slice(&[kept.0]);
                if self.advance(partial, placed, &mut way).is_some() {
                    return true;
                }
                if way.len() > 1 {
                    onward.push(way);
                }
            }
        }

        onward.sort_unstable();
        onward.dedup();
        *ways = onward.iter().flatten().copied().collect();

        // Whatever comes next, it lets the held piece out.
        let ends_with_held = |way: &Notes| {
            let reward = self.advance(&way[1..], Class(way[0]), &mut Notes::new());
            reward.is_some()
        };
        onward.iter().any(ends_with_held)
    }

    /// Takes the first partial match off `written`.
    fn split_off<'a>(&self, written: &mut &'a [u32]) -> &'a [u32] {
        let length = 1 + self.positions[written[0] as usize].used;
        let (partial, rest) = written.split_at(length);
        *written = rest;
        partial
    }

    /// Gives the reward if `class` completes a partial match, and writes the longer match to `out`
    /// if it only continues it.
    fn advance(&self, partial: &[u32], class: Class, out: &mut Notes) -> Option<i64> {
        let position = &self.positions[partial[0] as usize];
        if !self.terms[position.term][class.index()] {
            return None;
        }
        let used = &partial[1..];
        let place = used.binary_search(&class.0).err()?;

        if position.reward.is_none() {
            out.push(partial[0] + 1);
        }
        if !position.ends_term {
            out.extend_from_slice(&used[..place]);
            out.push(class.0);
            out.extend_from_slice(&used[place..]);
        }
        position.reward
    }
}
