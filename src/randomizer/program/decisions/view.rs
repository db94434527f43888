//! What a player can see at one place in a program.

use super::{DecisionGame, PackedPosition, Packer};
use crate::arithmetic::{Datum, List, Operation, PureFunction, Real};
use crate::base::error::Result;
use crate::base::text;
use crate::base::work::Work;
use crate::randomizer::Shape;
use crate::randomizer::program::{Address, Constant, Instruction, Operand, Slot};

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

pub struct PlayerView<'a> {
    game: &'a DecisionGame<'a>,
    pub address: Address,
    /// One for each live slot, and then those of the drawn games.
    pub features: Vec<Feature>,
}

impl<'a> PlayerView<'a> {
    pub fn at(game: &'a DecisionGame<'a>, address: Address) -> PlayerView<'a> {
        let mut view = PlayerView {
            game,
            address,
            features: Vec::new(),
        };
        for &slot in game.live(address) {
            let mut feature = view.slot_feature(slot);
            while view.features.iter().any(|other| other.name == feature.name) {
                feature.name.push('\'');
            }
            view.features.push(feature);
        }

        let classes = &game.explorer.reduction.drawn_classes;
        for (drawn, classes) in game.program().drawn.iter().zip(classes) {
            let (name, names) = (&drawn.randomizer.name, drawn.randomizer.names());
            if !is_plain_bag(&drawn.randomizer.rule.shape()) {
                view.features.push(Feature {
                    name: format!("{name}.state"),
                    kind: FeatureKind::Unnamed,
                });
                continue;
            }
            for items in classes.partition.members() {
                let items = text::listed(items.iter().map(|&item| &names[item]), "or");
                view.features.push(Feature {
                    name: format!("{name}.{items}"),
                    kind: FeatureKind::Figure,
                });
            }
        }
        view
    }

    /// Appends the packer's number for each feature at a position.
    #[inline]
    pub fn observe(
        &self,
        position: &PackedPosition,
        packer: &mut Packer,
        seen: &mut Vec<u32>,
        work: &Work,
    ) -> Result<()> {
        let slots = self.game.live(self.address).iter();
        seen.extend(slots.map(|&slot| packer.in_slot(position, slot)));

        for (game, drawn) in self.game.program().drawn.iter().enumerate() {
            let state = &packer.unpack(position)?.games[game];
            let values: Vec<Constant> = if is_plain_bag(&drawn.randomizer.rule.shape()) {
                let left = self.game.explorer.class_weights(game, state, work)?;
                let left = left
                    .into_iter()
                    .map(|it| Real::exact(it.into()).map(Datum::Number));
                left.collect::<Result<_>>()?
            } else {
                let words = state.iter().map(|&word| Real::whole(word.into()).into());
                vec![Datum::List(List::new(words.collect())?)]
            };
            seen.extend(values.iter().map(|it| packer.number_of_value(Some(it))));
        }
        Ok(())
    }

    /// What is shown for a feature that has this number. A variable may have no value.
    pub fn shown(&self, feature: usize, number: u32, packer: &Packer) -> Result<Option<Constant>> {
        let slot = self.game.live(self.address).get(feature);
        Ok(match packer.value(number)? {
            Some(Datum::List(subsets)) if slot.and_then(|&it| self.hand(it)).is_some() => {
                subsets.last().cloned()
            }
            value => value,
        })
    }

    /// At a decision, a number that is the same wherever the options are.
    #[inline]
    pub fn options_number(&self, position: &PackedPosition, packer: &Packer) -> u32 {
        let mut slots = self.game.program().instructions[self.address].reads();
        slots
            .next()
            .map_or(0, |slot| packer.in_slot(position, slot))
    }

    pub fn options(&self, position: &PackedPosition, packer: &mut Packer) -> Result<Vec<Constant>> {
        Ok(self.game.options(packer.unpack(position)?)?.to_vec())
    }

    /// The instruction that filled a slot without a name.
    fn source(&self, slot: Slot) -> Address {
        let mut earlier = self.game.program().instructions[..self.address].iter();
        earlier
            .rposition(|it| it.target() == Some(slot))
            .unwrap_or(self.address)
    }

    /// The variable whose `subsets` a slot holds. The player is shown that hand in their place.
    fn hand(&self, slot: Slot) -> Option<Slot> {
        let program = self.game.program();
        let has_name = |slot: Slot| program.slots[slot.index()].name.is_some();
        if has_name(slot) {
            return None;
        }
        match &program.instructions[self.source(slot)] {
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

    fn slot_feature(&self, slot: Slot) -> Feature {
        let program = self.game.program();
        let named = self.hand(slot).unwrap_or(slot);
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

        let place = program.place(program.spans[self.source(named)]);
        Feature {
            name: text::excerpt(place.source.written(place.span)).into_owned(),
            kind: FeatureKind::Unnamed,
        }
    }
}

fn is_plain_bag(shape: &Shape) -> bool {
    matches!(shape, Shape::Bags(bags) if bags.is_plain())
}
