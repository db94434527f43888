//! A program with decisions in it, as the solver of strategies sees it.

mod moves;
mod packing;
mod regions;

use dashu_ratio::RBig;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::analysis::Analysis;
use super::code::{Address, Constant, Instruction, Operand, Program, Slot};
use super::explore::{Explorer, Position, Stop};
use super::survey::RuleItems;
use super::texts::Symbol;
use crate::arithmetic::{
    Datum, List, Operation, Operator, PureFunction, RandomFunction, RandomOperation, Real,
};
use crate::base::error::{Result, error};
use crate::base::names::Item;
use crate::base::number::Precision;
use crate::base::text;
use crate::base::work::Work;
use crate::randomizer::Shape;
use crate::randomizer::pools::Tail;

pub use moves::Moves;
pub use packing::PackedPosition;

/// A trial, or a rule.
pub struct DecisionGame<'a> {
    explorer: Explorer<'a>,
    /// A rule has these, and a trial does not.
    items: Option<&'a RuleItems>,
}

/// What a game comes to next.
#[derive(Clone)]
pub enum Event {
    /// Chance or the player must pick a way to go on.
    Branch,
    Items(SmallVec<[Item; 4]>),
    /// The next round has begun.
    RoundEnd,
    /// A trial has ended with this value.
    Finished(Constant),
}

/// Something that a player can see at a decision.
#[derive(Clone)]
pub struct Feature {
    pub name: String,
    pub kind: FeatureKind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeatureKind {
    Variable,
    /// The turns that the loop on this line has left, with the present one.
    Turns(usize),
    /// A measure of the draws, or what is left in a bag.
    Figure,
    /// The steps so far, out of so many.
    Steps(u64),
    /// A value that has been worked out and not yet used, or the state of another randomizer.
    Unnamed,
}

impl<'a> DecisionGame<'a> {
    /// Fails if the player would see what should be hidden.
    pub(super) fn new(
        program: &'a Program,
        analysis: &'a Analysis,
        items: Option<&'a RuleItems>,
    ) -> Result<Self> {
        refuse_kept_shuffles(program, analysis)?;
        let mut explorer = Explorer::new(analysis)?;
        explorer.refuses_hidden_states = true;
        Ok(DecisionGame { explorer, items })
    }

    pub fn program(&self) -> &'a Program {
        self.explorer.program
    }

    pub fn precision(&self) -> Precision {
        match self.explorer.has_rounded.get() {
            true => self.explorer.analysis.precision.max(Precision::Numeric),
            false => self.explorer.analysis.precision,
        }
    }

    /// Follows more explosions from now on, if the last attempt failed for want of that.
    pub fn deepen(&self) -> bool {
        self.explorer.shortfall.get().is_some() && self.explorer.deepen()
    }

    /// Runs one instruction, and gives the event that it comes to, if any.
    fn step(&self, position: &mut Position, work: &Work) -> Result<Option<Event>> {
        let program = self.program();
        let Some(stop) = self.explorer.step(position, work)? else {
            return Ok(None);
        };
        Ok(match (stop, self.items) {
            (Stop::Branch, _) => Some(Event::Branch),
            (Stop::Output(output), _) if output.drawn.is_some() => Some(Event::Branch),
            (Stop::Output(output), None) => Some(Event::Finished(output.value)),
            (Stop::Output(output), Some(items)) => {
                let mut given = SmallVec::new();
                items.each(&output.value, program, &position.machine, |item| {
                    given.push(item)
                })?;
                self.explorer.pass(position, &output);
                Some(Event::Items(given))
            }
            (Stop::RoundEnd, _) => {
                let is_of_a_round = position.machine.address > program.round_start;
                position.machine.start_round(program);
                is_of_a_round.then_some(Event::RoundEnd)
            }
        })
    }

    pub fn is_between_rounds(&self, address: Address) -> bool {
        self.items.is_some() && address == self.program().round_start
    }

    /// Whether the branch at an address is the player's.
    pub fn is_decision(&self, address: Address) -> bool {
        matches!(
            self.program().instructions[address],
            Instruction::Decide { .. }
        )
    }

    /// The options of the decision at which a game has stopped.
    pub fn options(&self, position: &Position) -> Result<List<Symbol>> {
        position.machine.options(self.program())
    }

    /// Calls `visit` with each way to go on from a branch, and with its chance, which is 1 for each
    /// of a player's options.
    fn branch(
        &self,
        position: &Position,
        work: &Work,
        mut visit: impl FnMut(RBig, Position) -> Result<()>,
    ) -> Result<()> {
        let (program, address) = (self.program(), position.machine.address);
        if !self.is_decision(address) {
            return self.explorer.branch(position, work, visit);
        }
        for option in self.options(position)?.iter() {
            let mut next = position.clone();
            next.machine.resume(program, option.clone(), work)?;
            if let Some(doubt) = &mut next.doubt {
                doubt.set(program.instructions[address].target(), Tail::Exact);
            }
            visit(RBig::ONE, next)?;
        }
        Ok(())
    }

