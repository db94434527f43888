//! The short cuts for `dice(count, die)`. The die is worked out once. Then either the sorted hands
//! are listed, or, if the next instructions only add up some of the dice, just the totals.

use std::ops::Range;

use dashu_ratio::RBig;

use super::{Explorer, Position};
use crate::arithmetic::{Datum, List, Operation, PureFunction, Real, sorting_order};
use crate::base::error::Result;
use crate::base::number::{over_common_denominator, ratio};
use crate::base::work::{Work, too_much_work};
use crate::randomizer::pools::{Pool, Tail};
use crate::randomizer::program::code::{Address, Constant, Instruction, Operand, Slot};
use crate::randomizer::program::machine::Machine;

/// A result of the loop, or of the instructions after it that are done at the same time.
pub(super) struct PoolResult {
    pub chance: RBig,
    pub target: Slot,
    pub value: Constant,
    pub tail: Tail,
    pub next: Address,
}

/// Instructions that come to the total of some positions of a hand.
struct Reduction {
    kept: Range<usize>,
    /// What each face adds.
    scores: Vec<i64>,
    target: Slot,
    next: Address,
}

impl Explorer<'_> {
    /// Calls `visit` with each result of the pool at which a game has stopped.
    pub(super) fn each_pool_result(
        &self,
        position: &Position,
        work: &Work,
        mut visit: impl FnMut(PoolResult) -> Result<()>,
    ) -> Result<()> {
        let machine = &position.machine;
        let Instruction::Pool {
            ref count,
            turn,
            hand,
            end,
        } = self.program.instructions[machine.address]
        else {
            unreachable!("the game has not stopped at a pool");
        };
        let count = machine
            .value(self.program, count)?
            .count("dice", &*self.program.texts)? as usize;
        let of_hand = |chance, entries, tail| {
            Result::Ok(PoolResult {
                chance,
                target: hand,
                value: Datum::List(List::new(entries)?),
                tail,
                next: end,
            })
        };
        if count == 0 {
            return visit(of_hand(RBig::ONE, Vec::new(), Tail::Exact)?);
        }

        let mut one_turn = position.clone();
        one_turn.machine.address = turn;
        let (mut die, doubtful): (Vec<_>, Vec<_>) = self
            .outcomes(one_turn, work)?
            .into_iter()
            .filter_map(|(outcome, chance)| Some((outcome.value?, outcome.tail, chance)))
            .partition(|(_, tail, _)| *tail == Tail::Exact);
        die.sort_by(|a, b| sorting_order(&a.0, &b.0, &*self.program.texts));
        let (faces, chances): (Vec<Constant>, Vec<RBig>) =
            die.into_iter().map(|it| (it.0, it.2)).unzip();
        if faces.is_empty() {
            return Err(too_much_work());
        }
        let (weights, denominator) = over_common_denominator(&chances);
        let pool = Pool {
            count,
            weights: &weights,
        };
        let known = pool.total_weight(work)?;
        let all = denominator.pow(count);

        // One hand stands for all those that have a die in doubt.
        if let Some((face, ..)) = doubtful.into_iter().max() {
            let chance = ratio(&all - known, all.clone());
            visit(of_hand(chance, vec![face; count], Tail::Unknown)?)?;
        }

        if let Some(reduction) = self.reduction(machine, hand, end, count, &faces) {
            let Reduction {
                kept,
                scores,
                target,
                next,
            } = reduction;
            for (total, weight) in pool.totals(&scores, kept, work)? {
                let chance = ratio(weight, all.clone());
                let value = Real::whole(total).into();
                visit(PoolResult {
                    chance,
                    target,
                    value,
                    tail: Tail::Exact,
                    next,
                })?;
            }
            return Ok(());
        }
        pool.each_hand(work, |hand, weight| {
            let entries = hand.iter().map(|&face| faces[face].clone()).collect();
            visit(of_hand(ratio(weight, all.clone()), entries, Tail::Exact)?)
        })
    }

    /// What the instructions from `address` on make of a hand, if that is a total and they are the
    /// last to read it.
    fn reduction(
        &self,
        machine: &Machine,
        mut hand: Slot,
        mut address: Address,
        count: usize,
        faces: &[Constant],
    ) -> Option<Reduction> {
        use PureFunction::{Bottom, Count, Max, Min, Sort, Sum, Top};

        let mut kept = 0..count;
        let mut changed = vec![hand];
        loop {
            let instruction = &self.program.instructions[address];
            address += 1;
            let (target, operation, operands) = match instruction {
                Instruction::Line { .. } => continue,
                Instruction::Compute {
                    target,
                    operation,
                    operands,
                } => (*target, *operation, operands),
                _ => return None,
            };
            let (list, others) = operands.split_first()?;
            let is_read_later = target != hand && self.liveness.is_read_after(address - 1, hand);
            let is_changed =
                |it: &Operand| matches!(it, Operand::Slot(slot) if changed.contains(slot));
            if *list != Operand::Slot(hand) || is_read_later || others.iter().any(is_changed) {
                return None;
            }

            let other = |place: usize| machine.value(self.program, &others[place]).ok();
            let whole = |place| usize::try_from(other(place)?.as_number()?.to_i64()?).ok();
            let Range { start, end } = kept;
            kept = match (operation, others.len()) {
                (Operation::Copy | Operation::Call(Sort | Sum | Count), _) => start..end,
                (Operation::Call(Top), _) => end - whole(0)?.min(end - start)..end,
                (Operation::Call(Bottom), _) => start..start + whole(0)?.min(end - start),
                (Operation::Call(Max), 0) => end.checked_sub(1).filter(|&it| it >= start)?..end,
                (Operation::Call(Min), 0) if start < end => start..start + 1,
                (Operation::Index, _) => {
                    let place = start + whole(0).filter(|it| (1..=end - start).contains(it))?;
                    place - 1..place
                }
                _ => return None,
            };

            let score = |face: &Constant| match (operation, face) {
                (Operation::Call(Count), _) => Some(face.equals(other(0)?).into()),
                (Operation::Call(Sum), _) | (_, Datum::Number(_)) => {
                    let number = face.as_number().filter(Real::is_exact)?;
                    number
                        .to_i64()
                        .filter(|it| it.unsigned_abs() <= LARGEST_FACE)
                }
                _ => None,
            };
            if !matches!(
                operation,
                Operation::Copy | Operation::Call(Sort | Top | Bottom)
            ) {
                let scores = faces.iter().map(score).collect::<Option<_>>()?;
                return Some(Reduction {
                    kept,
                    scores,
                    target,
                    next: address,
                });
            }
            hand = target;
            changed.push(target);
        }
    }
}

/// Totals are kept in a table that has a place for each, so larger faces are listed as hands.
const LARGEST_FACE: u64 = 100_000;
