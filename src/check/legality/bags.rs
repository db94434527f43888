//! Checks bags by counting what each has dealt: from the start of a game, with a hold slot, or
//! from anywhere.

use std::collections::VecDeque;
use std::iter::repeat_n;

use super::findings::{Impossibility, Outlook, Seam, Shortlist};
use super::{Checker, Rejection};
use crate::bag::Pool;
use crate::bag::scan::{Checksum, SevenLetters};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::randomizer::{Bags, Rule};

pub struct BagChecker<'a> {
    bags: &'a Bags,
    tally: BagTally<'a>,
    /// The number of the present bag, from 1.
    bag: u64,
    /// The pieces that it has dealt.
    dealt: u64,
    last: Option<Item>,
    /// Ways to pass over whole bags, where the pool allows them.
    checksum: Option<Checksum>,
    letters: Option<SevenLetters>,
}

impl<'a> BagChecker<'a> {
    pub fn new(bags: &'a Bags) -> BagChecker<'a> {
        let plain_pool = bags.is_plain().then_some(&*bags.pool);
        BagChecker {
            bags,
            tally: BagTally::new(bags),
            bag: 1,
            dealt: 0,
            last: None,
            checksum: plain_pool.and_then(Checksum::of),
            letters: plain_pool.and_then(SevenLetters::of),
        }
    }

    fn repeats_at_seam(&self, piece: Item) -> bool {
        self.bags.no_repeat && self.dealt == 0 && self.last == Some(piece)
    }

    /// Takes one piece, if it is possible.
    #[inline]
    fn accept(&mut self, piece: Item) -> bool {
        if !self.tally.has_room_for(piece) || self.repeats_at_seam(piece) {
            return false;
        }

        self.tally.add(piece);
        self.last = Some(piece);
        self.dealt += 1;

        if self.dealt == self.bags.size() {
            self.tally.clear();
            self.bag += 1;
            self.dealt = 0;
        }
        true
    }

    fn why_not(&self, piece: Item) -> Impossibility {
        let bag = self.bag;
        if !self.bags.can_deal(piece) {
            return Impossibility::NotInBag(piece);
        }
        if self.repeats_at_seam(piece) {
            return Impossibility::RepeatAtSeam { piece, bag };
        }

        Impossibility::OneTooMany {
            piece,
            copy: u64::from(self.tally.seen(piece)) + 1,
            bag,
            bag_has_extras: self.bags.extras > 0,
            to_come: self.bags.size() - self.dealt,
            unseen: self.tally.unseen().collect(),
        }
    }
}

impl Checker for BagChecker<'_> {
    fn check(&mut self, pieces: &[Item]) -> Result<Option<Rejection>> {
        let mut index = 0;
        loop {
            if self.dealt == 0
                && let Some(checksum) = &self.checksum
            {
                let passed = checksum.whole_bags(&pieces[index..]);
                self.bag += passed as u64 / self.bags.size();
                index += passed;
            }

            let Some(&piece) = pieces.get(index) else {
                return Ok(None);
            };
            if !self.accept(piece) {
                let cause = self.why_not(piece);
                return Ok(Some(Rejection { index, cause }));
            }
            index += 1;
        }
    }

    fn skim(&mut self, text: &[u8]) -> usize {
        let mut index = 0;
        while let Some(letters) = &self.letters {
            if self.dealt == 0 {
                let passed = letters.whole_bags(&text[index..]);
                self.bag += passed as u64 / self.bags.size();
                index += passed;
            }

            let next = text.get(index).and_then(|&byte| letters.item(byte));
            match next {
                Some(piece) if self.accept(piece) => index += 1,
                _ => break,
            }
        }
        index
    }

    fn restart(&mut self) {
        self.tally.clear();
        self.bag = 1;
        self.dealt = 0;
        self.last = None;
    }

    fn outlook(&mut self) -> Result<Outlook> {
        Ok(Outlook::Bag {
            number: self.bag,
            is_full: self.dealt == 0,
            unseen: self.tally.unseen().collect(),
            extras: self.tally.extras_left(),
        })
    }
}

/// Checks plain bags from the start of a game, as placed by a player with a hold slot.
///
/// A bag can come in any order, so all that the slot adds is that one piece may be carried over
/// into the next bag. It is as if the bag were refilled when one piece is left, rather than none.
pub struct HoldChecker<'a> {
    pool: &'a Pool,
    /// The copies of each item that the player could place next, and their sum.
    copies: Vec<u32>,
    total: u64,
    /// The number of the latest bag, from 1.
    bag: u64,
}

