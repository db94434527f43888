//! Following a game down every branch. The model and the listing of items both do that.

mod arrangements;
mod canonical;
mod doubt;
mod hands;
mod outcomes;
mod position;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::canonical::CENSUS_WORK;
use super::analysis::{Analysis, Demand, Domain, DrawnClasses, Held, Liveness, Order, Reduction};
use super::code::{Constant, DrawnRandomizer, Instruction, Program, Slot};
use super::machine::{Pause, undecided};
use crate::arithmetic::Datum;
use crate::arithmetic::dice::Dice;
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::number::ratio;
use crate::base::work::Work;
use crate::randomizer::experiment::{Procedure, outcome};
use crate::randomizer::pools::{self, Tail, Total};
use crate::randomizer::{Model, State, Transition, too_large};

pub use outcomes::Outcome;
pub use position::{Position, PositionPart, decode_slot, encode_slot};

/// The most words in the encodings of the positions that are held at once.
const MOST_WORDS: usize = 16_000_000;
/// The most outcomes of one random call.
const MOST_OUTCOMES: u64 = 1_000_000;
/// The work of following one outcome, besides running its instructions.
const BRANCH_WORK: usize = 24;
/// The most outcomes of draws that are kept for use again.
const MOST_KEPT_DRAWS: usize = 100_000;
/// The most terms of dice whose totals are kept for use again.
const MOST_KEPT_TERMS: usize = 256;
/// The explosions of one term of dice that are followed at first, and at most.
const FIRST_DEPTH: usize = 8;
const LAST_DEPTH: usize = 2_048;

