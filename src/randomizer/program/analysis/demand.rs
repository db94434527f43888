//! How much of each value the rest of a program can tell, and which instructions it needs at all.
//!
//! This is liveness with degrees. Demands start at the outputs and flow backward, through the
//! instructions whose results are demanded, until nothing changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::bounds::Bounds;
use super::data_flow::{Liveness, discards};
use super::interval::Interval;
use crate::arithmetic::{
    Comparison, Operation, Operator, PureFunction, RandomFunction, RandomOperation, Real,
};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::randomizer::Shape;
use crate::randomizer::program::{Address, Instruction, Operand, Program, Slot};

/// The passes before a window that still grows is opened all the way.
const PATIENT_PASSES: usize = 8;
const ZERO: Interval = Interval::wholes(0.0, 0.0);
const ALL_NUMBERS: Interval = Interval::wholes(f64::NEG_INFINITY, f64::INFINITY);

/// What the rest of a program can tell of a value.
#[derive(Clone, Copy, PartialEq)]
pub struct Demand {
    /// If it is a list.
    pub order: Order,
    /// If it is a number, one beyond an end of this cannot be told from that end. The ends are
    /// whole and have zero between them, so a number that is moved to one keeps its sign.
    pub window: Interval,
}

/// How much of a list's order is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// None: it is only counted, summed, searched, sorted or picked from.
    Ignored,
    /// Only so many places at its start are looked at.
    Prefix(usize),
    Whole,
}

impl Demand {
    pub const EVERYTHING: Demand = Demand {
        order: Order::Whole,
        window: ALL_NUMBERS,
    };

    /// The demand on one of an instruction's operands, if this is the one on its result.
    fn on_operand(self, instruction: &Instruction, place: usize, bounds: &[Bounds]) -> Demand {
        let window = window_on_operand(self.window, instruction, place, bounds);
        Demand {
            order: self.order.on_operand(instruction, place),
            window: window.hull(ZERO).rounded(),
        }
    }

    fn together_with(self, other: Demand) -> Demand {
        let order = match (self.order, other.order) {
            (Order::Ignored, Order::Ignored) => Order::Ignored,
            (Order::Prefix(one), Order::Prefix(other)) => Order::Prefix(one.max(other)),
            _ => Order::Whole,
        };
        let window = self.window.hull(other.window);
        Demand { order, window }
    }
}

impl Order {
    /// How much is read of one of an instruction's operands, if this much is of its result.
    pub fn on_operand(self, instruction: &Instruction, place: usize) -> Order {
        use Operation::{Binary, Call, Compare, Copy, Index, Slice, TurnsOfFor};
        use PureFunction::{Bottom, Count, Len, Max, Min, Sort, Subsets, Sum, Top, Without};
        use RandomFunction::{Pick, Sample, Shuffle};

        let operation = match *instruction {
            Instruction::Compute { operation, .. } => operation,
            Instruction::Random {
                operation: RandomOperation::Call(Pick | Sample | Shuffle),
                ..
            } if place == 0 => return Order::Ignored,
            _ => return Order::Whole,
        };
        match (operation, place) {
            (Copy | Binary(Operator::Add), _) => self,
            (Binary(Operator::Multiply), _) | (Call(Without), 0) if self == Order::Ignored => self,
            (Call(Bottom | Count | Len | Max | Min | Sort | Subsets | Sum | Top), 0)
            | (TurnsOfFor, 0)
            | (Compare(Comparison::In), 1) => Order::Ignored,
            (Index | Slice, 0) => {
                let last = instruction.operands().last().and_then(constant_number);
                let last = last.as_ref().and_then(Real::to_i64);
                // A place that is not one is a fault, which should show the whole list.
                match last.and_then(|last| u32::try_from(last).ok()) {
                    Some(places @ 1..) => Order::Prefix(places as usize),
                    _ => Order::Whole,
                }
            }
            _ => Order::Whole,
        }
    }
}

fn constant_number(operand: &Operand) -> Option<Real> {
    match operand {
        Operand::Constant(value) => value.as_number(),
        Operand::Slot(_) => None,
    }
}

