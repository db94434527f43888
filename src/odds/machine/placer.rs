//! Follows every order in which a player with a hold slot could place the pieces.
//!
//! Nothing is lost by putting the first piece in an empty slot. Each later draw then offers two
//! pieces, of which one is placed and the other held. A way to have played is the held class and
//! what the condition's own machine remembers of the placed pieces.

use std::cell::RefCell;
use std::fmt;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::matcher::Notes;
use super::{MachineMemory, QuestionMachine};
use crate::base::error::Result;
use crate::randomizer::{Class, too_large};

/// The most ways to have played one queue, and the most memories among all the queues.
const MOST_WAYS: usize = 2_000;
const MOST_MEMORIES: usize = 500_000;
/// The number of the memory of no pieces.
const BLANK: u32 = 0;

pub struct Placer {
    /// It reads the pieces that are placed.
    machine: QuestionMachine,
    pieces: u64,
    held: Option<Class>,
    /// The machine's memories, numbered as they are met.
    memories: RefCell<IndexSet<MachineMemory, FxBuildHasher>>,
}

impl Placer {
    pub fn new(machine: QuestionMachine, pieces: u64, held: Option<Class>) -> Placer {
        Placer {
            memories: RefCell::new([machine.blank()].into_iter().collect()),
            machine,
            pieces,
            held,
        }
    }

    /// Reads the draw with this number, and says whether some way is now sure to meet the
    /// condition. The notes are the ways that still may, as a class and a memory's number each.
    pub fn read(&self, ways: &mut Notes, class: Class, draw: u64) -> Result<bool> {
        if draw == 1 {
            ways.extend([self.held.unwrap_or(class).0, BLANK]);
        }
        let placed_count = draw - u64::from(self.held.is_none());
        if placed_count == 0 {
            return Ok(false);
        }

        let mut memories = self.memories.borrow_mut();
        let mut onward = Vec::new();
        for &[held, number] in std::mem::take(ways).as_chunks().0 {
            for (placed, kept) in [(Class(held), class), (class, Class(held))] {
                let mut memory = memories[number as usize].clone();
                self.machine.read(&mut memory, placed)?;
                let end = match self.pieces - placed_count {
                    0 => Some(self.machine.judge(&memory)?),
                    left => self.machine.settled(&memory, left),
                };
                match end {
                    Some(end) if end.holds() => return Ok(true),
                    Some(_) => {}
                    None => onward.push([kept.0, memories.insert_full(memory).0 as u32]),
                }
            }
        }

        onward.sort_unstable();
        onward.dedup();
        if onward.len() > MOST_WAYS || memories.len() > MOST_MEMORIES {
            return Err(too_large().help("there are too many orders in which to place the pieces"));
        }
        *ways = onward.into_iter().flatten().collect();
        Ok(false)
    }
}

/// Its notes mean something only to itself, so it shares a register with no other.
impl PartialEq for Placer {
    fn eq(&self, other: &Placer) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Placer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Placer").finish_non_exhaustive()
    }
}
