//! Following a game down every branch. The model and the listing of items both do that.

mod arrangements;
mod position;

use std::cell::RefCell;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::arrangements::Order;
use super::analysis::{Analysis, Demand, DrawnClasses};
use super::code::{Address, Constant, DrawnRandomizer, Instruction, Operand, Program};
use super::machine::{Machine, Pause};
use crate::arithmetic::{Datum, List};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::ratio;
use crate::base::work::Work;
use crate::randomizer::experiment::{Procedure, outcome};
use crate::randomizer::{Model, State, Transition, too_large};

pub use position::Position;

/// The most words in the encodings of the positions that are held at once.
const MOST_WORDS: usize = 16_000_000;
/// The most outcomes of one random call.
const MOST_OUTCOMES: u64 = 1_000_000;
/// The work of following one outcome, besides running its instructions.
const BRANCH_WORK: usize = 24;
/// The most outcomes of draws that are kept for use again.
const MOST_KEPT_DRAWS: usize = 100_000;

pub struct Explorer<'a> {
    pub program: &'a Program,
    pub analysis: &'a Analysis,
    /// The model of each randomizer that the rule draws from.
    models: Vec<Box<dyn Model + 'a>>,
    kept_draws: RefCell<KeptDraws>,
}

#[derive(Default)]
struct KeptDraws {
    by_game_and_state: FxHashMap<(usize, State), Rc<[DrawOutcome]>>,
    outcomes: usize,
}

struct DrawOutcome {
    chance: RBig,
    value: Constant,
    next: State,
}

/// Where a game has come to.
pub enum Stop {
    /// A random call or a draw.
    Branch,
    Output(Output),
    RoundEnd,
}

pub struct Output {
    pub value: Constant,
    /// For `give shuffle(list)` or `give sample(list, k)`, how many entries are drawn from the
    /// list, which is the value. Their orders need never be listed.
    pub drawn: Option<usize>,
}