/// The window on one of an instruction's operands, for a window on its `result`.
fn window_on_operand(
    result: Interval,
    instruction: &Instruction,
    place: usize,
    bounds: &[Bounds],
) -> Interval {
    use Operation::{Binary, Call, Compare, Copy, InRange, Negate};
    use Operator::{Add, Divide, Multiply, Subtract};
    use PureFunction::{Ceil, Count, Find, Floor, Max, Min, Round};

    let operation = match *instruction {
        Instruction::Compute { operation, .. } => operation,
        Instruction::Random {
            operation: RandomOperation::Call(RandomFunction::Chance),
            ..
        } => return Interval::wholes(0.0, 1.0),
        _ => return ALL_NUMBERS,
    };

    // The other operands may have been moved toward zero themselves.
    let others = || {
        let others = (0..bounds.len()).filter(|&other| other != place);
        let numbers = others.filter_map(|other| bounds[other].as_numbers());
        numbers.fold(ZERO, Interval::hull)
    };
    let with_margin = |window: Interval| window.apply(Add, Interval::wholes(-1.0, 1.0));
    let constants = instruction.operands().iter().filter_map(constant_number);
    let mut constants = constants.map(|number| Interval::of(&number));

    match (operation, place) {
        (Copy, _) => result,
        (Call(Floor | Ceil | Round), _) if bounds.len() == 1 => result,
        (Negate, _) => result.negated(),
        (Binary(Add), _) => result.apply(Subtract, others()),
        (Binary(Subtract), 0) => result.apply(Add, others()),
        (Binary(Subtract), _) => others().apply(Subtract, result),
        (Binary(Multiply), _) if let Some(factor) = constants.next() => {
            with_margin(result.apply(Divide, factor))
        }
        (Binary(Divide), 0) if let Some(divisor) = constants.next() => {
            with_margin(result.apply(Multiply, divisor))
        }
        (Call(Min), _) => Interval {
            high: constants.fold(result.high, |high, cap| high.min(cap.high)),
            ..result
        },
        (Call(Max), _) => Interval {
            low: constants.fold(result.low, |low, floor| low.max(floor.low)),
            ..result
        },
        (Compare(_), _) | (InRange, 0) | (Call(Count | Find), 1) => with_margin(others()),
        _ => ALL_NUMBERS,
    }
}

/// The demands on some slots, in rising order of slot. Those on which there is none are left out.
#[derive(Clone, Default, PartialEq)]
struct SlotDemands(Vec<(Slot, Demand)>);

impl SlotDemands {
    fn search(&self, slot: Slot) -> Result<usize, usize> {
        self.0.binary_search_by_key(&slot, |&(slot, _)| slot)
    }

    fn on(&self, slot: Slot) -> Option<Demand> {
        self.search(slot).ok().map(|place| self.0[place].1)
    }

    fn add(&mut self, slot: Slot, demand: Demand) {
        match self.search(slot) {
            Ok(place) => self.0[place].1 = self.0[place].1.together_with(demand),
            Err(place) => self.0.insert(place, (slot, demand)),
        }
    }

    fn add_all(&mut self, other: &SlotDemands) {
        for &(slot, demand) in &other.0 {
            self.add(slot, demand);
        }
    }

    fn widen_from(&mut self, earlier: &SlotDemands) {
        for (slot, demand) in &mut self.0 {
            if let Some(earlier) = earlier.on(*slot) {
                demand.window = demand.window.widened_from(earlier.window);
            }
        }
    }
}

pub struct Demands<'a> {
    program: &'a Program,
    liveness: &'a Liveness,
    /// On reaching each instruction.
    before: Vec<SlotDemands>,
    /// The instructions that can affect what is given.
    needed: BTreeSet<Address>,
    /// For each branch, the instructions that it has a say in. All its paths meet at their end.
    regions: BTreeMap<Address, Range<Address>>,
    /// The drawn games whose state matters, since one of their draws does.
    needed_games: BTreeSet<usize>,
}

