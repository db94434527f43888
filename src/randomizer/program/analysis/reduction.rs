//! A program as the explorer follows it: without what cannot matter, and with what may be
//! forgotten of each value.

use std::collections::BTreeSet;

use super::bounds::Bounds;
use super::data_flow::{DrawnClasses, Liveness};
use super::demand::{Demand, Demands, Order};
use super::symmetry::Symmetry;
use crate::arithmetic::{Operation, PureFunction};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::randomizer::program::{Address, Instruction, Operand, Program, Slot, SlotInfo};

/// The most live slots, over all the instructions, of a program whose values are reduced.
const MOST_LIVE_SLOTS: usize = 2_000_000;

pub struct Reduction {
    /// Its addresses are those of the whole program. It has one more slot, the [tally](Self::tally).
    pub program: Program,
    pub liveness: Liveness,
    /// For each instruction, the live slots of which something may be forgotten, in rising order.
    held: Vec<Box<[Held]>>,
    /// For each instruction, sets of slots whose values may change places.
    pub heaps: Vec<Vec<Box<[Slot]>>>,
    pub symmetry: Symmetry,
    /// What the rule can tell of the items of each randomizer that it draws from.
    pub drawn_classes: Vec<DrawnClasses>,
}

/// What is known of the value in a slot.
#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    pub slot: Slot,
    pub demand: Demand,
    /// Its place among the [domains](Symmetry::domains).
    pub domain: Option<usize>,
}

impl Held {
    fn in_full(slot: Slot) -> Held {
        Held {
            slot,
            demand: Demand::EVERYTHING,
            domain: None,
        }
    }
}

impl Reduction {
    /// The one that forgets only the values that are never read.
    pub fn none(whole: &Program, watch: &dyn Watch) -> Result<Reduction> {
        let mut program = whole.clone();
        program.slots.push(SlotInfo {
            name: None,
            first_value: Some(0),
        });

        let length = program.instructions.len();
        let classes = (0..program.drawn.len()).map(|game| DrawnClasses::of(whole, game, watch));
        Ok(Reduction {
            liveness: Liveness::of(&program, watch)?,
            held: vec![Box::default(); length],
            heaps: vec![Vec::new(); length],
            symmetry: Symmetry::default(),
            drawn_classes: classes.collect::<Result<_>>()?,
            program,
        })
    }

    /// The one that keeps every instruction, and so every fault.
    pub fn of(program: &Program, operands: &[Vec<Bounds>], watch: &dyn Watch) -> Result<Reduction> {
        let mut reduction = Reduction::none(program, watch)?;
        let liveness = &reduction.liveness;
        if liveness.size() > MOST_LIVE_SLOTS {
            return Ok(reduction);
        }

        let addresses = 0..program.instructions.len();
        let demands = Demands::of(
            program,
            liveness,
            addresses.clone().collect(),
            operands,
            watch,
        )?;
        // A player must see the values that really came.
        if program.first_decision().is_none() {
            reduction.symmetry = Symmetry::of(program, liveness, &demands, operands, watch)?;
        }

        for address in addresses {
            let held = |&slot: &Slot| Held {
                slot,
                demand: demands.on(address, slot).unwrap_or(Demand::EVERYTHING),
                domain: reduction.symmetry.domain(address, slot),
            };
            let held = liveness.at(address).iter().map(held);
            reduction.held[address] = held.filter(|it| *it != Held::in_full(it.slot)).collect();

            if ignores_order_of_operands(program, &demands, address) {
                add_heaps(program, liveness, address, &mut reduction.heaps);
            }
        }
        Ok(reduction)
    }

    /// The one that also leaves out the instructions that cannot affect what is given, if there are
    /// any. It meets none of their faults.
    pub fn of_slice(
        program: &Program,
        liveness: &Liveness,
        operands: &[Vec<Bounds>],
        watch: &dyn Watch,
    ) -> Result<Option<Reduction>> {
        if program.first_decision().is_some() || liveness.size() > MOST_LIVE_SLOTS {
            return Ok(None);
        }
        // Whether a `while` ends matters, whatever it does.
        let open_ended = program.loops.iter().filter(|it| it.is_open_ended());
        let jumps_back = open_ended.map(|it| it.addresses.end - 1).collect();

        let slice = Demands::of(program, liveness, jumps_back, operands, watch)?.slice();
        let reduced = slice.map(|slice| Reduction::of(&slice, operands, watch));
        reduced.transpose()
    }

    /// A slot that no instruction touches, in which a model may list the items that have come.
    pub fn tally(&self) -> Slot {
        Slot(self.program.slots.len() as u32 - 1)
    }

    pub fn held(&self, address: Address) -> &[Held] {
        &self.held[address]
    }

    /// What is known of the result of an instruction that has one.
    pub fn result(&self, address: Address) -> Held {
        let slot = self.program.instructions[address].target();
        let mut result = Held::in_full(slot.expect("the instruction has a result"));
        if !self.liveness.is_read_after(address, result.slot) {
            result.demand.order = Order::Prefix(0);
        }
        let mut known = self.held(address + 1).iter().copied();
        known.find(|it| it.slot == result.slot).unwrap_or(result)
    }

    /// Whether the result of an instruction is given at once, and not kept.
    pub fn is_given_at_once(&self, address: Address) -> bool {
        let next = self.program.next_past_lines(address);
        matches!(
            self.program.instructions[next],
            Instruction::Give(Operand::Slot(slot))
                if self.program.instructions[address].target() == Some(slot)
                    && !self.liveness.is_read_after(next, slot)
        )
    }
}

fn ignores_order_of_operands(program: &Program, demands: &Demands, address: Address) -> bool {
    let Instruction::Compute {
        target, operation, ..
    } = program.instructions[address]
    else {
        return false;
    };
    match operation {
        Operation::Call(PureFunction::Min | PureFunction::Max) => true,
        Operation::List => {
            (demands.on(address + 1, target)).is_some_and(|it| it.order == Order::Ignored)
        }
        _ => false,
    }
}

/// Notes, for the instructions before one that takes its operands in any order, the slots that are
/// bound for it alone.
fn add_heaps(program: &Program, liveness: &Liveness, end: Address, heaps: &mut [Vec<Box<[Slot]>>]) {
    let last = &program.instructions[end];
    let is_used_up = |slot: &Slot| {
        last.reads().filter(|read| read == slot).count() == 1
            && (last.target() == Some(*slot) || !liveness.is_read_after(end, *slot))
    };
    let mut heap: BTreeSet<Slot> = last.reads().filter(is_used_up).collect();

    let mut earliest_reached = end;
    for (address, instruction) in program.instructions[..end].iter().enumerate().rev() {
        for slot in instruction.reads().chain(instruction.target()) {
            heap.remove(&slot);
        }
        let may_miss_end = matches!(instruction, Instruction::EndRound | Instruction::Finish(_))
            || program.successors(address).any(|next| next > end);
        if heap.len() < 2 || may_miss_end {
            return;
        }

        earliest_reached = program.successors(address).fold(earliest_reached, Ord::min);
        if earliest_reached >= address {
            heaps[address].push(heap.iter().copied().collect());
        }
    }
}
