//! Moving packed positions on, with each region's effect looked up by the few parts that it reads.
//!
//! A program runs only for values that a region has not met before. This is the local caching of
//! transitions in LTSmin (Blom, van de Pol and Weber, CAV 2010).

use std::array;
use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::packing::{PackedPosition, Packer};
use super::regions::{Region, Regions};
use super::{DecisionGame, Event};
use crate::base::error::Result;
use crate::base::interner::Interner;
use crate::base::limits;
use crate::base::work::Work;
use crate::markov::decisions::Amount;
use crate::randomizer::program::explore::{Position, PositionPart};
use crate::randomizer::program::{Address, Instruction};

/// The most changes that are kept. To look among many more would be slower than to run the program.
const MOST_CACHED: usize = 50_000;

/// The numbers of up to four parts, or else the number of the list of them all.
type Inputs = (u64, u64);
/// A run through one region, and the event that ended it, if any.
type Leg = (Change, Option<Box<Event>>);
/// Each way on from a branch, with its chance.
type Ways = Rc<[(Amount, Change)]>;

pub struct Moves<'a> {
    game: &'a DecisionGame<'a>,
    pub packer: Packer<'a>,
    regions: Regions<'a>,
    /// These are by the address at which a region is entered.
    runs: Vec<Option<RegionCache<Leg>>>,
    branches: Vec<Option<RegionCache<Ways>>>,
    cached: usize,
    long_inputs: Interner,
}

/// What a region does to a position.
pub struct Change {
    address: Address,
    /// The statements that it runs, unless it gives an item.
    statements: Option<u64>,
    /// The index and the new number of each part that may differ.
    writes: SmallVec<[(u32, u32); 3]>,
}

struct RegionCache<T> {
    footprint: Footprint,
    known: FxHashMap<Inputs, T>,
}

struct Footprint {
    region: Region,
    /// The indices of the parts that the region may read or change, and of those that are live on
    /// entering it.
    parts: Box<[usize]>,
    inputs: Box<[usize]>,
    /// The same, filled up with the last, if there are no more than four.
    few_inputs: Option<[usize; 4]>,
}

impl<'a> Moves<'a> {
    pub fn of(game: &'a DecisionGame<'a>) -> Moves<'a> {
        let instructions = &game.program().instructions;
        Moves {
            game,
            packer: Packer::new(game),
            regions: Regions::of(game),
            runs: instructions.iter().map(|_| None).collect(),
            branches: instructions.iter().map(|_| None).collect(),
            cached: 0,
            long_inputs: Interner::default(),
        }
    }

    /// Runs a game on to its next event.
    #[inline]
    pub fn advance(&mut self, position: &mut PackedPosition, work: &Work) -> Result<Event> {
        loop {
            if position.statements > limits::RULE_STATEMENTS {
                let machine = &self.packer.unpack(position)?.machine;
                return Err(machine.overrun(self.game.program()));
            }
            let cache = self.runs[position.address].as_ref();
            let leg = cache.and_then(|it| it.get(position, &mut self.long_inputs));
            let Some((change, event)) = leg else {
                self.learn_run(position, work)?;
                continue;
            };
            change.apply(position);
            match event.as_deref() {
                None => {}
                Some(Event::Branch) => return Ok(Event::Branch),
                Some(event) => return Ok(event.clone()),
            }
        }
    }

    #[cold]
    fn learn_run(&mut self, position: &PackedPosition, work: &Work) -> Result<()> {
        self.make_room();
        let (address, packer) = (position.address, &mut self.packer);
        let RegionCache { footprint, known } = self.runs[address].get_or_insert_with(|| {
            RegionCache::new(self.regions.run_from(address), None, address, packer)
        });
        let leg = footprint.run(self.game, position, packer, work)?;
        known.insert(footprint.inputs(position, &mut self.long_inputs), leg);
        self.cached += 1;
        Ok(())
    }

    /// The ways on from a branch. `amount` numbers their chances.
    #[inline]
    pub fn branch(
        &mut self,
        position: &PackedPosition,
        work: &Work,
        amount: impl FnMut(RBig) -> Amount,
    ) -> Result<Ways> {
        let cache = self.branches[position.address].as_ref();
        match cache.and_then(|it| it.get(position, &mut self.long_inputs)) {
            Some(ways) => Ok(ways.clone()),
            None => self.learn_branch(position, work, amount),
        }
    }

    #[cold]
    fn learn_branch(
        &mut self,
        position: &PackedPosition,
        work: &Work,
        mut amount: impl FnMut(RBig) -> Amount,
    ) -> Result<Ways> {
        self.make_room();
        let (address, packer) = (position.address, &mut self.packer);
        let RegionCache { footprint, known } = self.branches[address].get_or_insert_with(|| {
            let drawn = match self.game.program().instructions[address] {
                Instruction::Draw { game, .. } => Some(PositionPart::Game(game)),
                _ => None,
            };
            RegionCache::new(self.regions.branch_at(address), drawn, address, packer)
        });

        let mut ways = Vec::new();
        let before = packer.unpack(position)?.clone();
        self.game.branch(&before, work, |chance, after| {
            let change = footprint.change(position, &after, Some(0), packer);
            ways.push((amount(chance), change));
            Ok(())
        })?;
        self.cached += ways.len();
        let ways = Ways::from(ways);
        known.insert(
            footprint.inputs(position, &mut self.long_inputs),
            ways.clone(),
        );
        Ok(ways)
    }

    fn make_room(&mut self) {
        if self.cached > MOST_CACHED {
            self.runs.fill_with(|| None);
            self.branches.fill_with(|| None);
            self.cached = 0;
            self.long_inputs = Interner::default();
        }
    }
}