impl<'a> HoldChecker<'a> {
    pub fn new(pool: &'a Pool) -> HoldChecker<'a> {
        HoldChecker {
            pool,
            copies: pool.copies().to_vec(),
            total: pool.size(),
            bag: 1,
        }
    }

    #[inline]
    fn refill_if_due(&mut self) {
        if self.total > 1 {
            return;
        }

        for (copies, more) in self.copies.iter_mut().zip(self.pool.copies()) {
            *copies += more;
        }
        self.total += self.pool.size();
        self.bag += 1;
    }

    fn available(&self) -> Shortlist {
        let items = self.pool.names().items();
        items.filter(|item| self.copies[item.index()] > 0).collect()
    }
}

impl Checker for HoldChecker<'_> {
    fn check(&mut self, pieces: &[Item]) -> Result<Option<Rejection>> {
        for (index, &piece) in pieces.iter().enumerate() {
            self.refill_if_due();

            if self.copies[piece.index()] == 0 {
                let cause = Impossibility::NotAtHand {
                    piece,
                    bag: self.bag,
                    available: self.available(),
                };
                return Ok(Some(Rejection { index, cause }));
            }

            self.copies[piece.index()] -= 1;
            self.total -= 1;
        }
        Ok(None)
    }

    fn restart(&mut self) {
        *self = HoldChecker::new(self.pool);
    }

    fn outlook(&mut self) -> Result<Outlook> {
        self.refill_if_due();
        Ok(Outlook::AtHand {
            bag: self.bag,
            available: self.available(),
        })
    }
}

/// The most phases that are described, and the most pieces listed for each.
const MOST_SEAMS: usize = 64;
const MOST_UNSEEN: usize = 1_000;

/// Checks bags when the recording may begin anywhere, in constant time a piece.
///
/// A *phase* is a position, modulo the size of a bag, at which bags might begin. A window holds the
/// longest run of the latest pieces that one bag could have dealt. When a new piece forces a piece
/// out of the window, no bag can have begun with that one, and its phase is ruled out.
pub struct PhaseChecker<'a> {
    bags: &'a Bags,
    bag_size: usize,
    window: VecDeque<Item>,
    /// The pieces in the window.
    tally: BagTally<'a>,
    /// The phase of the window's first piece.
    first_phase: usize,
    pieces_seen: u64,
    /// A mark for each phase that the recording has reached, so that a huge bag costs nothing.
    ruled_out: Vec<bool>,
    /// The phases from here up are ruled out as well.
    phase_limit: usize,
    phases_left: usize,
    last: Option<Item>,
}