impl<'a> Explorer<'a> {
    pub fn new(program: &'a Program, analysis: &'a Analysis) -> Result<Explorer<'a>> {
        let drawn = program.drawn.iter().zip(&analysis.drawn_classes);
        let models =
            drawn.map(|(drawn, classes)| drawn.randomizer.rule.model(classes.partition.clone()));
        Ok(Explorer {
            program,
            analysis,
            models: models.collect::<Result<_>>()?,
            kept_draws: RefCell::default(),
        })
    }

    /// One for which a draw may give any of its randomizer's items, whatever came before. It
    /// reaches all that a game can and perhaps more, in far fewer positions.
    pub fn with_free_draws(program: &'a Program, analysis: &'a Analysis) -> Explorer<'a> {
        let model = |(drawn, classes): (&'a DrawnRandomizer, &'a DrawnClasses)| {
            let mut items = classes.partition.examples();
            items.retain(|&item| drawn.randomizer.rule.can_deal(item));

            let transitions = move |_: &[u32]| -> Vec<Transition> {
                let deal =
                    |&item| Transition::new(classes.partition.class(item), 1u8, State::new());
                items.iter().map(deal).collect()
            };
            Box::new(transitions) as Box<dyn Model + 'a>
        };
        let drawn = program.drawn.iter().zip(&analysis.drawn_classes);
        Explorer {
            program,
            analysis,
            models: drawn.map(model).collect(),
            kept_draws: RefCell::default(),
        }
    }

    /// Runs a game as far as it goes without chance.
    pub fn advance(&self, position: &mut Position, work: &Work) -> Result<Stop> {
        let machine = &mut position.machine;
        Ok(match machine.run(self.program, work)? {
            Pause::Give(value) => Stop::Output(Output { value, drawn: None }),
            Pause::RoundEnd => Stop::RoundEnd,
            Pause::Experiment if self.demand(machine.address) == Demand::Output => {
                match Procedure::of(&machine.experiment(self.program)?) {
                    Procedure::Arrange { list, count } if count > 0 => Stop::Output(Output {
                        value: Datum::List(list.clone()),
                        drawn: Some(count),
                    }),
                    _ => Stop::Branch,
                }
            }
            Pause::Experiment => {
                self.forget_order(machine)?;
                Stop::Branch
            }
            Pause::Draw(_) => Stop::Branch,
        })
    }

    /// Sorts a list that is about to be shuffled and never read again, so that all its orders are
    /// one position.
    fn forget_order(&self, machine: &mut Machine) -> Result<()> {
        let instruction = &self.program.instructions[machine.address];
        let liveness = &self.analysis.liveness;
        if self.analysis.demands.contains_key(&machine.address)
            && let [Operand::Slot(slot), ..] = *instruction.operands()
            && (instruction.target() == Some(slot)
                || !liveness.is_read_after(machine.address, slot))
            && let Some(Datum::List(list)) = &mut machine.slots[slot.index()]
            && !list.is_sorted()
        {
            *list = List::new(list.iter().cloned().sorted_unstable().collect())?;
        }
        Ok(())
    }

    /// Goes on from the output at which a game has stopped.
    pub fn pass(&self, position: &mut Position, output: &Output) {
        if output.drawn.is_some() {
            position.machine.address = self.program.next_past_lines(position.machine.address);
        }
        position.machine.pass_output(self.program);
    }

    /// Calls `visit` with the chance of each way to go on from a [`Stop::Branch`].
    pub fn branch(
        &self,
        position: &Position,
        work: &Work,
        mut visit: impl FnMut(RBig, Position) -> Result<()>,
    ) -> Result<()> {
        let address = position.machine.address;
        let resumed = |result: Constant| {
            let mut next = position.clone();
            let units = BRANCH_WORK + next.machine.slots.len() / 4 + next.games.len();
            work.spend(units)?;
            next.machine.resume(self.program, result, work)?;
            Ok(next)
        };

        if let Instruction::Draw { game, .. } = self.program.instructions[address] {
            for draw in self.draws(game, &position.games[game], work)?.iter() {
                let mut next: Position = resumed(draw.value.clone())?;
                next.games[game] = draw.next.clone();
                visit(draw.chance.clone(), next)?;
            }
            return Ok(());
        }

        let experiment = position.machine.experiment(self.program)?;
        match Procedure::of(&experiment) {
            Procedure::Choose(distribution) if distribution.count() > MOST_OUTCOMES => {
                Err(too_large())
            }
            Procedure::Choose(distribution) => {
                for (number, chance) in distribution.chances() {
                    visit(chance, resumed(outcome(&experiment, number))?)?;
                }
                Ok(())
            }
            Procedure::Arrange { list, count } => {
                let (count, order) = match self.demand(address) {
                    Demand::Contents => (count, Order::Ignored),
                    Demand::Prefix(places) => (count.min(places), Order::Matters),
                    Demand::Output | Demand::Everything => (count, Order::Matters),
                };
                work.spend(list.len())?;
                arrangements::each(list, count, order, |chance, result| {
                    visit(chance, resumed(result)?)
                })
            }
        }
    }

    /// Appends the encoding of a position to `words`.
    pub fn encode(&self, position: &Position, words: &mut Vec<u32>, work: &Work) -> Result<()> {
        position.encode(&self.analysis.liveness, words);
        work.spend(words.len())
    }

    pub fn decode(&self, words: &[u32]) -> Result<Position> {
        Position::decode(words, self.program, &self.analysis.liveness)
    }

    fn demand(&self, address: Address) -> Demand {
        let demand = self.analysis.demands.get(&address);
        demand.copied().unwrap_or(Demand::Everything)
    }

    /// What a drawn game in some state can deal next.
    fn draws(&self, game: usize, state: &State, work: &Work) -> Result<Rc<[DrawOutcome]>> {
        let key = (game, state.clone());
        let kept = &mut *self.kept_draws.borrow_mut();
        if let Some(draws) = kept.by_game_and_state.get(&key) {
            return Ok(draws.clone());
        }

        let transitions = self.models[game].transitions(state, work)?;
        let total: UBig = transitions.iter().map(|found| &found.weight).sum();
        let values = &self.analysis.drawn_classes[game].values;
        let draw = |transition: Transition| DrawOutcome {
            chance: ratio(transition.weight, total.clone()),
            value: values[transition.class.index()].clone(),
            next: transition.next,
        };
        let draws: Rc<[DrawOutcome]> = transitions.into_iter().map(draw).collect();

        if kept.outcomes > MOST_KEPT_DRAWS {
            *kept = KeptDraws::default();
        }
        let sizes = draws.iter().map(|draw| 1 + draw.next.len() / 16);
        kept.outcomes += sizes.sum::<usize>();
        kept.by_game_and_state.insert(key, draws.clone());
        Ok(draws)
    }
}

/// Encoded positions, numbered as they are met.
#[derive(Default)]
pub struct Numbering {
    pub encodings: IndexSet<Box<[u32]>, FxBuildHasher>,
    words: usize,
}

impl Numbering {
    /// The number of a position, which is the next one if it is new. Fails if there are too many.
    pub fn number(&mut self, encoding: &[u32]) -> Result<usize> {
        if let Some(number) = self.encodings.get_index_of(encoding) {
            return Ok(number);
        }

        self.words += encoding.len();
        if self.encodings.len() == limits::RULE_POSITIONS || self.words > MOST_WORDS {
            return Err(too_large());
        }
        Ok(self.encodings.insert_full(encoding.into()).0)
    }

    pub fn get(&self, number: usize) -> Option<&[u32]> {
        self.encodings.get_index(number).map(|words| &**words)
    }
}