pub struct Explorer<'a> {
    /// That of the reduction.
    pub program: &'a Program,
    pub analysis: &'a Analysis,
    pub reduction: &'a Reduction,
    liveness: Cow<'a, Liveness>,
    /// The reduction's, with the values that are given told apart as finely as is wanted.
    domains: Vec<Domain>,
    /// The items that have come, if they are listed.
    tally: Option<Held>,
    /// The model of each randomizer that the rule draws from.
    models: Vec<Box<dyn Model + 'a>>,
    kept_draws: RefCell<KeptDraws>,
    kept_totals: RefCell<FxHashMap<Dice, Rc<[Total]>>>,
    /// The explosions of one term of dice that are followed.
    depth: Cell<usize>,
    /// Whether a game may go on when it is only approximate. If not, that is too large.
    pub allows_approximation: bool,
    /// Whether a decision is a branch like any other, each of whose options may be taken.
    pub tries_every_option: bool,
    /// Whether it is an error to draw from a game whose state does not follow from its items.
    pub refuses_hidden_states: bool,
    /// Whether `dice` is worked out by its short cuts, and not a die at a time.
    pub takes_short_cuts: bool,
    /// The most by which a lower bound has been too low to settle a comparison, at this depth.
    pub shortfall: Cell<Option<f64>>,
    /// Whether any chances have been worked out in floats.
    pub has_rounded: Cell<bool>,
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
    pub fn new(analysis: &'a Analysis) -> Result<Explorer<'a>> {
        let reduction = &analysis.reduction;
        let drawn = reduction.program.drawn.iter().zip(&reduction.drawn_classes);
        let models =
            drawn.map(|(drawn, classes)| drawn.randomizer.rule.model(classes.partition.clone()));
        Ok(Explorer::of_models(
            analysis,
            models.collect::<Result<_>>()?,
        ))
    }

    fn of_models(analysis: &'a Analysis, models: Vec<Box<dyn Model + 'a>>) -> Explorer<'a> {
        let reduction = &analysis.reduction;
        let mut domains = reduction.symmetry.domains.clone();
        if let Some(given) = reduction.symmetry.given {
            domains[given] = Domain::default();
        }
        Explorer {
            program: &reduction.program,
            analysis,
            reduction,
            liveness: Cow::Borrowed(&reduction.liveness),
            domains,
            tally: None,
            models,
            kept_draws: RefCell::default(),
            kept_totals: RefCell::default(),
            depth: Cell::new(FIRST_DEPTH),
            allows_approximation: false,
            tries_every_option: false,
            refuses_hidden_states: false,
            takes_short_cuts: true,
            shortfall: Cell::default(),
            has_rounded: Cell::default(),
        }
    }

    /// Lets outputs with equal keys stand for each other, as far as the program treats them alike.
    pub fn confuse_outputs<K: Eq + Hash>(&mut self, key: impl FnMut(&'a Constant) -> K) {
        let symmetry = &self.reduction.symmetry;
        if let Some(given) = symmetry.given {
            self.domains[given] = symmetry.domains[given].split(key);
        }
    }

    /// Makes a list of outputs in the [tally](Reduction::tally) a part of every position.
    pub fn keep_tally(&mut self) {
        let slot = self.reduction.tally();
        let domain = self.reduction.symmetry.given;
        let demand = Demand {
            order: Order::Ignored,
            ..Demand::EVERYTHING
        };
        self.tally = Some(Held {
            slot,
            demand,
            domain,
        });
        self.liveness = Cow::Owned(self.liveness.with(slot));
        if let Some(given) = domain {
            let swappable = &self.reduction.symmetry.given_with_identity;
            let cohort = |value: &Constant| swappable.cohort(value).ok_or_else(|| value.clone());
            self.domains[given] = self.domains[given].split(cohort);
            self.domains[given].has_identity = true;
        }
    }

    /// Follows twice as many explosions from now on. False if that would be too many.
    pub fn deepen(&self) -> bool {
        self.kept_totals.take();
        self.shortfall.take();
        self.depth.update(|depth| 2 * depth);
        self.depth.get() <= LAST_DEPTH
    }

    /// One for which a draw may give any of its randomizer's items, whatever came before. It
    /// reaches all that a game can and perhaps more, in far fewer positions.
    pub fn with_free_draws(analysis: &'a Analysis) -> Explorer<'a> {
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
        let reduction = &analysis.reduction;
        let drawn = reduction.program.drawn.iter().zip(&reduction.drawn_classes);
        Explorer::of_models(analysis, drawn.map(model).collect())
    }

    /// Runs a game as far as it goes without chance.
    pub fn advance(&self, position: &mut Position, work: &Work) -> Result<Stop> {
        let pause = self.run(position, work)?;
        self.stop_at(pause, position)
    }

    /// Runs one instruction, unless the game must stop there.
    #[inline]
    pub fn step(&self, position: &mut Position, work: &Work) -> Result<Option<Stop>> {
        let pause = match position.has_lower_bounds() {
            true => self.step_in_doubt(position, work)?,
            false => position.machine.step(self.program, work)?,
        };
        pause.map(|pause| self.stop_at(pause, position)).transpose()
    }

    fn stop_at(&self, pause: Pause, position: &Position) -> Result<Stop> {
        let machine = &position.machine;
        Ok(match pause {
            Pause::Give(_)
                if !self.allows_approximation && self.tail_of_output(position) != Tail::Exact =>
            {
                return Err(too_large());
            }
            Pause::Give(value) => Stop::Output(Output { value, drawn: None }),
            Pause::Marker => match &self.program.instructions[machine.address] {
                Instruction::Face(face) => Stop::Output(Output {
                    value: machine.value(self.program, face)?.clone(),
                    drawn: None,
                }),
                _ => Stop::Branch,
            },
            Pause::RoundEnd => Stop::RoundEnd,
            Pause::Experiment if self.reduction.is_given_at_once(machine.address) => {
                match Procedure::of(&machine.experiment(self.program)?) {
                    Procedure::Arrange { list, count } if count > 0 => Stop::Output(Output {
                        value: Datum::List(list.clone()),
                        drawn: Some(count),
                    }),
                    _ => Stop::Branch,
                }
            }
            Pause::Experiment | Pause::Draw(_) | Pause::Decision => Stop::Branch,
        })
    }

    /// Runs a game's machine to its next pause, and keeps track of any doubt on the way.
    fn run(&self, position: &mut Position, work: &Work) -> Result<Pause> {
        loop {
            let pause = match position.has_lower_bounds() {
                true => self.step_in_doubt(position, work)?,
                false => Some(position.machine.run(self.program, work)?),
            };
            match pause {
                Some(Pause::Marker) if !self.takes_short_cuts => position.machine.address += 1,
                Some(pause) => return Ok(pause),
                None => {}
            }
        }
    }

    fn step_in_doubt(&self, position: &mut Position, work: &Work) -> Result<Option<Pause>> {
        use Instruction::{Face, Finish, Give};
        let instruction = &self.program.instructions[position.machine.address];
        let doubt = position.doubt.as_ref().expect("it is in doubt");
        let effect = doubt.effect(&position.machine, self.program);
        let pause = position.machine.step(self.program, work)?;

        if let Some(shortfall) = effect.shortfall {
            self.shortfall
                .update(|most| Some(most.map_or(shortfall, |most| most.max(shortfall))));
        }
        if !matches!(instruction, Face(_) | Finish(_) | Give(_)) {
            self.note(position, instruction.target(), effect.tail)?;
        }
        Ok(pause)
    }

    /// Notes how an instruction's result, which may be in a slot, stands to the true one.
    fn note(&self, position: &mut Position, slot: Option<Slot>, tail: Tail) -> Result<()> {
        if tail == Tail::Unknown && !self.allows_approximation {
            return Err(too_large());
        }
        if tail != Tail::Exact || position.doubt.is_some() {
            position.doubt.get_or_insert_default().set(slot, tail);
        }
        Ok(())
    }

    /// How the output at which a game has stopped stands to the true one.
    fn tail_of_output(&self, position: &Position) -> Tail {
        let Some(doubt) = &position.doubt else {
            return Tail::Exact;
        };
        match self.program.instructions[position.machine.address].operands() {
            [output] => doubt.tail(output),
            _ if doubt.is_approximate => Tail::Unknown,
            _ => Tail::Exact,
        }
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

        if let Instruction::Decide { .. } = self.program.instructions[address] {
            if !self.tries_every_option {
                return Err(position.machine.fault(self.program, undecided()));
            }
            let options = position.machine.options(self.program)?;
            let chance = ratio(1u8, options.len());
            return options
                .iter()
                .try_for_each(|option| visit(chance.clone(), resumed(option.clone())?));
        }
        if let Instruction::Pool { .. } = self.program.instructions[address] {
            return self.each_pool_result(position, work, |result| {
                let mut next = position.clone();
                work.spend(BRANCH_WORK + next.machine.slots.len() / 4 + result.value.size())?;
                next.machine.slots[result.target.index()] = Some(result.value);
                next.machine.address = result.next;
                self.note(&mut next, Some(result.target), result.tail)?;
                visit(result.chance, next)
            });
        }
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
                let mut results = (distribution.chances())
                    .map(|(number, chance)| (outcome(&experiment, number), chance));
                let mut follow = |(result, chance)| visit(chance, resumed(result)?);
                match self.reduction.result(address).domain {
                    Some(domain) if !self.domains[domain].cohorts.is_empty() => self
                        .merged(position, domain, results, work)?
                        .try_for_each(follow),
                    _ => results.try_for_each(&mut follow),
                }
            }
            Procedure::Roll(dice) => {
                let target = self.program.instructions[address].target();
                for total in self.totals(dice, work)?.iter() {
                    let mut next = resumed(total.value.clone().into())?;
                    self.note(&mut next, target, total.tail.clone())?;
                    visit(total.chance.clone(), next)?;
                }
                Ok(())
            }
            Procedure::Arrange { list, count } => {
                let order = self.reduction.result(address).demand.order;
                self.each_arrangement(position, list, count, order, work, |chance, result| {
                    visit(chance, resumed(result)?)
                })
            }
        }
    }

    /// One of each kind among the results of a random call, with the chance of them all.
    fn merged(
        &self,
        position: &Position,
        domain: usize,
        results: impl Iterator<Item = (Constant, RBig)>,
        work: &Work,
    ) -> Result<std::vec::IntoIter<(Constant, RBig)>> {
        let census = self.census(&position.machine, work)?;
        let mut by_kind = IndexMap::<_, (Constant, RBig), FxBuildHasher>::default();
        for (result, chance) in results {
            work.spend(2 * CENSUS_WORK)?;
            let of_kind = by_kind.entry(census.kind(Some(domain), &result, 1));
            of_kind.or_insert((result, RBig::ZERO)).1 += chance;
        }
        Ok(by_kind.into_values().collect_vec().into_iter())
    }

    /// Calls `visit` with each result of the shuffle or sample at which a game has stopped.
    pub fn each_arrangement(
        &self,
        position: &Position,
        list: &[Constant],
        count: usize,
        order: Order,
        work: &Work,
        visit: impl FnMut(RBig, Constant) -> Result<()>,
    ) -> Result<()> {
        work.spend(list.len())?;
        let census = self.census(&position.machine, work)?;
        let domain = self.reduction.result(position.machine.address).domain;
        let kind = |entry: &Constant, copies| census.kind(domain, entry, copies);
        arrangements::each(list, count, order, kind, visit)
    }

    /// Appends the encoding of a position to `words`.
    pub fn encode(&self, position: &Position, words: &mut Vec<u32>, work: &Work) -> Result<()> {
        position.encode(&self.liveness, words);
        work.spend(words.len())
    }

    pub fn decode(&self, words: &[u32]) -> Result<Position> {
        Position::decode(words, self.program, &self.liveness)
    }

    fn totals(&self, dice: &Dice, work: &Work) -> Result<Rc<[Total]>> {
        let kept = &mut *self.kept_totals.borrow_mut();
        if let Some(totals) = kept.get(dice) {
            return Ok(totals.clone());
        }
        if kept.len() > MOST_KEPT_TERMS {
            kept.clear();
        }
        let totals: Rc<[Total]> = pools::totals(dice, self.depth.get(), work)?.into();
        kept.insert(dice.clone(), totals.clone());
        Ok(totals)
    }

    /// The weight of each class in a drawn game's next draw. For a bag, that is how many are left.
    pub fn class_weights(&self, game: usize, state: &State, work: &Work) -> Result<Vec<UBig>> {
        let mut weights = vec![UBig::ZERO; self.reduction.drawn_classes[game].partition.count()];
        for transition in self.models[game].transitions(state, work)? {
            weights[transition.class.index()] += transition.weight;
        }
        Ok(weights)
    }

    /// What a drawn game in some state can deal next.
    fn draws(&self, game: usize, state: &State, work: &Work) -> Result<Rc<[DrawOutcome]>> {
        let key = (game, state.clone());
        let kept = &mut *self.kept_draws.borrow_mut();
        if let Some(draws) = kept.by_game_and_state.get(&key) {
            return Ok(draws.clone());
        }

        let transitions = self.models[game].transitions(state, work)?;
        let shown = transitions.iter().map(|it| (it.class, &it.next)).unique();
        if self.refuses_hidden_states && !shown.map(|(class, _)| class).all_unique() {
            let name = &self.program.drawn[game].randomizer.name;
            return Err(error!("the items of {name} do not reveal its state, and the player would see that")
                .help("draw from a bag, or write its rule here and roll what is hidden after the decision"));
        }
        let total: UBig = transitions.iter().map(|found| &found.weight).sum();
        let values = &self.reduction.drawn_classes[game].values;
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