impl<'a> PhaseChecker<'a> {
    pub fn new(bags: &'a Bags) -> PhaseChecker<'a> {
        let bag_size = bags.size() as usize;
        PhaseChecker {
            bags,
            bag_size,
            window: VecDeque::new(),
            tally: BagTally::new(bags),
            first_phase: 0,
            pieces_seen: 0,
            ruled_out: Vec::new(),
            phase_limit: bag_size,
            phases_left: bag_size,
            last: None,
        }
    }

    fn rule_out(&mut self, phase: usize) {
        if phase < self.phase_limit && !self.ruled_out[phase] {
            self.ruled_out[phase] = true;
            self.phases_left -= 1;
        }
    }

    fn drop_first(&mut self) {
        if let Some(piece) = self.window.pop_front() {
            self.tally.remove(piece);
        }

        self.first_phase += 1;
        if self.first_phase == self.bag_size {
            self.first_phase = 0;
        }
    }

    /// Takes a piece that the pool has.
    fn accept(&mut self, piece: Item) {
        if self.ruled_out.len() < self.bag_size {
            self.ruled_out.push(false);
        }
        if self.window.len() == self.bag_size {
            self.drop_first();
        }

        while !self.tally.has_room_for(piece) {
            if self.window.len() as u64 == self.pieces_seen {
                // Nor can a bag that began before the recording have lasted until now.
                self.phases_left -= self.phase_limit - self.ruled_out.len();
                self.phase_limit = self.ruled_out.len();
            }
            self.rule_out(self.first_phase);
            self.drop_first();
        }
        if self.bags.no_repeat && self.last == Some(piece) {
            self.rule_out(self.next_phase());
        }

        self.tally.add(piece);
        self.window.push_back(piece);
        self.pieces_seen += 1;
        self.last = Some(piece);
    }

    /// The phase of the next piece.
    fn next_phase(&self) -> usize {
        (self.pieces_seen % self.bag_size as u64) as usize
    }

    /// The phases that are still possible.
    fn phases(&self) -> impl Iterator<Item = usize> {
        (0..self.phase_limit).filter(|&phase| self.ruled_out.get(phase) != Some(&true))
    }

    fn seam(&self, phase: usize) -> Seam {
        let to_come = (phase + self.bag_size - self.next_phase()) % self.bag_size;

        let mut unseen = Vec::new();
        if to_come > 0 {
            let mut last_bag = BagTally::new(self.bags);
            for &piece in self.window.iter().rev().take(self.bag_size - to_come) {
                last_bag.add(piece);
            }
            let copies = |(item, left)| repeat_n(item, left as usize);
            unseen.extend(last_bag.unseen().flat_map(copies).take(MOST_UNSEEN));
        }

        Seam {
            begins: phase as u64 + 1,
            to_come: to_come as u64,
            unseen,
        }
    }
}

impl Checker for PhaseChecker<'_> {
    fn check(&mut self, pieces: &[Item]) -> Result<Option<Rejection>> {
        for (index, &piece) in pieces.iter().enumerate() {
            if !self.bags.can_deal(piece) {
                let cause = Impossibility::NotInBag(piece);
                return Ok(Some(Rejection { index, cause }));
            }

            self.accept(piece);
            if self.phases_left == 0 {
                let cause = Impossibility::NoRoomAnywhere(piece);
                return Ok(Some(Rejection { index, cause }));
            }
        }
        Ok(None)
    }

    fn restart(&mut self) {
        *self = PhaseChecker::new(self.bags);
    }

    fn outlook(&mut self) -> Result<Outlook> {
        let positions = self.phases().map(|phase| phase + 1);
        Ok(Outlook::BagsBegin(positions.collect()))
    }

    fn seams(&self) -> Vec<Seam> {
        let phases = self.phases().take(MOST_SEAMS);
        phases.map(|phase| self.seam(phase)).collect()
    }
}

/// Counts pieces that are meant to have come from one bag.
struct BagTally<'a> {
    /// The copies of each item in a bag, besides its extras.
    copies: &'a [u32],
    seen: Vec<u32>,
    /// The extras that the pieces seen have not used up.
    extras_left: u32,
    extras: u32,
}

impl<'a> BagTally<'a> {
    fn new(bags: &'a Bags) -> BagTally<'a> {
        let copies = bags.pool.copies();
        BagTally {
            copies,
            seen: vec![0; copies.len()],
            extras_left: bags.extras,
            extras: bags.extras,
        }
    }

    /// Whether one bag could hold this piece as well.
    #[inline]
    fn has_room_for(&self, piece: Item) -> bool {
        let copies = self.copies[piece.index()];
        self.seen(piece) < copies || (copies > 0 && self.extras_left > 0)
    }

    /// Adds a piece for which there is room.
    #[inline]
    fn add(&mut self, piece: Item) {
        self.seen[piece.index()] += 1;
        self.extras_left -= u32::from(self.uses_an_extra(piece));
    }

    #[inline]
    fn remove(&mut self, piece: Item) {
        self.extras_left += u32::from(self.uses_an_extra(piece));
        self.seen[piece.index()] -= 1;
    }

    fn clear(&mut self) {
        self.seen.fill(0);
        self.extras_left = self.extras;
    }

    #[inline]
    fn seen(&self, item: Item) -> u32 {
        self.seen[item.index()]
    }

    fn extras_left(&self) -> u32 {
        self.extras_left
    }

    /// The items of which the pool has copies that have not been seen, each with how many.
    fn unseen(&self) -> impl Iterator<Item = (Item, u32)> {
        (0..self.copies.len())
            .filter(|&index| self.seen[index] < self.copies[index])
            .map(|index| (Item::at(index), self.copies[index] - self.seen[index]))
    }

    #[inline]
    fn uses_an_extra(&self, piece: Item) -> bool {
        self.seen(piece) > self.copies[piece.index()]
    }
}