    /// The slots whose values on reaching an address may yet be read.
    fn live(&self, address: Address) -> &'a [Slot] {
        self.explorer.reduction.liveness.at(address)
    }

    /// The line of the instruction at an address.
    pub fn line(&self, address: Address) -> usize {
        self.program().place(self.program().spans[address]).line()
    }

    /// What can be seen at an address, in the order of [`observe`](Self::observe).
    pub fn features(&self, address: Address) -> Vec<Feature> {
        let program = self.program();
        let mut features: Vec<Feature> = Vec::new();
        for slot in self.visible_slots(address) {
            let mut feature = self.slot_feature(slot, address);
            while features.iter().any(|other| other.name == feature.name) {
                feature.name.push('\'');
            }
            features.push(feature);
        }

        for (drawn, classes) in program
            .drawn
            .iter()
            .zip(&self.explorer.reduction.drawn_classes)
        {
            let (name, names) = (&drawn.randomizer.name, drawn.randomizer.names());
            if !is_plain_bag(&drawn.randomizer.rule.shape()) {
                features.push(Feature {
                    name: format!("{name}.state"),
                    kind: FeatureKind::Unnamed,
                });
                continue;
            }
            features.extend(classes.partition.members().iter().map(|items| Feature {
                name: format!(
                    "{name}.{}",
                    text::listed(items.iter().map(|&item| &names[item]), "or")
                ),
                kind: FeatureKind::Figure,
            }));
        }
        features
    }

    /// The value of each feature at a position. A variable may have none.
    pub fn observe(&self, position: &Position, work: &Work) -> Result<Vec<Option<Constant>>> {
        let address = position.machine.address;
        let seen = |slot: Slot| match &position.machine.slots[slot.index()] {
            Some(Datum::List(subsets)) if self.hand(slot, address).is_some() => {
                subsets.last().cloned()
            }
            value => value.clone(),
        };
        let mut values: Vec<_> = self.visible_slots(address).map(seen).collect();

        let whole = |number: u32| Datum::Number(Real::whole(number.into()));
        for (game, (drawn, state)) in self.program().drawn.iter().zip(&position.games).enumerate() {
            if is_plain_bag(&drawn.randomizer.rule.shape()) {
                let left = self.explorer.class_weights(game, state, work)?;
                values.extend(
                    left.into_iter()
                        .map(|it| Some(Real::exact(it.into()).ok()?.into())),
                );
            } else {
                values.push(Some(Datum::List(List::new(
                    state.iter().copied().map(whole).collect(),
                )?)));
            }
        }
        Ok(values)
    }

    fn visible_slots(&self, address: Address) -> impl Iterator<Item = Slot> {
        self.explorer.analysis.liveness.at(address).iter().copied()
    }

    /// The instruction that filled a slot without a name.
    fn source(&self, slot: Slot, address: Address) -> Address {
        let mut earlier = self.program().instructions[..address].iter();
        earlier
            .rposition(|it| it.target() == Some(slot))
            .unwrap_or(address)
    }

    /// The variable whose `subsets` a slot holds. The player is shown that hand in their place.
    fn hand(&self, slot: Slot, address: Address) -> Option<Slot> {
        let program = self.program();
        let has_name = |slot: Slot| program.slots[slot.index()].name.is_some();
        if has_name(slot) {
            return None;
        }
        match &program.instructions[self.source(slot, address)] {
            Instruction::Compute {
                operation: Operation::Call(PureFunction::Subsets),
                operands,
                ..
            } if let [Operand::Slot(hand)] = operands[..] => {
                Some(hand).filter(|&hand| has_name(hand))
            }
            _ => None,
        }
    }

    fn slot_feature(&self, slot: Slot, address: Address) -> Feature {
        let program = self.program();
        let named = self.hand(slot, address).unwrap_or(slot);
        if let Some(name) = &program.slots[named.index()].name {
            return Feature {
                name: name.to_string(),
                kind: FeatureKind::Variable,
            };
        }
        if let Some(found) = program.loops.iter().find(|it| it.counter == Some(slot)) {
            let line = program.place(found.span).line();
            return Feature {
                name: format!("repeat@{line}"),
                kind: FeatureKind::Turns(line),
            };
        }

        let place = program.place(program.spans[self.source(named, address)]);
        Feature {
            name: text::excerpt(place.source.written(place.span)).into_owned(),
            kind: FeatureKind::Unnamed,
        }
    }
}

fn is_plain_bag(shape: &Shape) -> bool {
    matches!(shape, Shape::Bags(bags) if bags.is_plain())
}

/// Fails if a list in a shuffled order, or a part of one, is still to be read at a decision.
fn refuse_kept_shuffles(program: &Program, analysis: &Analysis) -> Result<()> {
    const SHUFFLE: RandomOperation = RandomOperation::Call(RandomFunction::Shuffle);

    for (shuffle, instruction) in program.instructions.iter().enumerate() {
        let Instruction::Random {
            target,
            operation: SHUFFLE,
            ..
        } = *instruction
        else {
            continue;
        };
        let mut seen = FxHashSet::default();
        let mut pending = vec![(shuffle + 1, target)];
        while let Some((address, slot)) = pending.pop() {
            if !analysis.liveness.at(address).contains(&slot) || !seen.insert((address, slot)) {
                continue;
            }
            match &program.instructions[address] {
                Instruction::Decide { .. } if analysis.liveness.is_read_after(address, slot) => {
                    let error = error!("this shuffled list is kept across a decision, so the player would see its order")
                        .help("take each card when it is needed, with `draw(bag)` or `draw(cards)`");
                    return Err(program.blame(error, program.spans[shuffle]));
                }
                Instruction::Compute {
                    target,
                    operation,
                    operands,
                } if keeps_order(*operation) && operands.contains(&Operand::Slot(slot)) => {
                    pending.push((address + 1, *target));
                }
                _ => {}
            }
            if program.instructions[address].target() != Some(slot)
                || matches!(program.instructions[address], Instruction::Replace { .. })
            {
                pending.extend(program.successors(address).map(|next| (next, slot)));
            }
        }
    }
    Ok(())
}

fn keeps_order(operation: Operation) -> bool {
    matches!(
        operation,
        Operation::Copy
            | Operation::Slice
            | Operation::Binary(Operator::Add)
            | Operation::Call(PureFunction::Without)
    )
}