impl<'a> Demands<'a> {
    /// The `needed` instructions are taken to matter, and so are any that those depend on.
    pub fn of(
        program: &'a Program,
        liveness: &'a Liveness,
        needed: BTreeSet<Address>,
        operands: &[Vec<Bounds>],
        watch: &dyn Watch,
    ) -> Result<Demands<'a>> {
        let mut demands = Demands {
            program,
            liveness,
            before: vec![SlotDemands::default(); program.instructions.len()],
            needed,
            regions: regions(program),
            needed_games: BTreeSet::new(),
        };
        for pass in 0.. {
            let needed_before = demands.needed.len();
            let mut has_changed = false;
            for (address, bounds) in operands.iter().enumerate().rev() {
                let mut found = demands.flow_back(address, bounds);
                let known = &mut demands.before[address];
                found.add_all(known);
                if pass >= PATIENT_PASSES {
                    found.widen_from(known);
                }
                if found != *known {
                    *known = found;
                    has_changed = true;
                    watch.poll()?;
                }
            }
            if !has_changed && demands.needed.len() == needed_before {
                break;
            }
        }
        Ok(demands)
    }

    /// The demands before an instruction, by what is known of those after it.
    fn flow_back(&mut self, address: Address, bounds: &[Bounds]) -> SlotDemands {
        let instruction = &self.program.instructions[address];
        let mut demands = SlotDemands::default();
        for next in self.program.successors(address) {
            demands.add_all(&self.before[next]);
        }

        let result = instruction.target().and_then(|slot| demands.on(slot));
        if result.is_some() || self.matters_otherwise(address) {
            self.needed.insert(address);
        }
        if !self.needed.contains(&address) {
            return demands;
        }

        let is_kept = |&(slot, _): &(Slot, Demand)| !discards(self.program, instruction, slot);
        demands.0.retain(is_kept);
        let is_read = |slot| self.liveness.is_read_after(address, slot);
        let result = match result {
            Some(result) => result,
            // A later pass may bring the demand on it, and nothing is demanded here before that.
            None if instruction.target().is_some_and(is_read) => return demands,
            None => Demand::EVERYTHING,
        };
        for (place, operand) in instruction.operands().iter().enumerate() {
            if let Operand::Slot(slot) = *operand {
                demands.add(slot, result.on_operand(instruction, place, bounds));
            }
        }
        match *instruction {
            Instruction::Replace { target, .. } => demands.add(target, Demand::EVERYTHING),
            Instruction::Draw { game, .. } => _ = self.needed_games.insert(game),
            _ => {}
        }
        demands
    }

    /// Whether an instruction matters for something other than its result.
    fn matters_otherwise(&self, address: Address) -> bool {
        match self.program.instructions[address] {
            Instruction::Give(_) | Instruction::EndRound | Instruction::Finish(_) => true,
            Instruction::Branch { .. } => {
                let region = self.regions[&address].clone();
                self.needed.range(region).next().is_some()
            }
            Instruction::Draw { game, .. } => {
                let shape = self.program.drawn[game].randomizer.rule.shape();
                self.needed_games.contains(&game) && !matches!(shape, Shape::Independent(_))
            }
            Instruction::Pool { hand, end, .. } => self.before[end].on(hand).is_some(),
            Instruction::Face(_) => self.needed.contains(&(address + 1)),
            _ => false,
        }
    }

    /// The demand on a slot on reaching an instruction, if there is any.
    pub fn on(&self, address: Address, slot: Slot) -> Option<Demand> {
        self.before[address].on(slot)
    }

    /// The program without the instructions that do not matter, if it has any. The others keep
    /// their addresses.
    pub fn slice(&self) -> Option<Program> {
        let mut sliced = None;
        for (address, instruction) in self.program.instructions.iter().enumerate() {
            let blank = match instruction {
                _ if self.needed.contains(&address) => continue,
                Instruction::Line { .. } | Instruction::Jump(_) | Instruction::Clear(_) => continue,
                Instruction::Branch { .. } => Instruction::Jump(self.regions[&address].end),
                _ => Instruction::Line {
                    is_statement: false,
                },
            };
            let program = sliced.get_or_insert_with(|| self.program.clone());
            program.instructions[address] = blank;
        }
        sliced
    }
}

/// For each branch, the fewest instructions in a row that hold it and lead only to each other and
/// to the one after them.
fn regions(program: &Program) -> BTreeMap<Address, Range<Address>> {
    let mut regions = BTreeMap::<Address, Range<Address>>::new();
    for (branch, instruction) in program.instructions.iter().enumerate().rev() {
        if !matches!(instruction, Instruction::Branch { .. }) {
            continue;
        }

        let mut region = branch..branch + 1;
        let mut scanned = branch..branch;
        while scanned != region {
            let address = if scanned.end < region.end {
                scanned.end += 1;
                scanned.end - 1
            } else {
                scanned.start -= 1;
                scanned.start
            };
            let inner = regions.get(&address);
            let inner_ends = inner.into_iter().flat_map(|it| [it.start, it.end]);
            for reached in program.successors(address).chain(inner_ends) {
                region = region.start.min(reached)..region.end.max(reached);
            }
            scanned.end = scanned.end.max(inner.map_or(0, |inner| inner.end));
        }
        regions.insert(branch, region);
    }
    regions
}
