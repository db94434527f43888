//! Stretches of a program that read only a few of its slots.

use std::collections::BTreeSet;

use super::DecisionGame;
use crate::randomizer::program::{Address, Instruction, Slot};

/// Some instructions, and every slot that they may read or change.
#[derive(Default)]
pub struct Region {
    pub addresses: BTreeSet<Address>,
    pub slots: BTreeSet<Slot>,
}

pub struct Regions<'a> {
    game: &'a DecisionGame<'a>,
    /// For each address, whether a statement starts there. A loop that never pauses is one statement.
    is_boundary: Vec<bool>,
}

impl<'a> Regions<'a> {
    pub fn of(game: &'a DecisionGame<'a>) -> Regions<'a> {
        let program = game.program();
        let is_line = |instruction| matches!(instruction, &Instruction::Line { .. });
        let mut is_boundary: Vec<bool> = program.instructions.iter().map(is_line).collect();
        for found in &program.loops {
            let body = &program.instructions[found.addresses.clone()];
            if !body.iter().any(Instruction::may_pause) {
                is_boundary[found.addresses.clone()].fill(false);
            }
        }
        Regions { game, is_boundary }
    }

    /// What runs without chance from an address: statements up to the first that reads a variable,
    /// and then those that read nothing new.
    pub fn run_from(&self, entry: Address) -> Region {
        let live = self.game.live(entry);
        let is_variable = |slot: &Slot| self.game.program().slots[slot.index()].name.is_some();

        let mut region = Region::default();
        let mut starts = vec![entry];
        while let Some(start) = starts.pop() {
            if region.addresses.contains(&start) {
                continue;
            }
            let (mut statement, exits) = self.statement_from(start);
            let is_old = |slot: &&Slot| region.slots.contains(slot);
            let reads_variable = live.iter().filter(is_old).any(is_variable);
            let reads_more = (live.iter()).any(|it| statement.slots.contains(it) && !is_old(&it));
            if !(reads_variable && reads_more) {
                region.addresses.append(&mut statement.addresses);
                region.slots.append(&mut statement.slots);
                starts.extend(exits);
            }
        }
        region
    }

    /// What the ways on from a branch depend on. Those of a pool go through its loop, and perhaps
    /// through the arithmetic after it.
    pub fn branch_at(&self, address: Address) -> Region {
        let instructions = &self.game.program().instructions;
        let is_arithmetic =
            |it: &&_| matches!(it, Instruction::Line { .. } | Instruction::Compute { .. });
        let end = match instructions[address] {
            Instruction::Pool { end, .. } => {
                end + instructions[end..].iter().take_while(is_arithmetic).count()
            }
            _ => address + 1,
        };

        let mut region = Region::default();
        (address..end).for_each(|address| self.add(address, &mut region));
        region
    }

    /// What runs from an address until a pause or another statement, and where those statements start.
    fn statement_from(&self, start: Address) -> (Region, Vec<Address>) {
        let program = self.game.program();
        let (mut statement, mut exits) = (Region::default(), Vec::new());
        let mut pending = vec![start];
        while let Some(address) = pending.pop() {
            if statement.addresses.contains(&address) {
                continue;
            }
            self.add(address, &mut statement);
            if program.instructions[address].may_pause() {
                continue;
            }
            for next in program.successors(address) {
                match self.is_boundary[next] {
                    true => exits.push(next),
                    false => pending.push(next),
                }
            }
        }
        (statement, exits)
    }

    fn add(&self, address: Address, region: &mut Region) {
        let program = self.game.program();
        let instruction = &program.instructions[address];
        region.addresses.insert(address);
        region
            .slots
            .extend(instruction.reads().chain(instruction.target()));
        if let Instruction::EndRound = instruction {
            let live = self.game.live(program.round_start).iter();
            region
                .slots
                .extend(live.filter(|&&slot| !program.remembers(slot)));
        }
    }
}