impl<T> RegionCache<T> {
    #[cold]
    fn new(region: Region, drawn: Option<PositionPart>, entry: Address, packer: &Packer) -> Self {
        let slots = region.slots.iter().copied().map(PositionPart::Slot);
        let parts = slots.chain(drawn).chain([PositionPart::Status]);
        let parts: Box<[usize]> = parts.map(|part| packer.index(part)).collect();
        let is_live = |&part: &usize| packer.is_live(part, entry);
        let inputs: Box<[usize]> = parts.iter().copied().filter(is_live).collect();
        let filled_up = || array::from_fn(|place| inputs[place.min(inputs.len() - 1)]);
        RegionCache {
            footprint: Footprint {
                few_inputs: (inputs.len() <= 4).then(filled_up),
                inputs,
                parts,
                region,
            },
            known: FxHashMap::default(),
        }
    }

    #[inline(always)]
    fn get(&self, position: &PackedPosition, long_inputs: &mut Interner) -> Option<&T> {
        self.known
            .get(&self.footprint.inputs(position, long_inputs))
    }
}

impl Footprint {
    #[inline(always)]
    fn inputs(&self, position: &PackedPosition, long_inputs: &mut Interner) -> Inputs {
        let number = |index: usize| u64::from(position.parts[index]);
        match self.few_inputs {
            Some([a, b, c, d]) => (number(a) << 32 | number(b), number(c) << 32 | number(d)),
            None => (self.long_inputs(position, long_inputs).into(), 0),
        }
    }

    #[inline(never)]
    fn long_inputs(&self, position: &PackedPosition, lists: &mut Interner) -> u32 {
        let numbers = self.inputs.iter().map(|&index| position.parts[index]);
        lists.number(&SmallVec::<[u32; 16]>::from_iter(numbers))
    }

    /// Runs the program until it comes to an event or leaves the region.
    #[cold]
    fn run(
        &self,
        game: &DecisionGame,
        before: &PackedPosition,
        packer: &mut Packer,
        work: &Work,
    ) -> Result<Leg> {
        let mut after = packer.unpack(before)?.clone();
        let event = loop {
            let may_pause = game.program().instructions[after.machine.address].may_pause();
            let event = game.step(&mut after, work)?;
            if may_pause || !self.region.addresses.contains(&after.machine.address) {
                break event;
            }
        };
        let statements = match event {
            Some(Event::Items(_)) => None,
            _ => Some(after.machine.statements - before.statements),
        };
        Ok((
            self.change(before, &after, statements, packer),
            event.map(Box::new),
        ))
    }

    fn change(
        &self,
        before: &PackedPosition,
        after: &Position,
        statements: Option<u64>,
        packer: &mut Packer,
    ) -> Change {
        let address = after.machine.address;
        let mut writes = SmallVec::new();
        for &index in &self.parts {
            if packer.is_live(index, address)
                && let number = packer.number(after, index)
                && (number != before.parts[index] || !self.inputs.contains(&index))
            {
                writes.push((index as u32, number));
            }
        }
        Change {
            address,
            statements,
            writes,
        }
    }
}

impl Change {
    /// Makes `next` the position that this leads to from another.
    #[inline]
    pub fn lead(&self, from: &PackedPosition, next: &mut PackedPosition) {
        next.parts.copy_from_slice(&from.parts);
        next.statements = from.statements;
        self.apply(next);
    }

    #[inline]
    fn apply(&self, position: &mut PackedPosition) {
        position.address = self.address;
        position.statements = self.statements.map_or(0, |run| position.statements + run);
        for &(index, number) in &self.writes {
            position.parts[index as usize] = number;
        }
    }
}
